/* Each pass solves the frames in turn, each starting from the one before. What the solve had to change is then
 * smoothed over time and taken into the next pass's targets, so that the body makes room for a limit before it binds.
 */
#include "compile/motion/fit.h"

#include "compile/motion/balance.h"
#include "compile/motion/contacts.h"
#include "compile/motion/footwork.h"
#include "compile/motion/legs.h"

#include <string.h>

enum { MOST_ROUNDS = 14, PROPPING_ROUNDS = 5, FIRST_ROUNDS = 60, SETTLINGS = 6, MOST_POLISHES = 3, SMOOTHING_ROUNDS = 3, LONGEST_SKIP = 4 };
/* Lengths are shares of the body's size. */
static const float HIPS_GIVE = 0.025f, HIPS_SIDE_GIVE = 0.012f, CLEARANCE_GIVE = 0.004f;
static const float HIPS_TURN_GIVE = 2.5f * DEGREE;
static const float FASTEST = 40 * DEGREE; /* that a joint turns in a frame, unless its keys go faster */
static const float MET = 0.0005f;         /* a contact that is missed by less is met */
static const float SETTLED = 0.045f;      /* radians: a round that turns no joint further has found the pose */
static const float ABRUPT = 0.05f;   /* radians: such a change is polished */
static const float STRAYED = 0.99f;  /* cosine of half a turn that is another answer, and not a better one */
static const float ROUGHLY = 4;      /* times those two, in a pass that is not the last */
static const float NEAR = 0.04f;     /* further than a frame's rounds move a bone */
static const float UNSEEN = 0.0012f; /* what a pose between two frames may miss the floor by */
static const float DEEP_OVERLAP = 0.008f; /* of two solids: about a finger */
static const float GENTLE_TURN = 0.9925f, GENTLE_SHIFT = 0.025f; /* the first is the cosine of half of 14 degrees */
static const float POLISHED = 0.7f; /* how far a smoothed answer counts as given */
static const float LEG_MEMORY = 0.3f; /* of a leg's change, which is mostly its step, that its targets take */

typedef struct fitting {
    const character *who;
    take *take;
    solver solver;
    contacts floor;
    clearance flesh;
    clearance_pair *near;
    pose *wanted;
    vec3 *changes; /* for each bone and then each frame, smoothed; Root's are the shift's */
    /* In the last pass, what the frame before had to add to its rough answer, which this one will need too: */
    bool carries_on;
    quat added[MOST_BONES];
    vec3 added_shift;
} fitting;

static fitting begin(context *ctx, const character *who, uint32_t which, take *to)
{
    return (fitting){who, to, joints_make_solver(ctx, who, which),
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
        overlap = clearance_push(&near, in, alive * (1 - square(in->pose->given)) / square(CLEARANCE_GIVE * of->size), false);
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
    if (slack <= 1 && work->floor.fault > work->take->missed) {
        work->take->missed = work->floor.fault;
        work->take->missed_bone = work->floor.worst;
    }
    solver_begin(in);
}

static vec3 *changes_of(const fitting *work, uint32_t b)
{
    return work->changes + (size_t)b * work->take->frame_count;
}

/* Keys may take any joint past its usual range, but for toes, whose claws would come out, and elbows, whose hands
 * would go into their arms. */
static bool keeps_to_range(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    return each->kind == BONE_TOES ||
           (each->kind == BONE_SEGMENT && b > of->limbs[each->limb].first && limb_has_mode(&of->limbs[each->limb], "grasp") &&
            of->limbs[each->limb].role == SINEW_ARM);
}

/* Starts from the frame's last answer, or `anew` from where the frame before ended. */
static void fit_frame(fitting *work, uint32_t f, uint32_t before, bool anew, float slack)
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
            /* A hip's target is only where its foot's goal points it. */
            bool keyed = !is_in_leg(of, b) || frames[f].goals[of->bones[b].limb].free > 0;
            joint->fastest =
                greater(FASTEST, keyed ? 1.2f * quat_angle(wanted[before].turns[b], wanted[f].turns[b]) : 0);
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
    solve_pose(work, v3_add(wanted[f].shift, changes_of(work, ROOT_BONE)[f]), before == NONE ? FIRST_ROUNDS : MOST_ROUNDS, slack);
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        work->added[b] = anew ? NO_TURN : quat_mul(frames[f].turns[b], quat_inverse(rough[b]));
    work->added_shift = anew ? v3(0, 0, 0) : v3_sub(frames[f].shift, rough_shift);
}

