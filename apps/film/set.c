/* The room of a film: plain enough to draw quickly, with enough uprights to show how fast a creature goes. */
#include "film/staging.h"

typedef LIST(block) block_list;

/* A wall along x or z, through `from` and `to`, with its face towards `inward`. Nearer things come first, so that
 * hidden pixels are not shaded. */
static void add_wall(context *ctx, block_list *blocks, vec3 from, vec3 to, vec3 inward, vec3 colour, float unit)
{
    enum { MOST_PILLARS = 40 };
    vec3 along = v3_unit(v3_level(v3_sub(to, from))), up = v3(0, to.y, 0), foot = v3_level(to);
    float length = v3_distance(from, foot), spacing = greater(3.75f * unit, length / MOST_PILLARS);
    for (uint32_t i = 0; (float)i * spacing < length; i++) {
        vec3 at = v3_step(from, along, (float)i * spacing);
        vec3 corner = v3_add(v3_step(v3_step(at, along, 0.42f * unit), inward, 0.3f * unit), up);
        *PUSH(ctx, *blocks) = (block){bounds_with(bounds_with(NO_BOUNDS, at), corner), v3_scale(colour, 0.72f)};
    }
    /* Heights from and to, depth, and tone: a skirting, a dado, two ducts and the wall itself. */
    const float bands[][4] = {{0, 0.14f, 0.09f, 0.35f},
                              {0.14f, 1.1f, 0.04f, 0.6f},
                              {2.72f, 2.84f, 0.16f, 0.5f},
                              {2.93f, 3.0f, 0.12f, 0.42f},
                              {1.1f, to.y / unit, 0, 1}};
    for (uint32_t i = 0; i < COUNT_OF(bands); i++) {
        vec3 low = v3_step(v3_step(from, AXIS_Y, bands[i][0] * unit), inward, -0.1f * unit);
        vec3 high = v3_step(v3_step(foot, AXIS_Y, bands[i][1] * unit), inward, bands[i][2] * unit);
        *PUSH(ctx, *blocks) = (block){bounds_with(bounds_with(NO_BOUNDS, low), high), v3_scale(colour, bands[i][3])};
    }
}

room set_build(context *ctx, const shot *plan, bounds open, float unit)
{
    block_list blocks = {0};
    for (uint32_t i = 0; i < plan->blocks.count; i++)
        *PUSH(ctx, blocks) = plan->blocks.items[i];
    uint32_t own = blocks.count;
    float floor = lesser(open.low.y, 0), margin = 2.4f * unit,
          height = open.high.y + 3 * v3_most(bounds_size(open)) + 4 * unit;
    float left = open.low.x - margin, right = open.high.x + margin;
    float back = open.low.z - margin, front = open.high.z + margin;
    add_wall(ctx, &blocks, v3(left, 0, back), v3(right, height, back), AXIS_Z, plan->walls, unit);
    add_wall(ctx, &blocks, v3(left, 0, back), v3(left, height, front), AXIS_X, plan->walls, unit);
    add_wall(ctx, &blocks, v3(right, 0, back), v3(right, height, front), v3(-1, 0, 0), plan->walls, unit);
    add_wall(ctx, &blocks, v3(left, 0, front), v3(right, height, front), v3(0, 0, -1), plan->walls, unit);
    for (uint32_t i = own; i < blocks.count; i++) {
        blocks.items[i].box.low.y += floor;
        blocks.items[i].box.high.y += floor;
    }
    return (room){.floor = floor,
                  .floor_colour = plan->floor,
                  .tile = 0.5f * unit,
                  .worn = true,
                  .blocks = blocks.items,
                  .block_count = blocks.count};
}
