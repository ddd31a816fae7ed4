#include "compile/model/take.h"
#include "compile/retarget/fit.h"

#include <string.h>

static const float WIDEST_JAW = 25 * DEGREE, MOST_SHRUG = 30 * DEGREE, MOST_WRIST_BEND = 55 * DEGREE;
static const float MOST_WRIST_TWIST = 75 * DEGREE, MOST_CURL = 55 * DEGREE, MOST_IN_A_FRAME = 50 * DEGREE;

static const float MOST_NOD = 45 * DEGREE;
static const float THUMB_SHARE = 0.4f; /* most of a real thumb's turn is at its root, across the palm */

static float eased(float angle, float most)
{
    return fit_eased(angle, most / 2, most);
}

static quat eased_turn(quat turn, float most)
{
    vec3 vector = quat_to_vector(turn);
    return quat_about(v3_unit(vector), eased(v3_length(vector), most));
}

static quat swing_of(quat turn, vec3 axis)
{
    return quat_mul(turn, quat_inverse(quat_twist(turn, axis)));
}

/* Where a bone stands in its run of bones of one kind: how many come before it, and how many there are. */
static uint32_t place_in_run(const body *on, uint32_t b, uint32_t *count)
{
    uint32_t before = 0;
    for (uint32_t up = on->bones[b].parent; up != NONE && on->bones[up].kind == on->bones[b].kind;
         up = on->bones[up].parent)
        before++;
    *count = before + 1;
    for (uint32_t down = b + 1, top = b; down < on->bone_count; down++) {
        if (on->bones[down].parent == top && on->bones[down].kind == on->bones[b].kind) {
            top = down;
            ++*count;
        }
    }
    return before;
}

/* A figure may look up with its skull alone, where flesh needs the neck's help. */
static quat neck_turn(const source_frame *from)
{
    quat skull = from->turns[TURN_HEAD];
    return quat_mul(skull, eased_turn(quat_mul(quat_inverse(skull), from->turns[TURN_NECK]), MOST_NOD));
}

static quat trunk_turn(const body *on, const source_frame *from, uint32_t b)
{
    uint32_t count = 0, before = place_in_run(on, b, &count);
    if (on->bones[b].kind == BONE_HEAD)
        return from->turns[TURN_HEAD];
    if (on->bones[b].kind == BONE_NECK)
        return quat_slerp(neck_turn(from), from->turns[TURN_HEAD], (float)before / (float)count);
    float at = (count > 1 ? (float)before / (float)(count - 1) : 0.5f) * (SPINE_TURNS - 1);
    uint32_t below = lesser_count((uint32_t)at, SPINE_TURNS - 2);
    return quat_slerp(from->turns[TURN_SPINE + below], from->turns[TURN_SPINE + below + 1], at - (float)below);
}

/* The whole turn that lays a stretch of a limb along a frame of the source's, hinge to hinge. */
static quat turn_onto(const body *on, uint32_t first, uint32_t last, vec3 hinge_axis, quat frame)
{
    return quat_mul(frame, quat_inverse(axes_frame(v3_sub(on->bones[last].end, on->bones[first].start), hinge_axis)));
}

/* `twist` carries the last frame's angle, so that a wrist past half a circle does not jump to the other limit. */
static quat wrist_turn(quat wrist, float *twist)
{
    float angle = quat_to_vector(quat_twist(wrist, AXIS_Y)).y;
    *twist = angle + 2 * PI * roundf((clamp(*twist, -0.75f * PI, 0.75f * PI) - angle) / (2 * PI));
    return quat_mul(eased_turn(swing_of(wrist, AXIS_Y), MOST_WRIST_BEND),
                    quat_about(AXIS_Y, eased(*twist, MOST_WRIST_TWIST)));
}

static void fit_arm(const body *on, const limb *arm, const source_frame *from, pose *to, rigid *at, float *twist)
{
    uint32_t side = fit_side(arm), last = arm->first + arm->segment_count - 1,
             elbow = arm->first + arm->segment_count / 2;
    if (arm->girdle != NONE) {
        quat shrug = quat_mul(quat_inverse(from->turns[TURN_CHEST]), from->turns[TURN_GIRDLE + side]);
        to->turns[arm->girdle] = eased_turn(swing_of(shrug, AXIS_X), MOST_SHRUG);
        pose_place(on, to, at);
    }
    vec3 axis = on->bones[elbow].hinge;
    quat forearm = turn_onto(on, elbow, last, axis, from->turns[TURN_FOREARM + side]);
    quat upper =
        elbow > arm->first ? turn_onto(on, arm->first, elbow - 1, axis, from->turns[TURN_UPPER_ARM + side]) : forearm;
    for (uint32_t b = arm->first; b <= last; b++)
        pose_aim(on, to, at, b, b < elbow ? upper : forearm);
    if (arm->end != NONE)
        to->turns[arm->end] = quat_carry(axes_frame(v3_sub(on->bones[last].end, on->bones[elbow].start), axis),
                                         wrist_turn(from->turns[TURN_WRIST + side], twist));
    for (uint32_t b = last + 1; b < on->bone_count; b++) {
        const bone *digit = &on->bones[b];
        if (digit->kind != BONE_DIGIT || &on->limbs[digit->limb] != arm)
            continue;
        float curl = strstr(digit->name, "Thumb") ? THUMB_SHARE * from->values[VALUE_THUMB + side]
                                                  : from->values[VALUE_GRIP + side];
        to->turns[b] = quat_about(digit->hinge, eased(curl, MOST_CURL));
    }
}

bool fit_soften_snaps(take *out, uint32_t b)
{
    uint32_t last = out->frame_count - 1;
    bool softened = false;
    for (uint32_t pass = 0, changed = 1; changed && pass < 32; pass++) {
        changed = 0;
        for (uint32_t f = 0; f < last; f++) {
            quat *now = &out->frames[f].turns[b], *next = &out->frames[out->loop ? (f + 1) % last : f + 1].turns[b];
            if (fabsf(quat_dot(*now, *next)) > 0.91f || quat_angle(*now, *next) < MOST_IN_A_FRAME)
                continue;
            float share = (1 - 0.95f * MOST_IN_A_FRAME / quat_angle(*now, *next)) / 2;
            quat was = *now;
            *now = quat_slerp(was, *next, share);
            *next = quat_slerp(*next, was, share);
            changed = 1;
            softened = true;
        }
    }
    if (out->loop)
        out->frames[last].turns[b] = out->frames[0].turns[b];
    return softened;
}

void fit_trunk_and_arms(const fitting *job)
{
    const body *on = job->on;
    float twists[2] = {0};
    rigid at[MOST_BONES];
    for (uint32_t f = 0; f < job->out->frame_count; f++) {
        const source_frame *from = &job->motion->frames[f];
        pose *to = &job->out->frames[f];
        at[ROOT_BONE].turn = NO_TURN;
        for (uint32_t b = HIPS_BONE; b < on->bone_count; b++) {
            bone_kind kind = on->bones[b].kind;
            at[b].turn = at[on->bones[b].parent].turn;
            if (kind == BONE_SPINE || kind == BONE_NECK || kind == BONE_HEAD)
                pose_aim(on, to, at, b, trunk_turn(on, from, b));
        }
        for (const limb *each = on->limbs; each < on->limbs + on->limb_count; each++)
            if (each->role == SINEW_ARM && !limb_is_extra(each))
                fit_arm(on, each, from, to, at, &twists[fit_side(each)]);
        to->jaw = clamp(from->values[VALUE_JAW] / WIDEST_JAW, 0, 1);
    }
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++)
        fit_soften_snaps(job->out, b);
}
