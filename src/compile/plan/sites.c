/* Finds where spikes and horns stand: rays go out from a bone to the skin. */
#include "base/random.h"
#include "base/text.h"
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

enum { CANDIDATES = 6 };

typedef struct site {
    vec3 point, normal;
    float share; /* of the way through the region */
    float room;  /* to the nearest site taken */
} site;

typedef struct region_search {
    builder *b;
    const field *skin;
    const piece_spec *spec;
    scope in;
    float side;
} region_search;

static bool cast(const region_search *in, float share, float round, float tilt, site *found)
{
    context_heed_cancel(in->b->ctx);
    const piece_spec *written = in->spec;
    uint32_t count = greater_count(written->on.count, 1);
    float steps = mix(written->along.x, written->along.y, share) * (float)count,
          whole = clamp(floorf(steps), 0, (float)count - 1);
    scope where = {in->in.side != 0 ? in->in.side : in->side, in->in.prefix, in->in.home, 1};
    bone_run run = builder_find(in->b, where, written->on.count ? written->on.items[(uint32_t)whole] : NULL,
                                origin_place(&written->from, "on"));
    if (!run.count)
        return false;
    mount on = builder_mount(in->b, run, steps - whole, where.side);
    if (in->side < 0 && in->in.side != 0)
        on.frame.x = v3_scale(on.frame.x, -1);
    /* A head has no length to spread along, so there a scatter spreads both ways. */
    bool on_head = in->b->out->body.bones[on.bone].kind == BONE_HEAD;
    vec3 toward = quat_rotate(quat_from_degrees(v3(on_head ? tilt : 0, round, 0)), v3_unit_or(written->toward, AXIS_Z));
    vec3 direction = v3_unit(affine_direction(&on.frame, toward));
    float reach = field_exit(in->skin, on.frame.origin, direction, v3_least(on.units) / 5);
    found->point = v3_step(on.frame.origin, direction, reach);
    /* Leaning on the ray as well keeps a spike that lands beside a crease from toppling into it. */
    found->normal = v3_unit(v3_step(field_probe_point(in->skin, found->point).normal, direction, 0.5f));
    found->share = share;
    return reach > 0;
}

/* Mitchell's best candidate: of a few random sites, take the one furthest from those taken and from their mirror. */
static bool scatter_one(const region_search *in, dice *luck, const site *taken, uint32_t count, site *best)
{
    best->room = -1;
    for (uint32_t n = 0; n < CANDIDATES; n++) {
        float share = dice_between(luck, 0, 1), round = dice_between(luck, -1, 1), tilt = dice_between(luck, -1, 1);
        site next;
        if (!cast(in, share, round * in->spec->spread, tilt * in->spec->spread, &next))
            continue;
        next.room = in->spec->side == SIDES_BOTH ? 1.1f * fabsf(next.point.x) : FAR;
        for (uint32_t i = 0; i < count; i++)
            next.room = lesser(next.room, v3_distance(next.point, taken[i].point));
        if (next.room > best->room)
            *best = next;
    }
    return best->room >= 0;
}

static bool has_jaw(const body *of, uint32_t head_bone)
{
    for (const head *each = of->heads; each < of->heads + of->head_count; each++)
        if (each->bone == head_bone)
            return each->jaw != NONE;
    return false;
}

