/* Checks every expression and node property of a game. */
#include "game/audit.h"

#include "core/context.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FAULTS = 20, LONGEST_QUOTE = 200 };

static char *copy_of(examined *result, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    result->out_of_memory |= text && !copy;
    return copy;
}

void lumat_keep_fault(void *user, const lumat_diagnostic *d)
{
    examined *result = user;
    size_t as_bad = 0;
    for (size_t i = 0; i < result->fault_count; i++)
        as_bad += result->faults[i].severity >= d->severity;
    if (as_bad >= MOST_FAULTS)
        return;
    if (!GROW(result->faults, result->fault_count, result->fault_capacity)) {
        result->out_of_memory = true;
        return;
    }
    result->faults[result->fault_count++] = (kept_fault){d->severity,
                                                         copy_of(result, d->code),
                                                         copy_of(result, d->message),
                                                         copy_of(result, d->file),
                                                         copy_of(result, d->suggestion),
                                                         d->offset,
                                                         d->length};
}

static bool is_listed_or_broken(const examined *result, const char *name)
{
    for (size_t i = 0; i < result->file_count; i++)
        if (result->files[i].name && strcmp(result->files[i].name, name) == 0)
            return true;
    for (size_t i = 0; i < result->fault_count; i++) {
        const kept_fault *fault = &result->faults[i];
        if (fault->severity == LUMAT_ERROR && fault->file && strcmp(fault->file, name) == 0)
            return true;
    }
    return false;
}

static void note_step(void *user, const lumat_step *step)
{
    examined *result = user;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        result->has[i] = step->scale[i] != 0;
    result->width = step->width;
    result->height = step->height;
    if (!step->file || step->colour_only || is_listed_or_broken(result, step->file))
        return;
    if (!GROW(result->files, result->file_count, result->file_capacity)) {
        result->out_of_memory = true;
        return;
    }
    drawn_file *file = &result->files[result->file_count++];
    *file = (drawn_file){.name = copy_of(result, step->file)};
    memcpy(file->has, result->has, sizeof file->has);
}

static bool is_clear(const audit *a, const char *expression, examined *result)
{
    lumat_material *material = NULL;
    result->out_of_memory |=
        lumat_bake(a->keeping, expression, strlen(expression), NULL, &material) == LUMAT_NO_MEMORY;
    if (!material)
        return false;
    lumat_image albedo = lumat_material_plane(material, LUMAT_ALBEDO);
    size_t area = (size_t)albedo.width * albedo.height;
    size_t clear = 0;
    while (clear < area && ((const texel *)albedo.rgba)[clear].a == 0)
        clear++;
    lumat_release(material);
    return clear == area;
}

static void note_source(void *user, const lumat_candidate *candidate)
{
    if (candidate->chosen && candidate->plane == LUMAT_ALBEDO)
        ((drawn_file *)user)->is_from_pack = candidate->kind == LUMAT_PACK;
}

static void look_at_texels(const audit *a, const char *expression, examined *result)
{
    result->is_clear = true;
    for (drawn_file *file = result->files; file && file < result->files + result->file_count;
         file++) {
        file->is_clear = is_clear(a, file->name, result);
        result->is_clear &= file->is_clear;
        /* Without `verify`, a trace changes nothing. */
        if (a->check.sources)
            lumat_sources_trace((lumat_sources *)a->check.sources, file->name, false, note_source,
                                file);
    }
    if (strchr(expression, '[') || result->fault_count)
        result->is_clear = is_clear(a, expression, result);
}

static void examine(void *argument, size_t index)
{
    const audit *a = argument;
    const char *expression = a->uses.items[index].expression;
    examined *result = &a->results[index];
    lumat_status status =
        lumat_explain(a->keeping, expression, strlen(expression),
                      &(lumat_reporter){lumat_keep_fault, result}, note_step, result);
    result->out_of_memory |= status == LUMAT_NO_MEMORY;
    result->is_sound = status == LUMAT_OK;
    if (status == LUMAT_OK && !result->out_of_memory)
        look_at_texels(a, expression, result);
    if (status == LUMAT_OK && !result->out_of_memory && a->covering && result->has[LUMAT_SPECULAR])
        lumat_find_bare_overlays(a, expression, result);
}

bool lumat_tell_finding(const audit *a, lumat_diagnostic diagnostic, buffer *message,
                        lumat_game_finding finding)
{
    diagnostic.message = message->data;
    finding.diagnostic = &diagnostic;
    if (!message->failed)
        a->check.found(a->check.user, &finding);
    free(message->data);
    return !message->failed;
}

int lumat_compare_by_mod(const void *first, const void *second)
{
    const lumat_item *a = *(const lumat_item *const *)first;
    const lumat_item *b = *(const lumat_item *const *)second;
    int order = strcmp(a->mod, b->mod);
    return order ? order : (a > b) - (a < b);
}

size_t lumat_run_of_mod(const item_list *list, size_t start)
{
    size_t end = start + 1;
    while (end < list->count && strcmp(list->items[end]->mod, list->items[start]->mod) == 0)
        end++;
    return end - start;
}

