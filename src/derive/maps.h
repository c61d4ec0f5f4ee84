/* The stages that turn a picture and a recipe into companions. Those that return a bool give false
 * when memory runs out. */
#ifndef LUMAT_DERIVE_MAPS_H
#define LUMAT_DERIVE_MAPS_H

#include "derive/masks.h"
#include "derive/recipe.h"

/* The depth of height 0 in nodes, and how many parts of a height's byte a sink counts in. */
#define FULL_DEPTH 0.25F
enum { SINK_UNITS = 64 };

/* How far each texel of a picture lies below the surface. */
typedef struct relief_map {
    const picture *picture;
    uint16_t *sinks;
    bool wraps;
    float depth; /* That the rules ask for. */
    float slope; /* By which slopes are steeper than the sinks say. */
} relief_map;

static inline uint8_t height_byte(uint32_t sink)
{
    return (uint8_t)(255 - MIN((sink + SINK_UNITS / 2) / SINK_UNITS, 254));
}

/* A level is a height in deviations of brightness. Levels are kept in the sinks' own array until
 * their range is known. */
enum { PER_LEVEL = 1024, MIDDLE_LEVEL = 8 * PER_LEVEL };

static inline uint16_t stored_level(float level)
{
    return (uint16_t)(level * PER_LEVEL + MIDDLE_LEVEL + 0.5F);
}

/* mortar.c */

/* Sets m->joints, or leaves it NULL. */
bool lumat_find_joints(const recipe *r, masker *m, arena *memory);

/* heights.c */

/* Fills in out->sinks, which is allocated and zero. */
bool lumat_sink_texels(const recipe *r, masker *m, bool as_steps, relief_map *out);
/* The same from a picture of heights. */
void lumat_sink_painted(relief_map *out);

/* plates.c */

/* Stores levels in relief->sinks, which is zero. `step` is in lumas, and `sign` is -1 to invert. */
bool lumat_level_plates(const relief_map *relief, float step, float sign);

/* normals.c: each fills `scale` by `scale` texels of _n for each of the picture's. */

/* `rim` is the texels of chamfer on each side of an edge, and `chamfer` its width in nodes. */
void lumat_draw_steps(const relief_map *relief, uint32_t scale, uint32_t rim, float chamfer,
                      texel *out);
bool lumat_draw_slopes(const relief_map *relief, uint32_t scale, texel *out);

/* surface.c: one texel of _s for each of the picture's. */

bool lumat_draw_surface(const recipe *r, masker *m, arena *memory, texel *out);

#endif
