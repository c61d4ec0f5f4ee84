#include "cli/game_check.h"
#include "pack/paths.h"

#include <string.h>

static bool fix;
static const char *output;
static uint64_t top;
static int layout = -1;

/* With a game, the checked pack lies on top, as it would in a client. */
static int open_sources(cli_session *session, const char *path)
{
    if (!cli_game.path && !cli.packs.count && !cli.media.count && !cli.bases.count)
        return EXIT_OK;
    cli_paths *packs = &cli.packs;
    if (cli_game.path && path) {
        cli_need(GROW(packs->items, packs->count, packs->capacity) ? packs : NULL);
        memmove(packs->items + 1, packs->items, packs->count++ * sizeof *packs->items);
        packs->items[0] = path;
    }
    int code = cli_open_game();
    return code == EXIT_OK ? cli_open_session(session, false) : code;
}

static void summarise(const cli_report *report, const lumat_check_totals *totals)
{
    size_t errors = report->counts[LUMAT_ERROR];
    size_t warnings = report->counts[LUMAT_WARNING];
    char images[48] = "";
    if (totals)
        (void)snprintf(images, sizeof images, "%zu image%s", totals->images,
                       cli_plural(totals->images));
    if (totals && fix)
        cli_summary("repaired %zu of the %zu file%s written to %s", totals->files_repaired,
                    totals->files_written, cli_plural(totals->files_written), output);
    cli_summary("checked %s%s%s: %zu error%s, %zu warning%s%s", images,
                totals && cli_game.path ? " and " : "", cli_game.path ? cli_game.path : "", errors,
                cli_plural(errors), warnings, cli_plural(warnings), fix ? " left" : "");
}

/* Returns an exit code, which findings do not affect. */
static int check_pack(const cli_session *session, cli_report *report, const char *path,
                      lumat_sink *sink, lumat_check_totals *totals)
{
    static const lumat_layout layouts[] = {LUMAT_LAYOUT_DETECT, LUMAT_LAYOUT_LABPBR_1_2,
                                           LUMAT_LAYOUT_OLD_PBR, LUMAT_LAYOUT_OLD_PBR,
                                           LUMAT_LAYOUT_GREY_SPECULAR};
    const lumat_check_options options = {
        .struct_size = sizeof options,
        .runner = cli_runner(),
        .max_memory = cli.max_memory,
        .max_file_bytes = cli.max_file_bytes,
        .ignored = report->ignored.items,
        .ignored_count = report->ignored.count,
        .beneath = session->sources,
        .repairs = &(lumat_reporter){cli_report_add_repair, report},
        .png_level = (int)cli.png_level,
        .old_layout = layouts[layout + 1],
    };
    const lumat_tree_options limits = cli_pack_limits();
    lumat_tree *tree = NULL;
    lumat_error error;
    lumat_status status = lumat_open_pack(path, &limits, &tree, &error);
    if (status == LUMAT_OK)
        status = lumat_check_tree(tree, sink, &options, &(lumat_reporter){cli_report_add, report},
                                  totals, &error);
    lumat_tree_close(tree);
    return status == LUMAT_OK ? EXIT_OK : cli_error("%s", error.message);
}

static int check(const cli_session *session, const char *path)
{
    lumat_sink *sink = NULL;
    int code = fix ? cli_open_sink(output, NULL, &sink) : EXIT_OK;
    cli_report report;
    cli_report_open(&report, cli_game_codes);
    lumat_check_totals totals = {0};
    if (code == EXIT_OK && path)
        code = check_pack(session, &report, path, sink, &totals);
    if (code == EXIT_OK && cli_game.game)
        code = cli_check_game(session, &report, (size_t)top);
    int verdict = cli_report_close(&report);
    if (code == EXIT_OK)
        summarise(&report, path ? &totals : NULL);
    if (code == EXIT_OK && cli_game.game)
        cli_summarise_game();
    return cli_end_job(sink, code, verdict);
}

static int run(int count, char **arguments)
{
    if (count > 1 || (count == 0 && !cli_game.path))
        return cli_usage_error("give one folder or zip to check, or --game FILE");
    if (fix != (output != NULL))
        return cli_usage_error("--fix and -o go together: the repaired copy is written to -o");
    if (layout >= 0 && !fix)
        return cli_usage_error("--from tells --fix what to convert from; give that too");
    if (fix && count == 0)
        return cli_usage_error("--fix repairs a folder or zip; give one");
    const char *path = count ? arguments[0] : NULL;
    cli_session session = {0};
    int code = open_sources(&session, path);
    if (code == EXIT_OK)
        code = check(&session, path);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

static const cli_option options[] = {
    {"fix", NULL, "write a copy with the safe repairs made", .flag = &fix},
    {"output", "DIR", "the folder or .zip for that copy", 'o', .text = &output},
    {"from", "labpbr-1.2|oldpbr|seus|grey", "with --fix: the layout of the _s maps that seem old",
     .choice = &layout},
    CLI_GAME_OPTION,
    {"top", "N", "with --game: how many of the most wanted companions to name (default 10)",
     .number = &top, .least = 1, .most = INT32_MAX},
    CLI_REPORT_OPTIONS,
    {0},
};

const cli_command cli_check_command = {
    .name = "check",
    .summary = "find, and repair, the faults of a pack, mod or game",
    .usage = "PATH\n"
             "PATH --fix -o DIR\n"
             "[PATH] --game FILE",
    .description =
        "Reads every image in a folder or zip, and groups what is wrong by cause: flipped or "
        "sRGB-encoded normals, older specular layouts, sizes that do not fit, names that Luanti "
        "will not find. It exits with 1 if there is an error; --strict makes warnings errors.\n"
        "--fix copies everything to DIR, repairs what is safe to repair and lists each change. "
        "Other files are copied byte for byte, and DIR must lie outside PATH unless you give "
        "--force.\n"
        "--game checks every expression of a scanned game, with PATH and any --pack on top, and "
        "tells how much of each mod has companions. Without it, other sources only supply the "
        "albedos that PATH's companions may dress.",
    .examples = "lumat check mypack\n"
                "lumat check mypack.zip --fix -o repaired\n"
                "lumat check mypack --strict --ignore f0-unset,orphan --json\n"
                "lumat check --game game.json --pack mypack",
    .options = options,
    .common = CLI_SOURCES | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
