/* A bone's hold on a vertex is the share that it and all the bones under it have together: 0 before its joint, 1 well
 * past it. Weights are the differences between holds. */
#ifndef SINEW_RIG_HOLDS_H
#define SINEW_RIG_HOLDS_H

#include "compile/model/body.h"
#include "compile/model/skin.h"
#include "geom/adjacency.h"

typedef struct hold_table {
    const body *body;
    const skin *skin;
    mesh closed;
    adjacency around;
    const uint32_t *owners;    /* for each vertex, the bone whose flesh it is */
    uint32_t next[MOST_BONES]; /* the bone that carries on the same chain, or NONE */
    float *holds;              /* bone by bone, one for each vertex */
} hold_table;

/* True if the bone carries on its parent's chain, as a forearm does and an upper arm does not. */
bool holds_continues(const body *of, uint32_t b);
/* Fills one bone's row. */
void holds_find(context *ctx, const hold_table *in, uint32_t b);

#endif
