#include "compile/paint/lie.h"

static const float FINEST = 2.1f, FACE_FINENESS = 1.45f;

static uint32_t measured_in(const body *of, const course *courses, uint32_t index)
{
    const bone *each = &of->bones[index];
    if (each->kind == BONE_HELPER)
        return courses[each->swing_share > 0 ? each->helps : each->parent].bone;
    bool serves = each->kind == BONE_JAW || each->kind == BONE_TONGUE || each->kind == BONE_GIRDLE ||
                  each->kind == BONE_SOCKET || each->kind == BONE_FLESH;
    return serves ? courses[each->parent].bone : index;
}

static lie lie_in(const course *in, vec3 point)
{
    const vec3 axes[] = {in->frame.x, in->frame.y, in->frame.z}, from = v3_sub(point, in->frame.origin);
    lie made = in->start;
    float steps[3];
    for (uint32_t k = 0; k < 3; k++) {
        steps[k] = made.fineness * v3_dot(from, axes[k]);
        made.parts[k] = v3_step(made.parts[k], axes[k], steps[k]);
    }
    made.along += in->sense * steps[1];
    made.around = in->turn * arc_tangent(fabsf(steps[0]), steps[2]);
    return made;
}

static course course_of(const body *of, const course *courses, uint32_t index, float widest)
{
    const bone *each = &of->bones[index];
    course made = {index, each->frame, .sense = each->limb == NONE ? 1.0f : -1.0f};
    made.frame.origin = each->start;
    if (each->parent != NONE && each->parent != ROOT_BONE)
        made.start = lie_in(&courses[each->parent], each->start);
    /* Patterns run back from the nose. */
    if (each->kind == BONE_HEAD) {
        made.frame.y = each->frame.z;
        made.frame.z = v3_scale(each->frame.y, -1);
    }
    float girth = greater((bone_girth(each) + (each->end_radius.x + each->end_radius.y) / 2) / 2, 1e-3f * widest);
    made.start.fineness = clamp(power(widest / girth, 0.33f), each->kind == BONE_HEAD ? FACE_FINENESS : 1, FINEST);
    /* Columns of plates keep their number down a chain, and narrow with it. */
    const bone *above = each->parent == NONE ? NULL : &of->bones[courses[each->parent].bone];
    bool continues = each->limb != NONE && above && above->limb == each->limb && each->kind != BONE_DIGIT;
    bool in_line = each->limb == NONE || (of->limbs[each->limb].side == 0 && each->kind != BONE_DIGIT);
    made.turn = continues ? courses[each->parent].turn : in_line ? widest : girth * made.start.fineness;
    /* A tail's belly is the trunk's, however its frame came to lie. */
    if (each->limb != NONE && in_line && above) {
        const affine *before = &courses[each->parent].frame;
        vec3 belly = v3_unit_or(v3_cross(before->x, made.frame.y), made.frame.z);
        made.frame.x = v3_unit_or(v3_across(before->x, made.frame.y), made.frame.x);
        made.frame.z = v3_dot(belly, before->z) < 0 ? v3_scale(belly, -1) : belly;
    }
    return made;
}

const course *lie_courses(context *ctx, const body *of)
{
    course *courses = TEMP(ctx, course, of->bone_count);
    float widest = 1e-3f * of->size;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        if (of->bones[b].kind == BONE_SPINE || of->bones[b].kind == BONE_HEAD)
            widest = greater(widest, bone_girth(&of->bones[b]));
    for (uint32_t b = 0; b < of->bone_count; b++) {
        uint32_t other = measured_in(of, courses, b);
        courses[b] = other == b ? course_of(of, courses, b, widest) : courses[other];
    }
    return courses;
}

/* Weights may reach far past a bend, where a bone's own measure says little; so its say falls off with distance. */
static float say_of(const bone *of, vec3 point)
{
    float along = clamp(v3_dot(v3_sub(point, of->start), of->frame.y), 0, bone_length(of));
    float girths = v3_distance(v3_step(of->start, of->frame.y, along), point) / greater(bone_girth(of), 1e-6f);
    return 1 / (1 + square(square(lesser(0.6f * girths, 30))));
}

lie lie_on_skin(const body *of, const course *courses, const weights *bound, vec3 point)
{
    lie sum = {0};
    float says[4] = {0}, total = 0;
    for (uint32_t i = 0; i < 4 && bound->shares[i] > 0; i++)
        total += says[i] = bound->shares[i] * say_of(&of->bones[courses[bound->bones[i]].bone], point);
    for (uint32_t i = 0; i < 4 && says[i] > 0; i++) {
        lie each = lie_in(&courses[bound->bones[i]], point);
        float share = says[i] / total;
        for (uint32_t k = 0; k < 3; k++)
            sum.parts[k] = v3_step(sum.parts[k], each.parts[k], share);
        sum.along += share * each.along;
        sum.around += share * each.around;
        sum.fineness += share * each.fineness;
    }
    sum.fineness = greater(sum.fineness, 1);
    return sum;
}

lie lie_on_membrane(const skin_mark *mark)
{
    vec2 flat = mark->from_wrist;
    return (lie){{v3(flat.x, 0, 0), v3(0, flat.y, 0)}, -flat.y, flat.x, 1};
}
