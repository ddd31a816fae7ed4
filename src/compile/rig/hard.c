/* Stone and shell do not bend. They are bound rigid here, and the easing gives back only what would tear the skin. */
#include "compile/rig/rig.h"

/* Cubed, shares pass from one bone to the next over a third of the distance. */
static weights sharpened(const body *of, const weights *from)
{
    float shares[MOST_BONES] = {0}, sum = 0;
    for (uint32_t k = 0; k < 4; k++)
        sum += from->shares[k] * square(from->shares[k]);
    for (uint32_t k = 0; k < 4; k++)
        shares[from->bones[k]] += from->shares[k] * square(from->shares[k]) / sum;
    return weights_from_shares(shares, of->bone_count);
}

void rig_weigh_hard(context *ctx, const body *of, const skin *on, weights *bound)
{
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        context_heed_cancel_at(ctx, v);
        const skin_mark *mark = &on->marks[v];
        if (mark->zone != ZONE_SKIN || mark->jaw > 0 || mark->by_lips)
            continue;
        if (mark->hard)
            bound[v] = weights_of_bone(mark->bone);
        else if (of->hard)
            bound[v] = sharpened(of, &bound[v]);
    }
}
