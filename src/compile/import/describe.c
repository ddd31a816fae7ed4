/* Writes what was found as the keys of a creature file. Numbers are rounded as they will be printed, so that the file
 * builds the same bytes. */
#include "base/text.h"
#include "compile/import/parts.h"
#include "compile/recipe/recipe.h"

/* Metres: no game's creature is outside these, so a model that is must be in another unit. */
static const float SMALLEST = 0.05f, LARGEST = 30, USUAL_SIZE = 2;
static const float UNITLESS_RANGE = 7;    /* times narrower at each end, for an OBJ, which has no unit at all */
static const float SQUARE_SLACK = 1.5f;   /* degrees from a right angle that are only a finder's noise */
static const float CENTRE_SLACK = 0.004f; /* of its size, likewise */
static const float TWIN_SLACK = 0.012f;   /* of its size: joints that are nearer are each other's mirror image */
static const float DANGLING = 0.12f;      /* of its size: a foot that is higher is not stood on */

typedef struct describer {
    context *ctx;
    const own_mesh *of;
    const layout *found;
    place at;
    affine from_layout;
    float size;
    json lines;
} describer;

static const json *library_file(context *ctx, const char *name)
{
    return recipe_parse(ctx, embedded_find(embedded_library, name));
}

plan_hint import_hint(context *ctx, const mesh_spec *written)
{
    if (!written->plan)
        return (plan_hint){NONE};
    const json *plans = library_file(ctx, "meshes/plans.jsonc"), *facts = json_get(plans, written->plan);
    names known = {0};
    for (uint32_t i = 0; i < plans->count; i++)
        *PUSH(ctx, known) = plans->items[i].key;
    if (!facts)
        fail(ctx, origin_place(&written->from, "plan"), "name.unknown", "unknown plan \"%s\"; %s", written->plan,
             text_suggest(ctx, written->plan, known.items, known.count));
    const char *trunk = json_text_or(json_get(facts, "trunk"), NULL);
    return (plan_hint){(uint32_t)json_number_or(json_get(facts, "legs"), NONE), text_equal(trunk, "upright"),
                       text_equal(trunk, "level")};
}

static vec3 as_printed(vec3 exact)
{
    return v3((float)number_as_printed(exact.x), (float)number_as_printed(exact.y), (float)number_as_printed(exact.z));
}

static json printed_vector(context *ctx, vec3 exact)
{
    json list = {.type = JSON_ARRAY};
    for (uint32_t axis = 0; axis < 3; axis++)
        json_add(ctx, &list, NULL, json_number(number_as_printed(v3_at(exact, axis))));
    return list;
}

static float squared_up(float degrees)
{
    float square_on = 90 * roundf(degrees / 90);
    return fabsf(degrees - square_on) < SQUARE_SLACK ? square_on + 0.0f : degrees;
}

static float likely_scale(float size, bool has_unit)
{
    const float narrower = has_unit ? 1 : UNITLESS_RANGE;
    static const float units[] = {1, 0.01f, 0.001f, 100}; /* the last undoes an exporter's own hundredth */
    for (uint32_t i = 0; i < COUNT_OF(units); i++)
        if (size * units[i] >= SMALLEST * narrower && size * units[i] <= LARGEST / narrower)
            return units[i];
    return (float)number_as_printed(USUAL_SIZE / size);
}

static vec3 joint_place(const describer *in, layout_joint joint)
{
    return affine_point(&in->from_layout, joint.at);
}

static float length_of_line(const describer *in, joint_line line)
{
    float length = 0;
    for (uint32_t i = 1; i < line.count; i++)
        length += v3_distance(joint_place(in, line.items[i - 1]), joint_place(in, line.items[i]));
    return length;
}

