/* --derive and --rules, for the commands that take them. */
#ifndef LUMAT_CLI_DERIVING_H
#define LUMAT_CLI_DERIVING_H

#include "cli/cli.h"

#include <lumat/deriving.h>

typedef struct cli_deriving_settings {
    bool wanted;
    cli_paths rule_files;
    uint64_t detail;
    /* Between cli_start_deriving() and cli_stop_deriving(), if it is wanted. */
    lumat_rules *rules;
    lumat_deriver *deriver;
} cli_deriving_settings;

extern cli_deriving_settings cli_deriving;

// clang-format off
#define CLI_DERIVE_OPTION \
    {"derive", NULL, "derive the companions that textures lack", .flag = &cli_deriving.wanted}
#define CLI_RULES_OPTION \
    {"rules", "FILE", "derive with these rules after the built-in ones; repeatable", \
     .list = &cli_deriving.rule_files}
// clang-format on

/* With --derive or --rules, reads the rules and attaches a deriver to the sources; else does
 * nothing. Call it after cli_open_game(). Returns an exit code. */
int cli_start_deriving(lumat_sources *sources);
/* Call it once nothing bakes any more. Starting again reads the rules again. */
void cli_stop_deriving(void);
/* Keeps the rule files from being written over. */
void cli_guard_rules(lumat_sink *sink);

/* A line for each reason, such as "  depth=0.03   class stone (builtin.rules:97)". */
void cli_add_reasons(buffer *out, const lumat_derived *derived, const char *indent);
/* Adds `class` and `reasons`, each with `key`, `value`, `where`, `fact`, `file` and `line`. */
void cli_add_reasons_as_json(json_object *out, const lumat_derived *derived);

#endif
