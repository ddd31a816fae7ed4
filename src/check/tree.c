/* The tree over the skin's facets, and distances through it. */
#include "check/reel.h"

enum { EVEN_FROM_DEPTH = 32, MOST_DEPTH = 64, LONG_SPLIT = 2048 };

typedef struct sorted_facet {
    vec3 middle;
    facet corners;
} sorted_facet;

typedef struct pending_node {
    uint32_t first, count, depth;
} pending_node;

/* Puts those on the low side of the longest axis's middle first, and gives how many they are. */
static uint32_t split_in_space(sorted_facet *facets, uint32_t count)
{
    bounds box = NO_BOUNDS;
    for (uint32_t f = 0; f < count; f++)
        box = bounds_with(box, facets[f].middle);
    vec3 size = bounds_size(box);
    uint32_t axis = size.y > size.x;
    if (size.z > v3_at(size, axis))
        axis = 2;
    float middle = v3_at(bounds_middle(box), axis);
    uint32_t low_count = 0;
    for (uint32_t f = 0; f < count; f++) {
        sorted_facet moved = facets[f];
        facets[f] = facets[low_count];
        facets[low_count] = moved;
        low_count += v3_at(moved.middle, axis) < middle;
    }
    /* A lopsided split would leave a leaf nearly empty. */
    if (count <= 2 * LEAF_FACETS && (low_count > LEAF_FACETS || count - low_count > LEAF_FACETS))
        return low_count > LEAF_FACETS ? LEAF_FACETS : count - LEAF_FACETS;
    return low_count && low_count < count ? low_count : count / 2;
}

static void link_nodes(facet_tree *tree)
{
    for (uint32_t n = tree->node_count; n-- > 0;)
        tree->nodes[n].after = tree->nodes[n].count ? n + 1 : tree->nodes[tree->nodes[n + 1].after].after;
}

facet_tree facet_tree_make(context *ctx, const facet_list *of, const vec3 *points)
{
    facet_tree tree = {.facet_count = of->count};
    tree.facets = NEW(ctx, facet, of->count);
    tree.nodes = NEW(ctx, tree_node, (size_t)2 * of->count);
    scratch_mark mark = scratch_begin(ctx);
    sorted_facet *sorted = TEMP(ctx, sorted_facet, of->count);
    for (uint32_t f = 0; f < of->count; f++) {
        context_heed_cancel_at(ctx, f);
        const uint32_t *corners = of->items[f].corners;
        sorted[f] =
            (sorted_facet){v3_add(points[corners[0]], v3_add(points[corners[1]], points[corners[2]])), of->items[f]};
    }
    pending_node waiting[MOST_DEPTH] = {{0, of->count, 0}};
    for (uint32_t waiting_count = 1; waiting_count;) {
        pending_node next = waiting[--waiting_count];
        bool is_leaf = next.count <= LEAF_FACETS;
        tree.nodes[tree.node_count++] = (tree_node){0, next.first, is_leaf ? next.count : 0};
        if (is_leaf)
            continue;
        if (next.count >= LONG_SPLIT)
            context_heed_cancel(ctx);
        uint32_t low = next.depth < EVEN_FROM_DEPTH ? split_in_space(sorted + next.first, next.count) : next.count / 2;
        waiting[waiting_count++] = (pending_node){next.first + low, next.count - low, next.depth + 1};
        waiting[waiting_count++] = (pending_node){next.first, low, next.depth + 1};
    }
    link_nodes(&tree);
    for (uint32_t f = 0; f < of->count; f++)
        tree.facets[f] = sorted[f].corners;
    scratch_rewind(ctx, mark);
    return tree;
}

/* Corners are given from the point, and the result is squared. */
static float facet_gap(const vec3 corners[3])
{
    vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    float nearest = FAR;
    bool over_face = true;
    for (uint32_t k = 0; k < 3; k++) {
        vec3 edge = v3_sub(corners[(k + 1) % 3], corners[k]);
        if (v3_dot(v3_cross(corners[k], edge), normal) > 0)
            continue;
        float share = clamp(-v3_dot(corners[k], edge) / greater(v3_dot(edge, edge), 1e-30f), 0, 1);
        vec3 foot = v3_step(corners[k], edge, share);
        nearest = lesser(nearest, v3_dot(foot, foot));
        over_face = false;
    }
    return over_face ? square(v3_dot(corners[0], v3_unit(normal))) : nearest;
}

static float leaf_gap(const reel *of, const tree_node *leaf, uint32_t lane, vec3 point)
{
    float nearest = FAR;
    for (uint32_t f = leaf->first; f < leaf->first + leaf->count; f++) {
        vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = v3_sub(trail_at(&of->points[of->tree->facets[f].corners[k]], lane), point);
        nearest = lesser(facet_gap(corners), nearest);
    }
    return nearest;
}

float reel_distance(const reel *of, uint32_t lane, vec3 point, float enough)
{
    struct {
        uint32_t node;
        float gap;
    } waiting[MOST_DEPTH] = {{0, 0}};
    float nearest = FAR;
    for (uint32_t waiting_count = 1; waiting_count && nearest > square(enough);) {
        uint32_t n = waiting[--waiting_count].node;
        if (waiting[waiting_count].gap >= nearest)
            continue;
        if (of->tree->nodes[n].count) {
            nearest = lesser(leaf_gap(of, &of->tree->nodes[n], lane, point), nearest);
            continue;
        }
        const uint32_t children[2] = {n + 1, of->tree->nodes[n + 1].after};
        const float gaps[2] = {trail_box_gap(&of->tree_boxes[children[0]], lane, point),
                               trail_box_gap(&of->tree_boxes[children[1]], lane, point)};
        uint32_t farther = gaps[1] > gaps[0];
        for (uint32_t k = 0; k < 2; k++, waiting_count++) {
            waiting[waiting_count].node = children[farther ^ k];
            waiting[waiting_count].gap = gaps[farther ^ k];
        }
    }
    return sqrtf(nearest);
}
