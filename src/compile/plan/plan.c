#include "compile/plan/plan.h"

#include "base/sort.h"
#include "base/text.h"
#include "compile/model/helpers.h"
#include "compile/model/sockets.h"
#include "compile/plan/builder.h"
#include "compile/plan/cost.h"

#include <string.h>

static const float BELLY_FLAT = 0.12f; /* of a legless body's height, cut flat to lie on */

static const float FINE_WIDTH = 1.2f, FINE_HEIGHT = 0.25f; /* in cells */

static void add_spine(builder *b)
{
    const spec *creature = b->spec;
    affine upright = affine_from(NO_TURN, v3(0, 0, 0));
    builder_add_bone(
        b,
        (bone){
            .name = "Root", .at = creature->from.at, .parent = NONE, .limb = NONE, .frame = upright, .hinge = AXIS_X},
        NONE);
    if (!creature->spine.count) {
        bool only_ears = true;
        for (uint32_t i = 0; i < creature->limbs.count; i++)
            only_ears &= creature->limbs.items[i].role == SINEW_TAIL;
        if (!creature->head.from.name || creature->heads.count || !only_ears)
            fail(b->ctx, creature->from.at, "body.empty",
                 "this file has no spine and is not one head alone; add \"extends\": \"humanoid\", or write a spine");
        return;
    }
    uint32_t trunk = builder_add_part(b, (part){.parent = NONE}, creature->from.at);
    chain_flesh(
        b, chain_add(b, &(chain_request){&creature->spine, {0, "", NONE, 1}, upright, ROOT_BONE, trunk, NONE, 1, {0}}),
        false);
}

static bounds bounds_of_shapes(const shapes *of, uint32_t only_part)
{
    bounds whole = NO_BOUNDS;
    for (uint32_t i = 0; i < of->all.count; i++) {
        const shape *each = &of->all.items[i];
        bounds box = shape_bounds(each);
        if (!each->carve && (only_part == NONE || each->part == only_part))
            whole = bounds_with(bounds_with(whole, box.low), box.high);
    }
    return whole;
}

/* A neck that hangs lower is laid on the floor, and does not hold the body off it. */
static float belly_height(const builder *b)
{
    float lowest = FAR;
    for (uint32_t i = 0; i < b->out->shapes.all.count; i++) {
        const shape *each = &b->out->shapes.all.items[i];
        if (!each->carve && !each->part &&
            (each->bone == HIPS_BONE || b->out->body.bones[each->bone].kind != BONE_NECK))
            lowest = lesser(lowest, shape_bounds(each).low.y);
    }
    return lowest;
}

static void stand_on_floor(builder *b)
{
    shapes *all = &b->out->shapes;
    float lowest = FAR;
    for (uint32_t i = 0; i < all->parts.count; i++)
        if (all->parts.items[i].sole > -FAR)
            lowest = lesser(lowest, all->parts.items[i].sole);
    bounds trunk = bounds_of_shapes(all, 0);
    trunk.low.y = belly_height(b);
    if (lowest == FAR && b->spec->motion.floats) {
        lowest = bounds_of_shapes(all, NONE).low.y;
    } else if (lowest == FAR) {
        float flat = BELLY_FLAT * lesser(bounds_size(trunk).y, bounds_size(trunk).x);
        lowest = all->parts.items[0].sole = trunk.low.y + flat;
        all->parts.items[0].sole_blend = flat;
    }
    for (uint32_t i = 0; i < all->all.count; i++)
        all->all.items[i].frame.origin.y -= lowest;
    for (uint32_t i = 0; i < all->parts.count; i++) {
        all->parts.items[i].socket.y -= lowest;
        all->parts.items[i].sole -= lowest;
    }
    for (uint32_t i = HIPS_BONE; i < b->out->body.bone_count; i++) {
        bone *each = &b->out->body.bones[i];
        each->frame.origin.y = each->start.y -= lowest;
        each->end.y -= lowest;
    }
}

