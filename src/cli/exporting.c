#include "cli/exporting.h"

#include "cli/game_options.h"

#include <lumat/shape.h>
#include <stdlib.h>
#include <string.h>

/* Enough for the files that neighbouring expressions share. A whole pack reads each only once. */
enum { EXPORT_CACHE_BYTES = 32 << 20 };

typedef struct export_run {
    const cli_session *session;
    const lumat_export_material *materials;
    size_t material_count;
    /* For messages: the list that the materials came from, or the first node to use each. */
    const cli_expressions *list;
    const lumat_item *const *users;
    size_t written;
    struct pending {
        cli_expression expression;
        cli_findings findings;
    } pending[CLI_WINDOW];
} export_run;

/* 0 if it is not given, and below 0 if it is not a fit number. */
static float strength_of(const cli_export_settings *settings)
{
    if (!settings->emissive_strength)
        return 0;
    char *end = NULL;
    float strength = strtof(settings->emissive_strength, &end);
    return !*end && strength > 0 && strength <= 1e6F ? strength : -1;
}

int cli_check_export_settings(const cli_export_settings *settings)
{
    if (strength_of(settings) < 0)
        return cli_usage_error("--emissive-strength takes a number above 0, such as 2.5");
    return cli_gltf_check_output(settings->output);
}

int cli_open_export_session(cli_session *session)
{
    cli_default_cache(cli.all ? 0 : EXPORT_CACHE_BYTES);
    return cli_open_session(session, cli.all);
}

static cli_findings *findings_of(export_run *run, size_t material)
{
    struct pending *p = &run->pending[material % CLI_WINDOW];
    const cli_expressions *list = run->list;
    if (!p->findings.session) {
        const char *text = run->materials[material].expression;
        p->expression =
            list ? list->items[material]
                 : (cli_expression){text, NULL, (uint32_t)strlen(text), (uint32_t)material + 1};
        p->findings = (cli_findings){run->session, &p->expression,
                                     .origin = list ? list->origin : run->users[material]->name,
                                     .is_unnumbered = !list};
    }
    return &p->findings;
}

static void collect(void *user, size_t material, const lumat_diagnostic *diagnostic)
{
    cli_collect(findings_of(user, material), diagnostic);
}

static void finish(void *user, size_t material, int64_t index)
{
    export_run *run = user;
    cli_findings *findings = findings_of(run, material);
    json_object *line = cli_finish_findings(findings);
    findings->session = NULL;
    if (line) {
        json_object_object_add(line, "material", index < 0 ? NULL : json_object_new_int64(index));
        cli_print_json(line);
    }
    run->written += index >= 0;
}

static void take_plan(void *user, const lumat_export_material *materials,
                      const lumat_item *const *users, size_t count)
{
    export_run *run = user;
    run->materials = materials;
    run->material_count = count;
    run->users = users;
}

/* A palette's faults are shown as any expression's are, with their places and suggestions. */
static void report_with_palettes(void *user, const lumat_diagnostic *diagnostic)
{
    if (strcmp(diagnostic->code, "bad-palette") == 0) {
        const char *text = diagnostic->file;
        const cli_expression expression = {text, .length = (uint32_t)strlen(text)};
        cli_findings findings = {user, .expression = &expression};
        lumat_release(cli_bake(&findings));
        json_object *line = cli_finish_findings(&findings);
        if (line)
            cli_print_json(line);
    }
    cli_reporter.report(cli_reporter.user, diagnostic);
}

static lumat_export request_of(export_run *run, const cli_export_settings *settings)
{
    return (lumat_export){.struct_size = sizeof(lumat_export),
                          .context = run->session->context,
                          .sources = run->session->sources,
                          .materials = run->materials,
                          .material_count = run->material_count,
                          .shape = (lumat_export_shape)settings->shape,
                          .packing = (lumat_packing)settings->packing,
                          .filter = (lumat_export_filter)settings->filter,
                          .metal_colours = settings->metal_colours,
                          .emissive_strength = strength_of(settings),
                          .lenient = cli.lenient,
                          .report = collect,
                          .done = finish,
                          .user = run};
}

/* Exports the run's materials or, if they are given, the nodes. Returns an exit code. */
static int export_all(export_run *run, lumat_node_export *nodes,
                      const cli_export_settings *settings)
{
    lumat_sink *sink = NULL;
    const char *name = NULL;
    int code = cli_open_sink(settings->output, &name, &sink);
    if (code != EXIT_OK)
        return code;
    const lumat_export what = request_of(run, settings);
    const lumat_reporter reporter = {report_with_palettes, (void *)run->session};
    lumat_gltf_options options = cli_gltf_options(NULL);
    options.reporter = &reporter;
    if (nodes)
        nodes->settings = &what;
    lumat_node_totals totals = {0};
    lumat_error error;
    lumat_status status = nodes ? lumat_export_nodes(nodes, sink, name, &options, &totals, &error)
                                : lumat_gltf_export_to(&what, sink, name, &options, &error);
    if (status != LUMAT_OK)
        return cli_close_sink(sink, cli_error("%s", error.message));
    char users[80] = "";
    if (nodes)
        (void)snprintf(users, sizeof users, ", for %zu node%s in %zu shape%s", totals.nodes,
                       totals.nodes == 1 ? "" : "s", totals.shapes, totals.shapes == 1 ? "" : "s");
    cli_summary("exported %zu of %zu material%s to %s%s", run->written, run->material_count,
                run->material_count == 1 ? "" : "s", settings->output, users);
    bool is_whole = run->written == run->material_count && !totals.errors;
    return cli_close_sink(sink, is_whole ? EXIT_OK : EXIT_BAD_INPUT);
}

int cli_export_nodes(const cli_session *session, const cli_export_settings *settings)
{
    item_list list;
    int code = cli_select_items(session, &list);
    lumat_node_export nodes = {
        sizeof nodes,
        cli_game.game,
        list.items,
        list.count,
        .param2 = cli_game.param2 == CLI_NO_PARAM2 ? 0 : (uint8_t)cli_game.param2,
        .frame = settings->frame == CLI_WHOLE_STRIP ? 0 : (uint32_t)settings->frame,
        .planned = take_plan};
    export_run *run = cli_need(calloc(1, sizeof *run));
    run->session = session;
    if (code == EXIT_OK)
        code = export_all(run, &nodes, settings);
    free(run);
    free(list.items);
    return code;
}

int cli_export_expressions(const cli_session *session, const cli_expressions *list,
                           const cli_export_settings *settings)
{
    lumat_export_material *materials = cli_need(calloc(list->count + 1, sizeof *materials));
    bool whole = settings->frame == CLI_WHOLE_STRIP;
    for (size_t i = 0; i < list->count; i++)
        materials[i] = (lumat_export_material){.expression = list->items[i].text,
                                               .name = list->items[i].name,
                                               .tinted = true,
                                               .tint = cli.tint,
                                               .frames = {1, whole ? 0 : LUMAT_SQUARE_FRAMES},
                                               .frame = whole ? 0 : (uint32_t)settings->frame};
    export_run *run = cli_need(calloc(1, sizeof *run));
    run->session = session;
    run->materials = materials;
    run->material_count = list->count;
    run->list = list;
    int code = export_all(run, NULL, settings);
    free(run);
    free(materials);
    return code;
}
