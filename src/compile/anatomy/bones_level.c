/* A beast's limbs have any number of joints, so they are told by where they end as it is modelled: legs on the floor,
 * and wings far out to the sides. */
#include "compile/anatomy/finders.h"

enum { LONGEST_PATH = 32 };
/* In hip heights: a joint within MIDLINE is on neither side. A leg runs from over LEG_TOP to under LEG_BOTTOM, where no
 * wing ends. Its paw starts PAW over its lowest joint, and its hock is the joint nearest HOCK. */
static const float MIDLINE = 0.03f, LEG_TOP = 0.5f, LEG_BOTTOM = 0.25f, PAW = 0.06f, HOCK = 0.3f;
/* A bone is a girdle if it starts within this share of the paw's way out, and keeps this share of its height. */
static const float GIRDLE_OUT = 0.6f, GIRDLE_HEIGHT = 0.8f;

/* The modelled pose, standing on y = 0 and facing +Z, with the hips at x = 0 and a height of 1. */
typedef struct level_model {
    context *ctx;
    const joint_tree *of;
    vec3 *at;
    uint8_t *sides; /* for each joint, bits for the sides that it and its descendants are on */
} level_model;

static level_model model_of(context *ctx, const joint_tree *of, const limb_pair *legs, quat to_front)
{
    level_model made = {ctx, of, TEMP(ctx, vec3, of->joint_count), TEMP(ctx, uint8_t, of->joint_count)};
    vec3 hips = v3_mix(of->joints[legs->sides[LEFT].upper].at, of->joints[legs->sides[RIGHT].upper].at, 0.5f);
    float depth = 1e-20f;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        made.at[j] = quat_rotate(to_front, v3_sub(of->joints[j].at, hips));
        if (j == legs->sides[LEFT].end || tree_descends(of, j, legs->sides[LEFT].upper))
            depth = greater(depth, -made.at[j].y);
    }
    for (uint32_t rank = of->joint_count; rank--;) {
        uint32_t j = of->order[rank];
        made.at[j] = v3_step(AXIS_Y, made.at[j], 1 / depth);
        made.sides[j] |= (uint8_t)((made.at[j].x > MIDLINE) << LEFT | (made.at[j].x < -MIDLINE) << RIGHT);
        if (of->joints[j].parent != NONE)
            made.sides[of->joints[j].parent] |= made.sides[j];
    }
    return made;
}

static uint32_t farthest_in(const level_model *in, uint32_t branch, vec3 way)
{
    uint32_t best = branch;
    for (uint32_t j = 0; j < in->of->joint_count; j++)
        if (tree_descends(in->of, j, branch) && v3_dot(in->at[j], way) > v3_dot(in->at[best], way))
            best = j;
    return best;
}

/* Whether a bone, such as half a pelvis, only carries the leg out from the spine. */
static bool only_leads_out(vec3 start, vec3 end, vec3 paw)
{
    return fabsf(start.x) < MIDLINE || (fabsf(start.x) < GIRDLE_OUT * fabsf(paw.x) && end.y > GIRDLE_HEIGHT * start.y);
}

/* The hip or shoulder, the hock or wrist, and the paw. */
static limb_joints leg_in(const level_model *in, uint32_t branch)
{
    uint32_t lowest = farthest_in(in, branch, v3(0, -1, 0));
    joint_list down = tree_path(in->ctx, in->of, branch, lowest, LONGEST_PATH);
    uint32_t *path = down.items, last = down.count - 1, top = 0, paw = 0;
    while (paw < last && in->at[path[paw]].y > in->at[lowest].y + PAW)
        paw++;
    while (top + 2 < paw && only_leads_out(in->at[path[top]], in->at[path[top + 1]], in->at[lowest]))
        top++;
    if (paw < 2 || in->at[lowest].y > LEG_BOTTOM || in->at[path[top]].y < LEG_TOP)
        return NO_JOINTS;
    uint32_t hock = top + 1;
    for (uint32_t i = hock; i < paw; i++)
        hock = fabsf(in->at[path[i]].y - HOCK) < fabsf(in->at[path[hock]].y - HOCK) ? i : hock;
    return (limb_joints){path[top], path[hock], path[paw]};
}

/* The joints that bear the inner, middle and outer parts of the span. */
static limb_joints wing_in(const level_model *in, uint32_t branch)
{
    static const float shares[] = {0.12f, 0.35f, 0.65f};
    uint32_t tip = branch, found[3] = {0};
    for (uint32_t j = 0; j < in->of->joint_count; j++)
        if (tree_descends(in->of, j, branch) && fabsf(in->at[j].x) > fabsf(in->at[tip].x))
            tip = j;
    joint_list out = tree_path(in->ctx, in->of, branch, tip, LONGEST_PATH);
    uint32_t *path = out.items, count = out.count;
    if (count < 3 || fabsf(in->at[tip].x) < 1 || in->at[tip].y < LEG_BOTTOM)
        return NO_JOINTS;
    for (uint32_t part = 0; part < 3; part++) {
        found[part] = part ? lesser_count(found[part - 1] + 1, count - 1) : 0;
        while (found[part] + 3 - part < count &&
               fabsf(in->at[path[found[part] + 1]].x) < shares[part] * fabsf(in->at[tip].x))
            found[part]++;
    }
    return (limb_joints){path[found[0]], path[found[1]], path[found[2]]};
}

static bool is_whole(const limb_pair *pair)
{
    return pair->sides[LEFT].upper != NONE && pair->sides[RIGHT].upper != NONE;
}

level_limbs limbs_of_level_body(context *ctx, const joint_tree *of, const limb_pair *legs, quat to_front)
{
    level_model in = model_of(ctx, of, legs, to_front);
    level_limbs found = {NO_PAIR, NO_PAIR, NO_PAIR};
    for (uint32_t j = 0; j < of->joint_count; j++) {
        /* A branch starts at the topmost joint that is all on one side. */
        uint32_t parent = of->joints[j].parent, side = in.sides[j] == 1 << LEFT ? LEFT : RIGHT;
        if (in.sides[j] != 1 << side || (parent != NONE && in.sides[parent] == in.sides[j]))
            continue;
        limb_joints leg = leg_in(&in, j), *hind = &found.hind.sides[side], *fore = &found.fore.sides[side];
        if (leg.upper == NONE && found.wings.sides[side].upper == NONE)
            found.wings.sides[side] = wing_in(&in, j);
        if (leg.upper != NONE && (hind->upper == NONE || in.at[leg.upper].z < in.at[hind->upper].z))
            *hind = leg;
        if (leg.upper != NONE && (fore->upper == NONE || in.at[leg.upper].z > in.at[fore->upper].z))
            *fore = leg;
    }
    if (!is_whole(&found.hind))
        found.hind = *legs;
    if (!is_whole(&found.fore) || found.fore.sides[LEFT].upper == found.hind.sides[LEFT].upper)
        found.fore = NO_PAIR;
    if (!is_whole(&found.wings))
        found.wings = NO_PAIR;
    return found;
}
