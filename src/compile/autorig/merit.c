/* Weighs a reading: does the body stand, and is its head at the front? */
#include "compile/autorig/reading.h"

/* What each sign is worth at most. */
static const float STANDS = 1.1f, FURTHER_PAIR = 0.25f, TOPPLES = 1.5f, STANDS_ON_END = 1.1f, SPARE_ARMS = 0.5f,
                   LOW_FINS = 0.3f, TOES = 0.35f, BLUNT_END = 0.35f, FINE_END = 0.3f, HIGH_END = 0.15f, LONG_END = 0.4f,
                   FRONT_LIMBS = 0.4f, BACKWARD = 0.5f, RESTS = 0.7f, FEELERS = 0.4f, REACHES = 0.3f,
                   HIDDEN_LEGS = 0.8f, OFF_THE_FLOOR = 1, IDLE_FLESH = 0.6f;
static const float STEADY = 0.2f;       /* of its height: how far the centre of mass may lie beyond the feet */
static const float TRUNK_THICK = 0.68f; /* of the trunk's radius */
static const float SPRAWL = 0.6f;       /* the sine by which a lizard's legs fall */
static const float FEELER = 1.5f;       /* its least length, in the trunk's radii */
static const float STOUT_ENDS = 0.4f;   /* a stout body's ends say less */
static const float END = 0.17f;         /* of the axis: the parts that are compared */

/* From -1 to 1, by the ratio of two amounts; `plain` is the ratio that leaves no doubt. */
static float lead(float a, float b, float plain)
{
    return clamp(logarithm((a + 1) / (b + 1)) / logarithm(plain), -1, 1);
}

static float stance_merit(const reading *of)
{
    const figure *in = of->of;
    vec3 centre = {0};
    float first = -FAR, last = FAR, floor = FAR, toes = 0, substance = 0, fall = 1;
    for (const medial_ball *each = in->tree.balls.items; each < LIST_END(in->tree.balls); each++)
        centre = v3_step(centre, each->at, each->volume / (float)in->body.count);
    for (uint32_t i = 0; i < in->branches.count; i++) {
        const branch *leg = &in->branches.items[i];
        if (of->roles[i] != ROLE_LEG)
            continue;
        float tip = v3_dot(branch_at(leg, 1).at, of->front), ankle = v3_dot(branch_at(leg, 0.75f).at, of->front);
        first = greater(first, greater(tip, ankle));
        last = lesser(last, lesser(tip, ankle));
        floor = lesser(floor, branch_lowest(leg, of->up));
        substance += branch_substance(in, leg) / (float)of->legs;
        fall = lesser(fall, -v3_dot(v3_unit(branch_span(leg)), of->up));
        toes += clamp(10 * (tip - ankle) / leg->length, -1, 1) / (float)of->legs;
    }
    /* Someone who lies face down touches the floor with hands and toes too. */
    substance *= of->legs < 6 ? smoothstep(SPRAWL / 4, SPRAWL, fall) : 1;
    float ahead = v3_dot(centre, of->front), height = greater(v3_dot(centre, of->up) - floor, 1);
    float overhang = greater(ahead - first, last - ahead) / height - STEADY;
    return substance * (STANDS + FURTHER_PAIR * lesser((float)of->legs / 2 - 1, 2)) -
           TOPPLES * clamp(overhang, 0, of->legs < 6 ? 1 : 0.2f) +
           (of->legs < 6 ? TOES * toes * substance - OFF_THE_FLOOR * clamp((floor - of->floor) / height, 0, 1) : 0);
}

/* It has no role or no twin, or is as thick as a trunk, which it may be if the mirror plane is wrong. */
static bool is_idle(const reading *of, uint32_t index)
{
    const branch *own = &of->of->branches.items[index];
    if (own->side == 0 || !branch_stands_out(of->of, own))
        return false;
    return !of->roles[index] || own->twin == NONE ||
           (of->roles[index] != ROLE_PINCER &&
            branch_at(own, of->roles[index] == ROLE_LEG ? 0.35f : 0.1f).radius > TRUNK_THICK * of->of->girth);
}

