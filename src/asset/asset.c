#include "asset/asset.h"

#include "base/text.h"

const char *const contact_names[] = {"always", "steps", "end", "none", NULL};

sampled_pose sampled_pose_make(context *ctx, const struct skeleton *of)
{
    size_t count = of->bone_count;
    return (sampled_pose){{TEMP_UNSET(ctx, quat, count), TEMP_UNSET(ctx, vec3, count), TEMP_UNSET(ctx, vec3, count)},
                          TEMP_UNSET(ctx, float, 2 * 16 * count),
                          TEMP_UNSET(ctx, affine, count)};
}

void asset_finish_rig(context *ctx, asset *of)
{
    struct skeleton *rig = &of->rig;
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        rig->bones[b].frame = NO_AFFINE;
        rig->bones[b].hinge = quat_rotate(rig->bind.turns[b], AXIS_X);
    }
    for (struct head *each = rig->heads; each < rig->heads + rig->head_count; each++)
        each->forward = v3_unit(matrix_load(of->inverse_binds + 16 * (size_t)each->bone).z);
    skeleton_list_limbs(ctx, rig);
    rig->metres = 1;
}

uint32_t asset_find_clip(const asset *in, const char *name)
{
    for (uint32_t c = 0; c < in->clips.count; c++)
        if (text_equal(in->clips.items[c].name, name))
            return c;
    return NONE;
}

/* Finds the leg's longest swing, and gives how many it takes that are over half as long. */
static uint32_t find_swing(const bool *held, uint32_t steps, asset_swing *to)
{
    uint32_t longest = 0, swings = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t f = 0; f < steps; f++) {
            uint32_t length = 0;
            while (held[(f + steps - 1) % steps] && !held[(f + length) % steps])
                length++;
            swings += pass && 2 * length > longest;
            if (length > longest)
                *to = (asset_swing){(float)f / (float)steps, (float)(longest = length) / (float)steps};
        }
    }
    return swings;
}

asset_gait asset_gait_of_contacts(context *ctx, const struct skeleton *of, uint32_t clip, const bool *held,
                                  uint32_t steps)
{
    asset_gait made = {clip, NONE, NEW(ctx, asset_swing, of->limb_count)};
    for (size_t l = 0; l < of->limb_count; l++) {
        context_heed_cancel(ctx);
        uint32_t swings = of->limbs[l].role == SINEW_LEG ? find_swing(held + l * steps, steps, &made.swings[l]) : 0;
        made.strides = swings ? lesser_count(made.strides, swings) : made.strides;
    }
    made.strides = made.strides > MOST_STRIDES ? 1 : made.strides;
    return made;
}
