#ifndef LUMAT_STORE_SOURCES_H
#define LUMAT_STORE_SOURCES_H

#include "core/lock.h"
#include "os/files.h"

enum { MOST_TIERS = 256, LONGEST_TEXTURE_NAME = 1024 };

typedef struct located {
    lumat_tree *tree; /* NULL if there is no such file. */
    const lumat_tree_entry *entry;
} located;

typedef struct tier_name {
    located winner;
    located elsewhere; /* The winner among files that lie outside this run's output. */
} tier_name;

typedef struct tier {
    lumat_source_kind kind;
    bool is_earlier_output; /* It has only lumat's own files, from where this run writes. */
    tier_name *names;
    size_t count, capacity;
    index_map by_name; /* Server media goes by the exact name, and a pack by its stem. */
    lumat_tree *tree;  /* Of a pack. */
    uint64_t max_memory;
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
    file_identity *outputs;
    size_t output_count, output_capacity;
    lumat_completer *complete;
    void *complete_user;
    mutex sorting;
    struct known_name *sorted; /* Made for the first suggestion. */
    size_t sorted_count;
};

/* Whether Luanti would take a texture from this file. */
bool lumat_is_offered(lumat_source_kind kind, located file);
/* The path of an image that ranks last as lumat's earlier output, or NULL if none does. */
const char *lumat_earlier_image(const lumat_sources *sources);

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
