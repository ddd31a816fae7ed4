#include "compile/motion/fit_frame.h"

#include "compile/motion/fit.h"
#include "compile/motion/legs.h"

#include <string.h>

enum { MOST_ROUNDS = 14, PROPPING_ROUNDS = 5, FIRST_ROUNDS = 60 };
/* Lengths are shares of the body's size. */
static const float HIPS_GIVE = 0.025f, HIPS_SIDE_GIVE = 0.012f, CLEARANCE_GIVE = 0.004f;
static const float HIPS_TURN_GIVE = 2.5f * DEGREE;
static const float FASTEST = 40 * DEGREE;       /* that a joint turns in a frame, unless its keys go faster */
static const float FASTEST_EXTRA = 22 * DEGREE; /* the same, for a further arm, which is often caught and let go */
static const float BRISK = 0.987f;              /* cosine of half a turn that comes near those */
static const float MET = 0.0005f;               /* a contact that is missed by less is met */
static const float SETTLED = 0.045f;            /* radians: a round that turns no joint further has found the pose */
static const float STRAYED = 0.99f;             /* cosine of half a turn that is another answer, and not a better one */
static const float STRAIGHT = 0.99966f;   /* cosine of half of 3 degrees: so short an arc is as good as its chord */
static const float NEAR = 0.04f;          /* further than a frame's rounds move a bone */
static const float UNSEEN = 0.0012f;      /* what a pose between two frames may miss the floor by */
static const float DEEP_OVERLAP = 0.008f; /* of two solids: about a finger */
static const float PRESSED = 0.008f;      /* the overlap that a solved pose may keep */

fitting fit_begin(context *ctx, const character *who, uint32_t which, take *to)
{
    return (fitting){
        who, to, joints_make_solver(ctx, who, which),
        .flesh = {who->flesh.solids, who->flesh.pairs, who->flesh.pair_count, TEMP(ctx, float, who->flesh.pair_count)},
        .near = TEMP(ctx, clearance_pair, who->flesh.pair_count)};
}

/* A limb that is solved later gives way then. */
static clearance near_pairs(fitting *work)
{
    const body *of = work->who->body;
    uint32_t found = clearance_keep_near(&work->flesh, &work->solver, NEAR * of->size, work->near), count = 0;
    for (uint32_t i = 0; i < found; i++) {
        uint32_t limbs[] = {of->bones[work->near[i].limb_bone].limb, of->bones[work->near[i].obstacle].limb};
        bool waits = false;
        for (uint32_t k = 0; k < 2; k++)
            waits |= limbs[k] != NONE && limb_is_extra(&of->limbs[limbs[k]]) &&
                     !work->solver.joints[of->limbs[limbs[k]].first].free;
        work->near[count] = work->near[i];
        count += !waits;
    }
    return (clearance){work->who->flesh.solids, work->near, count};
}

/* Solves the solver's pose, for the targets that its joints have. */
static void solve_pose(fitting *work, vec3 shift, uint32_t rounds, float slack)
{
    solver *in = &work->solver;
    const body *of = in->rig;
    vec3 hips = v3_add(of->bones[HIPS_BONE].start, shift);
    float turned = FAR, unseen = FAR;
    clearance near = {0};
    float missed = 0, overlap = 0;
    for (uint32_t round = 0;; round++) {
        /* A limb that cannot get clear of the floor by itself props the body up. */
        if (round + PROPPING_ROUNDS == rounds && missed > UNSEEN * of->size) {
            for (uint32_t b = 0; b < of->bone_count; b++)
                in->joints[b].detached = 0;
            near.pair_count = 0;
            unseen = -FAR;
        }
        missed = contacts_add(&work->floor);
        if (round == rounds || (turned < slack * SETTLED && missed < slack * MET * of->size) ||
            (turned < SETTLED / 40 && missed < UNSEEN * of->size))
            break;
        if (unseen > NEAR) {
            near = near_pairs(work);
            unseen = 0;
        }
        /* A limb that a fall has left under the body stays there. */
        float alive = in->floating == NONE && work->take->contact == SINEW_CONTACT_END ? square(1 - in->pose->lie) : 1;
        /* Flesh that was pressed together when it was first solved is not pushed apart again. */
        near.allowed = in->pose->given * PRESSED * of->size;
        overlap = clearance_push(&near, in,
                                 alive * (1 - square(in->pose->borrowed)) / square(CLEARANCE_GIVE * of->size), false);
        vec3 now = in->placed[HIPS_BONE].at;
        solver_pull_level(in, HIPS_BONE, now, v3_sub(hips, now), 1 / square(HIPS_SIDE_GIVE * of->size));
        solver_pull(in, HIPS_BONE, now, AXIS_Y, hips.y - now.y, 1 / square(HIPS_GIVE * of->size));
        solver_aim(in, HIPS_BONE, in->joints[HIPS_BONE].target, 1 / square(HIPS_TURN_GIVE));
        turned = solver_step(in);
        unseen += turned / 4;
        /* A rough pass takes a short step on trust. */
        if (slack > 1 && turned < slack * SETTLED) {
            character_skin(work->who, in->pose, in->placed, work->floor.matrices);
            break;
        }
    }
    in->pose->pressed_in |= slack <= 1 && overlap > DEEP_OVERLAP * of->size;
    solver_begin(in);
}

