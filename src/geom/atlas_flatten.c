/* Lays a patch flat as rigidly as possible (Liu, Zhang, Xu, Gotsman and Gortler, "A local/global approach to mesh
 * parameterization", 2008): in turn, find each triangle's best rotation, then the points that best fit them all. */
#include "geom/atlas_parts.h"

#include <string.h>

enum { ROUNDS = 3, ATTEMPTS = 3 };
static const float MOST_MEAN_STRAIN = 0.19f; /* root mean square, over the area, of each stretch less one */
static const float LEAST_STRETCH = 0.2f, MOST_STRETCH = 3;
static const float SQUASHED = 0.5f, STIFFENING = 6; /* a triangle squashed this far gets that much stiffer */

typedef float four __attribute__((vector_size(16), aligned(4), may_alias));

/* The lower triangle of a symmetric matrix. Row i holds columns firsts[i] to i - 1, padded with zeros to whole fours,
 * at rows[i][column]. Factoring leaves L of L D L' there, and the reciprocal of D in `diagonal`. */
typedef struct skyline {
    uint32_t size, *firsts;
    float **rows, *diagonal;
} skyline;

static uint32_t whole_fours(uint32_t count)
{
    return (count + 3) & ~3U;
}

static inline float dot(const float *a, const float *b, uint32_t from, uint32_t to)
{
    four sum = {0};
    for (uint32_t i = from; i < to; i += 4)
        sum += *(const four *)(a + i) * *(const four *)(b + i);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

static skyline skyline_for(context *ctx, const atlas_patch *patch)
{
    skyline matrix = {.size = patch->vertex_count};
    matrix.firsts = TEMP(ctx, uint32_t, matrix.size);
    matrix.rows = TEMP(ctx, float *, matrix.size);
    matrix.diagonal = TEMP(ctx, float, matrix.size);
    memset(matrix.firsts, 0xff, matrix.size * sizeof *matrix.firsts);
    for (const uint32_t *own = patch->corners; own < patch->corners + (size_t)3 * patch->count; own += 3) {
        uint32_t least = lesser_count(own[0], lesser_count(own[1], own[2])) & ~3U;
        for (uint32_t side = 0; side < 3; side++)
            matrix.firsts[own[side]] = lesser_count(matrix.firsts[own[side]], least);
    }
    size_t total = whole_fours(matrix.size); /* a margin, so that each row's column 0 lies inside the block */
    for (uint32_t i = 0; i < matrix.size; i++)
        total += whole_fours(i) - matrix.firsts[i];
    float *cells = TEMP(ctx, float, total) + whole_fours(matrix.size);
    for (uint32_t i = 0; i < matrix.size; i++) {
        matrix.rows[i] = cells - matrix.firsts[i];
        cells += whole_fours(i) - matrix.firsts[i];
    }
    return matrix;
}

static void skyline_factor(skyline *matrix)
{
    for (uint32_t i = 0; i < matrix->size; i++) {
        float *row = matrix->rows[i], pivot = matrix->diagonal[i];
        uint32_t first = matrix->firsts[i];
        for (uint32_t j = first; j < i; j++) {
            /* The last few terms go one by one: a wide load would wait for the narrow stores just made. */
            uint32_t from = greater_count(first, matrix->firsts[j]);
            float rest = row[j] - dot(row, matrix->rows[j], from, j & ~3U);
            for (uint32_t k = j & ~3U; k < j; k++)
                rest -= row[k] * matrix->rows[j][k];
            row[j] = rest;
        }
        for (uint32_t j = first; j < i; j++) {
            float factor = row[j] * matrix->diagonal[j];
            pivot -= factor * row[j];
            row[j] = factor;
        }
        matrix->diagonal[i] = 1 / pivot;
    }
}

/* Solves for two right-hand sides in place. Each is padded to whole fours. */
static void skyline_solve(const skyline *matrix, float *x, float *y)
{
    for (uint32_t i = 0; i < matrix->size; i++) {
        const float *row = matrix->rows[i];
        vec2 rest = {x[i] - dot(row, x, matrix->firsts[i], i & ~3U), y[i] - dot(row, y, matrix->firsts[i], i & ~3U)};
        for (uint32_t k = i & ~3U; k < i; k++)
            rest = (vec2){rest.x - row[k] * x[k], rest.y - row[k] * y[k]};
        x[i] = rest.x;
        y[i] = rest.y;
    }
    for (uint32_t i = 0; i < matrix->size; i++) {
        x[i] *= matrix->diagonal[i];
        y[i] *= matrix->diagonal[i];
    }
    for (uint32_t i = matrix->size; i-- > 0;) {
        const float *row = matrix->rows[i];
        float solved_x = x[i], solved_y = y[i];
        for (uint32_t k = matrix->firsts[i]; k < i; k += 4) {
            *(four *)(x + k) -= *(const four *)(row + k) * solved_x;
            *(four *)(y + k) -= *(const four *)(row + k) * solved_y;
        }
    }
}

/* The gradient of each corner's hat function over a triangle's own flat shape. */
typedef struct slopes {
    vec2 of[3];
    float area, stiffness;
} slopes;

typedef struct flattening {
    const atlas_patch *patch;
    slopes *slopes;
    float *x, *y;
} flattening;

static slopes slopes_of(const atlas_face *face)
{
    float inverse = 1 / (face->base * face->apex.y);
    vec2 second = {face->apex.y * inverse, -face->apex.x * inverse}, third = {0, face->base * inverse};
    return (slopes){{{-second.x, -second.y - third.y}, second, third}, face->area, face->area};
}

static skyline factored_laplacian(context *ctx, const flattening *work)
{
    skyline matrix = skyline_for(ctx, work->patch);
    for (uint32_t i = 0; i < work->patch->count; i++) {
        const slopes *own = &work->slopes[i];
        for (uint32_t side = 0; side < 3; side++) {
            uint32_t next = atlas_next_corner(side);
            uint32_t a = work->patch->corners[3 * i + side], b = work->patch->corners[3 * i + next];
            float weight = own->stiffness * (own->of[side].x * own->of[next].x + own->of[side].y * own->of[next].y);
            matrix.rows[greater_count(a, b)][lesser_count(a, b)] += weight;
            matrix.diagonal[a] -= weight;
            matrix.diagonal[b] -= weight;
        }
    }
    matrix.diagonal[matrix.size / 2] += 1; /* a spring to the origin, or the chart could slide */
    skyline_factor(&matrix);
    return matrix;
}

/* A triangle's map to the plane as the sum of a scaled rotation and a scaled reflection. */
typedef struct strain {
    vec2 rotation, reflection;
} strain;

static inline strain strain_of(const flattening *work, uint32_t triangle)
{
    const uint32_t *own = work->patch->corners + (size_t)3 * triangle;
    const vec2 *slope = work->slopes[triangle].of;
    vec2 base = {work->x[own[1]] - work->x[own[0]], work->y[own[1]] - work->y[own[0]]};
    vec2 side = {work->x[own[2]] - work->x[own[0]], work->y[own[2]] - work->y[own[0]]};
    vec2 along = {base.x * slope[1].x, base.y * slope[1].x};
    vec2 up = {base.x * slope[1].y + side.x * slope[2].y, base.y * slope[1].y + side.y * slope[2].y};
    return (strain){{(along.x + up.y) / 2, (along.y - up.x) / 2}, {(along.x - up.y) / 2, (along.y + up.x) / 2}};
}

static float length_of(vec2 a)
{
    return sqrtf(a.x * a.x + a.y * a.y);
}

static void relax(context *ctx, flattening *work, const skyline *matrix)
{
    float *x = TEMP(ctx, float, whole_fours(matrix->size)), *y = TEMP(ctx, float, whole_fours(matrix->size));
    for (uint32_t i = 0; i < work->patch->count; i++) {
        const slopes *own = &work->slopes[i];
        vec2 turn = strain_of(work, i).rotation;
        float weight = own->stiffness / (length_of(turn) + 1e-20f);
        turn = (vec2){turn.x * weight, turn.y * weight};
        for (uint32_t side = 0; side < 3; side++) {
            uint32_t vertex = work->patch->corners[3 * i + side];
            x[vertex] += turn.x * own->of[side].x - turn.y * own->of[side].y;
            y[vertex] += turn.y * own->of[side].x + turn.x * own->of[side].y;
        }
    }
    skyline_solve(matrix, x, y);
    work->x = x;
    work->y = y;
}

typedef enum verdict { GENTLE, PINCHED, STRAINED } verdict;

/* PINCHED means that only some triangles are out of shape; they are stiffened for another attempt. A NaN fails. */
static verdict judge_strain(flattening *work)
{
    float sum = 0, area = 0;
    bool pinched = false;
    for (uint32_t i = 0; i < work->patch->count; i++) {
        strain own = strain_of(work, i);
        float size = length_of(own.rotation), skew = length_of(own.reflection);
        pinched |= size - skew < LEAST_STRETCH || size + skew > MOST_STRETCH;
        if (size - skew < SQUASHED || size + skew > 1 / SQUASHED)
            work->slopes[i].stiffness *= STIFFENING;
        sum += work->slopes[i].area * (square(size - 1) + square(skew));
        area += work->slopes[i].area;
    }
    if (sum <= square(MOST_MEAN_STRAIN) * area)
        return pinched ? PINCHED : GENTLE;
    return STRAINED;
}

static bool edges_meet(const vec2 *points, atlas_edge first, atlas_edge second)
{
    vec2 a = points[first.from], b = points[first.to], c = points[second.from], d = points[second.to];
    if (greater(a.x, b.x) < lesser(c.x, d.x) || greater(c.x, d.x) < lesser(a.x, b.x))
        return false;
    if (first.from == second.from || first.from == second.to || first.to == second.from || first.to == second.to)
        return false;
    return atlas_turn(a, b, c) * atlas_turn(a, b, d) <= 0 && atlas_turn(c, d, a) * atlas_turn(c, d, b) <= 0;
}

/* With no triangle mirrored, a chart covers a point as often as its rim winds round it. So it overlaps itself only if
 * the rim crosses itself, or winds round the outer side of one of its own edges. */
static bool overlaps_itself(context *ctx, const atlas_chart *chart)
{
    vec2 *spans = TEMP(ctx, vec2, chart->rim_count);
    for (uint32_t i = 0; i < chart->rim_count; i++) {
        float from = chart->points[chart->rim[i].from].y, to = chart->points[chart->rim[i].to].y;
        spans[i] = (vec2){lesser(from, to), greater(from, to)};
    }
    for (uint32_t i = 0; i < chart->rim_count; i++) {
        vec2 a = chart->points[chart->rim[i].from], b = chart->points[chart->rim[i].to];
        vec2 middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
        int winding = 0;
        for (uint32_t j = 0; j < chart->rim_count; j++) {
            if (lesser(spans[j].y, spans[i].y) < greater(spans[j].x, spans[i].x) || j == i)
                continue;
            if (j > i && edges_meet(chart->points, chart->rim[i], chart->rim[j]))
                return true;
            vec2 c = chart->points[chart->rim[j].from], d = chart->points[chart->rim[j].to];
            int rise = (d.y > middle.y) - (c.y > middle.y);
            winding += atlas_turn(c, d, middle) * (float)rise > 0 ? rise : 0;
        }
        if (b.y > middle.y && middle.y > a.y && winding != 0)
            return true;
    }
    return false;
}

static atlas_chart chart_from(context *ctx, const flattening *work)
{
    const atlas_patch *patch = work->patch;
    atlas_chart chart = {.patch = *patch, .points = TEMP(ctx, vec2, patch->vertex_count)};
    for (uint32_t i = 0; i < patch->vertex_count; i++)
        chart.points[i] = (vec2){work->x[i], work->y[i]};
    chart.rim = TEMP(ctx, atlas_edge, patch->count + 2);
    for (uint32_t corner = 0; corner < 3 * patch->count; corner++)
        if (patch->across[corner] == NONE)
            chart.rim[chart.rim_count++] =
                (atlas_edge){patch->corners[corner], patch->corners[atlas_next_corner(corner)]};
    for (const uint32_t *own = patch->corners; own < patch->corners + (size_t)3 * patch->count; own += 3)
        chart.area += atlas_turn(chart.points[own[0]], chart.points[own[1]], chart.points[own[2]]) / 2;
    return chart;
}

bool atlas_flatten(context *ctx, const vec3 *positions, const uint32_t *mesh_corners, const atlas_face *faces,
                   const atlas_patch *patch, vec3 facing, atlas_chart *chart)
{
    flattening work = {.patch = patch, .slopes = TEMP(ctx, slopes, patch->count)};
    work.x = TEMP(ctx, float, patch->vertex_count);
    work.y = TEMP(ctx, float, patch->vertex_count);
    if (patch->count == 1) {
        const atlas_face *face = &faces[patch->triangles[0]];
        work.x[1] = face->base;
        work.x[2] = face->apex.x;
        work.y[2] = face->apex.y;
        *chart = chart_from(ctx, &work);
        return true;
    }
    vec3 right = v3_perpendicular(facing), up = v3_cross(facing, right);
    for (uint32_t i = 0; i < patch->count; i++) {
        work.slopes[i] = slopes_of(&faces[patch->triangles[i]]);
        for (uint32_t side = 0; side < 3; side++) {
            vec3 position = positions[mesh_corners[3 * patch->triangles[i] + side]];
            work.x[patch->corners[3 * i + side]] = v3_dot(position, right);
            work.y[patch->corners[3 * i + side]] = v3_dot(position, up);
        }
    }
    verdict state = PINCHED;
    for (uint32_t attempt = 0; state == PINCHED && attempt < ATTEMPTS; attempt++) {
        skyline matrix = factored_laplacian(ctx, &work);
        for (uint32_t round = 0; round < ROUNDS; round++)
            relax(ctx, &work, &matrix);
        state = judge_strain(&work);
    }
    if (state != GENTLE)
        return false;
    *chart = chart_from(ctx, &work);
    return !overlaps_itself(ctx, chart);
}
