#include "cli/game_options.h"

#include "os/files.h"

cli_game_settings cli_game = {.param2 = CLI_NO_PARAM2};

bool cli_wants_definitions(int count)
{
    return cli_game.path && count == 0 && !cli.list && !cli.all;
}

int cli_check_game_arguments(int count)
{
    if (cli_wants_definitions(count))
        return (cli.tint.r & cli.tint.g & cli.tint.b) == 255
                   ? EXIT_OK
                   : cli_usage_error("--tint is for expressions; a game's nodes have their own");
    if (cli_game.nodes.count || cli_game.param2 != CLI_NO_PARAM2)
        return cli_usage_error("--%s needs --game FILE, and no expression, --list or --all",
                               cli_game.nodes.count ? "nodes" : "param2");
    return cli_check_expression_arguments(count);
}

int cli_open_game(void)
{
    if (!cli_game.path)
        return EXIT_OK;
    lumat_error error;
    if (lumat_is_folder(cli_game.path))
        return cli_error("--game takes a scan, not a folder: make one with `lumat scan %s -o "
                         "game.json`",
                         cli_quoted(cli_game.path));
    if (lumat_game_open_within(cli_game.path, cli.max_file_bytes, &cli_game.game, &error) !=
        LUMAT_OK)
        return cli_error("%s", error.message);
    int code = cli_add_game_sources();
    if (code != EXIT_OK)
        cli_close_game();
    return code;
}

int cli_add_game_sources(void)
{
    const char *base = lumat_game_base(cli_game.game);
    cli_paths *bases = &cli.bases;
    if (!base || bases->count)
        return EXIT_OK;
    if (lumat_file_facts(base).kind == FILE_ABSENT)
        return cli_error("%s names the folder %s, which is gone; scan the game again",
                         cli_game.path, base);
    cli_need(GROW(bases->items, bases->count, bases->capacity) ? bases : NULL);
    bases->items[bases->count++] = base;
    return EXIT_OK;
}

void cli_close_game(void)
{
    lumat_game_close(cli_game.game);
    cli_game.game = NULL;
}

int cli_apply_overrides(const cli_session *session, const lumat_reporter *reporter)
{
    lumat_error error;
    return !cli.packs.count || lumat_game_override_all(cli_game.game, session->sources, reporter,
                                                       &error) == LUMAT_OK
               ? EXIT_OK
               : cli_error("%s", error.message);
}

int cli_select_items(const cli_session *session, item_list *out)
{
    lumat_items chosen = {0};
    lumat_error error;
    int code = cli_apply_overrides(session, &cli_reporter);
    if (code == EXIT_OK && lumat_game_select(cli_game.game, cli_game.nodes.items,
                                             cli_game.nodes.count, &chosen, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    *out = (item_list){chosen.items, chosen.count, chosen.count};
    return code;
}
