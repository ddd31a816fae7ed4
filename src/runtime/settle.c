/* From a pose on a level floor to one on the ground. */
#include "runtime/pose.h"

/* Where a clip's foot goes: as high over the ground as the clip has it over the floor, until it is so high that it
 * goes with the trunk. */
static rigid clip_goal(const sinew_pose *pose, const creature_leg *leg, const vec3 *sole, rigid carried)
{
    rigid level = {quat_mul(quat_inverse(pose->carriage.turn), carried.turn), rigid_local(pose->carriage, carried.at)};
    float height = leg_clearance(leg, sole, level, &LEVEL_FLOOR);
    rigid where = bearing_rigid(ground_bearing(pose));
    rigid goal = {.at = rigid_point(where, quat_rotate(ground_tilt(pose, 0), v3_level(level.at)))};
    land under = ground_under_foot(pose, leg, (bearing){goal.at, pose->where.heading});
    goal.turn = quat_mul(land_tilt(under.slope), quat_mul(where.turn, level.turn));
    goal.at.y += height + pose->altitude - leg_clearance(leg, sole, goal, &under);

    float aloft =
        greater(smoothstep(0.25f, 0.6f, height / leg->chain.length), greater(ground_fallen(pose), pose->afloat));
    goal = rigid_blend(goal, carried, aloft);
    goal.at.y += greater(lesser(height, 0) - leg_clearance(leg, sole, goal, &under), 0);
    return goal;
}

/* Also gives how far the foot is the ground's, and may pull the trunk down. */
static rigid foot_goal(const sinew_pose *pose, uint32_t index, float *grounded)
{
    const creature_leg *leg = &pose->of->legs[index];
    const foot_state *foot = &pose->walk.feet[index];
    float taken = pose->walked ? foot->taken : 1,
          freedom = pose->walked ? modes_freedom(pose, pose->of->legs[index].limb) : 0;
    rigid goal = {foot->goal.turn, v3_step(foot->goal.at, AXIS_Y, pose->altitude)},
          carried = pose->placed[leg->chain.end];
    *grounded = taken * (1 - freedom) * (1 - pose->afloat);
    if (taken == 0 && freedom == 0)
        return goal;
    vec3 sole[MOST_SOLE_POINTS];
    leg_sole(pose, leg, sole);
    if (taken > 0)
        goal = taken < 1 ? rigid_blend(goal, clip_goal(pose, leg, sole, carried), taken)
                         : clip_goal(pose, leg, sole, carried);
    if (freedom == 0)
        return goal;
    /* A foot that is changing mode is held by nothing, so it keeps clear of the ground. */
    goal = freedom < 1 ? rigid_blend(goal, carried, freedom) : carried;
    if (ground_nearness(pose) > 0) {
        land under = ground_under_foot(pose, leg, (bearing){goal.at, pose->where.heading});
        float hover = 0.15f * leg->chain.length * sqrtf(freedom) * (1 - freedom * pose->afloat);
        goal.at.y += ground_nearness(pose) * greater(hover - leg_clearance(leg, sole, goal, &under), 0);
    }
    return goal;
}

static void plant_foot(sinew_pose *pose, const creature_leg *leg, rigid goal)
{
    /* The knee turns most of the way with a foot that points elsewhere than the clip has it. */
    uint32_t first = leg->chain.segments[0];
    quat yaw = quat_twist(quat_mul(goal.turn, quat_inverse(pose->placed[leg->chain.end].turn)), AXIS_Y);
    pose_aim(&pose->of->rig, &pose->local, pose->placed, first,
             quat_mul(quat_blend(NO_TURN, yaw, 0.6f), pose->placed[first].turn));
    ik_reach(&pose->of->rig, &pose->local, pose->placed, leg->limb, goal.at);
    pose_aim(&pose->of->rig, &pose->local, pose->placed, leg->chain.end, goal.turn);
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
        float needed = grounded > 0 ? leg_needed_drop(pose, &of->legs[i], goals[i].at) : 0;
        drop = greater(drop, mix(walk_drop, lesser(needed, of->most_drop), grounded));
        if (pose->walked && pose->planted[of->legs[i].limb])
            drop = greater(drop, lesser(leg_needed_drop(pose, &of->legs[i], goals[i].at), of->most_drop));
    }
    pose->carriage.at.y -= drop;
    return goals;
}

