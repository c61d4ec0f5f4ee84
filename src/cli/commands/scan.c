#include "cli/game_options.h"

#include "os/files.h"

#include <signal.h>

static const char *output, *server;
static cli_paths mods, without;
static uint64_t seconds;
static volatile sig_atomic_t interruption;

static void on_signal(int number)
{
    interruption = number;
}

static bool show_progress(void *user, size_t done, size_t total)
{
    (void)user;
    cli_progress(done, total);
    return !interruption;
}

static const char *advice_for(lumat_scan_obstacle obstacle, const lumat_scan_options *options)
{
    switch (obstacle) {
    case LUMAT_SCAN_NO_SERVER:
        return options->server ? "" : ", or name it with --server";
    case LUMAT_SCAN_NO_GAME:
        return lumat_is_folder(options->game)
                   ? ". To scan mods, name a game and add them with --mods"
                   : "";
    case LUMAT_SCAN_UNMET_DEPENDENCY:
        return "; add that with --mods, or leave the mod out with --without";
    case LUMAT_SCAN_TOO_SLOW:
        return "; --timeout raises this limit";
    case LUMAT_SCAN_MISSING_FUNCTION:
        return ", which you can name with --server";
    default:
        return "";
    }
}

lumat_status cli_scan(const lumat_scan_options *options, lumat_game **game, lumat_error *error)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    struct sigaction before[COUNT_OF(signals)];
    const struct sigaction deferring = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (sigaction(signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &deferring, NULL);
    /* If our parent ignored this, the server's end could not be waited for. */
    (void)signal(SIGCHLD, SIG_DFL);
    lumat_scan_obstacle obstacle = LUMAT_SCAN_OTHER;
    lumat_scan_options watched = *options;
    watched.progress = show_progress;
    watched.obstacle = &obstacle;
    lumat_status status = lumat_scan(&watched, &cli_reporter, game, error);
    cli_progress(0, 0);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &before[i], NULL);
    if (interruption)
        (void)raise(interruption);
    if (status != LUMAT_OK)
        lumat_set_error(error, "%s%s", error->message, advice_for(obstacle, options));
    return status;
}

static void summarise(const lumat_game *game)
{
    size_t nodes = 0;
    size_t entities = 0;
    size_t count = 0;
    for (const lumat_item *item; (item = lumat_game_item(game, count)); count++) {
        nodes += item->type == LUMAT_NODE;
        entities += item->type == LUMAT_ENTITY;
    }
    cli_summary("wrote %s: %zu items, of which %zu are nodes, and %zu entities", output,
                count - entities, nodes, entities);
    if (!cli.json)
        return;
    json_object *line = cli_need(json_object_new_object());
    json_object_object_add(line, "file", lumat_json_text(output));
    json_object_object_add(line, "items", json_object_new_uint64(count - entities));
    json_object_object_add(line, "nodes", json_object_new_uint64(nodes));
    json_object_object_add(line, "entities", json_object_new_uint64(entities));
    cli_print_json(line);
}

static int run(int count, char **arguments)
{
    if (count != 1)
        return cli_usage_error("give one game: its folder, or the name of an installed one");
    if (!output)
        return cli_usage_error("say where to write with -o");
    if (!lumat_ends_with(output, ".json"))
        return cli_usage_error("-o takes a file that ends in .json, such as game.json");
    lumat_game *game = NULL;
    lumat_error error;
    const lumat_scan_options options = {.struct_size = sizeof options,
                                        .game = arguments[0],
                                        .mods = mods.items,
                                        .mods_count = mods.count,
                                        .without = without.items,
                                        .without_count = without.count,
                                        .server = server,
                                        .seconds = (uint32_t)seconds};
    lumat_status status = cli_scan(&options, &game, &error);
    lumat_sink *sink = NULL;
    const char *name = NULL;
    int code =
        status == LUMAT_OK ? cli_open_sink(output, &name, &sink) : cli_error("%s", error.message);
    if (code == EXIT_OK && lumat_game_save(game, sink, name, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    if (code == EXIT_OK)
        summarise(game);
    lumat_game_close(game);
    return cli_close_sink(sink, code);
}

static const cli_option options[] = {
    {"output", "FILE", "the .json file to write", 'o', .text = &output},
    {"mods", "DIR", "add a mod, a modpack or a folder of them; repeatable", .list = &mods},
    {"without", "NAME", "leave out a mod or modpack of --mods; repeatable", .list = &without},
    {"server", "PATH", "the server (default: luantiserver, minetestserver or luanti --server)",
     .text = &server},
    {"timeout", "SECONDS", "limit on the server's time (default 300)", .number = &seconds,
     .least = 1, .most = INT32_MAX},
    {0},
};

const cli_command cli_scan_command = {
    .name = "scan",
    .summary = "ask a real Luanti server for a game's definitions",
    .usage = "GAME [--mods DIR]... -o FILE",
    .description =
        "Loads GAME, a folder or the name of an installed game, in a temporary world, and records "
        "the textures, shapes and groups of every item and entity. Other commands "
        "read the file with --game.\n"
        "This runs the Lua of the game and its mods, so scan only what you would play. The server "
        "listens on 127.0.0.1 alone and is not announced.",
    .examples = "lumat scan minetest_game -o game.json\n"
                "lumat scan ./mygame --mods ~/.minetest/mods --without skyblock -o game.json",
    .options = options,
    .common = CLI_JSON,
    .run = run,
};
