#include "mesh/glb.h"

lumat_status lumat_gltf_split(byte_span file, glb_chunks *out, lumat_error *error)
{
    *out = (glb_chunks){.json = file};
    byte_span *json = &out->json;
    if (file.size < 4 || get32(file.data) != GLB_MAGIC)
        return LUMAT_OK;
    if (file.size < GLB_HEADER + CHUNK_HEADER)
        return FAIL(error, LUMAT_BAD_INPUT, "the GLB is truncated within its header");
    if (get32(file.data + 4) != 2)
        return FAIL(error, LUMAT_BAD_INPUT, "the GLB has version %u, and only 2 can be read",
                    get32(file.data + 4));
    size_t length = get32(file.data + 8);
    if (length > file.size)
        return FAIL(error, LUMAT_BAD_INPUT, "the GLB is truncated: it has %zu of its %zu bytes",
                    file.size, length);
    if (length < GLB_HEADER + CHUNK_HEADER || get32(file.data + GLB_HEADER + 4) != JSON_CHUNK)
        return FAIL(error, LUMAT_BAD_INPUT, "the GLB does not start with a JSON chunk");
    for (size_t at = GLB_HEADER; length - at >= CHUNK_HEADER;) {
        byte_span chunk = {file.data + at + CHUNK_HEADER, get32(file.data + at)};
        if (chunk.size > length - at - CHUNK_HEADER)
            return FAIL(error, LUMAT_BAD_INPUT,
                        "the GLB is truncated: the chunk at byte %zu runs past its end", at);
        if (at == GLB_HEADER)
            *json = chunk;
        else if (get32(file.data + at + 4) == BIN_CHUNK && !out->bin.data)
            out->bin = chunk;
        else if (!out->others.data)
            out->others = (byte_span){file.data + at, length - at};
        at += CHUNK_HEADER + chunk.size;
    }
    /* Some writers pad the JSON with zeros. */
    while (json->size && json->data[json->size - 1] == 0)
        json->size--;
    return LUMAT_OK;
}
