/* Skins and measures in many poses at once, one pose to a lane. */
#ifndef SINEW_RIG_STRAIN_H
#define SINEW_RIG_STRAIN_H

#include "base/dispatch.h"
#include "compile/model/skin.h"

enum { STRAIN_POSES = 32 };

/* One bone's matrix in each pose: the rows of x, y, z and the origin. */
typedef struct bone_poses {
    float rows[12][STRAIN_POSES];
} bone_poses;

typedef struct point_poses {
    float rows[3][STRAIN_POSES];
} point_poses;

DECLARE_KERNEL(void, strain_skin, (const bone_poses *bones, const weights *bound, vec3 point, point_poses *out));
/* For each pose, the square of the most that any direction in the triangle grows. Gives the greatest of them. */
DECLARE_KERNEL(float, strain_stretch, (const vec3 before[3], const point_poses *const after[3], float *each));

#endif
