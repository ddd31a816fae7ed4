/* Tells which branches are legs. */
#include "compile/autorig/reading.h"

/* A leg ends within this share of its seat's height from the floor, and this many of the seat's radii under it. */
static const float FLOOR_GAP = 0.17f, LEAST_DROP = 0.9f;
static const float LEAST_LENGTH = 0.55f, STUMP = 0.22f; /* in the trunk's radii; see is_stump */
static const float LEAST_SUBSTANCE = 0.3f;              /* see branch_substance */
static const float LEAST_ROOM = 0.12f;                  /* see room_under */
static const float LEAST_FALL = 0.55f;                  /* a sine */
static const float FLAT_LEG = 3.6f;                     /* see branch.flatness */
/* A fin is flatter than this, holds the belly no higher than this many radii, and falls by less than this sine. */
static const float FLAT_FIN = 2.0f, FIN_CLEARANCE = 1.2f, FIN_FALL = 0.78f;
static const float THICK = 0.55f; /* of the trunk's radius: a tail that is thinner may hang below the feet */
/* Legs in a row are seated within this many radii of the next, are this share as long, and fall by this of their span.
 */
static const float ROW_SPACING = 1.6f, ROW_LENGTH = 0.65f, ROW_FALL = 0.45f;
static const float PALP = 0.68f;       /* of the legs' mean length, at most */
static const float HEAVY_CLAW = 1.15f; /* of their mean volume, at least */

/* How far the body's underside is above the floor, below a branch's seat, as a share of that seat's height. */
static float room_under(const reading *in, const branch *of, float floor)
{
    vec3 seat = strand_at(in->of->axis, of->seat).at;
    return 1 - flesh_reach(&in->of->body, seat, v3_scale(in->up, -1)) / greater(v3_dot(seat, in->up) - floor, 1);
}

/* A fat toy's legs are too short to be told from lumps, but that they hold its belly off the floor. */
static bool is_stump(const reading *in, const branch *of)
{
    float lowest = branch_lowest(of, in->up);
    return of->clear > greater(STUMP * in->of->girth, LEAST_CELLS) && lowest < in->floor + 1 &&
           of->flatness < FLAT_FIN && -v3_dot(v3_unit(branch_span(of)), in->up) > FIN_FALL &&
           room_under(in, of, lowest) > 1.5f * LEAST_ROOM;
}

static bool may_be_leg(const reading *in, const branch *of)
{
    bead seat = strand_at(in->of->axis, of->seat);
    float drop = v3_dot(seat.at, in->up) - branch_lowest(of, in->up);
    bool is_fin = of->flatness > FLAT_FIN && -v3_dot(v3_unit(branch_span(of)), in->up) < FIN_FALL &&
                  drop < (1 + FIN_CLEARANCE) * in->of->girth;
    bool is_long = branch_stands_out(in->of, of) && lesser(of->length, of->clear) > LEAST_LENGTH * in->of->girth;
    return of->side != 0 && branch_substance(in->of, of) > LEAST_SUBSTANCE && (is_long || is_stump(in, of)) &&
           of->flatness < FLAT_LEG && !is_fin && drop > LEAST_DROP * seat.radius;
}

static bool has_fair_twin(const reading *in, const branch *of)
{
    const branch *twin = of->twin == NONE ? NULL : &in->of->branches.items[of->twin];
    return twin && (branch_stands_out(in->of, twin) || is_stump(in, twin));
}

/* How far its lowest point is from the floor, as a share of its seat's height. */
static float gap_of(const reading *in, const branch *of, float floor)
{
    return (branch_lowest(of, in->up) - floor) / (v3_dot(strand_at(in->of->axis, of->seat).at, in->up) - floor);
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

/* As an octopus's arms do. */
static bool lies_along(const reading *in, const branch *of, float floor)
{
    bead middle = branch_at(of, 0.55f);
    return v3_dot(middle.at, in->up) - floor < 2 * middle.radius &&
           branch_at(of, 0.85f).radius < branch_at(of, 0.2f).radius / 2;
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
        if (may_be_leg(of, each) && has_fair_twin(of, each))
            floor = lesser(floor, branch_lowest(each, of->up));
    for (const bead *each = in->axis.items; each < LIST_END(in->axis); each++)
        belly = each->radius > THICK * in->girth ? lesser(belly, v3_dot(each->at, of->up) - each->radius) : belly;
    bool all_lie = true;
    float hang = FAR, room = 0, fall = 0;
    for (uint32_t i = 0; i < in->branches.count && floor < FAR; i++)
        if (may_be_leg(of, all + i) && gap_of(of, all + i, floor) < FLOOR_GAP &&
            (all[i].twin != NONE ? has_fair_twin(of, all + i) : all[i].length > 2 * in->girth)) {
            set_role(of, i, ROLE_LEG);
            hang = lesser(hang, gap_of(of, all + i, lesser(belly, floor)));
            fall = greater(fall, -v3_dot(v3_unit(branch_span(all + i)), of->up));
            all_lie &= lies_along(of, all + i, floor);
            room = greater(room, room_under(of, all + i, floor));
        }
    add_rows(of);
    /* Limbs that the body hangs below, or two that it sits between or sprawls on, are the arms of something that has no
     * legs. */
    if ((of->legs < 6 ? hang > FLOOR_GAP : all_lie) || (of->legs < 4 && (room < LEAST_ROOM || fall < LEAST_FALL)))
        heed_count(of, 0);
    find_pincers(of);
    if (hints->knows_legs)
        heed_count(of, hints->legs);
}
