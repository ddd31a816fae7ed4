/* Gives a role to each branch that is no leg. */
#include "compile/autorig/reading.h"

static const float LEAST_ARM = 0.002f, LEAST_FIN = 0.004f, LEAST_PINCER = 0.01f; /* shares of the flesh */
static const float FLAT_FIN = 1.7f;                                              /* see branch.flatness */
/* In the trunk's radii, the least length of a wing, an arm and a pincer, and a pincer's least radius. */
static const float WING_LENGTH = 1.35f, ARM_LENGTH = 1.05f, PINCER_LENGTH = 1.5f, PINCER_GIRTH = 0.14f;
static const float MANDIBLE = 3.2f; /* the same: what is shorter, and grows on the head, is none */
/* Of the axis: a main fin's length, beyond which it is a wing; where fins are seated; and where tentacles are. */
static const float SHORTEST_FIN = 0.07f, LONGEST_FIN = 0.6f, FIRST_FIN = 0.25f, LAST_FIN = 0.9f, LOW_SEAT = 0.6f;
static const float RISES = 0.35f;  /* a sine: a lesser branch that climbs more steeply is a horn or a spike */
static const float TAPERS = 0.66f; /* a tentacle's radius near its tip, over that near its root */
/* A second head is this share of the flesh, this thick, and seated this near the forelegs, in the trunk's radii. */
static const float HEAD_SHARE = 0.03f, NECK_GIRTH = 0.18f, NECK_SEAT = 1.8f;
static const float TWIN_CLEAR =
    0.2f;                       /* of its own: with a twin that stands clear by less, it is a corner of something */
static const float TALL = 3.6f; /* its shoulders' height in its radii, at least, if it has legs that do not show */

static bool is_tentacle(const reading *in, const branch *of)
{
    return !in->legs && !branch_fingers(of) && lesser(of->length, of->clear) > ARM_LENGTH * in->of->girth &&
           of->volume > LEAST_ARM * (float)in->of->body.count &&
           strand_mean_radius(of->path, of->start + 0.65f * of->length, of->start + 0.9f * of->length) <
               TAPERS * strand_mean_radius(of->path, of->start + 0.1f * of->length, of->start + 0.35f * of->length);
}

static bool is_second_head(const reading *in, uint32_t index)
{
    const branch *of = &in->of->branches.items[index];
    float girth = in->of->girth;
    return in->legs == 4 && of->volume > HEAD_SHARE * (float)in->of->body.count && of->length > MAJOR_LENGTH * girth &&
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
static bool is_pincer(const reading *in, const branch *of, float seat)
{
    const figure *body = in->of;
    vec3 way = v3_unit(branch_span(of));
    float reach = lesser(of->length, of->clear) / body->girth;
    bool is_thick = of->volume > LEAST_PINCER * (float)body->body.count ||
                    (of->girth > PINCER_GIRTH * body->girth && reach > 2 * PINCER_LENGTH);
    bool may_be_mandible = seat > in->skull.nape && !in->is_straightened;
    return reach > (may_be_mandible ? MANDIBLE : PINCER_LENGTH) && is_thick && v3_dot(way, in->up) < RISES &&
           v3_dot(way, in->front) > 0 && branch_has_claw(of);
}

static bool is_arm(const reading *in, uint32_t index)
{
    const figure *body = in->of;
    const branch *of = &body->branches.items[index];
    float rise = v3_dot(v3_unit(branch_span(of)), in->up), share = of->volume / (float)body->body.count;
    float steepest = in->legs ? 1 : UPRIGHT_SLOPE;
    bool may_rise = share > MAJOR_SHARE || (in->is_stout && !in->legs && in->seats[index] < in->skull.nape);
    return lesser(of->length, of->clear) > ARM_LENGTH * body->girth && share > LEAST_ARM &&
           rise < (may_rise ? steepest : RISES) && (in->is_upright || !is_tentacle(in, of)) &&
           (branch_is_major(body, of) || in->legs < 4 || (in->seats[index] > in->fore + body->girth && rise < 0));
}

/* A heap has no neck for its arms to be below. */
static bool is_on_head(const reading *in, uint32_t index)
{
    const branch *of = &in->of->branches.items[index];
    bool may_be_low_arm = in->is_stout && !in->skull.has_neck && v3_dot(v3_unit(branch_span(of)), in->up) < RISES;
    float nape = in->skull.nape - strand_at(in->outline, in->skull.middle).radius / 2;
    return (in->seats[index] > nape && !branch_is_major(in->of, of) && !may_be_low_arm) ||
           reading_is_past_neck(in, index);
}

/* One that peeps from under a robe, or a penguin's. */
static bool is_bare_foot(const reading *of, uint32_t index)
{
    const branch *own = &of->of->branches.items[index];
    vec3 toe = strand_end(own->path).at;
    return !of->legs && of->is_upright && branch_is_long(of->of, own, ARM_LENGTH / 2) &&
           branch_lowest(own, of->up) < of->floor + 1 && fabsf(toe.x) < of->of->girth &&
           v3_dot(v3_unit(branch_span(own)), of->front) > UPRIGHT_SLOPE;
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
        return is_pincer(in, of, seat) ? ROLE_PINCER : ROLE_NONE;
    bool sits = in->is_upright && (in->is_stout || in->footing > SITS);
    if (sits && seat < lesser(in->skull.nape, LOW_SEAT * strand_length(in->axis)) && of->flatness < FLAT_WING &&
        is_tentacle(in, of))
        return ROLE_TENTACLE;
    if (in->swims || is_on_head(in, index) || is_bare_foot(in, index) ||
        (in->legs && seat < in->hind - body->girth / 2))
        return ROLE_NONE;
    if (of->flatness > FLAT_WING && !(in->is_upright && branch_holds_prop(body, of)))
        return lesser(of->length, of->clear) > WING_LENGTH * body->girth ? ROLE_WING : ROLE_NONE;
    return is_second_head(in, index) ? ROLE_HEAD : is_arm(in, index) ? ROLE_ARM : ROLE_NONE;
}

bool reading_has_fins(const reading *of)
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
static void choose_others(reading *of)
{
    const branch *all = of->of->branches.items;
    for (uint32_t i = 0; i < of->of->branches.count; i++) {
        uint32_t twin = all[i].twin;
        if (of->roles[i] || (twin != NONE && all[twin].volume > all[i].volume))
            continue;
        if (twin != NONE)
            of->roles[i] = of->roles[twin] = all[twin].clear > TWIN_CLEAR * all[i].clear ? role_of(of, i) : ROLE_NONE;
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
        if (!of->roles[i] && is_bare_foot(of, i))
            return true;
    }
    return false;
}

void reading_choose_roles(reading *of, const autorig_hints *hints)
{
    choose_others(of);
    if (!of->legs && of->is_upright && !hints->knows_legs)
        find_sitting_legs(of);
    of->hides_legs = hides_legs(of, hints);
}
