/* File names that a Luanti server will send, and that never collide. */
#ifndef LUMAT_STORE_NAMES_H
#define LUMAT_STORE_NAMES_H

#include "base/support.h"

/* The stems given out for one folder. Start it as {0}. */
typedef struct name_set {
    index_map taken; /* By stem in lower case: the last number tried after it. */
    char **owned;
    size_t count, capacity;
} name_set;

/* A new string: the text without a final .png, .jpg or .tga, each run of other characters than
 * A-Z a-z 0-9 _ . - made one "_", and cut to a length that any file system takes. `fallback`
 * stands in if nothing is left, or `text` is NULL. NULL when memory runs out. */
char *lumat_safe_stem(const char *text, const char *fallback);
/* Whether lumat_safe_stem() would only drop the ending. Claim such names first, so that they are
 * the ones that stay as they are. */
bool lumat_is_safe_name(const char *text);
/* The safe stem, with "_2", "_3"... added if STEM.png, STEM_n.png or STEM_s.png belongs to an
 * earlier claim, in either case of letters. The set owns it. NULL when memory runs out. */
const char *lumat_claim_stem(name_set *set, const char *text, const char *fallback);
void lumat_name_set_free(name_set *set);

/* An icon or screenshot for a menu, which is no texture. */
bool lumat_is_menu_picture(const lumat_tree_entry *entry);

#endif
