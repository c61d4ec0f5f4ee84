/* A material as one layer of three texture arrays: mip chains of a common size. Part of the core.
 */
#ifndef LUMAT_LAYERS_H
#define LUMAT_LAYERS_H

#include <lumat/lumat.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each of these keeps something that plain mip-maps lose in the distance. */
enum {
    /* Clear texels take the colour and the companions of their visible neighbours, so that a
     * filtered edge has no dark fringe, and a cut-out stays the metal that it is. */
    LUMAT_BLEED = 1,
    /* A cut-out stays one, with the same share of its texels opaque. */
    LUMAT_KEEP_COVERAGE = 2,
    /* A small glow becomes a wider and fainter one, which gives the same light. */
    LUMAT_KEEP_GLOW = 4,
    /* Relief too fine for a level makes that level rougher, so that it does not sparkle. */
    LUMAT_RELIEF_TO_ROUGHNESS = 8,
    LUMAT_KEEP_LOOK = 15 /* All four. */
};

enum { LUMAT_DEFAULT_LAYER_SIDE = 2048 };

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_layer_options {
    size_t struct_size;
    uint32_t width, height; /* Both or neither. By default, the size of the largest plane. */
    uint32_t max_side;      /* The size is halved until neither side is longer than this. */
    uint32_t max_levels;    /* By default, the chain ends at one texel. */
    uint32_t flags;
    /* From 1 to 255 if your shader discards alpha below this. LUMAT_KEEP_COVERAGE then applies to
     * any material, and otherwise only to those of LUMAT_CUT_OUT. */
    uint32_t alpha_cutoff;
    lumat_frames frames; /* With a grid, the layer holds frame number `frame` alone. */
    uint32_t frame;
    uint32_t reserved; /* 0. */
} lumat_layer_options;

/* A chain is its levels end to end, largest first, with no padding. This struct never grows. */
typedef struct lumat_chain_shape {
    uint32_t width, height; /* Of level 0. Each level is half the last, and at least 1. */
    uint32_t levels;
    size_t bytes;
} lumat_chain_shape;

/* The shape of each of the three chains. `options` may be NULL; or `material`, if the options give
 * a size. All zero for a bad argument. */
LUMAT_API lumat_chain_shape lumat_layer_shape(const lumat_material *material,
                                              const lumat_layer_options *options);
/* Fills each chain that is not NULL. A plane that the material lacks is neutral. */
LUMAT_API lumat_status lumat_layer(lumat_context *context, const lumat_material *material,
                                   const lumat_layer_options *options,
                                   uint8_t *const chains[LUMAT_PLANE_COUNT]);
/* One level of a chain. `rgba` is NULL past the last. */
LUMAT_API lumat_image lumat_chain_level(lumat_chain_shape shape, const uint8_t *chain,
                                        uint32_t level);

/* Identities are hashes of content, and never 0. They are no defence against a forger, and may
 * differ between releases. A plane is read once, however many materials share it. */

/* Equal for planes of the same size and texels; 0 if the material lacks the plane. */
LUMAT_API uint64_t lumat_plane_identity(const lumat_material *material, lumat_plane plane);
/* Identifies each chain that lumat_layer() would fill, without filling it. Chains of one identity
 * are equal, so make and upload only the first. */
LUMAT_API lumat_status lumat_layer_identities(const lumat_material *material,
                                              const lumat_layer_options *options,
                                              uint64_t out[LUMAT_PLANE_COUNT]);

typedef enum lumat_alpha_kind {
    LUMAT_OPAQUE,
    LUMAT_CUT_OUT, /* Every alpha is 0 or 255. */
    LUMAT_TRANSLUCENT
} lumat_alpha_kind;

/* Later versions only append fields. */
typedef struct lumat_statistics {
    size_t struct_size; /* Set it to sizeof(lumat_statistics) before the call. */
    lumat_alpha_kind alpha_kind;
    float coverage; /* The share of texels whose alpha is 128 or more. */
    float alpha;    /* The mean. */
    /* Means from 0 to 1, weighted by alpha unless all is clear. Colours are in linear light. */
    float albedo[3], emission[3];
    float smoothness, metalness, occlusion, height;
    float lowest; /* The least height under a texel that is not clear. */
} lumat_statistics;

/* For choosing a render pass, a light's colour or a distant block's. */
LUMAT_API lumat_status lumat_material_statistics(const lumat_material *material,
                                                 lumat_statistics *out);

#ifdef __cplusplus
}
#endif
#endif
