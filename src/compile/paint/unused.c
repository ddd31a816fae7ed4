/* Marks the keys of a skin, and of the materials and profiles of pieces, that do not show. */
#include "base/text.h"
#include "compile/paint/decals.h"
#include "compile/paint/paint.h"
#include "compile/paint/palette.h"

typedef struct inventory {
    context *ctx;
    const spec *creature;
    const piece_list *pieces;
    bool lacks[REGIONS];
    const plan *planned;
} inventory;

static void find_regions(const plan *planned, inventory *to)
{
    to->planned = planned;
    bool eyes = false, lathed = false;
    for (uint32_t i = 0; i < to->pieces->count; i++)
        *(to->pieces->items[i].profile ? &lathed : &eyes) = true;
    to->lacks[REGION_PIECES] = !lathed;
    to->lacks[REGION_EYES] = !eyes;
    to->lacks[REGION_LIPS] = !planned->mouths.count;
    to->lacks[REGION_MEMBRANE] = to->lacks[REGION_HEM] = !planned->membranes.count;
    to->lacks[REGION_TIPS] = to->lacks[REGION_EXTREMITIES] = !planned->body.limb_count;
    to->lacks[REGION_FACE] = !planned->body.head_count;
}

static bool paints_colour(const layer_spec *layer)
{
    return origin_has(&layer->from, "colour") || origin_has(&layer->from, "tint") || layer->source != SOURCE_BENEATH;
}

static bool sets_finish(const layer_spec *layer)
{
    return origin_has(&layer->from, "roughness") || origin_has(&layer->from, "metallic") ||
           origin_has(&layer->from, "emissive") || origin_has(&layer->from, "translucency");
}

static bool is_stencil(const skin_spec *of, const layer_spec *layer)
{
    for (uint32_t i = 0; i < of->layers.count; i++)
        if (text_equal(of->layers.items[i].inside, layer->from.name))
            return true;
    return false;
}

/* True if nothing of the layer shows. */
static bool mark_absent_layer(const inventory *in, const layer_spec *layer)
{
    const origin *from = &layer->from;
    bool covers = paints_colour(layer) || sets_finish(layer);
    bool moulds = layer->relief != 0 || is_stencil(&in->creature->skin, layer);
    if (palette_presence(&layer->when, &in->creature->anatomy) == 0)
        usage_mark_rest(from, "when like", USAGE_UNNEEDED,
                        "its \"when\" leaves this layer off a body of this anatomy; change either");
    else if (in->lacks[layer->where])
        usage_mark_rest(from, "where like", USAGE_UNNEEDED,
                        "this body has nothing that the layer's \"where\" names; give it another mask, or remove it");
    else if (!covers && !moulds)
        usage_mark_rest(from, "source relief like", USAGE_UNNEEDED,
                        "the layer changes nothing; give it a colour, a tint, a roughness or a relief");
    else if (layer->strength == 0 && !moulds)
        usage_mark_rest(from, "strength relief like", USAGE_IGNORED, "the layer's strength is 0; raise it");
    else
        return false;
    return true;
}

static void mark_layer(const inventory *in, const layer_spec *layer)
{
    const origin *from = &layer->from;
    if (layer->pattern == PATTERN_PLAIN && !layer_is_decal(in->planned, layer))
        usage_mark_keys(from, "soft", USAGE_IGNORED, "the layer is plain; give it a \"pattern\", or remove that");
    if (layer->pattern == PATTERN_PLAIN)
        usage_mark_keys(from, layer->patchy > 0 || layer->relief != 0 ? "stretch cover" : "size stretch cover",
                        USAGE_IGNORED, "the layer is plain; give it a \"pattern\", or remove that");
    if (layer->pattern != PATTERN_SCALES && layer->pattern != PATTERN_WARTS && layer->pattern != PATTERN_SPOTS &&
        layer->pattern != PATTERN_STRIPES)
        usage_mark_keys(from, "grade", USAGE_IGNORED, "only scales, warts, spots and stripes are graded; remove it");
    if (origin_has(from, "colour"))
        usage_mark_keys(from, "source tint", USAGE_IGNORED,
                        "the layer has a colour of its own; change that, or remove it");
    if (layer->relief == 0)
        usage_mark_keys(from, "shade", USAGE_IGNORED, "it darkens a relief; give the layer one, or remove it");
    if (!paints_colour(layer) && !sets_finish(layer))
        usage_mark_keys(from, "strength", USAGE_IGNORED,
                        "the layer has no colour, tint or roughness to cover with; give it one, or change relief");
    if (in->lacks[layer->except])
        usage_mark_keys(from, "except", USAGE_UNNEEDED, "this body has nothing that it names; remove it");
}

