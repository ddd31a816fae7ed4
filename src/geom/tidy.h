/* Improves the shapes of a mesh's triangles without changing their number. Both calls keep its lines. */
#ifndef SINEW_GEOM_TIDY_H
#define SINEW_GEOM_TIDY_H

#include "geom/lines.h"

float least_angle_sine(vec3 a, vec3 b, vec3 c);

/* Turns edges where that makes both triangles rounder and hardly changes the surface. */
void tidy_flip(context *ctx, lined_mesh *of);
/* Slides vertices along the surface toward their neighbours' middle where that helps their worst triangle. */
void tidy_relax(context *ctx, lined_mesh *of);
/* Moves each vertex to its target, unless that folds a triangle. */
void tidy_move(context *ctx, lined_mesh *of, const vec3 *targets);

#endif
