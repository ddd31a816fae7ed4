/* The public calls on a pose. They turn away what is unsound, so that src/runtime need not. */
#include "runtime/player.h"

#include "base/store.h"
#include "base/text.h"

/* No length, angle or speed that a game means is as large, and nothing smaller overflows. */
static const float HUGE_NUMBER = 1e7f;

static bool are_sane(const float *numbers, uint32_t count)
{
    for (uint32_t i = 0; numbers && i < count; i++)
        if (!(fabsf(numbers[i]) < HUGE_NUMBER))
            return false;
    return numbers != NULL;
}

static bool is_clip(const sinew_pose *pose, uint32_t clip)
{
    return pose && (clip == NONE || clip < pose->of->clip_count);
}

static bool is_limb(const sinew_pose *pose, uint32_t limb)
{
    return pose && limb < pose->of->rig.limb_count;
}

sinew_pose *sinew_pose_make(const sinew_creature *creature)
{
    if (!creature)
        return NULL;
    void *memory = host_allocate(&creature->memory.host, posing_size(creature));
    return memory ? posing_make(creature, memory) : NULL;
}

void sinew_pose_free(sinew_pose *pose)
{
    if (pose)
        host_release(&pose->of->memory.host, pose);
}

void sinew_pose_place(sinew_pose *pose, const float *position, float heading_degrees)
{
    if (pose && are_sane(position, 3) && are_sane(&heading_degrees, 1))
        posing_move(pose, v3_load(position), heading_degrees);
}

void sinew_pose_set_ground(sinew_pose *pose, sinew_ground ground, void *user)
{
    if (!pose || (pose->ground == ground && pose->ground_user == user))
        return;
    pose->ground = ground;
    pose->ground_user = user;
    pose->walk.surveyed = false;
    if (pose->shown.ragdoll)
        posing_wake_ragdoll(pose);
}

void sinew_pose_sample(sinew_pose *pose, uint32_t clip, float time)
{
    if (!is_clip(pose, clip) || !isfinite(time))
        return;
    if (pose->acted || pose->walked || pose->shown.action != NONE || pose->shown.waiting != NONE)
        player_stop(pose);
    posing_sample(pose, clip, time);
}

void sinew_pose_blend(sinew_pose *pose, uint32_t clip, float time, float weight, const float *mask)
{
    if (is_clip(pose, clip) && isfinite(time) && isfinite(weight) && weight > 0)
        posing_blend(pose, clip, time, lesser(weight, 1), mask);
}

static uint32_t find_gait(const sinew_creature *in, const char *name)
{
    for (uint32_t g = 0; name && g < in->gait_count; g++)
        if (in->gaits[g].clip != NONE && text_equal(in->clips[in->gaits[g].clip].shown.name, name))
            return g;
    return NONE;
}

void sinew_pose_walk(sinew_pose *pose, const sinew_walk *walk)
{
    sinew_walk whole = {0};
    if (!pose || !walk || walk->size < offsetof(sinew_walk, velocity))
        return;
    memcpy(&whole, walk,
           walk->size < offsetof(sinew_walk, gait) ? walk->size / sizeof(float) * sizeof(float)
                                                   : offsetof(sinew_walk, gait));
    whole.gait = walk->size >= offsetof(sinew_walk, gait) + sizeof whole.gait ? walk->gait : NULL;
    if (!are_sane(&whole.seconds, 1) || whole.seconds < 0 || !are_sane(whole.velocity, 3) ||
        !are_sane(&whole.turn_degrees, 1))
        return;
    player_walk(pose, whole.seconds, v3_load(whole.velocity), whole.turn_degrees, find_gait(pose->of, whole.gait));
}

uint32_t sinew_pose_act(sinew_pose *pose, const sinew_action *asked)
{
    if (!pose || !asked || asked->size < offsetof(sinew_action, fade_seconds) + sizeof asked->fade_seconds ||
        !asked->name || (asked->from && !are_sane(asked->from, 3)) || !are_sane(&asked->fade_seconds, 1))
        return NONE;
    vec3 from = asked->from ? posing_from_host(pose, v3_load(asked->from)) : v3(0, 0, 0);
    return player_ask(pose, asked->name, asked->from ? &from : NULL,
                      (action){NONE, asked->upper != 0, asked->urgent != 0, greater(asked->fade_seconds, 0)});
}

const sinew_event *sinew_pose_event(const sinew_pose *pose, uint32_t index)
{
    return pose && index < pose->play.passed_count ? pose->play.passed[index] : NULL;
}

