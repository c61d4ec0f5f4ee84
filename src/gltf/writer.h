/* Writes a new glTF file piece by piece. Images and geometry go straight to disk, equal ones only
 * once, and the JSON grows as text, so memory does not follow the size of the file. */
#ifndef LUMAT_GLTF_WRITER_H
#define LUMAT_GLTF_WRITER_H

#include "gltf/model_files.h"
#include "gltf/place.h"

#include <stdio.h>

enum {
    LIST_USED,
    LIST_SCENES,
    LIST_NODES,
    LIST_MESHES,
    LIST_MATERIALS,
    LIST_TEXTURES,
    LIST_SAMPLERS,
    LIST_IMAGES,
    LIST_ACCESSORS,
    LIST_VIEWS,
    LIST_BUFFERS,
    LIST_COUNT
};

/* Start it with the first three fields. After a fault, whatever is added is ignored. */
typedef struct gltf_writer {
    model_files files;
    /* Called before a file is written, so that the sink knows by then whether it is an input. */
    void (*read_inputs)(void *user, const char *path);
    void *user;
    gltf_faults faults;
    buffer lists[LIST_COUNT];
    size_t counts[LIST_COUNT];
    FILE *spool; /* The bytes of the buffer; */
    buffer held; /* or here, for a callback, which gets them whole. */
    uint64_t spooled;
    index_map known; /* From what something holds to its index. */
    struct fingerprint *fingerprints;
} gltf_writer;

/* How a texture is read: this, LUMAT_CLAMP_U and LUMAT_CLAMP_V. */
enum { SAMPLE_NEAREST = 4 };

/* Starts the next element of a list, and returns the text to print it to. `index` may be NULL. */
buffer *lumat_writer_next(gltf_writer *w, int list, size_t *index);
void lumat_writer_use(gltf_writer *w, const char *extension);
/* These return an index. `name` is a safe stem for the image's file, which no other image has. */
size_t lumat_writer_texture(gltf_writer *w, byte_span image, const char *name, unsigned sampling);
size_t lumat_writer_vertices(gltf_writer *w, const float *values, size_t count, size_t each,
                             bool with_bounds);
size_t lumat_writer_indices(gltf_writer *w, const uint32_t *indices, size_t count);
void lumat_writer_commit(gltf_writer *w);
void lumat_writer_free(gltf_writer *w);

/* scene.c */

typedef struct placed_material {
    size_t index; /* In the file; NO_INDEX if it was left out. */
    float aspect; /* Width over height. */
} placed_material;

/* Whether the caller's objects would make a valid file. */
lumat_status lumat_check_objects(const lumat_export *what, lumat_error *error);
/* A node for each object, or else for each material. */
void lumat_writer_scene(gltf_writer *w, const lumat_export *what, const placed_material *placed);

#endif
