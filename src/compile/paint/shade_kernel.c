#include "compile/paint/patterns.h"
#include "compile/paint/shade.h"

/* Of the two noises that all layers share, in body sizes. */
static const float COARSE_SIZE = 0.017f, FINE_SIZE = 0.0055f;

/* What every coat reads at each point. */
typedef struct ground {
    float along[FIELD_BATCH], around[FIELD_BATCH], coarse[FIELD_BATCH], fine[FIELD_BATCH];
    float hollow[FIELD_BATCH], hem[FIELD_BATCH];
    float stencils[MOST_STENCILS][FIELD_BATCH];
    float pitch; /* as patterns see it, magnified */
    bool crisp;
} ground;

/* A value at the first corner, and the steps from there to the other two. */
typedef struct ramp {
    float first, to_second, to_third;
} ramp;

typedef struct ramp3 {
    ramp x, y, z;
} ramp3;

LANE_FUNCTION ramp ramp_of(float first, float second, float third)
{
    return (ramp){first, second - first, third - first};
}
#define TRAIT_RAMP(batch, trait) \
    ramp_of((batch)->traits[0]->trait, (batch)->traits[1]->trait, (batch)->traits[2]->trait)

LANE_FUNCTION ramp3 ramp3_of(const vec3 *at)
{
    return (ramp3){ramp_of(at[0].x, at[1].x, at[2].x), ramp_of(at[0].y, at[1].y, at[2].y),
                   ramp_of(at[0].z, at[1].z, at[2].z)};
}

LANE_FUNCTION lanes blend(ramp of, const shade_batch *batch, uint32_t i)
{
    return of.first + of.to_second * lanes_load(batch->second + i) + of.to_third * lanes_load(batch->third + i);
}

LANE_FUNCTION lanes3 blend3(ramp3 of, const shade_batch *batch, uint32_t i)
{
    return (lanes3){blend(of.x, batch, i), blend(of.y, batch, i), blend(of.z, batch, i)};
}

/* Turned so that the lattice lines up with no axis of the body, and does not show. */
static ramp3 pattern_space(const shade_batch *batch, vec3 scale, vec3 shift)
{
    vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        const vec3 *parts = batch->traits[k]->lie.parts;
        vec3 p = v3_step(v3_step(v3_scale(parts[0], scale.x), parts[1], scale.y), parts[2], scale.z);
        corners[k] = v3_add(shift, v3(0.36f * p.x + 0.48f * p.y - 0.8f * p.z, -0.8f * p.x + 0.6f * p.y,
                                      0.48f * p.x + 0.64f * p.y + 0.6f * p.z));
    }
    return ramp3_of(corners);
}

/* How much of a pattern's contrast the points can hold, by the share of one of its sizes that lies between two. */
static float sharpness_at(float step)
{
    return smoothstep(0.95f, 0.42f, step);
}

/* A fan's panels all meet at the wrist, which therefore takes its place across them from the other two corners. */
static ramp across_panels(const shade_batch *batch, const float at[3])
{
    float own[3];
    for (uint32_t k = 0; k < 3; k++) {
        vec2 on = batch->traits[k]->in_membrane;
        own[k] = on.x == 1 && on.y == 0 ? (at[(k + 1) % 3] + at[(k + 2) % 3]) / 2 : at[k];
    }
    return ramp_of(own[0], own[1], own[2]);
}

