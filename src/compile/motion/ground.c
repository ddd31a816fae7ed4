#include "compile/motion/ground.h"

#include "compile/motion/fall.h"
#include "compile/motion/foothold.h"

#include <string.h>

enum { HIP_ROUNDS = 8, KNEE_ROUNDS = 3, PULL_ROUNDS = 3 };
static const float SPRAWLED_KNEE = 0.22f;      /* leg lengths out from the line of its leg */
static const float MOST_HELD = 0.25f;          /* leg lengths: past this a falling body drags its foot */
static const float FASTEST_FOOT = 60 * DEGREE; /* in a frame */
static const float MOST_SWIVEL = 10 * DEGREE;

/* How far the hips must come down for every foot to reach its goal. */
static float drop_needed(const floor_work *on)
{
    const body *of = on->who->body;
    float most = 0;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *leg = &of->limbs[l];
        if (leg->role != SINEW_LEG || on->pose->goals[l].free > 0 || on->pose->goals[l].carried > 0)
            continue;
        vec3 span = v3_sub(on->at[leg->first].at, on->pose->goals[l].ankle);
        float reach = ik_longest_span(of, l) * LONGEST_REACH, level = square(span.x) + square(span.z);
        most = greater(most, span.y - sqrtf(greater(square(reach) - level, square(0.3f * reach))) -
                                 on->pose->goals[l].clearance);
    }
    return most;
}

/* The eased curve must not fall short anywhere, so what it lacks is spread and added until it does not. */
static void lower_hips(context *ctx, floor_work *on, take *to)
{
    float *needed = TEMP(ctx, float, to->frame_count);
    vec3 *drops = TEMP(ctx, vec3, to->frame_count);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        on->pose = &to->frames[f];
        pose_place(on->who->body, on->pose, on->at);
        needed[f] = drop_needed(on) * (1 - on->pose->lie);
    }
    for (uint32_t round = 0; round < 6; round++) {
        for (uint32_t f = 0; f < to->frame_count; f++)
            drops[f].y = greater(drops[f].y, needed[f]);
        smooth_over_frames(ctx, to, drops, 2);
    }
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].shift.y -= greater(drops[f].y, needed[f]);
}

/* A leg that is stretched out flat gains no reach as the hips sink; they must stay nearer to its foot. */
static vec3 pull_needed(const floor_work *on)
{
    const body *of = on->who->body;
    vec3 most = {0};
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb_goal *goal = &on->pose->goals[l];
        if (of->limbs[l].role != SINEW_LEG || goal->free > 0 || goal->clearance > TOUCH * of->size)
            continue;
        vec3 span = v3_sub(goal->ankle, on->at[of->limbs[l].first].at), level = v3_level(span);
        float reach = 0.97f * LONGEST_REACH * ik_longest_span(of, l);
        float over = v3_length(level) - sqrtf(square(reach) - lesser(square(span.y), square(0.5f * reach)));
        most = over > v3_length(most) ? v3_scale(v3_unit(level), over) : most;
    }
    return most;
}

static void hold_hips_back(context *ctx, floor_work *on, take *to)
{
    vec3 *pulls = TEMP(ctx, vec3, to->frame_count);
    for (uint32_t round = 0; round < PULL_ROUNDS; round++) {
        for (uint32_t f = 0; f < to->frame_count; f++) {
            context_heed_cancel(ctx);
            on->pose = &to->frames[f];
            pose_place(on->who->body, on->pose, on->at);
            pulls[f] = pull_needed(on);
        }
        smooth_over_frames(ctx, to, pulls, 1);
        for (uint32_t f = 1; f + 1 < to->frame_count; f++)
            to->frames[f].shift = v3_add(to->frames[f].shift, pulls[f]);
    }
}

/* A knee that stands out to the side swings up about the line from hip to ankle. One that is modelled under the body
 * kneels. */
