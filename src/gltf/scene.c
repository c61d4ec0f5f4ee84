/* Cubes, planes or the caller's objects, in a grid that faces +Z and reads like a page. */
#include "gltf/writer.h"

#include <lumat/mesh.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FACES = 6, CORNERS = 4 };

#define LEAST_CELL 1.5F
#define LEAST_GAP 0.25F

typedef struct shape {
    float positions[FACES * CORNERS][3], normals[FACES * CORNERS][3];
    float tangents[FACES * CORNERS][4], uvs[FACES * CORNERS][2];
    uint32_t indices[FACES * 6];
} shape;

/* Seen from outside, each face shows its image upright and unmirrored, so every tangent's sign is
 * +1. A plane is the front face, through the origin. */
static lumat_export_primitive build_shape(shape *s, bool is_cube)
{
    static const uint32_t tiles[FACES] = {5, 4, 2, 3, 0, 1};
    static const float uvs[CORNERS][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const uint32_t triangles[6] = {0, 1, 2, 0, 2, 3};
    size_t count = is_cube ? FACES : 1;
    for (size_t i = 0; i < count * CORNERS; i++) {
        const float *uv = uvs[i % CORNERS];
        const lumat_face *face = lumat_cube_face(tiles[i / CORNERS]);
        for (int axis = 0; axis < 3; axis++) {
            s->positions[i][axis] = face->out[axis] * (is_cube ? 0.5F : 0) +
                                    face->right[axis] * (uv[0] - 0.5F) +
                                    face->up[axis] * (0.5F - uv[1]);
            s->normals[i][axis] = face->out[axis];
            s->tangents[i][axis] = face->right[axis];
        }
        s->tangents[i][3] = 1;
        memcpy(s->uvs[i], uv, sizeof s->uvs[i]);
    }
    for (uint32_t i = 0; i < count * 6; i++)
        s->indices[i] = i / 6 * CORNERS + triangles[i % 6];
    return (lumat_export_primitive){
        (float *)s->positions, (float *)s->normals, (float *)s->tangents,    (float *)s->uvs,
        count * CORNERS,       s->indices,          .index_count = count * 6};
}

static bool all_finite(const float *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return values != NULL;
}

static bool is_sound(const lumat_export_primitive *p, size_t material_count)
{
    size_t count = p->vertex_count;
    if (!p->indices || !p->index_count || p->index_count % 3 || p->material >= material_count)
        return false;
    for (size_t i = 0; i < p->index_count; i++)
        if (p->indices[i] >= count)
            return false;
    return all_finite(p->positions, count * 3) && all_finite(p->normals, count * 3) &&
           all_finite(p->tangents, count * 4) && all_finite(p->uvs, count * 2);
}

static json_object *parse_extras(const char *text)
{
    json_object *extras = NULL;
    lumat_json_parse(text, strlen(text), DEFAULT_JSON_DEPTH, &extras, NULL, NULL);
    return extras;
}

lumat_status lumat_check_objects(const lumat_export *what, lumat_error *error)
{
    for (size_t i = 0; i < what->object_count; i++) {
        const lumat_export_object *object = &what->objects[i];
        json_object *extras = object->extras ? parse_extras(object->extras) : NULL;
        bool sound = !object->extras || json_object_is_type(extras, json_type_object);
        json_object_put(extras);
        for (size_t j = 0; j < object->primitive_count && sound; j++)
            sound = is_sound(&object->primitives[j], what->material_count);
        if (!sound)
            return FAIL(error, LUMAT_BAD_ARGUMENT,
                        "object %zu has a bad index, number or triangle, or extras that are not a "
                        "JSON object",
                        i);
    }
    return LUMAT_OK;
}

/* A column or a row of the grid. */
typedef struct lane {
    float size, middle;
} lane;

typedef struct layout {
    gltf_writer *writer;
    const placed_material *placed;
    size_t columns, rows;
    lane *lanes; /* The columns, then the rows. */
    /* JSON that has been made: a primitive's geometry, or a mesh's primitives. */
    char **texts;
    size_t text_count, text_capacity;
    index_map texts_by_geometry, meshes_by_text;
    bool out_of_memory;
} layout;

static bool is_shown(const layout *l, const lumat_export_object *object)
{
    for (size_t i = 0; i < object->primitive_count; i++)
        if (l->placed[object->primitives[i].material].index != NO_INDEX)
            return true;
    return false;
}

static buffer *start_named(gltf_writer *w, int list, const char *name, size_t *index)
{
    buffer *out = lumat_writer_next(w, list, index);
    lumat_buffer_print(out, "{\"name\":");
    lumat_print_string(out, name ? name : "");
    return out;
}

/* Takes over a new string. */
static bool keep_text(layout *l, char *text)
{
    bool is_kept = text && GROW(l->texts, l->text_count, l->text_capacity);
    if (is_kept)
        l->texts[l->text_count++] = text;
    else
        free(text);
    l->out_of_memory |= !is_kept;
    return is_kept;
}

/* Objects often share their arrays, which then need not be hashed again. */
static const char *geometry_of(layout *l, const lumat_export_primitive *p)
{
    const size_t key_size = offsetof(lumat_export_primitive, material);
    size_t known = lumat_map_get(&l->texts_by_geometry, p, key_size);
    if (known < l->text_count)
        return l->texts[known];
    gltf_writer *w = l->writer;
    size_t positions = lumat_writer_vertices(w, p->positions, p->vertex_count, 3, true);
    size_t normals = lumat_writer_vertices(w, p->normals, p->vertex_count, 3, false);
    size_t tangents = lumat_writer_vertices(w, p->tangents, p->vertex_count, 4, false);
    size_t uvs = lumat_writer_vertices(w, p->uvs, p->vertex_count, 2, false);
    if (!keep_text(l,
                   lumat_printed("\"attributes\":{\"POSITION\":%zu,\"NORMAL\":%zu,\"TANGENT\":%zu,"
                                 "\"TEXCOORD_0\":%zu},\"indices\":%zu",
                                 positions, normals, tangents, uvs,
                                 lumat_writer_indices(w, p->indices, p->index_count))))
        return "";
    l->out_of_memory |= !lumat_map_set(&l->texts_by_geometry, p, key_size, l->text_count - 1);
    return l->texts[l->text_count - 1];
}

/* Objects that look the same share a mesh, which is named after the first. */
static size_t add_mesh(layout *l, const lumat_export_object *object)
{
    buffer text = {0};
    for (size_t i = 0; i < object->primitive_count; i++) {
        const lumat_export_primitive *p = &object->primitives[i];
        if (l->placed[p->material].index != NO_INDEX)
            lumat_buffer_print(&text, "%s{%s,\"material\":%zu}", text.size ? "," : "",
                               geometry_of(l, p), l->placed[p->material].index);
    }
    l->out_of_memory |= text.failed;
    size_t index = text.failed ? 0 : lumat_map_get(&l->meshes_by_text, text.data, text.size);
    if (index != NOT_IN_MAP) {
        free(text.data);
    } else if (keep_text(l, text.data)) {
        buffer *out = start_named(l->writer, LIST_MESHES, object->name, &index);
        lumat_buffer_print(out, ",\"primitives\":[%s]}", text.data);
        l->out_of_memory |= !lumat_map_set(&l->meshes_by_text, text.data, text.size, index);
    }
    return index;
}

static void add_node(layout *l, const lumat_export_object *object, float aspect)
{
    size_t mesh = add_mesh(l, object);
    size_t index = 0;
    buffer *out = start_named(l->writer, LIST_NODES, object->name, &index);
    const float translation[3] = {l->lanes[index % l->columns].middle,
                                  0 - l->lanes[l->columns + index / l->columns].middle, 0};
    lumat_buffer_print(out, ",\"mesh\":%zu,\"translation\":", mesh);
    lumat_print_numbers(out, translation, 3);
    if (aspect != 1) {
        lumat_buffer_print(out, ",\"scale\":");
        lumat_print_numbers(out, (float[3]){MIN(aspect, 1), MIN(1 / aspect, 1), 1}, 3);
    }
    if (object->extras) {
        json_object *extras = parse_extras(object->extras);
        lumat_buffer_print(out, ",\"extras\":");
        lumat_print_json(out, extras, JSON_ONE_LINE);
        json_object_put(extras);
    }
    lumat_buffer_add(out, "}", 1);
}

static void add_shapes(layout *l, const lumat_export *what)
{
    shape geometry;
    lumat_export_primitive primitive = build_shape(&geometry, what->shape == LUMAT_EXPORT_CUBE);
    for (size_t i = 0; i < what->material_count; i++) {
        const lumat_export_material *m = &what->materials[i];
        const lumat_export_object object = {m->name ? m->name : m->expression, NULL, &primitive, 1};
        primitive.material = i;
        if (is_shown(l, &object))
            add_node(l, &object, what->shape == LUMAT_EXPORT_PLANE ? l->placed[i].aspect : 1);
    }
}

static void widen_lanes(layout *l, const lumat_export_object *object, size_t index)
{
    lane *lanes[2] = {&l->lanes[index % l->columns], &l->lanes[l->columns + index / l->columns]};
    for (size_t i = 0; i < object->primitive_count; i++) {
        const lumat_export_primitive *p = &object->primitives[i];
        for (size_t j = 0; j < p->vertex_count * 2; j++) {
            float reach = MIN(fabsf(p->positions[j / 2 * 3 + j % 2]), 1e6F);
            lanes[j % 2]->size = MAX(lanes[j % 2]->size, 2 * reach + LEAST_GAP);
        }
    }
}

static void centre_lanes(lane *lanes, size_t count)
{
    float total = 0;
    for (size_t i = 0; i < count; i++) {
        lanes[i].size = MAX(lanes[i].size, LEAST_CELL);
        lanes[i].middle = total + lanes[i].size / 2;
        total += lanes[i].size;
    }
    for (size_t i = 0; i < count; i++)
        lanes[i].middle -= total / 2;
}

static void add_grid(layout *l, const lumat_export *what, size_t count)
{
    for (size_t i = 0, shown = 0; i < what->object_count; i++)
        if (is_shown(l, &what->objects[i]))
            widen_lanes(l, &what->objects[i], shown++);
    centre_lanes(l->lanes, l->columns);
    centre_lanes(l->lanes + l->columns, l->rows);
    if (!what->object_count)
        add_shapes(l, what);
    for (size_t i = 0; i < what->object_count; i++)
        if (is_shown(l, &what->objects[i]))
            add_node(l, &what->objects[i], 1);
    buffer *out = lumat_writer_next(l->writer, LIST_SCENES, NULL);
    for (size_t i = 0; i < count; i++)
        lumat_buffer_print(out, "%s%zu", i ? "," : "{\"nodes\":[", i);
    lumat_buffer_print(out, "]}");
}

void lumat_writer_scene(gltf_writer *w, const lumat_export *what, const placed_material *placed)
{
    layout l = {w, placed, .columns = 1};
    bool shapes = !what->object_count && what->shape != LUMAT_EXPORT_NO_SHAPE;
    size_t count = shapes ? w->counts[LIST_MATERIALS] : 0;
    for (size_t i = 0; i < what->object_count; i++)
        count += is_shown(&l, &what->objects[i]);
    if (!count)
        return;
    while (l.columns * l.columns < count)
        l.columns++;
    l.rows = (size_t)divide_up(count, l.columns);
    l.lanes = calloc(l.columns + l.rows, sizeof *l.lanes);
    if (l.lanes)
        add_grid(&l, what, count);
    if ((!l.lanes || l.out_of_memory) && w->faults.status == LUMAT_OK)
        w->faults.status = OUT_OF_MEMORY(&w->faults.error);
    for (size_t i = 0; i < l.text_count; i++)
        free(l.texts[i]);
    free(l.texts);
    free(l.lanes);
    lumat_map_free(&l.texts_by_geometry);
    lumat_map_free(&l.meshes_by_text);
}