static void mark_skin(const inventory *in)
{
    const skin_spec *written = &in->creature->skin;
    bool accented = false, seeded = in->creature->anatomy.asymmetry > 0 || !in->lacks[REGION_PIECES];
    for (uint32_t i = 0; i < written->layers.count; i++) {
        const layer_spec *layer = &written->layers.items[i];
        if (mark_absent_layer(in, layer))
            continue;
        mark_layer(in, layer);
        accented |= layer->source == SOURCE_ACCENT && !origin_has(&layer->from, "colour");
        seeded |= layer->pattern != PATTERN_PLAIN || layer->patchy > 0;
    }
    if (!accented)
        usage_mark_keys(&written->from, "accent", USAGE_UNNEEDED,
                        "no layer paints with it; give one \"source\": \"accent\", or extend a built-in skin");
    if (in->lacks[REGION_LIPS])
        usage_mark_keys(&written->from, "mouth", USAGE_UNNEEDED, "this body has no mouth; remove it");
    if (!seeded)
        usage_mark_keys(&in->creature->from, "seed", USAGE_UNNEEDED,
                        "this body has no pattern, pieces or asymmetry for it to vary; remove it");
}

static void add_once(context *ctx, buffer *list, names *seen, const char *name)
{
    for (uint32_t i = 0; i < seen->count; i++)
        if (seen->items[i] == name)
            return;
    buffer_format(ctx, list, "%s%s", seen->count ? ", " : ", or change one that is in use: ", name);
    *PUSH(ctx, *seen) = name;
}

/* The reason for an entry of materials or of profiles that no piece has. */
static const char *why_unused(const inventory *in, bool material)
{
    buffer text = {0};
    names seen = {0};
    buffer_add_text(in->ctx, &text,
                    material ? "no eye or piece is made of it; name it as the \"material\" of one"
                             : "no piece, claw or tooth has this profile; name it as the \"profile\" of one");
    for (const piece *each = in->pieces->items; each < LIST_END(*in->pieces); each++)
        if (material || each->profile)
            add_once(in->ctx, &text, &seen,
                     material ? in->creature->materials.items[each->material].from.name : each->profile->from.name);
    return buffer_text(&text);
}

static void mark_material(const inventory *in, uint32_t index, const char *unused)
{
    const origin *from = &in->creature->materials.items[index].from;
    bool eyes = false, lathed = false;
    for (uint32_t i = 0; i < in->pieces->count; i++)
        if (in->pieces->items[i].material == index)
            *(in->pieces->items[i].profile ? &lathed : &eyes) = true;
    if (!eyes && !lathed)
        usage_mark_keys(from, NULL, USAGE_UNNEEDED, unused);
    else if (!eyes)
        usage_mark_keys(from, "iris pupil", USAGE_UNNEEDED, "no eye is made of this material; remove that");
    else if (!lathed)
        usage_mark_keys(from, "rings", USAGE_UNNEEDED, "only eyes are made of this material; remove it");
}

static void mark_profile(const inventory *in, const profile_spec *of, const char *unused)
{
    bool any = false, teeth = false, only_claws = true, own_curve = false, own_material = false;
    for (uint32_t i = 0; i < in->pieces->count; i++) {
        const piece *each = &in->pieces->items[i];
        if (each->profile != of)
            continue;
        any = true;
        teeth |= each->in_gum || each->lip != 0;
        only_claws &= each->digit != ROOT_BONE;
        own_curve |= each->digit != ROOT_BONE ? each->curve == of->curve * DEGREE : !each->recurved;
        own_material |= text_equal(in->creature->materials.items[each->material].from.name, of->material);
    }
    if (!any) {
        usage_mark_keys(&of->from, NULL, USAGE_UNNEEDED, unused);
        return;
    }
    if (!teeth)
        usage_mark_keys(&of->from, "length shows", USAGE_UNNEEDED,
                        "that is for teeth, and no tooth has this profile; remove it, and set length on the piece");
    if (only_claws)
        usage_mark_keys(&of->from, "width", USAGE_UNNEEDED, "a claw is as wide as its limb's claws.width; change that");
    if (!own_curve)
        usage_mark_keys(&of->from, "curve", USAGE_UNNEEDED, "each piece with this profile has its own; change those");
    if (!own_material)
        usage_mark_keys(&of->from, "material", USAGE_UNNEEDED,
                        "each piece with this profile names its own; change those");
}

void paint_mark_unused(context *ctx, const spec *creature, const plan *planned, const piece_list *pieces)
{
    inventory in = {ctx, creature, pieces};
    find_regions(planned, &in);
    mark_skin(&in);
    const char *no_material = why_unused(&in, true), *no_profile = why_unused(&in, false);
    for (uint32_t i = 0; i < creature->materials.count; i++)
        mark_material(&in, i, no_material);
    for (uint32_t i = 0; i < creature->profiles.count; i++)
        mark_profile(&in, &creature->profiles.items[i], no_profile);
}
