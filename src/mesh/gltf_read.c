/* glTF and GLB, as far as Luanti reads them: no scenes, extensions or outside files. */
#include "core/syntax.h"
#include "mesh/accessor.h"
#include "mesh/glb.h"
#include "mesh/model.h"

#include <stdlib.h>
#include <string.h>

enum { TRIANGLES = 4, MOST_VERTICES = 65534 };
/* Nodes may repeat a mesh, so a small file could otherwise ask for endless work. */
enum { MOST_ELEMENTS_READ = 1 << 24, COST_OF_PRIMITIVE = 32 };

typedef enum node_state { PARENTLESS, CHILD, VISITED } node_state;

typedef struct gltf_reader {
    mesh_builder *builder;
    json_object *root;
    byte_span bin;
    model_bytes *buffers;
    size_t buffer_count;
    uint8_t *states; /* A node_state for each node. */
    uint32_t part_count;
    int64_t elements_read;
} gltf_reader;

static bool is_sound(const gltf_reader *r)
{
    return r->builder->status == LUMAT_OK;
}

static int64_t index_member(json_object *object, const char *key)
{
    return lumat_model_whole(lumat_model_member(object, key), -1);
}

static const char *text_member(json_object *object, const char *key)
{
    json_object *value = lumat_model_member(object, key);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

static bool any_has(json_object *object, const char *list, const char *inner, const char *key,
                    const char *text)
{
    for (size_t i = 0; i < lumat_model_count(object, list); i++) {
        json_object *element = lumat_model_element(object, list, (int64_t)i);
        if (strcmp(text_member(inner ? lumat_model_member(element, inner) : element, key), text) ==
            0)
            return true;
    }
    return false;
}

static void check_loadable(gltf_reader *r)
{
    if (lumat_model_count(r->root, "extensionsRequired"))
        BAD_MODEL(r->builder, "Luanti refuses a model that requires extensions");
    for (size_t i = 0; i < lumat_model_count(r->root, "animations"); i++) {
        json_object *animation = lumat_model_element(r->root, "animations", (int64_t)i);
        if (any_has(animation, "samplers", NULL, "interpolation", "CUBICSPLINE"))
            BAD_MODEL(r->builder, "Luanti refuses a model with CUBICSPLINE animation");
        if (any_has(animation, "channels", "target", "path", "weights"))
            BAD_MODEL(r->builder, "Luanti refuses a model that animates morph weights");
    }
}

static model_bytes read_buffer(gltf_reader *r, size_t index)
{
    static const char starts[][40] = {"data:application/octet-stream;base64,",
                                      "data:application/gltf-buffer;base64,"};
    const char *uri = text_member(lumat_model_element(r->root, "buffers", (int64_t)index), "uri");
    if (!uri[0] && index == 0 && r->bin.data)
        return (model_bytes){r->bin.data, r->bin.size};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        size_t skip = strlen(starts[i]);
        if (strncmp(uri, starts[i], skip) != 0)
            continue;
        const span text = {uri + skip, .length = strlen(uri + skip)};
        uint8_t *data = malloc(text.length + 1);
        size_t size = 0;
        if (builder_has_room(r->builder, data != NULL) && !lumat_decode_base64(text, data, &size))
            BAD_MODEL(r->builder, "/buffers/%zu is not valid base64", index);
        return (model_bytes){data, size};
    }
    BAD_MODEL(r->builder, "/buffers/%zu is not inside the file, and Luanti reads no other", index);
    return (model_bytes){0};
}

static void spend(gltf_reader *r, int64_t elements)
{
    r->elements_read += elements;
    if (r->elements_read > MOST_ELEMENTS_READ)
        BUILDER_FAIL(r->builder, LUMAT_OVER_LIMIT, "its nodes draw too many vertices");
}

