/* A game's nodes as Luanti draws them: each one's triangles and materials, and their export. */
#ifndef LUMAT_SHAPE_H
#define LUMAT_SHAPE_H

#include <lumat/game.h>
#include <lumat/gltf.h>
#include <lumat/mesh.h>
#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One texture of a surface. This struct never grows. */
typedef struct lumat_shape_layer {
    const char *expression; /* NULL for an overlay that is absent. */
    const lumat_tile *tile; /* For its animation. UVs span one frame. */
    lumat_colour tint;      /* White if it has none. */
    lumat_alpha_mode alpha; /* Never LUMAT_ALPHA_AUTO. A mask cuts at one half. */
    bool clamp_u, clamp_v;  /* If not, the texture repeats. */
} lumat_shape_layer;

/* This struct never grows. */
typedef struct lumat_surface {
    const lumat_mesh_part *part; /* Its `tile` is a lumat_slot. */
    lumat_shape_layer layers[2]; /* The tile, then its overlay on the same triangles. */
    bool double_sided;
} lumat_surface;

/* A node alone in air. Later versions only append fields. */
typedef struct lumat_shape {
    const lumat_item *node;
    const lumat_mesh *mesh;        /* Nodes of the same shape have the same pointer. */
    const lumat_surface *surfaces; /* One for each part; none if the node is invisible. */
    size_t surface_count;
    uint8_t param2;
    bool is_cube;     /* It has lumat_mesh_cube()'s shape, perhaps scaled. */
    bool is_stand_in; /* Its own shape is unknown or unreadable, so it is shown as a cube. */
} lumat_shape;

/* Makes shapes and owns them. It reads each model and palette once. One thread at a time may use
 * it; any number may read its shapes. */
typedef struct lumat_shaper lumat_shaper;

/* All of these must outlive the shaper. Later versions only append fields. */
typedef struct lumat_shaper_options {
    size_t struct_size;
    const lumat_game *game;
    lumat_sources *sources;       /* Their server media hold the model files. */
    lumat_context *context;       /* Bakes the palettes. */
    const lumat_reporter *report; /* May be NULL. */
    bool lenient; /* A bad mesh or palette is only a warning, and the palette is used. */
} lumat_shaper_options;

LUMAT_API lumat_status lumat_shaper_create(const lumat_shaper_options *options, lumat_shaper **out);
/* NULL is allowed. */
LUMAT_API void lumat_shaper_destroy(lumat_shaper *shaper);
/* Turned, levelled and tinted by `param2`, with its chamfer. A model that is missing or unreadable
 * is reported as "bad-mesh", and a cube stands in. A palette with an error is reported as
 * "bad-palette" and gives LUMAT_NO_IMAGE, after which other nodes can still be made. */
LUMAT_API lumat_status lumat_node_shape(lumat_shaper *shaper, const lumat_item *node,
                                        uint8_t param2, const lumat_shape **out,
                                        lumat_error *error);

/* The shaper owns it. This struct never grows. */
typedef struct lumat_shape_list {
    const lumat_shape *const *items;
    size_t count;
    size_t errors; /* Nodes that an error left out, or made a cube. */
} lumat_shape_list;

/* The shapes of those items that are visible nodes, in order. `param2` has a value for each item.
 * Notes name the nodes that are "invisible", and those that are "not-a-cube" but shown as one. */
LUMAT_API lumat_status lumat_node_shapes(lumat_shaper *shaper, const lumat_item *const *items,
                                         const uint8_t *param2, size_t count, lumat_shape_list *out,
                                         lumat_error *error);

/* Export */

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_node_export {
    size_t struct_size;
    const lumat_game *game;
    const lumat_item *const *nodes; /* If NULL, all of the game's. Other items are skipped. */
    size_t node_count;
    uint8_t param2;
    uint32_t frame; /* Of each animation, counting round again past its last. */
    /* The context and sources, and how to write. Its materials and objects are not used. */
    const lumat_export *settings;
    /* Runs before any material is baked, with the settings' `user`, and may be NULL. It gets the
     * materials that their `report` and `done` count in, and the first node to use each. */
    void (*planned)(void *user, const lumat_export_material *materials,
                    const lumat_item *const *users, size_t count);
} lumat_node_export;

/* This struct never grows. */
typedef struct lumat_node_totals {
    size_t nodes;  /* Those that have triangles. */
    size_t shapes; /* The different meshes among them. */
    size_t errors; /* Nodes that an error left out, or made a cube. */
} lumat_node_totals;

/* Writes the .glb or .gltf `name`, with a glTF node for each visible node. Equal materials, meshes
 * and vertices are stored once. If no node is visible, that is LUMAT_NO_IMAGE. The options'
 * reporter also gets what a shaper reports. `totals` may be NULL. */
LUMAT_API lumat_status lumat_export_nodes(const lumat_node_export *what, lumat_sink *sink,
                                          const char *name, const lumat_gltf_options *options,
                                          lumat_node_totals *totals, lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
