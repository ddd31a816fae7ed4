#include "base/lanes.h"
#include "geom/simplify_parts.h"

#include <string.h>

enum { BATCH = 64, MOST_NEIGHBOURS = 14 };
static const float LEAST_TURN = 0.3f; /* the cosine between a triangle's normals before and after */

typedef struct quadrics {
    lanes3 diagonal;
    lanes xy, xz, yz;
    lanes3 b;
    lanes c;
} quadrics;

LANE_FUNCTION quadrics quadrics_load(float (*terms)[BATCH], uint32_t i)
{
    return (quadrics){LANES3_LOAD(terms, i),          lanes_load(terms[TERM_XY] + i), lanes_load(terms[TERM_XZ] + i),
                      lanes_load(terms[TERM_YZ] + i), LANES3_LOAD(terms + TERM_B, i), lanes_load(terms[TERM_C] + i)};
}

LANE_FUNCTION lanes3 quadrics_times(const quadrics *q, lanes3 v)
{
    return (lanes3){q->diagonal.x * v.x + q->xy * v.y + q->xz * v.z, q->xy * v.x + q->diagonal.y * v.y + q->yz * v.z,
                    q->xz * v.x + q->yz * v.y + q->diagonal.z * v.z};
}

LANE_FUNCTION quadrics quadrics_moved(quadrics q, lanes3 by)
{
    lanes3 pull = quadrics_times(&q, by);
    q.c += lanes3_dot(by, lanes3_step(pull, q.b, lanes_of(2)));
    q.b = lanes3_add(q.b, pull);
    return q;
}

LANE_FUNCTION quadrics quadrics_sum(quadrics p, quadrics q)
{
    return (quadrics){
        lanes3_add(p.diagonal, q.diagonal), p.xy + q.xy, p.xz + q.xz, p.yz + q.yz, lanes3_add(p.b, q.b), p.c + q.c};
}

LANE_FUNCTION lanes3 quadrics_least(const quadrics *q)
{
    lanes scale = 1.0f / (q->diagonal.x + q->diagonal.y + q->diagonal.z);
    lanes3 x = lanes3_scale((lanes3){q->diagonal.x, q->xy, q->xz}, scale),
           y = lanes3_scale((lanes3){q->xy, q->diagonal.y, q->yz}, scale),
           z = lanes3_scale((lanes3){q->xz, q->yz, q->diagonal.z}, scale), yz = lanes3_cross(y, z);
    return lanes3_scale(
        (lanes3){lanes3_dot(yz, q->b), lanes3_dot(lanes3_cross(z, x), q->b), lanes3_dot(lanes3_cross(x, y), q->b)},
        -scale / lanes3_dot(x, yz));
}

typedef struct edge_batch {
    float kept[TERMS][BATCH], dropped[TERMS][BATCH];
    float is_free[BATCH], slides[BATCH]; /* 1 or 0: the kept vertex is on no line; both are on the same lines */
} edge_batch;

static void gather_edge(const simplifier *s, uint32_t edge, edge_batch *to, uint32_t i)
{
    uint32_t kept = s->edges.kept[edge], dropped = s->edges.dropped[edge];
    const float *own = s->vertices[kept].terms, *other = s->vertices[dropped].terms;
#pragma GCC unroll 13
    for (uint32_t term = 0; term < TERMS; term++) {
        to->kept[term][i] = own[term];
        to->dropped[term][i] = other[term];
    }
    to->is_free[i] = (float)!s->lines[kept];
    to->slides[i] = (float)(s->lines[kept] == s->lines[dropped]);
}

static void price(const simplifier *s, uint32_t first, uint32_t end)
{
    edge_batch batch;
    for (; first < end; first += BATCH) {
        uint32_t count = lesser_count(BATCH, padded_to_lanes(end - first));
        for (uint32_t i = 0; i < count; i++)
            gather_edge(s, lesser_count(first + i, end - 1), &batch, i);
        for (uint32_t i = 0; i < count; i += LANES) {
            lanes3 back =
                lanes3_sub(LANES3_LOAD(batch.kept + TERM_PLACE, i), LANES3_LOAD(batch.dropped + TERM_PLACE, i));
            quadrics q =
                quadrics_sum(quadrics_load(batch.kept, i), quadrics_moved(quadrics_load(batch.dropped, i), back));
            lanes share =
                lanes_share(lanes3_dot(q.b, back) / lanes_above(lanes3_dot(back, quadrics_times(&q, back)), 1e-36f));
            lanes3 move = lanes3_pick(lanes_load(batch.is_free + i) > 0, quadrics_least(&q),
                                      lanes3_scale(back, -share * lanes_load(batch.slides + i)));
            LANES3_STORE(s->edges.moves, first + i, move);
            lanes_store(s->edges.costs + first + i, quadrics_moved(q, move).c);
        }
    }
}

