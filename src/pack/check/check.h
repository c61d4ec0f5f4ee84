#ifndef LUMAT_PACK_CHECK_CHECK_H
#define LUMAT_PACK_CHECK_CHECK_H

#include "base/notes.h"

#include <lumat/pack.h>

/* One for each entry of the tree. */
typedef struct checked_file {
    const lumat_tree_entry *entry;
    bool is_image;
    bool is_texture;    /* An image that Luanti may be asked for. */
    size_t stem_length; /* Of its name. */
    char *folded;       /* The stem in lower case. */
    lumat_plane plane;
    bool lacks_albedo; /* Named as a companion, though its texels may yet show it to be none. */
    const struct checked_file *albedo, *normal;
    uint32_t width, height; /* 0 if it could not be read. */
    bool repaired, written;
    lumat_status write_status;
    notes notes;
} checked_file;

typedef struct pack_check {
    lumat_check_options options;
    lumat_tree *tree;
    lumat_sink *sink; /* NULL if nothing is to be written. */
    checked_file *files;
    size_t count;
    index_map by_path, by_name, by_folded; /* Textures by stem; the first of each wins. */
    bool is_minecraft, declares_labpbr, declares_other;
    bool is_overlay;      /* It holds companions for someone else's albedos. */
    bool trusts_suffixes; /* In this pack, NAME_n is no albedo whatever it looks like. */
    bool holds_input;     /* The sink's folder is above the tree's. */
} pack_check;

/* names.c */

/* Lists the files and pairs each companion with its albedo. False when memory runs out. */
bool lumat_check_index(pack_check *check);
/* The texture with this stem and ending in the folder of `near`, or else anywhere; or NULL. */
const checked_file *lumat_check_find(const pack_check *check, const checked_file *near,
                                     const char *stem, size_t length, const char *ending);

/* The findings that need every file's role and size. */
void lumat_check_relations(const pack_check *check, checked_file *file);

/* copy.c */

void lumat_write_copy(const pack_check *check, checked_file *file, lumat_bytes bytes);

/* declaration.c */

void lumat_check_declaration(const pack_check *check, checked_file *file);

#endif
