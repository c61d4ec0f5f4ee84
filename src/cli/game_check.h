#ifndef LUMAT_CLI_GAME_CHECK_H
#define LUMAT_CLI_GAME_CHECK_H

#include "cli/game_options.h"
#include "cli/report.h"

extern const lumat_code_help cli_game_codes[];

/* Checks the open game into the report. Returns an exit code, which findings do not affect. */
int cli_check_game(const cli_session *session, cli_report *report, size_t most_wanted);
/* Prints the totals that cli_check_game() found. */
void cli_summarise_game(void);

#endif
