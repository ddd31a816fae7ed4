/* Finds the waist, the shoulders and the other places on any body. */
#include "base/text.h"
#include "compile/model/fur_measures.h"
#include "compile/wear/parts.h"

static const float UPRIGHT = 0.7f;        /* the least rise of a bone that a belt can sit round and cloth hang from */
static const float LARGEST_UNIT = 0.1f;   /* of the body's size, so that a ball of a body gets no giant's belt */
static const float LEGLESS_DEPTH = 0.03f; /* the same, for its thickness */
static const float FLESH = 1.12f;         /* of a bone's radius, with its muscles */
static const float BAND_ROOM = 0.35f, FACE_REACH = 1.4f; /* radii along the trunk, and girths out from it */
enum { MOST_SLIDES = 16 };
/* Shares of their bones: */
static const float HIP_LINE = 0.62f, TORSO_WAIST = 0.95f, SHOULDER_JOINT = 0.06f, CUFF = 0.62f, STRAP_ON_GIRDLE = 0.56f;
static const float STRAP_ON_WAIST = 1.25f; /* over a belt */
/* Shares of a level spine: */
static const float GIRTH = 0.42f, BEHIND_FORELEGS = 0.62f;

typedef struct seeker {
    const plan *plan;
    const body *body;
    const worn_spec *worn;
    wear_seats found;
} seeker;

static uint32_t last_of_spine(const body *of)
{
    uint32_t last = NONE;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        last = of->bones[b].kind == BONE_SPINE ? b : last;
    return last;
}

/* The lowest bone of the torso, which may rise from a level body; or NONE. */
static uint32_t first_upright(const body *of)
{
    uint32_t first = NONE, arms = 0;
    for (uint32_t b = last_of_spine(of); b != NONE && b != ROOT_BONE; b = of->bones[b].parent)
        first = of->bones[b].frame.y.y > UPRIGHT ? b : first;
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        arms += each->role == SINEW_ARM && !limb_has_mode(each, "flight");
    return first == HIPS_BONE || arms ? first : NONE;
}

bool wear_trunk_is_upright(const body *of)
{
    return first_upright(of) != NONE;
}

/* A body with no legs lies on what it wears, and its skin must still be seen to touch the floor. */
static float depth_for(const body *of, float radius)
{
    return lesser(radius, (skeleton_bears_leg(of, HIPS_BONE) ? LARGEST_UNIT : LEGLESS_DEPTH) * of->size);
}

static wear_seat seat_on(const body *of, uint32_t b, float along)
{
    const bone *own = &of->bones[b];
    float within = clamp(along, 0, 1);
    wear_seat made = {b, own->frame, .length = bone_length(own),
                      .girth = {FLESH * mix(own->radius.x, own->end_radius.x, within),
                                FLESH * mix(own->radius.y, own->end_radius.y, within)}};
    made.frame.origin = v3_mix(own->start, own->end, along);
    made.radius = lesser((made.girth.x + made.girth.y) / 2, LARGEST_UNIT * of->size);
    made.depth = depth_for(of, made.radius);
    return made;
}

static void add_seat(seeker *in, uint32_t b, float along)
{
    if (in->found.count < MOST_SEATS)
        in->found.items[in->found.count++] =
            seat_on(in->body, b, origin_has(&in->worn->from, "along") ? in->worn->along : along);
}

static bool takes_side(const seeker *in, float side)
{
    return side == 0 ||
           sides_include(origin_has(&in->worn->from, "side") ? in->worn->side : in->worn->source->side, side);
}

static void add_on_spine(seeker *in, float share)
{
    const body *of = in->body;
    float left = 0;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        left += of->bones[b].kind == BONE_SPINE ? share * bone_length(&of->bones[b]) : 0;
    for (uint32_t b = HIPS_BONE; b < of->bone_count && left >= 0; b++) {
        float length = of->bones[b].kind == BONE_SPINE ? bone_length(&of->bones[b]) : 0;
        if (left < length)
            add_seat(in, b, left / length);
        left -= length;
    }
}

static bool passes_over(const wear_seat *seat, vec3 point, float room)
{
    vec3 at = affine_local(&seat->frame, point);
    return fabsf(at.y) < room + BAND_ROOM * seat->radius &&
           square(at.x / seat->girth.x) + square(at.z / seat->girth.y) < square(FACE_REACH);
}