/* Of the targets: no joint turns far, and no foot lands or lifts. */
static bool is_gentle(const fitting *work, uint32_t from, uint32_t to)
{
    const body *of = work->who->body;
    const pose *first = &work->wanted[from], *second = &work->wanted[to];
    bool gentle = v3_distance(first->shift, second->shift) < GENTLE_SHIFT * of->size;
    for (uint32_t b = HIPS_BONE; gentle && b < of->bone_count; b++)
        gentle = !work->solver.joints[b].free || fabsf(quat_dot(first->turns[b], second->turns[b])) > GENTLE_TURN;
    for (uint32_t l = 0; gentle && l < of->limb_count; l++)
        gentle = goal_is_planted(&first->goals[l]) == goal_is_planted(&second->goals[l]);
    return gentle;
}

/* The frames between two solved ones take a blend of what those had to change. */
static void fill_between(const fitting *work, uint32_t from, uint32_t to)
{
    pose *frames = work->take->frames;
    const pose *wanted = work->wanted;
    for (uint32_t f = from + 1; f < to; f++) {
        float share = (float)(f - from) / (float)(to - from);
        frames[f].shift = v3_add(wanted[f].shift, v3_mix(v3_sub(frames[from].shift, wanted[from].shift),
                                                         v3_sub(frames[to].shift, wanted[to].shift), share));
        for (uint32_t b = HIPS_BONE; b < work->who->body->bone_count; b++)
            if (work->solver.joints[b].free)
                frames[f].turns[b] = quat_mul(quat_blend(quat_mul(frames[from].turns[b], quat_inverse(wanted[from].turns[b])),
                                                         quat_mul(frames[to].turns[b], quat_inverse(wanted[to].turns[b])), share),
                                              wanted[f].turns[b]);
    }
}

/* A frame starts from its last answer, unless the one before has `strayed` to another. */
typedef struct outcome {
    bool strayed, unmet; /* the second if a planted foot has moved */
} outcome;

static outcome solve_frame(fitting *work, uint32_t f, uint32_t before, bool anew, float slack)
{
    const body *of = work->who->body;
    take *to = work->take;
    outcome made = {0};
    rigid old[MOST_BONES];
    pose_place(of, &to->frames[f], old);
    work->floor.before = before == NONE || to->contact == SINEW_CONTACT_END ? NULL : &to->frames[before];
    work->floor.after = before == NONE ? NULL : &to->frames[f ? f : before + 1];
    fit_frame(work, f, before, anew, slack);
    contacts_leave(&work->floor);
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const rigid *now = &work->solver.placed[b];
        made.strayed |= work->solver.joints[b].free && fabsf(quat_dot(now->turn, old[b].turn)) < STRAYED;
        made.unmet |= is_in_leg(of, b) && b == of->limbs[of->bones[b].limb].end &&
                      goal_is_planted(&to->frames[f].goals[of->bones[b].limb]) &&
                      v3_distance(now->at, old[b].at) > MET * of->size;
    }
    return made;
}

/* What it finds is to be smoothed, so it passes over frames in which little happens. */
static void run_rough_pass(context *ctx, fitting *work, uint32_t pass)
{
    const take *to = work->take;
    uint32_t last = to->frame_count - 1 - to->loop, before = to->loop && pass ? last : NONE;
    outcome found = {true};
    work->floor.rolls = false;
    for (uint32_t f = 0; f <= last; f++) {
        context_heed_cancel(ctx);
        while (f && f < last && f - before < LONGEST_SKIP && !to->rippled && is_gentle(work, before, f + 1))
            f++;
        found = solve_frame(work, f, before, found.strayed || !pass, before == NONE ? 1 : ROUGHLY);
        fill_between(work, f ? before : 0, f);
        before = f;
    }
}