static void lay_ground(const palette *paints, shade_batch *batch, ground *under)
{
    const traits *const *at = batch->traits;
    under->pitch = batch->pitch * (at[0]->lie.fineness + at[1]->lie.fineness + at[2]->lie.fineness) / 3;
    float per = 1 / (COARSE_SIZE * paints->size), coarse = sharpness_at(under->pitch * per),
          fine = sharpness_at(under->pitch * per * (COARSE_SIZE / FINE_SIZE));
    under->crisp = paints->crisp;
    if (paints->crisp || paints->finish[FINISH_TRANSLUCENCY] > CLOUDY) /* jelly has no grain */
        coarse = fine = 0;
    const ramp3 space = pattern_space(batch, v3(per, per, per), v3(0, 0, 0));
    const ramp along = TRAIT_RAMP(batch, lie.along), sculpted = TRAIT_RAMP(batch, sculpted),
               openness = TRAIT_RAMP(batch, openness), dent = TRAIT_RAMP(batch, dent),
               reach = TRAIT_RAMP(batch, in_membrane.y),
               around = across_panels(batch, (float[]){at[0]->lie.around, at[1]->lie.around, at[2]->lie.around}),
               panel =
                   across_panels(batch, (float[]){at[0]->in_membrane.x, at[1]->in_membrane.x, at[2]->in_membrane.x});
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        lanes3 point = blend3(space, batch, i);
        lanes_store(under->coarse + i, coarse * noise_at(point, 1));
        lanes_store(under->fine + i, fine * noise_at(point, COARSE_SIZE / FINE_SIZE));
        lanes_store(under->along + i, blend(along, batch, i));
        lanes_store(under->around + i, blend(around, batch, i));
        lanes crease = lanes_share(lanes_load(batch->field.crease + i)) * blend(sculpted, batch, i),
              open = blend(openness, batch, i);
        lanes deep = 1.12f * lanes_sqrt(lanes_above(crease - 0.02f, 0)) + 1.25f * (1.0f - open);
        lanes_store(under->hollow + i, fade(deep + 0.3f * blend(dent, batch, i), 0.02f, 0.98f));
        lanes_store(batch->occlusion + i, open * (1.0f - 0.5f * crease));
        LANES3_STORE(batch->colour, i, lanes3_of(paints->colour));
        lanes_store(batch->roughness + i, lanes_of(paints->roughness));
        lanes_store(batch->height + i, lanes_of(0));
        for (uint32_t s = 0; s < MOST_STENCILS; s++)
            lanes_store(under->stencils[s] + i, lanes_of(0));
        lanes hem = lanes_of(0);
        if (panel.first > 0) {
            lanes aside = 2.0f * lanes_abs(lanes_fraction(blend(panel, batch, i)) - 0.5f), out = blend(reach, batch, i);
            hem = 1.0f -
                  (1.0f - aside * aside * (0.4f + 0.6f * aside)) * fade(out, 1.02f, 0.78f) * fade(out, -0.1f, 0.35f);
        }
        lanes_store(under->hem + i, hem);
    }
}

/* The part of a mask that is finer than the triangles. */
LANE_FUNCTION lanes fine_mask(const layer_spec *layer, const ground *under, uint32_t i, lanes mask)
{
    if (layer->where == REGION_HOLLOW)
        mask *= lanes_load(under->hollow + i);
    else if (layer->where == REGION_HEM)
        mask *= lanes_load(under->hem + i);
    if (layer->except == REGION_HOLLOW || layer->where == REGION_RIDGE)
        mask *= fade(lanes_load(under->hollow + i), 0.45f, 0);
    if (layer->except == REGION_HEM)
        mask *= 1.0f - lanes_load(under->hem + i);
    if (under->crisp && layer->pattern != PATTERN_STRIPES && layer->pattern != PATTERN_SPOTS)
        return fade(mask, 0.42f, 0.5f);
    lanes ragged = lanes_load(under->coarse + i) + 0.6f * lanes_load(under->fine + i);
    return lanes_share(mask + 0.8f * ragged * mask * (1.0f - mask));
}

LANE_FUNCTION figure pattern_at(pattern kind, const coat *of, const site *at)
{
    switch (kind) {
    case PATTERN_MOTTLING:
        return mottling_at(at);
    case PATTERN_VEINS:
        return veins_at(at);
    case PATTERN_STRIPES:
        return stripes_at(at);
    case PATTERN_SPOTS:
        return spots_at(at);
    case PATTERN_SCALES:
        return scales_at(at);
    case PATTERN_SHINGLES:
        return shingles_at(at);
    case PATTERN_PLATES:
        return plates_at(at, of->scale.y / of->scale.x);
    case PATTERN_WARTS:
        return warts_at(at);
    case PATTERN_WRINKLES:
        return wrinkles_at(at);
    case PATTERN_SCARS:
        return scars_at(at);
    case PATTERN_GRAIN:
        return grain_at(at);
    case PATTERN_CRACKS:
        return cracks_at(at);
    default:
        return (figure){lanes_of(1), lanes_of(1)};
    }
}