bool lumat_report_to_users(const audit *a, const char *expression, const lumat_item *const *users,
                           size_t count, lumat_diagnostic diagnostic)
{
    buffer message = {0};
    lumat_describe_users(&message, expression, users, count);
    lumat_buffer_print(&message, ": %s", diagnostic.message);
    if (!diagnostic.file || strcmp(diagnostic.file, expression) != 0)
        lumat_buffer_print(&message, ", in %.*s%s", LONGEST_QUOTE, expression,
                           strlen(expression) > LONGEST_QUOTE ? "..." : "");
    return lumat_tell_finding(
        a, diagnostic, &message,
        (lumat_game_finding){
            .expression = expression, .mod = users[0]->mod, .items = users, .item_count = count});
}

/* Once for each mod that uses the expression, since each has its own author to tell. */
static bool report_fault(const audit *a, const game_use *use, const kept_fault *fault)
{
    lumat_diagnostic d = {fault->severity, fault->code,   fault->message, fault->suggestion,
                          fault->file,     fault->offset, fault->length};
    if (a->check.sources && d.file && strcmp(d.code, "missing-file") == 0)
        d.suggestion = lumat_sources_suggest(a->check.sources, d.file);
    bool told = true;
    for (size_t start = 0, count; start < use->users.count && told; start += count) {
        count = lumat_run_of_mod(&use->users, start);
        told = lumat_report_to_users(a, use->expression, use->users.items + start, count, d);
    }
    return told;
}

static bool report_expressions(const audit *a)
{
    for (size_t i = 0; i < a->uses.count; i++) {
        const game_use *use = &a->uses.items[i];
        const examined *result = &a->results[i];
        if (result->out_of_memory)
            return false;
        if (result->fault_count)
            qsort(use->users.items, use->users.count, sizeof(const lumat_item *),
                  lumat_compare_by_mod);
        for (size_t j = 0; j < result->fault_count; j++)
            if (!report_fault(a, use, &result->faults[j]))
                return false;
    }
    return true;
}

/* The mod refuses these, but a group can also be written by hand. */
static bool report_properties(const audit *a, const lumat_item *item)
{
    for (size_t i = 0; i < item->group_count && item->type == LUMAT_NODE; i++) {
        const lumat_group *group = &item->groups[i];
        if (strncmp(group->name, "lumat_", 6) != 0)
            continue;
        near_miss search = {.word = group->name, .length = strlen(group->name)};
        bool is_known = false;
        bool is_valid = false;
        for (lumat_property p = LUMAT_CHAMFER; p <= LUMAT_DISPLACE; p++) {
            lumat_near_miss_offer(&search, lumat_property_group(p));
            bool is_this = strcmp(group->name, lumat_property_group(p)) == 0;
            is_known |= is_this;
            is_valid |= is_this && lumat_decode_property(p, group->rating).is_set;
        }
        if (is_valid)
            continue;
        buffer message = {0};
        lumat_buffer_print(&message, "%s (mod %s): %s = %d is not a %s", item->name, item->mod,
                           group->name, group->rating,
                           is_known ? "rating of that group" : "node property");
        const lumat_diagnostic d = {LUMAT_WARNING, "bad-node-property",
                                    .suggestion = is_known ? NULL : search.best};
        if (!lumat_tell_finding(
                a, d, &message,
                (lumat_game_finding){.mod = item->mod, .items = &item, .item_count = 1}))
            return false;
    }
    return true;
}

static bool run_audit(audit *a)
{
    item_list items = {0};
    bool fine = lumat_list_items(a->game, &items) && lumat_gather_uses(&items, &a->uses);
    free(items.items);
    a->results = fine ? calloc(a->uses.count + 1, sizeof *a->results) : NULL;
    if (!a->results)
        return false;
    lumat_run(a->check.runner, a->uses.count, examine, a);
    fine = report_expressions(a) && lumat_report_definitions(a);
    for (size_t i = 0; i < a->game->item_count && fine; i++)
        fine = report_properties(a, &a->game->items[i]);
    return fine && lumat_report_coverage(a);
}

static void free_result(examined *result)
{
    for (size_t i = 0; i < result->fault_count; i++) {
        free(result->faults[i].code);
        free(result->faults[i].message);
        free(result->faults[i].file);
        free(result->faults[i].suggestion);
    }
    for (size_t i = 0; i < result->file_count; i++)
        free(result->files[i].name);
    free(result->faults);
    free(result->files);
}

lumat_status lumat_check_game(const lumat_game *game, const lumat_game_check *check,
                              lumat_error *error)
{
    audit a = {.game = game};
    if (!game || !check || !lumat_copy_options(&a.check, sizeof a.check, check) || !a.check.found ||
        !a.check.baking || !lumat_copy_options(&a.baking, sizeof a.baking, a.check.baking))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    a.baking.struct_size = sizeof a.baking;
    lumat_status status = lumat_create(&a.baking, &a.keeping);
    lumat_options covering = a.baking;
    covering.flags |= LUMAT_COVER_BARE_OVERLAYS;
    if (status == LUMAT_OK && covering.flags != a.baking.flags)
        status = lumat_create(&covering, &a.covering);
    if (status == LUMAT_OK && !run_audit(&a))
        status = LUMAT_NO_MEMORY;
    for (size_t i = 0; a.results && i < a.uses.count; i++)
        free_result(&a.results[i]);
    free(a.results);
    lumat_free_uses(&a.uses);
    lumat_destroy(a.keeping);
    lumat_destroy(a.covering);
    return status == LUMAT_OK ? status : FAIL(error, status, "%s", lumat_status_text(status));
}
