/* Eyes, teeth, horns, armour and clothes are parts of their own. Each takes the weights of the larger part under it:
 * a small one whole, and a shell vertex by vertex. */
#include "base/sort.h"
#include "compile/import/parts.h"
#include "geom/adjacency.h"

enum { PROBES = 12 };
/* Of the model's size: a part that is smaller moves whole, and one that is nearer to another lies on it. */
static const float SMALL = 0.14f, NEAR = 0.03f;
static const float HOST = 3;      /* times its area, that a part has which carries another */
static const float LYING = 0.75f; /* of a shell's vertices are near its host */

typedef struct host_search {
    const body *body;
    const skin_mark *marks;
    const mesh *surface;
    adjacency around;
    const uint32_t *parts, *by_place; /* the vertices, in order along the axis */
    const float *areas, *places;      /* of each part; of each vertex along the axis */
    uint32_t *ranks;                  /* each vertex's in `by_place` */
    float reach;
} host_search;

typedef struct perch {
    uint32_t vertex; /* or NONE */
    float apart;
} perch;

static perch nearest_on_host(const host_search *in, uint32_t v, float reach)
{
    perch best = {NONE, reach};
    for (uint32_t way = 0; way < 2; way++) {
        for (uint32_t rank = in->ranks[v]; rank < in->surface->vertex_count; rank += way ? 1 : NONE) {
            const uint32_t other = in->by_place[rank];
            if (fabsf(in->places[other] - in->places[v]) > best.apart)
                break;
            if (in->areas[in->parts[other]] <= HOST * in->areas[in->parts[v]])
                continue;
            const float apart = v3_distance(in->surface->positions[other], in->surface->positions[v]);
            best = apart < best.apart ? (perch){other, apart} : best;
        }
    }
    return best;
}

/* At the nearest point of the triangles round the perch. */
static weights weights_under(const host_search *in, const weights *bound, uint32_t v, perch on)
{
    const vec3 *at = in->surface->positions;
    const uint32_t *corners = NULL;
    vec3 blend = {0};
    float least = FAR, shares[MOST_BONES] = {0};
    for (uint32_t i = in->around.starts[on.vertex]; i < in->around.starts[on.vertex + 1]; i++) {
        const uint32_t *three = mesh_triangle(in->surface, in->around.corners[i] / 3);
        const vec3 own = triangle_nearest(at[three[0]], at[three[1]], at[three[2]], at[v]);
        const float apart = v3_distance(
            at[v], v3_step(v3_step(v3_scale(at[three[0]], own.x), at[three[1]], own.y), at[three[2]], own.z));
        if (apart < least) {
            least = apart;
            corners = three;
            blend = own;
        }
    }
    for (uint32_t i = 0; corners && i < 3 * 4; i++)
        shares[bound[corners[i / 4]].bones[i % 4]] += v3_at(blend, i / 4) * bound[corners[i / 4]].shares[i % 4];
    return corners ? weights_from_shares(shares, MOST_BONES) : bound[on.vertex];
}

/* A small leg, foot or hand may be a part of its own. It has a bone in it, which the flesh that it touches has not. */
static bool has_own_bone(const host_search *in, const uint32_t *vertices, uint32_t count, bounds box, perch on)
{
    const bone *bones = in->body->bones, *host = &bones[in->marks[on.vertex].bone];
    for (uint32_t i = 0; i < count; i++) {
        const bone *own = &bones[in->marks[vertices[i]].bone];
        const bounds with = bounds_with(box, v3_mix(own->start, own->end, 0.5f));
        if (own->limb != NONE && own != host && (own->limb != host->limb || own->kind == BONE_END) &&
            v3_length(bounds_size(with)) <= v3_length(bounds_size(box)))
            return true;
    }
    return false;
}

static void attach_part(context *ctx, const host_search *in, const uint32_t *vertices, uint32_t count, float size,
                        weights *bound)
{
    bounds box = NO_BOUNDS;
    perch nearest = {NONE, FAR};
    uint32_t root = NONE, near = 0, probes = lesser_count(count, PROBES);
    for (uint32_t i = 0; i < count; i++)
        box = bounds_with(box, in->surface->positions[vertices[i]]);
    for (uint32_t i = 0; i < probes; i++) {
        const uint32_t v = vertices[(uint64_t)i * count / probes];
        const perch found = nearest_on_host(in, v, in->reach);
        near += found.vertex != NONE;
        root = found.vertex != NONE && found.apart < nearest.apart ? v : root;
        nearest = root == v ? found : nearest;
    }
    const bool is_small = v3_length(bounds_size(box)) < SMALL * size;
    if (root == NONE || (!is_small && (float)near < LYING * (float)probes) ||
        has_own_bone(in, vertices, count, box, nearest))
        return;
    const weights whole = weights_under(in, bound, root, nearest);
    for (uint32_t i = 0; i < count; i++) {
        context_heed_cancel_at(ctx, i);
        const perch own = is_small ? nearest : nearest_on_host(in, vertices[i], FAR);
        bound[vertices[i]] = is_small ? whole : weights_under(in, bound, vertices[i], own);
    }
}

void import_attach_loose_parts(context *ctx, const own_mesh *of, const body *on, weights *bound)
{
    scratch_mark mark = scratch_begin(ctx);
    const mesh *surface = &of->surface;
    const uint32_t count = surface->vertex_count, *parts = mesh_parts(ctx, surface);
    const vec3 size = bounds_size(bounds_of(surface->positions, count));
    const uint32_t axis = size.x == v3_most(size) ? 0 : size.y == v3_most(size) ? 1 : 2;
    float *areas = TEMP(ctx, float, count), *places = TEMP(ctx, float, count), *keys = TEMP(ctx, float, count),
          most = 0;
    for (uint32_t t = 0; t < surface->triangle_count; t++)
        most = greater(most, areas[parts[*mesh_triangle(surface, t)]] += v3_length(mesh_normal(surface, t)));
    for (uint32_t v = 0; v < count; v++) {
        places[v] = v3_at(surface->positions[v], axis);
        keys[v] = (float)parts[v];
    }
    host_search in = {on,
                      of->skin.marks,
                      surface,
                      adjacency_build(ctx, surface),
                      parts,
                      sort_order(ctx, places, count),
                      areas,
                      places,
                      TEMP(ctx, uint32_t, count),
                      NEAR * v3_most(size)};
    for (uint32_t rank = 0; rank < count; rank++)
        in.ranks[in.by_place[rank]] = rank;
    /* The largest go first, so that a stud follows the belt that it is on. */
    const uint32_t *by_part = sort_order(ctx, keys, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = -areas[parts[by_part[i]]];
    uint32_t *ordered = sort_order(ctx, keys, count);
    for (uint32_t i = 0; i < count; i++)
        ordered[i] = by_part[ordered[i]];
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        context_heed_cancel(ctx);
        while (end < count && parts[ordered[end]] == parts[ordered[first]])
            end++;
        if (HOST * areas[parts[ordered[first]]] < most)
            attach_part(ctx, &in, ordered + first, end - first, v3_most(size), bound);
    }
    scratch_rewind(ctx, mark);
}
