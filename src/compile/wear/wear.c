#include "base/text.h"
#include "compile/model/fur_measures.h"
#include "compile/wear/parts.h"

enum { LINKS = 3, MOST_PIECES_WORN = 256, DETAIL_STEPS = 8 };
static const float BUDGET_SHARE = 0.26f;                    /* the most that it takes, unless it can be no coarser */
static const float SPARE_BUDGET = 1000, FULL_BUDGET = 6000; /* triangles, at the least detail and the most */
static const float LEAST_FOR_FINE = 0.3f;                   /* of detail */
static const float FUR_NEAR = 0.25f, FUR_CLEAR = 0.7f;      /* of its length, between which fur comes back */
static const float LONGEST_FUR = 0.04f; /* of the body's size: longer locks may fall over what is worn */

static wear_material_spec material_for(context *ctx, const worn_spec *worn, bool trim)
{
    const garment_spec *source = worn->source;
    const char *key = trim ? "trim" : "material", *chosen = trim ? worn->trim : worn->material;
    wear_material_spec made = *(const wear_material_spec *)REQUIRE(
        ctx, source->materials, chosen ? chosen : (trim ? source->trim : source->material),
        origin_place(chosen ? &worn->from : &source->from, key), "material");
    if (origin_has(&worn->from, trim ? "trim_colour" : "colour"))
        made.colour = trim ? worn->trim_colour : worn->colour;
    if (!trim && made.finish == WEAR_CLOTH && origin_has(&worn->from, "trim_colour"))
        made.thread = worn->trim_colour;
    return made;
}

static wear_item item_of(context *ctx, const worn_spec *worn, const wear_part_spec *design)
{
    wear_item made = {worn, design, .material = material_for(ctx, worn, false)};
    made.trim = material_for(ctx, worn, true);
    if (text_equal(design->material, "trim"))
        made.material = made.trim;
    else if (design->material)
        made.material = *(const wear_material_spec *)REQUIRE(ctx, worn->source->materials, design->material,
                                                             origin_place(&design->from, "material"), "material");
    return made;
}

static bool shows_trim(const wear_part_spec *design)
{
    return text_equal(design->material, "trim") ||
           (design->form != WEAR_PANEL && (design->rim > 0 || design->studs || design->buckle > 0));
}

static void mark_unused(const body *of, const worn_spec *worn, const wear_item *pieces, uint32_t count)
{
    bool sided = false, slides = false, trimmed = false, bordered = false;
    for (const wear_item *each = pieces; each < pieces + count; each++) {
        const bone *on = &of->bones[each->seat.bone];
        sided |= each->seat.slanting || (on->limb != NONE && !text_equal(on->name, worn->on));
        slides |= !each->seat.slanting && on->kind != BONE_HEAD;
        trimmed |= shows_trim(each->design);
        bordered |= each->material.finish == WEAR_CLOTH;
    }
    if (!sided)
        usage_mark_keys(&worn->from, "side", USAGE_UNNEEDED, "that place has no sides; remove it");
    if (!slides)
        usage_mark_keys(&worn->from, "along", USAGE_UNNEEDED, "that place is not along one bone; remove it");
    if (!trimmed)
        usage_mark_keys(&worn->from, bordered ? "trim" : "trim trim_colour", USAGE_UNNEEDED,
                        "it has no rim, stud or buckle; remove it");
}

static void add_worn(context *ctx, outfit *to, const worn_spec *worn)
{
    const body *of = &to->plan->body;
    const garment_spec *source = worn->source;
    uint32_t first = to->parts.count, posture = wear_trunk_is_upright(of) ? WEAR_UPRIGHT_TRUNK : WEAR_LEVEL_TRUNK;
    const char *lack = "trunk of that kind";
    for (const wear_part_spec *design = source->parts.items; design < LIST_END(source->parts); design++) {
        if (design->only != WEAR_ANY_TRUNK && design->only != posture)
            continue;
        const origin *chooser = design->on ? &design->from : worn->on ? &worn->from : &source->from;
        const wear_seats seats =
            wear_find_seats(ctx, to->plan, worn, design->on ? design->on : (worn->on ? worn->on : source->on),
                            origin_place(chooser, "on"), &lack);
        wear_item made = item_of(ctx, worn, design);
        for (uint32_t i = 0; i < seats.count; i++) {
            made.seat = seats.items[i];
            if (design->form == WEAR_BAND && wear_crosses_face(to->plan, &made.seat))
                lack = "room for it clear of its face";
            else if (design->form == WEAR_PANEL && !wear_panel_hangs(of, &made))
                lack = "room for it to hang";
            else
                *PUSH(ctx, to->parts) = made;
        }
        if (to->parts.count > MOST_PIECES_WORN)
            fail(ctx, worn->from.at, "limit.count", "what is worn has over %d parts; wear less", MOST_PIECES_WORN);
    }
    if (to->parts.count == first)
        report(ctx, SINEW_SEVERITY_WARNING, worn->from.at, "wear.no_place",
               "\"%s\" is left off, for this body has no %s; remove it, or name a bone in \"on\"", worn->from.name,
               lack);
    else
        mark_unused(of, worn, to->parts.items + first, to->parts.count - first);
}

