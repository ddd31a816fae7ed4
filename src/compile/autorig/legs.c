/* Tells which branches are legs. */
#include "compile/autorig/reading.h"

/* In the trunk's radii, and as a share of its own length: how far a limb stands clear at least. */
static const float LEAST_CLEAR = 0.3f, UNWEBBED = 0.4f, LEAST_CELLS = 4;
/* A leg ends within this share of its seat's height from the floor, and this many of the seat's radii under it. */
static const float FLOOR_GAP = 0.17f, LEAST_DROP = 0.9f, LEAST_LENGTH = 0.55f;
/* A limb is plainly one if it has this share of the flesh, or is this many of the trunk's radii long. */
static const float STOUT_LIMB = 0.016f, LONG_LIMB = 3.4f, LEAST_SUBSTANCE = 0.3f;
static const float LEAST_ROOM = 0.12f; /* see room_under */
static const float LEAST_FALL = 0.55f; /* a sine */
static const float FLAT_LEG = 3.6f;    /* see branch.flatness */
/* A fin is flatter than this, holds the belly no higher than this many radii, and falls by less than this sine. */
static const float FLAT_FIN = 2.0f, FIN_CLEARANCE = 1.2f, FIN_FALL = 0.78f;
static const float THICK = 0.55f; /* of the trunk's radius: a tail that is thinner may hang below the feet */
/* Legs in a row are seated within this many radii of the next, are this share as long, and fall by this of their span.
 */
static const float ROW_SPACING = 1.6f, ROW_LENGTH = 0.65f, ROW_FALL = 0.45f;
static const float PALP = 0.68f;                   /* of the legs' mean length, at most */
static const float UNEQUAL = 0.16f;                /* a logarithm: no pose makes twins' lengths differ more */
static const float HEAVY_CLAW = 1.15f;             /* of their mean volume, at least */
static const float SWOLLEN = 1.45f, FORKED = 0.1f; /* a claw's radius over its arm's; its finger over its length */

bool branch_stands_out(const figure *in, const branch *of)
{
    return lesser(of->clear, of->length) > greater(LEAST_CLEAR * in->girth, LEAST_CELLS) &&
           of->clear > UNWEBBED * of->length;
}

float branch_substance(const figure *in, const branch *of)
{
    return lesser(
        greater(of->volume / (STOUT_LIMB * (float)in->body.count), square(of->length / (LONG_LIMB * in->girth))), 1);
}

bool branch_has_claw(const branch *of)
{
    float arm = FAR, claw = 0;
    for (const bead *each = of->path.items; each < LIST_END(of->path); each++) {
        float share = (each->along - of->start) / of->length;
        arm = share > 0 ? lesser(arm, each->radius + 0.5f) : arm;
        claw = share > 0.45f ? greater(claw, (each->radius + 0.5f) / arm) : claw;
    }
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++)
        if (each->fork > of->start + of->length / 2 && each->clear > FORKED * of->length)
            return true;
    return claw > SWOLLEN;
}

bool branch_holds_prop(const figure *in, const branch *of)
{
    const branch *twin = of->twin == NONE ? of : &in->branches.items[of->twin];
    return fabsf(logarithm(of->length / twin->length)) > UNEQUAL ||
           fabsf(logarithm((of->volume + 1) / (twin->volume + 1))) > 2 * UNEQUAL;
}

static float strand_lowest(strand of, float from, vec3 up)
{
    float lowest = FAR;
    for (const bead *each = of.items; each < LIST_END(of); each++)
        lowest = each->along >= from ? lesser(lowest, v3_dot(each->at, up) - each->radius) : lowest;
    return lowest;
}

float branch_lowest(const branch *of, vec3 up)
{
    float outer = of->start + of->length / 2,
          lowest = strand_lowest(of->path, lesser(outer, strand_length(of->path)), up);
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++)
        lowest = each->fork > outer ? lesser(lowest, strand_lowest(each->path, 0, up)) : lowest;
    return lowest;
}

static bool may_be_leg(const reading *in, const branch *of)
{
    bead seat = strand_at(in->of->axis, of->seat);
    float drop = v3_dot(seat.at, in->up) - branch_lowest(of, in->up);
    bool is_fin = of->flatness > FLAT_FIN && -v3_dot(v3_unit(branch_span(of)), in->up) < FIN_FALL &&
                  drop < (1 + FIN_CLEARANCE) * in->of->girth;
    return of->side != 0 && branch_substance(in->of, of) > LEAST_SUBSTANCE && branch_stands_out(in->of, of) &&
           lesser(of->length, of->clear) > LEAST_LENGTH * in->of->girth && of->flatness < FLAT_LEG && !is_fin &&
           drop > LEAST_DROP * seat.radius;
}

/* How far its lowest point is from the floor, as a share of its seat's height. */
static float gap_of(const reading *in, const branch *of, float floor)
{
    return (branch_lowest(of, in->up) - floor) / (v3_dot(strand_at(in->of->axis, of->seat).at, in->up) - floor);
}

/* The same for the body's underside, below its seat. */
static float room_under(const reading *in, const branch *of, float floor)
{
    vec3 seat = strand_at(in->of->axis, of->seat).at;
    return 1 - flesh_reach(&in->of->body, seat, v3_scale(in->up, -1)) / greater(v3_dot(seat, in->up) - floor, 1);
}

static void set_role(reading *of, uint32_t index, branch_role role)
{
    uint32_t both[2] = {index, of->of->branches.items[index].twin};
    for (uint32_t i = 0; i < 2 && both[i] != NONE; i++) {
        of->legs += (uint32_t)(role == ROLE_LEG) - (uint32_t)(of->roles[both[i]] == ROLE_LEG);
        of->roles[both[i]] = role;
    }
}