static void measure(builder *b)
{
    plan *out = b->out;
    vec3 size = bounds_size(bounds_of_shapes(&out->shapes, NONE));
    body_measure(&out->body, size, b->spec->height, b->spec->length);
    for (uint32_t l = 0; l < out->body.limb_count; l++)
        if (out->body.limbs[l].hanging_length > 0) /* but what lies on the floor stays spread */
            out->body.size = greater(out->body.size, size.x);
}

/* The first mesh should have some six times the triangles of the last, which follows the skin's area. */
static void choose_cells(builder *b)
{
    plan *out = b->out;
    float area = 0;
    for (uint32_t i = HIPS_BONE; i < out->body.bone_count; i++) {
        const bone *each = &out->body.bones[i];
        if (each->kind != BONE_HELPER && each->kind != BONE_JAW && each->kind != BONE_TONGUE)
            area += PI * (bone_girth(each) + (each->end_radius.x + each->end_radius.y) / 2) * bone_length(each);
    }
    area = greater(area, 0.3f * square(out->body.size));
    float triangles = b->spec->draft ? 3500 : clamp((float)b->spec->budget.triangles, 5000, 200000);
    out->cell = sqrtf(area / (triangles * (b->spec->draft ? 0.75f : 1.35f)));
    out->finest_cell = out->cell / (b->spec->draft ? 2.5f : 4.0f);
    /* Thicker than a cell, no finger, ear or fin can slip between the grid's points. */
    for (uint32_t i = 0; i < out->shapes.all.count; i++) {
        shape *each = &out->shapes.all.items[i];
        float least = 0.9f * out->finest_cell;
        if (each->carve)
            continue;
        /* Digits that this makes overlap must merge, or the slots between them would cut them off. */
        part *own = &out->shapes.parts.items[each->part];
        if (own->reach < 3 * each->radii.x && v3_least(each->radii) < 1.5f * least)
            own->reach += each->length;
        if (!b->spec->draft && 2 * v3_least(each->radii) < least)
            *PUSH(b->ctx, b->thickened) = each->at;
        each->radii = v3(greater(each->radii.x, least), greater(each->radii.y, least), greater(each->radii.z, least));
        each->taper = greater(each->taper, least / v3_least(each->radii));
    }
}

/* A relief that the grid would miss costs the mesh nothing. Paint sees them all, and the others keep their indices. */
static void set_fine_reliefs_aside(builder *b)
{
    plan *out = b->out;
    shape *all = out->shapes.all.items, *fine = TEMP(b->ctx, shape, out->shapes.all.count);
    uint32_t kept = 0, fine_count = 0;
    for (uint32_t i = 0; i < out->shapes.all.count; i++) {
        float edge = out->cell / all[i].detail;
        if (all[i].relief != 0 &&
            (v3_least(all[i].radii) < FINE_WIDTH * edge || fabsf(all[i].relief) < FINE_HEIGHT * edge))
            fine[fine_count++] = all[i];
        else
            all[kept++] = all[i];
    }
    memcpy(all + kept, fine, fine_count * sizeof *fine);
    out->detailed = out->shapes;
    out->shapes.all.count = kept;
}

/* False if some shape has no twin. Twins' middles agree, so only a shape's neighbours along a slanting line are tried;
 * of several, the next in the list wins. */
static bool pair_shapes(context *ctx, shapes *of)
{
    uint32_t count = of->all.count;
    float *places = TEMP(ctx, float, count);
    for (uint32_t i = 0; i < count; i++) {
        vec3 middle = v3_mix(of->all.items[i].frame.origin, shape_end(&of->all.items[i]), 0.5f);
        places[i] = 0.3f * fabsf(middle.x) + 0.5f * middle.y + 0.4f * middle.z;
    }
    const uint32_t *order = sort_order(ctx, places, count);
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t i = order[rank], first = rank, ahead = NONE;
        shape *own = &of->all.items[i];
        float slack = 0.01f * v3_least(own->radii);
        while (first && places[order[first - 1]] >= places[i] - slack)
            first--;
        for (uint32_t other = first; other < count && places[order[other]] <= places[i] + slack; other++)
            if (shapes_mirror_each_other(own, &of->all.items[order[other]]))
                ahead = lesser_count(ahead, (order[other] + count - i) % count);
        if (ahead == NONE)
            return false;
        own->mirror = (i + ahead) % count;
    }
    return true;
}

