/* Which of a skeleton's joints is which, from its names and from how it moves. */

#include "compile/anatomy/finders.h"

#include <string.h>

enum { MOST_FINGER_JOINTS = 24 };
/* In leg lengths: a nearer joint is the ankle again, and a shorter trunk is none. */
static const float LEAST_FOOT = 0.04f, LEAST_TRUNK = 0.05f;
/* Toes show the front better than a knee, which counts 1; and names yield only to this much evidence against them. */
static const float TOES_WEIGHT = 1.5f, NAME_TRUST = 0.3f;
static const float HALF_SQUARE = 45 * DEGREE; /* a neck bends by less */
/* How much nearer one shoulder a central joint may be: this of their width, and this of a leg's length. */
static const float CENTRAL_WIDTH = 0.15f, CENTRAL_SLACK = 0.02f;
/* In trunk lengths from between the thighs: where a person's joints lie, and how far from there one is still taken. */
static const float HIPS_ALONG = -0.05f, CHEST_ALONG = 0.7f, BEARER_WITHIN = 0.9f, FACE_ALONG = 1.2f, FACE_WITHIN = 1.5f,
                   HEAD_ALONG = 1.35f, HEAD_WITHIN = 0.25f, AID_PENALTY = 0.1f;

static uint32_t given_or(uint32_t given, uint32_t found)
{
    return given != NONE ? given : found;
}

static limb_pair pair_of(const anatomy *of, limb_kind kind)
{
    return (limb_pair){{anatomy_joints(of, kind, LEFT), anatomy_joints(of, kind, RIGHT)}};
}

static void set_pair(anatomy *of, limb_kind kind, limb_pair pair, found_by way)
{
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        found_limb *to = anatomy_limb(of, kind, side);
        to->chain.items[0] = pair.sides[side].upper;
        to->chain.items[1] = pair.sides[side].lower;
        to->chain.items[2] = pair.sides[side].end;
        to->way = way;
    }
}

static limb_pair corrected(limb_pair pair, const anatomy *given, limb_kind kind)
{
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        limb_joints found = pair.sides[side], hint = anatomy_joints(given, kind, side);
        pair.sides[side] = (limb_joints){given_or(hint.upper, found.upper), given_or(hint.lower, found.lower),
                                         given_or(hint.end, found.end)};
    }
    return pair;
}

static void swap_sides(anatomy *of, limb_kind kind)
{
    found_limb *left = anatomy_limb(of, kind, LEFT), *right = anatomy_limb(of, kind, RIGHT);
    left->side = RIGHT;
    right->side = LEFT;
}

/* The nearest descendant of the foot that lies well away from the ankle. */
static uint32_t find_toes(const joint_tree *of, limb_joints leg)
{
    uint32_t best = NONE, least = NONE;
    float length = limbs_length(of, leg);
    for (uint32_t j = 0; j < of->joint_count; j++) {
        if (!tree_descends(of, j, leg.end) || tree_distance(of, j, leg.end, NULL) < LEAST_FOOT * length)
            continue;
        const tree_joint *each = &of->joints[j];
        uint32_t doubt = 4 * each->depth + (each->name.word == WORD_TOE ? 0 : 6) + each->name.is_aid + !each->turns;
        if (doubt < least) {
            least = doubt;
            best = j;
        }
    }
    return best;
}

/* Above 0 if the knees and toes point the way that the legs' sides make the front, and below if the other way. */
static float front_evidence(const joint_tree *of, const anatomy *rig)
{
    float sum = 0;
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        limb_joints leg = anatomy_joints(rig, LEGS, side);
        uint32_t toes = find_toes(of, leg);
        for (uint32_t p = 0; p < of->pose_count; p++) {
            const joint_pose *shot = of->poses[p];
            vec3 left = anatomy_leftward(rig, shot, LEGS), shin = v3_unit(pose_span(shot, leg.lower, leg.end));
            sum += v3_dot(v3_cross(v3_unit(pose_span(shot, leg.upper, leg.lower)), shin), left);
            if (toes != NONE)
                sum += TOES_WEIGHT * v3_dot(v3_cross(v3_unit(pose_span(shot, leg.end, toes)), shin), left);
        }
    }
    return sum / (float)(2 * of->pose_count);
}

