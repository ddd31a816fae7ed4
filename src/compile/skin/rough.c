/* Marches the grid, and sorts out what does not hang together with the body. */
#include "compile/skin/rough.h"

#include "compile/skin/grid.h"
#include "geom/adjacency.h"

enum { MOST_MARCHES = 5 };
static const float LARGEST_CRUMB = 0.01f; /* of the body's volume */
static const float MORE_REACH = 1.5f;

typedef struct islands {
    const plan *plan;
    rough_skin rough;
    uint32_t *of_vertex; /* an island goes by its lowest vertex */
    float *volumes;      /* below 0 for a bubble */
    uint32_t largest;
    uint32_t *held, *loose; /* for each shape, its vertices on the largest island and on the others */
} islands;

uint32_t *rough_owners(context *ctx, const field *of, const mesh *on)
{
    uint32_t *owners = TEMP(ctx, uint32_t, on->vertex_count);
    scratch_mark mark = scratch_begin(ctx);
    field_sample *samples = TEMP(ctx, field_sample, on->vertex_count);
    field_probe_points(ctx, of, on->positions, on->vertex_count, 0, samples);
    for (uint32_t v = 0; v < on->vertex_count; v++)
        owners[v] = samples[v].owner == NONE ? 0 : samples[v].owner;
    scratch_rewind(ctx, mark);
    return owners;
}

void rough_label_splits(context *ctx, rough_skin *rough, uint32_t before, const uint32_t *sources)
{
    uint32_t *owners = TEMP(ctx, uint32_t, rough->lined.mesh.vertex_count);
    for (uint32_t v = 0; v < rough->lined.mesh.vertex_count; v++)
        owners[v] = rough->owners[v < before ? v : sources[v - before]];
    rough->owners = owners;
}

static _Noreturn void fail_empty(context *ctx, const plan *of)
{
    const shape *largest = of->shapes.all.items;
    for (const shape *each = largest; each < LIST_END(of->shapes.all); each++)
        if (each->carve && (!largest->carve || v3_least(each->radii) > v3_least(largest->radii)))
            largest = each;
    fail(ctx, largest->at, "skin.empty", "\"%s\" leaves nothing of the body; make it smaller, or move it aside",
         largest->name);
}

static islands find_islands(context *ctx, const plan *of, const field *shapes_field, const part *parts)
{
    grid samples = grid_sample(ctx, of, parts);
    islands found = {of, {grid_march(ctx, &samples)}};
    const mesh *m = &found.rough.lined.mesh;
    if (!m->triangle_count)
        fail_empty(ctx, of);
    found.rough.owners = rough_owners(ctx, shapes_field, m);
    found.of_vertex = mesh_parts(ctx, m);
    found.volumes = TEMP(ctx, float, m->vertex_count);
    for (uint32_t t = 0; t < m->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(m, t);
        /* The flow of x through the surface, which is also right for a half that is open at x = 0. */
        found.volumes[found.of_vertex[corners[0]]] +=
            mesh_normal(m, t).x *
            (m->positions[corners[0]].x + m->positions[corners[1]].x + m->positions[corners[2]].x);
    }
    for (uint32_t v = 0; v < m->vertex_count; v++)
        found.largest = found.volumes[v] > found.volumes[found.largest] ? v : found.largest;
    found.held = TEMP(ctx, uint32_t, of->shapes.all.count);
    found.loose = TEMP(ctx, uint32_t, of->shapes.all.count);
    for (uint32_t v = 0; v < m->vertex_count; v++) {
        uint32_t island = found.of_vertex[v];
        found.held[found.rough.owners[v]] += island == found.largest;
        found.loose[found.rough.owners[v]] += island != found.largest && found.volumes[island] > 0;
    }
    return found;
}

/* An island matters if most of some shape is in it. Else it is a crumb that carving or a slot left. */
static bool is_loose(const islands *found, uint32_t shape_index)
{
    return found->loose[shape_index] > 3 && found->loose[shape_index] > 2 * found->held[shape_index];
}

/* A part that leaves its parent far from its socket is cut off by the slot that keeps limbs from webbing.
 * Gives false if no part can have been. */
