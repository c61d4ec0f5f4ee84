#include "preview/triangles.h"

#include <stdlib.h>

/* The grid may hold this much for each triangle and each cell. More is a model whose triangles lie
 * hundreds deep, which would take minutes to draw. */
enum { MEMBERS_PER_TRIANGLE = 16, MEMBERS_PER_CELL = 256, TESTS_PER_MEMBER = 8 };

/* Rounding must not carry a triangle's rim into the next texel, or round to the tile's far side. */
#define RIM 1e-5F
#define GREATEST_UV 1e6F

typedef struct projector {
    const framing *place;
    const view *from;
    projection *out;
    float area, uv_area; /* Of the surface so far. */
} projector;

static basis corner_frame(const triangle *t, int corner)
{
    const float *normal = t->part->normals + 3 * (size_t)t->corners[corner];
    const float *tangent = t->part->tangents + 4 * (size_t)t->corners[corner];
    vec3 n = from_mesh(normal);
    vec3 u = from_mesh(tangent);
    /* The change of hand turns the tangent's sign from the image's top to its bottom. */
    return (basis){u, scaled(cross(n, u), tangent[3]), t->is_back ? scaled(n, -1) : n};
}

basis lumat_smooth_frame(const triangle *t, vec3 weights)
{
    basis a = corner_frame(t, 0);
    basis b = corner_frame(t, 1);
    basis c = corner_frame(t, 2);
    vec3 n = normalised(out_of(&(basis){a.z, b.z, c.z}, weights));
    vec3 u = out_of(&(basis){a.x, b.x, c.x}, weights);
    u = normalised(add_scaled(u, n, -dot(u, n)));
    vec3 v = cross(n, u);
    return (basis){u, dot(v, a.y) < 0 ? scaled(v, -1) : v, n};
}

static bool agree(const basis *a, const basis *b)
{
    return dot(a->x, b->x) + dot(a->y, b->y) + dot(a->z, b->z) > 2.9999F;
}

static uint32_t facet_of(const triangle *t, float distance)
{
    const hit *h = &t->common;
    const float values[] = {h->frame.x.x, h->frame.x.y, h->frame.x.z, h->frame.y.x, h->frame.y.y,
                            h->frame.y.z, h->frame.z.x, h->frame.z.y, h->frame.z.z, distance};
    int32_t rounded[COUNT_OF(values) + 1] = {t->is_back};
    for (size_t i = 0; i < COUNT_OF(values) && h->is_flat; i++)
        rounded[i + 1] = (int32_t)floorf(values[i] * 200 + 0.37F);
    return (uint32_t)lumat_hash(rounded, sizeof rounded, h->surface) | 1;
}

/* Products of floats are exact in doubles, so two triangles get exact opposites for an edge that
 * they share, and no ray slips between them. */
static void exact_cross(vec3 a, vec3 b, double out[3])
{
    out[0] = (double)a.y * (double)b.z - (double)a.z * (double)b.y;
    out[1] = (double)a.z * (double)b.x - (double)a.x * (double)b.z;
    out[2] = (double)a.x * (double)b.y - (double)a.y * (double)b.x;
}

/* What the ray through a point of the picture gives when it is dotted with `vector`. */
static vec3 over_picture(const view *from, const double vector[3], double factor)
{
    return (vec3){(float)(vector[0] * (double)from->extent * factor),
                  (float)(vector[1] * (double)from->extent * factor),
                  (float)(vector[2] * (double)-EYE_DISTANCE * factor)};
}

/* `seen` is in the viewer's axes. False for a triangle that is edge on, or culled. */
static bool set_weights(triangle *t, const view *from, const vec3 seen[3], bool double_sided)
{
    double edges[3][3];
    double normal[3];
    for (int i = 0; i < 3; i++)
        exact_cross(seen[(i + 1) % 3], seen[(i + 2) % 3], edges[i]);
    for (int i = 0; i < 3; i++)
        normal[i] = edges[0][i] + edges[1][i] + edges[2][i];
    double volume = normal[0] * (double)seen[0].x + normal[1] * (double)seen[0].y +
                    normal[2] * (double)seen[0].z;
    t->is_back = volume > 0;
    if (fabs(volume) < 1e-12 || (t->is_back && !double_sided))
        return false;
    for (int i = 0; i < 3; i++)
        t->weights[i] = over_picture(from, edges[i], t->is_back ? 1 : -1);
    /* In one plane, a later tile covers an earlier one, and any front covers any back. */
    double rank = (double)(t->common.surface % 8) - (t->is_back ? 8 : 0);
    t->nearness = over_picture(from, normal, (1 + rank * 3 * (double)SAME_PLACE) / volume);
    return true;
}

