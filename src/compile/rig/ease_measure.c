/* Measures stretch in the poses of the range, on all threads where there is enough of it. */
#include "base/jobs.h"
#include "compile/rig/easing.h"

enum { ITEMS_A_JOB = 1024 };

typedef struct item_job {
    const easing *work;
    void (*each)(const easing *work, uint32_t item);
    const uint32_t *items;
    uint32_t count;
} item_job;

static void run_items(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const item_job *all = data;
    for (uint32_t n = index * ITEMS_A_JOB; n < lesser_count(all->count, (index + 1) * ITEMS_A_JOB); n++)
        all->each(all->work, all->items[n]);
}

void easing_each(context *ctx, const easing *work, void (*each)(const easing *work, uint32_t item),
                 const uint32_t *items, uint32_t count)
{
    item_job all = {work, each, items, count};
    jobs_run(ctx, (all.count + ITEMS_A_JOB - 1) / ITEMS_A_JOB, run_items, &all);
}

static void pose_vertex(const easing *work, uint32_t v)
{
    work->skin_point(work->bones, &work->weights[v], work->skin->mesh.positions[v], &work->posed[v]);
}

static void measure_triangle(const easing *work, uint32_t t)
{
    float squares[STRAIN_POSES];
    const uint32_t *corners = mesh_triangle(&work->skin->mesh, t);
    const vec3 *points = work->skin->mesh.positions;
    work->stretches[t] = sqrtf(work->stretch(
        (const vec3[]){points[corners[0]], points[corners[1]], points[corners[2]]},
        (const point_poses *const[]){&work->posed[corners[0]], &work->posed[corners[1]], &work->posed[corners[2]]},
        squares));
}

void easing_measure(context *ctx, const easing *work, const uint32_t *listed, uint32_t count)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t *unposed = TEMP_UNSET(ctx, uint32_t, 3 * (size_t)count), unposed_count = 0;
    for (uint32_t n = 0; n < count; n++) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t v = unposed[unposed_count] = mesh_triangle(&work->skin->mesh, listed[n])[k];
            unposed_count += !work->is_posed[v];
            work->is_posed[v] = true;
        }
    }
    easing_each(ctx, work, pose_vertex, unposed, unposed_count);
    easing_each(ctx, work, measure_triangle, listed, count);
    scratch_rewind(ctx, mark);
}
