/* Lowers the parts of an expression, recovering from errors as Luanti does. */
#include "core/plan.h"

#include <string.h>

void lumat_lower_match(plan *p, shape *image, shape *newcomer)
{
    if ((uint64_t)image->width * image->height < (uint64_t)newcomer->width * newcomer->height)
        *image = lumat_plan_scale(p, *image, newcomer->width, newcomer->height, 1);
    else
        *newcomer = lumat_plan_scale(p, *newcomer, image->width, image->height, 0);
}

shape lumat_lower_layer(plan *p, shape image, shape file)
{
    if (!image.width)
        return file;
    lumat_lower_match(p, &image, &file);
    return lumat_plan_draw(p, image, file, (drawing){0});
}

static void report_missing(plan *p, span name)
{
    char file[256] = {0};
    memcpy(file, name.text, MIN(name.length, sizeof file - 1));
    lumat_diagnostic missing = {.severity = LUMAT_ERROR, .code = "missing-file", .file = file};
    lumat_plan_report(p, missing, name, "no texture is named \"%.*s\"", QUOTED(name));
}

static shape lower_file(plan *p, shape image, span name)
{
    size_t errors = p->errors;
    shape file = lumat_plan_source(p, &(source_name){.text = name.text, .length = name.length});
    if (!file.width) {
        if (p->errors == errors)
            report_missing(p, name);
        /* Luanti picks a random colour; a fixed one keeps results repeatable. */
        file = lumat_plan_canvas(p, 1, 1, (texel){255, 0, 255, 255}, 0);
    }
    return lumat_lower_layer(p, image, file);
}

static void advise_on_group(plan *p, shape image, shape group, span part)
{
#define REMEDY "; end it with ^[resize:%ux%u, or give both images one size"
    if (is_enlarged(image, group))
        PLAN_WARNING(p, "partial-layer", part,
                     "a group is not scaled, so this %ux%u one covers only a corner of the %ux%u "
                     "image before it" REMEDY,
                     group.width, group.height, image.width, image.height, image.width,
                     image.height);
    else if (is_enlarged(group, image))
        PLAN_WARNING(p, "partial-layer", part,
                     "a group is not scaled, so only a corner of this %ux%u one is drawn on the "
                     "%ux%u image before it" REMEDY,
                     group.width, group.height, image.width, image.height, image.width,
                     image.height);
    else if (group.width != image.width || group.height != image.height)
        PLAN_HINT(p, part, "a group is not scaled: this %ux%u one is drawn at the corner of %ux%u",
                  group.width, group.height, image.width, image.height);
}

static shape lower_group(plan *p, shape image, span part)
{
    shape group = lumat_lower_inner(p, span_slice(part, 1, part.length - 1));
    if (!group.width)
        return lumat_plan_discard(p, image);
    if (!image.width)
        return group;
    if (p->explaining)
        advise_on_group(p, image, group, part);
    return lumat_plan_draw(p, image, group, (drawing){0});
}

static shape lower_part(plan *p, shape image, span part)
{
    p->part = part;
    if (!plan_within(p, LIMIT_PARTS, ++p->parts))
        return image;
    if (part.length == 0) {
        if (!image.width)
            PLAN_ERROR(p, "empty-part", part, "this part is empty, and no image comes before it");
        return image;
    }
    if (part.text[0] == '(' && part.text[part.length - 1] == ')')
        return lower_group(p, image, part);
    if (part.text[0] == '[')
        return lumat_lower_modifier(p, image, part);
    return lower_file(p, image, part);
}

/* Most tiles, and most arguments, are one file's name. */
static bool is_only_a_name(span text)
{
    return text.length && text.text[0] != '[' && !memchr(text.text, '^', text.length) &&
           !memchr(text.text, '(', text.length) && !memchr(text.text, ')', text.length);
}

shape lumat_lower(plan *p, span expression)
{
    if (is_only_a_name(expression)) {
        p->part = expression;
        shape file = plan_within(p, LIMIT_PARTS, ++p->parts) ? lower_file(p, NO_SHAPE, expression)
                                                             : NO_SHAPE;
        return p->status == LUMAT_OK ? file : NO_SHAPE;
    }
    static const char *const faults[] = {
        [NEVER_CLOSED] = "this parenthesis is never closed",
        [NEVER_OPENED] = "this parenthesis is never opened",
        [TOO_DEEP] = "groups nest more than 255 deep, which is Luanti's limit",
    };
    balance parentheses = lumat_check_balance(expression);
    if (parentheses.fault != BALANCED)
        PLAN_ERROR(p, parentheses.fault == TOO_DEEP ? "group-too-deep" : "unbalanced-parenthesis",
                   span_slice(expression, parentheses.fault_at, parentheses.fault_at + 1), "%s",
                   faults[parentheses.fault]);

    size_t recall = lumat_plan_open_recall(p);
    shape image = NO_SHAPE;
    for (size_t start = parentheses.sound_from;
         start <= expression.length && p->status == LUMAT_OK;) {
        size_t end = lumat_part_end(expression, start);
        if (p->reporter)
            lumat_advise_on_combine(p, span_from(expression, start));
        image = lower_part(p, image, span_slice(expression, start, end));
        start = end + 1;
    }
    lumat_plan_close_recall(p, recall, expression, image);
    return p->status == LUMAT_OK ? image : NO_SHAPE;
}

shape lumat_lower_inner(plan *p, span expression)
{
    if (!plan_within(p, LIMIT_DEPTH, p->depth + 1))
        return NO_SHAPE;
    span part = p->part;
    p->depth++;
    shape image = lumat_lower(p, expression);
    p->depth--;
    p->part = part;
    return image;
}

shape lumat_lower_escaped(plan *p, span argument)
{
    if (!memchr(argument.text, '\\', argument.length))
        return lumat_lower_inner(p, argument);
    size_t count = argument.length + 1;
    uint32_t *origins = lumat_plan_scratch(p, count * (sizeof *origins + 1));
    if (!origins)
        return NO_SHAPE;
    return lumat_lower_inner(p, lumat_unescape(argument, (char *)(origins + count), origins));
}