static float least_of(vec3 a)
{
    return MIN(MIN(a.x, a.y), a.z);
}

static float most_of(vec3 a)
{
    return MAX(MAX(a.x, a.y), a.z);
}

static vec3 coordinate_of(const triangle *t, size_t axis, bool clamp, float *least, float *most)
{
    float values[3];
    for (int i = 0; i < 3; i++) {
        float value = t->part->uvs[2 * (size_t)t->corners[i] + axis];
        values[i] = fabsf(value) <= GREATEST_UV ? value : 0;
    }
    vec3 all = vec3_of(values);
    *least = clamp ? CLAMP(least_of(all) + RIM, 0.0F, 1 - RIM) : least_of(all) + RIM;
    *most = MAX(clamp ? MIN(most_of(all), 1.0F) - RIM : most_of(all) - RIM, *least);
    return all;
}

static float length_of(vec3 a)
{
    return sqrtf(dot(a, a));
}

static void set_texture(triangle *t, projector *p, const vec3 seen[3],
                        const lumat_preview_surface *surface)
{
    t->u = coordinate_of(t, 0, surface->clamp_u, &t->least_u, &t->most_u);
    t->v = coordinate_of(t, 1, surface->clamp_v, &t->least_v, &t->most_v);
    vec3 first = add_scaled(seen[1], seen[0], -1);
    vec3 second = add_scaled(seen[2], seen[0], -1);
    vec3 du = add(t->u, splat(-t->u.x));
    vec3 dv = add(t->v, splat(-t->v.x));
    float area = MAX(length_of(cross(first, second)), 1e-20F);
    p->area += area;
    p->uv_area += fabsf(du.y * dv.z - du.z * dv.y);
    /* Relief would slide a clamped cut-out off its own sheet. */
    if (surface->clamp_u || surface->clamp_v)
        return;
    t->common.deep_u = MIN(length_of(add_scaled(scaled(second, du.y), first, -du.z)) / area, 1.0F);
    t->common.deep_v = MIN(length_of(add_scaled(scaled(second, dv.y), first, -dv.z)) / area, 1.0F);
}

static uint16_t cell_at(const projection *p, float place)
{
    float pixel = (place + 1) * (float)p->size / 2;
    return (uint16_t)((uint32_t)CLAMP(pixel, 0.0F, (float)p->size - 1) >> p->cell_bits);
}

static void set_cells(triangle *t, const projector *p, const vec3 seen[3])
{
    float scale = EYE_DISTANCE / p->from->extent;
    vec3 near = {scale / seen[0].z, scale / seen[1].z, scale / seen[2].z};
    vec3 rightwards = times((vec3){-seen[0].x, -seen[1].x, -seen[2].x}, near);
    vec3 downwards = times((vec3){seen[0].y, seen[1].y, seen[2].y}, near);
    t->left = cell_at(p->out, least_of(rightwards) - RIM);
    t->right = cell_at(p->out, most_of(rightwards) + RIM);
    t->top = cell_at(p->out, least_of(downwards) - RIM);
    t->bottom = cell_at(p->out, most_of(downwards) + RIM);
}

/* The framing keeps every corner well in front of the eye. */
static void add_triangle(projector *p, const lumat_preview_surface *surface, size_t index,
                         const uint32_t *corners)
{
    triangle *t = &p->out->triangles[p->out->count];
    *t = (triangle){.common.surface = index, .part = surface->part, .corners = corners};
    vec3 placed[3];
    vec3 seen[3];
    for (int i = 0; i < 3; i++) {
        vec3 point = from_mesh(surface->part->positions + 3 * (size_t)corners[i]);
        placed[i] = scaled(add_scaled(point, p->place->centre, -1), p->place->scale);
        seen[i] = into(&p->from->camera, add_scaled(placed[i], p->from->eye, -1));
    }
    if (!set_weights(t, p->from, seen, surface->double_sided))
        return;
    set_texture(t, p, seen, surface);
    set_cells(t, p, seen);
    const basis frames[] = {corner_frame(t, 0), corner_frame(t, 1), corner_frame(t, 2)};
    t->common.frame = frames[0];
    t->common.is_flat = agree(&frames[0], &frames[1]) && agree(&frames[0], &frames[2]);
    t->common.facet = facet_of(t, dot(frames[0].z, placed[0]));
    p->out->count++;
}

