/* Marks for vertices that lie on a line which remeshing must keep. Two vertices with the same mark share an edge
 * only where they are neighbours along their line. */
#ifndef SINEW_GEOM_LINES_H
#define SINEW_GEOM_LINES_H

#include "base/context.h"
#include "base/mesh.h"

enum {
    LINE_MIRROR = 1, /* the open border of half a mesh, on x = 0 */
    LINE_CUT = 2,
    LINE_FIRST_RING = 4 /* this and each higher bit: rings that may come to be neighbours need different ones */
};

typedef struct lined_mesh {
    mesh mesh;
    uint8_t *lines;
} lined_mesh;

/* Splits each edge whose ends' `heights` differ in sign; a height of FAR keeps a vertex's edges whole. Of the lines
 * that this draws, the one nearest to `seed` is marked LINE_CUT. `sources` receives, for each new vertex, one old end.
 * Gives false if no edge crosses. The mesh moves to scratch memory. */
bool lines_cut(context *ctx, lined_mesh *of, const float *heights, vec3 seed, uint32_t **sources);

/* The same, but every line is marked, with what `marks` has for the old vertices beside it. */
bool lines_cut_rings(context *ctx, lined_mesh *of, const float *heights, const uint8_t *marks, uint32_t **sources);

/* Adds the other half across x = 0, in kept memory. Old vertices keep their indices. */
lined_mesh lines_mirror(context *ctx, const lined_mesh *half);

#endif
