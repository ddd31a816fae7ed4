#include "pose/kinematics.h"

static const float STRAIGHTEST = 3 * DEGREE, MOST_BENT = 155 * DEGREE;

static inline void place_bone(const body *on, const pose *from, uint32_t b, posed *out)
{
    uint32_t parent = on->bones[b].parent;
    out->turns[b] = quat_mul(out->turns[parent], from->turns[b]);
    out->starts[b] = posed_point(on, out, parent, on->bones[b].start);
    if (b == HIPS_BONE)
        out->starts[b] = v3_add(out->starts[b], from->shift);
}

void kinematics_place(const body *on, const pose *from, posed *out)
{
    out->turns[ROOT_BONE] = NO_TURN;
    out->starts[ROOT_BONE] = on->bones[ROOT_BONE].start;
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++)
        place_bone(on, from, b, out);
}

void kinematics_place_limb(const body *on, const pose *from, uint32_t limb_index, posed *out)
{
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++)
        if (on->bones[b].limb == limb_index)
            place_bone(on, from, b, out);
}

void kinematics_aim(const body *on, pose *to, posed *at, uint32_t bone_index, quat whole)
{
    to->turns[bone_index] = quat_unit(quat_mul(quat_inverse(at->turns[on->bones[bone_index].parent]), whole));
    at->turns[bone_index] = whole;
}

/* From the limb's root to its tip, in its first bone's axes, were every joint bent by `more`. */
static vec3 span_when_bent(const body *on, const pose *from, const limb *chain, float more)
{
    vec3 span = v3(0, 0, 0);
    for (uint32_t b = chain->first + chain->segment_count - 1;; b--) {
        span = v3_add(span, v3_sub(on->bones[b].end, on->bones[b].start));
        if (b == chain->first)
            return span;
        span = quat_rotate(quat_about(on->bones[b].hinge, more), quat_rotate(from->turns[b], span));
    }
}

/* The square of two bones' span is a sinusoid of the angle added between them. Gives the answer nearest to `near`. */
static float bend_of_two(const body *on, const pose *from, uint32_t first, float wanted, float near)
{
    const bone *upper = &on->bones[first], *lower = upper + 1;
    vec3 a = v3_sub(upper->end, upper->start),
         b = quat_rotate(from->turns[first + 1], v3_sub(lower->end, lower->start));
    float fixed = v3_dot(a, lower->hinge) * v3_dot(b, lower->hinge);
    float even = v3_dot(a, b) - fixed, odd = v3_dot(a, v3_cross(lower->hinge, b));
    float needed = (square(wanted) - v3_dot(a, a) - v3_dot(b, b)) / 2 - fixed;
    float more = arc_tangent(odd, even) + arc_cosine(needed / greater(sqrtf(square(even) + square(odd)), 1e-20f));
    return more - 2 * PI * roundf((more - near) / (2 * PI));
}

/* One angle added at every joint folds a limb of any length, and its span falls as that angle grows. */
static float bend_for_span(const body *on, const pose *from, const limb *chain, float wanted)
{
    float low = -PI, high = PI;
    for (uint32_t b = chain->first + 1; b < chain->first + chain->segment_count; b++) {
        vec3 above = on->bones[b - 1].frame.y, below = quat_rotate(from->turns[b], on->bones[b].frame.y);
        float bent = arc_tangent(v3_dot(v3_cross(above, below), on->bones[b].hinge), v3_dot(above, below));
        bent += bent < -PI / 2 ? 2 * PI : 0;
        low = greater(low, STRAIGHTEST - bent);
        high = lesser(high, MOST_BENT - bent);
    }
    if (chain->segment_count == 2)
        return clamp(bend_of_two(on, from, chain->first, wanted, (low + high) / 2), low, high);
    for (int halving = 0; halving < 18; halving++) {
        float middle = (low + high) / 2;
        if (v3_length(span_when_bent(on, from, chain, middle)) > wanted)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

void kinematics_reach(const body *on, pose *to, posed *at, uint32_t limb_index, vec3 target)
{
    const limb *chain = &on->limbs[limb_index];
    vec3 wanted = v3_sub(target, at->starts[chain->first]);
    float more = bend_for_span(on, to, chain, v3_length(wanted));
    vec3 before = v3_unit(span_when_bent(on, to, chain, 0)), after = v3_unit(span_when_bent(on, to, chain, more));
    for (uint32_t b = chain->first + 1; b < chain->first + chain->segment_count; b++)
        to->turns[b] = quat_unit(quat_mul(quat_about(on->bones[b].hinge, more), to->turns[b]));
    /* Folding first, along the line the limb already has, keeps the plane of the knee. */
    quat whole = at->turns[chain->first];
    quat swing = quat_between(quat_rotate(whole, before), v3_unit_or(wanted, quat_rotate(whole, before)));
    kinematics_aim(on, to, at, chain->first, quat_mul(swing, quat_mul(whole, quat_between(after, before))));
    kinematics_place_limb(on, to, limb_index, at);
}

float kinematics_longest_span(const body *on, uint32_t limb_index)
{
    const limb *chain = &on->limbs[limb_index];
    if (chain->segment_count <= 2)
        return chain->length;
    quat turns[MOST_BONES];
    for (uint32_t b = chain->first; b < chain->first + chain->segment_count; b++)
        turns[b] = NO_TURN;
    const pose modelled = {.turns = turns};
    return v3_length(span_when_bent(on, &modelled, chain, bend_for_span(on, &modelled, chain, chain->length)));
}

/* Helpers mostly take none, half or all of a turn, which need no angles. */
static quat helper_share(quat turn, float share)
{
    if (share == 0 || share == 1)
        return share == 0 ? NO_TURN : turn;
    if (share != 0.5f)
        return quat_share(turn, share);
    quat near = turn.w < 0 ? quat_scale(turn, -1) : turn;
    return quat_unit((quat){near.x, near.y, near.z, near.w + 1});
}

void kinematics_turn_helpers(const body *on, pose *to, uint32_t only_limb)
{
    for (uint32_t b = 0; b < on->bone_count; b++) {
        const bone *helper = &on->bones[b];
        if (helper->kind != BONE_HELPER || (only_limb != NONE && helper->limb != only_limb))
            continue;
        quat turn = to->turns[helper->helps], twist = quat_twist(turn, helper->frame.y);
        quat swing = quat_mul(turn, quat_inverse(twist));
        to->turns[b] = quat_mul(helper_share(swing, helper->swing_share), helper_share(twist, helper->twist_share));
    }
}

quat kinematics_jaw_turn(const body *on, const head *of, float jaw)
{
    return quat_about(on->bones[of->jaw].hinge, jaw * of->gape);
}

void kinematics_local_rotations(const body *on, uint32_t bone_index, const take *of, quat *out, size_t stride)
{
    const bone *own = &on->bones[bone_index];
    quat rest = bone_rotation(own),
         from_parent = own->parent == NONE ? NO_TURN : quat_inverse(bone_rotation(&on->bones[own->parent]));
    for (uint32_t f = 0; f < of->frame_count; f++) {
        quat local = quat_unit(quat_mul(from_parent, quat_mul(of->frames[f].turns[bone_index], rest)));
        out[f * stride] = f && quat_dot(local, out[(f - 1) * stride]) < 0 ? quat_scale(local, -1) : local;
    }
}

quat kinematics_local_rotation(const body *on, uint32_t bone_index, const pose *in)
{
    quat local;
    pose frame = *in;
    kinematics_local_rotations(on, bone_index, &(take){.frames = &frame, .frame_count = 1}, &local, 1);
    return local;
}
