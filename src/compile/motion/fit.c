/* Each pass solves the frames in turn, each starting from the one before. What the solve had to change is then
 * smoothed over time and taken into the next pass's targets, so that the body makes room for a limit before it binds.
 */
#include "compile/motion/fit.h"

#include "compile/motion/balance.h"
#include "compile/motion/fit_frame.h"
#include "compile/motion/footwork.h"
#include "compile/motion/legs.h"

enum { SETTLINGS = 6, MOST_POLISHES = 3, SMOOTHING_ROUNDS = 3, LONGEST_SKIP = 4 };
enum { POLISHED_FRAMES = 5 };      /* on each side of an abrupt one, which is as far as the smoothing spreads it */
static const float ABRUPT = 0.05f; /* radians off the line between its neighbours */
static const float ROUGHLY = 4;    /* times what the last pass may miss by, in one that is not the last */
static const float GENTLE_TURN = 0.9925f; /* the cosine of half of 14 degrees */
static const float GENTLE_SHIFT = 0.025f; /* of the body's size */
static const float POLISHED = 0.7f;       /* how far a smoothed answer counts as given */
static const float LEG_MEMORY = 0.3f;     /* of a leg's change, which is mostly its step, that its targets take */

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
                frames[f].turns[b] =
                    quat_mul(quat_blend(quat_mul(frames[from].turns[b], quat_inverse(wanted[from].turns[b])),
                                        quat_mul(frames[to].turns[b], quat_inverse(wanted[to].turns[b])), share),
                             wanted[f].turns[b]);
    }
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
        found = fit_frame(work, f, before, found.strayed || !pass, before == NONE ? 1 : ROUGHLY);
        fill_between(work, f ? before : 0, f);
        before = f;
    }
}

static void keep_worst(take *to, miss found)
{
    to->missed_bone = found.fault > to->missed ? found.bone : to->missed_bone;
    to->missed = greater(to->missed, found.fault);
}

/* Solves the frames that are due, and goes on after them, and round a loop, until it meets its own answers. */
static void run_last_pass(context *ctx, fitting *work)
{
    take *to = work->take;
    uint32_t count = to->frame_count - to->loop, run = 0;
    /* A pass that solves both ends of a loop cannot start from the last frame's feet. */
    bool afresh = work->due[0] && work->due[count - 1];
    outcome found = {afresh};
    bool round_seam = to->loop && work->due[count - 1];
    for (uint32_t n = 0; n < count || (to->loop && n < 3 * count); n++) {
        context_heed_cancel(ctx);
        uint32_t f = n % count, before = f ? f - 1 : to->loop ? count - 1 : NONE;
        if (!work->due[f] && !found.strayed && !found.unmet && !(n == count && round_seam)) {
            if (n >= count)
                break;
            run = 0;
            continue;
        }
        bool resumes = before != NONE && (n || !afresh);
        if (!run && resumes)
            fit_pass_by(work, before);
        else if (!run && to->loop)
            pose_skin(work->who->body, &to->frames[before], work->floor.matrices_before);
        work->floor.rolls = resumes && to->contact != SINEW_CONTACT_END;
        work->carries_on = run++ > 1 && n < count;
        found = fit_frame(work, f, before, found.strayed, 1);
        work->due[f] = false;
    }
    work->carries_on = false;
    if (!run)
        fit_pass_by(work, count - 1);
    to->missed = 0;
    for (uint32_t f = 0; f < count; f++)
        keep_worst(to, work->misses[f]);
}

static void make_due(fitting *work, uint32_t f)
{
    for (int near = (int)f - POLISHED_FRAMES; near <= (int)f + POLISHED_FRAMES; near++)
        work->due[frame_within(work->take, near)] = true;
}

/* True if any change was abrupt. The frames round each such are then due. */
static bool smooth_changes(context *ctx, fitting *work)
{
    bool abrupt = false;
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
        for (uint32_t f = 1; share == 1 && f + 2 < in->frame_count; f++) {
            if (v3_distance(changes[f], v3_mix(changes[f - 1], changes[f + 1], 0.5f)) <
                ABRUPT * (b == ROOT_BONE ? of->size / 20 : 1))
                continue;
            abrupt = true;
            make_due(work, f);
        }
        smooth_over_frames(ctx, in, changes, SMOOTHING_ROUNDS);
    }
    return abrupt;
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
                to->frames[f].turns[b] = turn_lessen(to->frames[f].turns[b], who->narrowed[b].share, &last[b]);
    }
    scratch_rewind(ctx, mark);
}