/* Names lie in a mirrored export, so the body's own evidence overrules them when it is strong. */
static void settle_sides(const joint_tree *of, anatomy *rig)
{
    uint32_t named = of->joints[anatomy_joints(rig, LEGS, LEFT).upper].name.side;
    bool mapped = anatomy_limb(rig, LEGS, LEFT)->way == FOUND_BY_MAP;
    if (!mapped && named == RIGHT)
        swap_sides(rig, LEGS);
    if (!mapped && front_evidence(of, rig) < (named != NO_SIDE ? -NAME_TRUST : 0))
        swap_sides(rig, LEGS);
    float agreement = 0;
    for (uint32_t p = 0; p < of->pose_count; p++)
        agreement += v3_dot(anatomy_leftward(rig, of->poses[p], LEGS), anatomy_leftward(rig, of->poses[p], ARMS));
    if (agreement < 0)
        swap_sides(rig, ARMS);
}

static void find_limbs(context *ctx, const joint_tree *of, const anatomy *given, anatomy *rig)
{
    limb_pair pairs[ARMS + 1];
    found_by ways[ARMS + 1];
    for (limb_kind kind = LEGS; kind <= ARMS; kind++) {
        limb_pair named = limbs_by_name(of, kind), mended = corrected(named, given, kind);
        bool sound = limbs_are_sound(of, &mended);
        pairs[kind] = sound ? mended : NO_PAIR;
        ways[kind] = !sound ? FOUND_BY_SHAPE : memcmp(&named, &mended, sizeof named) ? FOUND_BY_MAP : FOUND_BY_NAME;
    }
    if (ways[LEGS] == FOUND_BY_SHAPE || ways[ARMS] == FOUND_BY_SHAPE)
        limbs_by_shape(ctx, of, pairs);
    set_pair(rig, LEGS, pairs[LEGS], ways[LEGS]);
    set_pair(rig, ARMS, pairs[ARMS], ways[ARMS]);
    if (pair_exists(&pairs[LEGS]) && pair_exists(&pairs[ARMS]))
        settle_sides(of, rig);
    for (limb_kind kind = LEGS; kind <= ARMS; kind++) {
        pairs[kind] = corrected(pair_of(rig, kind), given, kind);
        set_pair(rig, kind, pairs[kind], ways[kind]);
        rig->lacks[kind] = !limbs_are_sound(of, &pairs[kind]);
    }
}

static bool is_central(const joint_tree *of, const anatomy *rig, uint32_t joint)
{
    const joint_name *name = &of->joints[joint].name;
    for (uint32_t i = 0; i < 4; i++)
        if (tree_descends(of, joint, anatomy_joints(rig, i / 2, i % 2).upper))
            return false;
    if (name->side != NO_SIDE || name->word == WORD_OTHER)
        return false;
    uint32_t left = anatomy_joints(rig, ARMS, LEFT).upper, right = anatomy_joints(rig, ARMS, RIGHT).upper;
    return fabsf(tree_distance(of, joint, left, NULL) - tree_distance(of, joint, right, NULL)) <
           CENTRAL_WIDTH * tree_distance(of, left, right, NULL) + CENTRAL_SLACK * rig->leg_length;
}

/* How far a joint stays from a point along the trunk, in trunk lengths. */
static float distance_from_trunk(const joint_tree *of, const anatomy *rig, uint32_t joint, float along)
{
    float sum = 0, lengths = 0;
    for (uint32_t p = 0; p < of->pose_count; p++) {
        vec3 trunk = anatomy_trunk(rig, of->poses[p]);
        sum += v3_distance(of->poses[p][joint].at, v3_step(anatomy_middle(rig, of->poses[p], LEGS), trunk, along));
        lengths += v3_length(trunk);
    }
    return sum / lengths;
}

