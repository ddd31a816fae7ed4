#include "stages/check/reel.h"

#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef LANES_AVX2
enum { WIDTH = 8 };
#define KERNELS reel_kernels_avx2
#define NATIVE(name) _mm256_##name##_ps
#else
enum { WIDTH = 4 };
#define KERNELS reel_kernels_portable
#define NATIVE(name) _mm_##name##_ps
#endif

typedef float wide __attribute__((vector_size(4 * WIDTH)));
typedef int32_t wide_mask __attribute__((vector_size(4 * WIDTH)));

#ifdef __SSE2__
#define wide_min NATIVE(min)
#define wide_max NATIVE(max)
#define wide_sqrt NATIVE(sqrt)
#define wide_bits(mask) ((uint32_t)NATIVE(movemask)((wide)(mask)))
#endif

typedef struct wide3 {
    wide x, y, z;
} wide3;

static inline wide load(const strip *from, uint32_t lane)
{
    wide value;
    memcpy(&value, &from->at[lane], sizeof value);
    return value;
}

static inline void store(strip *to, uint32_t lane, wide value)
{
    memcpy(&to->at[lane], &value, sizeof value);
}

static inline wide3 load3(const trail *from, uint32_t lane)
{
    return (wide3){load(&from->x, lane), load(&from->y, lane), load(&from->z, lane)};
}

static inline void store3(trail *to, uint32_t lane, wide3 value)
{
    store(&to->x, lane, value.x);
    store(&to->y, lane, value.y);
    store(&to->z, lane, value.z);
}

static inline wide3 sub3(wide3 a, wide3 b)
{
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline wide3 scale3(wide3 a, float by)
{
    return (wide3){a.x * by, a.y * by, a.z * by};
}

static inline wide3 step3(wide3 from, wide3 direction, float by)
{
    return (wide3){from.x + direction.x * by, from.y + direction.y * by, from.z + direction.z * by};
}

static inline wide dot3(wide3 a, wide3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline wide3 min3(wide3 a, wide3 b)
{
    return (wide3){wide_min(a.x, b.x), wide_min(a.y, b.y), wide_min(a.z, b.z)};
}

static inline wide3 max3(wide3 a, wide3 b)
{
    return (wide3){wide_max(a.x, b.x), wide_max(a.y, b.y), wide_max(a.z, b.z)};
}

static void skin(const trail_matrix *matrices, const bound_vertex *vertices, uint32_t count, trail *points)
{
    for (uint32_t v = 0; v < count; v++) {
        const bound_vertex *vertex = &vertices[v];
        for (uint32_t lane = 0; lane < REEL_FRAMES; lane += WIDTH) {
            wide3 sum = {0};
            for (uint32_t k = 0; k < vertex->pull_count; k++) {
                const trail_matrix *matrix = &matrices[vertex->binds[k]];
                wide3 pulled = step3(load3(&matrix->origin, lane), load3(&matrix->x, lane), vertex->position.x);
                pulled = step3(pulled, load3(&matrix->y, lane), vertex->position.y);
                pulled = step3(pulled, load3(&matrix->z, lane), vertex->position.z);
                sum = step3(sum, pulled, vertex->shares[k]);
            }
            store3(&points[v], lane, sum);
        }
    }
}

static void bound(const trail *points, uint32_t count, trail_box *box)
{
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane += WIDTH) {
        wide3 low = load3(&points[0], lane);
        wide3 high = low;
        for (uint32_t v = 1; v < count; v++) {
            low = min3(low, load3(&points[v], lane));
            high = max3(high, load3(&points[v], lane));
        }
        store3(&box->low, lane, low);
        store3(&box->high, lane, high);
    }
}

/* The squared stretches are the eigenvalues of the 2 by 2 matrix of the two deformed unit lengths' dot products. */
static void strain(const trail *points, const strain_facet *facets, uint32_t count, strip *each, strain_range *all)
{
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane += WIDTH) {
        wide least = (wide){0} + 1;
        wide most = least;
        for (uint32_t f = 0; f < count; f++) {
            const strain_facet *shape = &facets[f];
            wide3 corner = load3(&points[shape->corners[0]], lane);
            wide3 u = sub3(load3(&points[shape->corners[1]], lane), corner);
            wide3 v = sub3(load3(&points[shape->corners[2]], lane), corner);
            wide3 first = scale3(u, shape->along);
            wide3 second = step3(scale3(v, shape->across), u, -shape->shear);
            wide e = dot3(first, first);
            wide g = dot3(second, second);
            wide skew = dot3(first, second);
            wide middle = (e + g) * 0.5f;
            wide spread = wide_sqrt((e - middle) * (e - middle) + skew * skew);
            least = wide_min(middle - spread, least);
            most = wide_max(middle + spread, most);
            if (each)
                store(&each[f], lane, middle + spread);
        }
        store(&all->least, lane, least);
        store(&all->most, lane, most);
    }
}

