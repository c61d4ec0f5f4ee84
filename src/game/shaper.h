/* What a shaper has made and read so far. */
#ifndef LUMAT_GAME_SHAPER_H
#define LUMAT_GAME_SHAPER_H

#include "game/game.h"
#include "mesh/draw.h"

#include <lumat/shape.h>

typedef struct model_file {
    lumat_tree *tree;
    const lumat_tree_entry *entry;
    const lumat_mesh *mesh;
    const char *fault; /* Neither is set until the file is wanted. */
} model_file;

typedef struct baked_palette {
    lumat_material *material; /* NULL if there is no image. */
    const char *fault;        /* Its first error, or NULL. */
} baked_palette;

struct lumat_shaper {
    lumat_shaper_options options;
    void **blocks;
    size_t block_count, block_capacity;
    lumat_mesh **meshes;
    size_t mesh_count, mesh_capacity;
    model_file *models;
    size_t model_count, model_capacity;
    baked_palette *palettes;
    size_t palette_count, palette_capacity;
    index_map meshes_by_key, models_by_name, palettes_by_expression;
    size_t errors;
};

/* Takes over a block from malloc(), and returns it. NULL if it is NULL, or memory runs out. */
void *lumat_shaper_keep(lumat_shaper *s, void *block);

/* These give LUMAT_OK, LUMAT_NO_MEMORY, or another status once they have reported the node. */

lumat_status lumat_shaper_model(lumat_shaper *s, const lumat_item *node, const lumat_mesh **out);
/* An empty image for a node that uses no palette. */
lumat_status lumat_shaper_palette(lumat_shaper *s, const lumat_item *node, lumat_image *out);
/* Draws the form, unless an equal one has been drawn. */
lumat_status lumat_shaper_mesh(lumat_shaper *s, const lumat_item *node, const draw_type *type,
                               const node_form *form, const lumat_mesh **out);

/* A part's overlay, as a mesh of its own. NULL when memory runs out. */
const lumat_mesh *lumat_shaper_lifted(lumat_shaper *s, const lumat_mesh_part *part,
                                      bool both_sides);

#endif
