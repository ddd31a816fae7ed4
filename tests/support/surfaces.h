/* Measures of a triangle mesh that owe nothing to the product's own checks. */
#ifndef SINEW_TESTS_SURFACES_H
#define SINEW_TESTS_SURFACES_H

#include "base/mesh.h"
#include "support/testing.h"

/* NULL if the mesh is one closed, manifold surface that faces outward and has no triangle without area. */
const char *surface_fault(context *ctx, const mesh *of);
void require_sound_surface(context *ctx, const mesh *of);
/* How many handles one closed surface has. A web between two limbs makes one. */
int surface_genus(const mesh *of);
double surface_volume(const mesh *of);
bool surface_holds(const mesh *of, vec3 point);
/* How often the segment passes through the surface. */
uint32_t surface_crossings(const mesh *of, vec3 from, vec3 to);
uint32_t nearest_vertex(const mesh *of, vec3 point);

#endif
