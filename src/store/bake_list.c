/* Bakes and writes a list's materials in parallel, and tells of them in order. */
#include "store/bake_list.h"

#include "base/notes.h"
#include "base/ordered.h"
#include "core/context.h"
#include "image/png_memo.h"
#include "store/sink.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct baker {
    lumat_bake_job job;
    const lumat_bake_entry *entries;
    size_t count, failures;
    bake_target target;
    index_map by_name; /* The first entry to ask for each name. */
    png_memo *pngs;
    bool starved;
} baker;

typedef struct outcome {
    const baker *baker;
    lumat_baked baked;
    char *stem;
    bool has_error;
    notes found;
    lumat_batch *staged;
} outcome;

static char *stem_of(const lumat_bake_entry *e, lumat_plane plane)
{
    const char *suffix = lumat_plane_suffix(plane);
    return e->name ? lumat_printed("%.*s%s", (int)lumat_stem_length(e->name), e->name, suffix)
                   : lumat_printed("%u%s", e->number, suffix);
}

static int compare_number(const void *number, const void *entry)
{
    unsigned long wanted = *(const unsigned long *)number;
    uint32_t actual = ((const lumat_bake_entry *)entry)->number;
    return (wanted > actual) - (wanted < actual);
}

/* The entry whose albedo has this stem, if any. One with no name keeps its own number. */
static const lumat_bake_entry *owner_of(const baker *b, const char *stem)
{
    char *end = NULL;
    unsigned long number = stem[0] >= '1' && stem[0] <= '9' ? strtoul(stem, &end, 10) : 0;
    const lumat_bake_entry *numbered =
        number && !*end && b->entries
            ? bsearch(&number, b->entries, b->count, sizeof *numbered, compare_number)
            : NULL;
    if (numbered && !numbered->name)
        return numbered;
    size_t index = lumat_map_get(&b->by_name, stem, strlen(stem));
    return index == NOT_IN_MAP ? NULL : &b->entries[index];
}

/* Sets bit (1 << plane) of `others` for each name that is another entry's. False if the material
 * needs one of those. */
static bool find_rivals(outcome *o, const lumat_material *material, unsigned *others)
{
    const baker *b = o->baker;
    for (lumat_plane plane = LUMAT_ALBEDO; plane <= LUMAT_SPECULAR && b->by_name.count; plane++) {
        char *stem = stem_of(o->baked.entry, plane);
        const lumat_bake_entry *owner = stem ? owner_of(b, stem) : NULL;
        bool is_rival = owner && owner != o->baked.entry;
        *others |= (unsigned)is_rival << plane;
        if (is_rival && lumat_material_plane(material, plane).rgba)
            NOTE(&o->found, LUMAT_ERROR, "duplicate-output", NULL,
                 "%s.png is the output of line %u", stem, owner->number);
        o->found.failed |= !stem;
        free(stem);
        if (o->found.count || o->found.failed)
            return false;
    }
    return true;
}

static void write_material(outcome *o, const lumat_material *material)
{
    const baker *b = o->baker;
    unsigned others = 0;
    if (!find_rivals(o, material, &others))
        return;
    lumat_batch *batch = lumat_batch_begin(b->target.sink);
    lumat_bytes pngs[LUMAT_PLANE_COUNT] = {{0}};
    uint8_t planes = 0;
    for (lumat_plane plane = LUMAT_ALBEDO; plane <= LUMAT_SPECULAR; plane++) {
        lumat_image image = lumat_material_plane(material, plane);
        if (image.rgba)
            lumat_batch_fail(batch, lumat_png_memo_encode(b->pngs, material, plane, &pngs[plane]),
                             NULL);
        planes |= (uint8_t)(image.rgba ? 1U << plane : 0);
    }
    lumat_batch_report_to(batch, &(lumat_reporter){lumat_notes_keep, &o->found});
    lumat_batch_add_planes(batch, o->stem, pngs, others);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        free(pngs[i].data);
    lumat_error error;
    lumat_status status =
        b->target.together ? lumat_batch_check(batch, &error) : lumat_batch_commit(batch, &error);
    o->staged = b->target.together ? batch : NULL;
    o->baked.planes = status == LUMAT_OK ? planes : 0;
    if (status != LUMAT_OK)
        NOTE(&o->found, LUMAT_ERROR,
             status == LUMAT_BAD_ARGUMENT ? "overwrites-input" : "write-failed", NULL, "%s",
             error.message);
}

static void pass_on(void *user, const lumat_diagnostic *diagnostic)
{
    outcome *o = user;
    const lumat_bake_job *job = &o->baker->job;
    o->has_error |= diagnostic->severity == LUMAT_ERROR;
    if (job->report)
        job->report(job->user, &o->baked, diagnostic);
}

static bool is_plain_name(const char *name)
{
    return !strpbrk(name, "/\\") && strspn(name, ".") < lumat_stem_length(name);
}