void fit_take_targets(context *ctx, fitting *work)
{
    const body *of = work->who->body;
    const take *to = work->take;
    work->floor = contacts_make(ctx, work->who, &work->solver, to);
    work->wanted = TEMP(ctx, pose, to->frame_count);
    work->due = TEMP(ctx, bool, to->frame_count);
    work->misses = TEMP(ctx, miss, to->frame_count);
    work->changes = TEMP(ctx, vec3, (size_t)of->bone_count * to->frame_count);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        work->due[f] = true;
        work->wanted[f] = to->frames[f];
        work->wanted[f].turns =
            memcpy(TEMP(ctx, quat, of->bone_count), to->frames[f].turns, of->bone_count * sizeof(quat));
    }
}

/* Keys may take any joint past its usual range, but for toes, whose claws would come out, and elbows, whose hands
 * would go into their arms. */
static bool keeps_to_range(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    return each->kind == BONE_TOES ||
           (each->kind == BONE_SEGMENT && b > of->limbs[each->limb].first &&
            limb_has_mode(&of->limbs[each->limb], "grasp") && of->limbs[each->limb].role == SINEW_ARM);
}

/* That the solve lets a joint make between two frames with these targets. */
static float fastest_turn(const body *of, uint32_t b, const pose *before, const pose *now, bool acted)
{
    uint32_t l = of->bones[b].limb;
    float usual = l != NONE && of->limbs[l].role == SINEW_ARM && limb_is_extra(&of->limbs[l]) ? FASTEST_EXTRA : FASTEST;
    /* A hip's target is only where its foot's goal points it. */
    bool keyed = !is_in_leg(of, b) || now->goals[l].free > 0;
    /* An arm that is wedged between the floor and a body in a roll would snap about all three axes at once. */
    if (!keyed || (l != NONE && now->lie + before->lie > 0 && acted) ||
        fabsf(quat_dot(before->turns[b], now->turns[b])) >= BRISK)
        return usual;
    return greater(usual, 1.2f * quat_angle(before->turns[b], now->turns[b]));
}

/* Starts from the frame's last answer, or `anew` from where the frame before ended. */
static void solve_from(fitting *work, uint32_t f, uint32_t before, bool anew, float slack)
{
    const body *of = work->who->body;
    pose *frames = work->take->frames, *wanted = work->wanted;
    uint32_t from = anew ? before : NONE;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        solver_joint *joint = &work->solver.joints[b];
        if (!joint->free)
            continue;
        joint->target = quat_mul(quat_from_vector(changes_of(work, b)[f]), wanted[f].turns[b]);
        joint->keyed = keeps_to_range(of, b) ? NO_TURN : wanted[f].turns[b];
        joint->fastest = 0;
        if (before != NONE) {
            joint->last = frames[before].turns[b];
            joint->fastest = fastest_turn(of, b, &wanted[before], &wanted[f], take_is_acted(work->take));
        }
        if (from != NONE)
            frames[f].turns[b] = quat_unit(
                quat_mul(quat_mul(frames[from].turns[b], quat_inverse(wanted[from].turns[b])), wanted[f].turns[b]));
    }
    if (from != NONE)
        frames[f].shift = v3_add(wanted[f].shift, v3_sub(frames[from].shift, wanted[from].shift));
    quat rough[MOST_BONES];
    vec3 rough_shift = frames[f].shift;
    memcpy(rough, frames[f].turns, of->bone_count * sizeof *rough);
    for (uint32_t b = HIPS_BONE; work->carries_on && !anew && b < of->bone_count; b++)
        if (work->solver.joints[b].free && is_in_leg(of, b))
            frames[f].turns[b] = quat_unit(quat_mul(work->added[b], rough[b]));
    frames[f].shift = v3_step(rough_shift, work->added_shift, work->carries_on && !anew ? 1.0f : 0.0f);
    work->solver.pose = &frames[f];
    pose_place(of, &frames[f], work->solver.placed);
    if (!f && work->take->pinned) {
        character_skin(work->who, &frames[f], work->solver.placed, work->floor.matrices);
        return;
    }
    contacts_enter(&work->floor);
    solve_pose(work, v3_add(wanted[f].shift, changes_of(work, ROOT_BONE)[f]),
               before == NONE ? FIRST_ROUNDS : MOST_ROUNDS, slack);
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        work->added[b] = anew ? NO_TURN : quat_mul(frames[f].turns[b], quat_inverse(rough[b]));
    work->added_shift = anew ? v3(0, 0, 0) : v3_sub(frames[f].shift, rough_shift);
}

