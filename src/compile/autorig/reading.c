/* Finds the head's end of the axis, and gives a role to each branch that is no leg. */
#include "compile/autorig/reading.h"

static const float STOUT = 4.6f, ROUND = 3.4f; /* an axis's length in its radii: a blob's, and a crab's */
static const float UPRIGHT = 0.72f;            /* the sine of the slope of a trunk that stands up */
/* A limb that has this share of the flesh, and is this many of its seat's radii long, is no ear or horn. */
static const float MAJOR_SHARE = 0.012f, MAJOR_LENGTH = 2.6f;
static const float FLAT_WING = 2.7f, FLAT_FIN = 1.7f; /* see branch.flatness */
/* In the trunk's radii, the least length of a wing, an arm and a pincer. */
static const float WING_LENGTH = 2, ARM_LENGTH = 1.05f, PINCER_LENGTH = 1.5f;
static const float LONGEST_FIN = 0.6f; /* of the axis */
static const float RISES = 0.35f;      /* a sine: a lesser branch that climbs more steeply is a horn or a spike */
static const float TAPERS = 0.6f;      /* a tentacle's radius near its tip, over that near its root */
static const float NECK_GIRTH = 0.28f; /* of the trunk's, at least, in a second neck and its head */

static bool is_major(const figure *in, const branch *of)
{
    return of->twin != NONE && branch_stands_out(in, of) && of->volume > MAJOR_SHARE * (float)in->body.count &&
           of->length > MAJOR_LENGTH * strand_at(in->axis, of->seat).radius;
}

/* The axis's way from its first end to its last, weighted toward the trunk. */
static vec3 axis_way(strand axis)
{
    vec3 sum = {0};
    for (uint32_t i = 1; i < axis.count; i++)
        sum = v3_step(sum, v3_sub(axis.items[i].at, axis.items[i - 1].at),
                      square(axis.items[i].radius + axis.items[i - 1].radius));
    return v3_unit(sum);
}

static strand straight_axis(context *ctx, const figure *of, vec3 way)
{
    vec3 middle = strand_thickest(of->axis, 0, strand_length(of->axis)).at;
    float behind = flesh_reach(&of->body, middle, v3_scale(way, -1)), ahead = flesh_reach(&of->body, middle, way);
    strand made = {0};
    for (uint32_t step = 0; (float)step <= behind + ahead; step++) {
        vec3 at = v3_step(middle, way, (float)step - behind);
        strand_add(ctx, &made, at, greater(flesh_depth(&of->body, at), 0.5f), NONE);
    }
    return made;
}

static void find_axis(context *ctx, reading *of, trunk_posture posture)
{
    const figure *in = of->of;
    float length = strand_length(in->axis);
    bool is_level = posture == POSTURE_LEVEL || (posture == POSTURE_UNSAID && of->legs >= 4);
    vec3 headward = v3_step(of->front, of->up, is_level ? 0.2f : 1);
    of->is_stout = length < STOUT * in->girth;
    if (length < ROUND * in->girth)
        of->axis = straight_axis(ctx, in, is_level ? of->front : of->up);
    else if (v3_dot(axis_way(in->axis), headward) < 0)
        of->axis = strand_part(ctx, in->axis, length, 0);
    else
        of->axis = in->axis;
    of->hind = FAR;
    of->fore = 0;
    for (uint32_t i = 0; i < in->branches.count; i++) {
        of->seats[i] = strand_nearest(of->axis, branch_at(&in->branches.items[i], 0).at, true).along;
        if (of->roles[i] == ROLE_LEG) {
            of->hind = lesser(of->hind, of->seats[i]);
            of->fore = greater(of->fore, of->seats[i]);
        }
    }
    if (!of->legs)
        of->hind = of->fore = strand_thickest(of->axis, 0, strand_length(of->axis) / 2).along;
}

static void find_head(reading *of)
{
    const figure *in = of->of;
    float from = of->fore;
    for (uint32_t i = 0; i < in->branches.count; i++)
        if (is_major(in, &in->branches.items[i]) && of->legs < 6)
            from = greater(from, of->seats[i]);
    of->skull =
        skull_find(of->axis, from + (of->legs || from > of->fore ? 0.35f * strand_at(of->axis, from).radius : 0));
}

