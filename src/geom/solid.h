/* The solid that a soup of triangles stands for, as a grid of cubes. It forgives holes, parts that overlap or lie
 * loose, and triangles that face inward. A sheet or a whisker thinner than a cell is a cell or two thick. */
#ifndef SINEW_GEOM_SOLID_H
#define SINEW_GEOM_SOLID_H

#include "base/context.h"
#include "base/mesh.h"

enum { SOLID_MARGIN = 2, SOLID_MOST_CELLS = 1 << 26 };

/* Cells run along x, then y, then z. Those within SOLID_MARGIN of the grid's faces are outside, so a cell that is
 * inside has all 26 neighbours. Each corner of a triangle lies in such a cell, or in one that touches one, if only by
 * a corner. */
typedef struct solid {
    vec3 origin; /* the centre of the first cell */
    float cell;  /* its side */
    uint32_t counts[3];
    uint8_t *inside; /* 0 or 1 */
    float *depth;    /* from a cell's centre to the surface, in the mesh's lengths: half a cell at least; 0 outside */
} solid;

/* The side at which about `cells` cover the box. */
float solid_cell_for(bounds box, uint32_t cells);
/* In scratch memory. The mesh needs a triangle, and finite positions. The middle of its bounds is a cell's centre.
 * `cell` is widened if it would give over SOLID_MOST_CELLS. Fails with "limit.mesh" if the triangles would cover the
 * grid's cells many hundred million times. */
solid solid_make(context *ctx, const mesh *from, float cell);

static inline uint32_t solid_cell_count(const solid *of)
{
    return of->counts[0] * of->counts[1] * of->counts[2];
}
static inline uint32_t solid_index(const solid *of, uint32_t x, uint32_t y, uint32_t z)
{
    return (z * of->counts[1] + y) * of->counts[0] + x;
}
static inline vec3 solid_centre(const solid *of, uint32_t index)
{
    uint32_t line = index / of->counts[0], layer = line / of->counts[1];
    return v3_step(of->origin, v3((float)(index % of->counts[0]), (float)(line % of->counts[1]), (float)layer),
                   of->cell);
}
/* The cell that holds the point, or else the nearest. */
static inline uint32_t solid_cell_at(const solid *of, vec3 point)
{
    vec3 at = v3_scale(v3_sub(point, of->origin), 1 / of->cell);
    return solid_index(of, (uint32_t)clamp(at.x + 0.5f, 0, (float)(of->counts[0] - 1)),
                       (uint32_t)clamp(at.y + 0.5f, 0, (float)(of->counts[1] - 1)),
                       (uint32_t)clamp(at.z + 0.5f, 0, (float)(of->counts[2] - 1)));
}

/* What to add to a cell's index for each of its neighbours, and how far away that is, in cells. */
typedef struct solid_steps {
    uint32_t offsets[26]; /* they wrap round */
    float lengths[26];
} solid_steps;

solid_steps solid_neighbours(const solid *of);

#endif
