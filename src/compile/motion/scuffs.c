#include "compile/motion/scuffs.h"

#include "compile/motion/legs.h"

/* Shares of the body's extent. A check's has the horns and the manner in it, so its limits lie between the first two.
 */
static const float SURELY_DOWN = 0.002f, MAYBE_DOWN = 0.0032f;
static const float LONGEST_SLIDE = 0.004f, HIGHEST_SOLE = 0.008f; /* a little under those limits */
static const float LOW_STEP = 0.011f;                             /* of its size */

/* One part's skin on the floor. A part is a hand, a foot, or any other bone that may not drag. */
typedef struct part_touch {
    /* The least that a point has moved in this frame, or FAR: of those that are down, and of those that may be. */
    float sure, doubtful;
    float slid;     /* in this contact */
    uint32_t since; /* the frame in which that began */
} part_touch;

typedef struct scuff_search {
    const character *who;
    take *take;
    bool borne, mends; /* it only looks, without the second */
    bool slides, lifted;
    uint32_t frame;
    const affine *before, *now;
    part_touch *parts; /* for each bone */
} scuff_search;

static uint32_t part_of(const body *on, uint32_t b)
{
    const bone *each = &on->bones[b];
    if (each->limb == NONE)
        return each->kind == BONE_FLESH || each->kind == BONE_HELPER ? b : NONE;
    uint32_t end = on->limbs[each->limb].end;
    return !character_lifts(on, b) ? NONE : end != NONE && (b == end || skeleton_descends(on, b, end)) ? end : b;
}

static pose *frame_at(const take *of, int frame)
{
    return &of->frames[frame_within(of, frame)];
}

/* A loop's last frame is its first, a lap further on. */
static void skin_frame(const character *who, const take *of, uint32_t f, affine *matrices)
{
    rigid at[MOST_BONES];
    pose shown = *frame_at(of, (int)f);
    shown.shift.y += of->frames[f].travel.y - shown.travel.y;
    pose_place(who->body, &shown, at);
    character_skin(who, &shown, at, matrices);
}

static void note_point(void *data, const claw_tip *low)
{
    const scuff_search *work = data;
    const character *who = work->who;
    uint32_t part = part_of(who->body, low->bone);
    vec3 was = skin_point(work->before, &low->riding, low->point),
         point = skin_point(work->now, &low->riding, low->point);
    float height = greater(was.y, point.y) / who->extent;
    if (part == NONE || height - low->radius / who->extent > MAYBE_DOWN)
        return;
    const pose *now = &work->take->frames[work->frame];
    float moved = v3_length(v3_level(v3_sub(pose_to_ground(now, point), pose_to_ground(now - 1, was))));
    float *least = height < SURELY_DOWN ? &work->parts[part].sure : &work->parts[part].doubtful;
    *least = lesser(*least, moved);
}

static bool is_borne_without(const body *on, const pose *frame, uint32_t leg)
{
    bool borne = frame->lie >= 1;
    for (uint32_t l = 0; l < on->limb_count; l++)
        borne |= is_leg(&on->limbs[l]) ? l != leg && goal_is_planted(&frame->goals[l])
                                       : frame->goals[l].props[PROP_HAND].planted;
    return borne;
}

static void lift_foot(scuff_search *work, uint32_t l, int f, float height)
{
    pose *frame = frame_at(work->take, f);
    limb_goal *goal = &frame->goals[l];
    if (goal->clearance >= height || (work->borne && !is_borne_without(work->who->body, frame, l)))
        return;
    goal->ankle.y += height - goal->clearance;
    goal->clearance = height;
    work->lifted = true;
}

static void raise_to(scuff_search *work, float *height)
{
    float least = RESTING_HEIGHT * work->who->body->size;
    work->lifted |= *height < least;
    *height = greater(*height, least);
}

/* A foot takes a low step. A hand or the trunk stays planted, just clear of the floor as a knee is. */
static void mend(scuff_search *work, uint32_t b)
{
    const body *on = work->who->body;
    uint32_t l = on->bones[b].limb;
    bool is_end = l != NONE && b == on->limbs[l].end;
    if (is_end && is_leg(&on->limbs[l])) {
        for (int near = -1; near <= 1; near++)
            lift_foot(work, l, (int)work->frame + near, (near ? PASSING_HEIGHT : LOW_STEP) * on->size);
        work->parts[b].slid = 0;
        return;
    }
    for (uint32_t f = work->parts[b].since; f <= work->frame; f++) {
        pose *frame = frame_at(work->take, (int)f);
        if (is_end && frame->goals[l].props[PROP_HAND].planted)
            raise_to(work, &frame->goals[l].props[PROP_HAND].height);
        else if (frame->lie >= 1)
            raise_to(work, &frame->hop);
    }
    work->parts[b].since = work->frame;
}

