/* Carries out a plan, or describes it. */
#include "core/plan.h"

#include <string.h>

typedef struct machine {
    const plan *plan;
    lumat_material *stack;
    size_t height;
} machine;

static void pop(machine *m, size_t count)
{
    while (count-- > 0)
        lumat_material_clear(&m->stack[--m->height]);
}

static bool push_step(machine *m, const step *s)
{
    lumat_material fresh = {{NULL}};
    if (s->kind == STEP_CANVAS) {
        fresh.planes[LUMAT_ALBEDO] =
            lumat_plane_solid(m->plan->context->heap, s->result.width, s->result.height, s->colour);
    } else {
        for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
            if (s->result.scale[i])
                fresh.planes[i] = plane_retain(s->source->material.planes[i]);
    }
    lumat_material *slot = m->stack + m->height++ - s->beneath;
    memmove(slot + 1, slot, s->beneath * sizeof *slot);
    *slot = fresh;
    return fresh.planes[LUMAT_ALBEDO] != NULL;
}

static bool run_step(machine *m, const step *s)
{
    if (s->kind == STEP_SOURCE || s->kind == STEP_CANVAS)
        return push_step(m, s);
    const kernels *kernels = m->plan->context->kernels;
    lumat_material *top = &m->stack[m->height - 1 - s->beneath];
    bool done = true;
    switch (s->kind) {
    case STEP_RECOLOUR:
        return lumat_recolour(kernels, top, &s->recolouring);
    case STEP_CUT:
        return lumat_cut(top, s->area);
    case STEP_TURN:
        return lumat_turn(kernels, top, s->orientation);
    case STEP_SCALE:
        return lumat_scale(top, s->result.width, s->result.height);
    case STEP_FILL:
        return lumat_draw(kernels, top, NULL, &s->drawing);
    case STEP_DRAW:
        done = lumat_draw(kernels, top - 1, top, &s->drawing);
        break;
    case STEP_BLEND:
        done = lumat_blend(kernels, top - 1, top, s->blend_mode);
        break;
    case STEP_PROJECT:
        done = lumat_project(top - 2);
        pop(m, 1);
        break;
    default:
        break;
    }
    pop(m, 1);
    return done;
}

static bool run_steps(machine *m, size_t first, size_t end)
{
    cache *cache = m->plan->context->cache;
    for (size_t i = first; i < end; i++) {
        const step *s = &m->plan->steps[i];
        if (s->kind != STEP_RECALL) {
            if (!run_step(m, s))
                return false;
        } else if (s->recall.end) {
            lumat_material *result = &m->stack[m->height];
            recall outcome = lumat_cache_recall(cache, &s->recall.key, result);
            if (outcome == RECALL_FOUND)
                m->height++;
            else if (!run_steps(m, i + 1, s->recall.end))
                return false;
            if (outcome == RECALL_WORTH_STORING &&
                !lumat_cache_store(cache, &s->recall.key, result))
                return false;
            i = s->recall.end - 1;
        }
    }
    return true;
}

typedef lumat_status program(machine *m, size_t argument, lumat_material **out);

static lumat_status run_whole(machine *m, size_t unused, lumat_material **out)
{
    (void)unused;
    return run_steps(m, 0, m->plan->step_count)
               ? lumat_material_publish(&m->stack[--m->height], out)
               : LUMAT_NO_MEMORY;
}

static lumat_status run_as_far_as(machine *m, size_t number, lumat_material **out)
{
    for (const step *s = m->plan->steps; s < m->plan->steps + m->plan->step_count; s++) {
        if (s->kind == STEP_RECALL)
            continue;
        if (!run_step(m, s))
            return LUMAT_NO_MEMORY;
        if (number-- > 0)
            continue;
        if (s->kind == STEP_DISCARD)
            break;
        lumat_material left = lumat_material_share(&m->stack[m->height - 1 - s->beneath]);
        return lumat_material_publish(&left, out);
    }
    return LUMAT_NO_IMAGE;
}

static lumat_status run_plan(const plan *p, program *run, size_t argument, lumat_material **out)
{
    lumat_material shallow[8];
    machine m = {p, shallow, 0};
    if (p->greatest_height > COUNT_OF(shallow))
        m.stack = lumat_heap_allocate(p->context->heap, p->greatest_height * sizeof *m.stack);
    if (!m.stack)
        return LUMAT_NO_MEMORY;
    lumat_status status = run(&m, argument, out);
    pop(&m, m.height);
    if (m.stack != shallow)
        lumat_heap_free(p->context->heap, m.stack);
    return status;
}

static lumat_status make_plan(plan *p, const char *text, size_t length)
{
    p->part = (span){.text = text ? text : "", .length = length};
    if (!lumat_plan_within(p, LIMIT_LENGTH, length))
        return p->status;
    shape result = lumat_lower(p, p->part);
    return p->status == LUMAT_OK && !result.width ? LUMAT_NO_IMAGE : p->status;
}

