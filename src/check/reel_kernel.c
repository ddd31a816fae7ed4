#include "check/reel.h"

#define LANES_EIGHT_AT_MOST
#include "anim/skin_lanes.h"

enum { MOST_RAYS = 16, AHEAD = 32 };

LANE_FUNCTION lanes3 load3(const trail *from, uint32_t lane)
{
    return (lanes3){lanes_load(from->x.at + lane), lanes_load(from->y.at + lane), lanes_load(from->z.at + lane)};
}

LANE_FUNCTION void store3(trail *to, uint32_t lane, lanes3 value)
{
    lanes3_store(to->x.at + lane, to->y.at + lane, to->z.at + lane, value);
}

LANE_FUNCTION lanes3 step3(lanes3 from, lanes3 direction, float by)
{
    return lanes3_step(from, direction, lanes_of(by));
}

LANE_FUNCTION lanes3 min3(lanes3 a, lanes3 b)
{
    return (lanes3){lanes_min(a.x, b.x), lanes_min(a.y, b.y), lanes_min(a.z, b.z)};
}

LANE_FUNCTION lanes3 max3(lanes3 a, lanes3 b)
{
    return (lanes3){lanes_max(a.x, b.x), lanes_max(a.y, b.y), lanes_max(a.z, b.z)};
}

/* A large mesh's points outgrow the near caches, and facets ask for them in no order that the processor can guess. */
LANE_FUNCTION void fetch_ahead(const trail *points, const uint32_t corners[3])
{
#pragma GCC unroll 3
    for (uint32_t k = 0; k < 3; k++) {
        __builtin_prefetch(&points[corners[k]].x);
        __builtin_prefetch(&points[corners[k]].z);
    }
}

static void skin(const trail_matrix *matrices, const bound_vertex *vertices, uint32_t count, trail *points)
{
    for (uint32_t v = 0; v < count; v++)
        for (uint32_t lane = 0; lane < REEL_FRAMES; lane += LANES)
            store3(&points[v], lane,
                   skin_lanes((const float *)matrices + lane, REEL_FRAMES, &vertices[v].weights, vertices[v].position));
}

static void bound(const trail *points, uint32_t count, trail_box *box)
{
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane += LANES) {
        lanes3 low = load3(&points[0], lane);
        lanes3 high = low;
        for (uint32_t v = 1; v < count; v++) {
            low = min3(low, load3(&points[v], lane));
            high = max3(high, load3(&points[v], lane));
        }
        store3(&box->low, lane, low);
        store3(&box->high, lane, high);
    }
}

/* The squared stretches are the eigenvalues of the 2 by 2 matrix of the two deformed unit lengths' dot products. */
static void strain(const trail *points, const strain_facet *facets, uint32_t count, uint32_t known, strip *each,
                   strain_range *all)
{
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane += LANES) {
        lanes least = lanes_of(1);
        lanes most = least;
        for (uint32_t f = 0; f < count; f++) {
            const strain_facet *shape = &facets[f];
            if (f + AHEAD < known)
                fetch_ahead(points, shape[AHEAD].corners);
            lanes3 corner = load3(&points[shape->corners[0]], lane);
            lanes3 u = lanes3_sub(load3(&points[shape->corners[1]], lane), corner);
            lanes3 v = lanes3_sub(load3(&points[shape->corners[2]], lane), corner);
            lanes3 first = lanes3_scale(u, lanes_of(shape->along));
            lanes3 second = step3(lanes3_scale(v, lanes_of(shape->across)), u, -shape->shear);
            lanes e = lanes3_dot(first, first);
            lanes g = lanes3_dot(second, second);
            lanes skew = lanes3_dot(first, second);
            lanes middle = (e + g) * 0.5f;
            lanes spread = lanes_sqrt((e - middle) * (e - middle) + skew * skew);
            least = lanes_min(middle - spread, least);
            most = lanes_max(middle + spread, most);
            if (each)
                lanes_store(each[f].at + lane, middle + spread);
        }
        lanes_store(all->least.at + lane, least);
        lanes_store(all->most.at + lane, most);
    }
}

