#include "image/decode.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

lumat_status lumat_decoder_allocate(decoder *d, uint32_t width, uint32_t height)
{
    if (width == 0 || height == 0 || width > LUMAT_MAX_SIDE || height > LUMAT_MAX_SIDE)
        return FAIL(d->error, LUMAT_BAD_INPUT, "its size, %ux%u, is outside Luanti's 1 to %d",
                    width, height, LUMAT_MAX_SIDE);
    uint64_t bytes = (uint64_t)width * height * sizeof(texel);
    if (bytes > d->max_bytes)
        return FAIL(d->error, LUMAT_OVER_LIMIT,
                    "over the memory limit: a %ux%u image needs %" PRIu64 " bytes, and %" PRIu64
                    " are allowed",
                    width, height, bytes, d->max_bytes);
    d->bitmap = (lumat_bitmap){malloc((size_t)bytes), width, height};
    return d->bitmap.rgba ? LUMAT_OK : OUT_OF_MEMORY(d->error);
}

static bool has_signature(const decoder *d, size_t at, const char *signature)
{
    size_t length = strlen(signature);
    return d->size >= at + length && memcmp(d->data + at, signature, length) == 0;
}

static lumat_status decode_by_content(decoder *d)
{
    if (has_signature(d, 0, "\x89PNG\r\n\x1A\n"))
        return lumat_decode_png(d);
    if (has_signature(d, 0, "\xFF\xD8\xFF"))
        return lumat_decode_jpeg(d);
    if (lumat_may_be_tga(d))
        return lumat_decode_tga(d);
    if (d->size == 0)
        return FAIL(d->error, LUMAT_BAD_INPUT, "the file is empty");
    static const struct {
        size_t at;
        const char *signature, *name;
    } others[] = {{8, "WEBP", "WebP"}, {1, "KTX", "KTX2"}, {0, "GIF8", "GIF"},
                  {0, "BM", "BMP"},    {0, "DDS ", "DDS"}, {0, "v/1\x01", "OpenEXR"},
                  {0, "II*", "TIFF"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (has_signature(d, others[i].at, others[i].signature))
            return FAIL(d->error, LUMAT_BAD_INPUT,
                        "it is a %s image; only PNG, JPEG and TGA can be read", others[i].name);
    return FAIL(d->error, LUMAT_BAD_INPUT, "it is not a PNG, JPEG or TGA image");
}

lumat_status lumat_decode_image(const uint8_t *data, size_t size, lumat_decoding decoding,
                                uint64_t max_bytes, lumat_bitmap *out, lumat_image_facts *facts,
                                lumat_error *error)
{
    if (!out || (!data && size))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    decoder d = {data, size, decoding, max_bytes ? max_bytes : LUMAT_DEFAULT_MAX_MEMORY,
                 .error = error};
    lumat_status status = decode_by_content(&d);
    if (status != LUMAT_OK) {
        free(d.bitmap.rgba);
        d.bitmap = (lumat_bitmap){0};
    }
    *out = d.bitmap;
    if (facts)
        *facts = d.facts;
    return status;
}