static bool extend_sockets(context *ctx, const islands *found, part *parts)
{
    const shapes *all = &found->plan->shapes;
    bool *adrift = TEMP(ctx, bool, all->parts.count), any = false;
    for (uint32_t i = 0; i < all->all.count; i++)
        adrift[all->all.items[i].part] |= is_loose(found, i);
    for (uint32_t i = 1; i < all->parts.count; i++) {
        if (adrift[i] && (!parts[i].parent || !adrift[parts[i].parent])) {
            parts[i].reach *= MORE_REACH;
            any = true;
        }
    }
    return any;
}

/* The carving shape that has most of the island's vertices on it, or NULL. */
static const shape *find_carver(const islands *found, uint32_t island)
{
    const mesh *m = &found->rough.lined.mesh;
    const shapes *all = &found->plan->shapes;
    const shape *best = NULL;
    uint32_t most = 0;
    for (const shape *each = all->all.items; each < LIST_END(all->all); each++) {
        vec3 reach = v3_step(v3_scale(each->radii, greater(each->taper, 1)), v3(1, 1, 1), found->plan->cell);
        uint32_t count = 0;
        for (uint32_t v = 0; each->carve && v < m->vertex_count; v++) {
            vec3 at = affine_local(&each->frame, m->positions[v]);
            count += found->of_vertex[v] == island && fabsf(at.x) < reach.x && fabsf(at.z) < reach.z &&
                     at.y > -reach.y && at.y < each->length + reach.y;
        }
        best = count > most ? each : best;
        most = greater_count(most, count);
    }
    return best;
}

static void refuse_carved_apart(context *ctx, const islands *found, uint32_t island)
{
    const shape *carver = find_carver(found, island);
    if (carver)
        fail(ctx, carver->at, "skin.loose", "\"%s\" carves the body apart; make it smaller, or move it aside",
             carver->name);
}

static _Noreturn void fail_loose(context *ctx, const shape *stray)
{
    fail(ctx, stray->at, "skin.loose",
         "\"%s\" touches nothing of the body; move it closer, make it larger, or shrink what carves it off",
         stray->name);
}

static void refuse_islands(context *ctx, const islands *found)
{
    const shapes *all = &found->plan->shapes;
    uint32_t first_held = 0;
    while (!found->held[first_held])
        first_held++;
    /* Shapes are listed from the hips out. If the largest island has only later ones, it is the stray. */
    for (uint32_t i = 0; i < all->all.count; i++)
        if (is_loose(found, i))
            fail_loose(ctx, &all->all.items[greater_count(i, first_held)]);
    bool joined = !all->symmetric;
    for (uint32_t v = 0; v < found->rough.lined.mesh.vertex_count; v++) {
        if (v != found->largest && found->volumes[v] > LARGEST_CRUMB * found->volumes[found->largest])
            refuse_carved_apart(ctx, found, v);
        joined |= found->of_vertex[v] == found->largest && found->rough.lined.lines[v];
    }
    if (joined)
        return;
    refuse_carved_apart(ctx, found, found->largest);
    fail_loose(ctx, &all->all.items[first_held]);
}

static rough_skin keep_largest(context *ctx, const islands *found)
{
    rough_skin kept = found->rough;
    mesh *m = &kept.lined.mesh;
    m->triangle_count = 0;
    for (uint32_t t = 0; t < found->rough.lined.mesh.triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(m, t);
        if (found->of_vertex[corners[0]] == found->largest)
            mesh_add_triangle(m, corners[0], corners[1], corners[2]);
    }
    const uint32_t *old = mesh_compact(ctx, m);
    for (uint32_t v = 0; v < m->vertex_count; v++) {
        kept.lined.lines[v] = kept.lined.lines[old[v]];
        kept.owners[v] = kept.owners[old[v]];
    }
    return kept;
}

rough_skin rough_grow(context *ctx, const plan *of, const field *shapes_field)
{
    part *parts = CLONE(ctx, part, of->shapes.parts.items, of->shapes.parts.count);
    for (uint32_t march = 1;; march++) {
        scratch_mark mark = scratch_begin(ctx);
        islands found = find_islands(ctx, of, shapes_field, parts);
        if (march == MOST_MARCHES || !extend_sockets(ctx, &found, parts)) {
            refuse_islands(ctx, &found);
            return keep_largest(ctx, &found);
        }
        scratch_rewind(ctx, mark);
    }
}
