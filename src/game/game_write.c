/* Writes game.json, one definition a line, so that two scans can be compared with diff. */
#include "game/game.h"

#include "store/sink.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add(buffer *out, const char *text)
{
    lumat_buffer_add(out, text, strlen(text));
}

static void add_value(buffer *out, json_object *value)
{
    const char *text = value ? json_object_to_json_string_ext(value, JSON_ONE_LINE) : NULL;
    out->failed |= !text;
    add(out, text ? text : "");
    json_object_put(value);
}

void lumat_buffer_add_json(buffer *out, const char *text)
{
    add_value(out, lumat_json_text(text));
}

json_object *lumat_json_short_number(double value)
{
    char text[48];
    (void)snprintf(text, sizeof text, "%.14g", value);
    /* The host's locale chooses the decimal point. */
    char *point = text + strspn(text, "+-0123456789e");
    size_t width = strcspn(point, "0123456789");
    if (width) {
        *point = '.';
        memmove(point + 1, point + width, strlen(point + width) + 1);
    }
    return json_object_new_double_s(value, text);
}

/* Starts a member that is not its object's first. */
static void add_key(buffer *out, const char *key)
{
    lumat_buffer_print(out, ", \"%s\": ", key);
}

static void add_text(buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    add_key(out, key);
    lumat_buffer_add_json(out, text);
}

static void add_unless_zero(buffer *out, const char *key, uint32_t number)
{
    if (number)
        lumat_buffer_print(out, ", \"%s\": %u", key, number);
}

static void add_colour(buffer *out, lumat_colour c)
{
    lumat_buffer_print(out, ", \"color\": \"#%02x%02x%02x%02x\"", c.r, c.g, c.b, c.a);
}

static void add_strings(buffer *out, const char *key, const char *const *strings, size_t count)
{
    if (!count)
        return;
    add_key(out, key);
    for (size_t i = 0; i < count; i++) {
        add(out, i ? ", " : "[");
        lumat_buffer_add_json(out, strings[i]);
    }
    add(out, "]");
}

static void add_switch(buffer *out, const char *key, lumat_switch value)
{
    if (value != LUMAT_NOT_GIVEN)
        lumat_buffer_print(out, ", \"%s\": %s", key, value == LUMAT_ON ? "true" : "false");
}

static bool has_settings(const lumat_tile *tile)
{
    return tile->has_colour || tile->align_style || tile->animation != LUMAT_STILL ||
           tile->backface_culling || tile->tileable_horizontal || tile->tileable_vertical;
}

static void add_tile(buffer *out, const lumat_tile *tile)
{
    bool is_plain = !has_settings(tile);
    add(out, is_plain ? "" : "{\"name\": ");
    lumat_buffer_add_json(out, tile->expression);
    if (tile->has_colour)
        add_colour(out, tile->colour);
    add_text(out, "align_style", tile->align_style);
    add_unless_zero(out, "scale", tile->scale);
    if (tile->animation != LUMAT_STILL) {
        const animation_fields *fields = &lumat_animation_fields[tile->animation];
        lumat_buffer_print(out, ", \"animation\": {\"type\": \"%s\", \"%s\": %u, \"%s\": %u",
                           fields->type, fields->across, tile->across, fields->down, tile->down);
        add_key(out, fields->seconds);
        add_value(out, lumat_json_short_number(tile->seconds));
        add(out, "}");
    }
    add_switch(out, "backface_culling", tile->backface_culling);
    add_switch(out, "tileable_horizontal", tile->tileable_horizontal);
    add_switch(out, "tileable_vertical", tile->tileable_vertical);
    add(out, is_plain ? "" : "}");
}

static void add_tiles(buffer *out, const char *key, const lumat_tile **tiles, size_t count)
{
    add_key(out, key);
    add(out, "[");
    for (size_t i = 0; i < count; i++) {
        add(out, i ? ", " : "");
        add_tile(out, tiles[i]);
    }
    add(out, "]");
}

static bool is_blank(const lumat_tile *tile)
{
    return !tile->expression[0] && !has_settings(tile);
}

static void add_boxes(buffer *out, const char *key, lumat_boxes boxes)
{
    if (!boxes.count)
        return;
    add_key(out, key);
    for (size_t i = 0; i < boxes.count; i++) {
        add(out, i ? "], [" : "[[");
        for (size_t j = 0; j < 6; j++) {
            add(out, j ? ", " : "");
            const double *corner = j < 3 ? boxes.items[i].low : boxes.items[i].high;
            add_value(out, lumat_json_short_number(corner[j % 3]));
        }
    }
    add(out, "]]");
}