static uint32_t nearest_on_trunk(const joint_tree *of, const anatomy *rig, float along, float within)
{
    uint32_t best = NONE;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        float distance = distance_from_trunk(of, rig, j, along) + (of->joints[j].name.is_aid ? AID_PENALTY : 0);
        if (distance < within && is_central(of, rig, j)) {
            within = distance;
            best = j;
        }
    }
    return best;
}

/* The joint that carries a pair of limbs. Where they hang from the root, it is the one that lies in that place. */
static uint32_t find_bearer(const joint_tree *of, const anatomy *rig, limb_kind kind)
{
    uint32_t fork = tree_fork(of, anatomy_joints(rig, kind, LEFT).upper, anatomy_joints(rig, kind, RIGHT).upper);
    float along = kind == LEGS ? HIPS_ALONG : CHEST_ALONG;
    if (fork != NONE && distance_from_trunk(of, rig, fork, along) < BEARER_WITHIN) {
        /* Biped hangs its thighs from the spine and its collarbones from the neck. */
        uint32_t above = of->joints[fork].parent;
        joint_word own = of->joints[fork].name.word, other = above == NONE ? WORD_NONE : of->joints[above].name.word;
        bool too_high = kind == LEGS ? own == WORD_SPINE && other == WORD_HIP : own == WORD_NECK && other == WORD_SPINE;
        return too_high ? above : fork;
    }
    return given_or(nearest_on_trunk(of, rig, along, FAR), anatomy_joints(rig, kind, LEFT).upper);
}

static void find_spine(context *ctx, const joint_tree *of, const anatomy *given, anatomy *rig)
{
    uint32_t hips = given_or(anatomy_spine(given, 0), find_bearer(of, rig, LEGS));
    rig->axis.items[0] = given_or(given->axis.items[0], find_bearer(of, rig, ARMS));
    rig->axis.count = 1;
    for (uint32_t j = of->joints[rig->axis.items[0]].parent;
         j != NONE && !tree_descends(of, hips, j) && rig->axis.count < MOST_SPINE_JOINTS - 1; j = of->joints[j].parent)
        *PUSH(ctx, rig->axis) = j;
    rig->hips = rig->axis.count;
    *PUSH(ctx, rig->axis) = hips;
}

/* The central child that reaches farthest above the shoulders and on from its parent, or NONE. */
static uint32_t next_toward_head(const joint_tree *of, const anatomy *rig, uint32_t parent)
{
    uint32_t best = NONE;
    float highest = 0;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        if (j == parent || !tree_descends(of, j, parent) || !is_central(of, rig, j))
            continue;
        uint32_t child = j;
        while (of->joints[child].parent != parent)
            child = of->joints[child].parent;
        float rise = 0;
        for (uint32_t p = 0; p < of->pose_count; p++)
            rise += v3_dot(pose_span(of->poses[p], parent, j), anatomy_trunk(rig, of->poses[p]));
        bool bears_arm = tree_descends(of, anatomy_joints(rig, ARMS, LEFT).upper, child) ||
                         tree_descends(of, anatomy_joints(rig, ARMS, RIGHT).upper, child);
        if (rise > highest && !bears_arm && !of->joints[child].is_tip) {
            highest = rise;
            best = child;
        }
    }
    return best;
}

/* Whether a joint's child carries the neck on in its own direction, as a jaw or a ponytail does not. */
static bool goes_on(const joint_tree *of, uint32_t joint, uint32_t child)
{
    vec3 before = pose_span(of->poses[0], of->joints[joint].parent, joint),
         after = pose_span(of->poses[0], joint, child);
    return v3_angle(before, after) < HALF_SQUARE;
}

