/* One angle added at every joint, each about its own hinge, folds a limb of any length and shape: a Z stays a Z. */
#include "anim/ik.h"

/* A joint that is quite straight has no plane to bend in, and one that is folded flat buries its flesh. */
static const float STRAIGHTEST = 3 * DEGREE, MOST_BENT = 155 * DEGREE;
enum { HALVINGS = 18 };            /* to a thousandth of a degree */
enum { MOST_FOLDING_JOINTS = 64 }; /* any more share one range */

static vec3 span_of(const struct bone *of)
{
    return v3_sub(of->end, of->start);
}

/* A limb in a pose, and how much more each of its joints may bend. */
typedef struct folding {
    const struct skeleton *of;
    const quat *turns;
    const struct limb *limb;
    vec2 room[MOST_FOLDING_JOINTS]; /* least and most */
    vec2 shared, widest;            /* what every joint has, and what any has */
} folding;

static void measure_room(const struct skeleton *of, const quat *turns, const struct limb *limb, folding *to)
{
    to->of = of;
    to->turns = turns;
    to->limb = limb;
    to->shared = (vec2){-PI, PI};
    to->widest = (vec2){PI, -PI};
    for (uint32_t i = 1; i < limb->segment_count; i++) {
        const uint32_t *b = limb->segments + i;
        vec3 above = of->bones[b[-1]].frame.y, below = quat_rotate(turns[*b], of->bones[*b].frame.y);
        float bent = arc_tangent(v3_dot(v3_cross(above, below), of->bones[*b].hinge), v3_dot(above, below));
        bent += bent < -PI / 2 ? 2 * PI : 0;
        vec2 own = {STRAIGHTEST - bent, MOST_BENT - bent};
        to->shared = (vec2){greater(to->shared.x, own.x), lesser(to->shared.y, own.y)};
        to->widest = (vec2){lesser(to->widest.x, own.x), greater(to->widest.y, own.y)};
        if (i < MOST_FOLDING_JOINTS)
            to->room[i] = own;
    }
}

/* A joint that has come to its stop leaves the rest to the others. */
static quat joint_bend(const folding *limb, uint32_t i, float more)
{
    vec2 room = i < MOST_FOLDING_JOINTS ? limb->room[i] : limb->shared;
    return quat_about(limb->of->bones[limb->limb->segments[i]].hinge, clamp(more, room.x, room.y));
}

/* From the limb's root to its tip, in its first bone's axes, were every joint bent by `*more`; or with NULL as it is.
 */
static vec3 span_when_bent(const folding *limb, const float *more)
{
    vec3 span = v3(0, 0, 0);
    for (uint32_t i = limb->limb->segment_count - 1;; i--) {
        uint32_t b = limb->limb->segments[i];
        span = v3_add(span, span_of(&limb->of->bones[b]));
        if (!i)
            return span;
        span = quat_rotate(limb->turns[b], span);
        span = more ? quat_rotate(joint_bend(limb, i, *more), span) : span;
    }
}

/* The square of two bones' span is a sinusoid of the angle added between them. Gives the answer nearest to `near`. */
static float bend_of_two(const struct skeleton *of, const quat *turns, const uint32_t *pair, float wanted, float near)
{
    vec3 a = span_of(&of->bones[pair[0]]), b = quat_rotate(turns[pair[1]], span_of(&of->bones[pair[1]]));
    vec3 hinge = of->bones[pair[1]].hinge;
    float fixed = v3_dot(a, hinge) * v3_dot(b, hinge);
    float even = v3_dot(a, b) - fixed, odd = v3_dot(a, v3_cross(hinge, b));
    float needed = (square(wanted) - v3_dot(a, a) - v3_dot(b, b)) / 2 - fixed;
    float more = arc_tangent(odd, even) + arc_cosine(needed / greater(sqrtf(square(even) + square(odd)), 1e-20f));
    return more - 2 * PI * roundf((more - near) / (2 * PI));
}

/* Joints that all bend one way curl the tip past the root, after which the span grows again. */
static bool must_fold_past(const folding *limb, float more, float wanted)
{
    float span = v3_length(span_when_bent(limb, &more)), further = more + DEGREE;
    return span > wanted && (more <= 0 || v3_length(span_when_bent(limb, &further)) < span);
}

static float bend_for_span(const folding *limb, float wanted)
{
    float low = limb->widest.x, high = limb->widest.y;
    if (limb->limb->segment_count == 2)
        return clamp(bend_of_two(limb->of, limb->turns, limb->limb->segments, wanted, (low + high) / 2), low, high);
    /* The first answer on the way from the pose as it is, so that the limb never jumps to another. */
    float stride = PI / 2 / (float)limb->limb->segment_count, tried = 0;
    while (tried < high && must_fold_past(limb, tried, wanted)) {
        low = tried;
        tried += stride;
    }
    high = lesser(high, tried);
    for (int halving = 0; halving < HALVINGS; halving++) {
        float middle = (low + high) / 2;
        *(must_fold_past(limb, middle, wanted) ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

void ik_reach(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t limb, vec3 target)
{
    const struct limb *chain = &of->limbs[limb];
    vec3 wanted = v3_sub(target, placed[chain->first].at);
    folding fold;
    measure_room(of, to->turns, chain, &fold);
    float more = bend_for_span(&fold, v3_length(wanted));
    vec3 before = v3_unit(span_when_bent(&fold, NULL)), after = v3_unit(span_when_bent(&fold, &more));
    for (uint32_t i = 1; i < chain->segment_count; i++)
        to->turns[chain->segments[i]] = quat_unit(quat_mul(joint_bend(&fold, i, more), to->turns[chain->segments[i]]));
    /* Folding first, along the line the limb already has, keeps the plane of the knee. */
    quat whole = placed[chain->first].turn;
    quat swing = quat_between(quat_rotate(whole, before), v3_unit_or(wanted, quat_rotate(whole, before)));
    pose_aim(of, to, placed, chain->first, quat_mul(swing, quat_mul(whole, quat_between(after, before))));
    pose_place_limb(of, to, limb, placed);
}

float ik_longest_span(const struct skeleton *of, uint32_t limb)
{
    const struct limb *chain = &of->limbs[limb];
    if (chain->segment_count <= 2)
        return chain->length;
    folding fold;
    measure_room(of, of->bind.turns, chain, &fold);
    return v3_length(span_when_bent(&fold, &fold.shared.x));
}
