/* Reads game.json. Unknown fields are ignored, so that a later version may add some. */
#include "game/game.h"

#include "game/spans.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static const lumat_tile unused_tile = {.expression = ""};

/* After the first fault, reading goes on with defaults and the result is dropped. */
typedef struct reader {
    lumat_game *game;
    const char *folder;
    const char *item; /* The one being read, for messages. */
    bool failed;
    lumat_error *error;
} reader;

static void refuse(reader *r, const char *field, const char *expected)
{
    if (!r->failed && r->item)
        lumat_set_error(r->error, "\"%s\" of %s must be %s", field, r->item, expected);
    else if (!r->failed)
        lumat_set_error(r->error, "\"%s\" must be %s", field, expected);
    r->failed = true;
}

/* NULL if it is absent or of another type. */
static json_object *member(reader *r, json_object *object, const char *field, json_type type)
{
    json_object *value = json_object_object_get(object, field);
    if (!value || json_object_is_type(value, type))
        return value;
    if (type == json_type_string)
        refuse(r, field, "a string");
    else if (type == json_type_boolean)
        refuse(r, field, "true or false");
    else
        refuse(r, field, type == json_type_array ? "a list" : "an object");
    return NULL;
}

static size_t length_of(json_object *list)
{
    return list ? json_object_array_length(list) : 0;
}

static const char *keep(reader *r, const char *text)
{
    return lumat_game_keep(r->game, text, strlen(text));
}

static const char *read_text(reader *r, json_object *object, const char *field, const char *absent)
{
    json_object *value = member(r, object, field, json_type_string);
    return value ? keep(r, json_object_get_string(value)) : absent;
}

static bool is_within(json_object *value, double least, double most)
{
    bool is_number =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    return is_number && json_object_get_double(value) >= least &&
           json_object_get_double(value) <= most;
}

static bool is_whole(json_object *value, int least, int most)
{
    return is_within(value, least, most) &&
           json_object_get_double(value) == json_object_get_int(value);
}

static uint32_t read_whole(reader *r, json_object *object, const char *field, uint32_t absent)
{
    json_object *value = json_object_object_get(object, field);
    if (value && !is_whole(value, 0, UINT16_MAX))
        refuse(r, field, "a whole number from 0 to 65535");
    return value ? (uint32_t)json_object_get_int(value) : absent;
}

static double number_of(reader *r, json_object *value, const char *field, double absent)
{
    if (value && !is_within(value, -DBL_MAX, DBL_MAX))
        refuse(r, field, "a number");
    return value ? json_object_get_double(value) : absent;
}

static double read_number(reader *r, json_object *object, const char *field, double absent)
{
    return number_of(r, json_object_object_get(object, field), field, absent);
}

static lumat_switch read_switch(reader *r, json_object *object, const char *field)
{
    json_object *value = member(r, object, field, json_type_boolean);
    if (!value)
        return LUMAT_NOT_GIVEN;
    return json_object_get_boolean(value) ? LUMAT_ON : LUMAT_OFF;
}

static const char *const *read_strings(reader *r, json_object *object, const char *field,
                                       size_t *count)
{
    json_object *list = member(r, object, field, json_type_array);
    const char **strings =
        list ? lumat_game_allocate(r->game, length_of(list) * sizeof *strings) : NULL;
    for (size_t i = 0; strings && i < length_of(list); i++) {
        json_object *value = json_object_array_get_idx(list, i);
        if (json_object_is_type(value, json_type_string))
            strings[(*count)++] = keep(r, json_object_get_string(value));
        else
            refuse(r, field, "a list of strings");
    }
    return strings;
}

static bool read_colour(reader *r, json_object *object, lumat_colour *out)
{
    const char *text = json_object_get_string(member(r, object, "color", json_type_string));
    if (text && !lumat_parse_colour(text, strlen(text), out))
        refuse(r, "color", "a colour such as #ff8800");
    return text != NULL;
}

static void read_animation(reader *r, json_object *object, lumat_tile *tile)
{
    const char *type = read_text(r, object, "type", "");
    for (int i = LUMAT_VERTICAL_FRAMES; i <= LUMAT_SHEET_2D; i++)
        if (strcmp(type, lumat_animation_fields[i].type) == 0)
            tile->animation = (lumat_animation)i;
    if (tile->animation == LUMAT_STILL)
        refuse(r, "animation", "of type vertical_frames or sheet_2d");
    const animation_fields *fields = &lumat_animation_fields[tile->animation];
    uint32_t usual = tile->animation == LUMAT_VERTICAL_FRAMES ? 16 : 1;
    tile->across = read_whole(r, object, fields->across, usual);
    tile->down = read_whole(r, object, fields->down, usual);
    tile->seconds = read_number(r, object, fields->seconds, 1);
}