static uint32_t head_by_shape(const joint_tree *of, const anatomy *rig)
{
    uint32_t head = NONE, next = next_toward_head(of, rig, rig->axis.items[rig->chest]);
    for (uint32_t step = 0; step < 3 && next != NONE; step++) {
        head = next;
        next = of->joints[head].below.count == 1 ? next_toward_head(of, rig, head) : NONE;
        if (next != NONE && step > 0 && !(of->joints[next].turns && goes_on(of, head, next)))
            break;
    }
    return head;
}

static uint32_t named_if_near(const joint_tree *of, const anatomy *rig, joint_word word)
{
    uint32_t found = limbs_named_joint(of, word, NO_SIDE, false);
    return found != NONE && distance_from_trunk(of, rig, found, FACE_ALONG) < FACE_WITHIN ? found : NONE;
}

static found_head find_head(const joint_tree *of, const found_head *given, const anatomy *rig)
{
    uint32_t skull = given_or(given->skull, named_if_near(of, rig, WORD_HEAD)), neck = NONE,
             chest = rig->axis.items[rig->chest];
    if (skull == NONE)
        skull = given_or(head_by_shape(of, rig), nearest_on_trunk(of, rig, HEAD_ALONG, HEAD_WITHIN));
    if (skull == NONE)
        return (found_head){NONE, NONE, NONE};
    for (uint32_t j = of->joints[skull].parent; j != chest && tree_descends(of, j, chest); j = of->joints[j].parent)
        if (neck == NONE || of->joints[neck].name.word != WORD_NECK || of->joints[j].name.word == WORD_NECK)
            neck = j;
    return (found_head){given_or(given->neck, neck), skull, given_or(given->mouth, named_if_near(of, rig, WORD_JAW))};
}

static uint32_t find_girdle(const joint_tree *of, const anatomy *rig, uint32_t side)
{
    uint32_t above = of->joints[anatomy_joints(rig, ARMS, side).upper].parent;
    return tree_descends(of, anatomy_joints(rig, ARMS, 1 - side).upper, above) ? NONE : above;
}

/* Joints under the hand that turn, and that are named as fingers or else stand in a chain. */
static void find_fingers(context *ctx, const joint_tree *of, uint32_t hand, joint_list *fingers)
{
    for (uint32_t j = 0; j < of->joint_count && fingers->count < MOST_FINGER_JOINTS; j++) {
        const tree_joint *each = &of->joints[j];
        bool named = each->name.word == WORD_FINGER || each->name.word == WORD_THUMB;
        bool deep = each->name.word == WORD_NONE && each->depth > of->joints[hand].depth + 1;
        if ((named || deep) && !each->name.is_aid && j != hand && tree_descends(of, j, hand))
            *PUSH(ctx, *fingers) = j;
    }
}

anatomy bones_find(context *ctx, const joint_tree *of, const anatomy *given)
{
    anatomy rig = anatomy_blank(ctx);
    find_limbs(ctx, of, given, &rig);
    if (rig.lacks[LEGS] || rig.lacks[ARMS])
        return rig;
    rig.lacks_trunk =
        v3_length(anatomy_trunk(&rig, of->poses[0])) < LEAST_TRUNK * limbs_length(of, anatomy_joints(&rig, LEGS, LEFT));

    rig.leg_length =
        (limbs_length(of, anatomy_joints(&rig, LEGS, LEFT)) + limbs_length(of, anatomy_joints(&rig, LEGS, RIGHT))) / 2;
    find_spine(ctx, of, given, &rig);
    rig.heads.items[0] = find_head(of, given->heads.items, &rig);
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        found_limb *arm = anatomy_limb(&rig, ARMS, side), *leg = anatomy_limb(&rig, LEGS, side);
        arm->girdle = given_or(anatomy_limb(given, ARMS, side)->girdle, find_girdle(of, &rig, side));
        leg->toes = given_or(anatomy_limb(given, LEGS, side)->toes, find_toes(of, anatomy_joints(&rig, LEGS, side)));
        find_fingers(ctx, of, anatomy_joints(&rig, ARMS, side).end, &arm->digits);
    }
    return rig;
}
