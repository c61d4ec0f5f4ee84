#include "core/plan.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct scratch {
    struct scratch *next;
};

void lumat_plan_start(plan *p, lumat_context *context, const lumat_options *options,
                      const lumat_reporter *reporter)
{
    memset(p, 0, offsetof(plan, inline_steps));
    p->context = context;
    p->options = options;
    p->reporter = reporter && reporter->report ? reporter : NULL;
    p->steps = p->inline_steps;
    p->step_capacity = PLAN_INLINE_STEPS;
    p->sources = p->inline_sources;
    p->source_capacity = PLAN_INLINE_SOURCES;
}

void lumat_plan_finish(plan *p)
{
    for (size_t i = 0; i < p->source_count; i++)
        lumat_cache_unpin(p->context->cache, p->sources[i].entry);
    for (struct scratch *block = p->scratch, *next; block; block = next) {
        next = block->next;
        lumat_heap_free(p->context->heap, block);
    }
}

void lumat_plan_report(plan *p, lumat_diagnostic diagnostic, span where, const char *format, ...)
{
    p->errors += diagnostic.severity == LUMAT_ERROR;
    if (!p->reporter || p->status != LUMAT_OK)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    diagnostic.message = message;
    diagnostic.offset = span_origin(where, 0);
    diagnostic.length = span_origin(where, where.length) - diagnostic.offset;
    p->reporter->report(p->reporter->user, &diagnostic);
}

bool lumat_plan_within(plan *p, limit which, uint64_t amount)
{
    static const struct {
        const char *code, *unit, *option;
    } names[] = {
        [LIMIT_LENGTH] = {"limit-length", "bytes of text", "length"},
        [LIMIT_DEPTH] = {"limit-depth", "levels of nesting", "depth"},
        [LIMIT_PARTS] = {"limit-parts", "parts", "parts"},
        [LIMIT_WORK] = {"limit-work", "texels written", "work"},
        [LIMIT_MEMORY] = {"limit-memory", "bytes of memory", "memory"},
    };
    const lumat_options *o = p->options;
    const uint64_t limits[] = {o->max_length, o->max_depth, o->max_parts, o->max_work,
                               o->max_memory};
    if (amount > limits[which] && p->status == LUMAT_OK) {
        PLAN_ERROR(p, names[which].code, p->part, "over the %s limit: more than %" PRIu64 " %s",
                   names[which].option, limits[which], names[which].unit);
        p->status = LUMAT_OVER_LIMIT;
    }
    return p->status == LUMAT_OK;
}

void *lumat_plan_scratch(plan *p, size_t size)
{
    p->held_bytes += size;
    if (!lumat_plan_within(p, LIMIT_MEMORY, p->held_bytes))
        return NULL;
    struct scratch *block = lumat_heap_allocate(p->context->heap, sizeof *block + (uint64_t)size);
    if (!block) {
        p->status = LUMAT_NO_MEMORY;
        return NULL;
    }
    block->next = p->scratch;
    p->scratch = block;
    return block + 1;
}

/* Returns the array with room for one more item, or as it was if the plan has failed. */
static void *make_room(plan *p, void *items, size_t count, size_t *capacity, size_t item_size)
{
    void *larger = count < *capacity ? NULL : lumat_plan_scratch(p, 4 * count * item_size);
    if (!larger)
        return items;
    *capacity = 4 * count;
    return memcpy(larger, items, count * item_size);
}

/* Saturates far above any limit, so that sums of these cannot wrap. */
static uint64_t plane_texels(shape image, int index)
{
    const uint64_t most = (uint64_t)1 << 56;
    uint64_t width = (uint64_t)image.width * image.scale[index];
    uint64_t height = (uint64_t)image.height * image.scale[index];
    return width > INT32_MAX || height > INT32_MAX ? most : MIN(width * height, most);
}

static uint64_t all_texels(shape image)
{
    return plane_texels(image, LUMAT_ALBEDO) + plane_texels(image, LUMAT_NORMAL) +
           plane_texels(image, LUMAT_SPECULAR);
}

static uint64_t own_texels(shape image)
{
    uint64_t texels = 0;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        if (image.scale[i] && !(image.unchanged >> i & 1))
            texels += plane_texels(image, i);
    return texels;
}

/* What a step costs, in texels. Whether a plane can be changed in place depends on the cache, so
 * this assumes that none can: the inputs and the new planes exist side by side. */
typedef struct cost {
    uint64_t written;  /* Counts as work. */
    uint64_t made;     /* Allocated while the inputs are still held. */
    uint64_t consumed; /* Held by the inputs. */
    int stack_change;
} cost;

