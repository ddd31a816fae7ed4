/* What of a body is soft: masses of fat or loose flesh, which get a bone each, and a whole lump with no legs.
 */
#include "base/sort.h"
#include "base/text.h"
#include "compile/plan/builder.h"

enum { MOST_MASSES = 12 };
enum { FEWEST_BARE = 3 };               /* of the 26 probes round a mass, that must lie at the skin */
static const float LEAST_MASS = 0.014f; /* its mean radius in the body's size; a smaller one's shaking is not seen */
static const float UNDER_SKIN = 0.25f;  /* of its radius: how deep a mass's surface may lie and still show */
static const float LONGEST_LUMP = 3;    /* girths of trunk; a longer body bends, and does not squash */

static vec3 radii_of(const shape *of)
{
    return v3(of->radii.x, of->radii.y + of->length / 2, of->radii.z);
}

static float radius_along(const shape *of, vec3 way)
{
    vec3 radii = radii_of(of);
    return 1 / v3_length(v3(v3_dot(way, of->frame.x) / radii.x, v3_dot(way, of->frame.y) / radii.y,
                            v3_dot(way, of->frame.z) / radii.z));
}

static vec3 centre_of(const shape *of)
{
    return v3_mix(of->frame.origin, shape_end(of), 0.5f);
}

/* The way that the mass bulges from the body; false if it is buried, or rests on the floor. */
static bool find_bulge(const builder *b, const shape *of, vec3 *out)
{
    uint32_t bare = 0;
    *out = v3(0, 0, 0);
    for (int i = 0; i < 27; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        if (!x && !y && !z)
            continue;
        vec3 way = v3_unit(v3((float)x, (float)y, (float)z));
        float radius = radius_along(of, way),
              showing = UNDER_SKIN + field_probe_point(b->skin, v3_step(centre_of(of), way, radius)).distance / radius;
        bare += showing > 0;
        *out = v3_step(*out, way, clamp(showing, 0, UNDER_SKIN));
    }
    return bare >= FEWEST_BARE && (b->spec->motion.floats || shape_bounds(of).low.y > 0);
}

/* Flesh under a mouth hangs from the jaw. */
static uint32_t carrier_of(const plan *in, const shape *of)
{
    for (const mouth_plan *each = in->mouths.items; each < LIST_END(in->mouths); each++)
        if (in->body.heads[each->head].bone == of->bone && mouth_coordinates(each, centre_of(of)).y < 0)
            return in->body.heads[each->head].jaw;
    return of->bone;
}

/* Games find tails and tongues by how their names start, so flesh that is called so goes by a number. Flesh that may
 * drag on the floor is named as part of the body, or it would be taken for a sliding limb. */
static const char *name_of(builder *b, const shape *of, const char *side)
{
    bool drags = shape_bounds(of).low.y < radii_of(of).y;
    bool has_legs = false;
    for (uint32_t l = 0; l < b->out->body.limb_count; l++)
        has_legs |= b->out->body.limbs[l].role == SINEW_LEG;
    const char *kind = (drags || !has_legs) && !text_equal(of->name, "belly") ? "BodyFlesh" : "Flesh";
    const char *name = text_format(b->ctx, "%s%s%s", side, builder_capitalised(b, of->name), kind);
    for (uint32_t n = 1; skeleton_find_bone(&b->out->body, name) != NONE || text_starts_with(name, "Tail") ||
                         text_starts_with(name, "Tongue");
         n++)
        name = text_format(b->ctx, "%s%s%u", side, kind, n);
    return name;
}

/* The bone runs from the mass's middle to the top of its bulge, and its radii are the mass's. */
static void add_bone(builder *b, const shape *of, vec3 out, float side)
{
    affine frame = {v3_unit_or(v3_across(on_side(AXIS_X, side), out), AXIS_Z), out, .origin = centre_of(of)};
    frame.z = v3_scale(v3_cross(frame.x, out), side < 0 ? -1.0f : 1.0f);
    vec2 radius = {radius_along(of, frame.x), radius_along(of, frame.z)};
    builder_add_bone(b,
                     (bone){.name = name_of(b, of,
                                            side > 0   ? "Left"
                                            : side < 0 ? "Right"
                                                       : ""),
                            .at = of->at,
                            .kind = BONE_FLESH,
                            .parent = carrier_of(b->out, of),
                            .limb = NONE,
                            .start = frame.origin,
                            .end = v3_step(frame.origin, out, radius_along(of, out)),
                            .frame = frame,
                            .radius = radius,
                            .end_radius = radius,
                            .hinge = v3_cross(frame.y, frame.z)},
                     of->part);
}

/* A squash would slide a foot or a hand over the floor, and a body with fins or wings has a frame. */
static bool suits_lump(const body *of, const limb *each)
{
    return each->role == SINEW_TAIL ||
           (each->role == SINEW_ARM && limb_has_mode(each, "grasp") && of->bones[each->first].start.y > each->length);
}

static bool is_lump(const body *of)
{
    float length = 0, girth = 0;
    for (const bone *each = of->bones; each < of->bones + of->bone_count; each++) {
        if (each->limb != NONE && !suits_lump(of, &of->limbs[each->limb]))
            return false;
        length += each->kind == BONE_SPINE || each->kind == BONE_NECK ? bone_length(each) : 0;
        girth = greater(girth, each->kind == BONE_SPINE ? bone_girth(each) : 0);
    }
    return length < LONGEST_LUMP * girth;
}

void soft_add(builder *b)
{
    body *to = &b->out->body;
    const shapes *all = &b->out->shapes;
    float *smallness = TEMP(b->ctx, float, all->all.count);
    for (uint32_t i = 0; i < all->all.count; i++) {
        const shape *each = &all->all.items[i];
        bool may_shake =
            each->soft && !each->hard && !each->carve && to->bones[each->bone].limb == NONE && b->spec->spine.count;
        smallness[i] = may_shake ? -v3_dot(radii_of(each), v3(1, 1, 1)) / 3 : 0;
    }
    /* The largest come first, and have what room the budget has left. Twins come together or not at all. */
    const uint32_t *order = sort_order(b->ctx, smallness, all->all.count);
    uint32_t most = lesser_count(b->spec->budget.bones, to->bone_count + MOST_MASSES);
    bool any = is_lump(to);
    to->soft = any && b->spec->rig.flesh;
    to->hard = b->spec->rig.hard;
    for (uint32_t n = 0; n < all->all.count && -smallness[order[n]] > LEAST_MASS * to->size; n++) {
        context_heed_cancel(b->ctx);
        const shape *each = &all->all.items[order[n]];
        float x = centre_of(each).x, side = fabsf(x) < 0.1f * v3_least(each->radii) ? 0 : x > 0 ? 1.0f : -1.0f;
        bool twinned = all->symmetric && side != 0;
        vec3 out;
        if ((twinned && side < 0) || to->bone_count + twinned >= most || !find_bulge(b, each, &out))
            continue;
        any = true;
        out = v3_unit_or(v3(side != 0 ? out.x : 0, out.y, out.z), AXIS_Z);
        if (b->spec->rig.flesh)
            add_bone(b, each, out, side);
        if (b->spec->rig.flesh && twinned)
            add_bone(b, &all->all.items[each->mirror], v3_mirror(out), -1);
    }
    if (!any)
        usage_mark_keys(&b->spec->rig.from, "flesh", USAGE_UNNEEDED,
                        "no fat or loose flesh shows, or budget.bones leaves it no room; remove it");
}
