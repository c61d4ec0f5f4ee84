/* Carries out a plan, or describes it. */
#include "core/pile.h"
#include "core/plan.h"

#include <string.h>

typedef struct machine {
    const plan *plan;
    const kernels *kernels;
    pile *stack;
    size_t height;
} machine;

static void pop(machine *m, size_t count)
{
    while (count-- > 0)
        pile_clear(&m->stack[--m->height]);
}

static void push(machine *m, lumat_material material, size_t beneath)
{
    pile *slot = m->stack + m->height++ - beneath;
    if (beneath)
        memmove(slot + 1, slot, beneath * sizeof *slot);
    slot->base = material;
    slot->count = 0;
    slot->backwards = 0;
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
    push(m, fresh, s->beneath);
    return fresh.planes[LUMAT_ALBEDO] != NULL;
}

static bool project(const kernels *kernels, pile piles[3])
{
    if (!settled(kernels, &piles[0]) || !settled(kernels, &piles[1]))
        return false;
    lumat_material faces[] = {piles[0].base, piles[1].base, piles[2].base};
    bool done = lumat_project(faces);
    piles[0].base = faces[0];
    return done;
}

static bool run_step(machine *m, const step *s)
{
    if (s->kind == STEP_SOURCE || s->kind == STEP_CANVAS)
        return push_step(m, s);
    const kernels *kernels = m->kernels;
    pile *slot = &m->stack[m->height - 1 - s->beneath];
    if (s->kind == STEP_SCALE)
        return lumat_pile_scale(kernels, slot, s->result.width, s->result.height);
    lumat_material *top = settled(kernels, slot);
    if (!top)
        return false;
    bool done = true;
    switch (s->kind) {
    case STEP_RECOLOUR:
        return lumat_recolour(kernels, top, &s->recolouring);
    case STEP_CUT:
        return lumat_cut(top, s->area);
    case STEP_TURN:
        return lumat_turn(kernels, top, s->orientation);
    case STEP_FILL:
        return lumat_draw(kernels, top, NULL, &s->drawing);
    case STEP_DRAW:
        done = lumat_pile_draw(kernels, slot - 1, top, &s->drawing, false);
        break;
    case STEP_BLEND:
        done =
            settled(kernels, slot - 1) && lumat_blend(kernels, &slot[-1].base, top, s->blend_mode);
        break;
    case STEP_PROJECT:
        done = project(kernels, slot - 2);
        pop(m, 1);
        break;
    default:
        break;
    }
    pop(m, 1);
    return done;
}

/* Whether these steps are a group that only turns a file, which is then drawn flush. */
static bool is_turned_overlay(const machine *m, const step *s)
{
    const plan *p = m->plan;
    if (s->recall.end != (size_t)(s - p->steps) + 3 || s->recall.end == p->step_count ||
        s[1].kind != STEP_SOURCE || s[2].kind != STEP_TURN || s[3].kind != STEP_DRAW)
        return false;
    lumat_material file = s[1].source->material;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        file.planes[i] = s[1].result.scale[i] ? file.planes[i] : NULL;
    return lumat_pile_turns_freely(&m->stack[m->height - 1].base, &file, &s[3].drawing);
}

/* Half of the eight turns are another followed by a half turn, which drawing gives for nothing. So
 * a file has at most three turned copies, and each is worth keeping from the first. */
static bool draw_turned_overlay(machine *m, const step *s)
{
    orientation whole = s[2].orientation;
    orientation rest = {whole.swap, whole.flip_x != whole.flip_y, false};
    const cache_entry *file = s[1].source;
    cache *cache = m->plan->context->cache;
    result_key key = {file->key, file->key_length,
                      lumat_hash(&rest, sizeof rest, s->recall.key.stamp)};
    lumat_material turned;
    bool turns = rest.swap || rest.flip_x;
    bool known = turns && lumat_cache_recall(cache, &key, &turned) == RECALL_FOUND;
    if (known)
        push(m, turned, 0);
    else
        push_step(m, &s[1]);
    pile *top = &m->stack[m->height - 1];
    bool done =
        known || !turns ||
        (lumat_turn(m->kernels, &top->base, rest) && lumat_cache_store(cache, &key, &top->base));
    done = done && lumat_pile_draw(m->kernels, top - 1, &top->base, &s[3].drawing, whole.flip_y);
    pop(m, 1);
    return done;
}

static bool run_steps(machine *m, size_t first, size_t end);

static bool run_or_recall(machine *m, size_t opened)
{
    cache *cache = m->plan->context->cache;
    const step *s = &m->plan->steps[opened];
    lumat_material found;
    recall outcome = lumat_cache_recall(cache, &s->recall.key, &found);
    if (outcome == RECALL_FOUND)
        push(m, found, 0);
    else if (!run_steps(m, opened + 1, s->recall.end))
        return false;
    if (outcome != RECALL_WORTH_STORING)
        return true;
    assert(m->height > 0);
    const lumat_material *result = settled(m->kernels, &m->stack[m->height - 1]);
    return result && lumat_cache_store(cache, &s->recall.key, result);
}

static bool run_steps(machine *m, size_t first, size_t end)
{
    bool done = true;
    for (size_t i = first; i < end && done; i++) {
        const step *s = &m->plan->steps[i];
        if (s->kind != STEP_RECALL) {
            done = run_step(m, s);
        } else if (is_turned_overlay(m, s)) {
            done = draw_turned_overlay(m, s);
            i = s->recall.end;
        } else if (s->recall.end) {
            done = run_or_recall(m, i);
            i = s->recall.end - 1;
        }
    }
    return done;
}

static lumat_status publish(machine *m, size_t beneath, lumat_material **out)
{
    assert(m->height > beneath);
    lumat_material *result = settled(m->kernels, &m->stack[m->height - 1 - beneath]);
    if (!result)
        return LUMAT_NO_MEMORY;
    lumat_material value = *result;
    *result = (lumat_material){{NULL}};
    return lumat_material_publish(&value, out);
}

static lumat_status run_as_far_as(machine *m, size_t number, lumat_material **out)
{
    for (const step *s = m->plan->steps; s < m->plan->steps + m->plan->step_count; s++) {
        if (s->kind == STEP_RECALL)
            continue;
        if (!run_step(m, s))
            return LUMAT_NO_MEMORY;
        if (number-- == 0)
            return s->kind == STEP_DISCARD ? LUMAT_NO_IMAGE : publish(m, s->beneath, out);
    }
    return LUMAT_NO_IMAGE;
}

/* With `last_step`, it stops after the step of that number. */
static lumat_status run_plan(const plan *p, const size_t *last_step, lumat_material **out)
{
    pile shallow[8];
    machine m = {p, p->context->kernels, shallow, 0};
    if (p->greatest_height > COUNT_OF(shallow))
        m.stack = lumat_heap_allocate(p->context->heap, p->greatest_height * sizeof *m.stack);
    if (!m.stack)
        return LUMAT_NO_MEMORY;
    lumat_status status = LUMAT_NO_MEMORY;
    if (last_step)
        status = run_as_far_as(&m, *last_step, out);
    else if (run_steps(&m, 0, p->step_count))
        status = publish(&m, 0, out);
    pop(&m, m.height);
    if (m.stack != shallow)
        lumat_heap_free(p->context->heap, m.stack);
    return status;
}

static lumat_status make_plan(plan *p, const char *text, size_t length)
{
    p->part = (span){.text = text ? text : "", .length = length};
    if (!plan_within(p, LIMIT_LENGTH, length))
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
        status = run_plan(&p, NULL, out);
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
        status = run_plan(&p, &number, out);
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
