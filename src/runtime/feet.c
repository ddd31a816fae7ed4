/* Where each foot of a walk is: swinging over the ground to its next place, or rolling on its sole. */
#include "runtime/steps.h"

/* In leg lengths: the lift of a step that no gait shapes, and how near the lowest point of a sole another must be to
 * bear weight too. */
static const float PLAIN_LIFT = 0.09f, BEARING = 0.006f;
static const float QUICKEST_DROP = 1.3f; /* leg lengths a second */
static const float MOST_TWISTED = 65 * DEGREE;

/* A foot as the gaits and idle would have it, apart from where it is going. */
typedef struct foot_style {
    quat turn;       /* in the body's axes */
    float gone;      /* the share of the step's length */
    float clearance; /* these two in metres */
    vec3 aside;
} foot_style;

static foot_style style_in_gait(const sinew_creature *of, const creature_gait *gait, const footfall *fall, float cycle)
{
    foot_key key = footfall_key(of, gait, fall, footfall_clip_share(gait, fall, cycle));
    if (cycle >= 1)
        return (foot_style){key.foot.turn, 1};
    vec3 start = footfall_key(of, gait, fall, fall->lift).foot.at;
    vec3 travel = v3_scale(gait->way, gait->speed * of->clips[gait->clip].shown.seconds * fall->swing);
    foot_key landing = footfall_key(of, gait, fall, fall->lift + fall->swing);
    vec3 step = v3_level(v3_add(v3_sub(landing.foot.at, start), travel));
    vec3 gone = v3_level(v3_step(v3_sub(key.foot.at, start), travel, cycle));
    float share = clamp(v3_dot(gone, step) / greater(v3_dot(step, step), 1e-12f), -0.5f, 1.5f);
    /* A clip's foot counts as down while still a little over the floor, and would drop the rest in no time. */
    float lifted = key.clearance - square(cycle) * greater(landing.clearance, 0);
    return (foot_style){key.foot.turn, share, greater(lifted, 0), v3_step(gone, step, -share)};
}

static foot_style style_of(const sinew_pose *pose, uint32_t index)
{
    const creature_leg *leg = leg_at(pose, index);
    const foot_state *foot = &pose->walk.feet[index];
    float swung = lesser(foot->cycle, 1), whole = 1 - foot->vigour;
    float rise = 4 * swung * (1 - swung), arc = PLAIN_LIFT * leg->chain.length * rise * sqrtf(rise);
    foot_style made = {leg->standing.turn, smoothstep(0.08f, 0.92f, swung), arc};
    for (uint32_t g = 0; g < pose->of->gait_count; g++) {
        const creature_gait *gait = &pose->of->gaits[g];
        float share = foot->vigour * pose->walk.gait_shares[g];
        if (share <= 0 || !gait->falls[index].keys)
            continue;
        whole += share;
        share /= whole;
        foot_style own = style_in_gait(pose->of, gait, &gait->falls[index], foot->cycle);
        made = (foot_style){quat_blend(made.turn, own.turn, share), mix(made.gone, own.gone, share),
                            mix(made.clearance, own.clearance, share), v3_mix(made.aside, own.aside, share)};
    }
    /* A clip's foot may skim the floor, but one that has further to go than the clip's must clear it. */
    made.clearance = greater(foot->lift_share * made.clearance, 0.4f * arc);
    made.turn = quat_mul(foot->jolt, made.turn);
    return made;
}

static quat foot_turn(float heading, vec3 slope, quat styled)
{
    return quat_mul(land_tilt(slope), quat_mul(quat_about(AXIS_Y, heading), styled));
}

static float drop_within_reason(const sinew_pose *pose, const pace *now, const creature_leg *leg)
{
    return lesser(pose->walk.drop + QUICKEST_DROP * leg->chain.length * now->seconds, pose->of->most_drop);
}

/* A foot that would drag the trunk down after it lands short instead. */
static void land_within_reach(const sinew_pose *pose, const pace *now, const creature_leg *leg, foot_state *foot,
                              vec3 slope)
{
    vec3 span = v3_sub(foot->goal.at, pose->placed[leg->chain.segments[0]].at);
    float out = v3_length(v3_level(span)), below = greater(-span.y - drop_within_reason(pose, now, leg), 0);
    float room = sqrtf(greater(square(leg_easy_span(pose, leg)) - square(below), square(0.6f * out)));
    if (out <= room)
        return;
    vec3 back = v3_scale(v3_level(span), (room / out - 1) * smoothstep(0.5f, 0.85f, foot->cycle));
    foot->goal.at = v3_step(v3_add(foot->goal.at, back), AXIS_Y, v3_dot(slope, back));
}

