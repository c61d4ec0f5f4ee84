/* Derives every texture of a game or pack, in parallel, and writes the companions to a sink. */
#include "pack/deriver.h"

#include "base/ordered.h"
#include "core/context.h"
#include "store/names.h"
#include "store/own_output.h"
#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

typedef struct derive_run {
    lumat_deriver *deriver;
    lumat_derive_job job;
    lumat_sink *sink;
    const char **names;
    size_t count;
    bool *rule_is_used;
    bool has_own_rules;
    size_t kept_in_sink; /* Textures with a companion that is both in a source and in the sink. */
    lumat_derive_totals totals;
    lumat_status status; /* Of a failure that ends the job. */
    lumat_error *error;
} derive_run;

typedef struct outcome {
    lumat_derived_texture shown;
    lumat_derived *derived;
    lumat_status status;
    bool write_failed, kept_in_sink;
    lumat_error error;
    notes notes;
} outcome;

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* stone.png and stone.jpg would share their companions, so the first to be offered has them. */
static bool offer_name(derive_run *run, index_map *stems, const char *name)
{
    size_t length = lumat_stem_length(name);
    located file = lumat_sources_find(run->deriver->options.sources, name, LUMAT_ALBEDO);
    if (!file.tree || strchr(name, '/') || lumat_map_get(stems, name, length) != NOT_IN_MAP)
        return true;
    run->names[run->count++] = name;
    return lumat_map_set(stems, name, length, 0);
}

static bool list_names(derive_run *run)
{
    const lumat_deriver *d = run->deriver;
    index_map stems = {0};
    run->names = calloc(d->roles.count + d->images.count + 1, sizeof *run->names);
    bool fine = run->names != NULL;
    for (size_t i = 0; fine && i < d->roles.count; i++)
        fine = offer_name(run, &stems, d->roles.items[i].name);
    for (size_t i = 0; fine && (run->job.all || !d->options.game) && i < d->images.count; i++) {
        located file = lumat_sources_find(d->options.sources, d->images.names[i], LUMAT_ALBEDO);
        if (file.tree && !lumat_is_menu_picture(file.entry))
            fine = offer_name(run, &stems, d->images.names[i]);
    }
    lumat_map_free(&stems);
    if (fine)
        qsort(run->names, run->count, sizeof *run->names, compare_names);
    return fine;
}

/* Whether the sink has a picture there that somebody else saved. */
static bool is_edited(const derive_run *run, const char *path, lumat_bytes fresh)
{
    lumat_bytes old = {0};
    if (lumat_sink_read(run->sink, path, &old, NULL) != LUMAT_OK)
        return false;
    bool edited = old.size > 8 && memcmp(old.data, "\x89PNG", 4) == 0 &&
                  !(old.size == fresh.size && memcmp(old.data, fresh.data, old.size) == 0) &&
                  !lumat_is_own_file(old, run->deriver->options.max_memory);
    free(old.data);
    return edited;
}

static void add_companion(const derive_run *run, outcome *o, lumat_plane plane, const char *path,
                          lumat_batch *batch)
{
    int level = run->job.png_level ? MAX(run->job.png_level, 0) : LUMAT_DEFAULT_PNG_LEVEL;
    lumat_bytes png = {0};
    if (lumat_encode_png(o->derived->planes[plane], level, &png) != LUMAT_OK) {
        o->status = OUT_OF_MEMORY(&o->error);
    } else if (!run->job.replace_edited && is_edited(run, path, png)) {
        o->shown.kept[plane] = true;
        NOTE(&o->notes, LUMAT_NOTE, "edited-companion", o->shown.name,
             "%s is not as lumat wrote it, so it is kept", path);
    } else {
        lumat_batch_add(batch, path, png.data, png.size);
        o->shown.written[plane] = true;
    }
    free(png.data);
    free(lumat_derived_take(o->derived, plane));
}