/* A bit for each place in one row of a ring that holds the vertex. */
LANE_FUNCTION uint32_t row_find(const uint32_t *row, uint32_t vertex)
{
    uint32_t places = 0;
    for (uint32_t i = 0; i < RING_ROW; i += LANES)
        places |= lanes_bits(*(const bit_lanes *)(row + i) == vertex) << i;
    return places;
}

/* The vertex must be in the ring. */
LANE_FUNCTION uint32_t ring_find(const uint32_t *ring, uint32_t vertex)
{
    for (uint32_t first = 0;; first += RING_ROW) {
        uint32_t places = row_find(ring + first, vertex);
        if (places)
            return first + (uint32_t)__builtin_ctz(places);
    }
}

LANE_FUNCTION void ring_remove(const rings *in, uint32_t owner, uint32_t vertex)
{
    uint32_t *ring = ring_of(in, owner), count = --in->counts[owner];
    for (uint32_t i = ring_find(ring, vertex); i < count; i++)
        ring[i] = ring[i + 1];
    ring[count] = NONE;
}

/* What the kept vertex's ring would become: its own neighbours from one wing of the edge round to the other, then
 * those that it gains. The first comes again after the last. */
typedef struct fan {
    uint32_t ring[2 * RING_ROW], own_count, count;
} fan;

/* The link condition (Dey and others, 1999), and no new edge between two vertices of one line. */
LANE_FUNCTION bool join_rings(const simplifier *s, uint32_t kept, uint32_t dropped, fan *to)
{
    const uint32_t *own = ring_of(&s->rings, kept), *other = ring_of(&s->rings, dropped);
    uint32_t own_count = s->rings.counts[kept], other_count = s->rings.counts[dropped];
    to->own_count = own_count - 1;
    to->count = own_count + other_count - 4;
    uint32_t neighbours = to->count - (s->lines[kept] & LINE_MIRROR ? 1 : 0);
    if (lesser_count(own_count, other_count) < 3 || neighbours < 3 || neighbours > MOST_NEIGHBOURS)
        return false;
    uint32_t own_start = ring_find(own, dropped) + 1, other_start = ring_find(other, kept) + 2;
    uint32_t gained_lines = s->lines[kept] & ~s->lines[dropped], faults = 0;
    for (uint32_t i = 0, at = own_start; i < to->own_count; i++, at++)
        to->ring[i] = own[at < own_count ? at : at - own_count];
    for (uint32_t i = to->own_count, at = other_start; i < to->count; i++, at++) {
        uint32_t gained = to->ring[i] = other[at < other_count ? at : at - other_count];
        faults |= row_find(own, gained) | (s->lines[gained] & gained_lines);
    }
    to->ring[to->count] = to->ring[0];
    return !faults;
}

/* False if one of the fan's triangles would fold. */
LANE_FUNCTION bool keeps_facing(const simplifier *s, const fan *of, vec3 kept, vec3 dropped, vec3 to)
{
    static const float counting[RING_ROW] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    float places[3][2 * RING_ROW];
    uint32_t absent = 0, folded = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        memset(places[axis], 0, (RING_ROW + 1) * sizeof(float));
    for (uint32_t i = 0; i <= of->count; i++) {
        const float *at = s->vertices[of->ring[i]].terms + TERM_PLACE;
        places[0][i] = at[0];
        places[1][i] = at[1];
        places[2][i] = at[2];
        absent |= (uint32_t)(of->ring[i] == s->rings.outside) << i;
    }
    for (uint32_t i = 0; i < of->count; i += LANES) {
        lanes3 next = LANES3_LOAD(places, i), last = LANES3_LOAD(places, i + 1);
        lanes3 from =
            lanes3_pick(lanes_load(counting + i) < (float)(of->own_count - 1), lanes3_of(kept), lanes3_of(dropped));
        lanes3 before = lanes3_cross(lanes3_sub(next, from), lanes3_sub(last, from));
        lanes3 after = lanes3_cross(lanes3_sub(next, lanes3_of(to)), lanes3_sub(last, lanes3_of(to)));
        folded |= lanes_bits(~(lanes3_dot(before, after) > LEAST_TURN * lanes3_length(before) * lanes3_length(after)))
                  << i;
    }
    return !(folded & ~(absent | absent >> 1) & ((1U << of->count) - 1));
}

