/* Chooses nodes by name, pattern or group. */
#include "game/uses.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

static bool matches(const lumat_item *item, const char *pattern)
{
    if (strncmp(pattern, "group:", 6) == 0)
        return lumat_item_rating(item, pattern + 6) != 0;
    return lumat_name_matches(pattern, item->name);
}

static lumat_status refuse(const lumat_game *game, const char *pattern, lumat_error *error)
{
    if (lumat_game_find(game, pattern))
        return FAIL(error, LUMAT_BAD_INPUT, "%s is an item, not a node", pattern);
    near_miss search = {.word = pattern, .length = strlen(pattern)};
    for (const lumat_item *item = game->items; item < game->items + game->item_count; item++) {
        if (item->type != LUMAT_NODE)
            continue;
        if (strncmp(item->name, pattern, search.length) == 0 && item->name[search.length] == ':')
            return FAIL(error, LUMAT_BAD_INPUT, "%s is a mod; for its nodes, write '%s:*'", pattern,
                        pattern);
        lumat_near_miss_offer(&search, item->name);
    }
    if (search.best)
        return FAIL(error, LUMAT_BAD_INPUT, "no node matches \"%s\"; did you mean \"%s\"?", pattern,
                    search.best);
    return FAIL(error, LUMAT_BAD_INPUT, "no node of the game matches \"%s\"", pattern);
}

static lumat_status mark(const lumat_game *game, const char *pattern, bool *chosen,
                         lumat_error *error)
{
    const lumat_item *named = lumat_game_find(game, pattern);
    if (named && named->type == LUMAT_NODE) {
        chosen[named - game->items] = true;
        return LUMAT_OK;
    }
    bool found = false;
    for (size_t i = 0; i < game->item_count; i++)
        if (game->items[i].type == LUMAT_NODE && matches(&game->items[i], pattern))
            found = chosen[i] = true;
    return found ? LUMAT_OK : refuse(game, pattern, error);
}

static lumat_status mark_each(const lumat_game *game, const char *patterns, bool *chosen,
                              lumat_error *error)
{
    lumat_status status = LUMAT_OK;
    while (status == LUMAT_OK && *(patterns += strspn(patterns, ", "))) {
        size_t length = strcspn(patterns, ", ");
        char *pattern = lumat_printed("%.*s", (int)length, patterns);
        status = pattern ? mark(game, pattern, chosen, error) : OUT_OF_MEMORY(error);
        free(pattern);
        patterns += length;
    }
    return status;
}

lumat_status lumat_game_select(const lumat_game *game, const char *const *patterns, size_t count,
                               lumat_items *out, lumat_error *error)
{
    if (out)
        *out = (lumat_items){0};
    if (!game || !out || (count && !patterns))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    bool *chosen = calloc(game->item_count + 1, sizeof *chosen);
    lumat_status status = chosen ? LUMAT_OK : OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count && status == LUMAT_OK; i++)
        status = mark_each(game, patterns[i], chosen, error);
    item_list list = {0};
    for (size_t i = 0; i < game->item_count && status == LUMAT_OK; i++)
        if ((chosen[i] || !count) && !lumat_item_list_add(&list, &game->items[i]))
            status = OUT_OF_MEMORY(error);
    free(chosen);
    if (status == LUMAT_OK)
        *out = (lumat_items){list.items, list.count};
    else
        free(list.items);
    return status;
}
