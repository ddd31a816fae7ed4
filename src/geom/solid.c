/* A cell is inside if the winding number says so along two of the three axes, or if the surface walls it in. */
#include "geom/solid.h"

#include <string.h>

/* A cell's marks while the solid is made. At first two bits count the axes that vote for it, and two those that cannot
 * tell. */
enum { VOTES = 3, ENOUGH_VOTES = 2, DOUBT = 4, DOUBTS = 3 * DOUBT };
enum { TOUCHED = 1, THIN = 2, KEPT = 4, REACHED = 8, FILLED = 16 };
enum { MOST_NEIGHBOURS = 15, MENDINGS = 3 };
/* A cell on a thick part's surface has about 9 filled neighbours. Keeping those would close narrow gaps. */
enum { THICK_NEIGHBOURS = 5, LONGEST_SIDE = 2048 };
static const float SAMPLE_STEP = 0.6f;    /* cells between samples of the surface, so that they miss few */
static const double MOST_SAMPLES = 4e8;   /* a few seconds' work; a creature needs under a hundredth of it */
static const float TINIEST_CELL = 1e-30f; /* so that its inverse is finite */

typedef struct maker {
    context *ctx;
    const mesh *from;
    solid *made;
    vec3 *points; /* in cells from the origin */
    uint8_t *marks;
    uint32_t strides[3], total;
} maker;

static uint32_t count_along(float length, float cell)
{
    return 2 * ((uint32_t)(0.5f * length / cell + 0.51f) + SOLID_MARGIN) + 1;
}

float solid_cell_for(bounds box, uint32_t cells)
{
    vec3 size = bounds_size(box);
    float cell = greater(v3_most(size) / LONGEST_SIDE, TINIEST_CELL);
    while (cell < v3_most(size) &&
           (uint64_t)count_along(size.x, cell) * count_along(size.y, cell) * count_along(size.z, cell) > cells)
        cell *= 1.02f;
    return cell;
}

solid_steps solid_neighbours(const solid *of)
{
    solid_steps made;
    for (uint32_t i = 0, n = 0; i < 27; i++) {
        uint32_t x = i % 3, y = i / 3 % 3, z = i / 9, moves = (x != 1) + (y != 1) + (z != 1);
        if (!moves)
            continue;
        made.offsets[n] = solid_index(of, x, y, z) - solid_index(of, 1, 1, 1);
        made.lengths[n++] = sqrtf((float)moves);
    }
    return made;
}

/* With its longest edge from the first corner to the second. Gives its height over that edge. */
static float load_triangle(const maker *m, uint32_t triangle, vec3 *into)
{
    const uint32_t *corners = mesh_triangle(m->from, triangle);
    float longest = -1;
    for (uint32_t i = 0; i < 3; i++) {
        vec3 a = m->points[corners[i]], b = m->points[corners[(i + 1) % 3]];
        if (v3_distance(a, b) > longest) {
            longest = v3_distance(a, b);
            into[0] = a;
            into[1] = b;
            into[2] = m->points[corners[(i + 2) % 3]];
        }
    }
    return v3_distance(into[2], segment_nearest(into[0], into[1], into[2]));
}

static void require_few_samples(const maker *m)
{
    double samples = 0;
    for (uint32_t t = 0; t < m->from->triangle_count; t++) {
        vec3 at[3];
        float height = load_triangle(m, t, at);
        samples += (1 + height / SAMPLE_STEP) * (1 + 0.5f * v3_distance(at[0], at[1]) / SAMPLE_STEP);
        context_heed_cancel_at(m->ctx, t);
    }
    if (samples > MOST_SAMPLES)
        fail(m->ctx, NOWHERE, "limit.mesh",
             "the mesh has thousands of layers of large triangles; remove its copies and hidden parts");
}

static void touch(const maker *m, vec3 at)
{
    m->marks[solid_index(m->made, (uint32_t)(at.x + 0.5f), (uint32_t)(at.y + 0.5f), (uint32_t)(at.z + 0.5f))] |=
        TOUCHED;
}

