#include "stages/check/subject.h"

#include "base/sort.h"
#include "base/text.h"

/* Vertices merge only if place and weights both agree, so a seam whose sides are weighted differently stays open. */
typedef struct weld_key {
    int64_t cell[3];
    uint32_t layer;
    uint32_t pulls[5]; /* node and thousandths, in rising order; the fifth only fills the padding */
} weld_key;

typedef struct welder {
    subject *into;
    weld_key *keys;
    uint32_t *slots; /* a vertex plus one */
    uint32_t mask;
    uint32_t *first_bind; /* for each skin */
} welder;

static place whole_file(const subject *of)
{
    return (place){of->scene->path, 0, 0};
}

const char *subject_node_name(const subject *of, uint32_t node)
{
    return node == NONE ? NULL : of->scene->nodes[node].name;
}

bool subject_is_named(const subject *of, uint32_t node, const char *const *words)
{
    while (*words && !text_mentions(of->scene->nodes[node].name, *words))
        words++;
    return *words;
}

layer subject_layer_of(const subject *of, uint32_t node)
{
    const scene_node *shown = &of->scene->nodes[node];
    if (shown->mesh == NONE || shown->skin == NONE || !of->scene->skins[shown->skin].joint_count)
        return LAYER_COUNT;
    if (text_equal(shown->name, "pieces"))
        return LAYER_PIECES;
    if (!of->has_skin_node || text_equal(shown->name, "skin"))
        return LAYER_SKIN;
    return text_starts_with(shown->name, "tongue") ? LAYER_TONGUE : LAYER_MEMBRANE;
}

static void add_binds(context *ctx, subject *to, const scene_skin *skin, bool *is_joint)
{
    if (skin->joint_count > SUBJECT_MOST_JOINTS - to->bind_count)
        fail(ctx, whole_file(to), "limit.bones", "the skins have over %d joints in all; check one creature at a time",
             SUBJECT_MOST_JOINTS);
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        uint32_t node = skin->joints[j];
        to->binds[to->bind_count++] =
            (joint_bind){node, skin->inverse_binds ? skin->inverse_binds[j] : affine_from(NO_TURN, v3(0, 0, 0))};
        if (!is_joint[node])
            to->joints[to->joint_count++] = node;
        is_joint[node] = true;
    }
}

/* Gives where each skin's binds start. */
static uint32_t *gather_binds(context *ctx, subject *to)
{
    const scene *from = to->scene;
    uint32_t *first_bind = TEMP(ctx, uint32_t, from->skin_count);
    bool *is_used = TEMP(ctx, bool, from->skin_count);
    bool *is_joint = TEMP(ctx, bool, from->node_count);
    to->binds = NEW(ctx, joint_bind, SUBJECT_MOST_JOINTS + 1);
    to->joints = NEW(ctx, uint32_t, from->node_count);
    for (uint32_t n = 0; n < from->node_count; n++) {
        uint32_t skin = from->nodes[n].skin;
        if (subject_layer_of(to, n) == LAYER_COUNT || is_used[skin])
            continue;
        is_used[skin] = true;
        first_bind[skin] = to->bind_count;
        add_binds(ctx, to, &from->skins[skin], is_joint);
    }
    uint32_t socket = scene_find_node(from, "HeadSocket");
    to->socket_bind = socket == NONE ? NONE : to->bind_count;
    if (socket != NONE)
        to->binds[to->bind_count++] = (joint_bind){socket, affine_from(NO_TURN, v3(0, 0, 0))};
    return first_bind;
}

/* Makes room for the facets, and gives the most vertices that there can be. */
static uint32_t reserve_facets(context *ctx, subject *to)
{
    uint64_t counts[LAYER_COUNT] = {0};
    uint64_t triangles = 0;
    uint64_t vertices = 0;
    for (uint32_t n = 0; n < to->scene->node_count; n++) {
        layer which = subject_layer_of(to, n);
        const scene_mesh *shown = which == LAYER_COUNT ? NULL : &to->scene->meshes[to->scene->nodes[n].mesh];
        for (uint32_t p = 0; shown && p < shown->primitive_count; p++) {
            const scene_primitive *primitive = &shown->primitives[p];
            counts[which] += primitive->joints ? primitive->index_count / 3 : 0;
            triangles += greater_count(primitive->index_count / 3, 1);
            vertices += primitive->vertex_count;
            if (triangles > SUBJECT_MOST_TRIANGLES || vertices > (uint64_t)3 * SUBJECT_MOST_TRIANGLES)
                fail(ctx, whole_file(to), "limit.triangles",
                     "the skinned meshes have over %d triangles; check a lighter version", SUBJECT_MOST_TRIANGLES);
        }
    }
    if (!counts[LAYER_SKIN])
        fail(ctx, whole_file(to), "check.no_skin",
             "there is no skinned mesh to check; export the mesh with its skeleton and weights");
    for (uint32_t which = 0; which < LAYER_COUNT; which++)
        to->facets[which].items = NEW(ctx, facet, counts[which]);
    return (uint32_t)vertices;
}

