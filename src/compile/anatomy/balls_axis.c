/* Tells a ball tree's axis from its branches, and finds which branches are pairs. */
#include "compile/anatomy/finders.h"

/* A leg ends within this share of its trunk's height from the floor, and this many trunk radii under its centre. */
static const float LEG_GAP = 0.12f, LEG_DROP = 1.05f;
static const float KNEE_DROP = 0.5f; /* in the hip's radii: a chain that falls less lies along the floor */
/* Any other limb stands out by this many of its own radii, and of the trunk's; less is a lump. */
static const float LIMB_RADII = 3, LIMB_TRUNK_RADII = 0.8f;
/* A chain to the side that was given a shoulder, an elbow and a blunt hand need stand out only this share as far. */
static const float JOINTED_LIMB = 0.55f, BLUNT = 0.5f;
/* On the midline is aside by less than this of a radius, or this of the way there, since hands draw unevenly. A ball
 * thinner than THIN_START of its parent has left it if the next is aside by TURN_ASIDE of the way. */
static const float MIDLINE_RADII = 0.2f, MIDLINE_SLOPE = 0.12f, THIN_START = 0.6f, TURN_ASIDE = 0.5f;
/* In radii: how far twins may differ in place and in size, and the least that they lie apart. */
static const float TWIN_PLACE = 0.15f, TWIN_SIZE = 0.06f, TWIN_APART = 0.05f;
/* A prop is thinner than this of the trunk, and lands within this of its radius of the lowest. Of its drop, it leans
 * out by less than PROP_LEAN, and goes on for less than PROP_FOOT. */
static const float PROP_THIN = 0.7f, PROP_LANDS = 0.3f, PROP_LEAN = 0.7f, PROP_FOOT = 0.5f;
/* A leg starts at least this far to the side of its hips, and is at most this thick, in their radii. */
static const float HIP_ASIDE = 0.4f, HIP_THIN = 0.8f;
static const float LEG_ASIDE = 0.7f; /* a sine: no tail leaves a straight trunk so sharply */
/* A body curls from the head if it keeps these shares of its radius and bulk, and goes no more than this forward. */
static const float CURL_RADIUS = 0.5f, CURL_BULK = 0.6f, CURL_FORWARD = 0.2f;
/* Further on it keeps this share of the radius and this cosine of its way; more at a fork, where it may be a limb. Past
 * STEEP, a sine, it is tried as a prop under a trunk of CURL_TRUNK radii. */
static const float LONE_RADIUS = 0.4f, FORK_RADIUS = 0.55f, LONE_COSINE = 0.2f, FORK_COSINE = 0.6f, STEEP = 0.5f,
                   CURL_TRUNK = 1.4f;
/* A crest rises by this sine, with under this share of the bulk; a feature of the head has under this share. */
static const float CREST_RISE = 0.7f, CREST_BULK = 0.5f, FEATURE_BULK = 0.15f;
/* Heights in a ball's radii: under which a curl lies and a body rests on the floor, and to which legs lift it. */
static const float LIES = 1.5f, RESTS = 1.3f, LIFTED = 1.2f;
/* Hips and a chest are these shares of the largest radius; and a muzzle less level than this cosine does not show the
 * front. */
static const float LEAST_HIPS = 0.5f, LEAST_CHEST = 0.7f, LEAST_LEVEL = 0.2f;

static float span_of(const joint_tree *of, const tree_joint *child)
{
    (void)of;
    return tree_span(child);
}

bool balls_is_leg(const ball_search *in, const tree_joint *first)
{
    const tree_joint *trunk = first->above;
    float height = trunk->at.y - in->found->floor, gap = first->lowest - in->found->floor;
    bool holds_up = first->lowest < trunk->at.y - LEG_DROP * trunk->radius;
    bool stands_out = tree_span(first) > trunk->radius + 2 * first->radius;
    /* Under a rump that sits on the floor, a leg can be told only by its hip, knee and foot. */
    const tree_joint *knee = first->below.count == 1 ? first->below.items[0] : NULL;
    bool jointed = knee && knee->below.count && knee->at.y < first->at.y - KNEE_DROP * first->radius &&
                   tree_span(first) > trunk->radius + first->radius;
    return gap < LEG_GAP * height && (holds_up || (stands_out && first->below.count) || jointed);
}

bool balls_is_limb(const ball_search *in, const tree_joint *first)
{
    float outside = tree_span(first) - first->above->radius, sizes = 0, count = 0, tip = 0;
    for (const tree_joint *each = first; each; each = tree_best_child(in->tree, each, span_of)) {
        sizes += each->radius;
        tip = each->radius;
        count++;
    }
    if (count >= 3 && first->side != NO_SIDE && tip > BLUNT * first->radius)
        outside /= JOINTED_LIMB;
    return balls_is_leg(in, first) ||
           (outside > LIMB_RADII * sizes / count && outside > LIMB_TRUNK_RADII * first->above->radius);
}

