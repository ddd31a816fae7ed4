#include "anim/skin.h"

void skin_matrices(const struct skeleton *of, const rigid *placed, uint32_t only_limb, affine *out)
{
    for (uint32_t b = 0; b < of->bone_count; b++) {
        if (only_limb != NONE && of->bones[b].limb != only_limb)
            continue;
        out[b] = affine_from(placed[b].turn, v3(0, 0, 0));
        out[b].origin = v3_sub(placed[b].at, affine_direction(&out[b], of->bones[b].start));
    }
}

affine skin_blend(const affine *matrices, const struct weights *of)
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
