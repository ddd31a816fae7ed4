#include "base/jobs.h"
#include "base/sort.h"
#include "base/text.h"
#include "compile/motion/balance.h"
#include "compile/motion/controls.h"
#include "compile/motion/curves.h"
#include "compile/motion/drape.h"
#include "compile/motion/events.h"
#include "compile/motion/expression.h"
#include "compile/motion/fall.h"
#include "compile/motion/fit.h"
#include "compile/motion/footwork.h"
#include "compile/motion/gear_goals.h"
#include "compile/motion/joins.h"
#include "compile/motion/kin.h"
#include "compile/motion/layers.h"
#include "compile/motion/momentum.h"
#include "compile/motion/more.h"
#include "compile/motion/narrow.h"
#include "compile/motion/props.h"
#include "compile/motion/scuffs.h"
#include "compile/motion/shoulders.h"
#include "compile/motion/source.h"
#include "compile/motion/springs.h"
#include "compile/motion/unused.h"
#include "compile/motion/wield.h"

enum { MOST_TRIES = 8, MOST_REFITS = 3, MOST_MENDINGS = 5, MOST_WARINESS = 3 };
static const float FASTEST_SEEN = 58 * DEGREE; /* in a frame; the solve may add to it, and more reads as a flip */
static const float NEAR_MISS = 0.7f;           /* of a check's limit */
static const float UNSEEN_CLOSING = 0.003f;    /* of the body's size */
static const float UNMOVED = 0.0002f, UNTURNED = 0.999998f; /* the same; and the cosine of half a quarter of a degree */
static const float FILE_SHOULDER_SHARE = 0.55f;
static const float TONGUE_LIFT = 9 * DEGREE;
static const float BURIED = 1.15f; /* of its height, which hides its horns too */

typedef struct clip_batch {
    character who;
    more_rules rules;
    take *takes;
    const narrowing **narrowed; /* for each take */
    const uint32_t *depths;
    uint32_t *order; /* of the clips that are now to be made */
} clip_batch;

static void turn_jaws(const body *of, pose *to)
{
    for (const head *each = of->heads; each < of->heads + of->head_count; each++) {
        if (each->jaw == NONE)
            continue;
        to->turns[each->jaw] = pose_jaw_turn(of, each, to->jaw);
        /* The tongue arches off the floor as the mouth opens. */
        for (uint32_t b = each->tongue; b < each->tongue + each->tongue_count; b++)
            to->turns[b] = quat_mul(
                quat_about(of->bones[b].hinge, (b == each->tongue ? -1.0f : 1.3f) * TONGUE_LIFT * square(to->jaw)),
                to->turns[b]);
    }
}

/* Clips play on the spot, but the floor is met where a game will have lifted the creature to. */
static void raise_by_travel(const body *of, float way, take *to)
{
    for (pose *frame = to->frames; frame < to->frames + to->frame_count && to->contact != SINEW_CONTACT_NONE; frame++) {
        float height = frame->travel.y;
        frame->shift.y += way * height;
        for (uint32_t l = 0; way > 0 && l < of->limb_count; l++) {
            frame->goals[l].ankle.y += (1 - frame->goals[l].carried) * height;
            frame->goals[l].clearance = greater(frame->goals[l].clearance + height, 0);
        }
    }
}

static void finish(context *ctx, const body *of, take *to)
{
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel_at(ctx, f);
        pose_turn_helpers(of, &to->frames[f], NONE);
    }
    if (to->loop) {
        pose *last = &to->frames[to->frame_count - 1];
        const pose reached = *last;
        *last = pose_clone(ctx, of, &to->frames[0]);
        last->travel = reached.travel;
        last->heading = reached.heading;
        for (uint32_t l = 0; l < of->limb_count; l++)
            last->goals[l].clearance += greater(reached.travel.y - to->frames[0].travel.y, 0);
    }
}

static void solve_joints(context *ctx, const character *who, const joins *with, uint32_t which, take *to)
{
    fit_prepare(ctx, who, which, to);
    joins_aim(who, with, which, to);
    if (to->stepping && which & JOINTS_LEGS)
        footwork_add(who, to);
    if (to->source_file && which & JOINTS_ARMS)
        props_plan(ctx, who, to);
    float earlier = to->missed;
    uint32_t earlier_bone = to->missed_bone;
    fit_take(ctx, who, which, to);
    /* Closing a join can take a limb through the floor, and goals that are at odds can hold one there. */
    float closed = joins_close(who, with, which, to);
    bool refits = to->contact <= SINEW_CONTACT_STEPS && !to->swings;
    for (uint32_t n = 0; refits && n < MOST_REFITS && (closed > UNSEEN_CLOSING || to->missed > NEAR_MISS); n++) {
        /* An extra limb that is pinned under the body has to lift it. */
        which = n && which == JOINTS_EXTRA && to->missed > NEAR_MISS ? JOINTS_ALL : which;
        fit_again(ctx, who, which, to);
        closed = joins_close(who, with, which, to);
    }
    if (refits && closed > UNSEEN_CLOSING / 2)
        fit_measure(ctx, who, which, to);
    to->missed_bone = earlier > to->missed ? earlier_bone : to->missed_bone;
    to->missed = greater(to->missed, earlier);
}

