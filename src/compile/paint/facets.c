/* Each facet takes the paint that is commonest on it, and facets that are nearly alike take the same. Two of one paint
 * then share a square cell of the maps. The cells are in order of brightness, so that a small mipmap blurs like into
 * like. */
#include "compile/paint/facets.h"

#include "base/sort.h"
#include "compile/paint/bake.h"
#include "geom/adjacency.h"
#include "geom/tangents.h"

#include <stdlib.h>
#include <string.h>

enum { ALIKE = 30 };        /* steps of a byte, summed over the channels */
enum { MOST_PAINTS = 256 }; /* past which a facet takes the nearest */
enum { TAPS = 7, STRAIGHTENING_ROUNDS = 3 };
static const float FIDELITY =
    0.45f; /* what a wrong paint costs, against a border of that contrast all round the facet */
static const float CELL_MARGIN = 0.08f; /* of its side, kept clear for filtering */
static const uint32_t kinds[] = {SURFACE_SKIN, SURFACE_TONGUE, SURFACE_MEMBRANE};
/* The weights of a triangle's second and third corners where its paint is sampled. */
static const vec2 taps[TAPS] = {{0.33f, 0.33f}, {0.1f, 0.1f},   {0.8f, 0.1f},  {0.1f, 0.8f},
                                {0.44f, 0.12f}, {0.12f, 0.44f}, {0.44f, 0.44f}};

typedef struct flat_paint {
    uint8_t texel[PLANES][3];
} flat_paint;

typedef struct paint_box {
    flat_paint paints[MOST_PAINTS];
    uint32_t uses[MOST_PAINTS], count;
} paint_box;

static flat_paint paint_at(const look *of, const vec2 *corners, vec2 tap)
{
    float first = 1 - tap.x - tap.y, side = (float)of->map_side;
    float x = side * (first * corners[0].x + tap.x * corners[1].x + tap.y * corners[2].x),
          y = side * (first * corners[0].y + tap.x * corners[1].y + tap.y * corners[2].y);
    size_t texel = (size_t)clamp(y, 0, side - 1) * of->map_side + (size_t)clamp(x, 0, side - 1);
    flat_paint found = {0};
    for (uint32_t map = 0; map < PLANES; map++)
        if (look_plane(of, map))
            memcpy(found.texel[map], look_plane(of, map) + 3 * texel, 3);
    memcpy(found.texel[MAP_NORMAL], (uint8_t[]){128, 128, 255}, 3);
    found.texel[MAP_OCCLUSION_ROUGHNESS_METAL][0] = 255;
    return found;
}

static uint32_t difference(const flat_paint *a, const flat_paint *b)
{
    uint32_t sum = 0;
    for (uint32_t map = 0; map < PLANES; map++)
        for (uint32_t k = 0; k < 3; k++)
            sum += (uint32_t)abs(a->texel[map][k] - b->texel[map][k]);
    return sum;
}

/* The sample that is nearest to all the others. A mean would make a third colour wherever two meet. */
static flat_paint commonest_paint(const flat_paint *samples)
{
    uint32_t best = 0, least = NONE;
    for (uint32_t i = 0; i < TAPS; i++) {
        uint32_t sum = 0;
        for (uint32_t j = 0; j < TAPS; j++)
            sum += difference(&samples[i], &samples[j]);
        best = sum < least ? i : best;
        least = lesser_count(least, sum);
    }
    return samples[best];
}

static uint32_t choose_paint(paint_box *from, flat_paint wanted)
{
    uint32_t best = 0, least = NONE;
    for (uint32_t i = 0; i < from->count; i++) {
        uint32_t apart = difference(&wanted, &from->paints[i]);
        best = apart < least ? i : best;
        least = lesser_count(least, apart);
    }
    if (least > ALIKE && from->count < MOST_PAINTS)
        from->paints[best = from->count++] = wanted;
    return best;
}

static float mean_difference(const flat_paint *samples, const flat_paint *from)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < TAPS; i++)
        sum += difference(&samples[i], from);
    return (float)sum / TAPS;
}

/* A border that runs through a row of facets would be a saw. So a facet that is partly of a neighbour's paint takes
 * that, if the border gets enough shorter. */
