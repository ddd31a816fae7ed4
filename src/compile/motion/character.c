#include "compile/motion/character.h"

#include "base/lanes.h"
#include "base/text.h"

#include <string.h>

enum { SMALL_PATCH = 48 };              /* vertices */
static const float CLAW_CORE = 0.5f;    /* of the box round a model's pincer, which is curved, open and mostly air */
static const float PERSONS_LEG = 0.85f; /* metres from hip to ankle, which clips are timed for */
static const float QUICKEST = 0.45f, SLOWEST = 4; /* paces: a quicker body would outrun the frames */
static const float FIRM_HOLD = 0.3f;              /* of a vertex's weight */
static const float BLADE = 0.012f; /* of the body's size: a piece that is wider meets the floor with its side too */
static const float RIDING_ROOM = 0.15f;   /* of its length */
static const float SHORTEST_HORN = 0.05f; /* of the body's size: a weapon is not seen to pass through a shorter piece */
static const float BULGE = 0.04f, SLIGHTEST_BULGE = 0.011f; /* the same: a ball's radius, and skin that needs one */
enum { MOST_BULGES = 8 };                                   /* in a patch */
static const float GRAVITY = 9.81f;

/* The bone whose flesh a helper, a jaw, a tongue or a soft mass moves. */
static uint32_t flesh_bone(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    if (each->kind == BONE_HELPER)
        return each->swing_share > 0 ? each->helps : each->parent;
    return each->kind == BONE_JAW || each->kind == BONE_TONGUE || each->kind == BONE_FLESH
               ? flesh_bone(of, each->parent)
               : b;
}

static patch classify(const body *of, uint32_t b, vec3 point)
{
    const bone *each = &of->bones[b];
    for (uint32_t h = 0; h < of->head_count; h++)
        if (of->heads[h].bone == b && of->bones[each->parent].kind == BONE_NECK)
            return (patch){PATCH_HEAD, h, b};
    /* Past its first bone, a neck is lifted by bending it and not by the trunk. */
    for (uint32_t h = 0; each->kind == BONE_NECK && of->bones[each->parent].kind == BONE_NECK && h < of->head_count;
         h++)
        if (skeleton_descends(of, of->heads[h].bone, b))
            return (patch){PATCH_HEAD, h, b};
    if (each->limb == NONE || each->kind == BONE_GIRDLE)
        return (patch){PATCH_TRUNK, NONE, b};
    const limb *in = &of->limbs[each->limb];
    float along = segment_share(each->start, each->end, point);
    if (b == in->first && along < 0.4f && !limb_is_extra(in))
        return (patch){PATCH_TRUNK, NONE, b};
    if (in->role != SINEW_LEG)
        return (patch){PATCH_LIMB, each->limb, b};
    return (patch){b >= in->end || (b + 1 == in->end && along > 0.6f) ? PATCH_FOOT : PATCH_LEG, each->limb, b};
}

/* Skin across a joint is surely moved only by the bone before that joint. */
static uint32_t surest_mover(const body *of, const weights *bound)
{
    uint32_t best = NONE;
    for (uint32_t k = 0; k < 4 && (!k || bound->shares[k] > FIRM_HOLD); k++) {
        const bone *each = &of->bones[bound->bones[k]];
        best = lesser_count(best, each->kind != BONE_HELPER ? bound->bones[k]
                                  : each->swing_share == 1  ? each->helps
                                                            : each->parent);
    }
    return best;
}

/* Gives its place in the list. */
static uint32_t add_mover(context *ctx, cluster *to, uint32_t b)
{
    uint32_t i = 0;
    while (i < to->movers.count && to->movers.items[i] != b)
        i++;
    if (i == to->movers.count)
        *PUSH(ctx, to->movers) = b;
    return i;
}

static void add_to_patch(context *ctx, character *to, uint32_t (*known)[PATCH_KINDS], uint32_t v, patch kind)
{
    const weights *bound = &to->bound[v];
    if (!known[kind.bone][kind.kind]) {
        *PUSH(ctx, to->patches) = kind;
        known[kind.bone][kind.kind] = to->patches.count;
    }
    patch *own = &to->patches.items[known[kind.bone][kind.kind] - 1];
    *PUSH(ctx, own->whole.vertices) = v;
    for (uint32_t k = 0; k < 4 && bound->shares[k] > 0; k++)
        (void)add_mover(ctx, &own->whole, bound->bones[k]);
}

