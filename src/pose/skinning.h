/* Plain linear skinning with four weights, as every engine plays it. */
#ifndef SINEW_POSE_SKINNING_H
#define SINEW_POSE_SKINNING_H

#include "model/skin.h"
#include "pose/kinematics.h"

/* For each bone, from the modelled pose to this one: one limb's bones, or with NONE all of them. */
void skinning_matrices(const body *on, const posed *at, uint32_t only_limb, affine *out);
void skinning_of_pose(const body *on, const pose *from, affine *out);
affine skinning_blend(const affine *matrices, const weights *of);

static inline vec3 skinning_point(const affine *matrices, const weights *of, vec3 point)
{
    vec3 sum = v3_scale(affine_point(&matrices[of->bones[0]], point), of->shares[0]);
    for (uint32_t k = 1; k < 4 && of->shares[k] > 0; k++)
        sum = v3_step(sum, affine_point(&matrices[of->bones[k]], point), of->shares[k]);
    return sum;
}

#endif
