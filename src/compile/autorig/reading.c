/* Finds the head's end of the axis, and gives a role to each branch that is no leg. */
#include "compile/autorig/reading.h"

static const float STOUT = 3.8f, ROUND = 3.4f; /* an axis's length in its radii: a blob's, and a crab's */
static const float TALL = 3.6f;     /* its shoulders' height in its radii, at least, if it has legs that do not show */
static const float TRUNK = 2.8f;    /* radii from the hips, over which its slope is taken; a long neck may follow */
static const float SITS = 0.6f;     /* see reading.footing */
static const float UPRIGHT = 0.72f; /* the sine of the slope of a trunk that stands up */
/* A limb that has this share of the flesh, and is this many of the trunk's radii long, is no ear or horn. */
static const float MAJOR_SHARE = 0.02f, MAJOR_LENGTH = 2.2f, STUBBY_LENGTH = 1.7f;
static const float LEAST_ARM = 0.002f, LEAST_FIN = 0.004f, LEAST_PINCER = 0.01f; /* shares of the flesh */
static const float FLAT_WING = 2.7f, FLAT_FIN = 1.7f;                            /* see branch.flatness */
/* In the trunk's radii, the least length of a wing, an arm and a pincer. */
static const float WING_LENGTH = 2, ARM_LENGTH = 1.05f, PINCER_LENGTH = 1.5f;
static const float PINCER_GIRTH = 0.14f; /* the same, for its radius */
static const float SHORTEST_FIN = 0.07f, LONGEST_FIN = 0.6f, FIRST_FIN = 0.25f,
                   LAST_FIN = 0.9f;    /* of the axis: two lengths, and two places */
static const float RISES = 0.35f;      /* a sine: a lesser branch that climbs more steeply is a horn or a spike */
static const float TAPERS = 0.66f;     /* a tentacle's radius near its tip, over that near its root */
static const float PAST_LIMBS = 0.35f; /* radii from the last limb to the head, at least */
static const float GILLS = 0.74f;      /* of a fish's length, from its tail */
/* A second head is this share of the flesh, this thick, and seated this near the forelegs, in the trunk's radii. */
static const float HEAD_SHARE = 0.03f, NECK_GIRTH = 0.18f, NECK_SEAT = 1.8f;
/* Of the radius at the shoulders: where the body is thinner, it is a neck. A centaur's arms lie past such a place, and
 * fall by this sine. */
static const float NECK_WIDTH = 0.72f, HANGS = 0.2f;

static bool is_long(const figure *in, const branch *of, float radii)
{
    return of->twin != NONE && branch_stands_out(in, of) && lesser(of->length, of->clear) > radii * in->girth;
}

static uint32_t finger_count(const branch *of)
{
    uint32_t count = 0;
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++)
        count += each->clear > 0 && each->fork > of->start + of->length / 2;
    return count;
}

