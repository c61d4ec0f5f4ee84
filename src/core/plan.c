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
    memset(p, 0, offsetof(plan, spare_step));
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

void lumat_plan_refuse(plan *p, limit which)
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
    if (p->status != LUMAT_OK)
        return;
    PLAN_ERROR(p, names[which].code, p->part, "over the %s limit: more than %" PRIu64 " %s",
               names[which].option, plan_limit(p, which), names[which].unit);
    p->status = LUMAT_OVER_LIMIT;
}

void *lumat_plan_scratch(plan *p, size_t size)
{
    p->held_bytes += size;
    if (!plan_within(p, LIMIT_MEMORY, p->held_bytes))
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

/* Returns the step, for the caller to give it its operand; once the plan has failed, a spare one.
 * Steps are built in place, since copying them was a tenth of baking a small texture. */
static ALWAYS_INLINE step *add_step(plan *p, step_kind kind, shape *result, cost price)
{
    if (kind == STEP_RECOLOUR || kind == STEP_BLEND)
        result->unchanged &= ~(1U << LUMAT_ALBEDO);
    else if (kind != STEP_SOURCE)
        result->unchanged = 0;
    p->steps = make_room(p, p->steps, p->step_count, &p->step_capacity, sizeof *p->steps);
    p->work += price.written;
    if (!plan_within(p, LIMIT_MEMORY, p->held_bytes + price.made * sizeof(texel)) ||
        !plan_within(p, LIMIT_WORK, p->work))
        return &p->spare_step;
    p->held_bytes += (own_texels(*result) - price.consumed) * sizeof(texel);
    p->height += (size_t)price.stack_change;
    p->greatest_height = MAX(p->greatest_height, p->height);
    step *next = &p->steps[p->step_count++];
    next->kind = kind;
    next->beneath = 0;
    next->result = *result;
    next->offset = (uint32_t)span_origin(p->part, 0);
    next->length = (uint32_t)span_origin(p->part, p->part.length) - next->offset;
    next->depth = p->depth;
    next->colour_only = p->colour_only;
    return next;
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

static uint64_t stamp_after(uint64_t stamp, uint64_t value)
{
    return stir_bits(stir_bits(stamp + 1) ^ stir_bits(stir_bits(value)));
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
        lumat_plan_refuse(p, LIMIT_MEMORY);
    if (status == LUMAT_HOST_FAILED && p->errors == errors)
        PLAN_ERROR(p, "host-failed", p->part, "the host could not supply this image");
    if (status != LUMAT_OK)
        p->status = status;
    p->stamp = stamp_after(p->stamp, entry->serial);
    return plan_within(p, LIMIT_MEMORY, p->held_bytes) ? entry : NULL;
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
    add_step(p, STEP_SOURCE, &result, (cost){.stack_change = 1})->source = entry;
    return result;
}

shape lumat_plan_canvas(plan *p, uint32_t width, uint32_t height, texel colour, uint32_t beneath)
{
    shape result = {width, height, .scale = {1}};
    cost price = rewriting(NO_SHAPE, result);
    price.stack_change = 1;
    step *canvas = add_step(p, STEP_CANVAS, &result, price);
    canvas->beneath = beneath;
    canvas->colour = colour;
    return result;
}

shape lumat_plan_recolour(plan *p, shape image, recolouring how)
{
    uint64_t area = plane_texels(image, LUMAT_ALBEDO);
    add_step(p, STEP_RECOLOUR, &image, (cost){area, area, own_texels(image), 0})->recolouring = how;
    return image;
}

shape lumat_plan_cut(plan *p, shape image, rectangle area)
{
    shape result = image;
    result.width = area.width;
    result.height = area.height;
    if (area.width == image.width && area.height == image.height)
        return image;
    add_step(p, STEP_CUT, &result, rewriting(image, result))->area = area;
    return result;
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
    add_step(p, STEP_TURN, &result, rewriting(image, result))->orientation = how;
    return result;
}

shape lumat_plan_scale(plan *p, shape image, uint32_t width, uint32_t height, uint32_t beneath)
{
    if (width == image.width && height == image.height)
        return image;
    shape result = {width, height, .scale = {1}};
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++)
        result.scale[i] =
            lumat_scale_after(image.scale[i], image.width, image.height, width, height);
    add_step(p, STEP_SCALE, &result, rewriting(image, result))->beneath = beneath;
    return result;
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
    add_step(p, top.width ? STEP_DRAW : STEP_FILL, &result, price)->drawing = how;
    return result;
}

shape lumat_plan_blend(plan *p, shape image, shape argument, blend_mode mode)
{
    uint64_t area = plane_texels(image, LUMAT_ALBEDO);
    cost price = {area, area, own_texels(image) + own_texels(argument), -1};
    add_step(p, STEP_BLEND, &image, price)->blend_mode = mode;
    return image;
}

shape lumat_plan_project(plan *p, const shape faces[3])
{
    uint32_t side = faces[0].width * ICON_SIDE_PER_TEXEL;
    shape result = {.width = side, .height = side};
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        result.scale[i] = faces[0].scale[i] || faces[1].scale[i] || faces[2].scale[i];
    cost price = {all_texels(result), all_texels(result),
                  own_texels(faces[0]) + own_texels(faces[1]) + own_texels(faces[2]), -2};
    add_step(p, STEP_PROJECT, &result, price);
    return result;
}

shape lumat_plan_discard(plan *p, shape image)
{
    if (image.width)
        add_step(p, STEP_DISCARD, &NO_SHAPE,
                 (cost){.consumed = own_texels(image), .stack_change = -1});
    return NO_SHAPE;
}

size_t lumat_plan_open_recall(plan *p)
{
    /* Until it is closed, the step keeps the stamp of the enclosing expression. */
    step *opening = add_step(p, STEP_RECALL, &NO_SHAPE, (cost){0});
    opening->recall.key.stamp = p->stamp;
    opening->recall.end = 0;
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
    p->stamp = stamp_after(outer_stamp, p->stamp);
}