static void stand_piece(const region_search *in, const site *at, dice *luck, uint32_t nth, bool on_midline)
{
    builder *b = in->b;
    const piece_spec *written = in->spec;
    float side = in->in.side < 0 ? -in->side : in->side, wobble[4];
    for (uint32_t i = 0; i < COUNT_OF(wobble); i++)
        wobble[i] = dice_between(luck, -written->uneven, written->uneven);
    piece made = piece_of_profile(b->ctx, b->spec, written->profile, origin_place(&written->from, "profile"));
    vec3 lean = on_side(written->lean, side),
         jolt = on_side(v3(on_midline ? 0 : wobble[0], wobble[1], wobble[2]), side);
    made.name = text_format(b->ctx, "%s%s[%u]", side < 0 ? "right " : "", written->from.name, nth);
    made.at = written->from.at;
    made.base = at->point;
    made.axis = v3_unit(v3_step(v3_add(at->normal, lean), jolt, 0.6f));
    made.bend = v3_unit_or(v3_across(v3_length(lean) > 0 ? lean : AXIS_Y, made.axis),
                           v3_unit(v3_across(v3(0, 0, -1), made.axis)));
    made.length = mix(written->length.x, written->length.y, at->share) * in->in.scale * (1 + 0.9f * wobble[3]);
    made.length *= 1 - 0.5f * physique_youth(&b->spec->anatomy) + 0.15f * physique_years(&b->spec->anatomy);
    made.length *=
        1 + physique_skew(b->spec, text_format(b->ctx, "%s%u", written->from.name, nth), on_midline ? 0 : side, 0.28f);
    made.width = made.length * made.profile->width * written->width;
    made.root = made.width * written->root;
    made.recurved = origin_has(&written->from, "curve");
    if (made.recurved)
        made.curve = written->curve * DEGREE;
    /* A spiral runs away from the midline, and the two sides mirror each other. */
    made.hand = (v3_cross(made.axis, made.bend).x < -0.01f) != (side < 0) ? -1.0f : 1.0f;
    made.socket = written->socket;
    piece_wear(&made, b->spec->seed, origin_has(&written->from, "wear") ? written->wear : written->uneven, 0);
    made.curve += clamp(made.curve, -PI / 3, PI / 3) * (wobble[1] - wobble[2]);
    if (written->opens && !on_midline && has_jaw(&b->out->body, in->in.home))
        made.opener = in->in.home;
    else if (written->opens)
        usage_mark_keys(&written->from, "opens", USAGE_UNNEEDED,
                        "only a piece on the side of a head with a mouth can open; move it there, or remove that");
    if (written->material)
        made.material = piece_material(b->ctx, b->spec, written->material, origin_place(&written->from, "material"));
    if (written->bone) {
        bone_run run = builder_find(b, (scope){side, in->in.prefix, in->in.home, 1}, written->bone,
                                    origin_place(&written->from, "bone"));
        made.bone = run.count ? run.first : NONE;
        made.fixed = run.count && !place_is_built_in(origin_place(&written->from, "bone"));
    }
    builder_add_piece(b, made);
}

/* Both sides roll the same dice, so they mirror each other. Gives false if all stand on the midline. */
static bool add_side(const region_search *in)
{
    const piece_spec *written = in->spec;
    dice luck = dice_for(in->b->spec->seed, written->from.name);
    site *taken = TEMP(in->b->ctx, site, written->count);
    bool scattered = written->count > 1 && written->layout == LAYOUT_SCATTER, any_aside = false;
    for (uint32_t n = 0; n < written->count; n++) {
        bool found =
            scattered ? scatter_one(in, &luck, taken, n, &taken[n])
                      : cast(in, written->count > 1 ? (float)n / (float)(written->count - 1) : 0.5f, 0, 0, &taken[n]);
        if (!found && place_is_built_in(written->from.at))
            return false;
        if (!found)
            fail(in->b->ctx, written->from.at, "piece.outside",
                 "\"%s\" has no skin to stand in, for its bone lies outside the skin there; narrow along",
                 written->from.name);
        bool on_midline = !scattered && in->in.side == 0 && fabsf(taken[n].point.x) < 1e-4f * in->b->out->body.size;
        any_aside |= !on_midline && (scattered || in->in.side == 0 || written->toward.x != 0);
        stand_piece(in, &taken[n], &luck, n, on_midline);
    }
    return any_aside;
}

void sites_add(builder *b, const field *skin, const piece_specs *list, scope in)
{
    bool one_of_a_pair_of_limbs = in.side != 0 && b->out->body.bones[in.home].limb != NONE;
    for (uint32_t i = 0; i < list->count; i++) {
        region_search search = {b, skin, &list->items[i], in, 1};
        if (one_of_a_pair_of_limbs && !sides_include(search.spec->side, in.side))
            continue;
        if (search.spec->side == SIDES_RIGHT && !one_of_a_pair_of_limbs)
            search.side = -1;
        bool aside = add_side(&search);
        if (!aside && in.side == 0 && search.spec->lean.x == 0)
            usage_mark_keys(&search.spec->from, "side", USAGE_UNNEEDED,
                            "these pieces stand on the midline; give toward a first number, or remove side");
        if (aside && search.spec->side == SIDES_BOTH && !one_of_a_pair_of_limbs) {
            search.side = -1;
            add_side(&search);
        }
    }
}
