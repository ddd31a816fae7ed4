#include "compile/motion/shoulders.h"

static const float MOST_OUTWARD_TWIST = 100 * DEGREE, MOST_INWARD_TWIST = 85 * DEGREE;

/* Past about a right angle the skin of a shoulder wrings, and near a half turn the helpers would flip. */
static quat limit_twist(quat turn, vec3 along, float side, float *before)
{
    quat twist = quat_twist(turn, along);
    float outward = -side * v3_dot(quat_to_vector(twist), along);
    /* An arm turns further outward than inward, so in a first frame a doubt goes that way. */
    float from_before = outward - *before;
    if (fabsf(outward) > 90 * DEGREE)
        outward += from_before < (*before == 0 ? -140.0f : -180.0f) * DEGREE ? 2 * PI : from_before > PI ? -2 * PI : 0;
    *before = outward;
    float most = outward > 0 ? MOST_OUTWARD_TWIST : MOST_INWARD_TWIST, over = fabsf(outward) - 0.7f * most;
    if (over <= 0)
        return turn;
    float kept = copysignf(most * (1 - 0.3f * exponential(-over / (0.3f * most))), outward);
    return quat_mul(quat_mul(turn, quat_inverse(twist)), quat_about(along, -side * kept));
}

void shoulders_share(const character *who, float share, float *twists, pose *to)
{
    const body *of = who->body;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *arm = &of->limbs[l];
        if (arm->role != SINEW_ARM || arm->girdle == NONE || arm->side == 0)
            continue;
        vec3 modelled = of->bones[arm->first].frame.y;
        quat whole = quat_mul(to->turns[arm->girdle], to->turns[arm->first]);
        vec3 pointing = quat_rotate(whole, modelled);
        float raised = arc_cosine(-pointing.y) - arc_cosine(-modelled.y);
        /* A shoulder blade does about a third of the work of raising an arm, and little of lowering it. */
        float lift = raised * mix(0.06f, 0.36f, smoothstep(-20 * DEGREE, 50 * DEGREE, raised)),
              forward = 17 * DEGREE * (pointing.z - modelled.z);
        quat shared = quat_mul(quat_about(AXIS_Y, -share * forward), quat_about(AXIS_Z, share * lift));
        to->turns[arm->girdle] = quat_mul(turn_on_side(shared, arm->side), to->turns[arm->girdle]);
        to->turns[arm->first] =
            limit_twist(quat_mul(quat_inverse(to->turns[arm->girdle]), whole), modelled, arm->side, &twists[l]);
    }
}
