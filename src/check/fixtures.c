/* Pieces and socketed heads: where each is rooted, and whether it stays in the skin and keeps its shape. */
#include "check/study.h"

#include "base/jobs.h"
#include "base/sort.h"
#include "io/asset_io.h"

enum { MOST_PIECES = 20000, PIECES_A_HEED = 16, ALL_FRAMES = (1 << REEL_FRAMES) - 1 };

typedef struct rooting {
    study *of;
    const reel *rest;
} rooting;

static void heed_cancel_at_ray(context *ctx, uint32_t nth)
{
    if (nth % RAYS_A_HEED == RAYS_A_HEED - 1)
        context_heed_cancel(ctx);
}

static void name_pieces(context *ctx, study *of, const uint32_t *parts)
{
    const expectation *expected = of->expected;
    const facet_list *facets = &of->subject.facets[LAYER_PIECES];
    uint64_t described = 0;
    for (uint32_t p = 0; p < expected->piece_count; p++)
        described += expected->pieces[p].triangle_count;
    uint32_t f = 0;
    for (uint32_t p = 0; described == facets->count && p < expected->piece_count; p++) {
        for (uint32_t end = f + expected->pieces[p].triangle_count; f < end; f++) {
            fixture *piece = &of->fixtures[parts[facets->items[f].corners[0]]];
            piece->name = expected->pieces[p].name;
            piece->at = expected->pieces[p].at;
            piece->expected = &expected->pieces[p];
        }
    }
    for (uint32_t p = 0; p < of->piece_count; p++)
        if (!of->fixtures[p].name)
            of->fixtures[p].name = text_format(ctx, "pieces[%u]", p);
}

static void gather_pieces(context *ctx, study *of, const uint32_t *parts)
{
    const subject *from = &of->subject;
    const facet_list *facets = &from->facets[LAYER_PIECES];
    uint32_t *vertex_room = TEMP(ctx, uint32_t, of->piece_count);
    uint32_t *facet_room = TEMP(ctx, uint32_t, of->piece_count);
    for (uint32_t v = 0; v < from->vertex_count; v++)
        if (parts[v] != NONE)
            vertex_room[parts[v]]++;
    for (uint32_t f = 0; f < facets->count; f++)
        facet_room[parts[facets->items[f].corners[0]]]++;
    for (uint32_t p = 0; p < of->piece_count; p++) {
        of->fixtures[p].vertices = NEW(ctx, bound_vertex, vertex_room[p]);
        of->fixtures[p].shape.facets = NEW(ctx, strain_facet, facet_room[p]);
    }
    for (uint32_t v = 0; v < from->vertex_count; v++)
        if (parts[v] != NONE)
            of->fixtures[parts[v]].vertices[of->fixtures[parts[v]].vertex_count++] = from->vertices[v];
    for (uint32_t f = 0; f < facets->count; f++)
        strain_add(of, &of->fixtures[parts[facets->items[f].corners[0]]].shape, &facets->items[f]);
}

/* The head's skin, held to the socket as a game holds it: as a child of that bone. */
static fixture head_on_socket(context *ctx, const study *of, const expected_head *head)
{
    size_t socket = skeleton_find_bone(&of->subject.asset->rig, "HeadSocket");
    if (socket == NONE)
        fail(ctx, head->at, "head.no_socket",
             "the head \"%s\" cannot be tried, for this body has no HeadSocket; give it one, or take the head out",
             head->name);
    subject worn = subject_of_asset(ctx, asset_read(ctx, head->glb, NULL));
    affine unbind = matrix_load(of->subject.asset->inverse_binds + 16 * socket);
    const vec3 *points = study_rest_points(ctx, &worn);
    fixture made = {head->name, head->at, true, .vertices = NEW(ctx, bound_vertex, worn.vertex_count)};
    for (uint32_t v = 0; v < worn.vertex_count; v++)
        if (worn.vertices[v].layer == LAYER_SKIN)
            made.vertices[made.vertex_count++] =
                (bound_vertex){affine_local(&unbind, points[v]), LAYER_SKIN, {{(uint16_t)socket}, {1}}};
    return made;
}