static size_t bake_one(void *user, size_t index, void *result)
{
    const baker *b = user;
    const lumat_bake_entry *e = &b->entries[index];
    outcome *o = result;
    o->baker = b;
    o->stem = stem_of(e, LUMAT_ALBEDO);
    o->baked = (lumat_baked){index, e, o->stem ? o->stem : "", 0};
    if (e->name && !is_plain_name(e->name)) {
        NOTE(&o->found, LUMAT_ERROR, "bad-output-name", NULL,
             "an output's name must be a file name, with no folder in it");
        return 0;
    }
    lumat_material *material = NULL;
    lumat_status status = o->stem ? lumat_bake(b->job.context, e->expression, strlen(e->expression),
                                               &(lumat_reporter){pass_on, o}, &material)
                                  : LUMAT_NO_MEMORY;
    if (material && b->job.tinted) {
        lumat_material *plain = material;
        status = lumat_tint(b->job.context, plain, b->job.tint, &material);
        lumat_release(plain);
    }
    if (status == LUMAT_NO_MEMORY)
        NOTE(&o->found, LUMAT_ERROR, "no-memory", NULL, "%s", lumat_status_text(status));
    if (material && (!o->has_error || b->job.lenient))
        write_material(o, material);
    lumat_release(material);
    return 0;
}

static void pass_on_output(void *user, const lumat_diagnostic *diagnostic)
{
    const outcome *o = user;
    const lumat_bake_job *job = &o->baker->job;
    if (job->report_output)
        job->report_output(job->user, &o->baked, diagnostic);
}

static bool finish_one(void *user, size_t index, void *result)
{
    baker *b = user;
    outcome *o = result;
    if (o->staged)
        lumat_batch_join(b->target.together, o->staged);
    b->starved |= !lumat_notes_send(&o->found, &(lumat_reporter){pass_on_output, o}, NULL);
    b->failures += !o->baked.planes;
    if (b->target.planes)
        b->target.planes[index] = o->baked.planes;
    if (b->job.done)
        b->job.done(b->job.user, &o->baked);
    free(o->stem);
    return !b->target.together || lumat_batch_check(b->target.together, NULL) == LUMAT_OK;
}

static bool aims_at_sources(const baker *b)
{
    const char *folder = lumat_sink_path(b->target.sink);
    bool found = false;
    for (size_t i = 0; i < b->count && !found && lumat_is_folder(folder); i++)
        for (lumat_plane plane = LUMAT_ALBEDO; plane <= LUMAT_SPECULAR && !found; plane++) {
            char *stem = stem_of(&b->entries[i], plane);
            char *path = stem ? lumat_printed("%s.png", stem) : NULL;
            found = !path || lumat_sink_is_in_source(b->target.sink, path);
            free(path);
            free(stem);
        }
    return found;
}

static void read_inputs(void *argument, size_t index)
{
    const baker *b = argument;
    const char *text = b->entries[index].expression;
    lumat_explain(b->job.context, text, strlen(text), NULL, NULL, NULL);
}

static lumat_status run(baker *b, lumat_error *error)
{
    for (size_t i = b->count; i-- > 0;) {
        const char *name = b->entries[i].name;
        if (!b->entries[i].expression)
            return FAIL(error, LUMAT_BAD_ARGUMENT, "entry %zu has no expression", i);
        if (name && !lumat_map_set(&b->by_name, name, lumat_stem_length(name), i))
            return OUT_OF_MEMORY(error);
    }
    if (b->job.sources && lumat_sink_guard_sources(b->target.sink, b->job.sources) != LUMAT_OK)
        return OUT_OF_MEMORY(error);
    /* An early entry must not replace what a later one reads, so then all are read first. */
    if (b->count > 1 && aims_at_sources(b))
        lumat_run(b->job.runner, b->count, read_inputs, b);
    const ordered_jobs jobs = {b->count, sizeof(outcome), bake_one, finish_one, b};
    if (!lumat_run_in_order(b->job.runner, &jobs) || b->starved)
        return OUT_OF_MEMORY(error);
    return b->failures ? FAIL(error, LUMAT_BAD_INPUT, "%zu of %zu expressions were not baked",
                              b->failures, b->count)
                       : LUMAT_OK;
}

lumat_status lumat_bake_into(const lumat_bake_job *job, const lumat_bake_entry *entries,
                             size_t count, bake_target target, lumat_error *error)
{
    baker b = {.entries = entries, .count = count, .target = target};
    if (!lumat_copy_options(&b.job, sizeof b.job, job) || !b.job.context || !target.sink ||
        (count && !entries) || !lumat_settle_png_level(&b.job.png_level))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a bake needs a context, entries and a sink");
    b.pngs = lumat_png_memo_create(b.job.png_level);
    lumat_status status = b.pngs ? run(&b, error) : OUT_OF_MEMORY(error);
    lumat_png_memo_destroy(b.pngs);
    lumat_map_free(&b.by_name);
    return status;
}

lumat_status lumat_bake_list(const lumat_bake_job *job, const lumat_bake_entry *entries,
                             size_t count, lumat_sink *sink, lumat_error *error)
{
    return lumat_bake_into(job, entries, count, (bake_target){.sink = sink}, error);
}
