/* Each covered texel spreads its darkness over a square that grows with the height of what covers it. A square costs
 * four writes to a table that is summed afterwards, which is far cheaper than a wide blur in a software shader. */
#include "film/floor_shade.h"

static const float LAMP_WIDTH = 0.075f, SKY_WIDTH = 0.55f; /* the blur's radius for each metre of height */
static const float SQUARES[] = {0.45f, 0.9f, 1.5f};        /* three sizes together make a rounded hill */

/* In texels: where the point's shadow falls, and its height. */
static vec3 cast_down(const floor_shade *map, vec3 p, float floor, vec3 to_lamp)
{
    float height = greater(p.y - floor, 0);
    vec3 foot = v3_step(p, to_lamp, -height / to_lamp.y);
    return v3_scale(v3(foot.x - map->corner.x, foot.z - map->corner.y, height), 1 / map->texel);
}

static float edge_side(vec3 a, vec3 b, float x, float y)
{
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

static size_t wrapped(float at, sinew_wrap wrap, uint32_t size)
{
    float share = wrap == SINEW_WRAP_REPEAT   ? fraction(at)
                  : wrap == SINEW_WRAP_MIRROR ? 1 - fabsf(2 * fraction(at / 2) - 1)
                                              : at;
    return (size_t)clamp(share * (float)size, 0, (float)size - 1);
}

/* `shares` are those of the triangle's three corners. */
static bool is_cut_out(const shading *look, const vertex *vertices, const uint32_t *corners, vec3 shares)
{
    const vertex *a = &vertices[corners[0]], *b = &vertices[corners[1]], *c = &vertices[corners[2]];
    float alpha = look->material.colour[3] * v3_dot(shares, v3(a->alpha, b->alpha, c->alpha));
    const sinew_texture *map = look->maps[MAP_COLOUR];
    if (map) {
        size_t x = wrapped(v3_dot(shares, v3(a->uv.x, b->uv.x, c->uv.x)), map->wrap_u, map->width);
        size_t y = wrapped(v3_dot(shares, v3(a->uv.y, b->uv.y, c->uv.y)), map->wrap_v, map->height);
        alpha *= (float)map->pixels[4 * (y * map->width + x) + 3] / 255;
    }
    return alpha < shading_cutoff(look);
}

static void cover_triangle(const floor_shade *map, const figure *caster, const shading *look, const uint32_t *corners,
                           const vec3 *feet, float *heights)
{
    vec3 a = feet[corners[0]], b = feet[corners[1]], c = feet[corners[2]];
    bool is_opaque = look->material.alpha_mode == SINEW_ALPHA_OPAQUE;
    float area = edge_side(a, b, c.x, c.y);
    if (!(fabsf(area) > 1e-9f && a.z + b.z + c.z > 0)) /* what is underground casts no shadow */
        return;
    float last_x = (float)map->width - 1, last_y = (float)map->depth - 1;
    int left = (int)ceilf(clamp(lesser(a.x, lesser(b.x, c.x)) - 0.5f, 0, last_x));
    int right = (int)clamp(greater(a.x, greater(b.x, c.x)) - 0.5f, 0, last_x);
    int top = (int)ceilf(clamp(lesser(a.y, lesser(b.y, c.y)) - 0.5f, 0, last_y));
    int bottom = (int)clamp(greater(a.y, greater(b.y, c.y)) - 0.5f, 0, last_y);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            float u = edge_side(b, c, (float)x + 0.5f, (float)y + 0.5f) / area;
            float v = edge_side(c, a, (float)x + 0.5f, (float)y + 0.5f) / area;
            float *height = &heights[(size_t)y * map->width + (size_t)x];
            if (u >= 0 && v >= 0 && u + v <= 1 &&
                (is_opaque || !is_cut_out(look, caster->vertices.items, corners, v3(u, v, 1 - u - v))))
                *height = lesser(*height, a.z * u + b.z * v + c.z * (1 - u - v));
        }
}

static void cover_figure(context *ctx, const floor_shade *map, const figure *caster, float floor, vec3 to_lamp,
                         float *heights)
{
    vec3 *feet = TEMP(ctx, vec3, caster->vertices.count);
    for (uint32_t i = 0; i < caster->vertices.count; i++)
        feet[i] = cast_down(map, caster->vertices.items[i].position, floor, to_lamp);
    for (const submesh *run = caster->submeshes.items; run < LIST_END(caster->submeshes); run++)
        for (uint32_t i = run->first; i < run->first + run->count; i += 3)
            cover_triangle(map, caster, &run->shading, caster->indices.items + i, feet, heights);
}