static const lumat_tile *read_tile(reader *r, json_object *value, const char *field)
{
    bool is_plain = json_object_is_type(value, json_type_string);
    if (is_plain && json_object_get_string_len(value) == 0)
        return &unused_tile;
    lumat_tile *tile = lumat_game_allocate(r->game, sizeof *tile);
    if (!tile)
        return &unused_tile;
    if (is_plain) {
        tile->expression = keep(r, json_object_get_string(value));
        return tile;
    }
    if (!member(r, value, "name", json_type_string))
        refuse(r, field, "given as expressions, or objects with a \"name\"");
    tile->expression = read_text(r, value, "name", "");
    tile->has_colour = read_colour(r, value, &tile->colour);
    const char *style = read_text(r, value, "align_style", "node");
    if (strcmp(style, "world") == 0 || strcmp(style, "user") == 0) {
        tile->align_style = style;
        tile->scale = read_whole(r, value, "scale", 0);
    }
    json_object *animation = member(r, value, "animation", json_type_object);
    if (animation)
        read_animation(r, animation, tile);
    tile->backface_culling = read_switch(r, value, "backface_culling");
    tile->tileable_horizontal = read_switch(r, value, "tileable_horizontal");
    tile->tileable_vertical = read_switch(r, value, "tileable_vertical");
    return tile;
}

static void read_tile_list(reader *r, json_object *object, const tile_list *kind, lumat_item *item)
{
    json_object *list = member(r, object, kind->field, json_type_array);
    const lumat_tile **tiles = item->tiles + kind->first;
    for (size_t i = 0; i < LUMAT_FACE_COUNT; i++)
        if (i < length_of(list))
            tiles[i] = read_tile(r, json_object_array_get_idx(list, i), kind->field);
        else if (i > 0 && kind->repeats)
            tiles[i] = tiles[i - 1];
}

static int compare_groups(const void *a, const void *b)
{
    return strcmp(((const lumat_group *)a)->name, ((const lumat_group *)b)->name);
}

static void read_groups(reader *r, json_object *object, lumat_item *item)
{
    size_t most = (size_t)json_object_object_length(object);
    lumat_group *groups = lumat_game_allocate(r->game, most * sizeof *groups);
    if (!groups)
        return;
    json_object_iter it;
    json_object_object_foreachC(object, it)
    {
        if (!is_whole(it.val, INT16_MIN, INT16_MAX))
            refuse(r, it.key, "a rating from -32768 to 32767");
        else if (json_object_get_int(it.val))
            groups[item->group_count++] =
                (lumat_group){keep(r, it.key), (int16_t)json_object_get_int(it.val)};
    }
    qsort(groups, item->group_count, sizeof *groups, compare_groups);
    item->groups = groups;
}

static void add_slots(reader *r, lumat_item *item, size_t count)
{
    item->tiles = lumat_game_allocate(r->game, count * sizeof(const lumat_tile *));
    item->tile_count = item->tiles ? count : 0;
    for (size_t i = 0; i < item->tile_count; i++)
        item->tiles[i] = &unused_tile;
}

static lumat_boxes read_boxes(reader *r, json_object *object, const char *field)
{
    json_object *list = member(r, object, field, json_type_array);
    lumat_box *boxes = list ? lumat_game_allocate(r->game, length_of(list) * sizeof *boxes) : NULL;
    size_t count = 0;
    for (; boxes && count < length_of(list); count++) {
        json_object *corners = json_object_array_get_idx(list, count);
        if (!json_object_is_type(corners, json_type_array) || length_of(corners) != 6) {
            refuse(r, field, "a list of boxes, each a list of six numbers");
            break;
        }
        for (size_t axis = 0; axis < 3; axis++) {
            double a = number_of(r, json_object_array_get_idx(corners, axis), field, 0);
            double b = number_of(r, json_object_array_get_idx(corners, axis + 3), field, 0);
            boxes[count].low[axis] = MIN(a, b);
            boxes[count].high[axis] = MAX(a, b);
        }
    }
    return (lumat_boxes){boxes, count};
}