static void straighten_borders(context *ctx, const surface *on, const paint_box *box, const flat_paint *samples,
                               uint32_t *chosen)
{
    mesh welded = {NULL, on->origins, 0, on->mesh.triangle_count};
    for (uint32_t c = 0; c < on->mesh.vertex_count; c++)
        welded.vertex_count = greater_count(welded.vertex_count, on->origins[c] + 1);
    adjacency around = adjacency_build(ctx, &welded);
    for (uint32_t step = 0; step < STRAIGHTENING_ROUNDS * welded.triangle_count; step++) {
        uint32_t t = step % welded.triangle_count, beside[3];
        float lengths[3], least = FAR;
        for (uint32_t k = 0, c = 3 * t; k < 3; k++, c++) {
            uint32_t across = adjacency_edge(&around, &welded, on->origins[corner_after(c)], on->origins[c]);
            beside[k] = across == NONE ? chosen[t] : chosen[across / 3];
            lengths[k] = v3_distance(on->mesh.positions[c], on->mesh.positions[corner_after(c)]);
        }
        const uint32_t choices[] = {chosen[t], beside[0], beside[1], beside[2]};
        for (uint32_t i = 0; i < COUNT_OF(choices); i++) {
            const flat_paint *tried = &box->paints[choices[i]];
            float border =
                FIDELITY * (lengths[0] + lengths[1] + lengths[2]) * mean_difference(samples + (size_t)TAPS * t, tried);
            for (uint32_t k = 0; k < 3; k++)
                border += lengths[k] * (float)difference(tried, &box->paints[beside[k]]);
            if (border >= least)
                continue;
            least = border;
            chosen[t] = choices[i];
        }
    }
}

static uint32_t *paint_facets(context *ctx, const look *painted, const surface *on, paint_box *box)
{
    uint32_t count = on->mesh.triangle_count, *chosen = TEMP(ctx, uint32_t, count);
    flat_paint *samples = TEMP(ctx, flat_paint, (size_t)TAPS * count);
    for (size_t t = 0; t < count; t++) {
        context_heed_cancel_at(ctx, (uint32_t)t);
        for (uint32_t i = 0; i < TAPS; i++)
            samples[TAPS * t + i] = paint_at(painted, on->uvs + 3 * t, taps[i]);
        chosen[t] = choose_paint(box, commonest_paint(samples + TAPS * t));
    }
    straighten_borders(ctx, on, box, samples, chosen);
    for (uint32_t t = 0; t < count; t++)
        box->uses[chosen[t]]++;
    return chosen;
}

static void *for_each_corner(context *ctx, const mesh *of, const void *values, size_t size)
{
    if (!values)
        return NULL;
    char *made = arena_take(ctx, &ctx->kept, 3 * (size_t)of->triangle_count, size);
    for (size_t c = 0; c < 3 * (size_t)of->triangle_count; c++)
        memcpy(made + c * size, (const char *)values + of->corners[c] * size, size);
    return made;
}

/* Its tangents are still to be found. */
static surface unwelded(context *ctx, const surface *from)
{
    const mesh *m = &from->mesh;
    uint32_t count = 3 * m->triangle_count;
    surface made = {
        {for_each_corner(ctx, m, m->positions, sizeof(vec3)), NEW(ctx, uint32_t, count), count, m->triangle_count},
        for_each_corner(ctx, m, from->origins, sizeof(uint32_t)),
        for_each_corner(ctx, m, from->normals, sizeof(vec3)),
        for_each_corner(ctx, m, from->weights, sizeof(weights)),
        .uvs = for_each_corner(ctx, m, from->uvs, sizeof(vec2)),
        .mirrored = for_each_corner(ctx, m, from->mirrored, sizeof(bool)),
        .colours = for_each_corner(ctx, m, from->colours, sizeof(vec3)),
        .alphas = for_each_corner(ctx, m, from->alphas, sizeof(float)),
        .clear = from->clear};
    for (uint32_t c = 0; c < count; c++) {
        made.mesh.corners[c] = c;
        made.normals[c] = v3_unit_or(mesh_normal(m, c / 3), made.normals[c]);
    }
    for (vec3 *each = made.colours; each && each < made.colours + count; each += 3)
        each[0] = each[1] = each[2] = v3_scale(v3_add(each[0], v3_add(each[1], each[2])), 1.0f / 3);
    return made;
}

static void find_tangents(context *ctx, surface *of)
{
    const mesh *m = &of->mesh;
    if (of->uvs)
        of->tangents =
            tangents_compute(ctx, m->positions, of->normals, of->uvs, m->vertex_count, m->corners, m->triangle_count);
}

typedef struct cell_grid {
    uint32_t columns, rows, count;
    uint32_t width, height; /* texels */
} cell_grid;