static void spread_square(const floor_shade *map, uint32_t x, uint32_t y, float radius, double *steps)
{
    uint32_t reach = (uint32_t)clamp(radius + 0.5f, 1, 4096);
    size_t left = x > reach ? x - reach : 0, right = lesser_count(x + reach + 1, map->width);
    size_t top = y > reach ? y - reach : 0, bottom = lesser_count(y + reach + 1, map->depth), row = map->width + 1;
    double share = 1.0 / ((2.0 * reach + 1) * (2.0 * reach + 1) * COUNT_OF(SQUARES));
    steps[top * row + left] += share;
    steps[top * row + right] -= share;
    steps[bottom * row + left] -= share;
    steps[bottom * row + right] += share;
}

static void soften(context *ctx, const floor_shade *map, const float *heights, float width, float gain, uint8_t *shades)
{
    size_t row = map->width + 1;
    double *steps = TEMP(ctx, double, (map->depth + 1) * row), *columns = TEMP(ctx, double, row);
    for (uint32_t y = 0; y < map->depth; y++)
        for (uint32_t x = 0; x < map->width; x++) {
            float height = heights[(size_t)y * map->width + x];
            for (uint32_t i = 0; height < FAR && i < COUNT_OF(SQUARES); i++)
                spread_square(map, x, y, (height * width + 1.5f * gain) * SQUARES[i], steps);
        }
    for (uint32_t y = 0; y < map->depth; y++) {
        double sum = 0;
        for (uint32_t x = 0; x < map->width; x++) {
            columns[x] += steps[y * row + x];
            sum += columns[x];
            uint32_t to_edge = lesser_count(lesser_count(x, map->width - 1 - x), lesser_count(y, map->depth - 1 - y));
            float shade = clamp((float)sum * gain, 0, 1) * lesser((float)to_edge / 12, 1);
            shades[2 * ((size_t)y * map->width + x)] = (uint8_t)(shade * 255);
        }
    }
}

static floor_shade lay_out(const figure *const *figures, uint32_t count, float floor, vec3 to_lamp, uint32_t texels)
{
    const floor_shade metres = {.texel = 1};
    bounds box = NO_BOUNDS;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < figures[i]->vertices.count; j++) {
            vec3 p = figures[i]->vertices.items[j].position;
            box = bounds_with(bounds_with(box, v3(p.x, p.z, 0)), cast_down(&metres, p, floor, to_lamp));
        }
    if (!(box.low.x <= box.high.x))
        return (floor_shade){.width = 1, .depth = 1, .texel = 1};
    vec3 size = bounds_size(box);
    float margin = 0.2f * size.z + 0.08f * greater(size.x, size.y) + 1e-4f;
    float width = size.x + 2 * margin, depth = size.y + 2 * margin;
    /* Texels come in a few fixed sizes on a fixed grid, so that a still foot's shadow does not crawl in a film. */
    float texel = exponential(ceilf(logarithm(sqrtf(width * depth / (float)texels)) * 5) / 5);
    return (floor_shade){
        .width = (uint32_t)clamp(width / texel + 2, 1, 4096),
        .depth = (uint32_t)clamp(depth / texel + 2, 1, 4096),
        .corner = {floorf((box.low.x - margin) / texel) * texel, floorf((box.low.y - margin) / texel) * texel},
        .texel = texel};
}

floor_shade floor_shade_cast(context *ctx, const figure *const *figures, uint32_t count, float floor, vec3 to_lamp,
                             uint32_t texels)
{
    floor_shade map = lay_out(figures, count, floor, to_lamp, texels);
    size_t area = (size_t)map.width * map.depth;
    map.shades = TEMP(ctx, uint8_t, 2 * area);
    for (uint32_t sky = 0; sky < 2; sky++) {
        scratch_mark mark = scratch_begin(ctx);
        float *heights = TEMP(ctx, float, area);
        for (size_t i = 0; i < area; i++)
            heights[i] = FAR;
        for (uint32_t i = 0; i < count; i++)
            cover_figure(ctx, &map, figures[i], floor, sky ? AXIS_Y : to_lamp, heights);
        soften(ctx, &map, heights, sky ? SKY_WIDTH : LAMP_WIDTH, sky ? 1.3f : 1, map.shades + sky);
        scratch_rewind(ctx, mark);
    }
    return map;
}
