/* The KEY=VALUE pairs of a rule. */
#include "derive/rules.h"

#include <lumat/labpbr.h>
#include <stdio.h>
#include <string.h>

#define BAD_VALUE "bad-rule-value"

enum { DEFAULT_DISTANCE = 24, FARTHEST = 442 /* From black to white. */ };

// clang-format off
static const char *const keys[KEY_COUNT + 1] = {
    "class", "relief", "depth", "step", "invert", "joints", "wrap",
    "smoothness", "f0", "metal", "porosity", "scattering", "glow", "where"};
/* What each is like is said by the built-in rules. */
static const char *const classes[] = {
    "none", "plain", "stone", "cobble", "brick", "polished", "ceramic", "ore", "gem", "metal",
    "glass", "ice", "snow", "sand", "soil", "planks", "bark", "leaves", "plant", "cloth", "gel",
    "water", "lava", "fire", NULL};
static const char *const parts[PART_COUNT + 1] = {
    "light", "dark", "bright", "brightest", "flame", "flecks", "fittings", "top", "joints",
    "grey", "coloured", "red", "brown", "yellow", "green", "blue"};
/* Other words for a key or a value, which need no correcting. */
static const char *const synonyms[][2] = {
    {"wood", "planks"}, {"plank", "planks"}, {"bricks", "brick"}, {"dirt", "soil"},
    {"wool", "cloth"}, {"gray", "grey"}, {"colored", "coloured"}, {"aluminum", "aluminium"},
    {"true", "yes"}, {"on", "yes"}, {"1", "yes"}, {"false", "no"}, {"off", "no"}, {"0", "no"}};
/* Keys that people expect from other tools. */
static const char *const foreign_keys[][2] = {
    {"roughness", "smoothness"}, {"gloss", "smoothness"}, {"emission", "glow"},
    {"emissive", "glow"}, {"light", "glow"}, {"height", "depth"}, {"strength", "depth"},
    {"sss", "scattering"}, {"subsurface", "scattering"}, {"reflectance", "f0"},
    {"colour", "where"}, {"color", "where"}, {"mortar", "joints"}, {"material", "class"}};
// clang-format on

const char *lumat_class_name(size_t index)
{
    return index < COUNT_OF(classes) ? classes[index] : NULL;
}

const char *lumat_rule_key(size_t index)
{
    return index < KEY_COUNT ? keys[index] : NULL;
}

static uint32_t find_word(rule_text text, const char *const *choices)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (lumat_text_is(text, synonyms[i][0]))
            return lumat_find_choice((rule_text){synonyms[i][1], strlen(synonyms[i][1])}, choices);
    return lumat_find_choice(text, choices);
}

static bool parse_word(rule_parser *p, const char *code, rule_text text, const char *what,
                       const char *const *choices, uint32_t *out)
{
    *out = find_word(text, choices);
    return *out != NO_CHOICE || lumat_parse_choice(p, code, text, what, choices, out);
}

bool lumat_parse_class(rule_parser *p, const char *code, rule_text text, uint32_t *out)
{
    return parse_word(p, code, text, "a class", classes, out);
}

/* Unlike strtod(), this ignores the host's locale. */
static bool read_decimal(rule_text text, char point, double *out)
{
    double unit = 0; /* Of the latest digit, once past the point. */
    size_t digits = 0;
    *out = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.text[i] == point && unit == 0) {
            unit = 1;
            continue;
        }
        if (!ascii_digit(text.text[i]) || ++digits > 30)
            return false;
        *out = *out * 10 + (text.text[i] - '0');
        unit *= 10;
    }
    *out /= unit > 0 ? unit : 1;
    return digits > 0;
}

/* What a wrong number likely meant, in hundredths: 0,3 and 30% and 30 and 77 of 255. Else -1. */
static int meant_hundredths(rule_text text)
{
    double value = 0;
    text.length -= text.length && text.text[text.length - 1] == '%';
    if (text.length && text.text[0] == '-')
        return 0;
    if (memchr(text.text, ',', text.length))
        return read_decimal(text, ',', &value) && value <= 1 ? (int)(value * 100 + 0.5) : -1;
    if (!read_decimal(text, '.', &value))
        return -1;
    if (value > 255 || (value > 1 && value < 5))
        return 100;
    return (int)((value > 100 ? value / 2.55 : value) + 0.5);
}

static bool parse_number(rule_parser *p, rule_key key, rule_text text, float *out)
{
    double value = 0;
    if (read_decimal(text, '.', &value) && value <= 1) {
        *out = (float)value;
        return true;
    }
    int meant = meant_hundredths(text);
    char suggestion[16] = "0.5";
    if (meant >= 0)
        (void)snprintf(suggestion, sizeof suggestion, meant % 10 ? "%d.%02d" : "%d.%d", meant / 100,
                       meant % 10 ? meant % 100 : meant % 100 / 10);
    return lumat_rule_error(p, BAD_VALUE, text, meant >= 0 ? suggestion : NULL,
                            "%s is a number from 0 to 1, such as 0.5, and not \"%.*s\"", keys[key],
                            SHOWN(text));
}