static json describe_placement(describer *in, const mesh_spec *written)
{
    context *ctx = in->ctx;
    const mesh *surface = &in->of->surface;
    vec3 turn = quat_to_degrees(in->found->to_front);
    turn = origin_has(&written->from, "turn")
               ? written->turn
               : as_printed(v3(squared_up(turn.x), squared_up(turn.y), squared_up(turn.z)));
    float extent = v3_most(bounds_size(bounds_of(surface->positions, surface->vertex_count)));
    float scale =
        written->scale > 0 ? written->scale : likely_scale(extent, in->of->model.scene->format == FORMAT_GLTF);
    const affine back = affine_from(quat_inverse(in->found->to_front), v3(0, 0, 0));
    in->size = extent * scale;
    in->from_layout = affine_mul((affine[]){placement_of(surface, quat_from_degrees(turn), scale, v3(0, 0, 0))}, &back);
    float aside = 0;
    for (const layout_joint *each = in->found->spine.items; each < LIST_END(in->found->spine); each++)
        aside += joint_place(in, *each).x / (float)in->found->spine.count;
    vec3 shift = origin_has(&written->from, "shift")      ? written->shift
                 : fabsf(aside) > CENTRE_SLACK * in->size ? as_printed(v3(-aside, 0, 0))
                                                          : v3(0, 0, 0);
    in->from_layout.origin = v3_add(in->from_layout.origin, v3_level(shift));
    json keys = json_object(in->at);
    if (v3_length(turn) > 0)
        json_add(ctx, &keys, "turn", printed_vector(ctx, turn));
    if (scale != 1)
        json_add(ctx, &keys, "scale", json_number(number_as_printed(scale)));
    if (v3_length(shift) > 0)
        json_add(ctx, &keys, "shift", printed_vector(ctx, shift));
    return keys;
}

static json describe_joints(const describer *in, joint_line line)
{
    json list = {.type = JSON_ARRAY};
    for (uint32_t i = 0; i < line.count; i++) {
        if (!in->of->keeps_rig)
            json_add(in->ctx, &list, NULL, printed_vector(in->ctx, joint_place(in, line.items[i])));
        else if (i + 1 < line.count && line.items[i].node != NONE)
            json_add(in->ctx, &list, NULL, json_text(in->of->model.names[line.items[i].node]));
    }
    return list;
}

static bool are_mirror_images(const describer *in, joint_line left, joint_line right)
{
    for (uint32_t i = 0; left.count == right.count && i < left.count; i++)
        if (v3_distance(joint_place(in, left.items[i]), v3_mirror(joint_place(in, right.items[i]))) >
            TWIN_SLACK * in->size)
            return false;
    return left.count == right.count;
}

static bool names_a_line(const void *data, const char *name)
{
    return json_get(data, name) != NULL;
}

/* `right` may be empty. `more` holds the line's other keys. */
static void add_line(describer *to, const char *key, line_kind is, json more, joint_line left, joint_line right)
{
    context *ctx = to->ctx;
    json made = json_object(to->at), joints = describe_joints(to, left);
    if (!joints.count)
        return;
    json_add(ctx, &made, "is", json_text(line_kind_names[is]));
    for (uint32_t i = 0; i < more.count; i++)
        json_add(ctx, &made, more.items[i].key, more.items[i]);
    json_add(ctx, &made, to->of->keeps_rig ? "bones" : "joints", joints);
    if (right.count && (to->of->keeps_rig || !are_mirror_images(to, left, right)))
        json_add(ctx, &made, to->of->keeps_rig ? "right_bones" : "right_joints", describe_joints(to, right));
    const char *name = key;
    for (uint32_t n = 2; names_a_line(&to->lines, name); n++)
        name = text_format(ctx, "%s%u", key, n);
    json_add(ctx, &to->lines, name, made);
}

static line_kind kind_of_limb(const layout_limb *of)
{
    static const line_kind kinds[] = {
        [LEGS] = LINE_LEG, [ARMS] = LINE_ARM, [WINGS] = LINE_WING, [TAILS] = LINE_TAIL, [FINS] = LINE_FIN};
    return of->kind == ARMS && of->pinches ? LINE_PINCER : kinds[of->kind];
}

