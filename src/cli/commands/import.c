#include "pack/import/import.h"
#include "cli/import_gltf.h"
#include "cli/report.h"
#include "os/files.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *output, *names, *mod;
static int layout = -1, green = -1;
static bool keep_names;
static uint64_t size, relief;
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
    if (layout >= 0 || green >= 0 || names || keep_names || size || relief)
        return cli_usage_error("--from, --normals, --names, --keep-names, --size and --relief are "
                               "not for glTF; import it, then import the result with them");
    if (!mod)
        return cli_import_gltf(path, output, &gltf);
    char *textures = cli_need(lumat_printed("%s/textures", output));
    int code = cli_import_gltf(path, textures, &gltf);
    lumat_error error;
    if (access(textures, F_OK) == 0 && lumat_write_mod_files(output, mod, "", &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    free(textures);
    return code;
}

static void summarise(const lumat_pack_import_totals *totals)
{
    buffer text = {0};
    lumat_buffer_print(&text, "imported %zu texture%s as %zu file%s in %s", totals->textures,
                       cli_plural(totals->textures), totals->files, cli_plural(totals->files),
                       output);
    if (totals->renamed || totals->unmapped)
        lumat_buffer_print(&text, "; %zu renamed, %zu unmapped", totals->renamed, totals->unmapped);
    cli_summary("%s", (const char *)cli_need(text.data));
    if (cli.json) {
        json_object *line = cli_need(json_object_new_object());
        json_object_object_add(line, "code", lumat_json_text("summary"));
        json_object_object_add(line, "severity", lumat_json_text("note"));
        json_object_object_add(line, "file", NULL);
        json_object_object_add(line, "message", lumat_json_text(text.data));
        json_object_object_add(line, "textures", json_object_new_uint64(totals->textures));
        json_object_object_add(line, "renamed", json_object_new_uint64(totals->renamed));
        json_object_object_add(line, "unmapped", json_object_new_uint64(totals->unmapped));
        cli_print_json(line);
    }
    free(text.data);
}

static int import_packs(int count, char **paths, lumat_bytes table)
{
    const lumat_pack_import_options options = {
        .struct_size = sizeof options,
        .runner = cli_runner(),
        .max_memory = cli.max_memory,
        .max_file_bytes = cli.max_file_bytes,
        .max_zip_entries = cli.max_zip_entries,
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
    };
    cli_report report;
    cli_report_open(&report, NULL);
    lumat_pack_import_totals totals;
    lumat_error error;
    lumat_status status =
        lumat_import_pack((const char *const *)paths, (size_t)count, output, &options,
                          &(lumat_reporter){cli_report_add, &report}, &totals, &error);
    int code = cli_report_close(&report);
    if (status != LUMAT_OK)
        return cli_error("%s", error.message);
    summarise(&totals);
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
    for (int i = 0; i < count; i++)
        if (is_gltf(arguments[i]))
            return count == 1 ? import_gltf(arguments[i])
                              : cli_usage_error("import one glTF file at a time");
    if (gltf.model)
        return cli_usage_error("--model is for a glTF file");

    lumat_bytes table = {0};
    lumat_error error;
    if (names && (strcmp(names, "-") == 0
                      ? lumat_read_descriptor(STDIN_FILENO, "standard input", LARGEST_NAME_TABLE,
                                              &table, &error)
                      : lumat_read_file(names, LARGEST_NAME_TABLE, &table, &error)) != LUMAT_OK)
        return cli_error("%s", error.message);
    int code = import_packs(count, arguments, table);
    free(table.data);
    return code;
}

static const cli_option options[] = {
    {"output", "DIR", "the folder to write", 'o', .text = &output},
    {"mod", "NAME", "write a mod of this name rather than a texture pack", .text = &mod},
    {"from", LAYOUT_WORDS, "the input's layout, where its files do not say", .choice = &layout},
    {"normals", "down|up", "where the input's green points: down is DirectX, up is OpenGL",
     .choice = &green},
    {"names", "TABLE", "a CSV file of source and target names, or VoxeLibre's conversion table",
     .text = &names},
    {"keep-names", NULL, "do not give a Minecraft pack Minetest Game's names", .flag = &keep_names},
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
             "PACK... -o DIR",
    .description =
        "Writes a flat folder of NAME.png, NAME_n.png and NAME_s.png in LabPBR 1.3. A glTF "
        "material "
        "named x or x.png becomes DIR/x.png.\n"
        "Each PACK is a folder or zip, and the first to have a file wins. It may be a Minecraft "
        "Java "
        "pack, Bedrock texture sets, or loose maps as ambientCG, Poly Haven and Substance name "
        "them. "
        "Animations become vertical strips, and licences and credits are carried along. A bad file "
        "is reported and the rest go on.",
    .examples = "lumat import crate.glb -o mypack\n"
                "lumat import addon.zip base.zip --names Conversion_Table.csv -o mypack\n"
                "lumat import old_pack --from oldpbr --normals up -o mypack\n"
                "lumat import Bricks076_1K-PNG.zip --size 128 --mod bricks -o mods/bricks",
    .options = options,
    .common = CLI_FILE_LIMITS | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
