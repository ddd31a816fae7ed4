#include "compile/plan/builder.h"

#include "base/text.h"

const char *builder_capitalised(builder *b, const char *name)
{
    char *words = text_copy(b->ctx, name, strlen(name)), *to = words;
    for (bool starts = true; *name; name++) {
        if (*name != '_' && *name != ' ')
            *to++ = (char)(starts && *name >= 'a' && *name <= 'z' ? *name - 'a' + 'A' : *name);
        starts = *name == '_' || *name == ' ';
    }
    *to = 0;
    return words;
}

const char *builder_name(builder *b, scope in, const char *name)
{
    const char *side = in.side > 0 ? "Left" : in.side < 0 ? "Right" : "";
    /* Games find tails and tongues by how their names start. */
    if (text_starts_with(name, "Tail") || text_starts_with(name, "Tongue"))
        return text_format(b->ctx, "%s%s%s", name, side, in.prefix);
    return text_format(b->ctx, "%s%s%s", side, in.prefix, name);
}

/* Godot's importer acts on these endings. */
static void warn_of_import_hints(builder *b, const bone *made)
{
    static const char *const endings[] = {"-col", "-convcol", "-colonly", "-convcolonly", "-navmesh", "-noimp",
                                          "-occ", "-occonly", "-rigid",   "-vehicle",     "-wheel"};
    for (uint32_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(made->name, endings[i]))
            report(b->ctx, SINEW_SEVERITY_WARNING, made->at, "name.import_hint",
                   "Godot reads the ending \"%s\" of \"%s\" as an order; rename the bone", endings[i], made->name);
}

uint32_t builder_add_bone(builder *b, bone made, uint32_t part_index)
{
    static const char *const mesh_nodes[] = {"skin", "pieces", "tongue", "membrane", "eyelids", "fur"};
    body *to = &b->out->body;
    /* A budget that nobody wrote gives way. */
    if (to->bone_count >= (origin_has(&b->spec->budget.from, "bones") ? b->spec->budget.bones : MOST_BONES))
        fail(b->ctx, place_is_built_in(made.at) ? origin_place(&b->spec->budget.from, "bones") : made.at,
             "budget.bones", "\"%s\" would be bone %u, past the %s of %u; %s%s", made.name, to->bone_count + 1,
             to->bone_count < MOST_BONES ? "budget" : "limit", to->bone_count,
             to->bone_count < MOST_BONES ? text_format(b->ctx, "raise budget.bones (to %d at most), or ", MOST_BONES)
                                         : "",
             made.kind == BONE_HELPER ? "set rig.helpers to false" : "use fewer limbs, splits or bones in digits");
    bool taken = skeleton_find_bone(to, made.name) != NONE;
    for (uint32_t i = 0; i < COUNT_OF(mesh_nodes); i++)
        taken |= text_equal(made.name, mesh_nodes[i]);
    if (taken)
        fail(b->ctx, made.at, "name.taken", "the name \"%s\" is taken; rename this bone, or give its limb a \"name\"",
             made.name);
    warn_of_import_hints(b, &made);
    made.mirror = to->bone_count;
    made.frame.origin = made.start;
    b->run_names[to->bone_count] = made.name;
    b->bone_parts[to->bone_count] = part_index;
    to->bones[to->bone_count] = made;
    return to->bone_count++;
}

void builder_rename_bone(builder *b, uint32_t index, const char *name)
{
    bone *own = &b->out->body.bones[index];
    if (skeleton_find_bone(&b->out->body, name) != NONE)
        fail(b->ctx, own->at, "name.taken", "the name \"%s\" is taken; give this bone's limb another \"name\"", name);
    own->name = name;
}

void builder_note_revision(builder *b, place at, const char *code, const char *message)
{
    *PUSH(b->ctx, b->revisions->notes) = (revision_note){at, code, message};
}

