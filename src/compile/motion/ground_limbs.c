/* Heads, arms and tails against the floor. */
#include "base/text.h"
#include "compile/motion/floor.h"
#include "compile/motion/ground.h"

enum { LIFTS = 24 };
static const float MOST_LIFT = 12 * DEGREE, MOST_NECK_DROP = 24 * DEGREE, MOST_STEP = 35 * DEGREE;
static const float MOST_LOLL = 17 * DEGREE, NECK_FAN = 55 * DEGREE;
static const float NECK_LATENESS = 0.12f; /* of the clip */
static const float TAIL_BEND = 22 * DEGREE;
static const float PASSING_HEIGHT = 0.022f; /* of the body's size */
static const float SKIM = 0.008f;

/* Bones in a row that bend together. */
typedef struct free_chain {
    uint32_t first, last;
    uint32_t limb; /* NONE for a neck and head */
    uint32_t kinds, owner;
} free_chain;

static quat at_most(quat turn, float most)
{
    float angle = quat_angle(NO_TURN, turn);
    return angle > most ? quat_share(turn, most / angle) : turn;
}

/* From the root outward, each bone swings down until its end lies on the floor. */
static void lie_down(const body *of, uint32_t first, uint32_t last, float slack, pose *to)
{
    rigid at[MOST_BONES];
    pose_place(of, to, at);
    for (uint32_t b = first; b <= last; b++) {
        const bone *each = &of->bones[b];
        vec3 pointing = quat_rotate(at[b].turn, each->frame.y), level = v3_level(pointing);
        float rest_height = 1.15f * lesser(each->end_radius.x, each->end_radius.y);
        float fall = clamp((rest_height - at[b].at.y) / bone_length(each), -0.85f, 0.3f);
        /* A bone that points straight up or down has no side to fall to. */
        float sure = smoothstep(0.05f, 0.4f, v3_length(level));
        quat down = quat_between(pointing, v3_step(v3_scale(v3_unit(level), sqrtf(1 - square(fall))), AXIS_Y, fall));
        /* A neck is thick, so it spreads the bend over its joints. */
        if (each->kind == BONE_NECK)
            sure *= lesser(MOST_NECK_DROP / greater(quat_angle(NO_TURN, down), 1e-6f), 1);
        pose_aim(of, to, at, b, quat_mul(quat_share(down, slack * sure), at[b].turn));
        /* A tail bends no more sharply than its thickness lets it, and the next joint does the rest. */
        if (each->limb != NONE && of->limbs[each->limb].role == SINEW_TAIL)
            to->turns[b] = at_most(to->turns[b],
                                   clamp(TAIL_BEND * bone_length(each) / bone_girth(each), TAIL_BEND, 3 * TAIL_BEND));
        pose_place_after(of, to, b - 1, at);
    }
}

static uint32_t first_of_neck(const body *of, const head *on)
{
    uint32_t first = on->bone;
    while (of->bones[first].parent + 1 == first && of->bones[first - 1].kind == BONE_NECK)
        first--;
    return first;
}

/* On a short neck, each joint gives a little toward bringing the head to the floor. */
static void loll(const performer *who, uint32_t first, uint32_t last, float slack, pose *to)
{
    const body *of = who->body;
    const bulk *skull = &who->bulks[last];
    rigid at[MOST_BONES];
    for (uint32_t b = first; b <= last && of->bones[first].kind == BONE_NECK; b++) {
        pose_place(of, to, at);
        vec3 middle = posed_point(of, at, last, affine_point(&of->bones[last].frame, skull->centre));
        vec3 lever = v3_sub(middle, at[b].at), axis = v3_cross(AXIS_Y, lever);
        float sure = v3_length(axis) / greater(v3_length(lever), 1e-9f);
        float angle = clamp((middle.y - v3_least(skull->half)) / greater(v3_length(lever), 1e-9f), 0, MOST_LOLL);
        pose_aim(of, to, at, b, quat_mul(quat_about(v3_unit_or(axis, AXIS_X), slack * sure * angle), at[b].turn));
    }
}

/* Necks that a fall has stacked one over another fan out, so that each head has floor of its own to drop to. */
static float fan_of_neck(const body *of, uint32_t first, const pose *fallen)
{
    rigid at[MOST_BONES];
    float over = 0;
    pose_place(of, fallen, at);
    for (const head *other = of->heads; other < of->heads + of->head_count; other++)
        over += (at[first].at.y - at[first_of_neck(of, other)].at.y) / (float)of->head_count;
    float left_is_up = quat_rotate(at[of->bones[first].parent].turn, AXIS_X).y;
    return NECK_FAN * left_is_up * clamp(2 * over / bone_girth(&of->bones[first]), -0.5f, 1);
}

