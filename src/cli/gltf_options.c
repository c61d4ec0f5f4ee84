#include "cli/gltf_options.h"

#include "os/files.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

lumat_gltf_options cli_gltf_options(const cli_gltf_reading *reading)
{
    lumat_gltf_options options = {.struct_size = sizeof options,
                                  .reporter = &cli_reporter,
                                  .runner = cli_runner(),
                                  .png_level = cli_png_level(),
                                  .max_memory = cli.max_memory,
                                  .max_file_bytes = cli.max_file_bytes,
                                  .max_zip_entries = cli.max_zip_entries};
    if (reading) {
        options.allow_outside_uris = reading->allow_outside_uris;
        options.max_json_bytes = reading->max_json_bytes;
        options.max_json_depth = (uint32_t)reading->max_json_depth;
    }
    return options;
}

int cli_gltf_take_input(const char *path, lumat_gltf_options *options, lumat_bytes *bytes)
{
    *bytes = (lumat_bytes){0};
    if (strcmp(path, "-") != 0)
        return EXIT_OK;
    uint64_t limit = cli.max_file_bytes ? cli.max_file_bytes : LUMAT_DEFAULT_MAX_FILE_BYTES;
    lumat_error error;
    if (lumat_read_descriptor(STDIN_FILENO, "<stdin>", limit, bytes, &error) != LUMAT_OK)
        return cli_error("%s", error.message);
    options->input = bytes->data;
    options->input_size = bytes->size;
    return EXIT_OK;
}

int cli_gltf_check_output(const char *output)
{
    if (!output)
        return cli_usage_error("say where to write with -o");
    const char *dot = strrchr(output, '.');
    if (!dot || (strcasecmp(dot, ".glb") != 0 && strcasecmp(dot, ".gltf") != 0))
        return cli_usage_error("-o must end in .glb or .gltf");
    return EXIT_OK;
}
