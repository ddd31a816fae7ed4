/* The shapes that a file adds to the skin or carves from it. */
#include "base/text.h"
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

/* The first shape that an entry made on each side, left and then right, for others to ride. */
typedef struct ridden {
    bool made[2];
    mount on[2];
} ridden;

/* One shape of a row, on one side. */
typedef struct placing {
    builder *b;
    const field *skin; /* only for flesh that sits on it */
    const flesh_spec *spec;
    scope in;
    float side; /* -1 for the mirrored copy: on one of a pair of heads, that head's own other side */
    uint32_t nth;
    const ridden *carrier; /* only for flesh that rides another */
} placing;

static float body_side(const placing *at)
{
    return at->in.side != 0 ? at->in.side : at->side;
}

/* False if a built-in file names a bone that the creature has dropped. */
static bool find_mount(const placing *at, const char *name, place named_at, float along, mount *found)
{
    const flesh_spec *written = at->spec;
    if (at->carrier) {
        *found = at->carrier->on[at->side < 0];
        return at->carrier->made[at->side < 0];
    }
    bone_run run = builder_find(at->b, (scope){body_side(at), at->in.prefix, at->in.home, 1}, name, named_at);
    if (!run.count)
        return false;
    if (written->count > 1)
        along += (written->along.y - written->along.x) * (float)at->nth / (float)(written->count - 1);
    *found = builder_mount(at->b, run, along, body_side(at));
    if (at->side < 0 && at->in.side != 0)
        found->frame.x = v3_scale(found->frame.x, -1);
    return true;
}

static vec3 onto_skin(const placing *at, const mount *on, vec3 from, vec3 toward)
{
    vec3 direction = v3_unit_or(v3_sub(toward, from), on->frame.z);
    float reach = field_exit(at->skin, from, direction, v3_least(on->units) / 4);
    if (reach < 0 && !place_is_built_in(at->spec->from.at))
        fail(at->b->ctx, at->spec->from.at, "flesh.outside",
             "\"%s\" is to sit on the skin, but its bone lies outside the skin there; change along",
             at->spec->from.name);
    return reach < 0 ? toward : v3_step(from, direction, reach + at->spec->lift * on->units.y);
}

/* A relief lies along the skin, and between two places it bows out to follow it. */
static void lay_along_skin(const placing *at, const mount *on, vec3 from, shape *made)
{
    vec3 middle = v3_step(made->frame.origin, made->frame.y, made->length / 2);
    vec3 out = v3_unit_or(v3_sub(middle, from), on->frame.z);
    float handedness = v3_dot(v3_cross(on->frame.y, on->frame.z), on->frame.x) < 0 ? -1.0f : 1.0f;
    if (made->length > 0) {
        made->frame.origin = v3_step(made->frame.origin, v3_sub(onto_skin(at, on, from, middle), middle), 0.7f);
        made->frame.z = v3_unit_or(v3_across(out, made->frame.y), made->frame.z);
    } else {
        made->frame.y = v3_unit_or(v3_across(made->frame.y, out), made->frame.z);
        made->frame.z = out;
    }
    made->frame.x = v3_scale(v3_cross(made->frame.y, made->frame.z), handedness);
}

static void place_shape(const placing *at, const mount *on, shape *made)
{
    const flesh_spec *written = at->spec;
    const builder *b = at->b;
    vec3 step = v3_scale(written->step, (float)at->nth), from = on->frame.origin;
    made->frame.origin = mount_point(on, v3_add(written->offset, step));
    if (origin_has(&written->from, "at")) {
        vec3 point = v3_step(written->at, AXIS_Y, b->spec->heights_from == DATUM_MOUTH ? b->mouth_height : 0);
        made->frame.origin = v3_add(on_side(point, at->in.side < 0 ? -at->side : at->side),
                                    affine_direction(&on->frame, v3_mul(step, on->units)));
    }
    if (written->on_skin)
        made->frame.origin = onto_skin(at, on, from, made->frame.origin);
    const spot_spec *to = &written->to;
    if (to->from.name) {
        mount far = *on;
        find_mount(at, to->on ? to->on : written->on, origin_place(&to->from, "on"), to->along, &far);
        vec3 end = mount_point(&far, v3_add(to->offset, step));
        vec3 span = v3_sub(written->on_skin ? onto_skin(at, &far, far.frame.origin, end) : end, made->frame.origin);
        vec3 aim = v3_unit_or(span, made->frame.y);
        if (v3_dot(aim, made->frame.y) < 0)
            made->frame.y = v3_scale(made->frame.y, -1);
        made->frame = frame_aimed(&made->frame, aim);
        made->length = v3_length(span);
        from = v3_mix(from, far.frame.origin, 0.5f);
    }
    if (written->on_skin && written->relief != 0)
        lay_along_skin(at, on, from, made);
    made->frame = affine_turned(&made->frame, quat_from_degrees(written->turn));
}

