/* Live follow-through. The clips hold the answer to their own motion, so only what the game adds shakes the springs. */
#include "runtime/pose.h"

static const float TELEPORT_SPEED = 40;   /* metres a second; a faster jump, past its own size, is no motion */
static const float SHORTEST_STEP = 1e-4f; /* seconds; any less tells no velocity */

/* The part of the leading clip's travel that its springs have answered: all of it, but for a loop's steady speed. */
static vec3 baked_travel(const sinew_pose *pose)
{
    if (pose->walked || pose->shown.clip == NONE)
        return v3(0, 0, 0);
    const sinew_clip *clip = &pose->of->clips[pose->shown.clip].shown;
    instant at = creature_instant(pose->of, pose->shown.clip, pose->shown.time);
    return v3_step(clip_travel_at(clip, &at), v3_load(clip->velocity), clip->loop ? -at.time : 0);
}

static spring_seat seat_of(const sinew_pose *pose)
{
    spring_seat seat = {pose->location, baked_travel(pose), pose->walked ? NONE : pose->shown.clip, pose->shown.time,
                        true};
    /* The trunk rides over the ground smoothly, but its dips for a foot come with the gait. */
    if (pose->walked || pose->ground)
        seat.at.y = (double)pose->origin.y + ground_carriage(pose).at.y + pose->altitude;
    return seat;
}

static void step_all(sinew_pose *pose, float seconds)
{
    const sinew_creature *of = pose->of;
    spring_seat from = pose->seat, to = pose->seat = seat_of(pose);
    vec3 moved = v3((float)(to.at.x - from.at.x), (float)(to.at.y - from.at.y), (float)(to.at.z - from.at.z));
    if (!from.known || v3_length(moved) > greater(of->rig.size, TELEPORT_SPEED * seconds))
        return;
    if (to.clip != NONE && to.clip == from.clip && (of->clips[to.clip].shown.loop || to.time >= from.time)) {
        instant at = creature_instant(of, to.clip, to.time);
        float began = pose->where.heading - clip_turn_at(&of->clips[to.clip].shown, &at) * DEGREE;
        moved = v3_sub(moved, quat_rotate(quat_about(AXIS_Y, began), v3_sub(to.baked, from.baked)));
    }
    quat back = quat_about(AXIS_Y, (float)(from.at.heading_degrees - to.at.heading_degrees) * DEGREE);
    for (uint32_t i = 0; i < of->spring_count; i++) {
        live_spring *each = &pose->springs[i];
        vec3 arm = v3_sub(spring_point(&of->rig, pose->placed, of->springs[i].bone), pose->carriage.at);
        vec3 velocity = v3_scale(v3_add(moved, v3_sub(arm, quat_rotate(back, arm))), 1 / seconds);
        spring_step(&of->springs[i], &each->state, v3_sub(velocity, each->carried), seconds);
        each->carried = velocity;
    }
}

/* A pose that has not been set afresh still holds the last lags. */
static void take_back_lags(sinew_pose *pose)
{
    for (uint32_t i = 0; i < pose->of->spring_count; i++) {
        uint32_t b = pose->of->springs[i].bone;
        transform *unsprung = &pose->springs[i].unsprung;
        *unsprung = pose->sprung ? *unsprung : pose_transform(&pose->local, b);
        pose->local.offsets[b] = unsprung->translation;
        pose->local.turns[b] = unsprung->rotation;
        pose->local.scales[b] = unsprung->scale;
    }
}

/* The body spreads about its middle, which stays where it is. */
static void squash_root(sinew_pose *pose, const spring *root, vec3 lag)
{
    vec3 middle = rigid_local(pose->placed[0], spring_point(&pose->of->rig, pose->placed, 0)),
         before = pose->local.scales[0];
    pose->local.scales[0] = squash_scale(spring_squash(root, quat_rotate(quat_inverse(pose->carriage.turn), lag),
                                                       clamp(1 - before.y, -MOST_SQUASH, MOST_SQUASH)));
    pose->local.offsets[0] = v3_step(pose->local.offsets[0], v3_level(middle), before.x - pose->local.scales[0].x);
}

void posing_step_springs(sinew_pose *pose, float seconds)
{
    const sinew_creature *of = pose->of;
    posing_settle(pose);
    take_back_lags(pose);
    posing_place_bones(pose, pose->carriage);
    if (seconds >= SHORTEST_STEP)
        step_all(pose, seconds);
    vec3 *lags = (vec3 *)(void *)pose->matrices;
    for (uint32_t i = 0; i < of->spring_count; i++) {
        const spring *each = &of->springs[i];
        lags[i] = spring_limit(pose->springs[i].state.lag, each->reach);
        if (of->rig.bones[each->bone].parent == NONE) {
            squash_root(pose, each, lags[i]);
        } else if (lags[i].y < 0 && pose->afloat < 1) {
            vec3 point = spring_point(&of->rig, pose->placed, each->bone);
            lags[i] = spring_over_floor(&of->rig.bones[each->bone], lags[i], point.y - ground_height(pose, point));
        }
    }
    spring_pose(&of->rig, of->springs, of->spring_count, lags, pose->placed, &pose->local);
    pose->sprung = pose->helpers_stale = true;
}

vec3 posing_squashed(const sinew_pose *pose, vec3 point, bool undo)
{
    vec3 by = pose->local.scales[0];
    if (!pose->of->rig.soft || v3_least(by) <= 0)
        return point;
    rigid root = posing_bone_place(pose, 0);
    return rigid_point(root, v3_mul(rigid_local(root, point), undo ? v3(1 / by.x, 1 / by.y, 1 / by.z) : by));
}
