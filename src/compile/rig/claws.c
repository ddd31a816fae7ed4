/* A claw is rigid, so the skin that it grows from follows its bone alone, however short the digit is. */
#include "compile/rig/rig.h"

/* In lengths of a claw's root, from its end: the skin that it is seen to grow from, and where that comes free. */
static const float BED = 1.3f, FREE = 2.2f;

float rig_claw_hold(const skin *on, uint32_t v)
{
    float most = 0;
    for (const piece_anchor *each = on->anchors.items; each < LIST_END(on->anchors); each++)
        if (each->claw_root > 0 && each->bone == on->marks[v].bone)
            most =
                greater(most, smoothstep(FREE, BED, v3_distance(each->root, on->mesh.positions[v]) / each->claw_root));
    return most;
}

void rig_weigh_claws(context *ctx, const body *of, const skin *on, weights *bound)
{
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        context_heed_cancel_at(ctx, v);
        float hold = rig_claw_hold(on, v);
        if (hold <= 0)
            continue;
        float shares[MOST_BONES] = {0};
        for (uint32_t k = 0; k < 4; k++)
            shares[bound[v].bones[k]] += (1 - hold) * bound[v].shares[k];
        shares[on->marks[v].bone] += hold;
        bound[v] = weights_from_shares(shares, of->bone_count);
    }
}
