/* What a game says about each image file: who draws it, and how. */
#ifndef LUMAT_GAME_DERIVE_FACTS_H
#define LUMAT_GAME_DERIVE_FACTS_H

#include "base/support.h"
#include "derive/arena.h"

#include <lumat/derive.h>
#include <lumat/game.h>

typedef struct file_role {
    const char *name;
    lumat_art_use use; /* Unknown if it is only ever a mask or a palette. */
    bool on_node;      /* A placed node shows it, so those that have it as an icon do not count. */
    bool is_cut;       /* An expression takes a piece of it, which may be a frame. */
    const lumat_tile *animated;
    lumat_node_facts *nodes;
    size_t node_count, node_capacity;
} file_role;

/* Start it as {0}. */
typedef struct file_roles {
    file_role *items;
    size_t count, capacity;
    index_map by_name;
    arena memory;
} file_roles;

/* False when memory runs out. Free the result either way. */
bool lumat_gather_roles(const lumat_game *game, file_roles *out);
void lumat_free_roles(file_roles *roles);
/* NULL if no expression of the game names the file. */
const file_role *lumat_role_of(const file_roles *roles, const char *name);
/* Sets the art's nodes, use and frames. Its albedo is already set. */
void lumat_apply_role(const file_role *role, lumat_art *art);

#endif
