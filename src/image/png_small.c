/* Each form and filter is tried quickly on a sample, and only the best is compressed with care. */
#include "image/png_small.h"

#include "image/png_deep.h"
#include "image/png_parts.h"
#include "image/png_small_forms.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { FILTER_BY_ROW = FILTER_COUNT };
enum { SAMPLE_BYTES = 1 << 17, SAMPLE_BANDS = 4, TINY_BYTES = 1 << 13, LONGEST_TEXEL = 8 };
enum { RETRIAL_BYTES = 1 << 20, NOISY_RATIO = 4, FLAT_RATIO = 20 };
enum { TRIAL_LEVEL = 2, RETRIAL_LEVEL = 8, SMALL_LEVEL = 11, LARGE_LEVEL = 10 };

typedef struct shrinker {
    png_texels image;
    png_form forms[MOST_FORMS];
    uint8_t *rows; /* Two, each after a zero texel. */
    uint8_t *filtered, *compressed;
    size_t capacity;
} shrinker;

typedef struct choice {
    const png_form *form;
    int filter;
    uint64_t cost;
} choice;

/* The rule of the PNG specification: the least sum of differences. */
static int best_for_row(const uint8_t *row, const uint8_t *up, size_t size, size_t step,
                        uint8_t *scratch)
{
    int best = FILTER_NONE;
    uint32_t least = UINT32_MAX;
    for (int filter = FILTER_NONE; filter < FILTER_COUNT; filter++) {
        lumat_png_filter_row(filter, row, up, size, step, scratch);
        uint32_t sum = 0;
        for (size_t i = 0; i < size; i++)
            sum += (uint32_t)abs((int8_t)scratch[i]);
        best = sum < least ? filter : best;
        least = MIN(least, sum);
    }
    return best;
}

/* Returns the end of what it wrote. */
static uint8_t *filter_band(const shrinker *s, choice c, size_t first, size_t count, uint8_t *out)
{
    size_t size = c.form->row_size;
    size_t step = MAX(c.form->channels * c.form->depth / 8, 1);
    uint8_t *rows[2] = {s->rows + LONGEST_TEXEL, s->rows + 2 * (size_t)LONGEST_TEXEL + size};
    memset(s->rows, 0, 2 * (LONGEST_TEXEL + size));
    if (first)
        lumat_png_pack_row(s->image, c.form, first - 1, rows[1]);
    for (size_t y = 0; y < count; y++, out += 1 + size) {
        uint8_t *row = rows[y % 2];
        const uint8_t *up = rows[1 - y % 2];
        lumat_png_pack_row(s->image, c.form, first + y, row);
        out[0] = (uint8_t)(c.filter == FILTER_BY_ROW ? best_for_row(row, up, size, step, out + 1)
                                                     : c.filter);
        lumat_png_filter_row(out[0], row, up, size, step, out + 1);
    }
    return out;
}

static size_t chunk_size(size_t length)
{
    return length ? CHUNK_OVERHEAD + length : 0;
}

/* From some bands of the image, which hold about `sample` bytes. */
static uint64_t estimate(const shrinker *s, struct libdeflate_compressor *compressor, choice c,
                         size_t sample)
{
    size_t height = s->image.height;
    size_t band = MAX(sample / SAMPLE_BANDS / s->forms[0].row_size, 4);
    size_t bands = band * SAMPLE_BANDS < height ? SAMPLE_BANDS : 1;
    band = bands > 1 ? band : height;
    uint8_t *end = s->filtered;
    for (size_t i = 0; i < bands; i++)
        end = filter_band(s, c, (2 * i + 1) * (height - band) / (2 * bands), band, end);
    uint64_t size = libdeflate_zlib_compress(compressor, s->filtered, (size_t)(end - s->filtered),
                                             s->compressed, s->capacity);
    return size * height / (band * bands) + chunk_size(c.form->palette_size) +
           chunk_size(c.form->transparency_size);
}

static choice cheaper(choice a, choice b)
{
    return b.cost < a.cost ? b : a;
}

