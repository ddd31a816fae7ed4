#include "compile/motion/grasp.h"

#include "base/text.h"
#include "compile/motion/shoulders.h"

#include <string.h>

enum { REACH_ROUNDS = 8 };
static const float USUAL_RADIUS = 0.22f; /* of the hand's length */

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
