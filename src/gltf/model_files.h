/* A model and the files beside it, which appear together. A side file never takes the place of
 * another file, unless that belongs to the model being replaced and to no other. */
#ifndef LUMAT_GLTF_MODEL_FILES_H
#define LUMAT_GLTF_MODEL_FILES_H

#include "gltf/container.h"

typedef struct path_set {
    index_map map;
    char **paths;
    size_t count, capacity;
} path_set;

/* Every path here starts from the sink's root. */
typedef struct model_files {
    lumat_sink *sink;
    const char *path;
    size_t folder_length, stem_length;
    lumat_batch *batch;
    path_set claimed;
    bool surveyed, replaces_own;
    path_set owned, shared; /* What the old model refers to, and what its neighbours do. */
} model_files;

void lumat_model_files_begin(model_files *m, lumat_sink *sink, const char *path);
/* Keeps a path from later side files. False if it was taken already. */
bool lumat_model_files_claim(model_files *m, const char *path);
/* Adds a side file at `wanted` or, failing that, a numbered name like it. With no `bytes.data`, it
 * starts empty, for lumat_batch_append(). Returns its path; or NULL, having failed the batch. */
const char *lumat_model_files_add(model_files *m, const char *wanted, byte_span bytes);
/* Commits if `status` is LUMAT_OK, frees everything, and returns the outcome. */
lumat_status lumat_model_files_end(model_files *m, lumat_status status, lumat_error *error);

#endif
