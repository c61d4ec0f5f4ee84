/* Where the viewer stands, and the shadow that they see on the ground. */
#include "preview/scene.h"

view lumat_view_of(const lumat_preview_options *options)
{
    float yaw = options->turn[0] * PI / 180;
    float pitch = options->turn[1] * PI / 180;
    view v = {{{cosf(yaw), 0, sinf(yaw)},
               {-sinf(yaw) * sinf(pitch), cosf(pitch), cosf(yaw) * sinf(pitch)},
               {sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)}},
              .extent = 1,
              .tile_pixels = 0.65F};
    v.eye = scaled(v.camera.z, EYE_DISTANCE);
    if (options->shape == LUMAT_PREVIEW_CUBE) {
        /* The nearest corner looms, so the viewer moves towards it to centre the outline. */
        v.eye = add_scaled(v.eye, v.camera.y, -0.2F * sinf(pitch) * cosf(pitch));
        v.extent = 0.93F;
    } else if (options->shape == LUMAT_PREVIEW_PLANE) {
        /* The viewer steps back as the plane turns, to keep its corners in the picture. */
        v.extent = 0.5F + 0.2F * saturate((fabsf(options->turn[0]) + fabsf(options->turn[1])) / 40);
        v.tile_pixels = 1;
    }
    return v;
}

float lumat_ground_shadow(const view *from, const shadow *cast, vec3 ray)
{
    if (cast->reach == 0 || ray.y >= 0 || from->eye.y <= cast->centre.y)
        return 0;
    vec3 point = add_scaled(from->eye, ray, (cast->centre.y - from->eye.y) / ray.y);
    float x = MAX(fabsf(point.x - cast->centre.x) - cast->half.x, 0.0F);
    float z = MAX(fabsf(point.z - cast->centre.z) - cast->half.z, 0.0F);
    if (x >= cast->reach || z >= cast->reach)
        return 0;
    float near = 1 - smoothstep(0, cast->reach, sqrtf(x * x + z * z));
    return 0.6F * near * near;
}