static bool may_drape(const sinew_creature *of, uint32_t b)
{
    const struct bone *each = &of->rig.bones[b];
    if (each->kind == BONE_HELPER || each->kind == BONE_SOCKET || each->end.y <= 0)
        return false;
    return creature_bone_is_of(of, b, SINEW_TAIL) ||
           (each->limb == NONE && (each->kind == BONE_NECK || (each->kind == BONE_SPINE && of->crawls)));
}

/* How far an action has lifted the floor that its clip was made on. */
static float leap_of(const sinew_pose *pose)
{
    return pose->acted ? pose->altitude : 0;
}

/* How far a bone's skin hangs under its tip. */
static float hang_of(const sinew_pose *pose, uint32_t b)
{
    const sinew_creature *of = pose->of;
    vec3 up = quat_rotate(quat_inverse(pose->placed[b].turn), AXIS_Y);
    float hang = 0;
    for (uint32_t i = 0; of->hulls && i < of->hulls[b].count; i++)
        hang = greater(hang, v3_dot(v3_sub(of->rig.bones[b].end, of->hulls[b].points[i]), up));
    return hang;
}

/* What lay on the floor lies on the ground, and what was clear of the floor stays out of the ground. */
static void drape_bone(sinew_pose *pose, uint32_t b, float nearness)
{
    const struct bone *each = &pose->of->rig.bones[b];
    vec3 start = pose->placed[b].at, tip = posed_tip(&pose->of->rig, pose->placed, b),
         way = v3_unit(v3_sub(tip, start));
    float height = pose->heights[b], under = ground_height(pose, tip);
    float lying = (1 - pose->afloat) * smoothstep(0.09f, 0.05f, height / pose->of->rig.size) *
                  (pose->of->crawls ? 1 : smoothstep(2.5f, 1.5f, height / greater(bone_girth(each), 1e-6f)));
    float least = under + lesser(height, 2 * bone_girth(each));
    float wanted = mix(tip.y, greater(mix(tip.y, under + height + leap_of(pose), lying), least), nearness);
    /* A swimmer's tail is not yet laid on the ground as it comes down, and a deep fin would get there first. */
    if (pose->afloat > 0 && creature_bone_is_of(pose->of, b, SINEW_TAIL))
        wanted += smoothstep(0, 0.25f, lesser(nearness, pose->afloat)) *
                  greater(under + lesser(height, hang_of(pose, b)) - wanted, 0);
    /* An upright bone has no way to swing, but one that hangs into the ground takes what way it has. */
    float share =
        tip.y < least && way.y < 0 ? smoothstep(-0.998f, -0.97f, way.y) : smoothstep(0.9f, 0.7f, fabsf(way.y));
    if (wanted == tip.y || share == 0)
        return;
    float rise = clamp(way.y + share * clamp((wanted - tip.y) / each->end.y, -0.6f, 0.6f), -0.95f, 0.95f);
    vec3 raised = v3_step(v3_scale(v3_unit(v3_level(way)), sqrtf(1 - square(rise))), AXIS_Y, rise);
    pose_aim(&pose->of->rig, &pose->local, pose->placed, b, quat_mul(quat_between(way, raised), pose->placed[b].turn));
}

