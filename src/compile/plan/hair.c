/* Bones for long hair. Each is a soft mass that holds no skin: a spring shifts it, and the ends of the locks follow. */
#include "base/text.h"
#include "compile/model/fur_measures.h"
#include "compile/plan/builder.h"

enum { MOST_HAIR_BONES = 8, MOST_TO_AN_ENTRY = 3 };
static const float SHORTEST_SWING = 0.8f; /* radii; shorter hair is too stiff to be seen to lag */

/* Hair on a paired limb goes with that limb. */
static bool carries(const builder *b, const fur_spec *hair, uint32_t index)
{
    const bone *each = &b->out->body.bones[index];
    const limb *in = each->limb == NONE ? NULL : &b->out->body.limbs[each->limb];
    if (in ? in->side != 0 || each->kind != BONE_SEGMENT
           : each->kind != BONE_SPINE && each->kind != BONE_NECK && each->kind != BONE_HEAD)
        return false;
    return fur_is_placed(hair) ? fur_may_grow_on(b->out, hair, index)
                               : each->kind == BONE_HEAD || (each->kind == BONE_NECK && !fur_goes_by_skull(hair));
}

static bool has_hair_bone(const body *of, uint32_t carrier)
{
    for (const bone *each = of->bones; each < of->bones + of->bone_count; each++)
        if (each->is_hair && each->parent == carrier)
            return true;
    return false;
}

/* It is as long as the hair, and its radius is as far as it may lag. */
static void add_bone(builder *b, const fur_spec *hair, uint32_t carrier)
{
    static const float REACH = 0.3f; /* of the hair's length */
    const bone *on = &b->out->body.bones[carrier];
    float length = fur_length(b->out, hair), reach = REACH * hair->swing * length;
    affine frame = {AXIS_X, v3(0, -1, 0), v3(0, 0, -1), on->end};
    const char *name = "Hair1";
    for (uint32_t n = 2; skeleton_find_bone(&b->out->body, name) != NONE; n++)
        name = text_format(b->ctx, "Hair%u", n);
    builder_add_bone(b,
                     (bone){.name = name,
                            .at = hair->from.at,
                            .kind = BONE_FLESH,
                            .is_hair = true,
                            .parent = carrier,
                            .limb = NONE,
                            .start = frame.origin,
                            .end = v3_step(frame.origin, frame.y, length),
                            .frame = frame,
                            .radius = {reach, reach},
                            .end_radius = {reach, reach},
                            .hinge = AXIS_X},
                     b->bone_parts[carrier]);
}

void hair_add_bones(builder *b)
{
    const body *of = &b->out->body;
    uint32_t before = of->bone_count, most = lesser_count(b->spec->budget.bones, before + MOST_HAIR_BONES);
    for (const fur_spec *each = b->spec->fur.items; each < LIST_END(b->spec->fur); each++) {
        if (each->kind != FUR_MANE && each->kind != FUR_HAIR)
            continue;
        bool swings = each->swing > 0 && each->share > 0 && each->length >= SHORTEST_SWING && b->spec->spine.count;
        uint32_t carriers[MOST_BONES], count = 0, served = 0;
        for (uint32_t i = HIPS_BONE; swings && i < before; i++)
            if (carries(b, each, i))
                carriers[count++] = i;
        /* Evenly along them, from the last. */
        for (uint32_t n = 0, wanted = lesser_count(count, MOST_TO_AN_ENTRY); n < wanted; n++) {
            uint32_t carrier = carriers[count - 1 - n * count / wanted];
            if (!has_hair_bone(of, carrier) && of->bone_count < most)
                add_bone(b, each, carrier);
            served += has_hair_bone(of, carrier);
        }
        if (!served && each->swing > 0)
            usage_mark_keys(&each->from, "swing", USAGE_UNNEEDED,
                            "only long hair on a body's midline swings, if budget.bones has room; remove it");
    }
}