/* In rows along each triangle's longest edge, so that a sliver costs only its length. */
static void touch_surface(const maker *m)
{
    for (uint32_t t = 0, turn = 0; t < m->from->triangle_count; t++) {
        vec3 at[3];
        float height = load_triangle(m, t, at);
        uint32_t rows = 1 + (uint32_t)(height / SAMPLE_STEP);
        for (uint32_t row = 0; row < rows; row++) {
            vec3 a = v3_mix(at[0], at[2], (float)row / (float)rows), b = v3_mix(at[1], at[2], (float)row / (float)rows);
            uint32_t steps = 1 + (uint32_t)(v3_distance(a, b) / SAMPLE_STEP);
            vec3 step = v3_scale(v3_sub(b, a), 1 / (float)steps);
            for (uint32_t i = 0; i <= steps; i++)
                touch(m, v3_step(a, step, (float)i));
            context_heed_cancel_at(m->ctx, ++turn);
        }
        touch(m, at[2]);
    }
}

/* From the lower end, so that the two triangles of an edge agree to the bit. */
static vec3 edge_at(vec3 low, vec3 high, float y)
{
    return v3_mix(low, high, (y - low.y) / (high.y - low.y));
}

/* Adds 1 or -1 to the first cell past the triangle on each line along z that passes through it. */
static void cross_triangle(const vec3 *at, const uint32_t *strides, uint8_t *crossings)
{
    float low = lesser(at[0].y, lesser(at[1].y, at[2].y)), high = greater(at[0].y, greater(at[1].y, at[2].y));
    for (uint32_t row = (uint32_t)ceilf(low); (float)row < high; row++) {
        vec3 rising = {0}, falling = {0};
        float y = (float)row;
        for (uint32_t i = 0; i < 3; i++) {
            vec3 a = at[i], b = at[(i + 1) % 3];
            if (a.y <= y && y < b.y)
                rising = edge_at(a, b, y);
            else if (b.y <= y && y < a.y)
                falling = edge_at(b, a, y);
        }
        bool forward = falling.x < rising.x;
        vec3 from = forward ? falling : rising, to = forward ? rising : falling;
        for (uint32_t column = (uint32_t)ceilf(from.x); (float)column < to.x; column++) {
            uint32_t layer = (uint32_t)mix(from.z, to.z, ((float)column - from.x) / (to.x - from.x)) + 1;
            crossings[column * strides[0] + row * strides[1] + layer * strides[2]] += forward ? 1 : UINT8_MAX;
        }
    }
}

/* An axis votes for a cell that is wound round as seen from both ends of its line. A sheet or a hole upsets only one
 * end, and the sign does not matter. */
static void vote_along(const maker *m, uint32_t axis, uint8_t *windings)
{
    uint32_t u = (axis + 1) % 3, v = (axis + 2) % 3, strides[3] = {m->strides[u], m->strides[v], m->strides[axis]};
    memset(windings, 0, m->total);
    for (uint32_t t = 0; t < m->from->triangle_count; t++) {
        vec3 at[3];
        for (uint32_t i = 0; i < 3; i++) {
            vec3 point = m->points[mesh_triangle(m->from, t)[i]];
            at[i] = v3(v3_at(point, u), v3_at(point, v), v3_at(point, axis));
        }
        cross_triangle(at, strides, windings);
        context_heed_cancel_at(m->ctx, 16 * (size_t)t);
    }
    uint32_t stride = m->strides[axis], span = stride * m->made->counts[axis];
    for (uint32_t block = 0; block < m->total; block += span) {
        uint8_t *sums = windings + block, *marks = m->marks + block;
        for (uint32_t i = stride; i < span; i++)
            sums[i] += sums[i - stride];
        const uint8_t *last = sums + span - stride;
        for (uint32_t layer = 0; layer < span; layer += stride)
            for (uint32_t i = 0; i < stride; i++)
                marks[layer + i] += (sums[layer + i] && sums[layer + i] != last[i]) ? 1 : last[i] ? DOUBT : 0;
    }
}