outcome fit_frame(fitting *work, uint32_t f, uint32_t before, bool anew, float slack)
{
    const body *of = work->who->body;
    take *to = work->take;
    outcome made = {0};
    rigid old[MOST_BONES];
    pose_place(of, &to->frames[f], old);
    work->floor.before = before == NONE || to->contact == SINEW_CONTACT_END ? NULL : &to->frames[before];
    work->floor.after = before == NONE ? NULL : &to->frames[f ? f : before + 1];
    work->floor.fault = 0;
    solve_from(work, f, before, anew, slack);
    work->misses[f] = (miss){work->floor.fault, work->floor.worst};
    contacts_leave(&work->floor);
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const rigid *now = &work->solver.placed[b];
        made.strayed |= work->solver.joints[b].free && fabsf(quat_dot(now->turn, old[b].turn)) < STRAYED;
        const limb_goal *goal = of->bones[b].limb == NONE ? NULL : &to->frames[f].goals[of->bones[b].limb];
        made.unmet |= goal && b == of->limbs[of->bones[b].limb].end &&
                      (is_in_leg(of, b) ? goal_is_planted(goal) : goal->props[PROP_HAND].planted) &&
                      v3_distance(now->at, old[b].at) > MET * of->size;
    }
    return made;
}

void fit_pass_by(fitting *work, uint32_t f)
{
    pose *frame = work->solver.pose = &work->take->frames[f];
    pose_place(work->who->body, frame, work->solver.placed);
    character_skin(work->who, frame, work->solver.placed, work->floor.matrices);
    contacts_resume(&work->floor);
}

static bool is_straight(const body *of, const pose *from, const pose *to)
{
    bool straight = true;
    for (uint32_t b = HIPS_BONE; straight && b < of->bone_count; b++)
        straight = fabsf(quat_dot(from->turns[b], to->turns[b])) > STRAIGHT;
    return straight;
}

void fit_between_frames(context *ctx, const character *who, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    const body *of = who->body;
    fitting work = fit_begin(ctx, who, JOINTS_ALL, to);
    work.floor = contacts_make(ctx, who, &work.solver, to);
    pose middle = pose_make(ctx, of);
    middle.offsets = TEMP(ctx, vec3, of->bone_count);
    work.solver.pose = &middle;
    to->betweens = NEW(ctx, pose, to->frame_count);
    for (uint32_t f = 0; f + 1 < to->frame_count; f++) {
        context_heed_cancel(ctx);
        if (is_straight(of, &to->frames[f], &to->frames[f + 1]))
            continue;
        pose_blend(of, &to->frames[f], &to->frames[f + 1], 0.5f, &middle);
        middle.shift.y += middle.travel.y;
        for (uint32_t b = 0; b < of->bone_count; b++)
            middle.offsets[b] = v3_mix(to->frames[f].offsets[b], to->frames[f + 1].offsets[b], 0.5f);
        if (contacts_stand_between(&work.floor, &to->frames[f], &to->frames[f + 1]) <
            (to->contact == SINEW_CONTACT_END ? 5.0f : 1.0f) * UNSEEN * of->size)
            continue;
        for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
            work.solver.joints[b].target = work.solver.joints[b].keyed = middle.turns[b];
        solve_pose(&work, middle.shift, MOST_ROUNDS, 1);
        middle.shift.y -= middle.travel.y;
        to->betweens[f] = pose_clone(ctx, of, &middle);
        to->betweens[f].offsets = CLONE(ctx, vec3, middle.offsets, of->bone_count);
    }
    scratch_rewind(ctx, mark);
}
