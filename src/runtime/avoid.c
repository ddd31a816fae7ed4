/* Keeps limbs out of each other and the body. Most frames have no overlap, and end at the search for one. Else only the
 * limbs that must give way are solved. A walk starts from the last frame's bends, so that a limb stays on the side that
 * it went to, and comes back gently. */
#include "runtime/pose.h"

#include <string.h>

enum { MOST_ROUNDS = 16 }; /* most frames settle in three; legs that cross at speed need the solver's shorter steps */
/* A goal's give is how far it is missed for the same cost as any other's. Lengths are shares of the body's size. */
static const float FLESH_GIVE = 0.003f, PLANTED_GIVE = 0.0001f, HOLDING_GIVE = 0.0003f, SWINGING_GIVE = 0.03f;
static const float JOINT_GIVE = 25 * DEGREE, HINGE_GIVE = 3 * DEGREE, RANGE_GIVE = 1 * DEGREE;
static const float SOLE_GIVE = 0.1f * DEGREE, GAZE_GIVE = 12 * DEGREE;
static const float HINGE_PLAY = 25;         /* degrees: a joint whose range about an axis is narrower is a hinge */
static const float NEAR = 0.02f;            /* a pair with less room may be pushed together by the round */
static const float SETTLED = 0.004f;        /* radians: a round that turns no joint further has found the pose */
static const float RETURN_SECONDS = 0.12f;  /* in which a bend fades to a third */
static const float QUICKEST_BEND = 3;       /* radians in the square root of its size over gravity */
static const float WRIST_GIVE = 8 * DEGREE; /* an arm swings clear before its hand flaps */
static const float HELD_LOOSELY = 30;       /* times its give, for a hand whose goal lies inside the body */

void avoid_note_clip(sinew_pose *pose)
{
    if (pose->of->flesh.solids && !pose->walked)
        memcpy(pose->as_played, pose->placed, pose->of->rig.bone_count * sizeof *pose->placed);
}

void avoid_note_gesture(sinew_pose *pose, uint32_t limb, float radius)
{
    if (!pose->of->flesh.solids)
        return;
    if (!pose->gestured)
        avoid_note_clip(pose);
    for (uint32_t l = 0; l < pose->of->rig.limb_count; l++)
        pose->reaching[l] = l == limb ? radius : pose->gestured ? pose->reaching[l] : -1;
    pose->gestured = true;
}

const solid_line *solid_lines(sinew_pose *pose)
{
    solid_line *lines = (solid_line *)(void *)pose->matrices;
    for (uint32_t b = 0; b < pose->of->rig.bone_count; b++) {
        const solid *own = &pose->of->flesh.solids[b];
        if (own->half.x > 0)
            lines[b] = (solid_line){rigid_point(pose->placed[b], own->centre),
                                    quat_rotate(quat_mul(pose->placed[b].turn, own->axes), AXIS_Y)};
    }
    return lines;
}

static vec3 as_solver_angles(const float *degrees)
{
    vec3 turn = v3(clamp(degrees[0], -180, 180), clamp(degrees[1], -180, 180), clamp(degrees[2], -180, 180));
    return v3(solver_angle(turn.x * DEGREE), solver_angle(turn.y * DEGREE), solver_angle(turn.z * DEGREE));
}

void posing_free_joint(sinew_pose *pose, uint32_t bone)
{
    const sinew_bone *part = &pose->of->bones[bone];
    float weights[3], give = pose->of->rig.bones[bone].kind == BONE_END ? WRIST_GIVE : JOINT_GIVE;
    for (uint32_t i = 0; i < 3; i++)
        weights[i] = 1 / square(part->most_degrees[i] - part->least_degrees[i] < HINGE_PLAY ? HINGE_GIVE : give);
    pose->solver.joints[bone] = (solver_joint){true,
                                               NO_TURN,
                                               as_solver_angles(part->least_degrees),
                                               as_solver_angles(part->most_degrees),
                                               v3_load(weights),
                                               pose->local.turns[bone],
                                               pose->local.turns[bone]};
}

