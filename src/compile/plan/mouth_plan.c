/* Finds where the mouth plane meets the head, and gives the mouth its lips and its bones. */
#include "base/text.h"
#include "compile/model/mouth_style.h"
#include "compile/plan/builder.h"

enum { RAYS = 20, LIP_LINKS = 4 };
static const float LIP_DETAIL = 3, LIP_OVERLAP = 1.5f;
static const float SHALLOWEST_HINGE = 0.2f, DEEPEST_HINGE = 0.85f; /* of the head's depth along the plane */
static const float LEAST_OPENING = 0.15f, MOST_OPENING = 0.9f;     /* of the hinge's depth */
static const float USUAL_OPENING = 0.55f;
/* A jawbone's depth at the chin: in the muzzle's half heights, and at most in the mouth's unit. */
static const float JAW_DEPTH = 1.15f, DEEPEST_JAW = 0.66f;
static const float JAW_RADIUS = 0.56f,
                   JAW_WIDTH = 0.86f; /* of its depth and of the outline, so that it stays inside the lips */
static const float CHIN_DEPTH = 0.6f, JAW_ANGLE = 0.75f; /* where its ends lie: in mouth units, and toward the hinge */
static const float CHIN_REACH = 0.72f;                   /* of the way to the lips, so that the chin recedes */
static const float MOST_JAW_TAPER = 1.55f;
static const float FACE_SPREAD =
    1.6f; /* a sunken face reaches this far past its mouth and its skull, for the jaw to pull on */
static const float COVERED = 0.05f; /* mouth units of other flesh over the lips */
static const float MOST_COVER = 3;  /* skull radii of it, under which a face is lost and not only sunken */

typedef struct site {
    const field *skin; /* of the head alone */
    const shape *muzzle;
    affine frame;
    float step;
} site;

static vec3 plane_point(const site *at, float height)
{
    return v3_step(at->muzzle->frame.origin, at->muzzle->frame.z, height * at->muzzle->radii.z);
}

/* A mouth needs flesh above and below it. */
static bool plane_fits(const site *at, float height)
{
    return field_probe_point(at->skin, plane_point(at, height)).distance < -0.25f * v3_least(at->muzzle->radii);
}

static _Noreturn void fail_missing_head(builder *b, const mouth_spec *written, const site *at)
{
    int low = 0, high = 0;
    while (low > -100 && plane_fits(at, 0.05f * (float)(low - 1)))
        low--;
    while (high < 100 && plane_fits(at, 0.05f * (float)(high + 1)))
        high++;
    if (!plane_fits(at, 0))
        fail(b->ctx, written->from.at, "mouth.misses_head",
             "the muzzle is carved away, so the mouth plane has nothing to cut; shrink the carving flesh");
    fail(b->ctx, origin_place(&written->from, "height"), "mouth.misses_head",
         "at height %s the mouth plane misses the head, or only grazes it; use a height of %s to %s",
         text_number(b->ctx, written->height), text_number(b->ctx, 0.05 * low), text_number(b->ctx, 0.05 * high));
}

/* Rounded inward, so that a value copied from a message does work. */
static const char *range_in_words(context *ctx, float low, float high)
{
    return text_format(ctx, "%s to %s", text_number(ctx, low * 1.002f), text_number(ctx, high * 0.998f));
}

