/* The few operations of GLSL that the renderer needs, for directions and colours alike. */
#ifndef LUMAT_PREVIEW_VECTOR_H
#define LUMAT_PREVIEW_VECTOR_H

#include "core/basics.h"

#include <math.h>

#define PI 3.14159265F

typedef struct vec3 {
    float x, y, z;
} vec3;

/* Three axes, such as a tile's U, V and normal. */
typedef struct basis {
    vec3 x, y, z;
} basis;

static inline vec3 splat(float value)
{
    return (vec3){value, value, value};
}

static inline vec3 vec3_of(const float values[3])
{
    return (vec3){values[0], values[1], values[2]};
}

static inline vec3 add(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 times(vec3 a, vec3 b)
{
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline vec3 scaled(vec3 a, float factor)
{
    return times(a, splat(factor));
}

static inline vec3 add_scaled(vec3 a, vec3 b, float factor)
{
    return add(a, scaled(b, factor));
}

static inline vec3 mix(vec3 a, vec3 b, float t)
{
    return add_scaled(scaled(a, 1 - t), b, t);
}

static inline float dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vec3 normalised(vec3 a)
{
    float length = sqrtf(dot(a, a));
    return scaled(a, 1 / MAX(length, 1e-6F));
}

static inline vec3 out_of(const basis *axes, vec3 a)
{
    return add_scaled(add_scaled(scaled(axes->x, a.x), axes->y, a.y), axes->z, a.z);
}

static inline vec3 into(const basis *axes, vec3 a)
{
    return (vec3){dot(a, axes->x), dot(a, axes->y), dot(a, axes->z)};
}

static inline float saturate(float value)
{
    float raised = MAX(value, 0.0F);
    return MIN(raised, 1.0F);
}

static inline float smoothstep(float from, float to, float value)
{
    float t = saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

#endif
