#include "cli/gltf_options.h"

#include <stdio.h>
#include <stdlib.h>

static const char *output;
static int packing = -1;
static cli_gltf_reading reading;

static void print_counts(const lumat_repacked *counts)
{
    size_t settled = counts->materials - counts->changed - counts->left_alone;
    char why[96] = "";
    if (settled)
        (void)snprintf(why, sizeof why, "; %zu had this packing already, or no maps to pack",
                       settled);
    cli_summary("repacked %zu of %zu material%s to %s%s", counts->changed, counts->materials,
                counts->materials == 1 ? "" : "s", output, why);
    if (!cli.json)
        return;
    json_object *line = cli_need(json_object_new_object());
    json_object_object_add(line, "output", lumat_json_text(output));
    json_object_object_add(line, "materials", json_object_new_uint64(counts->materials));
    json_object_object_add(line, "changed", json_object_new_uint64(counts->changed));
    json_object_object_add(line, "left_alone", json_object_new_uint64(counts->left_alone));
    cli_print_json(line);
}

static int run(int count, char **arguments)
{
    if (count != 1)
        return cli_usage_error("give one .glb or .gltf file");
    if (packing < 0)
        return cli_usage_error("say which packing with --packing orm, rmo or both");
    lumat_gltf_options options = cli_gltf_options(&reading);
    lumat_bytes piped = {0};
    int code = cli_gltf_check_output(output);
    if (code == EXIT_OK)
        code = cli_gltf_take_input(arguments[0], &options, &piped);
    lumat_sink *sink = NULL;
    const char *name = NULL;
    if (code == EXIT_OK)
        code = cli_open_sink(output, &name, &sink);
    lumat_repacked counts;
    lumat_error error;
    if (code == EXIT_OK && lumat_gltf_repack_to(arguments[0], sink, name, (lumat_packing)packing,
                                                &options, &counts, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    else if (code == EXIT_OK)
        print_counts(&counts);
    free(piped.data);
    return cli_close_sink(sink, code);
}

static const cli_option options[] = {
    {"output", "FILE", "the .glb or .gltf to write", 'o', .text = &output},
    {"packing", "orm|rmo|both", "glTF's own, the Oxygen Engine's, or both", .choice = &packing},
    CLI_GLTF_READING_OPTIONS(reading),
    {0},
};

const cli_command cli_repack_command = {
    .name = "repack",
    .summary = "change a glTF file's packing, and nothing else",
    .usage = "IN -o OUT --packing orm|rmo|both",
    .description =
        "Moves occlusion, roughness and metallic between glTF's own texture (orm) and that of "
        "OE_materials_roughnessMetallicOcclusion (rmo). Occlusion in a separate image is gathered "
        "in. Geometry, animation, extras and unknown extensions stay as they are.\n"
        "A material whose maps cannot share one texture, or that is spec-gloss, is left alone with "
        "a warning. A .glb takes in the files that IN refers to; for a .gltf they are copied.",
    .examples = "lumat repack crate.glb -o out/crate.glb --packing both\n"
                "lumat repack oxygen.gltf -o out/standard.glb --packing orm",
    .options = options,
    .common = CLI_FILE_LIMITS | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
