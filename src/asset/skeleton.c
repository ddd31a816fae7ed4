#include "asset/skeleton.h"

#include "base/text.h"

void weights_add(struct weights *to, uint32_t bone, float share)
{
    uint32_t at = 0;
    while (at < 3 && to->shares[at] > 0 && to->bones[at] != bone)
        at++;
    share += to->shares[at];
    for (; at && to->shares[at - 1] < share; at--) {
        to->shares[at] = to->shares[at - 1];
        to->bones[at] = to->bones[at - 1];
    }
    to->shares[at] = share;
    to->bones[at] = (uint16_t)bone;
}

void skeleton_make_bind_pose(context *ctx, struct skeleton *of)
{
    of->bind =
        (struct pose){NEW(ctx, quat, of->bone_count), NEW(ctx, vec3, of->bone_count), NEW(ctx, vec3, of->bone_count)};
    for (uint32_t b = 0; b < of->bone_count; b++) {
        of->bind.turns[b] = NO_TURN;
        of->bind.scales[b] = v3(1, 1, 1);
    }
}

void skeleton_list_limbs(context *ctx, struct skeleton *of)
{
    for (uint32_t l = 0; l < of->limb_count; l++) {
        struct limb *limb = &of->limbs[l];
        LIST(uint32_t) bones = {0}, segments = {0};
        limb->length = 0;
        for (uint32_t b = 0; b < of->bone_count; b++) {
            if (of->bones[b].limb != l)
                continue;
            *PUSH(ctx, bones) = b;
            if (of->bones[b].kind != BONE_SEGMENT)
                continue;
            *PUSH(ctx, segments) = b;
            limb->length += bone_length(&of->bones[b]);
        }
        limb->bones = bones.items;
        limb->bone_count = bones.count;
        limb->segments = segments.items;
    }
}

uint32_t skeleton_find_bone(const struct skeleton *from, const char *name)
{
    for (uint32_t i = 0; i < from->bone_count; i++)
        if (text_equal(from->bones[i].name, name))
            return i;
    return NONE;
}

bool skeleton_descends(const struct skeleton *from, uint32_t lower, uint32_t upper)
{
    while (lower != NONE && lower > upper)
        lower = from->bones[lower].parent;
    return lower == upper;
}

bool skeleton_bears_leg(const struct skeleton *of, uint32_t bone)
{
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (of->limbs[l].role == SINEW_LEG && skeleton_descends(of, of->limbs[l].end, bone))
            return true;
    return false;
}

bool limb_has_mode(const struct limb *of, const char *mode)
{
    for (uint32_t i = 0; i < of->mode_count; i++)
        if (text_equal(of->modes[i], mode))
            return true;
    return false;
}
