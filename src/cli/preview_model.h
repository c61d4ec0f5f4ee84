/* The arguments of `preview MODEL --textures LIST`. */
#ifndef LUMAT_CLI_PREVIEW_MODEL_H
#define LUMAT_CLI_PREVIEW_MODEL_H

#include "cli/cli.h"

#include <lumat/mesh.h>

/* From a path or, if there is no such file, by name from the sources. Returns an exit code. */
int cli_read_model(const cli_session *session, const char *model, lumat_mesh **out);
/* Each item is one expression, several parted by commas, or a Lua list of strings. */
cli_paths cli_split_textures(const cli_paths *lists);
void cli_free_textures(cli_paths *textures);

#endif