/* Lines through holes leave pits and shafts, in which a cell that is in doubt goes with most of its neighbours. */
static void count_votes(const maker *m)
{
    solid_steps steps = solid_neighbours(m->made);
    uint8_t *marks = m->marks;
    uint32_t margin = steps.offsets[COUNT_OF(steps.offsets) - 1];
    for (uint32_t i = 0; i < m->total; i++)
        marks[i] |= (marks[i] & VOTES) >= ENOUGH_VOTES ? FILLED : 0;
    for (uint32_t round = 0; round < MENDINGS; round++) {
        for (uint32_t i = margin; i < m->total - margin; i++) {
            if (marks[i] & FILLED || ((marks[i] & VOTES) == 0 && (marks[i] & DOUBTS) < 2 * DOUBT))
                continue;
            uint32_t filled = 0;
            for (uint32_t n = 0; n < COUNT_OF(steps.offsets); n++)
                filled += (marks[i + steps.offsets[n]] & FILLED) != 0;
            marks[i] |= filled >= MOST_NEIGHBOURS ? FILLED : 0;
        }
        context_heed_cancel(m->ctx);
    }
    for (uint32_t i = 0; i < m->total; i++)
        marks[i] &= FILLED;
}

typedef struct flood {
    uint8_t *marks, walls;
    uint32_t *stack, count;
} flood;

static void seed_runs(flood *f, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        if (!(f->marks[i] & f->walls)) {
            f->marks[i] |= REACHED;
            f->stack[f->count++] = i;
            while (i + 1 < to && !(f->marks[i + 1] & f->walls))
                i++;
        }
}

/* Gives `mark` to what cannot be reached from outside. Runs may go on from the end of one row into the next, since the
 * margin is all outside. */
static void fill_enclosed(const maker *m, uint8_t walls, uint8_t mark, uint32_t *stack)
{
    flood f = {m->marks, walls | REACHED};
    f.stack = stack;
    seed_runs(&f, 0, 1);
    for (uint32_t turn = 0; f.count; turn++) {
        uint32_t from = f.stack[--f.count], to = from + 1;
        while (from && !(f.marks[from - 1] & f.walls))
            f.marks[--from] |= REACHED;
        while (to < m->total && !(f.marks[to] & f.walls))
            f.marks[to++] |= REACHED;
        for (uint32_t axis = 1; axis < 3; axis++) {
            uint32_t stride = m->strides[axis];
            seed_runs(&f, greater_count(from, stride) - stride, greater_count(to, stride) - stride);
            seed_runs(&f, from + stride, lesser_count(to + stride, m->total));
        }
        context_heed_cancel_at(m->ctx, turn);
    }
    for (uint32_t i = 0; i < m->total; i++)
        f.marks[i] = f.marks[i] & f.walls ? f.marks[i] & ~REACHED : f.marks[i] | mark;
}

/* Keeps the surface's cells where there is little solid beside them, and those that join them to the rest. */
static void keep_thin_parts(const maker *m)
{
    solid_steps steps = solid_neighbours(m->made);
    uint8_t *marks = m->marks;
    for (uint32_t i = 0; i < m->total; i++) {
        if ((marks[i] & (TOUCHED | FILLED)) != TOUCHED)
            continue;
        uint32_t filled = 0;
        for (uint32_t n = 0; n < COUNT_OF(steps.offsets); n++)
            filled += (marks[i + steps.offsets[n]] & FILLED) != 0;
        if (filled < THICK_NEIGHBOURS)
            marks[i] |= THIN;
        for (uint32_t n = 0; !filled && n < COUNT_OF(steps.offsets); n++)
            marks[i + steps.offsets[n]] |= marks[i + steps.offsets[n]] & TOUCHED ? KEPT : 0;
    }
}

