#include "cli/report.h"

#include "cli/game_options.h"
#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 12, MOST_LISTED_BRIEFLY = 5 };

/* The library's advice names no flags. */
static const struct {
    const char *code, *advice;
} flag_advice[] = {
    {"normal-y-up",
     "Invert green, or export as DirectX. --fix does so where the evidence is strong."},
    {"normal-x-flipped", "Invert red. --fix does so where the evidence is strong."},
    {"normal-srgb", "Export as linear or non-colour data. --fix undoes the curve."},
    {"normal-z-in-blue", "Put ambient occlusion in blue, or 255 for none. --fix writes 255."},
    {"normal-out-of-range",
     "Normalise the map. --fix shortens those texels, unless they are most of it."},
    {"gamma-tag", "Save without a gAMA chunk. --fix removes it from companions."},
    {"f0-unset",
     "Set green to 10 for an ordinary surface, or to 230 and up for metal. --fix writes 10, "
     "unless the layout seems old."},
    {"old-specular-layout",
     "--fix converts the clear cases, and with --from LAYOUT all of these. For a "
     "whole pack, use lumat import --from LAYOUT."},
    {"declaration-mismatch",
     "The files win. Run lumat declare, then rename or remove any entry that it says it keeps."},
    {"write-failed", "Choose another -o."},
    {"layout-assumed", "Name it with --from. lumat check points out maps that seem older."},
    {"green-assumed", "Say so with --normals up (OpenGL) or --normals down (DirectX)."},
    {"row-skipped", "Correct those rows. A crop needs --game."},
    {"name-changed", "Choose their names with --names."},
    {"unmapped", "Name them with --names. With --game, --only-used leaves them out."},
    {"too-large", "Choose a smaller --size or fewer frames, or raise --max-memory."},
    {"bad-metadata",
     "Correct the file named. --name, --title and --description fill in what it lacks."},
    {"not-copied", "Give --force to replace them."},
    {"skin-shrunk", "Use --texels-per-node in place of --size."},
};

cli_report_settings cli_reporting;

struct report_group {
    char *code;
    lumat_severity severity;
    bool repaired;
    size_t count;
    buffer lines;
};

const char *cli_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static const lumat_code_help *help_for(const cli_report *report, const char *code,
                                       near_miss *search)
{
    const lumat_code_help *tables[] = {report->more_codes, lumat_pack_codes()};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const lumat_code_help *help = tables[i]; help && help->code; help++) {
            if (strcmp(help->code, code) == 0)
                return help;
            if (search)
                lumat_near_miss_offer(search, help->code);
        }
    return NULL;
}

static const char *advice_of(const lumat_code_help *help)
{
    for (size_t i = 0; help && i < COUNT_OF(flag_advice); i++)
        if (strcmp(flag_advice[i].code, help->code) == 0)
            return flag_advice[i].advice;
    return help ? help->advice : NULL;
}

static void ignore(cli_report *report, const char *text, size_t length)
{
    cli_paths *list = &report->ignored;
    cli_need(GROW(list->items, list->count, list->capacity) ? list : NULL);
    const char *code = list->items[list->count++] = cli_need(strndup(text, length));
    near_miss search = {.word = code, .length = length};
    if (help_for(report, code, &search) || !search.best)
        return;
    const lumat_diagnostic typo = {LUMAT_WARNING, "unknown-code", "--ignore has no such code",
                                   search.best, .file = code};
    buffer message = {0};
    cli_format_diagnostic(&message, code, &typo, NULL, 0);
    cli_print_error_text(&message);
    free(message.data);
}

void cli_report_open(cli_report *report, const lumat_code_help *more_codes)
{
    *report = (cli_report){.more_codes = more_codes};
    for (size_t i = 0; i < cli_reporting.ignored.count; i++)
        for (const char *text = cli_reporting.ignored.items[i]; *text;) {
            size_t length = strcspn(text, ", ");
            if (length)
                ignore(report, text, length);
            text += MAX(length, 1);
        }
}

static struct report_group *group_for(cli_report *report, const char *code, lumat_severity severity,
                                      bool repaired)
{
    for (size_t i = 0; i < report->group_count; i++) {
        struct report_group *g = &report->groups[i];
        if (g->severity == severity && g->repaired == repaired && strcmp(g->code, code) == 0)
            return g;
    }
    cli_need(GROW(report->groups, report->group_count, report->group_capacity) ? report : NULL);
    struct report_group *fresh = &report->groups[report->group_count++];
    *fresh = (struct report_group){cli_need(strdup(code)), severity, .repaired = repaired};
    return fresh;
}

static void print_line(const cli_report *report, const lumat_diagnostic *d, lumat_severity severity,
                       bool repaired, json_object *fields)
{
    const lumat_code_help *help = help_for(report, d->code, NULL);
    json_object *line = cli_finding_as_json(d, severity);
    if (d->suggestion)
        json_object_object_add(line, "suggestion", lumat_json_text(d->suggestion));
    if (repaired)
        json_object_object_add(line, "fixed", json_object_new_boolean(true));
    else if (advice_of(help))
        json_object_object_add(line, "advice", lumat_json_text(advice_of(help)));
    json_object_iter field;
    if (fields)
        json_object_object_foreachC(fields, field)
            json_object_object_add(line, field.key, json_object_get(field.val));
    cli_print_json(line);
}