static bool parse_range(rule_parser *p, rule_key key, rule_text text, rule_value *out)
{
    rule_text dark = text;
    rule_text light = text;
    for (size_t i = 1; key >= KEY_SMOOTHNESS && i + 2 < text.length; i++)
        if (text.text[i] == '.' && text.text[i + 1] == '.') {
            dark.length = i;
            light = (rule_text){text.text + i + 2, text.length - i - 2};
            break;
        }
    return parse_number(p, key, dark, &out->dark) && parse_number(p, key, light, &out->light);
}

static bool parse_metal(rule_parser *p, rule_text text, uint32_t *out)
{
    const char *names[16] = {"none", "albedo"};
    for (uint8_t i = 0; lumat_named_metal(LUMAT_FIRST_METAL + i); i++)
        names[2 + i] = lumat_named_metal(LUMAT_FIRST_METAL + i)->name;
    if (!parse_word(p, BAD_VALUE, text, "a metal", names, out))
        return false;
    *out = *out < 2 ? *out * 255 : LUMAT_FIRST_METAL + *out - 2;
    return true;
}

static bool parse_near_colour(rule_parser *p, rule_key key, rule_text text, near_colour *out)
{
    rule_text rest = text;
    rule_text colour = lumat_take_piece(&rest, '~');
    double distance = DEFAULT_DISTANCE;
    if (rest.text && (!read_decimal(rest, '.', &distance) || distance > FARTHEST))
        return lumat_rule_error(p, BAD_VALUE, rest, NULL,
                                "the distance after ~ is a number from 0 to %d", FARTHEST);
    out->distance = (uint32_t)distance;
    if (lumat_parse_colour(colour.text, colour.length, &out->colour))
        return true;
    char with_hash[12];
    int length = snprintf(with_hash, sizeof with_hash, "#%.*s", SHOWN(colour));
    bool lacks_hash = length < (int)sizeof with_hash &&
                      lumat_parse_colour(with_hash, strlen(with_hash), &out->colour);
    return lumat_rule_error(
        p, BAD_VALUE, colour, lacks_hash ? with_hash : lumat_nearest_choice(colour, parts),
        "\"%.*s\" is not a colour, such as #e6be28, nor %s", SHOWN(colour),
        key == KEY_JOINTS ? "light, dark, auto or none" : "a part, such as bright, flecks or grey");
}

static bool parse_texels(rule_parser *p, rule_key key, rule_text rest, texel_set *out)
{
    out->colours = lumat_arena_take(p->memory, lumat_count_pieces(rest, ','), sizeof(near_colour));
    while (out->colours && rest.text) {
        rule_text piece = lumat_take_piece(&rest, ',');
        uint32_t named = find_word(piece, parts);
        if (named != NO_CHOICE)
            out->parts |= 1U << named;
        else if (!parse_near_colour(p, key, piece, &out->colours[out->colour_count++]))
            return false;
    }
    return out->colours != NULL;
}

static bool parse_value(rule_parser *p, rule_key key, rule_text text, rule_value *out)
{
    static const char *const reliefs[] = {"none", "steps", "smooth", "auto", NULL};
    static const char *const two_way[] = {"no", "yes", NULL};
    static const char *const three_way[] = {"no", "yes", "auto", NULL};
    static const char *const joint_styles[] = {"none", "auto", NULL};
    switch (key) {
    case KEY_CLASS:
        return lumat_parse_class(p, BAD_VALUE, text, &out->choice);
    case KEY_RELIEF:
        return parse_word(p, BAD_VALUE, text, "a relief", reliefs, &out->choice);
    case KEY_INVERT:
        return parse_word(p, BAD_VALUE, text, "a value of invert", two_way, &out->choice);
    case KEY_WRAP:
        return parse_word(p, BAD_VALUE, text, "a value of wrap", three_way, &out->choice);
    case KEY_METAL:
        return parse_metal(p, text, &out->choice);
    case KEY_JOINTS:
        out->choice = MIN(lumat_find_choice(text, joint_styles), JOINTS_LISTED);
        return out->choice != JOINTS_LISTED || parse_texels(p, key, text, &out->texels);
    case KEY_WHERE:
        return parse_texels(p, key, text, &out->texels);
    default:
        return parse_range(p, key, text, out);
    }
}

bool lumat_parse_setting(rule_parser *p, rule_text key, rule_text value, rule *out)
{
    for (size_t i = 0; i < COUNT_OF(foreign_keys); i++)
        if (lumat_text_is(key, foreign_keys[i][0]))
            return lumat_rule_error(p, "bad-rule-key", key, foreign_keys[i][1],
                                    "\"%.*s\" is not a key%s", SHOWN(key),
                                    i == 0 ? "; smoothness is 1 minus roughness" : "");
    uint32_t index = 0;
    if (!lumat_parse_choice(p, "bad-rule-key", key, "a key", keys, &index))
        return false;
    if (!value.length)
        return lumat_rule_error(p, BAD_VALUE, key, NULL, "%s needs a value: %s=VALUE", keys[index],
                                keys[index]);
    if (out->values[index])
        return lumat_rule_error(p, "bad-rule-key", key, NULL, "this line already has %s",
                                keys[index]);
    rule_value *parsed = lumat_arena_take(p->memory, 1, sizeof *parsed);
    if (!parsed)
        return false;
    parsed->text = lumat_arena_copy(p->memory, value.text, value.length);
    out->values[index] = parsed;
    return parse_value(p, (rule_key)index, value, parsed);
}
