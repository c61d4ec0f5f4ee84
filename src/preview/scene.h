/* The renderer's parts. shaders/lumat.glsl and the page's viewer do the same sums on a GPU, and
 * tests/preview holds the two together. Directions are in Luanti's axes. */
#ifndef LUMAT_PREVIEW_SCENE_H
#define LUMAT_PREVIEW_SCENE_H

#include "base/support.h"
#include "preview/vector.h"

#include <lumat/labpbr.h>
#include <lumat/preview.h>

enum { FRONT_FACE = 5, NO_FACE = -1, DEFAULT_PICTURE_SIZE = 512 };

typedef enum channel {
    CHANNEL_LIT,
    CHANNEL_ALBEDO,
    CHANNEL_NORMAL,
    CHANNEL_OCCLUSION,
    CHANNEL_HEIGHT,
    CHANNEL_SMOOTHNESS,
    CHANNEL_F0,
    CHANNEL_METAL,
    CHANNEL_POROSITY,
    CHANNEL_SCATTERING,
    CHANNEL_EMISSION,
    CHANNEL_COUNT
} channel;

/* settings.c */

/* Checks a caller's options, which may be NULL, and fills in every default but the size's. */
lumat_status lumat_preview_settings(const lumat_preview_options *given, lumat_preview_options *out,
                                    lumat_error *error);
const char *lumat_channel_name(channel which);

/* model.c */

/* Copies a caller's model, and checks its triangles. */
lumat_status lumat_model_settings(const lumat_preview_model *given, lumat_preview_model *out,
                                  lumat_error *error);

/* A mesh's position or direction in Luanti's axes. */
static inline vec3 from_mesh(const float values[3])
{
    return (vec3){values[0], values[1], -values[2]};
}

/* The soft shadow of a rectangle, on the ground at its own height. */
typedef struct shadow {
    vec3 centre, half;
    float reach; /* How far it fades, beyond the rectangle. 0 for no shadow. */
} shadow;

/* A model stands where the cube does, with each point moved to (point - centre) * scale. */
typedef struct framing {
    vec3 centre;
    float scale;
    shadow shadow; /* After that move. */
} framing;

framing lumat_model_framing(const lumat_preview_model *model);
/* Sets the side that a model is best seen from, if that is not the cube's. */
bool lumat_model_turn(const lumat_preview_model *model, float turn[2]);

/* camera.c */

#define EYE_DISTANCE 4.0F

typedef struct view {
    basis camera; /* The viewer's right, up and back. */
    vec3 eye;
    float extent;      /* Half of the picture's width, at the shape's centre. */
    float tile_pixels; /* How wide a length of 1 can appear, as a share of the picture. */
} view;

view lumat_view_of(const lumat_preview_options *options);
/* How much the shadow darkens the ground where the ray lands. */
float lumat_ground_shadow(const view *from, const shadow *cast, vec3 ray);

/* Where a ray meets a surface. */
typedef struct hit {
    size_t surface;
    uint32_t facet; /* Equal for hits with no crease between them. */
    bool is_flat;   /* The frame is the same all over the facet. */
    basis frame;    /* Its normal is on the side that the ray came from. */
    float u, v;
    float deep_u, deep_v; /* What a tile's depth of relief measures in U and in V. */
} hit;

/* sphere.c */

#define SPHERE_RADIUS 0.8F

/* `side` is -1 for the near surface and 1 for the far one. */
bool lumat_meet_sphere(vec3 eye, vec3 ray, float side, hit *out);

/* lighting.c */

enum { LAMP_COUNT = 4 };

/* The lamps lie in columns, so that one vector holds all four. */
typedef struct lighting {
    lumat_preview_environment environment;
    float key;
    vec3 to_light, up;
    float x[LAMP_COUNT], y[LAMP_COUNT], z[LAMP_COUNT], size[LAMP_COUNT];
    vec3 radiance[LAMP_COUNT];
} lighting;

lighting lumat_lighting_of(const lumat_preview_options *options, const basis *camera);
/* These give linear light from 0 to 1. */
vec3 lumat_light_texel(const lighting *light, const lumat_texel *t, const basis *frame,
                       vec3 to_eye);
vec3 lumat_channel_colour(const lumat_texel *t, channel which);

/* tiles.c */

/* One frame of one layer, no finer than the picture can show. */
typedef struct tile {
    lumat_image planes[LUMAT_PLANE_COUNT];
    uint8_t *owned[LUMAT_PLANE_COUNT];
    texel neutral[LUMAT_PLANE_COUNT]; /* What a missing companion points to. */
    lumat_colour tint;
    lumat_preview_alpha alpha;
} tile;

typedef struct tiles {
    tile (*surfaces)[LUMAT_PREVIEW_LAYERS];
    size_t count;
    float depth; /* Of height 0, in tiles. */
} tiles;

/* The layer's grid, with at least one frame and none smaller than a texel. */
lumat_frames lumat_layer_frames(const lumat_preview_layer *layer);
lumat_colour lumat_layer_tint(const lumat_preview_layer *layer);
/* How deep height 0 lies under `limit_depth`, in thousandths of a tile. A subject takes the least
 * of its layers'. */
enum { FULL_DEPTH = 250 };
uint32_t lumat_layer_depth(const lumat_preview_layer *layer);
/* Whether all six faces are one image whose art does not reach around its border. */
bool lumat_is_sprite(const lumat_preview_subject *subject);
/* `pixels` is how wide a tile will appear. Free the result even after a failure. */
lumat_status lumat_tiles_prepare(const lumat_preview_model *model,
                                 const lumat_preview_options *options, float pixels, tiles *out);
void lumat_tiles_free(tiles *set);

/* Small enough to be returned in registers, which the innermost loop needs. */
typedef struct reading {
    texel bytes[LUMAT_PLANE_COUNT];
} reading;

/* The bytes that the eye sees along a ray of any length, untinted. */
reading lumat_tile_read(const tile *layer, const hit *at, vec3 ray, float depth);

/* render.c */

/* A square within an image. */
typedef struct canvas {
    texel *pixels;
    size_t stride;
    uint32_t size;
} canvas;

/* The colour behind the shape, at the picture's centre or its rim. */
lumat_colour lumat_backdrop(const lumat_preview_options *options, bool rim);
/* Draws the model's triangles or, if that is the shape, its first six surfaces as a sphere. */
lumat_status lumat_draw_surfaces(const lumat_preview_model *model, const framing *place,
                                 const lumat_preview_options *options, channel which, canvas target,
                                 const lumat_runner *runner);

/* shapes.c: these draw on the shape that the options name. LUMAT_OVER_LIMIT means this: */

#define TOO_MANY_TRIANGLES "it has too many triangles to draw, or they lie too deep on one another"

/* `span` is as in a model. */
lumat_status lumat_draw_subject(const lumat_preview_subject *subject, uint32_t span,
                                const lumat_preview_options *options, channel which, canvas target,
                                const lumat_runner *runner);
lumat_status lumat_draw_model(const lumat_preview_model *model,
                              const lumat_preview_options *options, canvas target,
                              const lumat_runner *runner);

/* sheet.c */

/* A sheet that knows its labels, which may be NULL, beforehand. It makes room for long ones, and
 * cuts the rest so that they still differ. They take the place of the subjects' own. */
lumat_status lumat_sheet_create_labelled(const char *const *labels, size_t count,
                                         const lumat_preview_options *options, lumat_sheet **out,
                                         lumat_error *error);

#endif