/* Left in place, an earlier run's file would hide the artist's, or dress what should be bare. */
static void settle_unwanted(const derive_run *run, outcome *o, lumat_plane plane, const char *path,
                            lumat_batch *batch)
{
    lumat_bytes old = {0};
    if (!lumat_sink_has(run->sink, path))
        return;
    if (o->shown.kept[plane] && lumat_sink_is_in_source(run->sink, path)) {
        o->kept_in_sink = true;
        return;
    }
    bool goes = lumat_sink_read(run->sink, path, &old, NULL) == LUMAT_OK &&
                lumat_is_own_file(old, run->deriver->options.max_memory) &&
                !lumat_sink_would_refuse(run->sink, path, false);
    free(old.data);
    if (goes)
        lumat_batch_remove(batch, path);
    NOTE(&o->notes, LUMAT_NOTE, "stale-companion", o->shown.name, "%s, so %s %s",
         o->shown.kept[plane] ? "it has a companion of its own" : "it needs no companion", path,
         goes ? "is removed" : "is not needed; lumat did not write it, and leaves it");
}

static void update_companions(const derive_run *run, outcome *o)
{
    const char *name = o->shown.name;
    lumat_batch *batch = lumat_batch_begin(run->sink);
    for (lumat_plane plane = LUMAT_NORMAL; plane <= LUMAT_SPECULAR; plane++) {
        char *path = lumat_printed("%.*s%s.png", (int)lumat_stem_length(name), name,
                                   lumat_plane_suffix(plane));
        if (!path)
            o->status = OUT_OF_MEMORY(&o->error);
        else if (o->derived && o->derived->planes[plane].rgba)
            add_companion(run, o, plane, path, batch);
        else
            settle_unwanted(run, o, plane, path, batch);
        free(path);
    }
    if (o->status == LUMAT_NO_MEMORY) {
        lumat_batch_discard(batch);
        return;
    }
    lumat_status status = lumat_batch_commit(batch, &o->error);
    o->write_failed = status != LUMAT_OK;
    o->status = o->write_failed ? status : o->status;
}

static size_t derive_one(void *user, size_t index, void *result)
{
    enum { USUAL_BYTES = 16000 };
    const derive_run *run = user;
    outcome *o = result;
    located files[LUMAT_PLANE_COUNT];
    o->shown.name = run->names[index];
    lumat_deriver_locate(run->deriver, o->shown.name, files);
    for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT; plane++)
        o->shown.kept[plane] = files[plane].tree != NULL;
    /* With both, all there is to learn is whether a user's rule selects it. */
    if (!o->shown.kept[LUMAT_NORMAL] || !o->shown.kept[LUMAT_SPECULAR] || run->has_own_rules)
        o->status =
            lumat_deriver_run(run->deriver, o->shown.name, NULL, &o->notes, &o->derived, &o->error);
    if (o->status == LUMAT_OK || o->status == LUMAT_NO_IMAGE)
        update_companions(run, o);
    if (!o->derived)
        return 0;
    return (size_t)USUAL_BYTES * o->derived->frames.columns * o->derived->frames.rows;
}

static void count_outcome(derive_run *run, outcome *o)
{
    lumat_derived_texture *t = &o->shown;
    size_t files = (size_t)t->written[LUMAT_NORMAL] + t->written[LUMAT_SPECULAR];
    if (o->status != LUMAT_OK && o->status != LUMAT_NO_IMAGE) {
        *t = (lumat_derived_texture){t->name, .why_not = o->error.message, .failed = true};
        run->totals.failed++;
    } else if (files) {
        run->totals.textures++;
        run->totals.files += files;
    } else if (t->kept[LUMAT_NORMAL] && t->kept[LUMAT_SPECULAR]) {
        t->why_not = "it has both companions";
        run->totals.complete++;
    } else {
        t->why_not = o->derived ? "its class is none" : o->error.message;
        run->totals.passed_over++;
    }
    t->derived = t->failed ? NULL : o->derived;
}

static bool take_outcome(void *user, size_t index, void *result)
{
    derive_run *run = user;
    outcome *o = result;
    count_outcome(run, o);
    run->kept_in_sink += o->kept_in_sink;
    for (size_t i = 0; o->derived && i < o->derived->matched_count; i++)
        run->rule_is_used[o->derived->matched[i]] = true;
    /* The error of a failure repeats its notes. */
    if (!lumat_notes_send(&o->notes, o->shown.failed ? NULL : run->job.report, NULL))
        o->status = OUT_OF_MEMORY(&o->error);
    /* An original in the way spoils one texture; a full disk, all of them. */
    bool is_fatal =
        o->status == LUMAT_NO_MEMORY || (o->write_failed && o->status != LUMAT_BAD_ARGUMENT);
    if (is_fatal && run->status == LUMAT_OK)
        run->status = FAIL(run->error, o->status, "%s", o->error.message);
    if (run->status == LUMAT_OK && o->shown.failed)
        lumat_report(run->job.report, LUMAT_ERROR, o->write_failed ? "not-written" : "unreadable",
                     o->shown.name, "%s", o->error.message);
    if (run->status == LUMAT_OK && run->job.done)
        run->job.done(run->job.user, &o->shown, index, run->count);
    lumat_derived_free(o->derived);
    return run->status == LUMAT_OK;
}

