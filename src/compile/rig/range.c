/* Each kind of part has a table of eight postures, written for the left side, with angles in degrees. Rows come in
 * pairs: while one limb takes a row, its twin and its neighbours take the other, as they do in a stride. */
#include "compile/rig/range.h"

#include "compile/model/springs.h"

#include <string.h>

enum { POSTURES = 8 };
static const float USUAL_SHARE = 0.7f; /* of the way from the modelled pose to the end of the range */

/* Shares of a joint's range, in a spine, a neck or a tail. */
typedef struct chain_posture {
    float forward, sideways, twist;
} chain_posture;
static const chain_posture chain_postures[POSTURES] = {{-0.6f, 0, 0},       {0, 0.3f, 1},        {1, 0, 0},
                                                       {0, 1, 0},           {0.7f, 0.5f, -0.5f}, {-1, 0, 0},
                                                       {-0.5f, 0.7f, 0.5f}, {0.4f, -0.6f, 0.8f}};
/* A joint of a chain turns by this much for each girth of its length, so a slender one is more supple. */
static const float SPINE_BEND = 15, NECK_BEND = 20, TAIL_BEND = 18;
/* However stout a chain is, its joints together turn this far, if none has to pass the last. */
static const float WHOLE_SPINE_BEND = 40, WHOLE_NECK_BEND = 100, WHOLE_TAIL_BEND = 80, MOST_CHAIN_BEND = 36;
static const float HEAD_BEND = 30, TAIL_ROOT_BEND = 40, TAIL_TWIST = 0.3f;

typedef struct arm_posture {
    vec3 toward;
    float twist; /* outward */
    float elbow; /* share of a full fold; 0 is straight */
    vec3 wrist;  /* bent, tilted and rolled */
    float grip;
} arm_posture;
static const arm_posture arm_postures[POSTURES] = {
    {{0.2f, 1, 0.3f}, 80, 0.3f, {-40, 0, 0}, 1}, /* overhead */
    {{0.5f, 1, 0.1f}, 60, 0, {0, 20, 60}, 0},
    {{0.1f, 0, 1}, 40, 1, {55, 0, 0}, 1},                     /* forward */
    {{0.3f, -0.6f, -0.75f}, -30, 0.6f, {0, -20, -60}, -0.2f}, /* back */
    {{0.12f, -1, 0}, 0, 0, {0, 0, 0}, 0.5f},                  /* hanging */
    {{0.25f, -1, 0.2f}, -45, 1, {30, 0, 40}, 1},
    {{-0.3f, -0.3f, 1}, -15, 0.5f, {30, 0, -40}, 1},   /* across the chest */
    {{1, 0.3f, -0.45f}, 50, 0.8f, {-40, 0, 0}, -0.2f}, /* drawn back for a blow */
};
static const float FULL_FOLD = 130; /* of an elbow or a knee; several in one limb share it */
static const float DIGIT_CURL = 68;
/* A shoulder blade takes these shares of raising an arm and of lowering it, and turns this far as the arm reaches. */
static const float GIRDLE_RAISE = 0.33f, GIRDLE_LOWER = 0.06f, GIRDLE_REACH = 17;

/* Shares of each joint's range. A knee is straight at -1, and as modelled at 0. */
typedef struct leg_posture {
    float forward, outward, twist, knee, ankle, ankle_twist, toes;
} leg_posture;
static const leg_posture leg_postures[POSTURES] = {
    {1, 0, 0, 1, 1, 0, 0.5f}, /* a sprint */
    {-1, 0, 0, -1, -1, 0, -1},
    {1, 0.2f, 0.4f, -1, -0.5f, 0.5f, 0}, /* gathered, or sitting */
    {1, 0.2f, -0.4f, 1, 0.5f, -0.5f, 1},
    {0, 1, 1, 0.5f, 0, 1, 0}, /* splayed */
    {-0.3f, 0.6f, -1, -1, 0.8f, -1, 0},
    {-0.8f, -0.3f, 0, 1, -0.8f, 1, 1}, /* trailing */
    {0.2f, -1, 0, 0, 0.5f, -1, -1},    /* crossed under the body */
};
/* An upright thigh swings to these angles from straight down: further forward under an upright trunk, which bends over
 * it. However it is modelled, its swing each way is between the last two. */