/* For each pattern: the share of `cover` that it paints on average, and how many steps its finest part needs. */
static const struct {
    float mean, steps;
} HABITS[] = {[PATTERN_PLAIN] = {1, 0},          [PATTERN_MOTTLING] = {1, 1.2f},  [PATTERN_VEINS] = {0.15f, 5},
              [PATTERN_STRIPES] = {1, 1.5f},     [PATTERN_SPOTS] = {0.6f, 1.4f},  [PATTERN_SCALES] = {0.5f, 1.7f},
              [PATTERN_SHINGLES] = {0.6f, 2},    [PATTERN_PLATES] = {0.7f, 1.6f}, [PATTERN_WARTS] = {0.2f, 1.6f},
              [PATTERN_WRINKLES] = {0.2f, 1.5f}, [PATTERN_SCARS] = {0.02f, 10},   [PATTERN_GRAIN] = {1, 0.9f},
              [PATTERN_CRACKS] = {0.3f, 3}};

/* A pattern's glow is hottest where the pattern is strongest, and cools to its deepest colour, as embers do. A crack's
 * also lights its sides. */
LANE_FUNCTION void apply_finish(const coat *of, const ground *under, shade_batch *batch, uint32_t i, figure found,
                                lanes mask)
{
    lanes amount = found.amount * mask, lit = amount, heat = lanes_of(1);
    if (of->layer->pattern != PATTERN_PLAIN)
        heat = fade(found.height * (1.0f + 0.35f * lanes_load(under->coarse + i)), 0.4f, 1);
    if (of->layer->pattern == PATTERN_CRACKS)
        lit = lanes_max(amount, 0.8f * found.height * found.height * found.height * mask);
    float strongest = greater(v3_most(of->layer->emissive), 1e-6f);
    for (uint32_t k = 0; k < FINISHES; k++) {
        float hot = of->finish[k], cool = k < FINISH_GLOW ? hot : 0.45f * hot * square(hot / strongest);
        lanes_store(batch->finish[k] + i, lanes_mix(lanes_load(batch->finish[k] + i), cool + (hot - cool) * heat,
                                                    (k < FINISH_GLOW ? amount : lit) * of->finish_cover[k]));
    }
}

LANE_FUNCTION void apply_colour(const coat *of, shade_batch *batch, uint32_t i, figure found, lanes mask)
{
    lanes3 colour = LANES3_LOAD(batch->colour, i);
    colour = lanes3_mix(colour, lanes3_add(lanes3_of(of->colour), lanes3_mul(colour, lanes3_of(of->kept))),
                        found.amount * mask * of->paint);
    if (of->shade > 0) {
        const float low = of->relief > 0 ? 1.0f : 0.0f;
        lanes depth = lanes_abs(low - found.height), lit = 1.0f - of->shade * mask * depth * depth;
        colour = lanes3_scale(colour, lit);
        lanes_store(batch->occlusion + i, lanes_load(batch->occlusion + i) * (0.5f + 0.5f * lit));
    }
    LANES3_STORE(batch->colour, i, colour);
}

