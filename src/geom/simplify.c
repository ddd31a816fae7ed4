#include "geom/simplify.h"

#include "base/jobs.h"
#include "geom/adjacency.h"
#include "geom/simplify_parts.h"

#include <string.h>

enum { EDGES_A_JOB = 4096, VERTICES_A_PLOT = 2048, PRICE_BITS = 13, PRICES = 1 << PRICE_BITS };
static const float EVENNESS = 0.006f;  /* what sliding along the surface costs, against leaving it */
static const float LINE_STIFFNESS = 3; /* keeps the vertices of a line evenly spaced */

/* A run of vertices, with the edges that keep one of them. A job collapses those that touch no other plot. */
typedef struct plot {
    vertex_range vertices;
    uint32_t first_edge, edge_count;
    uint32_t removed;
    uint32_t *left, left_count; /* edges that did touch another */
} plot;

typedef struct progress {
    simplifier *of;
    uint32_t count, target, cut_cost;
    uint32_t *living, living_count; /* vertices */
    bool *locked;                   /* for each vertex: it has been in a collapse of this pass */
    plot *plots;
    uint32_t plot_count, dearest; /* the price up to which this pass tries edges */
} progress;

typedef struct starting {
    simplifier *made;
    const mesh *from;
    const float *weights;
} starting;

static void start_rings(context *ctx, void *data)
{
    const starting *work = data;
    work->made->rings = rings_of_mesh(ctx, work->from);
}

static void start_quadrics(context *worker, void *data, uint32_t index)
{
    (void)index;
    const starting *work = data;
    const simplifier *s = work->made;
    const mesh *of = work->from;
    float whole = 0;
    for (uint32_t t = 0; t < of->triangle_count; t++) {
        context_heed_cancel_at(worker, t);
        vec3 n = mesh_normal(of, t);
        float area = v3_length(n) + 1e-20f, per = 1 / area, even = EVENNESS * area;
        const float plane[TERM_B] = {n.x * n.x * per + even, n.y * n.y * per + even, n.z * n.z * per + even,
                                     n.x * n.y * per,        n.x * n.z * per,        n.y * n.z * per};
        for (uint32_t k = 0; k < 3; k++) {
            float *terms = s->vertices[mesh_triangle(of, t)[k]].terms;
#pragma GCC unroll 6
            for (uint32_t term = 0; term < TERM_B; term++)
                terms[term] += plane[term];
        }
        whole += area;
    }
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        context_heed_cancel_at(worker, v);
        float *terms = s->vertices[v].terms, by = work->weights[v] / whole;
        float even =
            s->lines[v] & LINE_CUT ? LINE_STIFFNESS * EVENNESS * (terms[TERM_XX] + terms[TERM_YY] + terms[TERM_ZZ]) : 0;
        for (uint32_t axis = 0; axis < 3; axis++) {
            terms[TERM_XX + axis] = by * (terms[TERM_XX + axis] + even);
            terms[TERM_XY + axis] *= by;
        }
        memcpy(terms + TERM_PLACE, &of->positions[v], sizeof(vec3));
    }
}

/* The vertex with more marks stays. An edge whose ends have different ones cannot go. */
static void list_edges(simplifier *s, const uint32_t *vertices, uint32_t vertex_count)
{
    uint32_t count = s->edges.count, *kept = s->edges.kept, *dropped = s->edges.dropped;
    for (uint32_t n = 0; n < vertex_count; n++) {
        const uint32_t a = vertices[n], on_a = s->lines[a], *ring = ring_of(&s->rings, a);
        for (const uint32_t *end = ring + s->rings.counts[a]; ring < end; ring++) {
            uint32_t b = *ring, on_b = s->lines[b];
            kept[count] = a;
            dropped[count] = b;
            count += ((on_a | on_b) == on_a) & ((on_a != on_b) | (a < b)) & (b != s->rings.outside);
        }
    }
    s->edges.count = count;
}

/* A pass at most halves the mesh. One that may reach the target has one plot, so that it stops at the same price
 * everywhere. */
static void lay_plots(context *ctx, progress *now)
{
    simplifier *s = now->of;
    uint32_t living = 0;
    for (uint32_t n = 0; n < now->living_count; n++) {
        now->living[living] = now->living[n];
        living += s->rings.counts[now->living[n]] > 0;
    }
    now->living_count = living;
    now->plot_count = now->count / 2 > now->target ? 1 + living / VERTICES_A_PLOT : 1;
    now->plots = TEMP(ctx, plot, now->plot_count);
    s->edges.count = 0;
    for (uint32_t i = 0, first = 0; i < now->plot_count; i++) {
        uint32_t end = (uint32_t)((uint64_t)living * (i + 1) / now->plot_count), first_edge = s->edges.count;
        context_heed_cancel(ctx);
        list_edges(s, now->living + first, end - first);
        now->plots[i] = (plot){{i ? now->living[first] : 0, end < living ? now->living[end] : s->rings.outside},
                               first_edge,
                               s->edges.count - first_edge};
        first = end;
    }
}

static void price_edges(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const simplifier *s = data;
    s->kernels->price(s, index * EDGES_A_JOB, lesser_count(s->edges.count, (index + 1) * EDGES_A_JOB));
}

/* The cost's exponent and first few digits: steps of 3 % at most, which is under 1 % of an edge's length. */
static uint32_t price_of(float cost)
{
    uint32_t bits;
    cost = cost < FAR ? greater(cost, 0) : FAR;
    memcpy(&bits, &cost, sizeof bits);
    return bits >> (31 - PRICE_BITS);
}

