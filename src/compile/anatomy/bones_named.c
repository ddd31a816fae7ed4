#include "compile/anatomy/finders.h"

/* Of its mean: a distance that varies by more spans a joint, and not a bone. */
static const float MOST_SPREAD = 0.2f;
/* Shares of a limb's length: its upper bone, the least that its fellow has, and the least gap between the two. */
static const float LEAST_UPPER = 0.22f, MOST_UPPER = 0.78f, LEAST_LIKENESS = 0.6f, LEAST_APART = 0.01f;

/* Lower is better. Of a twist chain's equally named joints, the one nearest the root is the real one. */
static uint32_t doubt_about(const tree_joint *joint)
{
    return (uint32_t)joint->name.is_aid << 28 | (uint32_t)!joint->name.deforms << 27 |
           (uint32_t)!joint->is_bound << 26 | joint->name.leftovers << 16 | joint->depth;
}

uint32_t limbs_named_joint(const joint_tree *of, joint_word word, uint32_t side, bool may_aid)
{
    uint32_t best = NONE;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        const tree_joint *each = &of->joints[j];
        bool is_bone = each->is_bound || each->turns || each->below.count || !each->is_mesh;
        if (each->name.word == word && each->name.side == side && is_bone && (may_aid || !each->name.is_aid) &&
            (best == NONE || doubt_about(each) < doubt_about(&of->joints[best])))
            best = j;
    }
    return best;
}

static uint32_t first_named(const joint_tree *of, const joint_word words[3], uint32_t side, uint32_t besides)
{
    for (uint32_t w = 0; w < 3 && words[w] != WORD_NONE; w++) {
        uint32_t found = limbs_named_joint(of, words[w], side, false);
        if (found != NONE && found != besides)
            return found;
    }
    return NONE;
}

static bool is_rigid(const joint_tree *of, uint32_t a, uint32_t b)
{
    float spread = 0, length = tree_distance(of, a, b, &spread);
    return spread < MOST_SPREAD * length;
}

static float length_to(const joint_tree *of, const tree_joint *child)
{
    return tree_distance(of, child->parent, tree_index(of, child), NULL);
}

/* A hand or foot that hangs from the root may be named as the control that it also is. */
static uint32_t find_end(const joint_tree *of, const joint_word words[3], uint32_t side, uint32_t lower)
{
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t w = 0; w < 2; w++) {
            uint32_t found = limbs_named_joint(of, words[w], side, pass == 1);
            if (found != NONE && is_rigid(of, lower, found))
                return found;
        }
    }
    return tree_index(of, tree_best_child(of, &of->joints[lower], length_to));
}

limb_pair limbs_by_name(const joint_tree *of, limb_kind kind)
{
    /* For the upper, lower and end joints, the surest word first: "Leg" is a shin unless something else is. */
    static const joint_word words[ARMS + 1][3][3] = {
        [LEGS] = {{WORD_THIGH, WORD_LEG, WORD_HIP}, {WORD_SHIN, WORD_KNEE, WORD_LEG}, {WORD_ANKLE, WORD_FOOT}},
        [ARMS] = {
            {WORD_UPPER_ARM, WORD_ARM, WORD_SHOULDER}, {WORD_FOREARM, WORD_ELBOW, WORD_ARM}, {WORD_WRIST, WORD_HAND}}};
    limb_pair found = NO_PAIR;
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        limb_joints *limb = &found.sides[side];
        limb->lower = first_named(of, words[kind][1], side, NONE);
        limb->upper = first_named(of, words[kind][0], side, limb->lower);
        if (limb->lower != NONE)
            limb->end = find_end(of, words[kind][2], side, limb->lower);
    }
    return found;
}

float limbs_length(const joint_tree *of, limb_joints limb)
{
    return tree_distance(of, limb.upper, limb.lower, NULL) + tree_distance(of, limb.lower, limb.end, NULL);
}

static bool is_sound(const joint_tree *of, limb_joints limb)
{
    if (limb.upper == NONE || limb.lower == NONE || limb.end == NONE || tree_descends(of, limb.upper, limb.lower))
        return false;
    float share = tree_distance(of, limb.upper, limb.lower, NULL) / limbs_length(of, limb);
    return share > LEAST_UPPER && share < MOST_UPPER && is_rigid(of, limb.upper, limb.lower) &&
           is_rigid(of, limb.lower, limb.end);
}

bool limbs_are_sound(const joint_tree *of, const limb_pair *pair)
{
    if (!is_sound(of, pair->sides[LEFT]) || !is_sound(of, pair->sides[RIGHT]))
        return false;
    float left = limbs_length(of, pair->sides[LEFT]), right = limbs_length(of, pair->sides[RIGHT]);
    float loose = 0, apart = tree_distance(of, pair->sides[LEFT].upper, pair->sides[RIGHT].upper, &loose);
    return lesser(left, right) > LEAST_LIKENESS * greater(left, right) && apart > LEAST_APART * left &&
           loose < MOST_SPREAD * apart;
}