static bool is_one_pose(const body *of, const take *in)
{
    const pose *first = in->frames;
    for (const pose *frame = first; frame < first + in->frame_count; frame++) {
        float moved = v3_distance(frame->shift, first->shift) + v3_length(frame->travel);
        bool alike = moved < UNMOVED * of->size && frame->heading == 0 && frame->jaw == first->jaw;
        for (uint32_t b = HIPS_BONE; alike && b < of->bone_count; b++)
            alike = fabsf(quat_dot(frame->turns[b], first->turns[b])) > UNTURNED;
        if (!alike)
            return false;
    }
    return true;
}

/* A limb that lies on the floor has many answers, and would wander among them from frame to frame. */
static void hold_pose(context *ctx, const body *of, take *to)
{
    const pose settled = to->frames[to->frame_count - 1 - to->loop];
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f] = pose_clone(ctx, of, &settled);
}

static void mend_contacts(context *ctx, const character *who, const clip_choice *choice, const joins *with, bool held,
                          take *to)
{
    bool borne =
        to->contact == SINEW_CONTACT_ALWAYS && (origin_has(&choice->from, "contact") || text_equal(to->name, "idle"));
    for (uint32_t n = 0; n < MOST_MENDINGS && scuffs_lift(ctx, who, borne, to); n++) {
        fit_again(ctx, who, JOINTS_ALL, to);
        (void)joins_close(who, with, JOINTS_ALL, to);
    }
    if (held)
        hold_pose(ctx, who->body, to);
    scuffs_settle(ctx, who, borne, to);
}

/* A fall has no goals to solve for again, so where its join has taken it through the floor it is raised whole. */
static void lift_onto_floor(context *ctx, const character *who, take *to)
{
    affine matrices[MOST_BONES];
    for (pose *frame = to->frames; frame < to->frames + to->frame_count; frame++) {
        context_heed_cancel(ctx);
        pose_skin(who->body, frame, matrices);
        frame->shift.y -= lesser(character_lowest(who, matrices, ~0U, NONE).height, 0);
    }
}

/* The one pose function. Extra limbs come last, so that they can follow what is really seen and move no shared bone. In
 * a fall they are part of the weight. */
static take solve_take(context *ctx, const character *who, const more_rules *rules, const clip_choice *choice,
                       joins with, take made)
{
    made.comes_from = made.loop ? NULL : choice->comes_from;
    made.goes_to = made.loop ? NULL : choice->goes_to;
    if (choice->file)
        joins_drop_unlike(who, choice, &with, &made);
    with.before = made.comes_from ? with.before : NULL;
    with.after = made.goes_to ? with.after : NULL;
    made.pinned = with.before;
    made.keyed_turn = take_fastest_turn(who->body, &made, &(uint32_t){0});
    float twists[MOST_BONES] = {0};
    layers_add(ctx, who, choice, &made);
    for (uint32_t f = 0; f < made.frame_count; f++) {
        context_heed_cancel(ctx);
        turn_jaws(who->body, &made.frames[f]);
        shoulders_share(who, choice->file ? FILE_SHOULDER_SHARE : 1, twists, &made.frames[f]);
    }
    wield_take(ctx, who, choice, &made);
    bool written = !choice->file, held = !written && !with.before && !with.after && is_one_pose(who->body, &made);
    if (written)
        fall_through_blow(ctx, who, &made);
    raise_by_travel(who->body, 1, &made);
    springs_swing_limbs(ctx, who, rules, false, &made);
    /* In water or air nothing bears on the trunk. */
    bool falls = written && made.contact == SINEW_CONTACT_END && made.frame_count > 2;
    uint32_t fixed = made.contact == SINEW_CONTACT_NONE ? JOINTS_HIPS | JOINTS_BACK : 0;
    if (!falls)
        solve_joints(ctx, who, &with, JOINTS_ALL & ~(fixed | JOINTS_EXTRA), &made);
    if (written)
        momentum_arch_flights(who, &made);
    if (rules->count) {
        take standing = {.frames = (pose[]){source_stand(ctx, who, choice)}, .frame_count = 1};
        shoulders_share(who, 1, (float[MOST_BONES]){0}, standing.frames);
        drape_limbs(ctx, who, rules, &made);
        more_apply(ctx, who, rules, choice, standing.frames, &made);
    }
    if (falls || rules->count)
        solve_joints(ctx, who, &with, falls ? JOINTS_ALL : JOINTS_EXTRA, &made);
    if (take_is_acted(&made))
        mend_contacts(ctx, who, choice, &with, held, &made);
    else if (held)
        hold_pose(ctx, who->body, &made);
    if (falls) {
        fall_to_floor(ctx, who, &made);
        if (joins_close(who, &(joins){.after = with.after}, JOINTS_ALL, &made) > 0)
            lift_onto_floor(ctx, who, &made);
    }
    wield_finish(who, &made);
    if (written)
        momentum_hold_belly(ctx, who, &made);
    /* A gait and a file report their own steps. */
    if (written && !made.swings && made.contact <= SINEW_CONTACT_STEPS)
        events_add_steps(ctx, who->body, &made);
    raise_by_travel(who->body, -1, &made);
    finish(ctx, who->body, &made);
    springs_shake_flesh(ctx, who, &made);
    events_finish(ctx, who->body, &made);
    return made;
}