bool balls_bears(const ball_search *in, const tree_joint *trunk, bool any)
{
    for (uint32_t i = 0; i < trunk->below.count; i++) {
        const tree_joint *next = trunk->below.items[i];
        bool leg = balls_is_leg(in, next);
        if (!next->on_axis && (trunk != in->head || leg) &&
            (any ? next->side != NO_SIDE && balls_is_limb(in, next) : leg))
            return true;
    }
    return false;
}

static bool is_in_line(const tree_joint *of)
{
    float aside = fabsf(of->at.x - of->above->at.x);
    return aside < MIDLINE_RADII * of->radius || aside < MIDLINE_SLOPE * v3_distance(of->at, of->above->at);
}

/* A leg may leave the trunk on the midline and only then turn aside. */
static bool starts_in_middle(const tree_joint *of)
{
    const tree_joint *next = of->below.count == 1 ? of->below.items[0] : NULL;
    return is_in_line(of) && (!next || of->radius > THIN_START * of->above->radius ||
                              fabsf(next->at.x - of->above->at.x) < TURN_ASIDE * v3_distance(next->at, of->above->at));
}

static bool are_twins(const tree_joint *a, const tree_joint *b, float middle)
{
    vec3 image = v3(2 * middle - b->at.x, b->at.y, b->at.z);
    if (v3_distance(a->at, image) > TWIN_PLACE * a->radius || fabsf(a->radius - b->radius) > TWIN_SIZE * a->radius ||
        a->below.count != b->below.count || a->mark != b->mark)
        return false;
    for (uint32_t i = 0; i < a->below.count; i++) {
        uint32_t n = 0;
        while (n < b->below.count && !are_twins(a->below.items[i], b->below.items[n], middle))
            n++;
        if (n == b->below.count)
            return false;
    }
    return true;
}

static tree_joint *twin_of(const tree_joint *of)
{
    for (uint32_t i = 0; i < of->above->below.count; i++) {
        tree_joint *other = of->above->below.items[i];
        if (other != of && fabsf(other->at.x - of->at.x) > TWIN_APART * of->radius &&
            are_twins(of, other, of->above->at.x))
            return other;
    }
    return NULL;
}

/* Hips, however thin they are beside the chest: a leg leaves them to the side, and is thinner or not alone. */
static bool carries_side_leg(const ball_search *in, const tree_joint *of)
{
    for (uint32_t i = 0; i < of->below.count; i++) {
        const tree_joint *next = of->below.items[i];
        if (fabsf(next->at.x - of->at.x) > HIP_ASIDE * of->radius &&
            (next->radius < HIP_THIN * of->radius || of->below.count > 1) && next->below.count &&
            balls_is_leg(in, next))
            return is_in_line(of);
    }
    return false;
}

static bool leads_to_hips(const ball_search *in, const tree_joint *first)
{
    bool found = carries_side_leg(in, first);
    for (uint32_t i = 0; !found && is_in_line(first) && i < first->below.count; i++)
        found = leads_to_hips(in, first->below.items[i]);
    return found;
}

/* A thin chain that drops steeply to the floor holds the body up; any other that gets there is a tail. */
static bool is_prop(const ball_search *in, const tree_joint *first, float trunk_size)
{
    const tree_joint *last = first;
    bool thin = first->radius < PROP_THIN * trunk_size;
    while (last->at.y - last->radius > first->lowest + PROP_LANDS * last->radius && last->below.count) {
        thin &= !carries_side_leg(in, last);
        last = tree_best_child(in->tree, last, span_of);
        thin &= last->radius < PROP_THIN * trunk_size;
    }
    vec3 drop = v3_sub(last->at, first->above->at);
    return thin && balls_is_leg(in, first) && v3_length(v3_level(drop)) < -PROP_LEAN * drop.y &&
           last->reach < -PROP_FOOT * drop.y;
}

/* The last leg may be as stout as a tail, and have no twin drawn. It is told by a tail beside it, or by other legs
 * that hold the body up. */
static bool is_last_leg(const ball_search *in, const tree_joint *next, vec3 way)
{
    bool told = false, lies = next->at.y - LIES * next->radius < in->found->floor;
    for (uint32_t i = 0; i < next->above->below.count; i++)
        told |= is_in_line(next->above->below.items[i]) && next->above->below.items[i]->below.count;
    for (const tree_joint *each = next->above->above; !lies && each && each->above; each = each->above)
        told |= carries_side_leg(in, each);
    return told && fabsf(way.x) > LEG_ASIDE && is_in_line(next->above) && balls_is_leg(in, next);
}

