#include "pack/old_layouts.h"

#include "pack/texels.h"

/* The vector's length is the square root of the occlusion. */
static texel from_scaled_xyz(texel t)
{
    if (is_filler(t))
        return (texel){128, 128, 255, t.a};
    double x = t.r / 127.5 - 1;
    double y = t.g / 127.5 - 1;
    double z = t.b / 127.5 - 1;
    texel normal = unit_normal(x, y, z, t.a);
    normal.b = lumat_encode_share(x * x + y * y + z * z);
    return normal;
}

static texel square_f0(texel t)
{
    if (t.g && t.g < LUMAT_FIRST_METAL)
        t.g = lumat_encode_f0(t.g * t.g / (255.0 * 255));
    return t;
}

static texel from_old_pbr(texel t)
{
    return (texel){t.r, is_metal_enough(t.g) ? ALBEDO_METAL : LUMAT_DEFAULT_F0, 0,
                   lumat_encode_emission(t.b / 255.0)};
}

static texel from_grey(texel t)
{
    return (texel){t.r, LUMAT_DEFAULT_F0, 0, LUMAT_NO_EMISSION};
}

texel_converter *lumat_converter_of(lumat_layout layout, lumat_plane plane)
{
    static texel_converter *const converters[LUMAT_LAYOUT_BEDROCK][LUMAT_PLANE_COUNT] = {
        [LUMAT_LAYOUT_LABPBR_1_2] = {NULL, NULL, square_f0},
        [LUMAT_LAYOUT_LABPBR_1_1] = {NULL, from_scaled_xyz, square_f0},
        [LUMAT_LAYOUT_OLD_PBR] = {NULL, from_xyz, from_old_pbr},
        [LUMAT_LAYOUT_GREY_SPECULAR] = {NULL, from_xyz, from_grey},
        [LUMAT_LAYOUT_OLD_LUANTI] = {NULL, from_xyz, NULL},
    };
    bool is_listed = layout < LUMAT_LAYOUT_BEDROCK && (int)plane < LUMAT_PLANE_COUNT;
    return is_listed ? converters[layout][plane] : NULL;
}
