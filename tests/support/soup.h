/* Meshes of overlapping, unwelded parts, as a test's stand-in for another maker's model. */
#ifndef SINEW_TESTS_SOUP_H
#define SINEW_TESTS_SOUP_H

#include "base/context.h"
#include "base/mesh.h"

/* Empty, with room for some hundred parts. */
mesh soup_open(context *ctx);
void soup_triangle(mesh *to, vec3 a, vec3 b, vec3 c);
/* With one side only. */
void soup_quad(mesh *to, vec3 a, vec3 b, vec3 c, vec3 d);
void soup_box(mesh *to, vec3 low, vec3 high);
/* Closed, with round ends; a ball if they are at one place. */
void soup_capsule(mesh *to, vec3 from, float from_radius, vec3 end, float end_radius);

#endif
