/* The expressions that a command is given. */
#include "cli/cli.h"

#include "os/files.h"
#include "store/sources.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void cli_add_expression(cli_expressions *list, const char *text, const char *name, size_t line)
{
    cli_need(GROW(list->items, list->count, list->capacity) ? list : NULL);
    size_t length = strlen(text);
    list->items[list->count++] =
        (cli_expression){text, name, (uint32_t)MIN(length, UINT32_MAX), (uint32_t)line};
}

/* Blank lines keep their numbers. Spaces are part of an expression, as they are in Luanti. */
static void split_lines(char *text, cli_expressions *out)
{
    size_t padded_line = 0;
    for (size_t line = 1; *text; line++) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
        /* A spreadsheet pads its rows with tabs. */
        while (end > text && end[-1] == '\t')
            end--;
        *end = '\0';
        if (end > text && end[-1] == ' ' && text[strspn(text, " \t")] && !padded_line)
            padded_line = line;
        char *tab = strchr(text, '\t');
        if (tab)
            *tab = '\0';
        if (tab || text[strspn(text, " ")])
            cli_add_expression(out, tab ? tab + 1 : text, tab && tab > text ? text : NULL, line);
        text = next;
    }
    if (padded_line)
        cli_summary("%s:%zu: note: this line ends in a space, which Luanti reads as part of the "
                    "expression",
                    out->origin, padded_line);
}

static int read_list(const char *path, cli_expressions *out)
{
    bool piped = strcmp(path, "-") == 0;
    out->origin = piped ? "<stdin>" : path;
    uint64_t limit = cli.max_file_bytes ? cli.max_file_bytes : LUMAT_DEFAULT_MAX_FILE_BYTES;
    lumat_bytes bytes;
    lumat_error error;
    if ((piped ? lumat_read_descriptor(STDIN_FILENO, out->origin, limit, &bytes, &error)
               : lumat_read_file(path, limit, &bytes, &error)) != LUMAT_OK)
        return cli_error("%s", error.message);
    out->storage = bytes.data;
    char *text = (char *)bytes.data;
    if (strlen(text) != bytes.size)
        return cli_error("%s holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8",
                         out->origin);
    split_lines(text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), out);
    return EXIT_OK;
}

static int list_albedos(lumat_sources *sources, cli_expressions *out)
{
    lumat_names albedos;
    lumat_sources_albedos(sources, &albedos);
    out->storage = cli_need(albedos.names);
    const char *earlier = lumat_earlier_image(sources);
    if (earlier)
        cli_summary("note: --all leaves out the images in %.*s that lumat wrote earlier",
                    strchr(earlier, '/') ? (int)(strrchr(earlier, '/') - earlier) : 1,
                    strchr(earlier, '/') ? earlier : ".");
    for (size_t i = 0; i < albedos.count; i++)
        cli_add_expression(out, albedos.names[i], albedos.names[i], i + 1);
    return albedos.count ? EXIT_OK : cli_error("the sources hold no textures");
}

int cli_check_expression_arguments(int count)
{
    int ways = (count > 0) + (cli.list != NULL) + cli.all;
    if (ways == 0)
        return cli_usage_error("give an expression%s",
                               cli.command->common & CLI_LIST ? ", --list FILE or --all" : "");
    return ways > 1 ? cli_usage_error("give only one of: expressions, --list, --all") : EXIT_OK;
}

int cli_gather_expressions(int count, char **arguments, lumat_sources *sources,
                           cli_expressions *out)
{
    *out = (cli_expressions){0};
    int code = cli_check_expression_arguments(count);
    if (code != EXIT_OK)
        return code;
    if (cli.all)
        return list_albedos(sources, out);
    if (cli.list || (count == 1 && strcmp(arguments[0], "-") == 0))
        return read_list(cli.list ? cli.list : "-", out);
    for (int i = 0; i < count; i++)
        cli_add_expression(out, arguments[i], NULL, (size_t)i + 1);
    return EXIT_OK;
}

void cli_free_expressions(cli_expressions *list)
{
    free(list->items);
    free(list->storage);
    *list = (cli_expressions){0};
}
