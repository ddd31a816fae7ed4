/* Whose flesh each vertex of a bare mesh is: that of the bone whose own thickness reaches it first through the solid.
 * So an arm does not claim the flank beside it, and a thin leg does not claim the belly over it. */
#include "compile/import/parts.h"
#include "geom/adjacency.h"
#include "geom/solid.h"

#include <string.h>

enum { CELLS = 700000, JAW_ROUNDS = 3 };
/* A limb's first bone starts inside the trunk, whose depth is not its own. It counts from this share of its length,
 * and is no thicker than this times its far end. */
static const float LIMB_FROM = 0.2f, THICKEST_ROOT = 1.35f;
static const float HEAD_START = 0.85f; /* of a bone's depth; a whole one would let a thick bone reach round a thin */
static const float ISLAND = 0.3f;      /* of its limb's largest patch in the same part: a smaller one is a leak */
static const float CHEEK = 0.3f;       /* of the jaw's length, over which the skin before its hinge starts to follow */

typedef struct claims {
    solid solid;
    float *costs;
    uint8_t *owners;             /* ROOT_BONE where no bone has got to */
    uint32_t *queue, head, tail; /* a ring */
    bool *queued;
    float depths[MOST_BONES];
} claims;

static void claim(claims *of, uint32_t cell, float cost, uint32_t owner)
{
    if (!of->solid.inside[cell] || (of->owners[cell] && cost >= of->costs[cell]))
        return;
    of->costs[cell] = cost;
    of->owners[cell] = (uint8_t)owner;
    if (!of->queued[cell])
        of->queue[of->tail++ % solid_cell_count(&of->solid)] = cell;
    of->queued[cell] = true;
}

static void claim_bone(const framework *in, claims *of, uint32_t b)
{
    const bone *own = &in->body->bones[b];
    const segment core = in->cores[b];
    const bool is_root = own->limb != NONE && in->body->limbs[own->limb].first == b &&
                         (in->body->limbs[own->limb].role != SINEW_TAIL || in->body->limbs[own->limb].side != 0);
    const float most =
        is_root ? THICKEST_ROOT * greater(of->solid.depth[solid_cell_at(&of->solid, core.to)], of->solid.cell) : FAR;
    const uint32_t steps = (uint32_t)lesser(2 * v3_distance(core.from, core.to) / of->solid.cell, 4096) + 2;
    for (uint32_t i = 0; i < steps; i++) {
        float share = mix(is_root || own->kind == BONE_JAW ? LIMB_FROM : 0, 1, ((float)i + 0.5f) / (float)steps);
        uint32_t cell = solid_cell_at(&of->solid, v3_mix(core.from, core.to, share));
        float depth = lesser(of->solid.depth[cell], most);
        of->depths[b] += depth / (float)steps;
        claim(of, cell, -HEAD_START * depth, b);
    }
}

static void spread_claims(context *ctx, claims *of)
{
    const solid_steps steps = solid_neighbours(&of->solid);
    for (; of->head != of->tail; of->head++) {
        context_heed_cancel_at(ctx, of->head);
        const uint32_t cell = of->queue[of->head % solid_cell_count(&of->solid)];
        of->queued[cell] = false;
        for (uint32_t k = 0; k < COUNT_OF(steps.offsets); k++)
            claim(of, cell + steps.offsets[k], of->costs[cell] + steps.lengths[k] * of->solid.cell, of->owners[cell]);
    }
}

static uint32_t nearest_through_air(const framework *in, const claims *of, vec3 point)
{
    uint32_t nearest = HIPS_BONE;
    float least = FAR;
    for (uint32_t b = HIPS_BONE; b < in->body->bone_count; b++) {
        float apart = segment_distance(in->cores[b], point) - of->depths[b];
        if (in->body->bones[b].kind != BONE_GIRDLE && apart < least) {
            least = apart;
            nearest = b;
        }
    }
    return nearest;
}