/* It changes its mind less and less as it comes down. */
static void aim_foot(sinew_pose *pose, const pace *now, uint32_t index)
{
    foot_state *foot = &pose->walk.feet[index];
    float swung = lesser(foot->cycle, 1), follows = pose->walk.surveyed ? easing(now->seconds, 0.04f) : 1;
    bearing wanted = steps_landing_place(pose, now, index, swung);
    float heeds = easing(now->seconds, 0.04f) * smoothstep(0.95f, 0.65f, swung);
    foot->to.at = v3_mix(foot->to.at, wanted.at, heeds);
    foot->to.heading += heeds * angle_wrapped(wanted.heading - foot->to.heading);
    foot->to.at = v3_mix(foot->to.at, steps_beside_fellow(pose, index, foot->to), easing(now->seconds, 0.03f));
    land found = ground_under_foot(pose, leg_at(pose, index), foot->to);
    found.point.y = mix(land_height(&foot->ahead, found.point), found.point.y, follows);
    foot->ahead = (land){found.point, v3_mix(foot->ahead.slope, found.slope, follows)};
}

/* The ground that a swinging foot keeps its clearance over. It rises early to higher ground and sinks late to lower. */
static land land_in_swing(sinew_pose *pose, const pace *now, uint32_t index, vec3 at, const foot_style *style)
{
    foot_state *foot = &pose->walk.feet[index];
    float swung = lesser(foot->cycle, 1);
    float start = land_height(&foot->left, foot->from.at), end = land_height(&foot->ahead, foot->to.at);
    float risen = end > start ? greater(style->gone, smoothstep(0, 0.7f, swung))
                              : lesser(style->gone, smoothstep(0.2f, 1, swung));
    land under = {v3(at.x, mix(start, end, risen), at.z),
                  v3_mix(foot->left.slope, foot->ahead.slope, smoothstep(0.1f, 0.9f, swung))};
    if (!pose->ground)
        return under;
    /* Looking a little ahead gives it time to rise. */
    vec3 soon = v3_mix(at, foot->to.at, 0.15f);
    land there = ground_under_foot(pose, leg_at(pose, index), (bearing){soon, foot->heading});
    float bump = land_height(&there, soon) - land_height(&under, soon) - 0.5f * style->clearance;
    foot->bump = mix(foot->bump, greater(bump, 0), easing(now->seconds, bump > foot->bump ? 0.025f : 0.1f));
    under.point.y += foot->bump * smoothstep(1, 0.8f, swung);
    return under;
}

static void swing_foot(sinew_pose *pose, const pace *now, uint32_t index, const vec3 *sole)
{
    const creature_leg *leg = leg_at(pose, index);
    foot_state *foot = &pose->walk.feet[index];
    aim_foot(pose, now, index);
    foot_style style = style_of(pose, index);
    foot->heading =
        foot->from.heading + smoothstep(0.1f, 0.9f, foot->cycle) * angle_wrapped(foot->to.heading - foot->from.heading);
    vec3 at = v3_add(v3_mix(foot->from.at, foot->to.at, style.gone),
                     quat_rotate(quat_about(AXIS_Y, foot->heading), style.aside));
    land under = land_in_swing(pose, now, index, at, &style);
    foot->goal = (rigid){foot_turn(foot->heading, under.slope, style.turn), at};
    foot->goal.at.y += style.clearance - leg_clearance(leg, sole, foot->goal, &under);
    /* A short step with a long step's lift would bring the ankle up to the hip, where a knee has no plane to keep. */
    vec3 hip = pose->placed[leg->chain.segments[0]].at;
    float cramped = lesser(v3_distance(hip, pose->placed[leg->chain.end].at), 0.45f * leg->longest) -
                    v3_distance(hip, foot->goal.at);
    foot->goal.at.y -= clamp(cramped, 0, 0.6f * style.clearance);
    land_within_reach(pose, now, leg, foot, under.slope);
    if (foot->cycle < 1)
        return;
    foot->to.at = foot->goal.at;
    foot->ahead = ground_under_foot(pose, leg, foot->to);
    foot->goal.turn = foot_turn(foot->heading, foot->ahead.slope, style.turn);
    foot->goal.at.y -= leg_clearance(leg, sole, foot->goal, &foot->ahead);
    /* Under a body that is still in the air, or over a ledge, it waits. */
    foot->down = leg_needed_drop(pose, leg, foot->goal.at) <= pose->of->most_drop + 0.01f * leg->chain.length;
}

static quat tread_of(const sinew_pose *pose, const creature_leg *leg, quat foot)
{
    return leg->chain.toes == NONE ? foot : quat_mul(foot, pose->local.turns[leg->chain.toes]);
}

/* The foot takes its new turn, less any twist, about whichever points of its sole bear it. */
static void roll_foot(sinew_pose *pose, uint32_t index, const vec3 *sole)
{
    const creature_leg *leg = leg_at(pose, index);
    foot_state *foot = &pose->walk.feet[index];
    const land *under = &foot->ahead;
    quat styled = style_of(pose, index).turn;
    quat change =
        quat_mul(tread_of(pose, leg, foot_turn(foot->heading, under->slope, styled)), quat_inverse(foot->tread));
    foot->heading -= v3_dot(quat_to_vector(change), v3_unit(v3(-under->slope.x, 1, -under->slope.z)));
    foot->goal.turn = foot_turn(foot->heading, under->slope, styled);
    vec3 moved[MOST_SOLE_POINTS], slip = v3(0, 0, 0);
    float heights[MOST_SOLE_POINTS], lowest = FAR, whole = 0;
    for (uint32_t i = 0; i < leg->sole_count; i++) {
        moved[i] = rigid_point(foot->goal, sole[i]);
        heights[i] = moved[i].y - land_height(under, moved[i]) + foot->sole[i].y - land_height(under, foot->sole[i]);
        lowest = lesser(lowest, heights[i]);
    }
    for (uint32_t i = 0; i < leg->sole_count; i++) {
        float bears = square(greater(1 - (heights[i] - lowest) / (2 * BEARING * leg->chain.length), 0));
        slip = v3_step(slip, v3_sub(moved[i], foot->sole[i]), bears);
        whole += bears;
    }
    foot->goal.at = v3_step(foot->goal.at, slip, -1 / whole);
}

