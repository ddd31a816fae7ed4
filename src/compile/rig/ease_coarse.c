/* Weight travels one edge a round, so a fine skin would need as many more rounds as it has more triangles. It takes
 * the broad strokes from a coarser one instead. */
#include "compile/rig/easing.h"
#include "geom/coarsen.h"

enum { MOST_TRIANGLES_AT_ONCE = 14000 };
static const float COARSE_MARGIN = 0.1f; /* of stretch, left for what the finer skin adds */
static const float MOST_SHRINKING = 100; /* times, so that no bone is lost from a vertex at one stroke */

/* Its two sides are not coarsened alike, so it is not symmetric. */
static skin coarse_skin(context *ctx, const skin *fine, const coarse_mesh *from)
{
    skin made = {from->mesh, TEMP(ctx, skin_mark, from->mesh.vertex_count), .anchors = fine->anchors};
    for (uint32_t v = 0; v < from->mesh.vertex_count; v++)
        made.marks[v] = fine->marks[from->vertex_sources[v]];
    for (uint32_t t = 0; t < from->mesh.triangle_count; t++) {
        made.closed_triangles += from->triangle_sources[t] < fine->closed_triangles;
        made.membrane_triangles += from->triangle_sources[t] >= fine->mesh.triangle_count - fine->membrane_triangles;
    }
    return made;
}

/* Gives the vertex the mean of what easing did to the stand-ins within two edges of it. */
static void follow_coarse(const easing *work, const uint32_t *stand_ins, const weights *before, const weights *after,
                          uint32_t v)
{
    const body *of = work->body;
    uint32_t first = work->around.starts[v], end = work->around.starts[v + 1], owner = easing_owner(work, v);
    float changes[MOST_BONES] = {0}, shares[MOST_BONES] = {0};
    bool changed = false;
    for (uint32_t i = first; i < end; i++) {
        uint32_t next = adjacency_neighbour(&work->around, &work->skin->mesh, i);
        const uint32_t *span = work->around.starts + next;
        for (uint32_t k = span[0]; k < span[1]; k++) {
            uint32_t near = stand_ins[adjacency_neighbour(&work->around, &work->skin->mesh, k)];
            if (after[near].shares[0] == before[near].shares[0])
                continue;
            changed = true;
            add_shares(changes, &after[near], 1 / (float)((end - first) * (span[1] - span[0])));
            add_shares(changes, &before[near], -1 / (float)((end - first) * (span[1] - span[0])));
        }
    }
    if (!changed || easing_is_pinned(work, v))
        return;
    add_shares(shares, &work->weights[v], 1);
    for (uint32_t b = 0; b < of->bone_count; b++)
        if (shares[b] > 0 || (changes[b] > 0 && easing_may_hold(of, owner, b, work->skin->mesh.positions[v])))
            shares[b] = greater(shares[b] + changes[b], shares[b] / MOST_SHRINKING);
    work->weights[v] = weights_from_shares(shares, of->bone_count);
    easing_copy_to_twin(work, v);
}

bool easing_start_from_coarser(context *ctx, const easing *work)
{
    const mesh *fine = &work->skin->mesh;
    if (fine->triangle_count <= MOST_TRIANGLES_AT_ONCE)
        return false;
    scratch_mark mark = scratch_begin(ctx);
    const coarse_mesh coarse = coarsen(ctx, fine, &work->around);
    const skin rough = coarse_skin(ctx, work->skin, &coarse);
    weights *before = TEMP(ctx, weights, coarse.mesh.vertex_count);
    for (uint32_t v = 0; v < coarse.mesh.vertex_count; v++)
        before[v] = work->weights[coarse.vertex_sources[v]];
    const weights *after = easing_run(ctx, work->body, &rough, before, work->bones, COARSE_MARGIN);
    for (uint32_t v = 0; v < fine->vertex_count; v++) {
        context_heed_cancel_at(ctx, v);
        if (!easing_is_copy(work, v))
            follow_coarse(work, coarse.stand_ins, before, after, v);
    }
    scratch_rewind(ctx, mark);
    return true;
}
