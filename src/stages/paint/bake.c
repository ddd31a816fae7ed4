#include "stages/paint/bake.h"

#include "base/jobs.h"

#include <string.h>

enum { TRIANGLES_A_JOB = 64, SUBTEXELS = 256, ROWS_A_JOB = 64 };

typedef struct oven {
    const bakery *work;
    const bake_source *source;
    uint8_t *filled; /* for each texel, 1 plus its distance from a chart; 0 while it is empty */
    void (*shade)(const palette *paints, const field *form, texel_run *run, shade_batch *batch);
} oven;

typedef struct tray {
    texel_run run;
    shade_batch batch;
    uint32_t texels[FIELD_BATCH];
} tray;

typedef struct fixed {
    int64_t x, y;
} fixed;

static void empty_tray(const oven *in, tray *from)
{
    uint32_t count = from->batch.field.count;
    for (uint32_t i = count; i < padded_to_lanes(count); i++)
        from->run.second[i] = from->run.third[i] = 0;
    if (count)
        in->shade(in->work->paints, in->work->form, &from->run, &from->batch);
    for (uint32_t map = 0; map < MAPS; map++) {
        for (uint32_t i = 0; i < count; i++) {
            uint8_t *texel = in->work->into->maps[map] + 3 * (size_t)from->texels[i];
            uint32_t packed = (uint32_t)from->run.packed[map][i];
            texel[0] = (uint8_t)packed;
            texel[1] = (uint8_t)(packed >> 8);
            texel[2] = (uint8_t)(packed >> 16);
        }
    }
    from->batch.field.count = 0;
}

static int64_t least_of(int64_t a, int64_t b, int64_t c)
{
    int64_t least = a < b ? a : b;
    return least < c ? least : c;
}

/* Whole numbers, and a rule for texels right on an edge, give each texel to one triangle whichever job comes first. */
static void bake_triangle(const oven *in, tray *with, const fixed at[3])
{
    int64_t side = in->work->into->map_side, step_x[3], step_y[3], start[3], least[3];
    int64_t low_x = least_of(at[0].x, at[1].x, at[2].x), high_x = -least_of(-at[0].x, -at[1].x, -at[2].x);
    int64_t low_y = least_of(at[0].y, at[1].y, at[2].y), high_y = -least_of(-at[0].y, -at[1].y, -at[2].y);
    for (uint32_t k = 0; k < 3; k++) {
        fixed from = at[(k + 1) % 3], to = at[(k + 2) % 3];
        step_x[k] = to.y - from.y;
        step_y[k] = from.x - to.x;
        start[k] = step_x[k] * (SUBTEXELS / 2 - from.x) + step_y[k] * (SUBTEXELS / 2 - from.y);
        least[k] = step_x[k] > 0 || (step_x[k] == 0 && step_y[k] > 0) ? 0 : 1;
    }
    int64_t whole = start[0] + start[1] + start[2];
    float per = whole > 0 ? 1 / (float)whole : 0;
    for (int64_t y = low_y / SUBTEXELS; whole > 0 && y <= high_y / SUBTEXELS && y < side; y++) {
        int64_t x = low_x / SUBTEXELS, weight[3];
        for (uint32_t k = 0; k < 3; k++)
            weight[k] = start[k] + SUBTEXELS * (step_x[k] * x + step_y[k] * y);
        for (bool entered = false; x <= high_x / SUBTEXELS && x < side; x++) {
            if (((weight[0] - least[0]) | (weight[1] - least[1]) | (weight[2] - least[2])) >= 0) {
                uint32_t i = with->batch.field.count++;
                with->texels[i] = (uint32_t)(y * side + x);
                with->run.second[i] = (float)weight[1] * per;
                with->run.third[i] = (float)weight[2] * per;
                in->filled[with->texels[i]] = entered = true;
                if (i + 1 == FIELD_BATCH)
                    empty_tray(in, with);
            } else if (entered) {
                break;
            }
            for (uint32_t k = 0; k < 3; k++)
                weight[k] += SUBTEXELS * step_x[k];
        }
    }
    empty_tray(in, with);
}

