#include "compile/skin/grid.h"

#include "base/jobs.h"

enum {
    BLOCK_POINTS = BLOCK * BLOCK * BLOCK,
    MOST_PLANES = 2048,
    MOST_BLOCKS = 1 << 21,
    CLUSTER = 4,
    BLOCKS_A_JOB = 32,
    SLOT_WIDTHS = 4
};
_Static_assert((int)BLOCK_POINTS <= (int)FIELD_BATCH, "a block is one batch");

static const float BLADE_CELL = 0.55f; /* of a blade's half thickness */

typedef struct need {
    bounds box;
    float cell;
} need;

typedef LIST(need) needs;
typedef struct block_place {
    uint32_t at[3];
} block_place;

typedef struct sampling {
    grid *to;
    const field *skins[SLOT_WIDTHS]; /* with ever wider slots between parts */
    uint8_t *widths[3];              /* for each plane, the first of those whose slots its cells cannot step over */
    LIST(block_place) near;
    float *store;
} sampling;

/* A flat ellipsoid thins toward its rim, and frays where it gets thinner than a cell's diagonal. */
static bool is_blade(const shape *of)
{
    float middle = of->radii.x + of->radii.y + of->radii.z - v3_least(of->radii) - v3_most(of->radii);
    return !of->carve && of->rounding == 0 && middle > 3 * v3_least(of->radii);
}

static needs find_needs(context *ctx, const plan *of, bounds *whole)
{
    needs list = {0};
    for (uint32_t i = 0; i < of->shapes.all.count; i++) {
        const shape *each = &of->shapes.all.items[i];
        bounds box = shape_bounds(each);
        float swelling = each->blend / 2 + of->shapes.parts.items[each->part].blend / 2 + 2 * of->cell;
        if (!each->carve)
            *whole = bounds_with(bounds_with(*whole, v3_step(box.low, v3(1, 1, 1), -swelling)),
                                 v3_step(box.high, v3(1, 1, 1), swelling));
        float cell = lesser((is_blade(each) ? BLADE_CELL : 0.85f) * v3_least(each->radii) * lesser(each->taper, 1),
                            of->cell / power(each->detail, 0.7f));
        if (cell < of->cell)
            *PUSH(ctx, list) = (need){box, greater(cell, of->finest_cell)};
    }
    return list;
}

/* The last plane lies outside everything, and so does the first, unless it is the mirror. */
static uint32_t lay_planes(float *planes, const plan *of, const needs *list, uint32_t axis, float low, float high)
{
    uint32_t count = 1;
    float least = (high - low) / (MOST_PLANES - 2 * BLOCK);
    for (planes[0] = low; planes[count - 1] < high || count % BLOCK; count++) {
        float at = planes[count - 1], cell = of->cell;
        for (uint32_t i = 0; i < list->count; i++)
            if (at < v3_at(list->items[i].box.high, axis))
                cell = lesser(cell, greater(list->items[i].cell, v3_at(list->items[i].box.low, axis) - at));
        planes[count] = at + greater(cell, least);
    }
    return count / BLOCK;
}

/* Round the planes of `span` blocks from this one. */
static vec3 sphere_round(const grid *of, block_place first, uint32_t span, float *radius)
{
    float low[3], high[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        low[axis] = of->planes[axis][first.at[axis] * BLOCK];
        high[axis] = of->planes[axis][lesser_count(first.at[axis] + span, of->blocks[axis]) * BLOCK - 1];
    }
    vec3 from = v3(low[0], low[1], low[2]), to = v3(high[0], high[1], high[2]);
    *radius = v3_distance(from, to) / 2;
    return v3_mix(from, to, 0.5f);
}

static size_t block_index(const grid *of, block_place block)
{
    return ((size_t)block.at[2] * of->blocks[1] + block.at[1]) * of->blocks[0] + block.at[0];
}

static bool on_border(const grid *of, block_place first, uint32_t span)
{
    bool touches = false;
    for (uint32_t axis = 0; axis < 3; axis++)
        touches |= (first.at[axis] == 0 && (axis || !of->halved)) || first.at[axis] + span >= of->blocks[axis];
    return touches;
}