static const lumat_node_box *read_node_box(reader *r, json_object *object)
{
    lumat_node_box *box = object ? lumat_game_allocate(r->game, sizeof *box) : NULL;
    if (!box)
        return NULL;
    const char *type = read_text(r, object, "type", "regular");
    while (box->type < LUMAT_BOX_CONNECTED && strcmp(type, lumat_box_type_names[box->type]) != 0)
        box->type++;
    if (strcmp(type, lumat_box_type_names[box->type]) != 0)
        refuse(r, "node_box", "of type regular, fixed, leveled, wallmounted or connected");
    for (size_t i = 0; i < LUMAT_BOX_FIELD_COUNT; i++)
        box->fields[i] = read_boxes(r, object, lumat_box_field_names[i]);
    return box;
}

static void read_shape(reader *r, json_object *object, lumat_item *item)
{
    item->node_box = read_node_box(r, member(r, object, "node_box", json_type_object));
    item->mesh = read_text(r, object, "mesh", NULL);
    item->visual_scale = read_number(r, object, "visual_scale", 1);
    item->leveled = read_whole(r, object, "leveled", 0);
    item->leveled_max = read_whole(r, object, "leveled_max", USUAL_LEVELED_MAX);
    item->has_place_param2 = json_object_object_get(object, "place_param2") != NULL;
    item->place_param2 = (uint8_t)read_whole(r, object, "place_param2", 0);
    item->connects_to = read_strings(r, object, "connects_to", &item->connects_to_count);
    size_t count = 0;
    const char *const *sides = read_strings(r, object, "connect_sides", &count);
    for (size_t i = 0; i < count; i++)
        for (unsigned face = 0; face < LUMAT_FACE_COUNT; face++)
            if (strcmp(sides[i], lumat_slot_name((lumat_slot)face)) == 0)
                item->connect_sides |= (uint8_t)(1U << face);
}

static void read_node(reader *r, json_object *object, lumat_item *item)
{
    item->drawtype = read_text(r, object, "drawtype", "normal");
    item->paramtype2 = read_text(r, object, "paramtype2", "none");
    item->texture_alpha = read_text(r, object, "use_texture_alpha", "opaque");
    item->waving = read_whole(r, object, "waving", 0);
    item->light_source = read_whole(r, object, "light_source", 0);
    for (size_t i = 0; i < COUNT_OF(lumat_tile_lists); i++)
        read_tile_list(r, object, &lumat_tile_lists[i], item);
    json_object *sounds = member(r, object, "sounds", json_type_object);
    for (size_t i = 0; sounds && i < LUMAT_SOUND_COUNT; i++)
        item->sounds[i] = read_text(r, sounds, lumat_sound_names[i], NULL);
    read_shape(r, object, item);
}

static void read_item(reader *r, json_object *object, lumat_item *item)
{
    const char *type = read_text(r, object, "type", "");
    while (item->type < LUMAT_OTHER_ITEM && strcmp(type, lumat_item_type_names[item->type]) != 0)
        item->type++;
    if (strcmp(type, lumat_item_type_names[item->type]) != 0)
        refuse(r, "type", "node, craft, tool or none");
    item->has_colour = read_colour(r, object, &item->colour);
    json_object *groups = member(r, object, "groups", json_type_object);
    if (groups)
        read_groups(r, groups, item);
    item->changed_by = read_text(r, object, "changed_by", NULL);
    item->mistakes = read_strings(r, object, "mistakes", &item->mistake_count);
    add_slots(r, item, LUMAT_SLOT_COUNT);
    for (size_t slot = LUMAT_INVENTORY; slot < item->tile_count; slot++) {
        const char *field = lumat_image_field_names[slot - LUMAT_INVENTORY];
        json_object *value = json_object_object_get(object, field);
        if (value)
            item->tiles[slot] = read_tile(r, value, field);
    }
    if (item->type == LUMAT_NODE && item->tiles)
        read_node(r, object, item);
}

static void read_entity(reader *r, json_object *object, lumat_item *item)
{
    json_object *textures = member(r, object, "textures", json_type_array);
    item->type = LUMAT_ENTITY;
    item->drawtype = read_text(r, object, "visual", "sprite");
    add_slots(r, item, length_of(textures));
    for (size_t i = 0; i < item->tile_count; i++)
        item->tiles[i] = read_tile(r, json_object_array_get_idx(textures, i), "textures");
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(((const lumat_item *)a)->name, ((const lumat_item *)b)->name);
}