static void choose_depths(builder *b, const placed_head *of, const site *at, mouth_plan *made)
{
    const mouth_spec *written = made->spec;
    float scale = of->scope.scale, ahead = v3_distance(made->frame.origin, at->frame.origin);
    float through = ahead + field_exit(at->skin, at->frame.origin, v3_scale(at->frame.z, -1), at->step);
    /* A sunken mouth is as deep as its head would have had it, however deep the trunk is. */
    const shape *skull = &b->out->shapes.all.items[of->skull];
    bool sunken = b->revisions->sunken_heads[of->index];
    float cover = sunken ? greater(ahead - at->muzzle->radii.y, 0) : 0;
    if (sunken)
        through = lesser(through - cover,
                         at->muzzle->radii.y + skull->radii.z + v3_distance(skull->frame.origin, at->frame.origin));
    float least = SHALLOWEST_HINGE * through, most = DEEPEST_HINGE * through;
    float to_skull = -affine_local(&made->frame, skull->frame.origin).z - cover;
    made->hinge_depth = origin_has(&written->from, "hinge_depth") ? written->hinge_depth * scale
                                                                  : clamp(0.95f * to_skull, least, 0.72f * through);
    /* A built-in head's depths give way to the size that a file gives the head. */
    if (sunken ||
        (origin_has(&written->from, "hinge_depth") && place_is_built_in(origin_place(&written->from, "hinge_depth"))))
        made->hinge_depth = clamp(made->hinge_depth, least, most);
    /* The range that is offered must also suit a written opening, if any hinge does. */
    float asked = written->opening_depth * scale, from = greater(least, asked / MOST_OPENING),
          to = lesser(most, asked / LEAST_OPENING);
    if (made->hinge_depth > most || made->hinge_depth < least)
        fail(b->ctx, origin_place(&written->from, "hinge_depth"), "mouth.hinge", "hinge_depth %s %s; use %s",
             text_number(b->ctx, written->hinge_depth),
             made->hinge_depth > most ? "puts the hinge behind the skull" : "leaves no room for a jaw",
             range_in_words(b->ctx, (from < to ? from : least) / scale, (from < to ? to : most) / scale));
    float hinge = made->hinge_depth, opening = origin_has(&written->from, "opening_depth")
                                                   ? written->opening_depth * scale
                                                   : mouth_style_of(written)->opening * hinge;
    if (origin_has(&written->from, "opening_depth") && place_is_built_in(origin_place(&written->from, "opening_depth")))
        opening = clamp(opening, LEAST_OPENING * hinge, hinge);
    /* At its narrowest a mouth drags its cheeks off the back teeth, so a value from the middle is offered too. */
    const char *range = text_format(b->ctx, "%s, such as %s",
                                    range_in_words(b->ctx, LEAST_OPENING * hinge / scale, MOST_OPENING * hinge / scale),
                                    text_number(b->ctx, USUAL_OPENING * hinge / scale));
    if (opening > hinge)
        fail(b->ctx, origin_place(&written->from, "opening_depth"), "mouth.opening",
             "opening_depth %s is past hinge_depth %s, and a mouth cannot open behind its hinge; use %s",
             text_number(b->ctx, written->opening_depth), text_number(b->ctx, hinge / scale), range);
    if (opening < LEAST_OPENING * hinge)
        fail(b->ctx, origin_place(&written->from, "opening_depth"), "mouth.opening",
             "opening_depth %s is too shallow for the lips to part; use %s",
             text_number(b->ctx, written->opening_depth), range);
    if (opening > MOST_OPENING * hinge)
        usage_mark_keys(&written->from, "opening_depth", USAGE_CAPPED,
                        text_format(b->ctx, "some cheek must stay in front of the hinge; use %s", range));
    made->opening_depth = lesser(opening, MOST_OPENING * hinge); /* some cheek must stay, to stretch */
}

/* Casts from the mouth's axis to the drooping plane's edge. `way` is x and depth. */
static vec2 cast(const site *at, const mouth_plan *of, float depth, vec2 way)
{
    vec3 from = mouth_point(of, v3(0, 0, depth));
    float reach = at->step;
    for (int round = 0; round < (of->droop != 0 ? 3 : 1); round++) {
        vec3 direction = v3_unit(v3_sub(mouth_point(of, v3(way.x * reach, 0, depth + way.y * reach)), from));
        float out = greater(field_exit(at->skin, from, direction, at->step), at->step);
        reach = out * v3_length(v3_across(direction, of->frame.y));
    }
    return (vec2){way.x * reach, depth + way.y * reach};
}

