/* Tells which branches are legs, arms, wings, fins, tentacles and further necks, and which are only trim. */
#include "compile/anatomy/reading.h"

enum { TENTACLE_BONES = 6, MANY_LEGS = 6, POWER_STEPS = 200 };
static const float LEAST_LIMB = 0.07f, PLAIN_LIMB = 0.17f, LEAST_WING = 0.15f; /* of the body's size */
static const float LEAST_BONE = 0.05f;                                         /* of a branch's length */
/* Of a leg's length: its tip is this near the lowest, or the second if it is named a leg, and this far below its top.
 */
static const float ON_FLOOR = 0.15f, NAMED_ON_FLOOR = 0.8f, LEAST_FALL = 0.12f;
static const float CLEAR_OF_FLOOR = 0.5f; /* the same: how far anything else may hang below the feet */
static const float SAME_THORAX = 0.25f;   /* of a leg's length, between the heights of an insect's hips */
static const float DROOP = 0.25f;         /* of its length, from the root to the tip of a raised leg */
static const float BELLY_ROOM = 0.1f;     /* of a flat limb's length, under the belly, for it to be a leg and no fin */
static const float LEG_LIKENESS = 0.65f;  /* in length, of an insect's legs */
static const float CLAW_BULK = 1.7f, PALP_LENGTH = 0.5f; /* times a walking leg's skin, and its length */
/* No bone of a tentacle is more than this of its length, and none bends from the last by more than this. */
static const float TENTACLE_BONE = 0.2f, TENTACLE_BEND = 40 * DEGREE;
static const float FLAT = 0.76f;     /* of the skin's spread round the bones that is in one direction; round is half */
static const float THIN = 0.2f;      /* of the same, that is across its plane */
static const float WING_SPAN = 1.2f; /* with no skin to tell by: times the legs' length */
static const float WING_FINGERS = 0.42f; /* of its length */
static const float FLIER_SPAN = 0.4f;    /* of the body's size: a legless body's fin that is longer is a wing */
static const float HEAD_SHARE = 0.1f;    /* of all vertices, in one bone of a further neck */

static uint32_t bone_count(const reading *in, const branch *of)
{
    uint32_t count = 0;
    for (uint32_t i = 1; i < of->path.count; i++)
        count += reading_length(in, way_part(of->path, i - 1, i)) > LEAST_BONE * of->length;
    return count;
}

/* The most children that any point in its outer half has. */
static uint32_t widest_fork(const reading *in, const branch *of)
{
    uint32_t most = 0;
    for (uint32_t i = 1; i < of->path.count; i++)
        most = greater_count(most, reading_point(in, of->path.items[i])->below.count);
    return most;
}

static bool is_tentacle(const reading *in, const branch *of)
{
    bool even = of->path.count > TENTACLE_BONES && widest_fork(in, of) < 2;
    for (uint32_t i = 1; even && i + 1 < of->path.count; i++) {
        vec3 at = reading_at(in, of->path.items[i]), before = v3_sub(at, reading_at(in, of->path.items[i - 1]));
        vec3 after = v3_sub(reading_at(in, of->path.items[i + 1]), at);
        even = v3_length(before) < TENTACLE_BONE * of->length &&
               (i + 2 == of->path.count || v3_angle(before, after) < TENTACLE_BEND);
    }
    return even;
}

static vec3 offset_from_path(const reading *in, joint_list path, vec3 point)
{
    vec3 least = v3(FAR, 0, 0);
    for (uint32_t i = 1; i < path.count; i++) {
        vec3 off =
            v3_sub(point, segment_nearest(reading_at(in, path.items[i - 1]), reading_at(in, path.items[i]), point));
        least = i == 1 || v3_dot(off, off) < v3_dot(least, least) ? off : least;
    }
    return least;
}

