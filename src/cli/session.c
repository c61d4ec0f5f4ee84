/* Sources and a context from the common options, and baking with diagnostics. */
#include "cli/deriving.h"
#include "cli/game_options.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

/* Past this many for one expression, more would only bury the first. */
enum { MOST_SHOWN = 20 };

void cli_default_cache(uint64_t bytes)
{
    if (cli.cache_bytes == CLI_UNSET)
        cli.cache_bytes = bytes;
}

lumat_options cli_context_options(lumat_sources *sources)
{
    cli_default_cache(LUMAT_DEFAULT_CACHE_BYTES);
    lumat_options options = {.struct_size = sizeof options,
                             .cache_bytes = cli.cache_bytes ? cli.cache_bytes : LUMAT_NO_CACHE,
                             .max_work = cli.max_work,
                             .max_memory = cli.max_memory,
                             .max_length = (uint32_t)cli.max_length,
                             .max_depth = (uint32_t)cli.max_depth,
                             .max_parts = (uint32_t)cli.max_parts,
                             .flags = cli.cover ? LUMAT_COVER_BARE_OVERLAYS : 0};
    lumat_sources_attach(sources, &options);
    return options;
}

static bool add_sources(lumat_sources *sources, lumat_source_kind kind, const cli_paths *paths,
                        lumat_error *error)
{
    for (size_t i = 0; i < paths->count; i++)
        if (lumat_sources_add(sources, kind, paths->items[i], error) != LUMAT_OK)
            return false;
    return true;
}

int cli_open_session(cli_session *session, bool white_orphans)
{
    *session = (cli_session){0};
    const lumat_sources_options choices = {.struct_size = sizeof choices,
                                           .companions = (lumat_companion_policy)cli.companions,
                                           .prefer_server = cli.prefer_server,
                                           .white_orphans = white_orphans,
                                           .max_zip_entries = cli.max_zip_entries,
                                           .max_file_bytes = cli.max_file_bytes,
                                           .max_memory = cli.max_memory};
    lumat_sources_create(&choices, &session->sources);
    cli_need(session->sources);
    session->is_current_folder =
        !cli.packs.count && !cli.media.count && !cli.bases.count && !cli_game.game;
    lumat_error error;
    cli_expect_output(session->sources, session->is_current_folder);
    if ((session->is_current_folder &&
         lumat_sources_add(session->sources, LUMAT_PACK, ".", &error) != LUMAT_OK) ||
        !add_sources(session->sources, LUMAT_PACK, &cli.packs, &error) ||
        !add_sources(session->sources, LUMAT_MEDIA, &cli.media, &error) ||
        (cli_game.game &&
         lumat_game_add_media(cli_game.game, session->sources, &error) != LUMAT_OK) ||
        !add_sources(session->sources, LUMAT_BASE, &cli.bases, &error)) {
        cli_close_session(session);
        return cli_error("%s", error.message);
    }
    /* Deriving reads the tiles. The command applies the overrides again, and reports on them. */
    bool derives = cli_deriving.wanted || cli_deriving.rule_files.count;
    int code = derives && cli_game.game ? cli_apply_overrides(session, NULL) : EXIT_OK;
    if (code == EXIT_OK)
        code = cli_start_deriving(session->sources);
    if (code != EXIT_OK) {
        cli_close_session(session);
        return code;
    }
    lumat_options options = cli_context_options(session->sources);
    lumat_create(&options, &session->context);
    cli_need(session->context);
    return EXIT_OK;
}

void cli_close_session(cli_session *session)
{
    lumat_destroy(session->context);
    cli_stop_deriving();
    lumat_sources_destroy(session->sources);
    *session = (cli_session){0};
}

static json_object *diagnostic_as_json(const lumat_diagnostic *d)
{
    json_object *object = cli_need(json_object_new_object());
    json_object_object_add(object, "code", lumat_json_text(d->code));
    json_object_object_add(object, "severity", lumat_json_text(cli_severity_name(d->severity)));
    json_object_object_add(object, "message", lumat_json_text(d->message));
    json_object_object_add(object, "offset", json_object_new_uint64(d->offset));
    json_object_object_add(object, "length", json_object_new_uint64(d->length));
    if (d->file)
        json_object_object_add(object, "file", lumat_json_text(d->file));
    if (d->suggestion)
        json_object_object_add(object, "suggestion", lumat_json_text(d->suggestion));
    return object;
}

