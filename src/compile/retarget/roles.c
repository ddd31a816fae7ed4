#include "compile/retarget/roles.h"

#include "base/text.h"

enum { CENTRAL_ROLES = 5, SIDED_ROLES = 8 };

const char *const role_names[ROLE_COUNT] = {
    "Hips",          "Chest",         "Neck",         "Head",          "Jaw",           "LeftShoulder", "LeftUpperArm",
    "LeftLowerArm",  "LeftHand",      "LeftUpperLeg", "LeftLowerLeg",  "LeftFoot",      "LeftToes",     "RightShoulder",
    "RightUpperArm", "RightLowerArm", "RightHand",    "RightUpperLeg", "RightLowerLeg", "RightFoot",    "RightToes"};

uint32_t *role_joint(const anatomy *of, uint32_t role)
{
    found_head *first = of->heads.items;
    uint32_t *const central[] = {&of->axis.items[of->hips], &of->axis.items[of->chest], &first->neck, &first->skull,
                                 &first->mouth};
    if (role < CENTRAL_ROLES)
        return central[role];
    uint32_t side = (role - CENTRAL_ROLES) / SIDED_ROLES;
    found_limb *arm = anatomy_limb(of, ARMS, side), *leg = anatomy_limb(of, LEGS, side);
    uint32_t *const sided[] = {&arm->girdle,     arm->chain.items,     arm->chain.items + 1, arm->chain.items + 2,
                               leg->chain.items, leg->chain.items + 1, leg->chain.items + 2, &leg->toes};
    return sided[(role - CENTRAL_ROLES) % SIDED_ROLES];
}

static anatomy from_hints(context *ctx, const scene *file, const joint_hint *hints, uint32_t count)
{
    anatomy given = anatomy_blank(ctx);
    for (const joint_hint *hint = hints; count && hint < hints + count; hint++) {
        const char *name = text_equal(hint->role, "UpperChest") ? "Chest" : hint->role;
        uint32_t role = 0, joint = scene_find_node(file, hint->joint);
        while (role < ROLE_COUNT && !text_equal(role_names[role], name))
            role++;
        for (uint32_t j = 0; joint == NONE && j < file->node_count; j++)
            joint = text_equal(text_format(ctx, "#%u", j), hint->joint) ? j : NONE;
        if (role == ROLE_COUNT)
            fail(ctx, hint->at, "clip.map", "\"%s\" is not a role that can be mapped; %s", hint->role,
                 text_suggest(ctx, hint->role, role_names, ROLE_COUNT));
        if (joint == NONE) {
            const char **names = TEMP(ctx, const char *, file->node_count);
            for (uint32_t j = 0; j < file->node_count; j++)
                names[j] = *file->nodes[j].name ? file->nodes[j].name : text_format(ctx, "#%u", j);
            fail(ctx, hint->at, "clip.map", "\"%s\" has no joint \"%s\"; %s", file->path, hint->joint,
                 text_suggest(ctx, hint->joint, names, file->node_count));
        }
        *role_joint(&given, role) = joint;
    }
    return given;
}

static void require_limbs(context *ctx, const clip_source *who, place asked_at)
{
    static const char *const wanted[] = {"two legs, each with a thigh, a shin and a foot (LeftUpperLeg, LeftLowerLeg, "
                                         "LeftFoot, and the same on the right)",
                                         "two arms, each with an upper arm, a forearm and a hand (LeftUpperArm, "
                                         "LeftLowerArm, LeftHand, and the same on the right)"};
    bool has[] = {!who->rig.lacks[LEGS], !who->rig.lacks[ARMS]}, has_chain = false;
    for (uint32_t j = 0; j < who->tree.joint_count; j++)
        has_chain |= who->tree.joints[j].depth >= 2;
    if (!has_chain)
        fail(ctx, asked_at, "clip.no_skeleton", "\"%s\" has no skeleton; export the clip with its armature",
             who->file->path);
    if (!has[LEGS] || !has[ARMS])
        fail(ctx, asked_at, "clip.skeleton",
             "the skeleton of \"%s\" is not understood: it lacks %s%s%s; if it has them, name them in the clip's "
             "\"map\"",
             who->file->path, has[LEGS] ? "" : wanted[LEGS], has[LEGS] || has[ARMS] ? "" : ", and ",
             has[ARMS] ? "" : wanted[ARMS]);
    if (who->rig.lacks_trunk)
        fail(ctx, asked_at, "clip.skeleton",
             "the skeleton of \"%s\" is not understood: it lacks a trunk between its legs and its arms; correct them "
             "in the clip's \"map\"",
             who->file->path);
}

void roles_assign(context *ctx, clip_source *who, const joint_hint *hints, uint32_t hint_count, place asked_at)
{
    anatomy given = from_hints(ctx, who->file, hints, hint_count);
    who->rig = anatomy_find(ctx, &who->tree, &given);
    require_limbs(ctx, who, asked_at);
    who->standing = stance_find(ctx, &who->tree, &who->rig, who->file->format == FORMAT_BVH);
}
