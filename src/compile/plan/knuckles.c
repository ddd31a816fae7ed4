/* The landmarks of a hand or a paw: a knuckle and a tendon for each digit, and creases across its joints. */
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

/* A shape in the frame and the radii of a digit's joint. */
static shape at_joint(const shape *joint, vec3 offset, vec3 radii)
{
    shape made = *joint;
    made.frame.origin = affine_point(&joint->frame, v3_scale(offset, joint->radii.x));
    made.radii = v3_scale(radii, joint->radii.x);
    made.length = 0;
    made.taper = 1;
    return made;
}

static void add_tendon(builder *b, const placed_limb *of, const shape *joint)
{
    const bone *palm = &b->out->body.bones[limb_last(&b->out->body.limbs[of->limb])];
    float radius = joint->radii.x;
    vec3 knuckle = v3_step(joint->frame.origin, palm->frame.z, palm->end_radius.y);
    vec3 wrist = v3_step(v3_step(palm->start, palm->frame.z, palm->radius.y), palm->frame.x,
                         0.3f * affine_local(&palm->frame, knuckle).x);
    shape made = *joint;
    made.part = of->part;
    made.frame = frame_aimed(&palm->frame, v3_unit_or(v3_sub(knuckle, wrist), palm->frame.y));
    made.frame.origin = v3_mix(wrist, knuckle, 0.6f);
    made.radii = v3(0.55f * radius, 0.62f * v3_distance(wrist, knuckle) + radius, palm->radius.y);
    builder_add_relief(b, made, 0.24f * radius * physique_tissue(&b->spec->anatomy, TISSUE_TENDON).relief);
}

static void add_knuckle(builder *b, const shape *joint, bool first)
{
    const anatomy_spec *anatomy = &b->spec->anatomy;
    float bony = lesser(0.45f + physique_tissue(anatomy, TISSUE_BONE).relief - 0.45f * physique_youth(anatomy), 1.2f);
    shape knuckle = first ? at_joint(joint, v3(0, 0, 0.45f + 0.35f * bony), v3(0.85f, 1, 0.85f))
                          : at_joint(joint, v3(0, 0, 0.12f + 0.15f * bony), v3(0.8f + 0.2f * bony, 0.9f, 0.92f));
    knuckle.blend = 0.25f * joint->radii.x;
    builder_add_shape(b, knuckle);
    float depth = -joint->radii.x * (0.05f + 0.06f * physique_years(anatomy));
    for (int side = -1; side <= 1 && !first; side += 2)
        builder_add_relief(b, at_joint(joint, v3(0, 0.26f * (float)side, 1), v3(1.1f, 0.2f, 0.8f)), depth);
}

void knuckles_add(builder *b, const placed_limb *of)
{
    /* The rays of a fin or a wing have none. */
    if (of->spec->membrane.from.name || of->spec->role == SINEW_TAIL || b->spec->style != STYLE_NATURAL)
        return;
    uint32_t count = b->out->shapes.all.count;
    for (uint32_t d = 0; d < of->spec->digits.count; d++) {
        const digit_spec *digit = &of->spec->digits.items[d];
        for (uint32_t i = 0, nth = 0; i < count && nth < greater_count(digit->bones, 1); i++) {
            shape joint = b->out->shapes.all.items[i];
            if (joint.part != of->first_digit_part + d)
                continue;
            bool from_palm = !nth && digit->roll == 0;
            if (from_palm && fabsf(digit->splay) < 60)
                add_tendon(b, of, &joint);
            if (digit->bones && (nth || from_palm))
                add_knuckle(b, &joint, !nth);
            nth++;
        }
    }
}
