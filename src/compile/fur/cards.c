/* The triangles of one tuft or ribbon.
 *
 * Every vertex has the normal and the weights of the skin under it, so a coat shades and bends as one surface. A
 * two-sided material would turn those normals inward on the back of a card; so backs are triangles of their own. */
#include "compile/fur/parts.h"

static const float ROOT_SHADE = 0.84f;
static const float ROUNDING = 0.28f; /* how far the normals lean out at a card's edges, so that it is seen as a clump */
static const float NARROW_ROOT = 0.55f; /* of a lock's width */
static const float NARROW_TIP = 0.5f;
static const float LOW_EDGE = 0.25f; /* of its lift, for a card of no size: fur that is cut short also lies flatter */
static const float LYING = 50, UPRIGHT = 75; /* degrees of lift: a crest that is meant to stand does so to its edge */
static const float STRAY = 32 * DEGREE, LENGTH_SPREAD = 0.45f, SHADE_SPREAD = 0.16f; /* at an `uneven` of 1 */
static const float ROOT_DEPTH = 0.02f;                                               /* of its length */
static const float WING_HEIGHT = 0.3f; /* of the tip's, for a tuft's side corners: it is a tent, and shows from aside */
static const float LEAST_HEIGHT = 0.1f; /* of the tip's, were it not to droop: locks lie on each other at this height */
static const float EYE_ROOM = 1.5f;     /* radii of an eye, that no card enters */
static const float MOST_SWING = 0.7f;   /* of a tip's weight; the rest keeps it with the skin that it lies on */
static const float OVERHANG = -0.15f;   /* the rise of a normal */
static const float MOST_SAG = 0.4f;     /* about the radians that a mane bends at one rung */
static const float OFF_FACE = 1.6f;     /* how firmly hair is swept back from skin that faces forward */
static const float WAVE = 0.5f, WAVES = 1.3f; /* radians at a `curl` of 1, and turns along a lock */

typedef struct card {
    const pelt *on;
    const crop *of;
    follicle root;
    vec3 way; /* along the skin */
    float length, width, lift, roll, phase, shade;
    float left, right; /* the edges of its picture */
    uint32_t hair_bone;
} card;

/* Hair on a scalp is parted in the middle and swept off the face, unless it is combed otherwise. */
static bool is_dressed(const fur_spec *of)
{
    return of->kind == FUR_HAIR && !fur_is_placed(of) && !origin_has(&of->from, "comb");
}

static float sweep_at(const fur_spec *of, const follicle *at)
{
    return is_dressed(of) ? OFF_FACE * smoothstep(-0.1f, 0.5f, at->normal.z) : 0;
}

static vec3 lie_of(const pelt *on, const fur_spec *of, const follicle *at)
{
    vec3 comb = is_dressed(of) ? v3(0.8f, 0, 0) : of->comb;
    vec3 way = v3_add(pelt_vector(on, at, on->grain), at->point.x < 0 ? v3_mirror(comb) : comb);
    /* Long hair falls straight down what is steep. */
    if (of->kind == FUR_HAIR || of->kind == FUR_MANE)
        way.y -= of->droop * smoothstep(0.8f, 0.1f, at->normal.y);
    way.z -= sweep_at(of, at);
    return v3_unit_or(v3_across(way, at->normal), v3_perpendicular(at->normal));
}

/* On the end of a tail, fur points on and does not splay. */
static float least_lift(const pelt *on, const follicle *at)
{
    const body *of = &on->of->plan->body;
    uint32_t b = on->of->skin->marks[mesh_triangle(&on->closed, at->triangle)[0]].bone;
    if (b == NONE || of->bones[b].limb == NONE || b != limb_last(&of->limbs[of->bones[b].limb]))
        return 0;
    return PI / 2 - v3_angle(of->bones[b].frame.y, at->normal);
}

