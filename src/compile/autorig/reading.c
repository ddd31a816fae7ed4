/* Finds the head's end of the axis, and gives a role to each branch that is no leg. */
#include "compile/autorig/reading.h"

static const float STOUT = 3.8f, ROUND = 3.4f; /* an axis's length in its radii: a blob's, and a crab's */
static const float SITS = 0.6f;                /* see reading.footing */
static const float UPRIGHT = 0.72f;            /* the sine of the slope of a trunk that stands up */
/* A limb that has this share of the flesh, and is this many of the trunk's radii long, is no ear or horn. */
static const float MAJOR_SHARE = 0.02f, MAJOR_LENGTH = 2.2f;
static const float LEAST_ARM = 0.002f, LEAST_FIN = 0.004f, LEAST_PINCER = 0.01f; /* shares of the flesh */
static const float FLAT_WING = 2.7f, FLAT_FIN = 1.7f;                            /* see branch.flatness */
/* In the trunk's radii, the least length of a wing, an arm and a pincer. */
static const float WING_LENGTH = 2, ARM_LENGTH = 1.05f, PINCER_LENGTH = 1.5f;
static const float LONGEST_FIN = 0.6f, FIRST_FIN = 0.25f, LAST_FIN = 0.9f; /* of the axis: a length, and two places */
static const float RISES = 0.35f;      /* a sine: a lesser branch that climbs more steeply is a horn or a spike */
static const float TAPERS = 0.6f;      /* a tentacle's radius near its tip, over that near its root */
static const float PAST_LIMBS = 0.35f; /* radii from the last limb to the head, at least */
static const float GILLS = 0.74f;      /* of a fish's length, from its tail */
static const float NECK_GIRTH = 0.28f; /* of the trunk's, at least, in a second neck and its head */

