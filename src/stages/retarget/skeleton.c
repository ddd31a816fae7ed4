#include "stages/retarget/skeleton.h"

#include <string.h>

static uint32_t given_or(uint32_t given, uint32_t found)
{
    return given != NONE ? given : found;
}

static chain_pair corrected(chain_pair pair, const chain_pair *given)
{
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        chain found = pair.sides[side], hint = given->sides[side];
        pair.sides[side] = (chain){given_or(hint.upper, found.upper), given_or(hint.lower, found.lower),
                                   given_or(hint.end, found.end)};
    }
    return pair;
}

static void swap_sides(chain_pair *pair)
{
    *pair = (chain_pair){{pair->sides[RIGHT], pair->sides[LEFT]}};
}

/* The nearest descendant of the foot that lies well away from the ankle. */
static uint32_t find_toes(const survey *of, chain leg)
{
    uint32_t best = NONE, least = NONE;
    float length = limbs_length(of, leg);
    for (uint32_t j = 0; j < of->joint_count; j++) {
        if (!survey_descends(of, j, leg.end) || survey_distance(of, j, leg.end, NULL) < 0.04f * length)
            continue;
        const surveyed_joint *each = &of->joints[j];
        uint32_t doubt = 4 * each->depth + (each->name.word == WORD_TOE ? 0 : 6) + each->name.is_aid + !each->turns;
        if (doubt < least) {
            least = doubt;
            best = j;
        }
    }
    return best;
}

/* Above 0 if the knees and toes point the way that the legs' sides make the front, and below if the other way. */
static float front_evidence(const survey *of, const skeleton *rig)
{
    float sum = 0;
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        chain leg = rig->limbs[LEGS].sides[side];
        uint32_t toes = find_toes(of, leg);
        for (uint32_t p = 0; p < of->pose_count; p++) {
            const joint_pose *shot = of->poses[p];
            vec3 left = skeleton_leftward(rig, shot, LEGS), shin = v3_unit(pose_span(shot, leg.lower, leg.end));
            sum += v3_dot(v3_cross(v3_unit(pose_span(shot, leg.upper, leg.lower)), shin), left);
            if (toes != NONE)
                sum += 1.5f * v3_dot(v3_cross(v3_unit(pose_span(shot, leg.end, toes)), shin), left);
        }
    }
    return sum / (float)(2 * of->pose_count);
}

/* Names lie in a mirrored export, so the body's own evidence overrules them when it is strong. */
static void settle_sides(const survey *of, skeleton *rig)
{
    bool named = of->joints[rig->limbs[LEGS].sides[LEFT].upper].name.side != NO_SIDE;
    if (of->joints[rig->limbs[LEGS].sides[LEFT].upper].name.side == RIGHT && rig->ways[LEGS] != FOUND_BY_MAP)
        swap_sides(&rig->limbs[LEGS]);
    if (rig->ways[LEGS] != FOUND_BY_MAP && front_evidence(of, rig) < (named ? -0.3f : 0))
        swap_sides(&rig->limbs[LEGS]);
    float agreement = 0;
    for (uint32_t p = 0; p < of->pose_count; p++)
        agreement += v3_dot(skeleton_leftward(rig, of->poses[p], LEGS), skeleton_leftward(rig, of->poses[p], ARMS));
    if (agreement < 0)
        swap_sides(&rig->limbs[ARMS]);
}

static void find_limbs(context *ctx, const survey *of, const skeleton *given, skeleton *rig)
{
    for (limb_kind kind = LEGS; kind < LIMB_KINDS; kind++) {
        chain_pair named = limbs_by_name(of, kind), mended = corrected(named, &given->limbs[kind]);
        bool sound = limbs_are_sound(of, &mended);
        rig->limbs[kind] = sound ? mended : NO_PAIR;
        rig->ways[kind] = !sound                                  ? FOUND_BY_SHAPE
                          : memcmp(&named, &mended, sizeof named) ? FOUND_BY_MAP
                                                                  : FOUND_BY_NAME;
    }
    if (rig->ways[LEGS] == FOUND_BY_SHAPE || rig->ways[ARMS] == FOUND_BY_SHAPE)
        limbs_by_shape(ctx, of, rig->limbs);
    if (pair_exists(&rig->limbs[LEGS]) && pair_exists(&rig->limbs[ARMS]))
        settle_sides(of, rig);
    for (limb_kind kind = LEGS; kind < LIMB_KINDS; kind++)
        rig->limbs[kind] = corrected(rig->limbs[kind], &given->limbs[kind]);
}

