#include "geom/lines.h"

#include "geom/adjacency.h"

#include <string.h>

/* A split stays this far from both ends, so a plane exactly through a vertex still leaves every triangle some area. */
static const float NEAREST_END = 0.04f;
enum { SHORTEST_RING = 16 }; /* vertices: a shorter line is a scrap, where a plane grazes the mesh */

typedef struct cutting {
    lined_mesh out;
    const float *heights;
    uint32_t first_new;
    uint32_t (*ends)[2];
    uint32_t (*links)[3]; /* the pieces of line, as triangles with a corner twice */
    uint32_t link_count;
} cutting;

static bool crosses(const float *heights, uint32_t a, uint32_t b)
{
    return heights[a] < FAR && heights[b] < FAR && (heights[a] < 0) != (heights[b] < 0);
}

static uint32_t split_edge(cutting *cut, uint32_t a, uint32_t b)
{
    if (!crosses(cut->heights, a, b))
        return NONE;
    uint32_t low = lesser_count(a, b), high = greater_count(a, b);
    mesh *to = &cut->out.mesh;
    /* Neighbouring triangles stand close together in the list, so the search from the end is short. */
    for (uint32_t v = to->vertex_count; v-- > cut->first_new;)
        if (cut->ends[v - cut->first_new][0] == low && cut->ends[v - cut->first_new][1] == high)
            return v;
    float share = clamp(cut->heights[low] / (cut->heights[low] - cut->heights[high]), NEAREST_END, 1 - NEAREST_END);
    uint32_t made = mesh_add_vertex(to, v3_mix(to->positions[low], to->positions[high], share));
    cut->ends[made - cut->first_new][0] = low;
    cut->ends[made - cut->first_new][1] = high;
    cut->out.lines[made] = cut->out.lines[low] & cut->out.lines[high] & LINE_MIRROR;
    return made;
}

static void split_triangle(cutting *cut, const uint32_t *corners)
{
    uint32_t splits[3], k = 0;
    for (uint32_t i = 0; i < 3; i++)
        splits[i] = split_edge(cut, corners[i], corners[(i + 1) % 3]);
    while (k < 3 && (splits[k] == NONE || splits[(k + 2) % 3] != NONE))
        k++;
    mesh *to = &cut->out.mesh;
    if (k == 3) {
        mesh_add_triangle(to, corners[0], corners[1], corners[2]);
        return;
    }
    uint32_t a = corners[k], b = corners[(k + 1) % 3], c = corners[(k + 2) % 3], ab = splits[k],
             bc = splits[(k + 1) % 3];
    mesh_add_triangle(to, a, ab, c);
    if (bc == NONE) {
        mesh_add_triangle(to, ab, b, c);
        return;
    }
    mesh_add_triangle(to, ab, b, bc);
    mesh_add_triangle(to, ab, bc, c);
    uint32_t *link = cut->links[cut->link_count++];
    link[0] = link[1] = ab - cut->first_new;
    link[2] = bc - cut->first_new;
}

/* It has no vertices if no edge crosses. */
static cutting cut_mesh(context *ctx, const lined_mesh *of, const float *heights)
{
    const mesh *old = &of->mesh;
    uint32_t crossings = 0;
    for (uint32_t c = 0; c < 3 * old->triangle_count; c++)
        crossings += crosses(heights, old->corners[c], old->corners[corner_after(c)]);
    if (!crossings)
        return (cutting){0};
    uint32_t most_vertices = old->vertex_count + crossings;
    cutting cut = {{{TEMP(ctx, vec3, most_vertices), TEMP(ctx, uint32_t, 3 * ((size_t)old->triangle_count + crossings)),
                     old->vertex_count, 0},
                    TEMP(ctx, uint8_t, most_vertices)},
                   heights,
                   old->vertex_count};
    cut.ends = arena_take(ctx, &ctx->scratch, crossings, sizeof *cut.ends);
    cut.links = arena_take(ctx, &ctx->scratch, crossings, sizeof *cut.links);
    memcpy(cut.out.mesh.positions, old->positions, old->vertex_count * sizeof(vec3));
    memcpy(cut.out.lines, of->lines, old->vertex_count);
    for (uint32_t t = 0; t < old->triangle_count; t++)
        split_triangle(&cut, mesh_triangle(old, t));
    return cut;
}

