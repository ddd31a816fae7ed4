#include "anim/pose.h"

#include <string.h>

static inline void place_bone(const struct skeleton *of, const struct pose *from, uint32_t b, rigid *placed)
{
    placed[b] = rigid_mul(placed[of->bones[b].parent], pose_joint(from, b));
}

void pose_place_in(const struct skeleton *of, const struct pose *from, rigid outer, rigid *placed)
{
    outer.at = rigid_point(outer, from->shift);
    for (uint32_t b = 0; b < of->bone_count; b++)
        placed[b] = rigid_mul(of->bones[b].parent == NONE ? outer : placed[of->bones[b].parent], pose_joint(from, b));
}

void pose_place_limb(const struct skeleton *of, const struct pose *from, uint32_t limb, rigid *placed)
{
    for (uint32_t i = 0; i < of->limbs[limb].bone_count; i++)
        place_bone(of, from, of->limbs[limb].bones[i], placed);
}

void pose_place_after(const struct skeleton *of, const struct pose *from, uint32_t bone, rigid *placed)
{
    while (++bone < of->bone_count)
        place_bone(of, from, bone, placed);
}

void pose_aim(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t bone, quat whole)
{
    to->turns[bone] = quat_unit(quat_mul(quat_inverse(placed[of->bones[bone].parent].turn), whole));
    placed[bone].turn = whole;
}

/* Helpers mostly take none, half or all of a turn, which need no angles. */
static quat helper_share(quat turn, float share)
{
    if (share == 0 || share == 1)
        return share == 0 ? NO_TURN : turn;
    if (share != 0.5f)
        return quat_share(turn, share);
    quat near = turn.w < 0 ? quat_scale(turn, -1) : turn;
    return quat_unit((quat){near.x, near.y, near.z, near.w + 1});
}

void pose_turn_helpers(const struct skeleton *of, struct pose *to, uint32_t only_limb)
{
    const quat *binds = of->bind.turns;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        const struct bone *helper = &of->bones[b];
        if (helper->kind != BONE_HELPER || (only_limb != NONE && helper->limb != only_limb))
            continue;
        quat turn = quat_mul(to->turns[helper->helps], quat_inverse(binds[helper->helps]));
        quat twist = quat_twist(turn, quat_rotate(binds[b], helper->frame.y)),
             swing = quat_mul(turn, quat_inverse(twist));
        turn = quat_mul(helper_share(swing, helper->swing_share), helper_share(twist, helper->twist_share));
        to->turns[b] = quat_mul(turn, binds[b]);
    }
}

quat pose_jaw_turn(const struct skeleton *of, const struct head *head, float jaw)
{
    return quat_mul(quat_about(of->bones[head->jaw].hinge, (jaw - head->bound_jaw) * head->gape),
                    of->bind.turns[head->jaw]);
}

void pose_set_jaws(const struct skeleton *of, struct pose *to, float jaw)
{
    to->jaw = jaw;
    for (uint32_t h = 0; h < of->head_count; h++)
        if (of->heads[h].jaw != NONE)
            to->turns[of->heads[h].jaw] = pose_jaw_turn(of, &of->heads[h], jaw);
}

static inline four_floats along(const four_floats *m, vec3 v)
{
    return m[0] * v.x + m[1] * v.y + m[2] * v.z;
}

void pose_matrices(const struct skeleton *of, const struct pose *from, rigid outer, vec3 far,
                   const float *inverse_binds, uint32_t count, float *worlds, float *skin)
{
    four_floats carrier[4], *columns = (four_floats *)worlds;
    const affine carried = affine_from(outer.turn, rigid_point(outer, from->shift));
    const four_floats origin = {far.x, far.y, far.z, 0};
    const struct pose own = *from;
    matrix_store((float *)carrier, &carried);
    for (size_t b = 0; b < count; b++) {
        const four_floats *parent = of->bones[b].parent == NONE ? carrier : columns + 4 * (size_t)of->bones[b].parent;
        affine local = affine_from(own.turns[b], own.offsets[b]);
        const four_floats world[4] = {
            along(parent, local.x) * own.scales[b].x, along(parent, local.y) * own.scales[b].y,
            along(parent, local.z) * own.scales[b].z, along(parent, local.origin) + parent[3]};
        memcpy(columns + 4 * b, world, sizeof world);
        if (!skin)
            continue;
        const float *inverse = inverse_binds + 16 * b;
        four_floats *to = (four_floats *)skin + 4 * b;
        to[0] = along(world, v3_load(inverse));
        to[1] = along(world, v3_load(inverse + 4));
        to[2] = along(world, v3_load(inverse + 8));
        to[3] = along(world, v3_load(inverse + 12)) + world[3] + origin;
    }
    for (size_t b = 0; !skin && b < count; b++)
        columns[4 * b + 3] += origin;
}
