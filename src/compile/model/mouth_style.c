#include "compile/model/mouth_style.h"

#include "compile/model/skin.h"

static const float RIDGE_LENGTH = 0.2f; /* of the palate's, in the mouth's unit */
static const float BEAK_SLOPE = 0.3f;   /* a beak's root runs forward by this much of its height over the mouth */
static const float BEAK_BORDER = 5;     /* rim heights in a beak's length, which keeps its border crisp */

/* clang-format off */
static const mouth_style STYLES[MOUTH_KINDS] = {
    [MOUTH_LIPPED]    = {.opening = 0.55f, .stiff = 0.3f, .swell = {1, 1.2f}, .edge = 1, .bared = 0.4f, .wet = {0.55f, 1},
                         .gum_shade = -0.1f, .rim_size = 0.17f, .rim_colour = {0.35f, 0.08f, 0.08f}},
    [MOUTH_LIPLESS]   = {.opening = 0.62f, .stiff = 0.45f, .jaw = 0.8f, .swell = {0.4f, 0.3f}, .edge = 0.8f, .flew = 0.03f,
                         .hook = 0.03f, .bared = 1.3f, .tuck = 0.025f, .wet = {0, 0.4f}, .gum_shade = -0.3f, .rim = 0.5f,
                         .rim_size = 0.035f, .rim_colour = {0.02f, 0.014f, 0.012f}},
    [MOUTH_SCALED]    = {.opening = 0.68f, .stiff = 0.5f, .jaw = 1.2f, .swell = {0.7f, 0.4f}, .edge = 0.8f, .flew = 0.02f,
                         .hook = 0.04f, .bared = 1.1f, .tuck = 0.03f, .wet = {0, 0.3f}, .gum_shade = -0.2f, .rim = 0.3f,
                         .rim_size = 0.1f, .scale = 0.42f},
    [MOUTH_BEAKED]    = {.opening = 0.62f, .stiff = 0.65f, .jaw = 0.5f, .swell = {0.3f, 0.2f}, .edge = 0.55f, .flew = 0.06f,
                         .hook = 0.3f, .tuck = 0.03f, .wet = {0, 0.1f}, .gum_shade = 0.1f, .rim = 1,
                         .rim_colour = {0.6f, 0.38f, 0.07f}, .hard = 1},
    [MOUTH_FLEWED]    = {.opening = 0.62f, .stiff = 0.4f, .jaw = 1.05f, .swell = {1.4f, 0.4f}, .edge = 0.9f, .flew = 0.13f,
                         .bared = 1.1f, .tuck = 0.03f, .wet = {0, 0.08f}, .gum_shade = 0.3f, .rim = 0.95f, .rim_size = 0.055f,
                         .rim_colour = {0.012f, 0.008f, 0.009f}, .hard = 0.6f},
    [MOUTH_MANDIBLED] = {.opening = 0.55f, .stiff = 0.4f, .swell = {0.9f, 0.6f}, .edge = 0.7f, .hook = 0.14f,
                         .tuck = 0.02f, .wet = {0, 0.15f}, .gum_shade = 0.55f, .rim = 0.55f, .rim_size = 0.3f,
                         .rim_colour = {0.03f, 0.014f, 0.008f}, .scale = 0.9f, .hard = 1}};
/* clang-format on */

const mouth_style *mouth_style_of(const mouth_spec *written)
{
    return &STYLES[written->kind];
}

/* The length of outline from the middle of the lips to the nearest place on it; below 0 on the right. */
static float run_to(const mouth_plan *of, vec3 at)
{
    int way = at.x < 0 ? -1 : 1;
    float nearest = FAR, found = 0, run = 0;
    for (int i = 0; i < OUTLINE_SIDE; i++) {
        vec2 near = of->outline[OUTLINE_SIDE + way * i], far = of->outline[OUTLINE_SIDE + way * (i + 1)];
        vec3 from = v3(near.x, at.y, near.y), to = v3(far.x, at.y, far.y);
        float share = clamp(segment_share(from, to, at), 0, 1), distance = v3_distance(v3_mix(from, to, share), at);
        if (distance < nearest) {
            nearest = distance;
            found = run + share * v3_distance(from, to);
        }
        run += v3_distance(from, to);
    }
    return (float)way * found;
}

/* In heights of the rim, so 1 at its border. */
static float out_of_rim(const mouth_plan *of, vec3 at)
{
    float size = mouth_style_of(of->spec)->rim_size * mouth_unit(of);
    if (size > 0)
        return (fabsf(at.y) + 0.5f * greater(at.z - of->opening_depth, 0)) / size;
    return greater(1 + BEAK_BORDER * ((at.z + BEAK_SLOPE * fabsf(at.y)) / of->opening_depth - 1), 0);
}

mouth_marking mouth_marking_at(const plan *of, const skin_mark *mark, vec3 point)
{
    const mouth_plan *mouth = mark->zone == ZONE_MEMBRANE ? NULL : mouth_of_head(of, mark->head);
    if (!mouth || (mark->bone != NONE && of->shapes.all.items[mark->shape].part != mouth->part))
        return (mouth_marking){0};
    const mouth_style *style = mouth_style_of(mouth->spec);
    vec3 at = mouth_coordinates(mouth, point);
    mouth_marking made = {mouth, .depth = (at.z + 0.35f * fabsf(at.x)) / (RIDGE_LENGTH * mouth_unit(mouth))};
    if (mouth->rim > 0 || style->hard > 0 || style->scale > 0)
        made.in_rim = greater(RIM_EDGE + 1 - (mark->zone > ZONE_CHEEK ? 0 : out_of_rim(mouth, at)), 0);
    if (style->scale > 0 && at.z < 2 * mouth->hinge_depth)
        made.along = run_to(mouth, at) / (style->scale * mouth_unit(mouth));
    if (mark->zone <= ZONE_CHEEK)
        return made;
    float back = clamp(at.z / mouth->hinge_depth, 0, 1.3f);
    made.wet = mark->zone <= ZONE_INNER_LIP ? style->wet[mark->zone - ZONE_LIP] : 1;
    made.shade = mark->zone == ZONE_LIP ? 0.3f : mix(mark->shade, 0.97f, lesser(0.62f * square(back), 1));
    made.ridged = mark->zone == ZONE_THROAT && at.y > 0 && back < 0.9f ? 1.0f : 0.0f;
    return made;
}