/* A root is the vertices under the skin at half the deepest one's depth or more. */
static void find_root(context *worker, void *data, uint32_t index)
{
    const rooting *all = data;
    const reel *rest = all->rest;
    fixture *mine = &all->of->fixtures[index];
    trail *points = TEMP(worker, trail, mine->vertex_count);
    float *depths = TEMP(worker, float, mine->vertex_count);
    float deepest = 0;
    rest->kernels->skin(rest->matrices, mine->vertices, mine->vertex_count, points);
    mine->position = trail_at(&points[0], 0);
    uint32_t *under = TEMP(worker, uint32_t, mine->vertex_count);
    reel_inside(worker, rest, points, mine->vertex_count, mine->position.x >= 0, under);
    for (uint32_t v = 0; v < mine->vertex_count; v++) {
        heed_cancel_at_ray(worker, v);
        depths[v] = under[v] & 1 ? reel_distance(rest, 0, trail_at(&points[v], 0), deepest * 0.499f) : -1;
        deepest = greater(deepest, depths[v]);
    }
    for (uint32_t v = 0; v < mine->vertex_count; v++) {
        if (depths[v] < deepest / 2)
            continue;
        bound_vertex deep = mine->vertices[v];
        mine->vertices[v] = mine->vertices[mine->root_count];
        mine->vertices[mine->root_count++] = deep;
    }
}

void fixtures_prepare(context *ctx, study *of, const reel *rest)
{
    const uint32_t *parts = subject_parts(ctx, &of->subject, LAYER_PIECES, &of->piece_count);
    if (of->piece_count > MOST_PIECES)
        fail(ctx, (place){of->subject.asset->path, 0, 0}, "limit.pieces",
             "the pieces mesh has over %d separate parts; weld each piece's triangles together", MOST_PIECES);
    of->fixture_count = of->piece_count + of->expected->head_count;
    of->fixtures = NEW(ctx, fixture, of->fixture_count);
    gather_pieces(ctx, of, parts);
    name_pieces(ctx, of, parts);
    for (uint32_t h = 0; h < of->expected->head_count; h++)
        of->fixtures[of->piece_count + h] = head_on_socket(ctx, of, &of->expected->heads[h]);
    jobs_run(ctx, of->fixture_count, find_root, &(rooting){of, rest});
}

static uint32_t lead_of(const fixture *one)
{
    return one->vertices[0].weights.bones[0];
}

/* A ray can slip between two facets by rounding, so it takes two to call a point outside. */
static uint32_t *frames_outside(context *ctx, const reel *posed, const trail *points, uint32_t count, bool leftward)
{
    uint32_t *frames = TEMP(ctx, uint32_t, count);
    reel_inside(ctx, posed, points, count, leftward, frames);
    for (uint32_t v = 0; v < count; v++) {
        heed_cancel_at_ray(ctx, v);
        uint32_t other_way = 0;
        if (frames[v] != ALL_FRAMES)
            posed->kernels->inside(posed, &points[v], 1, !leftward, &other_way);
        frames[v] = ALL_FRAMES ^ (frames[v] | other_way);
    }
    return frames;
}

/* A piece gaps by as much as any vertex of its root comes out. */
static peak piece_gap(context *ctx, const study *of, const shot *seen, uint32_t index, const trail *root)
{
    const fixture *piece = &of->fixtures[index];
    peak worst = {.bone = NONE};
    const uint32_t *outside = frames_outside(ctx, &seen->reel, root, piece->root_count, piece->position.x >= 0);
    for (uint32_t v = 0; v < piece->root_count; v++) {
        heed_cancel_at_ray(ctx, v);
        for (uint32_t lane = 0; outside[v] >> lane; lane++) {
            if (!(outside[v] >> lane & 1))
                continue;
            vec3 point = trail_at(&root[v], lane);
            float gap = reel_distance(&seen->reel, lane, point, worst.value * 0.999f);
            peak_raise(&worst, (peak){gap, seen->frames[lane], lead_of(piece), index, point});
        }
    }
    return worst;
}