static void add_spread(affine *to, vec3 offset, float weight)
{
    vec3 weighed = v3_scale(offset, weight);
    *to = (affine){v3_step(to->x, weighed, offset.x), v3_step(to->y, weighed, offset.y),
                   v3_step(to->z, weighed, offset.z), v3_add(to->origin, weighed)};
}

static float whole_spread(const affine *of)
{
    return of->x.x + of->y.y + of->z.z;
}

/* Its greatest eigenvalue, by power iteration; or with `least`, its least. */
static float spread_along(affine of, bool least)
{
    float whole = whole_spread(&of);
    if (least)
        of = (affine){v3_sub(v3(whole, 0, 0), of.x), v3_sub(v3(0, whole, 0), of.y), v3_sub(v3(0, 0, whole), of.z)};
    vec3 way = v3(1, 2, 3);
    for (uint32_t step = 0; step < POWER_STEPS; step++)
        way = v3_unit(v3_scale(affine_direction(&of, way), 1 / greater(whole, 1e-30f)));
    float most = v3_dot(way, affine_direction(&of, way));
    return least ? whole - most : most;
}

/* Whether its skin lies in one plane, as a sheet does; or unless `only_sheets`, spreads from the bones all one way, as
 * a curved fin or a pincer does. */
static bool is_flat(const reading *in, const branch *of, bool only_sheets)
{
    const tree_joint *first = reading_point(in, of->path.items[0]);
    affine round_bones = {0}, round_root = {0};
    float area = 0;
    for (uint32_t rank = first->rank; rank <= first->rank + first->descendants; rank++) {
        flesh held = reading_flesh(in, in->body.points.order[rank]);
        context_heed_cancel(in->ctx);
        for (const skin_sample *each = held.samples; held.count && each < held.samples + held.count; each++) {
            float weight = each->area / square(of->length);
            add_spread(&round_bones, v3_scale(offset_from_path(in, of->path, each->at), 1 / of->length), weight);
            add_spread(&round_root, v3_scale(v3_sub(each->at, first->at), 1 / of->length), weight);
            area += weight;
        }
    }
    if (area <= 0)
        return false;
    add_spread(&round_root, v3_scale(round_root.origin, 1 / area), -area);
    return (!only_sheets && spread_along(round_bones, false) > FLAT * whole_spread(&round_bones)) ||
           spread_along(round_root, true) < THIN * whole_spread(&round_bones);
}

static float skin_area(const reading *in, const branch *of)
{
    const tree_joint *first = reading_point(in, of->path.items[0]);
    float sum = 0;
    for (uint32_t rank = first->rank; rank <= first->rank + first->descendants; rank++)
        sum += reading_flesh(in, in->body.points.order[rank]).area;
    return sum;
}

static float fall_of(const reading *in, const branch *of)
{
    float top = -FAR;
    for (uint32_t i = 0; i < of->path.count; i++)
        top = greater(top, reading_at(in, of->path.items[i]).y);
    return top - branch_tip(in, of).y;
}

static bool may_be_leg(const reading *in, const branch *of)
{
    bool named_otherwise = of->named != LEGS && of->named != ARMS && of->named != BRANCH_UNKNOWN;
    return of->length > LEAST_LIMB * in->body.size && !named_otherwise && bone_count(in, of) >= 2 &&
           fall_of(in, of) > LEAST_FALL * of->length && (of->named == LEGS || !is_tentacle(in, of));
}

static void set_kind(const reading *in, branch *of, uint32_t kind)
{
    of->kind = kind;
    if (of->twin != NONE)
        in->branches.items[of->twin].kind = kind;
}

static uint32_t count_legs(const reading *in, const branch **longest)
{
    uint32_t count = 0;
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        count += each->kind == LEGS;
        if (each->kind == LEGS && (!*longest || each->length > (*longest)->length))
            *longest = each;
    }
    return count;
}

