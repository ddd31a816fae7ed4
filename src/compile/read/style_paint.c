/* Cleans a creature's colours: grime and fine patterns go, and what stays is brighter and covers fully. */
#include "compile/read/style.h"

static const float BLACK = 0.012f;       /* a colour this dark is meant as black, and is not lifted */
static const float BRIGHTEST = 0.9f;     /* that lifting makes a colour; more would burn out under a lamp */
static const float DARKEST_TINT = 0.45f; /* or a dark back would undo the lifted colour under it */
static const float CRISP = 0.04f;        /* a pattern's softness: only enough to hide the texels */
static const float MOST_SHADE = 0.25f;   /* in the seams between plates */
static const float IVORY = 0.35f, IVORY_SATURATION = 0.7f; /* the least channel of a pale material, and what it keeps */

static vec3 cleaned(const paint_style *in, vec3 colour)
{
    float most = v3_most(colour);
    if (most <= BLACK)
        return colour;
    float lifted = greater(lesser(power(most, in->lift), BRIGHTEST), most), shares[3];
    for (uint32_t k = 0; k < 3; k++)
        shares[k] = power(greater(v3_at(colour, k) / most, 1e-4f), in->saturation);
    return v3_scale(v3(shares[0], shares[1], shares[2]), mix(most, lifted, smoothstep(BLACK, 4 * BLACK, most)));
}

static bool has_own_colour(const layer_spec *layer)
{
    return origin_has(&layer->from, "colour") || layer->source != SOURCE_BENEATH;
}

static bool is_shading(uint32_t where)
{
    return where == REGION_HOLLOW || where == REGION_RIDGE || where == REGION_JOINTS || where == REGION_PIECES ||
           where == REGION_EYES || where == REGION_HEM || where == REGION_FACE || where == REGION_LIPS;
}

static bool is_marking(const paint_style *in, const layer_spec *layer)
{
    bool by_user = !place_is_built_in(layer->from.at);
    if (origin_has(&layer->from, "emissive") || origin_has(&layer->from, "metallic") ||
        origin_has(&layer->from, "translucency"))
        return true;
    if (is_shading(layer->where) && !(by_user && has_own_colour(layer)))
        return false;
    float change = has_own_colour(layer) ? 1 : greater(v3_most(layer->tint) - 1, 1 - v3_least(layer->tint));
    bool is_bold = change * layer->strength >= in->faintest, is_large = layer->size >= in->finest;
    switch (layer->pattern) {
    case PATTERN_PLAIN:
        return is_bold && layer->patchy == 0;
    case PATTERN_STRIPES:
    case PATTERN_SPOTS:
        return is_bold && is_large;
    case PATTERN_MOTTLING:
        /* A membrane's own colour is written as a mottling that covers nearly all. */
        return is_bold && has_own_colour(layer) && (layer->where == REGION_MEMBRANE || (by_user && is_large));
    case PATTERN_PLATES:
        return is_large && layer->stretch.x > 2 * layer->stretch.y; /* bands, as across a belly */
    default:
        return false;
    }
}

static void clean_layer(const paint_style *in, layer_spec *layer)
{
    layer->colour = cleaned(in, layer->colour);
    if (!has_own_colour(layer) && v3_most(layer->tint) < 1)
        layer->tint = v3_scale(layer->tint, greater(power(v3_most(layer->tint) + 1e-4f, in->lift), DARKEST_TINT) /
                                                (v3_most(layer->tint) + 1e-4f));
    layer->roughness = clamp(layer->roughness, in->roughness.x, in->roughness.y);
    layer->strength = sqrtf(layer->strength);
    layer->size *= in->pattern_size;
    layer->soft = layer->pattern == PATTERN_PLATES ? layer->soft : CRISP;
    layer->shade = lesser(layer->shade, MOST_SHADE);
    layer->relief *= layer->pattern == PATTERN_PLATES ? 0.5f : 0;
    if (layer->where == REGION_MEMBRANE && layer->pattern == PATTERN_MOTTLING && layer->cover > 0.5f) {
        layer->pattern = PATTERN_PLAIN;
        style_excuse(&layer->from, "cover");
    }
    style_excuse(&layer->from, "shade");
}

static bool is_eye_material(const head_spec *head, const material_spec *of)
{
    for (uint32_t i = 0; i < head->eyes.count; i++)
        if (text_equal(head->eyes.items[i].material, of->from.name))
            return true;
    return false;
}

/* The value if the user's files give it, or else 0: they may ask for larger irises and pupils than the style's. */
static float stated(const material_spec *of, const char *key, float value)
{
    return origin_has(&of->from, key) && !place_is_built_in(origin_place(&of->from, key)) ? value : 0;
}

static void clean_material(const spec *creature, material_spec *of)
{
    const style_spec *style = &creature->styling;
    bool of_eye = is_eye_material(&creature->head, of);
    for (uint32_t i = 0; i < creature->heads.count; i++)
        of_eye |= is_eye_material(&creature->heads.items[i], of);
    paint_style paint = style->paint;
    /* What colour teeth and bone have is a stain. */
    paint.saturation = !of_eye && v3_least(of->colour) > IVORY ? IVORY_SATURATION : paint.saturation;
    of->colour = cleaned(&paint, of->colour);
    of->rings = of->streaks = 0;
    if (!of_eye) {
        of->root_colour = v3_mix(cleaned(&paint, of->root_colour), of->colour, 0.8f);
        return;
    }
    of->root_colour = style->eyes.white;
    of->iris = greater(style->eyes.iris, stated(of, "iris", of->iris));
    float pupil = greater(style->eyes.pupil, stated(of, "pupil", lesser(of->pupil.x, of->pupil.y)));
    of->pupil = (vec2){pupil, pupil};
}

void style_paint(spec *creature)
{
    const paint_style *in = &creature->styling.paint;
    skin_spec *skin = &creature->skin;
    skin->colour = cleaned(in, skin->colour);
    skin->accent = cleaned(in, skin->accent);
    skin->mouth = cleaned(in, skin->mouth);
    skin->roughness = clamp(skin->roughness, in->roughness.x, in->roughness.y);
    style_excuse(&skin->from, "accent");
    style_excuse(&creature->from, "seed");
    uint32_t count = skin->layers.count;
    skin->layers.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        layer_spec layer = skin->layers.items[i];
        if (!is_marking(in, &layer) || (layer.inside && !FIND(skin->layers, layer.inside)))
            continue;
        clean_layer(in, &layer);
        skin->layers.items[skin->layers.count++] = layer;
    }
    for (uint32_t i = 0; i < creature->materials.count; i++)
        clean_material(creature, &creature->materials.items[i]);
}
