#include "stages/paint/noise.h"
#include "stages/paint/shade.h"

/* 0 below `middle` and 1 above it, fading over `width`. */
LANE_FUNCTION sloped edge_of(sloped x, lanes middle, lanes width)
{
    lanes per = 1.0f / width, t = lanes_share((x.value - middle) * per + 0.5f);
    return (sloped){t * t * (3.0f - 2.0f * t), lanes3_scale(x.slope, 6.0f * t * (1.0f - t) * per)};
}

LANE_FUNCTION lanes fade(lanes x, float from, float to)
{
    lanes t = lanes_share((x - from) * (1 / (to - from)));
    return t * t * (3.0f - 2.0f * t);
}

/* Highest where x is 0. */
LANE_FUNCTION sloped folded(sloped x)
{
    return (sloped){-lanes_abs(x.value), lanes3_scale(x.slope, lanes_pick(x.value < 0, lanes_of(1), lanes_of(-1)))};
}

LANE_FUNCTION sloped veins_at(const coat *of, lanes3 p)
{
    sloped wander = noise_at(p, 2.7f), course = sloped_step(noise_at(p, 1), wander, 0.22f);
    /* Where the other noise is low a vein thins away, so that they end and do not close into rings. */
    lanes presence =
        fade(noise_at(lanes3_add(p, lanes3_of(v3(31, 17, 5))), 0.8f).value + 0.3f * wander.value, -0.12f, 0.3f);
    lanes width = (0.1f * of->cover + 1e-4f) * (0.35f + presence) * (0.4f + 0.7f * lanes3_length(course.slope));
    sloped vein = edge_of(folded(course), -0.5f * width, width * (0.3f + 0.7f * of->soft));
    return (sloped){vein.value * presence, lanes3_scale(vein.slope, presence)};
}

LANE_FUNCTION sloped stripes_at(const coat *of, lanes3 p)
{
    sloped along = sloped_step((sloped){lanes3_dot(p, lanes3_of(of->across)), lanes3_of(of->across)},
                               sloped_step(noise_at(p, 1), noise_at(p, 3.1f), 0.2f), 0.9f);
    along.value -= lanes_from_ints(lanes_floor(along.value)) + 0.5f;
    return edge_of(folded(along), lanes_of(-0.5f * of->cover), lanes_of(0.5f * of->soft));
}

LANE_FUNCTION sloped pattern_at(const coat *of, lanes3 p)
{
    lanes soft = lanes_of(of->soft);
    switch (of->pattern) {
    case PATTERN_MOTTLING:
        return edge_of(sloped_step(sloped_step(noise_at(p, 1), noise_at(p, 2.3f), 0.5f), noise_at(p, 5.9f), 0.25f),
                       lanes_of(0.75f * (0.5f - of->cover)), 0.8f * soft);
    case PATTERN_VEINS:
        return veins_at(of, p);
    case PATTERN_STRIPES:
        return stripes_at(of, p);
    case PATTERN_SPOTS: {
        cells found = cells_at(p);
        lanes radius = (0.15f + 0.55f * of->cover) * (0.8f + 0.25f * found.luck);
        return edge_of(folded(found.nearest), -radius, 1.2f * soft * radius);
    }
    case PATTERN_SCALES: {
        cells found = cells_at(p);
        sloped plate =
            edge_of(sloped_step(found.second, found.nearest, -1), 0.4f * (1 - of->cover) + 0.25f * soft, 0.5f * soft);
        return (sloped){plate.value * (0.8f + 0.2f * found.luck), plate.slope};
    }
    case PATTERN_WRINKLES:
        return edge_of(folded(noise_at(p, 1)), lanes_of(-0.2f * of->cover), 0.4f * of->cover * soft + 0.05f);
    case PATTERN_GRAIN:
        return edge_of(noise_at(p, 1), lanes_of(0.6f * (0.5f - of->cover)), 0.4f + 1.2f * soft);
    default:
        return (sloped){lanes_of(1)};
    }
}