static void add_between(buffer *out, const char *before, const char *text, const char *after)
{
    if (!text)
        return;
    lumat_buffer_print(out, "%s", before);
    cli_add_printable(out, text, strlen(text));
    lumat_buffer_print(out, "%s", after);
}

static size_t most_listed(const cli_report *report, const struct report_group *g)
{
    if (cli_reporting.verbose || g->repaired || g->severity == LUMAT_ERROR)
        return SIZE_MAX;
    return report->is_brief ? MOST_LISTED_BRIEFLY : MOST_LISTED;
}

static void add(cli_report *report, const lumat_diagnostic *d, bool repaired, json_object *fields)
{
    for (size_t i = 0; i < report->ignored.count; i++)
        if (strcmp(report->ignored.items[i], d->code) == 0)
            return;
    lumat_severity severity = repaired ? LUMAT_NOTE : d->severity;
    if (severity == LUMAT_WARNING && cli_reporting.strict)
        severity = LUMAT_ERROR;
    ++*(repaired ? &report->repairs : &report->counts[severity]);
    if (cli.json)
        print_line(report, d, severity, repaired, fields);
    struct report_group *g = group_for(report, d->code, severity, repaired);
    if (++g->count > most_listed(report, g))
        return;
    lumat_buffer_add(&g->lines, "  ", 2);
    add_between(&g->lines, "", d->file, ": ");
    add_between(&g->lines, "", d->message, "");
    add_between(&g->lines, "; did you mean \"", d->suggestion, "\"?");
    lumat_buffer_add(&g->lines, "\n", 1);
}

void cli_report_add(void *user, const lumat_diagnostic *diagnostic)
{
    add(user, diagnostic, false, NULL);
}

void cli_report_add_with(cli_report *report, const lumat_diagnostic *diagnostic,
                         json_object *fields)
{
    add(report, diagnostic, false, fields);
}

void cli_report_add_repair(void *user, const lumat_diagnostic *diagnostic)
{
    add(user, diagnostic, true, NULL);
}

static int compare_groups(const void *first, const void *second)
{
    const struct report_group *a = first;
    const struct report_group *b = second;
    if (a->repaired != b->repaired)
        return a->repaired ? -1 : 1;
    if (a->severity != b->severity)
        return a->severity < b->severity ? -1 : 1;
    return strcmp(a->code, b->code);
}

static void print_group(const cli_report *report, const struct report_group *g)
{
    const lumat_code_help *help = help_for(report, g->code, NULL);
    const char *cause = help ? help->cause : "these have one fault in common";
    buffer text = {0};
    if (g->repaired)
        lumat_buffer_print(&text, "fixed: %s [%s]\n", cause, g->code);
    else
        cli_format_diagnostic(&text, NULL,
                              &(lumat_diagnostic){g->severity, g->code, .message = cause}, NULL, 0);
    lumat_buffer_add(&text, g->lines.data, g->lines.size);
    if (g->count > most_listed(report, g))
        lumat_buffer_print(&text, "  and %zu more (--verbose lists them)\n",
                           g->count - most_listed(report, g));
    if (!g->repaired)
        add_between(&text, "  -> ", advice_of(help), "\n");
    lumat_buffer_add(&text, "\n", 1);
    cli_print_error_text(&text);
    free(text.data);
}

static void print_tally(const cli_report *report, const struct report_group *g)
{
    const lumat_code_help *help = help_for(report, g->code, NULL);
    buffer text = {0};
    lumat_buffer_print(&text, "%6zu  %s [%s]\n", g->count, help ? help->cause : "notes", g->code);
    cli_print_error_text(&text);
    free(text.data);
}

int cli_report_close(cli_report *report)
{
    if (report->group_count)
        qsort(report->groups, report->group_count, sizeof *report->groups, compare_groups);
    for (size_t i = 0; i < report->group_count; i++) {
        struct report_group *g = &report->groups[i];
        bool is_note = g->severity == LUMAT_NOTE;
        if (is_note && !cli.quiet && report->is_brief && !cli_reporting.verbose)
            print_tally(report, g);
        else if (!is_note || !cli.quiet)
            print_group(report, g);
        free(g->code);
        free(g->lines.data);
    }
    for (size_t i = 0; i < report->ignored.count; i++)
        free((void *)report->ignored.items[i]);
    free(report->ignored.items);
    free(report->groups);
    return report->counts[LUMAT_ERROR] ? EXIT_BAD_INPUT : EXIT_OK;
}

lumat_tree_options cli_pack_limits(void)
{
    return (lumat_tree_options){sizeof(lumat_tree_options), cli.max_zip_entries,
                                .max_file_bytes = cli.max_file_bytes};
}

int cli_end_job(lumat_sink *sink, int job_code, int findings_code)
{
    if (job_code == EXIT_OK || !sink || sink->kind != SINK_ZIP)
        return cli_close_sink(sink, job_code == EXIT_OK ? findings_code : job_code);
    lumat_sink_close(sink);
    return job_code;
}

int cli_open_game_media(cli_session *session)
{
    int code = cli_open_game();
    return code == EXIT_OK && cli_game.game ? cli_open_session(session, false) : code;
}