static void add_vertex(context *ctx, character *to, uint32_t (*known)[PATCH_KINDS], uint32_t v)
{
    const weights *bound = &to->bound[v];
    patch kind = classify(to->body, flesh_bone(to->body, bound->bones[0]), to->points[v]);
    /* Only its limb can lift a membrane, even where the trunk leads it. */
    for (uint32_t k = 1;
         to->of.skin->marks[v].zone == ZONE_MEMBRANE && kind.kind == PATCH_TRUNK && k < 4 && bound->shares[k] > 0.1f;
         k++)
        kind = classify(to->body, bound->bones[k], to->points[v]);
    add_to_patch(ctx, to, known, v, kind);
    /* The root of a tail is lifted by the trunk first, and then by the tail. */
    uint32_t mover = surest_mover(to->body, bound);
    if (kind.kind == PATCH_LIMB && to->body->bones[mover].kind == BONE_SPINE &&
        to->of.skin->marks[v].zone != ZONE_MEMBRANE)
        add_to_patch(ctx, to, known, v, (patch){PATCH_TRUNK, NONE, mover});
}

static void enclose(const vec3 *positions, cluster *of)
{
    bounds box = NO_BOUNDS;
    for (uint32_t i = 0; i < of->vertices.count; i++)
        box = bounds_with(box, positions[of->vertices.items[i]]);
    of->centre = bounds_middle(box);
    for (uint32_t i = 0; i < of->vertices.count; i++)
        of->radius = greater(of->radius, v3_distance(of->centre, positions[of->vertices.items[i]]));
}

static size_t row_length_of(const cluster *some)
{
    return ((size_t)some->vertices.count + LANES - 1) / LANES * LANES;
}

static void lay_out(context *ctx, const character *who, cluster *of)
{
    size_t count = of->vertices.count, row_length = row_length_of(of);
    for (size_t i = 0; i < 4 * count; i++)
        if (who->bound[of->vertices.items[i / 4]].shares[i % 4] > 0)
            (void)add_mover(ctx, of, who->bound[of->vertices.items[i / 4]].bones[i % 4]);
    float *laid = NEW(ctx, float, (3 + of->movers.count) * row_length);
    for (size_t i = 0; i < row_length; i++) {
        uint32_t v = of->vertices.items[i < count ? i : 0];
        for (uint32_t k = 0; k < 3; k++)
            laid[k * row_length + i] = v3_at(who->points[v], k);
        for (uint32_t k = 0; k < 4 && who->bound[v].shares[k] > 0; k++)
            laid[(3 + add_mover(ctx, of, who->bound[v].bones[k])) * row_length + i] = who->bound[v].shares[k];
    }
    of->rows = laid;
}

static void divide_patch(context *ctx, const character *who, patch *of)
{
    const vec3 *positions = who->points;
    cluster octants[8] = {0};
    enclose(positions, &of->whole);
    for (uint32_t i = 0; i < of->whole.vertices.count; i++) {
        uint32_t v = of->whole.vertices.items[i];
        vec3 from = v3_sub(positions[v], of->whole.centre);
        uint32_t which =
            of->whole.vertices.count < SMALL_PATCH ? 0 : (from.x > 0) + 2U * (from.y > 0) + 4U * (from.z > 0);
        *PUSH(ctx, octants[which].vertices) = v;
    }
    for (uint32_t i = 0; i < COUNT_OF(octants); i++) {
        if (!octants[i].vertices.count)
            continue;
        enclose(positions, &octants[i]);
        lay_out(ctx, who, &octants[i]);
        *PUSH(ctx, of->parts) = octants[i];
    }
}