static bool is_like_leg(const reading *in, const branch *of, const branch *leg)
{
    return may_be_leg(in, of) && of->twin != NONE &&
           branch_root(in, of).y - branch_tip(in, of).y > DROOP * of->length &&
           likeness(of->length, leg->length) > LEG_LIKENESS && of->path.count == leg->path.count &&
           widest_fork(in, of) <= widest_fork(in, leg) && of->named == leg->named &&
           fabsf(branch_root(in, of).y - branch_root(in, leg).y) < SAME_THORAX * leg->length;
}

/* An insect may be modelled in flight, or rearing, with only some of its legs down. */
static void add_raised_legs(const reading *in, const branch *leg)
{
    uint32_t alike = 0;
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++)
        alike += each->kind == LEGS || is_like_leg(in, each, leg);
    for (branch *each = in->branches.items; alike >= MANY_LEGS && each < LIST_END(in->branches); each++)
        if (is_like_leg(in, each, leg))
            set_kind(in, each, LEGS);
}

/* Those that end on the floor. The tail of an insect in flight may hang lower. */
static void add_standing_legs(const reading *in)
{
    float floor = FAR, lowest = FAR;
    uint32_t count = 0;
    for (uint32_t p = 0; p < in->body.points.joint_count; p++)
        lowest = lesser(lowest, reading_at(in, p).y);
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        floor = may_be_leg(in, each) ? lesser(floor, branch_tip(in, each).y) : floor;
        count += may_be_leg(in, each) && fall_of(in, each) > each->length / 2;
    }
    for (branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        bool named = each->named == LEGS;
        float slack = named && widest_fork(in, each) < 2 ? NAMED_ON_FLOOR : ON_FLOOR;
        if (may_be_leg(in, each) && branch_tip(in, each).y - floor < slack * each->length &&
            (named || count >= MANY_LEGS || floor - lowest < CLEAR_OF_FLOOR * each->length))
            set_kind(in, each, LEGS);
    }
}

static float belly_height(const reading *in)
{
    float least = FAR;
    for (uint32_t p = 0; p < in->body.points.joint_count; p++) {
        flesh held = reading_point(in, p)->on_axis ? reading_flesh(in, p) : (flesh){0};
        for (uint32_t s = 0; s < held.count; s++)
            least = lesser(least, held.samples[s].at.y);
    }
    return least;
}

void reading_find_legs(reading *in)
{
    const branch *leg = NULL;
    add_standing_legs(in);
    count_legs(in, &leg);
    if (leg)
        add_raised_legs(in, leg);
    uint32_t count = count_legs(in, &leg);
    float belly = belly_height(in);
    for (branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        bool splayed = fabsf(branch_tip(in, each).x - branch_root(in, each).x) > SPLAYED * fall_of(in, each);
        bool lifts = belly - branch_tip(in, each).y > BELLY_ROOM * each->length;
        if (each->kind == LEGS && each->named != LEGS && splayed &&
            (count <= 2 || (!lifts && is_flat(in, each, false))))
            set_kind(in, each, BRANCH_UNKNOWN);
    }
    /* A dog's forelegs answer to the roles of arms. */
    for (branch *each = in->branches.items; each < LIST_END(in->branches); each++)
        if (each->is_given && !(each->named == ARMS && each->kind == LEGS && count == 4))
            set_kind(in, each, each->named);
}

/* Pincers and palps may rest on the floor in front of the walking legs. */
static void find_claws(const reading *in)
{
    const branch *longest = NULL, *next = NULL;
    branch *first = NULL;
    if (count_legs(in, &longest) <= MANY_LEGS)
        return;
    for (branch *each = in->branches.items; each < LIST_END(in->branches); each++)
        if (each->kind == LEGS && (!first || branch_root(in, each).z > branch_root(in, first).z))
            first = each;
    for (const branch *each = in->branches.items; first && each < LIST_END(in->branches); each++)
        if (each->kind == LEGS && each != first && first->twin != (uint32_t)(each - in->branches.items) &&
            (!next || branch_root(in, each).z > branch_root(in, next).z))
            next = each;
    if (next && !first->is_given &&
        (widest_fork(in, first) > widest_fork(in, next) || skin_area(in, first) > CLAW_BULK * skin_area(in, next) ||
         first->length < PALP_LENGTH * next->length || (first->named == ARMS && next->named == LEGS)))
        set_kind(in, first, ARMS);
}

