/* Tells which of a ball tree's branches are necks, legs, arms and tails. */
#include "compile/anatomy/finders.h"

enum { MOST_DIGITS = 8 };
/* In a ball's radii: a way this near the lowest goes to the floor, a foot is this low, and a digit sticks out so
 * far. */
static const float FLOOR_SLACK = 0.5f, FOOT_HEIGHT = 2.5f, LEAST_DIGIT = 1.15f;
/* A digit is at most this of its limb's length and this of its hand's radius; a tail ends in this of its first. */
static const float LONGEST_DIGIT = 0.6f, THICKEST_DIGIT = 0.85f, POINTED = 0.4f;
static const float LONGEST_RAY = 1.1f; /* the same, for a fan of three or more, as in a wing */
/* Times its length: enough that a leg takes the way to the floor over any other. */
static const float FLOOR_PREFERENCE = 100.0f;

/* A leg's own way is the one to the floor, however long the others are. */
static float way_to_floor(const joint_tree *of, const tree_joint *next)
{
    (void)of;
    bool descends = next->lowest < next->above->lowest + FLOOR_SLACK * next->above->radius;
    return (tree_span(next) + next->radius) * (descends ? FLOOR_PREFERENCE : 1.0f);
}

/* A hand or a foot is where the limb ends in a spray of short chains. */
static bool ends_in_digits(const tree_joint *of, float length_so_far)
{
    for (uint32_t i = 0; i < of->below.count; i++) {
        const tree_joint *next = of->below.items[i];
        if (tree_span(next) > (of->below.count > 2 ? LONGEST_RAY : LONGEST_DIGIT) * length_so_far ||
            next->radius > THICKEST_DIGIT * of->radius)
            return false;
    }
    return of->below.count >= 2;
}

/* Follows a branch out to its hand, foot or tip, and gives the ball there. */
static const tree_joint *trace(const ball_search *in, const tree_joint *each, found_limb *made)
{
    bool to_floor = made->kind == LEGS;
    float length = greater(v3_distance(each->at, each->above->at) - each->above->radius, 0);
    for (;;) {
        *PUSH(in->ctx, made->chain) = tree_index(in->tree, each);
        bool grounded = each->at.y - FOOT_HEIGHT * each->radius < in->found->floor;
        if (!each->below.count || ((!to_floor || grounded) && ends_in_digits(each, length)))
            break;
        each = to_floor ? tree_best_child(in->tree, each, way_to_floor) : tree_main_child(each);
        length += v3_distance(each->above->at, each->at);
    }
    for (uint32_t i = 0; i < each->below.count && made->digits.count < MOST_DIGITS; i++)
        if (tree_span(each->below.items[i]) + each->below.items[i]->radius > LEAST_DIGIT * each->radius)
            *PUSH(in->ctx, made->digits) = tree_index(in->tree, each->below.items[i]);
    return each;
}

static void add_limb(const ball_search *in, const tree_joint *first, limb_kind kind)
{
    found_limb made = {kind, first->side, FOUND_BY_SHAPE, .girdle = NONE, .toes = NONE};
    if (first->on_axis) {
        for (uint32_t i = in->found->hips + 1; i < in->found->axis.count; i++)
            *PUSH(in->ctx, made.chain) = in->found->axis.items[i];
    } else {
        const tree_joint *last = trace(in, first, &made);
        /* With no hand to tell by, what is on the midline or comes to a point is no arm. */
        if (kind == ARMS && !made.digits.count && (first->side == NO_SIDE || last->radius < POINTED * first->radius))
            made.kind = TAILS;
    }
    made.points = balls_place_limb(in, &made);
    *PUSH(in->ctx, in->found->limbs) = made;
}

static void add_head(const ball_search *in, const tree_joint *first, const tree_joint *skull)
{
    found_head made = {tree_index(in->tree, first), tree_index(in->tree, skull),
                       tree_index(in->tree, tree_find_mark(skull, MARK_MUZZLE))};
    if (first)
        made.points = balls_place_neck(in, &made);
    *PUSH(in->ctx, in->found->heads) = made;
}

void balls_find_limbs(const ball_search *in)
{
    balls_place_spine(in);
    add_head(in, NULL, in->head);
    for (uint32_t n = 0; n <= in->found->hips; n++) {
        const tree_joint *trunk = axis_ball(in, n);
        for (uint32_t i = 0; i < trunk->below.count; i++) {
            const tree_joint *first = trunk->below.items[i];
            if (first->on_axis || first->side == TWIN_SIDE)
                continue;
            const tree_joint *skull = first->mark == MARK_HEAD ? first : tree_find_mark(first, MARK_HEAD);
            bool leg = balls_is_leg(in, first);
            if (skull)
                add_head(in, first, skull);
            else if (trunk == in->head ? leg && first->mark == MARK_NONE : balls_is_limb(in, first))
                add_limb(in, first, leg ? LEGS : ARMS);
        }
    }
    if (in->found->hips + 1 < in->found->axis.count)
        add_limb(in, axis_ball(in, in->found->hips + 1), TAILS);
}