/* `box` holds the skin that the bone leads, in its own frame. */
static solid solid_in_box(const bone *of, bounds box)
{
    vec3 half = v3_scale(bounds_size(box), 0.5f), centre = affine_point(&of->frame, bounds_middle(box));
    if (v3_least(half) <= 0 && of->kind != BONE_SPINE && of->kind != BONE_SEGMENT && of->kind != BONE_HEAD)
        return (solid){.axes = NO_TURN};
    if (v3_least(half) <= 0) {
        half = v3(of->radius.x, bone_length(of) / 2, of->radius.y);
        centre = v3_mix(of->start, of->end, 0.5f);
    }
    /* An ear or a horn of flesh should not swell a whole head. */
    if (of->kind == BONE_HEAD)
        half = v3(lesser(half.x, 1.7f * of->radius.x), half.y, lesser(half.z, 1.7f * of->radius.y));
    float mass = half.x * half.z *
                 (of->kind == BONE_HEAD ? 0.7f * half.y
                                        : 0.8f * lesser(half.y, greater(bone_length(of), lesser(half.x, half.z))));
    /* Bones in a row overlap, so that there are no grooves between them. */
    float girth = lesser(half.x, half.z);
    half.y = of->kind == BONE_SPINE     ? greater(half.y, girth)
             : of->kind == BONE_SEGMENT ? half.y + 0.5f * girth
                                        : half.y;
    return (solid){centre, quat_from_axes(v3_cross(of->frame.y, of->frame.z), of->frame.y, of->frame.z), half, mass};
}

static void measure_patches(context *ctx, character *to)
{
    const vec3 *positions = to->points;
    bounds *local = TEMP(ctx, bounds, to->body->bone_count);
    for (uint32_t b = 0; b < to->body->bone_count; b++)
        local[b] = NO_BOUNDS;
    for (uint32_t p = 0; p < to->patches.count; p++) {
        patch *each = &to->patches.items[p];
        for (uint32_t i = 0; each->kind != PATCH_GEAR && i < each->whole.vertices.count; i++) {
            uint32_t v = each->whole.vertices.items[i];
            if (v < to->of.skin->mesh.vertex_count && to->of.skin->marks[v].zone != ZONE_MEMBRANE &&
                flesh_bone(to->body, to->bound[v].bones[0]) == each->bone)
                local[each->bone] =
                    bounds_with(local[each->bone], affine_local(&to->body->bones[each->bone].frame, positions[v]));
        }
        divide_patch(ctx, to, each);
    }
    solid *solids = NEW(ctx, solid, to->body->bone_count);
    rigid bound[MOST_BONES];
    for (uint32_t b = HIPS_BONE; b < to->body->bone_count; b++) {
        uint32_t l = to->body->bones[b].limb;
        solids[b] = solid_in_box(&to->body->bones[b], local[b]);
        if (to->of.skin->is_own && l != NONE && limb_has_mode(&to->body->limbs[l], "pinch"))
            solids[b].half = v3_scale(solids[b].half, CLAW_CORE);
    }
    pose_place(to->body, &to->body->bind, bound);
    clearance_pair *pairs = NEW(ctx, clearance_pair, clearance_list(to->body, solids, bound, NULL));
    to->flesh = (clearance){solids, pairs, clearance_list(to->body, solids, bound, pairs)};
}

static uint32_t count_torso(const character *who)
{
    const body *of = who->body;
    uint32_t last_seat = HIPS_BONE, count = 0;
    for (const limb *leg = of->limbs; leg < of->limbs + of->limb_count; leg++)
        if (leg->role == SINEW_LEG)
            last_seat = greater_count(last_seat, of->bones[leg->girdle != NONE ? leg->girdle : leg->first].parent);
    for (uint32_t i = 0; who->leg_count > 2 && i < who->spine.count; i++)
        count += who->spine.items[i] > last_seat && (count || of->bones[who->spine.items[i]].frame.y.y > 0.6f);
    return count;
}

static weights weights_near(const character *who, vec3 point)
{
    const skin *on = who->of.skin;
    uint32_t nearest = 0;
    float least = FAR;
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        vec3 apart = v3_sub(on->mesh.positions[v], point);
        nearest = v3_dot(apart, apart) < least ? v : nearest;
        least = lesser(least, v3_dot(apart, apart));
    }
    return who->bound[nearest];
}

