#include "cli/game_options.h"
#include "cli/report.h"
#include "pack/conf.h"
#include "pack/paths.h"

#include <inttypes.h>
#include <string.h>

static const char *output, *name, *title, *description, *author;

static int write_package(lumat_tree *tree, const lumat_sources *beneath)
{
    lumat_sink *sink = NULL;
    int code = cli_open_sink(output, NULL, &sink);
    if (code != EXIT_OK)
        return code;
    cli_report report;
    cli_report_open(&report, NULL);
    const lumat_package_options options = {
        .struct_size = sizeof options,
        .runner = cli_runner(),
        .max_memory = cli.max_memory,
        .ignored = report.ignored.items,
        .ignored_count = report.ignored.count,
        .beneath = beneath,
        .name = name,
        .title = title,
        .description = description,
        .author = author,
        .strict = cli_reporting.strict,
    };
    lumat_package_totals totals;
    lumat_error error;
    lumat_status status = lumat_package(
        tree, sink, &options, &(lumat_reporter){cli_report_add, &report}, &totals, &error);
    int verdict = cli_report_close(&report);
    if (status != LUMAT_OK)
        return cli_end_job(sink, cli_error("%s", error.message), verdict);
    code = cli_close_sink(sink, EXIT_OK);
    if (code == EXIT_OK)
        cli_summary("packaged %zu file%s in %s; the PNGs went from %" PRIu64 " to %" PRIu64
                    " bytes",
                    totals.files, cli_plural(totals.files), output, totals.png_bytes_before,
                    totals.png_bytes_after);
    return code == EXIT_OK ? verdict : code;
}

static int run(int count, char **arguments)
{
    if (count != 1)
        return cli_usage_error("give one folder or zip to package");
    if (!output || !lumat_ends_folded(output, strlen(output), ".zip"))
        return cli_usage_error("name the zip to write with -o FILE.zip");
    if (name && !lumat_is_mod_name(name))
        return cli_usage_error("a name may hold only a-z, 0-9 and _, unlike \"%s\"", name);
    const lumat_tree_options limits = cli_pack_limits();
    lumat_tree *tree = NULL;
    cli_session session = {0};
    lumat_error error;
    int code = cli_open_game_media(&session);
    if (code == EXIT_OK && lumat_open_pack(arguments[0], &limits, &tree, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    if (code == EXIT_OK)
        code = write_package(tree, session.sources);
    lumat_tree_close(tree);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

static const cli_option options[] = {
    {"output", "FILE.zip", "the zip to write", 'o', .text = &output},
    {"name", "NAME", "its technical name, if its .conf file has none", .text = &name},
    {"title", "TEXT", "its title, likewise", .text = &title},
    {"description", "TEXT", "its short description, likewise", .text = &description},
    {"author", "NAME", "its author's name on ContentDB, likewise", .text = &author},
    {"game", "FILE", "a scan, for a pack whose companions dress that game's textures",
     .text = &cli_game.path},
    CLI_REPORT_OPTIONS,
    {0},
};

const cli_command cli_package_command = {
    .name = "package",
    .summary = "check a pack or mod, and write the zip that ContentDB takes",
    .usage = "PATH -o FILE.zip",
    .description =
        "Checks a texture pack, mod or game, and says what it lacks, such as a licence. Unless "
        "there is an error, it writes a zip of one folder, with the metadata completed, a rendered "
        "screenshot.png if there is none, and each PNG made smaller without changing a texel. "
        "Hidden files and working files stay out.\n"
        "PATH is never changed, and the same input gives the same bytes.",
    .examples = "lumat package mypack -o mypack.zip\n"
                "lumat package mypack --strict --description 'Worn stone' -o mypack.zip",
    .options = options,
    .common = CLI_FILE_LIMITS | CLI_JOBS | CLI_JSON,
    .run = run,
};
