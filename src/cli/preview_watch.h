/* Waits for the files of a preview to change. */
#ifndef LUMAT_CLI_PREVIEW_WATCH_H
#define LUMAT_CLI_PREVIEW_WATCH_H

#include "cli/cli.h"

/* Start it with only `output`. */
typedef struct cli_watch {
    const char *output; /* It never counts as a change. */
    cli_paths paths;
    uint64_t state;
} cli_watch;

/* Adds a file, or a folder's art, as it is now. It need not exist, and NULL is allowed. */
void cli_watch_path(cli_watch *watch, const char *path);
/* Returns when something has changed and then come to rest, and forgets the paths. */
void cli_wait_for_change(cli_watch *watch);

#endif
