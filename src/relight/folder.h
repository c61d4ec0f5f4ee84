/* A relit folder's images. Its files.txt lists those that lumat wrote, each with a hash, so that a
 * later run replaces or removes only what nobody has edited. */
#ifndef LUMAT_RELIGHT_FOLDER_H
#define LUMAT_RELIGHT_FOLDER_H

#include "relight/shader.h"

#include <lumat/relight.h>

#define RELIT_PACK "pack"
#define RELIT_ART RELIT_PACK "/art"
#define RELIT_SHADER "shaders/" NODE_SHADER
#define RELIT_SETTINGS "settings.conf"

typedef struct relit_folder {
    lumat_sink *sink;
    lumat_batch *batch;
    lumat_bytes old_list;
    index_map old_lines; /* From a path to where its line starts in that. */
    char **paths;        /* Of this run's images. */
    size_t count, capacity;
    index_map added;
    buffer list;
} relit_folder;

/* Begins the batch. Refuses a folder that is in one of the job's packs, or whose files of the same
 * names are someone else's. Close the folder even on failure. */
lumat_status lumat_relit_folder_open(relit_folder *folder, lumat_sink *sink,
                                     const lumat_relight_job *job, lumat_error *error);
/* False if this run has added that path already. The batch keeps any failure. */
bool lumat_relit_folder_add(relit_folder *folder, const char *parent, const char *name,
                            lumat_bytes image);
/* Also removes the images that are no longer needed, and writes the list. */
lumat_status lumat_relit_folder_commit(relit_folder *folder, lumat_error *error);
void lumat_relit_folder_close(relit_folder *folder);

#endif