static void find_near_blocks(context *ctx, sampling *work, block_place first, uint32_t span, const float *known)
{
    grid *to = work->to;
    if (first.at[0] >= to->blocks[0] || first.at[1] >= to->blocks[1] || first.at[2] >= to->blocks[2])
        return;
    if (!known && span <= CLUSTER) {
        float radius;
        bool inside;
        context_heed_cancel(ctx);
        vec3 centre = sphere_round(to, first, span, &radius);
        if (!field_may_cross(work->skins[SLOT_WIDTHS - 1], centre, radius, &inside) &&
            !(inside && on_border(to, first, span)))
            known = inside ? to->all_inside : to->all_outside;
    }
    if (span == 1 && known)
        to->samples[block_index(to, first)] = known;
    else if (span == 1)
        *PUSH(ctx, work->near) = first;
    for (uint32_t k = 0, half = span / 2; half && k < 8; k++)
        find_near_blocks(ctx, work,
                         (block_place){{first.at[0] + (k & 1) * half, first.at[1] + (k >> 1 & 1) * half,
                                        first.at[2] + (k >> 2) * half}},
                         half, known);
}

/* Many blends on top of each other can swell the skin past any bound, and it must still close. */
static void seal_border(const grid *of, block_place block, float *samples)
{
    for (uint32_t axis = 0, stride = 1; axis < 3; axis++, stride *= BLOCK) {
        bool first = block.at[axis] == 0 && (axis || !of->halved), last = block.at[axis] + 1 == of->blocks[axis];
        for (uint32_t i = 0; (first || last) && i < BLOCK_POINTS; i++) {
            uint32_t layer = i / stride % BLOCK;
            if (samples[i] < 0 && ((first && layer == 0) || (last && layer == BLOCK - 1)))
                samples[i] = of->all_outside[0];
        }
    }
}

static void sample_block(const sampling *work, block_place block, field_batch *batch, float *samples)
{
    const grid *of = work->to;
    uint16_t points[SLOT_WIDTHS][BLOCK_POINTS];
    uint32_t counts[SLOT_WIDTHS] = {0}, x = block.at[0] * BLOCK, y = block.at[1] * BLOCK, z = block.at[2] * BLOCK;
    for (uint32_t i = 0; i < BLOCK_POINTS; i++) {
        uint32_t width =
            greater_count(work->widths[0][x + i % BLOCK], greater_count(work->widths[1][y + i / BLOCK % BLOCK],
                                                                        work->widths[2][z + i / (BLOCK * BLOCK)]));
        points[width][counts[width]++] = (uint16_t)i;
    }
    float radius;
    vec3 centre = sphere_round(of, block, 1, &radius);
    for (uint32_t width = 0; width < SLOT_WIDTHS; width++) {
        batch->count = counts[width];
        for (uint32_t n = 0; n < counts[width]; n++) {
            uint32_t i = points[width][n];
            batch->position[0][n] = of->planes[0][x + i % BLOCK];
            batch->position[1][n] = of->planes[1][y + i / BLOCK % BLOCK];
            batch->position[2][n] = of->planes[2][z + i / (BLOCK * BLOCK)];
        }
        if (counts[width])
            field_measure(work->skins[width], batch, centre, 1.2f * radius);
        for (uint32_t n = 0; n < counts[width]; n++)
            samples[points[width][n]] = batch->distance[n];
    }
}

static void sample_blocks(context *worker, void *data, uint32_t index)
{
    const sampling *work = data;
    field_batch *batch = TEMP(worker, field_batch, 1);
    for (uint32_t n = index * BLOCKS_A_JOB; n < lesser_count(work->near.count, (index + 1) * BLOCKS_A_JOB); n++) {
        context_heed_cancel(worker);
        block_place block = work->near.items[n];
        float *samples = work->store + (size_t)n * BLOCK_POINTS;
        sample_block(work, block, batch, samples);
        seal_border(work->to, block, samples);
        work->to->samples[block_index(work->to, block)] = samples;
    }
}