/* The limb that is written with this one as a pair, or NULL. */
static const layout_limb *partner_of(const layout *in, const layout_limb *own)
{
    const layout_limb *twin = own->twin == NONE ? NULL : &in->limbs.items[own->twin];
    return twin && twin->has_girdle == own->has_girdle && twin->has_toes == own->has_toes &&
                   kind_of_limb(twin) == kind_of_limb(own)
               ? twin
               : NULL;
}

static const char *key_of_limb(const describer *in, const layout_limb *own)
{
    uint32_t pairs = 0, before = 0;
    for (const layout_limb *each = in->found->limbs.items; each < LIST_END(in->found->limbs); each++) {
        bool counts = each->kind == LEGS && (each->side != RIGHT || !partner_of(in->found, each));
        pairs += counts;
        before += counts && each < own;
    }
    if (own->kind == TAILS && own->side != NO_SIDE)
        return "tentacle";
    if (own->kind != LEGS || pairs == 1)
        return line_kind_names[kind_of_limb(own)];
    return !before ? "hind" : before + 1 == pairs ? "front" : "middle";
}

static void add_limb(describer *to, const layout_limb *own, const layout_limb *twin)
{
    static const char *const fingers[] = {"thumb", "index", "middle_finger", "ring", "little"};
    static const char *const sides[] = {[LEFT] = "left", [RIGHT] = "right", [NO_SIDE] = "middle"};
    const json yes = {.type = JSON_BOOL, .number = 1};
    const char *key = key_of_limb(to, own);
    json more = json_object(to->at);
    if (twin ? own->kind == TAILS : own->kind != TAILS || own->side != NO_SIDE)
        json_add(to->ctx, &more, "side", json_text(twin ? "both" : sides[own->side]));
    if (own->has_girdle)
        json_add(to->ctx, &more, "girdle", yes);
    if (own->has_toes)
        json_add(to->ctx, &more, "toes", yes);
    add_line(to, key, kind_of_limb(own), more, own->line, twin ? twin->line : (joint_line){0});
    for (uint32_t d = 0; d < own->digits.count && (!twin || d < twin->digits.count); d++)
        add_line(to,
                 own->kind == ARMS && !own->pinches && d < COUNT_OF(fingers) ? fingers[d]
                                                                             : text_format(to->ctx, "%s_digit", key),
                 LINE_DIGIT, json_object(to->at), own->digits.items[d], twin ? twin->digits.items[d] : (joint_line){0});
}

static void describe_lines(describer *to)
{
    static const line_kind order[] = {LINE_LEG, LINE_ARM, LINE_PINCER, LINE_WING, LINE_TAIL, LINE_FIN};
    const layout *found = to->found;
    const json none = json_object(to->at);
    add_line(to, "spine", LINE_SPINE, none, found->spine, (joint_line){0});
    for (const layout_head *each = found->heads.items; each < LIST_END(found->heads); each++) {
        add_line(to, "neck", LINE_NECK, none, each->neck, (joint_line){0});
        add_line(to, "head", LINE_HEAD, none, each->skull, (joint_line){0});
        add_line(to, "jaw", LINE_JAW, none, each->jaw, (joint_line){0});
    }
    for (uint32_t k = 0; k < COUNT_OF(order); k++) {
        for (const layout_limb *each = found->limbs.items; each < LIST_END(found->limbs); each++) {
            const layout_limb *twin = partner_of(found, each);
            /* A fin on the midline is carried by the back. */
            if (kind_of_limb(each) == order[k] && (each->side != RIGHT || !twin) &&
                (each->kind != FINS || each->side != NO_SIDE))
                add_limb(to, each, twin);
        }
    }
}

