/* What the bytes of a material mean, and how to filter them. Part of the core. */
#ifndef LUMAT_LABPBR_H
#define LUMAT_LABPBR_H

#include <lumat/lumat.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LUMAT_DEFAULT_F0 = 10,   /* _s green of an ordinary dielectric. */
    LUMAT_FIRST_METAL = 230, /* _s green from here up is a metal. */
    LUMAT_MAX_POROSITY = 64, /* _s blue above this is scattering. */
    LUMAT_NO_EMISSION = 255  /* _s alpha. */
};

typedef struct lumat_metal {
    const char *name;
    float n[3], k[3]; /* Complex index of refraction for red, green and blue. */
    float f0[3];      /* The head-on reflectance that follows from it. */
} lumat_metal;

/* One texel in linear light. This struct never grows. */
typedef struct lumat_texel {
    float albedo[3], alpha;
    float normal[3];  /* Unit length: x to the image's right, y to its bottom, z outwards. */
    float occlusion;  /* 1 is open. */
    float height;     /* 1 is the surface; 0 is a quarter of a node below it. */
    float smoothness; /* Perceptual: GGX alpha is (1 - smoothness) squared. */
    float f0[3];      /* For a metal, the albedo times the named metal's own reflectance. */
    float porosity, scattering;
    float emission; /* The share of the albedo that is emitted. */
    uint8_t metal;  /* 0 for a dielectric, else 230 to 255. */
} lumat_texel;

/* The value that stands in for a missing companion; opaque white for the albedo. */
LUMAT_API lumat_colour lumat_neutral(lumat_plane plane);
/* NULL unless `number` is one of the eight named metals, 230 to 237. */
LUMAT_API const lumat_metal *lumat_named_metal(uint8_t number);
/* Each pointer is four bytes, or NULL for the neutral value. An F0 byte of 0 reads as 10. */
LUMAT_API lumat_texel lumat_decode_texel(const uint8_t *albedo, const uint8_t *normal,
                                         const uint8_t *specular);
/* The reverse. Each pointer is four bytes to fill, or NULL. Values are clamped, and the normal may
 * have any length. A dielectric takes the mean of `f0`, and scattering wins over porosity. */
LUMAT_API void lumat_encode_texel(const lumat_texel *value, uint8_t *albedo, uint8_t *normal,
                                  uint8_t *specular);

/* The same, a channel at a time. Each clamps, and takes NaN as 0. */

/* _n red or green, from x or y of a unit normal. */
LUMAT_API uint8_t lumat_encode_slope(double slope);
/* Alpha, occlusion, height or smoothness. */
LUMAT_API uint8_t lumat_encode_share(double share);
/* _s green of a dielectric: never a metal's number, nor 0, which would read as 10. */
LUMAT_API uint8_t lumat_encode_f0(double f0);
/* _s blue, which holds one or the other. */
LUMAT_API uint8_t lumat_encode_porosity(double porosity);
LUMAT_API uint8_t lumat_encode_scattering(double scattering);
/* _s alpha. What rounds to nothing is LUMAT_NO_EMISSION. */
LUMAT_API uint8_t lumat_encode_emission(double emission);

LUMAT_API float lumat_srgb_to_linear(uint8_t value);
/* Clamps to 0...1 and rounds to the nearest byte. */
LUMAT_API uint8_t lumat_linear_to_srgb(float value);

/* Resizes one plane into `out` (width * height * 4 bytes), each texel averaging those it covers:
 * albedo in linear light and weighted by alpha, normals as vectors, and `_s` never across a class
 * (metal numbers, porosity and scattering, emitting and not). Enlarging repeats texels. */
LUMAT_API lumat_status lumat_resample(lumat_plane plane, lumat_image image, uint8_t *out,
                                      uint32_t width, uint32_t height);
/* The next mip level: lumat_resample() to half the size, rounded down and at least 1. `out` must
 * hold that many texels. Returns the level, or an image with a NULL `rgba` for a bad argument. */
LUMAT_API lumat_image lumat_mip(lumat_plane plane, lumat_image image, uint8_t *out);

#ifdef __cplusplus
}
#endif
#endif