/* A selector that is a plain name may be a slip for a texture's or a node's. */
static const char *nearest_name(const derive_run *run, const char *selector)
{
    const lumat_game *game = run->deriver->options.game;
    near_miss search = {.word = selector, .length = strlen(selector)};
    const lumat_item *item = NULL;
    for (size_t i = 0; !strchr(selector, ':') && i < run->count; i++)
        lumat_near_miss_offer(&search, run->names[i]);
    for (size_t i = 0; game && strchr(selector, ':') && (item = lumat_game_item(game, i)); i++)
        lumat_near_miss_offer(&search, item->name);
    return search.distance ? search.best : NULL;
}

static void report_unused_rules(derive_run *run)
{
    enum { MOST_SUGGESTIONS = 50 };
    const lumat_deriver_options *options = &run->deriver->options;
    const lumat_rule *rule = NULL;
    for (size_t i = 0; (rule = lumat_rules_at(options->rules, i)); i++) {
        if (rule->built_in || run->rule_is_used[i])
            continue;
        bool needs_game = !options->game && strchr(rule->selector, ':') &&
                          strncmp(rule->selector, "class:", strlen("class:")) != 0;
        lumat_error message;
        lumat_set_error(&message, "line %zu, \"%.200s\", matches nothing%s", rule->line,
                        rule->selector, needs_game ? "; without a scan, no nodes are known" : "");
        const lumat_diagnostic d = {LUMAT_WARNING, "unused-rule", message.message,
                                    run->totals.unused_rules++ < MOST_SUGGESTIONS
                                        ? nearest_name(run, rule->selector)
                                        : NULL,
                                    .file = rule->file};
        if (run->job.report && run->job.report->report)
            run->job.report->report(run->job.report->user, &d);
    }
}

static lumat_status run_job(derive_run *run)
{
    size_t rule_count = 0;
    for (const lumat_rule *rule; (rule = lumat_rules_at(run->deriver->options.rules, rule_count));
         rule_count++)
        run->has_own_rules = !rule->built_in;
    run->rule_is_used = calloc(rule_count + 1, sizeof *run->rule_is_used);
    if (!run->rule_is_used || !list_names(run) ||
        lumat_sink_guard_sources(run->sink, run->deriver->options.sources) != LUMAT_OK)
        return OUT_OF_MEMORY(run->error);
    const ordered_jobs jobs = {run->count, sizeof(outcome), derive_one, take_outcome, run};
    if (!lumat_run_in_order(run->job.runner, &jobs))
        return OUT_OF_MEMORY(run->error);
    if (run->status == LUMAT_OK)
        report_unused_rules(run);
    /* An imported companion is lumat's too, so none of these can be taken for a derived one. */
    if (run->status == LUMAT_OK && run->kept_in_sink)
        lumat_report(run->job.report, LUMAT_NOTE, "output-is-source", lumat_sink_path(run->sink),
                     "this is also a source, so its companions count as the artist's; to derive "
                     "them anew, delete them or keep derived ones in a folder of their own");
    return run->status;
}

lumat_status lumat_derive_all(lumat_deriver *deriver, const lumat_derive_job *job, lumat_sink *sink,
                              lumat_derive_totals *totals, lumat_error *error)
{
    derive_run run = {deriver, .sink = sink, .error = error};
    if (!deriver || !sink || (job && !lumat_copy_options(&run.job, sizeof run.job, job)) ||
        run.job.png_level > LUMAT_MAX_PNG_LEVEL)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    lumat_status status = lumat_deriver_prepare(deriver, error);
    if (status == LUMAT_OK)
        status = run_job(&run);
    if (totals) {
        run.totals.struct_size = totals->struct_size;
        memcpy(totals, &run.totals, MIN(totals->struct_size, sizeof run.totals));
    }
    free(run.names);
    free(run.rule_is_used);
    return status;
}
