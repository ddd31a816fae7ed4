#include "compile/autorig/flesh.h"

#include <string.h>

/* For each cell that is wanted, the most in the grid; that binds only for a body that is all wings or legs. And the
 * same for the trial that finds its volume. */
enum { LARGEST_GRID = 42, TRIAL_GRID = 2, LONGEST_SIDE = 500 };
static const float WIDEST_GAP = 0.05f;   /* of the model's size: a part that lies further off is another thing */
static const float WIDEST_MOUTH = 0.17f; /* of the same */
/* Two legs touch, and are not one, where the mirror plane is less than this of their depth inside. */
static const float TOUCHING = 0.62f;

static solid fine_solid(context *ctx, const mesh *model, uint32_t wanted)
{
    bounds box = bounds_of(model->positions, model->vertex_count);
    scratch_mark mark = scratch_begin(ctx);
    solid trial = solid_make(ctx, model, solid_cell_for(box, TRIAL_GRID * wanted));
    uint32_t count = 0;
    for (uint32_t i = 0; i < solid_cell_count(&trial); i++)
        count += trial.inside[i];
    scratch_rewind(ctx, mark);
    float cell = trial.cell * power((float)count / (float)wanted, 1.0f / 3);
    cell = greater(cell, v3_most(bounds_size(box)) / LONGEST_SIDE);
    return solid_make(ctx, model, greater(cell, solid_cell_for(box, LARGEST_GRID * wanted)));
}

/* The depth of the first crest along a row, if it is no further off than a round limb's would be; or else 0. */
static float crest_beside(const solid *grid, uint32_t cell, uint32_t step)
{
    float away = grid->cell;
    for (cell += step; grid->inside[cell] && grid->depth[cell + step] >= grid->depth[cell]; cell += step)
        away += grid->cell;
    return away < 2 * grid->depth[cell] + grid->cell ? grid->depth[cell] : 0;
}

static void part_touching_legs(solid *grid)
{
    uint32_t middle = solid_cell_at(grid, v3(0, 0, 0)) % grid->counts[0];
    for (uint32_t cell = middle; cell < solid_cell_count(grid); cell += grid->counts[0])
        if (grid->inside[cell] &&
            grid->depth[cell] < TOUCHING * lesser(crest_beside(grid, cell, 1), crest_beside(grid, cell, NONE)))
            grid->inside[cell] = 0;
}

static void number_cells(context *ctx, flesh *of, uint32_t room)
{
    of->cells = TEMP_UNSET(ctx, uint32_t, room);
    of->count = 0;
    for (uint32_t i = 0; i < solid_cell_count(&of->grid); i++) {
        if (of->grid.inside[i])
            of->cells[of->count++] = i;
        of->numbers[i] = of->grid.inside[i] ? of->count : 0;
    }
}

static uint32_t count_inside(const solid *grid)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < solid_cell_count(grid); i++)
        count += grid->inside[i];
    return count;
}

/* Gives each cell's set, and their count. */
static uint32_t *find_pieces(context *ctx, const flesh *of, uint32_t *piece_count)
{
    uint32_t *sets = TEMP_UNSET(ctx, uint32_t, of->count);
    *piece_count = of->count;
    for (uint32_t cell = 0; cell < of->count; cell++) {
        sets[cell] = cell;
        for (uint32_t step = 0; step < COUNT_OF(of->steps.offsets) / 2; step++) {
            uint32_t other = flesh_neighbour(of, cell, step);
            if (other != NONE && set_of(sets, other) != set_of(sets, cell)) {
                sets[set_of(sets, cell)] = set_of(sets, other);
                --*piece_count;
            }
        }
    }
    return sets;
}

typedef struct bridge {
    uint32_t from, to;
} bridge;

/* Grows every piece into the air, and bridges two where they first meet. Spoils the numbers. */
static uint32_t find_bridges(context *ctx, const flesh *of, uint32_t *sets, uint32_t piece_count, bridge *bridges)
{
    const uint32_t *counts = of->grid.counts, strides[3] = {1, counts[0], counts[0] * counts[1]};
    uint32_t *queue = TEMP_UNSET(ctx, uint32_t, solid_cell_count(&of->grid)), end = of->count, made = 0;
    uint32_t rounds =
        1 + (uint32_t)(WIDEST_GAP / 2 * (float)greater_count(counts[0], greater_count(counts[1], counts[2])));
    memcpy(queue, of->cells, of->count * sizeof *queue);
    for (uint32_t next = 0, round_end = end; next < end && made + 1 < piece_count; next++) {
        if (next == round_end && !rounds--)
            break;
        round_end = next == round_end ? end : round_end;
        uint32_t cell = queue[next], source = of->numbers[cell] - 1;
        for (uint32_t way = 0; way < 6; way++) {
            uint32_t axis = way / 2, along = cell / strides[axis] % counts[axis];
            if (along == (way % 2 ? counts[axis] - 1 : 0))
                continue;
            uint32_t near = way % 2 ? cell + strides[axis] : cell - strides[axis], other = of->numbers[near] - 1;
            if (other == NONE) {
                of->numbers[near] = source + 1;
                queue[end++] = near;
            } else if (set_of(sets, other) != set_of(sets, source)) {
                sets[set_of(sets, other)] = set_of(sets, source);
                bridges[made++] = (bridge){source, other};
            }
        }
        context_heed_cancel_at(ctx, next);
    }
    return made;
}

