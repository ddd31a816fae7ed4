#include "stages/paint/traits.h"

#include "base/random.h"
#include "base/text.h"

palette traits_palette(const paint_subject *of)
{
    const skin_spec *written = &of->spec->skin;
    palette made = {written->colour, written->mouth, written->roughness, .coat_count = written->layers.count};
    for (uint32_t i = 0; i < made.coat_count; i++) {
        const layer_spec *layer = &written->layers.items[i];
        float size = layer->size * of->plan->body.size, shift[3];
        dice luck = dice_for(of->spec->seed, layer->from.name);
        for (uint32_t k = 0; k < 3; k++)
            shift[k] = dice_between(&luck, 0, 100);
        vec3 stretch = layer->stretch, across = stretch.y == v3_least(stretch)   ? AXIS_Y
                                                : stretch.z == v3_least(stretch) ? AXIS_Z
                                                                                 : AXIS_X;
        made.coats[i] = (coat){(pattern)layer->pattern,
                               (region)layer->where,
                               v3(1 / (size * stretch.x), 1 / (size * stretch.y), 1 / (size * stretch.z)),
                               v3(shift[0], shift[1], shift[2]),
                               across,
                               layer->colour,
                               origin_has(&layer->from, "colour") ? layer->strength : 0,
                               origin_has(&layer->from, "roughness") ? layer->strength : 0,
                               layer->roughness,
                               layer->cover,
                               layer->soft,
                               layer->patchy,
                               layer->relief * size};
    }
    return made;
}

/* Open air over a point means that the field grows as fast as the height does. */
static void find_openness(context *ctx, const paint_subject *of, const vec3 *normals, float *traits, uint32_t width)
{
    static const float heights[] = {0.007f, 0.02f, 0.05f}, shares[] = {0.4f, 0.38f, 0.3f};
    const mesh *on = &of->skin->mesh;
    vec3 *points = TEMP(ctx, vec3, on->vertex_count);
    field_sample *samples = TEMP(ctx, field_sample, on->vertex_count);
    for (uint32_t v = 0; v < on->vertex_count; v++)
        traits[(size_t)v * width + TRAIT_OPENNESS] = 1;
    for (uint32_t tap = of->spec->draft ? 1 : 0; tap < (of->spec->draft ? 2 : COUNT_OF(heights)); tap++) {
        float height = heights[tap] * of->plan->body.size;
        for (uint32_t v = 0; v < on->vertex_count; v++)
            points[v] = v3_step(on->positions[v], normals[v], height);
        field_probe_points(ctx, of->field, points, on->vertex_count, height, samples);
        for (uint32_t v = 0; v < on->vertex_count; v++)
            traits[(size_t)v * width + TRAIT_OPENNESS] -=
                shares[tap] * clamp(0.88f - samples[v].distance / height, 0, 0.85f);
    }
}

static void set_mouth_traits(const paint_subject *of, uint32_t v, float *traits)
{
    const skin_mark *mark = &of->skin->marks[v];
    traits[TRAIT_SCULPTED] = mark->zone <= ZONE_CHEEK ? 1.0f : 0.0f;
    if (mark->zone <= ZONE_CHEEK || mark->zone == ZONE_MEMBRANE)
        return;
    const mouth_plan *mouth = &of->plan->mouths.items[mark->mouth];
    float depth = clamp(mouth_coordinates(mouth, of->skin->mesh.positions[v]).z / mouth->hinge_depth, 0, 1.3f);
    static const float darkness[] = {
        [ZONE_LIP] = 0.3f, [ZONE_INNER_LIP] = 0, [ZONE_GUM] = -0.1f, [ZONE_THROAT] = 0.35f, [ZONE_TONGUE] = -0.5f};
    traits[TRAIT_MOUTH] = mark->zone == ZONE_LIP ? 0.7f : 1;
    traits[TRAIT_THROAT] = lesser(darkness[mark->zone] + (mark->zone == ZONE_LIP ? 0 : 0.75f * square(depth)), 0.96f);
    traits[TRAIT_OPENNESS] = mark->zone == ZONE_LIP ? 0.6f : greater(0.75f - 0.6f * depth, 0.05f);
}

static bool bone_is_named(const body *of, const bone *each, const char *name)
{
    size_t length = strlen(each->name);
    while (length && each->name[length - 1] >= '0' && each->name[length - 1] <= '9')
        length--;
    size_t side = text_starts_with(each->name, "Left")    ? strlen("Left")
                  : text_starts_with(each->name, "Right") ? strlen("Right")
                                                          : 0;
    bool in_run =
        length >= side && strlen(name) == length - side && strncmp(each->name + side, name, length - side) == 0;
    return in_run || text_equal(each->name, name) || text_equal(each->name + side, name) ||
           (each->limb != NONE && text_equal(of->limbs[each->limb].name, name));
}

static bool choose_flesh(const shapes *of, const char *name, bool *chosen)
{
    bool found = false;
    for (uint32_t s = 0; s < of->all.count; s++)
        if (of->all.items[s].name && text_equal(of->all.items[s].name, name))
            found = chosen[s] = true;
    return found;
}

