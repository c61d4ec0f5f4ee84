/* What the commands share. Each file of commands/ defines cli_NAME_command, and the build lists
 * them. Only this folder prints, starts threads or keeps global state. */
#ifndef LUMAT_CLI_H
#define LUMAT_CLI_H

#include "base/json.h"
#include "base/ordered.h"

#include <lumat/sink.h>
#include <stdio.h>

enum { EXIT_OK = 0, EXIT_BAD_INPUT = 1, EXIT_USAGE = 2 };

/* options.c: one table parses the options and also writes the help, man page and completions. */

typedef struct cli_paths {
    const char **items;
    size_t count, capacity;
} cli_paths;

/* Set exactly one of the targets. A table ends with {0}. */
typedef struct cli_option {
    const char *name;
    const char *value; /* Its placeholder in the help. For a choice, the words: "keep|cover". */
    const char *help;
    char letter;
    bool *flag;
    const char **text;
    cli_paths *list;  /* Repeatable. */
    int *choice;      /* The position of the word in `value`. */
    uint64_t *number; /* From `least` to `most`; K, M and G multiply by 1024. */
    uint64_t least, most;
    lumat_colour *colour;
} cli_option;

/* The common options that a command takes. */
enum {
    CLI_SOURCES = 1,     /* --pack, --media, --base, the policies and the limits of a bake */
    CLI_FILE_LIMITS = 2, /* --max-memory, --max-file-bytes, --max-zip-entries; in CLI_SOURCES too */
    CLI_LIST = 4,        /* --list, --all */
    CLI_LENIENT = 8,
    CLI_TINT = 16,
    CLI_PNG_LEVEL = 32,
    CLI_JOBS = 64,
    CLI_JSON = 128,
    CLI_FORCE = 256 /* Every command that has -o gets it. */
};

typedef struct cli_command {
    const char *name, *summary;
    const char *usage;       /* Lines of what follows "lumat NAME". */
    const char *description; /* Wrapped when it is shown; a newline starts a paragraph. */
    const char *examples;    /* Lines. */
    const cli_option *options;
    unsigned common;
    int (*run)(int count, char **arguments); /* Gets what is left after the options. */
} cli_command;

extern const cli_command *const cli_commands[]; /* Ends with NULL. */

#define CLI_UNSET UINT64_MAX

/* The values of the common options. */
typedef struct cli_settings {
    const cli_command *command;
    cli_paths packs, media, bases;
    int prefer_server, companions, cover;
    uint64_t cache_bytes, max_work, max_memory, max_length, max_depth, max_parts;
    uint64_t max_file_bytes, max_zip_entries;
    const char *list;
    bool all, lenient, json, quiet, force, help;
    lumat_colour tint;
    uint64_t png_level, jobs;
} cli_settings;

extern cli_settings cli;

/* --level, as the png_level of a job's options. */
static inline int cli_png_level(void)
{
    return cli.png_level ? (int)cli.png_level : LUMAT_PNG_STORED;
}

enum { CLI_MOST_OPTIONS = 64 };
/* A command's own options, then its common ones. Returns how many. */
size_t cli_options_of(const cli_command *command, const cli_option *options[CLI_MOST_OPTIONS]);
/* Returns the index of the first argument that is no option, or -1 after a message. */
int cli_parse(const cli_command *command, int count, char **arguments);

/* help.c */

void cli_print_overview(FILE *stream);
void cli_print_help(const cli_command *command);

/* messages.c: people read standard error, and --json goes to standard output. */

/* These print "lumat: ..." and return EXIT_USAGE and EXIT_BAD_INPUT. */
int cli_usage_error(const char *format, ...) PRINTF_LIKE(1, 2);
int cli_error(const char *format, ...) PRINTF_LIKE(1, 2);
/* Says what was done, unless --quiet or --json is given. */
void cli_summary(const char *format, ...) PRINTF_LIKE(1, 2);
/* Adds someone's text with its control characters replaced. Returns the columns that it takes. */
size_t cli_add_printable(buffer *out, const char *text, size_t length);
/* `where`, which may be NULL, goes first. With an expression, a caret line follows. */
void cli_format_diagnostic(buffer *out, const char *where, const lumat_diagnostic *diagnostic,
                           const char *expression, size_t length);
