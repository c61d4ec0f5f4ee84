/* The table of modifiers. */
#include "core/modifiers.h"

#include <string.h>

typedef struct modifier {
    const char *prefix; /* Luanti matches by prefix, so "[brightenXYZ" brightens. */
    modifier_lowering *lower;
    bool needs_image;
    int fields; /* How many colon-separated ones it reads after its prefix. */
} modifier;

enum { ALL = -1 };

/* The commonest come first. */
static const modifier modifiers[] = {
    {"[transform", lumat_lower_transform, true, ALL},
    {"[colorize:", lumat_lower_colorize, true, 2},
    {"[makealpha:", lumat_lower_makealpha, true, 1},
    {"[inventorycube", lumat_lower_inventorycube, false, ALL},
    {"[multiply:", lumat_lower_multiply, true, 1},
    {"[brighten", lumat_lower_brighten, true, 0},
    {"[combine", lumat_lower_combine, false, ALL},
    {"[sheet:", lumat_lower_sheet, true, 2},
    {"[verticalframe:", lumat_lower_verticalframe, true, 2},
    {"[opacity:", lumat_lower_opacity, true, 1},
    {"[resize", lumat_lower_resize, true, 2},
    {"[mask:", lumat_lower_mask, true, 1},
    {"[noalpha", lumat_lower_noalpha, true, 0},
    {"[crack", lumat_lower_crack, true, 4},
    {"[fill", lumat_lower_fill, false, ALL},
    {"[lowpart:", lumat_lower_lowpart, false, 2},
    {"[invert:", lumat_lower_invert, true, ALL},
    {"[screen:", lumat_lower_screen, true, 1},
    {"[contrast:", lumat_lower_contrast, true, 2},
    {"[hsl:", lumat_lower_hsl, true, 3},
    {"[colorizehsl:", lumat_lower_colorizehsl, true, 3},
    {"[overlay:", lumat_lower_overlay, true, 1},
    {"[hardlight:", lumat_lower_hardlight, true, 1},
    {"[png:", lumat_lower_png, false, ALL},
    {"[applyfiltersformesh", lumat_lower_filters, true, 0},
};

static const char *nearest_prefix(span name)
{
    near_miss search = {.word = name.text, .length = name.length};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        lumat_near_miss_offer(&search, modifiers[i].prefix);
    return search.best;
}

static void report_unknown(plan *p, span part)
{
    size_t end = 1;
    while (end < part.length && ascii_lower(part.text[end]) >= 'a' &&
           ascii_lower(part.text[end]) <= 'z')
        end++;
    span name = span_slice(part, 0, end);
    lumat_diagnostic unknown = {.severity = LUMAT_ERROR, .code = "unknown-modifier"};
    /* A typo may have its colon, or run on into an argument as "[tranformR90" does. */
    for (size_t length = MIN(end + 1, MIN(part.length, 24)); length > 3 && !unknown.suggestion;
         length--)
        unknown.suggestion = nearest_prefix(span_slice(part, 0, length));
    if (unknown.suggestion && strlen(unknown.suggestion) == end + 1 &&
        memcmp(unknown.suggestion, name.text, end) == 0 && unknown.suggestion[end] == ':')
        lumat_plan_report(p, unknown, name, "%.*s needs a colon, then its arguments", QUOTED(name));
    else
        lumat_plan_report(p, unknown, name, "unknown modifier \"%.*s\"", QUOTED(name));
}

static void hint_at_surplus(plan *p, const modifier *m, span arguments)
{
    for (int i = 0; i < m->fields; i++)
        lumat_take_nested(&arguments);
    if (m->fields != ALL && arguments.length)
        PLAN_HINT(p, arguments, "this is ignored");
}

shape lumat_lower_modifier(plan *p, shape image, span part)
{
    for (const modifier *m = modifiers; m < modifiers + COUNT_OF(modifiers); m++) {
        if (part.length < 2 || m->prefix[1] != part.text[1])
            continue;
        size_t length = strlen(m->prefix);
        if (length > part.length || memcmp(m->prefix, part.text, length) != 0)
            continue;
        if (p->explaining)
            hint_at_surplus(p, m, span_from(part, length));
        if (image.width || !m->needs_image)
            return m->lower(p, image, span_from(part, length));
        span name = span_slice(part, 0, length - (m->prefix[length - 1] == ':'));
        PLAN_ERROR(p, "needs-image", name, "%.*s needs an image before it", QUOTED(name));
        return image;
    }
    report_unknown(p, part);
    return image;
}
