/* The lines that a limb's membrane hangs from: each digit, and for a wing the arm itself down to the flank. */
#include "compile/plan/builder.h"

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

static void join_to_body(builder *b, const placed_limb *of, membrane_plan *to)
{
    const bone *bones = b->out->body.bones;
    const limb *arm = &b->out->body.limbs[of->limb];
    const spot_spec *spot = &of->spec->membrane.to;
    *PUSH(b->ctx, to->arm.points) = bones[limb_last(arm)].start;
    for (uint32_t i = limb_last(arm); i-- > arm->first;)
        extend(b, &to->arm, i, bones[i].start);
    bone_run on = builder_find(b, (scope){arm->side, "", HIPS_BONE, 1}, spot->on, origin_place(&spot->from, "on"));
    mount flank = builder_mount(b, on.count ? on : (bone_run){HIPS_BONE, 1, false}, spot->along, arm->side);
    vec3 shoulder = *PUSH(b->ctx, to->flank.points) = bones[arm->first].start, end = mount_point(&flank, spot->offset);
    extend(b, &to->flank, bones[arm->first].parent, v3_mix(shoulder, end, 0.5f));
    extend(b, &to->flank, flank.bone, end);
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
            vec3 *tip = &along.points.items[along.bones.count];
            if (written->feathers)
                *tip = v3_mix(along.points.items[1], *tip, 1 / FEATHERED_DIGIT);
            *PUSH(b->ctx, made.ribs) = along;
        }
    }
    if (written->to.from.name)
        join_to_body(b, of, &made);
    if (made.ribs.count + (made.arm.points.count > 0) < 2)
        fail(b->ctx, written->from.at, "limb.membrane",
             "the membrane of \"%s\" has nothing to stretch between; give the limb two digits, or one and \"to\"",
             of->spec->from.name);
    *PUSH(b->ctx, b->out->membranes) = made;
}
