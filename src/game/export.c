/* A game's nodes as glTF: one object for each node. Nodes share their materials and meshes. */
#include "core/context.h"
#include "game/shaper.h"
#include "game/uses.h"
#include "gltf/common.h"

#include <stdlib.h>
#include <string.h>

typedef struct node_scene {
    lumat_node_export what;
    lumat_export settings;
    lumat_shaper *shaper; /* It also keeps the scene's strings and primitives. */
    /* These three have room for every layer of every surface. */
    lumat_export_material *materials;
    uint8_t *clamps;
    const lumat_item **users;
    size_t material_count;
    index_map by_name, by_look, meshes;
    bool out_of_memory;
} node_scene;

/* Takes over a new string. It is empty when memory has run out. */
static const char *kept(node_scene *s, char *text)
{
    const char *ours = lumat_shaper_keep(s->shaper, text);
    s->out_of_memory |= !ours;
    return ours ? ours : "";
}

static void note_size(void *user, const lumat_step *step)
{
    *(lumat_image *)user = (lumat_image){NULL, step->width, step->height};
}

static lumat_frames frames_of(node_scene *s, const lumat_shape_layer *layer)
{
    const lumat_tile *tile = layer->tile;
    lumat_image size = {0};
    if (tile->animation == LUMAT_VERTICAL_FRAMES)
        s->out_of_memory |=
            lumat_explain(s->settings.context, layer->expression, strlen(layer->expression), NULL,
                          note_size, &size) == LUMAT_NO_MEMORY;
    return size.width || tile->animation == LUMAT_SHEET_2D
               ? lumat_tile_frames(tile, size.width, size.height)
               : (lumat_frames){0};
}

/* The expression, and whatever tells this material from another of the same expression. */
static const char *name_for(node_scene *s, const lumat_export_material *m)
{
    const char *name = m->expression;
    if (m->tinted)
        name = kept(s, lumat_printed("%s #%02x%02x%02x", name, m->tint.r, m->tint.g, m->tint.b));
    size_t earlier = lumat_map_get(&s->by_name, name, strlen(name));
    size_t number = earlier == NOT_IN_MAP ? 1 : earlier + 1;
    s->out_of_memory |= !lumat_map_set(&s->by_name, name, strlen(name), number);
    return number == 1 ? name : kept(s, lumat_printed("%s (%zu)", name, number));
}

static size_t material_for(node_scene *s, const lumat_item *node, const lumat_shape_layer *layer,
                           bool double_sided)
{
    lumat_colour tint = layer->tint;
    lumat_export_material m = {.expression = layer->expression,
                               .tinted = (tint.r & tint.g & tint.b) != 255,
                               .tint = tint,
                               .frames = frames_of(s, layer),
                               .alpha_mode = layer->alpha,
                               .double_sided = double_sided};
    uint8_t clamp = (layer->clamp_u ? LUMAT_CLAMP_U : 0) | (layer->clamp_v ? LUMAT_CLAMP_V : 0);
    if (m.frames.rows)
        m.frame = (uint32_t)(s->what.frame % ((uint64_t)m.frames.columns * m.frames.rows));
    char *fresh =
        lumat_printed("%u,%u,%u %ux%u %d %d %u %s", tint.r, tint.g, tint.b, m.frames.columns,
                      m.frames.rows, (int)m.alpha_mode, double_sided, clamp, m.expression);
    size_t index = fresh ? lumat_map_get(&s->by_look, fresh, strlen(fresh)) : NOT_IN_MAP;
    if (index != NOT_IN_MAP) {
        free(fresh);
        return index;
    }
    const char *look = kept(s, fresh);
    s->out_of_memory |= !lumat_map_set(&s->by_look, look, strlen(look), s->material_count);
    m.name = name_for(s, &m);
    s->materials[s->material_count] = m;
    s->clamps[s->material_count] = clamp;
    s->users[s->material_count] = node;
    return s->material_count++;
}

/* As lumat.get_material() gives it. */
static void print_property(buffer *out, lumat_property property, double value)
{
    lumat_buffer_print(out, ",\"%s\":", lumat_property_name(property));
    if (value == 0) {
        lumat_buffer_print(out, "false");
    } else if (property == LUMAT_CHAMFER_PROFILE) {
        lumat_buffer_add_json(out, lumat_profile_name((lumat_profile)value));
    } else {
        json_object *number = lumat_json_short_number(value);
        const char *text = number ? json_object_to_json_string(number) : NULL;
        out->failed |= !text;
        lumat_buffer_print(out, "%s", text ? text : "");
        json_object_put(number);
    }
}

static const char *extras_of(node_scene *s, const lumat_shape *shape)
{
    const lumat_item *node = shape->node;
    buffer out = {0};
    lumat_buffer_print(&out, "{\"mod\":");
    lumat_buffer_add_json(&out, node->mod);
    lumat_buffer_print(&out, ",\"drawtype\":");
    lumat_buffer_add_json(&out, node->drawtype);
    if (shape->is_stand_in)
        lumat_buffer_print(&out, ",\"shown_as_cube\":true");
    if (lumat_item_uses_palette(node) || lumat_pose(node->paramtype2, 0).kind != PARAM2_OTHER)
        lumat_buffer_print(&out, ",\"param2\":%u", shape->param2);
    if (node->waving)
        lumat_buffer_print(&out, ",\"waving\":%u", node->waving);
    if (node->light_source)
        lumat_buffer_print(&out, ",\"light_source\":%u", node->light_source);
    for (lumat_property p = LUMAT_CHAMFER; p <= LUMAT_DISPLACE; p++) {
        lumat_setting setting = lumat_item_property(node, p);
        if (setting.is_set)
            print_property(&out, p, setting.value);
    }
    lumat_buffer_add(&out, "}", 1);
    s->out_of_memory |= out.failed;
    return kept(s, out.data);
}