static void bake_triangles(context *worker, void *data, uint32_t index)
{
    const oven *in = data;
    const surface *from = in->source->surface;
    tray *with = TEMP(worker, tray, 1);
    float scale = (float)in->work->into->map_side * SUBTEXELS;
    for (uint32_t t = index * TRIANGLES_A_JOB;
         t < lesser_count(from->mesh.triangle_count, (index + 1) * TRIANGLES_A_JOB); t++) {
        fixed at[3];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t v = mesh_triangle(&from->mesh, t)[k];
            at[k] = (fixed){(int64_t)(from->uvs[v].x * scale + 0.5f), (int64_t)(from->uvs[v].y * scale + 0.5f)};
            with->run.positions[k] = from->mesh.positions[v];
            with->run.normals[k] = from->normals[v];
            with->run.tangents[k] = from->tangents[v];
            with->run.traits[k] =
                in->work->traits + (size_t)in->source->origins[v] * (TRAIT_MASKS + in->work->paints->coat_count);
        }
        bake_triangle(in, with, at);
    }
}

static void copy_texel(const look *in, size_t to, size_t from)
{
    for (uint32_t map = 0; map < MAPS; map++)
        memcpy(in->maps[map] + 3 * to, in->maps[map] + 3 * from, 3);
}

/* Along rows, each gap takes its nearer end where that is close. */
static void spread_rows(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const oven *in = data;
    uint32_t side = in->work->into->map_side, reach = chart_padding(side) / 2 + 1;
    for (uint32_t y = index * ROWS_A_JOB; y < (index + 1) * ROWS_A_JOB; y++) {
        size_t line = (size_t)y * side;
        for (uint32_t x = 0; x < side; x++) {
            uint32_t first = x;
            while (x < side && !in->filled[line + x])
                x++;
            for (uint32_t at = first; at < x; at++) {
                uint32_t to_left = first ? at - first + 1 : NONE, to_right = x < side ? x - at : NONE,
                         nearer = lesser_count(to_left, to_right);
                if (nearer == NONE)
                    break;
                copy_texel(in->work->into, line + at, line + (to_left <= to_right ? first - 1 : x));
                in->filled[line + at] = (uint8_t)(1 + lesser_count(nearer, reach + 1));
            }
        }
    }
}

/* Then a texel takes from above or below if a chart is nearer that way. A row with no chart takes the one before. */
static void spread_columns(const oven *in)
{
    uint32_t side = in->work->into->map_side;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t n = 1; n < side; n++) {
            size_t line = (size_t)(pass ? side - 1 - n : n) * side, other = pass ? line + side : line - side;
            for (uint32_t x = 0; x < side; x++) {
                uint8_t own = in->filled[line + x], beside = in->filled[other + x];
                if (beside && (!own || beside + 1 < own)) {
                    copy_texel(in->work->into, line + x, other + x);
                    in->filled[line + x] = (uint8_t)lesser_count(beside + 1U, UINT8_MAX);
                }
            }
        }
    }
}

void bake_skin(context *ctx, const bakery *work)
{
    uint32_t side = work->into->map_side;
    oven in = {work, NULL, TEMP(ctx, uint8_t, (size_t)side * side), CHOOSE_KERNEL(ctx, shade_texels)};
    for (uint32_t i = 0; i < COUNT_OF(work->sources); i++) {
        in.source = &work->sources[i];
        jobs_run(ctx, (in.source->surface->mesh.triangle_count + TRIANGLES_A_JOB - 1) / TRIANGLES_A_JOB, bake_triangles,
                 &in);
    }
    jobs_run(ctx, side / ROWS_A_JOB, spread_rows, &in);
    spread_columns(&in);
}