/* Lists the pairs that are within `margin`, and gives whether any overlaps. */
static bool find_near(sinew_pose *pose, float margin, clearance *near)
{
    const sinew_creature *of = pose->of;
    const solid *solids = of->flesh.solids;
    const solid_line *lines = solid_lines(pose);
    bool overlaps = false;
    *near = (clearance){solids, pose->near};
    for (const clearance_pair *each = of->flesh.pairs; each < of->flesh.pairs + of->flesh.pair_count; each++) {
        if (!solids_are_near(solids, lines, *each, margin))
            continue;
        clearance_pair pair = *each;
        float depth = clearance_depth(&of->rig, pose->placed, solids, pair);
        if (depth <= -margin)
            continue;
        float played = pose->walked ? 0 : greater(clearance_depth(&of->rig, pose->as_played, solids, pair), 0);
        played += played > 0 ? PLANTED_GIVE * of->rig.size : 0;
        pair.allowed += played;
        overlaps |= depth > played;
        pose->near[near->pair_count++] = pair;
    }
    return overlaps;
}

/* As clearance_push has it. */
static uint32_t readiness_to_yield(const sinew_creature *of, uint32_t b)
{
    const struct bone *each = &of->rig.bones[b];
    if (each->limb == NONE)
        return each->kind == BONE_HEAD || each->kind == BONE_JAW;
    return creature_bone_is_of(of, b, SINEW_LEG) ? 2 : creature_bone_is_of(of, b, SINEW_ARM) ? 3 : 4;
}

/* Frees the bone's limb, or its head and neck. */
static void free_chain(sinew_pose *pose, uint32_t b)
{
    const sinew_creature *of = pose->of;
    uint32_t limb = of->rig.bones[b].limb;
    for (b = limb == NONE ? b : limb_last(&of->rig.limbs[limb]); b != NONE; b = of->bones[b].parent) {
        const struct bone *each = &of->rig.bones[b];
        if (each->limb != limb || each->kind == BONE_SPINE || each->kind == BONE_GIRDLE ||
            pose->solver.joints[b].free || (each->kind == BONE_NECK && skeleton_bears_leg(&of->rig, b)))
            return;
        if (each->kind != BONE_JAW && of->bones[b].radius > 0)
            posing_free_joint(pose, b);
    }
}

static void free_overlapping(sinew_pose *pose, const clearance *near)
{
    const sinew_creature *of = pose->of;
    for (const clearance_pair *each = near->pairs; each < near->pairs + near->pair_count; each++) {
        if (clearance_depth(&of->rig, pose->placed, near->solids, *each) <= 0)
            continue;
        uint32_t first = readiness_to_yield(of, each->limb_bone), second = readiness_to_yield(of, each->obstacle);
        if (first >= second)
            free_chain(pose, each->limb_bone);
        if (second >= first)
            free_chain(pose, each->obstacle);
    }
}

static uint32_t count_free(const solver *of)
{
    uint32_t count = 0;
    for (uint32_t b = 0; b < of->rig->bone_count; b++)
        count += of->joints[b].free;
    return count;
}

/* How free a foot is to go round what is in its way: not at all as it lifts and lands. */
static float foot_freedom(const sinew_pose *pose, uint32_t index)
{
    const foot_state *foot = &pose->walk.feet[index];
    if (!pose->walked)
        return 0;
    float swung = foot->down ? 0 : lesser(foot->cycle, 1);
    return greater(4 * swung * (1 - swung), modes_freedom(pose, pose->of->legs[index].limb));
}

static void hold_feet(sinew_pose *pose, const rigid *was)
{
    const sinew_creature *of = pose->of;
    for (uint32_t i = 0; i < of->leg_count; i++) {
        uint32_t foot = of->legs[i].chain.end;
        if (!pose->solver.joints[foot].free || (pose->gestured && pose->reaching[of->legs[i].limb] >= 0))
            continue;
        float freedom = foot_freedom(pose, i), give = mix(PLANTED_GIVE, SWINGING_GIVE, square(freedom));
        vec3 at = pose->placed[foot].at;
        solver_pull_to(&pose->solver, foot, at, was[foot].at, 1 / square(give * of->rig.size));
        solver_pull(&pose->solver, foot, at, AXIS_Y, was[foot].at.y - at.y, 1 / square(FLESH_GIVE / 2 * of->rig.size));
        solver_aim(&pose->solver, foot, was[foot].turn, 1 / square(mix(SOLE_GIVE, HINGE_GIVE, freedom)));
    }
}

