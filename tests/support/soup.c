#include "support/soup.h"

#include "support/testing.h"

enum { MOST_TRIANGLES = 60000, SIDES = 16, RINGS = 10 };

mesh soup_open(context *ctx)
{
    return (mesh){NEW(ctx, vec3, 3 * MOST_TRIANGLES), NEW(ctx, uint32_t, 3 * MOST_TRIANGLES)};
}

void soup_triangle(mesh *to, vec3 a, vec3 b, vec3 c)
{
    assert_true(to->triangle_count < MOST_TRIANGLES);
    uint32_t first = mesh_add_vertex(to, a);
    mesh_add_vertex(to, b);
    mesh_add_vertex(to, c);
    mesh_add_triangle(to, first, first + 1, first + 2);
}

void soup_quad(mesh *to, vec3 a, vec3 b, vec3 c, vec3 d)
{
    soup_triangle(to, a, b, c);
    soup_triangle(to, a, c, d);
}

void soup_box(mesh *to, vec3 low, vec3 high)
{
    static const uint8_t FACES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    vec3 at[8];
    for (uint32_t i = 0; i < 8; i++)
        at[i] = v3(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z);
    for (uint32_t i = 0; i < 6; i++)
        soup_quad(to, at[FACES[i][0]], at[FACES[i][1]], at[FACES[i][2]], at[FACES[i][3]]);
}

void soup_capsule(mesh *to, vec3 from, float from_radius, vec3 end, float end_radius)
{
    vec3 along = v3_unit(v3_sub(end, from)), x = v3_perpendicular(along), y = v3_cross(along, x), at[RINGS][SIDES];
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        bool is_far = ring >= RINGS / 2;
        float tilt = PI * (float)(ring - is_far) / (RINGS - 2), radius = is_far ? end_radius : from_radius;
        vec3 centre = v3_step(is_far ? end : from, along, -radius * cosine(tilt));
        float width = ring && ring + 1 < RINGS ? radius * sine(tilt) : 0;
        for (uint32_t side = 0; side < SIDES; side++) {
            float angle = 2 * PI * (float)side / SIDES;
            at[ring][side] = v3_step(v3_step(centre, x, width * cosine(angle)), y, width * sine(angle));
        }
    }
    for (uint32_t ring = 1; ring < RINGS; ring++)
        for (uint32_t side = 0, next = 1; side < SIDES; side++, next = (next + 1) % SIDES)
            soup_quad(to, at[ring - 1][side], at[ring - 1][next], at[ring][next], at[ring][side]);
}
