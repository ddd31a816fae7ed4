/* The names by which a clip's "map" points at a skeleton's joints. */
#include "base/text.h"
#include "stages/retarget/skeleton.h"

enum { CENTRAL_ROLES = 5, SIDED_ROLES = 8 };

const char *const skeleton_roles[ROLE_COUNT] = {
    "Hips",          "Chest",         "Neck",         "Head",          "Jaw",           "LeftShoulder", "LeftUpperArm",
    "LeftLowerArm",  "LeftHand",      "LeftUpperLeg", "LeftLowerLeg",  "LeftFoot",      "LeftToes",     "RightShoulder",
    "RightUpperArm", "RightLowerArm", "RightHand",    "RightUpperLeg", "RightLowerLeg", "RightFoot",    "RightToes"};

uint32_t *skeleton_role(skeleton *of, uint32_t role)
{
    uint32_t *const central[] = {&of->spine[0], &of->spine[of->spine_count - 1], &of->neck, &of->head, &of->jaw};
    if (role < CENTRAL_ROLES)
        return central[role];
    uint32_t side = (role - CENTRAL_ROLES) / SIDED_ROLES;
    chain *arm = &of->limbs[ARMS].sides[side], *leg = &of->limbs[LEGS].sides[side];
    uint32_t *const sided[] = {&of->girdles[side], &arm->upper, &arm->lower, &arm->end,
                               &leg->upper,        &leg->lower, &leg->end,   &of->toes[side]};
    return sided[(role - CENTRAL_ROLES) % SIDED_ROLES];
}

skeleton skeleton_from_hints(context *ctx, const survey *of, const joint_hint *hints, uint32_t count)
{
    skeleton given = {.spine_count = 2};
    for (uint32_t role = 0; role < ROLE_COUNT; role++)
        *skeleton_role(&given, role) = NONE;
    for (const joint_hint *hint = hints; count && hint < hints + count; hint++) {
        const char *name = text_equal(hint->role, "UpperChest") ? "Chest" : hint->role;
        uint32_t role = 0, joint = scene_find_node(of->file, hint->joint);
        while (role < ROLE_COUNT && !text_equal(skeleton_roles[role], name))
            role++;
        for (uint32_t j = 0; joint == NONE && j < of->joint_count; j++)
            joint = text_equal(text_format(ctx, "#%u", j), hint->joint) ? j : NONE;
        if (role == ROLE_COUNT)
            fail(ctx, hint->at, "clip.map", "\"%s\" is not a role that can be mapped; %s", hint->role,
                 text_suggest(ctx, hint->role, skeleton_roles, ROLE_COUNT));
        if (joint == NONE) {
            const char **names = TEMP(ctx, const char *, of->joint_count);
            for (uint32_t j = 0; j < of->joint_count; j++)
                names[j] = *of->file->nodes[j].name ? of->file->nodes[j].name : text_format(ctx, "#%u", j);
            fail(ctx, hint->at, "clip.map", "\"%s\" has no joint \"%s\"; %s", of->file->path, hint->joint,
                 text_suggest(ctx, hint->joint, names, of->joint_count));
        }
        *skeleton_role(&given, role) = joint;
    }
    return given;
}
