#include "geom/atlas.h"

#include "base/jobs.h"
#include "geom/atlas_parts.h"

enum { MOST_CHART_TRIANGLES = 4000, FEW_TRIANGLES = 40, SMOOTHING_PASSES = 3 };
static const float LEAST_FLATNESS = 0.5f;      /* length of the mean normal: 0 for a tube, 0.64 for half of one */
static const float MOST_AREA_SHARE = 0.11f;    /* larger charts pack badly */
static const float MOST_HOLLOW_SHARE = 0.025f; /* of the mesh's area: what a chart's hull may hold besides the chart */
/* Less for a spindly chart, whose hollow is over this share of its own area: a cut across it is short. */
static const float SPINDLY = 0.45f, MOST_SPINDLY_HOLLOW_SHARE = 0.003f;
static const float MOST_LENGTH = 0.75f; /* of a chart, in sides of a square with the whole mesh's area */
static const float LEAST_EDGE = 0.03f, LEAST_HEIGHT = 0.05f; /* in mean edges; in the triangle's longest edge */
static const float LEAST_DENSITY = 1.0f / 32;                /* of the greatest */

typedef LIST(atlas_chart) chart_list;

typedef struct unwrapping {
    const atlas_input *input;
    vec3 *positions; /* in mean edges */
    atlas_face *faces;
    float area;
    atlas_patches parts;
    chart_list *charts; /* for each part */
} unwrapping;

/* Working in mean edges makes every threshold independent of the mesh's size. */
static vec3 *scaled_positions(context *ctx, const atlas_input *input)
{
    double sum = 0;
    for (const uint32_t *own = input->corners; own < input->corners + (size_t)3 * input->triangle_count; own += 3)
        sum += v3_distance(input->positions[own[0]], input->positions[own[1]]);
    float scale = sum > 0 ? (float)(input->triangle_count / sum) : 1;
    vec3 *positions = TEMP(ctx, vec3, input->vertex_count), origin = input->positions[input->corners[0]];
    for (uint32_t i = 0; i < input->vertex_count; i++)
        positions[i] = v3_scale(v3_sub(input->positions[i], origin), scale);
    return positions;
}

static atlas_face face_of(vec3 a, vec3 b, vec3 c, float density)
{
    vec3 base = v3_sub(b, a), side = v3_sub(c, a), normal = v3_cross(base, side);
    float length = greater(v3_length(base), 1e-12f);
    vec2 apex = {v3_dot(base, side) / length, v3_length(normal) / length};
    if (length < LEAST_EDGE)
        apex = (vec2){0, v3_length(side)};
    float longest = greater(length, greater(fabsf(apex.x), greater(fabsf(apex.x - length), apex.y)));
    float least = greater(LEAST_EDGE, LEAST_HEIGHT * longest);
    atlas_face face = {.normal = v3_unit_or(normal, v3(0, 0, 0)),
                       .centre = v3_scale(v3_add(a, v3_add(b, c)), 1.0f / 3)};
    face.base = greater(length, least) * density;
    face.apex = (vec2){apex.x * density, greater(apex.y, least) * density};
    face.area = face.base * face.apex.y / 2;
    face.sides[0] = face.base;
    face.sides[1] = sqrtf(square(face.apex.x - face.base) + square(face.apex.y));
    face.sides[2] = sqrtf(square(face.apex.x) + square(face.apex.y));
    face.smooth_normal = face.normal;
    return face;
}

/* Cuts follow the smoothed normals, so that they do not wander round every bump. */
static void smooth_normals(context *ctx, const atlas_input *input, atlas_face *faces)
{
    for (uint32_t pass = 0; pass < SMOOTHING_PASSES; pass++) {
        vec3 *sums = TEMP(ctx, vec3, input->vertex_count);
        for (uint32_t i = 0; i < input->triangle_count; i++)
            for (const uint32_t *own = input->corners + (size_t)3 * i, *end = own + 3; own < end; own++)
                sums[*own] = v3_add(sums[*own], faces[i].smooth_normal);
        for (uint32_t i = 0; i < input->triangle_count; i++) {
            const uint32_t *own = input->corners + (size_t)3 * i;
            faces[i].smooth_normal = v3_unit(v3_add(sums[own[0]], v3_add(sums[own[1]], sums[own[2]])));
        }
    }
}

static float greatest_density(const atlas_input *input)
{
    float most = 1e-20f;
    for (uint32_t i = 0; i < input->triangle_count; i++)
        most = greater(input->densities[input->groups[i]], most);
    return most;
}

static void measure_faces(context *ctx, unwrapping *work)
{
    const atlas_input *input = work->input;
    float most = greatest_density(input);
    work->positions = scaled_positions(ctx, input);
    work->faces = TEMP(ctx, atlas_face, input->triangle_count);
    for (uint32_t i = 0; i < input->triangle_count; i++) {
        const uint32_t *own = input->corners + (size_t)3 * i;
        float density = greater(input->densities[input->groups[i]] / most, LEAST_DENSITY);
        work->faces[i] = face_of(work->positions[own[0]], work->positions[own[1]], work->positions[own[2]], density);
        work->area += work->faces[i].area;
    }
    smooth_normals(ctx, input, work->faces);
}