static inline void fit_leaf(const reel *to, const tree_node *leaf, uint32_t lane, trail_box *box)
{
    const facet *facets = &to->tree->facets[leaf->first];
    lanes3 low = load3(&to->points[facets[0].corners[0]], lane);
    lanes3 high = low;
    for (uint32_t f = 0; f < leaf->count; f++) {
        fetch_ahead(to->points, to->tree->facets[greater_count(leaf->first + f, AHEAD) - AHEAD].corners);
        lanes3 a = load3(&to->points[facets[f].corners[0]], lane);
        lanes3 b = load3(&to->points[facets[f].corners[1]], lane);
        lanes3 c = load3(&to->points[facets[f].corners[2]], lane);
        low = min3(min3(low, a), min3(b, c));
        high = max3(max3(high, a), max3(b, c));
    }
    store3(&box->low, lane, low);
    store3(&box->high, lane, high);
}

static void fit_tree(const reel *to)
{
    const tree_node *nodes = to->tree->nodes;
    for (uint32_t n = to->tree->node_count; n-- > 0;) {
        trail_box *box = &to->tree_boxes[n];
        for (uint32_t lane = 0; lane < REEL_FRAMES; lane += LANES) {
            if (nodes[n].count) {
                fit_leaf(to, &nodes[n], lane, box);
                continue;
            }
            const trail_box *first = box + 1;
            const trail_box *second = &to->tree_boxes[nodes[n + 1].after];
            store3(&box->low, lane, min3(load3(&first->low, lane), load3(&second->low, lane)));
            store3(&box->high, lane, max3(load3(&first->high, lane), load3(&second->high, lane)));
        }
    }
}

/* 1 where a ray from the point leaves through the facet, and -1 where it enters. `way` is 1 or -1 along X. */
LANE_FUNCTION int_lanes crossing(lanes3 first, lanes3 second, lanes3 third, lanes3 from, float way)
{
    lanes3 a = lanes3_sub(first, from), b = lanes3_sub(second, from), c = lanes3_sub(third, from);
    lanes share_a = b.y * c.z - b.z * c.y;
    lanes share_b = c.y * a.z - c.z * a.y;
    lanes share_c = a.y * b.z - a.z * b.y;
    lanes depth = share_a * a.x + share_b * b.x + share_c * c.x;
    int_lanes within =
        (lanes_min(lanes_min(share_a, share_b), share_c) > 0) | (lanes_max(lanes_max(share_a, share_b), share_c) < 0);
    int_lanes ahead = depth * share_a * way > 0;
    return within & ahead & ((depth < 0) | 1);
}

/* Rays from points that lie close together share one walk of the tree. */
typedef struct bundle {
    lanes3 from[MOST_RAYS], low, high;
    int_lanes windings[MOST_RAYS];
    uint32_t count, lane;
    float way;
} bundle;

LANE_FUNCTION bool may_meet(const bundle *rays, lanes3 low, lanes3 high)
{
    lanes beyond = rays->way > 0 ? high.x - rays->low.x : rays->high.x - low.x;
    lanes across = lanes_min(lanes_min(rays->high.y - low.y, high.y - rays->low.y),
                             lanes_min(rays->high.z - low.z, high.z - rays->low.z));
    return lanes_bits(lanes_min(beyond, across) >= 0) != 0;
}

LANE_FUNCTION void cross_facets(const reel *of, bundle *rays, const facet *const *facets, uint32_t count)
{
    for (uint32_t f = 0; f < count; f++) {
        const uint32_t *corners = facets[f]->corners;
        lanes3 a = load3(&of->points[corners[0]], rays->lane), b = load3(&of->points[corners[1]], rays->lane),
               c = load3(&of->points[corners[2]], rays->lane);
        lanes3 low = min3(a, min3(b, c)), high = max3(a, max3(b, c));
        /* Listed without a branch, as few rays come near each facet and none could be guessed. */
        uint32_t near[MOST_RAYS], near_count = 0;
        for (uint32_t r = 0; r < rays->count; r++) {
            lanes y = rays->from[r].y, z = rays->from[r].z;
            near[near_count] = r;
            near_count +=
                lanes_bits(lanes_min(lanes_min(y - low.y, high.y - y), lanes_min(z - low.z, high.z - z)) >= 0) != 0;
        }
        for (uint32_t i = 0; i < near_count; i++)
            rays->windings[near[i]] += crossing(a, b, c, rays->from[near[i]], rays->way);
    }
}

