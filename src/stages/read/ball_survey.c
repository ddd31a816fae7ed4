/* Tells a ball tree's axis from its branches, and finds which branches are pairs. */
#include "stages/read/ball_tree.h"

static void weigh(ball *of)
{
    of->bulk = of->size * of->size * of->size;
    of->lowest = of->at.y - of->size;
    for (uint32_t i = 0; i < of->below.count; i++) {
        ball *next = of->below.items[i];
        weigh(next);
        float link = v3_distance(of->at, next->at);
        of->bulk += next->bulk + square(lesser(of->size, next->size)) * link / 2;
        of->lowest = lesser(of->lowest, next->lowest);
        of->reach = greater(of->reach, link + next->reach);
    }
}

static const ball *farthest_below(const ball *of)
{
    const ball *best = NULL;
    for (uint32_t i = 0; i < of->below.count; i++) {
        const ball *next = of->below.items[i];
        if (!best || ball_span(of, next) > ball_span(of, best))
            best = next;
    }
    return best;
}

bool ball_is_leg(const ball_tree *tree, const ball *first)
{
    const ball *trunk = first->above;
    float height = trunk->at.y - tree->floor, gap = first->lowest - tree->floor;
    bool holds_up = first->lowest < trunk->at.y - 1.05f * trunk->size;
    bool stands_out = ball_span(trunk, first) > trunk->size + 2 * first->size;
    return gap < 0.12f * height && (holds_up || (stands_out && first->below.count));
}

bool ball_is_limb(const ball_tree *tree, const ball *first)
{
    float outside = ball_span(first->above, first) - first->above->size, sizes = 0, count = 0;
    for (const ball *each = first; each; each = farthest_below(each)) {
        sizes += each->size;
        count++;
    }
    return ball_is_leg(tree, first) || (outside > 3 * sizes / count && outside > 0.8f * first->above->size);
}

static bool is_in_line(const ball *of)
{
    float aside = fabsf(of->at.x - of->above->at.x);
    return aside < 0.2f * of->size || aside < 0.12f * v3_distance(of->at, of->above->at);
}

/* A leg may leave the trunk on the midline and only then turn aside. */
static bool starts_in_middle(const ball *of)
{
    const ball *next = of->below.count == 1 ? of->below.items[0] : NULL;
    return is_in_line(of) && (!next || of->size > 0.6f * of->above->size ||
                              fabsf(next->at.x - of->above->at.x) < 0.5f * v3_distance(next->at, of->above->at));
}