/* A piece that rides the skin has yet to be seated, and is given room for that. */
static void add_claw(context *ctx, character *to, const piece_anchor *each)
{
    const body *on = to->body;
    weights riding = each->bone != NONE ? weights_of_bone(each->bone) : weights_near(to, each->base);
    uint32_t b = flesh_bone(on, riding.bones[0]);
    if (!character_lifts(on, b) && riding.shares[1] > FIRM_HOLD)
        b = flesh_bone(on, riding.bones[1]);
    if (each->is_eye || !character_lifts(on, b))
        return;
    const limb *own = &on->limbs[on->bones[b].limb];
    bool on_foot = own->role == SINEW_LEG && b >= own->end;
    if (on_foot && each->bone == NONE)
        return;
    float room = on_foot ? 0 : each->bone == NONE ? RIDING_ROOM * v3_distance(each->base, each->tip) : each->radius / 2;
    bool is_blade = !on_foot && each->radius > BLADE * on->size;
    *PUSH(ctx, to->claws) =
        (claw_tip){b,
                   each->tip,
                   room,
                   riding,
                   1U + !on_foot + is_blade,
                   v3_distance(each->base, each->belly) + v3_distance(each->belly, each->tip) + each->radius};
    *PUSH(ctx, to->claws) = (claw_tip){b, v3_mix(each->base, each->tip, on_foot ? 0.2f : 0.3f), each->radius, riding};
    if (!on_foot)
        *PUSH(ctx, to->claws) = (claw_tip){b, each->belly, each->radius, riding};
    if (is_blade)
        *PUSH(ctx, to->claws) = (claw_tip){b, v3_mix(each->belly, each->tip, 0.5f), each->radius, riding};
}

/* No skin keeps such an eye off the floor, over which it would be seen to slide. */
static bool turns_lidless_eyes(const body *of)
{
    bool turns = false, shuts = false;
    for (const face_rule *each = of->face_rules; each < skeleton_face_end(of); each++) {
        turns |= each->value == FACE_LOOK_LEFT;
        shuts |= each->value == FACE_SHUT;
    }
    return turns && !shuts;
}

/* Points round each eye meet the floor for its lids, which are made later. Gives the new number of points. */
static uint32_t add_lids(context *ctx, character *to, uint32_t (*known)[PATCH_KINDS], uint32_t count)
{
    enum { WAYS = 27 };               /* the points of a cube of three a side */
    static const float REACH = 1.24f; /* eye radii: the lids' 1.11, and enough that they do not bulge between points */
    const skin *on = to->of.skin;
    uint32_t most = count;
    for (const piece_anchor *each = on->anchors.items; each < LIST_END(on->anchors); each++)
        most += each->is_eye ? WAYS : 0;
    vec3 *points = WIDEN(ctx, vec3, to->points, count, most);
    weights *bound = WIDEN(ctx, weights, to->bound, count, most);
    to->points = points;
    to->bound = bound;
    for (const piece_anchor *each = on->anchors.items; each < LIST_END(on->anchors); each++) {
        if (!each->is_eye)
            continue;
        weights riding = weights_near(to, each->base);
        for (int i = 0; i < WAYS; i++, count++) {
            const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
            points[count] =
                v3_step(each->base, v3_unit_or(v3((float)x, (float)y, (float)z), AXIS_Z), REACH * each->radius);
            bound[count] = riding;
            add_to_patch(ctx, to, known, count, classify(to->body, flesh_bone(to->body, riding.bones[0]), each->base));
        }
    }
    return count;
}

/* Gear meets the floor as the skin of its bone does, but never bears the body or holds a foot still. */
static void add_gear(context *ctx, character *to, uint32_t (*known)[PATCH_KINDS], uint32_t first)
{
    const overlays *looks = &to->gear.looks;
    uint32_t count = first;
    for (const overlay *each = looks->meshes.items; each < LIST_END(looks->meshes); each++)
        count += each->surface.mesh.vertex_count;
    vec3 *points = WIDEN(ctx, vec3, to->points, first, count);
    weights *bound = WIDEN(ctx, weights, to->bound, first, count);
    to->points = points;
    to->bound = bound;
    for (const overlay *each = looks->meshes.items; each < LIST_END(looks->meshes); each++) {
        for (uint32_t v = 0; v < each->surface.mesh.vertex_count; v++, first++) {
            points[first] = each->surface.mesh.positions[v];
            bound[first] = each->surface.weights[v];
            uint32_t b = flesh_bone(to->body, bound[first].bones[0]);
            add_to_patch(ctx, to, known, first, (patch){PATCH_GEAR, to->body->bones[b].limb, b});
        }
    }
}

