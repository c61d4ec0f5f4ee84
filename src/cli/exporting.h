/* Exports materials to glTF, with the command's messages. */
#ifndef LUMAT_CLI_EXPORTING_H
#define LUMAT_CLI_EXPORTING_H

#include "cli/gltf_options.h"

#define CLI_WHOLE_STRIP UINT64_MAX

typedef struct cli_export_settings {
    const char *output;
    int packing, shape, filter;
    bool metal_colours;
    const char *emissive_strength;
    uint64_t frame; /* Or CLI_WHOLE_STRIP. */
} cli_export_settings;

/* The usage errors, for before the sources are opened. Returns an exit code. */
int cli_check_export_settings(const cli_export_settings *settings);
/* Like cli_open_session(), with a cache that does not grow with the pack. */
int cli_open_export_session(cli_session *session);
/* One material for each expression, with --tint and --frame. Returns an exit code. */
int cli_export_expressions(const cli_session *session, const cli_expressions *list,
                           const cli_export_settings *settings);
/* The nodes that --nodes names, or all of the game's. Returns an exit code. */
int cli_export_nodes(const cli_session *session, const cli_export_settings *settings);

#endif
