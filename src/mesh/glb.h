/* The framing of a binary glTF file. */
#ifndef LUMAT_MESH_GLB_H
#define LUMAT_MESH_GLB_H

#include "base/support.h"

enum { GLB_MAGIC = 0x46546C67, JSON_CHUNK = 0x4E4F534A, BIN_CHUNK = 0x004E4942 };
enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

typedef struct byte_span {
    const uint8_t *data;
    size_t size;
} byte_span;

/* Little-endian. */
static inline uint32_t get32(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

typedef struct glb_chunks {
    byte_span json, bin;
    byte_span others; /* Chunks of unknown kinds after those two, with their headers. */
} glb_chunks;

/* Finds the chunks of a GLB. Anything else is all JSON. */
lumat_status lumat_gltf_split(byte_span file, glb_chunks *out, lumat_error *error);

#endif