static void trace_side(const site *at, mouth_plan *made, int side)
{
    vec2 found[RAYS + 1];
    float run[RAYS + 1] = {0}, front = lesser(made->half_width, 0.6f * made->hinge_depth);
    for (int i = 0; i <= RAYS; i++) {
        float share = (float)i / RAYS, angle = PI / 2 * share * (2 - share);
        found[i] = cast(at, made, mix(front, made->hinge_depth, share * share),
                        (vec2){(float)side * sine(angle), -cosine(angle)});
        if (i)
            run[i] =
                run[i - 1] + sqrtf(square(found[i].x - found[i - 1].x) + square(found[i].y - found[i - 1].y)) + 1e-9f;
    }
    for (int n = 0, i = 0; n <= OUTLINE_SIDE; n++) {
        float wanted = run[RAYS] * (float)n / OUTLINE_SIDE;
        while (i < RAYS - 1 && run[i + 1] < wanted)
            i++;
        float share = (wanted - run[i]) / (run[i + 1] - run[i]);
        made->outline[OUTLINE_SIDE + side * n] =
            (vec2){mix(found[i].x, found[i + 1].x, share), mix(found[i].y, found[i + 1].y, share)};
    }
}

/* A lip is a row of reliefs, each overlapping the next, which add up to one ridge that grows out of the
 * face and thins to the corners. */
static void add_lip(builder *b, const mouth_plan *of, float side, float up)
{
    float reach = mouth_reach(of, side, of->opening_depth),
          fullness = of->spec->lips * 0.085f * mouth_unit(of) * mouth_style_of(of->spec)->swell[up < 0];
    for (uint32_t i = side > 0 ? 0 : 1; i <= LIP_LINKS; i++) {
        float share = (float)i / LIP_LINKS, radius = fullness * (1 - (up > 0 ? 0.45f : 0.6f) * share * share);
        vec3 points[3];
        for (uint32_t n = 0; n < 3; n++)
            points[n] =
                mouth_point(of, mouth_inset(of, side * reach * (share + ((float)n - 1) / LIP_LINKS), 0, up * radius));
        shape swell = {.frame = {v3_unit(v3_sub(points[2], points[0])), .origin = points[1]},
                       .radii = v3(0.5f * v3_distance(points[0], points[2]), 1.7f * radius, 0),
                       .part = of->part,
                       .bone = b->out->body.heads[of->head].bone,
                       .detail = LIP_DETAIL,
                       .name = "lips",
                       .at = origin_place(&of->spec->from, "lips")};
        swell.radii.x *= LIP_OVERLAP;
        swell.radii.z = greater(4 * radius, swell.radii.x);
        swell.frame.y = v3_unit(v3_across(of->frame.y, swell.frame.x));
        swell.frame.z = v3_cross(swell.frame.x, swell.frame.y);
        builder_add_relief(b, swell, 0.6f * radius * (1 - 0.5f * share * share));
    }
}

/* One swept ellipsoid under the plane and inside the outline, which grows from the chin toward the hinge. */
static shape jawbone(const site *at, const mouth_plan *of, float size)
{
    const shape *muzzle = at->muzzle;
    float chin = lesser(CHIN_DEPTH * mouth_unit(of), 0.35f * of->hinge_depth), angle = JAW_ANGLE * of->hinge_depth;
    vec2 left = mouth_outline(of, mouth_reach(of, 1, chin)), right = mouth_outline(of, -mouth_reach(of, -1, chin));
    float width = JAW_WIDTH * (left.x - right.x) / 2, aside = (left.x + right.x) / 2;
    float depth = size * lesser(JAW_DEPTH * muzzle->radii.z, DEEPEST_JAW * mouth_unit(of));
    /* What paints the muzzle paints this too, for it keeps that name. */
    shape made = *muzzle;
    made.radii = v3(width, CHIN_REACH * chin, JAW_RADIUS * depth);
    made.taper = clamp(JAW_WIDTH * of->half_width / width, 1, MOST_JAW_TAPER);
    /* Its angle runs into the throat, and does not hang under it. */
    float throat =
        field_exit(at->skin, mouth_point(of, v3(aside, 0, of->hinge_depth)), v3_scale(of->frame.y, -1), at->step);
    float angle_depth = clamp(0.92f * throat, depth, made.taper * depth);
    vec3 from = mouth_point(of, v3(aside, made.radii.z - depth, chin)),
         to = mouth_point(of, v3(aside, made.taper * made.radii.z - angle_depth, angle));
    made.frame = (affine){of->frame.x, v3_unit(v3_sub(to, from)), .origin = from};
    made.frame.z = v3_cross(made.frame.x, made.frame.y);
    made.length = v3_distance(from, to);
    made.blend = 0.4f * v3_least(made.radii);
    return made;
}