static void add_helpers(builder *b)
{
    bone *helpers = NEW(b->ctx, bone, MOST_HELPERS_A_LIMB * (size_t)b->out->body.limb_count);
    for (uint32_t i = 0, count = body_helpers(b->ctx, &b->out->body, helpers); i < count; i++)
        builder_add_bone(b, helpers[i], b->bone_parts[helpers[i].mirror]);
}

/* Lips and eyes go on after the face's own flesh, so that nothing covers them. A sunken face waits for the trunk's. */
static void add_faces(builder *b, bool sunken)
{
    for (uint32_t i = 0; i < b->heads.count; i++) {
        const placed_head *each = &b->heads.items[i];
        const shape *muzzle = &b->out->shapes.all.items[each->muzzle];
        if (!i && !sunken)
            b->mouth_height = muzzle->frame.origin.y + each->spec->mouth.height * muzzle->radii.z;
        if (b->revisions->sunken_heads[each->index] != sunken)
            continue;
        flesh_add(b, &each->spec->flesh, each->scope);
        if (each->spec->mouth.from.name)
            face_add_mouth(b, each);
        if (!i && !sunken && each->spec->mouth.from.name)
            b->mouth_height = b->out->mouths.items[0].frame.origin.y;
        face_add_eyes(b, each);
    }
}

static void require_datum(const builder *b)
{
    bool has_mouth = false;
    for (uint32_t i = 0; i < b->heads.count; i++)
        has_mouth |= b->heads.items[i].spec->mouth.from.name != NULL;
    if (b->spec->heights_from == DATUM_MOUTH && !has_mouth)
        fail(b->ctx, origin_place(&b->spec->from, "heights_from"), "head.missing",
             "there is no mouth to measure heights from; add one, or write \"floor\"");
}

static uint32_t count_pieces(const piece_specs *list, uint32_t sides)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        count += sides * list->items[i].count;
    return count;
}

/* Finding the pieces' sites is the first work that can be long. */
static void require_affordable(builder *b)
{
    uint32_t pieces = count_pieces(&b->spec->pieces, 2);
    for (uint32_t i = 0; i < b->heads.count; i++)
        pieces += count_pieces(&b->heads.items[i].spec->pieces, 2);
    for (uint32_t i = 0; i < b->limbs.count; i++)
        pieces += count_pieces(&b->limbs.items[i].spec->pieces, 1);
    (void)cost_require(b->ctx, b->spec, b->out, lesser_count(pieces, MOST_PIECES), NULL);
}

static void add_pieces(builder *b, scope whole)
{
    const field *skin = b->skin = field_compile(b->ctx, &b->out->shapes, NONE, 0);
    faces_require_open_air(b, skin);
    limbs_add_claws(b);
    sites_add(b, skin, &b->spec->pieces, whole);
    for (uint32_t i = 0; i < b->heads.count; i++)
        sites_add(b, skin, &b->heads.items[i].spec->pieces, b->heads.items[i].scope);
    for (uint32_t i = 0; i < b->limbs.count; i++)
        sites_add(b, skin, &b->limbs.items[i].spec->pieces, b->limbs.items[i].scope);
}

static bool any_unseated(const builder *b)
{
    for (uint32_t i = 0; i < b->limbs.count; i++)
        if (builder_revision(b, b->limbs.items[i].spec)->unseated)
            return true;
    return false;
}