/* A clip with no length set takes the time that its steps need, and that a small body's quickest move needs to be seen.
 */
static take play_written(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip)
{
    take made = source_play(ctx, &ctx->kept, who, choice, clip, source_seconds(who, choice, clip));
    if (choice->seconds > 0 || choice->frames > 0)
        return made;
    float haste =
        place_is_built_in(clip->from.at) ? take_fastest_turn(who->body, &made, &(uint32_t){0}) / FASTEST_SEEN : 1;
    float slowness = greater(footwork_slowness(who, &made), haste);
    if (slowness > 1)
        made = source_play(ctx, &ctx->kept, who, choice, clip,
                           lesser(ceilf(slowness * made.seconds * FRAMES_A_SECOND), MOST_FRAMES) / FRAMES_A_SECOND);
    return made;
}

static void make_clip(context *worker, void *data, uint32_t nth)
{
    const clip_batch *work = data;
    uint32_t index = work->order[nth];
    const clip_choice *choice = &work->who.of.spec->clips.items[index];
    const clip_spec *clip = source_clip(&work->who, choice);
    character who = work->who;
    const joins with = joins_of_clip(&who, work->depths, work->takes, index);
    float least = FAR;
    bool spent = false;
    /* A try with less room is not always the better one. */
    for (uint32_t tries = 0; tries < MOST_TRIES && least > 1 && !spent; tries++) {
        const narrowing *narrowed = who.narrowed;
        take from_source = clip ? play_written(worker, &who, choice, clip)
                                : source_restyle(worker, &who, choice, &who.from_files[index]);
        const take made = solve_take(worker, &who, &work->rules, choice, with, from_source);
        float load = narrow_for_skin(worker, &who, &made);
        /* What a lying pose had to give up, the way into it or out of it soon would too. */
        for (uint32_t k = 0; !tries && load > 1 && k < 2; k++) {
            const take *other = k ? with.after : with.before;
            if (other && other->frames[other->frame_count - 1].lie > 0)
                narrow_as(worker, &who, work->narrowed[other - work->takes]);
        }
        /* A held thing that the solve could not get out of the body is tried further from it. */
        float buried = clip ? gear_goals_burial(worker, &who, &made) : 0;
        spent = load <= 1 && who.wariness == MOST_WARINESS;
        who.wariness += buried > 1 && who.wariness < MOST_WARINESS;
        load = buried > 1 ? greater(load, buried) : load;
        if (tries && load > least)
            continue;
        least = load;
        work->takes[index] = made;
        work->narrowed[index] = narrowed;
    }
    if (work->takes[index].contact != SINEW_CONTACT_NONE)
        fit_between_frames(worker, &work->who, &work->takes[index]);
}

/* It was solved on the floor, and is then let down through it. */
static void sink_into_ground(const character *who, take *to)
{
    float depth = BURIED * who->height;
    for (uint32_t f = 0; f < to->frame_count; f++)
        depth = to->frames[f].sunk >= 1 ? greater(depth, wield_top(who, &to->frames[f])) : depth;
    for (uint32_t f = 0; f < to->frame_count; f++) {
        if (to->frames[f].sunk == 0)
            continue;
        to->frames[f].shift.y -= to->frames[f].sunk * depth;
        to->contact = SINEW_CONTACT_NONE;
        to->betweens = NULL;
    }
}