static void swing_neck(const body *of, uint32_t first, uint32_t last, float angle, pose *to)
{
    rigid at[MOST_BONES];
    for (uint32_t b = first; angle != 0 && b < last; b++) {
        pose_place(of, to, at);
        pose_aim(of, to, at, b, quat_mul(quat_about(AXIS_Y, angle / (float)(last - first)), at[b].turn));
    }
}

/* A neck comes down a moment after the body. On a long one, the head keeps the way that it faces. */
static void drop_neck(context *ctx, const performer *who, const head *on, take *to)
{
    const body *of = who->body;
    uint32_t first = first_of_neck(of, on);
    float fan = fan_of_neck(of, first, &to->frames[to->frame_count - 1]);
    int late = (int)roundf(NECK_LATENESS * (float)to->frame_count);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        pose *frame = &to->frames[f];
        float slack = lesser(frame->lie, to->frames[frame_within(to, (int)f - late)].lie);
        if (slack <= 0)
            continue;
        swing_neck(of, first, on->bone, fan * frame->lie, frame);
        if (on->bone - first < 3) {
            loll(who, first, on->bone, slack, frame);
            continue;
        }
        rigid at[MOST_BONES];
        pose_place(of, frame, at);
        quat facing = at[on->bone].turn;
        lie_down(of, first, on->bone - 1, slack, frame);
        pose_place(of, frame, at);
        pose_aim(of, frame, at, on->bone, quat_slerp(facing, at[on->bone].turn, 0.25f));
    }
}

float ground_passing_height(const body *of, const limb *own)
{
    if (text_starts_with(of->bones[own->first].name, "Tail"))
        return 0;
    if (own->hanging_length > 0)
        return TOUCH * of->size;
    /* An arm's claws hang lower than its skin. */
    return (own->role == SINEW_ARM ? PASSING_HEIGHT : PASSING_HEIGHT / 4) * of->size;
}

/* A limb that lies on the floor is at rest there. One that is still in use passes over it, or it would be seen to
 * drag. */
static float floor_for(const floor_work *on, const free_chain *chain)
{
    const body *of = on->who->body;
    float height = chain->limb == NONE ? 0 : ground_passing_height(of, &of->limbs[chain->limb]);
    if (height == 0)
        return 0;
    const limb_goal *goal = &on->pose->goals[chain->limb];
    float level = height * (1 - greater(greater(on->pose->lie, goal->slack), 0.82f * goal->pressed));
    return of->limbs[chain->limb].role == SINEW_ARM && goal->pressed <= 0
               ? greater(level, lesser(goal->clearance, SKIM * of->size))
               : level;
}

/* The chain's lowest skin or claw if that is too low, and how far it must rise; else NONE for the bone. */
static low_point find_too_low(const floor_work *on, const free_chain *chain, vec3 *point)
{
    const body *of = on->who->body;
    float level = floor_for(on, chain), tolerance = floor_tolerance(on->who);
    low_point lowest = performer_lowest(on->who, on->matrices, chain->kinds, chain->owner, level - tolerance);
    if (lowest.vertex == NONE)
        lowest = (low_point){tolerance, NONE, NONE};
    else
        *point = performer_point(on->who, on->matrices, lowest.vertex);
    lowest.height = lowest.vertex == NONE ? tolerance : level - lowest.height;
    float moving = level > 0 ? lesser(on->pose->goals[chain->limb].clearance / (SKIM * of->size), 1) : 0;
    float claw_level = lesser(level, PASSING_HEIGHT / 4 * of->size);
    for (uint32_t i = 0; level > 0 && i < on->who->claws.count; i++) {
        const claw_tip *claw = &on->who->claws.items[i];
        if (of->bones[claw->bone].limb != chain->limb)
            continue;
        vec3 tip = affine_point(&on->matrices[claw->bone], claw->point);
        /* The claws of a limb that lies still may dig in. */
        float rise = (claw_level - tip.y) * (1 - on->pose->lie * (1 - moving));
        if (rise > lowest.height) {
            lowest = (low_point){rise, NONE, claw->bone};
            *point = tip;
        }
    }
    return lowest;
}

static void refresh_chain(floor_work *on, const free_chain *chain)
{
    if (chain->limb == NONE)
        floor_refresh(on);
    else
        floor_refresh_limb(on, chain->limb);
}

