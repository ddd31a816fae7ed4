#include "geom/simplify.h"

#include "base/jobs.h"
#include "base/sort.h"
#include "geom/adjacency.h"

#include <string.h>

enum { MOST_NEIGHBOURS = 14, EDGES_A_JOB = 4096 };
static const float EVENNESS = 0.006f;  /* what sliding along the surface costs, against leaving it */
static const float LEAST_TURN = 0.3f;  /* the cosine between a triangle's normals before and after */
static const float LINE_STIFFNESS = 3; /* keeps the vertices of a line evenly spaced */

/* x'Ax + 2b'x + c, with x measured from the vertex: that keeps the numbers small enough for floats. */
typedef struct quadric {
    float xx, yy, zz, xy, xz, yz;
    vec3 b;
    float c;
} quadric;

typedef struct edge {
    uint32_t kept, dropped;
    vec3 move; /* of the kept vertex */
} edge;

typedef struct simplifier {
    mesh *mesh;
    uint8_t *lines;
    quadric *quadrics;
    adjacency around;
    edge *edges;
    float *costs;
    uint32_t edge_count;
    uint32_t *seen, stamp;
    uint8_t *locked;
    uint32_t count, cut_cost;
    bool halved;
} simplifier;

static inline vec3 quadric_times(const quadric *q, vec3 v)
{
    return v3(q->xx * v.x + q->xy * v.y + q->xz * v.z, q->xy * v.x + q->yy * v.y + q->yz * v.z,
              q->xz * v.x + q->yz * v.y + q->zz * v.z);
}

static inline quadric quadric_moved(quadric q, vec3 by)
{
    vec3 pull = quadric_times(&q, by);
    q.c += v3_dot(by, v3_step(pull, q.b, 2));
    q.b = v3_add(q.b, pull);
    return q;
}

static inline quadric quadric_sum(const quadric *p, const quadric *q)
{
    return (quadric){p->xx + q->xx, p->yy + q->yy, p->zz + q->zz,      p->xy + q->xy,
                     p->xz + q->xz, p->yz + q->yz, v3_add(p->b, q->b), p->c + q->c};
}

static inline vec3 quadric_least(const quadric *q)
{
    float scale = 1 / (q->xx + q->yy + q->zz);
    vec3 x = v3_scale(v3(q->xx, q->xy, q->xz), scale), y = v3_scale(v3(q->xy, q->yy, q->yz), scale),
         z = v3_scale(v3(q->xz, q->yz, q->zz), scale);
    vec3 yz = v3_cross(y, z);
    return v3_scale(v3(v3_dot(yz, q->b), v3_dot(v3_cross(z, x), q->b), v3_dot(v3_cross(x, y), q->b)),
                    -scale / v3_dot(x, yz));
}

static void start_quadrics(simplifier *s, const float *weights)
{
    const mesh *of = s->mesh;
    float whole = 0;
    for (uint32_t t = 0; t < of->triangle_count; t++) {
        vec3 n = mesh_normal(of, t);
        float area = v3_length(n) + 1e-20f, per = 1 / area, even = EVENNESS * area;
        quadric plane = {n.x * n.x * per + even, n.y * n.y * per + even, n.z * n.z * per + even,
                         n.x * n.y * per,        n.x * n.z * per,        n.y * n.z * per};
        for (uint32_t k = 0; k < 3; k++)
            s->quadrics[mesh_triangle(of, t)[k]] = quadric_sum(&s->quadrics[mesh_triangle(of, t)[k]], &plane);
        whole += area;
    }
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        quadric *q = &s->quadrics[v];
        float by = weights[v] / whole,
              even = s->lines[v] & LINE_CUT ? LINE_STIFFNESS * EVENNESS * (q->xx + q->yy + q->zz) : 0;
        *q = (quadric){by * (q->xx + even), by * (q->yy + even), by * (q->zz + even),
                       by * q->xy,          by * q->xz,          by * q->yz};
    }
}

static inline quadric edge_quadric(const simplifier *s, const edge *e)
{
    quadric moved =
        quadric_moved(s->quadrics[e->dropped], v3_sub(s->mesh->positions[e->kept], s->mesh->positions[e->dropped]));
    return quadric_sum(&s->quadrics[e->kept], &moved);
}