/* Bones, flesh and faces. Gives false if it found something to revise. Each revision is made once, so that ends. */
static bool try_body(builder *b, scope whole)
{
    add_spine(b);
    heads_add(b);
    limbs_add(b);
    if (!any_unseated(b) && reach_floor(b, belly_height(b)))
        return false;
    if (b->spec->spine.count)
        stand_on_floor(b);
    uint32_t first_flesh = b->out->shapes.all.count;
    laying_rest_on_floor(b, first_flesh);
    add_faces(b, false);
    require_datum(b);
    flesh_add(b, &b->spec->flesh, whole);
    if (seats_find(b))
        return false;
    add_faces(b, true);
    for (uint32_t i = 0; i < b->limbs.count; i++)
        flesh_add(b, &b->limbs.items[i].spec->flesh, b->limbs.items[i].scope);
    laying_rest_on_floor(b, first_flesh);
    if (faces_find_sunken(b))
        return false;
    measure(b);
    bool eased = b->revisions->legs_eased;
    b->revisions->legs_eased = true;
    return eased || !crossing_ease(b, true);
}

/* The revisions go into a copy of the spec. */
static builder first_builder(context *ctx, const spec *creature, plan *out)
{
    spec *copy = CLONE(ctx, spec, creature, 1);
    copy->limbs.items = CLONE(ctx, limb_spec, creature->limbs.items, creature->limbs.count);
    revisions *found = NEW(ctx, revisions, 1);
    found->limbs = NEW(ctx, limb_revision, creature->limbs.count);
    for (uint32_t i = 0; i < creature->limbs.count; i++) {
        found->limbs[i] = (limb_revision){&copy->limbs.items[i], .stretch = 1, .swing = NO_TURN};
        if (creature->spine.count)
            seats_mark(&found->limbs[i]);
    }
    return (builder){.ctx = ctx, .spec = copy, .out = out, .revisions = found};
}

void plan_fill(context *ctx, const spec *creature, plan *out)
{
    const builder fresh = first_builder(ctx, creature, out);
    const scope whole = {0, "", HIPS_BONE, 1};
    builder *b = NEW(ctx, builder, 1);
    bone *bones = NEW(ctx, bone, MOST_BONES);
    uint32_t findings = ctx->finding_count;
    do {
        ctx->finding_count = findings;
        *b = fresh;
        *out = (plan){.body.bones = bones};
    } while (!try_body(b, whole));
    crossing_ease_necks(b);
    crossing_clear_lips(b);
    if (crossing_ease(b, false))
        crossing_clear_lips(b);
    for (const revision_note *each = b->revisions->notes.items; each < LIST_END(b->revisions->notes); each++)
        report(ctx, SINEW_SEVERITY_WARNING, each->at, each->code, "%s", each->message);
    for (uint32_t i = 0; i < b->limbs.count; i++)
        ribs_add(b, &b->limbs.items[i]);
    for (uint32_t i = 0; i < b->limbs.count; i++)
        knuckles_add(b, &b->limbs.items[i]);
    measure(b);
    choose_cells(b);
    set_fine_reliefs_aside(b);
    b->out->shapes.symmetric = pair_shapes(ctx, &b->out->shapes);
    require_affordable(b);
    add_pieces(b, whole);
    if (creature->rig.helpers)
        add_helpers(b);
    heads_add_sockets(b);
    mandibles_add(b);
    face_add_bones(b);
    soft_add(b);
    hair_add_bones(b);
    sockets_add_spare(creature, &b->out->body);
    body_pair_bones(ctx, &b->out->body);
    body_finish(ctx, &b->out->body);
    if (out->body.bone_count > creature->budget.bones)
        report(ctx, SINEW_SEVERITY_WARNING, out->body.bones[creature->budget.bones].at, "budget.raised",
               "this body has %u bones, and the usual budget is %u; write \"budget\": {\"bones\": %u}, or use fewer",
               out->body.bone_count, creature->budget.bones, out->body.bone_count);
    unused_mark(b);
    sockets_add(b);
}
