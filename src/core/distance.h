/* Corrections to a mip level, for what plain averaging loses in the distance. */
#ifndef LUMAT_CORE_DISTANCE_H
#define LUMAT_CORE_DISTANCE_H

#include "core/resample.h"

/* Three planes of one size. One that is not being made has no texels. */
typedef struct level {
    raster planes[LUMAT_PLANE_COUNT];
} level;

/* Gives every clear texel this colour, which stays clear. */
void lumat_colour_clear_texels(raster albedo, texel colour);
/* Gives each clear texel beside a visible one all of that one's values but its alpha. */
void lumat_bleed(const level *l);

/* These two correct `to`, which has just been filtered from `from`. */
void lumat_spread_glow(const level *from, const level *to);
void lumat_roughen(const kernels *kernels, const level *from, const level *to);

size_t lumat_count_covered(raster albedo, unsigned cutoff);
/* Makes the `wanted` texels of highest alpha opaque, and the rest clear. */
void lumat_keep_coverage(raster albedo, size_t wanted);

#endif
