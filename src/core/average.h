/* The average of a block of texels, for each plane, as the specification words it. Inline, so that
 * a caller with blocks of a constant size gets loops that unroll. */
#ifndef LUMAT_CORE_AVERAGE_H
#define LUMAT_CORE_AVERAGE_H

#include "core/basics.h"

#include <lumat/labpbr.h>
#include <math.h>

enum { FULL_LIGHT = 4095 };

/* sRGB bytes as whole units of linear light, and back. */
extern const uint16_t lumat_light_of_byte[256];
extern const uint8_t lumat_byte_of_light[FULL_LIGHT + 1];

/* A normal's axes run from -255 to 255. A sum of normals that is shorter than this is flat. */
#define SHORTEST_SUM (1.0F / 4096)
#define DISC_SQUARE 65025.0F
/* The extra thousandth settles ties, such as two opposite slopes. */
#define SLOPE_MIDDLE 128.001F

/* The source texels that one output texel covers. */
typedef struct block {
    const texel *first;
    size_t stride, width, height;
} block;

static inline texel block_texel(block b, size_t x, size_t y)
{
    return b.first[y * b.stride + x];
}

/* The positions, along one axis, that position `index` of a resized image covers. */
typedef struct extent {
    size_t first, count;
} extent;

static inline extent covered(uint64_t index, uint32_t from, uint32_t to)
{
    size_t first = (size_t)(index * from / to);
    size_t end = (size_t)((index + 1) * from / to);
    return (extent){first, MAX(end - first, 1)};
}

static inline block block_of(const texel *texels, size_t stride, extent across, extent down)
{
    return (block){texels + down.first * stride + across.first, stride, across.count, down.count};
}

static inline uint64_t rounded_mean(uint64_t sum, uint64_t count)
{
    return (sum + count / 2) / count;
}

/* Weighted by alpha, so that hidden colour does not bleed. A block that is all clear keeps its
 * plain mean, since [noalpha and opaque leaves show that colour. */
static ALWAYS_INLINE texel average_albedo(block b)
{
    uint64_t alpha = 0;
    for (size_t y = 0; y < b.height; y++)
        for (size_t x = 0; x < b.width; x++)
            alpha += block_texel(b, x, y).a;
    uint64_t sums[3] = {0};
    for (size_t y = 0; y < b.height; y++)
        for (size_t x = 0; x < b.width; x++) {
            texel t = block_texel(b, x, y);
            uint64_t weight = alpha ? t.a : 1;
            sums[0] += weight * lumat_light_of_byte[t.r];
            sums[1] += weight * lumat_light_of_byte[t.g];
            sums[2] += weight * lumat_light_of_byte[t.b];
        }
    size_t count = b.width * b.height;
    uint64_t total = alpha ? alpha : count;
    return (texel){lumat_byte_of_light[rounded_mean(sums[0], total)],
                   lumat_byte_of_light[rounded_mean(sums[1], total)],
                   lumat_byte_of_light[rounded_mean(sums[2], total)],
                   (uint8_t)rounded_mean(alpha, count)};
}

/* Every float operation is rounded in the order written, and the vector kernels do the same. */
static ALWAYS_INLINE texel average_normal(block b)
{
    float sum[3] = {0};
    uint64_t occlusion = 0;
    uint64_t height = 0;
    for (size_t x = 0; x < b.width; x++) {
        float column[3] = {0};
        for (size_t y = 0; y < b.height; y++) {
            texel t = block_texel(b, x, y);
            float across = (float)(2 * t.r - 255);
            float down = (float)(2 * t.g - 255);
            float square = across * across + down * down;
            float gain = square > DISC_SQUARE ? 255.0F / sqrtf(square) : 1.0F;
            column[0] += across * gain;
            column[1] += down * gain;
            column[2] += square > DISC_SQUARE ? 0.0F : sqrtf(DISC_SQUARE - square);
            occlusion += t.b;
            height += t.a;
        }
        for (int i = 0; i < 3; i++)
            sum[i] += column[i];
    }
    float length = sqrtf((sum[0] * sum[0] + sum[1] * sum[1]) + sum[2] * sum[2]);
    float gain = length > SHORTEST_SUM ? 127.5F / length : 0.0F;
    size_t count = b.width * b.height;
    return (texel){(uint8_t)(sum[0] * gain + SLOPE_MIDDLE), (uint8_t)(sum[1] * gain + SLOPE_MIDDLE),
                   (uint8_t)rounded_mean(occlusion, count), (uint8_t)rounded_mean(height, count)};
}

#define PER_BYTE (1.0F / 255)
#define PER_SQUARE_SLOPE (1.0F / (127.5F * 127.5F))

/* The square of GGX's alpha is the variance of a surface's slopes, so the variance that averaging
 * takes out of a block of normals adds to it. */
static ALWAYS_INLINE uint8_t roughened(uint8_t smoothness, block normals)
{
    /* Measured from the first texel, so that the sums stay small and equal texels give 0. */
    float sums[2] = {0};
    float squares = 0;
    for (size_t y = 0; y < normals.height; y++)
        for (size_t x = 0; x < normals.width; x++) {
            float across = (float)(block_texel(normals, x, y).r - normals.first->r);
            float down = (float)(block_texel(normals, x, y).g - normals.first->g);
            sums[0] += across;
            sums[1] += down;
            squares += across * across + down * down;
        }
    float share = 1.0F / (float)(normals.width * normals.height);
    float variance = (squares - (sums[0] * sums[0] + sums[1] * sums[1]) * share) * share;
    float rough = (float)(255 - smoothness) * PER_BYTE;
    float square = (rough * rough) * (rough * rough) + variance * PER_SQUARE_SLOPE;
    float smoother = 255.5F - 255.0F * sqrtf(sqrtf(MAX(square, 0.0F)));
    return (uint8_t)MAX(smoother, 0.0F);
}

enum { CLASS_COUNT = 1 + 256 - LUMAT_FIRST_METAL };

/* Values of different classes mean different things, so their mean would mean a third. */
static inline unsigned class_of(int channel, uint8_t value)
{
    if (channel == 1)
        return value >= LUMAT_FIRST_METAL ? 1U + value - LUMAT_FIRST_METAL : 0;
    if (channel == 2)
        return value > LUMAT_MAX_POROSITY;
    return channel == 3 && value == LUMAT_NO_EMISSION;
}

static inline uint8_t block_byte(block b, size_t x, size_t y, int channel)
{
    return ((const uint8_t *)&b.first[y * b.stride + x])[channel];
}

/* The mean within the commonest class. Of classes that tie, the one met first wins. */
uint8_t lumat_average_classes(block b, int channel);

static ALWAYS_INLINE uint8_t average_class(block b, int channel)
{
    unsigned first = class_of(channel, block_byte(b, 0, 0, channel));
    bool alike = true;
    uint64_t sum = 0;
    for (size_t y = 0; y < b.height; y++)
        for (size_t x = 0; x < b.width; x++) {
            alike &= class_of(channel, block_byte(b, x, y, channel)) == first;
            sum += block_byte(b, x, y, channel);
        }
    return alike ? (uint8_t)rounded_mean(sum, b.width * b.height)
                 : lumat_average_classes(b, channel);
}

static ALWAYS_INLINE texel average_specular(block b)
{
    return (texel){average_class(b, 0), average_class(b, 1), average_class(b, 2),
                   average_class(b, 3)};
}

#endif