static void apply_coat(const coat *restrict of, bool finishes, ramp masks, ground *restrict under,
                       shade_batch *restrict batch)
{
    float decal[FIELD_BATCH];
    if (of->decal_count && !decals_cover(of, batch, decal))
        return;
    const layer_spec layer = *of->layer;
    float step = under->pitch * v3_most(of->scale) * HABITS[layer.pattern].steps, sharpness = sharpness_at(step);
    float mean = layer.pattern == PATTERN_PLAIN ? 1 : HABITS[layer.pattern].mean * layer.cover;
    const pattern kind = sharpness > 0 ? (pattern)layer.pattern : PATTERN_PLAIN;
    const ramp3 space = kind == PATTERN_PLAIN ? (ramp3){0} : pattern_space(batch, of->scale, of->shift);
    const bool shrinks = kind == PATTERN_STRIPES || kind == PATTERN_SPOTS;
    site at = {.cover = layer.cover, .soft = greater(layer.soft, step), .lengthwise = of->scale.x > of->scale.y};
    const ramp exposure = TRAIT_RAMP(batch, exposure);
    at.finer = layer.grade > 0 ? sharpness_at(2 * step) : 0;
    for (uint32_t i = 0, count = batch->field.count; i < count; i += LANES) {
        lanes mask = fine_mask(&layer, under, i, blend(masks, batch, i));
        if (of->decal_count)
            mask *= lanes_load(decal + i);
        if (of->inside != NONE)
            mask *= lanes_load(under->stencils[of->inside] + i);
        /* Skipping must give the very bits that working would, whatever the width. */
        if (!lanes_bits(mask > 0))
            continue;
        figure found = {lanes_of(mean), lanes_of(0.5f)};
        if (kind != PATTERN_PLAIN) {
            at.point = blend3(space, batch, i);
            at.along = lanes_load(under->along + i) * of->scale.y;
            at.around = lanes_load(under->around + i) * of->scale.x;
            at.coarse = lanes_load(under->coarse + i);
            at.fine = lanes_load(under->fine + i);
            at.mask = mask;
            at.bulk = 1.0f - layer.grade * (1.0f - blend(exposure, batch, i));
            figure sharp = pattern_at(kind, of, &at);
            found = (figure){mean + sharpness * (sharp.amount - mean), 0.5f + sharpness * (sharp.height - 0.5f)};
            mask = shrinks ? lanes_share(3.0f * mask) : mask;
        }
        lanes amount = found.amount * mask;
        if (of->stencil != NONE)
            lanes_store(under->stencils[of->stencil] + i, amount * of->presence);
        if (of->paint > 0 || of->shade > 0)
            apply_colour(of, batch, i, found, mask);
        if (of->gloss > 0)
            lanes_store(batch->roughness + i,
                        lanes_mix(lanes_load(batch->roughness + i), lanes_of(layer.roughness), amount * of->gloss));
        if (finishes)
            apply_finish(of, under, batch, i, found, mask);
        if (of->relief != 0)
            lanes_store(batch->height + i, lanes_load(batch->height + i) + (found.height - 0.3f) * mask * of->relief);
    }
}

/* Dark lips, a row of lip scales, or a beak. */
static void paint_rim(const mouth_plan *of, const ground *under, shade_batch *batch)
{
    const mouth_style *style = mouth_style_of(of->spec);
    const ramp rims = TRAIT_RAMP(batch, mouth.in_rim), alongs = TRAIT_RAMP(batch, mouth.along);
    const bool scaled = style->scale > 0;
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        lanes coarse = lanes_load(under->coarse + i), height = lanes_load(batch->height + i);
        lanes in = blend(rims, batch, i) - (float)RIM_EDGE + 0.15f * coarse, cover = fade(in, -0.2f, 0.05f);
        lanes3 colour = lanes3_mix(LANES3_LOAD(batch->colour, i),
                                   lanes3_scale(lanes3_of(of->rim_colour), 1.0f + 0.35f * coarse), cover * of->rim);
        height *= 1.0f - style->hard * cover;
        if (scaled) {
            lanes aside = lanes_abs(lanes_fraction(blend(alongs, batch, i) + 0.5f) - 0.5f);
            lanes dome = fade(aside, 0.52f, 0.3f) * fade(in - 2.0f * aside * aside, -0.15f, 0.15f);
            colour = lanes3_scale(colour, 1.0f - 0.5f * cover * (1.0f - dome));
            height = lanes_mix(height, 0.35f * dome - 0.1f, cover);
        }
        LANES3_STORE(batch->colour, i, colour);
        lanes_store(batch->height + i, height);
        lanes_store(batch->roughness + i,
                    lanes_mix(lanes_load(batch->roughness + i), lanes_of(0.33f), style->hard * cover));
    }
}

LANE_FUNCTION lanes clearness(lanes translucency)
{
    return lanes_above(translucency - CLOUDY, 0) * (1 / (1 - CLOUDY));
}

/* A clear body's lining shows from outside, so it takes the body's own colour: darkest by the lips, where it is meant
 * to be seen. */
