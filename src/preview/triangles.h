/* A model's triangles as the viewer sees them, sorted into the cells of a grid over the picture, so
 * that a ray tests only the few that are near it. A point of the picture is (x, y, 1), with x and y
 * from -1 to 1 and y upwards. Whatever is linear over the picture is a dot product with that. */
#ifndef LUMAT_PREVIEW_TRIANGLES_H
#define LUMAT_PREVIEW_TRIANGLES_H

#include "preview/scene.h"

typedef struct triangle {
    vec3 weights[3]; /* Of each corner, times the nearness. None is negative inside. */
    vec3 nearness; /* 1 over the distance, nudged to settle which of two in a plane is in front. */
    vec3 u, v;     /* At each corner. */
    float least_u, most_u, least_v, most_v;
    hit common; /* All but the UV and, unless it is flat, the frame. */
    const lumat_mesh_part *part;
    const uint32_t *corners;
    bool is_back;
    uint16_t left, right, top, bottom; /* The cells that it may touch. */
} triangle;

typedef struct projection {
    triangle *triangles;
    size_t count;
    uint32_t size, cell_bits, columns;
    uint32_t *starts; /* Of each cell's run in `members`, and of the end. */
    uint32_t *members;
    float tile_width; /* Of the largest texture, in the model's framed lengths. */
} projection;

/* `size` is the picture's. Free the result even after a failure. */
lumat_status lumat_projection_of(const lumat_preview_model *model, const framing *place,
                                 const view *from, uint32_t size, uint64_t max_memory,
                                 projection *out);
void lumat_projection_free(projection *p);
/* The frame of a triangle that is not flat, given the weights of its corners. */
basis lumat_smooth_frame(const triangle *t, vec3 weights);

/* A ray passes through this many surfaces at most. */
enum { MOST_CROSSINGS = 32 };
/* Two nearnesses that differ by a smaller share are one place. */
#define SAME_PLACE 1e-6F

typedef struct crossing {
    const triangle *triangle;
    float nearness;
} crossing;

/* Finds the triangles over a point of pixel (x, y), nearest first. Returns how many. */
static inline size_t cross_triangles(const projection *p, uint32_t x, uint32_t y, vec3 point,
                                     crossing out[MOST_CROSSINGS])
{
    const uint32_t *cell = &p->starts[(y >> p->cell_bits) * p->columns + (x >> p->cell_bits)];
    size_t count = 0;
    for (uint32_t i = cell[0]; i < cell[1]; i++) {
        const triangle *t = &p->triangles[p->members[i]];
        if (dot(t->weights[0], point) < 0 || dot(t->weights[1], point) < 0 ||
            dot(t->weights[2], point) < 0)
            continue;
        float nearness = dot(t->nearness, point);
        if (count == MOST_CROSSINGS && nearness <= out[count - 1].nearness)
            continue;
        count += count < MOST_CROSSINGS;
        size_t place = count - 1;
        for (; place > 0 && out[place - 1].nearness < nearness; place--)
            out[place] = out[place - 1];
        out[place] = (crossing){t, nearness};
    }
    return count;
}

/* A ray along an edge meets both of its triangles, and must blend only one. */
static inline bool is_same_place(crossing nearer, crossing further)
{
    return further.nearness > nearer.nearness * (1 - SAME_PLACE);
}

static inline void hit_triangle(const triangle *t, vec3 point, hit *out)
{
    vec3 w = {dot(t->weights[0], point), dot(t->weights[1], point), dot(t->weights[2], point)};
    w = scaled(w, 1 / MAX(w.x + w.y + w.z, 1e-30F));
    float u = dot(w, t->u);
    float v = dot(w, t->v);
    *out = t->common;
    out->u = CLAMP(u, t->least_u, t->most_u);
    out->v = CLAMP(v, t->least_v, t->most_v);
    if (!out->is_flat)
        out->frame = lumat_smooth_frame(t, w);
}

#endif
