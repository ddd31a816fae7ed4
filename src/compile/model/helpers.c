#include "compile/model/helpers.h"

#include "base/text.h"

static bone helper_of(context *ctx, const body *of, uint32_t beside, const char *ending, uint32_t helps, vec2 shares)
{
    bone made = of->bones[beside];
    made.name = text_format(ctx, "%s%s", made.name, ending);
    made.kind = BONE_HELPER;
    made.parent = of->bones[helps].parent;
    made.mirror = beside;
    made.helps = helps;
    made.swing_share = shares.x;
    made.twist_share = shares.y;
    return made;
}

bool helpers_serve(const body *of, const limb *each)
{
    uint32_t legs = 0;
    for (uint32_t l = 0; l < of->limb_count; l++)
        legs += of->limbs[l].role == SINEW_LEG;
    /* Many legs mean thin legs, which have no bulk to lose. */
    return each->role == SINEW_ARM || (each->role == SINEW_LEG && legs <= 4);
}

uint32_t body_helpers(context *ctx, const body *of, bone *out)
{
    uint32_t count = 0;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[l];
        if (!helpers_serve(of, each))
            continue;
        out[count++] =
            helper_of(ctx, of, each->first, "Half", each->first, (vec2){0.5f, each->role == SINEW_ARM ? 0.3f : 0.5f});
        if (limb_is_extra(each) || each->segment_count < 2)
            continue;
        out[count++] = helper_of(ctx, of, each->first + 1, "Half", each->first + 1, (vec2){0.5f, 0.5f});
        if (each->role == SINEW_ARM) {
            out[count++] = helper_of(ctx, of, each->first, "Twist", each->first, (vec2){1, 0.62f});
            out[count++] = helper_of(ctx, of, each->end - 1, "Twist", each->end, (vec2){0, 0.6f});
        }
    }
    return count;
}