/* Of those whose carriers are near the root, the nearest. */
static uint32_t hair_bone_for(const body *of, vec3 root, float length)
{
    uint32_t best = NONE;
    float least = length;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        if (!of->bones[b].is_hair || of->bones[b].is_cloth)
            continue;
        const bone *carrier = &of->bones[of->bones[b].parent];
        float away = v3_distance(segment_nearest(carrier->start, carrier->end, root), root) - bone_girth(carrier);
        best = away < least ? b : best;
        least = lesser(least, away);
    }
    return best;
}

static card card_at(const pelt *on, const crop *of, const follicle *root, dice *luck)
{
    static const float rolls[FUR_KINDS] = {[FUR_MANE] = 50 * DEGREE,
                                           [FUR_HAIR] = 26 * DEGREE,
                                           [FUR_FEATHERS] = 10 * DEGREE,
                                           [FUR_BRISTLES] = 90 * DEGREE,
                                           [FUR_WHISKERS] = 30 * DEGREE};
    const fur_spec *fur = of->spec;
    float draws[7];
    for (uint32_t i = 0; i < COUNT_OF(draws); i++)
        draws[i] = dice_between(luck, -1, 1);
    uint32_t variant = dice_bits(luck) % CARD_VARIANTS;
    float size = pelt_value(on, root, of->sizes), flipped = draws[6] < 0 ? 1.0f : 0.0f;
    bool swings = fur->swing > 0 && (fur->kind == FUR_MANE || fur->kind == FUR_HAIR);
    float lift = fur->lift * (1 + 0.4f * fur->uneven * draws[2]) * DEGREE;
    if (fur->kind == FUR_COAT || fur->kind == FUR_MANE)
        lift *= mix(LOW_EDGE, 1, greater(size, smoothstep(LYING, UPRIGHT, fur->lift)));
    return (card){on,
                  of,
                  *root,
                  quat_rotate(quat_about(root->normal, STRAY * fur->uneven * draws[0]), lie_of(on, fur, root)),
                  size * of->length * (1 + LENGTH_SPREAD * fur->uneven * draws[1]),
                  size * of->width,
                  clamp(lift, least_lift(on, root), PI / 2),
                  rolls[fur->kind] * (fur->kind == FUR_BRISTLES ? 1 + 0.5f * draws[3] : draws[3]),
                  PI * draws[4],
                  (1 + SHADE_SPREAD * fur->uneven * draws[5]) / STRAND_BRIGHTNESS,
                  ((float)variant + flipped) / CARD_VARIANTS,
                  ((float)variant + 1 - flipped) / CARD_VARIANTS,
                  swings ? hair_bone_for(&on->of->plan->body, root->point, of->length) : NONE};
}

/* Short fur shows the pattern that it lies over, and a long lock the colour of its root. */
static uint32_t add_vertex(const card *in, const follicle *over, vec3 point, float across, float along, surface *to)
{
    const fur_spec *fur = in->of->spec;
    const spec *creature = in->on->of->spec;
    vec3 colour = origin_has(&fur->from, "colour") ? fur->colour
                  : fur->kind == FUR_WHISKERS      ? v3(0.6f, 0.58f, 0.52f)
                                                   : pelt_colour(in->on, in->of->segments > 1 ? &in->root : over);
    vec3 shade = v3_mix(v3(ROOT_SHADE, ROOT_SHADE, ROOT_SHADE), fur->tips, along);
    if (creature->spine.count && !creature->motion.floats)
        point.y = greater(point.y, 0);
    const follicle *holder = fur->kind == FUR_WHISKERS || fur->kind == FUR_BRISTLES ? &in->root : over;
    vec3 normal = v3_unit(v3_step(over->normal, v3_cross(in->root.normal, in->way), ROUNDING * (1 - 2 * across)));
    return fur_add_vertex(to, point, normal, (vec2){mix(in->left, in->right, across), along},
                          v3_scale(v3_mul(v3_mul(colour, fur->tint), shade), in->shade),
                          pelt_weights(in->on, holder, in->hair_bone, MOST_SWING * along * sqrtf(along)));
}

