/* A creature is nearly the same on both sides. This finds the plane between them, and the branches that are twins. */
#include "compile/anatomy/axes.h"
#include "compile/anatomy/reading.h"

enum { MOST_COMPARED = 256, MOST_PLANES = 48 };
/* Of the body's size: points this near are mirrored exactly, or roughly, and one this near the plane is on it. */
static const float EXACT = 0.01f, ROUGH = 0.06f, MIDLINE = 0.012f;
/* A point on the plane counts this much of one with a twin, since a flat body lies on a second plane too. */
static const float ON_PLANE = 0.5f;
static const float ON_FLOOR = 0.02f; /* the same for a level plane over the floor, in which a coiled snake lies */
/* Models are made on an axis, and mostly with X across. Times a plane's worth; and the angle that is taken for none. */
static const float IF_ON_AXIS = 1.04f, IF_ACROSS_X = 1.02f, AXIS_SNAP = 4 * DEGREE;
static const float LONG_END = 0.2f; /* of the body's size: a shorter branch is no limb, and no half of a snake */
static const float MIRRORED_ENOUGH = 0.45f; /* of the points: no better than a body that is merely flat */
/* Twins' lengths are this alike; and mirrored, their roots and their middles are within these of their length. */
static const float TWIN_LIKENESS = 0.5f, TWIN_ROOTS = 0.25f, TWIN_MIDDLES = 0.6f, POINT_LIKENESS = 0.7f;
/* Several limbs hang from a hub that is within this of their length from the midline, and are this alike in length. */
static const float HUB_WITHIN = 0.3f, HUB_LIKENESS = 0.6f;

typedef struct mirror {
    vec3 normal, through;
} mirror;

static bool may_be_twins(const tree_joint *a, const tree_joint *b, float size)
{
    return a != b && a->depth <= b->depth + 1 && b->depth <= a->depth + 1 &&
           likeness(a->reach + ROUGH * size, b->reach + ROUGH * size) > POINT_LIKENESS;
}

static float closeness(float distance, float size)
{
    return 0.5f / (1 + square(distance / (EXACT * size))) + 0.5f / (1 + square(distance / (ROUGH * size)));
}

/* The share of the points that it takes onto others. The roots of limbs count most, since no pose moves them. */
static float mirror_worth(const armature *body, mirror plane, bool is_one_line)
{
    uint32_t count = lesser_count(body->points.joint_count, MOST_COMPARED);
    float sum = 0, weights = 0;
    bool is_floor = is_one_line && fabsf(plane.normal.y) == 1 && plane.through.y > MIDLINE / 3 * body->size;
    for (const tree_joint *each = body->points.joints; each < body->points.joints + count; each++) {
        float out = v3_dot(v3_sub(each->at, plane.through), plane.normal), nearest = FAR;
        vec3 image = v3_step(each->at, plane.normal, -2 * out);
        for (const tree_joint *other = body->points.joints; other < body->points.joints + count; other++)
            if (may_be_twins(each, other, body->size))
                nearest = lesser(nearest, v3_distance(image, other->at));
        float paired = nearest < fabsf(out) ? closeness(nearest, body->size) : 0;
        float weight = each->reach + ROUGH * body->size;
        sum += weight * greater(paired, (is_floor ? ON_FLOOR : ON_PLANE) * closeness(2 * fabsf(out), body->size));
        weights += weight;
    }
    return sum / weights;
}

static uint32_t list_planes(const armature *body, mirror *planes)
{
    const tree_joint *points = body->points.joints, *farthest = points;
    uint32_t count = 0, compared = lesser_count(body->points.joint_count, MOST_COMPARED);
    while (farthest->below.count)
        farthest = tree_main_child(farthest);
    /* A body with no limbs lies in its plane, at whatever heading. */
    for (uint32_t a = 0; a < 3; a++) {
        planes[count++] = (mirror){principal_axes[a], points->at};
        vec3 across = v3_cross(principal_axes[a], v3_sub(farthest->at, points->at));
        planes[count++] = (mirror){v3_unit_or(across, principal_axes[a]), points->at};
    }
    for (uint32_t a = 1; a < compared; a++)
        for (uint32_t b = a + 1; b < compared && count < MOST_PLANES; b++)
            if (points[a].depth == points[b].depth && points[a].descendants == points[b].descendants &&
                likeness(tree_span(&points[a]), tree_span(&points[b])) > POINT_LIKENESS &&
                v3_distance(points[a].at, points[b].at) > 2 * MIDLINE * body->size)
                planes[count++] =
                    (mirror){v3_unit(v3_sub(points[a].at, points[b].at)), v3_mix(points[a].at, points[b].at, 0.5f)};
    return count;
}