static void read_each(reader *r, json_object *definitions,
                      void (*read_one)(reader *r, json_object *object, lumat_item *item))
{
    lumat_game *game = r->game;
    size_t first = game->item_count;
    json_object_iter it;
    json_object_object_foreachC(definitions, it)
    {
        r->item = NULL;
        if (!json_object_is_type(it.val, json_type_object))
            refuse(r, it.key, "an object");
        lumat_item *item = &game->items[game->item_count++];
        r->item = item->name = keep(r, it.key);
        item->mod = read_text(r, it.val, "mod", "??");
        read_one(r, it.val, item);
    }
    r->item = NULL;
    qsort(game->items + first, game->item_count - first, sizeof *game->items, compare_items);
}

static int compare_aliases(const void *a, const void *b)
{
    return strcmp(((const game_alias *)a)->name, ((const game_alias *)b)->name);
}

/* As in the engine, an alias leads to an item, never to another alias. */
static void read_aliases(reader *r, json_object *object)
{
    lumat_game *game = r->game;
    size_t most = (size_t)json_object_object_length(object);
    game->aliases = lumat_game_allocate(game, most * sizeof *game->aliases);
    if (!game->aliases)
        return;
    json_object_iter it;
    json_object_object_foreachC(object, it)
    {
        const char *name = json_object_get_string(member(r, object, it.key, json_type_string));
        const lumat_item *item = name ? lumat_game_find(game, name) : NULL;
        if (item && !lumat_game_find(game, it.key))
            game->aliases[game->alias_count++] = (game_alias){keep(r, it.key), item->name};
    }
    qsort(game->aliases, game->alias_count, sizeof *game->aliases, compare_aliases);
    for (size_t i = 0; i < game->alias_count; i++) {
        const game_alias *alias = &game->aliases[i];
        size_t index = lumat_map_get(&game->by_name, alias->item, strlen(alias->item));
        if (!lumat_map_set(&game->by_name, alias->name, strlen(alias->name), index))
            game->out_of_memory = true;
    }
}

static void read_definitions(reader *r, json_object *root)
{
    lumat_game *game = r->game;
    json_object *items = member(r, root, "items", json_type_object);
    json_object *entities = member(r, root, "entities", json_type_object);
    if (!items) {
        refuse(r, "items", "an object");
        return;
    }
    size_t count = (size_t)json_object_object_length(items) +
                   (entities ? (size_t)json_object_object_length(entities) : 0);
    game->items = lumat_game_allocate(game, count * sizeof *game->items);
    if (!game->items)
        return;
    read_each(r, items, read_item);
    for (size_t i = 0; i < game->item_count; i++)
        if (!lumat_map_set(&game->by_name, game->items[i].name, strlen(game->items[i].name), i))
            game->out_of_memory = true;
    if (entities)
        read_each(r, entities, read_entity);
    json_object *aliases = member(r, root, "aliases", json_type_object);
    if (aliases)
        read_aliases(r, aliases);
}

static const char *read_path(reader *r, json_object *object, const char *field)
{
    const char *path = read_text(r, object, field, NULL);
    if (!path || path[0] == '/')
        return path;
    char *joined = lumat_printed("%s%s%s", r->folder,
                                 r->folder[0] && !lumat_ends_with(r->folder, "/") ? "/" : "", path);
    r->game->out_of_memory |= !joined;
    path = keep(r, joined ? joined : "");
    free(joined);
    return path;
}

static void read_folders(reader *r, json_object *root, const char *field, const char *name_field,
                         game_folders *out)
{
    json_object *list = member(r, root, field, json_type_array);
    for (size_t i = 0; i < length_of(list); i++) {
        json_object *object = json_object_array_get_idx(list, i);
        const char *path = read_path(r, object, "path");
        if (!path)
            refuse(r, field, "a list of objects that each have a \"path\"");
        lumat_game_add_folder(r->game, out, read_text(r, object, name_field, NULL), path);
    }
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const lumat_file *)a)->path, ((const lumat_file *)b)->path);
}

