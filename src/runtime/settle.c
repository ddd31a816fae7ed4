/* From a pose on a level floor to one on the ground. */
#include "runtime/pose.h"

static rigid rigid_blend(rigid a, rigid b, float share)
{
    return (rigid){quat_blend(a.turn, b.turn, share), v3_mix(a.at, b.at, share)};
}

/* Where a clip's foot goes: as high over the ground as the clip has it over the floor, until it is so high that it
 * goes with the trunk. */
static rigid clip_goal(const sinew_pose *pose, const creature_limb *leg, const vec3 *sole, rigid carried)
{
    rigid level = {quat_mul(quat_inverse(pose->carriage.turn), carried.turn), rigid_local(pose->carriage, carried.at)};
    float clearance = limb_clearance(leg, sole, level, &LEVEL_FLOOR);
    rigid where = bearing_rigid(ground_bearing(pose));
    rigid goal = {.at = rigid_point(where, quat_rotate(ground_tilt(pose, 0), v3_level(level.at)))};
    land under = ground_under_foot(pose, leg, (bearing){goal.at, pose->where.heading});
    goal.turn = quat_mul(land_tilt(under.slope), quat_mul(where.turn, level.turn));
    goal.at.y += clearance + pose->altitude - limb_clearance(leg, sole, goal, &under);

    float aloft = greater(smoothstep(0.25f, 0.6f, clearance / leg->length), greater(ground_fallen(pose), pose->afloat));
    goal = rigid_blend(goal, carried, aloft);
    goal.at.y += greater(lesser(clearance, 0) - limb_clearance(leg, sole, goal, &under), 0);
    return goal;
}

/* Also gives how far the foot is the ground's, and may pull the trunk down. */
static rigid foot_goal(const sinew_pose *pose, uint32_t index, float *grounded)
{
    const creature_limb *leg = &pose->of->limbs[pose->of->legs[index]];
    const foot_state *foot = &pose->walk.feet[index];
    float taken = pose->walked ? foot->taken : 1,
          freedom = pose->walked ? modes_freedom(pose, pose->of->legs[index]) : 0;
    rigid goal = {foot->goal.turn, v3_step(foot->goal.at, AXIS_Y, pose->altitude)}, carried = pose->placed[leg->end];
    *grounded = taken * (1 - freedom) * (1 - pose->afloat);
    if (taken == 0 && freedom == 0)
        return goal;
    vec3 sole[MOST_SOLE_POINTS];
    limb_sole(pose, leg, sole);
    if (taken > 0)
        goal = taken < 1 ? rigid_blend(goal, clip_goal(pose, leg, sole, carried), taken)
                         : clip_goal(pose, leg, sole, carried);
    if (freedom == 0)
        return goal;
    /* A foot that is changing mode is held by nothing, so it keeps clear of the ground. */
    goal = freedom < 1 ? rigid_blend(goal, carried, freedom) : carried;
    if (ground_nearness(pose) > 0) {
        land under = ground_under_foot(pose, leg, (bearing){goal.at, pose->where.heading});
        float hover = 0.15f * leg->length * sqrtf(freedom) * (1 - freedom * pose->afloat);
        goal.at.y += ground_nearness(pose) * greater(hover - limb_clearance(leg, sole, goal, &under), 0);
    }
    return goal;
}

static void plant_foot(sinew_pose *pose, const creature_limb *leg, rigid goal)
{
    /* The knee turns most of the way with a foot that points elsewhere than the clip has it. */
    uint32_t first = leg->segments[0];
    quat yaw = quat_twist(quat_mul(goal.turn, quat_inverse(pose->placed[leg->end].turn)), AXIS_Y);
    posing_aim(pose, first, quat_mul(quat_blend(NO_TURN, yaw, 0.6f), pose->placed[first].turn));
    limb_reach(pose, leg, goal.at);
    posing_aim(pose, leg->end, goal.turn);
}

/* Gives the goals in `matrices`, which is free until the pose is read. */
static const rigid *find_goals(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    rigid *goals = (rigid *)(void *)pose->matrices;
    float drop = 0, walk_drop = pose->walked ? pose->walk.drop : 0;
    for (uint32_t i = 0; i < of->leg_count; i++) {
        float grounded = 0;
        goals[i] = foot_goal(pose, i, &grounded);
        float needed = grounded > 0 ? limb_needed_drop(pose, &of->limbs[of->legs[i]], goals[i].at) : 0;
        drop = greater(drop, mix(walk_drop, lesser(needed, of->most_drop), grounded));
        if (pose->walked && pose->planted[of->legs[i]])
            drop = greater(drop, lesser(limb_needed_drop(pose, &of->limbs[of->legs[i]], goals[i].at), of->most_drop));
    }
    pose->carriage.at.y -= drop;
    return goals;
}

static bool may_drape(const sinew_creature *of, uint32_t b)
{
    const creature_bone *each = &of->bones[b];
    if (each->duty == DUTY_HELPER || each->length <= 0)
        return false;
    if (each->limb != NONE)
        return of->limbs[each->limb].shown.role == SINEW_TAIL;
    return each->duty == DUTY_NECK || (each->duty == DUTY_SPINE && of->crawls);
}

