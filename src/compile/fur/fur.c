/* Shares the triangles out among the entries, and gathers their cards into one mesh for each picture. */
#include "compile/fur/parts.h"

static const float MOST_SHARE = 0.4f; /* of the budget, for all entries together */
enum { SKIN_KEEPS = 3 };              /* times the fewest triangles that it could do with */
enum { FEWEST_TRIANGLES = 16 };
static const float THINNEST = 0.3f;      /* of what was asked for; with less, fur would be mange, and there is none */
static const float MOST_WIDENING = 1.7f; /* of cards that are too few to cover their skin */
static const float CUTOFF = 0.35f;       /* under a half, so that thin ends last into the smaller mip levels */
static const float SEGMENT = 0.55f;      /* radii: about the length of each stretch of a ribbon */
static const float SCALP_SEGMENT = 0.4f; /* on a head, whose curve it must follow */
enum { MOST_SEGMENTS = 5 };
static const float UNDERCOAT_ROUGHNESS = 0.9f;
static const float UNDERCOAT = 0.8f; /* of the fur's colour, as at its roots */

static const char NO_SKIN[] =
    "its parts and masks leave it nowhere to grow, clear of eyes, lips and soles; change them";

static const struct {
    card_look look;
    float layers; /* how many cards lie over each point, counting their cut corners */
    uint32_t fewest_segments;
} kinds[FUR_KINDS] = {
    [FUR_COAT] = {LOOK_TUFT, 4.4f, 0},        [FUR_MANE] = {LOOK_LOCK, 9, 2},
    [FUR_HAIR] = {LOOK_LOCK, 16, 2},          [FUR_FEATHERS] = {LOOK_FEATHER, 3.6f, 1},
    [FUR_BRISTLES] = {LOOK_BRISTLE, 1.3f, 1}, [FUR_WHISKERS] = {LOOK_LOCK, 6, 2},
    [FUR_PLATES] = {LOOK_PLATE, 1, 1},
};

/* Triangles that are kept for fur and not used are lost to the skin, so none are kept for parts that are not there. */
static float triangles_asked(const spec *creature, const plan *in, const fur_spec *of)
{
    float share = of->share * (float)creature->budget.triangles;
    if (of->kind == FUR_PLATES)
        return lesser(share, (float)(PLATE_TRIANGLES * plates_most(in, of)));
    for (uint32_t b = 0; b < in->body.bone_count; b++)
        if (fur_may_grow_on(in, of, b))
            return share;
    return 0;
}

/* A change to an inherited entry may be the very thing that took its fur away, which is an effect. */
static void mark_bald(const fur_spec *of, const char *why)
{
    bool inherited = of->from.usage && !of->from.usage->is_new;
    usage_mark_keys(&of->from, NULL, inherited ? USAGE_THWARTED : USAGE_UNNEEDED, why);
}

uint32_t fur_allot(const spec *creature, const plan *in, float spare, uint32_t fewest)
{
    float sum = 0;
    for (const fur_spec *each = creature->fur.items; each < LIST_END(creature->fur); each++)
        sum += triangles_asked(creature, in, each);
    float asked = lesser(sum, MOST_SHARE * (float)creature->budget.triangles),
          room = lesser(asked, spare - (float)(SKIN_KEEPS * fewest));
    if (room >= greater(THINNEST * asked, FEWEST_TRIANGLES))
        return (uint32_t)room;
    for (const fur_spec *each = creature->fur.items; each < LIST_END(creature->fur); each++)
        if (each->share > 0)
            mark_bald(each,
                      sum > 0
                          ? "the skin leaves it too few triangles; raise budget.triangles or its share, or remove it"
                          : NO_SKIN);
    return 0;
}

const spec *fur_with_undercoats(context *ctx, const fur_subject *of)
{
    static const written_key keys[] = {{"colour"}, {"roughness"}}; /* a layer paints only what it names */
    if (!of->masks)
        return of->spec;
    spec *made = CLONE(ctx, spec, of->spec, 1);
    skin_spec *paint = &made->skin;
    paint->layers.items = WIDEN(ctx, layer_spec, paint->layers.items, paint->layers.count, MOST_LAYERS);
    for (uint32_t i = 0; i < made->fur.count && paint->layers.count < MOST_LAYERS; i++) {
        const fur_spec *each = &made->fur.items[i];
        if (origin_has(&each->from, "colour") && each->kind <= FUR_FEATHERS && each->share > 0)
            paint->layers.items[paint->layers.count++] =
                (layer_spec){{each->from.name, each->from.at, keys, COUNT_OF(keys)},
                             .roughness = UNDERCOAT_ROUGHNESS,
                             .colour = v3_scale(v3_mul(each->colour, each->tint), UNDERCOAT),
                             .tint = {1, 1, 1},
                             .stretch = {1, 1, 1},
                             .size = 1,
                             .soft = 1,
                             .strength = 1,
                             .under_fur = of->masks + (size_t)i * of->skin->closed_vertices};
    }
    return made;
}

