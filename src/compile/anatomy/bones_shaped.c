/* A limb is two long rigid bones in a row that has a twin. Of such pairs, the legs fork nearest the root. */
#include "base/sort.h"
#include "compile/anatomy/finders.h"

enum { MOST_STEPS = 4, MOST_COMPARED = 192, MOST_PAIRS = 6 };
static const float LOOSE = 0.1f; /* of a distance: varying by more, it is no bone */
/* Of a bone's length: joints that it skips lengthen it to no more than STRAIGHT. One within AT_END of an end, or past
 * MIDWAY, is likely a twist bone. */
static const float STRAIGHT = 1.004f, AT_END = 0.01f, MIDWAY = 0.3f;
/* What is left of a chain's worth for each doubt about a joint. */
static const float IF_TWIST = 0.99f, IF_SKIPPED = 0.85f, IF_STILL = 0.6f, IF_MISNAMED = 0.6f, IF_UNBOUND = 0.95f,
                   IF_END_STILL = 0.9f, IF_REHUNG = 0.95f;
/* A chain is worth its shorter bone and this share of both, so that even ones win; that bone is this of the other. */
static const float LENGTH_WORTH = 0.1f, LEAST_EVENNESS = 0.4f;
/* In limb lengths: twins are this alike, this far apart at least, and this evenly placed about their fork. Nearer than
 * SAME_LIMB two chains are one, and arms are at least LEAST_TRUNK from legs. */
static const float LEAST_LIKENESS = 0.8f, LEAST_APART = 0.03f, MOST_LOPSIDED = 0.15f, SAME_LIMB = 0.1f,
                   LEAST_TRUNK = 0.2f;
/* Votes for being the legs, where narrower hips count 1; and the share of the best pair's worth needed to stand. */
static const float NAME_VOTE = 4, ROOT_VOTE = 2.5f, WORTH_VOTE = 1.2f, LEAST_WORTH = 0.4f;

typedef struct limb_candidate {
    limb_joints joints;
    float upper, lower, worth;
} limb_candidate;

typedef struct twin_limbs {
    limb_pair pair;
    float worth, length;
    uint32_t fork;
} twin_limbs;

typedef LIST(limb_candidate) limb_candidates;

/* 1 for a bone with nothing in between, less as it passes over joints, and 0 if it bends or stretches at them. */
static float bone_worth(const joint_tree *of, const uint32_t *parents, uint32_t from, uint32_t to, float *length)
{
    float spread = 0, worth = 1;
    *length = tree_distance(of, from, to, &spread);
    if (spread >= LOOSE * *length)
        return 0;
    for (uint32_t j = parents[to]; j != from; j = parents[j]) {
        float before = tree_distance(of, from, j, NULL) / *length, after = tree_distance(of, j, to, NULL) / *length;
        if (before + after > STRAIGHT)
            return 0;
        worth *= lesser(before, after) < AT_END || lesser(before, after) > MIDWAY ? IF_TWIST : IF_SKIPPED;
    }
    return worth;
}

static float joint_worth(const joint_tree *of, uint32_t joint)
{
    const tree_joint *each = &of->joints[joint];
    bool misnamed = each->name.word == WORD_OTHER || each->name.word == WORD_FINGER || each->name.is_aid;
    return (each->turns ? 1 : IF_STILL) * (misnamed ? IF_MISNAMED : 1) * (each->is_bound ? 1 : IF_UNBOUND);
}

static void add_chains_ending_at(context *ctx, const joint_tree *of, const uint32_t *parents, uint32_t end,
                                 limb_candidates *to)
{
    uint32_t lower = parents[end];
    for (uint32_t below = 0; below < MOST_STEPS && lower != NONE && lower != end; below++, lower = parents[lower]) {
        limb_candidate found = {0};
        float worth = bone_worth(of, parents, lower, end, &found.lower) * joint_worth(of, lower);
        worth *= of->joints[end].turns ? 1 : IF_END_STILL;
        /* A control may follow a limb's end as closely as a foot that hangs from the root does. */
        worth *= parents[end] == of->joints[end].parent ? 1 : IF_REHUNG;
        uint32_t upper = parents[lower];
        for (uint32_t above = 0; worth > 0 && above < MOST_STEPS && upper != NONE; above++, upper = parents[upper]) {
            found.joints = (limb_joints){upper, lower, end};
            found.worth = worth * bone_worth(of, parents, upper, lower, &found.upper) * joint_worth(of, upper);
            found.worth *= lesser(found.upper, found.lower) + LENGTH_WORTH * (found.upper + found.lower);
            if (found.worth > 0 &&
                lesser(found.upper, found.lower) > LEAST_EVENNESS * greater(found.upper, found.lower))
                *PUSH(ctx, *to) = found;
        }
    }
}

static bool on_one_line(const joint_tree *of, uint32_t a, uint32_t b)
{
    return tree_descends(of, a, b) || tree_descends(of, b, a);
}