static const float THIGH_FORWARD = 65, SITTING_THIGH = 105, THIGH_BEHIND = 40, LEAST_THIGH_SWING = 50,
                   MOST_THIGH_SWING = 80;
static const float THIGH_OUTWARD = 38, THIGH_INWARD = 16, THIGH_TWIST = 25, BLADE_SWING = 24;
/* A sprawled one rows about the vertical, and further if it swims. */
static const float SPRAWL_SWING = 55, SWIMMING_SWING = 85, SPRAWL_RAISE = 55, SWIMMING_RAISE = 85, SPRAWL_LOWER = 65;
static const float SPRAWL_DROOP = 20; /* under level, to which even a steep thigh comes down */
/* A hock or a wrist that stands in line with its leg folds further than the ankle of a flat foot. A planted foot
 * twists under a leg that rows. */
static const float HOCK_BEND = 85, ANKLE_BEND = 50, ANKLE_TWIST = 40, SPRAWLED_ANKLE_TWIST = 85, TOES_BEND = 55;

/* A wing, a fin or a pincer, against its modelled pose. */
typedef struct stroke_posture {
    float up, forward, feather;
    float fold; /* 1 when a wing is shut */
    float wrist;
} stroke_posture;
static const stroke_posture stroke_postures[POSTURES] = {
    {80, 0, 30, 0, -20},      /* the top of a beat */
    {25, -45, 55, 0.7f, 25},  /* held high and half open */
    {-62, 12, -15, 0, 20},    /* the bottom of a beat */
    {-80, -56, 0, 1, -22},    /* folded on the flank */
    {0, 25, 20, -0.1f, 0},    /* braking */
    {0, -55, -25, 0.5f, -25}, /* swept back */
    {-55, -20, 20, 0.4f, 20}, /* drooping */
    {45, -15, -25, 0.3f, 0},  /* on the way up */
};
static const float WING_ELBOW = 106, WING_WRIST = 135, WING_FAN = 0.8f, FIN_FOLD = 45, WRIST_REVERSED = 1.5f,
                   WRIST_ROLL = -1;

/* One pose in the making. */
typedef struct range_pose {
    const body *body;
    pose *pose;
    uint32_t row;
    float hand;  /* 1, or -1 in the mirror image */
    float share; /* of each joint's range */
} range_pose;

static quat about(vec3 axis, float degrees)
{
    return quat_about(axis, degrees * DEGREE);
}

static quat on_side(quat left, float side)
{
    return side < 0 ? quat_mirror(left) : left;
}

static float side_of(const range_pose *at, const limb *each)
{
    return each->side != 0 ? each->side : at->hand;
}

static uint32_t row_of(const range_pose *at, const limb *each)
{
    return at->row ^ (side_of(at, each) != at->hand) ^ (each->rank & 1);
}

/* The same vector for a limb on the left, and its mirror image for one on the right. */
static vec3 as_left(vec3 v, float side)
{
    return v3(side * v.x, v.y, v.z);
}

static void bend_chain_joint(const range_pose *at, uint32_t b, float side, float degrees, float twist_share)
{
    const chain_posture *to = &chain_postures[at->row];
    vec3 along = as_left(at->body->bones[b].frame.y, side);
    vec3 across = v3_unit_or(v3_across(AXIS_X, along), AXIS_Z);
    float most = at->share * degrees;
    quat bent = quat_mul(about(across, most * to->forward), about(v3_cross(across, along), most * to->sideways));
    at->pose->turns[b] = on_side(quat_mul(bent, about(along, most * twist_share * to->twist)), side);
}

static float suppleness(const bone *of, float degrees_a_girth, float least)
{
    return lesser(greater(degrees_a_girth * bone_length(of) / bone_girth(of), least), MOST_CHAIN_BEND);
}