static bool is_in_row(const reading *in, const branch *of, const branch *leg)
{
    vec3 span = branch_span(of);
    return fabsf(of->seat - leg->seat) < ROW_SPACING * in->of->girth && of->length > ROW_LENGTH * leg->length &&
           of->girth < 2 * leg->girth && leg->girth < 2 * of->girth &&
           v3_dot(span, in->up) < -ROW_FALL * v3_length(span) && of->twin != NONE;
}

/* An insect in flight, or one that rears, has legs that do not reach the floor. */
static void add_rows(reading *of)
{
    const branch *all = of->of->branches.items;
    uint32_t count = of->of->branches.count, legs = of->legs;
    bool in_row[MOST_BRANCHES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t leg = 0; leg < count && !of->roles[i] && may_be_leg(of, all + i); leg++)
            in_row[i] |= of->roles[leg] == ROLE_LEG && is_in_row(of, all + i, all + leg);
        legs += in_row[i];
    }
    for (uint32_t i = 0; i < count && legs >= 6; i++)
        if (in_row[i])
            set_role(of, i, ROLE_LEG);
}

static uint32_t foremost_leg(const reading *of)
{
    uint32_t best = NONE;
    const branch *all = of->of->branches.items;
    for (uint32_t i = 0; i < of->of->branches.count; i++)
        if (of->roles[i] == ROLE_LEG && (best == NONE || v3_dot(branch_at(all + i, 0.7f).at, of->front) >
                                                             v3_dot(branch_at(all + best, 0.7f).at, of->front)))
            best = i;
    return best;
}

/* A scorpion's claws lie as low as its feet, and so may a spider's palps. */
static void find_pincers(reading *of)
{
    const branch *all = of->of->branches.items;
    for (uint32_t round = 0; round < 2 && of->legs >= 8; round++) {
        uint32_t first = foremost_leg(of), clawed = 0;
        float length = 0, volume = 0;
        for (uint32_t i = 0; i < of->of->branches.count; i++) {
            clawed += of->roles[i] == ROLE_LEG && branch_has_claw(all + i);
            volume += of->roles[i] == ROLE_LEG ? all[i].volume / (float)of->legs : 0;
            length += of->roles[i] == ROLE_LEG ? all[i].length / (float)of->legs : 0;
        }
        const branch *own = all + first, *twin = own->twin == NONE ? own : all + own->twin;
        if (2 * clawed <= of->legs && (branch_has_claw(own) || branch_has_claw(twin)) &&
            greater(own->volume, twin->volume) > HEAVY_CLAW * volume)
            set_role(of, first, ROLE_PINCER);
        else if (own->length < PALP * length)
            set_role(of, first, ROLE_NONE);
    }
}

/* Takes the lowest limbs, or gives up the foremost legs, until there are as many as the plan has. */
static void heed_count(reading *of, uint32_t wanted)
{
    const branch *all = of->of->branches.items;
    while (of->legs > wanted)
        set_role(of, foremost_leg(of), ROLE_NONE);
    while (of->legs + 1 < wanted) {
        uint32_t best = NONE;
        for (uint32_t i = 0; i < of->of->branches.count; i++)
            if (of->roles[i] != ROLE_LEG && all[i].twin != NONE && branch_stands_out(of->of, all + i) &&
                v3_dot(branch_span(all + i), of->up) < ROW_FALL * all[i].length &&
                (best == NONE || branch_lowest(all + i, of->up) < branch_lowest(all + best, of->up)))
                best = i;
        if (best == NONE)
            return;
        set_role(of, best, ROLE_LEG);
    }
}

/* The floor is under the lowest pair, so that a staff or one hanging hand does not set it. */
void reading_choose_legs(reading *of, const autorig_hints *hints)
{
    const figure *in = of->of;
    const branch *all = in->branches.items;
    float floor = FAR, belly = FAR;
    for (const branch *each = all; each < LIST_END(in->branches); each++)
        if (each->twin != NONE && may_be_leg(of, each) && branch_stands_out(in, all + each->twin))
            floor = lesser(floor, branch_lowest(each, of->up));
    for (const bead *each = in->axis.items; each < LIST_END(in->axis); each++)
        belly = each->radius > THICK * in->girth ? lesser(belly, v3_dot(each->at, of->up) - each->radius) : belly;
    float hang = FAR, room = 0, fall = 0;
    for (uint32_t i = 0; i < in->branches.count && floor < FAR; i++)
        if (may_be_leg(of, all + i) && gap_of(of, all + i, floor) < FLOOR_GAP &&
            (all[i].twin != NONE ? branch_stands_out(in, all + all[i].twin) : all[i].length > 2 * in->girth)) {
            set_role(of, i, ROLE_LEG);
            hang = lesser(hang, gap_of(of, all + i, lesser(belly, floor)));
            fall = greater(fall, -v3_dot(v3_unit(branch_span(all + i)), of->up));
            room = greater(room, room_under(of, all + i, floor));
        }
    add_rows(of);
    /* Limbs that the body hangs below, or two that it sits between or sprawls on, are the arms of something that has no
     * legs. */
    if ((of->legs < 6 && hang > FLOOR_GAP) || (of->legs < 4 && (room < LEAST_ROOM || fall < LEAST_FALL)))
        heed_count(of, 0);
    find_pincers(of);
    if (hints->knows_legs)
        heed_count(of, hints->legs);
}