/* Twice the bulk makes up for some length, and a hand for half of the bulk. */
static bool is_major(const figure *in, const branch *of)
{
    float bulk = of->volume / (MAJOR_SHARE * (float)in->body.count);
    return bulk > (finger_count(of) > 1 ? 0.5f : 1) && is_long(in, of, bulk > 2 ? STUBBY_LENGTH : MAJOR_LENGTH);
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

/* Horns and tusks may be as large as arms, but a neck lies between them and the forelimbs. */
static bool is_past_neck(const reading *of, uint32_t index)
{
    const figure *in = of->of;
    const branch *own = &in->branches.items[index];
    float seat = of->seats[index], shoulders = of->legs >= 4 ? of->fore : -1;
    for (uint32_t i = 0; i < in->branches.count; i++)
        if (of->roles[i] != ROLE_LEG && is_long(in, &in->branches.items[i], MAJOR_LENGTH) &&
            of->seats[i] < seat - in->girth && of->seats[i] > of->hind)
            shoulders = greater(shoulders, of->seats[i]);
    if (shoulders < 0 || (of->legs >= 4 && is_major(in, own) && -v3_dot(v3_unit(branch_span(own)), of->up) > HANGS))
        return false;
    float chest = strand_thickest(of->outline, shoulders - in->girth, shoulders).radius;
    for (const bead *each = of->outline.items; each < LIST_END(of->outline); each++)
        if (each->along > shoulders && each->along < seat - each->radius / 2 && each->radius < NECK_WIDTH * chest)
            return true;
    return false;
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
        if (is_major(in, &in->branches.items[i]) && of->legs < 6 && !is_past_neck(of, i))
            from = greater(from, limb_level(of, i));
    if (of->legs || from > of->fore)
        from += PAST_LIMBS * strand_at(of->axis, from).radius;
    from = of->swims ? GILLS * strand_length(of->axis) : from;
    of->skull = skull_find(of->outline, from, jaw_seat(of, from));
}

static bool is_tentacle(const reading *in, const branch *of)
{
    return !in->legs && !finger_count(of) && lesser(of->length, of->clear) > ARM_LENGTH * in->of->girth &&
           of->volume > LEAST_ARM * (float)in->of->body.count &&
           strand_mean_radius(of->path, of->start + 0.65f * of->length, of->start + 0.9f * of->length) <
               TAPERS * strand_mean_radius(of->path, of->start + 0.1f * of->length, of->start + 0.35f * of->length);
}

static bool is_second_head(const reading *in, uint32_t index)
{
    const branch *of = &in->of->branches.items[index];
    float girth = in->of->girth;
    return in->legs == 4 && of->volume > HEAD_SHARE * (float)in->of->body.count && of->length > WING_LENGTH * girth &&
           fabsf(in->seats[index] - in->fore) < NECK_SEAT * girth && v3_dot(branch_span(of), in->up) > 0 &&
           strand_thickest(of->path, of->start + of->length / 2, FAR).radius > NECK_GIRTH * girth;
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

/* On a body with six legs or more, whatever else is round and has no claw is a feeler or a fang. */
static bool is_pincer(const reading *in, const branch *of)
{
    const figure *body = in->of;
    vec3 way = v3_unit(branch_span(of));
    float reach = lesser(of->length, of->clear) / body->girth;
    bool is_thick = of->volume > LEAST_PINCER * (float)body->body.count ||
                    (of->girth > PINCER_GIRTH * body->girth && reach > 2 * PINCER_LENGTH);
    return reach > PINCER_LENGTH && is_thick && v3_dot(way, in->up) < RISES && v3_dot(way, in->front) > 0 &&
           branch_has_claw(of);
}

static bool is_arm(const reading *in, uint32_t index)
{
    const figure *body = in->of;
    const branch *of = &body->branches.items[index];
    float rise = v3_dot(v3_unit(branch_span(of)), in->up), share = of->volume / (float)body->body.count;
    bool may_rise = share > MAJOR_SHARE || (in->is_stout && !in->legs && in->seats[index] < in->skull.nape);
    return lesser(of->length, of->clear) > ARM_LENGTH * body->girth && share > LEAST_ARM &&
           rise < (!may_rise  ? RISES
                   : in->legs ? 1
                              : UPRIGHT) &&
           (in->is_upright || !is_tentacle(in, of)) &&
           (is_major(body, of) || in->legs < 4 || in->seats[index] > in->fore + body->girth);
}

/* A heap has no neck for its arms to be below. */
static bool is_on_head(const reading *in, uint32_t index)
{
    const branch *of = &in->of->branches.items[index];
    bool may_be_low_arm = in->is_stout && !in->skull.has_neck && v3_dot(v3_unit(branch_span(of)), in->up) < RISES;
    float nape = in->skull.nape - strand_at(in->outline, in->skull.middle).radius / 2;
    return (in->seats[index] > nape && !is_major(in->of, of) && !may_be_low_arm) || is_past_neck(in, index);
}

static branch_role role_of(const reading *in, uint32_t index)
{
    const figure *body = in->of;
    const branch *of = &body->branches.items[index];
    float seat = in->seats[index];
    if (of->side == 0 || !branch_stands_out(body, of))
        return ROLE_NONE;
    if (in->swims && is_fin(in, index))
        return of->length > LONGEST_FIN * strand_length(in->axis) ? ROLE_WING : ROLE_FIN;
    if (in->legs >= 6 && of->flatness < FLAT_WING)
        return is_pincer(in, of) ? ROLE_PINCER : ROLE_NONE;
    bool sits = in->is_upright && (in->is_stout || in->footing > SITS);
    if (sits && seat < in->skull.nape && of->flatness < FLAT_WING && is_tentacle(in, of))
        return ROLE_TENTACLE;
    if (in->swims || is_on_head(in, index) || (in->legs && seat < in->hind - body->girth / 2))
        return ROLE_NONE;
    if (of->flatness > FLAT_WING && !(in->is_upright && branch_holds_prop(body, of)))
        return lesser(of->length, of->clear) > WING_LENGTH * body->girth ? ROLE_WING : ROLE_NONE;
    return is_second_head(in, index) ? ROLE_HEAD : is_arm(in, index) ? ROLE_ARM : ROLE_NONE;
}

static bool has_fins(const reading *of)
{
    const figure *in = of->of;
    for (uint32_t i = 0; i < in->branches.count; i++)
        if (is_fin(of, i) && in->branches.items[i].length > SHORTEST_FIN * strand_length(of->axis) &&
            in->branches.items[i].flatness > FLAT_FIN &&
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

/* Of two pairs of arms, one that lies on the floor is the legs of something that sits. */
static void find_sitting_legs(reading *of)
{
    const branch *all = of->of->branches.items;
    uint32_t lowest = NONE, arms = 0;
    for (uint32_t i = 0; i < of->of->branches.count; i++)
        if (of->roles[i] == ROLE_ARM && all[i].twin != NONE) {
            arms++;
            lowest = lowest == NONE || of->seats[i] < of->seats[lowest] ? i : lowest;
        }
    if (arms < 4 || branch_lowest(all + lowest, of->up) > of->floor + of->of->girth / 2)
        return;
    of->roles[lowest] = of->roles[all[lowest].twin] = ROLE_LEG;
    of->legs = 2;
    of->hind = of->fore = of->seats[lowest];
}

/* What stands tall and straight under a pair of arms is more often a person than a snake. */
static bool hides_legs(const reading *of, const autorig_hints *hints)
{
    if (of->legs || !of->is_upright || hints->knows_legs)
        return !of->legs && of->is_upright && hints->knows_legs && hints->legs == 2;
    for (uint32_t i = 0; i < of->of->branches.count; i++) {
        vec3 trunk = v3_sub(strand_at(of->axis, of->seats[i]).at, of->axis.items[0].at);
        float height = v3_dot(strand_at(of->axis, of->seats[i]).at, of->up) - of->floor;
        if (of->roles[i] == ROLE_ARM && height > TALL * strand_thickest(of->outline, 0, of->seats[i]).radius &&
            v3_length(v3_across(trunk, of->up)) < height / 3)
            return true;
    }
    return false;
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
                           lesser(mix(made.hind, made.skull.nape, 0.75f), made.hind + TRUNK * of->girth));
    made.is_upright = hints->posture ? hints->posture == POSTURE_UPRIGHT : made.legs < 4 && v3_dot(trunk, up) > UPRIGHT;
    find_roles(&made);
    if (!made.legs && made.is_upright && !hints->knows_legs)
        find_sitting_legs(&made);
    made.hides_legs = hides_legs(&made, hints);
    return made;
}
