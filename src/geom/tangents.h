#ifndef SINEW_GEOM_TANGENTS_H
#define SINEW_GEOM_TANGENTS_H

#include "base/context.h"
#include "base/maths.h"

/* A finite unit tangent for each vertex, as MikkTSpace gives it, for a mesh that is already split at its UV seams
 * and folds. With glTF's UVs (v down), the bitangent is cross(normal, tangent), or its opposite where they are
 * mirrored. */
vec3 *tangents_compute(context *ctx, const vec3 *positions, const vec3 *normals, const vec2 *uvs, uint32_t vertex_count,
                       const uint32_t *corners, uint32_t triangle_count);

/* The old vertices come first, in their order. */
typedef struct fold_split {
    uint32_t vertex_count;
    uint32_t *origins; /* for each vertex, the old one */
    bool *mirrored;    /* for each vertex: its tangent's w is -1 */
    uint32_t *corners;
} fold_split;

/* Where UVs fold back on themselves, one vertex cannot serve both sides, so each side gets its own. A corner is
 * mirrored if its triangle shows the texture so when seen along that corner's normal. */
fold_split tangents_split_folds(context *ctx, const vec3 *positions, const vec3 *normals, const vec2 *uvs,
                                uint32_t vertex_count, const uint32_t *corners, uint32_t triangle_count);

#endif