static shape add_step(plan *p, step next, cost price)
{
    if (next.kind == STEP_RECOLOUR || next.kind == STEP_BLEND)
        next.result.unchanged &= ~(1U << LUMAT_ALBEDO);
    else if (next.kind != STEP_SOURCE)
        next.result.unchanged = 0;
    p->steps = make_room(p, p->steps, p->step_count, &p->step_capacity, sizeof next);
    p->work += price.written;
    if (!lumat_plan_within(p, LIMIT_MEMORY, p->held_bytes + price.made * sizeof(texel)) ||
        !lumat_plan_within(p, LIMIT_WORK, p->work))
        return next.result;
    p->held_bytes += (own_texels(next.result) - price.consumed) * sizeof(texel);
    p->height += (size_t)price.stack_change;
    p->greatest_height = MAX(p->greatest_height, p->height);
    next.offset = (uint32_t)span_origin(p->part, 0);
    next.length = (uint32_t)span_origin(p->part, p->part.length) - next.offset;
    next.depth = p->depth;
    next.colour_only = p->colour_only;
    p->steps[p->step_count++] = next;
    return next.result;
}

static cost rewriting(shape before, shape after)
{
    return (cost){all_texels(after), all_texels(after), own_texels(before), 0};
}

static void repeat_remarks(plan *p, const cache_entry *entry, const char *file)
{
    for (const remark *said = entry->remarks; said; said = said->next) {
        lumat_diagnostic diagnostic = {
            .severity = said->severity, .code = said->code, .file = file};
        lumat_plan_report(p, diagnostic, p->part, "%s", said->message);
    }
}

/* A file stays pinned, and is charged once, however often the expression names it. */
static const cache_entry *pin_source(plan *p, const source_name *name)
{
    cache_entry *entry = NULL;
    for (size_t i = 0; i < p->source_count && !entry; i++) {
        cache_entry *known = p->sources[i].entry;
        if (known->key_length == name->length && memcmp(known->key, name->text, name->length) == 0)
            entry = known;
    }
    lumat_status status = LUMAT_OK;
    if (!entry) {
        p->sources =
            make_room(p, p->sources, p->source_count, &p->source_capacity, sizeof *p->sources);
        if (p->status != LUMAT_OK)
            return NULL;
        uint64_t budget = p->options->max_memory - p->held_bytes;
        status = lumat_source_pin(p->context, name, budget, &entry);
        if (!entry) {
            p->status = status;
            return NULL;
        }
        p->sources[p->source_count++].entry = entry;
        p->held_bytes += lumat_material_bytes(&entry->material);
    }
    size_t errors = p->errors;
    repeat_remarks(p, entry, name->bytes ? NULL : entry->key);
    if (status == LUMAT_OVER_LIMIT && p->errors == errors)
        lumat_plan_within(p, LIMIT_MEMORY, UINT64_MAX);
    if (status == LUMAT_HOST_FAILED && p->errors == errors)
        PLAN_ERROR(p, "host-failed", p->part, "the host could not supply this image");
    if (status != LUMAT_OK)
        p->status = status;
    p->stamp = lumat_hash(&entry->serial, sizeof entry->serial, p->stamp);
    return lumat_plan_within(p, LIMIT_MEMORY, p->held_bytes) ? entry : NULL;
}

shape lumat_plan_source(plan *p, const source_name *name)
{
    const cache_entry *entry = pin_source(p, name);
    const plane *albedo = entry ? entry->material.planes[LUMAT_ALBEDO] : NULL;
    if (!albedo)
        return NO_SHAPE;
    shape result = {albedo->width, albedo->height, {1}, .unchanged = UINT32_MAX};
    bool bare = p->colour_only || p->options->flags & LUMAT_ALBEDO_ONLY;
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT && !bare; i++)
        result.scale[i] = material_scale(&entry->material, i);
    return add_step(p, (step){STEP_SOURCE, .result = result, .source = entry},
                    (cost){.stack_change = 1});
}

shape lumat_plan_canvas(plan *p, uint32_t width, uint32_t height, texel colour, uint32_t beneath)
{
    shape result = {width, height, .scale = {1}};
    cost price = rewriting(NO_SHAPE, result);
    price.stack_change = 1;
    return add_step(p, (step){STEP_CANVAS, beneath, result, .colour = colour}, price);
}

shape lumat_plan_recolour(plan *p, shape image, recolouring how)
{
    uint64_t area = plane_texels(image, LUMAT_ALBEDO);
    return add_step(p, (step){STEP_RECOLOUR, .result = image, .recolouring = how},
                    (cost){area, area, own_texels(image), 0});
}