static void read_added_media(reader *r, json_object *object)
{
    lumat_game *game = r->game;
    size_t most = (size_t)json_object_object_length(object);
    game->added = lumat_game_allocate(game, most * sizeof *game->added);
    if (!game->added)
        return;
    json_object_iter it;
    json_object_object_foreachC(object, it)
    {
        const char *text = json_object_get_string(member(r, object, it.key, json_type_string));
        size_t length = text ? strlen(text) : 0;
        uint8_t *data = lumat_game_allocate(game, length + 1);
        lumat_file *file = &game->added[game->added_count++];
        *file = (lumat_file){keep(r, it.key), data, 0};
        if (data && !(text && lumat_is_media_name(it.key) &&
                      lumat_decode_base64(span_of(text, length), data, &file->size)))
            refuse(r, "added_media", "names of media, each with its bytes in base64");
    }
    qsort(game->added, game->added_count, sizeof *game->added, compare_files);
}

static lumat_status read_game(reader *r, json_object *root)
{
    const char *format = json_object_get_string(json_object_object_get(root, "format"));
    if (!format || strcmp(format, GAME_FORMAT) != 0)
        return FAIL(r->error, LUMAT_BAD_INPUT, "not a scan of a game; `lumat scan` makes one");
    json_object *version = json_object_object_get(root, "version");
    if (!is_whole(version, GAME_FORMAT_VERSION, GAME_FORMAT_VERSION))
        return FAIL(r->error, LUMAT_BAD_INPUT,
                    "the scan has format version %s, and this lumat reads %d; scan the game again",
                    json_object_to_json_string(version), GAME_FORMAT_VERSION);
    lumat_game *game = r->game;
    game->engine = read_text(r, root, "engine", NULL);
    game->has_shapes = read_switch(r, root, "shapes") == LUMAT_ON;
    game->path = read_path(r, root, "game");
    game->id = read_text(r, root, "id", NULL);
    if (!game->id && game->path) {
        const char *slash = strrchr(game->path, '/');
        const char *folder = slash ? slash + 1 : game->path;
        game->id = lumat_game_keep(game, folder, lumat_game_id_length(folder));
    }
    game->title = read_text(r, root, "title", NULL);
    game->base = read_path(r, root, "base");
    read_folders(r, root, "mods", "name", &game->mods);
    read_folders(r, root, "media", "mod", &game->media);
    json_object *added = member(r, root, "added_media", json_type_object);
    if (added)
        read_added_media(r, added);
    read_definitions(r, root);
    if (game->out_of_memory)
        return OUT_OF_MEMORY(r->error);
    return r->failed ? LUMAT_BAD_INPUT : LUMAT_OK;
}

lumat_status lumat_game_read(const void *data, size_t size, const char *folder, lumat_game **out,
                             lumat_error *error)
{
    json_object *root = NULL;
    if (!out || (size && !data))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    *out = NULL;
    lumat_status status = lumat_json_parse_within(data, size, DEFAULT_JSON_DEPTH,
                                                  LUMAT_MAX_GAME_BYTES, &root, NULL, error);
    if (status != LUMAT_OK)
        return status;
    reader r = {calloc(1, sizeof *r.game), folder ? folder : "", .error = error};
    status = r.game ? read_game(&r, root) : OUT_OF_MEMORY(error);
    json_object_put(root);
    if (status == LUMAT_OK)
        *out = r.game;
    else
        lumat_game_close(r.game);
    return status;
}

lumat_status lumat_game_open(const char *path, lumat_game **out, lumat_error *error)
{
    return lumat_game_open_within(path, 0, out, error);
}

lumat_status lumat_game_open_within(const char *path, uint64_t max_bytes, lumat_game **out,
                                    lumat_error *error)
{
    if (!path || !out)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    *out = NULL;
    lumat_bytes bytes;
    uint64_t limit = max_bytes ? MIN(max_bytes, LUMAT_MAX_GAME_BYTES) : LUMAT_MAX_GAME_BYTES;
    lumat_status status = lumat_read_file(path, limit, &bytes, error);
    if (status != LUMAT_OK)
        return status;
    const char *slash = strrchr(path, '/');
    char *folder = lumat_printed("%.*s", slash ? (int)(slash - path) + 1 : 0, path);
    status =
        folder ? lumat_game_read(bytes.data, bytes.size, folder, out, error) : OUT_OF_MEMORY(error);
    if (status != LUMAT_OK && error)
        lumat_set_error(error, "%s: %s", path, error->message);
    free(folder);
    free(bytes.data);
    return status;
}