/* A face has more vertices than any limb's end. */
static bool bears_head(const reading *in, const branch *of)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < of->path.count; i++)
        most = greater_count(most, reading_flesh(in, of->path.items[i]).count);
    return (float)most > HEAD_SHARE * (float)reading_vertices(in, 0) && branch_tip(in, of).y > branch_root(in, of).y &&
           2 * most > reading_vertices(in, of->path.items[0]) / 2 && fabsf(branch_tip(in, of).x) < of->length;
}

/* With no skin to tell by: it is long, and either on a level body and no pincer, or has fingers as long as its arm. */
static bool looks_like_wing(const reading *in, const branch *of, const branch *leg)
{
    bool is_level = branch_root(in, of).y - branch_root(in, leg).y < leg->length / 3, fans = false, pinches = false;
    for (uint32_t i = 1; i < of->path.count; i++) {
        const tree_joint *each = reading_point(in, of->path.items[i]);
        fans |= each->below.count > 2 && each->reach > WING_FINGERS * of->length;
        pinches |= each->below.count == 2;
    }
    const branch *longest = NULL;
    pinches &= count_legs(in, &longest) > 4;
    return of->length > WING_SPAN * leg->length && (fans || (is_level && !pinches));
}

static uint32_t kind_by_shape(const reading *in, const branch *of, const branch *leg)
{
    float size = in->body.size;
    if (of->length < LEAST_LIMB * size)
        return BRANCH_TRIM;
    if (is_tentacle(in, of) && !is_flat(in, of, false))
        return TAILS;
    bool flat = in->body.has_skin ? is_flat(in, of, leg || of->length > FLIER_SPAN * size)
                                  : leg && looks_like_wing(in, of, leg);
    if (leg && flat && of->length > LEAST_WING * size &&
        reading_along(in, of->path, 0.5f).y > branch_root(in, leg).y / 2 + branch_tip(in, leg).y / 2)
        return WINGS;
    if (!leg && (flat || (widest_fork(in, of) < 2 && fabsf(branch_root(in, of).y - reading_at(in, 0).y) < of->length &&
                          of->length < 2 * PLAIN_LIMB * size)))
        return of->length > FLIER_SPAN * size ? WINGS : FINS;
    return bone_count(in, of) >= 2 ? ARMS : BRANCH_TRIM;
}

/* Whether the midline goes on past a branch into more than a jaw or a snout, so that it cannot be an ear or a horn. */
static bool is_below_head(const reading *in, const branch *of)
{
    const tree_joint *base = reading_point(in, of->base);
    uint32_t beyond = 0, joints = 0;
    for (uint32_t rank = base->rank + 1; rank <= base->rank + base->descendants; rank++) {
        uint32_t point = in->body.points.order[rank];
        bool is_bone = reading_point(in, point)->on_axis && reading_point(in, point)->below.count;
        beyond = is_bone ? greater_count(beyond, reading_flesh(in, point).count) : beyond;
        joints += is_bone;
    }
    return in->body.has_skin ? 2 * beyond > reading_flesh(in, of->base).count : joints > 0;
}

/* Whether it is a limb wherever the head may be. Ears and feelers rise, and have no fingers. */
static bool is_plain_limb(const reading *in, const branch *of, uint32_t kind)
{
    if (of->named == ARMS || of->named == WINGS || of->named == FINS)
        return true;
    vec3 span = v3_sub(branch_tip(in, of), branch_root(in, of));
    bool reaches = kind == ARMS && of->length > 2 * PLAIN_LIMB * in->body.size && span.y < 0 && span.z < of->length / 2;
    return of->length > PLAIN_LIMB * in->body.size && (kind != ARMS || span.y < of->length / 2) &&
           (is_below_head(in, of) || widest_fork(in, of) > 2 || reaches);
}

