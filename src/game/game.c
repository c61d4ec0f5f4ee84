/* A game's memory, and what its definitions mean. */
#include "game/game.h"

#include <stdlib.h>
#include <string.h>

const char lumat_item_type_names[LUMAT_ENTITY][8] = {"node", "craft", "tool", "none"};
const char lumat_image_field_names[LUMAT_SLOT_COUNT - LUMAT_INVENTORY][20] = {
    "inventory_image", "inventory_overlay", "wield_image", "wield_overlay", "palette"};
const char lumat_box_type_names[LUMAT_BOX_CONNECTED + 1][12] = {"regular", "fixed", "leveled",
                                                                "wallmounted", "connected"};
const char lumat_box_field_names[LUMAT_BOX_FIELD_COUNT][20] = {
    // clang-format off
    "fixed", "wall_top", "wall_bottom", "wall_side",
    "connect_top", "connect_bottom", "connect_right", "connect_left", "connect_back",
    "connect_front",
    "disconnected_top", "disconnected_bottom", "disconnected_right", "disconnected_left",
    "disconnected_back", "disconnected_front",
    "disconnected", "disconnected_sides",
    // clang-format on
};
const char lumat_sound_names[LUMAT_SOUND_COUNT][12] = {"footstep", "dig", "dug", "place"};
const tile_list lumat_tile_lists[3] = {{"tiles", LUMAT_TOP, true},
                                       {"overlay_tiles", LUMAT_OVERLAY, true},
                                       {"special_tiles", LUMAT_SPECIAL, false}};
const animation_fields lumat_animation_fields[LUMAT_SHEET_2D + 1] = {
    [LUMAT_VERTICAL_FRAMES] = {"vertical_frames", "aspect_w", "aspect_h", "length"},
    [LUMAT_SHEET_2D] = {"sheet_2d", "frames_w", "frames_h", "frame_length"}};

enum { BLOCK_UNITS = 1 << 15 };

typedef struct game_block {
    struct game_block *previous;
    size_t used, capacity;
    uint64_t units[];
} game_block;

void *lumat_game_allocate(lumat_game *game, size_t size)
{
    game_block *block = game->blocks;
    size_t units = (size_t)divide_up(size, sizeof *block->units);
    if (!block || block->capacity - block->used < units) {
        size_t capacity = MAX(units, BLOCK_UNITS);
        block = calloc(1, sizeof *block + capacity * sizeof *block->units);
        if (!block) {
            game->out_of_memory = true;
            return NULL;
        }
        block->previous = game->blocks;
        block->capacity = capacity;
        game->blocks = block;
    }
    block->used += units;
    return block->units + block->used - units;
}

const char *lumat_game_keep(lumat_game *game, const char *text, size_t length)
{
    char *copy = lumat_game_allocate(game, length + 1);
    return copy ? memcpy(copy, text, length) : "";
}

void lumat_game_add_folder(lumat_game *game, game_folders *list, const char *name, const char *path)
{
    if (GROW(list->items, list->count, list->capacity))
        list->items[list->count++] = (game_folder){name, path};
    else
        game->out_of_memory = true;
}

void lumat_game_close(lumat_game *game)
{
    if (!game)
        return;
    while (game->blocks) {
        game_block *previous = game->blocks->previous;
        free(game->blocks);
        game->blocks = previous;
    }
    free(game->mods.items);
    free(game->media.items);
    lumat_map_free(&game->by_name);
    free(game);
}

const lumat_item *lumat_game_item(const lumat_game *game, size_t index)
{
    return index < game->item_count ? &game->items[index] : NULL;
}

const lumat_item *lumat_game_find(const lumat_game *game, const char *name)
{
    return lumat_game_item(game, lumat_map_get(&game->by_name, name, strlen(name)));
}

size_t lumat_game_id_length(const char *folder)
{
    size_t length = strlen(folder);
    size_t suffix = strlen("_game");
    return length > suffix && lumat_ends_with(folder, "_game") ? length - suffix : length;
}

const char *lumat_game_id(const lumat_game *game)
{
    return game->id ? game->id : "";
}

const char *lumat_game_title(const lumat_game *game)
{
    return game->title ? game->title : lumat_game_id(game);
}

bool lumat_game_has_shapes(const lumat_game *game)
{
    return game->has_shapes;
}

const char *lumat_game_media(const lumat_game *game, size_t index)
{
    return index < game->media.count ? game->media.items[index].path : NULL;
}

const char *lumat_game_base(const lumat_game *game)
{
    return game->base;
}

const char *lumat_slot_name(lumat_slot slot)
{
    static const char names[LUMAT_SLOT_COUNT][20] = {
        // clang-format off
        "top", "bottom", "right", "left", "back", "front",
        "overlay_top", "overlay_bottom", "overlay_right", "overlay_left", "overlay_back",
        "overlay_front",
        "special1", "special2", "special3", "special4", "special5", "special6",
        "inventory", "inventory_overlay", "wield", "wield_overlay", "palette",
        // clang-format on
    };
    return (unsigned)slot < LUMAT_SLOT_COUNT ? names[slot] : NULL;
}

bool lumat_is_visible_node(const lumat_item *item)
{
    return item->type == LUMAT_NODE && strcmp(item->drawtype, "airlike") != 0;
}

const char *lumat_item_expression(const lumat_item *item, size_t slot)
{
    if (slot >= item->tile_count)
        return NULL;
    if (item->tiles[slot]->expression[0])
        return item->tiles[slot]->expression;
    return slot < LUMAT_FACE_COUNT && lumat_is_visible_node(item) ? "no_texture.png" : NULL;
}

int lumat_item_rating(const lumat_item *item, const char *group)
{
    for (size_t i = 0; group && i < item->group_count; i++)
        if (strcmp(item->groups[i].name, group) == 0)
            return item->groups[i].rating;
    return 0;
}

lumat_setting lumat_item_property(const lumat_item *item, lumat_property property)
{
    return lumat_decode_property(property, lumat_item_rating(item, lumat_property_group(property)));
}

bool lumat_item_uses_palette(const lumat_item *item)
{
    return item->type == LUMAT_NODE && strncmp(item->paramtype2, "color", 5) == 0 &&
           lumat_item_expression(item, LUMAT_PALETTE);
}

lumat_colour lumat_item_tint(const lumat_item *item, lumat_slot slot, lumat_image palette,
                             uint8_t param2)
{
    lumat_colour tint = {255, 255, 255, 255};
    if ((size_t)slot < item->tile_count && item->tiles[slot]->has_colour)
        tint = item->tiles[slot]->colour;
    else if (palette.rgba && lumat_item_uses_palette(item))
        tint = lumat_palette_colour(palette, param2);
    else if (item->has_colour)
        tint = item->colour;
    tint.a = 255;
    return tint;
}

lumat_frames lumat_tile_frames(const lumat_tile *tile, uint32_t width, uint32_t height)
{
    if (tile->animation == LUMAT_VERTICAL_FRAMES)
        return lumat_vertical_frames(width, height, tile->across, tile->down);
    if (tile->animation == LUMAT_SHEET_2D)
        return (lumat_frames){MAX(tile->across, 1), MAX(tile->down, 1)};
    return (lumat_frames){1, 1};
}