/* Measures the vertex's error from another place. */
static inline void move_vertex(float *terms, vec3 to)
{
    vec3 by = v3_sub(to, v3(terms[TERM_PLACE], terms[TERM_PLACE + 1], terms[TERM_PLACE + 2]));
    vec3 b = v3(terms[TERM_B], terms[TERM_B + 1], terms[TERM_B + 2]);
    vec3 pull = v3(v3_dot(v3(terms[TERM_XX], terms[TERM_XY], terms[TERM_XZ]), by),
                   v3_dot(v3(terms[TERM_XY], terms[TERM_YY], terms[TERM_YZ]), by),
                   v3_dot(v3(terms[TERM_XZ], terms[TERM_YZ], terms[TERM_ZZ]), by));
    terms[TERM_C] += v3_dot(by, v3_step(pull, b, 2));
    for (uint32_t axis = 0; axis < 3; axis++) {
        terms[TERM_B + axis] += v3_at(pull, axis);
        terms[TERM_PLACE + axis] = v3_at(to, axis);
    }
}

LANE_FUNCTION bool row_strays(const rings *in, uint32_t vertex, vertex_range within)
{
    uint32_t strays = 0;
    for (uint32_t i = 0; i < RING_ROW; i += LANES) {
        bit_lanes row = *(const bit_lanes *)(ring_of(in, vertex) + i);
        strays |= lanes_bits((row - within.first >= within.end - within.first) & (row < in->outside));
    }
    return strays != 0;
}

static uint32_t collapse(const simplifier *s, uint32_t edge, vertex_range within)
{
    const rings *in = &s->rings;
    uint32_t kept = s->edges.kept[edge], dropped = s->edges.dropped[edge], gone = 0;
    if (row_strays(in, kept, within) || row_strays(in, dropped, within))
        return NONE;
    quadric_vertex *own = &s->vertices[kept], *other = &s->vertices[dropped];
    vec3 to = v3_add(quadric_place(own), v3(s->edges.moves[0][edge], s->edges.moves[1][edge], s->edges.moves[2][edge]));
    bool stays_on_its_side = s->lines[kept] & LINE_MIRROR || to.x > 0 || !s->halved;
    fan joined;
    memset(joined.ring, 0xff, sizeof joined.ring);
    if (!stays_on_its_side || !join_rings(s, kept, dropped, &joined) ||
        !keeps_facing(s, &joined, quadric_place(own), quadric_place(other), to))
        return 0;
    move_vertex(own->terms, to);
    move_vertex(other->terms, to);
    for (uint32_t term = 0; term < TERM_PLACE; term++)
        own->terms[term] += other->terms[term];
    const uint32_t wings[] = {joined.ring[0], joined.ring[joined.own_count - 1]};
    for (uint32_t k = 0; k < COUNT_OF(wings); k++) {
        if (wings[k] != in->outside) {
            ring_remove(in, wings[k], dropped);
            gone++;
        }
    }
    for (uint32_t i = joined.own_count; i < joined.count; i++) {
        uint32_t *ring = ring_of(in, joined.ring[i]);
        ring[ring_find(ring, dropped)] = kept;
    }
    joined.ring[joined.count] = NONE;
    memcpy(ring_of(in, kept), joined.ring, RING_ROW * sizeof *joined.ring);
    in->counts[kept] = joined.count;
    in->counts[dropped] = 0;
    return gone;
}

const simplify_kernels *KERNEL(simplify_kernels)(void)
{
    static const simplify_kernels all = {price, collapse};
    return &all;
}