static void price_edges(context *worker, void *data, uint32_t index)
{
    (void)worker;
    simplifier *s = data;
    for (uint32_t i = index * EDGES_A_JOB; i < lesser_count(s->edge_count, (index + 1) * EDGES_A_JOB); i++) {
        edge *e = &s->edges[i];
        quadric q = edge_quadric(s, e);
        if (!s->lines[e->kept]) {
            e->move = quadric_least(&q);
        } else if (s->lines[e->kept] == s->lines[e->dropped]) {
            vec3 along = v3_sub(s->mesh->positions[e->dropped], s->mesh->positions[e->kept]);
            e->move = v3_scale(
                along, clamp(-v3_dot(q.b, along) / greater(v3_dot(along, quadric_times(&q, along)), 1e-36f), 0, 1));
        }
        s->costs[i] = quadric_moved(q, e->move).c;
    }
}

static void list_edges(context *ctx, simplifier *s)
{
    const mesh *of = s->mesh;
    s->edge_count = 0;
    for (uint32_t c = 0; c < 3 * of->triangle_count; c++) {
        uint32_t a = of->corners[c], b = of->corners[corner_after(c)], on_a = s->lines[a], on_b = s->lines[b];
        /* An edge of the border is in only one triangle. The vertex with more marks stays. */
        if ((a < b || (on_a & on_b & LINE_MIRROR)) && ((on_a | on_b) == on_a || (on_a | on_b) == on_b))
            s->edges[s->edge_count++] = (on_a | on_b) == on_a ? (edge){a, b} : (edge){b, a};
    }
    jobs_run(ctx, (s->edge_count + EDGES_A_JOB - 1) / EDGES_A_JOB, price_edges, s);
}

/* False if moving the vertex would fold one of its triangles that do not have `other`. */
static bool keeps_facing(const simplifier *s, uint32_t v, uint32_t other, vec3 to)
{
    const mesh *of = s->mesh;
    for (uint32_t i = s->around.starts[v]; i < s->around.starts[v + 1]; i++) {
        uint32_t c = s->around.corners[i], next = of->corners[corner_after(c)], last = of->corners[corner_before(c)];
        if (next == other || last == other || next == NONE)
            continue;
        vec3 before = triangle_normal(of->positions[v], of->positions[next], of->positions[last]);
        vec3 after = triangle_normal(to, of->positions[next], of->positions[last]);
        if (v3_dot(before, after) <= LEAST_TURN * v3_length(before) * v3_length(after))
            return false;
    }
    return true;
}

/* The link condition (Dey and others, 1999), and no new edge between two vertices of one line. */
static bool keeps_topology(simplifier *s, const edge *e)
{
    const mesh *of = s->mesh;
    uint32_t of_kept = ++s->stamp, of_dropped = ++s->stamp, neighbours = 0, shared = 0, wings = 0;
    uint32_t gained_lines = s->lines[e->kept] & ~s->lines[e->dropped];
    for (uint32_t pass = 0; pass < 2; pass++) {
        uint32_t v = pass ? e->dropped : e->kept;
        for (uint32_t i = s->around.starts[v]; i < s->around.starts[v + 1]; i++) {
            uint32_t c = s->around.corners[i],
                     others[2] = {of->corners[corner_after(c)], of->corners[corner_before(c)]};
            wings += others[0] == e->kept || others[1] == e->kept;
            for (uint32_t k = 0; k < 2 && others[0] != NONE; k++) {
                uint32_t n = others[k];
                if (n == e->kept || n == e->dropped || s->seen[n] == (pass ? of_dropped : of_kept))
                    continue;
                bool is_shared = pass && s->seen[n] == of_kept;
                if (pass && !is_shared && (s->lines[n] & gained_lines))
                    return false;
                shared += is_shared;
                neighbours += !is_shared;
                s->seen[n] = pass ? of_dropped : of_kept;
            }
        }
    }
    return wings && shared == wings && neighbours >= 3 && neighbours <= MOST_NEIGHBOURS;
}

