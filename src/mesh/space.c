#include "mesh/space.h"

transform lumat_yaw(double degrees)
{
    double sine = sin(degrees * M_PI / 180);
    double cosine = cos(degrees * M_PI / 180);
    if (fmod(degrees, 90) == 0) {
        sine = round(sine);
        cosine = round(cosine);
    }
    return (transform){{cosine, 0, sine}, {0, 1, 0}, {-sine, 0, cosine}, {0, 0, 0}};
}

transform lumat_transform_of_matrix(const double matrix[16])
{
    const double *m = matrix;
    return (transform){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

transform lumat_transform_of_parts(const double scale[3], const double quaternion[4],
                                   const double shift[3])
{
    const vector axis = {quaternion[0], quaternion[1], quaternion[2]};
    double w = quaternion[3];
    double square = vector_dot(axis, axis) + w * w;
    vector axes[3] = {{scale[0], 0, 0}, {0, scale[1], 0}, {0, 0, scale[2]}};
    for (int i = 0; i < 3 && square > 0; i++) {
        vector across = vector_times(vector_cross(axis, axes[i]), 2 / square);
        axes[i] =
            vector_sum(axes[i], vector_sum(vector_times(across, w), vector_cross(axis, across)));
    }
    return (transform){axes[0], axes[1], axes[2], {shift[0], shift[1], shift[2]}};
}