static void require_limbs(context *ctx, const survey *of, const skeleton *rig, place asked_at)
{
    static const char *const wanted[] = {"two legs, each with a thigh, a shin and a foot (LeftUpperLeg, LeftLowerLeg, "
                                         "LeftFoot, and the same on the right)",
                                         "two arms, each with an upper arm, a forearm and a hand (LeftUpperArm, "
                                         "LeftLowerArm, LeftHand, and the same on the right)"};
    bool has[] = {limbs_are_sound(of, &rig->limbs[LEGS]), limbs_are_sound(of, &rig->limbs[ARMS])}, has_chain = false;
    for (uint32_t j = 0; j < of->joint_count; j++)
        has_chain |= of->joints[j].depth >= 2;
    if (!has_chain)
        fail(ctx, asked_at, "clip.no_skeleton", "\"%s\" has no skeleton; export the clip with its armature",
             of->file->path);
    if (!has[LEGS] || !has[ARMS])
        fail(ctx, asked_at, "clip.skeleton",
             "the skeleton of \"%s\" is not understood: it lacks %s%s%s; if it has them, name them in the clip's "
             "\"map\"",
             of->file->path, has[LEGS] ? "" : wanted[LEGS], has[LEGS] || has[ARMS] ? "" : ", and ",
             has[ARMS] ? "" : wanted[ARMS]);
    if (v3_length(skeleton_trunk(rig, of->poses[0])) < 0.05f * limbs_length(of, rig->limbs[LEGS].sides[LEFT]))
        fail(ctx, asked_at, "clip.skeleton",
             "the skeleton of \"%s\" is not understood: it lacks a trunk between its legs and its arms; correct them "
             "in the clip's \"map\"",
             of->file->path);
}

/* A person may sit or crawl all through a file, but is not modelled so. */
static bool lies_level(const survey *of, const skeleton *rig)
{
    const joint_pose *modelled = survey_modelled(of);
    vec3 up = skeleton_up_the_legs(rig, modelled), trunk = skeleton_trunk(rig, modelled);
    const chain *legs = rig->limbs[LEGS].sides;
    vec3 stride =
        v3_across(pose_span(modelled, legs[LEFT].end, legs[RIGHT].end), skeleton_leftward(rig, modelled, LEGS));
    uint32_t level = 0;
    for (uint32_t p = 0; p < of->pose_count; p++)
        level += v3_angle(skeleton_up_the_legs(rig, of->poses[p]), skeleton_trunk(rig, of->poses[p])) > 45 * DEGREE;
    return v3_angle(up, trunk) > 45 * DEGREE && v3_angle(up, trunk) < 135 * DEGREE &&
           v3_length(stride) < 0.5f * v3_length(up) && 5 * level > 2 * of->pose_count;
}

static uint32_t fork_depth(const survey *of, const chain_pair *pair)
{
    uint32_t fork = survey_fork(of, pair->sides[LEFT].upper, pair->sides[RIGHT].upper);
    return fork == NONE ? 0 : of->joints[fork].depth;
}

static void find_level_limbs(context *ctx, const survey *of, const skeleton *given, skeleton *rig)
{
    const joint_pose *modelled = survey_modelled(of);
    vec3 up = axes_snap(skeleton_up_the_legs(rig, modelled), 44 * DEGREE);
    /* A hock bends the wrong way to tell the front by, but the trunk runs toward it. */
    vec3 left = skeleton_leftward(rig, modelled, LEGS);
    left = v3_scale(left, v3_dot(v3_cross(left, up), skeleton_trunk(rig, modelled)) < 0 ? -1 : 1);
    rig->to_front = quat_inverse(axes_frame(up, axes_snap(left, 3 * DEGREE)));
    level_limbs found = limbs_of_level_body(ctx, of, &rig->limbs[LEGS], rig->to_front);
    /* The first guess may have taken the forelegs for the hind ones, which fork nearer the root. */
    if (pair_exists(&found.fore) && fork_depth(of, &found.fore) < fork_depth(of, &found.hind)) {
        rig->to_front = quat_mul(quat_about(AXIS_Y, PI), rig->to_front);
        found = limbs_of_level_body(ctx, of, &found.fore, rig->to_front);
    }
    rig->has_forelegs = pair_exists(&found.fore);
    /* Without a bind pose, the saved one may be a person's first frame, sitting down. */
    rig->is_level = of->bind || rig->has_forelegs || pair_exists(&found.wings);
    if (!rig->is_level)
        return;
    rig->wings = found.wings;
    rig->limbs[LEGS] = corrected(found.hind, &given->limbs[LEGS]);
    if (rig->has_forelegs || pair_exists(&found.wings))
        rig->limbs[ARMS] = corrected(rig->has_forelegs ? found.fore : found.wings, &given->limbs[ARMS]);
    rig->ways[LEGS] = rig->ways[ARMS] = FOUND_BY_SHAPE;
}

