/* Bakes to files, with the command's messages. */
#ifndef LUMAT_CLI_BAKING_H
#define LUMAT_CLI_BAKING_H

#include "cli/cli.h"

/* `output` is a folder or zip; or, with `is_stem`, the one material's path. Each of these prints
 * diagnostics, --json lines and a summary, and returns an exit code. */
int cli_bake_list(const cli_session *session, const cli_expressions *list, const char *output,
                  bool is_stem);
int cli_bake_items(const cli_session *session, const char *output);

#endif
