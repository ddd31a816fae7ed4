#include "stages/retarget/limbs.h"

/* Lower is better. Of a twist chain's equally named joints, the one nearest the root is the real one. */
static uint32_t doubt_about(const surveyed_joint *joint)
{
    return (uint32_t)joint->name.is_aid << 28 | (uint32_t)!joint->name.deforms << 27 |
           (uint32_t)!joint->is_bound << 26 | joint->name.leftovers << 16 | joint->depth;
}

uint32_t limbs_named_joint(const survey *of, joint_word word, uint32_t side, bool may_aid)
{
    uint32_t best = NONE;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        const surveyed_joint *each = &of->joints[j];
        bool is_bone = each->is_bound || each->turns || each->child_count || of->file->nodes[j].skin == NONE;
        if (each->name.word == word && each->name.side == side && is_bone && (may_aid || !each->name.is_aid) &&
            (best == NONE || doubt_about(each) < doubt_about(&of->joints[best])))
            best = j;
    }
    return best;
}

static uint32_t first_named(const survey *of, const joint_word words[3], uint32_t side, uint32_t besides)
{
    for (uint32_t w = 0; w < 3 && words[w] != WORD_NONE; w++) {
        uint32_t found = limbs_named_joint(of, words[w], side, false);
        if (found != NONE && found != besides)
            return found;
    }
    return NONE;
}

static bool is_rigid(const survey *of, uint32_t a, uint32_t b)
{
    float spread = 0, length = survey_distance(of, a, b, &spread);
    return spread < 0.2f * length;
}

static uint32_t farthest_child(const survey *of, uint32_t parent)
{
    uint32_t best = NONE;
    for (uint32_t j = 0; j < of->joint_count; j++)
        if (of->joints[j].parent == parent &&
            (best == NONE || survey_distance(of, parent, j, NULL) > survey_distance(of, parent, best, NULL)))
            best = j;
    return best;
}

/* A hand or foot that hangs from the root may be named as the control that it also is. */
static uint32_t find_end(const survey *of, const joint_word words[3], uint32_t side, uint32_t lower)
{
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t w = 0; w < 2; w++) {
            uint32_t found = limbs_named_joint(of, words[w], side, pass == 1);
            if (found != NONE && is_rigid(of, lower, found))
                return found;
        }
    }
    return farthest_child(of, lower);
}

chain_pair limbs_by_name(const survey *of, limb_kind kind)
{
    /* For the upper, lower and end joints, the surest word first: "Leg" is a shin unless something else is. */
    static const joint_word words[LIMB_KINDS][3][3] = {
        [LEGS] = {{WORD_THIGH, WORD_LEG, WORD_HIP}, {WORD_SHIN, WORD_KNEE, WORD_LEG}, {WORD_ANKLE, WORD_FOOT}},
        [ARMS] = {
            {WORD_UPPER_ARM, WORD_ARM, WORD_SHOULDER}, {WORD_FOREARM, WORD_ELBOW, WORD_ARM}, {WORD_WRIST, WORD_HAND}}};
    chain_pair found = NO_PAIR;
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        chain *limb = &found.sides[side];
        limb->lower = first_named(of, words[kind][1], side, NONE);
        limb->upper = first_named(of, words[kind][0], side, limb->lower);
        if (limb->lower != NONE)
            limb->end = find_end(of, words[kind][2], side, limb->lower);
    }
    return found;
}

float limbs_length(const survey *of, chain limb)
{
    return survey_distance(of, limb.upper, limb.lower, NULL) + survey_distance(of, limb.lower, limb.end, NULL);
}

static bool is_sound(const survey *of, chain limb)
{
    if (limb.upper == NONE || limb.lower == NONE || limb.end == NONE || survey_descends(of, limb.upper, limb.lower))
        return false;
    float share = survey_distance(of, limb.upper, limb.lower, NULL) / limbs_length(of, limb);
    return share > 0.22f && share < 0.78f && is_rigid(of, limb.upper, limb.lower) && is_rigid(of, limb.lower, limb.end);
}

bool limbs_are_sound(const survey *of, const chain_pair *pair)
{
    if (!is_sound(of, pair->sides[LEFT]) || !is_sound(of, pair->sides[RIGHT]))
        return false;
    float left = limbs_length(of, pair->sides[LEFT]), right = limbs_length(of, pair->sides[RIGHT]);
    float loose = 0, apart = survey_distance(of, pair->sides[LEFT].upper, pair->sides[RIGHT].upper, &loose);
    return lesser(left, right) > 0.6f * greater(left, right) && apart > 0.01f * left && loose < 0.2f * apart;
}
