/* From loose triangles in Luanti's axes to indexed parts, with tangents, in glTF's. */
#include "mesh/builder.h"

#include <stdlib.h>
#include <string.h>

/* Corners share a vertex when these bytes are equal, so a mirrored image never shares one. */
typedef struct vertex_key {
    mesh_corner corner;
    float handedness;
    uint32_t island; /* Tells apart images that meet here but run different ways. */
} vertex_key;

typedef struct vertex {
    vertex_key key;
    vector along_u; /* Summed over its triangles. */
} vertex;

typedef struct welder {
    vertex *vertices; /* They never move, since `known` points into them. */
    uint32_t *indices;
    size_t vertex_count, index_count;
    index_map known;
} welder;

typedef struct owned_mesh {
    lumat_mesh mesh;
    lumat_mesh_part parts[]; /* Each has one block, which starts at its positions. */
} owned_mesh;

static vector position_of(const mesh_corner *corner)
{
    return other_hand(vector_of(corner->position));
}

/* The part of a direction that lies in a surface, at unit length; or zero. */
static vector flattened(vector direction, vector normal)
{
    direction = vector_unit(direction);
    vector flat = vector_sum(direction, vector_times(normal, -vector_dot(direction, normal)));
    return vector_dot(flat, flat) > 1e-8 ? vector_unit(flat) : (vector){0, 0, 0};
}

static bool runs_alike(const vertex *v, vector along_u)
{
    vector so_far = vector_unit(v->along_u);
    return vector_dot(so_far, along_u) >=
           0.5 * vector_dot(so_far, so_far) * vector_dot(along_u, along_u);
}

static bool add_corner(welder *w, vertex_key key, vector along_u)
{
    enum { MOST_ISLANDS = 8 };
    size_t index = lumat_map_get(&w->known, &key, sizeof key);
    while (index != NOT_IN_MAP && !runs_alike(&w->vertices[index], along_u) &&
           ++key.island < MOST_ISLANDS)
        index = lumat_map_get(&w->known, &key, sizeof key);
    if (index == NOT_IN_MAP) {
        index = w->vertex_count++;
        w->vertices[index] = (vertex){.key = key};
        if (!lumat_map_set(&w->known, &w->vertices[index].key, sizeof key, index))
            return false;
    }
    w->vertices[index].along_u = vector_sum(w->vertices[index].along_u, along_u);
    w->indices[w->index_count++] = (uint32_t)index;
    return true;
}

static bool weld_triangle(welder *w, const mesh_triangle *triangle)
{
    mesh_corner c[3] = {triangle->corners[0], triangle->corners[2], triangle->corners[1]};
    for (int i = 0; i < 6; i++)
        if (!isfinite(c[i / 2].uv[i % 2]))
            c[i / 2].uv[i % 2] = 0;
    vector first = vector_between(position_of(&c[0]), position_of(&c[1]));
    vector second = vector_between(position_of(&c[0]), position_of(&c[2]));
    vector facing = vector_unit(vector_cross(first, second));
    if (vector_dot(facing, facing) == 0)
        return true;
    const double du[2] = {(double)c[1].uv[0] - c[0].uv[0], (double)c[2].uv[0] - c[0].uv[0]};
    const double dv[2] = {(double)c[1].uv[1] - c[0].uv[1], (double)c[2].uv[1] - c[0].uv[1]};
    /* V runs down, so an image that is not mirrored has a negative area. */
    float handedness = du[0] * dv[1] - du[1] * dv[0] > 0 ? -1 : 1;
    vector along_u = vector_sum(vector_times(first, -dv[1] * handedness),
                                vector_times(second, dv[0] * handedness));
    bool added = true;
    for (int i = 0; i < 3 && added; i++) {
        vector normal = other_hand(vector_of(c[i].normal));
        /* A normal that is missing, or that points behind its face, would light it wrongly. */
        if (vector_dot(normal, facing) <= 0.01)
            normal = facing;
        mesh_corner corner = lumat_corner(position_of(&c[i]), normal, c[i].uv[0], c[i].uv[1]);
        added = add_corner(w, (vertex_key){corner, handedness, 0}, flattened(along_u, normal));
    }
    return added;
}

static vector tangent_of(const vertex *v)
{
    /* Where the UVs have no direction, any in the surface will do. */
    const vector choices[] = {v->along_u, {1, 0, 0}, {0, 1, 0}};
    vector tangent = {0, 0, 0};
    for (size_t i = 0; i < COUNT_OF(choices) && vector_dot(tangent, tangent) == 0; i++)
        tangent = flattened(choices[i], vector_unit(vector_of(v->key.corner.normal)));
    return tangent;
}

