/* Ellipsoid distances and the quadratic smooth minimum follow Inigo Quilez's articles on distance functions. */
#include "base/lanes.h"
#include "compile/field/program.h"

#include <string.h>

static const float EMPTY = 1e6f;

typedef struct value {
    lanes distance;
    lanes3 normal;
    lanes crease, owner;
    lanes reaches; /* where a child part is nearest, how many reaches from its socket; else 0 */
} value;

static void choose_part(const field *of, uint32_t open, uint64_t *chosen)
{
    while (!(chosen[open / 64] >> open % 64 & 1)) {
        const uint32_t steps[] = {open, of->open_soles[open], of->open_joins[open]};
        for (uint32_t i = 0; i < COUNT_OF(steps); i++)
            chosen[steps[i] / 64] |= (uint64_t)1 << steps[i] % 64;
        open = of->open_parents[open];
    }
}

/* Lists the steps that can matter within the sphere. Each shape is bounded by a rounded box. */
static uint32_t choose_steps(const field *of, vec3 centre, float radius, uint16_t *list)
{
    uint64_t chosen[MOST_STEPS / 64 + 1];
    uint32_t words = of->step_count / 64 + 1, count = 0;
    memset(chosen, 0, words * sizeof *chosen);
    choose_part(of, 0, chosen);
    for (uint32_t i = 0; i < of->shape_count; i += LANES) {
        lanes3 from = lanes3_sub(lanes3_of(centre), LANES3_LOAD(of->bounds + BOUND_CENTRE, i));
        lanes3 half = LANES3_LOAD(of->bounds + BOUND_HALF, i);
        lanes3 outside = {lanes_above(lanes_abs(lanes3_dot(from, LANES3_LOAD(of->bounds + BOUND_X, i))) - half.x, 0),
                          lanes_above(lanes_abs(lanes3_dot(from, LANES3_LOAD(of->bounds + BOUND_Y, i))) - half.y, 0),
                          lanes_above(lanes_abs(lanes3_dot(from, LANES3_LOAD(of->bounds + BOUND_Z, i))) - half.z, 0)};
        lanes within = lanes_load(of->bounds[BOUND_ROUNDING] + i) + lesser(radius, EMPTY);
        for (uint32_t near = lanes_bits(lanes3_dot(outside, outside) < within * within); near; near &= near - 1) {
            uint32_t index = i + (uint32_t)__builtin_ctz(near);
            if (index >= of->shape_count)
                break;
            chosen[of->shape_steps[index] / 64] |= (uint64_t)1 << of->shape_steps[index] % 64;
            choose_part(of, of->shape_parts[index], chosen);
        }
    }
    for (uint32_t word = 0; word < words; word++)
        for (uint64_t bits = chosen[word]; bits; bits &= bits - 1)
            list[count++] = (uint16_t)(64 * word + (uint32_t)__builtin_ctzll(bits));
    return count;
}

LANE_FUNCTION lanes box_distance(const step *s, lanes3 local, lanes3 *normal)
{
    lanes3 past = {lanes_abs(local.x) - s->radii.x, lanes_abs(local.y) - s->radii.y, lanes_abs(local.z) - s->radii.z};
    lanes deepest = lanes_min(lanes_max(past.x, lanes_max(past.y, past.z)), lanes_of(0));
    lanes3 outside = {lanes_above(past.x, 0), lanes_above(past.y, 0), lanes_above(past.z, 0)};
    lanes3 signed_out = {lanes_pick(local.x < 0, -outside.x, outside.x), lanes_pick(local.y < 0, -outside.y, outside.y),
                         lanes_pick(local.z < 0, -outside.z, outside.z)};
    *normal = lanes3_unit(signed_out);
    return lanes3_length(outside) + deepest - s->rounding;
}

