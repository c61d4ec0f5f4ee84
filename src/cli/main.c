#include "cli/cli.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { MOST_OPEN_FILES = 65536 };

static const cli_command *find_command(const char *name)
{
    near_miss search = {.word = name, .length = strlen(name)};
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        lumat_near_miss_offer(&search, (*command)->name);
    }
    if (search.best)
        cli_usage_error("unknown command \"%s\"; did you mean \"%s\"?", name, search.best);
    else
        cli_usage_error("unknown command \"%s\"", name);
    return NULL;
}

static int run(int count, char **arguments)
{
    const char *forced = getenv("LUMAT_KERNELS");
    if (forced && forced[0] && strcmp(forced, lumat_kernel_level()) != 0)
        return cli_usage_error("LUMAT_KERNELS is \"%s\", which is not a level that this processor "
                               "has (scalar, up to %s)",
                               forced, lumat_kernel_level());
    if (count < 2) {
        cli_print_overview(stderr);
        return EXIT_USAGE;
    }
    const char *word = arguments[1];
    if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0) {
        printf("lumat %s (kernels: %s)\n", lumat_version(), lumat_kernel_level());
        return EXIT_OK;
    }
    cli.help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (cli.help && count == 2) {
        cli_print_overview(stdout);
        return EXIT_OK;
    }
    cli.command = find_command(arguments[cli.help ? 2 : 1]);
    if (!cli.command)
        return EXIT_USAGE;
    int first = cli.help ? 0 : cli_parse(cli.command, count - 1, arguments + 1);
    if (first < 0)
        return EXIT_USAGE;
    if (!cli.help)
        return cli.command->run(count - 1 - first, arguments + 1 + first);
    cli_print_help(cli.command);
    return EXIT_OK;
}

int main(int count, char **arguments)
{
    /* A file size limit should fail the write, with a message, and not kill the process. */
    (void)signal(SIGXFSZ, SIG_IGN);
    /* Files that wait for their batch have no names, and so leave no litter, while each can keep
     * a descriptor. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, MOST_OPEN_FILES));
        (void)setrlimit(RLIMIT_NOFILE, &files);
    }
    int code = run(count, arguments);
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_error("cannot write to standard output");
    return code;
}
