#include "compile/motion/layers.h"

#include "compile/motion/controls.h"
#include "compile/motion/source.h"

static void blend_bone(const body *of, uint32_t b, const pose *from, float weight, pose *to)
{
    const bone *each = &of->bones[b];
    to->turns[b] = quat_slerp(to->turns[b], from->turns[b], weight);
    if (b == HIPS_BONE)
        to->shift = v3_mix(to->shift, from->shift, weight);
    if (each->kind == BONE_JAW)
        to->jaw = mix(to->jaw, from->jaw, weight);
    if (each->kind != BONE_END || of->limbs[each->limb].role != SINEW_LEG)
        return;
    to->goals[each->limb] = goal_mix(&to->goals[each->limb], &from->goals[each->limb], weight);
}

void layers_add(context *ctx, const character *who, const clip_choice *choice, take *to)
{
    for (uint32_t i = 0; i < choice->layers.count; i++) {
        const clip_layer_spec *layer = &choice->layers.items[i];
        scratch_mark mark = scratch_begin(ctx);
        take other = source_play(ctx, &ctx->scratch, who, choice, layer->clip, to->seconds);
        if (!layer->bones.count)
            fail(ctx, layer->from.at, "key.missing",
                 "the layer \"%s\" takes no bones; add \"bones\", such as [\"Foot\"]", layer->from.name);
        for (uint32_t n = 0; n < layer->bones.count; n++) {
            context_heed_cancel(ctx);
            bool found[MOST_BONES];
            controls_find_bones(ctx, who->body, layer->bones.items[n], 0, origin_place(&layer->from, "bones"), found);
            for (uint32_t b = 0; b < who->body->bone_count; b++)
                for (uint32_t f = 0; found[b] && f < to->frame_count; f++)
                    blend_bone(who->body, b, &other.frames[lesser_count(f, other.frame_count - 1)], layer->weight,
                               &to->frames[f]);
        }
        scratch_rewind(ctx, mark);
    }
}