static bool is_major(const figure *in, const branch *of)
{
    return of->twin != NONE && branch_stands_out(in, of) && of->volume > MAJOR_SHARE * (float)in->body.count &&
           of->length > MAJOR_LENGTH * in->girth;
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

/* To the last of the flesh that way, past any mouth. */
static float last_flesh(const flesh *body, vec3 from, vec3 way)
{
    float last = 0;
    for (uint32_t step = 0; (float)step < last + body->size / 6; step++)
        last = flesh_cell(body, v3_step(from, way, (float)step)) == NONE ? last : (float)step;
    return last;
}

static strand straight_axis(context *ctx, const figure *of, vec3 way)
{
    vec3 middle = strand_thickest(of->axis, 0, strand_length(of->axis)).at;
    float behind = last_flesh(&of->body, middle, v3_scale(way, -1)), ahead = last_flesh(&of->body, middle, way);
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
            of->outline = figure_outline(ctx, in, of->axis);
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

/* An open mouth thins the head, which would then seem to start at the snout; but its jaw shows where it is. */
static float jaw_seat(const reading *of, float from)
{
    const figure *in = of->of;
    vec3 snout = strand_end(of->axis).at;
    float seat = FAR;
    for (uint32_t i = 0; i < in->branches.count; i++) {
        const branch *each = &in->branches.items[i];
        bead root = strand_at(of->axis, of->seats[i]);
        vec3 span = branch_span(each), upper = v3_sub(snout, root.at);
        if (each->side == 0 && root.along > from && branch_stands_out(in, each) && each->girth > root.radius / 5 &&
            v3_dot(span, of->front) > greater(v3_dot(upper, of->front), each->length) / 2 &&
            v3_dot(v3_sub(strand_end(each->path).at, snout), of->up) < 0)
            seat = lesser(seat, root.along + root.radius);
    }
    return seat;
}

/* In a fat body, the way from an arm runs down to the belly before it meets the axis. */
static float limb_level(const reading *of, uint32_t index)
{
    const branch *own = &of->of->branches.items[index];
    float level = strand_nearest(of->axis, strand_at(own->path, own->start + of->of->girth / 2).at, false).along;
    return own->flatness > FLAT_WING ? of->seats[index]
                                     : clamp(level, of->seats[index], of->seats[index] + of->of->girth);
}

/* A heap that narrows nowhere has its head in its upper half. */
static skull_span heap_head(strand outline)
{
    float girth = strand_thickest(outline, 0, FAR).radius, top = strand_length(outline);
    while (top > 1 && strand_at(outline, top).radius < girth / 3)
        top -= 1;
    skull_span found = skull_find(outline, top / 3, FAR);
    return found.has_neck && found.middle < top ? found : (skull_span){0.5f * top, 0.7f * top, top};
}

static void find_head(reading *of)
{
    const figure *in = of->of;
    if (of->is_straightened && !of->legs) {
        of->skull = heap_head(of->outline);
        return;
    }
    float from = of->fore;
    for (uint32_t i = 0; i < in->branches.count; i++)
        if (is_major(in, &in->branches.items[i]) && of->legs < 6)
            from = greater(from, limb_level(of, i));
    if (of->legs || from > of->fore)
        from += PAST_LIMBS * strand_at(of->axis, from).radius;
    from = of->swims ? GILLS * strand_length(of->axis) : from;
    of->skull = skull_find(of->outline, from, jaw_seat(of, from));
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

/* Not a spike on the back, a lip, or a lobe of the tail. */
static bool is_fin(const reading *in, uint32_t index)
{
    const branch *of = &in->of->branches.items[index];
    vec3 way = v3_unit(branch_span(of));
    float place_along = in->seats[index] / strand_length(in->axis);
    return of->twin != NONE && branch_stands_out(in->of, of) && place_along > FIRST_FIN && place_along < LAST_FIN &&
           v3_dot(way, in->front) < RISES && v3_dot(way, in->up) < (of->flatness > FLAT_FIN ? RISES : -RISES / 3);
}

static branch_role role_of(const reading *in, uint32_t index)
{
    const figure *body = in->of;
    const branch *of = &body->branches.items[index];
    float seat = in->seats[index], reach = lesser(of->length, of->clear) / body->girth;
    vec3 way = v3_unit(branch_span(of));
    bool major = is_major(body, of),
         on_head = seat > in->skull.nape - strand_at(in->outline, in->skull.middle).radius / 2,
         rises = v3_dot(way, in->up) > RISES;
    if (of->side == 0 || !branch_stands_out(body, of))
        return ROLE_NONE;
    if (in->swims)
        return !is_fin(in, index)                                   ? ROLE_NONE
               : of->length > LONGEST_FIN * strand_length(in->axis) ? ROLE_WING
                                                                    : ROLE_FIN;
    if (in->legs >= 6 && of->flatness < FLAT_WING)
        return reach > PINCER_LENGTH && !rises && v3_dot(way, in->front) > 0 && branch_has_claw(of) &&
                       (of->volume > LEAST_PINCER * (float)body->body.count ||
                        (of->girth > body->girth / 7 && reach > 2 * PINCER_LENGTH))
                   ? ROLE_PINCER
                   : ROLE_NONE;
    if ((on_head && !major && !(in->is_stout && !in->skull.has_neck && !rises)) ||
        (in->legs && seat < in->hind - body->girth / 2))
        return ROLE_NONE;
    if (of->flatness > FLAT_WING && !(in->is_upright && branch_holds_prop(body, of)))
        return reach > WING_LENGTH ? ROLE_WING : ROLE_NONE;
    if (is_second_head(in, of))
        return ROLE_HEAD;
    if (reach < ARM_LENGTH || of->volume < LEAST_ARM * (float)body->body.count ||
        (rises && !major && !(in->is_stout && seat < in->skull.nape && !in->legs)))
        return ROLE_NONE;
    if (is_tentacle(in, of))
        return in->is_stout || in->is_upright ? ROLE_TENTACLE : ROLE_NONE;
    return major || in->legs < 4 || seat > in->fore + body->girth ? ROLE_ARM : ROLE_NONE;
}

static bool has_fins(const reading *of)
{
    const figure *in = of->of;
    for (uint32_t i = 0; i < in->branches.count; i++)
        if (is_fin(of, i) && in->branches.items[i].flatness > FLAT_FIN &&
            in->branches.items[i].volume > LEAST_FIN * (float)in->body.count)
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
        else if (all[i].length > MAJOR_LENGTH * of->of->girth && fabsf(branch_at(all + i, 0.5f).at.x) > of->of->girth &&
                 all[i].volume > MAJOR_SHARE * (float)of->of->body.count)
            of->roles[i] = role_of(of, i);
    }
}

reading reading_make(context *ctx, const figure *of, vec3 up, vec3 front, const autorig_hints *hints)
{
    reading made = {of, up, front, .roles = TEMP(ctx, branch_role, of->branches.count),
                    TEMP(ctx, float, of->branches.count)};
    find_footing(&made);
    reading_choose_legs(&made, hints);
    find_axis(ctx, &made, hints->posture);
    vec3 trunk = axis_way(made.axis);
    made.swims = !made.legs && v3_dot(trunk, up) < UPRIGHT && hints->posture != POSTURE_UPRIGHT && has_fins(&made);
    find_head(&made);
    if (made.legs)
        trunk = strand_way(made.axis, lesser(made.hind, made.skull.nape - of->girth),
                           mix(made.hind, made.skull.nape, 0.75f));
    made.is_upright = hints->posture ? hints->posture == POSTURE_UPRIGHT : made.legs < 4 && v3_dot(trunk, up) > UPRIGHT;
    find_roles(&made);
    return made;
}
