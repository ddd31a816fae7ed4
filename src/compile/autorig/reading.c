/* Finds the floor, the head's end of the axis and the trunk's posture. */
#include "compile/autorig/reading.h"

static const float STOUT = 3.8f, ROUND = 3.4f; /* an axis's length in its radii: a blob's, and a crab's */
static const float TRUNK = 2.8f; /* radii from the hips, over which its slope is taken; a long neck may follow */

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
    float behind = flesh_last(&of->body, middle, v3_scale(way, -1)), ahead = flesh_last(&of->body, middle, way);
    strand made = {0};
    for (uint32_t step = 0; (float)step <= behind + ahead; step++) {
        vec3 at = v3_step(middle, way, (float)step - behind);
        strand_add(ctx, &made, at, greater(flesh_depth(&of->body, at), 0.5f), NONE);
    }
    return made;
}

/* Without its tail and its horns, it is hardly longer than it is thick. */
static bool is_stout(const figure *of)
{
    float girth = strand_thickest(of->outline, 0, FAR).radius, length = 0;
    for (uint32_t i = 1; i < of->outline.count; i++)
        length += of->outline.items[i].radius > girth / 3 ? of->outline.items[1].along : 0;
    return length < STOUT * girth;
}

static void find_footing(reading *of)
{
    enum { LAYERS = 3 };
    const flesh *body = &of->of->body;
    float area = 0;
    of->floor = FAR;
    for (uint32_t i = 0; i < body->count; i++)
        of->floor = lesser(of->floor, v3_dot(body->at[i], of->up));
    for (uint32_t i = 0; i < body->count; i++)
        area += v3_dot(body->at[i], of->up) < of->floor + LAYERS - 0.5f ? 1.0f / LAYERS : 0;
    of->footing = lesser(area / (PI * square(of->of->girth)), 1);
}

static void find_axis(context *ctx, reading *of, trunk_posture posture)
{
    const figure *in = of->of;
    float length = strand_length(in->axis);
    bool is_level = posture == POSTURE_LEVEL || (posture == POSTURE_UNSAID && of->legs >= 4);
    vec3 headward = v3_step(of->front, of->up, is_level ? 0.2f : 1);
    of->is_stout = is_stout(in);
    bool is_heap = of->is_stout && !of->legs && !is_level && of->footing > SITS;
    of->axis = in->axis;
    of->outline = in->outline;
    of->is_straightened = (length < ROUND * in->girth && of->legs != 2) || is_heap;
    if (of->is_straightened) {
        of->outline = of->axis = straight_axis(ctx, in, is_level ? of->front : of->up);
        if (is_heap)
            of->outline = figure_outline(ctx, in, of->axis, NONE);
    } else if (v3_dot(axis_way(in->axis), headward) < 0) {
        of->axis = strand_part(ctx, in->axis, length, 0);
        of->outline.count = of->outline.capacity = 0;
        for (uint32_t i = in->outline.count; i--;) {
            bead each = in->outline.items[i];
            *PUSH(ctx, of->outline) = (bead){each.at, each.radius, length - each.along, NONE};
        }
    }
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

reading reading_make(context *ctx, const figure *of, vec3 up, vec3 front, const autorig_hints *hints)
{
    reading made = {of, up, front, .roles = TEMP(ctx, branch_role, of->branches.count),
                    TEMP(ctx, float, of->branches.count)};
    find_footing(&made);
    reading_choose_legs(&made, hints);
    find_axis(ctx, &made, hints->posture);
    vec3 trunk = axis_way(made.axis);
    made.swims =
        !made.legs && v3_dot(trunk, up) < UPRIGHT_SLOPE && hints->posture != POSTURE_UPRIGHT && reading_has_fins(&made);
    reading_choose_head(&made);
    if (made.legs)
        trunk = strand_way(made.axis, lesser(made.hind, made.skull.nape - of->girth),
                           lesser(mix(made.hind, made.skull.nape, 0.75f), made.hind + TRUNK * of->girth));
    made.is_upright =
        hints->posture ? hints->posture == POSTURE_UPRIGHT : made.legs < 4 && v3_dot(trunk, up) > UPRIGHT_SLOPE;
    if (made.is_upright && made.legs)
        reading_shorten_neck(&made);
    reading_choose_roles(&made, hints);
    return made;
}
