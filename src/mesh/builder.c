#include "mesh/builder.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Adding 0 turns -0 into 0, so that equal corners have equal bytes. */
static float narrowed(double value)
{
    return fabs(value) <= FLT_MAX ? (float)value + 0.0F : INFINITY;
}

mesh_corner lumat_corner(vector position, vector normal, double u, double v)
{
    normal = vector_unit(normal);
    return (mesh_corner){{narrowed(position.x), narrowed(position.y), narrowed(position.z)},
                         {narrowed(normal.x), narrowed(normal.y), narrowed(normal.z)},
                         {narrowed(u), narrowed(v)}};
}

mesh_corner lumat_corner_moved(mesh_corner corner, const transform *t)
{
    return lumat_corner(transform_point(t, vector_of(corner.position)),
                        transform_normal(t, vector_of(corner.normal)), corner.uv[0], corner.uv[1]);
}

void lumat_add_triangle(mesh_builder *b, uint32_t tile, mesh_corner first, mesh_corner second,
                        mesh_corner third)
{
    if (b->count == LUMAT_MAX_MODEL_TRIANGLES && !b->has_no_limit)
        BUILDER_FAIL(b, LUMAT_OVER_LIMIT, "it has more than %d triangles",
                     LUMAT_MAX_MODEL_TRIANGLES);
    if (b->status == LUMAT_OK && builder_has_room(b, GROW(b->triangles, b->count, b->capacity)))
        b->triangles[b->count++] = (mesh_triangle){{first, second, third}, tile, b->piece};
}

static mesh_corner corner_of(const lumat_mesh_part *part, size_t index, double height)
{
    size_t vertex = part->indices[index];
    vector normal = vector_of(part->normals + 3 * vertex);
    vector position =
        vector_sum(vector_of(part->positions + 3 * vertex), vector_times(normal, height));
    return lumat_corner(other_hand(position), other_hand(vector_times(normal, height < 0 ? -1 : 1)),
                        part->uvs[2 * vertex], part->uvs[2 * vertex + 1]);
}

/* A change of hand reverses the corners, and so does a copy on the far side. */
static void add_at_height(mesh_builder *b, const lumat_mesh_part *part, uint32_t tile,
                          double height)
{
    size_t second = height < 0 ? 1 : 2;
    for (size_t i = 0; i < part->index_count; i += 3)
        lumat_add_triangle(b, tile, corner_of(part, i, height), corner_of(part, i + second, height),
                           corner_of(part, i + 3 - second, height));
}

void lumat_add_part(mesh_builder *b, const lumat_mesh_part *part, uint32_t tile)
{
    add_at_height(b, part, tile, 0);
}

lumat_status lumat_mesh_lifted(const lumat_mesh_part *part, double height, bool both_sides,
                               lumat_mesh **out)
{
    mesh_builder b = {.has_no_limit = true};
    add_at_height(&b, part, part->tile, height);
    if (both_sides)
        add_at_height(&b, part, part->tile, -height);
    return lumat_builder_finish(&b, out, NULL);
}

void lumat_move_triangles(mesh_builder *b, size_t first, size_t end, const transform *t)
{
    for (size_t i = first; i < end; i++)
        for (int j = 0; j < 3; j++)
            b->triangles[i].corners[j] = lumat_corner_moved(b->triangles[i].corners[j], t);
}
