#include "compile/motion/burial.h"

static bool is_in_forearm(const body *of, uint32_t b)
{
    uint32_t l = of->bones[b].limb;
    return l != NONE && of->limbs[l].role == SINEW_ARM && of->limbs[l].end != NONE && b > of->limbs[l].first &&
           !limb_has_mode(&of->limbs[l], "flight");
}

static float area_of(const solid *of)
{
    return of->half.y * (of->half.x + of->half.z);
}

burial burial_of_take(context *ctx, const character *who, const take *in)
{
    const body *of = who->body;
    const solid *solids = who->flesh.solids;
    burial worst = {0, NONE, NONE};
    float whole = 1e-20f;
    for (uint32_t b = 0; b < of->bone_count; b++)
        whole += is_in_forearm(of, b) ? area_of(&solids[b]) : 0;
    for (const pose *frame = in->frames; frame < in->frames + in->frame_count; frame++) {
        context_heed_cancel(ctx);
        if (!frame->pressed_in)
            continue;
        rigid at[MOST_BONES];
        float inside[MOST_BONES] = {0}, most = 0;
        burial now = {0};
        pose_place(of, frame, at);
        for (uint32_t i = 0; i < 2 * who->flesh.pair_count; i++) {
            clearance_pair pair = who->flesh.pairs[i / 2];
            uint32_t b = i % 2 ? pair.obstacle : pair.limb_bone, other = i % 2 ? pair.limb_bone : pair.obstacle;
            float reach = v3_most(solids[b].half) + v3_most(solids[other].half), girth = v3_least(solids[b].half);
            /* Nothing is lost in a part that is no thicker than itself. */
            if (!is_in_forearm(of, b) || v3_least(solids[other].half) < girth ||
                v3_distance(at[b].at, at[other].at) > 2 * reach)
                continue;
            float share = clamp(clearance_depth(of, at, solids, pair) / (2 * girth), 0, 1);
            now.share += greater(share - inside[b], 0) * area_of(&solids[b]) / whole;
            inside[b] = greater(inside[b], share);
            now = share * area_of(&solids[b]) > most ? (burial){now.share, of->bones[b].limb, other} : now;
            most = greater(most, share * area_of(&solids[b]));
        }
        worst = now.share > worst.share ? now : worst;
    }
    return worst;
}
