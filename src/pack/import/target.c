#include "pack/import/target.h"

#include "game/uses.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BENEATH = 8 };
#define SEVERAL (NOT_IN_MAP - 1)

static const game_texture *texture_at(const game_target *target, const index_map *map,
                                      const char *key)
{
    size_t index = lumat_map_get(map, key, strlen(key));
    return index < target->count ? &target->textures[index] : NULL;
}

const game_texture *lumat_target_find(const game_target *target, const char *stem)
{
    return texture_at(target, &target->by_stem, stem);
}

const game_texture *lumat_target_guess(const game_target *target, const char *rest)
{
    return texture_at(target, &target->by_rest, rest);
}

const game_texture *lumat_minetest_game_texture(const char *stem)
{
    static const game_texture still = {.is_shown = true};
    return lumat_ends_with(stem, "_animated") ? NULL : &still;
}

/* Finds or adds it. NOT_IN_MAP when memory runs out. */
static size_t texture_named(game_target *target, const char *name)
{
    size_t length = lumat_stem_length(name);
    size_t index = lumat_map_get(&target->by_stem, name, length);
    if (index != NOT_IN_MAP)
        return index;
    char *stem = strndup(name, length);
    if (!stem || !GROW(target->textures, target->count, target->capacity) ||
        !lumat_map_set(&target->by_stem, stem, length, target->count)) {
        free(stem);
        return NOT_IN_MAP;
    }
    target->textures[target->count] = (game_texture){.stem = stem};
    return target->count++;
}

static bool add_files(game_target *target, const lumat_game *game, lumat_tree *tree)
{
    const char *mod = NULL;
    bool is_listed = false;
    bool outranks_mods = false;
    for (size_t i = 0; i < game->media.count; i++) {
        const game_folder *folder = &game->media.items[i];
        outranks_mods |= is_listed && !mod && folder->name;
        if (strcmp(folder->path, lumat_tree_root(tree)) == 0) {
            is_listed = true;
            mod = folder->name;
        }
    }
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(tree, i)); i++) {
        if (lumat_stem_length(entry->name) == strlen(entry->name))
            continue;
        size_t index = texture_named(target, entry->name);
        if (index == NOT_IN_MAP)
            return false;
        game_texture *texture = &target->textures[index];
        if (!texture->file.tree)
            *texture =
                (game_texture){texture->stem, {tree, entry}, mod, .outranks_mods = outranks_mods};
    }
    return true;
}

/* The textures of one expression. */
typedef struct reading {
    game_target *target;
    size_t *found;
    size_t count, capacity;
    bool failed;
} reading;

/* Only the names matter, so every file is the same. */
static lumat_status load_blank(void *user, lumat_request *request)
{
    static const uint8_t blank[16 * 16 * 4];
    (void)user;
    return lumat_lend(request, LUMAT_ALBEDO, (lumat_image){blank, 16, 16}, NULL, NULL);
}

static void note_file(void *user, const lumat_step *step)
{
    reading *r = user;
    if (!step->file)
        return;
    game_target *target = r->target;
    size_t index = texture_named(target, step->file);
    for (size_t i = 0; index != NOT_IN_MAP && !step->colour_only && i < MIN(r->count, MOST_BENEATH);
         i++)
        if (GROW(target->layerings, target->layering_count, target->layering_capacity))
            target->layerings[target->layering_count++] = (struct layering){r->found[i], index};
        else
            r->failed = true;
    if (index != NOT_IN_MAP && GROW(r->found, r->count, r->capacity))
        r->found[r->count++] = index;
    else
        r->failed = true;
}

static bool is_tinted(const lumat_item *item, size_t slot)
{
    const lumat_tile *tile = item->tiles[slot];
    if (!tile->has_colour && lumat_item_uses_palette(item))
        return true;
    lumat_colour c = tile->has_colour ? tile->colour : item->colour;
    return (tile->has_colour || item->has_colour) && (c.r != c.g || c.g != c.b);
}