/* Gives each paint's first half cell in `firsts`, and each cell's paint. */
static const uint32_t *order_cells(context *ctx, const paint_box *box, uint32_t *firsts, uint32_t *count)
{
    float brightness[MOST_PAINTS];
    *count = 0;
    for (uint32_t i = 0; i < box->count; i++) {
        const uint8_t *colour = box->paints[i].texel[MAP_COLOUR];
        brightness[i] = (float)(3 * colour[0] + 6 * colour[1] + colour[2]);
        *count += (box->uses[i] + 1) / 2;
    }
    const uint32_t *order = sort_order(ctx, brightness, box->count);
    uint32_t *paints = TEMP(ctx, uint32_t, *count);
    for (uint32_t rank = 0, cell = 0; rank < box->count; rank++) {
        firsts[order[rank]] = 2 * cell;
        for (uint32_t n = 0; n < (box->uses[order[rank]] + 1) / 2; n++)
            paints[cell++] = order[rank];
    }
    return paints;
}

static void fill_cells(look *into, const cell_grid *grid, const paint_box *box, const uint32_t *paints)
{
    for (uint32_t y = 0; y < grid->height; y++) {
        uint32_t first = (2 * y + 1) * grid->rows / (2 * grid->height) * grid->columns;
        for (uint32_t x = 0; x < grid->width; x++) {
            uint32_t cell = lesser_count(first + (2 * x + 1) * grid->columns / (2 * grid->width), grid->count - 1);
            for (uint32_t map = 0; map < PLANES; map++)
                if (look_plane(into, map))
                    memcpy(look_plane(into, map) + 3 * ((size_t)y * into->map_side + x),
                           box->paints[paints[cell]].texel[map], 3);
        }
    }
}

static void place_facet(const cell_grid *grid, uint32_t half, vec2 *corners)
{
    static const vec2 halves[2][3] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 1}, {1, 0}, {0, 1}}};
    uint32_t column = half / 2 % grid->columns, line = half / 2 / grid->columns;
    float across = (float)grid->width / (float)grid->height / (float)grid->columns;
    for (uint32_t k = 0; k < 3; k++)
        corners[k] =
            (vec2){((float)column + mix(CELL_MARGIN, 1 - CELL_MARGIN, halves[half % 2][k].x)) * across,
                   ((float)line + mix(CELL_MARGIN, 1 - CELL_MARGIN, halves[half % 2][k].y)) / (float)grid->rows};
}

void facets_of_skin(context *ctx, look *painted)
{
    for (uint32_t s = 0; s < COUNT_OF(kinds); s++)
        painted->surfaces[kinds[s]] = unwelded(ctx, &painted->surfaces[kinds[s]]);
    if (!painted->map_side)
        return;
    scratch_mark mark = scratch_begin(ctx);
    paint_box *box = TEMP(ctx, paint_box, 1);
    uint32_t *chosen[COUNT_OF(kinds)], halves[MOST_PAINTS];
    for (uint32_t s = 0; s < COUNT_OF(kinds); s++)
        chosen[s] = paint_facets(ctx, painted, &painted->surfaces[kinds[s]], box);
    cell_grid grid = {.width = painted->map_side - swatch_width(painted->map_side), .height = painted->map_side};
    const uint32_t *paints = order_cells(ctx, box, halves, &grid.count);
    grid.columns = (uint32_t)sqrtf((float)grid.count);
    grid.rows = (grid.count + grid.columns - 1) / grid.columns;
    fill_cells(painted, &grid, box, paints);
    for (uint32_t s = 0; s < COUNT_OF(kinds); s++) {
        surface *each = &painted->surfaces[kinds[s]];
        for (size_t t = 0; t < each->mesh.triangle_count; t++)
            place_facet(&grid, halves[chosen[s][t]]++, each->uvs + 3 * t);
        find_tangents(ctx, each);
    }
    scratch_rewind(ctx, mark);
}

void facets_of_pieces(context *ctx, const paint_subject *of, surface *pieces)
{
    *pieces = unwelded(ctx, pieces);
    for (uint32_t i = 0; pieces->uvs && i < of->piece_meshes->run_count; i++) {
        const piece_run *run = &of->piece_meshes->runs[i];
        for (size_t t = run->first_triangle;
             of->pieces->items[i].profile && t < run->first_triangle + run->triangle_count; t++) {
            vec2 *uvs = pieces->uvs + 3 * t;
            uvs[0] = uvs[1] = uvs[2] =
                (vec2){(uvs[0].x + uvs[1].x + uvs[2].x) / 3, (uvs[0].y + uvs[1].y + uvs[2].y) / 3};
        }
    }
    find_tangents(ctx, pieces);
}

void facets_of_surface(context *ctx, surface *of)
{
    bool had_tangents = of->tangents != NULL;
    *of = unwelded(ctx, of);
    if (had_tangents)
        find_tangents(ctx, of);
}