bool wear_crosses_face(const plan *in, const wear_seat *seat)
{
    bool crosses = false;
    if (in->body.bones[seat->bone].kind != BONE_SPINE)
        return false;
    for (const eye_plan *eye = in->eyes.items; eye < LIST_END(in->eyes); eye++)
        crosses |= passes_over(seat, in->pieces.items[eye->piece].base, in->pieces.items[eye->piece].width);
    for (const mouth_plan *mouth = in->mouths.items; mouth < LIST_END(in->mouths); mouth++)
        crosses |= v3_most(mouth->face) > 0 && passes_over(seat, mouth->frame.origin, mouth_unit(mouth) / 2);
    return crosses;
}

static void find_waist(seeker *in)
{
    uint32_t b = first_upright(in->body);
    if (b == NONE)
        add_on_spine(in, GIRTH);
    else
        add_seat(in, b, b == HIPS_BONE ? HIP_LINE : TORSO_WAIST);
    /* Where the face is in the trunk, the waist is under it. */
    wear_seat *made = in->found.items;
    for (uint32_t n = 0; in->found.count && n < MOST_SLIDES && wear_crosses_face(in->plan, made); n++)
        made->frame.origin = v3_step(made->frame.origin, made->frame.y, -made->radius / 4);
}

static void find_chest(seeker *in)
{
    if (wear_trunk_is_upright(in->body) && last_of_spine(in->body) != first_upright(in->body))
        add_seat(in, last_of_spine(in->body), 0);
    else
        add_on_spine(in, BEHIND_FORELEGS);
}

/* The root of the neck, or else the front of the trunk. */
static void find_collar(seeker *in)
{
    uint32_t last = last_of_spine(in->body), b = last;
    while (b < in->body->bone_count && in->body->bones[b].kind != BONE_NECK)
        b++;
    if (b < in->body->bone_count)
        add_seat(in, b, 0.45f);
    else if (last != NONE)
        add_seat(in, last, 0.6f);
}

/* The stretch from the chest to the collar. */
static void find_withers(seeker *in)
{
    find_chest(in);
    find_collar(in);
    if (in->found.count < 2)
        return;
    wear_seat *made = in->found.items;
    const wear_seat *collar = made + 1;
    vec3 from = made->frame.origin, to = v3_step(collar->frame.origin, collar->frame.z, -collar->girth.y);
    to = v3_step(to, made->frame.z, made->girth.y);
    made->length = v3_distance(from, to);
    made->frame.origin = v3_mix(from, to, 0.5f);
    made->frame.y = v3_unit(v3_sub(to, from));
    made->frame.z = v3_unit(v3_across(made->frame.z, made->frame.y));
    in->found.count = 1;
}

/* The first arm that is no wing, or else the foremost leg. */
static const limb *limb_for(const body *of, float side, bool arms)
{
    const limb *best = NULL;
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
        if (each->side != side)
            continue;
        if (arms && each->role == SINEW_ARM && !limb_has_mode(each, "flight") && !limb_has_mode(each, "swim"))
            return each;
        if (each->role == SINEW_LEG && (!best || of->bones[each->first].start.z > of->bones[best->first].start.z))
            best = each;
    }
    return best;
}

static void add_on_limbs(seeker *in, bool arms, bool at_root)
{
    for (uint32_t i = 0; i < 2; i++) {
        const limb *own = limb_for(in->body, i ? -1.0f : 1.0f, arms);
        /* A haunch is no shoulder. */
        bool haunch = own && own->role == SINEW_LEG && in->body->bones[limb_root(own)].parent == HIPS_BONE;
        if (own && takes_side(in, own->side) && !(at_root && haunch))
            add_seat(in, own->first + (!at_root && own->segment_count > 1), at_root ? SHOULDER_JOINT : CUFF);
    }
}

static void find_shoulders(seeker *in)
{
    add_on_limbs(in, true, true);
}

static void find_forearms(seeker *in)
{
    add_on_limbs(in, true, false);
}

static void find_shins(seeker *in)
{
    add_on_limbs(in, false, false);
}