static bound_vertex read_vertex(const scene_primitive *from, size_t index, uint32_t first_bind, layer which)
{
    bound_vertex vertex = {from->positions[index], (uint16_t)which, .binds = {(uint16_t)first_bind}};
    for (size_t k = 4 * index; k < 4 * index + 4; k++) {
        float share = lesser(from->weights[k], 4);
        uint16_t bind = (uint16_t)(first_bind + from->joints[k]);
        if (share <= 0)
            continue;
        uint32_t at = vertex.pull_count++;
        for (; at && (vertex.shares[at - 1] < share || (vertex.shares[at - 1] == share && vertex.binds[at - 1] > bind));
             at--) {
            vertex.shares[at] = vertex.shares[at - 1];
            vertex.binds[at] = vertex.binds[at - 1];
        }
        vertex.shares[at] = share;
        vertex.binds[at] = bind;
    }
    vertex.pull_count += !vertex.pull_count;
    return vertex;
}

static weld_key key_of(const subject *in, const bound_vertex *vertex)
{
    weld_key key = {.layer = vertex->layer};
    for (uint32_t axis = 0; axis < 3; axis++) /* cells of 0.01 mm, counted from far enough down to stay positive */
        key.cell[axis] = (int64_t)((double)v3_at(vertex->position, axis) * 1e5 + 2e12 + 0.5);
    for (uint32_t k = 0; k < vertex->pull_count; k++) {
        uint32_t pull = in->binds[vertex->binds[k]].node << 12 | (uint32_t)(vertex->shares[k] * 1000 + 0.5f);
        uint32_t at = k;
        for (; at && key.pulls[at - 1] > pull; at--)
            key.pulls[at] = key.pulls[at - 1];
        key.pulls[at] = pull;
    }
    return key;
}

static uint32_t weld_vertex(context *ctx, welder *with, const bound_vertex *vertex)
{
    subject *into = with->into;
    if (!(v3_length(vertex->position) < SUBJECT_FARTHEST))
        fail(ctx, whole_file(into), "limit.distance", "a vertex lies over 10,000 km out; export the mesh in metres");
    weld_key key = key_of(into, vertex);
    uint64_t hash = key.pulls[0];
    for (uint32_t axis = 0; axis < 3; axis++)
        hash = (hash ^ (uint64_t)key.cell[axis]) * 0x9e3779b97f4a7c15U;
    uint32_t slot = (uint32_t)(hash >> 40) & with->mask;
    for (; with->slots[slot]; slot = (slot + 1) & with->mask)
        if (memcmp(&with->keys[with->slots[slot] - 1], &key, sizeof key) == 0)
            return with->slots[slot] - 1;
    with->keys[into->vertex_count] = key;
    into->vertices[into->vertex_count++] = *vertex;
    with->slots[slot] = into->vertex_count;
    return into->vertex_count - 1;
}

static void weld_primitive(context *ctx, welder *with, const scene_primitive *from, uint32_t skin, layer which)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t *welded = TEMP(ctx, uint32_t, from->vertex_count);
    for (uint32_t v = 0; v < from->vertex_count; v++) {
        heed_cancel_at(ctx, v);
        bound_vertex vertex = read_vertex(from, v, with->first_bind[skin], which);
        welded[v] = weld_vertex(ctx, with, &vertex);
    }
    facet_list *facets = &with->into->facets[which];
    for (uint32_t i = 0; i + 2 < from->index_count; i += 3)
        facets->items[facets->count++] =
            (facet){{welded[from->indices[i]], welded[from->indices[i + 1]], welded[from->indices[i + 2]]}};
    scratch_rewind(ctx, mark);
}