bool builder_stands(const builder *b)
{
    bool stands = !b->spec->motion.floats;
    for (uint32_t l = 0; l < b->out->body.limb_count; l++)
        stands |= b->out->body.limbs[l].role == SINEW_LEG;
    return stands && b->spec->spine.count;
}

uint32_t builder_add_part(builder *b, part made, place at)
{
    shapes *to = &b->out->shapes;
    uint32_t depth = 1;
    for (uint32_t above = made.parent; above != NONE; above = to->parts.items[above].parent)
        depth++;
    if (to->parts.count >= MOST_PARTS || depth > DEEPEST_PART)
        fail(b->ctx, at, "limit.parts",
             "the body has over %d limbs and digits, or limbs on limbs over %d deep; use fewer", MOST_PARTS,
             DEEPEST_PART);
    made.sole = -FAR;
    *PUSH(b->ctx, to->parts) = made;
    return to->parts.count - 1;
}

uint32_t builder_add_shape(builder *b, shape made)
{
    shapes *to = &b->out->shapes;
    if (to->all.count >= MOST_SHAPES)
        fail(b->ctx, made.at, "limit.shapes", "the body has over %d shapes; use fewer", MOST_SHAPES);
    bounds box = shape_bounds(&made);
    if (!(v3_least(made.radii) > 1e-6f && v3_length(box.low) < 1e4f && v3_length(box.high) < 1e4f))
        fail(b->ctx, made.at, "value.range",
             "\"%s\" comes out under a micrometre thick or over 10 km away; check the scales that multiply into it",
             made.name);
    made.detail = made.detail > 0 ? made.detail : 1;
    *PUSH(b->ctx, to->all) = made;
    return to->all.count - 1;
}

static bool is_named_by_a_layer(const builder *b, const char *name)
{
    for (const layer_spec *layer = b->spec->skin.layers.items; layer < LIST_END(b->spec->skin.layers); layer++)
        for (uint32_t i = 0; i < layer->parts.count; i++)
            if (text_equal(layer->parts.items[i], name))
                return true;
    return false;
}

void builder_add_relief(builder *b, shape made, float height)
{
    float least = v3_least(made.radii);
    if (height == 0 || (fabsf(height) < 0.02f * least && !is_named_by_a_layer(b, made.name)))
        return;
    /* Any steeper, and the field would no longer be about a distance. */
    made.relief = clamp(height, -STEEPEST_RELIEF * least, STEEPEST_RELIEF * least);
    made.carve = true;
    made.blend = made.length = made.rounding = 0;
    made.taper = 1;
    builder_add_shape(b, made);
}

piece *builder_add_piece(builder *b, piece made)
{
    if (b->out->pieces.count >= MOST_PIECES)
        fail(b->ctx, made.at, "limit.pieces", "the creature has over %d pieces; use fewer", MOST_PIECES);
    piece *added = PUSH(b->ctx, b->out->pieces);
    *added = made;
    return added;
}

shape builder_capsule(vec3 from, vec3 to, float radius, float end_radius)
{
    affine upright = affine_from(NO_TURN, from);
    return (shape){.frame = frame_aimed(&upright, v3_unit(v3_sub(to, from))),
                   .radii = v3(radius, radius, radius),
                   .length = v3_distance(from, to),
                   .taper = end_radius / radius};
}

static bone_run run_named(const builder *b, const char *name)
{
    bone_run run = {0};
    for (uint32_t i = 0; i < b->out->body.bone_count; i++)
        if (text_equal(b->run_names[i], name) || text_equal(b->out->body.bones[i].name, name))
            run = (bone_run){run.count ? run.first : i, run.count + 1, false};
    return run;
}