static void size_shape(const placing *at, const mount *on, float growth, shape *made)
{
    const flesh_spec *written = at->spec;
    /* Muscle grows across its length, and is as short as a young bone. */
    float longer = written->tissue == TISSUE_FAT || written->tissue == TISSUE_LOOSE ? growth : 1;
    longer *= physique_length(&at->b->spec->anatomy, at->b->out->body.bones[on->bone].kind);
    made->radii = v3_mul(v3_mul(written->size, on->units), v3(growth, longer, growth));
    /* On a stubby limb a plan's muscle, which is measured in radii, would run past the joints. */
    const bone *carrier = &at->b->out->body.bones[on->bone];
    if (written->tissue != TISSUE_PLAIN && carrier->kind == BONE_SEGMENT &&
        place_is_built_in(origin_place(&written->from, "size")))
        made->radii.y = lesser(made->radii.y, greater(0.58f * bone_length(carrier), on->units.y));
    if (written->shape == FLESH_BALL)
        made->radii = v3_scale(v3(1, 1, 1), written->size.x * on->units.y * growth);
    if (written->shape == FLESH_CAPSULE && written->relief == 0) {
        if (!written->to.from.name) {
            made->length = 2 * made->radii.y;
            made->frame.origin = v3_step(made->frame.origin, made->frame.y, -made->radii.y);
        }
        made->radii.y = lesser(made->radii.x, made->radii.z);
        made->taper = written->taper;
    } else {
        made->frame.origin = v3_step(made->frame.origin, made->frame.y, made->length / 2);
        made->radii.y += written->shape == FLESH_BALL ? 0 : made->length / 2;
        made->length = 0;
    }
    made->rounding = written->shape == FLESH_BOX ? written->rounding * v3_least(made->radii) : 0;
}

/* A plan's muscles run into each other on an ordinary body, and part on a very strong one. */
static float blend_of(const spec *creature, const flesh_spec *written)
{
    static const float PARTED = 0.17f, STARTS_TO_PART = 1.2f, WHOLLY_PARTED = 2.1f;
    if (written->tissue != TISSUE_MUSCLE || creature->style != STYLE_NATURAL ||
        !place_is_built_in(origin_place(&written->from, "blend")))
        return written->blend;
    return mix(written->blend, clamp(PARTED, written->blend / 2, written->blend),
               smoothstep(STARTS_TO_PART, WHOLLY_PARTED, creature->anatomy.muscle));
}

/* False if the anatomy or a dropped bone leaves it out. */
static bool make_shape(const placing *at, shape *made)
{
    const flesh_spec *written = at->spec;
    tissue_response response = physique_tissue(&at->b->spec->anatomy, (tissue)written->tissue);
    mount on;
    if (!find_mount(at, written->on, origin_place(&written->from, "on"), written->along.x, &on) ||
        (written->relief != 0 ? response.relief : response.growth) == 0)
        return false;
    bone_kind kind = at->b->out->body.bones[on.bone].kind;
    bool on_head = kind == BONE_HEAD;
    /* Plain flesh keeps pace with the bone's own, or fat would bury it. */
    if (written->tissue == TISSUE_PLAIN && !on_head && !written->carve && !at->carrier)
        response.growth = physique_girth(&at->b->spec->anatomy, kind, 0.6f);
    *made = (shape){.frame = on.frame,
                    .taper = 1,
                    .carve = written->carve,
                    .relief = written->relief * response.relief * on.units.y,
                    .soft = written->tissue == TISSUE_FAT || written->tissue == TISSUE_LOOSE,
                    .hard = origin_has(&written->from, "hard") ? written->hard : written->shape == FLESH_BOX,
                    .part = on.part,
                    .bone = on.bone,
                    .detail = written->detail * (on_head ? HEAD_DETAIL : 1),
                    .name = written->from.name,
                    .at = written->from.at};
    place_shape(at, &on, made);
    bool aside = fabsf(made->frame.origin.x) > 0.05f * on.units.x && !written->carve;
    float skew = physique_skew(at->b->spec, written->from.name, aside ? body_side(at) : 0, 1);
    size_shape(at, &on, written->relief != 0 ? 1 : response.growth * (1 + 0.1f * skew), made);
    made->relief *= 1 + 0.4f * skew;
    made->blend = blend_of(at->b->spec, written) * v3_least(made->radii) * response.softness;
    made->frame.origin.y -= written->relief != 0 ? 0 : response.sag * v3_least(made->radii);
    return true;
}