/* Half by half, as it may curve. */
static void add_horn(context *ctx, character *to, const piece_anchor *each)
{
    if (each->is_eye || v3_distance(each->base, each->tip) < SHORTEST_HORN * to->body->size)
        return;
    uint32_t b = flesh_bone(to->body, each->bone != NONE ? each->bone : weights_near(to, each->base).bones[0]);
    const vec3 points[] = {each->base, each->belly, each->tip};
    for (uint32_t i = 0; i < 2 && to->body->bones[b].limb == NONE; i++) {
        vec3 span = v3_sub(points[i + 1], points[i]);
        float radius = greater(each->radius / (float)(i + 1), TOUCH * to->body->size);
        *PUSH(ctx, to->bulges) = (bulge){b,
                                         {v3_step(points[i], span, 0.5f), quat_between(AXIS_Y, v3_unit(span)),
                                          v3(radius, v3_length(span) / 2 + radius, radius)}};
    }
}

/* Puts a ball under whatever skin stands furthest out of the patch's solid, and again, for a snout or a paunch. */
static void add_bulges(context *ctx, character *to, const patch *of, const rigid *bound)
{
    const solid *flesh = &to->flesh.solids[of->bone];
    const placed_solid placed = clearance_place(to->body, bound, flesh, of->bone);
    const uint32_t first = to->bulges.count;
    const float radius = lesser(v3_least(flesh->half), BULGE * to->body->size);
    while (to->bulges.count < first + MOST_BULGES) {
        float furthest = SLIGHTEST_BULGE * to->body->size;
        vec3 centre = v3(FAR, 0, 0), way = AXIS_Y;
        for (const uint32_t *v = of->whole.vertices.items; v < LIST_END(of->whole.vertices); v++) {
            float out = -clearance_point_depth(&placed, to->points[*v], to->body->size, &way);
            for (uint32_t i = first; i < to->bulges.count; i++)
                out = lesser(out, v3_distance(to->points[*v], to->bulges.items[i].flesh.centre) - radius);
            if (out > furthest && *v < to->of.skin->closed_vertices) {
                furthest = out;
                centre = v3_step(to->points[*v], way, -radius);
            }
        }
        if (centre.x == FAR)
            return;
        *PUSH(ctx, to->bulges) = (bulge){of->bone, {centre, NO_TURN, v3(radius, radius, radius)}};
    }
}

static void find_bulges(context *ctx, character *to)
{
    rigid bound[MOST_BONES];
    pose_place(to->body, &to->body->bind, bound);
    for (uint32_t i = 0; i < to->of.skin->anchors.count; i++)
        add_horn(ctx, to, &to->of.skin->anchors.items[i]);
    for (const patch *each = to->patches.items; each < LIST_END(to->patches); each++)
        if (each->kind != PATCH_GEAR && v3_least(to->flesh.solids[each->bone].half) > SLIGHTEST_BULGE * to->body->size)
            add_bulges(ctx, to, each, bound);
}

character character_study(context *ctx, const motion_subject *of)
{
    const body *on = of->body;
    character made = {*of, on, .points = of->skin->mesh.positions, of->weights};
    if (of->gear)
        made.gear = *of->gear;
    uint32_t(*known)[PATCH_KINDS] = arena_take(ctx, &ctx->scratch, on->bone_count, sizeof *known);
    for (uint32_t v = 0; v < of->skin->mesh.vertex_count; v++)
        if (of->skin->marks[v].zone <= ZONE_LIP || of->skin->marks[v].zone == ZONE_MEMBRANE)
            add_vertex(ctx, &made, known, v);
    for (const piece_anchor *each = of->skin->anchors.items; each < LIST_END(of->skin->anchors); each++)
        add_claw(ctx, &made, each);
    uint32_t points = of->skin->mesh.vertex_count;
    if (of->bare_lids || turns_lidless_eyes(on))
        points = add_lids(ctx, &made, known, points);
    if (made.gear.looks.meshes.count)
        add_gear(ctx, &made, known, points);
    measure_patches(ctx, &made);
    if (made.gear.held.count)
        find_bulges(ctx, &made);
    for (uint32_t b = HIPS_BONE + 1; b < on->bone_count; b++)
        if (on->bones[b].kind == BONE_SPINE)
            *PUSH(ctx, made.spine) = b;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        made.leg_count += on->limbs[l].role == SINEW_LEG;
        made.leg_length += on->limbs[l].role == SINEW_LEG ? on->limbs[l].length : 0;
    }
    made.leg_length = made.leg_count ? made.leg_length / (float)made.leg_count : 0.45f * on->size;
    made.hip_height = made.leg_count
                          ? clamp(on->bones[HIPS_BONE].start.y, 0.3f * made.leg_length, 1.3f * made.leg_length)
                          : made.leg_length;
    made.torso = count_torso(&made);
    /* As a pendulum's, a body's times go with the square root of its size. */
    made.pace = clamp(sqrtf(made.leg_length * on->metres / PERSONS_LEG), QUICKEST, SLOWEST);
    made.gravity = GRAVITY * made.leg_length / (PERSONS_LEG * square(made.pace));
    return made;
}

