/* The player's minetest.conf, for --install, --remove and --play. Each returns an exit code. */
#ifndef LUMAT_CLI_RELIGHT_SETTINGS_H
#define LUMAT_CLI_RELIGHT_SETTINGS_H

#include "cli/cli.h"

#include <lumat/relight.h>

typedef struct cli_player {
    const char *path;
    lumat_bytes pack; /* The path of their own texture pack, if they have one. */
} cli_player;

/* Checks that the file can be edited, and adds their pack to the sources, beneath any --pack. */
int cli_read_player(cli_player *player);
void cli_free_player(cli_player *player);
/* `folder` holds a settings.conf. */
int cli_install(const cli_player *player, const char *folder);
int cli_play(const cli_player *player, const char *folder, const char *program, int count,
             char **arguments);
/* Either may be NULL. */
int cli_uninstall(const char *path, const char *client);

#endif
