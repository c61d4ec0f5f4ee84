#include "cli/game_options.h"
#include "cli/import_gltf.h"
#include "cli/report.h"
#include "os/files.h"
#include "pack/conf.h"
#include "pack/import/name_table.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *output, *names, *mod;
static int layout = -1, green = -1;
static bool keep_names, only_used, no_fix;
static uint64_t size, texels_per_node, relief;
static cli_gltf_import_settings gltf;

#define LAYOUT_WORDS "labpbr|labpbr-1.2|labpbr-1.1|oldpbr|seus|grey|luanti|bedrock|loose"
static const lumat_layout layouts[] = {
    LUMAT_LAYOUT_LABPBR,     LUMAT_LAYOUT_LABPBR_1_2, LUMAT_LAYOUT_LABPBR_1_1,
    LUMAT_LAYOUT_OLD_PBR,    LUMAT_LAYOUT_OLD_PBR,    LUMAT_LAYOUT_GREY_SPECULAR,
    LUMAT_LAYOUT_OLD_LUANTI, LUMAT_LAYOUT_BEDROCK,    LUMAT_LAYOUT_LOOSE};

static bool is_gltf(const char *path)
{
    size_t length = strlen(path);
    return strcmp(path, "-") == 0 ||
           ((lumat_ends_folded(path, length, ".gltf") || lumat_ends_folded(path, length, ".glb")) &&
            !lumat_is_folder(path));
}

static int import_gltf(const char *path)
{
    if (layout >= 0 || green >= 0 || names || keep_names || size || texels_per_node || relief ||
        cli_game.path)
        return cli_usage_error(
            "--from, --normals, --names, --keep-names, --size, --texels-per-node, "
            "--relief and --game are not for glTF; import it, then import the "
            "result with them");
    gltf.mod = mod;
    return cli_import_gltf(path, output, &gltf);
}

static void add_count(json_object *line, const char *key, size_t count)
{
    json_object_object_add(line, key, json_object_new_uint64(count));
}

static void tell_coverage(const lumat_import_census *census)
{
    cli_summary("the pack gives %zu of the %zu textures on the game's nodes, and %zu of the %zu on "
                "its items and entities",
                census->node_textures_given, census->node_textures, census->item_textures_given,
                census->item_textures);
}

static void summarise(const lumat_pack_import_totals *totals, const lumat_import_census *census)
{
    buffer text = {0};
    lumat_buffer_print(&text, "imported %zu texture%s as %zu file%s in %s", totals->textures,
                       cli_plural(totals->textures), totals->files, cli_plural(totals->files),
                       output);
    /* With a game, one texture may get several names or be left out, and the coverage says more. */
    if (!cli_game.game && (totals->renamed || totals->unmapped))
        lumat_buffer_print(&text, "; %zu renamed, %zu unmapped", totals->renamed, totals->unmapped);
    cli_summary("of the input's files, %zu used, %zu carried along, %zu left out%s", census->used,
                census->carried, census->left_out,
                census->left_out && !cli_reporting.verbose ? " (--verbose says why)" : "");
    cli_summary("%s", (const char *)cli_need(text.data));
    if (cli.json) {
        json_object *line = cli_finding_as_json(
            &(lumat_diagnostic){.code = "summary", .message = text.data}, LUMAT_NOTE);
        add_count(line, "textures", totals->textures);
        add_count(line, "renamed", totals->renamed);
        add_count(line, "unmapped", totals->unmapped);
        add_count(line, "used", census->used);
        add_count(line, "carried", census->carried);
        add_count(line, "left_out", census->left_out);
        if (cli_game.game) {
            add_count(line, "node_textures", census->node_textures);
            add_count(line, "node_textures_given", census->node_textures_given);
            add_count(line, "item_textures", census->item_textures);
            add_count(line, "item_textures_given", census->item_textures_given);
        }
        cli_print_json(line);
    }
    free(text.data);
}

static int import_trees(lumat_tree **trees, size_t count, lumat_bytes table, lumat_sources *media)
{
    lumat_import_census census = {.struct_size = sizeof census};
    const lumat_pack_import_options options = {
        .struct_size = sizeof options,
        .runner = cli_runner(),
        .max_memory = cli.max_memory,
        .layout = layout < 0 ? LUMAT_LAYOUT_DETECT : layouts[layout],
        .green = (lumat_green)(green + 1),
        .names = (const char *)table.data,
        .names_size = table.size,
        .names_label = names,
        .keep_names = keep_names,
        .size = (uint32_t)size,
        .relief = (uint32_t)relief,
        .mod = mod,
        .png_level = (int)cli.png_level,
        .texels_per_node = texels_per_node,
        .game = cli_game.game,
        .game_sources = media,
        .only_used = only_used,
        .no_repairs = no_fix,
        .census = &census,
    };
    lumat_sink *sink = NULL;
    int code = cli_open_sink(output, NULL, &sink);
    if (code != EXIT_OK)
        return code;
    cli_guard_file(sink, names);
    cli_report report;
    cli_report_open(&report, NULL);
    report.is_brief = cli_game.game != NULL;
    lumat_pack_import_totals totals;
    lumat_error error;
    lumat_status status = lumat_import_trees(
        trees, count, sink, &options, &(lumat_reporter){cli_report_add, &report}, &totals, &error);
    if (status == LUMAT_OK && cli_game.game)
        tell_coverage(&census);
    int verdict = cli_report_close(&report);
    if (status == LUMAT_OK)
        summarise(&totals, &census);
    else
        code = cli_error("%s%s", error.message,
                         census.needs_layout ? "; name the layout with --from" : "");
    return cli_end_job(sink, code, verdict);
}