static void end_in_place(context *ctx, fitting *work, uint32_t which)
{
    take *to = work->take;
    if (!to->goes_to || !(which & JOINTS_LEGS) || to->contact > SINEW_CONTACT_STEPS)
        return;
    uint32_t first = footwork_end_in_place(work->who, work->floor.held, to);
    if (first == NONE)
        return;
    for (uint32_t f = first; f < to->frame_count; f++)
        work->due[f] = true;
    work->floor = contacts_make(ctx, work->who, &work->solver, to);
    run_last_pass(ctx, work);
}

void fit_again(context *ctx, const character *who, uint32_t which, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    fitting work = fit_begin(ctx, who, which, to);
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].given = 1;
    fit_take_targets(ctx, &work);
    run_last_pass(ctx, &work);
    end_in_place(ctx, &work, which);
    scratch_rewind(ctx, mark);
}

void fit_measure(context *ctx, const character *who, uint32_t which, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    fitting work = fit_begin(ctx, who, which, to);
    work.floor = contacts_make(ctx, who, &work.solver, to);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        contacts_watch(&work.floor, f ? &to->frames[f - 1] : NULL, &to->frames[f]);
    }
    keep_worst(to, (miss){work.floor.fault, work.floor.worst});
    scratch_rewind(ctx, mark);
}

/* Where a limb has caught on something, the answers are smoothed and the contacts met again from there. */
static bool polish(context *ctx, fitting *work, uint32_t round)
{
    const body *of = work->who->body;
    take *to = work->take;
    vec3 *shifts = changes_of(work, ROOT_BONE);
    float *rises = TEMP(ctx, float, to->frame_count);
    for (uint32_t f = 0; f < to->frame_count; f++)
        rises[f] = to->frames[f].shift.y - work->wanted[f].shift.y - shifts[f].y;
    if (!smooth_changes(ctx, work))
        return false;
    /* Bent legs hold the hips a little over their target. Taken into it again, that would make one step a limp. */
    for (uint32_t f = 0; to->swings && f < to->frame_count - to->loop; f++)
        shifts[f].y -= greater(rises[f], 0);
    /* A loop is watched for longest, so it soonest stops being pulled about. */
    float given = round && to->loop ? 1 : mix(POLISHED, 1, (float)round / MOST_POLISHES);
    for (uint32_t f = to->pinned; f < to->frame_count - to->loop; f++) {
        pose *frame = &to->frames[f];
        if (!work->due[f])
            continue;
        frame->given = greater(frame->given, given);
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
        (void)fit_frame(work, 0, NONE, false, 1);
        work->changes[0] = v3_sub(to->frames[0].shift, work->wanted[0].shift);
        for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
            changes_of(work, b)[0] =
                quat_to_vector(quat_mul(to->frames[0].turns[b], quat_inverse(work->wanted[0].turns[b])));
        to->frames[0].given = to->frames[0].borrowed = lesser((float)n / (SETTLINGS - 2), 1);
    }
    for (uint32_t f = 1; f < to->frame_count; f++) {
        to->frames[f].given = to->frames[f].borrowed = 1;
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
    bool still = in->loop && in->contact == SINEW_CONTACT_ALWAYS && in->frames[0].lie > 0;
    for (uint32_t f = 1; still && f < in->frame_count; f++)
        still = is_gentle(work, 0, f) && v3_length(in->frames[f].travel) == 0;
    return still;
}

static bool lies_off_its_feet(const character *who, const take *in)
{
    bool planted = false;
    for (uint32_t l = 0; l < who->body->limb_count; l++)
        planted |= is_leg(&who->body->limbs[l]) && goal_is_planted(&in->frames[0].goals[l]);
    return who->leg_count && !planted;
}

void fit_take(context *ctx, const character *who, uint32_t which, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    fitting work = fit_begin(ctx, who, which, to);
    fit_take_targets(ctx, &work);
    bool still = lies_still(&work);
    if (still)
        settle_loop(ctx, &work);
    for (uint32_t pass = 0; !still && pass < 1U + (to->ballistic && which & JOINTS_HIPS); pass++) {
        run_rough_pass(ctx, &work, pass);
        (void)smooth_changes(ctx, &work);
        if (which & JOINTS_HIPS)
            balance_hips(ctx, who, to, work.wanted, changes_of(&work, ROOT_BONE));
    }
    /* With no foot to hold, another solve would only rub the side that it lies on. */
    bool settled = still && which & JOINTS_LEGS && lies_off_its_feet(who, to);
    to->unfooted |= settled;
    to->missed = 0;
    if (!settled)
        run_last_pass(ctx, &work);
    /* The rest of a fall is only what its muscles aim for, and a thrown body must keep its parabola. */
    bool rough =
        !settled && (to->contact != SINEW_CONTACT_END || to->source_file) && !(to->ballistic && which & JOINTS_HIPS);
    for (uint32_t round = 0; rough && round < MOST_POLISHES; round++)
        rough = polish(ctx, &work, round);
    end_in_place(ctx, &work, which);
    scratch_rewind(ctx, mark);
}