/* It goes on round a loop until it meets its own answers. */
static void run_last_pass(context *ctx, fitting *work)
{
    take *to = work->take;
    uint32_t count = to->frame_count - to->loop;
    outcome found = {true};
    to->missed = 0;
    for (uint32_t n = 0; n < count || (to->loop && (n == count || found.strayed || found.unmet) && n < 3 * count); n++) {
        context_heed_cancel(ctx);
        uint32_t f = n % count, before = f ? f - 1 : to->loop ? count - 1 : NONE;
        work->floor.rolls = n && to->contact != SINEW_CONTACT_END;
        work->carries_on = n > 1 && n < count;
        found = solve_frame(work, f, before, found.strayed, 1);
    }
    work->carries_on = false;
}

/* Gives how abrupt the worst change was, in radians off the line between its neighbours. */
static float smooth_changes(context *ctx, fitting *work)
{
    float abrupt = 0;
    const body *of = work->who->body;
    const take *in = work->take;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        if (!work->solver.joints[b == ROOT_BONE ? HIPS_BONE : b].free)
            continue;
        float share = is_in_leg(of, b) ? LEG_MEMORY : 1;
        vec3 *changes = changes_of(work, b);
        for (uint32_t f = 0; f < in->frame_count - in->loop; f++)
            changes[f] =
                b == ROOT_BONE
                    ? v3_sub(in->frames[f].shift, work->wanted[f].shift)
                    : v3_scale(quat_to_vector(quat_mul(in->frames[f].turns[b], quat_inverse(work->wanted[f].turns[b]))),
                               share);
        for (uint32_t f = 1; share == 1 && f + 2 < in->frame_count; f++)
            abrupt = greater(abrupt, v3_distance(changes[f], v3_mix(changes[f - 1], changes[f + 1], 0.5f)) /
                                         (b == ROOT_BONE ? of->size / 20 : 1));
        smooth_over_frames(ctx, in, changes, SMOOTHING_ROUNDS);
    }
    return abrupt;
}

/* A turn that has gone past a half is taken the way that it came, and not the short way. */
static quat lessen(quat turn, float share, vec3 *last)
{
    vec3 whole = quat_to_vector(turn);
    *last = v3_distance(whole, *last) > PI ? v3_step(whole, v3_unit(whole), -2 * PI) : whole;
    return share < 1 ? quat_from_vector(v3_scale(*last, share)) : turn;
}

void fit_prepare(context *ctx, const character *who, uint32_t which, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    const body *of = who->body;
    solver in = joints_make_solver(ctx, who, which);
    contacts floor = contacts_make(ctx, who, &in, to);
    vec3 last[MOST_BONES] = {0};
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        if (which & JOINTS_LEGS)
            contacts_prepare(&floor, &to->frames[f]);
        for (uint32_t b = HIPS_BONE; who->narrowed && b < of->bone_count; b++)
            if (in.joints[b].free && !(to->swings && is_in_leg(of, b)))
                to->frames[f].turns[b] = lessen(to->frames[f].turns[b], who->narrowed[b].share, &last[b]);
    }
    scratch_rewind(ctx, mark);
}

/* The take's poses, as they now are, become the targets. */
static void take_targets(context *ctx, fitting *work)
{
    const body *of = work->who->body;
    const take *to = work->take;
    work->floor = contacts_make(ctx, work->who, &work->solver, to);
    work->wanted = TEMP(ctx, pose, to->frame_count);
    work->changes = TEMP(ctx, vec3, (size_t)of->bone_count * to->frame_count);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        work->wanted[f] = to->frames[f];
        work->wanted[f].turns =
            memcpy(TEMP(ctx, quat, of->bone_count), to->frames[f].turns, of->bone_count * sizeof(quat));
    }
}

static void end_in_place(context *ctx, fitting *work, uint32_t which)
{
    take *to = work->take;
    if (!to->goes_to || !(which & JOINTS_LEGS) || to->contact > SINEW_CONTACT_STEPS ||
        !footwork_end_in_place(work->who, work->floor.held, to))
        return;
    work->floor = contacts_make(ctx, work->who, &work->solver, to);
    run_last_pass(ctx, work);
}

void fit_again(context *ctx, const character *who, uint32_t which, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    fitting work = begin(ctx, who, which, to);
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].given = 1;
    take_targets(ctx, &work);
    run_last_pass(ctx, &work);
    end_in_place(ctx, &work, which);
    scratch_rewind(ctx, mark);
}

