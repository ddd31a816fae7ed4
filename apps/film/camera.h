#ifndef SINEW_FILM_CAMERA_H
#define SINEW_FILM_CAMERA_H

#include "base/maths.h"

typedef struct camera {
    affine frame; /* x to the right, y up, z back from what it sees */
    vec2 spread;  /* the tangents of half its angles of view */
} camera;

/* The lens sees `degrees` from top to bottom. Yaw 0 looks at a creature's front and 90 at its left side; a positive
 * pitch looks down. */
camera camera_facing(float yaw_degrees, float pitch_degrees, float degrees, float aspect);

/* Moves the camera, without turning it, as near as shows every point within `share` of the picture. */
void camera_fit(camera *lens, const vec3 *points, uint32_t count, vec2 share);

/* x and y from 0 at the top left to 1 at the bottom right, and z in metres ahead. */
vec3 camera_project(const camera *lens, vec3 point);

/* Column-major, for OpenGL. */
void camera_matrix(const camera *lens, float near, float far, float matrix[16]);

#endif
