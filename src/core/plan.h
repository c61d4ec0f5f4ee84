/* A plan is an expression lowered to primitives on a stack of materials. It knows every size, so
 * the limits are checked before any texel is computed. Baking and explaining read the same one. */
#ifndef LUMAT_CORE_PLAN_H
#define LUMAT_CORE_PLAN_H

#include "core/context.h"
#include "core/primitives.h"
#include "core/syntax.h"

/* The sizes of a material. A width of 0 is Luanti's "no image". */
typedef struct shape {
    uint32_t width, height;
    uint32_t scale[LUMAT_PLANE_COUNT];
    uint32_t unchanged; /* A bit for each plane that is still a file's own, and so costs nothing. */
} shape;

#define NO_SHAPE ((shape){0})

typedef enum step_kind {
    STEP_SOURCE,   /* Pushes a file. */
    STEP_CANVAS,   /* Inserts a plain colour. */
    STEP_RECOLOUR, /* These four change one material. */
    STEP_CUT,
    STEP_TURN,
    STEP_SCALE,
    STEP_FILL,    /* Draws a plain colour on one. */
    STEP_DRAW,    /* Pops one and draws it on the next. */
    STEP_BLEND,   /* Pops one and recolours the next with it. */
    STEP_PROJECT, /* Replaces three with their icon. */
    STEP_DISCARD,
    STEP_RECALL /* Opens the steps of an expression that the cache may already hold. */
} step_kind;

typedef struct step {
    step_kind kind;
    uint32_t beneath; /* How many materials lie above the one that it works on. */
    shape result;
    uint32_t offset, length, depth;
    bool colour_only;
    union {
        const cache_entry *source;
        texel colour;
        recolouring recolouring;
        rectangle area;
        orientation orientation;
        drawing drawing;
        blend_mode blend_mode;
        struct {
            result_key key;
            size_t end; /* 0 if there is nothing worth caching. */
        } recall;
    };
} step;

/* Room for nearly any real expression, so that planning one allocates nothing. */
enum { PLAN_INLINE_STEPS = 24, PLAN_INLINE_SOURCES = 8 };

typedef struct pinned_source {
    cache_entry *entry;
} pinned_source;

typedef struct plan {
    lumat_context *context;
    const lumat_options *options; /* The context's, unless this bake has its own. */
    const lumat_reporter *reporter;
    lumat_status status; /* Once it is not LUMAT_OK, nothing more is added or reported. */
    bool explaining;

    /* What is being lowered. */
    span part;
    uint32_t depth;
    bool colour_only;
    uint64_t stamp;

    size_t parts, errors, height, greatest_height;
    uint64_t work, held_bytes;

    step *steps;
    size_t step_count, step_capacity;
    pinned_source *sources;
    size_t source_count, source_capacity;
    struct scratch *scratch;
    step spare_step;
    step inline_steps[PLAN_INLINE_STEPS];
    pinned_source inline_sources[PLAN_INLINE_SOURCES];
} plan;

/* plan.c */

void lumat_plan_start(plan *p, lumat_context *context, const lumat_options *options,
                      const lumat_reporter *reporter);
void lumat_plan_finish(plan *p);
/* Memory that lasts as long as the plan; NULL if the plan has failed. */
void *lumat_plan_scratch(plan *p, size_t size);

void lumat_plan_report(plan *p, lumat_diagnostic diagnostic, span where, const char *format, ...)
    PRINTF_LIKE(4, 5);
#define PLAN_ERROR(p, name, where, ...)                                                            \
    lumat_plan_report(p, (lumat_diagnostic){.severity = LUMAT_ERROR, .code = (name)}, where,       \
                      __VA_ARGS__)
#define PLAN_WARNING(p, name, where, ...)                                                          \
    lumat_plan_report(p, (lumat_diagnostic){.severity = LUMAT_WARNING, .code = (name)}, where,     \
                      __VA_ARGS__)
/* Advice on what Luanti silently ignores, given only when explaining. */
#define PLAN_HINT(p, where, ...)                                                                   \
    ((p)->explaining                                                                               \
         ? lumat_plan_report(p, (lumat_diagnostic){.severity = LUMAT_NOTE, .code = "ignored"},     \
                             where, __VA_ARGS__)                                                   \
         : (void)0)
/* For "%.*s": enough of a span to recognise it. */
#define QUOTED(s) (int)MIN((s).length, 80), (s).text

typedef enum limit { LIMIT_LENGTH, LIMIT_DEPTH, LIMIT_PARTS, LIMIT_WORK, LIMIT_MEMORY } limit;
void lumat_plan_refuse(plan *p, limit which);

static inline uint64_t plan_limit(const plan *p, limit which)
{
    const lumat_options *o = p->options;
    const uint64_t limits[] = {o->max_length, o->max_depth, o->max_parts, o->max_work,
                               o->max_memory};
    return limits[which];
}

/* Fails the plan if `amount` passes the limit. Returns whether the plan may go on. */
static inline bool plan_within(plan *p, limit which, uint64_t amount)
{
    if (amount > plan_limit(p, which))
        lumat_plan_refuse(p, which);
    return p->status == LUMAT_OK;
}

/* Each of these adds a step, charges for it, and returns the shape that results. */

/* NO_SHAPE, with no step, if the host has no such image. */
shape lumat_plan_source(plan *p, const source_name *name);
shape lumat_plan_canvas(plan *p, uint32_t width, uint32_t height, texel colour, uint32_t beneath);
shape lumat_plan_recolour(plan *p, shape image, recolouring how);
shape lumat_plan_cut(plan *p, shape image, rectangle area);
shape lumat_plan_turn(plan *p, shape image, orientation how);
shape lumat_plan_scale(plan *p, shape image, uint32_t width, uint32_t height, uint32_t beneath);
/* With NO_SHAPE as `top`, it draws how.colour at the size in `how`. */
shape lumat_plan_draw(plan *p, shape bottom, shape top, drawing how);
shape lumat_plan_blend(plan *p, shape image, shape argument, blend_mode mode);
shape lumat_plan_project(plan *p, const shape faces[3]);
shape lumat_plan_discard(plan *p, shape image);

/* These go around the steps of a whole expression, so that its result can be cached. */
size_t lumat_plan_open_recall(plan *p);
void lumat_plan_close_recall(plan *p, size_t opened, span text, shape result);

/* lower.c */

shape lumat_lower(plan *p, span expression);
/* Lowers a group's inside or an argument, starting from no image. */
shape lumat_lower_inner(plan *p, span expression);
/* The same for an argument that has yet to lose its escapes. */
shape lumat_lower_escaped(plan *p, span argument);
/* Scales the smaller of the top two materials to the size of the other. */
void lumat_lower_match(plan *p, shape *image, shape *newcomer);
/* Draws a file over the image so far, if there is one. */
shape lumat_lower_layer(plan *p, shape image, shape file);

/* Whether the first size is the second times two or more, as when an HD pack has only one image. */
static inline bool is_enlarged(shape large, shape small)
{
    return small.width && large.width > small.width && large.width % small.width == 0 &&
           large.height == (uint64_t)small.height * (large.width / small.width);
}

/* combine_advice.c */

/* Notes each entry that lacks an escape, if `rest` of an expression starts with [combine. */
void lumat_advise_on_combine(plan *p, span rest);

/* modifiers.c */

shape lumat_lower_modifier(plan *p, shape image, span part);

#endif