static void turn_to_plane(reading *in)
{
    mirror planes[MOST_PLANES], best = {AXIS_X};
    float most = 0;
    uint32_t long_ends = 0;
    for (const tree_joint *each = in->body.points.joints + 1;
         each < in->body.points.joints + in->body.points.joint_count; each++)
        long_ends += each != tree_main_child(each->above) && tree_span(each) > LONG_END * in->body.size;
    bool is_one_line = long_ends < 2;
    for (uint32_t i = list_planes(&in->body, planes); i--;) {
        context_heed_cancel(in->ctx);
        vec3 normal = planes[i].normal = axes_snap(planes[i].normal, AXIS_SNAP);
        float squareness = v3_most(v3_mul(normal, normal));
        float worth = mirror_worth(&in->body, planes[i], is_one_line) * (squareness == 1 ? IF_ON_AXIS : 1) *
                      (fabsf(normal.x) == 1 ? IF_ACROSS_X : 1);
        best = worth >= most ? planes[i] : best;
        most = greater(most, worth);
    }
    reading_doubt(in, most - MIRRORED_ENOUGH / 2, MIRRORED_ENOUGH / 2);
    vec3 left = v3_scale(best.normal, best.normal.x < 0 ? -1 : 1);
    reading_turn(in, quat_inverse(axes_frame(v3_unit_or(v3_across(AXIS_Y, left), AXIS_Z), left)));
    in->shift = v3(-v3_dot(best.through, left), 0, 0);
    armature_move(&in->body, NO_TURN, in->shift);
}

static bool is_hub(const tree_joint *first)
{
    float gone = 0;
    for (const tree_joint *each = first; each->below.count && gone < HUB_WITHIN * each->reach;) {
        uint32_t limbs = 0;
        for (uint32_t i = 0; i < each->below.count; i++)
            limbs +=
                each->below.items[i]->descendants >= 2 && tree_span(each->below.items[i]) > HUB_LIKENESS * each->reach;
        if (limbs >= 2)
            return true;
        each = tree_main_child(each);
        gone += v3_distance(each->at, each->above->at);
    }
    return false;
}

static uint32_t kind_named(joint_name name)
{
    static const uint32_t kinds[] = {[PART_NONE] = BRANCH_UNKNOWN, [PART_TAIL] = TAILS,  [PART_FIN] = FINS,
                                     [PART_WING] = WINGS,          [PART_PINCER] = ARMS, [PART_TRIM] = BRANCH_TRIM};
    return name.part != PART_NONE                             ? kinds[name.part]
           : name.word >= WORD_LEG && name.word <= WORD_TOE   ? LEGS
           : name.word >= WORD_ARM && name.word <= WORD_WRIST ? ARMS
           : name.word == WORD_NECK || name.word == WORD_HEAD ? BRANCH_NECK
                                                              : BRANCH_UNKNOWN;
}

static branch branch_from(const reading *in, uint32_t first)
{
    branch made = {reading_point(in, first)->parent,
                   reading_way_out(in, first),
                   NONE,
                   reading_point(in, first)->reach,
                   BRANCH_UNKNOWN,
                   BRANCH_UNKNOWN};
    while (!reading_point(in, made.base)->on_axis)
        made.base = reading_point(in, made.base)->parent;
    for (uint32_t i = 0; i < made.path.count && !made.is_given; i++) {
        joint_name name = reading_name(in, made.path.items[i]);
        if (kind_named(name) != BRANCH_UNKNOWN && (made.named == BRANCH_UNKNOWN || name.is_given)) {
            made.named = kind_named(name);
            made.is_given = name.is_given;
        }
    }
    return made;
}

/* How far out to the left a branch lies: its root, or its middle if it starts on the midline. */
static float outward(const reading *in, const branch *of)
{
    float root = branch_root(in, of).x;
    return fabsf(root) > MIDLINE * in->body.size ? root : reading_along(in, of->path, 0.5f).x;
}

/* FAR for two that cannot be twins. */
static float twin_cost(const reading *in, const branch *a, const branch *b)
{
    float length = greater(a->length, b->length), slack = MIDLINE * in->body.size;
    if (outward(in, a) < slack / 2 || outward(in, b) > -slack / 2)
        return FAR;
    float roots = v3_distance(v3_mirror(branch_root(in, a)), branch_root(in, b));
    float middles = v3_distance(v3_mirror(reading_along(in, a->path, 0.5f)), reading_along(in, b->path, 0.5f));
    bool alike = likeness(a->length + slack, b->length + slack) > TWIN_LIKENESS &&
                 roots < TWIN_ROOTS * length + slack && middles < TWIN_MIDDLES * length + slack;
    /* One claw may be far the larger, and one leg raised. */
    bool rigged_alike = roots < slack && branch_root(in, a).x > slack && a->path.count == b->path.count;
    return alike || rigged_alike ? 2 * roots + middles + fabsf(a->length - b->length) : FAR;
}

