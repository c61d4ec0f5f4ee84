/* Turns what the probe wrote into a game: real paths, media in the server's order, overrides. */
#include "game/scan.h"

#include "core/context.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

/* Without the links of the temporary world. NULL if there is no such folder. */
static const char *real_folder(lumat_game *game, const char *path)
{
    char real[PATH_MAX];
    if (!path || !realpath(path, real) || !lumat_is_folder(real))
        return NULL;
    return lumat_game_keep(game, real, strlen(real));
}

static lumat_status order_mods(lumat_game *game, const server_log *log, lumat_error *error)
{
    game_folders by_name = game->mods;
    game->mods = (game_folders){0};
    const char *name = NULL;
    for (size_t i = 0, length = 0; (name = lumat_log_mod(&log->order, i, &length)); i++)
        for (size_t j = 0; j < by_name.count; j++) {
            const game_folder *mod = &by_name.items[j];
            bool is_next = mod->name && strlen(mod->name) == length &&
                           memcmp(mod->name, name, length) == 0 &&
                           strcmp(mod->name, PROBE_MOD) != 0;
            const char *path = is_next ? real_folder(game, mod->path) : NULL;
            if (path)
                lumat_game_add_folder(game, &game->mods, mod->name, path);
        }
    free(by_name.items);
    return game->mods.count + 1 == by_name.count
               ? LUMAT_OK
               : FAIL(error, LUMAT_BAD_INPUT,
                      "the log of %s does not give the order of its mods, which decides whose "
                      "textures win",
                      game->engine ? game->engine : "the server");
}

static const char *add_media(lumat_game *game, const char *mod, const char *folder,
                             const char *name)
{
    path_text joined = lumat_path_in(folder, name);
    const char *path = real_folder(game, joined.text);
    if (path)
        lumat_game_add_folder(game, &game->media, mod, path);
    return path;
}

/* The game's own textures win, then those of the last mod to load. */
static lumat_status add_all_media(lumat_game *game, const lumat_reporter *report,
                                  lumat_error *error)
{
    static const char names[][12] = {"textures", "sounds", "media", "models", "locale", "fonts"};
    const char *textures = add_media(game, NULL, game->path, "textures");
    for (size_t i = game->mods.count; i-- > 0;)
        for (size_t j = 0; j < COUNT_OF(names); j++)
            add_media(game, game->mods.items[i].name, game->mods.items[i].path, names[j]);
    if (!textures)
        return LUMAT_OK;
    const lumat_tree_options options = {.struct_size = sizeof options, .skip_hidden = true};
    lumat_tree *tree = NULL;
    lumat_status status = lumat_tree_open(textures, &options, &tree, error);
    if (status == LUMAT_OK)
        status = lumat_game_override(game, tree, report, error);
    lumat_tree_close(tree);
    return status;
}

static lumat_status collect(const char *root, const char *game_path, const server_log *log,
                            const lumat_reporter *report, lumat_game **out, lumat_error *error)
{
    path_text file = lumat_path_in(root, "world/scan.json");
    lumat_game *game = NULL;
    lumat_status status = lumat_game_open(file.text, &game, error);
    if (status != LUMAT_OK)
        return status;
    game->path = lumat_game_keep(game, game_path, strlen(game_path));
    game->base = real_folder(game, game->base);
    status = order_mods(game, log, error);
    if (status == LUMAT_OK)
        status = add_all_media(game, report, error);
    if (game->out_of_memory)
        status = OUT_OF_MEMORY(error);
    if (status == LUMAT_OK)
        *out = game;
    else
        lumat_game_close(game);
    return status;
}

/* Where the path of `root` that ends at `end` starts, or NULL. Lua cuts the front off a long one.
 */
static const char *start_of_root(const char *text, const char *end, const char *root)
{
    size_t left = strlen(root);
    for (; left && end > text && end[-1] == root[left - 1]; left--)
        end--;
    if (!left)
        return end;
    return end - text >= 3 && memcmp(end - 3, "...", 3) == 0 ? end - 3 : NULL;
}

/* Appends text of the log. The world is about to go, so each link in it gives way to the folder
 * that the user knows. */
static void add_with_real_paths(buffer *out, const char *text, const char *root)
{
    for (const char *world; root[0] && (world = strstr(text, "/world/"));) {
        const char *start = start_of_root(text, world, root);
        const char *end = world + strlen("/world/");
        if (strncmp(end, "worldmods/", strlen("worldmods/")) == 0)
            end += strlen("worldmods/");
        end += strcspn(end, "/");
        char *link = start ? lumat_printed("%s%.*s", root, (int)(end - world), world) : NULL;
        char real[PATH_MAX];
        bool is_link = link && realpath(link, real);
        lumat_buffer_print(out, "%.*s%s", (int)((is_link ? start : world + 1) - text), text,
                           is_link ? real : "");
        free(link);
        text = is_link ? end : world + 1;
    }
    lumat_buffer_print(out, "%s", text);
}

static void quote_server(const server_log *log, const char *root, lumat_status status,
                         const lumat_reporter *report)
{
    const buffer *lines =
        log->errors.size && status != LUMAT_OVER_LIMIT ? &log->errors : &log->tail;
    if (log->unmet.size)
        lines = &log->unmet;
    if (!report || !report->report || !lines->size || status == LUMAT_HOST_FAILED)
        return;
    buffer message = {0};
    lumat_buffer_print(&message, "the server said:");
    add_with_real_paths(&message, lines->data, root);
    if (!message.failed)
        report->report(report->user,
                       &(lumat_diagnostic){LUMAT_ERROR, "server-log", .message = message.data});
    free(message.data);
}

lumat_status lumat_scan(const lumat_scan_options *options, const lumat_reporter *report,
                        lumat_game **out, lumat_error *error)
{
    lumat_scan_options chosen = {0};
    if (out)
        *out = NULL;
    if (!out || !options || !lumat_copy_options(&chosen, sizeof chosen, options) || !chosen.game)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    if (!chosen.seconds)
        chosen.seconds = LUMAT_DEFAULT_SCAN_SECONDS;
    path_text server;
    path_text game;
    path_text root = {""};
    server_log log = {0};
    lumat_status status = lumat_find_server(chosen.server, &server, error);
    if (status == LUMAT_OK)
        status = lumat_find_game(chosen.game, server.text, &game, error);
    if (status == LUMAT_OK)
        status = lumat_make_world(&chosen, game.text, &root, error);
    if (status == LUMAT_OK)
        status = lumat_run_server(&chosen, server.text, root.text, &log, error);
    if (status == LUMAT_OK)
        status = collect(root.text, game.text, &log, report, out, error);
    else
        quote_server(&log, root.text, status, report);
    lumat_remove_world(root.text);
    lumat_log_free(&log);
    return status;
}