uint32_t sinew_pose_set_mode(sinew_pose *pose, uint32_t limb, const char *mode, float seconds)
{
    return pose && (limb == NONE || is_limb(pose, limb)) && isfinite(seconds) &&
           modes_change(pose, limb, mode, seconds);
}

void sinew_pose_look(sinew_pose *pose, const float *point, float weight)
{
    if (!pose || !are_sane(point, 3) || !isfinite(weight) || weight <= 0)
        return;
    posing_settle(pose);
    posing_place_bones(pose, NO_RIGID);
    avoid_note_gesture(pose, NONE, 0);
    vec3 seen = rigid_local(pose->carriage, posing_from_host(pose, v3_load(point)));
    ik_look(&pose->of->rig, &pose->local, pose->placed, seen, lesser(weight, 1));
    posing_look_with_eyes(pose, seen, weight);
    posing_place_bones(pose, pose->carriage);
    avoid_overlaps(pose);
    pose->helpers_stale = true;
}

float sinew_pose_reach(sinew_pose *pose, uint32_t limb, const float *point, float radius, float weight)
{
    if (!is_limb(pose, limb) || !are_sane(point, 3) || !are_sane(&radius, 1) || !isfinite(weight))
        return -1;
    posing_settle(pose);
    posing_place_bones(pose, pose->carriage);
    const struct skeleton *rig = &pose->of->rig;
    vec3 goal = posing_squashed(pose, posing_from_host(pose, v3_load(point)), true);
    radius = greater(radius, 0);
    if (weight > 0) {
        avoid_note_gesture(pose, limb, radius);
        (void)ik_hold(rig, &pose->local, pose->placed, limb, goal, radius, lesser(weight, 1));
        avoid_overlaps(pose);
        pose->helpers_stale = true;
    }
    return v3_distance(ik_held_point(rig, pose->placed, limb, radius), goal);
}

void sinew_pose_grasp(sinew_pose *pose, uint32_t limb, float radius, float weight)
{
    if (!is_limb(pose, limb) || !are_sane(&radius, 1) || !isfinite(weight) || weight <= 0)
        return;
    posing_settle(pose);
    ik_grasp(&pose->of->rig, &pose->local, pose->placed, limb, greater(radius, 0), lesser(weight, 1));
}

void sinew_pose_add_face(sinew_pose *pose, const sinew_face *face)
{
    if (!pose || !face || face->size < offsetof(sinew_face, fear) + sizeof face->fear)
        return;
    const float values[] = {face->look_left,  face->look_up,   face->shut,      face->brow_raise,
                            face->brow_frown, face->upper_lip, face->lower_lip, face->nostrils,
                            face->snarl,      face->pain,      face->fear};
    if (are_sane(values, COUNT_OF(values)))
        posing_add_face(pose, face);
}

void sinew_pose_set_jaw(sinew_pose *pose, float jaw)
{
    if (!pose || !isfinite(jaw))
        return;
    pose->shown.jaw = clamp(jaw, 0, 1);
    pose_set_jaws(&pose->of->rig, &pose->local, pose->shown.jaw);
    pose_turn_helpers(&pose->of->rig, &pose->local, NONE); /* mandibles follow the jaw */
}

void sinew_pose_step_springs(sinew_pose *pose, float seconds)
{
    if (pose && pose->of->spring_count && isfinite(seconds) && seconds >= 0)
        posing_step_springs(pose, seconds);
}

uint32_t sinew_pose_start_ragdoll(sinew_pose *pose, const float *velocity)
{
    if (!pose || !pose->of->flesh.solids || (velocity && !are_sane(velocity, 3)))
        return 0;
    vec3 given = velocity ? v3_load(velocity) : v3(0, 0, 0);
    if (pose->shown.ragdoll == SINEW_RAGDOLL_OFF || pose->shown.ragdoll == SINEW_RAGDOLL_RECOVERING)
        posing_start_ragdoll(pose, velocity ? &given : NULL);
    return 1;
}

void sinew_pose_push_ragdoll(sinew_pose *pose, uint32_t bone, const float *point, const float *impulse)
{
    if (!pose || !pose->shown.ragdoll || bone >= pose->of->rig.bone_count || !are_sane(impulse, 3) ||
        (point && !are_sane(point, 3)))
        return;
    vec3 given = point ? v3_load(point) : v3(0, 0, 0);
    posing_push_ragdoll(pose, bone, point ? &given : NULL, v3_load(impulse));
}

void sinew_pose_step_ragdoll(sinew_pose *pose, float seconds, float muscles)
{
    if (pose && pose->shown.ragdoll && isfinite(seconds) && seconds >= 0 && isfinite(muscles))
        posing_step_ragdoll(pose, seconds, clamp(muscles, 0, 1));
}

