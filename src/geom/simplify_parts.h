/* What simplify.c shares with its kernel. */
#ifndef SINEW_GEOM_SIMPLIFY_PARTS_H
#define SINEW_GEOM_SIMPLIFY_PARTS_H

#include "base/dispatch.h"
#include "geom/lines.h"
#include "geom/rings.h"

/* A vertex's error is x'Ax + 2b'x + c, with x measured from the vertex: that keeps the numbers small enough for
 * floats. Its place follows. */
enum {
    TERM_XX,
    TERM_YY,
    TERM_ZZ,
    TERM_XY,
    TERM_XZ,
    TERM_YZ,
    TERM_B,
    TERM_C = TERM_B + 3,
    TERM_PLACE,
    TERMS = TERM_PLACE + 3
};

typedef struct quadric_vertex {
    float terms[16]; /* one cache line */
} quadric_vertex;

/* Columns, padded to whole lanes. */
typedef struct edge_list {
    uint32_t *kept, *dropped;
    float *moves[3]; /* of the kept vertex */
    float *costs;
    uint32_t count;
} edge_list;

typedef struct simplifier {
    quadric_vertex *vertices; /* these two have an item for the rings' outside too */
    uint8_t *lines;
    rings rings;
    edge_list edges;
    bool halved;
    const struct simplify_kernels *kernels;
} simplifier;

typedef struct vertex_range {
    uint32_t first, end;
} vertex_range;

typedef struct simplify_kernels {
    /* Finds the move and the cost of edges `first` up to `end`. `first` is a multiple of the widest lanes. */
    void (*price)(const simplifier *s, uint32_t first, uint32_t end);
    /* Gives the number of triangles that went: 0 if the collapse would fold the surface, or tear it or a line.
     * Both ends must be `within` the range; if their neighbours are not, it gives NONE and touches nothing. */
    uint32_t (*collapse)(const simplifier *s, uint32_t edge, vertex_range within);
} simplify_kernels;

DECLARE_KERNEL(const simplify_kernels *, simplify_kernels, (void));

static inline vec3 quadric_place(const quadric_vertex *of)
{
    return v3(of->terms[TERM_PLACE], of->terms[TERM_PLACE + 1], of->terms[TERM_PLACE + 2]);
}

#endif
