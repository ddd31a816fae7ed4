/* The lines that a limb's membrane hangs from: each digit, and for a wing the arm itself down to the flank. */
#include "stages/plan/builder.h"

static void extend(builder *b, rib *to, uint32_t carrier, vec3 point)
{
    *PUSH(b->ctx, to->bones) = carrier;
    *PUSH(b->ctx, to->points) = point;
}

static rib rib_of_digit(builder *b, uint32_t palm, uint32_t part_index)
{
    rib made = {0};
    *PUSH(b->ctx, made.points) = b->out->body.bones[palm].start;
    for (uint32_t i = 0; i < b->out->shapes.all.count; i++) {
        const shape *joint = &b->out->shapes.all.items[i];
        if (joint->part != part_index || joint->name != b->out->shapes.all.items[i - (made.points.count > 1)].name)
            continue;
        if (made.points.count == 1)
            extend(b, &made, palm, joint->frame.origin);
        extend(b, &made, joint->bone, shape_end(joint));
    }
    return made;
}

static rib rib_of_arm(builder *b, const placed_limb *of)
{
    const bone *bones = b->out->body.bones;
    const limb *arm = &b->out->body.limbs[of->limb];
    const spot_spec *to = &of->spec->membrane.to;
    rib made = {.ends_on_body = true};
    *PUSH(b->ctx, made.points) = bones[limb_last(arm)].start;
    for (uint32_t i = limb_last(arm); i-- > arm->first;)
        extend(b, &made, i, bones[i].start);
    bone_run on = builder_find(b, (scope){arm->side, "", HIPS_BONE, 1}, to->on, origin_place(&to->from, "on"));
    mount flank = builder_mount(b, on.count ? on : (bone_run){HIPS_BONE, 1, false}, to->along, arm->side);
    extend(b, &made, flank.bone, mount_point(&flank, to->offset));
    return made;
}

void ribs_add(builder *b, const placed_limb *of)
{
    const membrane_spec *written = &of->spec->membrane;
    if (!written->from.name)
        return;
    membrane_plan made = {written, of->limb};
    /* A digit that opposes the others, as a thumb does, stands free. */
    for (uint32_t i = 0; i < of->spec->digits.count; i++) {
        if (of->spec->digits.items[i].roll == 0) {
            rib along = rib_of_digit(b, limb_last(&b->out->body.limbs[of->limb]), of->first_digit_part + i);
            *PUSH(b->ctx, made.ribs) = along;
        }
    }
    if (written->to.from.name) {
        rib along = rib_of_arm(b, of);
        *PUSH(b->ctx, made.ribs) = along;
    }
    if (made.ribs.count < 2)
        fail(b->ctx, written->from.at, "limb.membrane",
             "the membrane of \"%s\" has nothing to stretch between; give the limb two digits, or one and \"to\"",
             of->spec->from.name);
    *PUSH(b->ctx, b->out->membranes) = made;
}
