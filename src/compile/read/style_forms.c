/* Gives a creature the proportions of its style, and simplifies its flesh, eyes and pieces. */
#include "compile/read/style.h"

#include <string.h>

/* A limb's greatest radius against its length: up to the first it thickens in full, and at the second not at all. */
static const float SLENDER_LIMB = 0.11f, STOUT_LIMB = 0.3f;
static const float SNOUT_START = 0.6f;     /* skull radii ahead of its centre */
static const float MOST_WIDENING = 1.3f;   /* of a skull that is made rounder */
static const float PLAIN_SOFTENING = 2.5f; /* the most, as a factor on its blend */
/* A trunk's length against its greatest radius: a stout one is as short and round as it can be, and so are its legs. */
static const float STOUT_TRUNK = 1.8f, SLENDER_TRUNK = 3.2f;
static const float EYE_ROOM = 0.44f;     /* of the way to the next eye, which leaves skin between them */
static const float STOUT_PROFILE = 0.4f; /* a width, in lengths, past which none is widened */
static const float BLUNT_HEIGHT = 0.88f; /* where a blunted profile starts to round off */
static const float DEGREES_A_SPAN = 50;  /* of a coarse profile's bend */
static const float BARE_EYE_SINK = 0.3f; /* eye radii: with no socket, it must stand clear of the facets round it */
static const float FLATTEST = 0.22f; /* a coarse fin's thickness against its breadth, or its edge would be slivers */
static const float SNUG_BLEND =
    0.35f; /* blending swells flesh, and this is all that a body with no room for it takes */
static const float MITTEN_SPLAY = 0.05f;    /* what fingers keep of theirs */
static const float COARSE_RAY_GIRTH = 1.5f; /* or the long facets of a wing's fingers would be slivers */
enum { COARSE_FEATHERS = 4, MOST_COARSE_RAYS = 4, FEW_PIECES = 3, FEWEST_TEETH = 4, MOST_OUTLINE_ROWS = 16 };

static float girth_of(vec2 radius)
{
    return (radius.x + radius.y) / 2;
}

static void thicken(bone_spec *of, float start, float end)
{
    of->radius = (vec2){start * of->radius.x, start * of->radius.y};
    of->end_radius = (vec2){end * of->end_radius.x, end * of->end_radius.y};
}

static bool is_painted(const spec *creature, const char *name)
{
    for (const layer_spec *layer = creature->skin.layers.items; layer < LIST_END(creature->skin.layers); layer++)
        for (uint32_t i = 0; i < layer->parts.count; i++)
            if (text_equal(layer->parts.items[i], name))
                return true;
    return false;
}

/* `shorter` is what the bones under it were shortened by, against their radii, which flesh is measured in. */
static void smooth_flesh(const spec *creature, flesh_specs *list, float shorter)
{
    uint32_t count = list->count;
    list->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        flesh_spec each = list->items[i];
        if (each.relief != 0 && !is_painted(creature, each.from.name))
            continue;
        /* Plain flesh may be a nose or a fin, which must keep an edge. */
        float blend = creature->styling.body.blend;
        if (!each.carve)
            each.blend =
                greater(each.blend, each.tissue == TISSUE_PLAIN ? lesser(PLAIN_SOFTENING * each.blend, blend) : blend);
        if (creature->styling.coarse && !each.carve && each.shape == FLESH_ELLIPSOID && !each.to.from.name)
            each.size.x = greater(each.size.x, FLATTEST * lesser(each.size.y, each.size.z));
        if (each.shape != FLESH_BALL && each.size.y > greater(each.size.x, each.size.z))
            each.size.y = greater(each.size.y * shorter, greater(each.size.x, each.size.z));
        list->items[list->count++] = each;
    }
}

static void simplify_pieces(const piece_style *in, piece_specs *list)
{
    for (piece_spec *each = list->items; each < LIST_END(*list); each++) {
        each->uneven *= in->uneven;
        each->wear = each->socket = 0;
        if (each->count <= FEW_PIECES)
            continue;
        each->count = greater_count((uint32_t)ceilf(in->count * (float)each->count), FEW_PIECES);
        each->length = (vec2){in->length * each->length.x, in->length * each->length.y};
    }
}