/* Empty if it is absent, or after a failure. */
static accessor read_accessor(gltf_reader *r, json_object *reference, size_t width, int64_t most)
{
    accessor a = {0};
    int64_t index = lumat_model_whole(reference, -1);
    int64_t count = index_member(lumat_model_element(r->root, "accessors", index), "count");
    if (count > most && width == 1)
        BUILDER_FAIL(r->builder, LUMAT_OVER_LIMIT, "it has more than %d triangles",
                     LUMAT_MAX_MODEL_TRIANGLES);
    else if (count > most)
        BAD_MODEL(r->builder, "a primitive has %lld vertices, and Luanti takes at most %d",
                  (long long)count, MOST_VERTICES);
    spend(r, MAX(count, 0));
    if (reference && is_sound(r))
        r->builder->status = lumat_accessor_read(r->root, r->buffers, r->buffer_count, index, &a,
                                                 &r->builder->error);
    if (a.values && a.width != width)
        BAD_MODEL(r->builder, "/accessors/%lld has the wrong type", (long long)index);
    return a;
}

typedef struct primitive_data {
    accessor positions, normals, uvs, indices;
} primitive_data;

static vector vector_at(const accessor *a, size_t index)
{
    if (index >= a->count)
        return (vector){0, 0, 0};
    const double *n = a->values + index * a->width;
    return (vector){n[0], n[1], a->width > 2 ? n[2] : 0};
}

static mesh_corner corner_at(gltf_reader *r, const primitive_data *p, size_t at,
                             const transform *place)
{
    double index = p->indices.values ? p->indices.values[at] : (double)at;
    if (!(index >= 0 && index < (double)p->positions.count)) {
        BAD_MODEL(r->builder, "a triangle names a vertex that is not there");
        return (mesh_corner){0};
    }
    vector position = transform_point(place, vector_at(&p->positions, (size_t)index));
    vector normal = transform_normal(place, vector_at(&p->normals, (size_t)index));
    vector uv = vector_at(&p->uvs, (size_t)index);
    return lumat_corner(other_hand(vector_times(position, ENTITY_UNIT)), other_hand(normal), uv.x,
                        uv.y);
}

static uint32_t next_tile(gltf_reader *r, json_object *primitive)
{
    json_object *material =
        lumat_model_element(r->root, "materials", index_member(primitive, "material"));
    json_object *pbr = lumat_model_member(material, "pbrMetallicRoughness");
    int64_t texture = index_member(lumat_model_member(pbr, "baseColorTexture"), "index");
    r->part_count++;
    return texture < 0 ? r->part_count - 1 : (uint32_t)texture;
}

static void read_primitive(gltf_reader *r, json_object *primitive, const transform *place)
{
    json_object *attributes = lumat_model_member(primitive, "attributes");
    json_object *positions = lumat_model_member(attributes, "POSITION");
    spend(r, COST_OF_PRIMITIVE);
    if (!positions ||
        lumat_model_whole(lumat_model_member(primitive, "mode"), TRIANGLES) != TRIANGLES)
        return;
    primitive_data p;
    p.positions = read_accessor(r, positions, 3, MOST_VERTICES);
    p.normals = read_accessor(r, lumat_model_member(attributes, "NORMAL"), 3, MOST_VERTICES);
    p.uvs = read_accessor(r, lumat_model_member(attributes, "TEXCOORD_0"), 2, MOST_VERTICES);
    p.indices = read_accessor(r, lumat_model_member(primitive, "indices"), 1,
                              3 * LUMAT_MAX_MODEL_TRIANGLES);
    uint32_t tile = next_tile(r, primitive);
    size_t count = p.indices.values ? p.indices.count : p.positions.count;
    for (size_t i = 0; i + 3 <= count && is_sound(r); i += 3)
        lumat_add_triangle(r->builder, tile, corner_at(r, &p, i, place),
                           corner_at(r, &p, i + 2, place), corner_at(r, &p, i + 1, place));
    free(p.positions.values);
    free(p.normals.values);
    free(p.uvs.values);
    free(p.indices.values);
}

