/* Blitz3D's B3D: chunks within chunks, each a tag and a length. */
#include "mesh/glb.h"
#include "mesh/model.h"

#include <stdlib.h>
#include <string.h>

typedef struct uv_scale {
    double u, v;
} uv_scale;

typedef struct scale_list {
    uv_scale *items;
    size_t count, capacity;
} scale_list;

typedef struct b3d_reader {
    mesh_builder *builder;
    scale_list textures, brushes;
    mesh_corner *vertices; /* Of the mesh that is being read. */
    size_t vertex_count, vertex_capacity;
    uint32_t part_count;
    bool can_move;
} b3d_reader;

static bool has_more(const b3d_reader *r, const byte_span *chunk)
{
    return chunk->size && r->builder->status == LUMAT_OK;
}

/* Empty, after a failure, if the bytes are not there. */
static byte_span take(b3d_reader *r, byte_span *chunk, size_t size)
{
    if (size > chunk->size) {
        BAD_MODEL(r->builder, "it is truncated: a chunk ends too soon");
        return (byte_span){chunk->data, 0};
    }
    byte_span taken = {chunk->data, size};
    *chunk = (byte_span){chunk->data + size, chunk->size - size};
    return taken;
}

static uint32_t take_word(b3d_reader *r, byte_span *chunk)
{
    byte_span word = take(r, chunk, 4);
    return word.size ? get32(word.data) : 0;
}

static void take_floats(b3d_reader *r, byte_span *chunk, double *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t word = take_word(r, chunk);
        float value = 0;
        memcpy(&value, &word, sizeof value);
        out[i] = value;
    }
}

static void skip_name(b3d_reader *r, byte_span *chunk)
{
    const uint8_t *end = memchr(chunk->data, 0, chunk->size);
    take(r, chunk, (end ? (size_t)(end - chunk->data) : chunk->size) + 1);
}

typedef struct b3d_chunk {
    char tag[5];
    byte_span body;
} b3d_chunk;

static b3d_chunk take_chunk(b3d_reader *r, byte_span *parent)
{
    b3d_chunk chunk = {0};
    byte_span tag = take(r, parent, 4);
    memcpy(chunk.tag, tag.data, tag.size);
    chunk.body = take(r, parent, take_word(r, parent));
    return chunk;
}

static bool is_tagged(const b3d_chunk *chunk, const char *tag)
{
    return strcmp(chunk->tag, tag) == 0;
}

static void add_scale(b3d_reader *r, scale_list *list, uv_scale scale)
{
    if (builder_has_room(r->builder, GROW(list->items, list->count, list->capacity)))
        list->items[list->count++] = scale;
}

/* An index of -1 names nothing. */
static uv_scale scale_at(const scale_list *list, uint32_t index)
{
    return index < list->count ? list->items[index] : (uv_scale){1, 1};
}

static void read_textures(b3d_reader *r, byte_span chunk)
{
    enum { SCALE_AT = 4, FIELDS = 7 };
    while (has_more(r, &chunk)) {
        double fields[FIELDS];
        skip_name(r, &chunk);
        take_floats(r, &chunk, fields, FIELDS);
        add_scale(r, &r->textures, (uv_scale){fields[SCALE_AT], fields[SCALE_AT + 1]});
    }
}

static void read_brushes(b3d_reader *r, byte_span chunk)
{
    enum { COLOUR_AND_EFFECTS = 7 * 4 };
    uint32_t textures = take_word(r, &chunk);
    while (has_more(r, &chunk)) {
        skip_name(r, &chunk);
        take(r, &chunk, COLOUR_AND_EFFECTS);
        byte_span indices = take(r, &chunk, (size_t)MIN(textures, INT32_MAX / 4) * 4);
        add_scale(r, &r->brushes,
                  scale_at(&r->textures, indices.size ? get32(indices.data) : UINT32_MAX));
    }
}

static void read_vertices(b3d_reader *r, byte_span chunk, const transform *place)
{
    enum { HAS_NORMALS = 1, HAS_COLOURS = 2, MOST_SETS = 8, MOST_IN_SET = 4 };
    uint32_t flags = take_word(r, &chunk);
    uint32_t sets = take_word(r, &chunk);
    uint32_t in_set = take_word(r, &chunk);
    if (sets > MOST_SETS || in_set > MOST_IN_SET)
        BAD_MODEL(r->builder, "a vertex has %u sets of %u texture coordinates", sets, in_set);
    while (has_more(r, &chunk)) {
        double n[6] = {0};
        double uv[MOST_SETS * MOST_IN_SET] = {0};
        take_floats(r, &chunk, n, flags & HAS_NORMALS ? 6 : 3);
        take(r, &chunk, flags & HAS_COLOURS ? 16 : 0);
        take_floats(r, &chunk, uv, (size_t)sets * in_set);
        mesh_corner corner = lumat_corner((vector){n[0], n[1], n[2]}, (vector){n[3], n[4], n[5]},
                                          uv[0], in_set > 1 ? uv[1] : 0);
        if (builder_has_room(r->builder, GROW(r->vertices, r->vertex_count, r->vertex_capacity)))
            r->vertices[r->vertex_count++] = lumat_corner_moved(corner, place);
    }
}

