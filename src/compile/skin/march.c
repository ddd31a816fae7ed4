/* Marching cubes in two rounds of jobs. The first counts what each block will add; the second can then write it in
 * place. A block has the vertices on the edges that start at its own samples. */
#include "base/jobs.h"
#include "base/lanes.h"
#include "compile/skin/grid.h"
#include "geom/cubes.h"

#include <string.h>

enum { SIDE = BLOCK + 1, CELL_BITS = (1 << BLOCK) - 1, BLOCKS_A_JOB = 32 };
static const float NEAREST_CORNER = 0.03f;

/* A block's samples, with the first layer of the blocks after it. */
typedef struct window {
    uint32_t first[3];
    const float *samples[8]; /* the block, then those after it along x, y and z, a bit for each */
} window;

typedef struct crossed_block {
    uint32_t at[3];
    uint32_t first_vertex, first_triangle; /* in the first round, how many */
    uint16_t inside[SIDE][SIDE];           /* z and y, with a bit for each x */
    uint8_t crossings[3][BLOCK][BLOCK];    /* likewise, for the edges along each axis */
    uint16_t before[3][BLOCK][BLOCK];      /* the block's vertices in earlier rows */
    uint32_t edge_vertices;                /* those in the middles of loops follow them */
} crossed_block;

typedef struct marcher {
    const grid *grid;
    cube_case cases[256];
    uint8_t bit_counts[256];
    crossed_block *blocks;
    uint32_t block_count;
    uint32_t *places; /* for each of the grid's blocks that may be crossed, its place among `blocks` */
    lined_mesh out;
} marcher;

static size_t index_of(const grid *of, const uint32_t at[3], uint32_t after)
{
    uint32_t x = at[0] + (after & 1), y = at[1] + (after >> 1 & 1), z = at[2] + (after >> 2);
    if (x >= of->blocks[0] || y >= of->blocks[1] || z >= of->blocks[2])
        return SIZE_MAX;
    return ((size_t)z * of->blocks[1] + y) * of->blocks[0] + x;
}

static window open_window(const grid *of, const uint32_t at[3])
{
    window made = {{at[0] * BLOCK, at[1] * BLOCK, at[2] * BLOCK}};
    for (uint32_t k = 0; k < 8; k++) {
        size_t index = index_of(of, at, k);
        made.samples[k] = index == SIZE_MAX ? of->all_outside : of->samples[index];
    }
    return made;
}

static inline const float *sample_at(const window *in, uint32_t x, uint32_t y, uint32_t z)
{
    return in->samples[x / BLOCK + y / BLOCK * 2 + z / BLOCK * 4] + (z % BLOCK * BLOCK + y % BLOCK) * BLOCK + x % BLOCK;
}

/* A bit for each cell of the row that the skin passes through. */
static inline uint32_t crossed_cells(const crossed_block *in, uint32_t y, uint32_t z)
{
    uint32_t some = in->inside[z][y] | in->inside[z][y + 1] | in->inside[z + 1][y] | in->inside[z + 1][y + 1];
    uint32_t all = in->inside[z][y] & in->inside[z][y + 1] & in->inside[z + 1][y] & in->inside[z + 1][y + 1];
    return (some | some >> 1) & ~(all & all >> 1) & CELL_BITS;
}

static inline const cube_case *case_at(const marcher *m, const crossed_block *in, uint32_t x, uint32_t y, uint32_t z)
{
    return &m->cases[(in->inside[z][y] >> x & 3) | (in->inside[z][y + 1] >> x & 3) << 2 |
                     (in->inside[z + 1][y] >> x & 3) << 4 | (in->inside[z + 1][y + 1] >> x & 3) << 6];
}