/* False, leaving `out` as it is, unless the node has this many numbers under the key. */
static bool read_numbers(json_object *node, const char *key, double *out, size_t count)
{
    if (lumat_model_count(node, key) != count)
        return false;
    for (size_t i = 0; i < count; i++)
        out[i] = json_object_get_double(lumat_model_element(node, key, (int64_t)i));
    return true;
}

static transform transform_of(json_object *node)
{
    double matrix[16];
    if (read_numbers(node, "matrix", matrix, 16))
        return lumat_transform_of_matrix(matrix);
    double scale[3] = {1, 1, 1};
    double quaternion[4] = {0, 0, 0, 1};
    double shift[3] = {0};
    read_numbers(node, "scale", scale, 3);
    read_numbers(node, "rotation", quaternion, 4);
    read_numbers(node, "translation", shift, 3);
    return lumat_transform_of_parts(scale, quaternion, shift);
}

static int64_t child_of(json_object *node, size_t which)
{
    return lumat_model_whole(lumat_model_element(node, "children", (int64_t)which), -1);
}

static void read_node(gltf_reader *r, int64_t index, transform parent, unsigned depth)
{
    json_object *node = lumat_model_element(r->root, "nodes", index);
    if (!node || r->states[index] == VISITED) {
        BAD_MODEL(r->builder, "/nodes/%lld is missing, or has two parents", (long long)index);
        return;
    }
    r->states[index] = VISITED;
    const transform place = transform_then(transform_of(node), parent);
    const transform unmoved = NO_TRANSFORM;
    json_object *mesh = lumat_model_element(r->root, "meshes", index_member(node, "mesh"));
    for (size_t i = 0; i < lumat_model_count(mesh, "primitives") && is_sound(r); i++)
        read_primitive(r, lumat_model_element(mesh, "primitives", (int64_t)i),
                       lumat_model_member(node, "skin") ? &unmoved : &place);
    for (size_t i = 0; i < lumat_model_count(node, "children"); i++)
        if (lumat_may_nest(r->builder, depth + 1))
            read_node(r, child_of(node, i), place, depth + 1);
}

static void read_nodes(gltf_reader *r)
{
    int64_t count = (int64_t)lumat_model_count(r->root, "nodes");
    r->states = calloc((size_t)count + 1, 1);
    if (!builder_has_room(r->builder, r->states != NULL))
        return;
    for (int64_t i = 0; i < count; i++) {
        json_object *node = lumat_model_element(r->root, "nodes", i);
        for (size_t j = 0; j < lumat_model_count(node, "children"); j++)
            if (child_of(node, j) >= 0 && child_of(node, j) < count)
                r->states[child_of(node, j)] = CHILD;
    }
    for (int64_t i = 0; i < count && is_sound(r); i++)
        if (r->states[i] == PARENTLESS)
            read_node(r, i, NO_TRANSFORM, 1);
}

void lumat_read_gltf(mesh_builder *b, const uint8_t *data, size_t size)
{
    gltf_reader r = {.builder = b};
    glb_chunks chunks;
    b->status = lumat_gltf_split((byte_span){data, size}, &chunks, &b->error);
    if (b->status == LUMAT_OK)
        b->status = lumat_json_parse_within(chunks.json.data, chunks.json.size, DEFAULT_JSON_DEPTH,
                                            LUMAT_MAX_MODEL_BYTES, &r.root, NULL, &b->error);
    if (b->status != LUMAT_OK)
        return;
    check_loadable(&r);
    r.bin = chunks.bin;
    size_t count = lumat_model_count(r.root, "buffers");
    r.buffers = calloc(count + 1, sizeof *r.buffers);
    for (; builder_has_room(b, r.buffers != NULL) && r.buffer_count < count; r.buffer_count++)
        r.buffers[r.buffer_count] = read_buffer(&r, r.buffer_count);
    read_nodes(&r);
    for (size_t i = 0; r.buffers && i < r.buffer_count; i++)
        if (r.buffers[i].data != r.bin.data)
            free((void *)r.buffers[i].data);
    free(r.buffers);
    free(r.states);
    json_object_put(r.root);
}
