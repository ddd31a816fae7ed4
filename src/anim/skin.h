/* Plain linear skinning with four weights, as every engine plays it. skin_lanes.h does the same in many poses at
 * once. */
#ifndef SINEW_ANIM_SKIN_H
#define SINEW_ANIM_SKIN_H

#include "anim/pose.h"

/* From each bone's space to the world, for one limb's bones or with NONE for all. Where those spaces are the model's,
 * as in the compiler, these are the skin's matrices. */
void skin_matrices(const struct skeleton *of, const rigid *placed, uint32_t only_limb, affine *out);
/* The matrix of a vertex, for its normal and tangent. */
affine skin_blend(const affine *matrices, const struct weights *of);

static inline vec3 skin_point(const affine *matrices, const struct weights *of, vec3 point)
{
    vec3 sum = v3_scale(affine_point(&matrices[of->bones[0]], point), of->shares[0]);
    for (uint32_t k = 1; k < 4 && of->shares[k] > 0; k++)
        sum = v3_step(sum, affine_point(&matrices[of->bones[k]], point), of->shares[k]);
    return sum;
}

/* Grows the box to hold those points, once they are skinned. */
static inline bounds skin_bounds(bounds box, const affine *matrices, const struct weights *of, const vec3 *points,
                                 uint32_t count)
{
    for (uint32_t v = 0; v < count; v++)
        box = bounds_with(box, skin_point(matrices, &of[v], points[v]));
    return box;
}

#endif
