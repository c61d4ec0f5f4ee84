#include "derive/painted.h"

enum {
    OF_NORMAL = LUMAT_CHANNEL_NORMAL | LUMAT_CHANNEL_OCCLUSION | LUMAT_CHANNEL_HEIGHT,
    OF_SPECULAR = LUMAT_CHANNEL_SMOOTHNESS | LUMAT_CHANNEL_METAL | LUMAT_CHANNEL_POROSITY |
                  LUMAT_CHANNEL_EMISSION
};

uint32_t lumat_painted_channels(const lumat_art *art, lumat_plane plane)
{
    lumat_image map = art->painted[plane];
    if (!map.rgba || !map.width || !map.height)
        return 0;
    return art->painted_channels & (plane == LUMAT_NORMAL ? OF_NORMAL : OF_SPECULAR);
}

/* The rows that lie over the whole albedo. As with any companion, a still map repeats down a strip,
 * and a strip over still art gives its first frame. */
static uint64_t fitted_rows(lumat_image albedo, lumat_image map)
{
    uint64_t needed = (uint64_t)albedo.height * map.width;
    uint64_t given = (uint64_t)albedo.width * map.height;
    if (needed % given == 0)
        return map.height * (needed / given);
    return given % needed == 0 && map.height % (given / needed) == 0 ? map.height / (given / needed)
                                                                     : map.height;
}

uint32_t lumat_painted_scale(const lumat_art *art, lumat_plane plane)
{
    lumat_image map = art->painted[plane];
    if (!lumat_painted_channels(art, plane))
        return 1;
    return (uint32_t)MAX(divide_up(map.width, art->albedo.width),
                         divide_up(fitted_rows(art->albedo, map), art->albedo.height));
}

void lumat_lay_painted(const lumat_art *art, lumat_plane plane, uint32_t channels, uint32_t scale,
                       texel *out)
{
    if (!channels)
        return;
    lumat_image map = art->painted[plane];
    uint64_t rows = fitted_rows(art->albedo, map);
    uint64_t width = (uint64_t)art->albedo.width * scale;
    uint64_t height = (uint64_t)art->albedo.height * scale;
    for (uint64_t y = 0; y < height; y++) {
        const texel *row = (const texel *)map.rgba + y * rows / height % map.height * map.width;
        for (uint64_t x = 0; x < width; x++, out++) {
            texel t = row[x * map.width / width];
            if (channels & (LUMAT_CHANNEL_NORMAL | LUMAT_CHANNEL_SMOOTHNESS))
                out->r = t.r;
            if (channels & (LUMAT_CHANNEL_NORMAL | LUMAT_CHANNEL_METAL))
                out->g = t.g;
            if (channels & (LUMAT_CHANNEL_OCCLUSION | LUMAT_CHANNEL_POROSITY))
                out->b = t.b;
            if (channels & (LUMAT_CHANNEL_HEIGHT | LUMAT_CHANNEL_EMISSION))
                out->a = plane == LUMAT_NORMAL ? MAX(t.a, 1) : t.a;
        }
    }
}
