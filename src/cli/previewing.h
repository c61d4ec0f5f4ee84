/* Runs the preview jobs, and words their results. Each function returns an exit code. */
#ifndef LUMAT_CLI_PREVIEWING_H
#define LUMAT_CLI_PREVIEWING_H

#include "cli/cli.h"

#include <lumat/preview_job.h>

/* `wanted` has the job's choices, and these add the session, the sink for `path` and the rest. */
typedef struct cli_preview {
    const cli_session *session;
    lumat_preview_job wanted;
    const char *path;
} cli_preview;

/* Those of the arguments, --list or --all. */
int cli_preview_expressions(const cli_preview *preview, int count, char **arguments);
int cli_preview_nodes(const cli_preview *preview);
/* `model` is a path, or a name in the sources. Each of `textures` may be a list. */
int cli_preview_model(const cli_preview *preview, const char *model, const cli_paths *textures);

#endif
