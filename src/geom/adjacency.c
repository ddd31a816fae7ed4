#include "geom/adjacency.h"

adjacency adjacency_build(context *ctx, const mesh *of)
{
    uint32_t corner_count = 3 * of->triangle_count;
    adjacency made = {TEMP(ctx, uint32_t, of->vertex_count + 2), TEMP(ctx, uint32_t, corner_count)};
    for (uint32_t c = 0; c < corner_count; c++)
        made.starts[of->corners[c] + 2]++;
    for (uint32_t v = 2; v < of->vertex_count + 2; v++)
        made.starts[v] += made.starts[v - 1];
    for (uint32_t c = 0; c < corner_count; c++)
        made.corners[made.starts[of->corners[c] + 1]++] = c;
    return made;
}

uint32_t adjacency_edge(const adjacency *around, const mesh *of, uint32_t from, uint32_t to)
{
    for (uint32_t i = around->starts[from]; i < around->starts[from + 1]; i++)
        if (adjacency_neighbour(around, of, i) == to)
            return around->corners[i];
    return NONE;
}

static uint32_t top_of(uint32_t *above, uint32_t v)
{
    while (above[v] != v)
        v = above[v] = above[above[v]];
    return v;
}

uint32_t *mesh_parts(context *ctx, const mesh *of)
{
    uint32_t *above = TEMP(ctx, uint32_t, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++)
        above[v] = v;
    for (uint32_t t = 0; t < of->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(of, t);
        uint32_t a = top_of(above, corners[0]), b = top_of(above, corners[1]), c = top_of(above, corners[2]);
        above[a] = above[b] = above[c] = lesser_count(a, lesser_count(b, c));
    }
    for (uint32_t v = 0; v < of->vertex_count; v++)
        above[v] = above[above[v]];
    return above;
}

uint32_t *mesh_compact(context *ctx, mesh *of)
{
    uint32_t *old = TEMP(ctx, uint32_t, of->vertex_count), *renamed = TEMP(ctx, uint32_t, of->vertex_count), count = 0;
    for (uint32_t c = 0; c < 3 * of->triangle_count; c++)
        renamed[of->corners[c]] = 1;
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        if (!renamed[v])
            continue;
        old[count] = v;
        of->positions[count] = of->positions[v];
        renamed[v] = count++;
    }
    for (uint32_t c = 0; c < 3 * of->triangle_count; c++)
        of->corners[c] = renamed[of->corners[c]];
    of->vertex_count = count;
    return old;
}

void mesh_vertex_normals(const mesh *of, vec3 *out)
{
    for (uint32_t v = 0; v < of->vertex_count; v++)
        out[v] = v3(0, 0, 0);
    for (uint32_t t = 0; t < of->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(of, t);
        vec3 normal = mesh_normal(of, t);
        float area = v3_length(normal);
        for (uint32_t k = 0; k < 3 && area > 0; k++) {
            vec3 at = of->positions[corners[k]];
            float along = v3_dot(v3_sub(of->positions[corners[(k + 1) % 3]], at),
                                 v3_sub(of->positions[corners[(k + 2) % 3]], at));
            out[corners[k]] = v3_step(out[corners[k]], normal, arc_tangent(area, along) / area);
        }
    }
    for (uint32_t v = 0; v < of->vertex_count; v++)
        out[v] = v3_unit(out[v]);
}

vec3 triangle_nearest(vec3 a, vec3 b, vec3 c, vec3 point)
{
    vec3 normal = triangle_normal(a, b, c);
    vec3 inside = v3(v3_dot(normal, triangle_normal(point, b, c)), v3_dot(normal, triangle_normal(a, point, c)),
                     v3_dot(normal, triangle_normal(a, b, point)));
    if (v3_least(inside) > 0)
        return v3_scale(inside, 1 / (inside.x + inside.y + inside.z));
    float ab = segment_share(a, b, point), bc = segment_share(b, c, point), ca = segment_share(c, a, point);
    float to_ab = v3_distance(v3_mix(a, b, ab), point), to_bc = v3_distance(v3_mix(b, c, bc), point),
          to_ca = v3_distance(v3_mix(c, a, ca), point);
    if (to_ab <= to_bc && to_ab <= to_ca)
        return v3(1 - ab, ab, 0);
    return to_bc <= to_ca ? v3(0, 1 - bc, bc) : v3(ca, 0, 1 - ca);
}