static void deepen_jaw(builder *b, site *at, mouth_plan *of)
{
    const mouth_spec *written = of->spec;
    float size = origin_has(&written->from, "jaw") ? written->jaw : mouth_style_of(written)->jaw;
    if (size < 0.05f)
        return;
    builder_add_shape(b, jawbone(at, of, size));
    /* It blends into the lips, and may have moved them a little. */
    at->skin = field_compile(b->ctx, &b->out->shapes, of->part, 0);
    trace_side(at, of, 1);
    trace_side(at, of, -1);
}

static void choose_rim(const spec *creature, mouth_plan *of)
{
    const mouth_spec *written = of->spec;
    const mouth_style *style = mouth_style_of(written);
    bool coloured = origin_has(&written->from, "rim_colour");
    of->rim = origin_has(&written->from, "rim") ? written->rim : coloured ? 1 : style->rim;
    of->rim_colour = coloured                         ? written->rim_colour
                     : v3_most(style->rim_colour) > 0 ? style->rim_colour
                                                      : v3_mix(creature->skin.colour, creature->skin.accent, 0.15f);
    if (of->rim == 0)
        usage_mark_keys(&written->from, "rim_colour", USAGE_IGNORED, "rim is 0; raise it, or remove the colour");
}

static uint32_t add_mouth_bone(builder *b, const mouth_plan *of, bone made, float from_depth, float to_depth,
                               float height)
{
    made.at = of->spec->from.at;
    made.limb = NONE;
    made.start = mouth_point(of, v3(0, height, from_depth * of->hinge_depth));
    made.end = mouth_point(of, v3(0, height, to_depth * of->hinge_depth));
    made.frame = (affine){of->frame.x, of->frame.z, v3_scale(of->frame.y, -1), made.start};
    made.hinge = of->frame.x;
    made.radius = made.end_radius = (vec2){of->half_width, of->half_width / 2};
    return builder_add_bone(b, made, of->part);
}

static void add_bones(builder *b, const placed_head *owner, const mouth_plan *of)
{
    head *to = &b->out->body.heads[of->head];
    to->gape = of->spec->gape * DEGREE;
    to->jaw = add_mouth_bone(
        b, of, (bone){.name = builder_name(b, owner->scope, "Jaw"), .kind = BONE_JAW, .parent = to->bone}, 1, 0, 0);
    to->tongue = to->jaw + 1;
    to->tongue_count = of->spec->tongue > 0 ? 2 : 0;
    for (uint32_t i = 0; i < to->tongue_count; i++) {
        bone tongue = {.name = text_format(b->ctx, "%s%u", builder_name(b, owner->scope, "Tongue"), i + 1),
                       .kind = BONE_TONGUE,
                       .parent = to->jaw + i};
        add_mouth_bone(b, of, tongue, 0.9f - 0.3f * (float)i, 0.6f - 0.3f * (float)i, -0.15f * mouth_unit(of));
    }
}