static void pose_trunk(const range_pose *at)
{
    const body *of = at->body;
    float spine_joints = 0, neck_joints = 0;
    for (uint32_t b = HIPS_BONE + 1; b < of->bone_count; b++) {
        spine_joints += of->bones[b].kind == BONE_SPINE ? 1.0f : 0.0f;
        neck_joints += of->bones[b].kind == BONE_NECK ? 1 / (float)greater_count(of->head_count, 1) : 0;
    }
    for (uint32_t b = HIPS_BONE + 1; b < of->bone_count; b++) {
        const bone *each = &of->bones[b];
        float side = each->mirror == b ? at->hand : each->mirror < b ? -1.0f : 1.0f;
        if (each->kind == BONE_SPINE)
            bend_chain_joint(at, b, side, suppleness(each, SPINE_BEND, WHOLE_SPINE_BEND / spine_joints), 1);
        else if (each->kind == BONE_NECK)
            bend_chain_joint(at, b, side, suppleness(each, NECK_BEND, WHOLE_NECK_BEND / (neck_joints + 1)), 1);
        else if (each->kind == BONE_HEAD)
            bend_chain_joint(at, b, side, HEAD_BEND, 1);
    }
}

static void pose_tail(const range_pose *at, const limb *tail)
{
    for (uint32_t b = tail->first; b < tail->first + tail->segment_count; b++)
        bend_chain_joint(at, b, side_of(at, tail),
                         b == tail->first
                             ? TAIL_ROOT_BEND
                             : suppleness(&at->body->bones[b], TAIL_BEND, WHOLE_TAIL_BEND / (float)tail->segment_count),
                         TAIL_TWIST);
}

static float modelled_fold(const bone *joint)
{
    return v3_angle(joint[-1].frame.y, joint->frame.y) / DEGREE;
}

/* From straight at -1, through the modelled angle, to a full fold at 1. */
static void fold_joints(const range_pose *at, const limb *each, float fold)
{
    for (uint32_t b = each->first + 1; b < each->first + each->segment_count; b++) {
        const bone *joint = &at->body->bones[b];
        float modelled = modelled_fold(joint);
        float room = fold < 0 ? modelled : clamp(FULL_FOLD - modelled, 0, FULL_FOLD / (float)(each->segment_count - 1));
        at->pose->turns[b] = about(joint->hinge, fold * room);
    }
}

static void curl_digits(const range_pose *at, const limb *each, float degrees)
{
    for (const uint32_t *b = each->bones; b < each->bones + each->bone_count; b++)
        if (at->body->bones[*b].kind == BONE_DIGIT)
            at->pose->turns[*b] = about(at->body->bones[*b].hinge, degrees);
}

/* Gives the first long bone its whole turn, written for the left, of which a shoulder blade takes its share. */
static void swing_arm(const range_pose *at, const limb *arm, quat whole)
{
    float side = side_of(at, arm);
    quat shared = NO_TURN;
    if (arm->girdle != NONE && arm->side != 0) {
        vec3 modelled = as_left(at->body->bones[arm->first].frame.y, side), pointing = quat_rotate(whole, modelled);
        float raised = (v3_angle(modelled, AXIS_Y) - v3_angle(pointing, AXIS_Y)) / DEGREE;
        shared = quat_mul(about(AXIS_Y, GIRDLE_REACH * (modelled.z - pointing.z)),
                          about(AXIS_Z, raised * (raised > 0 ? GIRDLE_RAISE : GIRDLE_LOWER)));
        at->pose->turns[arm->girdle] = on_side(shared, side);
    }
    at->pose->turns[arm->first] = on_side(quat_mul(quat_inverse(shared), whole), side);
}

static void turn_wrist(const range_pose *at, const limb *arm, vec3 degrees)
{
    if (arm->end == NONE)
        return;
    const bone *hand = &at->body->bones[arm->end];
    float side = side_of(at, arm);
    quat bent = quat_mul(about(hand->hinge, degrees.x), about(hand->frame.z, side * degrees.y));
    at->pose->turns[arm->end] = quat_mul(about(hand[-1].frame.y, side * degrees.z), bent);
}

