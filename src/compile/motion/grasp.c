#include "compile/motion/grasp.h"

#include "base/text.h"
#include "compile/motion/shoulders.h"

#include <string.h>

enum { REACH_ROUNDS = 8 };
static const float USUAL_RADIUS = 0.22f; /* of the hand's length */
static const float SQUEEZE = 0.6f;       /* of a haft's radius, that the pads of a tight fist close on */
static const float TOGETHER = 0.85f;     /* of their splay, that fingers lose in a fist */
static const float OPPOSED = 0.85f;      /* the cosine of a roll that makes a digit a thumb */
static const float MOST_THUMB_TURN = 62 * DEGREE;

static float radius_held(const body *of, const clip_choice *choice, const limb *arm)
{
    return choice->target_radius > 0 ? choice->target_radius / of->metres
                                     : USUAL_RADIUS * bone_length(&of->bones[arm->end]);
}

/* Where a point of the hand will be once the shoulder has taken its share. */
static vec3 held_point(const character *who, const pose *in, uint32_t hand, vec3 point)
{
    quat turns[MOST_BONES];
    pose shared = *in;
    rigid at[MOST_BONES];
    shared.turns = memcpy(turns, in->turns, who->body->bone_count * sizeof *turns);
    shoulders_share(who, 1, (float[MOST_BONES]){0}, &shared);
    pose_place(who->body, &shared, at);
    return posed_point(who->body, at, hand, point);
}

static void reach_for(context *ctx, const character *who, const clip_choice *choice, uint32_t l, float reach, pose *to)
{
    const body *of = who->body;
    const limb *arm = &of->limbs[l];
    vec3 held = palm_holding(&arm->palm, radius_held(of, choice, arm));
    vec3 target = origin_has(&choice->from, "target")
                      ? v3_scale(choice->target, 1 / of->metres)
                      : v3_step(of->bones[arm->first].start, v3(-0.12f * arm->side, -0.42f, 1.05f), arm->length);
    rigid at[MOST_BONES];
    pose_place(of, to, at);
    target = v3_mix(held_point(who, to, arm->end, held), target, reach);
    float miss = 0;
    for (uint32_t round = 0; round < REACH_ROUNDS; round++) {
        vec3 short_by = v3_sub(target, held_point(who, to, arm->end, held));
        ik_reach(of, to, at, l, v3_add(at[arm->end].at, short_by));
        miss = v3_length(short_by);
    }
    to->goals[l].ankle = held_point(who, to, arm->end, of->bones[arm->end].start);
    to->goals[l].reached = smoothstep(0.7f, 1, reach);
    if (reach >= 1 && miss > 0.08f * arm->length && origin_has(&choice->from, "target"))
        fail(ctx, origin_place(&choice->from, "target"), "limb.short",
             "the arm \"%s\" falls %s m short of this target; bring it nearer the shoulder", arm->name,
             text_number(ctx, miss * of->metres));
}

void grasp_apply(context *ctx, const character *who, const clip_choice *choice, uint32_t limb_index, float reach,
                 float close, pose *to)
{
    const limb *arm = &who->body->limbs[limb_index];
    if (arm->role != SINEW_ARM || !limb_has_mode(arm, "grasp"))
        return;
    if (reach > 0)
        reach_for(ctx, who, choice, limb_index, lesser(reach, 1), to);
    rigid scratch[MOST_BONES];
    if (close > 0)
        ik_grasp(who->body, to, scratch, limb_index, radius_held(who->body, choice, arm), lesser(close, 1));
}

static bool is_thumb(const body *of, uint32_t b)
{
    uint32_t root = b;
    while (of->bones[of->bones[root].parent].kind == BONE_DIGIT)
        root = of->bones[root].parent;
    return v3_dot(of->bones[root].frame.z, of->bones[of->bones[root].parent].frame.z) < OPPOSED;
}

/* A thumb goes round the haft from the wrist's side, to meet the fingertips. */
static void wrap_thumb(const body *of, const gear_grip *hand, uint32_t b, pose *to)
{
    const limb *arm = &of->limbs[hand->limb];
    const bone *digit = &of->bones[b];
    rigid placed[MOST_BONES];
    pose_place(of, to, placed);
    float round = hand->radius + digit->end_radius.x, aside = of->bones[arm->end].end_radius.x;
    aside *= v3_dot(v3_sub(digit->start, hand->frame.origin), hand->frame.y) < 0 ? -1.0f : 1.0f;
    vec3 over = v3_step(v3_step(hand->frame.origin, hand->frame.y, aside), arm->palm.normal, round);
    over = v3_step(over, hand->frame.z, digit->parent == arm->end ? -0.8f * round : 1.2f * round);
    quat above = placed[digit->parent].turn,
         turn = quat_between(digit->frame.y, v3_unit(quat_rotate(quat_inverse(above), v3_sub(over, placed[b].at))));
    to->turns[b] = quat_share(turn, lesser(MOST_THUMB_TURN / greater(quat_angle(NO_TURN, turn), 1e-6f), 1));
}

void grasp_haft(context *ctx, const body *of, const gear_grip *hand, pose *to)
{
    body fist = *of;
    fist.limbs = CLONE(ctx, limb, of->limbs, of->limb_count);
    fist.bones = CLONE(ctx, bone, of->bones, of->bone_count);
    fist.bind.turns = CLONE(ctx, quat, of->bind.turns, of->bone_count);
    limb *arm = &fist.limbs[hand->limb];
    const affine *palm = &of->bones[arm->end].frame;
    arm->palm.across = hand->frame.y;
    arm->palm.point = v3_step(hand->frame.origin, arm->palm.normal, -SQUEEZE * hand->radius);
    for (const uint32_t *b = arm->bones; b < arm->bones + arm->bone_count; b++) {
        bone *digit = &fist.bones[*b];
        if (digit->kind != BONE_DIGIT || digit->parent != arm->end || is_thumb(of, *b))
            continue;
        fist.bind.turns[*b] = quat_share(quat_between(v3_unit(v3_across(digit->frame.y, palm->z)), palm->y), TOGETHER);
        digit->hinge = quat_rotate(fist.bind.turns[*b], digit->hinge);
    }
    rigid scratch[MOST_BONES];
    ik_grasp(&fist, to, scratch, hand->limb, SQUEEZE * hand->radius, 1);
    for (const uint32_t *b = arm->bones; b < arm->bones + arm->bone_count; b++)
        if (of->bones[*b].kind == BONE_DIGIT && is_thumb(of, *b))
            wrap_thumb(of, hand, *b, to);
}
