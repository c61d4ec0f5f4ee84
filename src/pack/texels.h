/* Small conversions to and from LabPBR's bytes. */
#ifndef LUMAT_PACK_TEXELS_H
#define LUMAT_PACK_TEXELS_H

#include "base/support.h"

#include <lumat/labpbr.h>
#include <math.h>
#include <string.h>

static inline size_t texel_count(lumat_bitmap bitmap)
{
    return (size_t)bitmap.width * bitmap.height;
}

/* Copies a rectangle, whose rows lie `stride` texels apart, to x and y. */
static inline void lumat_paste(lumat_bitmap to, size_t x, size_t y, const texel *from,
                               size_t stride, size_t width, size_t height)
{
    for (size_t row = 0; row < height; row++)
        memcpy((texel *)to.rgba + (y + row) * to.width + x, from + row * stride,
               width * sizeof *from);
}

/* What tools leave under a cut-out: no slope was meant. */
static inline bool is_filler(texel t)
{
    return t.r == t.g && (t.r == 0 ? !t.b || !t.a : t.r == 255 && !t.a);
}

/* Beyond x² + y² = 1.02, which leaves room for rounding. */
static inline bool is_outside_disc(texel t)
{
    int x = 2 * t.r - 255;
    int y = 2 * t.g - 255;
    return x * x + y * y > 255 * 255 * 102 / 100;
}

static inline texel unit_normal(double x, double y, double z, uint8_t alpha)
{
    double length = sqrt(x * x + y * y + z * z);
    return (texel){lumat_encode_slope(x / length), lumat_encode_slope(y / length), 255, alpha};
}

/* The red and green of a normal whose blue is Z, with no occlusion. */
static inline texel from_xyz(texel t)
{
    if (is_filler(t))
        return (texel){128, 128, 255, t.a};
    if (is_outside_disc(t))
        return unit_normal(t.r - 127.5, t.g - 127.5, fmax(t.b - 127.5, 0), t.a);
    return (texel){t.r, t.g, 255, t.a};
}

enum { ALBEDO_METAL = 255 };

/* LabPBR has no part metals. */
static inline bool is_metal_enough(uint8_t metalness)
{
    return metalness >= 128;
}

static inline bool emits(texel specular)
{
    return specular.a && specular.a != LUMAT_NO_EMISSION;
}

#endif
