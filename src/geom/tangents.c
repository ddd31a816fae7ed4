/* Mikkelsen, "Simulation of wrinkled surfaces revisited", 2008: each triangle's direction of rising u, laid into the
 * vertex's tangent plane and weighted by the triangle's angle in that plane. */
#include "geom/tangents.h"

/* Zero if `a` has no part square to the normal. */
static vec3 unit_across(vec3 a, vec3 normal)
{
    return v3_unit_or(v3_across(a, normal), v3(0, 0, 0));
}

/* Twice the area. With v down, it is below zero for a triangle that shows its texture the right way round. */
static float uv_area(const vec2 *uvs, const uint32_t *own)
{
    return (uvs[own[1]].x - uvs[own[0]].x) * (uvs[own[2]].y - uvs[own[0]].y) -
           (uvs[own[1]].y - uvs[own[0]].y) * (uvs[own[2]].x - uvs[own[0]].x);
}

/* A unit vector, or zero for a triangle with no area in the texture. */
static vec3 rising_u(const vec3 *positions, const vec2 *uvs, const uint32_t *own)
{
    float first_v = uvs[own[1]].y - uvs[own[0]].y, second_v = uvs[own[2]].y - uvs[own[0]].y, area = uv_area(uvs, own);
    if (!(fabsf(area) > 0))
        return v3(0, 0, 0);
    vec3 along = v3_step(v3_scale(v3_sub(positions[own[1]], positions[own[0]]), second_v),
                         v3_sub(positions[own[2]], positions[own[0]]), -first_v);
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

fold_split tangents_split_folds(context *ctx, const vec3 *positions, const vec3 *normals, const vec2 *uvs,
                                uint32_t vertex_count, const uint32_t *corners, uint32_t triangle_count)
{
    size_t corner_count = (size_t)3 * triangle_count;
    fold_split made = {vertex_count, NEW(ctx, uint32_t, 2 * (size_t)vertex_count),
                       NEW(ctx, bool, 2 * (size_t)vertex_count), CLONE(ctx, uint32_t, corners, corner_count)};
    scratch_mark mark = scratch_begin(ctx);
    bool *claimed = TEMP(ctx, bool, vertex_count);
    uint32_t *twins = TEMP(ctx, uint32_t, vertex_count);
    for (uint32_t v = 0; v < vertex_count; v++)
        made.origins[v] = v;
    for (size_t c = 0; c < corner_count; c++) {
        const uint32_t *own = corners + c - c % 3, v = corners[c];
        vec3 face =
            v3_cross(v3_sub(positions[own[1]], positions[own[0]]), v3_sub(positions[own[2]], positions[own[0]]));
        float area = uv_area(uvs, own) * copysignf(1, v3_dot(face, normals[v]));
        if (!(fabsf(area) > 0) || v3_dot(face, face) == 0)
            continue; /* either side will do */
        if (!claimed[v])
            made.mirrored[v] = area > 0;
        claimed[v] = true;
        if (made.mirrored[v] == (area > 0))
            continue;
        if (!twins[v]) {
            twins[v] = made.vertex_count++;
            made.origins[twins[v]] = v;
            made.mirrored[twins[v]] = area > 0;
        }
        made.corners[c] = twins[v];
    }
    scratch_rewind(ctx, mark);
    return made;
}
