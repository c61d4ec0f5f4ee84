/* A PNG writer on libdeflate, which is several times as fast as zlib. */
#include "image/png_parts.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_ROWS = 16, SMALL_IMAGE_BYTES = 20000, LARGEST_CHUNK = INT32_MAX };

typedef struct encoder {
    lumat_image image;
    size_t channels, row_size;
    /* Two rows in the file's layout, each after one zero texel, so that a filter needs no edge. */
    uint8_t *row, *above;
    uint8_t *filtered; /* Room for every row, with its filter byte. */
    struct libdeflate_compressor *compressor;
    size_t capacity; /* The most that those can compress to. */
} encoder;

static bool is_opaque(lumat_image image)
{
    for (size_t y = 0; y < image.height; y++) {
        const uint8_t *row = image.rgba + y * image.width * 4;
        uint32_t all = UINT32_MAX;
        for (size_t x = 0; x < image.width; x++) {
            uint32_t word;
            memcpy(&word, row + 4 * x, sizeof word);
            all &= word;
        }
        if (((const uint8_t *)&all)[3] != 255)
            return false;
    }
    return true;
}

/* Makes row y the current one, and the current one the row above. */
static void advance(encoder *e, size_t y)
{
    uint8_t *row = e->above;
    e->above = e->row;
    e->row = row;
    size_t width = e->image.width;
    const uint8_t *in = e->image.rgba + y * width * 4;
    if (e->channels == 4)
        memcpy(row, in, e->row_size);
    else /* Each copy's fourth byte is overwritten by the next, or lands in the slack. */
        for (size_t x = 0; x < width; x++)
            memcpy(row + 3 * x, in + 4 * x, 4);
}

/* Returns the size of the filtered rows. */
static size_t filter_rows(encoder *e, int filter, size_t first, size_t count, uint8_t *out)
{
    if (first == 0)
        memset(e->row, 0, e->row_size);
    else
        advance(e, first - 1);
    for (size_t y = 0; y < count; y++) {
        advance(e, first + y);
        out[y * (e->row_size + 1)] = (uint8_t)filter;
        lumat_png_filter_row(filter, e->row, e->above, e->row_size, e->channels,
                             out + y * (e->row_size + 1) + 1);
    }
    return count * (e->row_size + 1);
}

/* Compresses the first `size` filtered bytes. 0 if the result does not fit. */
static size_t compress(const encoder *e, size_t size, uint8_t *out, size_t capacity)
{
    return libdeflate_zlib_compress(e->compressor, e->filtered, size, out, capacity);
}

/* Tries each filter on three strips of a large image. */
static int choose_filter(encoder *e, uint8_t *scratch)
{
    size_t height = e->image.height;
    size_t strip = CLAMP(height / 128, 2, SAMPLE_ROWS);
    int best = FILTER_NONE;
    size_t best_size = SIZE_MAX;
    for (int filter = FILTER_NONE; filter < FILTER_COUNT; filter++) {
        size_t size = 0;
        for (size_t i = 1; i < 6; i += 2)
            size += filter_rows(e, filter, i * (height - strip) / 6, strip, e->filtered + size);
        size = compress(e, size, scratch, e->capacity);
        if (size < best_size) {
            best = filter;
            best_size = size;
        }
    }
    return best;
}

static bool is_small(const encoder *e)
{
    return e->image.height * e->row_size <= SMALL_IMAGE_BYTES || e->image.height < SAMPLE_ROWS;
}

/* No filter suits everything: Paeth shrinks a photograph and swells pixel art. A small image is
 * compressed both ways, for which `out` has twice the room. */
static size_t write_pixels(encoder *e, int level, uint8_t *out)
{
    size_t height = e->image.height;
    int filter = level == 0 || is_small(e) ? FILTER_NONE : choose_filter(e, out);
    size_t size = compress(e, filter_rows(e, filter, 0, height, e->filtered), out, e->capacity);
    if (level == 0) {
        /* Stored blocks need no window. Declaring the smallest sets this file apart from another
         * tool's uncompressed one, which would else have the same bytes and pass for lumat's. */
        static const uint8_t zlib_header[] = {0x08, 0x1D};
        memcpy(out, zlib_header, sizeof zlib_header);
    }
    if (level == 0 || !is_small(e))
        return size;
    size_t other =
        compress(e, filter_rows(e, FILTER_PAETH, 0, height, e->filtered), out + size, size - 1);
    memcpy(out, out + size, other);
    return other ? other : size;
}

static size_t write_png(encoder *e, int level, uint8_t *file)
{
    uint8_t *chunk =
        lumat_png_start(file, e->image.width, e->image.height, 8, e->channels == 4 ? 6 : 2);
    size_t size = write_pixels(e, level, chunk + 8);
    return (size_t)(lumat_png_close_chunk(lumat_png_close_chunk(chunk, "IDAT", size), "IEND", 0) -
                    file);
}

lumat_status lumat_encode_png(lumat_image image, int level, lumat_bytes *out)
{
    if (!out || !image.rgba || !image.width || !image.height || level < 0 ||
        level > LUMAT_MAX_PNG_LEVEL)
        return LUMAT_BAD_ARGUMENT;
    *out = (lumat_bytes){0};
    encoder e = {.image = image, .channels = is_opaque(image) ? 3 : 4};
    e.row_size = image.width * e.channels;
    uint64_t filtered_size = (uint64_t)(e.row_size + 1) * image.height;
    if (filtered_size > LARGEST_CHUNK - LARGEST_CHUNK / 256)
        return LUMAT_OVER_LIMIT;

    e.compressor = libdeflate_alloc_compressor(level);
    e.capacity = libdeflate_zlib_compress_bound(e.compressor, (size_t)filtered_size);
    e.filtered = malloc((size_t)filtered_size);
    size_t padded_row = sizeof(texel) + e.row_size + 1;
    uint8_t *rows = calloc(2, padded_row);
    uint8_t *file = malloc(SIGNATURE_LENGTH + 3 * CHUNK_OVERHEAD + HEADER_LENGTH +
                           e.capacity * (is_small(&e) ? 2 : 1));
    if (e.compressor && e.filtered && rows && file) {
        e.row = rows + sizeof(texel);
        e.above = e.row + padded_row;
        out->size = write_png(&e, level, file);
        uint8_t *shrunk = realloc(file, out->size);
        out->data = shrunk ? shrunk : file;
    } else {
        free(file);
    }
    libdeflate_free_compressor(e.compressor);
    free(e.filtered);
    free(rows);
    return out->data ? LUMAT_OK : LUMAT_NO_MEMORY;
}