/* Its form is NULL when memory runs out. */
static choice choose(const shrinker *s, size_t form_count)
{
    /* One fixed filter gains a few bytes at most on so little. */
    bool is_tiny = s->forms[0].row_size * s->image.height <= TINY_BYTES;
    choice plain = {.cost = UINT64_MAX};
    choice filtered = plain;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(TRIAL_LEVEL);
    for (size_t i = 0; compressor && i < form_count; i++)
        for (int filter = FILTER_NONE; filter <= FILTER_BY_ROW;
             filter += is_tiny ? FILTER_BY_ROW : 1) {
            choice c = {&s->forms[i], .filter = filter};
            c.cost = estimate(s, compressor, c, SAMPLE_BYTES);
            choice *best = filter == FILTER_NONE ? &plain : &filtered;
            *best = cheaper(*best, c);
        }
    libdeflate_free_compressor(compressor);
    if (!compressor || is_tiny || plain.cost > 2 * filtered.cost)
        return cheaper(plain, filtered);
    /* Unfiltered rows live on long and distant matches, which a quick trial of a sample misses. */
    compressor = libdeflate_alloc_compressor(RETRIAL_LEVEL);
    if (!compressor)
        return (choice){0};
    plain.cost = estimate(s, compressor, plain, RETRIAL_BYTES);
    filtered.cost = estimate(s, compressor, filtered, RETRIAL_BYTES);
    libdeflate_free_compressor(compressor);
    return cheaper(plain, filtered);
}

static uint8_t *put_chunk(uint8_t *chunk, const char type[4], const uint8_t *data, size_t length)
{
    memcpy(chunk + 8, data, length);
    return length ? lumat_png_close_chunk(chunk, type, length) : chunk;
}

/* Returns the size of the better result, or 0 when memory runs out. */
static size_t try_zlib(const shrinker *s, int strategy, size_t size, size_t best)
{
    uint8_t *other = best ? malloc(best) : NULL;
    z_stream z = {s->filtered, (uInt)size, .next_out = other, .avail_out = (uInt)best};
    bool is_open = other && deflateInit2(&z, 9, Z_DEFLATED, MAX_WBITS, 8, strategy) == Z_OK;
    if (is_open && deflate(&z, Z_FINISH) == Z_STREAM_END) {
        best = z.total_out;
        memcpy(s->compressed, other, best);
    }
    deflateEnd(&z);
    free(other);
    return is_open ? best : 0;
}

/* libdeflate is the better compressor but at two extremes: in filtered noise it takes matches that
 * cost more than they save, and in flat art it does not search far enough. 0 when memory runs out.
 */
static size_t compress_with_care(const shrinker *s, choice c)
{
    size_t raw = (size_t)(filter_band(s, c, 0, s->image.height, s->filtered) - s->filtered);
    struct libdeflate_compressor *compressor =
        libdeflate_alloc_compressor(raw > SAMPLE_BYTES ? LARGE_LEVEL : SMALL_LEVEL);
    size_t size = compressor ? libdeflate_zlib_compress(compressor, s->filtered, raw, s->compressed,
                                                        s->capacity)
                             : 0;
    libdeflate_free_compressor(compressor);
    if (c.filter != FILTER_NONE && size > raw / NOISY_RATIO)
        return try_zlib(s, Z_HUFFMAN_ONLY, raw, size);
    bool is_flat = raw > TINY_BYTES && size < raw / FLAT_RATIO;
    return is_flat ? try_zlib(s, c.filter ? Z_FILTERED : Z_DEFAULT_STRATEGY, raw, size) : size;
}

/* `text` is whole chunks. */
static bool write_smallest(shrinker *s, size_t form_count, const buffer *text, lumat_bytes *out)
{
    choice c = choose(s, form_count);
    size_t size = c.form ? compress_with_care(s, c) : 0;
    if (!size)
        return false;
    out->size = SIGNATURE_LENGTH + chunk_size(HEADER_LENGTH) + chunk_size(c.form->palette_size) +
                chunk_size(c.form->transparency_size) + text->size + chunk_size(size) +
                CHUNK_OVERHEAD;
    out->data = malloc(out->size);
    if (!out->data)
        return false;
    uint8_t *next = lumat_png_start(out->data, s->image.width, s->image.height, c.form->depth,
                                    c.form->colour_type);
    if (text->size)
        memcpy(next, text->data, text->size);
    next = put_chunk(next + text->size, "PLTE", c.form->palette, c.form->palette_size);
    next = put_chunk(next, "tRNS", c.form->transparency, c.form->transparency_size);
    lumat_png_close_chunk(put_chunk(next, "IDAT", s->compressed, size), "IEND", 0);
    return true;
}