static float limbs_merit(const reading *of)
{
    const figure *in = of->of;
    float arms = 0, fins = 0, fall = 0, ahead = 0, idle = 0, reach = 0, length = strand_length(of->axis);
    for (uint32_t i = 0; i < in->branches.count; i++) {
        bool is_fore = of->roles[i] == ROLE_ARM || of->roles[i] == ROLE_PINCER;
        idle += is_idle(of, i) ? in->branches.items[i].volume : 0;
        arms += is_fore ? 1.0f : 0;
        reach += is_fore && of->is_upright ? v3_dot(v3_unit(branch_span(&in->branches.items[i])), of->front) : 0;
        if (of->roles[i] == ROLE_FIN) {
            fins++;
            fall -= v3_dot(v3_unit(branch_span(&in->branches.items[i])), of->up);
        }
        if (of->roles[i] == ROLE_PINCER || (is_fore && of->legs && !of->is_upright) ||
            (of->roles[i] == ROLE_FIN && of->seats[i] > length / 2))
            ahead = FRONT_LIMBS;
    }
    ahead -= IDLE_FLESH * lesser(idle / (0.1f * (float)in->body.count), 2.5f);
    ahead += REACHES * clamp(reach, -1, 1) - (arms > 4 ? SPARE_ARMS : 0);
    if (of->legs)
        return ahead;
    return ahead + (fins > 0 ? LOW_FINS * clamp(3 * fall / fins, -1, 1) : 0) -
           (arms > 2 && !of->is_stout ? SPARE_ARMS : 0) -
           (of->is_upright && !of->is_stout && arms == 0 ? STANDS_ON_END : 0);
}

static float detail_between(const reading *of, float from, float until)
{
    float sum = 0;
    const figure *in = of->of;
    for (const bead *each = of->axis.items; each < LIST_END(of->axis); each++)
        if (each->ball != NONE && each->along >= from && each->along <= until)
            sum += in->tree.balls.items[each->ball].detail;
    return sum;
}

static bool has_feelers(const reading *of)
{
    for (uint32_t i = 0; i < of->of->branches.count; i++) {
        const branch *each = &of->of->branches.items[i];
        if (!of->roles[i] && each->twin != NONE && of->seats[i] > of->skull.nape &&
            lesser(each->length, each->clear) > FEELER * of->of->girth)
            return true;
    }
    return false;
}

/* A head is blunter than a tail, is held higher, and has more of the artist's vertices. But a spider's abdomen is
 * blunter still, and lies further from the legs. */
static float ends_merit(const reading *of)
{
    float length = strand_length(of->axis), end = END * length;
    vec3 span = v3_sub(strand_at(of->axis, length - end / 2).at, strand_at(of->axis, end / 2).at);
    float merit = FINE_END * lead(detail_between(of, length - end, length), detail_between(of, 0, end), 3);
    if (of->legs >= 6)
        return merit + LONG_END * lead(of->hind, length - of->fore, 1.5f) + (has_feelers(of) ? FEELERS : 0);
    merit += BLUNT_END *
             lead(strand_mean_radius(of->axis, length - end, length), strand_mean_radius(of->axis, 0, end), 1.8f);
    vec3 trunk = strand_way(of->axis, of->hind, of->skull.middle);
    return merit + HIGH_END * clamp(4 * v3_dot(span, of->up) / greater(length, 1), -1, 1) -
           BACKWARD * clamp(-2 * v3_dot(trunk, of->front), 0, 1);
}

float reading_merit(const reading *of)
{
    return (of->legs ? stance_merit(of) : greater(RESTS * of->footing, of->hides_legs ? HIDDEN_LEGS : 0)) +
           limbs_merit(of) + (of->is_stout && of->legs < 6 ? STOUT_ENDS : 1) * ends_merit(of);
}
