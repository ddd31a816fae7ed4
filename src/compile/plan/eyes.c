/* An eye is a ball set in a carved socket, under a brow, with lids that a slit is cut through. */
#include "base/text.h"
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

static const float EYE_DETAIL = 5, BROW_DETAIL = 2.4f;
/* In the eye's radius. The slit in the skin is a little wider than the lids that move in it, which hide its edge. */
static const float SLIT_DROP = 0.1f, SLIT_DEPTH = 0.74f, LID_SHOWS = 0.09f, LID_EDGE = 1.1f, LASH_WIDTH = 0.13f;
static const float LID_SLANT = 0.75f; /* of the brow's */

typedef struct orbit {
    builder *b;
    const eye_spec *spec;
    const field *skin; /* of the head, before it has eyes */
    shape like;        /* what all its shapes share */
    affine frame;      /* outward, up and along the gaze */
    float radius;
} orbit;

/* Offsets and radii are in the eye's radius. */
static shape ellipsoid(const orbit *at, vec3 offset, vec3 radii, float detail)
{
    shape made = at->like;
    made.frame = at->frame;
    made.frame.origin = affine_point(&at->frame, v3_scale(offset, at->radius));
    made.radii = v3_scale(radii, at->radius);
    made.detail = detail;
    return made;
}

static void add_shape(const orbit *at, shape made, float blend, bool carve)
{
    made.blend = blend * at->radius;
    made.carve = carve;
    builder_add_shape(at->b, made);
}

/* An ellipsoid centred on the skin at a place beside the eye, lying along it, and rolled by some degrees. */
static shape on_skin(const orbit *at, vec2 beside, vec3 radii, float roll, float detail)
{
    shape made = ellipsoid(at, v3(beside.x, beside.y, at->spec->sink), radii, detail);
    vec3 centre = at->like.frame.origin, out = v3_unit(v3_sub(made.frame.origin, centre));
    made.frame.origin = v3_step(centre, out, field_exit(at->skin, centre, out, v3_least(at->like.radii) / 6));
    quat lie = quat_between(made.frame.z, field_probe_point(at->skin, made.frame.origin).normal);
    made.frame = (affine){quat_rotate(lie, made.frame.x), quat_rotate(lie, made.frame.y),
                          quat_rotate(lie, made.frame.z), made.frame.origin};
    made.frame = affine_turned(&made.frame, quat_about(AXIS_Z, roll * DEGREE));
    return made;
}

/* The skull swells into a brow from well up the forehead; the socket, carved after it, gives it its edge. */
static void add_brow(const orbit *at, bool on_midline)
{
    float brow = at->spec->brow, rise = at->radius * 0.26f * brow;
    if (brow <= 0)
        return;
    shape ridge = on_skin(at, (vec2){on_midline ? 0 : 0.1f, 0.95f + 0.12f * brow},
                          v3(1.4f + 0.28f * brow, 0.3f + 0.2f * brow, 0.4f + 0.3f * brow), 0, BROW_DETAIL);
    ridge.frame.origin = v3_step(ridge.frame.origin, ridge.frame.z, -0.5f * at->radius);
    add_shape(at, ridge, 0.8f, false);
    vec3 radii = v3(2.1f + 0.2f * brow, 1.15f + 0.25f * brow, 2.2f);
    builder_add_relief(at->b, on_skin(at, (vec2){on_midline ? 0 : -0.65f, 1.35f + 0.2f * brow}, radii, 0, BROW_DETAIL),
                       rise);
    if (!on_midline)
        builder_add_relief(
            at->b,
            on_skin(at, (vec2){1.15f, 1.15f + 0.15f * brow}, v3_mul(radii, v3(0.7f, 0.85f, 1)), -28, BROW_DETAIL),
            0.7f * rise);
}

/* A bag under the eye and crow's feet beside it, which deepen with age. */
static void add_lines(const orbit *at, bool on_midline)
{
    float depth = at->radius * physique_tissue(&at->b->spec->anatomy, TISSUE_LOOSE).relief;
    builder_add_relief(at->b, on_skin(at, (vec2){0, -1.55f}, v3(1.6f, 0.36f, 1.4f), 0, 1), -0.15f * depth);
    for (int i = -1; i <= 1 && !on_midline; i++)
        builder_add_relief(at->b,
                           on_skin(at, (vec2){2.1f, 0.45f * (float)i - 0.2f}, v3(0.85f, 0.2f, 1), 22 * (float)i, 1),
                           -0.06f * depth);
}

static float slit_height(const eye_spec *of)
{
    return 0.08f + of->open;
}

