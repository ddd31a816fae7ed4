/* Reaching for a thing with the whole upper body, and closing a hand round it. */
#include "anim/ik.h"

enum { REACH_ROUNDS = 6, MOST_LEANING_BONES = 4 };
static const float MOST_LEAN = 45 * DEGREE, MOST_SHRUG = 25 * DEGREE;
static const float GIRDLE_SHARE = 0.2f;           /* of the swing toward the thing */
static const float TAIL_STEP = 5 * DEGREE;        /* for a bone in a round, which keeps the curl smooth */
static const float OVERREACH = 1.2f;              /* of its reach: the hand sets off for no further than this */
static const vec3 ELBOW_WAY = {0.55f, -1, -0.4f}; /* on the left: down, a little out and a little back */

static const float MOST_CURL = 100 * DEGREE, MOST_SPREAD = -20 * DEGREE;
static const float THUMB_CURL = 0.45f; /* of the others', where a hinge lies across theirs */
static const float FIRST_CURL_STEP = 8 * DEGREE, LAST_CURL_STEP = 0.4f * DEGREE;
static const float PAD_FROM = 0.4f; /* of a digit's bone: nearer the joint it cannot move out of the way */

typedef struct reaching_limb {
    const struct skeleton *of;
    struct pose *to;
    rigid *placed;
    uint32_t index;
    const struct limb *limb;
    float radius;
} reaching_limb;

vec3 ik_held_point(const struct skeleton *of, const rigid *placed, uint32_t limb, float radius)
{
    const struct limb *own = &of->limbs[limb];
    return own->has_palm ? posed_point(of, placed, own->end, palm_holding(&own->palm, radius))
                         : posed_tip(of, placed, limb_last(own));
}

static vec3 held_point(const reaching_limb *arm)
{
    return ik_held_point(arm->of, arm->placed, arm->index, arm->radius);
}

static void turn_bone(const reaching_limb *arm, uint32_t bone, quat by)
{
    pose_aim(arm->of, arm->to, arm->placed, bone, quat_mul(by, arm->placed[bone].turn));
    pose_place_limb(arm->of, arm->to, arm->index, arm->placed);
}

static void swing_toward(const reaching_limb *arm, uint32_t bone, vec3 target, float share, float most)
{
    vec3 pivot = arm->placed[bone].at;
    quat whole = quat_between(v3_unit(v3_sub(held_point(arm), pivot)), v3_unit(v3_sub(target, pivot)));
    turn_bone(arm, bone, quat_share(whole, lesser(share, most / greater(quat_angle(NO_TURN, whole), 1e-6f))));
}

/* A tail has no elbow: each bone turns a little in turn. */
static void curl_toward(const reaching_limb *tail, vec3 target)
{
    uint32_t count = tail->limb->segment_count;
    for (uint32_t round = 0; round < 3 * REACH_ROUNDS; round++)
        for (uint32_t i = count; i-- > 0;)
            swing_toward(tail, tail->limb->segments[i], target, lesser((1 + (float)round / 3) / (float)count, 1),
                         TAIL_STEP);
}

/* The back bends to bring the shoulder nearer what the arm alone cannot reach, as far as it carries no leg. */
static void lean_toward(const reaching_limb *arm, vec3 point, float weight)
{
    const struct skeleton *of = arm->of;
    uint32_t backs[MOST_LEANING_BONES], count = 0, b = of->bones[limb_root(arm->limb)].parent;
    for (; count < MOST_LEANING_BONES && of->bones[b].kind == BONE_SPINE && !skeleton_bears_leg(of, b);
         b = of->bones[b].parent)
        backs[count++] = b;
    for (uint32_t i = skeleton_bears_leg(of, 0) ? count : 0; i-- > 0;) {
        vec3 shoulder = arm->placed[arm->limb->first].at, lever = v3_sub(shoulder, arm->placed[backs[i]].at);
        float short_by = v3_distance(shoulder, point) - arm->limb->length - bone_length(&of->bones[arm->limb->end]) / 2;
        vec3 axis = v3_cross(v3_unit(lever), v3_unit(v3_sub(point, shoulder)));
        float angle = clamp(short_by / (float)(i + 1) / greater(v3_length(lever), 1e-6f), 0, MOST_LEAN / (float)count);
        turn_bone(arm, backs[i], quat_from_vector(v3_scale(axis, weight * angle)));
        pose_place_after(of, arm->to, backs[i], arm->placed);
    }
}

