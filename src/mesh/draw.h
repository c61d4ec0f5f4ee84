/* Luanti's draw types: the triangles of a node that is alone in air. */
#ifndef LUMAT_MESH_DRAW_H
#define LUMAT_MESH_DRAW_H

#include "mesh/builder.h"
#include "mesh/chamfer.h"

/* A node's tiles are numbered from 0, and its special tiles from FIRST_SPECIAL_TILE. */
enum { NODE_TILES = 6, FIRST_SPECIAL_TILE = 12 };

typedef enum param2_kind {
    PARAM2_OTHER,
    PARAM2_FACEDIR,
    PARAM2_4DIR,
    PARAM2_WALLMOUNTED,
    PARAM2_DEGROTATE,
    PARAM2_LEVELED,
    PARAM2_MESHOPTIONS,
    PARAM2_LIQUID_LEVEL
} param2_kind;

/* The side that a node is attached to. The last two are given a quarter turn. */
enum { WALL_CEILING, WALL_FLOOR, WALL_FIRST_SIDE, WALL_TURNED_CEILING = 6, WALL_TURNED_FLOOR };

/* What param2 says. */
typedef struct node_pose {
    param2_kind kind;
    unsigned param2;
    unsigned facing; /* One of the 24 rotations. */
    unsigned wall;
    double degrees;
} node_pose;

node_pose lumat_pose(const char *paramtype2, uint8_t param2);
transform lumat_facing(unsigned facing);
/* Takes +X to the side that `wall` names, which must be one of the four. */
transform lumat_yaw_to_wall(unsigned wall);

/* All that decides a node's triangles. */
typedef struct node_form {
    node_pose pose;
    double scale; /* 1 for a draw type that ignores visual_scale. */
    uint32_t spans[FIRST_SPECIAL_TILE +
                   1]; /* The nodes that each tile spans, if it is aligned to the world. */
    chamfer chamfer;   /* Of a cube. */
    const lumat_node_box *boxes; /* NULL is a regular box. */
    unsigned level;              /* Of a leveled box whose param2 gives none. */
    const lumat_mesh *model;
} node_form;

typedef void draw_function(mesh_builder *b, const node_form *form);

typedef enum back_faces { BACKS_NEVER, BACKS_CULLED, BACKS_DRAWN, BACKS_ALWAYS } back_faces;

enum {
    DRAWN_SCALED = 1,     /* By visual_scale. */
    DRAWN_AS_CUBE = 2,    /* It can have a chamfer. */
    DRAWN_FROM_BOXES = 4, /* It needs the node's boxes. */
    DRAWN_FROM_MODEL = 8,
    DRAWN_CLAMPED = 16,   /* By default its tiles do not repeat. */
    DRAWN_WITH_PLANT = 32 /* Its special tile has a plant's defaults. */
};

typedef struct draw_type {
    char name[28];
    draw_function *draw;
    back_faces backs;
    unsigned traits;
} draw_type;

/* NULL for airlike, and for a name that Luanti does not have. */
const draw_type *lumat_draw_type(const char *name);

/* boxes.c */
draw_function lumat_draw_cube, lumat_draw_glass, lumat_draw_framed_glass, lumat_draw_fence,
    lumat_draw_node_box, lumat_draw_film;
/* quads.c */
draw_function lumat_draw_plant, lumat_draw_rooted, lumat_draw_fire, lumat_draw_torch,
    lumat_draw_sign, lumat_draw_rail;

#endif
