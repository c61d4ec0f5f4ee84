#include "cli/deriving.h"
#include "cli/game_options.h"

#include <stdlib.h>

static const char *output;
static bool print_rules, take_all;

static json_object *companion_list(const char *name, const bool has[LUMAT_PLANE_COUNT])
{
    json_object *list = cli_need(json_object_new_array());
    for (lumat_plane plane = LUMAT_NORMAL; plane <= LUMAT_SPECULAR; plane++) {
        if (!has[plane])
            continue;
        char *file = cli_need(lumat_printed("%.*s%s.png", (int)lumat_stem_length(name), name,
                                            lumat_plane_suffix(plane)));
        json_object_array_add(list, lumat_json_text(file));
        free(file);
    }
    return list;
}

static void show_texture(void *user, const lumat_derived_texture *t, size_t index, size_t count)
{
    (void)user;
    cli_progress(index + 1, count);
    if (!cli.json)
        return;
    const char *status = t->why_not ? "skipped" : "ok";
    json_object *line = cli_need(json_object_new_object());
    json_object_object_add(line, "texture", lumat_json_text(t->name));
    json_object_object_add(line, "status", lumat_json_text(t->failed ? "error" : status));
    if (t->why_not)
        json_object_object_add(line, "message", lumat_json_text(t->why_not));
    json_object_object_add(line, "written", companion_list(t->name, t->written));
    json_object_object_add(line, "kept", companion_list(t->name, t->kept));
    if (t->derived)
        cli_add_reasons_as_json(line, t->derived);
    cli_print_json(line);
}

static int sum_up(const lumat_derive_totals *t)
{
    if (!(t->textures + t->complete + t->passed_over + t->failed))
        return cli_error("there are no textures in %s", cli_game.path ? "the game" : "the sources");
    buffer more = {0};
    if (t->complete)
        lumat_buffer_print(&more, "; %zu had both already", t->complete);
    if (t->passed_over)
        lumat_buffer_print(&more, "; %zu need%s none", t->passed_over,
                           t->passed_over == 1 ? "s" : "");
    if (t->failed)
        lumat_buffer_print(&more, "; %zu failed", t->failed);
    const char *rest = more.data ? more.data : "";
    if (t->files)
        cli_summary("derived %zu companion%s for %zu texture%s into %s%s", t->files,
                    t->files == 1 ? "" : "s", t->textures, t->textures == 1 ? "" : "s", output,
                    rest);
    else
        cli_summary("derived nothing, so wrote nothing%s", rest);
    free(more.data);
    return t->failed ? EXIT_BAD_INPUT : EXIT_OK;
}

static int write_pack(const cli_session *session)
{
    lumat_sink *sink = NULL;
    int code = cli_game.game ? cli_apply_overrides(session, &cli_reporter) : EXIT_OK;
    if (code == EXIT_OK)
        code = cli_open_sink(output, NULL, &sink);
    if (code != EXIT_OK)
        return code;
    cli_guard_file(sink, cli_game.path);
    const lumat_derive_job job = {.struct_size = sizeof job,
                                  .all = take_all,
                                  .replace_edited = cli.force,
                                  .png_level = cli.png_level ? (int)cli.png_level : -1,
                                  .runner = cli_runner(),
                                  .report = &cli_reporter,
                                  .done = show_texture};
    lumat_derive_totals totals = {.struct_size = sizeof totals};
    lumat_error error;
    if (lumat_derive_all(cli_deriving.deriver, &job, sink, &totals, &error) == LUMAT_OK)
        return cli_close_sink(sink, sum_up(&totals));
    lumat_sink_close(sink);
    return cli_error("%s", error.message);
}

static int show_rules(void)
{
    const char *own =
        cli_game.game ? lumat_builtin_rules(lumat_game_rules_id(cli_game.game)) : NULL;
    printf("%s%s%s", lumat_builtin_rules(NULL), own ? "\n" : "", own ? own : "");
    return EXIT_OK;
}

static int run(int count, char **arguments)
{
    if (count)
        return cli_usage_error("name the art with --pack %s, or a scan with --game FILE",
                               cli_quoted(arguments[0]));
    if (!output && !print_rules)
        return cli_usage_error("say where to write with -o");
    cli_deriving.wanted = true;
    cli_session session = {0};
    int code = cli_open_game();
    if (code == EXIT_OK && !print_rules)
        code = cli_open_session(&session, false);
    if (code == EXIT_OK)
        code = print_rules ? show_rules() : write_pack(&session);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

static const cli_option options[] = {
    {"output", "DIR", "the folder or zip for the companions", 'o', .text = &output},
    CLI_GAME_OPTION,
    CLI_RULES_OPTION,
    {"all", NULL, "with --game: also the images that no node, item or entity is defined with",
     .flag = &take_all},
    {"detail", "N", "texels of _n across a node of pixel art, from 32 to 512 (default 128)",
     .number = &cli_deriving.detail, .least = LUMAT_LEAST_DETAIL, .most = LUMAT_MOST_DETAIL},
    {"print-rules", NULL, "print the built-in rules, and with --game any shipped for it",
     .flag = &print_rules},
    {0},
};

const cli_command cli_derive_command = {
    .name = "derive",
    .summary = "make normal and specular maps for art that has none",
    .usage = "--game FILE [--rules FILE] -o DIR\n"
             "--pack PATH [--rules FILE] -o DIR\n"
             "--print-rules",
    .description =
        "Writes DIR/NAME_n.png and DIR/NAME_s.png for each texture that lacks them. DIR is a pack "
        "of companions alone. Each texture gets a class, such as stone or metal, from its name and "
        "from its nodes' sounds, groups, draw type and light; --json says which, and why.\n"
        "A companion that exists is never replaced. A painted map beside the art, such as "
        "rune_height.png, supplies its channel. A rule is a selector and KEY=VALUE pairs on one "
        "line, such as \"*brick*.png joints=light\" or \"group:wood smoothness=0.3\".",
    .examples = "lumat derive --game game.json -o materials\n"
                "lumat derive --pack mypack --rules my.rules -o materials --json\n"
                "lumat derive --print-rules",
    .options = options,
    .common = CLI_SOURCES | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
