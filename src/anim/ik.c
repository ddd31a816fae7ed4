/* One angle added at every joint folds a limb of any length, and its span falls as that angle grows. */
#include "anim/ik.h"

/* A joint that is quite straight has no plane to bend in, and one that is folded flat buries its flesh. */
static const float STRAIGHTEST = 3 * DEGREE, MOST_BENT = 155 * DEGREE;
enum { HALVINGS = 18 }; /* to a thousandth of a degree */

static vec3 span_of(const struct bone *of)
{
    return v3_sub(of->end, of->start);
}

/* From the limb's root to its tip, in its first bone's axes, were every joint bent by `more`. */
static vec3 span_when_bent(const struct skeleton *of, const quat *turns, const struct limb *limb, float more)
{
    vec3 span = v3(0, 0, 0);
    for (const uint32_t *b = limb->segments + limb->segment_count - 1;; b--) {
        span = v3_add(span, span_of(&of->bones[*b]));
        if (b == limb->segments)
            return span;
        span = quat_rotate(quat_about(of->bones[*b].hinge, more), quat_rotate(turns[*b], span));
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

static float bend_for_span(const struct skeleton *of, const quat *turns, const struct limb *limb, float wanted)
{
    float low = -PI, high = PI;
    for (const uint32_t *b = limb->segments + 1; b < limb->segments + limb->segment_count; b++) {
        vec3 above = of->bones[b[-1]].frame.y, below = quat_rotate(turns[*b], of->bones[*b].frame.y);
        float bent = arc_tangent(v3_dot(v3_cross(above, below), of->bones[*b].hinge), v3_dot(above, below));
        bent += bent < -PI / 2 ? 2 * PI : 0;
        low = greater(low, STRAIGHTEST - bent);
        high = lesser(high, MOST_BENT - bent);
    }
    if (limb->segment_count == 2)
        return clamp(bend_of_two(of, turns, limb->segments, wanted, (low + high) / 2), low, high);
    for (int halving = 0; halving < HALVINGS; halving++) {
        float middle = (low + high) / 2;
        *(v3_length(span_when_bent(of, turns, limb, middle)) > wanted ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

void ik_reach(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t limb, vec3 target)
{
    const struct limb *chain = &of->limbs[limb];
    vec3 wanted = v3_sub(target, placed[chain->first].at);
    float more = bend_for_span(of, to->turns, chain, v3_length(wanted));
    vec3 before = v3_unit(span_when_bent(of, to->turns, chain, 0)),
         after = v3_unit(span_when_bent(of, to->turns, chain, more));
    for (const uint32_t *b = chain->segments + 1; b < chain->segments + chain->segment_count; b++)
        to->turns[*b] = quat_unit(quat_mul(quat_about(of->bones[*b].hinge, more), to->turns[*b]));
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
    return v3_length(
        span_when_bent(of, of->bind.turns, chain, bend_for_span(of, of->bind.turns, chain, chain->length)));
}
