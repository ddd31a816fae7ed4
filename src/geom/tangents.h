#ifndef SINEW_GEOM_TANGENTS_H
#define SINEW_GEOM_TANGENTS_H

#include "base/context.h"
#include "base/maths.h"

/* A finite unit tangent for each vertex, as MikkTSpace gives it, for a mesh that is already split at its UV seams
 * and has no mirrored chart. With glTF's UVs (v down), the bitangent is then cross(normal, tangent), so w is 1. */
vec3 *tangents_compute(context *ctx, const vec3 *positions, const vec3 *normals, const vec2 *uvs, uint32_t vertex_count,
                       const uint32_t *corners, uint32_t triangle_count);

#endif
