#include "geom/cubes.h"
#include "stages/skin/grid.h"

#include <string.h>

enum { SIDE = BLOCK + 1, ROW_BITS = (1 << SIDE) - 1 };
static const float NEAREST_CORNER = 0.03f;

typedef struct known_vertex {
    uint64_t edge; /* 0 in an empty slot */
    uint32_t vertex;
} known_vertex;

/* A block's samples, with the first layer of the blocks after it. */
typedef struct window {
    uint32_t first[3];
    float distance[SIDE][SIDE][SIDE]; /* z, y, x */
    uint32_t inside[SIDE][SIDE];      /* a bit for each x */
} window;

typedef struct marcher {
    const grid *grid;
    cube_case cases[256];
    lined_mesh out;
    known_vertex *known;
    uint32_t known_mask, quarter_vertices;
} marcher;

static const float *block_at(const grid *of, uint32_t x, uint32_t y, uint32_t z)
{
    if (x >= of->blocks[0] || y >= of->blocks[1] || z >= of->blocks[2])
        return of->all_outside;
    return of->samples[((size_t)z * of->blocks[1] + y) * of->blocks[0] + x];
}

/* False if no skin can pass through the block. */
static bool open_window(const grid *of, size_t index, window *to)
{
    uint32_t x = (uint32_t)(index % of->blocks[0]), y = (uint32_t)(index / of->blocks[0] % of->blocks[1]),
             z = (uint32_t)(index / of->blocks[0] / of->blocks[1]);
    const float *blocks[8];
    bool varies = false;
    for (uint32_t k = 0; k < 8; k++) {
        blocks[k] = block_at(of, x + (k & 1), y + (k >> 1 & 1), z + (k >> 2));
        varies |= blocks[k] != blocks[0];
    }
    to->first[0] = x * BLOCK;
    to->first[1] = y * BLOCK;
    to->first[2] = z * BLOCK;
    for (uint32_t k = 0; varies && k < SIDE; k++) {
        for (uint32_t j = 0; j < SIDE; j++) {
            uint32_t which = j / BLOCK * 2 + k / BLOCK * 4, start = (k % BLOCK * BLOCK + j % BLOCK) * BLOCK, bits = 0;
            float *line = to->distance[k][j];
            memcpy(line, blocks[which] + start, BLOCK * sizeof(float));
            line[BLOCK] = blocks[which + 1][start];
            for (uint32_t i = 0; i < SIDE; i++)
                bits |= (uint32_t)(line[i] < 0) << i;
            to->inside[k][j] = bits;
        }
    }
    return varies;
}

static uint32_t vertex_on(marcher *m, const window *in, const uint32_t cell[3], uint32_t edge)
{
    uint32_t corner = edge / 3, axis = edge % 3, at[3], whole[3];
    for (uint32_t k = 0; k < 3; k++) {
        at[k] = cell[k] + (corner >> k & 1);
        whole[k] = in->first[k] + at[k];
    }
    uint64_t key = ((uint64_t)whole[2] << 32 | (uint64_t)whole[1] << 16 | whole[0]) * 4 + axis + 1;
    uint32_t slot = (uint32_t)(key * 0x9e3779b97f4a7c15U >> 36) & m->known_mask;
    for (; m->known[slot].edge; slot = (slot + 1) & m->known_mask)
        if (m->known[slot].edge == key)
            return m->known[slot].vertex;
    float point[3], near = in->distance[at[2]][at[1]][at[0]];
    at[axis]++;
    float share = clamp(near / (near - in->distance[at[2]][at[1]][at[0]]), NEAREST_CORNER, 1 - NEAREST_CORNER);
    for (uint32_t k = 0; k < 3; k++)
        point[k] = m->grid->planes[k][whole[k]];
    point[axis] = mix(point[axis], m->grid->planes[axis][whole[axis] + 1], share);
    uint32_t made = mesh_add_vertex(&m->out.mesh, v3(point[0], point[1], point[2]));
    m->out.lines[made] = m->grid->halved && whole[0] == 0 && axis != 0 ? LINE_MIRROR : 0;
    m->known[slot] = (known_vertex){key, made};
    return made;
}

