#include "stages/check/shape.h"

enum { ATLAS_SIDE = 512 };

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
    uint32_t from, to, count;
} edge_walks;

static edge_walks *find_edge(edge_walks *table, uint32_t mask, uint32_t from, uint32_t to)
{
    uint32_t slot = (uint32_t)((((uint64_t)from << 32 | to) * 0x9e3779b97f4a7c15U) >> 40) & mask;
    while (table[slot].count && (table[slot].from != from || table[slot].to != to))
        slot = (slot + 1) & mask;
    return &table[slot];
}

/* The facets of a closed surface walk each edge once each way. A sheet may also have a rim. */
static blemishes find_bad_edges(context *ctx, const facet_list *facets, bool may_be_open)
{
    uint32_t mask = 1;
    while (mask < 5 * facets->count)
        mask = 2 * mask + 1;
    edge_walks *table = TEMP(ctx, edge_walks, mask + 1);
    for (uint32_t f = 0; f < facets->count; f++) {
        const uint32_t *corners = facets->items[f].corners;
        for (uint32_t k = 0; k < 3; k++) {
            edge_walks *edge = find_edge(table, mask, corners[k], corners[(k + 1) % 3]);
            *edge = (edge_walks){corners[k], corners[(k + 1) % 3], edge->count + 1};
        }
    }
    blemishes bad = {0};
    for (uint32_t slot = 0; slot <= mask; slot++) {
        const edge_walks *edge = &table[slot];
        if (!edge->count)
            continue;
        uint32_t back = find_edge(table, mask, edge->to, edge->from)->count;
        /* Two faces back to back walk each inner edge twice each way. */
        if (may_be_open ? edge->count > 2 || (edge->count == 2 && back != 2) : edge->count != 1 || back != 1)
            add_blemish(&bad, edge->from);
    }
    return bad;
}

static blemishes find_slivers(const facet_list *facets, const vec3 *points)
{
    float narrow = cosine(10 * DEGREE);
    blemishes slivers = {0};
    for (uint32_t f = 0; f < facets->count; f++) {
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
        const float *shares = of->vertices[v].shares;
        if (fabsf(shares[0] + shares[1] + shares[2] + shares[3] - 1) > 0.01f)
            add_blemish(&bad, v);
    }
    return bad;
}

/* The texels whose centres lie from `low` to `high`, as the first and one past the last. */
static void texel_span(float low, float high, uint32_t span[2])
{
    span[0] = (uint32_t)clamp(ceilf(low), 0, ATLAS_SIDE);
    span[1] = (uint32_t)clamp(floorf(high) + 1, 0, ATLAS_SIDE);
}

static void cover_texels(const vec2 corners[3], uint8_t *used)
{
    uint32_t rows[2];
    texel_span(lesser(corners[0].y, lesser(corners[1].y, corners[2].y)),
               greater(corners[0].y, greater(corners[1].y, corners[2].y)), rows);
    for (uint32_t row = rows[0]; row < rows[1]; row++) {
        float y = (float)row;
        float left = FAR;
        float right = -FAR;
        for (uint32_t k = 0; k < 3; k++) {
            vec2 a = corners[k];
            vec2 b = corners[(k + 1) % 3];
            if (a.y == b.y || (a.y - y) * (b.y - y) > 0)
                continue;
            float x = mix(a.x, b.x, (y - a.y) / (b.y - a.y));
            left = lesser(left, x);
            right = greater(right, x);
        }
        uint32_t columns[2];
        texel_span(left, right, columns);
        if (columns[0] < columns[1])
            memset(used + (size_t)row * ATLAS_SIDE + columns[0], 1, columns[1] - columns[0]);
    }
}

static void cover_primitive(const scene_primitive *primitive, uint8_t *used)
{
    for (uint32_t i = 0; i + 2 < primitive->index_count; i += 3) {
        vec2 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            vec2 uv = primitive->uvs[primitive->indices[i + k]];
            corners[k] = (vec2){clamp(uv.x, -64, 64) * ATLAS_SIDE - 0.5f, clamp(uv.y, -64, 64) * ATLAS_SIDE - 0.5f};
        }
        cover_texels(corners, used);
    }
}

/* The share of the first colour texture that some skinned triangle uses. */
static float atlas_use(context *ctx, const subject *of)
{
    const scene *from = of->scene;
    uint8_t *used = TEMP(ctx, uint8_t, (size_t)ATLAS_SIDE * ATLAS_SIDE);
    uint32_t atlas = NONE;
    for (uint32_t n = 0; n < from->node_count; n++) {
        const scene_mesh *shown = subject_layer_of(of, n) == LAYER_COUNT ? NULL : &from->meshes[from->nodes[n].mesh];
        for (uint32_t p = 0; shown && p < shown->primitive_count; p++) {
            const scene_primitive *primitive = &shown->primitives[p];
            uint32_t picture = primitive->material == NONE ? NONE : from->materials[primitive->material].colour_image;
            if (picture == NONE || !primitive->uvs || (atlas != NONE && picture != atlas))
                continue;
            atlas = picture;
            cover_primitive(primitive, used);
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < ATLAS_SIDE * ATLAS_SIDE; i++)
        count += used[i];
    return atlas == NONE ? -1 : 100 * (float)count / (ATLAS_SIDE * ATLAS_SIDE);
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

static void count_contents(context *ctx, const scene *of, shape_measures *into)
{
    uint64_t *triangles = TEMP(ctx, uint64_t, of->mesh_count);
    for (uint32_t m = 0; m < of->mesh_count; m++) {
        for (uint32_t p = 0; p < of->meshes[m].primitive_count; p++) {
            triangles[m] += of->meshes[m].primitives[p].index_count / 3;
            into->has_more_weights |= of->meshes[m].primitives[p].has_more_weights;
        }
    }
    for (uint32_t n = 0; n < of->node_count; n++)
        into->triangles += of->nodes[n].mesh == NONE ? 0 : triangles[of->nodes[n].mesh];
    for (uint32_t i = 0; i < of->image_count; i++)
        into->texture_side = greater_count(into->texture_side, png_side(of->images[i].data));
}

shape_measures shape_measure(context *ctx, const study *of)
{
    const subject *from = &of->subject;
    shape_measures found = {.bad_weights = find_bad_weights(from)};
    scratch_mark mark = scratch_begin(ctx);
    count_contents(ctx, from->scene, &found);
    measure_parts(ctx, from, &found);
    for (uint32_t which = 0; which < LAYER_COUNT; which++) {
        if (which == LAYER_PIECES)
            continue;
        found.bad_edges[which] = find_bad_edges(ctx, &from->facets[which], which != LAYER_SKIN);
        found.slivers[which] = find_slivers(&from->facets[which], of->rest);
    }
    found.volume = volume_of(&from->facets[LAYER_SKIN], of->rest);
    found.atlas_percent = atlas_use(ctx, from);
    for (uint32_t p = 0; p < of->piece_count; p++)
        found.loose_pieces += !of->fixtures[p].root_count;
    scratch_rewind(ctx, mark);
    return found;
}