/* Cloth takes only the bones that are left. */
static void add_chains(context *ctx, outfit *to, body *on)
{
    uint32_t panels = 0, most = lesser_count(to->spec->budget.bones, MOST_BONES);
    for (const wear_item *each = to->parts.items; each < LIST_END(to->parts); each++)
        panels += each->design->form == WEAR_PANEL;
    uint32_t links = panels ? lesser_count((most - lesser_count(on->bone_count, most)) / panels, LINKS) : 0;
    for (wear_item *each = to->parts.items; each < LIST_END(to->parts); each++) {
        if (each->design->form != WEAR_PANEL)
            continue;
        wear_add_chain(ctx, on, links, each);
        if (!links && panels) {
            report(ctx, SINEW_SEVERITY_WARNING, each->worn->from.at, "wear.no_bones",
                   "no bones are left for \"%s\" to swing on, so it goes with the skin; raise budget.bones to %u",
                   each->worn->from.name, on->bone_count + LINKS * panels);
            panels = 0;
        }
    }
    if (links)
        body_finish(ctx, on);
}

/* Gives the count of triangles. */
static uint32_t make_meshes(context *ctx, outfit *of)
{
    uint32_t corners = 0;
    of->meshes.count = of->moulds.count = 0;
    for (wear_item *each = of->parts.items; each < LIST_END(of->parts); each++) {
        if (each->design->fine && of->detail < LEAST_FOR_FINE)
            continue;
        scratch_mark mark = scratch_begin(ctx);
        if (each->design->form == WEAR_PANEL)
            wear_add_panel(ctx, of, each);
        else
            (each->design->form == WEAR_BAND ? wear_add_band : wear_add_shell)(ctx, of, each);
        scratch_rewind(ctx, mark);
    }
    for (const wear_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++)
        corners += each->corners.count;
    return corners / 3;
}

outfit *wear_plan(context *ctx, const spec *creature, plan *on)
{
    if (!creature->wears.count)
        return NULL;
    outfit *made = NEW(ctx, outfit, 1);
    *made = (outfit){creature, on};
    for (const worn_spec *each = creature->wears.items; each < LIST_END(creature->wears); each++)
        add_worn(ctx, made, each);
    add_chains(ctx, made, &on->body);
    float budget = (float)creature->budget.triangles;
    made->detail = clamp((budget - SPARE_BUDGET) / (FULL_BUDGET - SPARE_BUDGET), 0, 1);
    while ((float)(made->triangles = make_meshes(ctx, made)) > BUDGET_SHARE * budget && made->detail > 0)
        made->detail = greater(made->detail - 1.0f / DETAIL_STEPS, 0);
    return made;
}

uint32_t wear_triangles(const outfit *of)
{
    return of ? of->triangles : 0;
}

gear wear_fit(context *ctx, outfit *of, const skin *on, const weights *bound, const gear *held)
{
    if (!of)
        return *held;
    of->skin = on;
    of->bound = bound;
    (void)make_meshes(ctx, of);
    of->made.looks = wear_finish_meshes(ctx, of);
    gear solid = {.held = held->held};
    gear_add_to(ctx, held, &solid.looks);
    for (const wear_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++) {
        surface points = {{NEW(ctx, vec3, each->vertices.count)}};
        points.weights = NEW(ctx, weights, each->vertices.count);
        for (const wear_vertex *own = each->vertices.items; own < LIST_END(each->vertices); own++)
            if (!own->loose)
                points.weights[mesh_add_vertex(&points.mesh, own->point)] = own->weights;
        *PUSH(ctx, solid.looks.meshes) = (overlay){GEAR_NODE, points, NONE};
    }
    return solid;
}

void wear_clear_fur(context *ctx, const outfit *of, float *masks)
{
    if (!of || !masks)
        return;
    scratch_mark mark = scratch_begin(ctx);
    uint32_t count = of->skin->closed_vertices;
    float *aways = TEMP(ctx, float, count);
    for (uint32_t v = 0; v < count; v++) {
        context_heed_cancel_at(ctx, v);
        aways[v] = FAR;
        for (const gear_ball *each = of->covered.items; each < LIST_END(of->covered); each++)
            aways[v] = lesser(aways[v], v3_distance(each->centre, of->skin->mesh.positions[v]) - each->radius);
    }
    for (const fur_spec *fur = of->spec->fur.items; fur < LIST_END(of->spec->fur); fur++, masks += count) {
        float length = lesser(fur_length(of->plan, fur), LONGEST_FUR * of->plan->body.size), had = 0, left = 0;
        for (uint32_t v = 0; v < count; v++) {
            had = greater(had, masks[v]);
            masks[v] *= smoothstep(FUR_NEAR * length, FUR_CLEAR * length, aways[v]);
            left = greater(left, masks[v]);
        }
        if (left < had / 4)
            usage_mark_keys(&fur->from, NULL, USAGE_UNNEEDED, "what is worn covers it; remove one or the other");
    }
    scratch_rewind(ctx, mark);
}

void wear_add_to(context *ctx, const outfit *of, overlays *to)
{
    if (of)
        gear_add_to(ctx, &of->made, to);
}
