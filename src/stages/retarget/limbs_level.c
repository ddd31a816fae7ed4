/* A beast's limbs have any number of joints, so they are told by where they end as it is modelled: legs on the floor,
 * and wings far out to the sides. */
#include "stages/retarget/limbs.h"

enum { LONGEST_PATH = 32 };

/* The modelled pose, standing on y = 0 and facing +Z, with the hips at x = 0 and a height of 1. */
typedef struct model {
    const survey *of;
    vec3 *at;
    uint32_t *branches; /* for each joint, the topmost ancestor that is all on its side; NONE on the midline */
} model;

static void find_branches(context *ctx, model *to)
{
    const scene *file = to->of->file;
    uint8_t *sides = TEMP(ctx, uint8_t, file->node_count); /* bits for left and right, among a joint's descendants */
    for (uint32_t i = file->node_count; i--;) {
        uint32_t n = file->order[i];
        sides[n] |= (uint8_t)((to->at[n].x > 0.03f) | (to->at[n].x < -0.03f) << 1);
        if (file->nodes[n].parent != NONE)
            sides[file->nodes[n].parent] |= sides[n];
    }
    for (uint32_t i = 0; i < file->node_count; i++) {
        uint32_t n = file->order[i], parent = file->nodes[n].parent;
        uint32_t above = parent == NONE ? NONE : to->branches[parent];
        to->branches[n] = above != NONE ? above : sides[n] == 1 || sides[n] == 2 ? n : NONE;
    }
}

static model model_of(context *ctx, const survey *of, const chain_pair *legs, quat to_front)
{
    const joint_pose *shot = survey_modelled(of);
    model made = {of, TEMP(ctx, vec3, of->joint_count), TEMP(ctx, uint32_t, of->joint_count)};
    vec3 hips = pose_between(shot, legs->sides[LEFT].upper, legs->sides[RIGHT].upper);
    float depth = 1e-20f;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        made.at[j] = quat_rotate(to_front, v3_sub(shot[j].at, hips));
        if (j == legs->sides[LEFT].end || survey_descends(of, j, legs->sides[LEFT].upper))
            depth = greater(depth, -made.at[j].y);
    }
    for (uint32_t j = 0; j < of->joint_count; j++)
        made.at[j] = v3_step(AXIS_Y, made.at[j], 1 / depth);
    find_branches(ctx, &made);
    return made;
}

/* From the top of its branch down to the joint. */
static uint32_t path_to(const model *in, uint32_t joint, uint32_t path[LONGEST_PATH])
{
    const surveyed_joint *joints = in->of->joints;
    uint32_t count = lesser_count(joints[joint].depth - joints[in->branches[joint]].depth + 1, LONGEST_PATH);
    for (uint32_t i = count; i--; joint = joints[joint].parent)
        path[i] = joint;
    return count;
}

static uint32_t farthest_in(const model *in, uint32_t branch, vec3 way)
{
    uint32_t best = branch;
    for (uint32_t j = 0; j < in->of->joint_count; j++)
        if (in->branches[j] == branch && v3_dot(in->at[j], way) > v3_dot(in->at[best], way))
            best = j;
    return best;
}

/* Whether a bone, such as half a pelvis, only carries the leg out from the spine. */
static bool only_leads_out(vec3 start, vec3 end, vec3 paw)
{
    return fabsf(start.x) < 0.03f || (fabsf(start.x) < 0.6f * fabsf(paw.x) && end.y > 0.8f * start.y);
}

/* The hip or shoulder, the hock or wrist, and the paw. */
static chain leg_in(const model *in, uint32_t branch)
{
    uint32_t path[LONGEST_PATH] = {0}, lowest = farthest_in(in, branch, v3(0, -1, 0)),
             last = path_to(in, lowest, path) - 1;
    uint32_t top = 0, paw = 0;
    while (paw < last && in->at[path[paw]].y > in->at[lowest].y + 0.06f)
        paw++;
    while (top + 2 < paw && only_leads_out(in->at[path[top]], in->at[path[top + 1]], in->at[lowest]))
        top++;
    if (paw < 2 || in->at[lowest].y > 0.25f || in->at[path[top]].y < 0.5f)
        return NO_CHAIN;
    uint32_t hock = top + 1;
    for (uint32_t i = hock; i < paw; i++)
        hock = fabsf(in->at[path[i]].y - 0.3f) < fabsf(in->at[path[hock]].y - 0.3f) ? i : hock;
    return (chain){path[top], path[hock], path[paw]};
}

/* The joints that bear the inner, middle and outer parts of the span. */
static chain wing_in(const model *in, uint32_t branch)
{
    static const float shares[] = {0.12f, 0.35f, 0.65f};
    uint32_t path[LONGEST_PATH] = {0}, tip = branch, found[3] = {0};
    for (uint32_t j = 0; j < in->of->joint_count; j++)
        if (in->branches[j] == branch && fabsf(in->at[j].x) > fabsf(in->at[tip].x))
            tip = j;
    uint32_t count = path_to(in, tip, path);
    if (count < 3 || fabsf(in->at[tip].x) < 1 || in->at[tip].y < 0.25f)
        return NO_CHAIN;
    for (uint32_t part = 0; part < 3; part++) {
        found[part] = part ? lesser_count(found[part - 1] + 1, count - 1) : 0;
        while (found[part] + 3 - part < count &&
               fabsf(in->at[path[found[part] + 1]].x) < shares[part] * fabsf(in->at[tip].x))
            found[part]++;
    }
    return (chain){path[found[0]], path[found[1]], path[found[2]]};
}

static bool is_whole(const chain_pair *pair)
{
    return pair->sides[LEFT].upper != NONE && pair->sides[RIGHT].upper != NONE;
}

level_limbs limbs_of_level_body(context *ctx, const survey *of, const chain_pair *legs, quat to_front)
{
    model in = model_of(ctx, of, legs, to_front);
    level_limbs found = {NO_PAIR, NO_PAIR, NO_PAIR};
    for (uint32_t j = 0; j < of->joint_count; j++) {
        if (in.branches[j] != j)
            continue;
        uint32_t side = in.at[farthest_in(&in, j, AXIS_X)].x > 0.03f ? LEFT : RIGHT;
        chain leg = leg_in(&in, j), *hind = &found.hind.sides[side], *fore = &found.fore.sides[side];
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