static inline float height_under(const affine *m, vec3 p)
{
    return m->x.y * p.x + m->y.y * p.y + m->z.y * p.z + m->origin.y;
}

/* A vertex is a blend of where its bones put it, so none in the cluster is lower than this. */
static inline float floor_of(const cluster *some, const affine *matrices)
{
    float least = FAR;
    for (uint32_t i = 0; i < some->movers.count; i++)
        least = lesser(least, height_under(&matrices[some->movers.items[i]], some->centre));
    return least - some->radius;
}

static void search_cluster(const cluster *some, const affine *matrices, uint32_t leader, low_point *lowest)
{
    size_t row_length = row_length_of(some);
    const float *x = some->rows, *y = x + row_length, *z = y + row_length;
    for (size_t i = 0; i < row_length; i += LANES) {
        lanes heights = {0};
        for (size_t k = 0; k < some->movers.count; k++) {
            const affine *m = &matrices[some->movers.items[k]];
            heights +=
                lanes_load(z + (k + 1) * row_length + i) *
                (m->x.y * lanes_load(x + i) + m->y.y * lanes_load(y + i) + m->z.y * lanes_load(z + i) + m->origin.y);
        }
        for (uint32_t lower = lanes_bits(heights < lowest->height); lower; lower &= lower - 1) {
            size_t at = i + (size_t)__builtin_ctz(lower);
            if (heights[at - i] < lowest->height)
                *lowest = (low_point){heights[at - i], some->vertices.items[at], leader};
        }
    }
}

low_point character_lowest(const character *who, const affine *matrices, uint32_t kinds, uint32_t owner)
{
    return character_lowest_of(who, matrices, kinds, owner, 0, NONE);
}

low_point character_lowest_of(const character *who, const affine *matrices, uint32_t kinds, uint32_t owner,
                              uint32_t first, uint32_t last)
{
    low_point lowest = NO_LOW_POINT;
    for (uint32_t p = 0; p < who->patches.count; p++) {
        const patch *each = &who->patches.items[p];
        if (!(kinds >> each->kind & 1) || (owner != NONE && each->owner != owner) || each->bone < first ||
            each->bone > last)
            continue;
        if (floor_of(&each->whole, matrices) >= lowest.height)
            continue;
        for (const cluster *some = each->parts.items; some < LIST_END(each->parts); some++)
            if (each->parts.count == 1 || floor_of(some, matrices) < lowest.height)
                search_cluster(some, matrices, each->bone, &lowest);
    }
    return lowest;
}

void character_visit_low(const character *who, const affine *matrices, float height,
                         void (*each)(void *data, const claw_tip *point), void *data)
{
    for (const patch *own = who->patches.items; own < LIST_END(who->patches); own++) {
        for (const cluster *some = own->parts.items; some < LIST_END(own->parts); some++) {
            low_point lowest = {height, NONE, NONE};
            if (floor_of(some, matrices) < height)
                search_cluster(some, matrices, own->bone, &lowest);
            for (uint32_t i = 0; lowest.vertex != NONE && i < some->vertices.count; i++) {
                uint32_t v = some->vertices.items[i];
                if (character_point(who, matrices, v).y < height)
                    each(data, &(claw_tip){who->bound[v].bones[0], who->points[v], 0, who->bound[v]});
            }
        }
    }
    for (const claw_tip *claw = who->claws.items; claw < LIST_END(who->claws); claw++)
        if (skin_point(matrices, &claw->riding, claw->point).y - claw->radius < height)
            each(data, claw);
}

bool character_lifts(const body *of, uint32_t b)
{
    return of->bones[b].limb != NONE && !text_starts_with(of->bones[of->limbs[of->bones[b].limb].first].name, "Tail");
}

