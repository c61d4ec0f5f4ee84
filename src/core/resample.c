/* Filtering that respects what each channel means: mip-maps and resizing. */
#include "core/resample.h"

#include "core/average.h"

#include <string.h>

uint8_t lumat_average_classes(block b, int channel)
{
    uint64_t sums[CLASS_COUNT];
    uint32_t counts[CLASS_COUNT] = {0};
    uint8_t met[CLASS_COUNT] = {0};
    size_t met_count = 0;
    for (size_t y = 0; y < b.height; y++)
        for (size_t x = 0; x < b.width; x++) {
            uint8_t value = block_byte(b, x, y, channel);
            unsigned class = class_of(channel, value);
            if (counts[class]++ == 0) {
                sums[class] = 0;
                met[met_count++] = (uint8_t) class;
            }
            sums[class] += value;
        }
    unsigned best = met[0];
    for (size_t i = 1; i < met_count; i++)
        if (counts[met[i]] > counts[best])
            best = met[i];
    return counts[best] ? (uint8_t)rounded_mean(sums[best], counts[best]) : 0;
}

static texel average(lumat_plane plane, block b)
{
    if (b.width == 1 && b.height == 1)
        return *b.first;
    if (plane == LUMAT_ALBEDO)
        return average_albedo(b);
    return plane == LUMAT_NORMAL ? average_normal(b) : average_specular(b);
}

static ALWAYS_INLINE void repeat_each(texel *out, const texel *in, size_t count, size_t times)
{
    for (size_t x = 0; x < count; x++) {
        uint32_t word;
        memcpy(&word, in + x, sizeof word);
        for (size_t i = 0; i < times; i++)
            memcpy(out + x * times + i, &word, sizeof word);
    }
}

static void widen_row(texel *restrict out, size_t width, const texel *restrict in, size_t count)
{
    /* The usual factors are constants here, so that each becomes whole vector stores. */
    if (width == count)
        memcpy(out, in, count * sizeof *out);
    else if (width == 2 * count)
        repeat_each(out, in, count, 2);
    else if (width == 4 * count)
        repeat_each(out, in, count, 4);
    else if (width == 8 * count)
        repeat_each(out, in, count, 8);
    else if (width % count == 0)
        repeat_each(out, in, count, width / count);
    else
        for (uint64_t x = 0; x < width; x++)
            out[x] = in[x * count / width];
}

/* From column `x` on. Where the width grows, neighbours share a block. */
static void average_row(lumat_plane plane, lumat_image image, extent down, raster row, size_t x)
{
    for (size_t last_column = SIZE_MAX; x < row.width; x++) {
        extent across = covered(x, image.width, row.width);
        block b = block_of((const texel *)image.rgba, image.width, across, down);
        row.texels[x] = across.first == last_column ? row.texels[x - 1] : average(plane, b);
        last_column = across.first;
    }
}

void lumat_filter(const kernels *kernels, lumat_plane plane, lumat_image image, raster out)
{
    const texel *in = (const texel *)image.rgba;
    /* When an odd width is halved, only the last block is three wide. */
    size_t pairs = image.width / 2 == out.width ? out.width - image.width % 2 : 0;
    size_t last_row = SIZE_MAX;
    for (size_t y = 0; y < out.height; y++) {
        texel *row = out.texels + y * out.width;
        extent down = image.height == 2 * (uint64_t)out.height
                          ? (extent){2 * y, 2}
                          : covered(y, image.height, out.height);
        const texel *source = in + down.first * image.width;
        if (down.first == last_row) {
            memcpy(row, row - out.width, out.width * sizeof *row);
        } else if (down.count == 1 && out.width >= image.width) {
            widen_row(row, out.width, source, image.width);
        } else {
            size_t x = down.count == 2 ? pairs : 0;
            if (x)
                kernels->halve[plane](row, source, image.width, x);
            average_row(plane, image, down, (raster){row, out.width, 1}, x);
        }
        last_row = down.first;
    }
}

lumat_status lumat_resample(lumat_plane plane, lumat_image image, uint8_t *out, uint32_t width,
                            uint32_t height)
{
    if ((unsigned)plane >= LUMAT_PLANE_COUNT || !image.rgba || !image.width || !image.height ||
        !out || !width || !height)
        return LUMAT_BAD_ARGUMENT;
    /* Choosing a level reads the environment, which costs more than a few texels do. */
    const kernels *kernels = width >= 4 ? lumat_kernels_choose() : &lumat_scalar_kernels;
    lumat_filter(kernels, plane, image, (raster){(texel *)out, width, height});
    return LUMAT_OK;
}

lumat_image lumat_mip(lumat_plane plane, lumat_image image, uint8_t *out)
{
    lumat_image level = {out, half_side(image.width), half_side(image.height)};
    if (lumat_resample(plane, image, out, level.width, level.height) != LUMAT_OK)
        return (lumat_image){NULL, 0, 0};
    return level;
}
