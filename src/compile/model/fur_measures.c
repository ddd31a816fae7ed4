#include "compile/model/fur_measures.h"

#include "base/text.h"

static const float STOUTEST = 0.25f; /* body sizes: a ball of a body would else have tufts a third of its height */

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
    return of->length *
           (fur_goes_by_skull(of) ? skull_radius(in) : lesser(plan_trunk_radius(in), STOUTEST * in->body.size));
}

/* With or without its side, the number of its split, and a second limb's or head's prefix. */
static bool is_named(const plan *in, uint32_t b, const char *name)
{
    const bone *each = &in->body.bones[b];
    const char *found = strstr(each->name, name);
    if (found) {
        size_t before = (size_t)(found - each->name);
        const char *after = found + strlen(name);
        bool sided = (before == strlen("Left") && text_starts_with(each->name, "Left")) ||
                     (before == strlen("Right") && text_starts_with(each->name, "Right"));
        if ((!before || sided || each->limb != NONE) && !after[strspn(after, "0123456789")])
            return true;
    }
    for (const shape *made = in->shapes.all.items; made < LIST_END(in->shapes.all); made++)
        if (made->bone == b && text_equal(made->name, name))
            return true;
    return each->limb != NONE && text_equal(in->body.limbs[each->limb].name, name);
}

bool fur_may_grow_on(const plan *in, const fur_spec *of, uint32_t b)
{
    uint32_t l = in->body.bones[b].limb;
    if (of->limb && (l == NONE || !text_equal(in->body.limbs[l].name, of->limb)))
        return false;
    for (uint32_t i = 0; i < of->parts.count; i++)
        if (is_named(in, b, of->parts.items[i]))
            return true;
    return !of->parts.count;
}
