#include "cli/deriving.h"
#include "cli/game_options.h"
#include "cli/relight_settings.h"
#include "os/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *output, *client_path, *config, *server;
static const char *relief, *gloss, *glow, *parallax, *warmth;
static cli_paths mods, without;
static uint64_t texture_memory;
static bool play, install, uninstall, guests;

/* Past this many, more tiles that stay plain would only bury the summary. */
enum { MOST_NAMED = 5 };

static bool read_strength(const char *name, const char *text, float *out)
{
    char *end = NULL;
    *out = text ? strtof(text, &end) : 1;
    if (!text || (!*end && *out >= 0 && *out <= LUMAT_MAX_STRENGTH))
        return true;
    cli_usage_error("--%s takes a number from 0 to 4, such as 1.5, not \"%s\"", name, text);
    return false;
}

static bool is_scan(const char *name)
{
    return lumat_ends_folded(name, strlen(name), ".json") && !lumat_is_folder(name);
}

static int open_game(const char *name, const lumat_client *client)
{
    cli_game.path = name;
    if (is_scan(name))
        return cli_open_game();
    const lumat_scan_options options = {.struct_size = sizeof options,
                                        .game = name,
                                        .mods = mods.items,
                                        .mods_count = mods.count,
                                        .without = without.items,
                                        .without_count = without.count,
                                        .server = server ? server : client->program};
    lumat_error error;
    if (cli_scan(&options, &cli_game.game, &error) != LUMAT_OK)
        return cli_error("%s", error.message);
    return cli_add_game_sources();
}

static void report(void *user, const lumat_diagnostic *diagnostic)
{
    size_t *plain = user;
    if (cli.json || strcmp(diagnostic->code, "left-plain") != 0 || ++*plain <= MOST_NAMED)
        cli_reporter.report(cli_reporter.user, diagnostic);
}

static void summarise(const char *folder, lumat_relight_totals totals, size_t removed)
{
    cli_summary("wrote %s: %zu of %zu nodes relit, with textures that take about %" PRIu64
                " MB in the client",
                folder, totals.relit_nodes, totals.nodes,
                divide_up(totals.texture_memory, 1 << 20));
    if (removed)
        cli_summary("removed %zu image%s that only the last run needed", removed,
                    removed == 1 ? "" : "s");
    if (totals.left_plain > MOST_NAMED)
        cli_summary("%zu tiles stay plain; --json lists them all", totals.left_plain);
    if (!play)
        lumat_report(&cli_reporter, LUMAT_WARNING, "one-client-version", NULL,
                     "the shader fits this version of Luanti only: after an upgrade, run this "
                     "command again%s",
                     install ? ", or lumat relight --remove" : "");
    if (!guests)
        lumat_report(&cli_reporter, LUMAT_WARNING, "guests-see-overrides", NULL,
                     "if you host a game with this pack on, your guests get placeholders for its "
                     "textures; --guests prevents that");
    if (!cli.json)
        return;
    json_object *line = cli_need(json_object_new_object());
    json_object_object_add(line, "folder", lumat_json_text(folder));
    json_object_object_add(line, "nodes", json_object_new_uint64(totals.nodes));
    json_object_object_add(line, "relit_nodes", json_object_new_uint64(totals.relit_nodes));
    json_object_object_add(line, "steps", json_object_new_uint64(totals.steps));
    json_object_object_add(line, "maps", json_object_new_uint64(totals.maps));
    json_object_object_add(line, "left_plain", json_object_new_uint64(totals.left_plain));
    json_object_object_add(line, "texture_memory", json_object_new_uint64(totals.texture_memory));
    cli_print_json(line);
}

static int write_folder(lumat_relight_job job, const cli_session *session)
{
    size_t plain = 0;
    const lumat_options baking = cli_context_options(session->sources);
    job.game = cli_game.game;
    job.baking = &baking;
    job.sources = session->sources;
    job.report = &(lumat_reporter){report, &plain};
    lumat_sink *sink = NULL;
    int code = cli_open_sink(job.folder, NULL, &sink);
    if (code != EXIT_OK)
        return code;
    cli_guard_file(sink, is_scan(cli_game.path) ? cli_game.path : NULL);
    cli_guard_file(sink, config);
    lumat_relight_totals totals;
    lumat_error error;
    if (lumat_relight(&job, sink, &totals, &error) == LUMAT_OK)
        summarise(job.folder, totals, lumat_sink_count(sink).removed);
    else
        code = cli_error("%s", error.message);
    return cli_close_sink(sink, code);
}

