/* Findings about many files: collected, silenced, grouped by code and printed. */
#ifndef LUMAT_CLI_REPORT_H
#define LUMAT_CLI_REPORT_H

#include "cli/cli.h"

#include <lumat/pack.h>

typedef struct cli_report_settings {
    cli_paths ignored; /* Each may list several codes, with commas. */
    bool strict, verbose;
} cli_report_settings;

extern cli_report_settings cli_reporting;

/* Rows for a command's table of options. */
/* clang-format off */
#define CLI_REPORT_OPTIONS                                                                         \
    {"ignore", "CODE,...", "silence these codes; repeatable", .list = &cli_reporting.ignored},     \
    {"strict", NULL, "treat warnings as errors", .flag = &cli_reporting.strict},                   \
    {"verbose", NULL, "list every file of a finding", 'v', .flag = &cli_reporting.verbose}
/* clang-format on */

typedef struct cli_report {
    const lumat_code_help *more_codes; /* Beside lumat_pack_codes(). Ends with a NULL code. */
    cli_paths ignored;                 /* One code each. */
    struct report_group *groups;
    size_t group_count, group_capacity;
    size_t counts[LUMAT_ERROR + 1]; /* By severity. */
    size_t repairs;
    bool is_brief; /* Notes are only counted, unless --verbose is given. */
} cli_report;

/* `more_codes` may be NULL. A code with no help is still collected and printed. */
void cli_report_open(cli_report *report, const lumat_code_help *more_codes);
/* A lumat_reporter's function, for one thread at a time; `user` is the report. It copies what it
 * needs, and with --json prints the line at once. */
void cli_report_add(void *user, const lumat_diagnostic *diagnostic);
/* The same, with the members of `fields`, which may be NULL, added to the --json line. */
void cli_report_add_with(cli_report *report, const lumat_diagnostic *diagnostic,
                         json_object *fields);
/* The same for a finding that has been repaired. */
void cli_report_add_repair(void *user, const lumat_diagnostic *diagnostic);
/* Prints the groups, worst last, and frees them; the counts stay. Returns the exit code. */
int cli_report_close(cli_report *report);
/* Closes a job's sink, which may be NULL, and gives the exit code. If the job itself failed, a zip
 * would be incomplete, and is not written. */
int cli_end_job(lumat_sink *sink, int job_code, int findings_code);
/* Opens the scan of --game and a session of its media, if there is one. Returns an exit code. */
int cli_open_game_media(cli_session *session);
/* The common limits, for opening a pack. */
lumat_tree_options cli_pack_limits(void);
/* "" or "s". */
const char *cli_plural(size_t count);

#endif
