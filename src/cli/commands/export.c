#include "cli/deriving.h"
#include "cli/exporting.h"
#include "cli/game_options.h"

static cli_export_settings settings = {.frame = CLI_WHOLE_STRIP};

static int export_expressions(const cli_session *session, int count, char **arguments)
{
    cli_expressions list;
    int code = cli_gather_expressions(count, arguments, session->sources, &list);
    if (code == EXIT_OK)
        code = cli_export_expressions(session, &list, &settings);
    cli_free_expressions(&list);
    return code;
}

static int run(int count, char **arguments)
{
    int code = cli_check_game_arguments(count);
    if (code == EXIT_OK)
        code = cli_check_export_settings(&settings);
    if (code == EXIT_OK && cli_wants_definitions(count) && settings.shape != LUMAT_EXPORT_CUBE)
        code = cli_usage_error("--shape is for expressions; a game's nodes have their own");
    if (code == EXIT_OK)
        code = cli_open_game();
    cli_session session = {0};
    if (code == EXIT_OK)
        code = cli_open_export_session(&session);
    if (code == EXIT_OK)
        code = cli_wants_definitions(count) ? cli_export_nodes(&session, &settings)
                                            : export_expressions(&session, count, arguments);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

static const cli_option options[] = {
    {"output", "FILE", "the .glb or .gltf to write", 'o', .text = &settings.output},
    {"packing", "orm|rmo|both", "glTF's own (default), the Oxygen Engine's, or both",
     .choice = &settings.packing},
    {"shape", "cube|plane|none", "what each material is shown on (default cube)",
     .choice = &settings.shape},
    {"frame", "N", "one square frame of each animated strip, from 0", .number = &settings.frame,
     .most = UINT32_MAX},
    {"filter", "auto|nearest|linear", "auto is nearest up to 128 texels",
     .choice = &settings.filter},
    {"metal-colours", NULL, "multiply named metals' colours into the base colour",
     .flag = &settings.metal_colours},
    {"emissive-strength", "X", "how much brighter than its albedo full emission is",
     .text = &settings.emissive_strength},
    CLI_GAME_OPTION,
    CLI_NODES_OPTION,
    CLI_PARAM2_OPTION,
    CLI_DERIVE_OPTION,
    CLI_RULES_OPTION,
    {0},
};

const cli_command cli_export_command = {
    .name = "export",
    .summary = "write materials as glTF 2.0",
    .usage = "EXPR... -o OUT.glb\n"
             "--list FILE -o OUT.gltf\n"
             "--all -o OUT.glb\n"
             "--game FILE --nodes PATTERN -o OUT.glb",
    .description =
        "Writes one material for each expression, named after it, in order. A .gltf comes with "
        "OUT.bin and a folder OUT_textures. 'lumat import' gives back every byte.\n"
        "An expression with an error is left out, and the rest go on. With --all, companions that "
        "have no albedo get a white one.\n"
        "With --game and no expression, it writes nodes as Luanti draws them: their boxes, plants "
        "and models, turned by --param2, with their overlays, tint and chamfer.",
    .examples = "lumat export 'stone.png^ore.png' wood.png --pack mypack -o out/blocks.glb\n"
                "lumat export --all --pack mypack --packing both --shape none -o out/mypack.gltf\n"
                "lumat export lava.png --frame 0 --emissive-strength 4 -o out/lava.glb\n"
                "lumat export --game game.json --nodes 'default:*' --pack mypack -o out/nodes.glb",
    .options = options,
    .common = CLI_SOURCES | CLI_LIST | CLI_LENIENT | CLI_TINT | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
