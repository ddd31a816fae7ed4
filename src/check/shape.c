#include "check/shape.h"

static void add_blemish(blemishes *to, uint32_t vertex)
{
    if (!to->count++)
        to->vertex = vertex;
}

static void measure_parts(context *ctx, const subject *of, shape_measures *into)
{
    const uint32_t *parts = subject_parts(ctx, of, LAYER_SKIN, &into->skin_parts);
    blemishes *members = TEMP(ctx, blemishes, into->skin_parts);
    for (uint32_t v = 0; v < of->vertex_count; v++)
        if (parts[v] != NONE)
            add_blemish(&members[parts[v]], v);
    uint32_t smallest = 0;
    for (uint32_t p = 1; p < into->skin_parts; p++)
        if (members[p].count < members[smallest].count)
            smallest = p;
    into->stray_vertex = members[smallest].vertex;
}

typedef struct edge_walks {
    uint32_t low, high;
    uint8_t counts[2]; /* from the low vertex, and back to it; no more than 3 are counted */
} edge_walks;

/* The facets of a closed surface walk each edge once each way. A sheet may also have a rim, and two faces back to back
 * walk each inner edge twice each way. */
static bool is_badly_walked(uint32_t count, uint32_t back, bool may_be_open)
{
    return count && (may_be_open ? count > 2 || (count == 2 && back != 2) : count != 1 || back != 1);
}

static blemishes find_bad_edges(context *ctx, const facet_list *facets, bool may_be_open)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t mask = 1, count = 0;
    while (mask < 5 * facets->count)
        mask = 2 * mask + 1;
    uint32_t *slots = TEMP(ctx, uint32_t, mask + 1); /* an edge plus one */
    edge_walks *edges = TEMP(ctx, edge_walks, 3 * (size_t)facets->count);
    for (uint32_t c = 0; c < 3 * facets->count; c++) {
        context_heed_cancel_at(ctx, c);
        uint32_t from = facets->items[c / 3].corners[c % 3], to = facets->items[c / 3].corners[(c + 1) % 3];
        uint32_t low = lesser_count(from, to), high = greater_count(from, to);
        uint32_t slot = (uint32_t)((((uint64_t)low << 32 | high) * 0x9e3779b97f4a7c15U) >> 40) & mask;
        while (slots[slot] && (edges[slots[slot] - 1].low != low || edges[slots[slot] - 1].high != high))
            slot = (slot + 1) & mask;
        slots[slot] = slots[slot] ? slots[slot] : ++count;
        edge_walks *edge = &edges[slots[slot] - 1];
        edge->low = low;
        edge->high = high;
        edge->counts[from > to] += edge->counts[from > to] < 3;
    }
    blemishes bad = {0};
    for (const edge_walks *edge = edges; edge < edges + count; edge++)
        for (uint32_t way = 0; way < 2; way++)
            if (is_badly_walked(edge->counts[way], edge->counts[edge->low == edge->high ? way : !way], may_be_open))
                add_blemish(&bad, way ? edge->high : edge->low);
    scratch_rewind(ctx, mark);
    return bad;
}

static blemishes find_slivers(context *ctx, const facet_list *facets, const vec3 *points)
{
    float narrow = cosine(10 * DEGREE);
    blemishes slivers = {0};
    for (uint32_t f = 0; f < facets->count; f++) {
        context_heed_cancel_at(ctx, f);
        const uint32_t *corners = facets->items[f].corners;
        bool is_sliver = false;
        for (uint32_t k = 0; k < 3; k++) {
            vec3 u = v3_sub(points[corners[(k + 1) % 3]], points[corners[k]]);
            vec3 v = v3_sub(points[corners[(k + 2) % 3]], points[corners[k]]);
            is_sliver |= v3_dot(u, v) >= narrow * sqrtf(v3_dot(u, u) * v3_dot(v, v));
        }
        if (is_sliver)
            add_blemish(&slivers, corners[0]);
    }
    return slivers;
}

static float volume_of(const facet_list *facets, const vec3 *points)
{
    double volume = 0;
    for (uint32_t f = 0; f < facets->count; f++) {
        const uint32_t *corners = facets->items[f].corners;
        volume += v3_dot(points[corners[0]], v3_cross(points[corners[1]], points[corners[2]]));
    }
    return (float)(volume / 6);
}

static blemishes find_bad_weights(const subject *of)
{
    blemishes bad = {0};
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        const float *shares = of->vertices[v].weights.shares;
        if (fabsf(shares[0] + shares[1] + shares[2] + shares[3] - 1) > 0.01f)
            add_blemish(&bad, v);
    }
    return bad;
}

static uint32_t png_side(bytes file)
{
    enum { WIDTH_AT = 16, HEIGHT_AT = 20, HEADER_END = 24 };
    if (file.size < HEADER_END || memcmp(file.data, "\x89PNG", 4) != 0)
        return 0;
    uint32_t width = 0;
    uint32_t height = 0;
    for (uint32_t i = 0; i < 4; i++) {
        width = width << 8 | file.data[WIDTH_AT + i];
        height = height << 8 | file.data[HEIGHT_AT + i];
    }
    return greater_count(width, height);
}

/* A held model keeps its own textures, whatever the budget. */
static bool is_on_gear(const asset *of, uint32_t picture)
{
    for (const asset_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++) {
        const asset_material *own =
            text_equal(each->name, "gear") && each->material != NONE ? &of->materials.items[each->material] : NULL;
        if (own && (own->colour_image == picture || own->normal_image == picture || own->emissive_image == picture ||
                    own->metallic_roughness_image == picture || own->occlusion_image == picture))
            return true;
    }
    return false;
}

static void count_contents(const asset *of, shape_measures *into)
{
    for (uint32_t m = 0; m < of->meshes.count; m++) {
        into->triangles += of->meshes.items[m].triangle_count;
        into->has_more_weights |= of->meshes.items[m].has_more_weights;
    }
    for (uint32_t i = 0; i < of->images.count; i++)
        if (!is_on_gear(of, i))
            into->texture_side = greater_count(into->texture_side, png_side(of->images.items[i].data));
}

shape_measures shape_measure(context *ctx, const study *of)
{
    const subject *from = &of->subject;
    shape_measures found = {.bad_weights = find_bad_weights(from)};
    scratch_mark mark = scratch_begin(ctx);
    count_contents(from->asset, &found);
    measure_parts(ctx, from, &found);
    context_heed_cancel(ctx);
    for (uint32_t which = 0; which < LAYER_COUNT; which++) {
        if (which == LAYER_PIECES || which == LAYER_GEAR)
            continue;
        found.bad_edges[which] = find_bad_edges(ctx, &from->facets[which], which != LAYER_SKIN);
        if (which != LAYER_LIDS) /* whose rims and corners are narrow by design, and never bend */
            found.slivers[which] = find_slivers(ctx, &from->facets[which], of->rest);
    }
    found.volume = volume_of(&from->facets[LAYER_SKIN], of->rest);
    context_heed_cancel(ctx);
    coverage_measure(ctx, from, &found);
    for (uint32_t p = 0; p < of->piece_count; p++)
        found.loose_pieces += !of->fixtures[p].root_count;
    scratch_rewind(ctx, mark);
    return found;
}
