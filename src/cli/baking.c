#include "cli/baking.h"

#include "cli/game_options.h"
#include "store/sink.h"

#include <lumat/game_index.h>
#include <stdlib.h>
#include <string.h>

typedef struct bake_run {
    const cli_session *session;
    const char *origin;
    lumat_sink *sink;
    bool is_stem;
    size_t count, baked, files;
    struct pending {
        cli_expression expression;
        cli_findings findings;
    } pending[CLI_WINDOW];
} bake_run;

static cli_findings *findings_of(bake_run *run, const lumat_baked *baked)
{
    struct pending *p = &run->pending[baked->index % CLI_WINDOW];
    const lumat_bake_entry *e = baked->entry;
    if (!p->findings.session) {
        p->expression = (cli_expression){
            e->expression, e->name, (uint32_t)MIN(strlen(e->expression), UINT32_MAX), e->number};
        p->findings = (cli_findings){run->session, &p->expression, .origin = run->origin};
    }
    return &p->findings;
}

static void collect(void *user, const lumat_baked *baked, const lumat_diagnostic *diagnostic)
{
    cli_collect(findings_of(user, baked), diagnostic);
}

static void collect_output(void *user, const lumat_baked *baked, const lumat_diagnostic *diagnostic)
{
    cli_findings *findings = findings_of(user, baked);
    if (diagnostic->severity == LUMAT_ERROR)
        cli_collect_error(findings, diagnostic->code, diagnostic->message);
    else if (!cli.quiet)
        cli_format_diagnostic(&findings->text, NULL, diagnostic, NULL, 0);
}

static void finish(void *user, const lumat_baked *baked)
{
    bake_run *run = user;
    cli_findings *findings = findings_of(run, baked);
    json_object *line = cli_finish_findings(findings);
    findings->session = NULL;
    json_object *files = line ? cli_need(json_object_new_array()) : NULL;
    for (lumat_plane plane = LUMAT_ALBEDO; plane <= LUMAT_SPECULAR; plane++) {
        run->files += baked->planes >> plane & 1;
        if (!(baked->planes >> plane & 1) || !(files || run->is_stem))
            continue;
        char *name = cli_need(lumat_printed("%s%s.png", baked->stem, lumat_plane_suffix(plane)));
        char *path = cli_need(lumat_sink_locate(run->sink, name));
        if (files)
            json_object_array_add(files, lumat_json_text(path));
        cli_summary("wrote %s", path);
        free(path);
        free(name);
    }
    if (line) {
        json_object_object_add(line, "files", files);
        cli_print_json(line);
    }
    run->count++;
    run->baked += baked->planes != 0;
}

static lumat_bake_job job_for(bake_run *run)
{
    return (lumat_bake_job){.struct_size = sizeof(lumat_bake_job),
                            .context = run->session->context,
                            .sources = run->session->sources,
                            .runner = cli_runner(),
                            .report = collect,
                            .report_output = collect_output,
                            .done = finish,
                            .user = run,
                            .png_level = cli_png_level(),
                            .tint = cli.tint,
                            .tinted = (cli.tint.r & cli.tint.g & cli.tint.b) != 255,
                            .lenient = cli.lenient};
}

/* Frees the run. The faults of single expressions have been told already. */
static int conclude(bake_run *run, lumat_status status, const lumat_error *error)
{
    bool ran = status == LUMAT_OK || status == LUMAT_BAD_INPUT;
    if (!ran)
        cli_error("%s", error->message);
    else if (!run->is_stem)
        cli_summary("baked %zu of %zu expressions: %zu file%s in %s", run->baked, run->count,
                    run->files, run->files == 1 ? "" : "s", lumat_sink_path(run->sink));
    int code = cli_close_sink(run->sink, status == LUMAT_OK ? EXIT_OK : EXIT_BAD_INPUT);
    free(run);
    return code;
}

static bake_run *start(const cli_session *session, lumat_sink *sink)
{
    bake_run *run = cli_need(calloc(1, sizeof *run));
    run->session = session;
    run->sink = sink;
    return run;
}

int cli_bake_list(const cli_session *session, const cli_expressions *list, const char *output,
                  bool is_stem)
{
    lumat_sink *sink = NULL;
    const char *stem = NULL;
    int code = cli_open_sink(output, is_stem ? &stem : NULL, &sink);
    if (code != EXIT_OK)
        return code;
    bake_run *run = start(session, sink);
    run->origin = list->origin;
    run->is_stem = is_stem;
    char *name =
        stem ? cli_need(lumat_printed("%s%s", stem, lumat_ends_with(stem, ".png") ? "" : ".png"))
             : NULL;
    lumat_bake_entry *entries = cli_need(calloc(list->count + 1, sizeof *entries));
    for (size_t i = 0; i < list->count; i++) {
        const cli_expression *e = &list->items[i];
        entries[i] = (lumat_bake_entry){e->text, name ? name : e->name, e->line};
    }
    const lumat_bake_job job = job_for(run);
    lumat_error error;
    lumat_status status = lumat_bake_list(&job, entries, list->count, sink, &error);
    free(entries);
    free(name);
    return conclude(run, status, &error);
}

static void name_failure(void *user, const lumat_diagnostic *diagnostic)
{
    (void)user;
    cli_error("%s", diagnostic->message);
}

int cli_bake_items(const cli_session *session, const char *output)
{
    item_list items = {0};
    lumat_sink *sink = NULL;
    int code = cli_select_items(session, &items);
    if (code == EXIT_OK)
        code = cli_open_sink(output, NULL, &sink);
    if (code == EXIT_OK) {
        bake_run *run = start(session, sink);
        const lumat_bake_job job = job_for(run);
        lumat_error error;
        lumat_status status = lumat_bake_game(&job, items.items, items.count, sink,
                                              &(lumat_reporter){name_failure, NULL}, &error);
        char *index = cli_need(lumat_sink_locate(sink, LUMAT_GAME_INDEX));
        if (status == LUMAT_OK || status == LUMAT_BAD_INPUT)
            cli_summary("wrote %s", index);
        free(index);
        code = conclude(run, status, &error);
    }
    free(items.items);
    return code;
}