/* Runs let one pass of bounds serve every limb, and vertices with as many pulls keep the skinning loop predictable. */
static void sort_into_runs(context *ctx, subject *of)
{
    float *keys = TEMP(ctx, float, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++)
        keys[v] = (float)(((uint32_t)of->vertices[v].layer * SUBJECT_MOST_NODES + subject_lead(of, v)) * 8 +
                          of->vertices[v].pull_count);
    context_heed_cancel(ctx);
    const uint32_t *order = sort_order(ctx, keys, of->vertex_count);
    context_heed_cancel(ctx);
    const bound_vertex *unsorted = of->vertices;
    uint32_t *moved = TEMP(ctx, uint32_t, of->vertex_count);
    LIST(vertex_run) runs = {0};
    of->vertices = NEW(ctx, bound_vertex, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        heed_cancel_at(ctx, v);
        of->vertices[v] = unsorted[order[v]];
        moved[order[v]] = v;
        vertex_run own = {(layer)of->vertices[v].layer, subject_lead(of, v), v, 0};
        if (!v || own.layer != runs.items[runs.count - 1].layer || own.node != runs.items[runs.count - 1].node)
            *PUSH(ctx, runs) = own;
        runs.items[runs.count - 1].count++;
    }
    of->runs = runs.items;
    of->run_count = runs.count;
    context_heed_cancel(ctx);
    for (uint32_t which = 0; which < LAYER_COUNT; which++)
        for (uint32_t f = 0; f < of->facets[which].count; f++)
            for (uint32_t k = 0; k < 3; k++)
                of->facets[which].items[f].corners[k] = moved[of->facets[which].items[f].corners[k]];
}

subject subject_make(context *ctx, const scene *from)
{
    subject made = {.scene = from};
    if (from->node_count > SUBJECT_MOST_NODES)
        fail(ctx, whole_file(&made), "limit.nodes", "the file has over %d nodes; check one creature at a time",
             SUBJECT_MOST_NODES);
    for (uint32_t n = 0; n < from->node_count && !made.has_skin_node; n++)
        made.has_skin_node = text_equal(from->nodes[n].name, "skin") && subject_layer_of(&made, n) != LAYER_COUNT;
    scratch_mark mark = scratch_begin(ctx);
    uint32_t most_vertices = reserve_facets(ctx, &made);
    welder with = {.into = &made, .mask = 1};
    while (with.mask < 2 * most_vertices)
        with.mask = 2 * with.mask + 1;
    with.first_bind = gather_binds(ctx, &made);
    with.keys = TEMP(ctx, weld_key, most_vertices);
    with.slots = TEMP(ctx, uint32_t, with.mask + 1);
    made.vertices = TEMP(ctx, bound_vertex, most_vertices);
    for (uint32_t n = 0; n < from->node_count; n++) {
        layer which = subject_layer_of(&made, n);
        const scene_mesh *shown = which == LAYER_COUNT ? NULL : &from->meshes[from->nodes[n].mesh];
        for (uint32_t p = 0; shown && p < shown->primitive_count; p++)
            if (shown->primitives[p].joints)
                weld_primitive(ctx, &with, &shown->primitives[p], from->nodes[n].skin, which);
    }
    sort_into_runs(ctx, &made);
    scratch_rewind(ctx, mark);
    return made;
}

static uint32_t top_of(uint32_t *above, uint32_t vertex)
{
    while (above[vertex] != vertex) {
        above[vertex] = above[above[vertex]];
        vertex = above[vertex];
    }
    return vertex;
}

uint32_t *subject_parts(context *ctx, const subject *of, layer which, uint32_t *part_count)
{
    const facet_list *facets = &of->facets[which];
    uint32_t *parts = TEMP(ctx, uint32_t, of->vertex_count);
    uint32_t *above = TEMP(ctx, uint32_t, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        above[v] = v;
        parts[v] = NONE;
    }
    for (uint32_t f = 0; f < facets->count; f++) {
        heed_cancel_at(ctx, f);
        uint32_t top = top_of(above, facets->items[f].corners[0]);
        for (uint32_t k = 1; k < 3; k++) {
            uint32_t other = top_of(above, facets->items[f].corners[k]);
            above[other] = top;
        }
    }
    *part_count = 0;
    context_heed_cancel(ctx);
    for (uint32_t f = 0; f < facets->count; f++) {
        uint32_t top = top_of(above, facets->items[f].corners[0]);
        if (parts[top] == NONE)
            parts[top] = (*part_count)++;
        for (uint32_t k = 0; k < 3; k++)
            parts[facets->items[f].corners[k]] = parts[top];
    }
    return parts;
}