/* Every loop is closed as it is posed, so no check of the result can see keys that do not meet. */
static void check_loops(context *ctx, const character *who)
{
    const motion_spec *set = who->of.spec;
    for (uint32_t i = 0; i < set->clips.count; i++) {
        const clip_spec *clip = set->clips.items[i].source;
        for (uint32_t k = 0; clip && clip->loop && k < clip->keys.count; k++)
            if (!control_goes_on(controls_of_body(clip->keys.items[k].from.name)))
                curves_check_loop(ctx, &clip->keys.items[k], clip->frames);
    }
}

static void study(context *ctx, const motion_subject *of, clip_batch *to)
{
    const clip_choice bare = {.strength = 1, .style = &(manner_spec){.tempo = 1}};
    to->who = character_study(ctx, of);
    const pose stand = source_stand(ctx, &to->who, &bare);
    if (to->who.leg_count)
        balance_stance(&to->who, &stand);
    /* Its size in metres was reckoned as it is modelled, and is given as it stands. */
    affine matrices[MOST_BONES];
    pose_skin(of->body, &stand, matrices);
    const bounds box =
        skin_bounds(NO_BOUNDS, matrices, of->weights, of->skin->mesh.positions, of->skin->closed_vertices);
    to->who.height = box.high.y;
    to->who.extent = v3_most(bounds_size(box));
    if (of->height > 0 || of->length > 0)
        to->who.gravity *=
            of->body->metres * (of->height > 0 ? box.high.y / of->height : bounds_size(box).z / of->length);
}

take *motion_make_takes(context *ctx, const motion_subject *of, const take *from_files)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t count = of->spec->clips.count;
    clip_batch work = {.takes = NEW(ctx, take, count), TEMP(ctx, const narrowing *, count)};
    study(ctx, of, &work);
    work.who.from_files = from_files;
    work.who.stretchy = strain_subject_make(ctx, of->body, of->skin, of->weights);
    work.rules = more_bind(ctx, &work.who);
    /* The longest go first, so that the threads end together. */
    float *shortness = TEMP(ctx, float, count), frames = 0;
    for (uint32_t i = 0; i < count; i++) {
        const clip_choice *choice = &of->spec->clips.items[i];
        shortness[i] = choice->file ? -from_files[i].seconds : -source_seconds(&work.who, choice, choice->source);
        frames -= shortness[i] * FRAMES_A_SECOND;
        if (frames > 2 * MOST_FRAMES)
            fail(ctx, choice->from.at, "limit.frames",
                 "the clips together have over %d frames; shorten them, or use fewer", 2 * MOST_FRAMES);
    }
    const uint32_t *by_length = sort_order(ctx, shortness, count);
    work.depths = joins_depths(ctx, of->spec);
    work.order = TEMP(ctx, uint32_t, count);
    for (uint32_t depth = 0, made = 0; made < count; depth++) {
        uint32_t ready = 0;
        for (uint32_t n = 0; n < count; n++)
            if (work.depths[by_length[n]] == depth)
                work.order[ready++] = by_length[n];
        jobs_run(ctx, ready, make_clip, &work);
        made += ready;
    }
    for (uint32_t i = 0; i < count; i++) {
        narrow_warn(ctx, of->body, work.narrowed[i], &work.takes[i]);
        sink_into_ground(&work.who, &work.takes[i]);
    }
    expression_add(ctx, &work.who, work.depths, work.takes);
    unused_mark_motion(ctx, &work.who, &work.rules, work.takes);
    check_loops(ctx, &work.who);
    scratch_rewind(ctx, mark);
    return work.takes;
}

take motion_first_idle_frame(context *ctx, const motion_subject *of)
{
    const clip_choice *idle = FIND(of->spec->clips, "idle");
    if (!idle)
        return take_make(ctx, of->body, "idle", 0);
    scratch_mark mark = scratch_begin(ctx);
    clip_batch work = {0};
    study(ctx, of, &work);
    const clip_spec still = {.frames = 1};
    take made = source_play(ctx, &ctx->kept, &work.who, idle,
                            idle->source && !source_stands_on_others(idle->source) ? idle->source : &still,
                            1.0f / FRAMES_A_SECOND);
    made = solve_take(ctx, &work.who, &work.rules, idle, (joins){0}, made);
    scratch_rewind(ctx, mark);
    return made;
}
