#include "film/camera.h"

#include <stddef.h>

camera camera_facing(float yaw_degrees, float pitch_degrees, float degrees, float aspect)
{
    quat turn = quat_mul(quat_about(AXIS_Y, yaw_degrees * DEGREE), quat_about(AXIS_X, -pitch_degrees * DEGREE));
    float spread = sine(degrees * DEGREE / 2) / cosine(degrees * DEGREE / 2);
    return (camera){affine_from(turn, v3(0, 0, 0)), {spread * aspect, spread}};
}

void camera_fit(camera *lens, const vec3 *points, uint32_t count, vec2 share)
{
    /* Push each of the four planes of the view in until it touches a point. */
    vec2 slope = {lens->spread.x * share.x, lens->spread.y * share.y};
    float right = -FAR, left = -FAR, top = -FAR, bottom = -FAR;
    lens->frame.origin = v3(0, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        vec3 p = affine_local(&lens->frame, points[i]);
        right = greater(right, p.x + p.z * slope.x);
        left = greater(left, -p.x + p.z * slope.x);
        top = greater(top, p.y + p.z * slope.y);
        bottom = greater(bottom, -p.y + p.z * slope.y);
    }
    if (!count)
        return;
    float back = greater((right + left) / (2 * slope.x), (top + bottom) / (2 * slope.y));
    lens->frame.origin = affine_direction(&lens->frame, v3((right - left) / 2, (top - bottom) / 2, back));
}

vec3 camera_project(const camera *lens, vec3 point)
{
    vec3 p = affine_local(&lens->frame, point);
    float ahead = greater(-p.z, 1e-6f);
    return v3(0.5f + p.x / (2 * ahead * lens->spread.x), 0.5f - p.y / (2 * ahead * lens->spread.y), -p.z);
}

void camera_matrix(const camera *lens, float near, float far, float matrix[16])
{
    affine view = affine_inverse(&lens->frame);
    const vec3 columns[] = {view.x, view.y, view.z, view.origin};
    for (size_t i = 0; i < 4; i++) {
        matrix[4 * i] = columns[i].x / lens->spread.x;
        matrix[4 * i + 1] = columns[i].y / lens->spread.y;
        matrix[4 * i + 2] = columns[i].z * (far + near) / (near - far);
        matrix[4 * i + 3] = -columns[i].z;
    }
    matrix[14] += 2 * far * near / (near - far);
}