/* Writes to standard error, around any progress bar. */
void cli_print_error_text(const buffer *text);
/* Prints one line and frees the object. */
void cli_print_json(json_object *object);
/* `code`, `severity`, `file` and `message`. The severity may be one that --strict has raised. */
json_object *cli_finding_as_json(const lumat_diagnostic *d, lumat_severity severity);
/* Prints the diagnostics of a library call as they come, from any thread. With --json, each is
 * also a line of `code`, `severity`, `file` and `message`. */
extern const lumat_reporter cli_reporter;
const char *cli_severity_name(lumat_severity severity);
/* Draws a bar on a terminal, and removes it when done == total. */
void cli_progress(size_t done, size_t total);
/* The text as one word of a shell command, for a hint. It lasts until the process ends. */
const char *cli_quoted(const char *text);
/* For allocations that a command cannot go on without: exits if `memory` is NULL. */
void *cli_need(void *memory);

/* output.c */

/* The value of -o, or NULL. */
const char *cli_output_path(void);
/* Tells the sources where earlier runs of this command wrote. */
void cli_expect_output(lumat_sources *sources, bool is_current_folder);
/* Opens a folder or zip; or, if `name` is given, the folder of one file, whose name that gets.
 * Returns an exit code. */
int cli_open_sink(const char *path, const char **name, lumat_sink **out);
/* Keeps an input safe that no job sees as a file, such as a scan. `path` may be NULL. */
void cli_guard_file(lumat_sink *sink, const char *path);
/* Finishes and closes a sink, which may be NULL, and says what it replaced. Returns `code`, or a
 * failure of its own. */
int cli_close_sink(lumat_sink *sink, int code);

/* parallel.c */

/* The -j threads, for library calls, with a progress bar. An interrupt lets the jobs under way end,
 * then stops the process. */
const lumat_runner *cli_runner(void);
/* More than the results that a job's callbacks can have under way at once. */
enum { CLI_WINDOW = 2 * ORDERED_WINDOW };

/* expressions.c */

typedef struct cli_expression {
    const char *text; /* Ends in a NUL. */
    const char *name; /* From "NAME<tab>EXPR" or --all; else NULL. */
    uint32_t length;
    uint32_t line; /* In the list, or among the arguments, from 1; 0 if it has none. */
} cli_expression;

typedef struct cli_expressions {
    cli_expression *items;
    size_t count, capacity;
    const char *origin; /* The name of the list, or NULL. */
    void *storage;
} cli_expressions;

void cli_add_expression(cli_expressions *list, const char *text, const char *name, size_t line);
/* Takes them from the arguments, --list or --all, whichever one was given. Returns an exit code. */
int cli_gather_expressions(int count, char **arguments, lumat_sources *sources,
                           cli_expressions *out);
/* The usage errors of cli_gather_expressions(), for before the sources are opened. */
int cli_check_expression_arguments(int count);
void cli_free_expressions(cli_expressions *list);

/* session.c */

typedef struct cli_session {
    lumat_sources *sources;
    lumat_context *context;
    bool is_current_folder; /* No source was named. */
} cli_session;

/* Sets the cache's size, unless --cache or an earlier call has. 0 is off. */
void cli_default_cache(uint64_t bytes);
/* The common options as a context's, with these sources attached. */
lumat_options cli_context_options(lumat_sources *sources);
/* Opens the sources that the options name, or the current folder. Returns an exit code. */
int cli_open_session(cli_session *session, bool white_orphans);
void cli_close_session(cli_session *session);

/* Gathers the diagnostics of one expression, so that threads can print them in order. */
typedef struct cli_findings {
    const cli_session *session;
    const cli_expression *expression;
    const char *origin;
    bool is_unnumbered;   /* The origin has no lines. */
    lumat_severity worst; /* LUMAT_NOTE if there was nothing worse. */
    size_t count;
    buffer text;       /* For people. */
    json_object *list; /* With --json. */
} cli_findings;

/* A lumat_reporter's function; `user` is the findings. */
void cli_collect(void *user, const lumat_diagnostic *diagnostic);
/* Adds an error that concerns the whole expression. */
void cli_collect_error(cli_findings *findings, const char *code, const char *message);
/* Bakes findings->expression, untinted. NULL if there is nothing to write: no image, or an error
 * without --lenient. Any thread may call it. */
lumat_material *cli_bake(cli_findings *findings);
/* Prints what people read and frees the findings. With --json, returns an object that has `line`,
 * `expression`, `status` and `diagnostics`; else NULL. */
json_object *cli_finish_findings(cli_findings *findings);

#endif