static void blunt_profile(context *ctx, const piece_style *in, profile_spec *of)
{
    style_excuse(&of->from, NULL); /* it may be one of the teeth that a row loses */
    of->width = greater(of->width, lesser(of->width * in->width, STOUT_PROFILE));
    uint32_t count = of->outline.count;
    if (in->blunt == 0 || count < 2 || count >= MOST_OUTLINE_ROWS)
        return;
    row *outline = of->outline.items = WIDEN(ctx, row, of->outline.items, count, count + 1);
    for (uint32_t i = 0; i + 1 < count; i++)
        outline[i].values[1] = mix(outline[i].values[1], greater(outline[i].values[1], 1), in->blunt);
    if (outline[count - 2].values[0] > BLUNT_HEIGHT - 0.1f)
        return;
    outline[count] = outline[count - 1];
    outline[count - 1].values[0] = BLUNT_HEIGHT;
    outline[count - 1].values[1] = lesser(in->blunt, outline[count - 2].values[1]);
    of->outline.count++;
}

/* Keeps as few of its rows as show its bend: a cone, for a tooth or a spike. */
static void plain_profile(context *ctx, const piece_style *in, profile_spec *of)
{
    blunt_profile(ctx, in, of);
    uint32_t count = of->outline.count, spans = 1 + (uint32_t)(fabsf(of->curve) / DEGREES_A_SPAN);
    row *outline = of->outline.items;
    spans += spans == 1 && count > 2 && outline[1].values[1] > outline[0].values[1] && of->flat > 1;
    if (spans + 1 >= count)
        return;
    for (uint32_t i = 1; i <= spans; i++)
        outline[i] = outline[i * (count - 1) / spans];
    of->outline.count = spans + 1;
}

static float tooth_length(const spec *creature, const char *name)
{
    const profile_spec *profile = FIND(creature->profiles, name);
    return profile ? profile->length : FAR; /* an unknown one stays, to be refused */
}

/* Pairs go, so that a row keeps its middle, and the shortest of its pattern go first, so that it keeps its fangs. */
static void simplify_teeth(const spec *creature, teeth_spec *of)
{
    const piece_style *in = &creature->styling.pieces;
    uint32_t pairs = (uint32_t)((1 - in->teeth) * (float)of->count / 2);
    if (of->count > FEWEST_TEETH)
        of->count = greater_count(of->count - 2 * pairs, FEWEST_TEETH + of->count % 2);
    of->uneven *= in->uneven;
    of->size *= in->length;
    of->wear = 0;
    of->rows = 1;
    names *kinds = &of->pattern;
    while (pairs && kinds->count > (of->count + 1) / 2) {
        uint32_t least = 0;
        for (uint32_t i = 1; i < kinds->count; i++)
            least = tooth_length(creature, kinds->items[i]) < tooth_length(creature, kinds->items[least]) ? i : least;
        kinds->count--;
        for (uint32_t i = least; i < kinds->count; i++)
            kinds->items[i] = kinds->items[i + 1];
    }
    style_excuse(&of->from, "size");
}

/* In skull radii, to the nearest other eye on either side. */
static float room_for_eye(const head_spec *head, const eye_spec *eye)
{
    vec3 own = v3_unit_or(eye->toward, AXIS_Z);
    float room = own.x != 0 ? 2 * fabsf(own.x) : FAR;
    for (const eye_spec *other = head->eyes.items; other < LIST_END(head->eyes); other++)
        if (other != eye)
            room = lesser(room, v3_distance(own, v3_unit_or(other->toward, AXIS_Z)));
    return room;
}

static void restyle_eyes(const eye_style *in, uint32_t most, head_spec *head)
{
    while (head->eyes.count > most) {
        eye_spec *least = head->eyes.items;
        for (eye_spec *each = least; each < LIST_END(head->eyes); each++)
            least = each->size <= least->size ? each : least;
        *least = head->eyes.items[--head->eyes.count];
    }
    for (eye_spec *eye = head->eyes.items; eye < LIST_END(head->eyes); eye++) {
        eye->size =
            greater(eye->size, lesser(eye->size * in->growth, lesser(in->largest, EYE_ROOM * room_for_eye(head, eye))));
        eye->open = greater(eye->open, in->open);
        eye->slant = lesser(eye->slant, eye->slant * in->slant);
        eye->brow *= in->brow;
        eye->sink = lesser(eye->sink, in->sink);
        eye->gaze = mix(eye->gaze, 1, in->gaze);
    }
}

static bool is_neck(const bone_spec *of)
{
    return text_starts_with(of->from.name, "Neck");
}