static bool raise_knee(floor_work *on, uint32_t l, low_point low)
{
    const body *of = on->who->body;
    const limb *leg = &of->limbs[l];
    vec3 hip = on->at[leg->first].at, line = v3_unit(v3_sub(on->at[leg->end].at, hip));
    float rise = v3_cross(line, v3_sub(performer_point(on->who, on->matrices, low.vertex), hip)).y;
    if (fabsf(rise) < SPRAWLED_KNEE * leg->length || of->bones[leg->first].frame.y.y < -0.7f)
        return false;
    quat swing = quat_about(line, clamp((floor_tolerance(on->who) - low.height) / rise, -MOST_SWIVEL, MOST_SWIVEL));
    pose_aim(of, on->pose, on->at, leg->first, quat_mul(swing, on->at[leg->first].turn));
    pose_place_limb(of, on->pose, l, on->at);
    floor_plant_foot(on, l);
    return true;
}

/* The lowest skin of a leg that is under the floor, once its knee has done what it can; or FAR. */
static float leg_depth(floor_work *on, uint32_t l)
{
    low_point low = performer_lowest(on->who, on->matrices, 1 << PATCH_LEG, l, 0);
    for (uint32_t round = 0; round < KNEE_ROUNDS && low.vertex != NONE && raise_knee(on, l, low); round++)
        low = performer_lowest(on->who, on->matrices, 1 << PATCH_LEG, l, 0);
    return low.height;
}

static void stand_frame(floor_work *on)
{
    const body *of = on->who->body;
    for (uint32_t round = 0; round < HIP_ROUNDS; round++) {
        floor_refresh(on);
        for (uint32_t l = 0; l < of->limb_count; l++)
            if (of->limbs[l].role == SINEW_LEG)
                floor_plant_foot(on, l);
        float lowest = performer_lowest(on->who, on->matrices, 1 << PATCH_TRUNK, NONE, 0).height;
        for (uint32_t l = 0; l < of->limb_count; l++)
            if (of->limbs[l].role == SINEW_LEG && on->pose->goals[l].free <= 0)
                lowest = lesser(lowest, leg_depth(on, l));
        if (lowest > -floor_tolerance(on->who))
            return;
        on->pose->shift.y -= lowest * (round > 1 ? 1.5f : 1);
    }
    floor_refresh(on);
}

/* How far the skin of a foot that touches the floor has moved over it since the frame before. */
static vec3 drift_of(const floor_work *on, const affine *before, uint32_t l)
{
    const body *of = on->who->body;
    if (of->limbs[l].role != SINEW_LEG || on->pose->goals[l].clearance >= TOUCH * of->size)
        return v3(0, 0, 0);
    uint32_t v = performer_lowest(on->who, on->matrices, 1 << PATCH_FOOT, l, FAR).vertex;
    if (v == NONE)
        return v3(0, 0, 0);
    /* A foot that rolls quickly turns about what was down before, if that is down still. */
    if (performer_point(on->who, before, v).y > TOUCH / 2 * of->size) {
        uint32_t last = performer_lowest(on->who, before, 1 << PATCH_FOOT, l, FAR).vertex;
        v = performer_point(on->who, on->matrices, last).y < performer_point(on->who, before, v).y ? last : v;
    }
    return v3_level(v3_sub(v3_add(performer_point(on->who, on->matrices, v), on->pose->travel),
                           v3_add(performer_point(on->who, before, v), on->pose[-1].travel)));
}

/* A fall never ends where it began, so a foot that rolls is simply held as it goes. `held` has each one's sum so
 * far. */
static void hold_falling_feet(floor_work *on, const affine *before, vec3 *held)
{
    const body *of = on->who->body;
    bool moved = false;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        limb_goal *goal = &on->pose->goals[l];
        vec3 drift = goal->slack > 0 || goal->carried > 0 ? v3(0, 0, 0) : drift_of(on, before, l);
        if (v3_length(drift) < floor_tolerance(on->who) ||
            v3_distance(held[l], drift) > MOST_HELD * of->limbs[l].length)
            continue;
        held[l] = v3_sub(held[l], drift);
        goal->ankle = v3_sub(goal->ankle, drift);
        moved = true;
    }
    if (moved)
        stand_frame(on);
}