/* The turn of a joint that raises a point fastest. An elbow only folds further; a wrist gives most easily. */
static vec3 lift_at_joint(const floor_work *on, const free_chain *chain, uint32_t b, vec3 point, float *ease)
{
    const body *of = on->who->body;
    const bone *each = &of->bones[b];
    vec3 lift = v3_cross(v3_sub(point, on->at[b].at), AXIS_Y);
    *ease = each->kind == BONE_END ? 6.0f : 1.0f;
    if (chain->limb == NONE || of->limbs[chain->limb].role != SINEW_ARM || each->kind != BONE_SEGMENT ||
        b == chain->first)
        return lift;
    vec3 hinge = quat_rotate(on->at[each->parent].turn, each->hinge);
    *ease = 2;
    return v3_scale(hinge, greater(v3_dot(lift, hinge), 0));
}

/* The least turn of the joints above the lowest skin that brings it up to the floor, again and again. */
static void lift_out(floor_work *on, const free_chain *chain)
{
    const body *of = on->who->body;
    if (chain->kinds & 1 << PATCH_FOOT && on->pose->goals[chain->limb].free <= 0)
        return;
    for (uint32_t round = 0; round < LIFTS; round++) {
        vec3 point = {0}, lifts[MOST_BONES];
        low_point lowest = find_too_low(on, chain, &point);
        if (lowest.bone == NONE)
            return;
        float whole = 1e-12f, longest = 1e-12f, ease;
        uint32_t last = lesser_count(chain->last, lowest.bone);
        for (uint32_t b = chain->first; b <= last; b++) {
            vec3 lift = lift_at_joint(on, chain, b, point, &ease);
            lifts[b] = v3_scale(lift, ease);
            whole += v3_dot(lift, lifts[b]);
            longest = greater(longest, v3_length(lifts[b]));
        }
        float amount = lesser(lowest.height / whole, MOST_LIFT / longest);
        for (uint32_t b = chain->first; b <= last; b++) {
            quat turn = quat_carry(quat_inverse(on->at[of->bones[b].parent].turn),
                                   quat_from_vector(v3_scale(lifts[b], amount)));
            on->pose->turns[b] = quat_unit(quat_mul(turn, on->pose->turns[b]));
        }
        refresh_chain(on, chain);
    }
}

static bool is_ever_free(const take *in, uint32_t l)
{
    for (uint32_t f = 0; f < in->frame_count; f++)
        if (in->frames[f].goals[l].free > 0)
            return true;
    return false;
}

static uint32_t find_chains(const body *of, const take *in, bool extra, free_chain *chains)
{
    uint32_t count = 0;
    for (uint32_t h = 0; !extra && h < of->head_count; h++)
        chains[count++] = (free_chain){first_of_neck(of, &of->heads[h]), of->heads[h].bone, NONE, 1 << PATCH_HEAD, h};
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[l];
        if (each->role != SINEW_LEG && limb_is_extra(each) == extra)
            chains[count++] = (free_chain){each->first, limb_last(each), l, 1 << PATCH_LIMB, l};
        else if (each->role == SINEW_LEG && !extra && is_ever_free(in, l))
            chains[count++] = (free_chain){each->first, each->end, l, 1 << PATCH_LEG | 1 << PATCH_FOOT, l};
    }
    return count;
}

void ground_slack_limbs(context *ctx, const performer *who, bool extra, take *to)
{
    for (uint32_t l = 0; l < who->body->limb_count && to->contact != SINEW_CONTACT_NONE; l++) {
        const limb *each = &who->body->limbs[l];
        /* An ear or a fang is stiff, and would fall through the face. */
        bool flops = extra && who->body->bones[who->body->bones[each->first].parent].kind != BONE_HEAD;
        for (uint32_t f = 0; each->role != SINEW_LEG && limb_is_extra(each) == extra && f < to->frame_count; f++) {
            context_heed_cancel(ctx);
            float slack = greater(to->frames[f].goals[l].slack, flops ? square(to->frames[f].lie) : 0);
            if (slack > 0)
                lie_down(who->body, each->first, limb_last(each), slack, &to->frames[f]);
        }
    }
    for (uint32_t h = 0; !extra && to->contact == SINEW_CONTACT_END && h < who->body->head_count; h++)
        drop_neck(ctx, who, &who->body->heads[h], to);
}

/* A limb that points at the floor could leave it either way. Starting near the frame before, it keeps to one. */
static void keep_to_one_side(const free_chain *chain, const pose *before, pose *now, float most)
{
    for (uint32_t b = chain->first; b <= chain->last; b++) {
        float step = quat_angle(before->turns[b], now->turns[b]);
        if (step > most)
            now->turns[b] = quat_slerp(before->turns[b], now->turns[b], most / step);
    }
}

