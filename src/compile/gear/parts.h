/* The meshes of a gear file's parts, or of a user's model, before they are put in a hand. */
#ifndef SINEW_GEAR_PARTS_H
#define SINEW_GEAR_PARTS_H

#include "compile/model/gear.h"
#include "compile/model/spec.h"

/* One for each material that is used, in the gear file's axes and lengths, with no weights. A mesh's material is its
 * index in the file. `detail` runs from 0 for the fewest triangles to 1 for all. */
overlays gear_parts_make(context *ctx, const gear_spec *of, float detail);

/* finishes.c: adds a material, and its texture unless that is there or `side` is 0. Gives its index. */
uint32_t gear_finish_add(context *ctx, const gear_material_spec *of, uint32_t side, overlays *to);
/* A vertex's colour for a shade of 0, which leaves room for a worn edge to be lighter. */
#define GEAR_PLAIN_SHADE 0.6f

/* own.c: a user's model, put in those axes and lengths. `like` is the box of the gear file that it stands for. */
overlays gear_own_read(context *ctx, const held_spec *of, bounds like, uint32_t most_triangles);

bounds gear_bounds(const overlays *of);
/* Moves positions, normals and tangents. `by` scales evenly, and may mirror. */
void gear_move(const affine *by, overlays *all);

#endif