static void drape(sinew_pose *pose, float nearness)
{
    const sinew_creature *of = pose->of;
    if (of->crawls) {
        vec3 hips = pose->placed[of->hips].at;
        float height = pose->local.offsets[of->hips].y + leap_of(pose);
        pose->carriage.at.y += (1 - pose->afloat) * (ground_height(pose, hips) + height - hips.y);
    }
    pose->placed[0] = rigid_mul(pose->carriage, pose_joint(&pose->local, 0));
    for (uint32_t b = 1; b < of->rig.bone_count; b++) {
        pose->placed[b] = rigid_mul(pose->placed[of->bones[b].parent], pose_joint(&pose->local, b));
        if (may_drape(of, b))
            drape_bone(pose, b, nearness);
    }
}

static void lift_hand(sinew_pose *pose, uint32_t limb, float nearness)
{
    const struct limb *arm = &pose->of->rig.limbs[limb];
    float sunk = 0;
    for (const uint32_t *b = arm->bones; b < arm->bones + arm->bone_count; b++) {
        vec3 tip = posed_tip(&pose->of->rig, pose->placed, *b);
        if (*b >= arm->end && pose->of->rig.bones[*b].kind != BONE_HELPER &&
            tip.y - land_height(&pose->lie, tip) < 0.3f * arm->length)
            sunk = greater(sunk, ground_height(pose, tip) + lesser(pose->heights[*b], 0.05f * arm->length) - tip.y);
    }
    if (sunk > 0)
        ik_reach(&pose->of->rig, &pose->local, pose->placed, limb,
                 v3_step(pose->placed[arm->end].at, AXIS_Y, nearness * lesser(sunk, 0.5f * arm->length)));
}

/* How high a bone's tip is over the level floor. Two clips that each lay a tail on it may blend to one that is under.
 */
static float height_of_tip(const sinew_pose *pose, uint32_t b)
{
    const sinew_creature *of = pose->of;
    float height = rigid_local(pose->carriage, posed_tip(&of->rig, pose->placed, b)).y, lowest = 0;
    if (!pose->walked || !of->hulls || height > of->hulls[b].radius || !creature_bone_is_of(of, b, SINEW_TAIL))
        return height;
    vec3 up = quat_rotate(quat_mul(quat_inverse(pose->placed[b].turn), pose->carriage.turn), AXIS_Y);
    for (uint32_t i = 0; i < of->hulls[b].count; i++)
        lowest = lesser(lowest, height + v3_dot(v3_sub(of->hulls[b].points[i], of->rig.bones[b].end), up));
    return height - lowest;
}

static void fit_to_ground(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    float nearness = pose->ground ? ground_nearness(pose) : 1 - pose->afloat;
    posing_place_bones(pose, pose->carriage);
    avoid_note_clip(pose);
    for (uint32_t b = 0; nearness > 0 && b < of->rig.bone_count; b++)
        pose->heights[b] = height_of_tip(pose, b);
    const rigid *goals = find_goals(pose);
    if (nearness > 0)
        drape(pose, nearness);
    else
        posing_place_bones(pose, pose->carriage);
    for (uint32_t i = 0; i < of->leg_count; i++)
        plant_foot(pose, &of->legs[i], goals[i]);
    for (uint32_t l = 0; nearness > 0 && l < of->rig.limb_count; l++)
        if (of->rig.limbs[l].role == SINEW_ARM && of->rig.limbs[l].end != NONE)
            lift_hand(pose, l, nearness);
    if (pose->walked)
        avoid_in_walk(pose);
    else if (v3_length(pose->lie.slope) > 0)
        avoid_overlaps(pose);
    pose->helpers_stale = true;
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
    if (!pose->walked && !pose->acted) {
        pose->lie = ground_survey(pose);
        pose->altitude = pose->afloat * greater(pose->where.at.y - posing_floor(pose), 0);
    }
    pose->carriage = ground_carriage(pose);
    pose->carriage.at.y += pose->altitude;
    if (pose->of->hips != NONE)
        fit_to_ground(pose);
}

void posing_finish(sinew_pose *pose)
{
    posing_settle(pose);
    if (pose->helpers_stale)
        pose_turn_helpers(&pose->of->rig, &pose->local, NONE);
    pose->helpers_stale = false;
}