/* What lay on the floor lies on the ground, and what was clear of the floor stays out of the ground. */
static void drape_bone(sinew_pose *pose, uint32_t b, float nearness)
{
    const creature_bone *each = &pose->of->bones[b];
    vec3 start = pose->placed[b].at, tip = posing_tip(pose, b), way = v3_unit(v3_sub(tip, start));
    float height = pose->heights[b], under = ground_height(pose, tip);
    float lying = (1 - pose->afloat) * smoothstep(0.09f, 0.05f, height / pose->of->size) *
                  (pose->of->crawls ? 1 : smoothstep(2.5f, 1.5f, height / greater(each->girth, 1e-6f)));
    float least = under + lesser(height, 2 * each->girth);
    float wanted = mix(tip.y, greater(mix(tip.y, under + height, lying), least), nearness);
    float share = smoothstep(0.9f, 0.7f, fabsf(way.y));
    if (wanted == tip.y || share == 0)
        return;
    float rise = clamp(way.y + share * clamp((wanted - tip.y) / each->length, -0.6f, 0.6f), -0.95f, 0.95f);
    vec3 raised = v3_step(v3_scale(v3_unit(v3_level(way)), sqrtf(1 - square(rise))), AXIS_Y, rise);
    posing_aim(pose, b, quat_mul(quat_between(way, raised), pose->placed[b].turn));
}

static void drape(sinew_pose *pose, float nearness)
{
    const sinew_creature *of = pose->of;
    if (of->crawls) {
        vec3 hips = pose->placed[of->hips].at;
        float height = pose->locals[of->hips].translation.y;
        pose->carriage.at.y += (1 - pose->afloat) * (ground_height(pose, hips) + height - hips.y);
    }
    pose->placed[0] = rigid_child(pose->carriage, &pose->locals[0]);
    for (uint32_t b = 1; b < of->bone_count; b++) {
        pose->placed[b] = rigid_child(pose->placed[of->parents[b]], &pose->locals[b]);
        if (may_drape(of, b))
            drape_bone(pose, b, nearness);
    }
}

static void lift_hand(sinew_pose *pose, const creature_limb *arm, float nearness)
{
    float sunk = 0;
    for (const uint32_t *b = arm->bones; b < arm->bones + arm->bone_count; b++) {
        vec3 tip = posing_tip(pose, *b);
        if (*b >= arm->end && pose->of->bones[*b].duty != DUTY_HELPER &&
            tip.y - land_height(&pose->lie, tip) < 0.3f * arm->length)
            sunk = greater(sunk, ground_height(pose, tip) + lesser(pose->heights[*b], 0.05f * arm->length) - tip.y);
    }
    if (sunk > 0)
        limb_reach(pose, arm, v3_step(pose->placed[arm->end].at, AXIS_Y, nearness * lesser(sunk, 0.5f * arm->length)));
}

static void fit_to_ground(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    float nearness = pose->ground ? ground_nearness(pose) : 0;
    posing_place_bones(pose, pose->carriage);
    for (uint32_t b = 0; nearness > 0 && b < of->bone_count; b++)
        pose->heights[b] = rigid_local(pose->carriage, posing_tip(pose, b)).y;
    const rigid *goals = find_goals(pose);
    if (nearness > 0)
        drape(pose, nearness);
    else
        posing_place_bones(pose, pose->carriage);
    for (uint32_t i = 0; i < of->leg_count; i++)
        plant_foot(pose, &of->limbs[of->legs[i]], goals[i]);
    for (const creature_limb *arm = of->limbs; nearness > 0 && arm < of->limbs + of->limb_count; arm++)
        if (arm->shown.role == SINEW_ARM && arm->end != NONE)
            lift_hand(pose, arm, nearness);
}

void posing_settle(sinew_pose *pose)
{
    if (pose->settled)
        return;
    pose->settled = true;
    if (!pose->walked && !pose->ground) {
        pose->carriage = bearing_rigid(pose->where);
        return;
    }
    if (!pose->walked) {
        pose->lie = ground_survey(pose);
        pose->altitude = pose->afloat * greater(pose->where.at.y - posing_floor(pose), 0);
    }
    pose->carriage = ground_carriage(pose);
    pose->carriage.at.y += pose->altitude;
    if (pose->of->hips != NONE)
        fit_to_ground(pose);
}

static void turn_helper(sinew_pose *pose, uint32_t b)
{
    const sinew_creature *of = pose->of;
    const creature_bone *helper = &of->bones[b];
    quat turn = quat_mul(pose->locals[helper->follows].rotation, quat_inverse(of->binds[helper->follows].rotation));
    quat twist = quat_twist(turn, quat_rotate(of->binds[b].rotation, AXIS_Y));
    quat swing = quat_mul(turn, quat_inverse(twist));
    pose->locals[b].rotation =
        quat_mul(quat_mul(quat_share(swing, helper->swing), quat_share(twist, helper->twist)), of->binds[b].rotation);
}

void posing_finish(sinew_pose *pose)
{
    posing_settle(pose);
    for (uint32_t b = 0; pose->helpers_stale && b < pose->of->bone_count; b++)
        if (pose->of->bones[b].duty == DUTY_HELPER)
            turn_helper(pose, b);
    pose->helpers_stale = false;
}