/* True if the middle of what the limb holds is in the trunk, where no hand can follow it. */
static bool is_buried(const sinew_pose *pose, vec3 point)
{
    for (uint32_t b = 0; b < pose->of->rig.bone_count; b++) {
        const sinew_bone *part = &pose->of->bones[b];
        vec3 from = v3_load(part->from), to = v3_load(part->to), own = rigid_local(pose->placed[b], point);
        if (pose->of->rig.bones[b].limb == NONE && v3_distance(own, segment_nearest(from, to, own)) < part->radius)
            return true;
    }
    return false;
}

static void hold_gestures(sinew_pose *pose, const rigid *was)
{
    const struct skeleton *rig = &pose->of->rig;
    for (uint32_t l = 0; pose->gestured && l < rig->limb_count; l++) {
        uint32_t hand = limb_last(&rig->limbs[l]);
        if (pose->reaching[l] < 0 || !pose->solver.joints[hand].free)
            continue;
        vec3 goal = ik_held_point(rig, was, l, pose->reaching[l]);
        float give = HOLDING_GIVE * (is_buried(pose, goal) ? HELD_LOOSELY : 1);
        solver_pull_to(&pose->solver, hand, ik_held_point(rig, pose->placed, l, pose->reaching[l]), goal,
                       1 / square(give * rig->size));
    }
    for (const struct head *each = rig->heads; each < rig->heads + rig->head_count; each++)
        if (pose->solver.joints[each->bone].free)
            solver_aim(&pose->solver, each->bone, was[each->bone].turn, 1 / square(GAZE_GIVE));
}

/* Nothing gets out of the way by going into the ground. */
static void keep_off_ground(sinew_pose *pose, const rigid *was)
{
    const sinew_creature *of = pose->of;
    land under = pose->ground ? pose->lie : (land){v3(0, posing_floor(pose), 0)};
    for (uint32_t b = 0; pose->afloat < 1 && b < of->rig.bone_count; b++) {
        const hull *skin = &of->hulls[b];
        vec3 middle = rigid_point(pose->placed[b], skin->middle);
        if (pose->solver.joints[b].carrier == NONE || creature_bone_is_of(of, b, SINEW_LEG) ||
            middle.y - skin->radius - land_height(&under, middle) > NEAR * of->rig.size)
            continue;
        solver_contact lowest = {b, .normal = AXIS_Y, -FAR, 1 / square(FLESH_GIVE / 4 * of->rig.size)};
        for (uint32_t i = 0; i < skin->count; i++) {
            vec3 now = rigid_point(pose->placed[b], skin->points[i]), before = rigid_point(was[b], skin->points[i]);
            float depth = land_height(&under, now) - now.y + lesser(before.y - land_height(&under, before), 0);
            lowest.point = depth > lowest.depth ? now : lowest.point;
            lowest.depth = greater(lowest.depth, depth);
        }
        if (skin->count)
            solver_push(&pose->solver, lowest);
    }
}

static void solve(sinew_pose *pose, const rigid *was)
{
    float size = pose->of->rig.size, unseen = FAR;
    clearance near = {0};
    /* The solver places the root by its own joint alone. */
    rigid root = pose_joint(&pose->local, 0);
    pose->local.turns[0] = was[0].turn;
    pose->local.offsets[0] = was[0].at;
    for (uint32_t round = 0, freed = NONE; round < MOST_ROUNDS; round++) {
        if (unseen > NEAR) {
            (void)find_near(pose, NEAR * size, &near);
            unseen = 0;
        }
        free_overlapping(pose, &near);
        /* Begun afresh, the solver forgets that it is going to and fro. */
        uint32_t now_free = count_free(&pose->solver);
        if (now_free != freed)
            solver_begin(&pose->solver);
        freed = now_free;
        (void)clearance_push(&near, &pose->solver, 1 / square(FLESH_GIVE * size), false);
        hold_feet(pose, was);
        hold_gestures(pose, was);
        keep_off_ground(pose, was);
        float turned = solver_step(&pose->solver);
        unseen += turned / 4;
        if (turned < SETTLED)
            break;
    }
    pose->local.turns[0] = root.turn;
    pose->local.offsets[0] = root.at;
}

