/* The paint of pieces. All pieces of one material share a swatch, so a hundred teeth cost no more texels than one. */
#include "base/random.h"
#include "compile/paint/bake.h"

typedef struct swatch_box {
    float left, top, width, height; /* texels */
} swatch_box;

typedef struct dab {
    vec3 colour;
    float roughness, openness;
    float tilt; /* of the normal, toward the tip */
    float glow; /* the share of the material's that it gives off */
    float rust; /* the share of its metal that is covered */
} dab;

/* What changes only round a piece, and only along it. */
typedef struct fibre {
    float broad, fine;
} fibre;

typedef struct growth {
    float height, ring, tilt;
} growth;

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

/* An iris is a dish behind a lens: shaded under the upper lid, and lit where the light gathers opposite. */
static vec3 iris_colour(const material_spec *of, float out, float down, float angle, float from_pupil)
{
    float fibres = 1 + 0.32f * streak(7 * angle) + 0.16f * streak(3 * angle + 5 * out);
    float collar = smoothstep(1.9f, 1.1f, from_pupil + 0.25f * streak(4 * angle + 40));
    vec3 deep = v3_scale(v3_mul(of->colour, of->colour), 0.6f / greater(v3_most(of->colour), 1e-3f));
    vec3 colour = v3_mix(of->colour, deep, greater(0.7f * collar, smoothstep(0.5f, 0.85f, out)));
    return v3_scale(colour, fibres * (0.95f + 0.6f * down) * mix(1, 0.06f, smoothstep(0.76f, 0.96f, out)));
}

static vec3 white_colour(const material_spec *of, float out, float down, float angle)
{
    float vein = smoothstep(0.3f, 0, fabsf(streak(4.5f * angle + 0.7f * streak(9 * out) + 70)));
    float blood = of->streaks * smoothstep(0.45f, 1, out) * (0.7f + vein);
    vec3 colour = v3_mix(of->root_colour, v3_mul(of->root_colour, v3(0.7f, 0.12f, 0.1f)), lesser(blood, 1));
    return v3_scale(colour, mix(1, 0.55f, smoothstep(0.6f, 1, out)) * (1 + 0.5f * lesser(down, 0)));
}

static dab eye_dab(const material_spec *of, vec2 in_swatch)
{
    float x = (2 * in_swatch.x - 1) / of->iris, y = (2 * in_swatch.y - 1) / of->iris, out = sqrtf(x * x + y * y);
    float angle = arc_tangent(y, x), from_pupil = sqrtf(square(x / of->pupil.x) + square(y / of->pupil.y));
    vec3 iris = out < 1.1f ? iris_colour(of, out, y, angle, from_pupil) : v3(0, 0, 0),
         white = out > 0.96f ? white_colour(of, out * of->iris, y * of->iris, angle) : iris;
    vec3 colour = v3_mix(iris, white, smoothstep(0.96f, 1.1f, out));
    float past_pupil = smoothstep(0.85f, 1.1f, from_pupil);
    /* A white glows as far as it is coloured, and then the iris has no dark rim. */
    vec3 root = of->root_colour;
    float halo = v3_most(root) - lesser(root.x, lesser(root.y, root.z));
    float lit = mix(mix(0.55f, 1, lesser(v3_most(iris) / greater(v3_most(of->colour), 1e-3f), 1)),
                    smoothstep(0.12f, 0.8f, halo) * mix(0.9f, 0.35f, smoothstep(0.5f, 1, out * of->iris)),
                    smoothstep(0.8f, 1.1f, out));
    return (dab){v3_mix(v3(0.004f, 0.004f, 0.004f), colour, past_pupil), of->roughness, 1, 0, lit * past_pupil};
}

static fibre fibre_at(float across)
{
    return (fibre){streak(7 * across), streak(23 * across + 11)};
}

/* Rings crowd toward the root, and are worn off the tip. */
static float ring_at(float height)
{
    float rise = 15 * height - 5 * height * height + 0.8f * streak(7 * height + 3);
    return square(square(2 * fraction(rise) - 1)) * smoothstep(0.85f, 0.2f, height) *
           (0.75f + 0.25f * streak(13 * height + 20));
}

static growth growth_at(float down)
{
    float height = swatch_height(down);
    return (growth){height, ring_at(height), ring_at(height + 0.008f) - ring_at(height - 0.008f)};
}