void sinew_pose_stop_ragdoll(sinew_pose *pose, float seconds)
{
    if (pose && pose->shown.ragdoll && isfinite(seconds))
        posing_stop_ragdoll(pose, seconds);
}

void sinew_pose_set_bone(sinew_pose *pose, uint32_t bone, const float *matrix)
{
    if (!pose || !pose->of->rigged || bone >= pose->of->rig.bone_count || !are_sane(matrix, 16))
        return;
    affine whole = matrix_load(matrix);
    posing_settle(pose);
    /* Under a squashed root no bone could be where it is put. */
    pose->local.scales[0] = pose->of->rig.bind.scales[0];
    rigid parent = posing_bone_place(pose, pose->of->bones[bone].parent);
    pose->local.turns[bone] = quat_unit(quat_mul(quat_inverse(parent.turn), transform_from_matrix(&whole).rotation));
    pose->local.offsets[bone] = rigid_local(parent, posing_from_host(pose, whole.origin));
    pose->helpers_stale = true;
}

void sinew_pose_set_transform(sinew_pose *pose, uint32_t bone, const sinew_transform *local)
{
    if (!pose || bone >= pose->of->rig.bone_count || !local || !are_sane(local->translation, 3) ||
        !are_sane(local->rotation, 4) || !are_sane(local->scale, 3))
        return;
    posing_settle(pose);
    const float *turn = local->rotation;
    pose->local.turns[bone] = quat_unit((quat){turn[0], turn[1], turn[2], turn[3]});
    pose->local.offsets[bone] = v3_load(local->translation);
    pose->local.scales[bone] = v3_load(local->scale);
    pose->helpers_stale = true;
}

const sinew_state *sinew_pose_state(const sinew_pose *pose)
{
    return pose ? &pose->shown : NULL;
}

/* Finishes the pose, and gives how many bones there is room for. */
static uint32_t ready_to_read(sinew_pose *pose, const void *into, uint32_t room)
{
    if (!pose || !into)
        return 0;
    posing_finish(pose);
    return lesser_count(room, pose->of->rig.bone_count);
}

uint32_t sinew_pose_skin_matrices(sinew_pose *pose, float *matrices, uint32_t room)
{
    uint32_t count = ready_to_read(pose, matrices, room);
    if (count)
        posing_matrices(pose, true, matrices, count);
    return count;
}

uint32_t sinew_pose_bone_matrices(sinew_pose *pose, float *matrices, uint32_t room)
{
    uint32_t count = ready_to_read(pose, matrices, room);
    if (count)
        posing_matrices(pose, false, matrices, count);
    return count;
}

uint32_t sinew_pose_transforms(sinew_pose *pose, sinew_transform *transforms, uint32_t room)
{
    uint32_t count = ready_to_read(pose, transforms, room);
    for (uint32_t b = 0; b < count; b++) {
        transform own = pose_transform(&pose->local, b);
        if (pose->of->bones[b].parent == NONE) {
            rigid carried = rigid_mul(pose->carriage, pose_joint(&pose->local, b));
            own = (transform){posing_to_host(pose, carried.at), carried.turn, own.scale};
        }
        memcpy(&transforms[b], &own, sizeof own);
    }
    return count;
}

uint32_t sinew_pose_vertices(sinew_pose *pose, uint32_t mesh, float *positions, float *normals, float *tangents,
                             uint32_t room)
{
    const sinew_mesh *bound = pose ? sinew_creature_mesh(pose->of, mesh) : NULL;
    if (!bound)
        return 0;
    uint32_t count = lesser_count(room, bound->vertex_count);
    posing_finish(pose);
    posing_vertices(pose, bound, positions, normals, tangents, count);
    return count;
}

float sinew_pose_capsule(sinew_pose *pose, uint32_t bone, float *from, float *to)
{
    if (!pose || bone >= pose->of->rig.bone_count || !from || !to)
        return 0;
    vec3 start, end;
    posing_settle(pose);
    posing_capsule(pose, bone, &start, &end);
    v3_store(from, posing_to_host(pose, start));
    v3_store(to, posing_to_host(pose, end));
    return pose->of->bones[bone].radius;
}

uint32_t sinew_pose_hit(sinew_pose *pose, const float *from, const float *to, float *point)
{
    if (!pose || !are_sane(from, 3) || !are_sane(to, 3))
        return NONE;
    vec3 where;
    posing_settle(pose);
    uint32_t hit = posing_hit(pose, posing_from_host(pose, v3_load(from)), posing_from_host(pose, v3_load(to)), &where);
    if (point && hit != NONE)
        v3_store(point, posing_to_host(pose, where));
    return hit;
}
