/* A subject with triangles of its own: checking it, and placing it before the camera. */
#include "preview/scene.h"

#include "core/context.h"

#include <float.h>

/* A ball of this radius stays in the picture from every side, as does a cube of side 1. */
#define VISIBLE_RADIUS 0.8F

static bool all_within(const float *values, size_t count, float most)
{
    while (count > 0 && fabsf(values[count - 1]) <= most)
        count--;
    return count == 0;
}

static bool is_sound(const lumat_mesh_part *part)
{
    if (!part || !part->positions || !part->normals || !part->tangents || !part->uvs ||
        !part->indices || part->index_count % 3 != 0)
        return false;
    for (size_t i = 0; i < part->index_count; i++)
        if (part->indices[i] >= part->vertex_count)
            return false;
    return all_within(part->positions, 3 * part->vertex_count, FLT_MAX / 4) &&
           all_within(part->normals, 3 * part->vertex_count, 2) &&
           all_within(part->tangents, 4 * part->vertex_count, 2);
}

lumat_status lumat_model_settings(const lumat_preview_model *given, lumat_preview_model *out,
                                  lumat_error *error)
{
    *out = (lumat_preview_model){0};
    if (!given || !lumat_copy_options(out, sizeof *out, given))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a model of this version is needed");
    for (size_t i = 0; i < out->surface_count; i++)
        if (!out->surfaces || !is_sound(out->surfaces[i].part))
            return FAIL(error, LUMAT_BAD_ARGUMENT, "surface %zu has no sound triangles", i);
    return LUMAT_OK;
}

lumat_preview_subject lumat_preview_faces(const lumat_preview_model *model)
{
    lumat_preview_subject subject = {model->label, .detail = model->detail};
    for (uint32_t face = 0; face < LUMAT_PREVIEW_FACES && model->surface_count; face++) {
        size_t chosen = model->surface_count - 1;
        while (chosen > 0 && model->surfaces[chosen].part->tile != face)
            chosen--;
        for (int i = 0; i < LUMAT_PREVIEW_LAYERS; i++)
            subject.faces[face][i] = model->surfaces[chosen].layers[i];
    }
    return subject;
}

typedef struct box {
    vec3 low, high;
} box;

static box around(box b, vec3 p)
{
    return (box){{MIN(b.low.x, p.x), MIN(b.low.y, p.y), MIN(b.low.z, p.z)},
                 {MAX(b.high.x, p.x), MAX(b.high.y, p.y), MAX(b.high.z, p.z)}};
}

/* Of the corners that are no higher than `ceiling`. */
static box bounds_of(const lumat_preview_model *model, float ceiling)
{
    box bounds = {splat(INFINITY), splat(-INFINITY)};
    for (size_t i = 0; i < model->surface_count; i++) {
        const lumat_mesh_part *part = model->surfaces[i].part;
        for (size_t j = 0; j < part->index_count; j++) {
            vec3 point = from_mesh(part->positions + 3 * (size_t)part->indices[j]);
            bounds = point.y <= ceiling ? around(bounds, point) : bounds;
        }
    }
    return bounds;
}

static float radius_of(const lumat_preview_model *model, vec3 centre, float scale)
{
    float square = 0;
    for (size_t i = 0; i < model->surface_count; i++) {
        const lumat_mesh_part *part = model->surfaces[i].part;
        for (size_t j = 0; j < part->index_count; j++) {
            vec3 point = from_mesh(part->positions + 3 * (size_t)part->indices[j]);
            vec3 away = scaled(add_scaled(point, centre, -1), scale);
            square = MAX(square, dot(away, away));
        }
    }
    return sqrtf(square);
}

/* Plants, fire and rails are cut-outs with no inside, under which a block's shadow looks wrong. */
static bool casts_shadow(const lumat_preview_model *model, box own)
{
    bool is_flat = own.high.y - own.low.y < 0.05F;
    for (size_t i = 0; i < model->surface_count; i++)
        if (!(model->surfaces[i].double_sided || is_flat) ||
            model->surfaces[i].layers[0].alpha != LUMAT_PREVIEW_CLIP)
            return true;
    return false;
}

framing lumat_model_framing(const lumat_preview_model *model)
{
    box own = bounds_of(model, INFINITY);
    if (own.low.x > own.high.x)
        return (framing){.scale = 1};
    box shown = model->fit ? own : around(around(own, splat(-0.5F)), splat(0.5F));
    vec3 half = add_scaled(scaled(shown.high, 0.5F), shown.low, -0.5F);
    framing f = {mix(shown.low, shown.high, 0.5F),
                 .scale = 0.5F / MAX(MAX(half.x, half.y), MAX(half.z, 1e-20F))};
    f.scale *= MAX(VISIBLE_RADIUS / MAX(radius_of(model, f.centre, f.scale), 0.1F), 1.0F);
    if (!model->fit)
        f.scale = MIN(f.scale, 1.0F);

    box feet = bounds_of(model, own.low.y + 0.1F / f.scale);
    vec3 low = scaled(add_scaled(feet.low, f.centre, -1), f.scale);
    vec3 high = scaled(add_scaled(feet.high, f.centre, -1), f.scale);
    /* What hangs from a ceiling or a wall has no ground beneath it. */
    if (model->fit || (casts_shadow(model, own) && own.low.y < shown.low.y + 0.15F))
        f.shadow = (shadow){{(low.x + high.x) / 2, low.y, (low.z + high.z) / 2},
                            {0.45F * (high.x - low.x), 0, 0.45F * (high.z - low.z)},
                            0.3F};
    return f;
}

/* From the cube's side, one of a plant's crossed blades is edge on and the other is in shade. */
bool lumat_model_turn(const lumat_preview_model *model, float turn[2])
{
    size_t blades = 0;
    for (size_t i = 0; i < model->surface_count; i++)
        blades += model->surfaces[i].double_sided && model->surfaces[i].clamp_v;
    if (blades == 0 || blades < model->surface_count)
        return false;
    turn[0] = 65;
    turn[1] = 15;
    return true;
}
