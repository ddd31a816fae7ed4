#include "base/transform.h"

affine transform_matrix(const transform *of)
{
    affine matrix = affine_from(of->rotation, of->translation);
    matrix.x = v3_scale(matrix.x, of->scale.x);
    matrix.y = v3_scale(matrix.y, of->scale.y);
    matrix.z = v3_scale(matrix.z, of->scale.z);
    return matrix;
}

transform transform_from_matrix(const affine *matrix)
{
    float handed = v3_dot(v3_cross(matrix->x, matrix->y), matrix->z) < 0 ? -1.0f : 1.0f;
    vec3 y = v3_unit(matrix->y);
    vec3 x = v3_unit_or(v3_across(v3_scale(matrix->x, handed), y), v3_perpendicular(y));
    return (transform){matrix->origin, quat_unit(quat_from_axes(x, y, v3_cross(x, y))),
                       v3(handed * v3_length(matrix->x), v3_length(matrix->y), v3_length(matrix->z))};
}