/* The new vertices, joined as their lines join them. */
static mesh lines_drawn(const cutting *cut)
{
    return (mesh){cut->out.mesh.positions + cut->first_new, cut->links[0], cut->out.mesh.vertex_count - cut->first_new,
                  cut->link_count};
}

static uint32_t *sources_of(context *ctx, const cutting *cut)
{
    uint32_t count = cut->out.mesh.vertex_count - cut->first_new, *sources = TEMP(ctx, uint32_t, count);
    for (uint32_t v = 0; v < count; v++)
        sources[v] = cut->ends[v][0];
    return sources;
}

bool lines_cut(context *ctx, lined_mesh *of, const float *heights, vec3 seed, uint32_t **sources)
{
    const cutting cut = cut_mesh(ctx, of, heights);
    if (!cut.out.mesh.vertex_count)
        return false;
    const mesh drawn = lines_drawn(&cut);
    uint32_t *line_of = mesh_parts(ctx, &drawn), nearest = 0;
    for (uint32_t v = 0; v < drawn.vertex_count; v++)
        if (v3_distance(drawn.positions[v], seed) < v3_distance(drawn.positions[nearest], seed))
            nearest = v;
    for (uint32_t v = 0; v < drawn.vertex_count; v++)
        cut.out.lines[cut.first_new + v] |= line_of[v] == line_of[nearest] ? LINE_CUT : 0;
    *sources = sources_of(ctx, &cut);
    *of = cut.out;
    return true;
}

bool lines_cut_rings(context *ctx, lined_mesh *of, const float *heights, const uint8_t *marks, uint32_t **sources)
{
    const cutting cut = cut_mesh(ctx, of, heights);
    if (!cut.out.mesh.vertex_count)
        return false;
    const mesh drawn = lines_drawn(&cut);
    uint32_t *line_of = mesh_parts(ctx, &drawn), *lengths = TEMP(ctx, uint32_t, drawn.vertex_count);
    *sources = sources_of(ctx, &cut);
    for (uint32_t v = 0; v < drawn.vertex_count; v++)
        lengths[line_of[v]]++;
    for (uint32_t v = 0; v < drawn.vertex_count; v++)
        if (lengths[line_of[v]] >= SHORTEST_RING)
            cut.out.lines[cut.first_new + v] |= marks[(*sources)[line_of[v]]];
    *of = cut.out;
    return true;
}

lined_mesh lines_mirror(context *ctx, const lined_mesh *half)
{
    const mesh *from = &half->mesh;
    size_t vertices = from->vertex_count, corners = 3 * (size_t)from->triangle_count;
    lined_mesh whole = {{WIDEN(ctx, vec3, from->positions, vertices, 2 * vertices),
                         WIDEN(ctx, uint32_t, from->corners, corners, 2 * corners), from->vertex_count,
                         from->triangle_count},
                        WIDEN(ctx, uint8_t, half->lines, vertices, 2 * vertices)};
    uint32_t *twins = TEMP(ctx, uint32_t, vertices);
    for (uint32_t v = 0; v < from->vertex_count; v++) {
        twins[v] = half->lines[v] & LINE_MIRROR ? v : mesh_add_vertex(&whole.mesh, v3_mirror(from->positions[v]));
        whole.lines[twins[v]] = half->lines[v];
    }
    for (uint32_t t = 0; t < from->triangle_count; t++) {
        const uint32_t *each = mesh_triangle(from, t);
        mesh_add_triangle(&whole.mesh, twins[each[0]], twins[each[2]], twins[each[1]]);
    }
    return whole;
}