static lumat_export_primitive primitive_of(const lumat_mesh_part *part, size_t material)
{
    return (lumat_export_primitive){part->positions,    part->normals, part->tangents,    part->uvs,
                                    part->vertex_count, part->indices, part->index_count, material};
}

/* Where both sides are drawn, each has its own one-sided copy, or the tile would hide one. */
static size_t add_overlay(node_scene *s, const lumat_shape *shape, const lumat_surface *surface,
                          lumat_export_primitive *out)
{
    const lumat_mesh *lifted = lumat_shaper_lifted(s->shaper, surface->part, surface->double_sided);
    s->out_of_memory |= !lifted;
    if (!lifted || !lifted->part_count)
        return 0;
    *out = primitive_of(lifted->parts, material_for(s, shape->node, &surface->layers[1], false));
    return 1;
}

static lumat_export_object object_for(node_scene *s, const lumat_shape *shape,
                                      lumat_export_primitive *primitives)
{
    const lumat_surface *end = shape->surfaces + shape->surface_count;
    size_t count = 0;
    for (const lumat_surface *f = shape->surfaces; f < end; f++)
        primitives[count++] =
            primitive_of(f->part, material_for(s, shape->node, &f->layers[0], f->double_sided));
    for (const lumat_surface *f = shape->surfaces; f < end; f++)
        if (f->layers[1].expression)
            count += add_overlay(s, shape, f, primitives + count);
    s->out_of_memory |= !lumat_map_set(&s->meshes, &shape->mesh, sizeof(lumat_mesh *), 0);
    return (lumat_export_object){shape->node->name, extras_of(s, shape), primitives, count};
}

static void *kept_array(node_scene *s, size_t count, size_t size)
{
    void *array = lumat_shaper_keep(s->shaper, calloc(count, size));
    s->out_of_memory |= !array;
    return array;
}

static void plan_scene(node_scene *s, const lumat_shape_list *shapes)
{
    size_t layers = 0;
    for (size_t i = 0; i < shapes->count; i++)
        for (size_t j = 0; j < shapes->items[i]->surface_count; j++)
            layers += shapes->items[i]->surfaces[j].layers[1].expression ? 2 : 1;
    lumat_export_object *objects = kept_array(s, shapes->count, sizeof *objects);
    lumat_export_primitive *primitives = kept_array(s, layers + 1, sizeof *primitives);
    s->materials = kept_array(s, layers + 1, sizeof *s->materials);
    s->clamps = kept_array(s, layers + 1, 1);
    s->users = kept_array(s, layers + 1, sizeof(lumat_item *));
    for (size_t i = 0; i < shapes->count && !s->out_of_memory; i++) {
        objects[i] = object_for(s, shapes->items[i], primitives);
        primitives += objects[i].primitive_count;
    }
    s->settings.struct_size = sizeof s->settings;
    s->settings.materials = s->materials;
    s->settings.clamps = s->clamps;
    s->settings.material_count = s->material_count;
    s->settings.objects = objects;
    s->settings.object_count = shapes->count;
}

static lumat_status make_shapes(node_scene *s, const lumat_reporter *reporter,
                                lumat_shape_list *out, lumat_error *error)
{
    const lumat_shaper_options options = {sizeof options,      s->what.game, s->settings.sources,
                                          s->settings.context, reporter,     s->settings.lenient};
    item_list all = {0};
    bool is_listed = s->what.nodes || lumat_list_items(s->what.game, &all);
    size_t count = s->what.nodes ? s->what.node_count : all.count;
    uint8_t *param2 = malloc(count + 1);
    lumat_status status =
        is_listed && param2 && lumat_shaper_create(&options, &s->shaper) == LUMAT_OK
            ? lumat_node_shapes(s->shaper, s->what.nodes ? s->what.nodes : all.items,
                                memset(param2, s->what.param2, count), count, out, error)
            : OUT_OF_MEMORY(error);
    free(param2);
    free(all.items);
    return status == LUMAT_OK && !out->count
               ? FAIL(error, LUMAT_NO_IMAGE, "there is no node to show")
               : status;
}

lumat_status lumat_export_nodes(const lumat_node_export *what, lumat_sink *sink, const char *name,
                                const lumat_gltf_options *options, lumat_node_totals *totals,
                                lumat_error *error)
{
    node_scene s = {0};
    if (!what || !lumat_copy_options(&s.what, sizeof s.what, what) || !s.what.game ||
        !s.what.settings || !lumat_copy_options(&s.settings, sizeof s.settings, s.what.settings) ||
        !s.settings.context || !s.settings.sources)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "an export needs a game, a context and sources");
    lumat_gltf_options settled;
    lumat_shape_list shapes = {0};
    lumat_status status = lumat_gltf_settle(options, &settled, error);
    if (status == LUMAT_OK)
        status = make_shapes(&s, settled.reporter, &shapes, error);
    if (status == LUMAT_OK)
        plan_scene(&s, &shapes);
    if (s.out_of_memory)
        status = OUT_OF_MEMORY(error);
    if (status == LUMAT_OK && s.what.planned)
        s.what.planned(s.settings.user, s.materials, s.users, s.material_count);
    if (status == LUMAT_OK)
        status = lumat_gltf_export_to(&s.settings, sink, name, options, error);
    if (totals)
        *totals = (lumat_node_totals){shapes.count, s.meshes.count, shapes.errors};
    lumat_map_free(&s.by_name);
    lumat_map_free(&s.by_look);
    lumat_map_free(&s.meshes);
    lumat_shaper_destroy(s.shaper);
    return status;
}
