/* export --game: one object for each node. Nodes share their materials and their shapes. */
#include "cli/game_nodes.h"
#include "game/cube.h"

#include <stdlib.h>
#include <string.h>

/* An overlay is a slightly larger cube, since glTF has no second layer. */
#define OVERLAY_SIDE 1.002

typedef struct shape {
    cube_shape key;
    cube_face faces[LUMAT_FACE_COUNT];
    struct shape *next;
} shape;

typedef struct scene {
    const cli_session *session;
    uint64_t frame;
    cli_nodes nodes;
    lumat_export_material *materials;
    const char **origins;
    size_t material_count, material_capacity, origin_capacity;
    index_map by_name, by_look;
    shape *shapes;
} scene;

static void note_size(void *user, const lumat_step *step)
{
    *(lumat_image *)user = (lumat_image){NULL, step->width, step->height};
}

static lumat_frames frames_of(const scene *s, const cli_node_layer *layer)
{
    const lumat_tile *tile = layer->tile;
    if (tile->animation == LUMAT_SHEET_2D)
        return (lumat_frames){MAX(tile->across, 1), MAX(tile->down, 1)};
    lumat_image size = {0};
    if (tile->animation == LUMAT_VERTICAL_FRAMES)
        lumat_explain(s->session->context, layer->expression, strlen(layer->expression), NULL,
                      note_size, &size);
    return size.width ? lumat_vertical_frames(size.width, size.height, tile->across, tile->down)
                      : (lumat_frames){0};
}

/* The expression, and whatever tells this material from another of the same expression. */
static const char *name_for(scene *s, const lumat_export_material *m)
{
    const char *name = m->expression;
    if (m->tinted)
        name = cli_keep_string(
            &s->nodes, lumat_printed("%s #%02x%02x%02x", name, m->tint.r, m->tint.g, m->tint.b));
    size_t earlier = lumat_map_get(&s->by_name, name, strlen(name));
    size_t number = earlier == NOT_IN_MAP ? 1 : earlier + 1;
    cli_need(lumat_map_set(&s->by_name, name, strlen(name), number) ? s : NULL);
    return number == 1 ? name : cli_keep_string(&s->nodes, lumat_printed("%s (%zu)", name, number));
}

static size_t material_for(scene *s, const cli_node *node, const cli_node_layer *layer)
{
    lumat_colour tint = layer->tint;
    lumat_export_material m = {.expression = layer->expression,
                               .tinted = (tint.r & tint.g & tint.b) != 255,
                               .tint = tint,
                               .frames = frames_of(s, layer),
                               .alpha_mode = layer->alpha,
                               .double_sided = strncmp(node->item->drawtype, "allfaces", 8) == 0};
    if (m.frames.rows && s->frame != CLI_WHOLE_STRIP)
        m.frame = (uint32_t)(s->frame % ((uint64_t)m.frames.columns * m.frames.rows));
    char *look =
        cli_need(lumat_printed("%u,%u,%u %ux%u %d %d %s", tint.r, tint.g, tint.b, m.frames.columns,
                               m.frames.rows, (int)m.alpha_mode, m.double_sided, m.expression));
    size_t index = lumat_map_get(&s->by_look, look, strlen(look));
    if (index != NOT_IN_MAP) {
        free(look);
        return index;
    }
    m.name = name_for(s, &m);
    bool kept = GROW(s->materials, s->material_count, s->material_capacity) &&
                GROW(s->origins, s->material_count, s->origin_capacity) &&
                lumat_map_set(&s->by_look, look, strlen(look), s->material_count);
    cli_need(kept ? s : NULL);
    cli_keep_string(&s->nodes, look);
    s->materials[s->material_count] = m;
    s->origins[s->material_count] = node->item->name;
    return s->material_count++;
}

static const shape *shape_for(scene *s, const lumat_item *node, double side)
{
    double chamfer = lumat_item_property(node, LUMAT_CHAMFER).value;
    double profile = lumat_item_property(node, LUMAT_CHAMFER_PROFILE).value;
    cube_shape key = {side, chamfer,
                      chamfer > 0 && profile > 0 ? (lumat_profile)profile : LUMAT_FLAT};
    for (const shape *known = s->shapes; known; known = known->next)
        if (known->key.side == side && known->key.chamfer == chamfer &&
            known->key.profile == key.profile)
            return known;
    shape *fresh = cli_need(malloc(sizeof *fresh));
    fresh->key = key;
    fresh->next = s->shapes;
    for (int face = 0; face < LUMAT_FACE_COUNT; face++)
        lumat_chamfered_face(key, (lumat_slot)face, &fresh->faces[face]);
    return s->shapes = fresh;
}

