#include "compile/paint/bake.h"

#include "base/jobs.h"
#include "compile/paint/gaps.h"

#include <string.h>

enum { TRIANGLES_A_JOB = 64, SUBTEXELS = 256, ROWS_A_JOB = 64 };

typedef struct oven {
    const bake_job *work;
    const surface *source;
    int32_t *forms;     /* with a spare row before and after */
    uint8_t *steepness; /* never 0 in a chart */
    void (*shade)(const palette *paints, const field *form, shade_batch *batch);
    void (*raise)(const int32_t *forms, const uint8_t *steepness, uint32_t side, uint8_t *normals);
} oven;

/* Texels side by side in a row. */
typedef struct span {
    uint32_t first, count;
} span;

typedef struct tray {
    shade_batch batch;
    span spans[FIELD_BATCH];
    uint32_t span_count;
    uint8_t steepness;
} tray;

typedef struct fixed {
    int64_t x, y;
} fixed;

static void empty_tray(const oven *in, tray *from)
{
    shade_batch *batch = &from->batch;
    for (uint32_t i = batch->field.count; i < padded_to_lanes(batch->field.count); i++)
        batch->second[i] = batch->third[i] = 0;
    if (batch->field.count)
        in->shade(in->work->paints, in->work->form, batch);
    uint8_t *const *maps = in->work->into->maps;
    for (uint32_t s = 0, i = 0; s < from->span_count; i += from->spans[s++].count) {
        span each = from->spans[s];
        put_texels(maps[MAP_COLOUR] + 3 * (size_t)each.first, batch->colours + i, each.count);
        put_texels(maps[MAP_OCCLUSION_ROUGHNESS_METAL] + 3 * (size_t)each.first, batch->finishes + i, each.count);
        if (in->work->paints->glows)
            put_texels(maps[MAP_EMISSIVE] + 3 * (size_t)each.first, batch->glows + i, each.count);
        if (in->work->paints->is_clear)
            put_texels(in->work->into->opacity + 3 * (size_t)each.first, batch->opacities + i, each.count);
        memcpy(in->forms + each.first, batch->forms + i, each.count * sizeof *in->forms);
        memset(in->steepness + each.first, from->steepness, each.count);
    }
    batch->field.count = from->span_count = 0;
}

/* `shares` are those of the second and third corners at the first texel, and `steps` what each texel adds. */
static void add_span(const oven *in, tray *to, span whole, vec2 shares, vec2 steps)
{
    for (uint32_t done = 0; done < whole.count;) {
        uint32_t at = to->batch.field.count, count = lesser_count(whole.count - done, FIELD_BATCH - at);
        to->spans[to->span_count++] = (span){whole.first + done, count};
        float *second = to->batch.second + at, *third = to->batch.third + at;
        for (uint32_t i = 0; i < count; i += SPAN_STEP, second += SPAN_STEP, third += SPAN_STEP) {
            for (int32_t k = 0; k < SPAN_STEP; k++)
                second[k] = shares.x + (float)((int32_t)(done + i) + k) * steps.x;
            for (int32_t k = 0; k < SPAN_STEP; k++)
                third[k] = shares.y + (float)((int32_t)(done + i) + k) * steps.y;
        }
        done += count;
        to->batch.field.count += count;
        if (to->batch.field.count == FIELD_BATCH)
            empty_tray(in, to);
    }
}

static int64_t least_of(int64_t a, int64_t b, int64_t c)
{
    int64_t least = a < b ? a : b;
    return least < c ? least : c;
}

/* Narrows a row to the texels at which `slack + step * x` is not negative. */
static void clip_row(int64_t slack, int64_t step, int64_t *first, int64_t *last)
{
    if (step > 0 && slack + step * *first < 0)
        *first = (step - 1 - slack) / step;
    else if (step <= 0 && slack + step * *last < 0)
        *last = slack < 0 ? -1 : slack / -step;
}