/* Where two limbs touch, the cell under a vertex is its own limb's. */
static uint32_t owner_of_vertex(const framework *in, const claims *of, const solid_steps *steps, vec3 point,
                                vec3 normal)
{
    const vec3 under = v3_step(point, normal, -of->solid.cell / 2);
    const uint32_t middle = solid_cell_at(&of->solid, point);
    uint32_t owner = ROOT_BONE;
    float least = FAR;
    for (uint32_t k = 0; k <= COUNT_OF(steps->offsets); k++) {
        const uint32_t cell = middle + (k ? steps->offsets[k - 1] : 0);
        if (cell >= solid_cell_count(&of->solid) || !of->owners[cell])
            continue;
        float apart = v3_distance(solid_centre(&of->solid, cell), under);
        owner = apart < least ? of->owners[cell] : owner;
        least = lesser(least, apart);
    }
    return owner ? owner : nearest_through_air(in, of, point);
}

/* A bone that is placed outside a thin limb claims nothing through the solid, and a foot with no skin cannot stand. */
static uint32_t owner_or_stray_bone(const framework *in, const claims *of, uint32_t owner, vec3 point)
{
    const uint32_t l = in->body->bones[owner].limb;
    for (uint32_t b = HIPS_BONE; l != NONE && b < in->body->bone_count; b++)
        if (in->body->bones[b].limb == l && in->body->bones[b].kind != BONE_GIRDLE &&
            of->depths[b] < of->solid.cell / 2 &&
            segment_distance(in->cores[b], point) < segment_distance(in->cores[owner], point))
            owner = b;
    return owner;
}

/* All of the trunk is one, and so is each limb and each jaw. */
static uint32_t region_of(const body *of, uint32_t b)
{
    return of->bones[b].limb != NONE       ? of->limbs[of->bones[b].limb].first
           : of->bones[b].kind == BONE_JAW ? b
                                           : HIPS_BONE;
}

/* For each vertex, the lowest of those that it can reach without leaving its region. */
static const uint32_t *find_patches(const framework *in)
{
    const skin *on = &in->mesh->skin;
    mesh within = {on->mesh.positions, TEMP(in->ctx, uint32_t, 9 * (size_t)on->mesh.triangle_count),
                   on->mesh.vertex_count};
    for (uint32_t c = 0; c < 3 * on->mesh.triangle_count; c++) {
        uint32_t a = on->mesh.corners[c], b = on->mesh.corners[corner_after(c)];
        if (region_of(in->body, on->marks[a].bone) == region_of(in->body, on->marks[b].bone))
            mesh_add_triangle(&within, a, b, b);
    }
    return mesh_parts(in->ctx, &within);
}

static void fill_from_neighbours(context *ctx, skin *on, const adjacency *around, bool *is_stray)
{
    uint32_t *queue = TEMP(ctx, uint32_t, on->mesh.vertex_count), count = 0;
    for (uint32_t v = 0; v < on->mesh.vertex_count; v++)
        if (!is_stray[v])
            queue[count++] = v;
    for (uint32_t n = 0; n < count; n++) {
        for (uint32_t i = around->starts[queue[n]]; i < around->starts[queue[n] + 1]; i++) {
            uint32_t next = adjacency_neighbour(around, &on->mesh, i);
            if (!is_stray[next])
                continue;
            is_stray[next] = false;
            on->marks[next].bone = on->marks[queue[n]].bone;
            queue[count++] = next;
        }
    }
}

static void mend_leaks(const framework *in, const adjacency *around)
{
    skin *on = &in->mesh->skin;
    const uint32_t count = on->mesh.vertex_count, *patches = find_patches(in), *parts = mesh_parts(in->ctx, &on->mesh);
    float *areas = TEMP(in->ctx, float, count);
    uint32_t largest[MOST_BONES] = {0}; /* for each region, a patch plus one */
    for (uint32_t c = 0; c < 3 * on->mesh.triangle_count; c++)
        areas[patches[on->mesh.corners[c]]] += v3_length(mesh_normal(&on->mesh, c / 3));
    for (uint32_t v = 0; v < count; v++) {
        uint32_t *best = &largest[region_of(in->body, on->marks[v].bone)];
        *best = !*best || areas[patches[v]] > areas[*best - 1] ? patches[v] + 1 : *best;
    }
    bool *is_stray = TEMP(in->ctx, bool, count);
    for (uint32_t v = 0; v < count; v++) {
        const uint32_t best = largest[region_of(in->body, on->marks[v].bone)] - 1;
        is_stray[v] = areas[patches[v]] < (parts[v] == parts[best] ? ISLAND : square(ISLAND) * ISLAND) * areas[best];
    }
    fill_from_neighbours(in->ctx, on, around, is_stray);
}