float character_trunk_level(const character *who, const floor_levels *levels, uint32_t b)
{
    return greater(levels->skin[HIPS_BONE],
                   character_lifts(who->body, b) ? lesser(levels->skin[b], levels->roots) : -FAR);
}

float character_touch(const character *who, const affine *matrices, const floor_levels *levels, float margin,
                      void (*each)(void *data, uint32_t b, vec3 point, float depth), void *data)
{
    float deepest = 0;
    for (const patch *own = who->patches.items; own < LIST_END(who->patches); own++) {
        float level =
            own->kind == PATCH_TRUNK ? character_trunk_level(who, levels, own->bone) : levels->skin[own->bone];
        if (level == -FAR || floor_of(&own->whole, matrices) >= level + margin)
            continue;
        for (const cluster *some = own->parts.items; some < LIST_END(own->parts); some++) {
            low_point lowest = {level + margin, NONE, NONE};
            if (floor_of(some, matrices) < level + margin)
                search_cluster(some, matrices, own->bone, &lowest);
            if (lowest.vertex != NONE)
                each(data,
                     greater_count(surest_mover(who->body, &who->bound[lowest.vertex]),
                                   own->kind == PATCH_LIMB ? who->body->limbs[own->owner].first : 0),
                     character_point(who, matrices, lowest.vertex), level - lowest.height);
            deepest = greater(deepest, level - lowest.height);
        }
    }
    for (const claw_tip *claw = who->claws.items; claw < LIST_END(who->claws); claw++) {
        float height = 0;
        for (uint32_t k = 0; k < 4 && claw->riding.shares[k] > 0; k++)
            height += claw->riding.shares[k] * height_under(&matrices[claw->riding.bones[k]], claw->point);
        if (height - claw->radius >= levels->claws[claw->bone] + margin) {
            /* The rest of the piece is no nearer to the floor than its length. */
            claw += height - claw->span >= levels->claws[claw->bone] + margin ? claw->more : 0;
            continue;
        }
        vec3 point = skin_point(matrices, &claw->riding, claw->point);
        point.y -= claw->radius;
        each(data, claw->bone, point, levels->claws[claw->bone] - point.y);
        deepest = greater(deepest, levels->claws[claw->bone] - point.y);
    }
    return deepest;
}

void character_skin(const character *who, pose *in, rigid *placed, affine *matrices)
{
    pose_turn_helpers(who->body, in, NONE);
    for (uint32_t b = HIPS_BONE; b < who->body->bone_count; b++)
        if (who->body->bones[b].kind == BONE_HELPER)
            placed[b] = rigid_mul(placed[who->body->bones[b].parent], pose_joint(in, b));
    skin_matrices(who->body, placed, NONE, matrices);
}

uint32_t frame_within(const take *of, int frame)
{
    int steps = (int)of->frame_count - 1;
    if (of->loop)
        return (uint32_t)((frame % steps + steps) % steps);
    return (uint32_t)(frame < 0 ? 0 : frame > steps ? steps : frame);
}

quat turn_back(const take *of, const quat *turns, uint32_t frame, float late)
{
    int whole = (int)floorf(late);
    return quat_slerp(turns[frame_within(of, (int)frame - whole)], turns[frame_within(of, (int)frame - whole - 1)],
                      late - (float)whole);
}

void smooth_over_frames(context *ctx, const take *of, vec3 *values, uint32_t rounds)
{
    scratch_mark mark = scratch_begin(ctx);
    vec3 *before = TEMP(ctx, vec3, of->frame_count);
    for (uint32_t round = 0; round < rounds; round++) {
        context_heed_cancel(ctx);
        memcpy(before, values, of->frame_count * sizeof *values);
        for (int f = !of->loop; f < (int)of->frame_count - !of->loop; f++)
            values[f] = v3_mix(before[frame_within(of, f)],
                               v3_mix(before[frame_within(of, f - 1)], before[frame_within(of, f + 1)], 0.5f), 0.5f);
    }
    scratch_rewind(ctx, mark);
}

quat turn_lessen(quat turn, float share, vec3 *last)
{
    vec3 whole = quat_to_vector(turn);
    *last = v3_distance(whole, *last) > PI ? v3_step(whole, v3_unit(whole), -2 * PI) : whole;
    return share != 1 ? quat_from_vector(v3_scale(*last, share)) : turn;
}
