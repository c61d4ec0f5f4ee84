/* What the rules say about one texture. */
#ifndef LUMAT_DERIVE_RECIPE_H
#define LUMAT_DERIVE_RECIPE_H

#include "derive/select.h"

/* One value from one line, for the whole texture or for some of its texels. */
typedef struct stroke {
    rule_key key;
    const rule_value *value;
    const rule_value *where; /* NULL for every texel. */
    const rule *rule;
    uint32_t class; /* That the texture had when the line selected it. */
} stroke;

typedef struct recipe {
    uint32_t class;
    stroke *strokes; /* In the order of the lines, without those that a later one hides. */
    size_t stroke_count;
    const rule_value *whole[KEY_COUNT]; /* The last that has no `where`; never NULL. */
    size_t *matched;
    size_t matched_count;
    const rule *withheld_glow; /* The last line whose glow would have lit an unlit node. */
} recipe;

/* False when memory runs out. */
bool lumat_make_recipe(const lumat_rules *rules, const texture_facts *facts, arena *memory,
                       recipe *out);

#endif
