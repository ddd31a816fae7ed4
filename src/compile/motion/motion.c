#include "base/jobs.h"
#include "base/sort.h"
#include "base/text.h"
#include "compile/motion/balance.h"
#include "compile/motion/change.h"
#include "compile/motion/curves.h"
#include "compile/motion/drape.h"
#include "compile/motion/fall.h"
#include "compile/motion/fit.h"
#include "compile/motion/kin.h"
#include "compile/motion/layers.h"
#include "compile/motion/more.h"
#include "compile/motion/narrow.h"
#include "compile/motion/shoulders.h"
#include "compile/motion/source.h"
#include "compile/motion/springs.h"
#include "compile/motion/unused.h"

enum { MOST_TRIES = 6 };
static const float FILE_SHOULDER_SHARE = 0.55f;
static const float TONGUE_LIFT = 9 * DEGREE;

typedef struct clip_batch {
    character who;
    more_rules rules;
    take *takes;
    const narrowing **narrowed; /* for each take */
    const uint32_t *order;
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
            frame->goals[l].ankle.y += height;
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
        vec3 travel = last->travel;
        *last = pose_clone(ctx, of, &to->frames[0]);
        last->travel = travel;
    }
    float *times = TEMP(ctx, float, to->events.count);
    const sinew_event *unsorted = CLONE(ctx, sinew_event, to->events.items, to->events.count);
    for (uint32_t i = 0; i < to->events.count; i++)
        times[i] = unsorted[i].time;
    const uint32_t *order = sort_order(ctx, times, to->events.count);
    for (uint32_t i = 0; i < to->events.count; i++)
        to->events.items[i] = unsorted[order[i]];
}

/* The one pose function. Extra limbs come last, so that they can follow what is really seen and move no shared bone. In
 * a fall they are part of the weight. */
static take solve_take(context *ctx, const character *who, const more_rules *rules, const clip_choice *choice,
                       take made)
{
    float twists[MOST_BONES] = {0};
    layers_add(ctx, who, choice, &made);
    for (uint32_t f = 0; f < made.frame_count; f++) {
        context_heed_cancel(ctx);
        turn_jaws(who->body, &made.frames[f]);
        shoulders_share(who, choice->file ? FILE_SHOULDER_SHARE : 1, twists, &made.frames[f]);
    }
    bool written = !choice->file;
    if (written)
        fall_through_blow(ctx, who, &made);
    raise_by_travel(who->body, 1, &made);
    springs_swing_limbs(ctx, who, rules, false, &made);
    /* In water or air nothing bears on the trunk. */
    bool falls = written && made.contact == SINEW_CONTACT_END && made.frame_count > 2;
    uint32_t fixed = made.contact == SINEW_CONTACT_NONE ? JOINTS_HIPS | JOINTS_BACK : 0;
    if (!falls)
        fit_take(ctx, who, JOINTS_ALL & ~(fixed | JOINTS_EXTRA), &made);
    if (rules->count) {
        take standing = {.frames = (pose[]){source_stand(ctx, who, choice)}, .frame_count = 1};
        shoulders_share(who, 1, (float[MOST_BONES]){0}, standing.frames);
        drape_limbs(ctx, who, rules, &made);
        more_apply(ctx, who, rules, choice, standing.frames, &made);
    }
    if (falls || rules->count)
        fit_take(ctx, who, falls ? JOINTS_ALL : JOINTS_EXTRA, &made);
    if (falls)
        fall_to_floor(ctx, who, &made);
    raise_by_travel(who->body, -1, &made);
    finish(ctx, who->body, &made);
    springs_shake_flesh(ctx, who, &made);
    return made;
}

static void make_clip(context *worker, void *data, uint32_t nth)
{
    const clip_batch *work = data;
    uint32_t index = work->order[nth];
    const clip_choice *choice = &work->who.of.spec->clips.items[index];
    const clip_spec *clip = source_clip(&work->who, choice);
    character who = work->who;
    uint32_t tries = 0;
    do {
        take from_source =
            clip ? source_play(worker, &worker->kept, &who, choice, clip, source_seconds(&who, choice, clip))
                 : source_restyle(worker, &who, choice, &who.from_files[index]);
        work->takes[index] = solve_take(worker, &who, &work->rules, choice, from_source);
    } while (++tries < MOST_TRIES && narrow_for_skin(worker, &who, &work->takes[index]));
    work->narrowed[index] = who.narrowed;
}

static void lift_extra_limbs(context *ctx, const character *who, take *to)
{
    raise_by_travel(who->body, 1, to);
    fit_take(ctx, who, JOINTS_EXTRA, to);
    raise_by_travel(who->body, -1, to);
    finish(ctx, who->body, to);
}

static void join_changes(context *ctx, const clip_batch *work)
{
    const motion_spec *set = work->who.of.spec;
    for (uint32_t i = 0; i < set->clips.count; i++) {
        const clip_spec *clip = source_clip(&work->who, &set->clips.items[i]);
        if (!clip || !clip->between.count)
            continue;
        const clip_choice *first = FIND(set->clips, clip->between.items[0]),
                          *second = FIND(set->clips, clip->between.items[1]);
        take *change = &work->takes[i];
        change_match_ends(ctx, work->who.body, &work->takes[first - set->clips.items],
                          &work->takes[second - set->clips.items], change);
        lift_extra_limbs(ctx, &work->who, change);
    }
}

/* Every loop is closed as it is posed, so no check of the result can see keys that do not meet. Travel only goes on. */
static void check_loops(context *ctx, const motion_spec *set)
{
    for (uint32_t i = 0; i < set->clips.count; i++) {
        const clip_spec *clip = set->clips.items[i].source;
        for (uint32_t k = 0; clip && clip->loop && k < clip->keys.count; k++)
            if (!text_equal(clip->keys.items[k].from.name, "travel"))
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
    bounds box = NO_BOUNDS;
    pose_skin(of->body, &stand, matrices);
    for (uint32_t v = 0; v < of->skin->closed_vertices; v++)
        box = bounds_with(box, character_point(&to->who, matrices, v));
    if (of->height > 0 || of->length > 0)
        to->who.gravity *=
            of->body->metres * (of->height > 0 ? box.high.y / of->height : bounds_size(box).z / of->length);
}

static void key_between_frames(context *worker, void *data, uint32_t nth)
{
    const clip_batch *work = data;
    take *to = &work->takes[work->order[nth]];
    if (to->contact != SINEW_CONTACT_NONE)
        fit_between_frames(worker, &work->who, to);
}

take *motion_make_takes(context *ctx, const motion_subject *of, const take *from_files)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t count = of->spec->clips.count;
    clip_batch work = {.takes = NEW(ctx, take, count), TEMP(ctx, const narrowing *, count)};
    study(ctx, of, &work);
    work.who.from_files = from_files;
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
    work.order = sort_order(ctx, shortness, count);
    jobs_run(ctx, count, make_clip, &work);
    for (uint32_t i = 0; i < count; i++)
        narrow_warn(ctx, of->body, work.narrowed[i], &work.takes[i]);
    join_changes(ctx, &work);
    jobs_run(ctx, count, key_between_frames, &work);
    unused_mark_motion(ctx, &work.who, &work.rules, work.takes);
    check_loops(ctx, of->spec);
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
    take made =
        source_play(ctx, &ctx->kept, &work.who, idle,
                    idle->source && !idle->source->between.count ? idle->source : &still, 1.0f / FRAMES_A_SECOND);
    made = solve_take(ctx, &work.who, &work.rules, idle, made);
    scratch_rewind(ctx, mark);
    return made;
}
