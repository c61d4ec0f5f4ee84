/* Whether a rule's selector takes in a texture. */
#ifndef LUMAT_DERIVE_SELECT_H
#define LUMAT_DERIVE_SELECT_H

#include "derive/rules.h"

enum { MOST_WORDS = 32, LONGEST_NAME = 255 };

/* The runs of letters in a name, in lower case; one that ends in "s" is also listed without it. */
typedef struct word_list {
    char letters[2 * (LONGEST_NAME + MOST_WORDS)];
    const char *words[MOST_WORDS];
    uint32_t hashes[MOST_WORDS];
    uint64_t filter; /* Bit (hash % 64) of each. */
    size_t count;
} word_list;

/* All that a selector can ask about, apart from the class. */
typedef struct texture_facts {
    const lumat_art *art;
    char name[LONGEST_NAME + 1], stem[LONGEST_NAME + 1];
    uint32_t traits;                   /* A bit for each art_trait. */
    const lumat_node_facts *main_node; /* The one that the file is named after, or NULL. */
    const lumat_node_facts *dimmest;   /* NULL if no node draws it. */
    word_list words, main_words;
} texture_facts;

void lumat_gather_facts(const lumat_art *art, uint32_t traits, texture_facts *out);
bool lumat_selects(const rule *r, const texture_facts *facts, uint32_t class);
/* Whether the rule takes in the texture for the sake of a lit node, and so would also light up an
 * unlit one that it does not select. */
bool lumat_spills_light(const rule *r, const texture_facts *facts, uint32_t class);
/* What a rule that selects the texture found, in words. */
const char *lumat_describe_selection(const rule *r, const texture_facts *facts, uint32_t class,
                                     arena *memory);

#endif
