/* What the name of a loose map says: BASE_KIND, as ambientCG, Poly Haven and Substance write it,
 * with a resolution or a file type on either side of the kind. */
#ifndef LUMAT_PACK_IMPORT_MAP_NAMES_H
#define LUMAT_PACK_IMPORT_MAP_NAMES_H

#include "pack/import/import.h"

#define NO_SLOT SLOT_COUNT

typedef enum word_strength {
    TELLING_WORD,
    COMMON_WORD, /* It may just be the end of a texture's name. */
    FAINT_WORD   /* It means a map only beside others that are plainly maps. */
} word_strength;

typedef struct map_kind {
    const char *words; /* Alternatives, with spaces. Separators in a name are skipped. */
    slot channels[4];  /* What red, green, blue and alpha hold. A whole image counts as red. */
    int rank;
    word_strength strength;
    lumat_green green;
    bool inverted; /* Its roughness is gloss. */
} map_kind;

typedef struct map_name {
    const map_kind *kind; /* NULL if it names none. */
    word_strength strength;
    bool is_variant;   /* One of several numbered colours that share the other maps. */
    bool is_joined;    /* No separator comes before the kind, as in SlateNormal. */
    texture_key whole; /* Without what follows the kind. */
    texture_key base;  /* Without the kind either. With no base of its own, its folder. */
} map_name;

map_name lumat_read_map_name(texture_key key);
/* The reading in which only the last word is the kind: anvil_base_color as the colour of
 * anvil_base. Its kind is NULL if there is none. */
map_name lumat_read_last_word(const map_name *name);
/* Gives a material, which may be NULL, each channel of a file that outranks what it has. */
void lumat_offer_map(material *m, located file, const map_kind *kind);
/* Cuts the last word off a name. False if it has only one. */
bool lumat_drop_last_word(texture_key *key);
/* A new string that is the same for keys that differ only in case or separators, or NULL. */
char *lumat_spelling_of(texture_key key);

#endif
