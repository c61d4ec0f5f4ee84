#include "cli/baking.h"
#include "cli/deriving.h"
#include "cli/game_options.h"

#include <string.h>

static const char *output;

static int bake_expressions(const cli_session *session, int count, char **arguments)
{
    cli_expressions list;
    int code = cli_gather_expressions(count, arguments, session->sources, &list);
    if (code == EXIT_OK && count == 1 && list.count != 1)
        code = cli_error("standard input holds %zu expressions; for several, use --list -",
                         list.count);
    if (code == EXIT_OK)
        code = cli_bake_list(session, &list, output, count == 1);
    cli_free_expressions(&list);
    return code;
}

static int run(int count, char **arguments)
{
    int code = cli_check_game_arguments(count);
    if (code != EXIT_OK)
        return code;
    if (count > 1)
        return cli_usage_error("give one expression, in quotes, or use --list");
    if (!output)
        return cli_usage_error("say where to write with -o");
    if (count == 1 && (lumat_ends_with(output, "/") || lumat_ends_with(output, "/.") ||
                       strcmp(output, ".") == 0 || strcmp(output, "-") == 0))
        return cli_usage_error("for one expression, -o takes a file stem such as out/stone");

    cli_session session = {0};
    code = cli_open_game();
    if (code == EXIT_OK)
        code = cli_open_session(&session, false);
    if (code == EXIT_OK)
        code = cli_wants_definitions(count) ? cli_bake_items(&session, output)
                                            : bake_expressions(&session, count, arguments);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

static const cli_option options[] = {
    {"output", "PATH", "the stem for one expression; the folder or zip for several", 'o',
     .text = &output},
    CLI_GAME_OPTION,
    CLI_NODES_OPTION,
    CLI_DERIVE_OPTION,
    CLI_RULES_OPTION,
    {0},
};

const cli_command cli_bake_command = {
    .name = "bake",
    .summary = "evaluate expressions to albedo, normal and specular maps",
    .usage = "EXPR -o STEM\n"
             "--list FILE -o DIR\n"
             "--all -o DIR\n"
             "--game FILE -o DIR",
    .description =
        "Writes STEM.png, exactly as Luanti would draw it, and STEM_n.png and STEM_s.png where the "
        "material has them.\n"
        "A list has one expression a line, and writes DIR/LINE.png, counting lines from 1. A line "
        "of the form NAME<tab>EXPR writes DIR/NAME.png instead. An expression with an error writes "
        "nothing, and the rest go on.\n"
        "With --game and no expression, it bakes every distinct expression of the game, and "
        "DIR/index.json gives the files of each node and face.",
    .examples = "lumat bake 'stone.png^ore.png^[transformR90' --pack mypack -o out/ore\n"
                "lumat bake wool.png --tint crimson -o out/red_wool\n"
                "lumat bake --list tiles.txt --pack pbr.zip --media game/mods -o out --json\n"
                "lumat bake --game game.json --pack pbr.zip -o out",
    .options = options,
    .common = CLI_SOURCES | CLI_LIST | CLI_LENIENT | CLI_TINT | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
