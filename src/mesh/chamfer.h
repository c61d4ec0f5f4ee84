/* One face of the unit cube, with its half of each chamfered edge. */
#ifndef LUMAT_MESH_CHAMFER_H
#define LUMAT_MESH_CHAMFER_H

#include "mesh/space.h"

#include <lumat/node.h>

enum {
    CHAMFER_STEPS = 3, /* In the half of a curved edge that belongs to one face. */
    MOST_CHAMFER_CORNERS = (2 * CHAMFER_STEPS + 1) * (2 * CHAMFER_STEPS + 1) * 6
};

typedef struct chamfer {
    double width; /* From 0 to 0.5. */
    lumat_profile profile;
} chamfer;

/* In the face's own frame: x to the tile's right, y to its top, z outwards. */
typedef struct chamfer_corner {
    vector position, normal;
    vector flat; /* The point of a plain face whose texel it shows. */
} chamfer_corner;

/* Three corners to a triangle, anticlockwise from outside. */
typedef struct chamfer_face {
    chamfer_corner corners[MOST_CHAMFER_CORNERS];
    size_t count;
} chamfer_face;

void lumat_chamfer_face(chamfer edge, chamfer_face *out);

#endif