static void add_head(seeker *in, uint32_t b)
{
    const shape *skull = plan_skull(in->plan, b);
    affine frame = in->body->bones[b].frame;
    frame.origin = skull->frame.origin;
    float radius = v3_dot(skull->radii, v3(1, 1, 1)) / 3;
    /* A head that is a file of its own leaves the body only a bone. */
    if (skull->bone == b && in->found.count < MOST_SEATS)
        in->found.items[in->found.count++] = (wear_seat){
            b, frame, radius, depth_for(in->body, radius), 2 * skull->radii.y, {skull->radii.x, skull->radii.z}};
}

static void find_heads(seeker *in)
{
    for (uint32_t h = 0; h < in->body->head_count; h++)
        add_head(in, in->body->heads[h].bone);
}

/* From one shoulder to the other side of the waist. */
static void add_diagonal(seeker *in, float side)
{
    const body *of = in->body;
    uint32_t lowest = first_upright(of);
    const wear_seat waist = seat_on(of, lowest, STRAP_ON_WAIST), top = seat_on(of, last_of_spine(of), 1);
    const limb *arm = limb_for(of, side, true);
    vec3 high = v3_step(top.frame.origin, AXIS_X, 0.8f * side * top.girth.x),
         low = v3_step(waist.frame.origin, AXIS_X, -side * waist.girth.x);
    if (arm && arm->girdle != NONE && arm->role == SINEW_ARM) {
        const bone *girdle = &of->bones[arm->girdle];
        high = v3_step(v3_mix(girdle->start, girdle->end, STRAP_ON_GIRDLE), AXIS_Y, 1.6f * bone_girth(girdle));
    }
    wear_seat made = waist;
    vec3 up = v3_unit(v3_sub(high, low)), front = v3_unit(v3_across(waist.frame.z, up));
    made.frame = (affine){up, v3_cross(front, up), front, v3_mix(low, high, 0.5f)};
    made.girth.x = v3_distance(low, high) / 2;
    made.slanting = true;
    made.layer = in->found.count;
    in->found.items[in->found.count++] = made;
}

static void find_torso(seeker *in)
{
    if (!wear_trunk_is_upright(in->body)) {
        find_chest(in);
        return;
    }
    for (uint32_t i = 0; i < 2; i++)
        if (takes_side(in, i ? -1.0f : 1.0f))
            add_diagonal(in, i ? -1.0f : 1.0f);
}

static const struct {
    const char *name, *lack;
    void (*find)(seeker *in);
} places[] = {{"waist", "trunk", find_waist},
              {"chest", "trunk", find_chest},
              {"torso", "trunk", find_torso},
              {"collar", "trunk", find_collar},
              {"withers", "trunk", find_withers},
              {"shoulder", "arm or foreleg there", find_shoulders},
              {"forearm", "arm or leg there", find_forearms},
              {"shin", "leg there", find_shins},
              {"head", "head of its own", find_heads}};

static bool bears_skin(const bone *of)
{
    return of->kind >= BONE_SPINE && of->kind <= BONE_DIGIT && of->kind != BONE_TONGUE;
}

static void find_bones(context *ctx, seeker *in, const char *name, place at)
{
    const body *of = in->body;
    names known = {0};
    bool named = false;
    for (uint32_t i = 0; i < COUNT_OF(places); i++)
        *PUSH(ctx, known) = places[i].name;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const bone *each = &of->bones[b];
        float side = each->limb == NONE ? 0 : of->limbs[each->limb].side;
        bool exact = text_equal(each->name, name);
        if (!bears_skin(each))
            continue;
        *PUSH(ctx, known) = each->name;
        if (!exact && !text_equal(each->name, text_format(ctx, "%s%s", side < 0 ? "Right" : "Left", name)))
            continue;
        named = true;
        if (each->kind == BONE_HEAD)
            add_head(in, b);
        else if (exact || takes_side(in, side))
            add_seat(in, b, 0.5f);
    }
    if (!named)
        fail(ctx, at, "name.unknown", "there is no place or bone \"%s\" to wear this on; %s", name,
             text_suggest(ctx, name, known.items, known.count));
}

wear_seats wear_find_seats(context *ctx, const plan *in, const worn_spec *worn, const char *name, place at,
                           const char **lack)
{
    seeker search = {in, &in->body, worn};
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        if (text_equal(places[i].name, name)) {
            *lack = places[i].lack;
            places[i].find(&search);
            return search.found;
        }
    }
    *lack = "such bone on that side";
    find_bones(ctx, &search, name, at);
    return search.found;
}