/* Blades too thin for the finest cells are sampled thicker; the finished skin settles back onto them. */
static shapes with_thick_blades(context *ctx, const plan *of)
{
    shapes made = of->shapes;
    made.all.items = TEMP(ctx, shape, made.all.count);
    float least = of->finest_cell / BLADE_CELL;
    for (uint32_t i = 0; i < made.all.count; i++) {
        shape *each = &made.all.items[i];
        *each = of->shapes.all.items[i];
        if (is_blade(each))
            each->radii =
                v3(greater(each->radii.x, least), greater(each->radii.y, least), greater(each->radii.z, least));
    }
    return made;
}

/* A slot narrower than a cell can slip between two samples and leave a web, so each sample sees slots as wide as its
 * own cells. A slot begins its own width before it is whole, and sockets reach that much further to spare the roots. */
static void fit_slots(context *ctx, const plan *of, const part *parts, sampling *work)
{
    float cells[SLOT_WIDTHS];
    shapes widened = with_thick_blades(ctx, of);
    widened.parts.items = TEMP(ctx, part, widened.parts.count);
    for (uint32_t width = 0; width < SLOT_WIDTHS; width++) {
        cells[width] = 1.01f * of->finest_cell * power(of->cell / of->finest_cell, (float)(width + 1) / SLOT_WIDTHS);
        for (uint32_t i = 0; i < widened.parts.count; i++) {
            widened.parts.items[i] = parts[i];
            widened.parts.items[i].reach += 0.8f * cells[width];
        }
        work->skins[width] = field_compile_in_scratch(ctx, &widened, NONE, cells[width]);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float *planes = work->to->planes[axis];
        uint32_t count = work->to->blocks[axis] * BLOCK;
        uint8_t *widths = work->widths[axis] = TEMP(ctx, uint8_t, count);
        for (uint32_t i = 0; i < count; i++) {
            float cell = greater(i ? planes[i] - planes[i - 1] : 0, i + 1 < count ? planes[i + 1] - planes[i] : 0);
            while (widths[i] + 1 < SLOT_WIDTHS && cells[widths[i]] < cell)
                widths[i]++;
        }
    }
}

static const float *uniform_block(context *ctx, float distance)
{
    float *samples = TEMP(ctx, float, BLOCK_POINTS);
    for (uint32_t i = 0; i < BLOCK_POINTS; i++)
        samples[i] = distance;
    return samples;
}

grid grid_sample(context *ctx, const plan *of, const part *parts)
{
    bounds whole = NO_BOUNDS;
    needs list = find_needs(ctx, of, &whole);
    grid made = {.halved = of->shapes.symmetric,
                 .all_outside = uniform_block(ctx, of->cell),
                 .all_inside = uniform_block(ctx, -of->cell)};
    if (made.halved)
        whole.low.x = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        made.planes[axis] = TEMP(ctx, float, MOST_PLANES);
        made.blocks[axis] =
            lay_planes(made.planes[axis], of, &list, axis, v3_at(whole.low, axis), v3_at(whole.high, axis));
    }
    size_t blocks = (size_t)made.blocks[0] * made.blocks[1] * made.blocks[2];
    if (blocks > MOST_BLOCKS)
        fail(ctx, of->body.bones[ROOT_BONE].at, "limit.grid",
             "the body spans too much space for its thickness; bring stray shapes in, or lower budget.triangles");
    made.samples = TEMP(ctx, const float *, blocks);
    sampling work = {&made};
    fit_slots(ctx, of, parts, &work);
    find_near_blocks(ctx, &work, (block_place){{0}}, MOST_PLANES / BLOCK, NULL);
    work.store = TEMP_UNSET(ctx, float, (size_t)work.near.count *BLOCK_POINTS);
    jobs_run(ctx, (work.near.count + BLOCKS_A_JOB - 1) / BLOCKS_A_JOB, sample_blocks, &work);
    return made;
}
