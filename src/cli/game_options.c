#include "cli/game_options.h"

#include "os/files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static int add_source(cli_paths *list, const char *path)
{
    if (access(path, F_OK) != 0)
        return cli_error("%s names the folder %s, which is gone; scan the game again",
                         cli_game.path, path);
    cli_need(GROW(list->items, list->count, list->capacity) ? list : NULL);
    list->items[list->count++] = path;
    return EXIT_OK;
}

int cli_open_game(void)
{
    if (!cli_game.path)
        return EXIT_OK;
    lumat_error error;
    if (lumat_is_folder(cli_game.path))
        return cli_error("--game takes a scan, not a folder: make one with `lumat scan %s -o "
                         "game.json`",
                         cli_game.path);
    if (lumat_game_open(cli_game.path, &cli_game.game, &error) != LUMAT_OK)
        return cli_error("%s", error.message);
    const char *base = lumat_game_base(cli_game.game);
    int code = base && !cli.bases.count ? add_source(&cli.bases, base) : EXIT_OK;
    const char *path = NULL;
    for (size_t i = 0; code == EXIT_OK && (path = lumat_game_media(cli_game.game, i)); i++)
        code = add_source(&cli.media, path);
    if (code != EXIT_OK)
        cli_close_game();
    return code;
}

void cli_close_game(void)
{
    lumat_game_close(cli_game.game);
    cli_game.game = NULL;
}

int cli_apply_overrides(const cli_session *session, const lumat_reporter *reporter)
{
    size_t count = 0;
    while (lumat_sources_tree(session->sources, count, NULL))
        count++;
    /* The last to be applied wins, and so must the first pack. */
    while (count-- > 0 && cli.packs.count) {
        lumat_source_kind kind;
        lumat_tree *tree = lumat_sources_tree(session->sources, count, &kind);
        lumat_error error;
        if (kind == LUMAT_PACK &&
            lumat_game_override(cli_game.game, tree, reporter, &error) != LUMAT_OK)
            return cli_error("%s", error.message);
    }
    return EXIT_OK;
}

static bool matches(const lumat_item *item, const char *pattern)
{
    if (strncmp(pattern, "group:", 6) == 0)
        return lumat_item_rating(item, pattern + 6) != 0;
    return fnmatch(pattern, item->name, 0) == 0;
}

static int mark_nodes(const item_list *all, const char *pattern, bool *chosen)
{
    size_t found = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i]->type == LUMAT_NODE && matches(all->items[i], pattern)) {
            chosen[i] = true;
            found++;
        }
    if (found)
        return EXIT_OK;
    if (lumat_game_find(cli_game.game, pattern))
        return cli_error("%s is an item, not a node", pattern);
    near_miss search = {.word = pattern, .length = strlen(pattern)};
    for (size_t i = 0; i < all->count; i++) {
        const char *name = all->items[i]->name;
        if (all->items[i]->type == LUMAT_NODE && strncmp(name, pattern, search.length) == 0 &&
            name[search.length] == ':')
            return cli_error("%s is a mod; for its nodes, write '%s:*'", pattern, pattern);
    }
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i]->type == LUMAT_NODE)
            lumat_near_miss_offer(&search, all->items[i]->name);
    if (search.best)
        return cli_error("no node matches \"%s\"; did you mean \"%s\"?", pattern, search.best);
    return cli_error("no node of %s matches \"%s\"", cli_game.path, pattern);
}

int cli_select_items(const cli_session *session, item_list *out)
{
    *out = (item_list){0};
    int code = cli_apply_overrides(session, &cli_reporter);
    cli_need(lumat_list_items(cli_game.game, out) ? out : NULL);
    if (code != EXIT_OK || !cli_game.nodes.count)
        return code;
    bool *chosen = cli_need(calloc(out->count + 1, sizeof *chosen));
    for (size_t i = 0; i < cli_game.nodes.count && code == EXIT_OK; i++) {
        char *patterns = cli_need(strdup(cli_game.nodes.items[i]));
        for (char *rest = patterns, *one; code == EXIT_OK && (one = strtok_r(rest, ", ", &rest));)
            code = mark_nodes(out, one, chosen);
        free(patterns);
    }
    size_t count = 0;
    for (size_t i = 0; i < out->count; i++)
        if (chosen[i])
            out->items[count++] = out->items[i];
    out->count = count;
    free(chosen);
    return code;
}