/* Whole numbers, and a rule for texels right on an edge, give each texel to one triangle whichever job comes first. */
static void bake_triangle(const oven *in, tray *with, const fixed at[3])
{
    int64_t side = in->work->into->map_side, step_x[3], step_y[3], start[3], least[3];
    int64_t low_y = least_of(at[0].y, at[1].y, at[2].y), high_y = -least_of(-at[0].y, -at[1].y, -at[2].y);
    for (uint32_t k = 0; k < 3; k++) {
        fixed from = at[(k + 1) % 3], to = at[(k + 2) % 3];
        step_x[k] = to.y - from.y;
        step_y[k] = from.x - to.x;
        start[k] = step_x[k] * (SUBTEXELS / 2 - from.x) + step_y[k] * (SUBTEXELS / 2 - from.y);
        least[k] = step_x[k] > 0 || (step_x[k] == 0 && step_y[k] > 0) ? 0 : 1;
    }
    int64_t whole = start[0] + start[1] + start[2];
    if (whole <= 0)
        return;
    const vec3 *corners = with->batch.positions;
    float per = 1 / (float)whole;
    with->batch.pitch = SUBTEXELS * sqrtf(v3_length(triangle_normal(corners[0], corners[1], corners[2])) * per) + 1e-9f;
    with->steepness =
        (uint8_t)clamp(STEEPNESS_STEPS * sqrtf(in->work->paints->relief / with->batch.pitch) + 0.5f, 1, UINT8_MAX);
    vec2 steps = {(float)(SUBTEXELS * step_x[1]) * per, (float)(SUBTEXELS * step_x[2]) * per};
    for (int64_t y = low_y / SUBTEXELS; y <= high_y / SUBTEXELS && y < side; y++) {
        int64_t first = 0, last = side - 1, weight[3];
        for (uint32_t k = 0; k < 3; k++) {
            weight[k] = start[k] + SUBTEXELS * step_y[k] * y;
            if (first <= last)
                clip_row(weight[k] - least[k], SUBTEXELS * step_x[k], &first, &last);
        }
        if (first <= last)
            add_span(in, with, (span){(uint32_t)(y * side + first), (uint32_t)(last - first + 1)},
                     (vec2){(float)(weight[1] + SUBTEXELS * step_x[1] * first) * per,
                            (float)(weight[2] + SUBTEXELS * step_x[2] * first) * per},
                     steps);
    }
    empty_tray(in, with);
}

static void bake_triangles(context *worker, void *data, uint32_t index)
{
    const oven *in = data;
    const surface *from = in->source;
    tray *with = TEMP(worker, tray, 1);
    float scale = (float)in->work->into->map_side * SUBTEXELS;
    for (uint32_t t = index * TRIANGLES_A_JOB;
         t < lesser_count(from->mesh.triangle_count, (index + 1) * TRIANGLES_A_JOB); t++) {
        fixed at[3];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t v = mesh_triangle(&from->mesh, t)[k];
            at[k] = (fixed){(int64_t)(from->uvs[v].x * scale + 0.5f), (int64_t)(from->uvs[v].y * scale + 0.5f)};
            with->batch.positions[k] = from->mesh.positions[v];
            with->batch.normals[k] = from->normals[v];
            with->batch.tangents[k] = from->tangents[v];
            with->batch.traits[k] = &in->work->traits[in->source->origins[v]];
        }
        context_heed_cancel(worker);
        bake_triangle(in, with, at);
    }
}

static void finish_rows(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const oven *in = data;
    uint32_t side = in->work->into->map_side;
    for (uint32_t y = index * ROWS_A_JOB; y < (index + 1) * ROWS_A_JOB; y++) {
        size_t line = (size_t)y * side;
        in->raise(in->forms + line, in->steepness + line, side, in->work->into->maps[MAP_NORMAL] + 3 * line);
        gaps_fill_row(in->work->into, in->steepness, y);
    }
}

void bake_skin(context *ctx, const bake_job *work)
{
    uint32_t side = work->into->map_side;
    size_t texels = (size_t)side * side;
    oven in = {work, .shade = CHOOSE_KERNEL(ctx, shade_texels), .raise = CHOOSE_KERNEL(ctx, shade_relief)};
    in.forms = TEMP(ctx, int32_t, texels + 2 * (size_t)side) + side;
    in.steepness = TEMP(ctx, uint8_t, texels);
    for (uint32_t i = 0; i < COUNT_OF(work->sources); i++) {
        in.source = work->sources[i];
        jobs_run(ctx, (in.source->mesh.triangle_count + TRIANGLES_A_JOB - 1) / TRIANGLES_A_JOB, bake_triangles, &in);
    }
    jobs_run(ctx, side / ROWS_A_JOB, finish_rows, &in);
    gaps_fill_columns(ctx, work->into, in.steepness);
}
