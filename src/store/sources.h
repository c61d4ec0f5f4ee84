#ifndef LUMAT_STORE_SOURCES_H
#define LUMAT_STORE_SOURCES_H

#include "base/support.h"

enum { MOST_TIERS = 256, LONGEST_TEXTURE_NAME = 1024 };

typedef struct located {
    lumat_tree *tree; /* NULL if there is no such file. */
    const lumat_tree_entry *entry;
} located;

typedef struct tier {
    lumat_source_kind kind;
    located *files; /* The one that wins each name. */
    size_t count, capacity;
    index_map by_name; /* Server media goes by the exact name, and a pack by its stem. */
} tier;

typedef struct source_tree {
    lumat_tree *tree;
    lumat_source_kind kind;
} source_tree;

struct lumat_sources {
    lumat_sources_options options;
    tier tiers[MOST_TIERS]; /* Highest first, as are the trees. */
    size_t tier_count;
    source_tree *trees;
    size_t tree_count, tree_capacity;
};

/* The file for one plane of a texture name. */
located lumat_tier_find(const tier *t, const char *name, lumat_plane plane);
/* The same from the highest tier that has it, whatever the policy. */
located lumat_sources_find(const lumat_sources *sources, const char *name, lumat_plane plane);
/* Whether a file of the tier's would be found if `winner` were not there. */
bool lumat_is_shadowed_by(const tier *t, located file, located winner);
/* Sets bit (1 << plane) of has[tier] for each file that a tier has. */
void lumat_sources_survey(const lumat_sources *sources, const char *name, uint8_t has[MOST_TIERS]);
/* The message of a failure names the file. */
lumat_status lumat_located_decode(located file, lumat_plane plane, uint64_t max_bytes,
                                  lumat_bitmap *out, lumat_error *error);

#endif
