/* A node's cube, with its chamfer, as triangles. */
#ifndef LUMAT_GAME_CUBE_H
#define LUMAT_GAME_CUBE_H

#include <lumat/game.h>

enum {
    CHAMFER_STEPS = 3, /* In the half of a curved edge that belongs to one face. */
    MOST_FACE_INDICES = (2 * CHAMFER_STEPS + 1) * (2 * CHAMFER_STEPS + 1) * 6
};

/* In glTF's space, which is Luanti's with Z negated: the front faces +Z, and no tile is mirrored.
 */
typedef struct cube_face {
    float positions[MOST_FACE_INDICES][3], normals[MOST_FACE_INDICES][3];
    float tangents[MOST_FACE_INDICES][4], uvs[MOST_FACE_INDICES][2];
    uint32_t indices[MOST_FACE_INDICES];
    size_t vertex_count, index_count;
} cube_face;

typedef struct cube_shape {
    double side;    /* The cube is centred on the origin. */
    double chamfer; /* As a share of the side, from 0 to 0.5. */
    lumat_profile profile;
} cube_shape;

/* The face takes half of each edge around it, and its whole tile is spread over all of that. */
void lumat_chamfered_face(cube_shape shape, lumat_slot face, cube_face *out);

#endif