static void build_bridge(solid *grid, vec3 from, vec3 to)
{
    uint32_t steps = 1 + (uint32_t)(2 * v3_distance(from, to) / grid->cell);
    for (uint32_t i = 0; i < steps; i++) {
        uint32_t cell = solid_cell_at(grid, v3_mix(from, to, (float)i / (float)steps));
        grid->inside[cell] = 1;
        grid->depth[cell] = greater(grid->depth[cell], grid->cell / 2);
    }
}

/* Joins what lies near, and keeps the largest whole. Gives its share of the cells. */
static float join_pieces(context *ctx, flesh *of)
{
    uint32_t piece_count, *sets = find_pieces(ctx, of, &piece_count), largest = 0;
    if (piece_count == 1)
        return 1;
    bridge *bridges = TEMP(ctx, bridge, piece_count);
    uint32_t bridge_count = find_bridges(ctx, of, sets, piece_count, bridges), *sizes = TEMP(ctx, uint32_t, of->count);
    for (uint32_t cell = 0; cell < of->count; cell++)
        if (++sizes[set_of(sets, cell)] > sizes[largest])
            largest = set_of(sets, cell);
    for (uint32_t cell = 0; cell < of->count; cell++)
        of->grid.inside[of->cells[cell]] = set_of(sets, cell) == largest;
    for (const bridge *each = bridges; each < bridges + bridge_count; each++)
        if (set_of(sets, each->from) == largest)
            build_bridge(&of->grid, solid_centre(&of->grid, of->cells[each->from]),
                         solid_centre(&of->grid, of->cells[each->to]));
    float share = (float)sizes[largest] / (float)of->count;
    number_cells(ctx, of, count_inside(&of->grid));
    return share;
}

flesh flesh_make(context *ctx, const mesh *model, uint32_t wanted_cells)
{
    flesh made = {fine_solid(ctx, model, wanted_cells)};
    made.steps = solid_neighbours(&made.grid);
    made.numbers = TEMP_UNSET(ctx, uint32_t, solid_cell_count(&made.grid));
    part_touching_legs(&made.grid);
    number_cells(ctx, &made, count_inside(&made.grid));
    made.share = join_pieces(ctx, &made);
    made.at = TEMP_UNSET(ctx, vec3, made.count);
    made.depth = TEMP_UNSET(ctx, float, made.count);
    for (uint32_t i = 0; i < made.count; i++) {
        made.at[i] = v3_scale(solid_centre(&made.grid, made.cells[i]), 1 / made.grid.cell);
        made.depth[i] = made.grid.depth[made.cells[i]] / made.grid.cell;
    }
    made.size = v3_most(bounds_size(bounds_of(made.at, made.count))) + 1;
    return made;
}

uint32_t flesh_cell(const flesh *of, vec3 point)
{
    return of->numbers[solid_cell_at(&of->grid, v3_scale(point, of->grid.cell))] - 1;
}

float flesh_depth(const flesh *of, vec3 point)
{
    uint32_t cell = flesh_cell(of, point);
    return cell == NONE ? 0 : of->depth[cell];
}

float flesh_first_depth(const flesh *of, vec3 point)
{
    return of->grid.depth[solid_cell_at(&of->grid, v3_scale(point, of->grid.cell))] / of->grid.cell;
}

float flesh_reach(const flesh *of, vec3 from, vec3 way)
{
    uint32_t halves = 0;
    while ((float)halves < 4 * of->size && flesh_cell(of, v3_step(from, way, 0.5f * (float)(halves + 1))) != NONE)
        halves++;
    return 0.5f * (float)halves;
}

float flesh_last(const flesh *of, vec3 from, vec3 way)
{
    float last = 0;
    for (uint32_t step = 0; (float)step < last + WIDEST_MOUTH * of->size; step++)
        last = flesh_cell(of, v3_step(from, way, (float)step)) == NONE ? last : (float)step;
    return last;
}
