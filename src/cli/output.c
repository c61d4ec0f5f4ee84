/* What -o names: its sink, and its place among the sources. */
#include "cli/deriving.h"
#include "cli/game_options.h"

#include <stdlib.h>
#include <string.h>

const char *cli_output_path(void)
{
    const cli_option *option = cli.command->options;
    while (option && option->name && option->letter != 'o')
        option++;
    return option && option->text ? *option->text : NULL;
}

static void expect(lumat_sources *sources, char *path)
{
    cli_need(lumat_sources_expect_output(sources, cli_need(path)) == LUMAT_OK ? path : NULL);
    free(path);
}

void cli_expect_output(lumat_sources *sources, bool is_current_folder)
{
    const char *path = cli_output_path();
    if (!path)
        return;
    expect(sources, strdup(path));
    if (lumat_ends_with(path, ".gltf"))
        expect(sources,
               lumat_printed("%.*s_textures", (int)(strlen(path) - strlen(".gltf")), path));
    /* A stem's files lie beside it. So, with no source named, may those of earlier commands. */
    const char *slash = strrchr(path, '/');
    bool is_bake = strcmp(cli.command->name, "bake") == 0;
    if (slash && (is_bake ? !cli.all && !cli.list : is_current_folder))
        expect(sources, strndup(path, (size_t)(slash - path)));
}

int cli_open_sink(const char *path, const char **name, lumat_sink **out)
{
    const lumat_sink_options options = {sizeof options, cli.force, cli.max_memory};
    lumat_error error;
    if ((name ? lumat_sink_beside(path, &options, out, name, &error)
              : lumat_sink_open(path, &options, out, &error)) != LUMAT_OK)
        return cli_error("%s", error.message);
    cli_guard_file(*out, cli.list);
    cli_guard_file(*out, cli_game.path);
    cli_guard_rules(*out);
    return EXIT_OK;
}

void cli_guard_file(lumat_sink *sink, const char *path)
{
    cli_need(!path || lumat_sink_guard_file(sink, path) == LUMAT_OK ? sink : NULL);
}

int cli_close_sink(lumat_sink *sink, int code)
{
    if (!sink)
        return code;
    lumat_error error;
    if (lumat_sink_finish(sink, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    lumat_sink_totals totals = lumat_sink_count(sink);
    lumat_sink_close(sink);
    if (totals.replaced)
        cli_summary("replaced %zu file%s that differed", totals.replaced,
                    totals.replaced == 1 ? "" : "s");
    if (totals.refused)
        cli_summary("note: choose another -o, or give --force to replace the originals");
    return totals.refused && code == EXIT_OK ? EXIT_BAD_INPUT : code;
}