/* Turns the arm about the line to what it holds. The sine gives out where either way round is as good, so that the
 * elbow never flips. */
static void drop_elbow(const reaching_limb *arm, vec3 held, float weight)
{
    vec3 shoulder = arm->placed[arm->limb->first].at, line = v3_unit(v3_sub(held, shoulder));
    vec3 has = v3_unit(v3_across(v3_sub(arm->placed[arm->limb->segments[1]].at, shoulder), line));
    vec3 wants = v3_unit(quat_rotate(arm->placed[0].turn, v3_mul(ELBOW_WAY, v3(arm->limb->side, 1, 1))));
    turn_bone(arm, arm->limb->first, quat_about(line, weight * v3_dot(v3_cross(has, v3_across(wants, line)), line)));
}

float ik_hold(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t limb, vec3 point, float radius,
              float weight)
{
    const struct limb *own = &of->limbs[limb];
    const reaching_limb arm = {of, to, placed, limb, own, radius};
    if (own->role == SINEW_ARM && own->end != NONE && weight > 0)
        lean_toward(&arm, point, weight);
    vec3 root = placed[own->first].at, span = v3_sub(point, root);
    float furthest = OVERREACH * (own->length + 2 * bone_length(&of->bones[limb_last(own)]) + radius);
    vec3 target =
        v3_mix(held_point(&arm), v3_step(root, span, lesser(furthest / greater(v3_length(span), 1e-9f), 1)), weight);
    if (weight > 0 && own->end == NONE) {
        curl_toward(&arm, target);
    } else if (weight > 0) {
        if (own->girdle != NONE)
            swing_toward(&arm, own->girdle, target, GIRDLE_SHARE, MOST_SHRUG);
        swing_toward(&arm, own->first, target, 1, PI);
        for (uint32_t round = 0; round < REACH_ROUNDS; round++) {
            ik_reach(of, to, placed, limb, v3_add(placed[own->end].at, v3_sub(target, held_point(&arm))));
            swing_toward(&arm, own->first, target, 1, PI);
        }
        if (own->role == SINEW_ARM && own->segment_count > 1)
            drop_elbow(&arm, target, weight);
    }
    return v3_distance(held_point(&arm), point);
}

/* From the bar's axis to the outer part of a digit's bone. */
static float gap_to_bar(vec3 centre, vec3 axis, vec3 start, vec3 end)
{
    vec3 near = v3_across(v3_sub(start, centre), axis), far = v3_across(v3_sub(end, centre), axis);
    return v3_length(v3_mix(near, far, greater(segment_share(near, far, v3(0, 0, 0)), PAD_FROM)));
}

/* From the knuckle outward, each joint curls until its bone touches. All is in the hand's space. */
void ik_grasp(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t limb, float radius, float weight)
{
    const struct limb *own = &of->limbs[limb];
    vec3 centre = palm_holding(&own->palm, radius);
    for (const uint32_t *b = own->bones; own->has_palm && b < own->bones + own->bone_count; b++) {
        const struct bone *digit = &of->bones[*b];
        placed[*b] = (rigid){NO_TURN, digit->start};
        if (digit->kind != BONE_DIGIT || *b <= own->end)
            continue;
        rigid above = placed[digit->parent], open = rigid_mul(above, pose_joint(&of->bind, *b));
        vec3 hinge = quat_rotate(above.turn, digit->hinge),
             span = quat_rotate(open.turn, v3_sub(digit->end, digit->start));
        float lined_up = smoothstep(0.6f, 0.95f, fabsf(v3_dot(hinge, own->palm.across)));
        float curl = MOST_SPREAD, most = MOST_CURL * mix(THUMB_CURL, 1, lined_up);
        for (float step = FIRST_CURL_STEP; step > LAST_CURL_STEP;) {
            vec3 end = v3_add(open.at, quat_rotate(quat_about(hinge, curl + step), span));
            if (curl + step < most && gap_to_bar(centre, own->palm.across, open.at, end) > radius + digit->end_radius.x)
                curl += step;
            else
                step /= 2;
        }
        quat curled = quat_mul(quat_about(digit->hinge, curl), of->bind.turns[*b]);
        placed[*b] = (rigid){quat_mul(above.turn, curled), open.at};
        to->turns[*b] = quat_slerp(to->turns[*b], curled, weight);
    }
}
