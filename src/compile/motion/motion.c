#include "base/jobs.h"
#include "base/sort.h"
#include "base/text.h"
#include "compile/motion/change.h"
#include "compile/motion/clear.h"
#include "compile/motion/curves.h"
#include "compile/motion/drape.h"
#include "compile/motion/ground.h"
#include "compile/motion/kin.h"
#include "compile/motion/layers.h"
#include "compile/motion/more.h"
#include "compile/motion/press.h"
#include "compile/motion/shoulders.h"
#include "compile/motion/source.h"
#include "compile/motion/springs.h"
#include "compile/motion/unused.h"

static const float FILE_SHOULDER_SHARE = 0.55f;
static const float TONGUE_LIFT = 9 * DEGREE;
static const float UNSEEN_GAP = 0.001f;
static const float PRESSED_FLAT = 0.005f; /* of the body's size: flesh that lies on the floor gives this much */

typedef struct rehearsal {
    performer who;
    more_rules rules;
    take *takes;
    const uint32_t *order;
} rehearsal;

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

/* The one pose function. Extra limbs come last, so that they can follow what is really seen and move no shared bone. */
static take perform(context *ctx, const rehearsal *work, const clip_choice *choice, take made)
{
    const performer *who = &work->who;
    float twists[MOST_BONES] = {0};
    layers_add(ctx, who, choice, &made);
    for (uint32_t f = 0; f < made.frame_count; f++) {
        context_heed_cancel(ctx);
        turn_jaws(who->body, &made.frames[f]);
        shoulders_share(who, choice->file ? FILE_SHOULDER_SHARE : 1, twists, &made.frames[f]);
    }
    press_hands_down(ctx, who, &made);
    raise_by_travel(who->body, 1, &made);
    ground_trunk_and_legs(ctx, who, &made);
    ground_slack_limbs(ctx, who, false, &made);
    clear_body(ctx, who, false, &made);
    ground_free_limbs(ctx, who, false, &made);
    if (work->rules.count) {
        take standing = {.frames = (pose[]){source_stand(ctx, who, choice)}, .frame_count = 1};
        shoulders_share(who, 1, (float[MOST_BONES]){0}, standing.frames);
        clear_body(ctx, who, false, &standing);
        const float *rises = drape_find_rises(ctx, who->body, &made);
        more_apply(ctx, who, &work->rules, choice, standing.frames, &made);
        ground_slack_limbs(ctx, who, true, &made);
        clear_body(ctx, who, true, &made);
        drape_limbs(who->body, &work->rules, rises, &made);
        ground_free_limbs(ctx, who, true, &made);
    }
    raise_by_travel(who->body, -1, &made);
    finish(ctx, who->body, &made);
    springs_shake_flesh(ctx, who, &made);
    return made;
}

static void perform_clip(context *worker, void *data, uint32_t nth)
{
    const rehearsal *work = data;
    uint32_t index = work->order[nth];
    const clip_choice *choice = &work->who.of.spec->clips.items[index];
    const clip_spec *clip = source_clip(worker, &work->who, choice);
    take from_source =
        clip ? source_play(worker, &worker->kept, &work->who, choice, clip, source_seconds(&work->who, choice, clip))
             : source_restyle(worker, &work->who, choice, &work->who.from_files[index]);
    work->takes[index] = perform(worker, work, choice, from_source);
}

static void lift_extra_limbs(context *ctx, const performer *who, take *to)
{
    raise_by_travel(who->body, 1, to);
    ground_free_limbs(ctx, who, true, to);
    raise_by_travel(who->body, -1, to);
    finish(ctx, who->body, to);
}

