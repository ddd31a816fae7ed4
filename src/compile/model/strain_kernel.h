/* Skins and measures in many poses at once, one pose to a lane. */
#ifndef SINEW_MODEL_STRAIN_KERNEL_H
#define SINEW_MODEL_STRAIN_KERNEL_H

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

/* Puts one pose's matrices in its lane. Lanes that get none stay zero, where nothing is stretched. */
static inline void strain_set_pose(bone_poses *bones, uint32_t lane, const affine *matrices, uint32_t bone_count,
                                   float scale)
{
    for (uint32_t b = 0; b < bone_count; b++) {
        const vec3 columns[] = {matrices[b].x, matrices[b].y, matrices[b].z, matrices[b].origin};
        for (uint32_t i = 0; i < COUNT_OF(bones->rows); i++)
            bones[b].rows[i][lane] = scale * v3_at(columns[i / 3], i % 3);
    }
}

/* False if the corners' weights differ by no more than that, so that the triangle moves as one. */
static inline bool strain_may_bend(const weights *bound, const uint32_t corners[3], float least_difference)
{
    for (uint32_t corner = 1; corner < 3; corner++) {
        const weights *a = &bound[corners[0]], *b = &bound[corners[corner]];
        float apart = 0;
        for (uint32_t k = 0; k < 4; k++)
            apart += a->bones[k] == b->bones[k] ? fabsf(a->shares[k] - b->shares[k]) : a->shares[k] + b->shares[k];
        if (apart > least_difference)
            return true;
    }
    return false;
}

DECLARE_KERNEL(void, strain_skin, (const bone_poses *bones, const weights *bound, vec3 point, point_poses *out));
/* For each pose, the square of the most that any direction in the triangle grows. Gives the greatest of them. */
DECLARE_KERNEL(float, strain_stretch, (const vec3 before[3], const point_poses *const after[3], float *each));

#endif