static bool is_same_shape(const shape *a, const shape *b)
{
    shape reflected = *b;
    reflected.frame = affine_mirror(&b->frame);
    return shapes_mirror_each_other(a, &reflected);
}

static void add_shape(builder *b, const flesh_spec *written, shape made)
{
    float share = STEEPEST_RELIEF * v3_least(made.radii) / greater(fabsf(made.relief), 1e-20f);
    if (share < 1)
        usage_mark_keys(&written->from, "relief", USAGE_CAPPED,
                        text_format(b->ctx, "it is too steep for the shape's least size; use %s, or widen the shape",
                                    text_number(b->ctx, 0.998f * share * written->relief)));
    if (written->relief != 0)
        builder_add_relief(b, made, made.relief);
    else
        builder_add_shape(b, made);
}

static void note_for_riders(ridden *to, float side, const shape *made)
{
    mount on = {made->frame, made->radii, made->bone, made->part};
    on.frame.origin = v3_mix(made->frame.origin, shape_end(made), 0.5f);
    on.units.y += made->length / 2;
    to->on[side < 0] = on;
    to->made[side < 0] = true;
}

/* What a built-in file puts on flesh goes when a creature drops that flesh. */
static const ridden *find_carrier(const builder *b, const flesh_specs *list, uint32_t index, const ridden *all)
{
    static const ridden dropped = {0};
    const flesh_spec *rider = &list->items[index];
    if (!rider->rides)
        return NULL;
    place at = origin_place(&rider->from, "rides");
    if (place_is_built_in(at) && !records_find(list->items, index, sizeof *rider, rider->rides))
        return &dropped;
    const flesh_spec *carrier =
        records_require(b->ctx, list->items, index, sizeof *rider, rider->rides, at, "earlier flesh");
    if (carrier->relief != 0 && rider->relief == 0 && !place_is_built_in(at))
        fail(b->ctx, at, "key.conflict", "\"%s\" is a relief, and only another relief can ride one; name other flesh",
             rider->rides);
    return &all[carrier - list->items];
}

static void add_row(builder *b, const field *skin, const flesh_specs *list, uint32_t index, scope in, ridden *all)
{
    const flesh_spec *written = &list->items[index];
    const ridden *carrier = find_carrier(b, list, index, all);
    bool one_of_a_pair_of_limbs = in.side != 0 && b->out->body.bones[in.home].limb != NONE;
    if (one_of_a_pair_of_limbs && !sides_include(written->side, in.side))
        return;
    float first_side = written->side == SIDES_RIGHT && !one_of_a_pair_of_limbs ? -1.0f : 1.0f;
    for (uint32_t nth = 0; nth < written->count; nth++) {
        context_heed_cancel(b->ctx);
        shape first, second;
        bool has_first = make_shape(&(placing){b, skin, written, in, first_side, nth, carrier}, &first);
        bool has_second = written->side == SIDES_BOTH && !one_of_a_pair_of_limbs &&
                          make_shape(&(placing){b, skin, written, in, -1, nth, carrier}, &second);
        if (has_first && !nth)
            note_for_riders(&all[index], first_side, &first);
        if (has_second && !nth)
            note_for_riders(&all[index], -1, &second);
        if (has_first)
            add_shape(b, written, first);
        if (has_second && !(has_first && is_same_shape(&first, &second)))
            add_shape(b, written, second);
    }
}

/* Reliefs come last, so that flesh which a file adds to a plan does not bury them. */
void flesh_add(builder *b, const flesh_specs *list, scope in)
{
    ridden *all = NEW(b->ctx, ridden, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        const flesh_spec *each = &list->items[i];
        scratch_mark mark = scratch_begin(b->ctx);
        if (each->relief == 0)
            add_row(b, each->on_skin ? field_compile_in_scratch(b->ctx, &b->out->shapes, NONE, 0) : NULL, list, i, in,
                    all);
        scratch_rewind(b->ctx, mark);
    }
    const field *skin = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        const flesh_spec *each = &list->items[i];
        if (each->relief == 0)
            continue;
        skin = skin ? skin : field_compile(b->ctx, &b->out->shapes, NONE, 0);
        add_row(b, skin, list, i, in, all);
    }
}