static float trunk_slenderness(const spec *creature)
{
    float length = 0, widest = 1e-6f;
    for (const bone_spec *each = creature->spine.items; each < LIST_END(creature->spine); each++) {
        length += is_neck(each) ? 0 : each->length;
        widest = greater(widest, girth_of(each->radius));
    }
    return smoothstep(STOUT_TRUNK, SLENDER_TRUNK, length / widest);
}

static bool is_neckless(const spec *creature, const head_spec *head)
{
    bool has_neck = head->neck.count || !creature->spine.count;
    for (const bone_spec *each = creature->spine.items; each < LIST_END(creature->spine); each++)
        has_neck |= is_neck(each);
    return !has_neck;
}

/* A head file has no body to go by, and grows as a person's head would. */
static float head_growth(const spec *creature, const head_spec *head)
{
    const head_style *in = &creature->styling.head;
    float trunk = 0, skull = head->scale * (head->size.x + head->size.y + head->size.z) / 3;
    for (const bone_spec *each = creature->spine.items; each < LIST_END(creature->spine); each++)
        trunk = greater(trunk, girth_of(each->radius));
    if (!creature->spine.count)
        return in->growth.y;
    if (is_neckless(creature, head))
        return mix(1, in->neckless, trunk_slenderness(creature));
    /* Several heads have only the room between them. */
    return clamp(in->to_trunk * trunk / skull, in->growth.x, creature->heads.count ? in->growth.x : in->growth.y);
}

static void shorten_snout(const head_style *in, head_spec *head)
{
    muzzle_spec *muzzle = &head->muzzle;
    float shorter = (1 - in->snout) * greater(muzzle->offset.z - SNOUT_START, 0);
    float kept = 1 - shorter / (1 + fabsf(muzzle->offset.z) + muzzle->size.z);
    /* Flesh that is placed from the skull, and lies out along the snout, comes back with it. */
    for (flesh_spec *each = head->flesh.items; shorter > 0 && each < LIST_END(head->flesh); each++) {
        const char *far_end = each->to.on ? each->to.on : each->on;
        if (!text_equal(each->on, "Muzzle"))
            each->offset.z -= shorter * clamp((each->offset.z - 1) / (muzzle->offset.z - SNOUT_START), 0, 1);
        if (!text_equal(far_end, "Muzzle"))
            each->to.offset.z -= shorter * clamp((each->to.offset.z - 1) / (muzzle->offset.z - SNOUT_START), 0, 1);
    }
    muzzle->offset.z -= shorter;
    head->mouth.hinge_depth *= kept;
    head->mouth.opening_depth *= kept;
}

static void bare_face(head_spec *head)
{
    head->mouth.tongue = 0;
    for (eye_spec *eye = head->eyes.items; eye < LIST_END(head->eyes); eye++) {
        eye->open = 1;
        eye->turns = false;
        style_excuse(&eye->from, "slant");
        eye->brow = 0;
        eye->sink = lesser(eye->sink, BARE_EYE_SINK);
    }
}

static void restyle_neck(const body_style *in, bone_spec *of)
{
    of->length *= in->neck_length;
    thicken(of, in->neck_girth, in->neck_girth);
}

static void restyle_trunk(const body_style *in, bone_spec *of)
{
    of->length *= in->length;
    thicken(of, in->trunk_girth, in->trunk_girth);
}

static void restyle_head(const spec *creature, head_spec *head, bool keeps_places)
{
    const style_spec *style = &creature->styling;
    if (!keeps_places) {
        float growth = head_growth(creature, head);
        head->scale *= growth;
        /* Its own neck takes the head's scale, and must not. */
        for (bone_spec *each = head->neck.items; each < LIST_END(head->neck); each++) {
            restyle_neck(&style->body, each);
            each->length /= growth;
            thicken(each, 1 / growth, 1 / growth);
        }
        for (piece_spec *each = head->pieces.items; each < LIST_END(head->pieces); each++)
            each->length = (vec2){each->length.x / sqrtf(growth), each->length.y / sqrtf(growth)};
        shorten_snout(&style->head, head);
        float widest = lesser(v3_most(head->size), MOST_WIDENING * head->size.x);
        head->size.x = mix(head->size.x, widest, is_neckless(creature, head) ? 0 : style->head.roundness);
    }
    head->mouth.lips *= style->head.lips;
    /* Lip scales are fine detail, and a black lip makes a leer of a smile. */
    bool has_rim = origin_has(&head->mouth.from, "rim_colour") &&
                   !place_is_built_in(origin_place(&head->mouth.from, "rim_colour"));
    if (!has_rim && (head->mouth.kind == MOUTH_SCALED || head->mouth.kind == MOUTH_FLEWED))
        head->mouth.kind = MOUTH_LIPLESS;
    if (style->head.grin > 0)
        head->mouth.droop = lesser(head->mouth.droop, -style->head.grin);
    simplify_teeth(creature, &head->mouth.upper_teeth);
    simplify_teeth(creature, &head->mouth.lower_teeth);
    restyle_eyes(&style->eyes, style->coarse ? 1 : style->eyes.most, head);
    if (style->coarse)
        bare_face(head);
    smooth_flesh(creature, &head->flesh, 1);
    simplify_pieces(&style->pieces, &head->pieces);
}

