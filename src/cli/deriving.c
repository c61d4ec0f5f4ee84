#include "cli/deriving.h"

#include "cli/game_options.h"

#include <stdlib.h>
#include <string.h>

cli_deriving_settings cli_deriving;

static void show_mistake(void *user, const lumat_diagnostic *diagnostic)
{
    const lumat_bytes *file = user;
    const char *text = (const char *)file->data;
    lumat_line line = lumat_rules_line(text, file->size, diagnostic->offset);
    lumat_diagnostic d = *diagnostic;
    d.offset -= MIN(d.offset, line.offset);
    if (cli.json) {
        json_object *object = cli_finding_as_json(&d, d.severity);
        json_object_object_add(object, "line", json_object_new_uint64(line.number));
        json_object_object_add(object, "offset", json_object_new_uint64(d.offset));
        json_object_object_add(object, "length", json_object_new_uint64(d.length));
        if (d.suggestion)
            json_object_object_add(object, "suggestion", lumat_json_text(d.suggestion));
        cli_print_json(object);
    }
    /* A tab would be shown as a control character. */
    char *shown = cli_need(strndup(text + line.offset, line.length));
    for (char *tab = shown; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    char *where = cli_need(lumat_printed("%s:%zu", d.file, line.number));
    buffer message = {0};
    bool is_of_line = strcmp(d.code, "bad-encoding") != 0;
    cli_format_diagnostic(&message, where, &d, is_of_line ? shown : NULL, line.length);
    cli_print_error_text(&message);
    free(message.data);
    free(where);
    free(shown);
}

static int add_rules(const char *path)
{
    lumat_bytes file;
    lumat_error error;
    uint64_t limit = cli.max_file_bytes ? cli.max_file_bytes : LUMAT_MAX_RULES_BYTES;
    if (lumat_read_file(path, MIN(limit, LUMAT_MAX_RULES_BYTES), &file, &error) != LUMAT_OK)
        return cli_error("%s", error.message);
    lumat_status status = lumat_rules_add(cli_deriving.rules, path, (const char *)file.data,
                                          file.size, &(lumat_reporter){show_mistake, &file});
    free(file.data);
    cli_need(status == LUMAT_NO_MEMORY ? NULL : &file);
    return status == LUMAT_OK ? EXIT_OK : EXIT_BAD_INPUT;
}

int cli_start_deriving(lumat_sources *sources)
{
    if (!cli_deriving.wanted && !cli_deriving.rule_files.count)
        return EXIT_OK;
    cli_stop_deriving();
    lumat_rules_create(lumat_game_rules_id(cli_game.game), &cli_deriving.rules);
    cli_need(cli_deriving.rules);
    int code = EXIT_OK;
    for (size_t i = 0; i < cli_deriving.rule_files.count; i++)
        code |= add_rules(cli_deriving.rule_files.items[i]);
    const lumat_deriver_options options = {
        sizeof options, sources, cli_game.game, cli_deriving.rules, (uint32_t)cli_deriving.detail,
        cli.max_memory};
    lumat_error error;
    if (code == EXIT_OK &&
        lumat_deriver_create(&options, &cli_deriving.deriver, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    if (code == EXIT_OK)
        lumat_deriver_attach(cli_deriving.deriver);
    else
        cli_stop_deriving();
    return code;
}

void cli_stop_deriving(void)
{
    lumat_deriver_destroy(cli_deriving.deriver);
    lumat_rules_destroy(cli_deriving.rules);
    cli_deriving.deriver = NULL;
    cli_deriving.rules = NULL;
}

void cli_guard_rules(lumat_sink *sink)
{
    for (size_t i = 0; i < cli_deriving.rule_files.count; i++)
        cli_guard_file(sink, cli_deriving.rule_files.items[i]);
}

void cli_add_reasons(buffer *out, const lumat_derived *derived, const char *indent)
{
    enum { COLUMN = 34 };
    for (size_t i = 0; i < derived->reason_count; i++) {
        const lumat_reason *r = &derived->reasons[i];
        char *setting = cli_need(lumat_printed(
            "%s=%s%s%s", r->key, r->value, r->where ? " where=" : "", r->where ? r->where : ""));
        char *cause =
            cli_need(r->rule ? lumat_printed("%s (%s:%zu)", r->fact, r->rule->file, r->rule->line)
                             : strdup(r->fact));
        lumat_buffer_print(out, "%s", indent);
        size_t used = cli_add_printable(out, setting, strlen(setting));
        lumat_buffer_print(out, "%*s", used < COLUMN ? (int)(COLUMN - used) + 1 : 1, "");
        cli_add_printable(out, cause, strlen(cause));
        lumat_buffer_add(out, "\n", 1);
        free(setting);
        free(cause);
    }
}

void cli_add_reasons_as_json(json_object *out, const lumat_derived *derived)
{
    json_object *reasons = cli_need(json_object_new_array());
    for (size_t i = 0; i < derived->reason_count; i++) {
        const lumat_reason *r = &derived->reasons[i];
        json_object *reason = cli_need(json_object_new_object());
        json_object_object_add(reason, "key", lumat_json_text(r->key));
        json_object_object_add(reason, "value", lumat_json_text(r->value));
        if (r->where)
            json_object_object_add(reason, "where", lumat_json_text(r->where));
        json_object_object_add(reason, "fact", lumat_json_text(r->fact));
        if (r->rule) {
            json_object_object_add(reason, "file", lumat_json_text(r->rule->file));
            json_object_object_add(reason, "line", json_object_new_uint64(r->rule->line));
        }
        json_object_array_add(reasons, reason);
    }
    json_object_object_add(out, "class", lumat_json_text(derived->class_name));
    json_object_object_add(out, "reasons", reasons);
}