/* For each price, how many of the costs are lower; last, how many there are. */
static uint32_t *count_cheaper(context *ctx, const float *costs, uint32_t count)
{
    uint32_t *cheaper = TEMP(ctx, uint32_t, PRICES + 1);
    for (uint32_t i = 0; i < count; i++)
        cheaper[price_of(costs[i]) + 1]++;
    for (uint32_t price = 1; price <= PRICES; price++)
        cheaper[price] += cheaper[price - 1];
    return cheaper;
}

/* Collapses the first `allowed` edges that share no vertex, and one more for each that is refused. */
static void collapse_in_order(context *ctx, const progress *now, plot *in, const uint32_t *order, uint32_t count,
                              uint32_t allowed)
{
    const simplifier *s = now->of;
    for (uint32_t i = 0; i < count && i < allowed && now->count > now->target + in->removed; i++) {
        context_heed_cancel_at(ctx, i);
        uint32_t kept = s->edges.kept[order[i]], dropped = s->edges.dropped[order[i]];
        bool is_within = dropped >= in->vertices.first && dropped < in->vertices.end;
        if (now->locked[kept] | now->locked[is_within ? dropped : kept])
            continue;
        uint32_t gone = is_within ? s->kernels->collapse(s, order[i], in->vertices) : NONE;
        if (gone == NONE) {
            in->left[in->left_count++] = order[i];
        } else if (gone) {
            in->removed += gone + (s->lines[dropped] & LINE_CUT ? now->cut_cost : 0);
            now->locked[kept] = now->locked[dropped] = true;
        } else {
            allowed++;
        }
    }
}

static void work_plot(context *worker, void *data, uint32_t index)
{
    const progress *now = data;
    plot mine = now->plots[index];
    const float *costs = now->of->edges.costs + mine.first_edge;
    uint32_t *starts = count_cheaper(worker, costs, mine.edge_count), allowed = starts[now->dearest + 1];
    for (uint32_t i = 0; i < mine.edge_count; i++)
        mine.left[starts[price_of(costs[i])]++] = mine.first_edge + i;
    collapse_in_order(worker, now, &mine, mine.left, mine.edge_count, allowed);
    now->plots[index] = mine;
}

/* Takes the cheap edges that share no vertex. Far from the target it takes more, since those will go anyway. */
static void run_pass(context *ctx, progress *now)
{
    scratch_mark mark = scratch_begin(ctx);
    const edge_list *edges = &now->of->edges;
    lay_plots(ctx, now);
    jobs_run(ctx, (edges->count + EDGES_A_JOB - 1) / EDGES_A_JOB, price_edges, now->of);
    memset(now->locked, 0, now->of->rings.outside);
    float share = clamp(0.75f * (float)(now->count - now->target) / (float)now->count, 0.12f, 0.6f);
    const uint32_t *cheaper = count_cheaper(ctx, edges->costs, edges->count);
    for (now->dearest = 0; (float)cheaper[now->dearest + 1] < share * (float)edges->count;)
        now->dearest++;
    uint32_t *order = TEMP(ctx, uint32_t, edges->count);
    for (uint32_t i = 0; i < now->plot_count; i++)
        now->plots[i].left = order + now->plots[i].first_edge;
    jobs_run(ctx, now->plot_count, work_plot, now);
    plot whole = {{0, now->of->rings.outside}, .left = order};
    for (const plot *each = now->plots; each < now->plots + now->plot_count; each++) {
        whole.removed += each->removed;
        collapse_in_order(ctx, now, &whole, each->left, each->left_count, each->left_count);
    }
    now->count -= whole.removed;
    scratch_rewind(ctx, mark);
}

static edge_list edge_room(context *ctx, uint32_t count)
{
    uint32_t room = padded_to_lanes(count + 1);
    edge_list made = {TEMP_UNSET(ctx, uint32_t, room), TEMP_UNSET(ctx, uint32_t, room),
                      .costs = TEMP_UNSET(ctx, float, room)};
    for (uint32_t axis = 0; axis < 3; axis++)
        made.moves[axis] = TEMP_UNSET(ctx, float, room);
    return made;
}

static void write_back(context *ctx, const simplifier *s, lined_mesh *to)
{
    rings_to_triangles(&s->rings, &to->mesh);
    const uint32_t *old = mesh_compact(ctx, &to->mesh);
    for (uint32_t v = 0; v < to->mesh.vertex_count; v++) {
        to->mesh.positions[v] = quadric_place(&s->vertices[old[v]]);
        to->lines[v] = s->lines[old[v]];
    }
}

uint32_t simplify(context *ctx, lined_mesh *of, const float *weights, uint32_t target, uint32_t cut_cost)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t vertices = of->mesh.vertex_count, ends = 0;
    simplifier s = {.kernels = CHOOSE_KERNEL(ctx, simplify_kernels)()};
    s.vertices = TEMP(ctx, quadric_vertex, vertices + 1);
    s.lines = memcpy(TEMP(ctx, uint8_t, vertices + 1), of->lines, vertices);
    jobs_run_beside(ctx, start_rings, start_quadrics, &(starting){&s, &of->mesh, weights});
    progress now = {&s, of->mesh.triangle_count, target, cut_cost, TEMP(ctx, uint32_t, vertices), vertices};
    now.locked = TEMP(ctx, bool, vertices);
    for (uint32_t v = 0; v < vertices; v++) {
        now.living[v] = v;
        now.count += s.lines[v] & LINE_CUT ? cut_cost : 0;
        s.halved |= s.lines[v] & LINE_MIRROR;
        ends += s.rings.counts[v];
    }
    s.edges = edge_room(ctx, ends / 2);
    for (uint32_t before = NONE; now.count > target && now.count < before;) {
        before = now.count;
        run_pass(ctx, &now);
    }
    write_back(ctx, &s, of);
    scratch_rewind(ctx, mark);
    return now.count;
}
