/* The meaning of each byte, after LabPBR 1.3. */
#include "core/basics.h"

#include <lumat/labpbr.h>
#include <math.h>
#include <string.h>

#define REFLECTANCE(n, k) ((((n)-1) * ((n)-1) + (k) * (k)) / (((n) + 1) * ((n) + 1) + (k) * (k)))
// clang-format off
#define METAL(name, nr, ng, nb, kr, kg, kb) \
    {name, {nr, ng, nb}, {kr, kg, kb}, {REFLECTANCE(nr, kr), REFLECTANCE(ng, kg), REFLECTANCE(nb, kb)}}
// clang-format on

static const lumat_metal metals[] = {
    METAL("iron", 2.9114F, 2.9497F, 2.5845F, 3.0893F, 2.9318F, 2.7670F),
    METAL("gold", 0.18299F, 0.42108F, 1.3734F, 3.4242F, 2.3459F, 1.7704F),
    METAL("aluminium", 1.3456F, 0.96521F, 0.61722F, 7.4746F, 6.3995F, 5.3031F),
    METAL("chrome", 3.1071F, 3.1812F, 2.3230F, 3.3314F, 3.3291F, 3.1350F),
    METAL("copper", 0.27105F, 0.67693F, 1.3164F, 3.6092F, 2.6248F, 2.2921F),
    METAL("lead", 1.9100F, 1.8300F, 1.4400F, 3.5100F, 3.4000F, 3.1800F),
    METAL("platinum", 2.3757F, 2.0847F, 1.8453F, 4.2655F, 3.7153F, 3.1365F),
    METAL("silver", 0.15943F, 0.14512F, 0.13547F, 3.9291F, 3.1900F, 2.3808F),
};

lumat_colour lumat_neutral(lumat_plane plane)
{
    if (plane == LUMAT_NORMAL)
        return (lumat_colour){128, 128, 255, 255};
    if (plane == LUMAT_SPECULAR)
        return (lumat_colour){0, LUMAT_DEFAULT_F0, 0, LUMAT_NO_EMISSION};
    return (lumat_colour){255, 255, 255, 255};
}

const lumat_metal *lumat_named_metal(uint8_t number)
{
    size_t index = (size_t)number - LUMAT_FIRST_METAL;
    return index < COUNT_OF(metals) ? &metals[index] : NULL;
}

static texel texel_or_neutral(const uint8_t *bytes, lumat_plane plane)
{
    texel value = lumat_neutral(plane);
    if (bytes)
        memcpy(&value, bytes, sizeof value);
    return value;
}

static void decode_normal(lumat_texel *out, texel n)
{
    float x = (float)n.r / 127.5F - 1.0F;
    float y = (float)n.g / 127.5F - 1.0F;
    float square = x * x + y * y;
    float length = square > 1.0F ? sqrtf(square) : 1.0F;
    out->normal[0] = x / length;
    out->normal[1] = y / length;
    out->normal[2] = square > 1.0F ? 0.0F : sqrtf(1.0F - square);
    out->occlusion = (float)n.b / 255.0F;
    out->height = (float)n.a / 255.0F;
}

static void decode_specular(lumat_texel *out, texel s)
{
    out->smoothness = (float)s.r / 255.0F;
    out->metal = s.g >= LUMAT_FIRST_METAL ? s.g : 0;
    const lumat_metal *named = lumat_named_metal(s.g);
    for (int i = 0; i < 3; i++) {
        if (out->metal)
            out->f0[i] = out->albedo[i] * (named ? named->f0[i] : 1.0F);
        else
            out->f0[i] = (float)(s.g ? s.g : LUMAT_DEFAULT_F0) / 255.0F;
    }
    if (s.b <= LUMAT_MAX_POROSITY)
        out->porosity = (float)s.b / (float)LUMAT_MAX_POROSITY;
    else
        out->scattering = (float)(s.b - 65) / 190.0F;
    out->emission = s.a == LUMAT_NO_EMISSION ? 0.0F : (float)s.a / 254.0F;
}

lumat_texel lumat_decode_texel(const uint8_t *albedo, const uint8_t *normal,
                               const uint8_t *specular)
{
    texel colour = texel_or_neutral(albedo, LUMAT_ALBEDO);
    lumat_texel out = {.albedo = {lumat_srgb_to_linear(colour.r), lumat_srgb_to_linear(colour.g),
                                  lumat_srgb_to_linear(colour.b)},
                       .alpha = (float)colour.a / 255.0F};
    decode_normal(&out, texel_or_neutral(normal, LUMAT_NORMAL));
    decode_specular(&out, texel_or_neutral(specular, LUMAT_SPECULAR));
    return out;
}

static uint8_t share_of(double share, double most)
{
    /* Only a positive number is cast, which rounds it down at less cost than floor(). */
    double byte = MIN(share, 1.0) * most + 0.5;
    return share > 0 ? (uint8_t)byte : 0;
}

uint8_t lumat_encode_slope(double slope)
{
    double byte = (slope + 1.0) * 127.5 + 0.5;
    /* NaN is neither, and is flat. */
    return byte >= 0 || byte < 0 ? (uint8_t)CLAMP(byte, 0.0, 255.0) : 128;
}

uint8_t lumat_encode_share(double share)
{
    return share_of(share, 255);
}

uint8_t lumat_encode_f0(double f0)
{
    uint8_t byte = share_of(f0, 255);
    return (uint8_t)CLAMP(byte, 1, LUMAT_FIRST_METAL - 1);
}

uint8_t lumat_encode_porosity(double porosity)
{
    return share_of(porosity, LUMAT_MAX_POROSITY);
}

uint8_t lumat_encode_scattering(double scattering)
{
    return (uint8_t)(LUMAT_MAX_POROSITY + 1 + share_of(scattering, 190));
}

uint8_t lumat_encode_emission(double emission)
{
    uint8_t byte = share_of(emission, 254);
    return byte ? byte : LUMAT_NO_EMISSION;
}

static texel encode_normal(const lumat_texel *value)
{
    double x = value->normal[0];
    double y = value->normal[1];
    double z = MAX(value->normal[2], 0.0F);
    double length = sqrt(x * x + y * y + z * z);
    double gain = length > 0 ? 1 / length : 0;
    return (texel){lumat_encode_slope(x * gain), lumat_encode_slope(y * gain),
                   lumat_encode_share(value->occlusion), lumat_encode_share(value->height)};
}

static texel encode_specular(const lumat_texel *value)
{
    uint8_t green = value->metal;
    if (green < LUMAT_FIRST_METAL)
        green = lumat_encode_f0((value->f0[0] + value->f0[1] + value->f0[2]) / 3);
    uint8_t blue = value->scattering > 0 ? lumat_encode_scattering(value->scattering)
                                         : lumat_encode_porosity(value->porosity);
    return (texel){lumat_encode_share(value->smoothness), green, blue,
                   lumat_encode_emission(value->emission)};
}

static void put_texel(uint8_t *bytes, texel value)
{
    memcpy(bytes, &value, sizeof value);
}

void lumat_encode_texel(const lumat_texel *value, uint8_t *albedo, uint8_t *normal,
                        uint8_t *specular)
{
    const float *light = value->albedo;
    if (albedo)
        put_texel(albedo,
                  (texel){lumat_linear_to_srgb(light[0]), lumat_linear_to_srgb(light[1]),
                          lumat_linear_to_srgb(light[2]), lumat_encode_share(value->alpha)});
    if (normal)
        put_texel(normal, encode_normal(value));
    if (specular)
        put_texel(specular, encode_specular(value));
}
