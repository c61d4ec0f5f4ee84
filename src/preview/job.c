/* Runs a job: threads bake and draw its subjects, and the caller's takes them in order. */
#include "base/ordered.h"
#include "core/context.h"
#include "preview/baked.h"
#include "preview/scene.h"

#include <stdlib.h>
#include <string.h>

/* At most one of `page`, `sheet` and `picture` is filled. */
typedef struct showing {
    const lumat_preview_job *job;
    const planned_subject *subjects;
    size_t count, shown;
    const lumat_runner *drawing; /* A lone subject has the threads to itself. */
    int level;
    lumat_page *page;
    lumat_sheet *sheet;
    lumat_bitmap picture;
    bool is_large;
    lumat_status status;
    lumat_error *error;
} showing;

typedef struct outcome {
    baked_subject baked;
    lumat_page_entry *entry;
    lumat_status status;
    lumat_error error;
} outcome;

lumat_status lumat_job_settings(const lumat_preview_job *given, lumat_preview_job *out,
                                lumat_preview_totals *totals, lumat_error *error)
{
    *out = (lumat_preview_job){0};
    if (totals)
        *totals = (lumat_preview_totals){0};
    if (!given || !lumat_copy_options(out, sizeof *out, given))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a job of this version is needed");
    if (!out->context || !out->sink || !out->name)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a job needs a context, a sink and a name");
    if (out->png_level > LUMAT_MAX_PNG_LEVEL)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "the PNG level is at most %d", LUMAT_MAX_PNG_LEVEL);
    return LUMAT_OK;
}

bool lumat_is_page_name(const char *name)
{
    size_t length = strlen(name);
    return lumat_ends_folded(name, length, ".html") || lumat_ends_folded(name, length, ".htm");
}

static lumat_status draw(showing *s, size_t index, outcome *o)
{
    const lumat_preview_job *job = s->job;
    const lumat_preview_model *model = &o->baked.model;
    if (s->subjects[index].on_faces && !model->error) {
        lumat_preview_subject faces = lumat_preview_faces(model);
        if (s->page)
            return lumat_page_encode_within(&faces, s->level, job->map_size, &o->entry);
        return s->sheet
                   ? lumat_sheet_draw(s->sheet, index, &faces, s->drawing)
                   : lumat_preview_render(&faces, job->options, s->drawing, &s->picture, &o->error);
    }
    if (s->page)
        return lumat_page_encode_model(model, s->level, job->map_size, &o->entry);
    if (s->sheet)
        return lumat_sheet_draw_model(s->sheet, index, model, s->drawing);
    return model->error ? LUMAT_OK
                        : lumat_preview_render_model(model, job->options, s->drawing, &s->picture,
                                                     &o->error);
}

static size_t show_one(void *user, size_t index, void *result)
{
    showing *s = user;
    outcome *o = result;
    lumat_bake_subject(s->job, &s->subjects[index], &o->baked);
    o->status = draw(s, index, o);
    if (o->status != LUMAT_OK && o->status != LUMAT_NO_MEMORY) {
        lumat_fail_subject(&o->baked, o->error.message[0] ? o->error.message
                                      : o->status == LUMAT_OVER_LIMIT && s->sheet
                                          ? TOO_MANY_TRIANGLES
                                          : lumat_status_text(o->status));
        o->status = draw(s, index, o);
    }
    if (o->entry && s->subjects[index].lacks_albedo)
        lumat_page_entry_lacks_albedo(o->entry);
    return lumat_release_materials(&o->baked) + (o->entry ? lumat_page_entry_size(o->entry) : 0);
}

static void warn_if_large(showing *s, size_t done)
{
    uint64_t size = lumat_page_size(s->page);
    if (s->is_large || size <= LUMAT_LARGE_PAGE_BYTES)
        return;
    s->is_large = true;
    lumat_report(s->job->reporter, LUMAT_WARNING, "large-page", s->job->name,
                 "the page has passed %d MB and is heading for about %.0f MB, which a browser may "
                 "fail to open",
                 LUMAT_LARGE_PAGE_BYTES / 1000000,
                 (double)size / (double)done * (double)s->count / 1e6);
}

static bool finish_one(void *user, size_t index, void *result)
{
    showing *s = user;
    outcome *o = result;
    s->shown += !o->baked.model.error;
    bool whole = lumat_report_subject(s->job, index, &o->baked);
    if (s->status == LUMAT_OK && (!whole || o->status != LUMAT_OK))
        s->status = OUT_OF_MEMORY(s->error);
    if (s->status == LUMAT_OK && o->entry) {
        s->status = lumat_page_add(s->page, o->entry, s->error);
        warn_if_large(s, index + 1);
    }
    lumat_page_entry_free(o->entry);
    return s->status == LUMAT_OK;
}

static lumat_status begin(showing *s)
{
    const lumat_preview_job *job = s->job;
    lumat_preview_options options;
    lumat_status status = lumat_preview_settings(job->options, &options, s->error);
    if (status != LUMAT_OK)
        return status;
    if (job->sources && lumat_sink_guard_sources(job->sink, job->sources) != LUMAT_OK)
        return OUT_OF_MEMORY(s->error);
    if (lumat_is_page_name(job->name))
        return lumat_page_begin(job->sink, job->name, job->options, &s->page, s->error);
    if (s->count == 1 && !options.channels && !options.title)
        return LUMAT_OK;
    const char **labels = malloc(s->count * sizeof *labels);
    if (!labels)
        return OUT_OF_MEMORY(s->error);
    for (size_t i = 0; i < s->count; i++)
        labels[i] = s->subjects[i].label;
    status = lumat_sheet_create_labelled(labels, s->count, job->options, &s->sheet, s->error);
    free(labels);
    return status;
}

static lumat_status write_result(showing *s)
{
    if (s->shown == 0)
        return FAIL(s->error, LUMAT_NO_IMAGE, "nothing could be shown");
    if (s->page) {
        lumat_page *page = s->page;
        s->page = NULL;
        return lumat_page_commit(page, s->error);
    }
    lumat_image image = s->sheet ? lumat_sheet_image(s->sheet) : lumat_bitmap_image(s->picture);
    lumat_bytes png;
    lumat_status status = lumat_encode_preview(image, s->level, &png);
    if (status != LUMAT_OK)
        return FAIL(s->error, status, "%s: %s", s->job->name, lumat_status_text(status));
    status = lumat_sink_write(s->job->sink, s->job->name, png.data, png.size, s->error);
    free(png.data);
    return status;
}

lumat_status lumat_show_subjects(const lumat_preview_job *job, const planned_subject *subjects,
                                 size_t count, lumat_preview_totals *totals, lumat_error *error)
{
    if (count == 0)
        return FAIL(error, LUMAT_NO_IMAGE, "there is nothing to show");
    showing s = {job,
                 subjects,
                 count,
                 .drawing = count == 1 ? job->runner : NULL,
                 .level = job->png_level ? MAX(job->png_level, 0) : LUMAT_DEFAULT_PNG_LEVEL,
                 .error = error};
    s.status = begin(&s);
    const ordered_jobs jobs = {count, sizeof(outcome), show_one, finish_one, &s};
    if (s.status == LUMAT_OK && !lumat_run_in_order(count == 1 ? NULL : job->runner, &jobs))
        s.status = OUT_OF_MEMORY(error);
    if (s.status == LUMAT_OK)
        s.status = write_result(&s);
    if (totals)
        *totals = (lumat_preview_totals){count, s.shown, count - s.shown};
    lumat_page_discard(s.page);
    lumat_sheet_destroy(s.sheet);
    free(s.picture.rgba);
    return s.status;
}