static void collapse(simplifier *s, const edge *e)
{
    mesh *of = s->mesh;
    s->quadrics[e->kept] = quadric_moved(edge_quadric(s, e), e->move);
    of->positions[e->kept] = v3_add(of->positions[e->kept], e->move);
    for (uint32_t i = s->around.starts[e->dropped]; i < s->around.starts[e->dropped + 1]; i++) {
        uint32_t c = s->around.corners[i], *next = &of->corners[corner_after(c)],
                 *last = &of->corners[corner_before(c)];
        if (*next == e->kept || *last == e->kept) {
            of->corners[c] = *next = *last = NONE;
            s->count--;
        } else if (*next != NONE) {
            of->corners[c] = e->kept;
        }
    }
    s->count -= s->lines[e->dropped] & LINE_CUT ? s->cut_cost : 0;
    s->locked[e->kept] = s->locked[e->dropped] = true;
}

static void drop_dead_triangles(mesh *of)
{
    uint32_t count = of->triangle_count;
    of->triangle_count = 0;
    for (uint32_t t = 0; t < count; t++) {
        const uint32_t *corners = mesh_triangle(of, t);
        if (corners[0] != NONE)
            mesh_add_triangle(of, corners[0], corners[1], corners[2]);
    }
}

/* Takes the cheap edges that share no vertex. Far from the target it takes more, since those will go anyway. */
static void run_pass(context *ctx, simplifier *s, uint32_t target)
{
    scratch_mark mark = scratch_begin(ctx);
    s->around = adjacency_build(ctx, s->mesh);
    list_edges(ctx, s);
    memset(s->locked, 0, s->mesh->vertex_count);
    const uint32_t *order = sort_order(ctx, s->costs, s->edge_count);
    uint32_t allowed =
        (uint32_t)((float)s->edge_count * clamp(0.75f * (float)(s->count - target) / (float)s->count, 0.12f, 0.6f)) + 1;
    for (uint32_t i = 0; i < s->edge_count && i < allowed && s->count > target; i++) {
        const edge *e = &s->edges[order[i]];
        if (s->locked[e->kept] || s->locked[e->dropped])
            continue;
        vec3 to = v3_add(s->mesh->positions[e->kept], e->move);
        bool stays_on_its_side = s->lines[e->kept] & LINE_MIRROR || to.x > 0 || !s->halved;
        if (stays_on_its_side && keeps_topology(s, e) && keeps_facing(s, e->dropped, e->kept, to) &&
            keeps_facing(s, e->kept, e->dropped, to))
            collapse(s, e);
        else
            allowed++;
    }
    drop_dead_triangles(s->mesh);
    scratch_rewind(ctx, mark);
}

static void compact(context *ctx, simplifier *s)
{
    scratch_mark mark = scratch_begin(ctx);
    const uint32_t *old = mesh_compact(ctx, s->mesh);
    for (uint32_t v = 0; v < s->mesh->vertex_count; v++) {
        s->lines[v] = s->lines[old[v]];
        s->quadrics[v] = s->quadrics[old[v]];
    }
    scratch_rewind(ctx, mark);
}

uint32_t simplify(context *ctx, lined_mesh *of, const float *weights, uint32_t target, uint32_t cut_cost)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t vertices = of->mesh.vertex_count, most_edges = 3 * of->mesh.triangle_count / 2;
    simplifier s = {&of->mesh,
                    of->lines,
                    TEMP(ctx, quadric, vertices),
                    .seen = TEMP(ctx, uint32_t, vertices),
                    .locked = TEMP(ctx, uint8_t, vertices),
                    .count = of->mesh.triangle_count,
                    .cut_cost = cut_cost};
    for (uint32_t v = 0; v < vertices; v++) {
        s.count += s.lines[v] & LINE_CUT ? cut_cost : 0;
        s.halved |= s.lines[v] & LINE_MIRROR;
        most_edges += s.lines[v] & LINE_MIRROR;
    }
    s.edges = TEMP(ctx, edge, most_edges);
    s.costs = TEMP(ctx, float, most_edges);
    start_quadrics(&s, weights);
    for (uint32_t before = NONE; s.count > target && s.count < before;) {
        before = s.count;
        run_pass(ctx, &s, target);
        compact(ctx, &s);
    }
    scratch_rewind(ctx, mark);
    return s.count;
}
