/* The bytes of a glTF file: the GLB framing, and JSON that must come out as it went in. */
#ifndef LUMAT_GLTF_CONTAINER_H
#define LUMAT_GLTF_CONTAINER_H

#include "gltf/common.h"
#include "mesh/glb.h"

static inline size_t padding_of(uint64_t size)
{
    return (size_t)(-size & 3);
}

/* Writes everything up to the bytes of the BIN chunk, whose size must be a multiple of 4. */
lumat_status lumat_gltf_start_glb(lumat_batch *batch, const char *path, byte_span json,
                                  uint64_t bin_size, uint64_t others_size, lumat_error *error);
/* Parses within the limits, keeps the text of every number, and reports what else would change.
 * `*lost` names what the tree does not hold of the text, or is NULL. */
lumat_status lumat_gltf_parse(byte_span json, const lumat_gltf_options *options, const char *file,
                              json_object **out, const char **lost, lumat_error *error);

#endif
