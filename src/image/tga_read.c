/* TGA, with Luanti's quirks unless the file is foreign. */
#include "image/decode.h"

#include <string.h>

enum { HEADER_SIZE = 18, FOOTER_SIZE = 26 };
enum { MAPPED = 1, TRUE_COLOUR = 2, GREY = 3, RUN_LENGTH = 8 };
enum { ALPHA_BIT_COUNT = 15, RIGHT_TO_LEFT = 16, TOP_FIRST = 32 };

typedef struct tga {
    unsigned kind, depth, descriptor;
    bool run_length, foreign;
    uint32_t width, height;
    const uint8_t *map;
    size_t map_first, map_length, map_depth;
    size_t pixels_at;
} tga;

static uint32_t little16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static tga read_header(const decoder *d)
{
    const uint8_t *h = d->data;
    tga t = {.kind = h[2] & ~(unsigned)RUN_LENGTH,
             .depth = h[16],
             .descriptor = h[17],
             .run_length = h[2] & RUN_LENGTH,
             .foreign = d->decoding == LUMAT_DECODE_FOREIGN,
             .width = little16(h + 12),
             .height = little16(h + 14),
             .map_first = little16(h + 3),
             .map_length = h[1] ? little16(h + 5) : 0,
             .map_depth = h[7]};
    /* Luanti goes by the depth, so it reads grey with alpha as 16-bit colour. */
    if (!t.foreign && t.kind == GREY && t.depth != 8 && !t.run_length)
        t.kind = TRUE_COLOUR;
    size_t map_at = HEADER_SIZE + (size_t)h[0];
    t.map = h + MIN(map_at, d->size);
    t.pixels_at = map_at + t.map_length * ((t.map_depth + 7) / 8);
    return t;
}

static bool has_footer(const decoder *d)
{
    static const char signature[] = "TRUEVISION-XFILE.";
    return d->size >= HEADER_SIZE + FOOTER_SIZE &&
           memcmp(d->data + d->size - sizeof signature, signature, sizeof signature) == 0;
}

static bool is_colour_depth(size_t depth)
{
    return depth == 16 || depth == 24 || depth == 32;
}

static bool is_known_layout(const tga *t)
{
    if (t->kind == MAPPED)
        return t->depth == 8 && t->map_length > 0 && is_colour_depth(t->map_depth);
    if (t->kind == GREY)
        return t->depth == 8 || t->depth == 16;
    return t->kind == TRUE_COLOUR && is_colour_depth(t->depth);
}

bool lumat_may_be_tga(const decoder *d)
{
    if (d->size < HEADER_SIZE)
        return false;
    tga t = read_header(d);
    return has_footer(d) || (d->data[1] <= 1 && is_known_layout(&t));
}

static uint8_t widen5(uint32_t bits)
{
    return (uint8_t)((bits & 31) << 3 | (bits & 31) >> 2);
}

static texel read_colour(const tga *t, const uint8_t *bytes, size_t depth)
{
    if (depth != 16)
        return (texel){bytes[2], bytes[1], bytes[0], depth == 32 ? bytes[3] : 255};
    uint32_t bits = little16(bytes);
    bool opaque = bits >> 15 || (t->foreign && !(t->descriptor & ALPHA_BIT_COUNT));
    return (texel){widen5(bits >> 10), widen5(bits >> 5), widen5(bits), opaque ? 255 : 0};
}

static texel read_pixel(const tga *t, const uint8_t *bytes)
{
    if (t->kind == GREY)
        return (texel){bytes[0], bytes[0], bytes[0], t->depth == 16 ? bytes[1] : 255};
    if (t->kind == TRUE_COLOUR)
        return read_colour(t, bytes, t->depth);
    size_t index = bytes[0] - (t->foreign ? t->map_first : 0);
    if (index >= t->map_length)
        return (texel){255, 0, 205, 255};
    return read_colour(t, t->map + index * (t->map_depth / 8), t->map_depth);
}

static bool read_pixels(const decoder *d, const tga *t, size_t end)
{
    size_t at = t->pixels_at;
    size_t pixel_size = t->depth / 8;
    size_t left_in_packet = t->run_length ? 0 : SIZE_MAX;
    bool repeating = false;
    bool mirrored = t->foreign && (t->descriptor & RIGHT_TO_LEFT);
    for (size_t y = 0; y < t->height; y++) {
        size_t row = t->descriptor & TOP_FIRST ? y : t->height - 1 - y;
        texel *out = (texel *)d->bitmap.rgba + row * t->width;
        for (size_t x = 0; x < t->width; x++) {
            if (left_in_packet == 0 && at < end) {
                repeating = d->data[at] & 128;
                left_in_packet = (d->data[at++] & 127U) + 1;
            }
            if (at + pixel_size > end)
                return false;
            out[mirrored ? t->width - 1 - x : x] = read_pixel(t, d->data + at);
            if (--left_in_packet == 0 || !repeating)
                at += pixel_size;
        }
    }
    return true;
}

lumat_status lumat_decode_tga(decoder *d)
{
    tga t = read_header(d);
    d->facts.format = LUMAT_TGA;
    d->facts.has_alpha = (t.kind == MAPPED ? t.map_depth : t.depth) % 16 == 0;
    if (!t.foreign && !has_footer(d))
        return FAIL(d->error, LUMAT_BAD_INPUT,
                    "the TGA is truncated or lacks the version 2 footer that Luanti needs");
    if (!is_known_layout(&t) || (t.run_length && t.kind != TRUE_COLOUR && !t.foreign))
        return FAIL(d->error, LUMAT_BAD_INPUT, "Luanti cannot load a TGA of type %u at %u bits",
                    d->data[2], t.depth);
    lumat_status status = lumat_decoder_allocate(d, t.width, t.height);
    if (status == LUMAT_OK && !read_pixels(d, &t, d->size - (has_footer(d) ? FOOTER_SIZE : 0)))
        return FAIL(d->error, LUMAT_BAD_INPUT, "corrupt TGA: the file is truncated");
    return status;
}