static void find_crossings(const marcher *m, crossed_block *block)
{
    const window in = open_window(m->grid, block->at);
    for (uint32_t z = 0; z < SIDE; z++) {
        for (uint32_t y = 0; y < SIDE; y++) {
            uint32_t bits = (uint32_t)(*sample_at(&in, BLOCK, y, z) < 0) << BLOCK;
            for (uint32_t x = 0; x < BLOCK; x += LANES)
                bits |= lanes_bits(lanes_load(sample_at(&in, 0, y, z) + x) < 0) << x;
            block->inside[z][y] = (uint16_t)bits;
        }
    }
    for (uint32_t line = 0; line < BLOCK * BLOCK; line++) {
        uint32_t z = line / BLOCK, y = line % BLOCK, own = block->inside[z][y];
        const uint32_t next[] = {own >> 1, block->inside[z][y + 1], block->inside[z + 1][y]};
#pragma GCC unroll 3
        for (uint32_t axis = 0; axis < 3; axis++) {
            block->crossings[axis][z][y] = (uint8_t)(own ^ next[axis]);
            block->before[axis][z][y] = (uint16_t)block->edge_vertices;
            block->edge_vertices += m->bit_counts[block->crossings[axis][z][y]];
        }
    }
}

static void count_block(const marcher *m, crossed_block *block)
{
    find_crossings(m, block);
    block->first_vertex = block->edge_vertices;
    for (uint32_t line = 0; line < BLOCK * BLOCK; line++) {
        for (uint32_t cells = crossed_cells(block, line % BLOCK, line / BLOCK); cells; cells &= cells - 1) {
            const cube_case *cell = case_at(m, block, (uint32_t)__builtin_ctz(cells), line % BLOCK, line / BLOCK);
            for (const cube_loop *loop = cell->loops; loop < cell->loops + cell->loop_count; loop++) {
                block->first_triangle += loop->needs_centre ? loop->count : loop->count - 2U;
                block->first_vertex += loop->needs_centre;
            }
        }
    }
}

static inline vec3 crossing_point(const grid *of, const window *in, uint32_t x, uint32_t y, uint32_t z, uint32_t axis)
{
    uint32_t far_x = x + (axis == 0), far_y = y + (axis == 1), far_z = z + (axis == 2);
    float near = *sample_at(in, x, y, z);
    float share = clamp(near / (near - *sample_at(in, far_x, far_y, far_z)), NEAREST_CORNER, 1 - NEAREST_CORNER);
    const float *xs = of->planes[0] + in->first[0], *ys = of->planes[1] + in->first[1],
                *zs = of->planes[2] + in->first[2];
    return v3_mix(v3(xs[x], ys[y], zs[z]), v3(xs[far_x], ys[far_y], zs[far_z]), share);
}

static void place_vertices(const marcher *m, const crossed_block *block, const window *in)
{
    uint32_t v = block->first_vertex;
    for (uint32_t line = 0; line < BLOCK * BLOCK; line++) {
        uint32_t z = line / BLOCK, y = line % BLOCK;
        uint32_t edges = block->crossings[0][z][y] | (uint32_t)block->crossings[1][z][y] << BLOCK |
                         (uint32_t)block->crossings[2][z][y] << 2 * BLOCK;
        for (; edges; edges &= edges - 1, v++) {
            uint32_t x = (uint32_t)__builtin_ctz(edges) % BLOCK, axis = (uint32_t)__builtin_ctz(edges) / BLOCK;
            m->out.mesh.positions[v] = crossing_point(m->grid, in, x, y, z, axis);
            m->out.lines[v] = m->grid->halved && in->first[0] + x == 0 && axis != 0 ? LINE_MIRROR : 0;
        }
    }
}

/* One block's part of the second round. */
typedef struct stitching {
    const marcher *marcher;
    window in;
    const crossed_block *owners[8]; /* in the window's order */
    mesh to;                        /* its counts say where the next centre and the next triangle go */
} stitching;

static void stitch_loop(stitching *work, const uint32_t cell[3], const cube_loop *loop)
{
    uint32_t ring[12] = {0};
    vec3 sum = {0};
    for (uint32_t i = 0; i < loop->count; i++) {
        uint32_t corner = loop->edges[i] / 3U, axis = loop->edges[i] % 3U;
        uint32_t x = cell[0] + (corner & 1), y = cell[1] + (corner >> 1 & 1), z = cell[2] + (corner >> 2);
        const crossed_block *owner = work->owners[x / BLOCK + y / BLOCK * 2 + z / BLOCK * 4];
        ring[i] = owner->first_vertex + owner->before[axis][z % BLOCK][y % BLOCK] +
                  work->marcher->bit_counts[owner->crossings[axis][z % BLOCK][y % BLOCK] & ((1U << x % BLOCK) - 1)];
        if (loop->needs_centre)
            sum = v3_add(sum, crossing_point(work->marcher->grid, &work->in, x, y, z, axis));
    }
    if (loop->needs_centre) {
        uint32_t centre = mesh_add_vertex(&work->to, v3_scale(sum, 1 / (float)loop->count));
        for (uint32_t i = 0; i < loop->count; i++)
            mesh_add_triangle(&work->to, centre, ring[i], ring[(i + 1) % loop->count]);
        return;
    }
    for (uint32_t i = 2; i < loop->count; i++)
        mesh_add_triangle(&work->to, ring[0], ring[i - 1], ring[i]);
}

