#include "compile/paint/palette.h"

#include "base/random.h"
#include "base/transform.h"

static const float LEAST_RELIEF = 0.01f; /* body sizes; it keeps a texel's steepness in the fine part of its range */

static float called_for(const when_spec *when, const char *control, vec2 range, float value)
{
    if (!origin_has(&when->from, control))
        return 1;
    if (range.x == range.y)
        return value >= range.x ? 1.0f : 0.0f;
    return clamp((value - range.x) / (range.y - range.x), 0, 1);
}

float palette_presence(const when_spec *when, const anatomy_spec *build)
{
    return called_for(when, "muscle", when->muscle, build->muscle) * called_for(when, "fat", when->fat, build->fat) *
           called_for(when, "gaunt", when->gaunt, build->gaunt) * called_for(when, "age", when->age, build->age);
}

static void store_finish(float finish[FINISHES], float metallic, float translucency, vec3 emissive)
{
    finish[FINISH_METAL] = metallic;
    finish[FINISH_TRANSLUCENCY] = translucency;
    v3_store(finish + FINISH_GLOW, emissive);
}

static void set_finish(coat *to, float strength)
{
    static const char *const keys[FINISHES] = {"metallic", "translucency", "emissive", "emissive", "emissive"};
    store_finish(to->finish, to->layer->metallic, to->layer->translucency, to->layer->emissive);
    for (uint32_t k = 0; k < FINISHES; k++) {
        to->finish_cover[k] = origin_has(&to->layer->from, keys[k]) ? strength : 0;
        to->has_finish |= to->finish_cover[k] > 0;
    }
}

static coat coat_of(const spec *creature, const layer_spec *layer, float body_size, float presence)
{
    float size = layer->size * body_size, shift[3], strength = presence * layer->strength;
    /* A layer that is like another lies on it, so that it can line or fill the same spots. */
    dice luck = dice_for(creature->seed, layer->like ? layer->like : layer->from.name);
    for (uint32_t k = 0; k < 3; k++)
        shift[k] = dice_between(&luck, 0, 100);
    coat made = {layer,
                 v3(1 / (size * layer->stretch.x), 1 / (size * layer->stretch.y), 1 / (size * layer->stretch.z)),
                 v3(shift[0], shift[1], shift[2]),
                 .paint = strength,
                 .gloss = origin_has(&layer->from, "roughness") ? strength : 0,
                 .relief = presence * layer->relief * size,
                 .shade = layer->relief != 0 ? presence * layer->shade : 0,
                 .presence = presence,
                 .stencil = NONE,
                 .inside = NONE};
    if (origin_has(&layer->from, "colour"))
        made.colour = layer->colour;
    else if (layer->source != SOURCE_BENEATH)
        made.colour = v3_mul(layer->tint, layer->source == SOURCE_SKIN ? creature->skin.colour : creature->skin.accent);
    else if (origin_has(&layer->from, "tint"))
        made.kept = layer->tint;
    else
        made.paint = 0;
    set_finish(&made, strength);
    return made;
}

static uint32_t stencil_for(context *ctx, const skin_spec *written, uint32_t index, coat *coats,
                            uint32_t *stencil_count)
{
    const layer_spec *layers = written->layers.items;
    place at = origin_place(&layers[index].from, "inside");
    /* A built-in layer goes when the file removes the one that it lies in. */
    if (place_is_built_in(at) && !records_find(layers, index, sizeof *layers, layers[index].inside)) {
        coats[index] = (coat){&layers[index], .stencil = NONE};
        return NONE;
    }
    const layer_spec *outer =
        records_require(ctx, layers, index, sizeof *layers, layers[index].inside, at, "earlier layer");
    coat *cutter = &coats[outer - layers];
    if (cutter->stencil == NONE && *stencil_count == MOST_STENCILS)
        fail(ctx, at, "limit.count", "over %d layers have others inside them; use fewer", MOST_STENCILS);
    cutter->stencil = cutter->stencil == NONE ? (*stencil_count)++ : cutter->stencil;
    return cutter->stencil;
}

palette palette_mix(context *ctx, const spec *creature, float body_size)
{
    const skin_spec *written = &creature->skin;
    palette made = {written->colour, written->mouth, written->roughness, body_size, LEAST_RELIEF * body_size};
    made.crisp = creature->style != STYLE_NATURAL;
    store_finish(made.finish, written->metallic, written->translucency, written->emissive);
    uint32_t stencil_count = 0;
    for (uint32_t i = 0; i < written->layers.count; i++) {
        const layer_spec *layer = &written->layers.items[i];
        if (origin_has(&layer->from, "except") && (layer->except == REGION_ALL || layer->except == layer->where))
            fail(ctx, origin_place(&layer->from, "except"), "key.conflict",
                 "except leaves nothing of this layer; name another mask, or remove the layer");
        made.coats[i] = coat_of(creature, layer, body_size, palette_presence(&layer->when, &creature->anatomy));
        uint32_t inside = layer->inside ? stencil_for(ctx, written, i, made.coats, &stencil_count) : NONE;
        made.coats[i].inside = inside;
        made.relief += fabsf(made.coats[i].relief);
    }
    for (uint32_t i = 0; i < written->layers.count; i++) {
        coat each = made.coats[i];
        each.relief /= made.relief;
        if (each.presence > 0 &&
            (each.paint > 0 || each.gloss > 0 || each.has_finish || each.relief != 0 || each.stencil != NONE))
            made.coats[made.coat_count++] = each;
    }
    return made;
}

static void note_finish(palette *of, const float finish[FINISHES])
{
    of->has_metal |= finish[FINISH_METAL] > 0;
    of->glows |= finish[FINISH_TRANSLUCENCY] > 0 || v3_most(v3_load(finish + FINISH_GLOW)) > 0;
    of->is_clear |= finish[FINISH_TRANSLUCENCY] > CLOUDY;
}

void palette_find_finishes(palette *of, const traits *all, uint32_t count)
{
    note_finish(of, of->finish);
    for (uint32_t c = 0; c < of->coat_count; c++) {
        bool shows = false;
        for (uint32_t v = 0; of->coats[c].has_finish && !shows && v < count; v++)
            shows = all[v].masks[c] > 0;
        if (shows)
            note_finish(of, of->coats[c].finish);
    }
}