/* A ragdoll keeps itself clear, and has the solver. */
static bool may_avoid(const sinew_pose *pose)
{
    return pose->of->flesh.solids && pose->shown.ragdoll != SINEW_RAGDOLL_MOVING &&
           pose->shown.ragdoll != SINEW_RAGDOLL_AT_REST;
}

static const rigid *note_placed(sinew_pose *pose)
{
    size_t bones = pose->of->rig.bone_count;
    return memcpy(pose->matrices + 16 * bones, pose->placed, bones * sizeof *pose->placed);
}

static void lock_joints(sinew_pose *pose)
{
    solver *in = &pose->solver;
    *in = (solver){in->rig,      in->joints,       pose->placed, &pose->local, NONE, 1 / square(RANGE_GIVE),
                   in->contacts, in->most_contacts};
    for (uint32_t b = 0; b < in->rig->bone_count; b++)
        in->joints[b].free = false;
}

static bool any_overlap(sinew_pose *pose)
{
    return may_avoid(pose) && find_near(pose, 0, &(clearance){0});
}

void avoid_overlaps(sinew_pose *pose)
{
    if (!any_overlap(pose))
        return;
    lock_joints(pose);
    solve(pose, note_placed(pose));
}

/* Gives whether that moved a leg, whose foot must then be put back. */
static bool bend_as_before(sinew_pose *pose, float kept)
{
    bool leg = false;
    for (uint32_t b = 0; b < pose->of->rig.bone_count; b++) {
        if (pose->bends[b].w == 1)
            continue;
        pose->local.turns[b] = quat_mul(pose->local.turns[b], quat_blend(NO_TURN, pose->bends[b], kept));
        leg |= creature_bone_is_of(pose->of, b, SINEW_LEG);
    }
    posing_place_bones(pose, pose->carriage);
    return leg;
}

/* A scrabbling leg would bat an arm or a tail away in one frame. It brushes through instead. */
static void ease_aside(sinew_pose *pose, float most)
{
    for (uint32_t b = 0; b < pose->of->rig.bone_count; b++) {
        const solver_joint *joint = &pose->solver.joints[b];
        if (!joint->free || creature_bone_is_of(pose->of, b, SINEW_LEG))
            continue;
        float turned = quat_angle(joint->target, pose->local.turns[b]);
        if (turned > most)
            pose->local.turns[b] = quat_blend(joint->target, pose->local.turns[b], most / turned);
    }
}

void avoid_in_walk(sinew_pose *pose)
{
    uint32_t bones = pose->of->rig.bone_count;
    walker *walk = &pose->walk;
    bool was_bent = walk->bent && may_avoid(pose);
    float seconds = walk->since_bent;
    walk->since_bent = 0;
    walk->bent = false;
    if (!was_bent && !any_overlap(pose))
        return;
    const rigid *was = note_placed(pose);
    const quat *turns = pose->local.turns,
               *unbent = memcpy(pose->matrices + 24 * (size_t)bones, turns, bones * sizeof *turns);
    if (!was_bent || bend_as_before(pose, 1 - easing(seconds, RETURN_SECONDS)) || any_overlap(pose)) {
        lock_joints(pose);
        for (uint32_t b = 0; was_bent && b < bones; b++)
            if (pose->bends[b].w < 1)
                free_chain(pose, b);
        solve(pose, was);
        ease_aside(pose, QUICKEST_BEND * seconds * sqrtf(GRAVITY / pose->of->rig.size));
    }
    for (uint32_t b = 0; b < bones; b++) {
        quat bend = quat_mul(quat_inverse(unbent[b]), turns[b]);
        bool counts = 2 * v3_length(v3(bend.x, bend.y, bend.z)) > SETTLED;
        pose->bends[b] = counts ? quat_unit(quat_scale(bend, bend.w < 0 ? -1.0f : 1.0f)) : NO_TURN;
        walk->bent |= counts;
    }
    /* An action's limbs may be as close as its clip has them, so the bends go as it fades in. */
    for (uint32_t b = 0; walk->yielded > 0 && b < bones; b++)
        pose->local.turns[b] = quat_blend(turns[b], unbent[b], walk->yielded);
    if (walk->yielded > 0)
        posing_place_bones(pose, pose->carriage);
}
