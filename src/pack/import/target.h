/* What a scanned game expects of each of its textures. */
#ifndef LUMAT_PACK_IMPORT_TARGET_H
#define LUMAT_PACK_IMPORT_TARGET_H

#include "store/sources.h"

#include <lumat/game.h>

typedef struct game_texture {
    char *stem;
    located file;       /* The game's own, if it is known. */
    const char *mod;    /* The one that has it, or else the first to show it; or NULL. */
    bool outranks_mods; /* Its folder wins over every mod's. */
    bool is_shown;      /* By a definition. Code may use any file. */
    bool is_on_node, is_tinted;
    bool is_skin; /* A model's texture. */
    bool is_cut;  /* It must keep its number of frames. */
    bool is_palette;
    const lumat_tile *animated; /* The first tile that animates it, or NULL. */
} game_texture;

/* A texture in an expression that has pixel offsets or a group. */
typedef struct placement {
    const char *expression;
    size_t texture;
} placement;

/* All zero is no game. */
typedef struct game_target {
    game_texture *textures;
    size_t count, capacity;
    index_map by_stem;
    index_map by_rest; /* Of those named MOD_REST. */
    struct layering {
        size_t under, over;
    } * layerings; /* Textures drawn on one another. */
    size_t layering_count, layering_capacity;
    placement *placements; /* Those of one expression lie together. */
    size_t placement_count, placement_capacity;
} game_target;

/* `sources` may be NULL. False when memory runs out; free the target either way. */
bool lumat_target_read(game_target *target, const lumat_game *game, lumat_sources *sources);
void lumat_target_free(game_target *target);
/* NULL if the game neither has nor shows such a texture. */
const game_texture *lumat_target_find(const game_target *target, const char *stem);
/* The only texture that is named for a mod and then `rest`, or NULL. */
const game_texture *lumat_target_guess(const game_target *target, const char *rest);
/* What is known, with no scan, of a name from the built-in table; or NULL. */
const game_texture *lumat_minetest_game_texture(const char *stem);

#endif