/* The options that a bake runs under, for which `room` may be used. NULL if they are bad. */
static const lumat_options *settle_options(const lumat_context *context,
                                           const lumat_bake_options *own, lumat_options *room)
{
    if (!context || !own)
        return context ? &context->options : NULL;
    *room = context->options;
    return lumat_override_options(room, own) ? room : NULL;
}

lumat_status lumat_bake(lumat_context *context, const char *text, size_t length,
                        const lumat_reporter *report, lumat_material **out)
{
    return lumat_bake_with(context, text, length, NULL, report, out);
}

lumat_status lumat_bake_with(lumat_context *context, const char *text, size_t length,
                             const lumat_bake_options *options, const lumat_reporter *report,
                             lumat_material **out)
{
    if (out)
        *out = NULL;
    lumat_options room;
    const lumat_options *settled = settle_options(context, options, &room);
    if (!settled || !out || (!text && length))
        return LUMAT_BAD_ARGUMENT;
    plan p;
    lumat_plan_start(&p, context, settled, report);
    lumat_status status = make_plan(&p, text, length);
    if (status == LUMAT_OK)
        status = run_plan(&p, run_whole, 0, out);
    lumat_plan_finish(&p);
    return status;
}

lumat_status lumat_bake_step(lumat_context *context, const char *text, size_t length, size_t number,
                             lumat_material **out)
{
    if (out)
        *out = NULL;
    if (!context || !out || (!text && length))
        return LUMAT_BAD_ARGUMENT;
    plan p;
    lumat_plan_start(&p, context, &context->options, NULL);
    lumat_status status = make_plan(&p, text, length);
    if (status == LUMAT_OK || status == LUMAT_NO_IMAGE)
        status = run_plan(&p, run_as_far_as, number, out);
    lumat_plan_finish(&p);
    return status;
}

static lumat_step describe(const step *s)
{
    static const char *const words[][2] = {
        [STEP_SOURCE] = {"source", "fitted to the albedo"},
        [STEP_CANVAS] = {"canvas", "none"},
        [STEP_RECOLOUR] = {"recolour", "unchanged"},
        [STEP_CUT] = {"cut", "cut alike"},
        [STEP_TURN] = {"turn", "moved alike, and normals turn"},
        [STEP_SCALE] = {"scale", "scaled with their colours"},
        [STEP_FILL] = {"draw", "show through the paint"},
        [STEP_DRAW] = {"draw", "mixed by the colour's weight where the top has them"},
        [STEP_BLEND] = {"recolour", "unchanged; the argument's are ignored"},
        [STEP_PROJECT] = {"project", "stamped unshaded, and normals tilt"},
        [STEP_DISCARD] = {"discard", "none"},
    };
    lumat_step told = {.action = words[s->kind][0],
                       .companions = words[s->kind][1],
                       .offset = s->offset,
                       .length = s->length,
                       .depth = s->depth,
                       .width = s->result.width,
                       .height = s->result.height,
                       .colour_only = s->colour_only};
    memcpy(told.scale, s->result.scale, sizeof told.scale);
    if (s->kind == STEP_SOURCE && s->source->key[0] != '[')
        told.file = s->source->key;
    if (!told.scale[LUMAT_NORMAL] && !told.scale[LUMAT_SPECULAR])
        told.companions = s->colour_only ? "ignored in this argument" : "none";
    else if (s->kind == STEP_FILL && s->drawing.cover == COVER_IF_OPAQUE)
        told.companions = "neutral under opaque paint";
    else if (s->kind == STEP_FILL && s->drawing.cover == COVER_BY_ALPHA)
        told.companions = "mixed with neutral by the paint's weight";
    return told;
}

lumat_status lumat_explain(lumat_context *context, const char *text, size_t length,
                           const lumat_reporter *report,
                           void (*visit)(void *user, const lumat_step *step), void *user)
{
    return lumat_explain_with(context, text, length, NULL, report, visit, user);
}

lumat_status lumat_explain_with(lumat_context *context, const char *text, size_t length,
                                const lumat_bake_options *options, const lumat_reporter *report,
                                void (*visit)(void *user, const lumat_step *step), void *user)
{
    lumat_options room;
    const lumat_options *settled = settle_options(context, options, &room);
    if (!settled || (!text && length))
        return LUMAT_BAD_ARGUMENT;
    plan p;
    lumat_plan_start(&p, context, settled, report);
    p.explaining = true;
    lumat_status status = make_plan(&p, text, length);
    for (size_t i = 0; visit && i < p.step_count; i++)
        if (p.steps[i].kind != STEP_RECALL) {
            lumat_step told = describe(&p.steps[i]);
            visit(user, &told);
        }
    lumat_plan_finish(&p);
    return status;
}
