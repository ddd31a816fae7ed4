/* The paint of pieces. All pieces of one material share a swatch, so a hundred teeth cost no more texels than one. */
#include "base/random.h"
#include "stages/paint/bake.h"

typedef struct swatch_box {
    float left, top, width, height; /* texels */
} swatch_box;

static swatch_box box_of(uint32_t map_side, uint32_t material, uint32_t material_count, bool eye)
{
    float width = (float)swatch_width(map_side), slot = floorf((float)map_side / (float)material_count),
          square_side = lesser(width, floorf(slot / 2));
    return (swatch_box){(float)map_side - width, slot * (float)material + (eye ? 0 : square_side), width,
                        eye ? square_side : slot - square_side};
}

/* An eighth is kept clear all round, for filtering. */
static const float MARGIN = 0.125f;

vec2 swatch_uv(uint32_t map_side, uint32_t material, uint32_t material_count, bool eye, vec2 in_swatch)
{
    swatch_box box = box_of(map_side, material, material_count, eye);
    return (vec2){(box.left + box.width * mix(MARGIN, 1 - MARGIN, in_swatch.x)) / (float)map_side,
                  (box.top + box.height * mix(MARGIN, 1 - MARGIN, in_swatch.y)) / (float)map_side};
}

/* Smooth noise along a line, from -1 to 1. */
static float streak(float x)
{
    float whole = floorf(x);
    dice near = {(uint64_t)(int64_t)whole}, far = {(uint64_t)(int64_t)whole + 1};
    float from = dice_between(&near, -1, 1), to = dice_between(&far, -1, 1);
    return mix(from, to, smoothstep(0, 1, x - whole));
}

static vec3 eye_colour(const material_spec *of, vec2 in_swatch)
{
    float x = (2 * in_swatch.x - 1) / of->iris, y = (2 * in_swatch.y - 1) / of->iris, out = sqrtf(x * x + y * y);
    float fibres = 1 + 0.25f * streak(6 * arc_tangent(y, x));
    vec3 iris = v3_scale(of->colour, fibres * mix(1.25f, 0.2f, smoothstep(0.5f, 1.05f, out)));
    vec3 white = v3_scale(of->base_colour, mix(1, 0.45f, smoothstep(0.55f, 1, out * of->iris)));
    vec3 colour = v3_mix(iris, white, smoothstep(0.96f, 1.08f, out));
    return v3_mix(v3(0.004f, 0.004f, 0.004f), colour,
                  smoothstep(0.85f, 1.1f, sqrtf(square(x / of->pupil.x) + square(y / of->pupil.y))));
}

vec3 swatch_colour(const material_spec *of, bool eye, vec2 in_swatch)
{
    if (eye)
        return eye_colour(of, in_swatch);
    float height = 1 - in_swatch.y / 0.75f, grain = streak(11 * in_swatch.x + 0.7f * height);
    vec3 colour = v3_mix(of->base_colour, of->colour, smoothstep(-0.15f, 0.55f, height + 0.12f * grain));
    return v3_scale(colour, 1 + 0.06f * grain + 0.03f * streak(30 * height));
}

static uint8_t srgb_byte(float linear)
{
    linear = clamp(linear, 0, 1);
    return (uint8_t)(255 * (linear < 0.0031308f ? 12.92f * linear : 1.055f * power(linear, 1 / 2.4f) - 0.055f) + 0.5f);
}

static void paint_box(look *into, const material_spec *of, swatch_box box, bool eye)
{
    uint8_t curve[256];
    for (uint32_t i = 0; i < COUNT_OF(curve); i++)
        curve[i] = srgb_byte(square((float)i / 255));
    for (uint32_t y = 0; y < (uint32_t)box.height; y++) {
        for (uint32_t x = 0; x < (uint32_t)box.width; x++) {
            vec2 in_swatch = {(((float)x + 0.5f) / box.width - MARGIN) / (1 - 2 * MARGIN),
                              (((float)y + 0.5f) / box.height - MARGIN) / (1 - 2 * MARGIN)};
            vec3 colour = swatch_colour(of, eye, in_swatch);
            size_t at = 3 * (((size_t)box.top + y) * into->map_side + (size_t)box.left + x);
            const uint8_t flat[3] = {128, 128, 255},
                          finish[3] = {(uint8_t)(eye ? 255 : 255 * mix(1, 0.55f, smoothstep(0.5f, 0.85f, in_swatch.y))),
                                       (uint8_t)(255 * of->roughness), 0};
            for (uint32_t k = 0; k < 3; k++) {
                into->maps[MAP_COLOUR][at + k] = curve[(uint32_t)(255 * sqrtf(clamp(v3_at(colour, k), 0, 1)) + 0.5f)];
                into->maps[MAP_NORMAL][at + k] = flat[k];
                into->maps[MAP_OCCLUSION_ROUGHNESS_METAL][at + k] = finish[k];
            }
        }
    }
}

void swatch_paint(look *into, const material_spec *materials, uint32_t material_count)
{
    for (uint32_t i = 0; i < 2 * material_count; i++)
        paint_box(into, &materials[i / 2], box_of(into->map_side, i / 2, material_count, i % 2), i % 2);
}
