/* A model's solid as one connected set of cells, and distances through it. Lengths are in cells from here on, and the
 * mirror plane is x = 0. */
#ifndef SINEW_AUTORIG_FLESH_H
#define SINEW_AUTORIG_FLESH_H

#include "geom/solid.h"

typedef struct flesh {
    solid grid; /* in the model's lengths */
    solid_steps steps;
    uint32_t *numbers; /* for each of the grid's cells, its number here plus 1; or 0 */
    uint32_t count;
    uint32_t *cells; /* in the grid */
    vec3 *at;
    float *depth;
    float size;  /* the longest side of its bounds */
    float share; /* of all of the model's solid; the rest lay too far off to be joined */
} flesh;

/* In scratch memory, as all else that is found in it. The model's mirror plane is x = 0. */
flesh flesh_make(context *ctx, const mesh *model, uint32_t wanted_cells);
/* The cell at a point, or NONE. */
uint32_t flesh_cell(const flesh *of, vec3 point);
/* 0 outside. */
float flesh_depth(const flesh *of, vec3 point);
/* The same, before legs that touch were parted. */
float flesh_first_depth(const flesh *of, vec3 point);
/* How far it is from a point to the surface along a unit vector. */
float flesh_reach(const flesh *of, vec3 from, vec3 way);
/* The same, going on past any gap that may be a mouth. */
float flesh_last(const flesh *of, vec3 from, vec3 way);

/* The cheapest ways to every cell. */
typedef struct routes {
    float *cost;
    uint32_t *from;  /* the cell before, or NONE at a start */
    uint32_t *order; /* by rising cost */
} routes;

/* With no start: each cost is FAR until the caller lowers it. */
routes routes_open(context *ctx, const flesh *in);
/* `tolls` is the cost of a unit of length in each cell, or NULL for 1. */
void routes_spread(context *ctx, const flesh *in, const float *tolls, routes *ways);

static inline uint32_t flesh_neighbour(const flesh *of, uint32_t cell, uint32_t step)
{
    return of->numbers[of->cells[cell] + of->steps.offsets[step]] - 1;
}

/* The head of an item's set, in a forest whose roots are their own parents. */
static inline uint32_t set_of(uint32_t *parents, uint32_t item)
{
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

#endif