/* Head and neck are both closed, so a corner of one may poke through the other and leave no hole. A head gaps by as
 * much as the greater half of its root comes out. */
static peak head_gap(context *ctx, const study *of, const shot *seen, uint32_t index, const trail *root)
{
    const fixture *worn = &of->fixtures[index];
    const uint32_t *outside = frames_outside(ctx, &seen->reel, root, worn->root_count, true);
    float *gaps = TEMP(ctx, float, worn->root_count);
    peak worst = {.bone = NONE};
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        uint32_t out_count = 0;
        for (uint32_t v = 0; v < worn->root_count; v++)
            out_count += outside[v] >> lane & 1;
        if (2 * out_count <= worn->root_count)
            continue;
        context_heed_cancel(ctx);
        for (uint32_t v = 0; v < worn->root_count; v++)
            gaps[v] = outside[v] >> lane & 1 ? reel_distance(&seen->reel, lane, trail_at(&root[v], lane), 0) : 0;
        uint32_t middle = sort_order(ctx, gaps, worn->root_count)[(worn->root_count - 1) / 2];
        peak_raise(&worst,
                   (peak){gaps[middle], seen->frames[lane], lead_of(worn), index, trail_at(&root[middle], lane)});
    }
    return worst;
}

static peak piece_warp(const study *of, const shot *seen, uint32_t index)
{
    const fixture *piece = &of->fixtures[index];
    peak worst = {.bone = NONE};
    strain_range range;
    seen->reel.kernels->strain(seen->reel.points, piece->shape.facets, piece->shape.count, 0, NULL, &range);
    for (uint32_t lane = 0; piece->shape.count && lane < REEL_FRAMES; lane++) {
        float warp = greater(sqrtf(range.most.at[lane]) - 1, 1 - sqrtf(greater(range.least.at[lane], 0)));
        peak_raise(&worst, (peak){100 * warp, seen->frames[lane], lead_of(piece), index,
                                  trail_at(&seen->reel.points[piece->shape.facets[0].corners[0]], lane)});
    }
    return worst;
}

static void measure_gap(context *ctx, const study *of, const shot *seen, uint32_t index, tally *into)
{
    const fixture *one = &of->fixtures[index];
    scratch_mark mark = scratch_begin(ctx);
    if (index % PIECES_A_HEED == 0)
        context_heed_cancel(ctx);
    trail *root = TEMP(ctx, trail, one->root_count);
    seen->reel.kernels->skin(seen->reel.matrices, one->vertices, one->root_count, root);
    if (one->is_head) {
        peak_raise(&into->peaks[MEASURE_HEAD_GAP], head_gap(ctx, of, seen, index, root));
    } else {
        peak gap = piece_gap(ctx, of, seen, index, root);
        peak_raise(&into->peaks[MEASURE_GAP], gap);
        if (gap.value > study_length(of, GAP_MILLIMETRES))
            *PUSH(ctx, into->gapped) = index;
    }
    scratch_rewind(ctx, mark);
}

void fixtures_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    for (uint32_t i = 0; of->is_closed && i < of->fixture_count; i++)
        measure_gap(ctx, of, seen, i, into);
    for (uint32_t p = 0; p < of->piece_count; p++) {
        peak warp = piece_warp(of, seen, p);
        heed_cancel_at_ray(ctx, p);
        peak_raise(&into->peaks[MEASURE_WARP], warp);
        if (warp.value > WARP_PERCENT)
            *PUSH(ctx, into->warped) = p;
    }
}