static void stitch_block(const marcher *m, const crossed_block *block)
{
    stitching work = {m, open_window(m->grid, block->at),
                      .to = {m->out.mesh.positions, m->out.mesh.corners, block->first_vertex + block->edge_vertices,
                             block->first_triangle}};
    for (uint32_t k = 0; k < 8; k++) {
        size_t index = index_of(m->grid, block->at, k);
        work.owners[k] = index == SIZE_MAX ? block : &m->blocks[m->places[index]];
    }
    place_vertices(m, block, &work.in);
    for (uint32_t line = 0; line < BLOCK * BLOCK; line++) {
        for (uint32_t cells = crossed_cells(block, line % BLOCK, line / BLOCK); cells; cells &= cells - 1) {
            const uint32_t at[] = {(uint32_t)__builtin_ctz(cells), line % BLOCK, line / BLOCK};
            const cube_case *cell = case_at(m, block, at[0], at[1], at[2]);
            for (uint32_t i = 0; i < cell->loop_count; i++)
                stitch_loop(&work, at, &cell->loops[i]);
        }
    }
}

static void march_blocks(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const marcher *m = data;
    for (uint32_t i = index * BLOCKS_A_JOB; i < lesser_count(m->block_count, (index + 1) * BLOCKS_A_JOB); i++) {
        if (m->out.lines)
            stitch_block(m, &m->blocks[i]);
        else
            count_block(m, &m->blocks[i]);
    }
}

/* No skin can pass through a window whose blocks are all inside, or all outside. */
static void list_blocks(context *ctx, marcher *m)
{
    const uint32_t *sizes = m->grid->blocks, count = sizes[0] * sizes[1] * sizes[2];
    uint32_t *listed = TEMP(ctx, uint32_t, count);
    m->places = TEMP(ctx, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        context_heed_cancel_at(ctx, i);
        window in = open_window(m->grid, (uint32_t[]){i % sizes[0], i / sizes[0] % sizes[1], i / sizes[0] / sizes[1]});
        if (memcmp(in.samples, in.samples + 1, sizeof in.samples - sizeof in.samples[0]) != 0)
            listed[m->places[i] = m->block_count++] = i;
    }
    m->blocks = TEMP(ctx, crossed_block, m->block_count);
    for (uint32_t n = 0; n < m->block_count; n++) {
        uint32_t i = listed[n];
        memcpy(m->blocks[n].at, (uint32_t[]){i % sizes[0], i / sizes[0] % sizes[1], i / sizes[0] / sizes[1]},
               sizeof m->blocks[n].at);
    }
}

lined_mesh grid_march(context *ctx, const grid *from)
{
    marcher *m = TEMP(ctx, marcher, 1);
    m->grid = from;
    for (uint32_t i = 0; i < COUNT_OF(m->cases); i++) {
        m->cases[i] = cube_case_of(i);
        m->bit_counts[i] = (uint8_t)(m->bit_counts[i / 2] + i % 2);
    }
    list_blocks(ctx, m);
    uint32_t jobs = (m->block_count + BLOCKS_A_JOB - 1) / BLOCKS_A_JOB, vertices = 0, triangles = 0;
    jobs_run(ctx, jobs, march_blocks, m);
    for (crossed_block *each = m->blocks; each < m->blocks + m->block_count; each++) {
        vertices += each->first_vertex;
        triangles += each->first_triangle;
        each->first_vertex = vertices - each->first_vertex;
        each->first_triangle = triangles - each->first_triangle;
    }
    m->out = (lined_mesh){{TEMP(ctx, vec3, vertices), TEMP(ctx, uint32_t, 3 * (size_t)triangles), vertices, triangles},
                          TEMP(ctx, uint8_t, vertices)};
    jobs_run(ctx, jobs, march_blocks, m);
    return m->out;
}