/* A curled body leaves the midline, but goes on much as it was going, and much as thick. */
static bool curls_on(const ball_search *in, const tree_joint *next)
{
    const tree_joint *from = next->above;
    bool lies = from->at.y - LIES * from->radius < in->found->floor;
    vec3 way = v3_unit(v3_sub(next->at, from->at));
    if (!from->above)
        return next->radius > CURL_RADIUS * from->radius && way.z < CURL_FORWARD && next->bulk > CURL_BULK * from->bulk;
    if (is_last_leg(in, next, way))
        return false;
    float straightness = v3_dot(way, v3_unit(v3_sub(from->at, from->above->at)));
    bool alone = from->below.count == 1;
    return next->radius > (alone ? LONE_RADIUS : FORK_RADIUS) * from->radius &&
           straightness > (alone ? LONE_COSINE : FORK_COSINE) &&
           (lies || way.y > -STEEP || !is_prop(in, next, CURL_TRUNK * from->radius));
}

static bool is_of_face(const tree_joint *first)
{
    const tree_joint *muzzle = first->mark == MARK_MUZZLE ? first : tree_find_mark(first, MARK_MUZZLE);
    return first->mark == MARK_HEAD || first->mark == MARK_EYE || muzzle;
}

static bool leads_to_head(const tree_joint *first)
{
    const tree_joint *each = first;
    while (each->mark != MARK_HEAD && each->below.count == 1)
        each = each->below.items[0];
    return each->mark == MARK_HEAD;
}

static tree_joint *next_on_axis(const ball_search *in, const tree_joint *from, float trunk_size)
{
    tree_joint *best = NULL;
    for (uint32_t i = 0; i < from->below.count; i++) {
        tree_joint *next = from->below.items[i];
        /* What stands on top of a body, such as a crest, a hump or a shell, does not carry it on. */
        bool crest =
            next->at.y > from->at.y + CREST_RISE * v3_distance(next->at, from->at) &&
            next->lowest > from->at.y - from->radius &&
            (next->bulk < CREST_BULK * from->bulk || (from != in->head && from->below.count > 1 && !next->below.count));
        bool feature = from == in->head && next->bulk < FEATURE_BULK * from->bulk && !leads_to_hips(in, next);
        if (is_of_face(next) || leads_to_head(next) || twin_of(next) || crest || feature ||
            is_prop(in, next, trunk_size))
            continue;
        if ((starts_in_middle(next) || curls_on(in, next)) && (!best || next->bulk > best->bulk))
            best = next;
    }
    return best;
}

static void find_axis(const ball_search *in)
{
    float trunk_size = 0;
    for (tree_joint *each = in->head; each;) {
        each->on_axis = true;
        *PUSH(in->ctx, in->found->axis) = tree_index(in->tree, each);
        /* Under a head, only a single chain can be told from a neck. */
        bool first = each == in->head;
        trunk_size = first ? 0 : greater(trunk_size, each->radius);
        each = next_on_axis(in, each, trunk_size);
    }
}

static float sum_aside(const tree_joint *of, float middle)
{
    float sum = of->at.x - middle;
    for (uint32_t i = 0; i < of->below.count; i++)
        sum += sum_aside(of->below.items[i], middle);
    return sum;
}

static void set_sides(tree_joint *of, joint_side sides, const float *reflect_about)
{
    of->side = sides;
    if (reflect_about)
        of->at.x = 2 * *reflect_about - of->at.x;
    for (uint32_t i = 0; i < of->below.count; i++)
        set_sides(of->below.items[i], sides, reflect_about);
}

static void find_sides(const ball_search *in, tree_joint *middle, joint_list *lone)
{
    for (uint32_t i = 0; i < middle->below.count; i++) {
        tree_joint *next = middle->below.items[i];
        const tree_joint *twin = next->on_axis ? NULL : twin_of(next);
        if (next->on_axis || next->mark == MARK_MUZZLE || (!twin && starts_in_middle(next))) {
            find_sides(in, next, lone);
        } else if (twin) {
            set_sides(next, next->at.x > twin->at.x ? BOTH_SIDES : TWIN_SIDE, NULL);
        } else {
            set_sides(next, sum_aside(next, middle->at.x) >= 0 ? LEFT : RIGHT, NULL);
            *PUSH(in->ctx, *lone) = tree_index(in->tree, next);
        }
    }
}