static void note_tile(game_texture *texture, const lumat_item *item, size_t slot, bool is_alone)
{
    const lumat_tile *tile = item->tiles[slot];
    bool is_entity = item->type == LUMAT_ENTITY;
    bool is_face = item->type == LUMAT_NODE && slot < LUMAT_INVENTORY;
    texture->is_shown = true;
    texture->mod = texture->mod ? texture->mod : item->mod;
    texture->is_palette |= !is_entity && slot == LUMAT_PALETTE;
    texture->is_on_node |= is_face;
    texture->is_tinted |= is_tinted(item, slot);
    texture->is_skin |=
        (is_face || is_entity) && item->drawtype && strcmp(item->drawtype, "mesh") == 0;
    if (tile->animation == LUMAT_STILL || !tile->across || !tile->down)
        return;
    texture->animated = texture->animated ? texture->animated : tile;
    /* Its frames must go on lining up with those of the other files. */
    texture->is_cut |= !is_alone;
}

static bool has_offsets(const char *expression)
{
    return strstr(expression, "[combine") || strstr(expression, "[fill");
}

static bool note_placement(game_target *target, const char *expression, size_t texture)
{
    if (!has_offsets(expression) && !strchr(expression, '('))
        return true;
    if (!GROW(target->placements, target->placement_count, target->placement_capacity))
        return false;
    target->placements[target->placement_count++] = (placement){expression, texture};
    return true;
}

static void note_use(game_texture *texture, const game_use *use, bool is_alone)
{
    const char *text = use->expression;
    texture->is_cut |=
        has_offsets(text) || strstr(text, "[verticalframe") || strstr(text, "[sheet");
    texture->is_tinted |= strstr(text, "[multiply") || strstr(text, "[colorize");
    for (size_t i = 0; i < use->users.count; i++) {
        const lumat_item *item = use->users.items[i];
        for (size_t slot = 0; slot < item->tile_count; slot++)
            if (strcmp(item->tiles[slot]->expression, text) == 0)
                note_tile(texture, item, slot, is_alone);
    }
}

static bool add_uses(game_target *target, const lumat_game *game)
{
    const lumat_options options = {sizeof options, load_blank, .cache_bytes = 0};
    lumat_context *context = NULL;
    item_list items = {0};
    game_uses uses = {0};
    reading r = {.target = target};
    r.failed = lumat_create(&options, &context) != LUMAT_OK || !lumat_list_items(game, &items) ||
               !lumat_gather_uses(&items, &uses);
    for (size_t i = 0; i < uses.count && !r.failed; i++) {
        const char *text = uses.items[i].expression;
        r.count = 0;
        if (lumat_explain(context, text, strlen(text), NULL, note_file, &r) == LUMAT_NO_MEMORY)
            r.failed = true;
        for (size_t j = 0; j < r.count; j++) {
            note_use(&target->textures[r.found[j]], &uses.items[i], r.count == 1);
            r.failed |= !note_placement(target, text, r.found[j]);
        }
    }
    free(r.found);
    free(items.items);
    lumat_free_uses(&uses);
    lumat_destroy(context);
    return !r.failed;
}

static bool index_rests(game_target *target)
{
    for (size_t i = 0; i < target->count; i++) {
        const game_texture *t = &target->textures[i];
        size_t length = t->mod ? strlen(t->mod) : 0;
        if (!t->is_shown || !length || strncmp(t->stem, t->mod, length) != 0 ||
            t->stem[length] != '_')
            continue;
        const char *rest = t->stem + length + 1;
        bool is_first = lumat_map_get(&target->by_rest, rest, strlen(rest)) == NOT_IN_MAP;
        if (!lumat_map_set(&target->by_rest, rest, strlen(rest), is_first ? i : SEVERAL))
            return false;
    }
    return true;
}

bool lumat_target_read(game_target *target, const lumat_game *game, lumat_sources *sources)
{
    lumat_tree *tree;
    for (size_t i = 0; sources && (tree = lumat_sources_tree(sources, i, NULL)); i++)
        if (!add_files(target, game, tree))
            return false;
    return add_uses(target, game) && index_rests(target);
}

void lumat_target_free(game_target *target)
{
    for (size_t i = 0; i < target->count; i++)
        free(target->textures[i].stem);
    free(target->textures);
    free(target->layerings);
    free(target->placements);
    lumat_map_free(&target->by_stem);
    lumat_map_free(&target->by_rest);
}
