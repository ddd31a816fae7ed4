/* The grey, tiling textures of wood, leather and metal, which a material's colour tints. */
#include "base/random.h"
#include "base/text.h"
#include "compile/gear/parts.h"
#include "io/png.h"

enum { PLANKS_A_TILE = 3, TURNS_A_TILE = 4 };
static const float MEAN_TEXEL = 0.72f; /* linear; roughly, of every finish */

static const char *const image_names[GEAR_FINISHES] = {"gear_plain", "gear_forged", "gear_grain", "gear_planks",
                                                       "gear_wrap"};

static float lattice(uint32_t x, uint32_t y)
{
    dice cell = {(uint64_t)x << 32 | y};
    return dice_between(&cell, -1, 1);
}

/* Value noise of so many cells across and down the tile, from -1 to 1. */
static float tiling_noise(vec2 at, uint32_t across, uint32_t down)
{
    float x = fraction(at.x) * (float)across, y = fraction(at.y) * (float)down;
    uint32_t left = (uint32_t)x % across, top = (uint32_t)y % down, right = (left + 1) % across,
             bottom = (top + 1) % down;
    float u = smoothstep(0, 1, fraction(x)), v = smoothstep(0, 1, fraction(y));
    return mix(mix(lattice(left, top), lattice(right, top), u), mix(lattice(left, bottom), lattice(right, bottom), u),
               v);
}

static float grain(vec2 at)
{
    vec2 bent = {at.x + 0.035f * tiling_noise(at, 4, 2), at.y};
    return 0.74f + 0.14f * tiling_noise(bent, 9, 1) + 0.1f * tiling_noise(bent, 40, 3) -
           0.3f * smoothstep(0.45f, 0.9f, tiling_noise(bent, 23, 2));
}

/* 1 on a line, and 0 at `width` from it. The lines are at whole numbers. */
static float near_line(float at, float width)
{
    return smoothstep(width, 0, fabsf(at - roundf(at)));
}

static float brightness(gear_finish finish, vec2 at)
{
    if (finish == GEAR_FINISH_GRAIN)
        return grain(at);
    if (finish == GEAR_FINISH_PLANKS) {
        float across = at.x * PLANKS_A_TILE, own = lattice((uint32_t)across, 7);
        return mix(grain((vec2){at.x, at.y + own}), MEAN_TEXEL, 0.35f) * (1 + 0.14f * own) *
               (1 - 0.88f * near_line(across, 0.06f));
    }
    if (finish == GEAR_FINISH_WRAP) {
        float turns = at.y * TURNS_A_TILE + at.x;
        return (0.62f + 0.36f * fraction(turns) + 0.08f * tiling_noise(at, 12, 24)) *
               (1 - 0.85f * near_line(turns, 0.2f));
    }
    return 0.76f + 0.09f * tiling_noise(at, 5, 6) + 0.05f * tiling_noise(at, 13, 17) + 0.04f * tiling_noise(at, 48, 4);
}

static uint32_t find_texture(context *ctx, gear_finish finish, uint32_t side, overlays *in)
{
    for (uint32_t i = 0; i < in->images.count; i++)
        if (text_equal(in->images.items[i].name, image_names[finish]))
            return i;
    scratch_mark mark = scratch_begin(ctx);
    const image made = {side, side, TEMP(ctx, uint8_t, 3 * (size_t)side * side)};
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            float linear = brightness(finish, (vec2){((float)x + 0.5f) / (float)side, ((float)y + 0.5f) / (float)side});
            /* The square root is near enough to sRGB. */
            memset(made.pixels + 3 * ((size_t)y * side + x), (int)(255 * sqrtf(clamp(linear, 0, 1))), 3);
        }
    }
    bytes file;
    png_encode(ctx, &made, 1, &file);
    scratch_rewind(ctx, mark);
    *PUSH(ctx, in->images) = (asset_image){image_names[finish], "image/png", file};
    return in->images.count - 1;
}

uint32_t gear_finish_add(context *ctx, const gear_material_spec *of, uint32_t side, overlays *to)
{
    asset_material made = overlay_material(text_format(ctx, "gear_%s", of->from.name), of->roughness);
    bool textured = side && of->finish != GEAR_FINISH_PLAIN;
    vec3 colour = v3_scale(of->colour, 1 / (GEAR_PLAIN_SHADE * (textured ? MEAN_TEXEL : 1)));
    v3_store(made.base_colour, v3_scale(colour, 1 / greater(v3_most(colour), 1)));
    made.metallic = of->metallic;
    made.emissive = v3_scale(of->colour, of->glow);
    made.colour_image = textured ? find_texture(ctx, (gear_finish)of->finish, side, to) : NONE;
    for (uint32_t m = 0; m < to->materials.count; m++) {
        const asset_material *old = &to->materials.items[m];
        if (!text_equal(old->name, made.name))
            continue;
        if (v3_distance(v3_load(old->base_colour), v3_load(made.base_colour)) == 0 && old->metallic == made.metallic &&
            old->roughness == made.roughness && old->colour_image == made.colour_image &&
            v3_distance(old->emissive, made.emissive) == 0)
            return m;
        made.name = text_format(ctx, "%s_2", made.name);
    }
    *PUSH(ctx, to->materials) = made;
    return to->materials.count - 1;
}