/* A jaw takes a share of what its head holds. Lips meet only at their corners, so blurring that keeps them apart. */
static void share_with_jaw(const framework *in, const adjacency *around, uint32_t h)
{
    skin *on = &in->mesh->skin;
    const head *owner = &in->body->heads[h];
    const bone *jaw = &in->body->bones[owner->jaw];
    float *shares = TEMP(in->ctx, float, on->mesh.vertex_count), *blurred = TEMP(in->ctx, float, on->mesh.vertex_count);
    for (uint32_t v = 0; v < on->mesh.vertex_count; v++)
        shares[v] = (float)(on->marks[v].bone == owner->jaw);
    for (uint32_t round = 0; round < JAW_ROUNDS; round++) {
        for (uint32_t v = 0; v < on->mesh.vertex_count; v++) {
            float sum = shares[v];
            for (uint32_t i = around->starts[v]; i < around->starts[v + 1]; i++)
                sum += shares[adjacency_neighbour(around, &on->mesh, i)];
            blurred[v] = sum / (float)(1 + around->starts[v + 1] - around->starts[v]);
        }
        memcpy(shares, blurred, on->mesh.vertex_count * sizeof *shares);
    }
    for (uint32_t v = 0; v < on->mesh.vertex_count; v++) {
        float ahead = v3_dot(v3_sub(on->mesh.positions[v], jaw->start), jaw->frame.y) / bone_length(jaw);
        if (on->marks[v].bone == owner->jaw || (shares[v] > 0 && on->marks[v].bone == owner->bone))
            on->marks[v] = (skin_mark){owner->bone, .head = h, .jaw = shares[v] * smoothstep(-CHEEK, CHEEK, ahead)};
    }
}

void labels_find(framework *in)
{
    context *ctx = in->ctx;
    skin *on = &in->mesh->skin;
    scratch_mark mark = scratch_begin(ctx);
    claims *work = TEMP(ctx, claims, 1);
    work->solid =
        solid_make(ctx, &on->mesh, solid_cell_for(bounds_of(on->mesh.positions, on->mesh.vertex_count), CELLS));
    const uint32_t cells = solid_cell_count(&work->solid);
    work->costs = TEMP_UNSET(ctx, float, cells);
    work->owners = TEMP(ctx, uint8_t, cells);
    work->queue = TEMP_UNSET(ctx, uint32_t, cells);
    work->queued = TEMP(ctx, bool, cells);
    for (uint32_t b = HIPS_BONE; b < in->body->bone_count; b++)
        if (in->body->bones[b].kind != BONE_GIRDLE)
            claim_bone(in, work, b);
    spread_claims(ctx, work);
    vec3 *normals = TEMP(ctx, vec3, on->mesh.vertex_count);
    mesh_vertex_normals(&on->mesh, normals);
    const solid_steps steps = solid_neighbours(&work->solid);
    for (uint32_t v = 0; v < on->mesh.vertex_count; v++) {
        context_heed_cancel_at(ctx, v);
        const uint32_t owner = owner_of_vertex(in, work, &steps, on->mesh.positions[v], normals[v]);
        on->marks[v] = (skin_mark){owner_or_stray_bone(in, work, owner, on->mesh.positions[v]), .head = NONE};
    }
    const adjacency around = adjacency_build(ctx, &on->mesh);
    mend_leaks(in, &around);
    for (uint32_t h = 0; h < in->body->head_count; h++)
        if (in->body->heads[h].jaw != NONE)
            share_with_jaw(in, &around, h);
    scratch_rewind(ctx, mark);
}