static void join_changes(context *ctx, const rehearsal *work)
{
    const motion_spec *set = work->who.of.spec;
    for (uint32_t i = 0; i < set->clips.count; i++) {
        const clip_spec *clip = source_clip(ctx, &work->who, &set->clips.items[i]);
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

take *motion_perform(context *ctx, const motion_subject *of, const take *from_files)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t count = of->spec->clips.count;
    rehearsal work = {performer_study(ctx, of), .takes = NEW(ctx, take, count)};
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
    jobs_run(ctx, count, perform_clip, &work);
    join_changes(ctx, &work);
    unused_mark_motion(ctx, &work.who, &work.rules, work.takes);
    check_loops(ctx, of->spec);
    scratch_rewind(ctx, mark);
    return work.takes;
}

/* How far the whole body must rise, or sink, to come within a hair of the floor. */
static float way_to_floor(const performer *who, const take *clip, const pose *frame)
{
    affine matrices[MOST_BONES];
    bool falls = clip->contact == SINEW_CONTACT_END;
    float give = (falls ? PRESSED_FLAT : UNSEEN_GAP) * who->body->size, level = -frame->travel.y;
    pose_skin(who->body, frame, matrices);
    float lowest = performer_lowest(who, matrices, falls ? ~(1U << PATCH_LIMB) : ~0U, NONE,
                                    clip->contact == SINEW_CONTACT_ALWAYS ? FAR : level - give)
                       .height;
    float way = lowest == FAR ? 0 : clamp(lowest, level - give, level + give) - lowest;
    /* A limb that is trapped under the body props it up. */
    float trapped = performer_lowest(who, matrices, 1U << PATCH_LIMB, NONE, level - 1.5f * give - way).height;
    return falls && trapped < FAR ? level - 1.5f * give - trapped : way;
}

static bool traps_extra_limb(context *ctx, const performer *who, const take *clip)
{
    affine matrices[MOST_BONES];
    for (const pose *frame = clip->frames; frame < clip->frames + clip->frame_count; frame++) {
        context_heed_cancel(ctx);
        pose_skin(who->body, frame, matrices);
        low_point lowest =
            performer_lowest(who, matrices, 1U << PATCH_LIMB, NONE, -frame->travel.y - PRESSED_FLAT * who->body->size);
        if (lowest.vertex != NONE && limb_is_extra(&who->body->limbs[who->body->bones[lowest.bone].limb]))
            return true;
    }
    return false;
}

void motion_meet_floor(context *ctx, const motion_subject *of, take *takes)
{
    scratch_mark mark = scratch_begin(ctx);
    performer who = {0};
    for (take *clip = takes; clip < takes + of->spec->clips.count; clip++) {
        if (clip->contact == SINEW_CONTACT_NONE)
            continue;
        if (!who.body)
            who = performer_study(ctx, of);
        if (clip->contact == SINEW_CONTACT_END && traps_extra_limb(ctx, &who, clip))
            lift_extra_limbs(ctx, &who, clip);
        /* Soles keep their weights, so a body that is on its feet stands as it did. */
        for (uint32_t f = 0; (clip->contact == SINEW_CONTACT_END || !who.leg_count) && f < clip->frame_count; f++) {
            context_heed_cancel(ctx);
            clip->frames[f].shift.y += way_to_floor(&who, clip, &clip->frames[f]);
        }
        /* A limb that lies along the floor has no room to spare for the eased weights. */
        if (clip->contact != SINEW_CONTACT_END && drape_any_lies(who.body))
            lift_extra_limbs(ctx, &who, clip);
    }
    scratch_rewind(ctx, mark);
}

take motion_first_idle_frame(context *ctx, const motion_subject *of)
{
    const clip_choice *idle = FIND(of->spec->clips, "idle");
    if (!idle)
        return take_make(ctx, of->body, "idle", 0);
    scratch_mark mark = scratch_begin(ctx);
    rehearsal work = {performer_study(ctx, of)};
    const clip_spec still = {.frames = 1};
    take made =
        source_play(ctx, &ctx->kept, &work.who, idle,
                    idle->source && !idle->source->between.count ? idle->source : &still, 1.0f / FRAMES_A_SECOND);
    made = perform(ctx, &work, idle, made);
    scratch_rewind(ctx, mark);
    return made;
}