shape lumat_plan_cut(plan *p, shape image, rectangle area)
{
    shape result = image;
    result.width = area.width;
    result.height = area.height;
    if (area.width == image.width && area.height == image.height)
        return image;
    return add_step(p, (step){STEP_CUT, .result = result, .area = area}, rewriting(image, result));
}

shape lumat_plan_turn(plan *p, shape image, orientation how)
{
    shape result = image;
    if (how.swap) {
        result.width = image.height;
        result.height = image.width;
    } else if (!how.flip_x && !how.flip_y) {
        return image;
    }
    return add_step(p, (step){STEP_TURN, .result = result, .orientation = how},
                    rewriting(image, result));
}

shape lumat_plan_scale(plan *p, shape image, uint32_t width, uint32_t height, uint32_t beneath)
{
    if (width == image.width && height == image.height)
        return image;
    shape result = {width, height, .scale = {1}};
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++)
        result.scale[i] =
            lumat_scale_after(image.scale[i], image.width, image.height, width, height);
    return add_step(p, (step){STEP_SCALE, beneath, .result = result}, rewriting(image, result));
}

static uint32_t overlap(int64_t start, int64_t end, uint32_t size)
{
    return (uint32_t)MAX(MIN(end, size) - MAX(start, 0), 0);
}

shape lumat_plan_draw(plan *p, shape bottom, shape top, drawing how)
{
    if (top.width) {
        how.width = top.width;
        how.height = top.height;
    }
    if (!how.tiles) {
        how.tiles = how.bands = 1;
        if (p->options->flags & COVER_FLAGS)
            how.cover = p->options->flags & LUMAT_COVER_BY_ALPHA ? COVER_BY_ALPHA : COVER_IF_OPAQUE;
    }
    shape result = bottom;
    uint64_t raised = 0;
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++)
        if (top.scale[i] > bottom.scale[i]) {
            result.scale[i] = top.scale[i];
            raised += plane_texels(result, i);
        }

    /* An atlas draws many small images on one canvas, so only the part drawn on counts as work,
     * unless the canvas is a file's own and has to be copied first. */
    uint64_t copied = all_texels(bottom) - own_texels(bottom);
    shape drawn = result;
    drawn.width = overlap(how.x, how.x + (int64_t)how.width * how.tiles, bottom.width);
    drawn.height = overlap((int64_t)how.y + how.first_row,
                           how.y + (int64_t)how.height * how.tiles * how.bands, bottom.height);
    cost price = {MAX(all_texels(drawn), copied) + raised, all_texels(result),
                  own_texels(bottom) + own_texels(top), top.width ? -1 : 0};
    return add_step(p, (step){top.width ? STEP_DRAW : STEP_FILL, .result = result, .drawing = how},
                    price);
}

shape lumat_plan_blend(plan *p, shape image, shape argument, blend_mode mode)
{
    uint64_t area = plane_texels(image, LUMAT_ALBEDO);
    return add_step(p, (step){STEP_BLEND, .result = image, .blend_mode = mode},
                    (cost){area, area, own_texels(image) + own_texels(argument), -1});
}

shape lumat_plan_project(plan *p, const shape faces[3])
{
    uint32_t side = faces[0].width * ICON_SIDE_PER_TEXEL;
    shape result = {.width = side, .height = side};
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        result.scale[i] = faces[0].scale[i] || faces[1].scale[i] || faces[2].scale[i];
    cost price = {all_texels(result), all_texels(result),
                  own_texels(faces[0]) + own_texels(faces[1]) + own_texels(faces[2]), -2};
    return add_step(p, (step){STEP_PROJECT, .result = result}, price);
}

shape lumat_plan_discard(plan *p, shape image)
{
    if (!image.width)
        return NO_SHAPE;
    return add_step(p, (step){STEP_DISCARD, .result = NO_SHAPE},
                    (cost){.consumed = own_texels(image), .stack_change = -1});
}

size_t lumat_plan_open_recall(plan *p)
{
    /* Until it is closed, the step keeps the stamp of the enclosing expression. */
    add_step(p, (step){STEP_RECALL, .recall.key.stamp = p->stamp}, (cost){0});
    p->stamp = (uint64_t)p->options->flags << 2 | (p->colour_only ? 2 : 0);
    return p->step_count - 1;
}

void lumat_plan_close_recall(plan *p, size_t opened, span text, shape result)
{
    if (p->status != LUMAT_OK)
        return;
    step *recall = &p->steps[opened];
    uint64_t outer_stamp = recall->recall.key.stamp;
    recall->recall.key = (result_key){text.text, text.length, p->stamp};
    if (result.width && p->step_count > opened + 2)
        recall->recall.end = p->step_count;
    p->stamp = lumat_hash(&p->stamp, sizeof p->stamp, outer_stamp);
}