/* One pass of the exact distance transform, over a run of cells with one outside at each end. Runs are short and
 * mostly shallow, so searching outward until it cannot improve is quicker than a lower envelope. */
static void deepen_run(float *squares, uint32_t stride, uint32_t count, float *copy)
{
    for (uint32_t i = 0; i < count; i++)
        copy[i] = squares[i * stride];
    for (uint32_t i = 0; i < count; i++) {
        float best = lesser(copy[i], square((float)lesser_count(i + 1, count - i)));
        for (uint32_t away = 1; square((float)away) < best; away++)
            best = lesser(best, square((float)away) + lesser(copy[i - away], copy[i + away]));
        squares[i * stride] = best;
    }
}

static void find_depths(const maker *m)
{
    const uint8_t *inside = m->made->inside;
    float *depth = m->made->depth, *copy = TEMP(m->ctx, float, 2 * LONGEST_SIDE);
    for (uint32_t axis = 0; axis < 3; axis++)
        for (uint32_t i = 0, stride = m->strides[axis], turn = 0; i < m->total; i++) {
            if (!inside[i] || inside[i - stride])
                continue;
            uint32_t count = 0;
            while (inside[i + count * stride])
                count++;
            for (uint32_t n = 0; !axis && n < count; n++)
                depth[i + n] = square((float)lesser_count(n + 1, count - n));
            if (axis)
                deepen_run(depth + i, stride, count, copy);
            context_heed_cancel_at(m->ctx, ++turn);
        }
    for (uint32_t i = 0; i < m->total; i++)
        if (inside[i])
            depth[i] = (sqrtf(depth[i]) - 0.5f) * m->made->cell;
}

solid solid_make(context *ctx, const mesh *from, float cell)
{
    bounds box = NO_BOUNDS;
    for (size_t i = 0; i < 3 * (size_t)from->triangle_count; i++)
        box = bounds_with(box, from->positions[from->corners[i]]);
    solid made = {.cell = greater(cell, solid_cell_for(box, SOLID_MOST_CELLS))};
    for (uint32_t axis = 0; axis < 3; axis++)
        made.counts[axis] = count_along(v3_at(bounds_size(box), axis), made.cell);
    vec3 half = v3_scale(v3((float)made.counts[0] - 1, (float)made.counts[1] - 1, (float)made.counts[2] - 1), 0.5f);
    made.origin = v3_step(bounds_middle(box), half, -made.cell);
    maker m = {ctx, from, &made, .strides = {1, made.counts[0], made.counts[0] * made.counts[1]},
               solid_cell_count(&made)};
    made.inside = TEMP(ctx, uint8_t, m.total);
    made.depth = TEMP(ctx, float, m.total);

    scratch_mark mark = scratch_begin(ctx);
    m.marks = TEMP(ctx, uint8_t, m.total);
    m.points = TEMP_UNSET(ctx, vec3, from->vertex_count);
    vec3 lowest = v3_step(half, bounds_size(box), -0.5f / made.cell);
    for (uint32_t v = 0; v < from->vertex_count; v++)
        m.points[v] = v3_step(lowest, v3_sub(from->positions[v], box.low), 1 / made.cell);
    require_few_samples(&m);
    for (uint32_t axis = 0; axis < 3; axis++)
        vote_along(&m, axis, made.inside);
    count_votes(&m);
    touch_surface(&m);
    uint32_t *stack = TEMP_UNSET(ctx, uint32_t, m.total);
    fill_enclosed(&m, FILLED | TOUCHED, FILLED, stack);
    keep_thin_parts(&m);
    fill_enclosed(&m, FILLED | THIN | KEPT, FILLED, stack);
    for (uint32_t i = 0; i < m.total; i++)
        made.inside[i] = (m.marks[i] & (FILLED | THIN | KEPT)) != 0;
    find_depths(&m);
    scratch_rewind(ctx, mark);
    return made;
}
