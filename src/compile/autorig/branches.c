/* Parts what hangs from the axis into branches and their twigs, and pairs the branches. */
#include "base/sort.h"
#include "compile/autorig/figure.h"

/* A fork starts another branch, and no twig, if its tip stands clear for this share of the stem that they have in
 * common, and for this share of its own length. The rays of a wing are webbed, and do not. */
static const float OWN_BRANCH = 0.9f, UNWEBBED = 0.4f;
/* In the trunk's radii. A longer twig is a limb that touches this one; but what forks both ways, beyond LONGEST_STEM,
 * is a staff in a hand. */
static const float LONGEST_TWIG = 2.2f, LONGEST_STEM = 0.9f, OPPOSES = -0.5f;
static const float MIDLINE = 0.15f; /* of its length: a branch that is no further aside on average has no side */
/* Of its length: the part whose flatness is measured. Before it lies flesh of the trunk, and after it a foot. */
static const float SHAFT_START = 0.2f, SHAFT_END = 0.75f;
static const float WORST_TWINS = 2.2f; /* see twin_mismatch */
static const float STRIDER = 1.5f;   /* in the trunk's radii, the least length of a twin that is not on its own side */
static const float OUTER = 0.45f;    /* of a way from its fork; see take_clearance */
static const float LEAST_LENGTH = 3; /* cells */

typedef struct parting {
    context *ctx;
    figure *of;
    bool *on_axis;
    float *from_axis; /* for each ball, along the tree */
    uint32_t *stack;
    float *clears;
    bool *is_outer;
    const uint32_t *order; /* from the axis outward */
} parting;

static strand way_to(const parting *p, uint32_t tip, bool from_fork)
{
    const medial_ball *balls = p->of->tree.balls.items;
    uint32_t count = 0, first = tip;
    for (; !p->on_axis[first] && !(from_fork && p->of->branch_of[first] != NONE); first = balls[first].parent)
        p->stack[count++] = first;
    strand made = {0};
    strand_add(p->ctx, &made, balls[first].at, balls[first].radius, first);
    while (count--)
        strand_add(p->ctx, &made, balls[p->stack[count]].at, balls[p->stack[count]].radius, p->stack[count]);
    return made;
}

static float find_start(const figure *of, strand path)
{
    float before = 0;
    for (uint32_t i = 0; i < path.count; i++) {
        bead near = strand_nearest(of->axis, path.items[i].at, true);
        float outside = v3_distance(near.at, path.items[i].at) - near.radius;
        if (outside > 0)
            return i ? mix(path.items[i - 1].along, path.items[i].along, before / (before - outside)) : 0;
        before = outside;
    }
    return strand_length(path);
}

static void claim(const parting *p, strand path, uint32_t index)
{
    for (uint32_t i = 1; i < path.count; i++)
        p->of->branch_of[path.items[i].ball] = index;
}

/* The longest way through a limb need not end at the finger that lies furthest from the core. So it takes the greatest
 * clearance in its outer part, and leaves its own in that place. */
static float take_clearance(const parting *p, strand way)
{
    const medial_ball *balls = p->of->tree.balls.items;
    uint32_t tip = strand_end(way).ball, best = tip;
    uint32_t outer = strand_at(way, greater(OUTER * strand_length(way), way.items[1].along)).ball;
    for (uint32_t n = 0; n < p->of->tree.balls.count; n++) {
        uint32_t i = p->order[n];
        p->is_outer[i] = i == outer || (!p->on_axis[i] && p->is_outer[balls[i].parent]);
        best = p->is_outer[i] && p->clears[i] > p->clears[best] ? i : best;
    }
    float clear = p->clears[best];
    p->clears[best] = p->clears[tip];
    return clear;
}

static void add_tip(const parting *p, uint32_t tip)
{
    figure *of = p->of;
    strand own = way_to(p, tip, true);
    float clear = take_clearance(p, own), fork = p->from_axis[own.items[0].ball];
    uint32_t host = of->branch_of[own.items[0].ball];
    if (host != NONE) {
        branch *stem = &of->branches.items[host];
        bool crosses = strand_end(own).at.x * strand_end(stem->path).at.x < 0 &&
                       fabsf(own.items[0].at.x) < own.items[0].radius + 1;
        float shared = fork - stem->start;
        bool opposes = v3_dot(strand_way(own, 0, FAR), strand_way(stem->path, fork, FAR)) < OPPOSES;
        bool is_held = shared > LONGEST_STEM * of->girth && opposes;
        bool is_short = clear < lesser(OWN_BRANCH * shared, greater(LONGEST_TWIG * of->girth, stem->length / 2));
        if (!crosses && (is_held || is_short || clear < UNWEBBED * strand_length(own))) {
            *PUSH(p->ctx, stem->twigs) = (twig){own, fork, clear};
            claim(p, own, host);
            return;
        }
    }
    branch made = {way_to(p, tip, false), .clear = clear, .twin = NONE};
    made.start = find_start(of, made.path);
    made.length = strand_length(made.path) - made.start;
    claim(p, own, of->branches.count);
    *PUSH(p->ctx, of->branches) = made;
}

