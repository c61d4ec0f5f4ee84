/* Makes _n and _s for art that has none, from its texels, what is known of its nodes, and rules.
 * Part of lumat::core: it opens no files and has no global state, and the same input gives the same
 * bytes. docs/rules.md describes the rules. */
#ifndef LUMAT_DERIVE_H
#define LUMAT_DERIVE_H

#include <lumat/lumat.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rules */

typedef struct lumat_rules lumat_rules; /* Once all are added, threads may share them. */

enum { LUMAT_MAX_RULES_BYTES = 1 << 20 };

/* The built-in rules, then those that lumat ships for `game`, if it has any. That is a game's id,
 * such as "minetest_game", or NULL. */
LUMAT_API lumat_status lumat_rules_create(const char *game, lumat_rules **out);
/* Adds untrusted text, which is copied, after the rules so far. If a line is wrong it adds none,
 * gives LUMAT_BAD_INPUT, and reports each with `name` as the file, the bytes at fault and, where it
 * has one, what to write in their place. `report` may be NULL. */
LUMAT_API lumat_status lumat_rules_add(lumat_rules *rules, const char *name, const char *text,
                                       size_t size, const lumat_reporter *report);
/* NULL is allowed. */
LUMAT_API void lumat_rules_destroy(lumat_rules *rules);

/* Where a diagnostic's offset lies in a text of rules. This struct never grows. */
typedef struct lumat_line {
    size_t number;         /* From 1. */
    size_t offset, length; /* The line's bytes, without its ending or a byte order mark. */
} lumat_line;

LUMAT_API lumat_line lumat_rules_line(const char *text, size_t size, size_t offset);

/* Later versions only append fields. */
typedef struct lumat_rule {
    const char *file; /* The name that it was added under. */
    size_t line;
    const char *selector; /* As written. */
    bool built_in;        /* It came from lumat_rules_create(). */
    size_t index;         /* For lumat_rules_at(). */
} lumat_rule;

/* In order; NULL past the last. Valid until more are added. */
LUMAT_API const lumat_rule *lumat_rules_at(const lumat_rules *rules, size_t index);
/* The text of the built-in rules or, with a game's id, of that game's; NULL if it has none. */
LUMAT_API const char *lumat_builtin_rules(const char *game);
/* The values of `class=`, and the keys of a rule. NULL past the last. */
LUMAT_API const char *lumat_class_name(size_t index);
LUMAT_API const char *lumat_rule_key(size_t index);

/* Art */

/* A node or item that draws a texture. Any pointer may be NULL. This struct never grows. */
typedef struct lumat_node_facts {
    const char *name;
    const char *drawtype;             /* NULL for an item or entity, whose light says nothing. */
    const char *footstep, *dig, *dug; /* The names of its sounds. */
    const char *const *groups;        /* Those whose rating is not 0. */
    size_t group_count;
    uint32_t light_source;
} lumat_node_facts;

typedef enum lumat_art_use {
    LUMAT_USE_UNKNOWN, /* Judged from the texels and the rules. */
    LUMAT_USE_TILE,    /* Its edges meet, so its relief wraps. */
    LUMAT_USE_OVERLAY, /* A tile that is only ever drawn over another. */
    LUMAT_USE_SPRITE,  /* A plant or an item. */
    LUMAT_USE_SKIN     /* A model's texture. */
} lumat_art_use;

/* The channels of the companions. */
enum {
    LUMAT_CHANNEL_NORMAL = 1, /* Red and green of _n. */
    LUMAT_CHANNEL_OCCLUSION = 2,
    LUMAT_CHANNEL_HEIGHT = 4,
    LUMAT_CHANNEL_SMOOTHNESS = 8,
    LUMAT_CHANNEL_METAL = 16,    /* Green of _s, which is also F0. */
    LUMAT_CHANNEL_POROSITY = 32, /* Blue of _s, which is also scattering. */
    LUMAT_CHANNEL_EMISSION = 64
};

enum { LUMAT_LEAST_DETAIL = 32, LUMAT_DEFAULT_DETAIL = 128, LUMAT_MOST_DETAIL = 512 };

/* Only `albedo` is needed. Zero selects the default. Later versions only append fields. */
typedef struct lumat_art {
    size_t struct_size;
    const char *name; /* The file's, such as "default_stone.png". */
    lumat_image albedo;
    const lumat_node_facts *nodes; /* All that draw it, in any order. */
    size_t node_count;
    lumat_art_use use;
    lumat_frames
        frames; /* By default, art of two or more squares, one below another, is a strip. */
    /* What an artist painted: `painted_channels` are taken from these _n and _s, of any size, and
     * the rest are derived. Normals and occlusion follow a painted height. */
    lumat_image painted[LUMAT_PLANE_COUNT];
    uint32_t painted_channels;
    uint32_t skip; /* Bit (1 << plane) for each companion that is not wanted. */
    /* Texels of _n across a node of pixel art, from 32 to 512. More makes chamfers thinner. */
    uint32_t detail;
    uint64_t max_memory; /* By default, LUMAT_DEFAULT_MAX_MEMORY. */
} lumat_art;

/* Deriving */

typedef enum lumat_relief {
    LUMAT_RELIEF_NONE,
    LUMAT_RELIEF_STEPS, /* Flat texels with a chamfer between them. */
    LUMAT_RELIEF_SMOOTH
} lumat_relief;

/* Why a key has its value. This struct never grows. */
typedef struct lumat_reason {
    const char *key, *value; /* As in a rule: "smoothness", "0.3". */
    const char *where;       /* The texels that it is limited to, or NULL. */
    const lumat_rule *rule;  /* The line that decided it, or NULL. */
    const char *fact;        /* What that line matched, or what decided without one, in words. */
} lumat_reason;

/* Later versions only append fields. It points into the rules, which must outlive it. */
typedef struct lumat_derived {
    /* Each is a whole multiple of the albedo's size. `rgba` is NULL for the albedo, for a plane
     * that was skipped, and for both if the class is "none". */
    lumat_image planes[LUMAT_PLANE_COUNT];
    const char *class_name;
    lumat_relief relief;
    bool wraps;
    lumat_frames frames;
    /* With steps, for a renderer that draws the chamfers itself; else NULL. One byte for each of
     * the albedo's texels, as in _n's alpha: 255 is the surface, and 0 a quarter of a node below.
     * They are there even if _n is skipped. */
    const uint8_t *heights;
    uint32_t grid; /* Albedo texels across one of the art's own: more than 1 if it was enlarged. */
    float chamfer; /* The width of the slope between two texels, half on each, in nodes. */
    float depth;   /* Of the lowest texel, in nodes. */
    const lumat_reason *reasons; /* The class comes first. */
    size_t reason_count;
    const size_t *matched; /* The index of each rule that selected any of it, won or not. */
    size_t matched_count;
} lumat_derived;

/* On failure *out is NULL. */
LUMAT_API lumat_status lumat_derive(const lumat_rules *rules, const lumat_art *art,
                                    lumat_derived **out);
/* Takes a plane's texels out of the result, for you to free(). */
LUMAT_API uint8_t *lumat_derived_take(lumat_derived *derived, lumat_plane plane);
/* NULL is allowed. */
LUMAT_API void lumat_derived_free(lumat_derived *derived);

#ifdef __cplusplus
}
#endif
#endif