/* Arms hang and rise in everyday poses too, so only what lies past the shoulder is scaled. */
static void pose_grasping_arm(const range_pose *at, const limb *arm)
{
    const arm_posture *to = &arm_postures[row_of(at, arm)];
    vec3 modelled = as_left(at->body->bones[arm->first].frame.y, side_of(at, arm));
    swing_arm(at, arm, quat_mul(quat_between(modelled, v3_unit(to->toward)), about(modelled, -to->twist)));
    fold_joints(at, arm, to->elbow > 0 ? at->share * to->elbow : -1);
    turn_wrist(at, arm, v3_scale(to->wrist, at->share));
    curl_digits(at, arm, at->share * to->grip * DIGIT_CURL);
}

/* Lays the digits toward the line of the hand, which folds a membrane between them. */
static void shut_fan(const range_pose *at, const limb *each, float shut)
{
    const bone *bones = at->body->bones, *palm = &bones[limb_last(each)];
    for (const uint32_t *b = each->bones; b < each->bones + each->bone_count; b++) {
        if (bones[*b].kind != BONE_DIGIT || bones[bones[*b].parent].kind == BONE_DIGIT)
            continue;
        vec3 spread = v3_unit_or(v3_across(bones[*b].frame.y, palm->frame.z), palm->frame.y);
        at->pose->turns[*b] = quat_share(quat_between(spread, palm->frame.y), shut);
    }
}

static void pose_stroking_arm(const range_pose *at, const limb *arm)
{
    const stroke_posture *to = &stroke_postures[row_of(at, arm)];
    bool is_wing = limb_has_mode(arm, "flight");
    /* A wing is folded whenever it is not in use. */
    float share = is_wing ? 1 : at->share;
    vec3 modelled = as_left(at->body->bones[arm->first].frame.y, side_of(at, arm));
    quat swung = quat_mul(about(AXIS_Z, share * to->up), about(AXIS_Y, -share * to->forward));
    swing_arm(at, arm, quat_mul(swung, about(modelled, -share * to->feather)));
    for (uint32_t b = arm->first + 1; b < arm->first + arm->segment_count; b++)
        at->pose->turns[b] = about(at->body->bones[b].hinge, to->fold * (is_wing ? WING_ELBOW : FIN_FOLD));
    /* A wing goes no further in the later poses, so there its wrist rolls, and bends the other way. */
    bool reversed = is_wing && at->share == 1;
    turn_wrist(at, arm,
               v3(reversed ? -WRIST_REVERSED * to->wrist : to->wrist, is_wing ? to->fold * WING_WRIST : 0,
                  reversed ? WRIST_ROLL * to->feather : 0));
    if (limb_has_mode(arm, "pinch"))
        curl_digits(at, arm, to->wrist);
    else
        shut_fan(at, arm, to->fold * WING_FAN);
}

static quat upright_hip_turn(const body *of, vec3 thigh, const leg_posture *to)
{
    float modelled = arc_tangent(thigh.z, -thigh.y) / DEGREE,
          sits = smoothstep(0.5f, 0.85f, of->bones[HIPS_BONE].frame.y.y);
    float room = to->forward > 0 ? mix(THIGH_FORWARD, SITTING_THIGH, sits) - modelled : THIGH_BEHIND + modelled;
    room = clamp(room, LEAST_THIGH_SWING, mix(MOST_THIGH_SWING, SITTING_THIGH, sits));
    return quat_mul(about(AXIS_X, -to->forward * room),
                    about(AXIS_Z, to->outward * (to->outward > 0 ? THIGH_OUTWARD : THIGH_INWARD)));
}

static quat sprawled_hip_turn(vec3 thigh, bool swims, const leg_posture *to)
{
    vec3 lifting = v3_unit_or(v3_cross(thigh, AXIS_Y), AXIS_Z);
    float lower = greater(SPRAWL_LOWER, 90 + SPRAWL_DROOP - v3_angle(thigh, AXIS_Y) / DEGREE);
    float lift = to->outward < 0 ? lower : swims ? SWIMMING_RAISE : SPRAWL_RAISE;
    return quat_mul(about(AXIS_Y, -to->forward * (swims ? SWIMMING_SWING : SPRAWL_SWING)),
                    about(lifting, to->outward * lift));
}