static crop crop_of(context *ctx, const pelt *on, uint32_t index)
{
    const fur_spec *fur = &on->of->spec->fur.items[index];
    crop made = {fur, on->of->masks + (size_t)index * on->closed.vertex_count, .length = fur_length(on->of->plan, fur)};
    made.asked = triangles_asked(on->of->spec, on->of->plan, fur);
    made.width = fur->width * made.length;
    if (kinds[fur->kind].fewest_segments)
        made.segments = (uint32_t)clamp(roundf(fur->length / (fur_goes_by_skull(fur) ? SCALP_SEGMENT : SEGMENT)),
                                        (float)kinds[fur->kind].fewest_segments, MOST_SEGMENTS);
    made.price = fur->kind == FUR_PLATES ? PLATE_TRIANGLES : made.segments ? 4 * made.segments : 3;
    sites_measure(ctx, on, &made);
    float wanted = fur->density * kinds[fur->kind].layers * made.area / (made.length * made.width);
    made.wanted =
        fur->kind == FUR_PLATES ? plates_add(ctx, on, &made, NULL) : (uint32_t)lesser(ceilf(wanted), MOST_TRIANGLES);
    return made;
}

/* Each has its share, and then what the others leave of theirs. */
static void share_out(crop *crops, uint32_t count, uint32_t triangles)
{
    for (uint32_t round = 0; round < 3; round++) {
        float wanting = 0, left = (float)triangles;
        for (const crop *each = crops; each < crops + count; each++)
            wanting += each->count < each->wanted ? each->asked : 0;
        for (crop *each = crops; wanting > 0 && each < crops + count; each++) {
            uint32_t own = lesser_count((uint32_t)(left * (each->asked / wanting) + 0.5f), triangles),
                     more = lesser_count(own / each->price, each->wanted - each->count);
            each->count += more;
            triangles -= more * each->price;
        }
    }
}

static void grow_crop(context *ctx, const pelt *on, crop *of, surface *to)
{
    if (of->spec->kind == FUR_PLATES) {
        of->count = plates_add(ctx, on, of, to);
        return;
    }
    float widening = sqrtf((float)of->wanted / (float)of->count),
          most = of->spec->kind == FUR_WHISKERS || of->spec->kind == FUR_BRISTLES ? 1 : MOST_WIDENING;
    of->width *= lesser(widening, most);
    if (widening > most)
        usage_mark_keys(&of->spec->from, "density", USAGE_CAPPED,
                        "its triangles buy no more cards; raise its share or budget.triangles, or lower this");
    dice luck = dice_for(on->of->spec->seed, of->spec->from.name);
    const follicle *roots = sites_scatter(ctx, on, of, &luck);
    for (uint32_t i = 0; i < of->count; i++) {
        context_heed_cancel_at(ctx, i);
        cards_add(on, of, &roots[i], &luck, to);
    }
}

static void add_overlay(context *ctx, const spec *creature, card_look which, const surface *made, overlays *to)
{
    static const char *const look_names[LOOKS] = {"fur", "hair", "feathers", "bristles", "plates"};
    static const float roughnesses[LOOKS] = {0.92f, 0.66f, 0.78f, 0.7f, 0.44f};
    asset_material material = overlay_material(look_names[which], roughnesses[which]);
    overlay one = {"fur", *made, to->materials.count};
    if (which == LOOK_PLATE) { /* with no normal map to break its gleam, it is never as glossy as a skin may be */
        material.roughness = greater(material.roughness, creature->skin.roughness);
    } else {
        material.alpha_mode = SINEW_ALPHA_MASK;
        material.alpha_cutoff = CUTOFF;
    }
    material.colour_image = to->images.count;
    material.colour_sampler = (asset_sampler){SINEW_WRAP_CLAMP, SINEW_WRAP_CLAMP};
    bytes file = strands_draw(ctx, which, creature->style != STYLE_NATURAL, creature->budget.texture);
    *PUSH(ctx, to->images) = (asset_image){look_names[which], "image/png", file};
    *PUSH(ctx, to->materials) = material;
    *PUSH(ctx, to->meshes) = one;
}

static void grow_look(context *ctx, const pelt *on, crop *crops, card_look which, overlays *to)
{
    const spec *creature = on->of->spec;
    size_t triangles = 0;
    for (const crop *each = crops; each < crops + creature->fur.count; each++)
        triangles += kinds[each->spec->kind].look == which ? (size_t)each->count * each->price : 0;
    if (!triangles)
        return;
    size_t vertices = triangles * 4 / 3; /* as in a tuft, which has the most */
    surface made = {0};
    made.mesh.positions = NEW(ctx, vec3, vertices);
    made.mesh.corners = NEW(ctx, uint32_t, 3 * triangles);
    made.normals = NEW(ctx, vec3, vertices);
    made.weights = NEW(ctx, weights, vertices);
    made.uvs = NEW(ctx, vec2, vertices);
    made.colours = NEW(ctx, vec3, vertices);
    for (crop *each = crops; each < crops + creature->fur.count; each++)
        if (kinds[each->spec->kind].look == which && each->count)
            grow_crop(ctx, on, each, &made);
    if (made.mesh.triangle_count)
        add_overlay(ctx, creature, which, &made, to);
}

void fur_grow(context *ctx, const fur_subject *of, const look *painted, overlays *to)
{
    if (!of->triangles)
        return;
    scratch_mark mark = scratch_begin(ctx);
    const pelt *on = pelt_make(ctx, of, painted);
    uint32_t count = of->spec->fur.count;
    crop *crops = TEMP(ctx, crop, count);
    for (uint32_t i = 0; i < count; i++)
        crops[i] = crop_of(ctx, on, i);
    share_out(crops, count, of->triangles);
    for (uint32_t which = 0; which < LOOKS; which++)
        grow_look(ctx, on, crops, (card_look)which, to);
    for (const crop *each = crops; each < crops + count; each++)
        if (!each->count && each->spec->share > 0)
            mark_bald(each->spec,
                      each->wanted ? "its share buys no card; raise that or budget.triangles, or remove it" : NO_SKIN);
    scratch_rewind(ctx, mark);
}