static int import_packs(int count, char **paths, lumat_bytes table)
{
    const lumat_tree_options limits = cli_pack_limits();
    lumat_tree **trees = NULL;
    cli_session session = {0};
    lumat_error error;
    int code = cli_open_game_media(&session);
    if (code == EXIT_OK && lumat_open_packs((const char *const *)paths, (size_t)count, &limits,
                                            &trees, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    if (code == EXIT_OK)
        code = import_trees(trees, (size_t)count, table, session.sources);
    lumat_close_packs(trees);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

static int run(int count, char **arguments)
{
    if (count == 0)
        return cli_usage_error("give a glTF file, or a folder or zip of textures");
    if (!output)
        return cli_usage_error("say where to write with -o");
    if (mod && !lumat_is_mod_name(mod))
        return cli_usage_error("a mod's name may hold only a-z, 0-9 and _, unlike \"%s\"", mod);
    if (names && keep_names)
        return cli_usage_error("give --names or --keep-names, not both");
    if (size && texels_per_node)
        return cli_usage_error("give --size or --texels-per-node, not both");
    if (only_used && !cli_game.path)
        return cli_usage_error("--only-used needs the game's scan; give --game FILE");
    for (int i = 0; i < count; i++)
        if (is_gltf(arguments[i]))
            return count == 1 ? import_gltf(arguments[i])
                              : cli_usage_error("import one glTF file at a time");
    if (gltf.model)
        return cli_usage_error("--model is for a glTF file");

    lumat_bytes table = {0};
    uint64_t limit = MIN(cli.max_file_bytes ? cli.max_file_bytes : UINT64_MAX, LARGEST_NAME_TABLE);
    lumat_error error;
    if (names && (strcmp(names, "-") == 0
                      ? lumat_read_descriptor(STDIN_FILENO, "standard input", limit, &table, &error)
                      : lumat_read_file(names, limit, &table, &error)) != LUMAT_OK)
        return cli_error("%s", error.message);
    int code = import_packs(count, arguments, table);
    free(table.data);
    return code;
}

static const cli_option options[] = {
    {"output", "DIR", "the folder or .zip to write", 'o', .text = &output},
    {"game", "FILE", "a scan: fit the pack to that game, and make the safe repairs",
     .text = &cli_game.path},
    {"only-used", NULL, "with --game: leave out the textures that it has no use for",
     .flag = &only_used},
    {"no-fix", NULL, "with --game: make no repairs", .flag = &no_fix},
    {"mod", "NAME", "write a mod of this name rather than a texture pack", .text = &mod},
    {"from", LAYOUT_WORDS, "the input's layout, where its files do not say", .choice = &layout},
    {"normals", "down|up", "where the input's green points: down is DirectX, up is OpenGL",
     .choice = &green},
    {"names", "TABLE", "a CSV file of source and target names, or VoxeLibre's conversion table",
     .text = &names},
    {"keep-names", NULL, "do not give a Minecraft pack Minetest Game's names", .flag = &keep_names},
    {"texels-per-node", "N", "scale blocks to N texels, and skins in proportion",
     .number = &texels_per_node, .least = 1, .most = LUMAT_MAX_SIDE},
    {"size", "N", "make every texture N texels wide", .number = &size, .least = 1,
     .most = LUMAT_MAX_SIDE},
    {"relief", "N",
     "for normals made from height: the depth of black, in thousandths of the width (default 60)",
     .number = &relief, .least = 1, .most = 10000},
    CLI_REPORT_OPTIONS,
    CLI_GLTF_IMPORT_OPTIONS(gltf),
    {0},
};

const cli_command cli_import_command = {
    .name = "import",
    .summary = "turn glTF, a Minecraft pack or loose maps into a Luanti pack",
    .usage = "MODEL.gltf|MODEL.glb -o DIR\n"
             "PACK... [--game FILE] -o DIR",
    .description =
        "Writes a flat folder of NAME.png, NAME_n.png and NAME_s.png in LabPBR 1.3. A glTF "
        "material named x or x.png becomes DIR/x.png.\n"
        "Each PACK is a folder or zip, and the first to have a file wins. It may be a Minecraft "
        "Java pack, Bedrock texture sets, or loose maps as ambientCG, Poly Haven and Substance "
        "name them. Animations become vertical strips, and licences and credits are carried "
        "along. A bad file is reported and the rest go on.\n"
        "With --game, textures get the names, frames, sizes and tints that the game expects.",
    .examples = "lumat import crate.glb -o mypack\n"
                "lumat import addon.zip base.zip --game game.json --only-used -o mypack\n"
                "lumat import old_pack --from oldpbr --normals up -o mypack\n"
                "lumat import Bricks076_1K-PNG.zip --size 128 --mod bricks -o mods/bricks",
    .options = options,
    .common = CLI_FILE_LIMITS | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