static void pose_leg(const range_pose *at, const limb *leg)
{
    const leg_posture *to = &leg_postures[row_of(at, leg)];
    const bone *bones = at->body->bones;
    float side = side_of(at, leg);
    vec3 thigh = as_left(bones[leg->first].frame.y, side);
    /* A thigh sprawls if it points well out to the side, or no lower than level. */
    float sprawl = greater(smoothstep(0.35f, 0.7f, fabsf(thigh.x)), smoothstep(-0.3f, 0, thigh.y));
    quat hip = quat_slerp(upright_hip_turn(at->body, thigh, to),
                          sprawled_hip_turn(thigh, limb_has_mode(leg, "swim"), to), sprawl);
    hip = quat_share(quat_mul(hip, about(thigh, to->twist * THIGH_TWIST)), at->share);
    if (leg->girdle != NONE) {
        at->pose->turns[leg->girdle] = about(AXIS_X, -at->share * to->forward * BLADE_SWING);
        hip = quat_mul(quat_inverse(at->pose->turns[leg->girdle]), hip);
    }
    at->pose->turns[leg->first] = on_side(hip, side);
    fold_joints(at, leg, at->share * to->knee);
    if (leg->end == NONE)
        return;
    float ankle = mix(HOCK_BEND, ANKLE_BEND, smoothstep(40, 75, modelled_fold(&bones[leg->end])));
    float twist = side * to->ankle_twist * mix(ANKLE_TWIST, SPRAWLED_ANKLE_TWIST, sprawl);
    at->pose->turns[leg->end] = quat_mul(about(bones[leg->end - 1].frame.y, at->share * twist),
                                         about(bones[leg->end].hinge, at->share * to->ankle * ankle));
    if (leg->toes != NONE)
        at->pose->turns[leg->toes] = about(bones[leg->toes].hinge, at->share * to->toes * TOES_BEND);
    else
        curl_digits(at, leg, at->share * to->toes * TOES_BEND / 2);
}

/* Soft masses go up, down, aside, forward and back, as far as their springs let them. */
static void shift_flesh(context *ctx, const range_pose *at)
{
    static const vec3 ways[POSTURES] = {{0, 1, 0}, {0, -1, 0}, {0, -1, 0}, {1, 0, 0},
                                        {0, 1, 0}, {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    const body *of = at->body;
    spring springs[MOST_BONES];
    at->pose->offsets = memcpy(TEMP(ctx, vec3, of->bone_count), of->bind.offsets, of->bone_count * sizeof(vec3));
    for (uint32_t i = 0, count = body_springs(of, springs); i < count; i++)
        if (of->bones[springs[i].bone].kind == BONE_FLESH)
            at->pose->offsets[springs[i].bone] =
                v3_step(of->bind.offsets[springs[i].bone], v3_mul(ways[at->row], v3(at->hand, 1, 1)),
                        at->share * springs[i].reach);
}

take range_of_motion(context *ctx, const body *of)
{
    take made = take_make_in(ctx, &ctx->scratch, of, "range of motion", (RANGE_POSES - 1.0f) / FRAMES_A_SECOND);
    for (uint32_t n = 0; n < RANGE_POSES; n++) {
        const range_pose at = {of, &made.frames[n], n / 2 % POSTURES, n & 1 ? -1.0f : 1.0f,
                               n < RANGE_USUAL_POSES ? USUAL_SHARE : 1};
        pose_trunk(&at);
        shift_flesh(ctx, &at);
        for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
            if (each->role == SINEW_TAIL)
                pose_tail(&at, each);
            else if (each->role == SINEW_LEG)
                pose_leg(&at, each);
            else if (limb_has_mode(each, "grasp"))
                pose_grasping_arm(&at, each);
            else
                pose_stroking_arm(&at, each);
        }
        pose_set_jaws(of, at.pose, (float)((at.row + (n >= RANGE_USUAL_POSES)) & 1));
        pose_turn_helpers(of, at.pose, NONE);
    }
    return made;
}
