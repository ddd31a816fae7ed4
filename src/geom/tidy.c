#include "geom/tidy.h"

#include "geom/adjacency.h"

static const float ROUND_ENOUGH = 0.5f, SLIVER = 0.22f; /* sines of a triangle's least angle */

float least_angle_sine(vec3 a, vec3 b, vec3 c)
{
    vec3 ab = v3_sub(b, a), bc = v3_sub(c, b), ca = v3_sub(a, c), normal = v3_cross(ab, bc);
    float p = v3_dot(ab, ab), q = v3_dot(bc, bc), r = v3_dot(ca, ca);
    return sqrtf(v3_dot(normal, normal) / greater(greater(p * q, greater(q * r, r * p)), 1e-36f));
}

/* The edge runs from a to b, with c to its left and d to its right. */
static bool flip_helps(vec3 a, vec3 b, vec3 c, vec3 d)
{
    float before = lesser(least_angle_sine(a, b, c), least_angle_sine(b, a, d));
    if (before > ROUND_ENOUGH || lesser(least_angle_sine(c, a, d), least_angle_sine(d, b, c)) < 1.1f * before)
        return false;
    float was = v3_dot(v3_unit(triangle_normal(a, b, c)), v3_unit(triangle_normal(b, a, d)));
    float will_be = v3_dot(v3_unit(triangle_normal(c, a, d)), v3_unit(triangle_normal(d, b, c)));
    return before < SLIVER ? will_be > 0.3f : was > 0.93f && will_be > 0.95f;
}

void tidy_flip(context *ctx, lined_mesh *of)
{
    scratch_mark mark = scratch_begin(ctx);
    mesh *m = &of->mesh;
    adjacency around = adjacency_build(ctx, m);
    bool *stale = TEMP(ctx, bool, m->vertex_count);
    for (uint32_t near = 0; near < 3 * m->triangle_count; near++) {
        context_heed_cancel_at(ctx, near);
        uint32_t a = m->corners[near], b = m->corners[corner_after(near)], c = m->corners[corner_before(near)];
        if (a > b || stale[a] || stale[b] || stale[c] || (of->lines[a] & of->lines[b]))
            continue;
        uint32_t far = adjacency_edge(&around, m, b, a), d = far == NONE ? c : m->corners[corner_before(far)];
        if (d == c || stale[d] || (of->lines[c] & of->lines[d]) ||
            !flip_helps(m->positions[a], m->positions[b], m->positions[c], m->positions[d]) ||
            adjacency_edge(&around, m, c, d) != NONE || adjacency_edge(&around, m, d, c) != NONE)
            continue;
        m->corners[corner_after(near)] = d;
        m->corners[corner_after(far)] = c;
        stale[a] = stale[b] = stale[c] = stale[d] = true;
    }
    scratch_rewind(ctx, mark);
}

/* The worst of the vertex's triangles were it at `to`; below 0 if one would fold. */
static float worst_if_moved(const mesh *m, const adjacency *around, uint32_t v, vec3 to)
{
    float worst = 1;
    for (uint32_t i = around->starts[v]; i < around->starts[v + 1]; i++) {
        vec3 next = m->positions[adjacency_neighbour(around, m, i)],
             last = m->positions[m->corners[corner_before(around->corners[i])]];
        vec3 before = triangle_normal(m->positions[v], next, last), after = triangle_normal(to, next, last);
        if (v3_dot(before, after) < 0.7f * v3_length(before) * v3_length(after))
            return -1;
        worst = lesser(worst, least_angle_sine(to, next, last));
    }
    return worst;
}

void tidy_relax(context *ctx, lined_mesh *of)
{
    scratch_mark mark = scratch_begin(ctx);
    mesh *m = &of->mesh;
    adjacency around = adjacency_build(ctx, m);
    for (uint32_t v = 0; v < m->vertex_count; v++) {
        context_heed_cancel_at(ctx, v);
        float worst = worst_if_moved(m, &around, v, m->positions[v]);
        if (of->lines[v] || worst > 0.8f * ROUND_ENOUGH)
            continue;
        vec3 sum = {0}, normal = {0};
        for (uint32_t i = around.starts[v]; i < around.starts[v + 1]; i++) {
            sum = v3_add(sum, v3_sub(m->positions[adjacency_neighbour(&around, m, i)], m->positions[v]));
            normal = v3_add(normal, mesh_normal(m, around.corners[i] / 3));
        }
        vec3 to = v3_step(m->positions[v], v3_across(sum, v3_unit(normal)),
                          0.5f / (float)(around.starts[v + 1] - around.starts[v]));
        if (worst_if_moved(m, &around, v, to) > worst)
            m->positions[v] = to;
    }
    scratch_rewind(ctx, mark);
}

void tidy_move(context *ctx, lined_mesh *of, const vec3 *targets)
{
    scratch_mark mark = scratch_begin(ctx);
    mesh *m = &of->mesh;
    adjacency around = adjacency_build(ctx, m);
    for (uint32_t v = 0; v < m->vertex_count; v++)
        if (worst_if_moved(m, &around, v, targets[v]) > 0.5f * SLIVER)
            m->positions[v] = targets[v];
    scratch_rewind(ctx, mark);
}