LANE_FUNCTION void wind(const reel *of, bundle *rays)
{
    enum { MOST_WAITING = 64 };
    const facet_tree *tree = of->tree;
    const facet *waiting[MOST_WAITING + LEAF_FACETS];
    uint32_t count = 0, lane = rays->lane;
    for (uint32_t n = 0; n < tree->node_count;) {
        const tree_node *node = &tree->nodes[n];
        if (!may_meet(rays, load3(&of->tree_boxes[n].low, lane), load3(&of->tree_boxes[n].high, lane))) {
            n = node->after;
            continue;
        }
        for (const facet *each = tree->facets + node->first, *end = each + node->count; each < end; each++) {
            lanes3 a = load3(&of->points[each->corners[0]], lane), b = load3(&of->points[each->corners[1]], lane),
                   c = load3(&of->points[each->corners[2]], lane);
            waiting[count] = each;
            count += may_meet(rays, min3(a, min3(b, c)), max3(a, max3(b, c)));
        }
        if (count >= MOST_WAITING) {
            cross_facets(of, rays, waiting, count);
            count = 0;
        }
        n++;
    }
    cross_facets(of, rays, waiting, count);
}

static void inside(const reel *of, const trail *points, uint32_t count, bool leftward, uint32_t *frames)
{
    bundle rays;
    rays.way = leftward ? 1.0f : -1.0f;
    for (uint32_t first = 0; first < count; first += MOST_RAYS) {
        rays.count = lesser_count(MOST_RAYS, count - first);
        for (rays.lane = 0; rays.lane < REEL_FRAMES; rays.lane += LANES) {
            rays.low = lanes3_of(NO_BOUNDS.low);
            rays.high = lanes3_of(NO_BOUNDS.high);
            for (uint32_t r = 0; r < rays.count; r++) {
                lanes3 from = load3(&points[first + r], rays.lane);
                /* Regular meshes line points up with edges, and a ray exactly through an edge would cross neither
                 * side. */
                rays.from[r] = (lanes3){from.x, from.y * 1.0000007f + 3.1e-7f, from.z * 1.0000013f + 1.7e-7f};
                rays.low = min3(rays.low, rays.from[r]);
                rays.high = max3(rays.high, rays.from[r]);
                rays.windings[r] = (int_lanes){0};
            }
            wind(of, &rays);
            for (uint32_t r = 0; r < rays.count; r++)
                frames[first + r] = (rays.lane ? frames[first + r] : 0) | lanes_bits(rays.windings[r] > 0) << rays.lane;
        }
    }
}

/* Sums the tetrahedra between each facet and the mean of some corners. An open skin's holes matter least from there. */
static void centre_height(const trail *points, const facet *facets, uint32_t count, strip *heights)
{
    enum { SAMPLES = 64 };
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane += LANES) {
        lanes3 apex = lanes3_of(v3(0, 0, 0));
        for (uint32_t i = 0; i < SAMPLES; i++)
            apex = step3(apex, load3(&points[facets[(size_t)i * count / SAMPLES].corners[0]], lane), 1.0f / SAMPLES);
        lanes volume = lanes_of(0), moment = volume;
        for (const facet *each = facets; each < facets + count; each++) {
            lanes3 a = lanes3_sub(load3(&points[each->corners[0]], lane), apex);
            lanes3 b = lanes3_sub(load3(&points[each->corners[1]], lane), apex);
            lanes3 c = lanes3_sub(load3(&points[each->corners[2]], lane), apex);
            lanes own = a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
            volume += own;
            moment += own * (a.y + b.y + c.y);
        }
        lanes_store(heights->at + lane, apex.y + lanes_pick(volume != 0, moment / (4 * volume), volume));
    }
}

const reel_kernels *KERNEL(reel_kernels)(void)
{
    static const reel_kernels all = {skin, bound, strain, fit_tree, inside, centre_height};
    return &all;
}