static void stand_foot(sinew_pose *pose, uint32_t index, const vec3 *sole, bool afresh)
{
    const creature_leg *leg = leg_at(pose, index);
    foot_state *foot = &pose->walk.feet[index];
    if (afresh) {
        foot->ahead = ground_under_foot(pose, leg, foot->to);
        foot->goal.turn = foot_turn(foot->heading, foot->ahead.slope, style_of(pose, index).turn);
    } else {
        roll_foot(pose, index, sole);
    }
    foot->goal.at.y -= leg_clearance(leg, sole, foot->goal, &foot->ahead);
}

static bool is_strained(const sinew_pose *pose, const pace *now, uint32_t index)
{
    const foot_state *foot = &pose->walk.feet[index];
    const creature_leg *leg = leg_at(pose, index);
    float most = foot->cycle > 1.6f || foot->cycle < 1 ? drop_within_reason(pose, now, leg) : pose->of->most_drop;
    bearing body = ground_bearing(pose);
    if (fabsf(angle_wrapped(foot->heading - body.heading - pose->walk.bend * leg->hip.z)) > MOST_TWISTED)
        return true;
    if (!(leg_needed_drop(pose, leg, foot->goal.at) > most))
        return false;
    /* At a stand, one that is at home and still cannot reach would gain nothing by a step. */
    vec3 off = v3_level(v3_sub(rigid_local(bearing_rigid(body), foot->goal.at), steps_home(pose, index)));
    return v3_length(off) > 2 * NEAR_ENOUGH * leg->chain.length || pose->walk.vigour > STANDING;
}

static void lift_early(sinew_pose *pose, const pace *now, uint32_t index)
{
    foot_state *foot = &pose->walk.feet[index];
    quat before = style_of(pose, index).turn;
    steps_lift(pose, now, index, clamp(now->hurried * now->seconds / steps_swing_share(pose, index), 0.08f, 0.5f));
    foot->jolt = quat_unit(quat_mul(quat_mul(before, quat_inverse(style_of(pose, index).turn)), foot->jolt));
}

/* The trunk sinks as far as it must, and comes back as a damped spring does. */
static void sink_trunk(sinew_pose *pose, float needed, float seconds)
{
    const float STIFFNESS = 14;
    walker *walk = &pose->walk;
    float fades = 1 - easing(seconds, 1 / STIFFNESS), push = (walk->drop_rate + STIFFNESS * walk->drop) * seconds;
    float unforced = (walk->drop + push) * fades;
    walk->drop_rate = (walk->drop_rate - STIFFNESS * push) * fades;
    if (needed > unforced && seconds > 0)
        walk->drop_rate = lesser((needed - walk->drop) / seconds, 0.6f * pose->of->leg_length);
    walk->drop = clamp(greater(unforced, needed), 0, pose->of->most_drop);
}

void feet_place(sinew_pose *pose, const pace *now)
{
    const sinew_creature *of = pose->of;
    float drop = 0;
    posing_place_bones(pose, ground_carriage(pose));
    for (uint32_t i = 0; i < of->leg_count; i++) {
        const creature_leg *leg = leg_at(pose, i);
        foot_state *foot = &pose->walk.feet[i];
        vec3 sole[MOST_SOLE_POINTS];
        leg_sole(pose, leg, sole);
        if (!foot->down && !pose->walk.surveyed)
            foot->left = ground_under_foot(pose, leg, foot->from);
        if (foot->down)
            stand_foot(pose, i, sole, !pose->walk.surveyed);
        bool dangles = !foot->down && foot->cycle > 1.9f && steps_worth_taking(pose, now, i);
        if (now->seconds > 0 && (foot->down ? is_strained(pose, now, i) : dangles))
            lift_early(pose, now, i);
        if (!foot->down)
            swing_foot(pose, now, i, sole);
        foot->tread = tread_of(pose, leg, foot->goal.turn);
        for (uint32_t k = 0; k < leg->sole_count; k++)
            foot->sole[k] = rigid_point(foot->goal, sole[k]);
        float freedom = modes_freedom(pose, of->legs[i].limb);
        float pulls = foot->down ? 1 : smoothstep(0.55f, 1, foot->cycle);
        drop = greater(drop, pulls * (1 - freedom) * lesser(leg_needed_drop(pose, leg, foot->goal.at), of->most_drop));
        pose->planted[of->legs[i].limb] = foot->down && freedom == 0;
    }
    sink_trunk(pose, drop, now->seconds);
}