/* A helper, a jaw or a digit goes with the bone that it serves. A name that no bone or limb has may be a flesh's. */
static void choose_parts(context *ctx, const plan *whole, const layer_spec *layer, bool *chosen, bool *flesh)
{
    const body *of = &whole->body;
    for (uint32_t b = 0; b < of->bone_count; b++)
        chosen[b] = !layer->parts.count;
    for (uint32_t i = 0; i < layer->parts.count; i++) {
        bool found = false;
        for (uint32_t b = 0; b < of->bone_count; b++) {
            const bone *each = &of->bones[b];
            bool serves = each->kind == BONE_JAW || each->kind == BONE_DIGIT || each->kind == BONE_TOES;
            found |= bone_is_named(of, each, layer->parts.items[i]);
            chosen[b] |= bone_is_named(of, each, layer->parts.items[i]) || (serves && chosen[each->parent]) ||
                         (each->kind == BONE_HELPER && chosen[each->swing_share > 0 ? each->helps : each->parent]);
        }
        if (found || choose_flesh(&whole->shapes, layer->parts.items[i], flesh) ||
            place_is_built_in(origin_place(&layer->from, "parts")))
            continue;
        names known = {0};
        for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
            if (of->bones[b].limb == NONE ||
                (of->limbs[of->bones[b].limb].first == b && of->limbs[of->bones[b].limb].side >= 0))
                *PUSH(ctx, known) = of->bones[b].limb == NONE ? of->bones[b].name : of->limbs[of->bones[b].limb].name;
        fail(ctx, origin_place(&layer->from, "parts"), "name.unknown", "unknown limb or bone \"%s\"; %s",
             layer->parts.items[i], text_suggest(ctx, layer->parts.items[i], known.items, known.count));
    }
}

/* From -1 on the back to 1 on the belly, the throat, the palms and the limbs' inner sides. */
static float bellyness(const body *of, const weights *bound, vec3 normal)
{
    float sum = 0;
    for (uint32_t k = 0; k < 4; k++) {
        const bone *each = &of->bones[bound->bones[k]];
        vec3 belly = each->frame.z;
        if (each->kind == BONE_HEAD)
            belly = v3_scale(each->frame.y, -0.9f);
        else if (each->kind == BONE_END || each->kind == BONE_TOES || each->kind == BONE_DIGIT)
            belly = v3_scale(each->frame.z, -0.7f);
        else if (each->limb != NONE && of->limbs[each->limb].side != 0)
            belly = v3_scale(each->frame.x, -0.55f);
        sum += bound->shares[k] * v3_dot(belly, normal);
    }
    return sum;
}

static float nearness_to_pieces(const piece_list *pieces, vec3 point, bool eyes)
{
    float nearest = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        const piece *each = &pieces->items[i];
        vec3 from = v3_sub(point, each->base);
        if (!each->profile == eyes && v3_dot(from, from) < square(3 * each->width))
            nearest =
                greater(nearest, smoothstep((eyes ? 2.6f : 3) * each->width, 1.1f * each->width, v3_length(from)));
    }
    return nearest;
}

static float region_mask(const paint_subject *of, region where, uint32_t v, vec3 normal)
{
    const skin_mark *mark = &of->skin->marks[v];
    vec3 point = of->skin->mesh.positions[v];
    /* A membrane is too thin for scales or a belly, and takes only the layers that are meant for it. */
    if (where == REGION_MEMBRANE || mark->zone == ZONE_MEMBRANE)
        return where == REGION_MEMBRANE && mark->zone == ZONE_MEMBRANE ? 1.0f : 0.0f;
    if (where == REGION_BELLY)
        return smoothstep(0.05f, 0.75f, bellyness(&of->plan->body, &of->weights[v], normal));
    if (where == REGION_BACK)
        return smoothstep(0.2f, -0.6f, bellyness(&of->plan->body, &of->weights[v], normal));
    if (where == REGION_PIECES || where == REGION_EYES)
        return nearness_to_pieces(of->pieces, point, where == REGION_EYES);
    if (where != REGION_LIPS)
        return 1;
    const mouth_plan *mouth = mark->mouth == NONE ? NULL : &of->plan->mouths.items[mark->mouth];
    if (!mouth || (mark->shape != NONE && of->plan->shapes.all.items[mark->shape].part != mouth->part))
        return 0;
    vec3 at = mouth_coordinates(mouth, point);
    return smoothstep(0.3f, 0.1f, fabsf(at.y) / mouth_unit(mouth)) *
           smoothstep(1.25f, 0.8f, at.z / mouth->opening_depth);
}

float *traits_find(context *ctx, const paint_subject *of, const vec3 *normals)
{
    const skin_spec *written = &of->spec->skin;
    uint32_t width = TRAIT_MASKS + written->layers.count, count = of->skin->mesh.vertex_count;
    float *traits = TEMP(ctx, float, (size_t)width *count);
    find_openness(ctx, of, normals, traits, width);
    for (uint32_t v = 0; v < count; v++)
        set_mouth_traits(of, v, traits + (size_t)v * width);
    for (uint32_t i = 0; i < written->layers.count; i++) {
        bool chosen[MOST_BONES];
        bool *flesh = TEMP(ctx, bool, of->plan->shapes.all.count);
        choose_parts(ctx, of->plan, &written->layers.items[i], chosen, flesh);
        for (uint32_t v = 0; v < count; v++) {
            float held = 0;
            for (uint32_t k = 0; k < 4; k++)
                held += chosen[of->weights[v].bones[k]] ? of->weights[v].shares[k] : 0;
            held = of->skin->marks[v].shape != NONE && flesh[of->skin->marks[v].shape] ? 1 : held;
            traits[(size_t)v * width + TRAIT_MASKS + i] =
                held > 0 ? held * region_mask(of, (region)written->layers.items[i].where, v, normals[v]) : 0;
        }
    }
    return traits;
}
