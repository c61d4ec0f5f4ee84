/* Triangles: the cube, and model files as Luanti reads them.
 *
 * Everything is in glTF's space, which is Luanti's with Z negated: right-handed, Y up, a node's
 * front facing +Z, and one unit to a node. Corners run anticlockwise from the front. */
#ifndef LUMAT_MESH_H
#define LUMAT_MESH_H

#include <lumat/media.h>
#include <lumat/node.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Triangles that show one tile. UV (0, 0) is the image's top left, and UVs may leave 0 to 1.
 * Normals and tangents have unit length. A tangent runs along +U, and its fourth number is the
 * sign that makes cross(normal, tangent) point to the image's top. This struct never grows. */
typedef struct lumat_mesh_part {
    const float *positions, *normals, *tangents, *uvs; /* 3, 3, 4 and 2 numbers a vertex. */
    size_t vertex_count;
    const uint32_t *indices; /* Three to a triangle, and at least one triangle. */
    size_t index_count;
    uint32_t tile; /* From 0. A cube's are top, bottom, right, left, back and front. */
} lumat_mesh_part;

/* Immutable, so threads may share one. Later versions only append fields. */
typedef struct lumat_mesh {
    const lumat_mesh_part *parts; /* In the order of their tiles. A cube has one for each face. */
    size_t part_count;
    float low[3], high[3]; /* The corners of the box that holds it. */
} lumat_mesh;

/* NULL is allowed. */
LUMAT_API void lumat_mesh_free(lumat_mesh *mesh);

/* The cube */

/* The directions of a tile's right and top, and the face's normal. This struct never grows. */
typedef struct lumat_face {
    float right[3], up[3], out[3];
} lumat_face;

/* For a tile from 0 to 5; else NULL. */
LUMAT_API const lumat_face *lumat_cube_face(uint32_t tile);
/* Six parts, from -0.5 to 0.5. `chamfer` is the width of the edge, from 0 to 0.5. Each face takes
 * half of each edge around it, and its whole tile is spread over all of that. */
LUMAT_API lumat_status lumat_mesh_cube(double chamfer, lumat_profile profile, lumat_mesh **out);

/* Model files */

enum { LUMAT_MAX_MODEL_BYTES = 16700000 /* A server sends no larger file. */ };
enum { LUMAT_MAX_MODEL_TRIANGLES = 500000 };

/* Whether a name ends in .obj, .b3d, .x, .gltf or .glb, in either case. */
LUMAT_API bool lumat_is_model_name(const char *name);
/* Reads untrusted bytes, in the format that `name` ends in, at rest and at a node's scale. Tiles
 * count as an entity's textures do, past six. A model that Luanti would refuse, or that has no
 * triangle, is LUMAT_BAD_INPUT, and one past the limits is LUMAT_OVER_LIMIT. */
LUMAT_API lumat_status lumat_mesh_read(const char *name, const uint8_t *data, size_t size,
                                       lumat_mesh **out, lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