static bool are_twins(const ball *a, const ball *b, float middle)
{
    vec3 image = v3(2 * middle - b->at.x, b->at.y, b->at.z);
    if (v3_distance(a->at, image) > 0.15f * a->size || fabsf(a->size - b->size) > 0.06f * a->size ||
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

static ball *twin_of(const ball *of)
{
    for (uint32_t i = 0; i < of->above->below.count; i++) {
        ball *other = of->above->below.items[i];
        if (other != of && fabsf(other->at.x - of->at.x) > 0.05f * of->size && are_twins(of, other, of->above->at.x))
            return other;
    }
    return NULL;
}

/* A thin chain that drops steeply to the floor holds the body up; any other that gets there is a tail. */
static bool is_prop(const ball_tree *tree, const ball *first, float trunk_size)
{
    const ball *last = first;
    bool thin = first->size < 0.7f * trunk_size;
    while (last->at.y - last->size > first->lowest + 0.3f * last->size && last->below.count) {
        last = farthest_below(last);
        thin &= last->size < 0.7f * trunk_size;
    }
    vec3 drop = v3_sub(last->at, first->above->at);
    return thin && ball_is_leg(tree, first) && v3_length(v3_level(drop)) < -0.7f * drop.y &&
           last->reach < -0.5f * drop.y;
}

/* A curled body leaves the midline, but goes on much as it was going, and much as thick. */
static bool curls_on(const ball_tree *tree, const ball *next)
{
    const ball *from = next->above;
    bool lies = from->at.y - 1.5f * from->size < tree->floor;
    vec3 way = v3_unit(v3_sub(next->at, from->at));
    if (!from->above)
        return next->size > 0.5f * from->size && way.z < 0.2f && next->bulk > 0.6f * from->bulk;
    float straightness = v3_dot(way, v3_unit(v3_sub(from->at, from->above->at)));
    bool alone = from->below.count == 1;
    return next->size > (alone ? 0.4f : 0.55f) * from->size && straightness > (alone ? 0.2f : 0.6f) &&
           (lies || way.y > -0.5f || !is_prop(tree, next, 1.4f * from->size));
}

static bool is_of_face(ball *first)
{
    const ball *muzzle = first->mark == MARK_MUZZLE ? first : ball_find_mark(first, MARK_MUZZLE);
    return first->mark == MARK_HEAD || first->mark == MARK_EYE || muzzle;
}

static bool leads_to_head(ball *first)
{
    const ball *each = first;
    while (each->mark != MARK_HEAD && each->below.count == 1)
        each = each->below.items[0];
    return each->mark == MARK_HEAD;
}

static ball *next_on_axis(const ball_tree *tree, const ball *from, float trunk_size)
{
    ball *best = NULL;
    for (uint32_t i = 0; i < from->below.count; i++) {
        ball *next = from->below.items[i];
        /* What stands on top of a body, such as a crest or a hump, does not carry it on. */
        bool crest = next->at.y > from->at.y + 0.7f * v3_distance(next->at, from->at) &&
                     next->lowest > from->at.y - from->size && next->bulk < 0.5f * from->bulk;
        bool feature = from == tree->head && next->bulk < 0.15f * from->bulk;
        if (is_of_face(next) || leads_to_head(next) || twin_of(next) || crest || feature ||
            is_prop(tree, next, trunk_size))
            continue;
        if ((starts_in_middle(next) || curls_on(tree, next)) && (!best || next->bulk > best->bulk))
            best = next;
    }
    return best;
}

static void find_axis(ball_tree *tree)
{
    float trunk_size = 0;
    for (ball *each = tree->head; each;) {
        each->on_axis = true;
        *PUSH(tree->ctx, tree->axis) = each;
        /* Under a head, only a single chain can be told from a neck. */
        bool first = each == tree->head;
        trunk_size = first ? 0 : greater(trunk_size, each->size);
        each = next_on_axis(tree, each, trunk_size);
    }
}

static float sum_aside(const ball *of, float middle)
{
    float sum = of->at.x - middle;
    for (uint32_t i = 0; i < of->below.count; i++)
        sum += sum_aside(of->below.items[i], middle);
    return sum;
}

static void set_sides(ball *of, ball_sides sides, const float *reflect_about)
{
    of->sides = sides;
    if (reflect_about)
        of->at.x = 2 * *reflect_about - of->at.x;
    for (uint32_t i = 0; i < of->below.count; i++)
        set_sides(of->below.items[i], sides, reflect_about);
}

static void find_sides(ball_tree *tree, ball *middle, ball_path *lone)
{
    for (uint32_t i = 0; i < middle->below.count; i++) {
        ball *next = middle->below.items[i];
        const ball *twin = next->on_axis ? NULL : twin_of(next);
        if (next->on_axis || next->mark == MARK_MUZZLE || (!twin && starts_in_middle(next))) {
            find_sides(tree, next, lone);
        } else if (twin) {
            set_sides(next, next->at.x > twin->at.x ? BALL_BOTH : BALL_TWIN, NULL);
        } else {
            set_sides(next, sum_aside(next, middle->at.x) >= 0 ? BALL_LEFT : BALL_RIGHT, NULL);
            *PUSH(tree->ctx, *lone) = next;
        }
    }
}

/* The side that the file saved alone, judged by its limbs if it has any; the middle if it saved both. */
static ball_sides saved_side(const ball_tree *tree)
{
    bool seen[2][BALL_TWIN + 1] = {{0}};
    for (const ball *each = tree->balls; each < tree->balls + tree->count; each++)
        if (each->above && each->above->sides == BALL_MIDDLE && !origin_has(&each->from, "mirror"))
            seen[each->above != tree->head && ball_is_limb(tree, each)][each->sides] = true;
    const bool *by = seen[seen[1][BALL_LEFT] || seen[1][BALL_RIGHT] || seen[1][BALL_BOTH]];
    if (by[BALL_BOTH] || by[BALL_LEFT] == by[BALL_RIGHT])
        return BALL_MIDDLE;
    return by[BALL_LEFT] ? BALL_LEFT : BALL_RIGHT;
}

void ball_tree_survey(ball_tree *tree)
{
    weigh(tree->head);
    tree->floor = tree->head->lowest;
    find_axis(tree);
    ball_path lone = {0};
    find_sides(tree, tree->head, &lone);
    ball_sides saved = saved_side(tree);
    for (uint32_t i = 0; i < lone.count; i++) {
        ball *first = lone.items[i];
        if (origin_has(&first->from, "mirror") ? first->mirror : first->sides == saved)
            set_sides(first, BALL_BOTH, first->sides == BALL_RIGHT ? &first->above->at.x : NULL);
    }
    for (const ball *each = tree->balls; each < tree->balls + tree->count; each++)
        if (each->mirror && each->sides != BALL_BOTH && each->sides != BALL_TWIN)
            report(
                tree->ctx, SINEW_SEVERITY_WARNING, origin_place(&each->from, "mirror"), "key.no_effect",
                "mirror has no effect: \"%s\" is not the first ball of a branch that leaves the midline; write it on "
                "such a ball, or remove it",
                each->from.name);
}