static bool is_central(const survey *of, const skeleton *rig, uint32_t joint)
{
    const joint_name *name = &of->joints[joint].name;
    for (uint32_t i = 0; i < 4; i++)
        if (survey_descends(of, joint, rig->limbs[i / 2].sides[i % 2].upper))
            return false;
    if (name->side != NO_SIDE || name->word == WORD_OTHER)
        return false;
    uint32_t left = rig->limbs[ARMS].sides[LEFT].upper, right = rig->limbs[ARMS].sides[RIGHT].upper;
    return fabsf(survey_distance(of, joint, left, NULL) - survey_distance(of, joint, right, NULL)) <
           0.15f * survey_distance(of, left, right, NULL) + 0.02f * rig->leg_length;
}

/* How far a joint stays from a point along the trunk, in trunk lengths. */
static float distance_from_trunk(const survey *of, const skeleton *rig, uint32_t joint, float along)
{
    float sum = 0, lengths = 0;
    for (uint32_t p = 0; p < of->pose_count; p++) {
        vec3 trunk = skeleton_trunk(rig, of->poses[p]);
        sum += v3_distance(of->poses[p][joint].at, v3_step(skeleton_middle(rig, of->poses[p], LEGS), trunk, along));
        lengths += v3_length(trunk);
    }
    return sum / lengths;
}

static uint32_t nearest_on_trunk(const survey *of, const skeleton *rig, float along, float within)
{
    uint32_t best = NONE;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        float distance = distance_from_trunk(of, rig, j, along) + (of->joints[j].name.is_aid ? 0.1f : 0);
        if (distance < within && is_central(of, rig, j)) {
            within = distance;
            best = j;
        }
    }
    return best;
}

/* The joint that carries a pair of limbs. Where they hang from the root, it is the one that lies in that place. */
static uint32_t find_bearer(const survey *of, const skeleton *rig, limb_kind kind)
{
    uint32_t fork = survey_fork(of, rig->limbs[kind].sides[LEFT].upper, rig->limbs[kind].sides[RIGHT].upper);
    float along = kind == LEGS ? -0.05f : 0.7f;
    if (fork != NONE && distance_from_trunk(of, rig, fork, along) < 0.9f) {
        /* Biped hangs its thighs from the spine and its collarbones from the neck. */
        uint32_t above = of->joints[fork].parent;
        joint_word own = of->joints[fork].name.word, other = above == NONE ? WORD_NONE : of->joints[above].name.word;
        bool too_high = kind == LEGS ? own == WORD_SPINE && other == WORD_HIP : own == WORD_NECK && other == WORD_SPINE;
        return too_high ? above : fork;
    }
    return given_or(nearest_on_trunk(of, rig, along, FAR), rig->limbs[kind].sides[LEFT].upper);
}

static void find_spine(const survey *of, const skeleton *given, skeleton *rig)
{
    uint32_t hips = given_or(given->spine[0], find_bearer(of, rig, LEGS));
    uint32_t downward[MOST_SPINE_JOINTS] = {given_or(given->spine[1], find_bearer(of, rig, ARMS))}, count = 1;
    for (uint32_t j = of->joints[downward[0]].parent;
         j != NONE && !survey_descends(of, hips, j) && count < MOST_SPINE_JOINTS - 1; j = of->joints[j].parent)
        downward[count++] = j;
    rig->spine[rig->spine_count++] = hips;
    while (count)
        rig->spine[rig->spine_count++] = downward[--count];
}

/* The central child that reaches farthest above the shoulders and on from its parent, or NONE. */
static uint32_t next_toward_head(const survey *of, const skeleton *rig, uint32_t parent)
{
    uint32_t best = NONE;
    float highest = 0;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        if (j == parent || !survey_descends(of, j, parent) || !is_central(of, rig, j))
            continue;
        uint32_t child = j;
        while (of->joints[child].parent != parent)
            child = of->joints[child].parent;
        float rise = 0;
        for (uint32_t p = 0; p < of->pose_count; p++)
            rise += v3_dot(pose_span(of->poses[p], parent, j), skeleton_trunk(rig, of->poses[p]));
        bool bears_arm = survey_descends(of, rig->limbs[ARMS].sides[LEFT].upper, child) ||
                         survey_descends(of, rig->limbs[ARMS].sides[RIGHT].upper, child);
        if (rise > highest && !bears_arm && !of->file->nodes[child].is_tip) {
            highest = rise;
            best = child;
        }
    }
    return best;
}

