/* The skin as the ground that fur stands on: its places, and their colours and weights. */
#include "compile/fur/parts.h"

static const float GRAIN_SAG = 0.3f;       /* how far the lie of a coat turns toward the floor */
static const float OCCLUSION_TAKEN = 0.5f; /* fur stands partly clear of the creases that shade the skin */
static const float BLUR = 0.3f;            /* of the way to a triangle's corners, at which its colour is also taken */

static vec3 grain_of_bone(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    if (each->kind == BONE_HELPER)
        return grain_of_bone(of, each->helps);
    if (each->kind == BONE_HEAD)
        return v3_scale(each->frame.z, -1);
    if (each->kind == BONE_SPINE || each->kind == BONE_NECK)
        return v3_scale(each->frame.y, -1);
    if (each->limb != NONE && each->kind != BONE_GIRDLE)
        return each->frame.y;
    return each->parent == NONE ? v3(0, -1, 0) : grain_of_bone(of, each->parent);
}

pelt *pelt_make(context *ctx, const fur_subject *of, const look *painted)
{
    const skin *on = of->skin;
    pelt *made = TEMP(ctx, pelt, 1);
    *made = (pelt){of, painted, {on->mesh.positions, on->mesh.corners, on->closed_vertices, on->closed_triangles}};
    made->around = adjacency_build(ctx, &made->closed);
    made->normals = TEMP(ctx, vec3, on->closed_vertices);
    made->grain = TEMP(ctx, vec3, on->closed_vertices);
    mesh_vertex_normals(&made->closed, made->normals);
    vec3 grains[MOST_BONES];
    for (uint32_t b = 0; b < of->plan->body.bone_count; b++)
        grains[b] = grain_of_bone(&of->plan->body, b);
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        made->grain[v] = v3(0, -GRAIN_SAG, 0);
        for (uint32_t k = 0; k < 4; k++)
            made->grain[v] = v3_step(made->grain[v], grains[of->weights[v].bones[k]], of->weights[v].shares[k]);
    }
    for (uint32_t i = 0; i < COUNT_OF(made->linear); i++) { /* sRGB */
        float coded = (float)i / 255;
        made->linear[i] = coded <= 0.04045f ? coded / 12.92f : power((coded + 0.055f) / 1.055f, 2.4f);
    }
    return made;
}

static vec3 blend(const vec3 *values, const uint32_t *corners, vec3 shares)
{
    return v3_step(v3_step(v3_scale(values[corners[0]], shares.x), values[corners[1]], shares.y), values[corners[2]],
                   shares.z);
}

vec3 pelt_vector(const pelt *on, const follicle *at, const vec3 *values)
{
    return blend(values, mesh_triangle(&on->closed, at->triangle), at->shares);
}

float pelt_value(const pelt *on, const follicle *at, const float *values)
{
    const uint32_t *corners = mesh_triangle(&on->closed, at->triangle);
    return v3_dot(at->shares, v3(values[corners[0]], values[corners[1]], values[corners[2]]));
}

follicle pelt_at(const pelt *on, uint32_t triangle, vec3 shares)
{
    const uint32_t *corners = mesh_triangle(&on->closed, triangle);
    return (follicle){triangle, shares, blend(on->closed.positions, corners, shares),
                      v3_unit(blend(on->normals, corners, shares))};
}

static float squared_distance(vec3 a, vec3 b)
{
    return v3_dot(v3_sub(a, b), v3_sub(a, b));
}

follicle pelt_under(const pelt *on, const follicle *from, vec3 point)
{
    const vec3 *positions = on->closed.positions;
    uint32_t nearest = mesh_triangle(&on->closed, from->triangle)[0];
    float least = squared_distance(positions[nearest], point);
    for (uint32_t v = NONE; v != nearest;) {
        v = nearest;
        for (uint32_t i = on->around.starts[v]; i < on->around.starts[v + 1]; i++) {
            uint32_t next = adjacency_neighbour(&on->around, &on->closed, i);
            float distance = squared_distance(positions[next], point);
            if (distance < least && on->of->skin->marks[next].zone == ZONE_SKIN) {
                least = distance;
                nearest = next;
            }
        }
    }
    follicle best = *from;
    least = FAR;
    for (uint32_t i = on->around.starts[nearest]; i < on->around.starts[nearest + 1]; i++) {
        uint32_t t = on->around.corners[i] / 3;
        const uint32_t *corners = mesh_triangle(&on->closed, t);
        vec3 shares = triangle_nearest(positions[corners[0]], positions[corners[1]], positions[corners[2]], point);
        float distance = squared_distance(blend(positions, corners, shares), point);
        if (distance < least) {
            least = distance;
            best.triangle = t;
            best.shares = shares;
        }
    }
    return pelt_at(on, best.triangle, best.shares);
}

static vec3 texel_at(const pelt *on, const uint32_t *corners, vec3 shares)
{
    const vec2 *uvs = on->painted->surfaces[SURFACE_SKIN].uvs;
    float side = (float)on->painted->map_side,
          x = v3_dot(shares, v3(uvs[corners[0]].x, uvs[corners[1]].x, uvs[corners[2]].x)),
          y = v3_dot(shares, v3(uvs[corners[0]].y, uvs[corners[1]].y, uvs[corners[2]].y));
    size_t at =
        3 * ((size_t)clamp(y * side, 0, side - 1) * on->painted->map_side + (size_t)clamp(x * side, 0, side - 1));
    const uint8_t *colour = on->painted->maps[MAP_COLOUR] + at;
    return v3_scale(v3(on->linear[colour[0]], on->linear[colour[1]], on->linear[colour[2]]),
                    mix(1, (float)on->painted->maps[MAP_OCCLUSION_ROUGHNESS_METAL][at] / 255, OCCLUSION_TAKEN));
}

vec3 pelt_colour(const pelt *on, const follicle *at)
{
    const surface *painted = &on->painted->surfaces[SURFACE_SKIN];
    const uint32_t *corners = mesh_triangle(&painted->mesh, at->triangle);
    if (!on->painted->map_side)
        return blend(painted->colours, corners, at->shares);
    const vec3 toward[] = {at->shares, AXIS_X, AXIS_Y, AXIS_Z};
    vec3 sum = {0};
    for (uint32_t i = 0; i < COUNT_OF(toward); i++)
        sum = v3_add(sum, texel_at(on, corners, v3_mix(at->shares, toward[i], BLUR)));
    return v3_scale(sum, 1.0f / COUNT_OF(toward));
}

weights pelt_weights(const pelt *on, const follicle *at, uint32_t extra, float share)
{
    float shares[MOST_BONES] = {0};
    share = extra == NONE ? 0 : share;
    for (uint32_t corner = 0; corner < 3; corner++) {
        const weights *held = &on->of->weights[mesh_triangle(&on->closed, at->triangle)[corner]];
        for (uint32_t k = 0; k < 4; k++)
            shares[held->bones[k]] += (1 - share) * greater(v3_at(at->shares, corner), 0) * held->shares[k];
    }
    if (extra != NONE)
        shares[extra] += share;
    return weights_from_shares(shares, on->of->plan->body.bone_count);
}