static void measure(const figure *of, branch *made, uint32_t index)
{
    const medial_ball *balls = of->tree.balls.items;
    float end = strand_length(made->path), from = made->start + SHAFT_START * made->length,
          until = made->start + SHAFT_END * made->length, round = 1, volume = 0, aside = 0;
    made->girth = strand_mean_radius(made->path, made->start, end);
    made->seat = strand_nearest(of->axis, strand_at(made->path, made->start).at, true).along;
    for (uint32_t i = 1; i < made->path.count; i++) {
        bead each = made->path.items[i];
        float step = each.along - made->path.items[i - 1].along;
        if (each.along < made->start)
            continue;
        aside += step * (each.at.x - strand_at(of->axis, made->seat).at.x);
        made->volume += of->branch_of[each.ball] == index ? balls[each.ball].volume : 0;
        if (each.along > from && each.along < until) {
            volume += balls[each.ball].volume;
            round += step * PI * square(each.radius + 0.5f);
        }
    }
    for (const twig *each = made->twigs.items; each < LIST_END(made->twigs); each++)
        for (uint32_t i = 1; i < each->path.count && each->fork > made->start; i++) {
            made->volume += balls[each->path.items[i].ball].volume;
            volume += each->fork > from && each->fork < until ? balls[each->path.items[i].ball].volume : 0;
        }
    made->flatness = volume / round;
    aside /= greater(made->length, 1);
    made->side = fabsf(aside) < lesser(MIDLINE * made->length, made->girth / 2) + 0.5f ? 0 : copysignf(1, aside);
}

static vec3 branch_root(const branch *of)
{
    return strand_at(of->path, of->start + of->length / 8).at;
}

/* 0 for mirror images. Where they start counts most, since a pose moves their tips and a prop lengthens one. */
static float twin_mismatch(const figure *of, const branch *a, const branch *b)
{
    float length = (a->length + b->length) / 2, trunk = strand_at(of->axis, a->seat).radius;
    vec3 across = v3(2 * strand_at(of->axis, (a->seat + b->seat) / 2).at.x, 0, 0); /* since the trunk may curve */
    vec3 root = v3_add(v3_mirror(strand_at(b->path, b->start).at), across),
         tip = v3_add(v3_mirror(strand_end(b->path).at), across);
    return v3_distance(strand_at(a->path, a->start).at, root) / (trunk + length / 8) +
           v3_distance(strand_end(a->path).at, tip) / (2 * length) + fabsf(logarithm(a->length / b->length)) +
           fabsf(logarithm(a->girth / b->girth)) / 2;
}

static void pair_branches(context *ctx, figure *of)
{
    branch *all = of->branches.items;
    uint32_t count = of->branches.count;
    float *mismatches = TEMP(ctx, float, count *count);
    for (uint32_t i = 0; i < count * count; i++) {
        const branch *a = all + i / count, *b = all + i % count;
        bool may = lesser(a->length, b->length) > LEAST_LENGTH, apart = a->side > 0 && b->side < 0;
        /* A leg that strides may cross the plane, but it still starts beside its twin. */
        bool beside = !apart && (a->side > 0 || b->side < 0) && lesser(a->clear, b->clear) > STRIDER * of->girth &&
                      branch_root(a).x > branch_root(b).x + (a->girth + b->girth) / 2;
        mismatches[i] = may && (apart || beside) ? twin_mismatch(of, a, b) + (beside ? WORST_TWINS / 4 : 0) : FAR;
    }
    const uint32_t *order = sort_order(ctx, mismatches, count * count);
    for (uint32_t n = 0; n < count * count && mismatches[order[n]] < WORST_TWINS; n++) {
        uint32_t a = order[n] / count, b = order[n] % count;
        if (all[a].twin == NONE && all[b].twin == NONE) {
            all[a].twin = b;
            all[b].twin = a;
            all[a].side = 1;
            all[b].side = -1;
        }
    }
}

/* Hangs the tree from the axis, which need not pass through its root. */
static void hang_from_axis(const parting *p, bool *is_fork)
{
    medial_tree *tree = &p->of->tree;
    medial_ball *balls = tree->balls.items;
    for (const bead *each = p->of->axis.items; each < LIST_END(p->of->axis); each++)
        if (each->ball != NONE)
            p->on_axis[each->ball] = true;
    uint32_t top = 0;
    while (!p->on_axis[top])
        top++;
    for (uint32_t below = NONE, i = top; i != NONE;) {
        uint32_t above = balls[i].parent;
        balls[i].parent = below;
        below = i;
        i = above;
    }
    for (uint32_t i = 0; i < tree->balls.count; i++) {
        p->of->branch_of[i] = NONE;
        for (uint32_t at = i; !p->on_axis[at] && balls[at].parent != NONE; at = balls[at].parent)
            p->from_axis[i] += v3_distance(balls[at].at, balls[balls[at].parent].at);
        if (balls[i].parent != NONE)
            is_fork[balls[i].parent] = true;
    }
}

void figure_find_branches(context *ctx, figure *of)
{
    uint32_t count = of->tree.balls.count;
    parting p = {ctx,
                 of,
                 TEMP(ctx, bool, count),
                 TEMP(ctx, float, count),
                 TEMP(ctx, uint32_t, count),
                 TEMP(ctx, float, count),
                 TEMP(ctx, bool, count)};
    bool *is_fork = TEMP(ctx, bool, count);
    of->branch_of = TEMP(ctx, uint32_t, count);
    of->branches.count = 0;
    hang_from_axis(&p, is_fork);
    const uint32_t *order = p.order = sort_order(ctx, p.from_axis, count);
    for (uint32_t i = 0; i < count; i++)
        p.clears[i] = of->tree.balls.items[i].clear;
    for (uint32_t n = count; n--;)
        if (!p.on_axis[order[n]] && !is_fork[order[n]])
            add_tip(&p, order[n]);
    for (uint32_t i = 0; i < of->branches.count; i++)
        measure(of, &of->branches.items[i], i);
    pair_branches(ctx, of);
}