static bool pack_part(const welder *w, uint32_t tile, owned_mesh *out)
{
    size_t count = w->vertex_count;
    float *positions = malloc(count * 12 * sizeof(float) + w->index_count * sizeof(uint32_t));
    if (!positions)
        return false;
    float *normals = positions + 3 * count;
    float *tangents = normals + 3 * count;
    float *uvs = tangents + 4 * count;
    lumat_mesh *mesh = &out->mesh;
    for (size_t i = 0; i < count; i++) {
        const vertex_key *key = &w->vertices[i].key;
        vector t = tangent_of(&w->vertices[i]);
        const float tangent[4] = {(float)t.x + 0.0F, (float)t.y + 0.0F, (float)t.z + 0.0F,
                                  key->handedness};
        memcpy(positions + 3 * i, key->corner.position, sizeof key->corner.position);
        memcpy(normals + 3 * i, key->corner.normal, sizeof key->corner.normal);
        memcpy(tangents + 4 * i, tangent, sizeof tangent);
        memcpy(uvs + 2 * i, key->corner.uv, sizeof key->corner.uv);
        bool is_first = !mesh->part_count && !i;
        for (int axis = 0; axis < 3; axis++) {
            float place = key->corner.position[axis];
            mesh->low[axis] = is_first ? place : MIN(mesh->low[axis], place);
            mesh->high[axis] = is_first ? place : MAX(mesh->high[axis], place);
        }
    }
    const uint32_t *indices = memcpy(uvs + 2 * count, w->indices, w->index_count * sizeof *indices);
    out->parts[mesh->part_count++] =
        (lumat_mesh_part){positions, normals, tangents, uvs, count, indices, w->index_count, tile};
    return true;
}

/* A triangle's tile in the upper half, and its index in the lower. */
typedef uint64_t ranked_triangle;

static int compare_ranks(const void *a, const void *b)
{
    ranked_triangle first = *(const ranked_triangle *)a;
    ranked_triangle second = *(const ranked_triangle *)b;
    return (first > second) - (first < second);
}

static bool is_same_part(const mesh_builder *b, ranked_triangle first, ranked_triangle second)
{
    return first >> 32 == second >> 32 &&
           b->triangles[(uint32_t)first].piece == b->triangles[(uint32_t)second].piece;
}

static bool make_part(const mesh_builder *b, const ranked_triangle *ranks, size_t count,
                      owned_mesh *out)
{
    welder w = {malloc(3 * count * sizeof *w.vertices),
                .indices = malloc(3 * count * sizeof *w.indices)};
    bool made = w.vertices && w.indices;
    for (size_t i = 0; i < count && made; i++)
        made = weld_triangle(&w, &b->triangles[(uint32_t)ranks[i]]);
    made = made && (!w.vertex_count || pack_part(&w, (uint32_t)(ranks[0] >> 32), out));
    lumat_map_free(&w.known);
    free(w.vertices);
    free(w.indices);
    return made;
}

/* NULL when memory runs out. */
static lumat_mesh *make_mesh(const mesh_builder *b)
{
    ranked_triangle *ranks = malloc((b->count + 1) * sizeof *ranks);
    if (!ranks)
        return NULL;
    for (size_t i = 0; i < b->count; i++)
        ranks[i] = (uint64_t)b->triangles[i].tile << 32 | i;
    qsort(ranks, b->count, sizeof *ranks, compare_ranks);
    size_t parts = 0;
    for (size_t i = 0; i < b->count; i++)
        parts += !i || !is_same_part(b, ranks[i], ranks[i - 1]);
    owned_mesh *owned = calloc(1, sizeof *owned + parts * sizeof *owned->parts);
    if (owned)
        owned->mesh.parts = owned->parts;
    for (size_t start = 0, end = 0; owned && start < b->count; start = end) {
        while (end < b->count && is_same_part(b, ranks[end], ranks[start]))
            end++;
        if (!make_part(b, ranks + start, end - start, owned)) {
            lumat_mesh_free(&owned->mesh);
            owned = NULL;
        }
    }
    free(ranks);
    return (lumat_mesh *)owned;
}

static bool has_finite_positions(const mesh_builder *b)
{
    for (size_t i = 0; i < b->count; i++)
        for (int j = 0; j < 9; j++)
            if (!(fabsf(b->triangles[i].corners[j / 3].position[j % 3]) < 1e30F))
                return false;
    return true;
}

lumat_status lumat_builder_finish(mesh_builder *b, lumat_mesh **out, lumat_error *error)
{
    *out = NULL;
    if (!has_finite_positions(b))
        BAD_MODEL(b, "a position is infinite or not a number");
    if (b->status == LUMAT_OK) {
        *out = make_mesh(b);
        builder_has_room(b, *out != NULL);
    }
    free(b->triangles);
    b->triangles = NULL;
    b->count = b->capacity = 0;
    return b->status == LUMAT_OK ? LUMAT_OK : FAIL(error, b->status, "%s", b->error.message);
}

void lumat_mesh_free(lumat_mesh *mesh)
{
    for (size_t i = 0; mesh && i < mesh->part_count; i++)
        free((void *)mesh->parts[i].positions);
    free(mesh);
}