static bool touches(const projection *p, const triangle *t, uint32_t column, uint32_t row)
{
    float half = (float)(1U << p->cell_bits) / (float)p->size;
    vec3 middle = {(float)(2 * column + 1) * half - 1, 1 - (float)(2 * row + 1) * half, 1};
    for (int i = 0; i < 3; i++) {
        vec3 w = t->weights[i];
        if (dot(w, middle) + (fabsf(w.x) + fabsf(w.y)) * (half + RIM) < 0)
            return false;
    }
    return true;
}

/* With no `members` yet, it counts each cell's. With them, it fills each run from its end. */
static void visit_cells(projection *p)
{
    for (size_t i = p->count; i-- > 0;) {
        const triangle *t = &p->triangles[i];
        for (uint32_t row = t->top; row <= t->bottom; row++)
            for (uint32_t column = t->left; column <= t->right; column++) {
                uint32_t *start = &p->starts[row * p->columns + column];
                if (!touches(p, t, column, row))
                    continue;
                if (p->members)
                    p->members[--*start] = (uint32_t)i;
                else
                    ++*start;
            }
    }
}

static lumat_status fill_grid(projection *p, uint64_t memory)
{
    size_t cells = (size_t)p->columns * p->columns;
    uint64_t most = (uint64_t)MEMBERS_PER_TRIANGLE * p->count + MEMBERS_PER_CELL * cells;
    uint64_t tests = 0;
    for (const triangle *t = p->triangles; t < p->triangles + p->count; t++)
        tests += (uint64_t)(t->right - t->left + 1) * (uint64_t)(t->bottom - t->top + 1);
    if (tests > MIN(most * TESTS_PER_MEMBER, UINT32_MAX))
        return LUMAT_OVER_LIMIT;
    p->starts = calloc(cells + 1, sizeof *p->starts);
    if (!p->starts)
        return LUMAT_NO_MEMORY;
    visit_cells(p);
    for (size_t i = 1; i <= cells; i++)
        p->starts[i] += p->starts[i - 1];
    if (p->starts[cells] > MIN(most, memory / sizeof *p->members))
        return LUMAT_OVER_LIMIT;
    p->members = malloc(((size_t)p->starts[cells] + 1) * sizeof *p->members);
    if (!p->members)
        return LUMAT_NO_MEMORY;
    visit_cells(p);
    return LUMAT_OK;
}

lumat_status lumat_projection_of(const lumat_preview_model *model, const framing *place,
                                 const view *from, uint32_t size, uint64_t max_memory,
                                 projection *out)
{
    size_t total = 0;
    for (size_t i = 0; i < model->surface_count; i++)
        total += model->surfaces[i].part->index_count / 3;
    *out = (projection){.size = size, .cell_bits = total < 100 ? 3 : total < 4000 ? 2 : 0};
    while (size >> out->cell_bits > (total < 100 ? 64U : 256U))
        out->cell_bits++;
    out->columns = ((size - 1) >> out->cell_bits) + 1;
    /* A limit that the picture fits within must leave room for a plain shape. */
    uint64_t memory = MAX(max_memory, 1U << 20);
    if (total > memory / sizeof(triangle))
        return LUMAT_OVER_LIMIT;
    out->triangles = calloc(total + 1, sizeof(triangle));
    if (!out->triangles)
        return LUMAT_NO_MEMORY;
    for (size_t i = 0; i < model->surface_count; i++) {
        const lumat_mesh_part *part = model->surfaces[i].part;
        projector p = {place, from, .out = out};
        for (size_t first = 0; first < part->index_count; first += 3)
            add_triangle(&p, &model->surfaces[i], i, part->indices + first);
        /* Rounded, so that a face of exactly one tile gets exactly 1. */
        float width = roundf(64 * sqrtf(p.area / MAX(p.uv_area, 1e-12F))) / 64;
        out->tile_width = MAX(out->tile_width, width);
    }
    return fill_grid(out, memory - total * sizeof(triangle));
}

void lumat_projection_free(projection *p)
{
    free(p->triangles);
    free(p->starts);
    free(p->members);
}
