/* A selector is terms joined by "+". A term is patterns joined by ",", perhaps after a "!". */
#include "derive/rules.h"

#include <string.h>

#define BAD_SELECTOR "bad-selector"

enum { LONGEST_PATTERN = 255, BRIGHTEST_LIGHT = 14 };

/* From BY_NODE on. */
static const char *const subjects[] = {"node", "group", "sound", "drawtype", "class",
                                       "word", "light", "use",   "art",      NULL};
static const char *const uses[] = {"unknown", "tile", "overlay", "sprite", "skin", NULL};
static const char *const traits[] = {"opaque", "cutout", "shading", "dark", "black", "grey", NULL};
// clang-format off
static const char *const drawtypes[] = {
    "normal", "airlike", "liquid", "flowingliquid", "glasslike", "glasslike_framed",
    "glasslike_framed_optional", "allfaces", "allfaces_optional", "torchlike", "signlike",
    "plantlike", "plantlike_rooted", "firelike", "fencelike", "raillike", "nodebox", "mesh", NULL};
// clang-format on

const char *lumat_subject_name(subject which)
{
    return which == BY_TEXTURE ? "name" : subjects[which - BY_NODE];
}

/* A mod's name can be anything, so only the likeliest slips are taken for a selector's. */
static bool check_mod_name(rule_parser *p, rule_text mod)
{
    static const char *const long_subjects[] = {"group", "sound", "drawtype", "class", NULL};
    static const char *const real_words[] = {"glass", "round", "ground", "found", "hound", NULL};
    near_miss search = {.word = mod.text, .length = mod.length};
    for (size_t i = 0; long_subjects[i]; i++)
        lumat_near_miss_offer(&search, long_subjects[i]);
    if (!search.best || lumat_find_choice(mod, real_words) != NO_CHOICE ||
        memchr(mod.text, '*', mod.length) || (search.distance > 1 && strlen(search.best) < 6))
        return true;
    return lumat_rule_error(p, BAD_SELECTOR, mod, search.best,
                            "\"%.*s\" is not a kind of selector; if it is a mod, put node: first",
                            SHOWN(mod));
}

/* Takes the subject from the front of the text. With none, a list goes on as it began. */
static bool parse_subject(rule_parser *p, rule_text *text, pattern *out)
{
    rule_text rest = *text;
    rule_text head = lumat_take_piece(&rest, ':');
    if (!rest.text) {
        out->subject = out->subject == BY_NODE ? BY_TEXTURE : out->subject;
        return true;
    }
    out->main_only = false;
    if (lumat_text_is(head, "main") && memchr(rest.text, ':', rest.length)) {
        out->main_only = true;
        *text = rest;
        head = lumat_take_piece(&rest, ':');
    }
    uint32_t named = rest.text ? lumat_find_choice(head, subjects) : NO_CHOICE;
    out->subject = named == NO_CHOICE ? BY_NODE : (subject)(BY_NODE + named);
    if (!head.length || !rest.length)
        return lumat_rule_error(p, BAD_SELECTOR, *text, NULL,
                                "a name must stand on each side of the colon, as in group:wood");
    if (named == NO_CHOICE)
        return check_mod_name(p, head);
    *text = rest;
    return true;
}

static bool parse_light(rule_parser *p, rule_text text, uint32_t *out)
{
    bool sound = text.length <= 2;
    *out = 0;
    for (size_t i = 0; sound && i < text.length; i++) {
        sound = ascii_digit(text.text[i]);
        *out = *out * 10 + (uint32_t)(text.text[i] - '0');
    }
    return (sound && *out <= BRIGHTEST_LIGHT) ||
           lumat_rule_error(p, BAD_SELECTOR, text, NULL, "light is a whole number from 0 to 14");
}

static bool parse_pattern(rule_parser *p, rule_text text, pattern *out)
{
    if (!parse_subject(p, &text, out))
        return false;
    if (!text.length || text.length > LONGEST_PATTERN)
        return lumat_rule_error(p, BAD_SELECTOR, text, NULL, "a name or pattern %s",
                                text.length ? "has at most 255 characters" : "is missing here");
    char *lower = lumat_arena_take(p->memory, text.length + 1, 1);
    if (!lower)
        return false;
    for (size_t i = 0; i < text.length; i++)
        lower[i] = ascii_lower(text.text[i]);
    out->text = lower;
    out->literal = !strpbrk(lower, "*?\\");
    out->number = word_hash(lower, text.length);
    switch (out->subject) {
    case BY_DRAWTYPE:
        return !out->literal ||
               lumat_parse_choice(p, BAD_SELECTOR, text, "a draw type", drawtypes, &out->number);
    case BY_CLASS:
        return lumat_parse_class(p, BAD_SELECTOR, text, &out->number);
    case BY_LIGHT:
        return parse_light(p, text, &out->number);
    case BY_USE:
        return lumat_parse_choice(p, BAD_SELECTOR, text, "a use", uses, &out->number);
    case BY_ART:
        return lumat_parse_choice(p, BAD_SELECTOR, text, "a kind of art", traits, &out->number);
    default:
        return true;
    }
}

static bool parse_term(rule_parser *p, rule_text text, term *out, bool *asks_class)
{
    out->negated = text.length && text.text[0] == '!';
    rule_text rest = {text.text + out->negated, text.length - out->negated};
    out->patterns = lumat_arena_take(p->memory, lumat_count_pieces(rest, ','), sizeof(pattern));
    if (!out->patterns)
        return false;
    for (pattern latest = {0}; rest.text; out->patterns[out->count++] = latest) {
        if (!parse_pattern(p, lumat_take_piece(&rest, ','), &latest))
            return false;
        *asks_class |= latest.subject == BY_CLASS;
    }
    return true;
}

bool lumat_parse_selector(rule_parser *p, rule_text text, rule *out)
{
    out->about.selector = lumat_arena_copy(p->memory, text.text, text.length);
    out->terms = lumat_arena_take(p->memory, lumat_count_pieces(text, '+'), sizeof(term));
    if (!out->terms)
        return false;
    while (text.text)
        if (!parse_term(p, lumat_take_piece(&text, '+'), &out->terms[out->term_count++],
                        &out->asks_class))
            return false;
    return true;
}