static void march_loop(marcher *m, const window *in, const uint32_t cell[3], const cube_loop *loop)
{
    mesh *to = &m->out.mesh;
    uint32_t ring[12] = {0};
    vec3 sum = {0};
    for (uint32_t i = 0; i < loop->count; i++) {
        ring[i] = vertex_on(m, in, cell, loop->edges[i]);
        sum = v3_add(sum, to->positions[ring[i]]);
    }
    if (loop->needs_centre) {
        uint32_t centre = mesh_add_vertex(to, v3_scale(sum, 1 / (float)loop->count));
        for (uint32_t i = 0; i < loop->count; i++)
            mesh_add_triangle(to, centre, ring[i], ring[(i + 1) % loop->count]);
        return;
    }
    for (uint32_t i = 2; i < loop->count; i++)
        mesh_add_triangle(to, ring[0], ring[i - 1], ring[i]);
}

/* With no mesh to add to, it only counts. */
static void march_window(marcher *m, const window *in)
{
    for (uint32_t z = 0; z < BLOCK; z++) {
        for (uint32_t y = 0; y < BLOCK; y++) {
            const uint32_t edges[4] = {in->inside[z][y], in->inside[z][y + 1], in->inside[z + 1][y],
                                       in->inside[z + 1][y + 1]};
            uint32_t some = edges[0] | edges[1] | edges[2] | edges[3], all = edges[0] & edges[1] & edges[2] & edges[3];
            for (uint32_t crossed = (some | some >> 1) & ~(all & all >> 1) & ROW_BITS >> 1; crossed;
                 crossed &= crossed - 1) {
                uint32_t x = (uint32_t)__builtin_ctz(crossed);
                const cube_case *shape_of_cell = &m->cases[(edges[0] >> x & 3) | (edges[1] >> x & 3) << 2 |
                                                           (edges[2] >> x & 3) << 4 | (edges[3] >> x & 3) << 6];
                for (uint32_t i = 0; i < shape_of_cell->loop_count; i++) {
                    const cube_loop *loop = &shape_of_cell->loops[i];
                    if (m->known) {
                        march_loop(m, in, (uint32_t[]){x, y, z}, loop);
                    } else {
                        m->out.mesh.triangle_count += loop->needs_centre ? loop->count : loop->count - 2U;
                        /* Four cells share an edge, but only two one on the mirror. */
                        m->quarter_vertices += loop->count * (in->first[0] + x ? 1U : 2U) + 4U * loop->needs_centre;
                    }
                }
            }
        }
    }
}

lined_mesh grid_march(context *ctx, const grid *from)
{
    marcher *m = TEMP(ctx, marcher, 1);
    m->grid = from;
    for (uint32_t i = 0; i < COUNT_OF(m->cases); i++)
        m->cases[i] = cube_case_of(i);
    size_t blocks = (size_t)from->blocks[0] * from->blocks[1] * from->blocks[2], *crossed = TEMP(ctx, size_t, blocks),
           crossed_count = 0;
    window in;
    for (size_t i = 0; i < blocks; i++) {
        uint32_t before = m->out.mesh.triangle_count;
        if (open_window(from, i, &in))
            march_window(m, &in);
        if (m->out.mesh.triangle_count > before)
            crossed[crossed_count++] = i;
    }
    uint32_t vertices = m->quarter_vertices / 4 + 1, slots = 16;
    while (slots < 2 * vertices)
        slots *= 2;
    m->out =
        (lined_mesh){{TEMP(ctx, vec3, vertices), TEMP(ctx, uint32_t, 3 * (size_t)m->out.mesh.triangle_count), 0, 0},
                     TEMP(ctx, uint8_t, vertices)};
    m->known = TEMP(ctx, known_vertex, slots);
    m->known_mask = slots - 1;
    for (size_t i = 0; i < crossed_count; i++)
        if (open_window(from, crossed[i], &in))
            march_window(m, &in);
    return m->out;
}