void face_add_mouth(builder *b, const placed_head *of)
{
    const mouth_spec *written = &of->spec->mouth;
    const shape *skull = &b->out->shapes.all.items[of->skull], *muzzle = &b->out->shapes.all.items[of->muzzle];
    site at = {field_compile(b->ctx, &b->out->shapes, skull->part, 0), muzzle, skull->frame,
               v3_least(muzzle->radii) / 6};
    if (!plane_fits(&at, written->height))
        fail_missing_head(b, written, &at);
    vec3 offset = affine_local(&skull->frame, muzzle->frame.origin);
    float tilt = origin_has(&written->from, "tilt") ? written->tilt * DEGREE
                                                    : arc_tangent(-offset.y, fabsf(offset.z) + skull->radii.z) / 3;
    at.frame.x = v3_cross(at.frame.y, at.frame.z);
    at.frame = affine_turned(&at.frame, quat_about(AXIS_X, tilt));
    at.frame.origin = plane_point(&at, written->height);

    mouth_plan made = {.spec = written, .head = of->index, .part = skull->part, .frame = at.frame};
    made.frame.origin = v3_step(at.frame.origin, at.frame.z, field_exit(at.skin, at.frame.origin, at.frame.z, at.step));
    bool sunken = b->revisions->sunken_heads[of->index];
    choose_depths(b, of, &at, &made);
    made.half_width = greater(cast(&at, &made, 0.8f * made.hinge_depth, (vec2){1, 0}).x, 2 * at.step);
    if (sunken) {
        float skull_depth = -affine_local(&made.frame, skull->frame.origin).z;
        made.face =
            v3_scale(v3(greater(made.half_width, skull->radii.x), greater(made.half_width, 1.5f * skull->radii.y),
                        greater(made.hinge_depth, lesser(skull_depth, skull->radii.z))),
                     FACE_SPREAD);
    }
    made.droop = written->droop / made.half_width;
    trace_side(&at, &made, 1);
    trace_side(&at, &made, -1);
    if (sunken)
        usage_mark_keys(&written->from, "jaw", USAGE_UNNEEDED, "this mouth is cut through the trunk; remove it");
    else
        deepen_jaw(b, &at, &made);
    choose_rim(b->spec, &made);
    for (uint32_t lip = 0; lip < 4 && written->lips > 0.05f; lip++)
        add_lip(b, &made, lip & 1 ? -1.0f : 1.0f, lip & 2 ? -1.0f : 1.0f);
    add_bones(b, of, &made);
    *PUSH(b->ctx, b->out->mouths) = made;
}

/* The shape of the trunk that lies over the front of the lips, or NULL. */
static const shape *find_cover(const builder *b, const mouth_plan *of, const field *trunk)
{
    float reach = 0.5f * lesser(mouth_reach(of, 1, of->opening_depth), mouth_reach(of, -1, of->opening_depth));
    for (int i = -1; i <= 1; i++) {
        field_sample found = field_probe_point(trunk, mouth_point(of, mouth_inset(of, (float)i * reach, 0, 0)));
        if (found.distance < -COVERED * mouth_unit(of))
            return &b->out->shapes.all.items[found.owner];
    }
    return NULL;
}

bool faces_find_sunken(builder *b)
{
    bool any = false;
    for (const placed_head *each = b->heads.items; each < LIST_END(b->heads); each++) {
        const mouth_plan *mouth = mouth_of_head(b->out, each->index);
        uint32_t trunk = mouth ? b->out->shapes.parts.items[mouth->part].parent : NONE;
        if (trunk == NONE || b->revisions->sunken_heads[each->index])
            continue;
        scratch_mark mark = scratch_begin(b->ctx);
        const field *skin = field_compile_in_scratch(b->ctx, &b->out->shapes, trunk, 0);
        const shape *cover = find_cover(b, mouth, skin);
        float skull = v3_most(b->out->shapes.all.items[each->skull].radii);
        if (cover && field_exit(skin, mouth->frame.origin, mouth->frame.z, skull / 4) < MOST_COVER * skull) {
            any = b->revisions->sunken_heads[each->index] = true;
            builder_note_revision(b, mouth->spec->from.at, "mouth.covered",
                                  text_format(b->ctx,
                                              "the mouth of %s lies under \"%s\", so it is cut through that; move the "
                                              "head or the muzzle out to give it a face of its own",
                                              b->out->body.bones[each->bone].name, cover->name));
        }
        scratch_rewind(b->ctx, mark);
    }
    return any;
}

void faces_require_open_air(const builder *b, const field *skin)
{
    const plan *of = b->out;
    for (const mouth_plan *mouth = of->mouths.items; mouth < LIST_END(of->mouths); mouth++) {
        bool buried = true;
        for (const vec2 *at = mouth->outline; buried && at < mouth->outline + OUTLINE_POINTS; at++) {
            field_sample found = field_probe_point(skin, mouth_point(mouth, v3(at->x, 0, at->y)));
            buried = found.distance < -mouth_unit(mouth) && of->shapes.all.items[found.owner].part != mouth->part;
        }
        if (buried)
            mouth_fail_buried(b->ctx, mouth);
    }
}
