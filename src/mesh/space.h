/* Points, directions and the transforms between them. */
#ifndef LUMAT_MESH_SPACE_H
#define LUMAT_MESH_SPACE_H

#include <math.h>
#include <stdbool.h>

typedef struct vector {
    double x, y, z;
} vector;

/* Where the three axes and the origin go. */
typedef struct transform {
    vector x, y, z, shift;
} transform;

#define NO_TRANSFORM ((transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline vector vector_of(const float numbers[3])
{
    return (vector){numbers[0], numbers[1], numbers[2]};
}

static inline vector vector_sum(vector a, vector b)
{
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector vector_between(vector from, vector to)
{
    return (vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline vector vector_times(vector a, double factor)
{
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vector_dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector vector_cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero if it has no direction. */
static inline vector vector_unit(vector a)
{
    double length = sqrt(vector_dot(a, a));
    return length > 1e-100 && isfinite(length) ? (vector){a.x / length, a.y / length, a.z / length}
                                               : (vector){0, 0, 0};
}

/* From Luanti's axes to glTF's, or back. */
static inline vector other_hand(vector a)
{
    return (vector){a.x, a.y, -a.z};
}

static inline vector transform_direction(const transform *t, vector a)
{
    return vector_sum(vector_sum(vector_times(t->x, a.x), vector_times(t->y, a.y)),
                      vector_times(t->z, a.z));
}

static inline vector transform_point(const transform *t, vector a)
{
    return vector_sum(transform_direction(t, a), t->shift);
}

/* It stays on the side from which the transformed corners run the same way round. */
static inline vector transform_normal(const transform *t, vector a)
{
    const transform areas = {
        vector_cross(t->y, t->z), vector_cross(t->z, t->x), vector_cross(t->x, t->y), {0, 0, 0}};
    return transform_direction(&areas, a);
}

/* Only for a pure rotation. */
static inline vector transform_back(const transform *t, vector a)
{
    return (vector){vector_dot(a, t->x), vector_dot(a, t->y), vector_dot(a, t->z)};
}

static inline transform transform_then(transform first, transform second)
{
    return (transform){transform_direction(&second, first.x), transform_direction(&second, first.y),
                       transform_direction(&second, first.z),
                       transform_point(&second, first.shift)};
}

static inline transform transform_scale(double factor)
{
    return (transform){{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}, {0, 0, 0}};
}

static inline transform transform_shift(vector by)
{
    transform t = NO_TRANSFORM;
    t.shift = by;
    return t;
}

/* About Y, taking +X towards +Z. Quarter turns are exact. */
transform lumat_yaw(double degrees);
/* Sixteen numbers, with the translation in the 13th to 15th. */
transform lumat_transform_of_matrix(const double matrix[16]);
/* Scales, then turns by the quaternion x, y, z, w, then shifts. */
transform lumat_transform_of_parts(const double scale[3], const double quaternion[4],
                                   const double shift[3]);

#endif
