#include "support/surfaces.h"

#include "geom/adjacency.h"

/* Going from triangle to triangle round a vertex must meet them all, once each. */
static const char *fan_fault(const mesh *of, const adjacency *around, uint32_t v)
{
    uint32_t count = around->starts[v + 1] - around->starts[v];
    if (count < 3)
        return "a vertex has under three triangles";
    uint32_t first = around->corners[around->starts[v]], corner = first;
    for (uint32_t met = 1; met <= count; met++) {
        corner = adjacency_edge(around, of, v, of->corners[corner_before(corner)]);
        if (corner == NONE)
            return "an edge is open, or its triangles face opposite ways";
        if ((corner == first) != (met == count))
            return "the surface is pinched at a vertex or an edge";
    }
    return NULL;
}

static const char *find_fault(context *ctx, const mesh *of)
{
    adjacency around = adjacency_build(ctx, of);
    const uint32_t *parts = mesh_parts(ctx, of);
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        const char *fault = parts[v] ? "it is in several parts" : fan_fault(of, &around, v);
        if (fault)
            return fault;
    }
    float size = v3_most(bounds_size(bounds_of(of->positions, of->vertex_count)));
    for (uint32_t t = 0; t < of->triangle_count; t++)
        if (!(v3_length(mesh_normal(of, t)) > square(2e-5f * size)))
            return "a triangle has no area";
    return surface_volume(of) > 0 ? NULL : "it faces inward";
}

const char *surface_fault(context *ctx, const mesh *of)
{
    scratch_mark mark = scratch_begin(ctx);
    const char *fault = find_fault(ctx, of);
    scratch_rewind(ctx, mark);
    return fault;
}

void require_sound_surface(context *ctx, const mesh *of)
{
    const char *fault = surface_fault(ctx, of);
    if (fault)
        fail_msg("the surface is not sound: %s", fault);
}

int surface_genus(const mesh *of)
{
    return (2 - (int)of->vertex_count + (int)of->triangle_count / 2) / 2;
}

double surface_volume(const mesh *of)
{
    double volume = 0;
    for (uint32_t t = 0; t < of->triangle_count; t++)
        volume += v3_dot(of->positions[mesh_triangle(of, t)[0]], mesh_normal(of, t)) / 6;
    return volume;
}

/* By the solid angle that the triangles span (Van Oosterom and Strackee, 1983). */
bool surface_holds(const mesh *of, vec3 point)
{
    double angle = 0;
    for (uint32_t t = 0; t < of->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(of, t);
        vec3 a = v3_unit(v3_sub(of->positions[corners[0]], point)),
             b = v3_unit(v3_sub(of->positions[corners[1]], point)),
             c = v3_unit(v3_sub(of->positions[corners[2]], point));
        angle += 2 * arc_tangent(v3_dot(a, v3_cross(b, c)), 1 + v3_dot(a, b) + v3_dot(b, c) + v3_dot(c, a));
    }
    return angle > 2 * PI;
}

uint32_t surface_crossings(const mesh *of, vec3 from, vec3 to)
{
    uint32_t count = 0;
    vec3 way = v3_sub(to, from);
    for (uint32_t t = 0; t < of->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(of, t);
        vec3 a = v3_sub(of->positions[corners[0]], from), b = v3_sub(of->positions[corners[1]], from),
             c = v3_sub(of->positions[corners[2]], from);
        bool side = v3_dot(way, v3_cross(a, b)) > 0;
        if ((v3_dot(way, v3_cross(b, c)) > 0) != side || (v3_dot(way, v3_cross(c, a)) > 0) != side)
            continue;
        vec3 normal = triangle_normal(a, b, c);
        count += (v3_dot(normal, a) > 0) != (v3_dot(normal, v3_sub(a, way)) > 0);
    }
    return count;
}

uint32_t nearest_vertex(const mesh *of, vec3 point)
{
    uint32_t nearest = 0;
    float least = FAR;
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        float distance = v3_distance(of->positions[v], point);
        nearest = distance < least ? v : nearest;
        least = lesser(least, distance);
    }
    return nearest;
}
