/* The one shape that has no triangles. Mercator's projection keeps its texels square, so a normal
 * map means what it does on a face. */
#include "preview/scene.h"

bool lumat_meet_sphere(vec3 eye, vec3 ray, float side, hit *out)
{
    static const uint32_t sides[] = {5, 2, 4, 3};
    float per_square = 1 / dot(ray, ray);
    vec3 nearest = add_scaled(eye, ray, -dot(eye, ray) * per_square);
    float inside = SPHERE_RADIUS * SPHERE_RADIUS - dot(nearest, nearest);
    if (inside <= 0)
        return false;
    vec3 n = scaled(add_scaled(nearest, ray, side * sqrtf(inside * per_square)), 1 / SPHERE_RADIUS);
    float across = sqrtf(MAX(n.x * n.x + n.z * n.z, 1e-8F));
    float turn = atan2f(n.x, -n.z) * (2 / PI) + 4.5F;
    vec3 u = scaled((vec3){-n.z, 0, n.x}, 1 / across);
    uint32_t face = sides[(int)turn % 4];
    *out = (hit){.surface = face,
                 .facet = 2 * face + (side > 0),
                 .frame = {u, {u.z * n.y, -across, -u.x * n.y}, scaled(n, -side)},
                 .u = turn,
                 .v = 0.5F - copysignf(logf((1 + fabsf(n.y)) / across), n.y) * (2 / PI),
                 .deep_u = 1,
                 .deep_v = 1};
    return true;
}