LANE_FUNCTION lanes hollowness(const shade_batch *batch, uint32_t i)
{
    lanes crease = lanes_load(batch->field.crease + i) * lanes_load(batch->traits[TRAIT_SCULPTED] + i);
    return lanes_share(1.05f * lanes_sqrt(lanes_above(crease - 0.004f, 0)) +
                       1.25f * (1.0f - lanes_load(batch->traits[TRAIT_OPENNESS] + i)) - 0.08f);
}

static void apply_coat(const coat *of, const float *masks, shade_batch *batch, float (*slopes)[FIELD_BATCH])
{
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        lanes mask = lanes_above(lanes_load(masks + i), 0);
        if (of->where == REGION_HOLLOW || of->where == REGION_RIDGE)
            mask *= of->where == REGION_HOLLOW ? hollowness(batch, i) : fade(hollowness(batch, i), 0.3f, 0);
        lanes3 p =
            lanes3_add(lanes3_mul(LANES3_LOAD(batch->field.position, i), lanes3_of(of->scale)), lanes3_of(of->shift));
        if (of->patchy > 0)
            mask *= fade(noise_at(p, 0.17f).value, 0.8f * of->patchy - 0.55f, 0.8f * of->patchy - 0.25f);
        /* Skipping must give the very bits that working would, whatever the width. */
        if (!lanes_bits(mask > 0))
            continue;
        sloped found = pattern_at(of, p);
        lanes amount = found.value * mask;
        LANES3_STORE(batch->colour, i,
                     lanes3_mix(LANES3_LOAD(batch->colour, i), lanes3_of(of->colour), amount * of->tint));
        lanes_store(batch->roughness + i,
                    lanes_mix(lanes_load(batch->roughness + i), lanes_of(of->roughness), amount * of->gloss));
        LANES3_STORE(
            slopes, i,
            lanes3_step(LANES3_LOAD(slopes, i), lanes3_mul(found.slope, lanes3_of(of->scale)), mask * of->relief));
    }
}

void KERNEL(shade_points)(const palette *paints, shade_batch *batch)
{
    float slopes[3][FIELD_BATCH];
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        LANES3_STORE(batch->colour, i, lanes3_of(paints->colour));
        LANES3_STORE(slopes, i, lanes3_of(v3(0, 0, 0)));
        lanes_store(batch->roughness + i, lanes_of(paints->roughness));
    }
    for (uint32_t c = 0; c < paints->coat_count; c++)
        if (batch->active >> c & 1)
            apply_coat(&paints->coats[c], batch->traits[TRAIT_MASKS + c], batch, slopes);
    for (uint32_t i = 0; i < batch->field.count; i += LANES) {
        lanes mouth = lanes_load(batch->traits[TRAIT_MOUTH] + i), throat = lanes_load(batch->traits[TRAIT_THROAT] + i);
        lanes3 inside = lanes3_scale(lanes3_of(paints->mouth), 1.0f - throat);
        LANES3_STORE(batch->colour, i, lanes3_mix(LANES3_LOAD(batch->colour, i), inside, mouth));
        lanes_store(batch->roughness + i,
                    lanes_mix(lanes_load(batch->roughness + i), 0.2f + 0.6f * lanes_above(throat, 0), mouth));
        lanes sculpted = lanes_load(batch->traits[TRAIT_SCULPTED] + i),
              crease = lanes_share(lanes_load(batch->field.crease + i)) * sculpted;
        lanes_store(batch->occlusion + i, lanes_load(batch->traits[TRAIT_OPENNESS] + i) * (1.0f - 0.5f * crease));
        /* Where the triangles miss the form altogether, its normals would only shade them wrongly. */
        lanes3 coarse = LANES3_LOAD(batch->normal, i), fine = LANES3_LOAD(batch->field.normal, i),
               slope = LANES3_LOAD(slopes, i);
        lanes3 normal = lanes3_unit(lanes3_mix(coarse, fine, sculpted * fade(lanes3_dot(coarse, fine), 0.1f, 0.6f)));
        LANES3_STORE(batch->normal, i,
                     lanes3_unit(lanes3_sub(normal, lanes3_step(slope, normal, -lanes3_dot(slope, normal)))));
    }
}

