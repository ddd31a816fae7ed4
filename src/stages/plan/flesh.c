/* The shapes that a file adds to the skin or carves from it. */
#include "stages/plan/builder.h"

/* How much the creature's anatomy grows this tissue across its length; 0 leaves it out. */
static float growth(const anatomy_spec *anatomy, tissue kind)
{
    if (kind == TISSUE_MUSCLE)
        return (0.76f + 0.24f * anatomy->muscle) * (1 - 0.2f * anatomy->gaunt);
    if (kind == TISSUE_FAT)
        return anatomy->fat > 0 ? 0.65f + 0.35f * anatomy->fat : 0;
    return 1;
}

static float softness(const anatomy_spec *anatomy, tissue kind)
{
    float defined = kind == TISSUE_MUSCLE ? 2 / (1 + anatomy->muscle) : 1;
    return kind == TISSUE_PLAIN ? 1 : defined * (1 + 0.35f * anatomy->fat) * (1 - 0.4f * anatomy->gaunt);
}

static void set_on_skin(builder *b, const field *skin, const flesh_spec *written, const mount *on, shape *made)
{
    vec3 from = on->frame.origin, direction = v3_unit_or(v3_sub(made->frame.origin, from), on->frame.z);
    float reach = field_exit(skin, from, direction, v3_least(on->units) / 6);
    if (reach < 0)
        fail(b->ctx, written->from.at, "flesh.outside",
             "\"%s\" is to sit on the skin, but its bone lies outside the skin there; change along",
             written->from.name);
    made->frame.origin = v3_step(from, direction, reach + written->lift * on->units.y);
}

static void stretch_to(builder *b, const flesh_spec *written, const mount *on, scope in, float side, shape *made)
{
    const spot_spec *to = &written->to;
    bone_run run = builder_find(b, (scope){in.side != 0 ? in.side : side, in.prefix, in.home, 1},
                                to->on ? to->on : written->on, origin_place(&to->from, "on"));
    mount far = run.count ? builder_mount(b, run, to->along, side) : *on;
    if (side < 0 && in.side != 0)
        far.frame.x = v3_scale(far.frame.x, -1);
    vec3 span = v3_sub(mount_point(&far, to->offset), made->frame.origin), aim = v3_unit_or(span, made->frame.y);
    if (v3_dot(aim, made->frame.y) < 0)
        made->frame.y = v3_scale(made->frame.y, -1);
    made->frame = frame_aimed(&made->frame, aim);
    made->length = v3_length(span);
}

/* `side` is -1 for the mirrored copy. On a head that is itself one of a pair, that is the head's own other side. */
static bool make_shape(builder *b, const field *skin, const flesh_spec *written, scope in, float side, uint32_t nth,
                       shape *made)
{
    bone_run run = builder_find(b, (scope){in.side != 0 ? in.side : side, in.prefix, in.home, 1}, written->on,
                                origin_place(&written->from, "on"));
    float grown = growth(&b->spec->anatomy, (tissue)written->tissue);
    if (!run.count || grown == 0)
        return false;
    mount on = builder_mount(b, run, written->along, in.side != 0 ? in.side : side);
    if (side < 0 && in.side != 0)
        on.frame.x = v3_scale(on.frame.x, -1);
    vec3 step = v3_scale(written->step, (float)nth);
    *made = (shape){.frame = on.frame,
                    .taper = 1,
                    .carve = written->carve,
                    .part = on.part,
                    .bone = on.bone,
                    .name = written->from.name,
                    .at = written->from.at};
    made->detail = written->detail * (b->out->body.bones[on.bone].kind == BONE_HEAD ? HEAD_DETAIL : 1);
    made->frame.origin = mount_point(&on, v3_add(written->offset, step));
    if (origin_has(&written->from, "at")) {
        vec3 at = v3_step(written->at, AXIS_Y, b->spec->heights_from == DATUM_MOUTH ? b->mouth_height : 0);
        made->frame.origin =
            v3_add(on_side(at, in.side < 0 ? -side : side), affine_direction(&on.frame, v3_mul(step, on.units)));
    }
    if (written->on_skin)
        set_on_skin(b, skin, written, &on, made);
    if (written->to.from.name)
        stretch_to(b, written, &on, in, side, made);
    made->frame = affine_turned(&made->frame, quat_from_degrees(written->turn));
    made->radii = v3_mul(v3_mul(written->size, on.units), v3(grown, written->tissue == TISSUE_FAT ? grown : 1, grown));
    if (written->shape == FLESH_BALL)
        made->radii = v3_scale(v3(1, 1, 1), written->size.x * on.units.y * grown);
    if (written->shape == FLESH_CAPSULE) {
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
    made->blend = written->blend * v3_least(made->radii) * softness(&b->spec->anatomy, (tissue)written->tissue);
    return true;
}

static bool is_same_shape(const shape *a, const shape *b)
{
    shape reflected = *b;
    reflected.frame = affine_mirror(&b->frame);
    return shapes_mirror_each_other(a, &reflected);
}

void flesh_add(builder *b, const flesh_specs *list, scope in)
{
    bool one_of_a_pair_of_limbs = in.side != 0 && b->out->body.bones[in.home].limb != NONE;
    for (uint32_t i = 0; i < list->count; i++) {
        const flesh_spec *written = &list->items[i];
        if (one_of_a_pair_of_limbs && !written->mirror && in.side < 0)
            continue;
        const field *skin = written->on_skin ? field_compile(b->ctx, &b->out->shapes, NONE, 0) : NULL;
        for (uint32_t nth = 0; nth < written->repeat; nth++) {
            shape left, right;
            if (!make_shape(b, skin, written, in, 1, nth, &left))
                break;
            bool paired = written->mirror && !one_of_a_pair_of_limbs &&
                          make_shape(b, skin, written, in, -1, nth, &right) && !is_same_shape(&left, &right);
            builder_add_shape(b, left);
            if (paired)
                builder_add_shape(b, right);
        }
    }
}