/* The feathers of a bird's tail, or the rays of a fish's. */
static bool is_tail_ray(const reading *in, const branch *of, const branch *leg)
{
    bool on_tail =
        of->named == TAILS || (leg && of->base != leg->base && reading_at(in, of->base).z < reading_at(in, 0).z &&
                               reading_at(in, of->base).z < reading_at(in, leg->base).z);
    return on_tail && of->named != WINGS && bone_count(in, of) < 3;
}

static void find_girdles(reading *in)
{
    float hindmost = FAR, farthest = -1;
    in->hips = in->chest = NONE;
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        float z = branch_seat(in, each).z;
        if (each->kind == LEGS && z < hindmost) {
            hindmost = z;
            in->hips = each->base;
        }
    }
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        float along = in->hips == NONE ? reading_at(in, each->base).z + reading_at(in, each->base).y
                                       : reading_length(in, reading_way(in, in->hips, each->base));
        bool is_behind = in->hips != NONE &&
                         reading_at(in, each->base).z + reading_at(in, each->base).y <
                             reading_at(in, in->hips).z + reading_at(in, in->hips).y &&
                         each->kind != LEGS;
        bool on_head =
            each->kind != LEGS && (each->base == in->skull || reading_name(in, each->base).word == WORD_HEAD);
        if (each->kind <= FINS && each->kind != TAILS && !is_behind && !on_head &&
            (in->chest == NONE || along > farthest)) {
            farthest = along;
            in->chest = each->base;
        }
    }
}

/* Some rigs hang the ears from the neck. */
static bool is_on_head(const reading *in, const branch *of)
{
    if (in->skull == NONE)
        return false;
    if (of->base == in->skull || (in->skull && tree_descends(&in->body.points, of->base, in->skull)))
        return true;
    bool rises = branch_tip(in, of).y - branch_root(in, of).y > of->length / 3;
    return of->base != in->chest && of->base != in->hips &&
           v3_distance(branch_root(in, of), reading_at(in, in->skull)) < (rises ? of->length : of->length / 2);
}

void reading_find_kinds(reading *in)
{
    const branch *leg = NULL;
    in->skull = NONE;
    find_claws(in);
    count_legs(in, &leg);
    uint32_t *kinds = TEMP(in->ctx, uint32_t, in->branches.count);
    for (uint32_t b = 0; b < in->branches.count; b++) {
        branch *each = &in->branches.items[b];
        bool by_name = each->named != BRANCH_UNKNOWN && each->named != LEGS && each->named != ARMS;
        kinds[b] = by_name ? each->named : bears_head(in, each) ? BRANCH_NECK : kind_by_shape(in, each, leg);
        if (each->named == ARMS && kinds[b] != WINGS && kinds[b] != FINS)
            kinds[b] = ARMS;
        if (each->kind == BRANCH_UNKNOWN && is_tail_ray(in, each, leg))
            set_kind(in, each, BRANCH_TRIM);
        if (each->kind == BRANCH_UNKNOWN && is_plain_limb(in, each, kinds[b]))
            set_kind(in, each, kinds[b]);
    }
    /* The plain limbs show where the head is, and the head shows which of the rest are its ears and horns. */
    find_girdles(in);
    in->skull = reading_find_skull(in);
    for (uint32_t b = 0; b < in->branches.count; b++) {
        branch *each = &in->branches.items[b];
        if (each->kind == BRANCH_UNKNOWN)
            set_kind(in, each, is_on_head(in, each) && (kinds[b] != TAILS || leg) ? BRANCH_TRIM : kinds[b]);
    }
    find_girdles(in);
}