static inline void fit_leaf(const reel *to, const tree_node *leaf, uint32_t lane, trail_box *box)
{
    const facet *facets = &to->tree->facets[leaf->first];
    wide3 low = load3(&to->points[facets[0].corners[0]], lane);
    wide3 high = low;
    for (uint32_t f = 0; f < leaf->count; f++) {
        wide3 a = load3(&to->points[facets[f].corners[0]], lane);
        wide3 b = load3(&to->points[facets[f].corners[1]], lane);
        wide3 c = load3(&to->points[facets[f].corners[2]], lane);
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
        for (uint32_t lane = 0; lane < REEL_FRAMES; lane += WIDTH) {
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
static inline wide_mask crossing(const trail *points, const facet *through, uint32_t lane, wide3 from, float way)
{
    wide3 a = sub3(load3(&points[through->corners[0]], lane), from);
    wide3 b = sub3(load3(&points[through->corners[1]], lane), from);
    wide3 c = sub3(load3(&points[through->corners[2]], lane), from);
    wide share_a = b.y * c.z - b.z * c.y;
    wide share_b = c.y * a.z - c.z * a.y;
    wide share_c = a.y * b.z - a.z * b.y;
    wide depth = share_a * a.x + share_b * b.x + share_c * c.x;
    wide_mask within =
        (wide_min(wide_min(share_a, share_b), share_c) > 0) | (wide_max(wide_max(share_a, share_b), share_c) < 0);
    wide_mask ahead = depth * share_a * way > 0;
    return within & ahead & ((depth < 0) | 1);
}

static inline wide_mask winding(const reel *of, uint32_t lane, wide3 from, float way)
{
    const facet_tree *tree = of->tree;
    wide_mask sum = {0};
    for (uint32_t n = 0; n < tree->node_count;) {
        const trail_box *box = &of->tree_boxes[n];
        const tree_node *node = &tree->nodes[n];
        wide far_side = load(way > 0 ? &box->high.x : &box->low.x, lane);
        wide_mask met = (from.y >= load(&box->low.y, lane)) & (from.y <= load(&box->high.y, lane)) &
                        (from.z >= load(&box->low.z, lane)) & (from.z <= load(&box->high.z, lane)) &
                        ((far_side - from.x) * way >= 0);
        if (!wide_bits(met)) {
            n = node->after;
            continue;
        }
        for (uint32_t f = 0; f < node->count; f++)
            sum += crossing(of->points, &tree->facets[node->first + f], lane, from, way);
        n++;
    }
    return sum;
}

static uint32_t inside(const reel *of, const trail *point, bool leftward)
{
    uint32_t frames = 0;
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane += WIDTH) {
        wide3 from = load3(point, lane);
        /* Regular meshes line points up with edges, and a ray exactly through an edge would cross neither side. */
        from.y = from.y * 1.0000007f + 3.1e-7f;
        from.z = from.z * 1.0000013f + 1.7e-7f;
        frames |= wide_bits(winding(of, lane, from, leftward ? 1.0f : -1.0f) > 0) << lane;
    }
    return frames;
}

extern const reel_kernels KERNELS;
const reel_kernels KERNELS = {skin, bound, strain, fit_tree, inside};