static void line_mouth(const palette *paints, const ground *under, shade_batch *batch)
{
    const ramp mouths = TRAIT_RAMP(batch, mouth.wet), throats = TRAIT_RAMP(batch, mouth.shade),
               outside = TRAIT_RAMP(batch, sculpted), ridged = TRAIT_RAMP(batch, mouth.ridged),
               depths = TRAIT_RAMP(batch, mouth.depth);
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        /* The lining keeps close to the lips' edge, however long the triangles that lead away from it. */
        lanes mouth = blend(mouths, batch, i) * fade(blend(outside, batch, i), 0.5f, 0),
              throat = blend(throats, batch, i);
        lanes ridge = 4.0f * lanes_abs(lanes_fraction(blend(depths, batch, i)) - 0.5f) - 1.0f;
        throat -= 0.55f * ridge * blend(ridged, batch, i) * (1.0f - throat);
        lanes3 inside =
            lanes3_scale(lanes3_of(paints->mouth), (1.0f - throat) * (1.0f + 0.3f * lanes_load(under->coarse + i)));
        if (paints->is_clear)
            inside = lanes3_mix(inside, lanes3_scale(lanes3_of(paints->colour), 0.12f + 0.5f * lanes_share(throat)),
                                fade(clearness(lanes_load(batch->finish[FINISH_TRANSLUCENCY] + i)), 0, 0.2f));
        LANES3_STORE(batch->colour, i, lanes3_mix(LANES3_LOAD(batch->colour, i), inside, mouth));
        lanes_store(batch->roughness + i,
                    lanes_mix(lanes_load(batch->roughness + i), 0.2f + 0.6f * lanes_above(throat, 0), mouth));
        lanes_store(batch->height + i, lanes_load(batch->height + i) * (1.0f - 0.8f * mouth));
    }
}

/* Turns translucency into glow and opacity. Light that has come through is deeper in colour than what is mirrored. */
static void let_light_through(shade_batch *batch)
{
    const ramp mouths = TRAIT_RAMP(batch, mouth.wet), solid = TRAIT_RAMP(batch, solid);
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        lanes outside = 1.0f - blend(mouths, batch, i),
              translucency = lanes_load(batch->finish[FINISH_TRANSLUCENCY] + i);
        lanes through = LIGHT_THROUGH * lanes_share(translucency * (1 / CLOUDY));
        /* What is kept solid is darker by about as much as the rest loses to the background. */
        lanes lost = (1 - LEAST_OPACITY) * clearness(translucency), clear = fade(blend(solid, batch, i), 1, 0.1f);
        lanes3 colour = lanes3_scale(LANES3_LOAD(batch->colour, i), 1.0f - lost * (1.0f - clear));
        LANES3_STORE(batch->colour, i, colour);
        lanes strongest = lanes_above(lanes_max(colour.x, lanes_max(colour.y, colour.z)), 1e-4f);
        for (uint32_t k = 0; k < 3; k++) {
            float *glow = batch->finish[FINISH_GLOW + k] + i;
            lanes own = lanes_load(batch->colour[k] + i);
            lanes_store(glow, lanes_load(glow) * outside + through * own * (0.5f + 0.5f * own / strongest));
        }
        lanes_store(batch->finish[FINISH_METAL] + i, lanes_load(batch->finish[FINISH_METAL] + i) * outside);
        lanes_store(batch->opacity + i, 1.0f - lost * clear);
    }
}

void KERNEL(shade_points)(const palette *paints, shade_batch *batch)
{
    ground under;
    const traits *const *at = batch->traits;
    lay_ground(paints, batch, &under);
    const bool finishes = palette_has_finish(paints);
    for (uint32_t k = 0; finishes && k < FINISHES; k++)
        for (uint32_t i = 0; i < batch->field.count; i += LANES)
            lanes_store(batch->finish[k] + i, lanes_of(paints->finish[k]));
    for (uint32_t c = 0; c < paints->coat_count; c++)
        if (at[0]->masks[c] + at[1]->masks[c] + at[2]->masks[c] > 0)
            apply_coat(&paints->coats[c], finishes && paints->coats[c].has_finish, TRAIT_RAMP(batch, masks[c]), &under,
                       batch);
    const mouth_marking *near = &at[0]->mouth;
    for (uint32_t k = 1; k < 3; k++)
        near = at[k]->mouth.in_rim > near->in_rim ? &at[k]->mouth : near;
    if (near->in_rim > RIM_EDGE - 1)
        paint_rim(near->mouth, &under, batch);
    if (at[0]->mouth.wet + at[1]->mouth.wet + at[2]->mouth.wet > 0)
        line_mouth(paints, &under, batch);
    if (finishes)
        let_light_through(batch);
}