LANE_FUNCTION lanes round_distance(const step *s, lanes3 local, lanes3 *normal)
{
    lanes grown = lanes_of(1);
    if (s->length > 0) {
        lanes out = lanes_sqrt(local.x * local.x + local.z * local.z);
        lanes along = lanes_share((local.y + s->slope * out) * s->inverse_length);
        local.y -= along * s->length;
        grown += along * s->growth;
    }
    lanes3 once = lanes3_mul(local, lanes3_of(s->inverse_radii)), twice = lanes3_mul(once, lanes3_of(s->inverse_radii));
    /* The small terms keep the very centre inside. */
    lanes radii_out = lanes_sqrt(lanes3_dot(once, once) + 1e-12f);
    lanes per_slope = 1.0f / lanes_sqrt(lanes3_dot(twice, twice) + 1e-12f * square(v3_most(s->inverse_radii)));
    *normal = lanes3_scale(twice, per_slope);
    return radii_out * (radii_out - grown) * per_slope;
}

LANE_FUNCTION value shape_value(const step *s, lanes3 p)
{
    lanes3 from = lanes3_sub(p, lanes3_of(s->frame.origin)), normal;
    lanes3 x = lanes3_of(s->frame.x), y = lanes3_of(s->frame.y), z = lanes3_of(s->frame.z);
    lanes3 local = {lanes3_dot(from, x), lanes3_dot(from, y), lanes3_dot(from, z)};
    lanes distance = s->box ? box_distance(s, local, &normal) : round_distance(s, local, &normal);
    return (value){distance, lanes3_step(lanes3_step(lanes3_scale(x, normal.x), y, normal.y), z, normal.z), lanes_of(0),
                   lanes_of(s->owner)};
}

LANE_FUNCTION value smooth_union(value a, value b, lanes blend, lanes inverse_blend)
{
    int_lanes takes_b = b.distance < a.distance;
    lanes overlap = lanes_above(1.0f - lanes_abs(a.distance - b.distance) * inverse_blend, 0);
    lanes share = lanes_pick(takes_b, 1.0f - 0.5f * overlap, 0.5f * overlap);
    lanes meeting = overlap * overlap * lanes_share(1.0f - lanes3_dot(a.normal, b.normal));
    return (value){lanes_min(a.distance, b.distance) - 0.25f * overlap * overlap * blend,
                   lanes3_mix(a.normal, b.normal, share), lanes_mix(a.crease, b.crease, share) + meeting,
                   lanes_pick(takes_b, b.owner, a.owner)};
}

/* What is left of `a` without `b`. */
LANE_FUNCTION value smooth_difference(value a, lanes distance, lanes3 normal, const step *s)
{
    lanes overlap = lanes_above(1.0f - lanes_abs(a.distance + distance) * s->inverse_blend, 0);
    lanes share = lanes_pick(-distance > a.distance, 1.0f - 0.5f * overlap, 0.5f * overlap);
    return (value){lanes_max(a.distance, -distance) + 0.25f * overlap * overlap * s->blend,
                   lanes3_mix(a.normal, lanes3_scale(normal, lanes_of(-1)), share),
                   lanes_mix(a.crease, lanes_of(s->kind == STEP_CARVE ? 0.12f : 0), share), a.owner};
}

/* A sunken relief counts as a crease, so that it is shaded as one. */
LANE_FUNCTION value with_relief(value a, const step *s, lanes3 p)
{
    lanes3 from = lanes3_sub(p, lanes3_of(s->frame.origin));
    lanes3 x = lanes3_of(v3_scale(s->frame.x, s->inverse_radii.x)),
           y = lanes3_of(v3_scale(s->frame.y, s->inverse_radii.y)),
           z = lanes3_of(v3_scale(s->frame.z, s->inverse_radii.z));
    lanes3 local = {lanes3_dot(from, x), lanes3_dot(from, y), lanes3_dot(from, z)};
    lanes within = lanes_above(1.0f - lanes3_dot(local, local), 0), bump = within * within;
    a.distance -= s->height * bump;
    a.normal = lanes3_step(a.normal, lanes3_step(lanes3_step(lanes3_scale(x, local.x), y, local.y), z, local.z),
                           4 * s->height * within);
    a.crease += greater(-s->height * v3_most(s->inverse_radii), 0) * bump * bump;
    return a;
}