static twin_limbs match(const joint_tree *of, const limb_candidate *a, const limb_candidate *b)
{
    twin_limbs made = {
        {{a->joints, b->joints}}, 0, a->upper + a->lower, tree_fork(of, a->joints.upper, b->joints.upper)};
    float alike = lesser(likeness(a->upper, b->upper), likeness(a->lower, b->lower));
    if (alike < LEAST_LIKENESS || made.fork == NONE || on_one_line(of, a->joints.upper, b->joints.upper) ||
        of->joints[a->joints.upper].depth != of->joints[b->joints.upper].depth || a->joints.end == b->joints.end)
        return made;
    float loose = 0, apart = tree_distance(of, a->joints.upper, b->joints.upper, &loose);
    float lopsided = fabsf(tree_distance(of, made.fork, a->joints.upper, NULL) -
                           tree_distance(of, made.fork, b->joints.upper, NULL));
    if (apart > LEAST_APART * made.length && apart < 2 * made.length && lopsided < MOST_LOPSIDED * made.length)
        made.worth = (a->worth + b->worth) * alike / (1 + square(loose / (LOOSE * apart))); /* controls drift apart */
    return made;
}

static bool overlap(const joint_tree *of, const limb_pair *a, const limb_pair *b)
{
    for (uint32_t i = 0; i < 4; i++) {
        limb_joints one = a->sides[i / 2], other = b->sides[i % 2];
        if (one.upper != NONE && other.upper != NONE &&
            (on_one_line(of, one.upper, other.upper) || one.end == other.end ||
             tree_distance(of, one.lower, other.lower, NULL) < SAME_LIMB * limbs_length(of, one)))
            return true;
    }
    return false;
}

/* The best pairs that share nothing with each other or with those already known, best first. */
static uint32_t find_twins(context *ctx, const joint_tree *of, const limb_pair known[ARMS + 1], twin_limbs *best)
{
    const uint32_t *parents = tree_true_parents(ctx, of);
    limb_candidates all = {0};
    for (uint32_t j = 0; j < of->joint_count; j++)
        add_chains_ending_at(ctx, of, parents, j, &all);
    uint32_t compared = lesser_count(all.count, MOST_COMPARED), matched = 0, count = 0;
    float *keys = TEMP(ctx, float, all.count + (size_t)compared * compared);
    for (uint32_t c = 0; c < all.count; c++)
        keys[c] = -all.items[c].worth;
    const uint32_t *order = sort_order(ctx, keys, all.count);
    twin_limbs *pairs = TEMP(ctx, twin_limbs, (size_t)compared * compared / 2 + 1);
    for (uint32_t a = 0; a < compared; a++) {
        for (uint32_t b = a + 1; b < compared; b++) {
            pairs[matched] = match(of, &all.items[order[a]], &all.items[order[b]]);
            keys[matched] = -pairs[matched].worth;
            matched += pairs[matched].worth > 0;
        }
    }
    order = sort_order(ctx, keys, matched);
    for (uint32_t m = 0; m < matched && count < MOST_PAIRS; m++) {
        const twin_limbs *next = &pairs[order[m]];
        bool taken = overlap(of, &next->pair, &known[LEGS]) || overlap(of, &next->pair, &known[ARMS]);
        for (uint32_t b = 0; b < count && !taken; b++)
            taken = overlap(of, &next->pair, &best[b].pair);
        if (!taken)
            best[count++] = *next;
    }
    return count;
}

/* Above 0 for legs and below for arms. */
static float named_as_legs(const joint_tree *of, const twin_limbs *limbs)
{
    joint_word word = of->joints[limbs->pair.sides[0].lower].name.word;
    return (float)(word >= WORD_LEG && word <= WORD_TOE) - (float)(word >= WORD_COLLAR && word <= WORD_THUMB);
}

static bool is_more_like_legs(const joint_tree *of, const twin_limbs *a, const twin_limbs *b)
{
    float a_width = tree_distance(of, a->pair.sides[0].upper, a->pair.sides[1].upper, NULL);
    float b_width = tree_distance(of, b->pair.sides[0].upper, b->pair.sides[1].upper, NULL);
    float nearer_root = clamp((float)of->joints[b->fork].depth - (float)of->joints[a->fork].depth, -1, 1);
    return NAME_VOTE * (named_as_legs(of, a) - named_as_legs(of, b)) + ROOT_VOTE * nearer_root +
               (a_width < b_width ? 1 : -1.0f) + (a->worth > b->worth ? WORTH_VOTE : -WORTH_VOTE) >
           0;
}

static bool stand_apart(const joint_tree *of, const limb_pair *arms, const limb_pair *legs)
{
    float trunk = 0;
    for (uint32_t p = 0; p < of->pose_count; p++)
        trunk += v3_distance(pose_between(of->poses[p], arms->sides[0].upper, arms->sides[1].upper),
                             pose_between(of->poses[p], legs->sides[0].upper, legs->sides[1].upper));
    return trunk / (float)of->pose_count > LEAST_TRUNK * limbs_length(of, legs->sides[0]);
}

void limbs_by_shape(context *ctx, const joint_tree *of, limb_pair pairs[ARMS + 1])
{
    twin_limbs best[MOST_PAIRS];
    uint32_t count = find_twins(ctx, of, pairs, best), legs = NONE;
    if (count && !pair_exists(&pairs[LEGS])) {
        legs = 0;
        for (uint32_t t = 1; t < count && best[t].worth > LEAST_WORTH * best[0].worth; t++)
            legs = is_more_like_legs(of, &best[t], &best[legs]) ? t : legs;
        if (named_as_legs(of, &best[legs]) < 0)
            legs = NONE;
        else
            pairs[LEGS] = best[legs].pair;
    }
    for (uint32_t t = 0; t < count && !pair_exists(&pairs[ARMS]); t++)
        if (t != legs && (!pair_exists(&pairs[LEGS]) || stand_apart(of, &best[t].pair, &pairs[LEGS])))
            pairs[ARMS] = best[t].pair;
}
