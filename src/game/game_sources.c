/* A game among sources: its media go into them, and their packs' overrides into it. */
#include "game/game.h"

#include "os/files.h"

lumat_status lumat_game_add_media(const lumat_game *game, lumat_sources *sources,
                                  lumat_error *error)
{
    if (!game || !sources)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    lumat_status status = LUMAT_OK;
    lumat_tree *added = NULL;
    if (game->added_count)
        status = lumat_tree_from_files("dynamic_add_media", game->added, game->added_count, NULL,
                                       &added, error);
    if (added)
        status = lumat_sources_add_tree(sources, LUMAT_MEDIA, added, error);
    for (size_t i = 0; i < game->media.count && status == LUMAT_OK; i++) {
        const char *path = game->media.items[i].path;
        status =
            lumat_file_facts(path).kind != FILE_ABSENT
                ? lumat_sources_add(sources, LUMAT_MEDIA, path, error)
                : FAIL(error, LUMAT_IO_FAILED,
                       "the scan names the folder %s, which is gone; scan the game again", path);
    }
    return status;
}

lumat_status lumat_game_override_all(lumat_game *game, const lumat_sources *sources,
                                     const lumat_reporter *report, lumat_error *error)
{
    if (!game || !sources)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    size_t count = 0;
    while (lumat_sources_tree(sources, count, NULL))
        count++;
    lumat_status status = LUMAT_OK;
    /* The last to be applied wins, and so must the first pack. */
    while (count-- > 0 && status == LUMAT_OK) {
        lumat_source_kind kind;
        lumat_tree *tree = lumat_sources_tree(sources, count, &kind);
        if (kind == LUMAT_PACK)
            status = lumat_game_override(game, tree, report, error);
    }
    return status;
}
