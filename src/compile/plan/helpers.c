/* Bones that take a share of a joint's turn. Linear skinning loses bulk with the angle between neighbouring bones,
 * and these halve it. */
#include "base/text.h"
#include "compile/plan/builder.h"

static void add_helper(builder *b, uint32_t beside, const char *ending, uint32_t helps, float swing, float twist)
{
    bone made = b->out->body.bones[beside];
    made.name = text_format(b->ctx, "%s%s", made.name, ending);
    made.kind = BONE_HELPER;
    made.parent = b->out->body.bones[helps].parent;
    made.helps = helps;
    made.swing_share = swing;
    made.twist_share = twist;
    builder_add_bone(b, made, b->bone_parts[beside]);
}

bool helpers_serve(const body *of, const limb *each)
{
    uint32_t legs = 0;
    for (uint32_t l = 0; l < of->limb_count; l++)
        legs += of->limbs[l].role == SINEW_LEG;
    /* Many legs mean thin legs, which have no bulk to lose. */
    return each->role == SINEW_ARM || (each->role == SINEW_LEG && legs <= 4);
}

void helpers_add(builder *b)
{
    const body *of = &b->out->body;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[l];
        if (!helpers_serve(of, each))
            continue;
        add_helper(b, each->first, "Half", each->first, 0.5f, each->role == SINEW_ARM ? 0.3f : 0.5f);
        if (limb_is_extra(each) || each->segment_count < 2)
            continue;
        add_helper(b, each->first + 1, "Half", each->first + 1, 0.5f, 0.5f);
        if (each->role == SINEW_ARM) {
            add_helper(b, each->first, "Twist", each->first, 1, 0.62f);
            add_helper(b, each->end - 1, "Twist", each->end, 0, 0.6f);
        }
    }
}