bone_run builder_find(builder *b, scope in, const char *name, place at)
{
    if (!name)
        return (bone_run){in.home, 1, false};
    bool muzzle = text_equal(name, "Muzzle");
    const char *wanted = muzzle ? "Head" : name;
    if (in.side < 0 && text_starts_with(wanted, "Left"))
        wanted += strlen("Left");
    float side = in.side < 0 ? -1.0f : 1.0f;
    const scope tries[] = {{side, in.prefix}, {0, in.prefix}, {side, ""}, {0, ""}};
    for (uint32_t i = 0; i < COUNT_OF(tries); i++) {
        bone_run run = run_named(b, builder_name(b, tries[i], wanted));
        run.muzzle = muzzle;
        if (run.count && run.first != ROOT_BONE)
            return run;
    }
    if (place_is_built_in(at))
        return (bone_run){0};
    names known = {0};
    for (uint32_t i = HIPS_BONE; i < b->out->body.bone_count; i++) {
        const char *each = b->run_names[i];
        if (!text_starts_with(each, "Right") && b->out->body.bones[i].kind != BONE_DIGIT && each != b->run_names[i - 1])
            *PUSH(b->ctx, known) = each + (text_starts_with(each, "Left") ? strlen("Left") : 0);
    }
    fail(b->ctx, at, "name.unknown", "unknown bone \"%s\"; %s", name,
         text_suggest(b->ctx, name, known.items, known.count));
}

static mount mount_on_bone(const builder *b, bone_run run, float along)
{
    float steps = along * (float)run.count, whole = clamp(floorf(steps), 0, (float)run.count - 1);
    uint32_t index = run.first + (uint32_t)whole;
    const bone *on = &b->out->body.bones[index];
    float within = clamp(steps - whole, 0, 1);
    float wide = mix(on->radius.x, on->end_radius.x, within), deep = mix(on->radius.y, on->end_radius.y, within);
    mount made = {on->frame, v3(wide, (wide + deep) / 2, deep), index, b->bone_parts[index]};
    made.frame.origin = v3_mix(on->start, on->end, steps - whole);
    return made;
}

mount builder_mount(const builder *b, bone_run run, float along, float side)
{
    mount made = mount_on_bone(b, run, along);
    bool sided = false;
    for (uint32_t i = 0; i < b->heads.count; i++) {
        const placed_head *each = &b->heads.items[i];
        if (each->bone != run.first)
            continue;
        const shape *ball = &b->out->shapes.all.items[run.muzzle ? each->muzzle : each->skull];
        made.frame = b->out->shapes.all.items[each->skull].frame;
        made.frame.origin = ball->frame.origin;
        made.units = run.muzzle ? v3(ball->radii.x, ball->radii.z, ball->radii.y) : ball->radii;
        sided = each->scope.side != 0;
    }
    uint32_t limb_index = b->out->body.bones[made.bone].limb;
    sided |= limb_index != NONE && b->out->body.limbs[limb_index].side != 0;
    if (side < 0 && !sided)
        made.frame.x = v3_scale(made.frame.x, -1);
    return made;
}

static bool lines_mirror(vec3 a, vec3 b)
{
    return fabsf(v3_dot(v3_mirror(a), b)) > 0.99999f;
}

bool shapes_mirror_each_other(const shape *a, const shape *b)
{
    float near = 2e-3f * v3_least(a->radii);
    bool round = a->rounding == 0 && fabsf(a->radii.x - a->radii.z) < near;
    bool ball = round && a->length == 0 && fabsf(a->radii.x - a->radii.y) < near;
    bool same_way = v3_distance(v3_mirror(a->frame.origin), b->frame.origin) < near &&
                    v3_distance(v3_mirror(shape_end(a)), shape_end(b)) < near;
    bool end_for_end = a->taper == 1 && v3_distance(v3_mirror(a->frame.origin), shape_end(b)) < near &&
                       v3_distance(v3_mirror(shape_end(a)), b->frame.origin) < near;
    return (same_way || end_for_end) && a->carve == b->carve && fabsf(a->relief - b->relief) < near &&
           v3_distance(a->radii, b->radii) < near && fabsf(a->taper - b->taper) < 1e-3f &&
           (ball || lines_mirror(a->frame.y, b->frame.y)) && (round || lines_mirror(a->frame.x, b->frame.x));
}
