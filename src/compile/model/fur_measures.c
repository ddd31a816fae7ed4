#include "compile/model/fur_measures.h"

const shape *plan_skull(const plan *of, uint32_t head_bone)
{
    for (const shape *each = of->shapes.all.items; each < LIST_END(of->shapes.all); each++)
        if (each->bone == head_bone)
            return each;
    return of->shapes.all.items;
}

static float skull_radius(const plan *of)
{
    return v3_dot(plan_skull(of, of->body.head_count ? of->body.heads[0].bone : NONE)->radii, v3(1, 1, 1)) / 3;
}

float plan_trunk_radius(const plan *of)
{
    float widest = 0;
    for (const bone *each = of->body.bones; each < of->body.bones + of->body.bone_count; each++)
        if (each->kind == BONE_SPINE)
            widest = greater(widest, bone_girth(each));
    return widest > 0 ? widest : skull_radius(of);
}

float fur_length(const plan *in, const fur_spec *of)
{
    return of->length * (fur_goes_by_skull(of) ? skull_radius(in) : plan_trunk_radius(in));
}
