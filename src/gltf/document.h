/* A glTF file in memory, and the buffers and images that it refers to. */
#ifndef LUMAT_GLTF_DOCUMENT_H
#define LUMAT_GLTF_DOCUMENT_H

#include "gltf/container.h"
#include "gltf/place.h"
#include "os/files.h"

typedef struct gltf_bytes {
    const uint8_t *data; /* NULL if there are none. */
    size_t size;
    void *owned; /* To be freed; NULL if they lie in something else. */
} gltf_bytes;

typedef struct gltf_buffer {
    gltf_bytes bytes;
    bool has_gaps; /* An edit has left bytes that nothing uses. */
    bool rebuilt;
} gltf_buffer;

/* Once it is open, threads may read one at the same time, each with faults of its own. */
typedef struct gltf_document {
    const lumat_gltf_options *options;
    char *path;
    lumat_tree *tree; /* If set, the path is within it. */
    json_object *root;
    const char *lost; /* What the file has and `root` lacks, in words; or NULL. */
    bool is_binary;
    lumat_bytes file;
    glb_chunks chunks;
    gltf_buffer *buffers; /* With room for one more. */
    size_t buffer_count;
    file_identity *inputs; /* The file and all that it refers to. */
    size_t input_count;
    bool failed; /* Memory ran out during an edit. */
} gltf_document;

/* Checks the indices and ranges outside materials, and loads the buffers that hold images. Close
 * the document whatever the result. The options must be settled, and outlive it. */
lumat_status lumat_gltf_open(gltf_document *d, const char *path, lumat_tree *tree,
                             const lumat_gltf_options *options, lumat_error *error);
void lumat_gltf_close(gltf_document *d);
/* Loads the buffers that remain. One that is empty, or is meshopt's fallback, may have no data. */
void lumat_gltf_load_buffers(gltf_document *d, gltf_faults *faults);
/* The status of the faults, with the file's name before their message. */
lumat_status lumat_gltf_verdict(const gltf_document *d, const gltf_faults *faults,
                                lumat_error *error);
/* The path of the file that an owner's `uri` names; NULL if it has none, or it is data. */
char *lumat_gltf_file_of(const gltf_document *d, place owner);
/* Keeps the sink from replacing the file, or one that it refers to. */
lumat_status lumat_gltf_guard_inputs(const gltf_document *d, lumat_sink *sink, lumat_error *error);

static inline place root_of(const gltf_document *d, gltf_faults *faults)
{
    return (place){d->root, faults, ""};
}

static inline size_t count_in(const gltf_document *d, const char *array)
{
    return length_of(member_of(d->root, array));
}

static inline place element_of(const gltf_document *d, gltf_faults *faults, const char *array,
                               size_t index)
{
    return lumat_place_item(place_array(root_of(d, faults), array), index);
}

/* Adds an empty object to one of the root's arrays, and returns it. */
json_object *lumat_gltf_append(gltf_document *d, const char *array, size_t *index);

/* The bytes of a buffer's or an image's `uri`. */
gltf_bytes lumat_gltf_read_uri(const gltf_document *d, place owner);
gltf_bytes lumat_gltf_image_bytes(const gltf_document *d, gltf_faults *faults, size_t image);
/* "image/png", "image/jpeg", "image/webp" or "image/ktx2", by content; else NULL. */
const char *lumat_gltf_media_type(gltf_bytes bytes);
/* `rgba` is NULL after a fault. */
lumat_bitmap lumat_gltf_decode(const gltf_document *d, gltf_faults *faults, size_t image);
/* The image behind a texture reference. NO_INDEX if the reference is absent or at fault, or its
 * texture has no source. */
size_t lumat_gltf_image_of(const gltf_document *d, place reference);
/* The UV set of a texture reference, which its transform may override. */
uint64_t lumat_gltf_uv_set(place reference);
/* Offset, scale and rotation. False if they change nothing. */
enum { TRANSFORM_NUMBERS = 5 };
bool lumat_gltf_transform(place reference, float numbers[TRANSFORM_NUMBERS]);
/* `materials[3] "name"`, for messages. */
lumat_error lumat_gltf_material_label(const gltf_document *d, size_t index);
/* Warns if a material has the Oxygen Engine's extension and extensionsUsed does not say so. */
void lumat_gltf_check_rmo_listed(const gltf_document *d);

#endif