static void add_shape(buffer *out, const lumat_item *node)
{
    if (node->node_box) {
        lumat_buffer_print(out, ", \"node_box\": {\"type\": \"%s\"",
                           lumat_box_type_names[node->node_box->type]);
        for (size_t i = 0; i < LUMAT_BOX_FIELD_COUNT; i++)
            add_boxes(out, lumat_box_field_names[i], node->node_box->fields[i]);
        add(out, "}");
    }
    add_text(out, "mesh", node->mesh);
    if (node->visual_scale != 1) {
        add_key(out, "visual_scale");
        add_value(out, lumat_json_short_number(node->visual_scale));
    }
    add_unless_zero(out, "leveled", node->leveled);
    if (node->leveled_max != USUAL_LEVELED_MAX)
        lumat_buffer_print(out, ", \"leveled_max\": %u", node->leveled_max);
    if (node->has_place_param2)
        lumat_buffer_print(out, ", \"place_param2\": %u", node->place_param2);
    add_strings(out, "connects_to", node->connects_to, node->connects_to_count);
    const char *sides[LUMAT_FACE_COUNT];
    size_t count = 0;
    for (unsigned face = 0; face < LUMAT_FACE_COUNT; face++)
        if (node->connect_sides >> face & 1)
            sides[count++] = lumat_slot_name((lumat_slot)face);
    add_strings(out, "connect_sides", sides, count);
}

static void add_sounds(buffer *out, const lumat_item *node)
{
    size_t count = 0;
    for (size_t i = 0; i < LUMAT_SOUND_COUNT; i++)
        if (node->sounds[i]) {
            lumat_buffer_print(out, "%s\"%s\": ", count++ ? ", " : ", \"sounds\": {",
                               lumat_sound_names[i]);
            lumat_buffer_add_json(out, node->sounds[i]);
        }
    add(out, count ? "}" : "");
}

static void add_node(buffer *out, const lumat_item *node)
{
    add_text(out, "drawtype", node->drawtype);
    add_text(out, "paramtype2", node->paramtype2);
    add_text(out, "use_texture_alpha", node->texture_alpha);
    add_unless_zero(out, "waving", node->waving);
    add_unless_zero(out, "light_source", node->light_source);
    for (size_t i = 0; i < COUNT_OF(lumat_tile_lists); i++) {
        const tile_list *kind = &lumat_tile_lists[i];
        const lumat_tile **tiles = node->tiles + kind->first;
        size_t count = LUMAT_FACE_COUNT;
        while (count > 0 && (kind->repeats && count > 1 ? tiles[count - 1] == tiles[count - 2]
                                                        : is_blank(tiles[count - 1])))
            count--;
        if (count)
            add_tiles(out, kind->field, tiles, count);
    }
    add_shape(out, node);
    add_sounds(out, node);
}

static void add_item(buffer *out, const lumat_item *item)
{
    add_text(out, "type", lumat_item_type_names[item->type]);
    if (item->type == LUMAT_NODE)
        add_node(out, item);
    for (size_t slot = LUMAT_INVENTORY; slot < LUMAT_SLOT_COUNT; slot++)
        if (!is_blank(item->tiles[slot])) {
            add_key(out, lumat_image_field_names[slot - LUMAT_INVENTORY]);
            add_tile(out, item->tiles[slot]);
        }
    if (item->has_colour)
        add_colour(out, item->colour);
    add_text(out, "changed_by", item->changed_by);
    add_strings(out, "mistakes", item->mistakes, item->mistake_count);
    add(out, ", \"groups\": {");
    for (size_t i = 0; i < item->group_count; i++) {
        add(out, i ? ", " : "");
        lumat_buffer_add_json(out, item->groups[i].name);
        lumat_buffer_print(out, ": %d", item->groups[i].rating);
    }
    add(out, "}");
}

