#include "stages/motion/grasp.h"

#include "base/text.h"
#include "stages/motion/shoulders.h"

#include <string.h>

enum { REACH_ROUNDS = 8 };
static const float MOST_CURL = 100 * DEGREE, MOST_SPREAD = -20 * DEGREE;

/* The thing is a bar across the palm, as modelled. */
typedef struct bar {
    vec3 centre, axis;
    float radius;
} bar;

static bar bar_in_hand(const performer *who, const clip_choice *choice, const bone *hand)
{
    float radius = choice->target_radius > 0 ? choice->target_radius / who->body->metres : 0.22f * bone_length(hand);
    return (bar){v3_step(v3_mix(hand->start, hand->end, 0.95f), hand->frame.z, -radius - hand->end_radius.y),
                 hand->frame.x, radius};
}

/* Where a point of the hand will be once the shoulder has taken its share. */
static vec3 held_point(const performer *who, const pose *in, uint32_t hand, vec3 point)
{
    quat turns[MOST_BONES];
    pose shared = *in;
    posed at;
    shared.turns = memcpy(turns, in->turns, who->body->bone_count * sizeof *turns);
    shoulders_share(who, 1, (float[MOST_BONES]){0}, &shared);
    kinematics_place(who->body, &shared, &at);
    return posed_point(who->body, &at, hand, point);
}

static void reach_for(context *ctx, const performer *who, const clip_choice *choice, uint32_t l, float reach, pose *to)
{
    const body *of = who->body;
    const limb *arm = &of->limbs[l];
    vec3 held = bar_in_hand(who, choice, &of->bones[arm->end]).centre;
    vec3 target = origin_has(&choice->from, "target")
                      ? v3_scale(choice->target, 1 / of->metres)
                      : v3_step(of->bones[arm->first].start, v3(-0.12f * arm->side, -0.42f, 1.05f), arm->length);
    posed at;
    kinematics_place(of, to, &at);
    target = v3_mix(held_point(who, to, arm->end, held), target, reach);
    float miss = 0;
    for (uint32_t round = 0; round < REACH_ROUNDS; round++) {
        vec3 short_by = v3_sub(target, held_point(who, to, arm->end, held));
        kinematics_reach(of, to, &at, l, v3_add(at.starts[arm->end], short_by));
        miss = v3_length(short_by);
    }
    if (reach >= 1 && miss > 0.08f * arm->length && origin_has(&choice->from, "target"))
        fail(ctx, origin_place(&choice->from, "target"), "limb.short",
             "the arm \"%s\" falls %s m short of this target; bring it nearer the shoulder", arm->name,
             text_number(ctx, miss * of->metres));
}

static float gap_to_bar(const bar *thing, vec3 from, vec3 to)
{
    vec3 near = v3_across(v3_sub(from, thing->centre), thing->axis),
         far = v3_across(v3_sub(to, thing->centre), thing->axis);
    return v3_length(v3_mix(near, far, greater(segment_share(near, far, v3(0, 0, 0)), 0.4f))) - thing->radius;
}

/* From the knuckle outward, each joint curls until its bone touches. */
static void close_round(const performer *who, const clip_choice *choice, const limb *arm, float close, pose *to)
{
    const body *of = who->body;
    const bar thing = bar_in_hand(who, choice, &of->bones[arm->end]);
    quat whole = NO_TURN;
    vec3 start = {0};
    for (uint32_t b = arm->end + 1; b < of->bone_count && of->bones[b].kind == BONE_DIGIT; b++) {
        const bone *digit = &of->bones[b];
        if (digit->parent == arm->end) {
            whole = NO_TURN;
            start = digit->start;
        }
        vec3 span = v3_sub(digit->end, digit->start);
        float curl = MOST_SPREAD,
              most = MOST_CURL * mix(0.45f, 1, smoothstep(0.6f, 0.95f, fabsf(v3_dot(digit->hinge, thing.axis))));
        while (curl < most && gap_to_bar(&thing, start,
                                         v3_add(start, quat_rotate(quat_mul(whole, quat_about(digit->hinge, curl)),
                                                                   span))) > digit->end_radius.x)
            curl += DEGREE;
        whole = quat_mul(whole, quat_about(digit->hinge, curl));
        start = v3_add(start, quat_rotate(whole, span));
        to->turns[b] = quat_slerp(to->turns[b], quat_about(digit->hinge, curl), close);
    }
}

void grasp_apply(context *ctx, const performer *who, const clip_choice *choice, uint32_t limb_index, float reach,
                 float close, pose *to)
{
    const limb *arm = &who->body->limbs[limb_index];
    if (arm->role != LIMB_ARM || !limb_has_mode(arm, "grasp"))
        return;
    if (reach > 0)
        reach_for(ctx, who, choice, limb_index, lesser(reach, 1), to);
    if (close > 0)
        close_round(who, choice, arm, lesser(close, 1), to);
}
