#include "cli/previewing.h"

#include "cli/game_options.h"
#include "cli/preview_model.h"

#include <lumat/game_preview.h>
#include <stdlib.h>
#include <string.h>

typedef struct running {
    const cli_preview *preview;
    lumat_preview_job job;
    lumat_reporter reporter;
    const cli_expressions *list; /* Where the subjects have lines. */
    bool shows_nodes;
    lumat_preview_totals totals;
    lumat_error error;
} running;

static void print_bake(void *user, const lumat_preview_bake *bake)
{
    const running *r = user;
    uint32_t line = r->list ? r->list->items[bake->index].line : 0;
    const cli_expression expression = {
        bake->expression, .length = (uint32_t)MIN(strlen(bake->expression), UINT32_MAX),
        .line = cli.all ? (uint32_t)bake->index + 1 : line};
    cli_findings findings = {r->preview->session, &expression,
                             .origin = r->list          ? r->list->origin
                                       : r->shows_nodes ? bake->label
                                                        : NULL};
    for (size_t i = 0; i < bake->diagnostic_count; i++) {
        const lumat_diagnostic *d = &bake->diagnostics[i];
        if (strcmp(d->code, "preview-failed") == 0)
            cli_collect_error(&findings, d->code, d->message);
        else
            cli_collect(&findings, d);
    }
    json_object *result = cli_finish_findings(&findings);
    if (result)
        cli_print_json(result);
}

static void print_with_advice(void *user, const lumat_diagnostic *diagnostic)
{
    enum { USUAL_MAP_SIZE = 128 };
    const running *r = user;
    lumat_diagnostic d = *diagnostic;
    lumat_error fuller;
    if (strcmp(d.code, "large-page") == 0) {
        uint32_t now = r->job.map_size;
        lumat_set_error(&fuller, "%s; for smaller maps, add --map-size %u", d.message,
                        now ? CLAMP(now / 2, 1, USUAL_MAP_SIZE) : USUAL_MAP_SIZE);
        d.message = fuller.message;
    } else if (strcmp(d.code, "texture-count") == 0) {
        lumat_set_error(&fuller, "%s; list them with --textures", d.message);
        d.message = fuller.message;
    }
    cli_reporter.report(cli_reporter.user, &d);
}

static int start(running *r, const cli_preview *preview)
{
    *r = (running){preview, preview->wanted, .reporter = {print_with_advice, r}};
    lumat_preview_job *job = &r->job;
    job->struct_size = sizeof *job;
    job->context = preview->session->context;
    job->sources = preview->session->sources;
    job->runner = cli_runner();
    job->reporter = &r->reporter;
    job->baked = print_bake;
    job->user = r;
    job->png_level = cli_png_level();
    job->lenient = cli.lenient;
    job->tinted = true;
    job->tint = cli.tint;
    int code = cli_open_sink(preview->path, &job->name, &job->sink);
    if (code == EXIT_OK)
        cli_guard_file(job->sink, cli_game.path);
    return code;
}

static int sum_up(const running *r, lumat_status status)
{
    const lumat_preview_totals *t = &r->totals;
    /* A lone subject's own error has been printed. */
    if (status == LUMAT_NO_IMAGE && t->subjects == 1)
        return EXIT_BAD_INPUT;
    if (status != LUMAT_OK)
        return cli_error("%s%s", r->error.message,
                         status == LUMAT_OVER_LIMIT ? "; lower --size or raise --max-memory" : "");
    if (t->subjects == 1)
        cli_summary("wrote %s", r->preview->path);
    else
        cli_summary("wrote %s: %zu of %zu %s", r->preview->path, t->shown, t->subjects,
                    r->shows_nodes ? "nodes" : "materials");
    return t->errors ? EXIT_BAD_INPUT : EXIT_OK;
}

static int finish(const running *r, lumat_status status)
{
    return cli_close_sink(r->job.sink, sum_up(r, status));
}

static lumat_status show_list(running *r, const cli_expressions *list)
{
    lumat_preview_item *items = cli_need(calloc(list->count + 1, sizeof *items));
    for (size_t i = 0; i < list->count; i++)
        items[i] = (lumat_preview_item){list->items[i].text, list->items[i].name};
    r->list = list;
    lumat_status status =
        lumat_preview_expressions(&r->job, items, list->count, &r->totals, &r->error);
    free(items);
    return status;
}

int cli_preview_expressions(const cli_preview *preview, int count, char **arguments)
{
    running r;
    cli_expressions list = {0};
    int code = cli.all ? EXIT_OK
                       : cli_gather_expressions(count, arguments, preview->session->sources, &list);
    if (code == EXIT_OK)
        code = start(&r, preview);
    if (code == EXIT_OK)
        code = finish(&r, cli.all ? lumat_preview_sources(&r.job, &r.totals, &r.error)
                                  : show_list(&r, &list));
    cli_free_expressions(&list);
    return code;
}

int cli_preview_nodes(const cli_preview *preview)
{
    running r;
    item_list list;
    int code = cli_select_items(preview->session, &list);
    if (code == EXIT_OK)
        code = start(&r, preview);
    if (code == EXIT_OK) {
        int param2 =
            cli_game.param2 == CLI_NO_PARAM2 ? LUMAT_PREVIEW_RESTING : (int)cli_game.param2;
        r.shows_nodes = true;
        code = finish(&r, lumat_preview_nodes(&r.job, cli_game.game, list.items, list.count, param2,
                                              &r.totals, &r.error));
    }
    free(list.items);
    return code;
}

int cli_preview_model(const cli_preview *preview, const char *model, const cli_paths *textures)
{
    running r;
    lumat_mesh *mesh = NULL;
    int code = cli_read_model(preview->session, model, &mesh);
    if (code == EXIT_OK)
        code = start(&r, preview);
    if (code == EXIT_OK) {
        cli_guard_file(r.job.sink, model);
        cli_paths list = cli_split_textures(textures);
        const char *slash = strrchr(model, '/');
        r.totals = (lumat_preview_totals){.subjects = 1, .shown = 1};
        code = finish(&r, lumat_preview_mesh(&r.job, slash ? slash + 1 : model, mesh, list.items,
                                             list.count, &r.error));
        cli_free_textures(&list);
    }
    lumat_mesh_free(mesh);
    return code;
}