static bool is_tentacle(const reading *in, const branch *of)
{
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++)
        if (each->clear > 0 && each->fork > of->start + of->length / 2)
            return false;
    return !in->legs && of->length > ARM_LENGTH * in->of->girth &&
           strand_mean_radius(of->path, of->start + 0.65f * of->length, of->start + 0.9f * of->length) <
               TAPERS * strand_mean_radius(of->path, of->start + 0.1f * of->length, of->start + 0.35f * of->length);
}

static bool is_second_head(const reading *in, const branch *of)
{
    vec3 way = v3_unit(branch_span(of));
    return in->legs && in->legs < 6 && of->girth > NECK_GIRTH * in->of->girth &&
           of->length > WING_LENGTH * in->of->girth && v3_dot(way, in->up) > 0 &&
           v3_dot(way, v3_add(in->front, in->up)) > UPRIGHT &&
           strand_thickest(of->path, of->start + 0.6f * of->length, of->start + of->length).radius >
               NECK_GIRTH * in->of->girth;
}

static branch_role role_of(const reading *in, uint32_t index)
{
    const figure *body = in->of;
    const branch *of = &body->branches.items[index];
    float seat = in->seats[index], reach = lesser(of->length, of->clear) / body->girth;
    vec3 way = v3_unit(branch_span(of));
    bool major = is_major(body, of), on_head = seat > in->skull.nape, rises = v3_dot(way, in->up) > RISES;
    if (of->side == 0 || !branch_stands_out(body, of))
        return ROLE_NONE;
    if (in->swims)
        return rises || seat < strand_length(in->axis) / 4 || seat > in->skull.middle + body->girth / 2 ? ROLE_NONE
               : of->length > LONGEST_FIN * strand_length(in->axis)                                     ? ROLE_WING
                                                                                                        : ROLE_FIN;
    if (in->legs >= 6 && of->flatness < FLAT_WING)
        return reach > PINCER_LENGTH && !rises && branch_has_claw(of) &&
                       of->volume > MAJOR_SHARE * (float)body->body.count
                   ? ROLE_PINCER
                   : ROLE_NONE;
    if ((on_head && !major && !(in->is_stout && !in->skull.has_neck && !rises)) ||
        (in->legs && seat < in->hind - body->girth / 2))
        return ROLE_NONE;
    if (of->flatness > FLAT_WING)
        return reach > WING_LENGTH ? ROLE_WING : ROLE_NONE;
    if (is_second_head(in, of))
        return ROLE_HEAD;
    if (reach < ARM_LENGTH || (rises && !major))
        return ROLE_NONE;
    if (is_tentacle(in, of))
        return in->is_stout || in->is_upright ? ROLE_TENTACLE : ROLE_NONE;
    return major || in->legs < 4 || seat > in->fore + body->girth ? ROLE_ARM : ROLE_NONE;
}

static bool has_fins(const reading *of)
{
    for (const branch *each = of->of->branches.items; each < LIST_END(of->of->branches); each++)
        if (each->twin != NONE && branch_stands_out(of->of, each) && each->flatness > FLAT_FIN &&
            v3_dot(branch_span(each), of->up) < RISES * each->length)
            return true;
    return false;
}

/* Twins share the role of the larger. One that has no twin must be large to have any. */
static void find_roles(reading *of)
{
    const branch *all = of->of->branches.items;
    for (uint32_t i = 0; i < of->of->branches.count; i++) {
        uint32_t twin = all[i].twin;
        if (of->roles[i] || (twin != NONE && all[twin].volume > all[i].volume))
            continue;
        if (twin != NONE)
            of->roles[i] = of->roles[twin] = role_of(of, i);
        else if (all[i].length > MAJOR_LENGTH * of->of->girth &&
                 all[i].volume > MAJOR_SHARE * (float)of->of->body.count)
            of->roles[i] = role_of(of, i);
    }
}

reading reading_make(context *ctx, const figure *of, vec3 up, vec3 front, const autorig_hints *hints)
{
    reading made = {of, up, front, .roles = TEMP(ctx, branch_role, of->branches.count),
                    TEMP(ctx, float, of->branches.count)};
    reading_find_legs(&made, hints);
    find_axis(ctx, &made, hints->posture);
    find_head(&made);
    vec3 trunk = strand_way(made.axis, lesser(made.hind, made.skull.nape - of->girth), made.skull.nape);
    if (!made.legs)
        trunk = axis_way(made.axis);
    made.is_upright = hints->posture ? hints->posture == POSTURE_UPRIGHT : made.legs < 4 && v3_dot(trunk, up) > UPRIGHT;
    made.swims = !made.legs && !made.is_upright && has_fins(&made);
    find_roles(&made);
    return made;
}
