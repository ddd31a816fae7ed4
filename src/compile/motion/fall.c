#include "compile/motion/fall.h"

enum { SETTLE_ROUNDS = 14 };
static const float FASTEST_TURN = 36 * DEGREE; /* in a frame of a fall */
static const float SNATCH = 0.06f; /* leg lengths: a foot that loses its grip in a fall is lifted, not dragged */
static const float FURTHEST_TURN = 140 * DEGREE; /* from as modelled: at a half turn the helpers would flip */
static const float MOST_SETTLE = 28 * DEGREE;

void fall_carry_feet(floor_work *on, const pose *before)
{
    const body *of = on->who->body;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *leg = &of->limbs[l];
        limb_goal *goal = &on->pose->goals[l];
        if (leg->role != SINEW_LEG || goal->carried <= 0)
            continue;
        pose_place(of, on->pose, on->at);
        vec3 way = v3_sub(posed_point(of, on->at, of->bones[leg->first].parent, goal->ankle), goal->ankle);
        /* While the trunk tips over it, the floor grips a foot that is neither lifted nor pulled far. */
        float grip = smoothstep(0.2f, 0, way.y / leg->length) * smoothstep(1, 0.6f, v3_length(way) / leg->length) *
                     (1 - square(square(on->pose->lie)));
        /* A leg that would be crushed slips out. */
        grip *= smoothstep(0.45f, 0.8f,
                           v3_distance(goal->ankle, on->at[leg->first].at) /
                               v3_distance(of->bones[leg->end].start, of->bones[leg->first].start));
        goal->ankle = v3_step(goal->ankle, v3_mul(way, v3(1 - grip, 1, 1 - grip)), goal->carried);
        ik_reach(of, on->pose, on->at, l, goal->ankle);
        quat with_shin = quat_share(on->at[leg->end - 1].turn, goal->carried);
        vec3 ball = quat_rotate(goal->foot, v3_sub(of->bones[leg->end].end, of->bones[leg->end].start));
        goal->ankle = v3_step(goal->ankle, v3_sub(ball, quat_rotate(with_shin, ball)), grip);
        goal->foot = quat_mul(with_shin, goal->foot);
        goal->toes = quat_mul(with_shin, goal->toes);
        floor_refresh(on);
        floor_reach_goal(on, l);
        float sole = performer_lowest(on->who, on->matrices, 1 << PATCH_FOOT, l, FAR).height;
        float kick = v3_length(v3_level(v3_sub(goal->ankle, before->goals[l].ankle)));
        float least =
            (1 - grip) * greater(SNATCH * leg->length * (1 - on->pose->lie), lesser(kick, SNATCH / 2 * leg->length));
        goal->clearance = sole < FAR ? mix(goal->clearance, greater(sole, least), goal->carried) : goal->clearance;
    }
}

static float trunk_lowest(const floor_work *on)
{
    return performer_lowest(on->who, on->matrices, 1 << PATCH_TRUNK, NONE, FAR).height;
}

static float trunk_mass_height(floor_work *on, quat hips, vec3 tilt)
{
    on->pose->turns[HIPS_BONE] = quat_mul(quat_from_vector(tilt), hips);
    floor_refresh(on);
    float sum = 0, whole = 1e-20f;
    for (uint32_t b = HIPS_BONE; b < on->who->body->bone_count; b++) {
        const bulk *flesh = &on->who->bulks[b];
        const bone *each = &on->who->body->bones[b];
        /* The hips carry the legs' weight too, and a head with no neck is part of the trunk. */
        bool counts = each->kind == BONE_SPINE ||
                      (each->kind == BONE_HEAD && on->who->body->bones[each->parent].kind == BONE_SPINE);
        float mass = counts ? flesh->half.x * flesh->half.y * flesh->half.z *
                                  (b == HIPS_BONE && on->who->leg_count ? 3.0f : 1.0f)
                            : 0;
        sum += mass * affine_point(&on->matrices[b], affine_point(&each->frame, flesh->centre)).y;
        whole += mass;
    }
    on->pose->turns[HIPS_BONE] = hips;
    return sum / whole - trunk_lowest(on);
}

void fall_settle_trunk(floor_work *on, take *to)
{
    on->pose = &to->frames[to->frame_count - 1];
    quat hips = on->pose->turns[HIPS_BONE];
    vec3 tilt = {0};
    float least = on->pose->lie > 0 ? trunk_mass_height(on, hips, tilt) : 0;
    /* A lump that has left its base has nothing to stop it, and rolls further. */
    bool tumbles = !on->who->leg_count && !to->rippled && quat_rotate(hips, AXIS_Y).y < 0.5f;
    float most = tumbles ? 3 * MOST_SETTLE : MOST_SETTLE, stride = (tumbles ? 36.0f : 6.0f) * DEGREE;
    for (uint32_t round = 0; on->pose->lie > 0 && round < SETTLE_ROUNDS; round++) {
        vec3 from = tilt;
        for (uint32_t k = 0; k < 4; k++) {
            vec3 tried = v3_step(from, k & 2 ? AXIS_Z : AXIS_X, k & 1 ? stride : -stride);
            float height = v3_length(tried) < most ? trunk_mass_height(on, hips, tried) : FAR;
            if (height < least - floor_tolerance(on->who)) {
                least = height;
                tilt = tried;
            }
        }
        stride *= v3_distance(from, tilt) > 0 ? 1 : 0.5f;
        if (stride < DEGREE)
            break;
    }
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].turns[HIPS_BONE] =
            quat_mul(quat_from_vector(v3_scale(tilt, square(to->frames[f].lie))), to->frames[f].turns[HIPS_BONE]);
}

void fall_rest_trunk(floor_work *on)
{
    float resting = on->who->leg_count ? on->pose->lie : 1,
          hop = on->who->leg_count ? 0 : greater(on->pose->shift.y, 0);
    if (resting <= 0)
        return;
    floor_refresh(on);
    float lowest = trunk_lowest(on);
    if (lowest < FAR)
        on->pose->shift.y += hop - resting * lowest;
}

void fall_stretch_slack_legs(floor_work *on)
{
    const body *of = on->who->body;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        limb_goal *goal = &on->pose->goals[l];
        if (of->limbs[l].role != SINEW_LEG || goal->slack <= 0)
            continue;
        pose_place(of, on->pose, on->at);
        vec3 span = v3_sub(goal->ankle, on->at[of->limbs[l].first].at), level = v3_level(span);
        float reach = LONGEST_REACH * ik_longest_span(of, l);
        float further = sqrtf(greater(square(reach) - square(span.y), 0)) - v3_length(level);
        goal->ankle = v3_step(goal->ankle, v3_unit_or(level, v3(0, 0, 0)), goal->slack * greater(further, 0));
    }
}

void fall_steady_legs(const body *of, const pose *before, pose *now)
{
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        if (of->bones[b].limb == NONE || of->limbs[of->bones[b].limb].role != SINEW_LEG)
            continue;
        float step = quat_angle(before->turns[b], now->turns[b]);
        if (step > FASTEST_TURN)
            now->turns[b] = quat_slerp(before->turns[b], now->turns[b], FASTEST_TURN / step);
        float angle = quat_angle(NO_TURN, now->turns[b]);
        if (angle > FURTHEST_TURN && angle > quat_angle(NO_TURN, before->turns[b]))
            now->turns[b] = before->turns[b];
    }
}
