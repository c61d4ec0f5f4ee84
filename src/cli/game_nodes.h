/* Nodes as cubes, for export and preview. */
#ifndef LUMAT_CLI_GAME_NODES_H
#define LUMAT_CLI_GAME_NODES_H

#include "cli/exporting.h"
#include "cli/game_options.h"

#include <lumat/preview.h>
#include <lumat/shape.h>

typedef struct cli_shapes {
    const lumat_shape *const *items;
    size_t count;
    bool incomplete; /* An error left a node out, or made it a cube. */
    lumat_shaper *shaper;
    lumat_reporter reporter;
} cli_shapes;

/* Prints what a shaper reports. */
lumat_reporter cli_shape_reporter(const cli_session *session);
/* The visible nodes that --nodes names, or all of them. Without --param2, each takes what `pose`
 * gives, or 0 if that is NULL. Returns an exit code; free the shapes in any case. */
int cli_gather_shapes(const cli_session *session, uint8_t (*pose)(const lumat_item *node),
                      cli_shapes *out);
void cli_free_shapes(cli_shapes *shapes);

enum { CLI_NODE_LAYERS = 2 * LUMAT_FACE_COUNT };

typedef struct cli_node_layer {
    const char *expression; /* NULL if the layer is absent. */
    const lumat_tile *tile;
    lumat_colour tint;
    lumat_alpha_mode alpha;
} cli_node_layer;

typedef struct cli_node {
    const lumat_item *item;
    bool is_cube;                           /* In the game too. */
    cli_node_layer layers[CLI_NODE_LAYERS]; /* By lumat_slot: the faces, then their overlays. */
} cli_node;

typedef struct cli_nodes {
    cli_node *items;
    size_t count;
    uint8_t param2;
    bool incomplete;   /* A node was left out for an error in its palette. */
    cli_paths strings; /* What the layers and their users own. */
} cli_nodes;

/* The visible nodes that --nodes names, or all of them, tinted for --param2. It says which are not
 * cubes. Returns an exit code; free the nodes in any case. */
int cli_gather_nodes(const cli_session *session, cli_nodes *out);
/* Takes over a new string. */
const char *cli_keep_string(cli_nodes *nodes, char *text);
void cli_free_nodes(cli_nodes *nodes);

/* game_export.c and game_preview.c. These return an exit code. */
int cli_preview_nodes(const cli_session *session, const lumat_preview_options *look,
                      const char *path);

#endif
