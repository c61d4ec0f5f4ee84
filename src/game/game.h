#ifndef LUMAT_GAME_GAME_H
#define LUMAT_GAME_GAME_H

#include "base/json.h"

#include <lumat/game.h>

enum { GAME_FORMAT_VERSION = 1 };
#define GAME_FORMAT "lumat-game"

/* A mod and its folder, or a media folder and its mod, if it has one. */
typedef struct game_folder {
    const char *name, *path;
} game_folder;

typedef struct game_folders {
    game_folder *items;
    size_t count, capacity;
} game_folders;

typedef struct game_alias {
    const char *name, *item;
} game_alias;

struct lumat_game {
    const char *engine, *path, *base, *id, *title;
    game_folders mods; /* In load order. */
    game_folders media;
    lumat_file *added; /* By core.dynamic_add_media(), sorted by name. */
    size_t added_count;
    lumat_item *items;
    size_t item_count;
    index_map by_name;   /* Items and their aliases, not entities. */
    game_alias *aliases; /* Sorted by name. */
    size_t alias_count;
    bool has_shapes;
    struct game_block *blocks;
    bool out_of_memory;
};

/* The JSON names of the lumat_item_types of items, and of the slots from LUMAT_INVENTORY on. */
extern const char lumat_item_type_names[LUMAT_ENTITY][8];
extern const char lumat_image_field_names[LUMAT_SLOT_COUNT - LUMAT_INVENTORY][20];

/* The JSON names of each lumat_box_type, lumat_box_field and lumat_sound. */
extern const char lumat_box_type_names[LUMAT_BOX_CONNECTED + 1][12];
extern const char lumat_box_field_names[LUMAT_BOX_FIELD_COUNT][20];
extern const char lumat_sound_names[LUMAT_SOUND_COUNT][12];
enum { USUAL_LEVELED_MAX = 127 };

/* A run of slots that JSON holds as a list. */
typedef struct tile_list {
    char field[16];
    lumat_slot first;
    bool repeats; /* A short list repeats its last entry. */
} tile_list;

extern const tile_list lumat_tile_lists[3];

/* The JSON names of an animation's kind, `across`, `down` and `seconds`. */
typedef struct animation_fields {
    char type[16], across[12], down[12], seconds[16];
} animation_fields;

extern const animation_fields lumat_animation_fields[LUMAT_SHEET_2D + 1];

/* Zeroed memory, or a copy of text, that lasts as long as the game. When memory runs out, these
 * set `out_of_memory` and give NULL and "" respectively. */
void *lumat_game_allocate(lumat_game *game, size_t size);
const char *lumat_game_keep(lumat_game *game, const char *text, size_t length);
void lumat_game_add_folder(lumat_game *game, game_folders *list, const char *name,
                           const char *path);

/* The length of the id of a game whose folder has this name. */
size_t lumat_game_id_length(const char *folder);

/* False for an airlike node, and for any other item. */
bool lumat_is_visible_node(const lumat_item *item);

/* Appends the game as JSON. */
void lumat_game_format(const lumat_game *game, buffer *out);
/* Refuses to replace a file that is not of this "format", unless the sink is forced. */
lumat_status lumat_require_own_file(lumat_sink *sink, const char *name, const char *format,
                                    lumat_error *error);
/* Appends a JSON string. */
void lumat_buffer_add_json(buffer *out, const char *text);
/* A finite number, written as Lua writes it: 0.1 stays 0.1. */
json_object *lumat_json_short_number(double value);
/* Applies the text of one override.txt. `file` is for messages. */
void lumat_game_override_text(lumat_game *game, const char *text, size_t size, const char *file,
                              const lumat_reporter *report);

#endif