/* Whether a chart is too long, or too hollow, to pack well. Its reach in each direction stands in for its hull. */
static bool is_awkward(const unwrapping *work, const atlas_chart *chart)
{
    enum { DIRECTIONS = 64 };
    const vec2 step = {cosine(2 * PI / DIRECTIONS), sine(2 * PI / DIRECTIONS)};
    vec2 direction = {1, 0};
    float reaches[DIRECTIONS], hull = 0, length = 0;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        reaches[i] = -FAR;
        for (uint32_t edge = 0; edge < chart->rim_count; edge++) {
            vec2 point = chart->points[chart->rim[edge].from];
            reaches[i] = greater(reaches[i], point.x * direction.x + point.y * direction.y);
        }
        direction = (vec2){direction.x * step.x - direction.y * step.y, direction.x * step.y + direction.y * step.x};
    }
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        hull += reaches[i] * (reaches[(i + 1) % DIRECTIONS] - reaches[i] * step.x) / step.y;
        length = greater(length, reaches[i] + reaches[(i + DIRECTIONS / 2) % DIRECTIONS]);
    }
    float hollow = hull - chart->area;
    float most_hollow = (hollow > chart->area * SPINDLY ? MOST_SPINDLY_HOLLOW_SHARE : MOST_HOLLOW_SHARE) * work->area;
    return square(length) > square(MOST_LENGTH) * work->area || hollow > most_hollow;
}

static atlas_chart kept_chart(context *ctx, atlas_chart chart)
{
    chart.patch.triangles = CLONE(ctx, uint32_t, chart.patch.triangles, chart.patch.count);
    chart.patch.corners = CLONE(ctx, uint32_t, chart.patch.corners, (size_t)3 * chart.patch.count);
    chart.patch.across = NULL;
    chart.points = CLONE(ctx, vec2, chart.points, chart.patch.vertex_count);
    chart.rim = CLONE(ctx, atlas_edge, chart.rim, chart.rim_count);
    return chart;
}

static void add_charts(context *ctx, const unwrapping *work, const atlas_patch *patch, chart_list *charts)
{
    vec3 facing = {0};
    bounds box = NO_BOUNDS;
    float area = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const atlas_face *face = &work->faces[patch->triangles[i]];
        facing = v3_step(facing, face->normal, face->area);
        box = bounds_with(box, face->centre);
        area += face->area;
    }
    bool curled = patch->count > FEW_TRIANGLES && v3_length(facing) < LEAST_FLATNESS * area;
    bool large = area > MOST_AREA_SHARE * work->area || patch->count > MOST_CHART_TRIANGLES;
    bool rambling = v3_most(bounds_size(box)) > MOST_LENGTH * sqrtf(work->area);
    bool flat = false;
    scratch_mark mark = scratch_begin(ctx);
    if (patch->count == 1 || (!curled && !large)) {
        atlas_chart chart;
        flat = atlas_flatten(ctx, work->positions, work->input->corners, work->faces, patch, v3_unit(facing), &chart);
        large = flat && patch->count > 1 && is_awkward(work, &chart);
        if (flat && !large)
            *PUSH(ctx, *charts) = kept_chart(ctx, chart);
        scratch_rewind(ctx, mark);
    }
    if (flat && !large)
        return;
    /* Cutting an open or a long patch along its ridge would flatten it more, but leaves long strips: more seam, and
     * less cover.
     */
    atlas_patches parts = atlas_split(ctx, work->faces, patch, !curled || rambling);
    for (uint32_t i = 0; i < parts.count; i++)
        add_charts(ctx, work, &parts.items[i], charts);
    scratch_rewind(ctx, mark);
}

static void chart_part(context *worker, void *data, uint32_t index)
{
    const unwrapping *work = data;
    add_charts(worker, work, &work->parts.items[index], &work->charts[index]);
}

static atlas_chart *gather_charts(context *ctx, const unwrapping *work, uint32_t *count)
{
    *count = 0;
    for (uint32_t part = 0; part < work->parts.count; part++)
        *count += work->charts[part].count;
    atlas_chart *charts = TEMP(ctx, atlas_chart, *count), *next = charts;
    for (uint32_t part = 0; part < work->parts.count; part++)
        for (uint32_t i = 0; i < work->charts[part].count; i++)
            *next++ = work->charts[part].items[i];
    return charts;
}

atlas atlas_unwrap(context *ctx, const atlas_input *input)
{
    atlas result = {0};
    result.corner_texels = NEW(ctx, vec2, (size_t)3 * input->triangle_count);
    result.charts = NEW(ctx, uint32_t, input->triangle_count);
    if (!input->triangle_count)
        return result;
    scratch_mark mark = scratch_begin(ctx);
    unwrapping work = {.input = input};
    measure_faces(ctx, &work);
    atlas_patch whole = atlas_patch_of(ctx, input);
    work.parts = atlas_patch_divide(ctx, &whole, input->groups);
    work.charts = TEMP(ctx, chart_list, work.parts.count);
    jobs_run(ctx, work.parts.count, chart_part, &work);
    atlas_chart *charts = gather_charts(ctx, &work, &result.chart_count);
    atlas_pack(ctx, input, charts, result.chart_count);
    for (uint32_t i = 0; i < result.chart_count; i++) {
        const atlas_patch *patch = &charts[i].patch;
        for (uint32_t corner = 0; corner < 3 * patch->count; corner++) {
            uint32_t triangle = patch->triangles[corner / 3];
            result.charts[triangle] = i;
            result.corner_texels[3 * triangle + corner % 3] = charts[i].points[patch->corners[corner]];
        }
    }
    scratch_rewind(ctx, mark);
    return result;
}
