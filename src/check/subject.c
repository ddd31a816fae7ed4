#include "check/subject.h"

#include "base/sort.h"
#include "base/text.h"

/* Vertices merge only if place and weights both agree, so a seam whose sides are weighted differently stays open. */
typedef struct weld_key {
    int64_t cell[3];
    uint32_t layer;
    uint32_t pulls[5]; /* bone and thousandths, in rising order; the fifth only fills the padding */
} weld_key;

typedef struct welder {
    subject *into;
    weld_key *keys;
    uint32_t *slots; /* a vertex plus one */
    uint32_t mask;
} welder;

static place whole_file(const subject *of)
{
    return (place){of->asset->path, 0, 0};
}

const char *subject_bone_name(const subject *of, uint32_t bone)
{
    return bone == NONE ? NULL : of->asset->rig.bones[bone].name;
}

bool subject_is_named(const subject *of, uint32_t bone, const char *const *words)
{
    while (*words && !text_mentions(of->asset->rig.bones[bone].name, *words))
        words++;
    return *words;
}

bool subject_is_foot(const asset *of, uint32_t bone)
{
    const struct bone *own = &of->rig.bones[bone];
    return of->is_own_mesh ? own->kind == BONE_END && of->rig.limbs[own->limb].role == SINEW_LEG
                           : text_ends_with(own->name, "Foot");
}

layer subject_layer_of(const subject *of, const asset_mesh *mesh)
{
    if (!mesh->skinned || (of->has_skin_mesh && !of->asset->is_own_mesh && text_equal(mesh->name, "fur")))
        return LAYER_COUNT;
    if (of->asset->is_own_mesh)
        return LAYER_SKIN;
    if (text_equal(mesh->name, "pieces"))
        return LAYER_PIECES;
    if (of->has_skin_mesh && text_equal(mesh->name, "gear"))
        return LAYER_GEAR;
    if (!of->has_skin_mesh || text_equal(mesh->name, "skin"))
        return LAYER_SKIN;
    if (text_equal(mesh->name, "eyelids"))
        return LAYER_LIDS;
    return text_starts_with(mesh->name, "tongue") ? LAYER_TONGUE : LAYER_MEMBRANE;
}

/* Makes room for the facets, and gives the most vertices that there can be. */
static uint32_t reserve_facets(context *ctx, subject *to)
{
    uint64_t counts[LAYER_COUNT + 1] = {0}, vertices = 0, triangles = 0;
    for (uint32_t m = 0; m < to->asset->meshes.count; m++) {
        const asset_mesh *each = &to->asset->meshes.items[m];
        counts[subject_layer_of(to, each)] += each->triangle_count;
        triangles += each->skinned ? each->triangle_count : 0;
        vertices += each->skinned ? each->vertex_count : 0;
    }
    if (triangles > SUBJECT_MOST_TRIANGLES || vertices > (uint64_t)3 * SUBJECT_MOST_TRIANGLES)
        fail(ctx, whole_file(to), "limit.triangles",
             "the skinned meshes have over %d triangles; check a lighter version", SUBJECT_MOST_TRIANGLES);
    if (!counts[LAYER_SKIN])
        fail(ctx, whole_file(to), "check.no_skin",
             "there is no skinned mesh to check; export the mesh with its skeleton and weights");
    for (uint32_t which = 0; which < LAYER_COUNT; which++)
        to->facets[which].items = NEW(ctx, facet, counts[which]);
    return (uint32_t)vertices;
}

static uint32_t pull_count(const bound_vertex *of)
{
    uint32_t count = 1;
    while (count < 4 && of->weights.shares[count] > 0)
        count++;
    return count;
}

static weld_key key_of(const bound_vertex *vertex)
{
    weld_key key = {.layer = vertex->layer};
    for (uint32_t axis = 0; axis < 3; axis++) /* cells of 0.01 mm, counted from far enough down to stay positive */
        key.cell[axis] = (int64_t)((double)v3_at(vertex->position, axis) * 1e5 + 2e12 + 0.5);
    for (uint32_t k = 0; k < pull_count(vertex); k++) {
        uint32_t pull =
            (uint32_t)vertex->weights.bones[k] << 12 | (uint32_t)(lesser(vertex->weights.shares[k], 4) * 1000 + 0.5f);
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
    weld_key key = key_of(vertex);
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

static void weld_mesh(context *ctx, welder *with, const asset_mesh *from, layer which)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t *welded = TEMP(ctx, uint32_t, from->vertex_count);
    for (uint32_t v = 0; v < from->vertex_count; v++) {
        context_heed_cancel_at(ctx, v);
        welded[v] = weld_vertex(ctx, with, &(bound_vertex){from->positions[v], which, from->weights[v]});
    }
    facet_list *facets = &with->into->facets[which];
    for (uint32_t i = 0; i < 3 * from->triangle_count; i += 3)
        facets->items[facets->count++] =
            (facet){{welded[from->indices[i]], welded[from->indices[i + 1]], welded[from->indices[i + 2]]}};
    scratch_rewind(ctx, mark);
}

/* Runs let one pass of bounds serve every limb, and vertices with as many pulls keep the skinning loop predictable. */
static void sort_into_runs(context *ctx, subject *of)
{
    float *keys = TEMP(ctx, float, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++)
        keys[v] = (float)(((uint32_t)of->vertices[v].layer * of->asset->rig.bone_count + subject_lead(of, v)) * 8 +
                          pull_count(&of->vertices[v]));
    context_heed_cancel(ctx);
    const uint32_t *order = sort_order(ctx, keys, of->vertex_count);
    context_heed_cancel(ctx);
    const bound_vertex *unsorted = of->vertices;
    uint32_t *moved = TEMP(ctx, uint32_t, of->vertex_count);
    LIST(vertex_run) runs = {0};
    of->vertices = NEW(ctx, bound_vertex, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        context_heed_cancel_at(ctx, v);
        of->vertices[v] = unsorted[order[v]];
        moved[order[v]] = v;
        vertex_run own = {(layer)of->vertices[v].layer, subject_lead(of, v), v, 0};
        if (!v || own.layer != runs.items[runs.count - 1].layer || own.bone != runs.items[runs.count - 1].bone)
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

subject subject_of_asset(context *ctx, const asset *from)
{
    subject made = {.asset = from};
    if (from->joint_count > SUBJECT_MOST_JOINTS)
        fail(ctx, whole_file(&made), "limit.bones",
             "the skins have over %d joints in all; check one creature at a time", SUBJECT_MOST_JOINTS);
    for (uint32_t m = 0; m < from->meshes.count; m++)
        made.has_skin_mesh |= from->meshes.items[m].skinned && text_equal(from->meshes.items[m].name, "skin");
    scratch_mark mark = scratch_begin(ctx);
    uint32_t most_vertices = reserve_facets(ctx, &made);
    welder with = {.into = &made, .mask = 1};
    while (with.mask < 2 * most_vertices)
        with.mask = 2 * with.mask + 1;
    with.keys = TEMP(ctx, weld_key, most_vertices);
    with.slots = TEMP(ctx, uint32_t, with.mask + 1);
    made.vertices = TEMP(ctx, bound_vertex, most_vertices);
    for (uint32_t m = 0; m < from->meshes.count; m++)
        if (subject_layer_of(&made, &from->meshes.items[m]) != LAYER_COUNT)
            weld_mesh(ctx, &with, &from->meshes.items[m], subject_layer_of(&made, &from->meshes.items[m]));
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
        context_heed_cancel_at(ctx, f);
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