/* As lumat.get_material() gives it. */
static json_object *property_as_json(lumat_property property, double value)
{
    if (value == 0)
        return json_object_new_boolean(false);
    return property == LUMAT_CHAMFER_PROFILE
               ? lumat_json_text(lumat_profile_name((lumat_profile)value))
               : lumat_json_short_number(value);
}

static const char *extras_of(scene *s, const cli_node *node)
{
    const lumat_item *item = node->item;
    json_object *extras = cli_need(json_object_new_object());
    json_object_object_add(extras, "mod", lumat_json_text(item->mod));
    json_object_object_add(extras, "drawtype", lumat_json_text(item->drawtype));
    if (!node->is_cube)
        json_object_object_add(extras, "shown_as_cube", json_object_new_boolean(true));
    if (lumat_item_uses_palette(item))
        json_object_object_add(extras, "param2", json_object_new_int(s->nodes.param2));
    if (item->waving)
        json_object_object_add(extras, "waving", json_object_new_uint64(item->waving));
    if (item->light_source)
        json_object_object_add(extras, "light_source", json_object_new_uint64(item->light_source));
    for (lumat_property p = LUMAT_CHAMFER; p <= LUMAT_DISPLACE; p++) {
        lumat_setting setting = lumat_item_property(item, p);
        if (setting.is_set)
            json_object_object_add(extras, lumat_property_name(p),
                                   property_as_json(p, setting.value));
    }
    const char *text = cli_need((void *)json_object_to_json_string_ext(extras, JSON_ONE_LINE));
    text = cli_keep_string(&s->nodes, strdup(text));
    json_object_put(extras);
    return text;
}

static lumat_export_object object_for(scene *s, const cli_node *node,
                                      lumat_export_primitive *primitives)
{
    lumat_export_object object = {node->item->name, extras_of(s, node), .primitives = primitives};
    for (int slot = 0; slot < CLI_NODE_LAYERS; slot++) {
        if (!node->layers[slot].expression)
            continue;
        const shape *cube = shape_for(s, node->item, slot < LUMAT_OVERLAY ? 1 : OVERLAY_SIDE);
        const cube_face *face = &cube->faces[slot % LUMAT_FACE_COUNT];
        primitives[object.primitive_count++] =
            (lumat_export_primitive){.positions = (const float *)face->positions,
                                     .normals = (const float *)face->normals,
                                     .tangents = (const float *)face->tangents,
                                     .uvs = (const float *)face->uvs,
                                     .vertex_count = face->vertex_count,
                                     .indices = face->indices,
                                     .index_count = face->index_count,
                                     .material = material_for(s, node, &node->layers[slot])};
    }
    return object;
}

static int export_scene(scene *s, const cli_export_settings *settings)
{
    size_t count = s->nodes.count;
    lumat_export_object *objects = cli_need(calloc(count, sizeof *objects));
    lumat_export_primitive *primitives =
        cli_need(calloc(count, CLI_NODE_LAYERS * sizeof *primitives));
    for (size_t i = 0; i < count; i++)
        objects[i] = object_for(s, &s->nodes.items[i], primitives + i * CLI_NODE_LAYERS);
    const cli_export_scene all = {s->materials, s->material_count, objects, count,
                                  NULL,         s->origins};
    int code = cli_export(s->session, &all, settings);
    free(primitives);
    free(objects);
    return code;
}

int cli_export_nodes(const cli_session *session, const cli_export_settings *settings)
{
    scene s = {session, .frame = settings->frame};
    int code = cli_gather_nodes(session, &s.nodes);
    if (code == EXIT_OK)
        code = export_scene(&s, settings);
    while (s.shapes) {
        shape *next = s.shapes->next;
        free(s.shapes);
        s.shapes = next;
    }
    free(s.materials);
    free((void *)s.origins);
    lumat_map_free(&s.by_name);
    lumat_map_free(&s.by_look);
    cli_free_nodes(&s.nodes);
    return s.nodes.incomplete ? EXIT_BAD_INPUT : code;
}