static int relight(const char *name, const lumat_client *client, lumat_relight_job job)
{
    cli_deriving.wanted = true;
    int code = open_game(name, client);
    cli_session session = {0};
    if (code == EXIT_OK)
        code = cli_open_session(&session, false);
    if (code == EXIT_OK)
        code = cli_apply_overrides(&session, &cli_reporter);
    if (code == EXIT_OK)
        code = write_folder(job, &session);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

/* Playing and installing have a folder each, so that trying a game out changes nothing. */
static char *choose_folder(void)
{
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    const char *name = play ? "played" : "installed";
    if (!output && !(data && *data) && !(home && *home))
        return NULL;
    char *folder = output          ? lumat_printed("%s", output)
                   : data && *data ? lumat_printed("%s/lumat/%s", data, name)
                                   : lumat_printed("%s/.local/share/lumat/%s", home, name);
    char *absolute = lumat_future_path(cli_need(folder));
    free(folder);
    return absolute;
}

static int run_with_client(int count, char **arguments, const lumat_client *client,
                           lumat_relight_job job)
{
    if (play && !client->program)
        return cli_usage_error("--play needs --client to be a program, not a folder");
    if (!config && (play || install))
        config = client->settings;
    cli_player player = {.path = config};
    int code = play || install ? cli_read_player(&player) : EXIT_OK;
    if (code == EXIT_OK)
        code = relight(arguments[0], client, job);
    if (code == EXIT_OK && install)
        code = cli_install(&player, job.folder);
    else if (code == EXIT_OK && play)
        code = cli_play(&player, job.folder, client->program, count - 1, arguments + 1);
    else if (code == EXIT_OK)
        cli_summary("to turn it on, add the lines of its settings.conf to minetest.conf, or run "
                    "this again with --play or --install");
    cli_free_player(&player);
    return code;
}

static int check_usage(int count, char **arguments)
{
    if (play + install + uninstall > 1)
        return cli_usage_error("give only one of --play, --install and --remove");
    if (uninstall)
        return EXIT_OK;
    if (count < 1 || (count > 1 && !play))
        return cli_usage_error(
            "give one game: its folder, the name of an installed one, or a scan");
    if (!output && !play && !install)
        return cli_usage_error("say where to write with -o, or give --play or --install");
    if (output && lumat_ends_folded(output, strlen(output), ".zip"))
        return cli_usage_error("-o takes a folder: a client reads no zip");
    if (is_scan(arguments[0]) && (mods.count || without.count || server))
        return cli_usage_error("--mods, --without and --server are for a game, not a scan");
    return EXIT_OK;
}

static int run(int count, char **arguments)
{
    lumat_strengths strengths;
    if (check_usage(count, arguments) != EXIT_OK ||
        !read_strength("relief", relief, &strengths.relief) ||
        !read_strength("gloss", gloss, &strengths.gloss) ||
        !read_strength("glow", glow, &strengths.glow) ||
        !read_strength("parallax", parallax, &strengths.parallax) ||
        !read_strength("warmth", warmth, &strengths.warmth))
        return EXIT_USAGE;
    if (uninstall)
        return cli_uninstall(config, client_path);
    lumat_client *client = NULL;
    lumat_error error;
    lumat_status status = lumat_client_find(client_path, &client, &error);
    if (status != LUMAT_OK)
        return cli_error("%s%s", error.message,
                         client_path ? "" : "; install one, or name one with --client");
    char *folder = choose_folder();
    const lumat_relight_job job = {.struct_size = sizeof job,
                                   .client_shader = client->shader,
                                   .client_version = client->version,
                                   .folder = folder,
                                   .texture_memory = texture_memory,
                                   .strengths = &strengths,
                                   .for_guests = guests,
                                   .runner = cli_runner()};
    int code = folder ? run_with_client(count, arguments, client, job)
                      : cli_error("found no folder to write to; name one with -o");
    free(folder);
    lumat_free(client);
    return code;
}

static const cli_option options[] = {
    {"output", "DIR", "the folder to write (with --play or --install: one in ~/.local/share/lumat)",
     'o', .text = &output},
    {"play", NULL, "start the client with the result, leaving your settings alone", .flag = &play},
    {"install", NULL, "add the result to your settings", .flag = &install},
    {"remove", NULL, "undo --install", .flag = &uninstall},
    {"client", "PATH", "Luanti's program, or the folder that holds its client/shaders",
     .text = &client_path},
    {"config", "FILE", "your minetest.conf (default: the one that the client uses)",
     .text = &config},
    CLI_RULES_OPTION,
    {"relief", "N", "strength of the relief, from 0 to 4 (default 1)", .text = &relief},
    {"gloss", "N", "strength of highlights and reflections, likewise", .text = &gloss},
    {"glow", "N", "strength of emission, likewise", .text = &glow},
    {"parallax", "N", "depth of painted height, likewise", .text = &parallax},
    {"warmth", "N", "how much the colour of fire is in lamplight, likewise", .text = &warmth},
    {"texture-memory", "BYTES", "what the pack may add to the client (default 256M)",
     .number = &texture_memory, .least = 1, .most = INT64_MAX},
    {"guests", NULL, "let those who join a game that you host see the plain textures",
     .flag = &guests},
    {"mods", "DIR", "add a mod, a modpack or a folder of them; repeatable", .list = &mods},
    {"without", "NAME", "leave out a mod or modpack of --mods; repeatable", .list = &without},
    {"server", "PATH", "the server that scans the game (default: the client)", .text = &server},
    {0},
};

const cli_command cli_relight_command = {
    .name = "relight",
    .summary = "show a game's materials in the Luanti that you have",
    .usage = "(GAME | SCAN.json) -o DIR\n"
             "(GAME | SCAN.json) --play [-- CLIENT_OPTION...]\n"
             "(GAME | SCAN.json) --install\n"
             "--remove",
    .description =
        "Scans GAME, derives the materials that it lacks, and writes a texture pack, a node shader "
        "and the settings that turn both on: DIR/pack, DIR/shaders and DIR/settings.conf. An "
        "unmodified Luanti, from 5.6 on, then draws relief, gloss, metal and glow. --pack lays a "
        "LabPBR pack on top.\n"
        "--play and --install keep your present texture pack beneath the result. The shader is "
        "made from your client's own, so run this again when you upgrade Luanti.",
    .examples = "lumat relight minetest_game --play\n"
                "lumat relight ./mygame --pack labpbr.zip --relief 1.5 --install\n"
                "lumat relight --remove",
    .options = options,
    .common = CLI_SOURCES | CLI_JOBS | CLI_JSON,
    .run = run,
};