static void follow_parts(scuff_search *work)
{
    const body *on = work->who->body;
    for (uint32_t b = 0; b < on->bone_count; b++)
        work->parts[b].sure = work->parts[b].doubtful = FAR;
    character_visit_low(work->who, work->now, MAYBE_DOWN * work->who->extent, note_point, work);
    for (uint32_t b = 0; b < on->bone_count; b++) {
        part_touch *part = &work->parts[b];
        float moved = part->sure < FAR ? part->sure : part->doubtful;
        part->slid = moved < FAR ? part->slid + moved : 0;
        part->since = moved < FAR ? part->since : work->frame;
        bool slides = part->slid > LONGEST_SLIDE * work->who->extent;
        work->slides |= slides;
        if (slides && work->mends)
            mend(work, b);
    }
}

static void free_hovering_feet(scuff_search *work)
{
    const body *on = work->who->body;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        if (!is_leg(&on->limbs[l]) || !goal_is_planted(&work->take->frames[work->frame].goals[l]))
            continue;
        float sole = character_lowest_of(work->who, work->now, 1 << PATCH_FOOT, l, on->limbs[l].end, NONE).height;
        if (sole > HIGHEST_SOLE * work->who->extent && sole < FAR)
            lift_foot(work, l, (int)work->frame, PASSING_HEIGHT * on->size);
    }
}

static scuff_search search(context *ctx, const character *who, bool borne, bool mends, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t count = who->body->bone_count;
    affine *matrices = TEMP(ctx, affine, 2 * (size_t)count);
    scuff_search work = {who, to, borne, mends, .parts = TEMP(ctx, part_touch, count)};
    for (; work.frame < to->frame_count; work.frame++) {
        context_heed_cancel(ctx);
        affine *now = matrices + (size_t)(work.frame % 2) * count;
        skin_frame(who, to, work.frame, now);
        work.now = now;
        if (work.frame)
            follow_parts(&work);
        if (mends && work.frame < to->frame_count - to->loop)
            free_hovering_feet(&work);
        work.before = now;
    }
    scratch_rewind(ctx, mark);
    return work;
}

bool scuffs_lift(context *ctx, const character *who, bool borne, take *to)
{
    return search(ctx, who, borne, true, to).lifted;
}

/* If it slides once it is let down, it rests as a knee does instead, and touches only where it comes nearest. */
static void rest_if_sliding(context *ctx, const character *who, uint32_t nearest, take *to)
{
    if (!search(ctx, who, false, false, to).slides)
        return;
    for (uint32_t f = 0; f < to->frame_count - to->loop; f++)
        to->frames[f].shift.y += f == nearest ? 0 : RESTING_HEIGHT * who->body->size - SURELY_DOWN / 2 * who->extent;
    to->contact = SINEW_CONTACT_STEPS;
}

void scuffs_settle(context *ctx, const character *who, bool borne, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t period = to->frame_count - to->loop, nearest = 0;
    float *gaps = TEMP(ctx, float, period), least = FAR, touch = SURELY_DOWN * who->extent;
    for (uint32_t f = 0; f < period; f++) {
        affine matrices[MOST_BONES];
        context_heed_cancel(ctx);
        skin_frame(who, to, f, matrices);
        float lowest = character_lowest(who, matrices, ~0U, NONE).height;
        gaps[f] = lowest > touch ? lowest - touch / 2 : 0;
        nearest = gaps[f] < least ? f : nearest;
        least = lesser(least, gaps[f]);
    }
    for (uint32_t f = 0; f < period; f++) {
        to->frames[f].shift.y -= borne ? gaps[f] : least;
        to->contact = borne || gaps[f] - least <= touch / 2 ? to->contact : SINEW_CONTACT_STEPS;
    }
    if (least > 0 && !borne)
        rest_if_sliding(ctx, who, nearest, to);
    scratch_rewind(ctx, mark);
}
