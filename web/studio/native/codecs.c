/* PNG and JPEG for the WebAssembly build, in the place of libpng and libjpeg. The host's libraries
 * give the pixels; the limits, checksums and gamma that Luanti adds to them are applied here. */
#include "host.h"

#include "image/decode.h"
#include "image/png_deep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PNG_SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12, IHDR_SIZE = 13, ANCILLARY = 32 };

static uint32_t big_endian(const uint8_t *bytes, size_t count)
{
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    static uint32_t table[256];
    for (uint32_t i = 0; i < 256 && !table[255]; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1) * 0xEDB88320U;
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        sum = table[(sum ^ bytes[i]) & 255] ^ sum >> 8;
    return ~sum;
}

/* Keeps only the chunks that hold pixels, since inflating the others could take any time. */
static lumat_status sift_chunks(decoder *d, buffer *kept)
{
    bool is_srgb = false;
    uint32_t gamma = 0;
    lumat_buffer_add(kept, d->data, PNG_SIGNATURE_SIZE);
    for (size_t at = PNG_SIGNATURE_SIZE; d->size - at >= CHUNK_OVERHEAD;) {
        size_t length = big_endian(d->data + at, 4);
        const uint8_t *type = d->data + at + 4;
        if (length > d->size - at - CHUNK_OVERHEAD)
            break;
        if (at == PNG_SIGNATURE_SIZE && (length != IHDR_SIZE || memcmp(type, "IHDR", 4) != 0))
            return FAIL(d->error, LUMAT_BAD_INPUT, "corrupt PNG: it has no header");
        bool sound = checksum(type, length + 4) == big_endian(type + 4 + length, 4);
        if (!sound && !(type[0] & ANCILLARY))
            return FAIL(d->error, LUMAT_BAD_INPUT, "corrupt PNG: a checksum is wrong");
        if (sound && (!(type[0] & ANCILLARY) || memcmp(type, "tRNS", 4) == 0))
            lumat_buffer_add(kept, d->data + at, length + CHUNK_OVERHEAD);
        is_srgb |= sound && memcmp(type, "sRGB", 4) == 0;
        if (sound && length == 4 && memcmp(type, "gAMA", 4) == 0)
            gamma = big_endian(type + 4, 4);
        if (memcmp(type, "IEND", 4) == 0) {
            d->facts.gamma = is_srgb ? 0 : lumat_effective_gamma(gamma);
            return kept->failed ? OUT_OF_MEMORY(d->error) : LUMAT_OK;
        }
        at += length + CHUNK_OVERHEAD;
    }
    return FAIL(d->error, LUMAT_BAD_INPUT, "corrupt PNG: the file is truncated");
}

static size_t bytes_of(lumat_bitmap bitmap)
{
    return (size_t)bitmap.width * bitmap.height * sizeof(texel);
}

static void apply_gamma(lumat_bitmap bitmap, uint32_t gamma)
{
    uint8_t table[256];
    for (int i = 0; i < 256; i++)
        table[i] = (uint8_t)floor(255 * pow(i / 255.0, 100000 / (2.2 * gamma)) + 0.5);
    for (size_t i = 0; i < bytes_of(bitmap); i++)
        if (i % 4 != 3)
            bitmap.rgba[i] = table[bitmap.rgba[i]];
}

lumat_status lumat_decode_png(decoder *d)
{
    d->facts.format = LUMAT_PNG;
    buffer kept = {0};
    lumat_status status = sift_chunks(d, &kept);
    if (status == LUMAT_OK)
        status =
            lumat_decoder_allocate(d, big_endian(d->data + 16, 4), big_endian(d->data + 20, 4));
    if (status == LUMAT_OK &&
        !host_decode_png((uint8_t *)kept.data, kept.size, d->bitmap.rgba, bytes_of(d->bitmap)))
        status = FAIL(d->error, LUMAT_BAD_INPUT, "corrupt PNG: its pixels cannot be read");
    free(kept.data);
    if (status == LUMAT_OK && d->facts.gamma && d->decoding == LUMAT_DECODE_ALBEDO)
        apply_gamma(d->bitmap, d->facts.gamma);
    return status;
}

bool lumat_png_is_deep(const uint8_t *data, size_t size)
{
    enum { DEPTH_OFFSET = 24 };
    return size > DEPTH_OFFSET && memcmp(data, "\x89PNG", 4) == 0 && data[DEPTH_OFFSET] == 16;
}

lumat_status lumat_decode_deep_png(const uint8_t *data, size_t size, uint64_t max_bytes,
                                   deep_bitmap *out)
{
    deep_bitmap deep = {NULL, big_endian(data + 16, 4), big_endian(data + 20, 4)};
    uint64_t bytes = 2 * sizeof(texel) * (uint64_t)deep.width * deep.height;
    *out = (deep_bitmap){0};
    if (bytes > (max_bytes ? max_bytes : LUMAT_DEFAULT_MAX_MEMORY))
        return LUMAT_OVER_LIMIT;
    buffer kept = {0};
    if (sift_chunks(&(decoder){.data = data, .size = size}, &kept) == LUMAT_OK)
        deep.rgba = malloc((size_t)bytes);
    if (deep.rgba &&
        host_decode_deep_png((uint8_t *)kept.data, kept.size, deep.rgba, (size_t)bytes))
        *out = deep;
    else
        free(deep.rgba);
    free(kept.data);
    return out->rgba ? LUMAT_OK : LUMAT_NO_MEMORY;
}

lumat_status lumat_decode_jpeg(decoder *d)
{
    enum { BASELINE = 0xC0, PROGRESSIVE = 0xC2, FRAME_HEADER_SIZE = 9 };
    d->facts.format = LUMAT_JPEG;
    size_t at = 2;
    while (at + FRAME_HEADER_SIZE <= d->size &&
           (d->data[at + 1] < BASELINE || d->data[at + 1] > PROGRESSIVE))
        at += d->data[at + 1] == 0xFF ? 1 : 2 + big_endian(d->data + at + 2, 2);
    if (at + FRAME_HEADER_SIZE > d->size)
        return FAIL(d->error, LUMAT_BAD_INPUT, "corrupt JPEG: it has no frame that can be read");
    lumat_status status =
        lumat_decoder_allocate(d, big_endian(d->data + at + 7, 2), big_endian(d->data + at + 5, 2));
    if (status == LUMAT_OK &&
        !host_decode_jpeg(d->data, d->size, d->bitmap.rgba, bytes_of(d->bitmap)))
        return FAIL(d->error, LUMAT_BAD_INPUT, "corrupt JPEG: its pixels cannot be read");
    return status;
}

lumat_status lumat_encode_png(lumat_image image, int level, lumat_bytes *out)
{
    (void)level;
    out->data = host_encode_png(image.rgba, image.width, image.height, &out->size);
    return out->data ? LUMAT_OK : LUMAT_NO_MEMORY;
}