/* Where a limb has caught on something, the answers are smoothed and the contacts met again from there. */
static bool polish(context *ctx, fitting *work, uint32_t round)
{
    const body *of = work->who->body;
    take *to = work->take;
    if (smooth_changes(ctx, work) < ABRUPT)
        return false;
    for (uint32_t f = to->pinned; f < to->frame_count - to->loop; f++) {
        pose *frame = &to->frames[f];
        frame->given = greater(frame->given, mix(POLISHED, 1, to->loop ? (round > 0) * 1.0f : (float)round / MOST_POLISHES));
        for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
            if (work->solver.joints[b].free && !is_in_leg(of, b))
                frame->turns[b] = quat_mul(quat_from_vector(changes_of(work, b)[f]), work->wanted[f].turns[b]);
    }
    work->floor = contacts_make(ctx, work->who, &work->solver, to);
    run_last_pass(ctx, work);
    return true;
}

/* Limbs that lie on the floor have many answers, and would wander among them. So one pose is let settle, and the loop
 * breathes about that. */
static void settle_loop(context *ctx, fitting *work)
{
    const body *of = work->who->body;
    take *to = work->take;
    for (uint32_t n = 0; n < SETTLINGS; n++) {
        context_heed_cancel(ctx);
        (void)solve_frame(work, 0, NONE, false, 1);
        work->changes[0] = v3_sub(to->frames[0].shift, work->wanted[0].shift);
        for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
            changes_of(work, b)[0] = quat_to_vector(quat_mul(to->frames[0].turns[b], quat_inverse(work->wanted[0].turns[b])));
        to->frames[0].given = lesser((float)n / (SETTLINGS - 2), 1);
    }
    for (uint32_t f = 1; f < to->frame_count; f++) {
        to->frames[f].given = 1;
        to->frames[f].shift = v3_add(work->wanted[f].shift, work->changes[0]);
        for (uint32_t b = ROOT_BONE; b < of->bone_count; b++) {
            changes_of(work, b)[f] = changes_of(work, b)[0];
            if (work->solver.joints[b].free)
                to->frames[f].turns[b] = quat_mul(quat_from_vector(changes_of(work, b)[0]), work->wanted[f].turns[b]);
        }
    }
}

static bool lies_still(const fitting *work)
{
    const take *in = work->take;
    bool still = in->loop && in->contact == SINEW_CONTACT_ALWAYS && in->frames[0].lie > 0 && !in->source_file;
    for (uint32_t f = 1; still && f < in->frame_count; f++)
        still = is_gentle(work, 0, f) && v3_length(in->frames[f].travel) == 0;
    return still;
}

void fit_take(context *ctx, const character *who, uint32_t which, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    fitting work = begin(ctx, who, which, to);
    take_targets(ctx, &work);
    bool still = lies_still(&work);
    if (still)
        settle_loop(ctx, &work);
    for (uint32_t pass = 0; !still && pass < 1U + (to->ballistic && which & JOINTS_HIPS); pass++) {
        run_rough_pass(ctx, &work, pass);
        (void)smooth_changes(ctx, &work);
        if (which & JOINTS_HIPS)
            balance_hips(ctx, who, to, work.wanted, changes_of(&work, ROOT_BONE));
    }
    run_last_pass(ctx, &work);
    /* The rest of a fall is only what its muscles aim for, and a thrown body must keep its parabola. */
    bool rough = (to->contact != SINEW_CONTACT_END || to->source_file) && !(to->ballistic && which & JOINTS_HIPS);
    for (uint32_t round = 0; rough && round < MOST_POLISHES; round++)
        rough = polish(ctx, &work, round);
    end_in_place(ctx, &work, which);
    scratch_rewind(ctx, mark);
}

void fit_between_frames(context *ctx, const character *who, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    const body *of = who->body;
    fitting work = begin(ctx, who, JOINTS_ALL, to);
    work.floor = contacts_make(ctx, who, &work.solver, to);
    pose middle = pose_make(ctx, of);
    middle.offsets = TEMP(ctx, vec3, of->bone_count);
    work.solver.pose = &middle;
    to->betweens = NEW(ctx, pose, to->frame_count);
    for (uint32_t f = 0; f + 1 < to->frame_count; f++) {
        context_heed_cancel(ctx);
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
