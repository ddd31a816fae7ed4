#include "stages/pieces/pieces.h"

#include "base/jobs.h"
#include "pose/skinning.h"
#include "stages/pieces/lathe.h"
#include "stages/pieces/seat.h"

enum { MOST_POSES = 600 };
static const float MOST_SHARE = 0.3f; /* of the budget, before pieces lose sides */

uint32_t pieces_allot(piece_list *list, const body *on, uint32_t budget)
{
    uint32_t triangles = 0;
    for (int step = 10; step > 0; step--) {
        triangles = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            piece *each = &list->items[i];
            float sides = 0.06f * (float)step * sqrtf((float)budget * each->width / on->size);
            each->sides = (uint32_t)(each->profile ? clamp(roundf(sides), step > 4 ? 4 : 3, MOST_SIDES)
                                                   : clamp(roundf(1.5f * sides), 6, MOST_SIDES));
            triangles += lathe_triangle_count(each);
        }
        if ((float)triangles <= MOST_SHARE * (float)budget)
            break;
    }
    return triangles;
}

typedef struct seating {
    piece *pieces;
    piece_run *runs;
    moving_skin moving;
} seating;

static void seat_one(context *worker, void *data, uint32_t index)
{
    const seating *work = data;
    work->runs[index].weights = seat_piece(worker, &work->moving, &work->pieces[index]);
}

static const affine *with_jaws(context *ctx, const body *on, bool wide)
{
    pose opened = pose_make(ctx, on);
    affine *matrices = TEMP(ctx, affine, on->bone_count);
    for (const head *each = on->heads; each < on->heads + on->head_count; each++)
        if (each->jaw != NONE)
            opened.turns[each->jaw] = kinematics_jaw_turn(on, each, wide ? 1 : head_bound_jaw(each));
    skinning_of_pose(on, &opened, matrices);
    return matrices;
}

/* Neighbouring frames differ little, so a long set is sampled; the checks still see every frame. */
static void gather_poses(context *ctx, moving_skin *work, const take *takes, uint32_t take_count)
{
    const body *on = work->on->body;
    uint32_t frames = 0;
    for (uint32_t t = 0; t < take_count; t++)
        frames += takes[t].frame_count;
    uint32_t stride = 2 + frames / MOST_POSES;
    affine *matrices = TEMP(ctx, affine, ((size_t)frames / stride + take_count) * on->bone_count);
    for (uint32_t t = 0; t < take_count; t++)
        for (uint32_t f = (takes[t].frame_count - 1) % stride; f < takes[t].frame_count; f += stride)
            skinning_of_pose(on, &takes[t].frames[f], matrices + (size_t)work->pose_count++ * on->bone_count);
    work->matrices = matrices;
    work->bind = with_jaws(ctx, on, false);
    work->gaping = with_jaws(ctx, on, true);
}

piece_meshes pieces_make(context *ctx, const piece_list *list, const bound_skin *on, const take *takes,
                         uint32_t take_count)
{
    scratch_mark mark = scratch_begin(ctx);
    seating work = {CLONE(ctx, piece, list->items, list->count), NEW(ctx, piece_run, list->count), {on}};
    gather_poses(ctx, &work.moving, takes, take_count);
    jobs_run(ctx, list->count, seat_one, &work);
    size_t vertices = 0, triangles = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        vertices += lathe_vertex_count(&list->items[i]);
        triangles += lathe_triangle_count(&list->items[i]);
    }
    piece_meshes made = {{NEW(ctx, vec3, vertices), NEW(ctx, uint32_t, 3 * triangles)},
                         NEW(ctx, vec3, vertices),
                         NEW(ctx, vec2, vertices),
                         work.runs,
                         list->count};
    for (uint32_t i = 0; i < list->count; i++) {
        const piece *each = &work.pieces[i];
        made.runs[i] = (piece_run){made.mesh.vertex_count, lathe_vertex_count(each), made.mesh.triangle_count,
                                   lathe_triangle_count(each), made.runs[i].weights};
        lathe_add(&made, each);
    }
    scratch_rewind(ctx, mark);
    return made;
}
