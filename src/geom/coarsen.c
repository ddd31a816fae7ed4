#include "geom/coarsen.h"

/* Takes each vertex that has no taken neighbour. The others go with the nearest that is taken. */
static void choose_vertices(context *ctx, const mesh *fine, const adjacency *around, coarse_mesh *to)
{
    float *distances = TEMP(ctx, float, fine->vertex_count);
    for (uint32_t v = 0; v < fine->vertex_count; v++)
        distances[v] = FAR;
    for (uint32_t v = 0; v < fine->vertex_count; v++) {
        if (distances[v] < FAR)
            continue;
        uint32_t taken = to->stand_ins[v] = mesh_add_vertex(&to->mesh, fine->positions[v]);
        to->vertex_sources[taken] = v;
        distances[v] = 0;
        for (uint32_t i = around->starts[v]; i < around->starts[v + 1]; i++) {
            uint32_t next = adjacency_neighbour(around, fine, i);
            float distance = v3_distance(fine->positions[v], fine->positions[next]);
            to->stand_ins[next] = distance < distances[next] ? taken : to->stand_ins[next];
            distances[next] = lesser(distances[next], distance);
        }
    }
}

coarse_mesh coarsen(context *ctx, const mesh *fine, const adjacency *around)
{
    coarse_mesh made = {{TEMP(ctx, vec3, fine->vertex_count), TEMP(ctx, uint32_t, 3 * (size_t)fine->triangle_count)},
                        TEMP(ctx, uint32_t, fine->vertex_count),
                        TEMP(ctx, uint32_t, fine->triangle_count),
                        TEMP(ctx, uint32_t, fine->vertex_count)};
    choose_vertices(ctx, fine, around, &made);
    for (uint32_t t = 0; t < fine->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(fine, t);
        uint32_t a = made.stand_ins[corners[0]], b = made.stand_ins[corners[1]], c = made.stand_ins[corners[2]];
        if (a == b || b == c || c == a)
            continue;
        made.triangle_sources[made.mesh.triangle_count] = t;
        mesh_add_triangle(&made.mesh, a, b, c);
    }
    return made;
}
