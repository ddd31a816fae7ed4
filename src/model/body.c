#include "model/body.h"

#include "base/text.h"

uint32_t body_find_bone(const body *from, const char *name)
{
    for (uint32_t i = 0; i < from->bone_count; i++)
        if (text_equal(from->bones[i].name, name))
            return i;
    return NONE;
}

bool body_descends(const body *from, uint32_t lower, uint32_t upper)
{
    while (lower != NONE && lower > upper)
        lower = from->bones[lower].parent;
    return lower == upper;
}

bool limb_has_mode(const limb *of, const char *mode)
{
    for (uint32_t i = 0; i < of->mode_count; i++)
        if (text_equal(of->modes[i], mode))
            return true;
    return false;
}

quat bone_rotation(const bone *of)
{
    if (of->kind == BONE_ROOT)
        return NO_TURN;
    vec3 along = of->frame.y, hinge = v3_unit_or(v3_across(of->hinge, along), of->frame.x);
    return quat_from_axes(hinge, along, v3_cross(hinge, along));
}
