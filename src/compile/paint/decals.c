#include "compile/paint/decals.h"

#include "base/lanes.h"
#include "base/text.h"
#include "compile/paint/masks.h"

static bool is_named(const layer_spec *layer, const shape *each)
{
    for (uint32_t i = 0; each->name && i < layer->parts.count; i++)
        if (text_equal(each->name, layer->parts.items[i]))
            return true;
    return false;
}

bool layer_is_decal(const plan *whole, const layer_spec *layer)
{
    bool any = false;
    for (const shape *each = whole->detailed.all.items; layer->parts.count && each < LIST_END(whole->detailed.all);
         each++) {
        if (!is_named(layer, each))
            continue;
        if (each->relief == 0)
            return false;
        any = true;
    }
    return any && !masks_name_bones(&whole->body, layer);
}

void decals_find(context *ctx, const plan *whole, palette *paints)
{
    for (coat *to = paints->coats; to < paints->coats + paints->coat_count; to++) {
        if (!layer_is_decal(whole, to->layer))
            continue;
        to->decals = TEMP(ctx, const shape *, whole->detailed.all.count);
        for (const shape *each = whole->detailed.all.items; each < LIST_END(whole->detailed.all); each++)
            if (is_named(to->layer, each))
                to->decals[to->decal_count++] = each;
    }
}

/* In the space where the relief is a ball of radius 1. */
static vec3 in_radii(const shape *of, vec3 point)
{
    vec3 local = affine_local(&of->frame, point);
    return v3(local.x / of->radii.x, local.y / of->radii.y, local.z / of->radii.z);
}

bool decals_cover(const coat *of, const shade_batch *batch, float cover[FIELD_BATCH])
{
    uint32_t count = padded_to_lanes(batch->field.count);
    float solid = 1 - of->layer->soft;
    bool any = false;
    for (uint32_t d = 0; d < of->decal_count; d++) {
        vec3 first = in_radii(of->decals[d], batch->positions[0]),
             to_second = v3_sub(in_radii(of->decals[d], batch->positions[1]), first),
             to_third = v3_sub(in_radii(of->decals[d], batch->positions[2]), first);
        if (v3_length(first) > 1 + greater(v3_length(to_second), v3_length(to_third)))
            continue;
        if (!any)
            memset(cover, 0, count * sizeof *cover);
        any = true;
        for (uint32_t i = 0; i < count; i++) {
            float out = v3_length(v3_step(v3_step(first, to_second, batch->second[i]), to_third, batch->third[i]));
            cover[i] = greater(cover[i], smoothstep(1, solid, out));
        }
    }
    return any;
}