static float height_over(const follicle *at, vec3 point)
{
    return v3_dot(v3_sub(point, at->point), at->normal);
}

static vec3 raised_to(const follicle *over, vec3 point, float least, float most)
{
    float height = height_over(over, point);
    return v3_step(point, over->normal, clamp(height, least, most) - height);
}

static vec3 heading(const card *in)
{
    return v3_step(v3_scale(in->way, cosine(in->lift)), in->root.normal, sine(in->lift));
}

/* A kite folded along its middle, and a third triangle to close the end that stands open. */
static void add_tuft(const card *in, surface *to)
{
    const follicle *root = &in->root;
    vec3 ahead = v3_unit(v3_step(heading(in), AXIS_Y, -in->of->spec->droop / 2)),
         aside = v3_cross(root->normal, in->way);
    ahead = v3_step(ahead, aside, WAVE * in->of->spec->curl * sine(in->phase));
    float height = in->length * sine(in->lift);
    vec3 tip = v3_step(root->point, ahead, in->length);
    follicle under = pelt_under(in->on, root, tip);
    uint32_t first = add_vertex(in, root, v3_step(root->point, root->normal, -ROOT_DEPTH * in->length), 0.5f, 0, to);
    add_vertex(in, &under, raised_to(&under, tip, height / 2, 1.5f * height + in->length / 8), 0.5f, 1, to);
    for (uint32_t k = 0; k < 2; k++) {
        vec3 wing = v3_step(v3_mix(root->point, tip, TUFT_SHOULDER), aside, k ? -in->width / 2 : in->width / 2);
        under = pelt_under(in->on, root, wing);
        add_vertex(in, &under, raised_to(&under, wing, WING_HEIGHT * height / 2, WING_HEIGHT * height + in->width / 16),
                   (float)k, TUFT_SHOULDER, to);
    }
    mesh_add_triangle(&to->mesh, first, first + 1, first + 2);
    mesh_add_triangle(&to->mesh, first, first + 3, first + 1);
    mesh_add_triangle(&to->mesh, first + 1, first + 3, first + 2);
}

/* The walk over the skin misses a shoulder that hair falls onto, and the field does not. */
static vec3 out_of_flesh(const card *in, vec3 point, float least)
{
    field_sample found = field_probe_near(in->on->of->field, point, least);
    return found.distance < least && found.owner != NONE ? v3_step(point, found.normal, least - found.distance) : point;
}

static void add_rung(const card *in, const follicle *over, vec3 point, vec3 across, float along, surface *to)
{
    float half = in->width / 2 * (in->of->spec->kind == FUR_WHISKERS ? 1 - 0.7f * along : 1);
    half *= along == 0 && in->of->segments > 1 ? NARROW_ROOT : 1;
    if (in->of->spec->kind == FUR_MANE || in->of->spec->kind == FUR_HAIR)
        half *= mix(1, NARROW_TIP, along * along * along);
    for (uint32_t k = 0; k < 2; k++) {
        vec3 edge = v3_step(point, across, k ? -half : half);
        follicle under = pelt_under(in->on, over, edge);
        float least = along > 0 ? LEAST_HEIGHT * along * in->length * sine(in->lift) : -half;
        float most = along > 0 ? FAR : half / 16;
        if (along > 0 && (in->of->spec->kind == FUR_HAIR || in->of->spec->kind == FUR_MANE))
            most = greater(height_over(over, point), least) + half / 5;
        add_vertex(in, &under, raised_to(&under, edge, least, most), (float)k, along, to);
    }
}

