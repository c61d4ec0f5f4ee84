/* Filtering one plane to another size. */
#ifndef LUMAT_CORE_RESAMPLE_H
#define LUMAT_CORE_RESAMPLE_H

#include "core/kernels/kernels.h"

/* Texels that may be written. */
typedef struct raster {
    texel *texels;
    uint32_t width, height;
} raster;

static inline size_t raster_area(raster r)
{
    return (size_t)r.width * r.height;
}

static inline lumat_image raster_image(raster r)
{
    return (lumat_image){(const uint8_t *)r.texels, r.width, r.height};
}

static inline uint32_t half_side(uint32_t side)
{
    return MAX(side / 2, 1);
}

/* lumat_resample(), for arguments that are known to be good. */
void lumat_filter(const kernels *kernels, lumat_plane plane, lumat_image image, raster out);

#endif
