/* Turns what the probe wrote into a game: real paths, media in the server's order, overrides. */
#include "game/scan.h"

#include "core/context.h"
#include "game/spans.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct scanner {
    lumat_scan_options options;
    const lumat_reporter *report;
    lumat_error *error;
    path_text server, root;
    installed_game game;
    mod_list mods;
    server_log log;
} scanner;

/* Without the links of the temporary world. NULL if there is no such folder. */
static const char *real_folder(lumat_game *game, const char *path)
{
    path_text real;
    if (!path || !lumat_real_path(path, &real) || !lumat_is_folder(real.text))
        return NULL;
    return lumat_game_keep(game, real.text, strlen(real.text));
}

static lumat_status order_mods(const scanner *s, lumat_game *game)
{
    game_folders by_name = game->mods;
    game->mods = (game_folders){0};
    const char *name = NULL;
    for (size_t i = 0, length = 0; (name = lumat_log_mod(&s->log.order, i, &length)); i++)
        for (size_t j = 0; j < by_name.count; j++) {
            const game_folder *mod = &by_name.items[j];
            bool is_next = mod->name && strlen(mod->name) == length &&
                           memcmp(mod->name, name, length) == 0 &&
                           strcmp(mod->name, PROBE_MOD) != 0;
            if (!is_next)
                continue;
            const known_mod *known = lumat_find_mod(&s->mods, name, length);
            const char *path =
                real_folder(game, known && mod_is_copied(known) ? known->path : mod->path);
            if (path)
                lumat_game_add_folder(game, &game->mods, mod->name, path);
        }
    free(by_name.items);
    return game->mods.count + 1 == by_name.count
               ? LUMAT_OK
               : FAIL(s->error, LUMAT_BAD_INPUT,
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

/* The user folder that the server has when it is run by hand. One that runs in place has the same
 * in a scan; any other was given a temporary home. */
static path_text usual_user_folder(const scanner *s)
{
    path_text home = lumat_path_in(s->root.text, "home/");
    span user = span_of(s->log.user.data, s->log.user.size);
    if (!user.length)
        return (path_text){""};
    if (!span_take_prefix(&user, home.text))
        return lumat_path_in(user.text, ".");
    if (lumat_user_folder())
        return lumat_path_in(lumat_user_folder(), ".");
    const char *real_home = getenv("HOME");
    return real_home ? lumat_path_in(real_home, user.text) : (path_text){""};
}

/* The user's pack named "server" wins, then the game's textures, then the last mod to load. */
static lumat_status add_all_media(const scanner *s, lumat_game *game)
{
    static const char names[][12] = {"textures", "sounds", "media", "models", "locale", "fonts"};
    path_text user = usual_user_folder(s);
    const char *pack = user.text[0] ? add_media(game, NULL, user.text, "textures/server") : NULL;
    if (pack)
        lumat_report(
            s->report, LUMAT_NOTE, "server-pack", pack,
            "your server sends this pack's files in place of the game's, so the scan has them too");
    const char *textures = add_media(game, NULL, game->path, "textures");
    for (size_t i = game->mods.count; i-- > 0;)
        for (size_t j = 0; j < COUNT_OF(names); j++)
            add_media(game, game->mods.items[i].name, game->mods.items[i].path, names[j]);
    if (!textures)
        return LUMAT_OK;
    const lumat_tree_options options = {.struct_size = sizeof options, .skip_hidden = true};
    lumat_tree *tree = NULL;
    lumat_status status = lumat_tree_open(textures, &options, &tree, s->error);
    if (status == LUMAT_OK)
        status = lumat_game_override(game, tree, s->report, s->error);
    lumat_tree_close(tree);
    return status;
}

static lumat_status collect(const scanner *s, lumat_game **out)
{
    path_text file = lumat_path_in(s->root.text, "world/scan.json");
    lumat_game *game = NULL;
    lumat_status status = lumat_game_open(file.text, &game, s->error);
    if (status != LUMAT_OK)
        return status;
    game->path = lumat_game_keep(game, s->game.path.text, strlen(s->game.path.text));
    game->id = lumat_game_keep(game, s->game.id, strlen(s->game.id));
    char *title = lumat_read_setting(game->path, "game.conf", "title");
    title = title ? title : lumat_read_setting(game->path, "game.conf", "name");
    game->title = title ? lumat_game_keep(game, title, strlen(title)) : NULL;
    free(title);
    game->base = real_folder(game, game->base);
    status = order_mods(s, game);
    if (status == LUMAT_OK)
        status = add_all_media(s, game);
    if (game->out_of_memory)
        status = OUT_OF_MEMORY(s->error);
    if (status == LUMAT_OK)
        *out = game;
    else
        lumat_game_close(game);
    return status;
}

static lumat_scan_obstacle explain_failure(const scanner *s, lumat_status status)
{
    const server_log *log = &s->log;
    /* The server also lists every mod that waits for one of these, which buries the cause. */
    if (log->unmet.size && lumat_report_missing_mods(&s->mods, s->report))
        return LUMAT_SCAN_UNMET_DEPENDENCY;
    lumat_quote_server(log, s->root.text, status, s->report);
    if (log->unmet.size)
        return LUMAT_SCAN_UNMET_DEPENDENCY;
    if (status == LUMAT_OVER_LIMIT && s->root.text[0])
        return LUMAT_SCAN_TOO_SLOW;
    if (status != LUMAT_BAD_INPUT || !log->engine.size || !log->errors.size ||
        !strstr(log->errors.data, "attempt to call field"))
        return LUMAT_SCAN_OTHER;
    if (s->error)
        lumat_set_error(s->error, "%s; the server is %s, and the game may need a newer one",
                        s->error->message, log->engine.data);
    return LUMAT_SCAN_MISSING_FUNCTION;
}

static void report_order(const scanner *s)
{
    for (size_t i = 0; i < s->mods.count; i++) {
        const known_mod *mod = &s->mods.items[i];
        if (mod->after.size)
            lumat_report(s->report, LUMAT_WARNING, "undeclared-dependency", mod->path,
                         "the mod %s fails unless it loads after %s, which its mod.conf does not "
                         "say; the scan loaded it later",
                         mod->name, mod->goes_last ? "some other mod" : mod->after.data);
    }
}

/* Each try has a new world. The last one's is left for the caller to read and remove. */
static lumat_status run_until_it_loads(scanner *s)
{
    enum { MOST_TRIES = 20 };
    double deadline = lumat_seconds_now() + s->options.seconds;
    for (unsigned tries = 1;; tries++) {
        lumat_status status = lumat_make_world(&s->game, &s->mods, &s->root, s->error);
        if (status == LUMAT_OK)
            status = lumat_run_server(&s->options, s->server.text, s->root.text, deadline, &s->log,
                                      s->error);
        if (status != LUMAT_BAD_INPUT || tries == MOST_TRIES ||
            !lumat_delay_failed_mod(&s->mods, &s->log))
            return status;
        lumat_remove_temporary(s->root.text);
        lumat_log_free(&s->log);
    }
}

static lumat_status scan(scanner *s, lumat_scan_obstacle *obstacle, lumat_game **out)
{
    *obstacle = LUMAT_SCAN_NO_SERVER;
    lumat_status status = lumat_find_server(s->options.server, &s->server, s->error);
    if (status != LUMAT_OK)
        return status;
    *obstacle = LUMAT_SCAN_NO_GAME;
    status = lumat_find_game(s->options.game, s->server.text, &s->game, s->error);
    if (status != LUMAT_OK)
        return status;
    status = lumat_list_mods(&s->options, s->game.path.text, &s->mods, s->error);
    if (status == LUMAT_OK)
        status = run_until_it_loads(s);
    *obstacle = status == LUMAT_OK ? LUMAT_SCAN_OTHER : explain_failure(s, status);
    if (status != LUMAT_OK)
        return status;
    report_order(s);
    return collect(s, out);
}

lumat_status lumat_scan(const lumat_scan_options *options, const lumat_reporter *report,
                        lumat_game **out, lumat_error *error)
{
    scanner s = {.report = report, .error = error};
    if (out)
        *out = NULL;
    if (!out || !options || !lumat_copy_options(&s.options, sizeof s.options, options) ||
        !s.options.game)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    if (!s.options.seconds)
        s.options.seconds = LUMAT_DEFAULT_SCAN_SECONDS;
    lumat_scan_obstacle unwanted;
    lumat_status status = scan(&s, s.options.obstacle ? s.options.obstacle : &unwanted, out);
    lumat_remove_temporary(s.root.text);
    lumat_log_free(&s.log);
    lumat_free_mods(&s.mods);
    return status;
}
