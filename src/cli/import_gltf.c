#include "cli/import_gltf.h"

#include "cli/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct tally {
    const char *folder;
    size_t materials, written, files;
} tally;

/* Applies --ignore and --strict. Nothing is grouped, since each material's losses are named. */
static void on_diagnostic(void *user, const lumat_diagnostic *diagnostic)
{
    cli_report *report = user;
    lumat_diagnostic shown = *diagnostic;
    for (size_t i = 0; i < report->ignored.count && shown.severity != LUMAT_ERROR; i++)
        if (strcmp(report->ignored.items[i], shown.code) == 0)
            return;
    if (cli_reporting.strict && shown.severity == LUMAT_WARNING)
        shown.severity = LUMAT_ERROR;
    report->counts[shown.severity]++;
    cli_reporter.report(cli_reporter.user, &shown);
}

static json_object *line_with(const char *key, json_object *value)
{
    json_object *line = cli_need(json_object_new_object());
    json_object_object_add(line, key, value);
    return line;
}

static void on_material(void *user, const lumat_imported *material)
{
    tally *t = user;
    json_object *files = cli_need(json_object_new_array());
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        if (!(material->planes >> i & 1))
            continue;
        char *path = cli_need(lumat_printed("%s%s%s%s.png", t->folder,
                                            lumat_ends_with(t->folder, "/") ? "" : "/",
                                            material->stem, lumat_plane_suffix((lumat_plane)i)));
        json_object_array_add(files, lumat_json_text(path));
        free(path);
        t->files++;
    }
    t->materials++;
    t->written += material->planes != 0;
    json_object *line = line_with("material", json_object_new_uint64(material->index));
    json_object_object_add(line, "name", lumat_json_text(material->name));
    json_object_object_add(line, "status", lumat_json_text(material->planes ? "ok" : "error"));
    json_object_object_add(line, "files", files);
    if (cli.json)
        cli_print_json(line);
    else
        json_object_put(line);
}

static void on_declaration(void *user, const char *path)
{
    (void)user;
    cli_summary("wrote %s", path);
    if (cli.json)
        cli_print_json(line_with("declaration", lumat_json_text(path)));
}

/* Names for Luanti hold nothing that Lua would need escaped. */
static void on_model(void *user, const char *path, const char *const *textures, size_t count)
{
    (void)user;
    cli_summary("wrote %s", path);
    if (!cli.json) {
        printf("mesh = \"%s\",\ntextures = {", strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
        for (size_t i = 0; i < count; i++)
            printf("%s\"%s\"", i ? ", " : "", textures[i]);
        printf("},\n");
        return;
    }
    json_object *line = line_with("model", lumat_json_text(path));
    json_object *list = cli_need(json_object_new_array());
    for (size_t i = 0; i < count; i++)
        json_object_array_add(list, lumat_json_text(textures[i]));
    json_object_object_add(line, "textures", list);
    cli_print_json(line);
}

int cli_import_gltf(const char *input, const char *folder, const cli_gltf_import_settings *settings)
{
    lumat_gltf_options options = cli_gltf_options(&settings->reading);
    lumat_bytes piped;
    lumat_sink *sink = NULL;
    int code = cli_open_sink(folder, NULL, &sink);
    if (code == EXIT_OK)
        code = cli_gltf_take_input(input, &options, &piped);
    if (code != EXIT_OK)
        return cli_close_sink(sink, code);
    cli_report report;
    cli_report_open(&report, NULL);
    const lumat_reporter reporter = {on_diagnostic, &report};
    options.reporter = &reporter;
    const char *subfolder = settings->mod ? "textures" : NULL;
    char *textures = cli_need(lumat_printed("%s%s", folder, subfolder ? "/textures" : ""));
    tally t = {.folder = textures};
    const lumat_import how = {.struct_size = sizeof how,
                              .model = settings->model,
                              .material = on_material,
                              .declaration = on_declaration,
                              .model_written = on_model,
                              .user = &t,
                              .keep_glow = settings->keep_glow,
                              .subfolder = subfolder};
    lumat_error error;
    lumat_status status = lumat_gltf_import_to(input, sink, &how, &options, &error);
    free(piped.data);
    code = cli_report_close(&report);
    if (t.written)
        cli_summary("imported %zu of %zu material%s: %zu file%s in %s", t.written, t.materials,
                    t.materials == 1 ? "" : "s", t.files, t.files == 1 ? "" : "s", textures);
    free(textures);
    if (status != LUMAT_OK)
        code = cli_error("%s", error.message);
    if (settings->mod && lumat_sink_count(sink).written &&
        lumat_make_mod(sink, settings->mod, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    return cli_close_sink(sink, code);
}