/* What is still whipped round is held back; in a fall, the body is propped on it afterwards. */
static void steady_limbs(context *ctx, const body *of, bool extra, take *to)
{
    for (const limb *each = of->limbs; !to->loop && each < of->limbs + of->limb_count; each++) {
        context_heed_cancel(ctx);
        for (pose *frame = to->frames + 1;
             (each->role == SINEW_TAIL || (each->role == SINEW_ARM && to->contact == SINEW_CONTACT_END)) &&
             limb_is_extra(each) == extra && frame < to->frames + to->frame_count;
             frame++) {
            keep_to_one_side(&(free_chain){each->first, limb_last(each)}, frame - 1, frame, 1.6f * MOST_STEP);
        }
    }
}

static void lift_exactly(context *ctx, floor_work *on, const free_chain *chains, uint32_t count, take *to)
{
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        on->pose = &to->frames[f];
        for (const free_chain *chain = chains; f && to->contact == SINEW_CONTACT_END && chain < chains + count; chain++)
            keep_to_one_side(chain, on->pose - 1, on->pose, MOST_STEP);
        floor_refresh(on);
        for (const free_chain *chain = chains; chain < chains + count; chain++)
            lift_out(on, chain);
    }
}

/* In a fall, a hand that is still on its way skims the floor, and comes to rest where it stops. */
static void skim_moving_hands(context *ctx, const body *of, const free_chain *chain, take *to)
{
    if (to->contact != SINEW_CONTACT_END || chain->limb == NONE || of->limbs[chain->limb].role != SINEW_ARM)
        return;
    vec3 *speeds = TEMP(ctx, vec3, to->frame_count), before = {0};
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        rigid at[MOST_BONES];
        pose_place(of, &to->frames[f], at);
        vec3 tip = posed_point(of, at, chain->last, of->bones[chain->last].end);
        speeds[f].y = f ? lesser(2.5f * v3_length(v3_level(v3_sub(tip, before))), SKIM * of->size) : 0;
        before = tip;
    }
    smooth_over_frames(ctx, to, speeds, 1);
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].goals[chain->limb].clearance = speeds[f].y;
}

void ground_free_limbs(context *ctx, const performer *who, bool extra, take *to)
{
    const body *of = who->body;
    scratch_mark mark = scratch_begin(ctx);
    free_chain *chains = TEMP(ctx, free_chain, of->limb_count + of->head_count);
    uint32_t count = to->contact == SINEW_CONTACT_NONE ? 0 : find_chains(of, to, extra, chains),
             frames = to->frame_count;
    floor_work *on = TEMP(ctx, floor_work, 1);
    vec3 *lifts = TEMP(ctx, vec3, (size_t)of->bone_count * frames);
    bool any = false;
    on->who = who;
    for (const free_chain *chain = chains; chain < chains + count; chain++)
        skim_moving_hands(ctx, of, chain, to);
    /* Lifts are found, eased over time so that nothing jerks, and then made exact. */
    for (uint32_t f = 0; count && f < frames; f++) {
        context_heed_cancel(ctx);
        on->pose = &to->frames[f];
        floor_refresh(on);
        for (const free_chain *chain = chains; chain < chains + count; chain++) {
            quat before[MOST_BONES];
            vec3 point;
            if (find_too_low(on, chain, &point).bone == NONE)
                continue;
            for (uint32_t b = chain->first; b <= chain->last; b++)
                before[b] = on->pose->turns[b];
            lift_out(on, chain);
            for (uint32_t b = chain->first; b <= chain->last; b++) {
                lifts[(size_t)b * frames + f] = quat_to_vector(quat_mul(on->pose->turns[b], quat_inverse(before[b])));
                on->pose->turns[b] = before[b];
            }
            any = true;
        }
    }
    for (const free_chain *chain = chains; any && chain < chains + count; chain++) {
        for (uint32_t b = chain->first; b <= chain->last; b++) {
            smooth_over_frames(ctx, to, lifts + (size_t)b * frames, 3);
            for (uint32_t f = 0; f < frames; f++)
                if (!(chain->kinds & 1 << PATCH_FOOT) || to->frames[f].goals[chain->limb].free > 0)
                    to->frames[f].turns[b] =
                        quat_mul(quat_from_vector(lifts[(size_t)b * frames + f]), to->frames[f].turns[b]);
        }
    }
    if (count && (any || to->contact == SINEW_CONTACT_END))
        lift_exactly(ctx, on, chains, count, to);
    steady_limbs(ctx, of, extra, to);
    scratch_rewind(ctx, mark);
}