static bool encode(png_texels image, const buffer *text, lumat_bytes *out)
{
    shrinker *s = malloc(sizeof *s);
    if (!s)
        return false;
    s->image = image;
    size_t form_count = lumat_png_forms(image, s->forms);
    size_t row_size = MAX(s->forms[0].row_size, s->forms[1].row_size);
    s->capacity = libdeflate_zlib_compress_bound(NULL, (row_size + 1) * image.height);
    s->rows = malloc(2 * (LONGEST_TEXEL + row_size));
    s->filtered = malloc((row_size + 1) * image.height);
    s->compressed = malloc(s->capacity);
    bool done = s->rows && s->filtered && s->compressed && write_smallest(s, form_count, text, out);
    free(s->compressed);
    free(s->filtered);
    free(s->rows);
    free(s);
    return done;
}

/* Text may name the author or the licence. False for an animated PNG, whose frames would go. */
static bool gather_text(const uint8_t *data, size_t size, buffer *text)
{
    for (size_t at = SIGNATURE_LENGTH, length; size - at >= CHUNK_OVERHEAD; at += length) {
        const uint8_t *chunk = data + at;
        length = (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        if (length > size - at - CHUNK_OVERHEAD || memcmp(chunk + 4, "IEND", 4) == 0)
            break;
        length += CHUNK_OVERHEAD;
        if (memcmp(chunk + 4, "acTL", 4) == 0)
            return false;
        if (memcmp(chunk + 4, "tEXt", 4) == 0 || memcmp(chunk + 4, "zTXt", 4) == 0 ||
            memcmp(chunk + 4, "iTXt", 4) == 0)
            lumat_buffer_add(text, chunk, length);
    }
    return true;
}

static bool needs_16_bits(deep_bitmap image)
{
    for (size_t i = 0; i < (size_t)image.width * image.height * 4; i++)
        if (image.rgba[2 * i] != image.rgba[2 * i + 1])
            return true;
    return false;
}

lumat_status lumat_shrink_png(const uint8_t *data, size_t size, uint64_t max_bytes,
                              lumat_bytes *out, lumat_error *error)
{
    *out = (lumat_bytes){0};
    lumat_bitmap bitmap;
    lumat_image_facts facts;
    lumat_status status =
        lumat_decode_image(data, size, LUMAT_DECODE_DATA, max_bytes, &bitmap, &facts, error);
    if (status != LUMAT_OK)
        return status;
    buffer text = {0};
    deep_bitmap deep = {0};
    /* What a loader makes of a gAMA chunk depends on the form. */
    bool may_change = facts.format == LUMAT_PNG && !facts.gamma &&
                      (uint64_t)bitmap.width * bitmap.height < INT32_MAX / LONGEST_TEXEL &&
                      gather_text(data, size, &text);
    if (may_change && lumat_png_is_deep(data, size))
        status = lumat_decode_deep_png(data, size, max_bytes, &deep);
    bool is_deep = needs_16_bits(deep);
    const png_texels image = {is_deep ? deep.rgba : bitmap.rgba, bitmap.width, bitmap.height,
                              is_deep ? 2 : 1};
    if (may_change && status == LUMAT_OK && (text.failed || !encode(image, &text, out)))
        status = LUMAT_NO_MEMORY;
    if (status != LUMAT_OK || out->size >= size) {
        free(out->data);
        *out = (lumat_bytes){0};
    }
    free(text.data);
    free(deep.rgba);
    free(bitmap.rgba);
    return status == LUMAT_NO_MEMORY ? OUT_OF_MEMORY(error) : LUMAT_OK;
}
