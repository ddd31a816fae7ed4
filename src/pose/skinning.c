#include "pose/skinning.h"

void skinning_matrices(const body *on, const posed *at, uint32_t only_limb, affine *out)
{
    for (uint32_t b = 0; b < on->bone_count; b++) {
        if (only_limb != NONE && on->bones[b].limb != only_limb)
            continue;
        out[b] = affine_from(at->turns[b], v3(0, 0, 0));
        out[b].origin = v3_sub(at->starts[b], affine_direction(&out[b], on->bones[b].start));
    }
}

void skinning_of_pose(const body *on, const pose *from, affine *out)
{
    posed at;
    kinematics_place(on, from, &at);
    skinning_matrices(on, &at, NONE, out);
}

affine skinning_blend(const affine *matrices, const weights *of)
{
    affine sum = {0};
    for (uint32_t k = 0; k < 4 && of->shares[k] > 0; k++) {
        const affine *m = &matrices[of->bones[k]];
        float share = of->shares[k];
        sum = (affine){v3_step(sum.x, m->x, share), v3_step(sum.y, m->y, share), v3_step(sum.z, m->z, share),
                       v3_step(sum.origin, m->origin, share)};
    }
    return sum;
}