static bool is_extremity(const bone_spec *of)
{
    return text_equal(of->from.name, "Hand") || text_equal(of->from.name, "Foot") || text_equal(of->from.name, "Toes");
}

static bool is_long_bone(const bone_spec *of)
{
    return !is_extremity(of) && !text_equal(of->from.name, "Shoulder");
}

/* Gives the factor on its bones' lengths against their radii. */
static float reshape_limb(const body_style *in, limb_spec *limb)
{
    float length = 0, widest = 1e-6f;
    for (const bone_spec *each = limb->bones.items; each < LIST_END(limb->bones); each++) {
        length += is_long_bone(each) ? each->length : 0;
        widest = is_long_bone(each) ? greater(widest, girth_of(each->radius)) : widest;
    }
    float slender = smoothstep(STOUT_LIMB, SLENDER_LIMB, widest * limb->girth / greater(length, 1e-6f));
    bool spans = limb->membrane.from.name != NULL, trails = limb->role == SINEW_TAIL;
    /* An ear or an abdomen is stout, and stays as it is. */
    float shorter = spans ? 1 : mix(1, in->length, trails ? slender : 1),
          girth = spans ? 1 : mix(1, in->girth, slender);
    float fullness = spans || trails ? 0 : in->fullness * slender, end = mix(1, in->end_girth, 0.5f + 0.5f * slender);
    float least = spans || trails ? 0 : in->thinnest * length * shorter / limb->girth;
    girth = greater(girth, least / widest);
    for (bone_spec *each = limb->bones.items; each < LIST_END(limb->bones); each++) {
        if (is_long_bone(each)) {
            each->length *= shorter;
            thicken(each, girth * power(widest / girth_of(each->radius), fullness),
                    girth * power(widest / greater(girth_of(each->end_radius), 1e-6f), fullness));
        } else if (is_extremity(each)) {
            bool grasps = text_equal(each->from.name, "Hand") && !spans && limb->digits.count > 2;
            each->length *= grasps ? in->end_length : 1;
            float by = spans || trails || !(grasps || limb->role == SINEW_LEG) ? girth : greater(end, girth);
            thicken(each, by, by);
        }
    }
    if (!spans) {
        limb->digit_length *= in->digit_length;
        limb->digit_girth *= in->digit_girth;
    }
    return shorter / girth;
}

static void close_digits(limb_spec *limb)
{
    for (digit_spec *each = limb->digits.items; each < LIST_END(limb->digits); each++)
        each->splay *= digit_joins_mitten(limb, each) ? MITTEN_SPLAY : 1;
}

static bool bears_flesh(const flesh_specs *list, const char *digit)
{
    for (const flesh_spec *each = list->items; each < LIST_END(*list); each++)
        if (each->on && strstr(each->on, digit))
            return true;
    return false;
}

/* Every second ray of a fin or a web goes, or the rays would take the triangles that its shoulder needs to bend. */
static void drop_rays(const spec *creature, limb_spec *limb)
{
    uint32_t count = limb->digits.count;
    limb->digits.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const digit_spec each = limb->digits.items[i];
        bool is_named = !place_is_built_in(each.from.at) || bears_flesh(&limb->flesh, each.from.name) ||
                        bears_flesh(&creature->flesh, each.from.name) || is_painted(creature, each.from.name);
        if (i % 2 == 0 || i + 1 == count || is_named)
            limb->digits.items[limb->digits.count++] = each;
    }
}

