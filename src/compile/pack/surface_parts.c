/* Parts a surface into what is solid and what is seen through. */
#include "base/sort.h"
#include "compile/pack/pack.h"

#include <string.h>

/* Engines blend a mesh's triangles in the order given. Those that lie deep or face inward are the likeliest to be
 * behind others from any side, so they go first (Sander, Nehab and Barczak, 2007, the other way round). */
static const uint32_t *inmost_first(context *ctx, const mesh *of)
{
    bounds box = NO_BOUNDS;
    for (uint32_t v = 0; v < of->vertex_count; v++)
        box = bounds_with(box, of->positions[v]);
    float *outness = TEMP(ctx, float, of->triangle_count);
    for (uint32_t t = 0; t < of->triangle_count; t++)
        outness[t] =
            v3_dot(v3_sub(of->positions[mesh_triangle(of, t)[0]], bounds_middle(box)), v3_unit(mesh_normal(of, t)));
    return sort_order(ctx, outness, of->triangle_count);
}

/* NULL stays NULL. */
static void *gather(context *ctx, const void *from, size_t size, const uint32_t *sources, uint32_t count)
{
    uint8_t *to = from ? NEW(ctx, uint8_t, size * count) : NULL;
    for (size_t v = 0; to && v < count; v++)
        memcpy(to + v * size, (const uint8_t *)from + sources[v] * size, size);
    return to;
}

surface pack_surface_part(context *ctx, const surface *whole, bool clear)
{
    if (!whole->clear)
        return clear ? (surface){0} : *whole;
    scratch_mark mark = scratch_begin(ctx);
    const mesh *from = &whole->mesh;
    const uint32_t *order = clear ? inmost_first(ctx, from) : NULL;
    uint32_t *sources = TEMP(ctx, uint32_t, from->vertex_count), *places = TEMP(ctx, uint32_t, from->vertex_count);
    uint32_t *corners = NEW(ctx, uint32_t, 3 * (size_t)from->triangle_count), corner_count = 0, count = 0;
    for (uint32_t i = 0; i < from->triangle_count; i++) {
        uint32_t t = order ? order[i] : i;
        for (uint32_t k = 0; whole->clear[t] == clear && k < 3; k++) {
            uint32_t v = mesh_triangle(from, t)[k];
            if (!places[v]) {
                sources[count] = v;
                places[v] = ++count;
            }
            corners[corner_count++] = places[v] - 1;
        }
    }
    surface made = {{gather(ctx, from->positions, sizeof(vec3), sources, count), corners, count, corner_count / 3}};
    made.normals = gather(ctx, whole->normals, sizeof(vec3), sources, count);
    made.weights = gather(ctx, whole->weights, sizeof(weights), sources, count);
    made.tangents = gather(ctx, whole->tangents, sizeof(vec3), sources, count);
    made.uvs = gather(ctx, whole->uvs, sizeof(vec2), sources, count);
    made.mirrored = gather(ctx, whole->mirrored, sizeof(bool), sources, count);
    made.colours = gather(ctx, whole->colours, sizeof(vec3), sources, count);
    made.alphas = gather(ctx, whole->alphas, sizeof(float), sources, count);
    scratch_rewind(ctx, mark);
    return made;
}