/* Gives each leg's drift in each frame, unless the clip is a fall. */
static vec3 *stand_and_find_drift(context *ctx, floor_work *on, take *to)
{
    const body *of = on->who->body;
    vec3 *drifts = TEMP(ctx, vec3, (size_t)of->limb_count * to->frame_count), *held = TEMP(ctx, vec3, of->limb_count);
    affine *before = TEMP(ctx, affine, of->bone_count);
    bool falls = to->contact == SINEW_CONTACT_END;
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        on->pose = &to->frames[f];
        for (uint32_t l = 0; l < of->limb_count; l++)
            on->pose->goals[l].ankle = v3_step(on->pose->goals[l].ankle, held[l], 1 - on->pose->goals[l].carried);
        fall_rest_trunk(on);
        fall_stretch_slack_legs(on);
        fall_carry_feet(on, on->pose - (f > 0));
        stand_frame(on);
        if (f && falls) {
            hold_falling_feet(on, before, held);
            fall_steady_legs(of, on->pose - 1, on->pose);
        }
        for (uint32_t l = 0; f && !falls && l < of->limb_count; l++)
            drifts[(size_t)l * to->frame_count + f] = drift_of(on, before, l);
        memcpy(before, on->matrices, of->bone_count * sizeof *before);
    }
    return drifts;
}

/* Takes back each foot's drift, and stands again in the frames that this changes. */
static void hold_feet(context *ctx, floor_work *on, const vec3 *drifts, take *to)
{
    const body *of = on->who->body;
    float *moved = TEMP(ctx, float, to->frame_count), *heights = TEMP(ctx, float, to->frame_count);
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (of->limbs[l].role == SINEW_LEG)
            foothold_cancel_drift(ctx, to, l, drifts + (size_t)l * to->frame_count, TOUCH * of->size, moved);
    for (uint32_t f = 0; f < to->frame_count; f++)
        heights[f] = to->frames[f].shift.y;
    lower_hips(ctx, on, to);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        on->pose = &to->frames[f];
        if (moved[f] + heights[f] - on->pose->shift.y > floor_tolerance(on->who) / 20)
            stand_frame(on);
    }
}

/* A foot that is high in the air need not keep up with a kick. */
static void steady_flying_feet(const body *of, take *to)
{
    for (pose *frame = to->frames + 1; frame < to->frames + to->frame_count; frame++) {
        for (uint32_t l = 0; l < of->limb_count; l++) {
            uint32_t b = of->limbs[l].end;
            if (of->limbs[l].role != SINEW_LEG || frame->goals[l].clearance < bone_length(&of->bones[b]))
                continue;
            float step = quat_angle(frame[-1].turns[b], frame->turns[b]);
            if (step > FASTEST_FOOT)
                frame->turns[b] = quat_slerp(frame[-1].turns[b], frame->turns[b], FASTEST_FOOT / step);
        }
    }
}

/* Legs that the floor has no say over: all of them in water or air, and else those that are off duty. */
static void reach_in_the_air(context *ctx, floor_work *on, take *to)
{
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        on->pose = &to->frames[f];
        for (uint32_t l = 0; l < on->who->body->limb_count; l++) {
            if (on->who->body->limbs[l].role != SINEW_LEG ||
                (to->contact != SINEW_CONTACT_NONE && on->pose->goals[l].free <= 0))
                continue;
            pose_place(on->who->body, on->pose, on->at);
            floor_reach_goal(on, l);
        }
    }
}

void ground_trunk_and_legs(context *ctx, const performer *who, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    floor_work *on = TEMP(ctx, floor_work, 1);
    on->who = who;
    if (to->contact != SINEW_CONTACT_NONE) {
        fall_settle_trunk(on, to);
        if (!to->loop && to->contact != SINEW_CONTACT_END && who->leg_count > 2)
            hold_hips_back(ctx, on, to);
        lower_hips(ctx, on, to);
        const vec3 *drifts = stand_and_find_drift(ctx, on, to);
        if (to->contact != SINEW_CONTACT_END && who->leg_count)
            hold_feet(ctx, on, drifts, to);
    }
    steady_flying_feet(who->body, to);
    reach_in_the_air(ctx, on, to);
    scratch_rewind(ctx, mark);
}
