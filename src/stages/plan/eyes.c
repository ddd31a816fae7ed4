/* An eye is a ball set in a carved socket, under a brow, with lids that a slit is cut through. */
#include "base/text.h"
#include "stages/plan/builder.h"

static const float EYE_DETAIL = 5;

typedef struct orbit {
    builder *b;
    const eye_spec *spec;
    shape like;   /* what all its shapes share */
    affine frame; /* outward, up and along the gaze */
    float radius;
} orbit;

static void add_shape(const orbit *at, vec3 offset, vec3 radii, float blend, float detail, bool carve)
{
    shape made = at->like;
    made.frame = at->frame;
    made.frame.origin = affine_point(&at->frame, v3_scale(offset, at->radius));
    made.radii = v3_scale(radii, at->radius);
    made.blend = blend * at->radius;
    made.detail = detail;
    made.carve = carve;
    builder_add_shape(at->b, made);
}

static void add_orbit(orbit at, vec3 normal, bool on_midline)
{
    const eye_spec *written = at.spec;
    affine gazing = at.frame, flush = at.frame;
    quat slant = quat_about(AXIS_Z, on_midline ? 0 : written->slant * DEGREE);
    /* The socket and the brow lie along the skin, whichever way the eye looks. */
    flush.z = v3_unit(v3_mix(normal, gazing.z, 0.3f));
    flush.y = v3_unit(v3_across(gazing.y, flush.z));
    flush.x = v3_unit(v3_across(v3_across(gazing.x, flush.z), flush.y));
    at.frame = affine_turned(&flush, slant);
    add_shape(&at, v3(0, 0, written->sink + 0.55f), v3(1.7f, 1.35f, 0.9f), 0.6f, 2.5f, true);
    float brow = written->brow;
    if (brow > 0)
        add_shape(&at, v3(0, 1 + 0.25f * brow, written->sink - 0.2f),
                  v3(1.7f + 0.2f * brow, 0.2f + 0.35f * brow, 0.3f + 0.45f * brow), 0.9f - 0.2f * brow, 2.4f, false);
    at.frame = affine_turned(&gazing, slant);
    if (written->open >= 1) {
        add_shape(&at, v3(0, 0, -0.45f), v3(1.12f, 1.12f, 0.9f), 0.3f, EYE_DETAIL / 2, false);
        return;
    }
    add_shape(&at, v3(0, 0, 0), v3(1.25f, 1.16f, 1.16f), 0.2f, EYE_DETAIL, false);
    add_shape(&at, v3(0, -0.04f, 1.05f), v3(1.3f, 0.12f + 1.05f * written->open, 0.72f), 0.1f, EYE_DETAIL, true);
}

static void add_eye(builder *b, const placed_head *of, const field *skin, const eye_spec *written, float side)
{
    shape skull = b->out->shapes.all.items[of->skull];
    affine facing = skull.frame;
    facing.x = v3_scale(facing.x, side);
    vec3 direction = v3_unit(affine_direction(&facing, v3_mul(written->toward, skull.radii)));
    float reach = field_exit(skin, facing.origin, direction, v3_least(skull.radii) / 8);
    if (reach < 0)
        fail(b->ctx, written->from.at, "eye.misses_head",
             "the skull's centre is carved away, so the eye \"%s\" has no skin to sit in; shrink the carving flesh",
             written->from.name);
    vec3 surface = v3_step(facing.origin, direction, reach);
    /* The field's normal is left out: a wart under the eye should not make it squint. */
    vec3 local = affine_local(&facing, surface), squares = v3_mul(skull.radii, skull.radii);
    vec3 normal = v3_unit(affine_direction(&facing, v3(local.x / squares.x, local.y / squares.y, local.z / squares.z)));
    orbit at = {b, written, skull, .radius = written->size * (skull.radii.x + skull.radii.y + skull.radii.z) / 3};
    at.like.name = written->from.name;
    at.like.at = written->from.at;
    at.frame.z = v3_unit_or(v3_mix(normal, facing.z, written->gaze), normal);
    at.frame.y = v3_unit_or(v3_across(facing.y, at.frame.z), v3_scale(facing.z, -1));
    at.frame.x = v3_scale(v3_cross(at.frame.y, at.frame.z), v3_dot(v3_cross(facing.y, facing.z), facing.x));
    at.frame.origin = v3_step(surface, normal, -written->sink * at.radius);
    add_orbit(at, normal, written->toward.x == 0);
    builder_add_piece(b, (piece){.name = text_format(b->ctx, "%s%s", side < 0 ? "right " : "", written->from.name),
                                 .at = written->from.at,
                                 .material = piece_material(b->ctx, b->spec, written->material,
                                                            origin_place(&written->from, "material")),
                                 .base = at.frame.origin,
                                 .axis = at.frame.z,
                                 .bend = at.frame.y,
                                 .width = at.radius,
                                 .bone = of->bone});
}

void face_add_eyes(builder *b, const placed_head *of)
{
    const field *skin = field_compile(b->ctx, &b->out->shapes, b->out->shapes.all.items[of->skull].part, 0);
    for (uint32_t i = 0; i < of->spec->eyes.count; i++) {
        const eye_spec *written = &of->spec->eyes.items[i];
        add_eye(b, of, skin, written, 1);
        if (written->mirror && written->toward.x != 0)
            add_eye(b, of, skin, written, -1);
    }
}