static void add_definitions(buffer *out, const lumat_game *game, bool entities)
{
    lumat_buffer_print(out, ",\n\"%s\": {", entities ? "entities" : "items");
    const char *separator = "\n  ";
    for (size_t i = 0; i < game->item_count; i++) {
        const lumat_item *item = &game->items[i];
        if ((item->type == LUMAT_ENTITY) != entities)
            continue;
        add(out, separator);
        separator = ",\n  ";
        lumat_buffer_add_json(out, item->name);
        add(out, ": {\"mod\": ");
        lumat_buffer_add_json(out, item->mod);
        if (entities) {
            add_text(out, "visual", item->drawtype);
            add_tiles(out, "textures", item->tiles, item->tile_count);
        } else {
            add_item(out, item);
        }
        add(out, "}");
    }
    add(out, "\n}");
}

static void add_folders(buffer *out, const char *key, const char *name_key,
                        const game_folders *list)
{
    lumat_buffer_print(out, ",\n\"%s\": [", key);
    for (size_t i = 0; i < list->count; i++) {
        lumat_buffer_print(out, "%s\n  {\"path\": ", i ? "," : "");
        lumat_buffer_add_json(out, list->items[i].path);
        add_text(out, name_key, list->items[i].name);
        add(out, "}");
    }
    add(out, "\n]");
}

static void add_aliases(buffer *out, const lumat_game *game)
{
    for (size_t i = 0; i < game->alias_count; i++) {
        add(out, i ? ",\n  " : ",\n\"aliases\": {\n  ");
        lumat_buffer_add_json(out, game->aliases[i].name);
        add(out, ": ");
        lumat_buffer_add_json(out, game->aliases[i].item);
    }
    add(out, game->alias_count ? "\n}" : "");
}

static void add_added_media(buffer *out, const lumat_game *game)
{
    for (size_t i = 0; i < game->added_count; i++) {
        add(out, i ? ",\n  " : ",\n\"added_media\": {\n  ");
        lumat_buffer_add_json(out, game->added[i].path);
        add(out, ": \"");
        lumat_buffer_add_base64(out, game->added[i].data, game->added[i].size);
        add(out, "\"");
    }
    add(out, game->added_count ? "\n}" : "");
}

void lumat_game_format(const lumat_game *game, buffer *out)
{
    lumat_buffer_print(out, "{\"format\": \"" GAME_FORMAT "\", \"version\": %d",
                       GAME_FORMAT_VERSION);
    add(out, game->has_shapes ? ", \"shapes\": true" : "");
    add_text(out, "engine", game->engine);
    add_text(out, "game", game->path);
    add_text(out, "id", game->id);
    add_text(out, "title", game->title);
    add_text(out, "base", game->base);
    add_folders(out, "mods", "name", &game->mods);
    add_folders(out, "media", "mod", &game->media);
    add_definitions(out, game, false);
    add_definitions(out, game, true);
    add_aliases(out, game);
    add_added_media(out, game);
    add(out, "}\n");
}

/* Whether a file lies in the game or in one of its mods, which are a scan's sources. */
static bool is_in_game(const lumat_game *game, const char *path)
{
    bool found = game->path && lumat_is_within(path, game->path);
    for (size_t i = 0; i < game->mods.count && !found; i++)
        found = lumat_is_within(path, game->mods.items[i].path);
    return found;
}

static lumat_status guard_game(const lumat_game *game, lumat_sink *sink, const char *name,
                               lumat_error *error)
{
    if (!lumat_sink_has(sink, name))
        return LUMAT_OK;
    char *path = lumat_sink_locate(sink, name);
    if (!path)
        return OUT_OF_MEMORY(error);
    bool is_inside = is_in_game(game, path);
    free(path);
    return is_inside ? lumat_require_own_file(sink, name, GAME_FORMAT, error) : LUMAT_OK;
}

lumat_status lumat_game_save(const lumat_game *game, lumat_sink *sink, const char *name,
                             lumat_error *error)
{
    if (!game || !sink || !name)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    lumat_status status = guard_game(game, sink, name, error);
    if (status != LUMAT_OK)
        return status;
    buffer text = {0};
    lumat_game_format(game, &text);
    status = text.failed ? OUT_OF_MEMORY(error)
                         : lumat_sink_write(sink, name, text.data, text.size, error);
    free(text.data);
    return status;
}

lumat_status lumat_game_write(const lumat_game *game, const char *path, lumat_error *error)
{
    lumat_sink *sink = NULL;
    const char *name = NULL;
    lumat_status status = lumat_sink_beside(path, NULL, &sink, &name, error);
    if (status == LUMAT_OK)
        status = lumat_game_save(game, sink, name, error);
    lumat_sink_close(sink);
    return status;
}