/* Within a quarter of a step of the sRGB curve: three roots above its knee, and its straight part below. */
LANE_FUNCTION lanes to_srgb(lanes x)
{
    x = lanes_share(x);
    lanes half = lanes_sqrt(x), quarter = lanes_sqrt(half), eighth = lanes_sqrt(quarter);
    return lanes_pick(x < 0.0031308f, 12.92f * x,
                      0.662003f * half + 0.684122f * quarter - 0.323584f * eighth - 0.0225411f * x);
}

LANE_FUNCTION int_lanes to_byte(lanes x)
{
    return lanes_truncate(255.0f * lanes_share(x) + 0.5f);
}

static void encode_texels(shade_batch *batch)
{
    const ramp3 normals = ramp3_of(batch->normals), tangents = ramp3_of(batch->tangents);
    const ramp sculpted = TRAIT_RAMP(batch, sculpted), fineness = TRAIT_RAMP(batch, lie.fineness);
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        lanes3 up = lanes3_unit(blend3(normals, batch, i)), along = blend3(tangents, batch, i);
        along = lanes3_unit(lanes3_step(along, up, -lanes3_dot(along, up)));
        /* Where the triangles miss the form altogether, its normals would only shade them wrongly. */
        lanes3 fine = LANES3_LOAD(batch->field.normal, i), colour = LANES3_LOAD(batch->colour, i);
        lanes trust = 0.498f * blend(sculpted, batch, i) * fade(lanes3_dot(up, fine), 0.1f, 0.6f);
        int_lanes height = lanes_truncate(lanes_load(batch->height + i) * (float)INT16_MAX / blend(fineness, batch, i));
        *(int_lanes *)(batch->forms + i) = (int_lanes)((bit_lanes)height << 16) |
                                           to_byte(0.5f + trust * lanes3_dot(fine, lanes3_cross(up, along))) << 8 |
                                           to_byte(0.5f + trust * lanes3_dot(fine, along));
        *(int_lanes *)(batch->colours + i) =
            to_byte(to_srgb(colour.x)) | to_byte(to_srgb(colour.y)) << 8 | to_byte(to_srgb(colour.z)) << 16;
        *(int_lanes *)(batch->finishes + i) =
            to_byte(lanes_load(batch->occlusion + i)) | to_byte(lanes_load(batch->roughness + i)) << 8;
    }
}

static void encode_finishes(shade_batch *batch)
{
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        lanes3 glow = LANES3_LOAD(batch->finish + FINISH_GLOW, i);
        *(int_lanes *)(batch->finishes + i) |= to_byte(lanes_load(batch->finish[FINISH_METAL] + i)) << 16;
        *(int_lanes *)(batch->opacities + i) = to_byte(lanes_load(batch->opacity + i));
        *(int_lanes *)(batch->glows + i) =
            to_byte(to_srgb(glow.x)) | to_byte(to_srgb(glow.y)) << 8 | to_byte(to_srgb(glow.z)) << 16;
    }
}

void KERNEL(shade_texels)(const palette *paints, const field *form, shade_batch *batch)
{
    const vec3 *at = batch->positions;
    const ramp3 positions = ramp3_of(at);
    for (uint32_t i = 0; i < batch->field.count; i += LANES)
        LANES3_STORE(batch->field.position, i, blend3(positions, batch, i));
    vec3 centre = v3_scale(v3_add(at[0], v3_add(at[1], at[2])), 1.0f / 3);
    field_probe(form, &batch->field, centre,
                greater(v3_distance(centre, at[0]), greater(v3_distance(centre, at[1]), v3_distance(centre, at[2]))));
    KERNEL(shade_points)(paints, batch);
    encode_texels(batch);
    if (palette_has_finish(paints))
        encode_finishes(batch);
}