/* Whether a joint's child carries the neck on in its own direction, as a jaw or a ponytail does not. */
static bool goes_on(const survey *of, uint32_t joint, uint32_t child)
{
    vec3 before = pose_span(of->poses[0], of->joints[joint].parent, joint),
         after = pose_span(of->poses[0], joint, child);
    return v3_angle(before, after) < 45 * DEGREE;
}

static uint32_t head_by_shape(const survey *of, const skeleton *rig)
{
    uint32_t head = NONE, next = next_toward_head(of, rig, skeleton_chest(rig));
    for (uint32_t step = 0; step < 3 && next != NONE; step++) {
        head = next;
        next = of->joints[head].child_count == 1 ? next_toward_head(of, rig, head) : NONE;
        if (next != NONE && step > 0 && !(of->joints[next].turns && goes_on(of, head, next)))
            break;
    }
    return head;
}

static uint32_t named_if_near(const survey *of, const skeleton *rig, joint_word word)
{
    uint32_t found = limbs_named_joint(of, word, NO_SIDE, false);
    return found != NONE && distance_from_trunk(of, rig, found, 1.2f) < 1.5f ? found : NONE;
}

static void find_head(const survey *of, const skeleton *given, skeleton *rig)
{
    rig->head = given_or(given->head, named_if_near(of, rig, WORD_HEAD));
    if (rig->head == NONE)
        rig->head = given_or(head_by_shape(of, rig), nearest_on_trunk(of, rig, 1.35f, 0.25f));
    rig->neck = rig->jaw = NONE;
    if (rig->head == NONE)
        return;
    for (uint32_t j = of->joints[rig->head].parent;
         j != skeleton_chest(rig) && survey_descends(of, j, skeleton_chest(rig)); j = of->joints[j].parent)
        rig->neck =
            rig->neck == NONE || of->joints[rig->neck].name.word != WORD_NECK || of->joints[j].name.word == WORD_NECK
                ? j
                : rig->neck;
    rig->neck = given_or(given->neck, rig->neck);
    rig->jaw = given_or(given->jaw, named_if_near(of, rig, WORD_JAW));
}

static uint32_t find_girdle(const survey *of, const skeleton *rig, uint32_t side)
{
    uint32_t above = of->joints[rig->limbs[ARMS].sides[side].upper].parent;
    return survey_descends(of, rig->limbs[ARMS].sides[1 - side].upper, above) ? NONE : above;
}

/* Joints under the hand that turn, and that are named as fingers or else stand in a chain. */
static void find_fingers(const survey *of, skeleton *rig, uint32_t side)
{
    uint32_t hand = rig->limbs[ARMS].sides[side].end;
    for (uint32_t j = 0; j < of->joint_count && rig->finger_count[side] < MOST_FINGER_JOINTS; j++) {
        const surveyed_joint *each = &of->joints[j];
        bool named = each->name.word == WORD_FINGER || each->name.word == WORD_THUMB;
        bool deep = each->name.word == WORD_NONE && each->depth > of->joints[hand].depth + 1;
        if ((named || deep) && !each->name.is_aid && j != hand && survey_descends(of, j, hand))
            rig->fingers[side][rig->finger_count[side]++] = j;
    }
}

skeleton skeleton_understand(context *ctx, const survey *of, const joint_hint *hints, uint32_t hint_count,
                             place asked_at)
{
    skeleton given = skeleton_from_hints(ctx, of, hints, hint_count), rig = {0};
    find_limbs(ctx, of, &given, &rig);
    require_limbs(ctx, of, &rig, asked_at);
    rig.wings = NO_PAIR;
    if (lies_level(of, &rig))
        find_level_limbs(ctx, of, &given, &rig);
    rig.leg_length =
        (limbs_length(of, rig.limbs[LEGS].sides[LEFT]) + limbs_length(of, rig.limbs[LEGS].sides[RIGHT])) / 2;
    find_spine(of, &given, &rig);
    find_head(of, &given, &rig);
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        rig.girdles[side] = given_or(given.girdles[side], find_girdle(of, &rig, side));
        rig.toes[side] = given_or(given.toes[side], find_toes(of, rig.limbs[LEGS].sides[side]));
        if (!rig.is_level)
            find_fingers(of, &rig, side);
    }
    return rig;
}