LANE_FUNCTION lanes3 blend_corners(const vec3 *corners, lanes second, lanes third)
{
    return lanes3_step(lanes3_step(lanes3_of(corners[0]), lanes3_of(v3_sub(corners[1], corners[0])), second),
                       lanes3_of(v3_sub(corners[2], corners[0])), third);
}

/* Within a quarter of a step of the sRGB curve: three roots above its knee, and its straight part below. */
LANE_FUNCTION lanes to_srgb(lanes x)
{
    x = lanes_share(x);
    lanes half = lanes_sqrt(x), quarter = lanes_sqrt(half), eighth = lanes_sqrt(quarter);
    return lanes_pick(x < 0.0031308f, 12.92f * x,
                      0.662003f * half + 0.684122f * quarter - 0.323584f * eighth - 0.0225411f * x);
}

LANE_FUNCTION void store_texels(int32_t *to, lanes red, lanes green, lanes blue)
{
    *(int_lanes *)to = lanes_truncate(255.0f * lanes_share(red) + 0.5f) |
                       lanes_truncate(255.0f * lanes_share(green) + 0.5f) << 8 |
                       lanes_truncate(255.0f * lanes_share(blue) + 0.5f) << 16;
}

void KERNEL(shade_texels)(const palette *paints, const field *form, texel_run *run, shade_batch *batch)
{
    uint32_t count = batch->field.count;
    for (uint32_t i = 0; i < count; i += LANES) {
        lanes second = lanes_load(run->second + i), third = lanes_load(run->third + i);
        LANES3_STORE(batch->field.position, i, blend_corners(run->positions, second, third));
        LANES3_STORE(batch->normal, i, lanes3_unit(blend_corners(run->normals, second, third)));
        for (uint32_t t = 0; t < TRAIT_MASKS + paints->coat_count; t++)
            lanes_store(batch->traits[t] + i, run->traits[0][t] + second * (run->traits[1][t] - run->traits[0][t]) +
                                                  third * (run->traits[2][t] - run->traits[0][t]));
    }
    batch->active = 0;
    for (uint32_t c = 0; c < paints->coat_count; c++)
        batch->active |= (uint32_t)(run->traits[0][TRAIT_MASKS + c] + run->traits[1][TRAIT_MASKS + c] +
                                        run->traits[2][TRAIT_MASKS + c] >
                                    0)
                         << c;
    vec3 centre = v3_scale(v3_add(run->positions[0], v3_add(run->positions[1], run->positions[2])), 1.0f / 3);
    float radius = greater(v3_distance(centre, run->positions[0]),
                           greater(v3_distance(centre, run->positions[1]), v3_distance(centre, run->positions[2])));
    field_probe(form, &batch->field, centre, radius);
    KERNEL(shade_points)(paints, batch);
    for (uint32_t i = 0; i < count; i += LANES) {
        lanes second = lanes_load(run->second + i), third = lanes_load(run->third + i);
        lanes3 up = lanes3_unit(blend_corners(run->normals, second, third)),
               along = blend_corners(run->tangents, second, third);
        along = lanes3_unit(lanes3_step(along, up, -lanes3_dot(along, up)));
        lanes3 normal = LANES3_LOAD(batch->normal, i), colour = LANES3_LOAD(batch->colour, i);
        store_texels(run->packed[0] + i, to_srgb(colour.x), to_srgb(colour.y), to_srgb(colour.z));
        store_texels(run->packed[1] + i, 0.5f + 0.5f * lanes3_dot(normal, along),
                     0.5f + 0.5f * lanes3_dot(normal, lanes3_cross(up, along)),
                     0.5f + 0.5f * lanes_above(lanes3_dot(normal, up), 0));
        store_texels(run->packed[2] + i, lanes_load(batch->occlusion + i), lanes_load(batch->roughness + i),
                     lanes_of(0));
    }
}