static void coarsen_wing(const spec *creature, limb_spec *limb)
{
    if (limb->digits.count > MOST_COARSE_RAYS && !limb->membrane.feathers && !limb->membrane.to.from.name)
        drop_rays(creature, limb);
    limb->membrane.feathers = lesser_count(limb->membrane.feathers, COARSE_FEATHERS);
    limb->digit_girth *= limb->membrane.feathers ? 1 : COARSE_RAY_GIRTH;
}

/* A coat or bristles would roughen every form. Cards are no facets, and a coarse skin needs their triangles. */
static void shear(spec *creature)
{
    for (fur_spec *each = creature->fur.items; each < LIST_END(creature->fur); each++) {
        bool is_coat = each->kind != FUR_MANE && each->kind != FUR_HAIR && each->kind != FUR_WHISKERS &&
                       !each->of_head && !fur_is_placed(each);
        if (creature->styling.coarse || is_coat || each->kind == FUR_BRISTLES)
            each->share = 0;
    }
}

static bool any_placed(const flesh_specs *list)
{
    for (const flesh_spec *each = list->items; each < LIST_END(*list); each++)
        if (origin_has(&each->from, "at"))
            return true;
    return false;
}

/* Flesh that is placed in metres would be left behind if the bones moved. */
static bool has_placed_flesh(const spec *creature)
{
    bool any = any_placed(&creature->flesh) || any_placed(&creature->head.flesh);
    for (uint32_t i = 0; i < creature->heads.count; i++)
        any |= any_placed(&creature->heads.items[i].flesh);
    for (uint32_t i = 0; i < creature->limbs.count; i++)
        any |= any_placed(&creature->limbs.items[i].flesh);
    return any;
}

void style_forms(context *ctx, spec *creature)
{
    style_spec *style = &creature->styling;
    float triangles = (float)creature->budget.triangles, digits = 0;
    for (const limb_spec *each = creature->limbs.items; each < LIST_END(creature->limbs); each++)
        digits += 2 * (float)each->digits.count;
    style->mittens = triangles < style->facets.triangles_a_digit * digits;
    style->coarse = triangles < style->facets.coarse_below * (float)(1 + creature->heads.count);
    body_style body = style->body;
    float slender = trunk_slenderness(creature);
    /* With no neck, the forelegs stand right behind the jaw, and a shorter trunk would crowd them. */
    for (const limb_spec *each = creature->limbs.items; each < LIST_END(creature->limbs); each++)
        slender *= each->role == SINEW_LEG && is_neckless(creature, &creature->head) ? 0 : 1;
    body.length = mix(1, body.length, slender);
    body.trunk_girth = mix(1, body.trunk_girth, slender);
    body.fullness *= slender;
    body.girth = mix(1, body.girth, slender);
    /* A wing is folded to lie along the flank as it was written. */
    for (const limb_spec *each = creature->limbs.items; each < LIST_END(creature->limbs); each++) {
        if (each->membrane.to.from.name && !each->membrane.feathers) {
            body.trunk_girth = 1;
            style->body.blend = lesser(style->body.blend, SNUG_BLEND);
        }
    }
    style->body.blend = mix(lesser(style->body.blend, SNUG_BLEND), style->body.blend, slender);
    bool keeps_places = has_placed_flesh(creature);
    if (keeps_places)
        body.length = body.trunk_girth = body.neck_length = body.end_length = 1;
    if (creature->head.from.name)
        restyle_head(creature, &creature->head, keeps_places);
    for (head_spec *each = creature->heads.items; each < LIST_END(creature->heads); each++)
        restyle_head(creature, each, keeps_places);
    for (bone_spec *each = creature->spine.items; each < LIST_END(creature->spine); each++) {
        if (is_neck(each))
            restyle_neck(&body, each);
        else
            restyle_trunk(&body, each);
    }
    for (limb_spec *each = creature->limbs.items; each < LIST_END(creature->limbs); each++) {
        smooth_flesh(creature, &each->flesh, reshape_limb(&body, each));
        simplify_pieces(&style->pieces, &each->pieces);
        each->claws.length *= style->pieces.length;
        if (style->mittens)
            close_digits(each);
        if (style->coarse && each->membrane.from.name)
            coarsen_wing(creature, each);
    }
    smooth_flesh(creature, &creature->flesh, creature->spine.count ? body.length / body.trunk_girth : 1);
    simplify_pieces(&style->pieces, &creature->pieces);
    shear(creature);
    for (profile_spec *each = creature->profiles.items; each < LIST_END(creature->profiles); each++)
        (style->coarse ? plain_profile : blunt_profile)(ctx, &style->pieces, each);
}
