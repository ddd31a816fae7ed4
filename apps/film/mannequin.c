#include "film/mannequin.h"

enum { SIDES = 14, RINGS = 10 };

/* Two balls and the cone between them, flattened from front to back. */
typedef struct mannequin_link {
    vec3 low, high;
    float low_radius, high_radius, depth;
} mannequin_link;

/* The left side and the middle; the head's top is at MANNEQUIN_HEIGHT. */
static const mannequin_link links[] = {
    {{0, 1.6f, 0.015f}, {0, 1.665f, 0.015f}, 0.072f, 0.085f, 1.12f},
    {{0, 1.44f, 0}, {0, 1.56f, 0}, 0.052f, 0.046f, 1},
    {{0, 1.12f, 0}, {0, 1.315f, 0}, 0.132f, 0.175f, 0.68f},
    {{0, 0.96f, 0}, {0, 1.09f, 0}, 0.16f, 0.132f, 0.7f},
    {{0.185f, 1.405f, 0}, {0.02f, 1.43f, 0}, 0.06f, 0.06f, 1},
    {{0.24f, 1.13f, -0.01f}, {0.195f, 1.39f, 0}, 0.04f, 0.052f, 1},
    {{0.265f, 0.89f, 0.03f}, {0.24f, 1.12f, -0.01f}, 0.027f, 0.041f, 1},
    {{0.265f, 0.77f, 0.045f}, {0.265f, 0.85f, 0.035f}, 0.022f, 0.03f, 1.4f},
    {{0.1f, 0.51f, 0.01f}, {0.085f, 0.9f, 0}, 0.055f, 0.086f, 1},
    {{0.105f, 0.08f, -0.02f}, {0.1f, 0.47f, 0.005f}, 0.034f, 0.056f, 1},
    {{0.125f, 0.032f, 0.14f}, {0.105f, 0.045f, -0.035f}, 0.032f, 0.045f, 1},
};

static vertex link_vertex(const mannequin_link *of, uint32_t ring, uint32_t side)
{
    bool upper = ring >= RINGS / 2;
    float rise = PI * ((float)(ring - upper) / (RINGS - 2) - 0.5f), turn = 2 * PI * (float)side / SIDES;
    vec3 round = v3(cosine(rise) * cosine(turn), sine(rise), cosine(rise) * sine(turn));
    vec3 out = quat_rotate(quat_between(AXIS_Y, v3_unit(v3_sub(of->high, of->low))), round);
    return (vertex){.position = v3_step(upper ? of->high : of->low, v3(out.x, out.y, out.z * of->depth),
                                        upper ? of->high_radius : of->low_radius),
                    .normal = v3_unit(v3(out.x, out.y, out.z / of->depth)),
                    .tint = {1, 1, 1}};
}

static void add_link(context *ctx, figure *to, const mannequin_link *link, const affine *placing)
{
    uint32_t first = to->vertices.count;
    for (uint32_t ring = 0; ring < RINGS; ring++)
        for (uint32_t side = 0; side < SIDES; side++) {
            vertex made = link_vertex(link, ring, side);
            made.position = affine_point(placing, made.position);
            made.normal = affine_direction(placing, made.normal);
            *PUSH(ctx, to->vertices) = made;
            uint32_t here = first + ring * SIDES + side, next = first + ring * SIDES + (side + 1) % SIDES;
            const uint32_t corners[] = {here, here + SIDES, next, next, here + SIDES, next + SIDES};
            for (uint32_t i = 0; ring + 1 < RINGS && i < COUNT_OF(corners); i++)
                *PUSH(ctx, to->indices) = corners[i];
        }
}

figure mannequin_make(context *ctx, vec3 feet, float heading)
{
    figure made = {0};
    affine placing = affine_from(quat_about(AXIS_Y, heading * DEGREE), feet);
    for (uint32_t i = 0; i < COUNT_OF(links); i++) {
        mannequin_link right = links[i];
        right.low = v3_mirror(right.low);
        right.high = v3_mirror(right.high);
        add_link(ctx, &made, &links[i], &placing);
        if (right.low.x != 0)
            add_link(ctx, &made, &right, &placing);
    }
    *PUSH(ctx, made.submeshes) =
        (submesh){0, made.indices.count, {{.colour = {0.08f, 0.3f, 0.1f, 1}, .roughness = 0.65f}}};
    return made;
}