static void read_triangles(b3d_reader *r, byte_span chunk)
{
    uv_scale scale = scale_at(&r->brushes, take_word(r, &chunk));
    while (has_more(r, &chunk)) {
        mesh_corner corners[3];
        for (int i = 0; i < 3; i++) {
            uint32_t index = take_word(r, &chunk);
            if (index >= r->vertex_count) {
                BAD_MODEL(r->builder, "a triangle names a vertex that is not there");
                return;
            }
            const mesh_corner *v = &r->vertices[index];
            corners[i] = lumat_corner(vector_of(v->position), vector_of(v->normal),
                                      v->uv[0] * scale.u, v->uv[1] * scale.v);
        }
        lumat_add_triangle(r->builder, r->part_count, corners[0], corners[1], corners[2]);
    }
    r->part_count++;
}

static void read_mesh(b3d_reader *r, byte_span body, const transform *place)
{
    take_word(r, &body); /* Its brush, which Luanti ignores. */
    r->vertex_count = 0;
    while (has_more(r, &body)) {
        b3d_chunk chunk = take_chunk(r, &body);
        if (is_tagged(&chunk, "VRTS"))
            read_vertices(r, chunk.body, place);
        else if (is_tagged(&chunk, "TRIS"))
            read_triangles(r, chunk.body);
    }
}

static void read_bone(b3d_reader *r, byte_span chunk)
{
    while (has_more(r, &chunk)) {
        double vertex_and_weight[2];
        take_floats(r, &chunk, vertex_and_weight, 2);
        r->can_move |= vertex_and_weight[1] > 0;
    }
}

static void read_node(b3d_reader *r, byte_span body, transform parent, unsigned depth)
{
    enum { KEY_KINDS = 7 };
    double shift[3];
    double scale[3];
    double wxyz[4];
    skip_name(r, &body);
    take_floats(r, &body, shift, 3);
    take_floats(r, &body, scale, 3);
    take_floats(r, &body, wxyz, 4);
    /* B3D's quaternions turn the opposite way to the usual. */
    const double quaternion[4] = {wxyz[1], wxyz[2], wxyz[3], -wxyz[0]};
    transform place = transform_then(lumat_transform_of_parts(scale, quaternion, shift), parent);
    while (lumat_may_nest(r->builder, depth) && body.size) {
        b3d_chunk chunk = take_chunk(r, &body);
        if (is_tagged(&chunk, "NODE"))
            read_node(r, chunk.body, place, depth + 1);
        else if (is_tagged(&chunk, "MESH"))
            read_mesh(r, chunk.body, &place);
        else if (is_tagged(&chunk, "BONE"))
            read_bone(r, chunk.body);
        else if (is_tagged(&chunk, "KEYS"))
            r->can_move |= (take_word(r, &chunk.body) & KEY_KINDS) && chunk.body.size;
    }
}

void lumat_read_b3d(mesh_builder *b, const uint8_t *data, size_t size)
{
    b3d_reader r = {.builder = b};
    if (size < 4 || memcmp(data, "BB3D", 4) != 0)
        BAD_MODEL(b, "it is not a B3D file");
    byte_span body = take_chunk(&r, &(byte_span){data, size}).body;
    take_word(&r, &body); /* The version. */
    while (has_more(&r, &body)) {
        b3d_chunk chunk = take_chunk(&r, &body);
        if (is_tagged(&chunk, "TEXS"))
            read_textures(&r, chunk.body);
        else if (is_tagged(&chunk, "BRUS"))
            read_brushes(&r, chunk.body);
        else if (is_tagged(&chunk, "NODE"))
            read_node(&r, chunk.body, NO_TRANSFORM, 1);
    }
    const transform shrink = transform_scale(ENTITY_UNIT);
    if (r.can_move)
        lumat_move_triangles(b, 0, b->count, &shrink);
    free(r.textures.items);
    free(r.brushes.items);
    free(r.vertices);
}
