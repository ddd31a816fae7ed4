#include "compile/plan/weapons.h"

static const float HORN = 0.6f; /* of its head's girth: a shorter piece is a stud, and no weapon */

static bool has_horns(const plan *of)
{
    const body *on = &of->body;
    for (uint32_t i = 0; on->head_count && i < of->pieces.count; i++) {
        const piece *each = &of->pieces.items[i];
        const bone *skull = &on->bones[on->heads[0].bone];
        float girth = bone_girth(skull);
        if (each->profile && !each->in_gum && each->digit == ROOT_BONE && each->length > HORN * girth &&
            v3_distance(each->base, segment_nearest(skull->start, skull->end, each->base)) < 1.5f * girth)
            return true;
    }
    return false;
}

static bool has_claws(const plan *of)
{
    for (uint32_t i = 0; i < of->pieces.count; i++) {
        const piece *each = &of->pieces.items[i];
        if (each->digit != ROOT_BONE && each->length > 2 * each->width)
            return true;
    }
    return false;
}

names weapons_of(context *ctx, const plan *of)
{
    names found = {0};
    if (has_horns(of))
        *PUSH(ctx, found) = "horns";
    if (has_claws(of))
        *PUSH(ctx, found) = "claws";
    return found;
}