/* The side that was drawn alone, judged by its limbs if it has any; the middle if both were. */
static joint_side drawn_side(const ball_search *in)
{
    bool seen[2][TWIN_SIDE + 1] = {{0}};
    for (const tree_joint *each = in->tree->joints; each < in->tree->joints + in->tree->joint_count; each++)
        if (each->above && each->above->side == NO_SIDE && each->mirror == MIRROR_UNSAID)
            seen[each->above != in->head && balls_is_limb(in, each)][each->side] = true;
    const bool *by = seen[seen[1][LEFT] || seen[1][RIGHT] || seen[1][BOTH_SIDES]];
    if (by[BOTH_SIDES] || by[LEFT] == by[RIGHT])
        return NO_SIDE;
    return by[LEFT] ? LEFT : RIGHT;
}

/* The trunk runs from the first limbs to the last legs, and takes in the largest ball if there are none. True if it has
 * legs. */
static bool find_trunk(const ball_search *in)
{
    anatomy *found = in->found;
    bool has_legs = false;
    found->chest = NONE;
    uint32_t largest = lesser_count(1, in->found->axis.count - 1), last_limb = 0;
    for (uint32_t i = 0; i < in->found->axis.count; i++) {
        const tree_joint *each = axis_ball(in, i);
        largest = i && each->radius >= axis_ball(in, largest)->radius ? i : largest;
        if (balls_bears(in, each, false)) {
            found->chest = lesser_count(found->chest, i);
            found->hips = i;
            has_legs = true;
        }
        if (balls_bears(in, each, true)) {
            found->chest = lesser_count(found->chest, i);
            last_limb = i;
            /* Arms behind the last legs keep their ball in the trunk, unless it is as thin as a tail. */
            found->hips = has_legs && each->radius > LEAST_HIPS * axis_ball(in, largest)->radius ? i : found->hips;
        }
    }
    if (!has_legs) {
        /* What is raised off the floor is carried by the first thick ball that lies on it. */
        found->hips = greater_count(largest, last_limb);
        for (uint32_t i = found->hips; i < in->found->axis.count; i++) {
            const tree_joint *each = axis_ball(in, i);
            if (each->at.y - RESTS * each->radius < in->found->floor) {
                found->hips = each->radius > LEAST_HIPS * axis_ball(in, largest)->radius ? i : found->hips;
                break;
            }
        }
    }
    found->chest = lesser_count(found->chest, greater_count(lesser_count(largest, found->hips), 1));
    /* Thick balls in front of that are trunk too, unless a legless body rears them. */
    for (; found->chest > 1; found->chest--) {
        const tree_joint *ahead = axis_ball(in, found->chest - 1);
        if (ahead->radius < LEAST_CHEST * axis_ball(in, largest)->radius ||
            (!has_legs && ahead->at.y - LIES * ahead->radius > found->floor))
            break;
    }
    found->chest = lesser_count(greater_count(found->chest, 1), found->hips);
    return has_legs;
}

/* Legs hold the trunk clear of the floor, and a tail may touch it but not dip under. */
static void clear_floor(const ball_search *in)
{
    for (uint32_t i = 0; i < in->found->axis.count; i++) {
        tree_joint *each = axis_ball(in, i);
        each->at.y = greater(each->at.y, in->found->floor + LIFTED * each->radius);
    }
}

void anatomy_face_forward(joint_tree *tree)
{
    const tree_joint *skull = &tree->joints[tree->order[0]];
    const tree_joint *muzzle = tree_find_mark(skull, MARK_MUZZLE);
    vec3 head = skull->at, way = muzzle ? v3_sub(muzzle->at, head) : AXIS_Z;
    if (v3_length(v3_level(way)) < LEAST_LEVEL * v3_length(way))
        way = AXIS_Z;
    way = fabsf(way.x) > 2 * fabsf(way.z) ? v3(copysignf(1, way.x), 0, 0) : v3(0, 0, way.z < 0 ? -1.0f : 1.0f);
    for (tree_joint *each = tree->joints; each < tree->joints + tree->joint_count; each++)
        each->at = v3(v3_dot(each->at, v3_cross(AXIS_Y, way)), each->at.y, v3_dot(each->at, way));
}

void balls_find_axis(const ball_search *in)
{
    tree_measure(in->tree);
    set_sides(in->head, NO_SIDE, NULL);
    in->found->floor = in->head->lowest;
    find_axis(in);
    joint_list lone = {0};
    find_sides(in, in->head, &lone);
    joint_side drawn = drawn_side(in);
    for (uint32_t i = 0; i < lone.count; i++) {
        tree_joint *first = &in->tree->joints[lone.items[i]];
        if (first->mirror != MIRROR_UNSAID ? first->mirror == MIRROR_YES : first->side == drawn)
            set_sides(first, BOTH_SIDES, first->side == RIGHT ? &first->above->at.x : NULL);
    }
    if (find_trunk(in))
        clear_floor(in);
}