static void collect(cli_findings *findings, const lumat_diagnostic *d, bool with_caret)
{
    findings->worst = MAX(findings->worst, d->severity);
    if (cli.json) {
        if (!findings->list)
            findings->list = cli_need(json_object_new_array());
        json_object_array_add(findings->list, diagnostic_as_json(d));
    }
    bool is_limit = strncmp(d->code, "limit-", 6) == 0;
    if ((cli.quiet && d->severity == LUMAT_NOTE) || (++findings->count > MOST_SHOWN && !is_limit))
        return;
    const cli_expression *e = findings->expression;
    char *where = findings->origin && e->line && !findings->is_unnumbered
                      ? lumat_printed("%s:%u", findings->origin, e->line)
                      : NULL;
    cli_format_diagnostic(&findings->text, where ? where : findings->origin, d,
                          with_caret ? e->text : NULL, e->length);
    if (is_limit)
        lumat_buffer_print(&findings->text, "  --max-%s raises this limit\n", d->code + 6);
    free(where);
}

/* A name stands out from the words of a hint better in quotes, whether or not it needs them. */
static void add_quoted(lumat_error *hint, const char *before, const char *text)
{
    const char *word = cli_quoted(text);
    const char *mark = word[0] == '\'' ? "" : "'";
    lumat_set_error(hint, "%s%s%s%s", before, mark, word, mark);
}

/* Why a name is missing, where that is no misspelling; else NULL. */
static const char *why_passed_over(const lumat_sources *sources, const char *name,
                                   lumat_error *room)
{
    const char *why = lumat_sources_why_missing(sources, name);
    if (why)
        return why;
    file_kind kind = lumat_file_facts(name).kind;
    const char *slash = strrchr(name, '/');
    if (kind == FILE_FOLDER || (kind != FILE_ABSENT && lumat_ends_with(name, ".zip"))) {
        add_quoted(room, "to take a whole pack, give --all --pack ", name);
        return room->message;
    }
    if (kind != FILE_ABSENT && slash) {
        char *folder = cli_need(strndup(name, (size_t)MAX(slash - name, 1)));
        add_quoted(room, "textures have names, not paths; give ", slash + 1);
        lumat_set_error(room, "%s --pack ", room->message);
        add_quoted(room, room->message, folder);
        free(folder);
        return room->message;
    }
    return strchr(name, ':')
               ? "if that is a node, bake, export and preview take it with --game FILE --nodes"
               : NULL;
}

void cli_collect(void *user, const lumat_diagnostic *diagnostic)
{
    cli_findings *findings = user;
    lumat_diagnostic d = *diagnostic;
    lumat_error fuller;
    if (findings->count < MOST_SHOWN && strcmp(d.code, "missing-file") == 0) {
        const char *why = why_passed_over(findings->session->sources, d.file, &fuller);
        if (why) {
            lumat_set_error(&fuller, "%s: %s", d.message, why);
            d.message = fuller.message;
        } else {
            d.suggestion = lumat_sources_suggest(findings->session->sources, d.file);
        }
    }
    collect(findings, &d, true);
}

void cli_collect_error(cli_findings *findings, const char *code, const char *message)
{
    lumat_diagnostic d = {LUMAT_ERROR, code, message, .length = findings->expression->length};
    collect(findings, &d, false);
}

lumat_material *cli_bake(cli_findings *findings)
{
    const cli_expression *e = findings->expression;
    lumat_material *material = NULL;
    lumat_status status = lumat_bake(findings->session->context, e->text, e->length,
                                     &(lumat_reporter){cli_collect, findings}, &material);
    if (status == LUMAT_NO_MEMORY)
        cli_collect_error(findings, "no-memory", lumat_status_text(status));
    if (findings->worst != LUMAT_ERROR || cli.lenient)
        return material;
    lumat_release(material);
    return NULL;
}

json_object *cli_finish_findings(cli_findings *findings)
{
    static const char *const statuses[] = {"ok", "warn", "error"};
    if (findings->count > MOST_SHOWN)
        lumat_buffer_print(&findings->text, "  (%zu messages in all)\n", findings->count);
    cli_print_error_text(&findings->text);
    free(findings->text.data);
    findings->text = (buffer){0};
    if (!cli.json)
        return NULL;
    const cli_expression *e = findings->expression;
    json_object *line = cli_need(json_object_new_object());
    json_object_object_add(line, "line", json_object_new_uint64(e->line));
    json_object_object_add(line, "expression", lumat_json_bytes(e->text, e->length));
    json_object_object_add(line, "status", lumat_json_text(statuses[findings->worst]));
    json_object_object_add(line, "diagnostics",
                           findings->list ? findings->list : json_object_new_array());
    findings->list = NULL;
    return line;
}
