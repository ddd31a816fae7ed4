#include "compile/motion/press.h"

enum { HALVINGS = 5 };
static const float DEEPEST_SINK = 0.28f; /* hip heights */
static const float DEEPEST_BOW = 40 * DEGREE;

static float pressing(const body *of, const pose *in)
{
    float most = 0;
    for (uint32_t l = 0; l < of->limb_count; l++)
        most = greater(most, in->goals[l].pressed);
    return most;
}

/* The arms and the head keep the way that they point. */
static void stoop(const performer *who, float share, pose *to)
{
    const body *of = who->body;
    quat bow = quat_about(AXIS_X, share * DEEPEST_BOW);
    to->shift.y -= share * DEEPEST_SINK * who->hip_height;
    to->turns[HIPS_BONE] = quat_mul(quat_share(bow, 0.6f), to->turns[HIPS_BONE]);
    for (uint32_t i = 0; i < who->spine.count; i++)
        to->turns[who->spine.items[i]] =
            quat_mul(quat_share(bow, 0.4f / (float)who->spine.count), to->turns[who->spine.items[i]]);
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (to->goals[l].pressed > 0)
            to->turns[of->limbs[l].first] = quat_mul(quat_share(bow, -0.8f), to->turns[of->limbs[l].first]);
    for (const head *each = of->heads; each < of->heads + of->head_count; each++)
        to->turns[each->bone] = quat_mul(quat_share(bow, -0.25f), to->turns[each->bone]);
}

static bool hands_reach(context *ctx, const performer *who, const pose *from, float share)
{
    affine matrices[MOST_BONES];
    pose tried = pose_clone(ctx, who->body, from);
    stoop(who, share, &tried);
    pose_turn_helpers(who->body, &tried, NONE);
    pose_skin(who->body, &tried, matrices);
    for (uint32_t l = 0; l < who->body->limb_count; l++)
        if (tried.goals[l].pressed > 0 && performer_lowest(who, matrices, 1 << PATCH_LIMB, l, 0).vertex == NONE)
            return false;
    return true;
}

void press_hands_down(context *ctx, const performer *who, take *to)
{
    const pose *blow = to->frames;
    for (const pose *frame = to->frames; frame < to->frames + to->frame_count; frame++)
        blow = pressing(who->body, frame) > pressing(who->body, blow) ? frame : blow;
    /* Forelegs are in the way of a stoop. */
    if (pressing(who->body, blow) <= 0 || who->leg_count > 2)
        return;
    float low = 0, high = 1;
    for (uint32_t i = 0; i < HALVINGS; i++) {
        float middle = (low + high) / 2;
        *(hands_reach(ctx, who, blow, middle) ? &high : &low) = middle;
    }
    for (pose *frame = to->frames; frame < to->frames + to->frame_count; frame++)
        stoop(who, high * pressing(who->body, frame), frame);
}
