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

static uint32_t find_joint(context *ctx, const scene *file, const joint_hint *hint)
{
    uint32_t joint = scene_find_node(file, hint->joint);
    for (uint32_t j = 0; joint == NONE && j < file->node_count; j++)
        joint = text_equal(text_format(ctx, "#%u", j), hint->joint) ? j : NONE;
    if (joint != NONE)
        return joint;
    const char **names = TEMP(ctx, const char *, file->node_count);
    for (uint32_t j = 0; j < file->node_count; j++)
        names[j] = *file->nodes[j].name ? file->nodes[j].name : text_format(ctx, "#%u", j);
    fail(ctx, hint->at, "clip.map", "\"%s\" has no joint \"%s\"; %s", file->path, hint->joint,
         text_suggest(ctx, hint->joint, names, file->node_count));
}

/* A role is a side, then any name for the limb, and then one of the endings. The last few need no side. */
static bool read_role(const char *role, joint_name *into)
{
    static const struct {
        const char *ending;
        joint_name name;
    } endings[] = {{"Shoulder", {WORD_COLLAR}},
                   {"UpperArm", {WORD_UPPER_ARM}},
                   {"LowerArm", {WORD_FOREARM}},
                   {"Hand", {WORD_HAND}},
                   {"UpperLeg", {WORD_THIGH}},
                   {"LowerLeg", {WORD_SHIN}},
                   {"Foot", {WORD_FOOT}},
                   {"Toes", {WORD_TOE}},
                   {"Wing", {WORD_OTHER, PART_WING}},
                   {"Fin", {WORD_OTHER, PART_FIN}},
                   {"Tail", {WORD_OTHER, PART_TAIL}},
                   {"Ignore", {WORD_OTHER, PART_TRIM}},
                   {"Hips", {WORD_HIP}},
                   {"Chest", {WORD_SPINE}},
                   {"Neck", {WORD_NECK}},
                   {"Head", {WORD_HEAD}},
                   {"Jaw", {WORD_JAW}}};
    enum { SIDED_ENDINGS = 10 };
    uint32_t side = text_starts_with(role, "Left") ? LEFT : text_starts_with(role, "Right") ? RIGHT : NO_SIDE;
    for (uint32_t e = side == NO_SIDE ? SIDED_ENDINGS : 0; e < COUNT_OF(endings); e++) {
        if (text_ends_with(role, endings[e].ending)) {
            *into = endings[e].name;
            into->side = side;
            return into->is_given = true;
        }
    }
    return false;
}

anatomy roles_read(context *ctx, const clip_source *who, const clip_request *request, joint_tree *named)
{
    anatomy given = anatomy_blank(ctx);
    uint32_t *parents = TEMP(ctx, uint32_t, who->tree.joint_count);
    for (uint32_t j = 0; j < who->tree.joint_count; j++)
        parents[j] = who->tree.joints[j].parent;
    *named = tree_rehung(ctx, &who->tree, parents);
    for (uint32_t h = 0; h < request->hint_count; h++) {
        const joint_hint *hint = &request->hints[h];
        const char *name = text_equal(hint->role, "UpperChest") ? "Chest" : hint->role;
        joint_name meant;
        if (!read_role(name, &meant))
            fail(ctx, hint->at, "clip.map", "\"%s\" is not a role that can be mapped; %s", hint->role,
                 text_suggest(ctx, hint->role, role_names, ROLE_COUNT));
        uint32_t joint = find_joint(ctx, who->file, hint);
        named->joints[joint].name = meant;
        for (uint32_t role = 0; role < ROLE_COUNT; role++)
            if (text_equal(role_names[role], name))
                *role_joint(&given, role) = joint;
    }
    return given;
}

void roles_require(context *ctx, const clip_source *who, place asked_at)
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
             "the skeleton of \"%s\" is not understood: it lacks %s%s%s; nor is it an animal's, with legs or a long "
             "spine; name its limbs in the clip's "
             "\"map\"",
             who->file->path, has[LEGS] ? "" : wanted[LEGS], has[LEGS] || has[ARMS] ? "" : ", and ",
             has[ARMS] ? "" : wanted[ARMS]);
    if (who->rig.lacks_trunk)
        fail(ctx, asked_at, "clip.skeleton",
             "the skeleton of \"%s\" is not understood: it lacks a trunk between its legs and its arms; correct them "
             "in the clip's \"map\"",
             who->file->path);
}
