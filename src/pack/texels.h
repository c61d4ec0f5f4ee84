/* Small conversions to and from LabPBR's bytes. */
#ifndef LUMAT_PACK_TEXELS_H
#define LUMAT_PACK_TEXELS_H

#include "base/support.h"

#include <lumat/labpbr.h>

static inline size_t texel_count(lumat_bitmap bitmap)
{
    return (size_t)bitmap.width * bitmap.height;
}

static inline uint8_t slope_byte(double slope)
{
    double byte = (slope + 1.0) * 127.5 + 0.5;
    return (uint8_t)CLAMP(byte, 0.0, 255.0);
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

/* LabPBR has no part metals. */
static inline uint8_t metal_byte(uint8_t metalness)
{
    return metalness >= 128 ? 255 : LUMAT_DEFAULT_F0;
}

static inline uint8_t emission_byte(double share)
{
    uint8_t byte = (uint8_t)(CLAMP(share, 0.0, 1.0) * 254 + 0.5);
    return byte ? byte : LUMAT_NO_EMISSION;
}

#endif