static dab lathed_dab(const material_spec *of, fibre across, growth along)
{
    float stain = along.height + of->streaks * (0.3f * across.broad + 0.16f * across.fine);
    float dirt = smoothstep(0.3f, -0.02f, stain) * of->streaks,
          groove = of->rings * along.ring * (0.8f + 0.2f * across.broad);
    vec3 colour = v3_mix(of->root_colour, of->colour, smoothstep(-0.05f, 0.65f, stain - 0.35f * groove));
    float lit = (1 - 0.75f * dirt) * (1 - 0.4f * groove) * (1 + 0.2f * of->streaks * across.fine);
    return (dab){v3_scale(colour, lit),
                 lesser(of->roughness + 0.4f * dirt + 0.25f * groove + 0.04f * across.fine, 1),
                 mix(0.55f, 1, smoothstep(-0.13f, 0.33f, along.height)),
                 0.7f * of->rings * along.tilt,
                 lit * mix(0.15f, 1, smoothstep(-0.05f, 0.7f, stain)),
                 dirt};
}

static vec3 glow_of(const material_spec *of, dab paint)
{
    return v3_step(v3_scale(of->emissive, paint.glow), paint.colour,
                   LIGHT_THROUGH * lesser(of->translucency / CLOUDY, 1));
}

vec3 swatch_colour(const material_spec *of, bool eye, vec2 in_swatch)
{
    dab paint = eye ? eye_dab(of, in_swatch) : lathed_dab(of, fibre_at(in_swatch.x), growth_at(in_swatch.y));
    vec3 colour = v3_add(paint.colour, glow_of(of, paint));
    return v3(lesser(colour.x, 1), lesser(colour.y, 1), lesser(colour.z, 1));
}

static uint8_t to_byte(float share)
{
    return (uint8_t)(255 * clamp(share, 0, 1) + 0.5f);
}

typedef struct easel {
    look *into;
    uint8_t srgb_of_root[256];
    fibre *fibres; /* for each column */
} easel;

static uint8_t to_srgb(const easel *on, float linear)
{
    return on->srgb_of_root[to_byte(sqrtf(greater(linear, 0)))];
}

static void put_dab(const easel *on, const material_spec *of, size_t texel, dab paint)
{
    /* Lamps would wash a glow's colour out if what glows were pale too. */
    vec3 glow = glow_of(of, paint), colour = v3_scale(paint.colour, 1 - 0.7f * paint.glow * v3_most(of->emissive));
    if (on->into->opacity)
        on->into->opacity[3 * texel] = to_byte(opacity_at(of->translucency));
    const uint8_t normal[3] = {128, to_byte(0.5f + 0.5f * paint.tilt), to_byte(1 - 0.27f * square(paint.tilt))},
                  finish[3] = {to_byte(paint.openness), to_byte(paint.roughness),
                               to_byte(of->metallic * (1 - paint.rust))};
    for (uint32_t k = 0; k < 3; k++) {
        on->into->maps[MAP_COLOUR][3 * texel + k] = to_srgb(on, v3_at(colour, k));
        if (on->into->maps[MAP_EMISSIVE])
            on->into->maps[MAP_EMISSIVE][3 * texel + k] = to_srgb(on, v3_at(glow, k));
        on->into->maps[MAP_NORMAL][3 * texel + k] = normal[k];
        on->into->maps[MAP_OCCLUSION_ROUGHNESS_METAL][3 * texel + k] = finish[k];
    }
}

static float within_margins(uint32_t texel, float side)
{
    return (((float)texel + 0.5f) / side - MARGIN) / (1 - 2 * MARGIN);
}

static void paint_box(const easel *on, const material_spec *of, swatch_box box, bool eye)
{
    for (uint32_t y = 0; y < (uint32_t)box.height; y++) {
        float down = within_margins(y, box.height);
        growth along = growth_at(down);
        for (uint32_t x = 0; x < (uint32_t)box.width; x++)
            put_dab(on, of, ((size_t)box.top + y) * on->into->map_side + (size_t)box.left + x,
                    eye ? eye_dab(of, (vec2){within_margins(x, box.width), down})
                        : lathed_dab(of, on->fibres[x], along));
    }
}

void swatch_paint(context *ctx, look *into, const spec *creature, const piece_list *pieces)
{
    uint32_t width = swatch_width(into->map_side), count = creature->materials.count;
    easel on = {into, .fibres = TEMP(ctx, fibre, width)};
    for (uint32_t i = 0; i < COUNT_OF(on.srgb_of_root); i++) {
        float linear = square((float)i / 255);
        on.srgb_of_root[i] = to_byte(linear < 0.0031308f ? 12.92f * linear : 1.055f * power(linear, 1 / 2.4f) - 0.055f);
    }
    for (uint32_t x = 0; x < width; x++)
        on.fibres[x] = fibre_at(within_margins(x, (float)width));
    bool *painted = TEMP(ctx, bool, 2 * (size_t)count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        uint32_t material = pieces->items[i].material;
        bool eye = !pieces->items[i].profile;
        if (!painted[2 * material + eye])
            paint_box(&on, &creature->materials.items[material], box_of(into->map_side, material, count, eye), eye);
        painted[2 * material + eye] = true;
    }
}