static void add_ribbon(const card *in, surface *to)
{
    const fur_spec *fur = in->of->spec;
    uint32_t segments = in->of->segments, first = to->mesh.vertex_count;
    float step = in->length / (float)segments,
          layer = mix(1, 2.4f, fraction(in->phase)) * LEAST_HEIGHT * sine(in->lift);
    follicle over = in->root;
    vec3 point = over.point, ahead = heading(in), aside = v3_cross(over.normal, in->way);
    add_rung(in, &over, point, quat_rotate(quat_about(ahead, fur->kind == FUR_BRISTLES ? in->roll : 0), aside), 0, to);
    for (uint32_t s = 1; s <= segments; s++) {
        float along = (float)s / (float)segments, least = layer * in->length * sqrtf(along);
        /* Weight tells more the further from the root. */
        float sag = fur->droop * (2 * (float)s - 1) * 2 / square((float)segments);
        /* A lock that folds sharply shows the fold as a square end, so a mane's bend is spread along it. */
        if (fur->kind == FUR_MANE)
            sag = lesser(fur->droop * 2 / (float)segments, s > 1 ? MOST_SAG : FAR);
        ahead = v3_unit(v3_step(ahead, AXIS_Y, -sag));
        ahead = v3_unit(v3_step(ahead, AXIS_Z, -sweep_at(fur, &over) / 2));
        vec3 next = v3_step(v3_step(point, ahead, step), aside,
                            step * WAVE * fur->curl * sine(in->phase + 2 * PI * WAVES * along));
        over = pelt_under(in->on, &over, next);
        /* Hair lies on what is under it, and hangs free of what overhangs. */
        bool clings = fur->kind == FUR_HAIR && over.normal.y > OVERHANG;
        next = raised_to(&over, next, least, clings ? least + step * sine(in->lift) / 2 : FAR);
        if (fur->kind == FUR_MANE || fur->kind == FUR_HAIR)
            next = out_of_flesh(in, next, least);
        ahead = v3_unit_or(v3_sub(next, point), ahead);
        point = next;
        vec3 flat = v3_cross(over.normal, ahead);
        aside = v3_unit_or(v3_step(v3_across(aside, ahead), flat, v3_dot(flat, aside) < 0 ? -2.0f : 2.0f), aside);
        add_rung(in, &over, point, quat_rotate(quat_about(ahead, in->roll), aside), along, to);
    }
    for (uint32_t v = first; v < first + 2 * segments; v += 2) {
        mesh_add_triangle(&to->mesh, v, v + 1, v + 2);
        mesh_add_triangle(&to->mesh, v + 1, v + 3, v + 2);
        mesh_add_triangle(&to->mesh, v, v + 2, v + 1);
        mesh_add_triangle(&to->mesh, v + 1, v + 2, v + 3);
    }
}

static bool covers_eye(const skin *on, const mesh *cards, uint32_t first_triangle)
{
    for (const piece_anchor *eye = on->anchors.items; eye < LIST_END(on->anchors); eye++) {
        for (uint32_t t = first_triangle; eye->is_eye && t < cards->triangle_count; t++) {
            const uint32_t *at = mesh_triangle(cards, t);
            vec3 a = cards->positions[at[0]], b = cards->positions[at[1]], c = cards->positions[at[2]];
            if (v3_distance(a, eye->base) > v3_distance(a, b) + v3_distance(a, c) + EYE_ROOM * eye->radius)
                continue;
            vec3 shares = triangle_nearest(a, b, c, eye->base);
            if (v3_distance(v3_step(v3_step(v3_scale(a, shares.x), b, shares.y), c, shares.z), eye->base) <
                EYE_ROOM * eye->radius)
                return true;
        }
    }
    return false;
}

void cards_add(const pelt *on, const crop *of, const follicle *root, dice *luck, surface *to)
{
    const mesh before = to->mesh;
    const card made = card_at(on, of, root, luck);
    (of->segments ? add_ribbon : add_tuft)(&made, to);
    if (covers_eye(on->of->skin, &to->mesh, before.triangle_count))
        to->mesh = before;
}
