#include "check/reel.h"

enum { VERTICES_A_HEED = 8192 };

static trail_matrix *bone_matrices(context *ctx, const subject *of, const sampled_pose poses[REEL_FRAMES])
{
    trail_matrix *matrices = TEMP(ctx, trail_matrix, of->asset->rig.bone_count);
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        for (uint32_t b = 0; b < of->asset->rig.bone_count; b++) {
            affine matrix = poses[lane].skin[b];
            float reach = v3_dot(matrix.x, matrix.x) + v3_dot(matrix.y, matrix.y) + v3_dot(matrix.z, matrix.z) +
                          v3_dot(matrix.origin, matrix.origin);
            if (!(reach < square(SUBJECT_FARTHEST)))
                fail(ctx, (place){of->asset->path, 0, 0}, "limit.distance",
                     "the bone \"%s\" goes over 10,000 km out; export it in metres, at a scale near 1",
                     subject_bone_name(of, b));
            trail_set(&matrices[b].x, lane, matrix.x);
            trail_set(&matrices[b].y, lane, matrix.y);
            trail_set(&matrices[b].z, lane, matrix.z);
            trail_set(&matrices[b].origin, lane, matrix.origin);
        }
    }
    return matrices;
}

reel reel_make(context *ctx, const subject *of, const sampled_pose poses[REEL_FRAMES])
{
    reel made = {.kernels = CHOOSE_KERNEL(ctx, reel_kernels)()};
    made.matrices = bone_matrices(ctx, of, poses);
    made.points = TEMP_UNSET(ctx, trail, of->vertex_count);
    made.run_boxes = TEMP(ctx, trail_box, of->run_count);
    for (uint32_t r = 0; r < of->run_count; r++) {
        const vertex_run *run = &of->runs[r];
        for (uint32_t v = run->first, end = run->first + run->count; v < end;) {
            uint32_t count = lesser_count(end - v, VERTICES_A_HEED - v % VERTICES_A_HEED);
            made.kernels->skin(made.matrices, &of->vertices[v], count, &made.points[v]);
            v += count;
            if (v % VERTICES_A_HEED == 0)
                context_heed_cancel(ctx);
        }
        made.kernels->bound(&made.points[run->first], run->count, &made.run_boxes[r]);
    }
    return made;
}

void reel_fit_tree(context *ctx, reel *to, const facet_tree *tree)
{
    to->tree = tree;
    to->tree_boxes = TEMP_UNSET(ctx, trail_box, tree->node_count);
    to->kernels->fit_tree(to);
    context_heed_cancel(ctx);
}

void reel_inside(context *ctx, const reel *of, const trail *points, uint32_t count, bool leftward, uint32_t *frames)
{
    for (uint32_t first = 0; first < count; first += RAYS_A_HEED) {
        if (first)
            context_heed_cancel(ctx);
        of->kernels->inside(of, points + first, lesser_count(count - first, RAYS_A_HEED), leftward, frames + first);
    }
}