/* Radians from the gaze, up (1) or down (-1), at which a lid's edge leaves the slit. */
static float lid_edge(const eye_spec *of, float way)
{
    float angle = 0;
    while (of->open < 1 && square((LID_EDGE * sine(angle) + SLIT_DROP) / slit_height(of)) +
                                   square((LID_EDGE * cosine(angle) - 1) / SLIT_DEPTH) <
                               1)
        angle += way * DEGREE;
    return angle;
}

static void add_orbit(orbit at, vec3 normal, bool on_midline)
{
    const eye_spec *written = at.spec;
    affine gazing = at.frame, flush = at.frame;
    float slant = on_midline ? 0 : written->slant * DEGREE;
    /* The socket and the brow lie along the skin, whichever way the eye looks. */
    flush.z = v3_unit(v3_mix(normal, gazing.z, 0.3f));
    flush.y = v3_unit(v3_across(gazing.y, flush.z));
    flush.x = v3_unit(v3_across(v3_across(gazing.x, flush.z), flush.y));
    at.frame = affine_turned(&flush, quat_about(AXIS_Z, slant));
    add_brow(&at, on_midline);
    /* Round a toon's large eye a socket would look like spectacles, so its lids lie on the bare ball. */
    if (written->open >= 1 || at.b->spec->style == STYLE_TOON) {
        add_shape(&at, ellipsoid(&at, v3(0, 0, written->sink + 0.35f), v3(1.15f, 1.15f, 0.6f), 2.5f), 0.4f, true);
        at.frame = gazing;
        add_shape(&at, ellipsoid(&at, v3(0, 0, -0.15f), v3(1.2f, 1.2f, 0.75f), EYE_DETAIL / 2), 0.45f, false);
        return;
    }
    float sunken = 0.3f * physique_tissue(&at.b->spec->anatomy, TISSUE_HOLLOW).relief;
    bool smooth = at.b->spec->style == STYLE_TOON; /* round a large eye, a socket looks like spectacles */
    vec3 socket = smooth ? v3(1.1f, 1.1f, 0.8f) : v3(1.65f, 1.05f + sunken, 1);
    add_shape(&at, ellipsoid(&at, v3(0, smooth ? 0 : -0.3f, written->sink + 0.7f - sunken), socket, 2.5f),
              smooth ? 0.8f : 0.35f, true);
    if (!smooth)
        add_lines(&at, on_midline);
    /* The upper lid is the heavier, and comes down over the iris, or the eye would stare. */
    at.frame = affine_turned(&gazing, quat_about(AXIS_Z, LID_SLANT * slant));
    add_shape(&at, ellipsoid(&at, v3(0, 0.04f, 0), v3(1.28f, 1.16f, 1.17f), EYE_DETAIL), smooth ? 0.7f : 0.35f, false);
    add_shape(&at,
              ellipsoid(&at, v3(0, -SLIT_DROP, 1), v3(1.32f, slit_height(written) + LID_SHOWS, SLIT_DEPTH), EYE_DETAIL),
              0.08f, true);
    /* The rim of the upper lid, too low to be kept unless a layer paints it. */
    shape lashes =
        ellipsoid(&at, v3(0.14f, LASH_WIDTH - SLIT_DROP, 0.9f), v3(1.3f, slit_height(written) + LASH_WIDTH, 1), 1);
    lashes.name = "lashes";
    builder_add_relief(at.b, lashes, 0.01f * v3_least(lashes.radii));
}

static eye_spec skewed(const spec *creature, const eye_spec *written, float side)
{
    eye_spec made = *written;
    float skew = physique_skew(creature, written->from.name, side, 1);
    made.size *= 1 + 0.1f * skew;
    made.toward.y += 0.04f * skew * v3_length(made.toward);
    made.slant -= 7 * skew;
    made.open = made.open < 1 ? lesser(made.open * (1 + 0.22f * skew), 0.99f) : 1;
    return made;
}

static void add_eye(builder *b, const placed_head *of, const field *skin, const eye_spec *written, float side)
{
    float paired = written->toward.x == 0 ? 0 : side;
    eye_spec own = skewed(b->spec, written, paired);
    *PUSH(b->ctx, b->out->eyes) = (eye_plan){
        written,           b->out->pieces.count, of->index, paired, fabsf(paired) * LID_SLANT * own.slant * DEGREE,
        lid_edge(&own, 1), lid_edge(&own, -1),   NONE,      NONE,   NONE};
    written = &own;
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
    orbit at = {b, written, skin, skull, .radius = written->size * (skull.radii.x + skull.radii.y + skull.radii.z) / 3};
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
        if (sides_include(written->side, 1) || written->toward.x == 0)
            add_eye(b, of, skin, written, 1);
        if (sides_include(written->side, -1) && written->toward.x != 0)
            add_eye(b, of, skin, written, -1);
    }
}
