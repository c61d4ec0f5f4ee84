/* What one glTF material says, with its images decoded. */
#ifndef LUMAT_GLTF_SURFACE_H
#define LUMAT_GLTF_SURFACE_H

#include "gltf/document.h"
#include "gltf/mapping.h"

/* In this order, the maps that make each plane are neighbours. */
enum {
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_KEPT_NORMAL,
    MAP_BASE,
    MAP_SURFACE, /* Roughness and metallic; for LAYOUT_GLOSS, metallic and glossiness. */
    MAP_SPECULAR_WEIGHT,
    MAP_SPECULAR_COLOUR,
    MAP_SCATTERING,
    MAP_EMISSIVE,
    MAP_KEPT_SPECULAR,
    MAP_COUNT
};

typedef enum surface_layout { LAYOUT_ORM, LAYOUT_RMO, LAYOUT_GLOSS } surface_layout;

typedef struct surface {
    lumat_image maps[MAP_COUNT]; /* With no texels where the material has none. */
    size_t images[MAP_COUNT];
    uint8_t *owned[MAP_COUNT];
    uint8_t *glowing_base; /* Owned. Other maps may share the base colour that it stands in for. */
    uint8_t *gloss_base, *gloss_surface; /* Owned, likewise: a spec-gloss material's metals. */
    surface_layout layout;
    lumat_alpha_mode alpha_mode;
    float base[4], cutoff, normal_scale, occlusion_strength;
    float roughness; /* For LAYOUT_GLOSS, the glossiness. */
    float metallic, specular_weight, scattering, emissive[3];
    reflectance reflectance;
    /* From LUMAT_materials_labpbr: each plane's size or 0, and its constant kept bytes. */
    bool recorded;
    uint64_t width[LUMAT_PLANE_COUNT], height[LUMAT_PLANE_COUNT];
    texel kept[LUMAT_PLANE_COUNT];
} surface;

/* The reference to a material's base colour or diffuse texture. */
place lumat_base_colour_reference(place material);
/* Notes what LabPBR has no place for. With `for_model`, the mesh is going to get the base colour's
 * UVs. Free the surface, even after a fault. */
void lumat_surface_read(const gltf_document *d, place material, bool for_model, surface *out,
                        notes *found);
void lumat_surface_free(surface *s);

/* from_gltf.c */

/* Spec-gloss has a metal's colour as its specular. Where that is so, it becomes the base colour. */
lumat_status lumat_find_gloss_metals(surface *s, const lumat_gltf_options *options,
                                     lumat_error *error);
/* Where the emitted light is as bright as the base colour, it takes its place. */
lumat_status lumat_keep_glow(surface *s, const lumat_gltf_options *options, lumat_error *error);
/* A plane that the material does not need has no texels. Free them all, whatever
 * the result. */
lumat_status lumat_from_gltf(const surface *s, const lumat_gltf_options *options,
                             lumat_bitmap planes[LUMAT_PLANE_COUNT], notes *found,
                             lumat_error *error);

#endif
