#include "cli/exporting.h"

#include <stdlib.h>
#include <string.h>

/* Enough for the files that neighbouring expressions share. A whole pack reads each only once. */
enum { EXPORT_CACHE_BYTES = 32 << 20 };

typedef struct export_run {
    const cli_session *session;
    const cli_export_scene *scene;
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
    const cli_expressions *list = run->scene->list;
    if (!p->findings.session) {
        const char *text = run->scene->materials[material].expression;
        p->expression =
            list ? list->items[material]
                 : (cli_expression){text, NULL, (uint32_t)strlen(text), (uint32_t)material + 1};
        p->findings = (cli_findings){run->session, &p->expression,
                                     .origin = list ? list->origin : run->scene->origins[material],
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

int cli_export(const cli_session *session, const cli_export_scene *scene,
               const cli_export_settings *settings)
{
    lumat_sink *sink = NULL;
    const char *name = NULL;
    int code = cli_open_sink(settings->output, &name, &sink);
    if (code != EXIT_OK)
        return code;
    export_run *run = cli_need(calloc(1, sizeof *run));
    run->session = session;
    run->scene = scene;
    const lumat_export what = {.struct_size = sizeof what,
                               .context = session->context,
                               .sources = session->sources,
                               .materials = scene->materials,
                               .material_count = scene->material_count,
                               .objects = scene->objects,
                               .object_count = scene->object_count,
                               .shape = (lumat_export_shape)settings->shape,
                               .packing = (lumat_packing)settings->packing,
                               .filter = (lumat_export_filter)settings->filter,
                               .metal_colours = settings->metal_colours,
                               .emissive_strength = strength_of(settings),
                               .lenient = cli.lenient,
                               .report = collect,
                               .done = finish,
                               .user = run};
    const lumat_gltf_options options = cli_gltf_options(NULL);
    lumat_error error;
    lumat_status status = lumat_gltf_export_to(&what, sink, name, &options, &error);
    size_t written = run->written;
    free(run);
    if (status != LUMAT_OK)
        return cli_close_sink(sink, cli_error("%s", error.message));
    cli_summary("exported %zu of %zu material%s to %s", written, scene->material_count,
                scene->material_count == 1 ? "" : "s", settings->output);
    return cli_close_sink(sink, written == scene->material_count ? EXIT_OK : EXIT_BAD_INPUT);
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
    int code =
        cli_export(session, &(cli_export_scene){materials, list->count, .list = list}, settings);
    free(materials);
    return code;
}
