/* Collects loose triangles in Luanti's axes, and makes a lumat_mesh of them. */
#ifndef LUMAT_MESH_BUILDER_H
#define LUMAT_MESH_BUILDER_H

#include "base/support.h"
#include "mesh/space.h"

#include <lumat/mesh.h>

/* A normal of zero stands for the triangle's own. */
typedef struct mesh_corner {
    float position[3], normal[3], uv[2];
} mesh_corner;

/* It faces along (b - a) x (c - a). */
typedef struct mesh_triangle {
    mesh_corner corners[3];
    uint32_t tile, piece;
} mesh_triangle;

/* Start it as {0}. It keeps its first failure, and ignores what is added after that. */
typedef struct mesh_builder {
    mesh_triangle *triangles;
    size_t count, capacity;
    uint32_t piece;    /* Change it to start a new part, even with the same tile. */
    bool has_no_limit; /* Otherwise it takes LUMAT_MAX_MODEL_TRIANGLES. */
    lumat_status status;
    lumat_error error;
} mesh_builder;

#define BUILDER_FAIL(b, why, ...)                                                                  \
    ((void)((b)->status == LUMAT_OK && ((b)->status = FAIL(&(b)->error, why, __VA_ARGS__))))
#define BAD_MODEL(b, ...) BUILDER_FAIL(b, LUMAT_BAD_INPUT, __VA_ARGS__)

/* Whether the builder is still sound, given whether an allocation succeeded. */
static inline bool builder_has_room(mesh_builder *b, bool allocated)
{
    if (!allocated && b->status == LUMAT_OK)
        b->status = OUT_OF_MEMORY(&b->error);
    return allocated && b->status == LUMAT_OK;
}

mesh_corner lumat_corner(vector position, vector normal, double u, double v);
mesh_corner lumat_corner_moved(mesh_corner corner, const transform *t);
void lumat_add_triangle(mesh_builder *b, uint32_t tile, mesh_corner first, mesh_corner second,
                        mesh_corner third);
/* Adds a finished part again, under this tile. */
void lumat_add_part(mesh_builder *b, const lumat_mesh_part *part, uint32_t tile);
/* Moves the triangles from `first` up to `end`. A mirror turns them inside out, as in Luanti. */
void lumat_move_triangles(mesh_builder *b, size_t first, size_t end, const transform *t);

/* Drops triangles that have no area, joins equal corners and works out tangents. It frees the
 * builder's triangles, and gives the builder's failure if there was one. */
lumat_status lumat_builder_finish(mesh_builder *b, lumat_mesh **out, lumat_error *error);

/* A copy of a part that floats `height` above it, and with `both_sides` also below, facing away. */
lumat_status lumat_mesh_lifted(const lumat_mesh_part *part, double height, bool both_sides,
                               lumat_mesh **out);

#endif