/* Two children of one part merge only near both their sockets, or a hanging hand would grow into a thigh. */
LANE_FUNCTION value join_part(value parent, value child, const step *s, lanes3 p, float gap)
{
    lanes own = lanes3_length(lanes3_sub(p, lanes3_of(s->frame.origin))) * (1 / s->reach);
    lanes reaches = lanes_max(own, parent.reaches), near = lanes_share(2.0f - 2.0f * reaches);
    lanes blend = s->blend * lanes_above(near * near * (3.0f - 2.0f * near), 0.02f);
    value joined = smooth_union(parent, child, blend, 1.0f / blend);
    lanes slot = lesser(gap, 0.25f * s->reach) - lanes_abs(parent.distance - child.distance) -
                 s->reach * lanes_above(MERGED_REACHES - reaches, 0);
    joined.distance = lanes_max(joined.distance, slot);
    /* The fillet of a part that joins after its parent's sole is cut would bulge under that sole. */
    if (s->height > -FAR) {
        lanes depth = s->height - p.y;
        joined.normal = lanes3_mix(joined.normal, lanes3_of(v3(0, -1, 0)),
                                   lanes_pick(depth > joined.distance, lanes_of(1), lanes_of(0)));
        joined.distance = lanes_max(joined.distance, depth);
    }
    joined.reaches = lanes_pick(child.distance < parent.distance, own, parent.reaches);
    return joined;
}

/* `probing` is a constant at each call, so that measuring alone pays nothing for normals. */
LANE_FUNCTION void run_steps(const field *of, const uint16_t *list, uint32_t count, field_batch *batch, bool probing)
{
    const value empty = {lanes_of(EMPTY), lanes3_of(AXIS_Y), lanes_of(0), lanes_of(-1)};
    value stack[DEEPEST_PART + 1];
    for (uint32_t i = 0; i < batch->count; i += LANES) {
        lanes3 p = LANES3_LOAD(batch->position, i);
        value top = empty;
        uint32_t depth = 0;
        for (uint32_t n = 1; n < count; n++) {
            const step *s = &of->steps[list[n]];
            if (s->kind == STEP_ADD) {
                top = smooth_union(top, shape_value(s, p), lanes_of(s->blend), lanes_of(s->inverse_blend));
            } else if (s->kind == STEP_OPEN) {
                stack[depth++] = probing ? top : (value){.distance = top.distance, .reaches = top.reaches};
                top = empty;
            } else if (s->kind == STEP_JOIN) {
                top = depth ? join_part(stack[--depth], top, s, p, of->gap) : top;
            } else if (s->kind == STEP_RELIEF) {
                top = with_relief(top, s, p);
            } else if (s->kind == STEP_CARVE) {
                value hollow = shape_value(s, p);
                top = smooth_difference(top, hollow.distance, hollow.normal, s);
            } else {
                top = smooth_difference(top, p.y - s->height, lanes3_of(AXIS_Y), s);
            }
        }
        lanes_store(batch->distance + i, top.distance);
        if (probing) {
            LANES3_STORE(batch->normal, i, lanes3_unit(top.normal));
            lanes_store(batch->crease + i, top.crease);
            lanes_store(batch->owner + i, top.owner);
        }
    }
}

void KERNEL(field_run)(const field *of, field_batch *batch, vec3 centre, float radius, bool probing)
{
    uint16_t list[MOST_STEPS];
    uint32_t count = choose_steps(of, centre, radius, list);
    for (uint32_t i = batch->count; i % LANES; i++)
        for (uint32_t axis = 0; axis < 3; axis++)
            batch->position[axis][i] = v3_at(centre, axis);
    if (probing)
        run_steps(of, list, count, batch, true);
    else
        run_steps(of, list, count, batch, false);
}
