/* The mapping between LabPBR and glTF, one texel at a time, in both directions.
 *
 * Each restore_*() takes a byte that LUMAT_materials_labpbr kept, and uses it only if glTF's own
 * data is still what that byte exports to. The exporter calls the same functions to learn which
 * bytes it must keep, so the two sides cannot disagree. */
#ifndef LUMAT_GLTF_MAPPING_H
#define LUMAT_GLTF_MAPPING_H

#include "gltf/common.h"

#include <lumat/labpbr.h>
#include <math.h>
#include <stdlib.h>

enum { LAST_DIELECTRIC = LUMAT_FIRST_METAL - 1, FIRST_SCATTERING = LUMAT_MAX_POROSITY + 1 };

#define DEFAULT_IOR 1.5F
#define WHITE ((texel){255, 255, 255, 255})
/* Where nothing is kept: x, y and height; and _s green, blue and alpha. */
#define NOTHING_KEPT_OF_NORMAL ((texel){128, 128, 255, 255})
#define NOTHING_KEPT_OF_SPECULAR ((texel){LUMAT_DEFAULT_F0, 0, LUMAT_NO_EMISSION, 255})

static inline bool same_rgb(texel a, texel b)
{
    return a.r == b.r && a.g == b.g && a.b == b.b;
}

/* Rounds a share of `most`, clamped. */
static inline void linear_colour(texel colour, const float factor[3], float out[3])
{
    out[0] = lumat_srgb_to_linear(colour.r) * factor[0];
    out[1] = lumat_srgb_to_linear(colour.g) * factor[1];
    out[2] = lumat_srgb_to_linear(colour.b) * factor[2];
}

static inline texel srgb_colour(const float light[3], float share)
{
    return (texel){lumat_linear_to_srgb(light[0] * share), lumat_linear_to_srgb(light[1] * share),
                   lumat_linear_to_srgb(light[2] * share), 255};
}

/* Normals. An axis runs from -255 to 255. */

static inline uint8_t axis_to_byte(float axis)
{
    return (uint8_t)(axis * 0.5F + 128.0F);
}

static inline bool in_unit_disc(uint8_t r, uint8_t g)
{
    return (2 * r - 255) * (2 * r - 255) + (2 * g - 255) * (2 * g - 255) <= 255 * 255;
}

static inline texel normal_to_gltf(uint8_t r, uint8_t g)
{
    float x = (float)(2 * r - 255);
    float up = (float)(255 - 2 * g);
    float square = x * x + up * up;
    if (in_unit_disc(r, g))
        return (texel){r, (uint8_t)(255 - g), axis_to_byte(sqrtf(255 * 255 - square)), 255};
    float shrink = 255 / sqrtf(square);
    return (texel){axis_to_byte(x * shrink), axis_to_byte(up * shrink), 128, 255};
}

/* Gives red and green. */
static inline texel restore_normal(texel kept, texel normal, float scale)
{
    texel plain = {normal.r, (uint8_t)(255 - normal.g), 0, 0};
    if (scale == 1 && !in_unit_disc(kept.r, kept.g) &&
        same_rgb(normal_to_gltf(kept.r, kept.g), normal))
        return kept;
    if (scale == 1 && same_rgb(normal_to_gltf(plain.r, plain.g), normal))
        return plain;
    float x = (float)(2 * normal.r - 255) * scale;
    float down = (float)(255 - 2 * normal.g) * scale;
    float z = (float)(2 * normal.b - 255);
    float shrink = 255 / sqrtf(x * x + down * down + z * z);
    return (texel){axis_to_byte(x * shrink), axis_to_byte(down * shrink), 0, 0};
}

/* F0 and metals */

typedef struct reflectance {
    bool stated;  /* The material has KHR_materials_specular, or is spec-gloss. */
    float top[3]; /* The F0 under a white texel of specularColorTexture. */
} reflectance;

static inline reflectance reflectance_of(bool stated, float ior, const float colour[3])
{
    float root = (MAX(ior, 0.0F) - 1) / (MAX(ior, 0.0F) + 1);
    float base = root * root;
    return (reflectance){stated, {base * colour[0], base * colour[1], base * colour[2]}};
}

static inline uint8_t f0_to_gltf(const reflectance *r, uint8_t green)
{
    return lumat_linear_to_srgb((float)green / 255 / r->top[0]);
}

static inline void f0_of(const reflectance *r, texel colour, float weight, float f0[3])
{
    linear_colour(colour, r->top, f0);
    for (int i = 0; i < 3; i++)
        f0[i] = MIN(f0[i], 1.0F) * weight;
}

static inline uint8_t restore_f0(uint8_t kept, const reflectance *r, texel colour, float weight)
{
    float f0[3];
    f0_of(r, colour, weight, f0);
    uint8_t green = MIN(lumat_encode_share((f0[0] + f0[1] + f0[2]) / 3), LAST_DIELECTRIC);
    if (kept > LAST_DIELECTRIC)
        return green;
    /* An ior of 1 reflects nothing, whatever the specular colour, so it cannot state an F0. */
    if (!r->stated)
        return kept == 0 || r->top[0] == 0 ? kept : green;
    bool rounded = abs(kept - green) == 1 && weight == 1 && (float)kept <= r->top[0] * 255 + 0.5F;
    return rounded && r->top[0] > 0 && f0_to_gltf(r, kept) == colour.r ? kept : green;
}

static inline uint8_t restore_metal(uint8_t kept)
{
    return kept >= LUMAT_FIRST_METAL ? kept : 255;
}

/* Scattering and porosity */

static inline float scattering_of(uint8_t blue)
{
    return (float)MAX(blue - FIRST_SCATTERING, 0) / 190;
}

static inline uint8_t restore_blue(uint8_t kept, float scattering)
{
    if (lumat_encode_share(scattering) == 0)
        return kept <= FIRST_SCATTERING ? kept : 0;
    return lumat_encode_scattering(scattering);
}

/* Emission */

static inline float emission_of(uint8_t alpha)
{
    return alpha == LUMAT_NO_EMISSION ? 0 : (float)alpha / 254;
}

/* Without a kept byte, the share of the albedo that is nearest to the light, by least squares. */
static inline uint8_t restore_emission(uint8_t kept, const float albedo[3], const float light[3])
{
    if (kept != LUMAT_NO_EMISSION &&
        same_rgb(srgb_colour(albedo, emission_of(kept)), srgb_colour(light, 1)))
        return kept;
    float square = albedo[0] * albedo[0] + albedo[1] * albedo[1] + albedo[2] * albedo[2];
    float product = albedo[0] * light[0] + albedo[1] * light[1] + albedo[2] * light[2];
    return lumat_encode_emission(square > 0 ? product / square : 0);
}

#endif
