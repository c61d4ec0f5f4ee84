/* The glTF side of `lumat import`. */
#ifndef LUMAT_CLI_IMPORT_GLTF_H
#define LUMAT_CLI_IMPORT_GLTF_H

#include "cli/gltf_options.h"

typedef struct cli_gltf_import_settings {
    bool model, keep_glow;
    cli_gltf_reading reading;
    const char *mod; /* The output is a mod of this name, or else NULL. */
} cli_gltf_import_settings;

/* Rows for a command's table, given a static cli_gltf_import_settings. The command must also take
 * CLI_FILE_LIMITS, CLI_PNG_LEVEL, CLI_JOBS and CLI_JSON. */
// clang-format off
#define CLI_GLTF_IMPORT_OPTIONS(settings) \
    {"model", NULL, "glTF: also write the model as Luanti loads it", .flag = &(settings).model}, \
    {"keep-glow", NULL, "glTF: where emission outshines the albedo, make it the albedo", \
     .flag = &(settings).keep_glow}, \
    CLI_GLTF_READING_OPTIONS((settings).reading)
// clang-format on

/* `input` is a .gltf or .glb file, or "-". Prints everything, and returns an exit code. */
int cli_import_gltf(const char *input, const char *folder,
                    const cli_gltf_import_settings *settings);

#endif
