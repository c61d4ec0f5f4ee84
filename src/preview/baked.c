#include "preview/baked.h"

#include <stdlib.h>
#include <string.h>

/* Returns why there is nothing to show, or NULL. */
static const char *bake(const lumat_preview_job *job, baked_expression *e)
{
    lumat_status status = lumat_bake(job->context, e->text, strlen(e->text),
                                     &(lumat_reporter){lumat_notes_keep, &e->notes}, &e->material);
    e->notes.failed |= status == LUMAT_NO_MEMORY;
    if (e->notes.failed)
        return lumat_status_text(LUMAT_NO_MEMORY);
    for (size_t i = 0; i < e->notes.count && (!job->lenient || !e->material); i++)
        if (e->notes.items[i].severity == LUMAT_ERROR)
            return e->notes.items[i].message;
    return e->material ? NULL : lumat_status_text(status);
}

static lumat_preview_layer look_of(const planned_layer *layer, const lumat_material *material)
{
    lumat_preview_layer look = layer->look;
    look.material = material;
    lumat_image albedo = lumat_material_plane(material, LUMAT_ALBEDO);
    if (layer->strip) {
        look.frames =
            lumat_vertical_frames(albedo.width, albedo.height, layer->aspect_w, layer->aspect_h);
        look.frame_ms = layer->strip_ms ? MAX(layer->strip_ms / look.frames.rows, 1) : 0;
    } else if (layer->guess_strip) {
        look.frames = lumat_square_frames(albedo.width, albedo.height);
    }
    return look;
}

static lumat_preview_layer bake_layer(const lumat_preview_job *job, const planned_layer *layer,
                                      baked_subject *subject)
{
    if (!layer->expression)
        return (lumat_preview_layer){0};
    baked_expression *e = subject->expressions;
    while (e->text && strcmp(e->text, layer->expression) != 0)
        e++;
    if (!e->text) {
        subject->count++;
        e->text = layer->expression;
        const char *why = bake(job, e);
        subject->model.error = subject->model.error ? subject->model.error : why;
    }
    return e->material ? look_of(layer, e->material) : (lumat_preview_layer){0};
}

void lumat_bake_subject(const lumat_preview_job *job, const planned_subject *plan,
                        baked_subject *out)
{
    size_t count = plan->surface_count;
    out->expressions = calloc(LUMAT_PREVIEW_LAYERS * count + 1, sizeof *out->expressions);
    out->surfaces = calloc(count + 1, sizeof *out->surfaces);
    out->out_of_memory = !out->expressions || !out->surfaces;
    out->model = (lumat_preview_model){.struct_size = sizeof out->model,
                                       .label = plan->label,
                                       .detail = plan->detail,
                                       .surfaces = out->surfaces,
                                       .fit = plan->fit,
                                       .span = plan->span};
    if (out->out_of_memory) {
        out->model.error = lumat_status_text(LUMAT_NO_MEMORY);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const planned_surface *s = &plan->surfaces[i];
        out->surfaces[i] = (lumat_preview_surface){
            s->part, .clamp_u = s->clamp_u, .clamp_v = s->clamp_v, .double_sided = s->double_sided};
        for (int layer = 0; layer < LUMAT_PREVIEW_LAYERS; layer++)
            out->surfaces[i].layers[layer] = bake_layer(job, &s->layers[layer], out);
    }
    out->model.surface_count = out->model.error ? 0 : count;
}

void lumat_fail_subject(baked_subject *subject, const char *why)
{
    subject->model.surface_count = 0;
    subject->model.error = why;
    if (subject->count)
        lumat_notes_keep(&subject->expressions->notes,
                         &(lumat_diagnostic){LUMAT_ERROR, "preview-failed", why,
                                             .length = strlen(subject->expressions->text)});
}

size_t lumat_release_materials(baked_subject *subject)
{
    enum { USUAL_DIAGNOSTIC_BYTES = 256 };
    size_t held = subject->count * sizeof *subject->expressions;
    for (size_t i = 0; i < subject->count; i++) {
        lumat_release(subject->expressions[i].material);
        held += subject->expressions[i].notes.count * USUAL_DIAGNOSTIC_BYTES;
    }
    free(subject->surfaces);
    return held;
}

static bool hand_over(const lumat_preview_job *job, lumat_preview_bake bake, const notes *list)
{
    lumat_diagnostic *all = calloc(list->count + 1, sizeof *all);
    if (!all)
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const note *n = &list->items[i];
        all[i] = (lumat_diagnostic){n->severity, n->code,   n->message, n->suggestion,
                                    n->file,     n->offset, n->length};
    }
    bake.diagnostics = all;
    bake.diagnostic_count = list->count;
    job->baked(job->user, &bake);
    free(all);
    return true;
}

bool lumat_report_subject(const lumat_preview_job *job, size_t index, baked_subject *subject)
{
    bool whole = !subject->out_of_memory;
    for (size_t i = 0; i < subject->count; i++) {
        baked_expression *e = &subject->expressions[i];
        const lumat_preview_bake bake = {index, subject->model.label, .expression = e->text};
        if (job->baked)
            whole &= hand_over(job, bake, &e->notes);
        whole &= lumat_notes_send(&e->notes, job->baked ? NULL : job->reporter, NULL);
    }
    free(subject->expressions);
    return whole;
}
