#include "compile/anatomy/finders.h"

anatomy anatomy_find(context *ctx, joint_tree *tree, const anatomy *given)
{
    if (!tree->joint_count || tree->joints[0].radius <= 0)
        return bones_find(ctx, tree, given);
    anatomy found = {0};
    const ball_search search = {ctx, tree, &tree->joints[tree->order[0]], &found};
    balls_find_axis(&search);
    balls_find_limbs(&search);
    return found;
}

void anatomy_add_limb(context *ctx, anatomy *to, limb_kind kind, joint_side side, limb_joints joints)
{
    const uint32_t three[] = {joints.upper, joints.lower, joints.end};
    *PUSH(ctx, to->limbs) =
        (found_limb){kind, side, .chain = {CLONE(ctx, uint32_t, three, 3), 3, 3}, .girdle = NONE, .toes = NONE};
}

anatomy anatomy_blank(context *ctx)
{
    anatomy made = {.hips = 1};
    *PUSH(ctx, made.axis) = NONE;
    *PUSH(ctx, made.axis) = NONE;
    *PUSH(ctx, made.heads) = (found_head){NONE, NONE, NONE};
    for (uint32_t i = 0; i < 4; i++)
        anatomy_add_limb(ctx, &made, i / 2, i % 2, NO_JOINTS);
    return made;
}

found_limb *anatomy_limb(const anatomy *of, limb_kind kind, uint32_t side)
{
    for (uint32_t i = 0; i < of->limbs.count; i++)
        if (of->limbs.items[i].kind == kind && of->limbs.items[i].side == side)
            return &of->limbs.items[i];
    return NULL;
}

limb_joints anatomy_joints(const anatomy *of, limb_kind kind, uint32_t side)
{
    const found_limb *found = anatomy_limb(of, kind, side);
    return found ? (limb_joints){found->chain.items[0], found->chain.items[1], found->chain.items[2]} : NO_JOINTS;
}
