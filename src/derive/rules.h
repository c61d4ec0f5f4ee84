/* Rules once they are parsed, and the words that they are written in. */
#ifndef LUMAT_DERIVE_RULES_H
#define LUMAT_DERIVE_RULES_H

#include "derive/arena.h"

#include <lumat/derive.h>

/* Selectors */

typedef enum subject {
    BY_TEXTURE,
    BY_NODE, /* This and those after it are written with their name and a colon. */
    BY_GROUP,
    BY_SOUND,
    BY_DRAWTYPE,
    BY_CLASS,
    BY_WORD,
    BY_LIGHT,
    BY_USE,
    BY_ART,
    SUBJECT_COUNT
} subject;

typedef enum art_trait {
    ART_OPAQUE,
    ART_CUTOUT,
    ART_SHADING,
    ART_DARK,
    ART_BLACK,
    ART_GREY
} art_trait;

typedef struct pattern {
    subject subject;
    bool main_only;   /* It asks about the texture's main node alone. */
    bool literal;     /* It has no wildcard or escape. */
    uint32_t number;  /* A class, light level, use or trait; for a literal word, its hash. */
    const char *text; /* In lower case. */
} pattern;

/* Any of its patterns. */
typedef struct term {
    pattern *patterns;
    size_t count;
    bool negated;
} term;

/* Values */

typedef enum rule_key {
    KEY_CLASS,
    KEY_RELIEF,
    KEY_DEPTH,
    KEY_STEP,
    KEY_INVERT,
    KEY_JOINTS,
    KEY_WRAP,
    KEY_SMOOTHNESS, /* From here to KEY_GLOW is the surface. */
    KEY_F0,
    KEY_METAL,
    KEY_POROSITY,
    KEY_SCATTERING,
    KEY_GLOW,
    KEY_WHERE,
    KEY_COUNT
} rule_key;

enum { CLASS_NONE, CLASS_PLAIN };
enum { RELIEF_AUTO = LUMAT_RELIEF_SMOOTH + 1 };
enum { SWITCH_NO, SWITCH_YES, SWITCH_AUTO };
typedef enum joint_style { JOINTS_NONE, JOINTS_AUTO, JOINTS_LISTED } joint_style;

/* The parts of a texture that have names. */
typedef enum part {
    PART_LIGHT,
    PART_DARK,
    PART_BRIGHT,
    PART_BRIGHTEST,
    PART_FLAME,
    PART_FLECKS,
    PART_FITTINGS,
    PART_TOP,
    PART_JOINTS,
    PART_GREY, /* From here on, a texel's own colour decides. */
    PART_COLOURED,
    PART_RED,
    PART_BROWN,
    PART_YELLOW,
    PART_GREEN,
    PART_BLUE,
    PART_COUNT
} part;

typedef struct near_colour {
    texel colour;
    uint32_t distance;
} near_colour;

/* The texels that are in any of the parts, or near any of the colours. */
typedef struct texel_set {
    uint32_t parts; /* A bit for each. */
    near_colour *colours;
    size_t colour_count;
} texel_set;

typedef struct rule_value {
    const char *text;  /* As written; NULL if the line lacks the key. */
    uint32_t choice;   /* For a metal, its byte; 0 for none. */
    float dark, light; /* A number, for the darkest texels and for the lightest. */
    texel_set texels;
} rule_value;

typedef struct rule {
    lumat_rule about;
    term *terms; /* All must hold. */
    size_t term_count;
    bool asks_class;
    const rule_value *values[KEY_COUNT]; /* NULL for a key that the line lacks. */
} rule;

struct lumat_rules {
    rule *items;
    size_t count, capacity;
    arena memory;
};

/* Parsing */

typedef struct rule_text {
    const char *text;
    size_t length;
} rule_text;

typedef struct rule_parser {
    const char *name, *start; /* Of the whole text. */
    const lumat_reporter *reporter;
    arena *memory;
    size_t errors;
} rule_parser;

/* Reports a mistake, and returns false. `suggestion` may be NULL. */
bool lumat_rule_error(rule_parser *p, const char *code, rule_text at, const char *suggestion,
                      const char *format, ...) PRINTF_LIKE(5, 6);
/* For "%.*s": enough of a text to recognise it. */
#define SHOWN(t) (int)MIN((t).length, 60), (t).text

/* Moves past spaces, tabs and the no-break spaces that come with text copied from a page. */
void lumat_skip_blanks(rule_text *rest);
/* Takes the text before the first unescaped `delimiter`, and leaves what follows it. After the last
 * piece, rest->text is NULL. */
rule_text lumat_take_piece(rule_text *rest, char delimiter);
/* At least as many as there are pieces. */
size_t lumat_count_pieces(rule_text text, char delimiter);
/* Ignores case. */
bool lumat_text_is(rule_text text, const char *word);

/* These lists end with NULL. */
#define NO_CHOICE UINT32_MAX
uint32_t lumat_find_choice(rule_text text, const char *const *choices);
const char *lumat_nearest_choice(rule_text text, const char *const *choices);
/* Finds the choice, or reports that `text` is no `what`, and lists them. */
bool lumat_parse_choice(rule_parser *p, const char *code, rule_text text, const char *what,
                        const char *const *choices, uint32_t *out);
bool lumat_parse_class(rule_parser *p, const char *code, rule_text text, uint32_t *out);

bool lumat_parse_selector(rule_parser *p, rule_text text, rule *out);
bool lumat_parse_setting(rule_parser *p, rule_text key, rule_text value, rule *out);
/* "group" and so on. */
const char *lumat_subject_name(subject which);

static inline uint32_t word_hash(const char *word, size_t length)
{
    return (uint32_t)lumat_hash(word, length, 0);
}

#endif
