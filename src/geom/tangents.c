/* Mikkelsen, "Simulation of wrinkled surfaces revisited", 2008: each triangle's direction of rising u, laid into the
 * vertex's tangent plane and weighted by the triangle's angle in that plane. */
#include "geom/tangents.h"

/* Zero if `a` has no part square to the normal. */
static vec3 unit_across(vec3 a, vec3 normal)
{
    return v3_unit_or(v3_across(a, normal), v3(0, 0, 0));
}

/* A unit vector, or zero for a triangle with no area in the texture. */
static vec3 rising_u(const vec3 *positions, const vec2 *uvs, const uint32_t *own)
{
    vec2 first = {uvs[own[1]].x - uvs[own[0]].x, uvs[own[1]].y - uvs[own[0]].y};
    vec2 second = {uvs[own[2]].x - uvs[own[0]].x, uvs[own[2]].y - uvs[own[0]].y};
    float area = first.x * second.y - first.y * second.x;
    if (!(fabsf(area) > 0))
        return v3(0, 0, 0);
    vec3 along = v3_step(v3_scale(v3_sub(positions[own[1]], positions[own[0]]), second.y),
                         v3_sub(positions[own[2]], positions[own[0]]), -first.y);
    float length = v3_length(along);
    return length > 1e-18f && length < FAR ? v3_scale(along, copysignf(1 / length, area)) : v3(0, 0, 0);
}

vec3 *tangents_compute(context *ctx, const vec3 *positions, const vec3 *normals, const vec2 *uvs, uint32_t vertex_count,
                       const uint32_t *corners, uint32_t triangle_count)
{
    vec3 *tangents = NEW(ctx, vec3, vertex_count);
    for (const uint32_t *own = corners; own < corners + (size_t)3 * triangle_count; own += 3) {
        vec3 direction = rising_u(positions, uvs, own);
        for (uint32_t side = 0; side < 3; side++) {
            uint32_t vertex = own[side];
            vec3 normal = normals[vertex];
            vec3 ahead = unit_across(v3_sub(positions[own[(side + 1) % 3]], positions[vertex]), normal);
            vec3 behind = unit_across(v3_sub(positions[own[(side + 2) % 3]], positions[vertex]), normal);
            float angle = arc_cosine(v3_dot(ahead, behind));
            tangents[vertex] = v3_step(tangents[vertex], unit_across(direction, normal), angle);
        }
    }
    for (uint32_t i = 0; i < vertex_count; i++) {
        vec3 tangent = unit_across(tangents[i], normals[i]);
        tangents[i] = v3_dot(tangent, tangent) > 0.5f ? tangent : v3_perpendicular(v3_unit(normals[i]));
    }
    return tangents;
}
