#include "image/png_parts.h"

#include <libdeflate.h>
#include <string.h>

static int16_t distance(int16_t value)
{
    int16_t negated = (int16_t)-value;
    return (int16_t)MAX(value, negated);
}

/* In 16 bits and without branches, so that it vectorises well. */
static uint8_t paeth(uint8_t left, uint8_t up, uint8_t corner)
{
    int16_t to_left = (int16_t)(up - corner);
    int16_t to_up = (int16_t)(left - corner);
    int16_t to_corner = distance((int16_t)(to_left + to_up));
    to_left = distance(to_left);
    to_up = distance(to_up);
    uint8_t other = to_up <= to_corner ? up : corner;
    return to_left <= (int16_t)MIN(to_up, to_corner) ? left : other;
}

void lumat_png_filter_row(int filter, const uint8_t *restrict row, const uint8_t *restrict up,
                          size_t size, size_t step, uint8_t *restrict out)
{
    const uint8_t *restrict left = row - step;
    const uint8_t *restrict corner = up - step;
    if (filter == FILTER_NONE)
        memcpy(out, row, size);
    else if (filter == FILTER_SUB)
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - left[i]);
    else if (filter == FILTER_UP)
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - up[i]);
    else if (filter == FILTER_AVERAGE)
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - ((left[i] + up[i]) >> 1));
    else
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - paeth(left[i], up[i], corner[i]));
}

static uint8_t *put32(uint8_t *out, size_t value)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        *out++ = (uint8_t)(value >> shift);
    return out;
}

uint8_t *lumat_png_close_chunk(uint8_t *chunk, const char type[4], size_t length)
{
    memcpy(put32(chunk, length), type, 4);
    return put32(chunk + 8 + length, libdeflate_crc32(0, chunk + 4, 4 + length));
}

uint8_t *lumat_png_start(uint8_t *file, uint32_t width, uint32_t height, uint8_t depth,
                         uint8_t colour_type)
{
    static const uint8_t signature[SIGNATURE_LENGTH] = {0x89, 'P', 'N', 'G', '\r', '\n', 26, '\n'};
    const uint8_t layout[5] = {depth, colour_type};
    memcpy(file, signature, sizeof signature);
    uint8_t *chunk = file + sizeof signature;
    memcpy(put32(put32(chunk + 8, width), height), layout, sizeof layout);
    return lumat_png_close_chunk(chunk, "IHDR", HEADER_LENGTH);
}
