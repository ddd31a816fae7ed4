/* Seen along a joint's hinge, the flesh inside the fold lies at some angle from the crease. A hold turns it toward the
 * crease by a share of the joint's turn, so no point may be held so firmly, by either bone, that the deepest fold would
 * take it across. What yields is pressed flat against the other side, as flesh is. */
#include "compile/rig/creases.h"

static const float DEEPEST_FOLD =
    25 * DEGREE; /* left between each bone and the crease, when the joint is bent by 130 */
/* Shares of a bone's length from the joint. Past them the flesh belongs to the next joint. */
static const float FADE_FROM = 0.6f, FADE_TO = 0.9f;

void creases_yield(const hold_table *in, uint32_t b)
{
    const body *of = in->body;
    const bone *own = &of->bones[b];
    /* A user's mesh may have any pose and any hinge. */
    if (in->skin->is_own || own->kind != BONE_SEGMENT || !holds_continues(of, b))
        return;
    const limb *whole = &of->limbs[own->limb];
    if (whole->role == SINEW_TAIL || b != whole->first + 1 || whole->segment_count > 3)
        return;
    vec3 along = v3_unit_or(v3_add(own[-1].frame.y, own->frame.y), own->frame.y),
         inward = v3_unit_or(v3_cross(own->hinge, along), own->frame.z);
    float turn = v3_angle(inward, own->frame.y) - DEEPEST_FOLD;
    float *holds = in->holds + (size_t)b * in->closed.vertex_count;
    for (uint32_t v = 0; turn > 0 && v < in->closed.vertex_count; v++) {
        if (in->owners[v] != b && in->owners[v] + 1 != b)
            continue;
        vec3 from = v3_sub(in->closed.positions[v], own->start);
        float past = v3_dot(from, along), depth = v3_dot(from, inward);
        if (depth <= 0)
            continue;
        const bone *beside = past > 0 ? own : own - 1;
        float most = 0.5f * arc_tangent(fabsf(past), depth) / turn;
        float near = smoothstep(FADE_TO, FADE_FROM, fabsf(v3_dot(from, beside->frame.y)) / bone_length(beside));
        holds[v] = mix(holds[v], clamp(holds[v], 0.5f - most, 0.5f + most), near);
    }
}