static uint32_t best_twin(const reading *in, uint32_t own)
{
    const branch *all = in->branches.items;
    uint32_t best = NONE;
    float least = FAR;
    for (uint32_t b = 0; b < in->branches.count; b++) {
        float cost = all[b].twin != NONE || !all[b].path.count
                         ? FAR
                         : lesser(twin_cost(in, &all[own], &all[b]), twin_cost(in, &all[b], &all[own]));
        best = cost < least ? b : best;
        least = lesser(least, cost);
    }
    return best;
}

static void pair_up(const reading *in, uint32_t from)
{
    branch *all = in->branches.items;
    for (bool paired = true; paired;) {
        paired = false;
        for (uint32_t a = from; a < in->branches.count; a++) {
            context_heed_cancel(in->ctx);
            uint32_t b = all[a].twin == NONE ? best_twin(in, a) : NONE;
            if (b != NONE && best_twin(in, b) == a) {
                all[a].twin = b;
                all[b].twin = a;
                paired = true;
            }
        }
    }
}

/* A neck or a tail may be modelled bent, and so leave the plane by degrees. */
static bool goes_on_midline(const reading *in, const branch *of)
{
    const tree_joint *first = reading_point(in, of->path.items[0]);
    float aside = lesser(fabsf(first->at.x), fabsf(first->at.x - first->above->at.x));
    return first->above->on_axis && (aside < 2 * MIDLINE * in->body.size || first->above->below.count == 1 ||
                                     (first == tree_main_child(first->above) && first->descendants > 2 &&
                                      first->above->above && fabsf(first->above->at.x) > MIDLINE * in->body.size));
}

static void add_branches_of(reading *in, uint32_t point)
{
    for (uint32_t i = 0; i < reading_point(in, point)->below.count; i++) {
        branch next = branch_from(in, tree_index(&in->body.points, reading_point(in, point)->below.items[i]));
        *PUSH(in->ctx, in->branches) = next;
    }
}

/* A branch that turns out to be midline, or a hub, gives way to its children and is left with no path. */
static void open_branch(reading *in, uint32_t index, bool on_axis)
{
    uint32_t first = in->branches.items[index].path.items[0];
    in->branches.items[index].path.count = 0;
    in->body.points.joints[first].on_axis = on_axis;
    add_branches_of(in, first);
}

/* A rig may by mistake hang one of a pair from another bone, or even from the next leg. */
static void match_twin(const reading *in, branch *own, const branch *twin)
{
    const tree_joint *above = reading_point(in, own->path.items[0])->above;
    vec3 root = v3_mirror(branch_root(in, twin));
    if (!above->on_axis && own->path.count < twin->path.count &&
        v3_distance(above->at, root) < v3_distance(branch_root(in, own), root)) {
        own->path = reading_way(in, tree_index(&in->body.points, above), way_end(own->path));
        own->length = reading_length(in, own->path);
    }
    if (reading_point(in, twin->base)->depth < reading_point(in, own->base)->depth)
        own->base = twin->base;
}

void reading_find_sides(reading *in)
{
    turn_to_plane(in);
    in->body.points.joints[0].on_axis = true;
    add_branches_of(in, 0);
    for (uint32_t done = 0; done < in->branches.count;) {
        pair_up(in, done);
        for (uint32_t count = in->branches.count; done < count; done++) {
            branch own = in->branches.items[done];
            if (own.path.count && own.twin == NONE && goes_on_midline(in, &own)) {
                open_branch(in, done, true);
            } else if (own.path.count && is_hub(reading_point(in, own.path.items[0]))) {
                open_branch(in, done, false);
                if (own.twin != NONE)
                    open_branch(in, own.twin, false);
            }
        }
    }
    uint32_t *places = TEMP(in->ctx, uint32_t, in->branches.count), kept = 0;
    for (uint32_t b = 0; b < in->branches.count; b++)
        if (in->branches.items[b].path.count > 1)
            in->branches.items[places[b] = kept++] = in->branches.items[b];
        else
            places[b] = NONE;
    in->branches.count = kept;
    for (branch *each = in->branches.items; each < LIST_END(in->branches); each++)
        each->twin = each->twin == NONE ? NONE : places[each->twin];
    for (branch *each = in->branches.items; each < LIST_END(in->branches); each++)
        if (each->twin != NONE)
            match_twin(in, each, &in->branches.items[each->twin]);
}
