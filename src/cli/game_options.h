/* --game, for the commands that take it. */
#ifndef LUMAT_CLI_GAME_OPTIONS_H
#define LUMAT_CLI_GAME_OPTIONS_H

#include "cli/cli.h"
#include "game/uses.h"

#define CLI_NO_PARAM2 UINT64_MAX

typedef struct cli_game_settings {
    const char *path;
    cli_paths nodes;
    uint64_t param2;
    lumat_game *game; /* Between cli_open_game() and cli_close_game(), if there is a path. */
} cli_game_settings;

extern cli_game_settings cli_game;

// clang-format off
#define CLI_GAME_OPTION \
    {"game", "FILE", "a scan: its media become sources, beneath any --pack", .text = &cli_game.path}
#define CLI_NODES_OPTION \
    {"nodes", "PATTERN", "with --game: the nodes, such as 'default:*' or group:tree; repeatable", \
     .list = &cli_game.nodes}
#define CLI_PARAM2_OPTION \
    {"param2", "N", "with --game: turns, levels and tints each node, as its param2 does", \
     .number = &cli_game.param2, .most = UINT8_MAX}
// clang-format on

/* Whether the command is to work on the game's own definitions, and not on expressions. */
bool cli_wants_definitions(int count);
/* Like cli_check_expression_arguments(), but a game may stand in for the expressions. */
int cli_check_game_arguments(int count);
/* Reads the scan, if any. Call it before the session is opened, which adds its media,
 * and close the game after the session. Returns an exit code. */
int cli_open_game(void);
/* Its second half, for a game that is open already: the base pack becomes a source. */
int cli_add_game_sources(void);
void cli_close_game(void);
/* Applies the override.txt of each --pack. Returns an exit code. */
int cli_apply_overrides(const cli_session *session, const lumat_reporter *reporter);
/* Applies the overrides, then lists the nodes that --nodes names. Without that option it lists
 * every item and entity. Returns an exit code; free the list in any case. */
int cli_select_items(const cli_session *session, item_list *out);

/* Scans with a progress bar, and adds to an error the flag that would get past it: --server,
 * --mods, --without or --timeout. An interrupt takes effect once the server and its folder are
 * gone. */
lumat_status cli_scan(const lumat_scan_options *options, lumat_game **game, lumat_error *error);

#endif