/* Its radius is that of a tube with the same skin. */
static void tell_axis(const describer *in, drawing *to)
{
    const layout *found = in->found;
    float length = length_of_line(in, found->spine), area = 0, scale = v3_length(in->from_layout.x);
    uint32_t joints = line_bones(found->spine);
    for (const layout_limb *each = found->limbs.items; each < LIST_END(found->limbs); each++) {
        length += each->kind == TAILS && each->side == NO_SIDE ? length_of_line(in, each->line) : 0;
        joints += each->kind == TAILS && each->side == NO_SIDE ? line_bones(each->line) : 0;
    }
    if (found->heads.count)
        length += length_of_line(in, found->heads.items->neck) + length_of_line(in, found->heads.items->skull);
    for (uint32_t t = 0; t < in->of->surface.triangle_count; t++)
        area += v3_length(mesh_normal(&in->of->surface, t)) / 2 * square(scale);
    recipe_set(to, "span", json_number(length / (area / (2 * PI * length))));
    recipe_set(to, "joints", json_number(joints));
}

static json describe_life(const describer *in, const mesh_spec *written)
{
    static const char *const counted[] = {
        [LEGS] = "legs", [ARMS] = "arms", [WINGS] = "wings", [TAILS] = "tails", [FINS] = "fins"};
    drawing now = {in->ctx, embedded_library, dice_for(0, "mesh"), json_object(NOWHERE)};
    uint32_t counts[COUNT_OF(counted)] = {0}, dangling = 0, spread = 0;
    for (const layout_limb *each = in->found->limbs.items; each < LIST_END(in->found->limbs); each++) {
        const vec3 span =
            v3_sub(joint_place(in, each->line.items[each->line.count - 1]), joint_place(in, each->line.items[0]));
        counts[each->kind]++;
        spread += each->kind == WINGS && fabsf(span.x) > SPREAD_ENOUGH * v3_length(span);
        dangling +=
            each->kind == LEGS && joint_place(in, each->line.items[each->line.count - 1]).y > DANGLING * in->size;
    }
    for (uint32_t k = 0; k < COUNT_OF(counted); k++)
        recipe_set(&now, counted[k], json_number(counts[k]));
    recipe_set(&now, "dangling", json_number(dangling));
    recipe_set(&now, "spread", json_number(spread));
    recipe_set(&now, "plan", json_text(written->plan ? written->plan : ""));
    tell_axis(in, &now);
    return recipe_draw(&now, library_file(in->ctx, "meshes/life.jsonc"));
}

static void place_all(json *value, place at)
{
    value->at = value->key_at = at;
    for (uint32_t i = 0; i < value->count; i++)
        place_all(&value->items[i], at);
}

/* A block figure's legs are one joint each, which is no limb to the reading. It must not then be made to swim. */
static void require_named_legs(const describer *in)
{
    const model *from = &in->of->model;
    bool *in_limb = TEMP(in->ctx, bool, from->scene->node_count);
    for (const layout_limb *each = in->found->limbs.items; each < LIST_END(in->found->limbs); each++) {
        if (each->kind == LEGS)
            return;
        for (const layout_joint *joint = each->line.items; joint < LIST_END(each->line); joint++)
            if (joint->node != NONE && each->side != NO_SIDE)
                in_limb[joint->node] = true;
    }
    for (const uint32_t *n = from->scene->order; n < from->scene->order + from->scene->node_count; n++)
        in_limb[*n] |= from->scene->nodes[*n].parent != NONE && in_limb[from->scene->nodes[*n].parent];
    for (uint32_t v = 0; v < in->of->surface.vertex_count; v++) {
        const uint32_t n = in->of->on_nodes[v].bones[0];
        if (!in_limb[n] && text_mentions(from->names[n], "leg"))
            fail(in->ctx, in->at, "limb.bones", "the leg \"%s\" has no knee, so it cannot step; pass --rerig",
                 from->names[n]);
    }
}

json import_describe(context *ctx, const own_mesh *of, const mesh_spec *written, const layout *found)
{
    const place at = {of->model.scene->path, 0, 0};
    describer now = {ctx, of, found, at, .lines = json_object(at)};
    if (of->keeps_rig)
        require_named_legs(&now);
    json keys = json_object(at);
    json_add(ctx, &keys, "mesh", describe_placement(&now, written));
    describe_lines(&now);
    json_add(ctx, &keys, "skeleton", now.lines);
    place_all(&keys, at);
    json_add(ctx, &keys, "motion", describe_life(&now, written));
    return keys;
}
