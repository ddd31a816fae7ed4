#include "anim/clearance.h"

static const float FLESH_GIVE = 0.003f; /* of the body's size: skin that is pressed so far is seen only to touch */
static const float CAP_DEPTH = 0.8f;    /* of its girth, by which a solid's straight part stops short of each end */
static const float BEARING = 0.004f;    /* of the weight, for a part that is not free to yield */
static const float THIN = 0.02f;        /* of the body's size */
static const float WEDGE = 2;           /* sideways, for each length straight back */
static const float PARALLEL = 0.02f;    /* draws the nearest points of two solids side by side to their middles */

placed_solid clearance_place(const struct skeleton *of, const rigid *placed, const solid *own, uint32_t b)
{
    float cap = CAP_DEPTH * v3_least(own->half);
    quat axes = quat_mul(placed[b].turn, own->axes);
    return (placed_solid){posed_point(of, placed, b, own->centre), quat_rotate(axes, v3(0, own->half.y - cap, 0)), axes,
                          v3(own->half.x, cap, own->half.z)};
}

static placed_solid place_solid(const struct skeleton *of, const rigid *placed, const solid *solids, uint32_t b)
{
    return clearance_place(of, placed, &solids[b], b);
}

static float radius_toward(const placed_solid *of, vec3 way)
{
    vec3 local = quat_rotate(quat_inverse(of->axes), way);
    return 1 / v3_length(v3(local.x / of->radii.x, local.y / of->radii.y, local.z / of->radii.z));
}

float clearance_point_depth(const placed_solid *in, vec3 point, float near, vec3 *way)
{
    vec3 apart = v3_sub(point, segment_nearest(v3_sub(in->centre, in->along), v3_add(in->centre, in->along), point));
    if (v3_dot(apart, apart) > square(v3_most(in->radii) + greater(near, 0)))
        return -FAR;
    *way = v3_unit(apart);
    return radius_toward(in, *way) - v3_length(apart);
}

/* How deep the first is in the second. `point` is where, and `way` leads out. */
static float overlap(const placed_solid *a, const placed_solid *b, vec3 *point, vec3 *way)
{
    vec3 apart = v3_sub(a->centre, b->centre);
    float aa = (1 + PARALLEL) * v3_dot(a->along, a->along), bb = (1 + PARALLEL) * v3_dot(b->along, b->along);
    float ab = v3_dot(a->along, b->along), to_a = v3_dot(a->along, apart), to_b = v3_dot(b->along, apart);
    float s = clamp((ab * to_b - bb * to_a) / greater(aa * bb - ab * ab, 1e-30f), -1, 1);
    float t = clamp((ab * s + to_b) / bb, -1, 1);
    s = clamp((ab * t - to_a) / aa, -1, 1);
    *point = v3_step(a->centre, a->along, s);
    apart = v3_sub(*point, v3_step(b->centre, b->along, t));
    *way = v3_unit(apart);
    return radius_toward(a, *way) + radius_toward(b, *way) - v3_length(apart);
}

static float overlap_of(const struct skeleton *of, const rigid *placed, const solid *solids, clearance_pair pair,
                        vec3 *point, vec3 *way)
{
    placed_solid a = place_solid(of, placed, solids, pair.limb_bone),
                 b = place_solid(of, placed, solids, pair.obstacle);
    return overlap(&a, &b, point, way) - pair.allowed;
}

float clearance_depth(const struct skeleton *of, const rigid *placed, const solid *solids, clearance_pair pair)
{
    vec3 point, way;
    return overlap_of(of, placed, solids, pair, &point, &way);
}

/* A limb's root lies against the body whatever it does. */
static bool swings_clear(const struct skeleton *of, uint32_t b)
{
    const struct bone *each = &of->bones[b];
    return each->limb == NONE ? each->kind == BONE_HEAD : b > of->limbs[each->limb].first;
}

static uint32_t joints_between(const struct skeleton *of, uint32_t a, uint32_t b)
{
    uint32_t count = 0;
    for (; a != b && a != NONE && b != NONE; count++)
        *(a > b ? &a : &b) = of->bones[a > b ? a : b].parent;
    return count;
}

static bool could_meet(const struct skeleton *of, uint32_t a, uint32_t b)
{
    const struct bone *first = &of->bones[a], *second = &of->bones[b];
    bool digits = first->kind == BONE_DIGIT, own_limb = first->limb == second->limb;
    if (!swings_clear(of, a) || second->kind == BONE_DIGIT || (swings_clear(of, b) && !digits && b > a))
        return false;
    /* A wing's long finger would hook round a leg that it should only brush. */
    if (digits && second->limb != NONE && limb_has_mode(&of->limbs[first->limb], "flight") &&
        bone_girth(second) < THIN * of->size)
        return false;
    if (own_limb && digits)
        return b == of->limbs[first->limb].first && of->limbs[first->limb].role == SINEW_LEG;
    return joints_between(of, a, b) >= (own_limb ? 3U : 2U);
}

/* A stout leg presses into a belly. A hand is thin enough to be lost in what the solids miss by, and keeps its
 * distance. */
static float give_of(const struct skeleton *of, uint32_t b)
{
    const struct bone *each = &of->bones[b];
    sinew_role role = each->limb == NONE ? SINEW_TAIL : of->limbs[each->limb].role;
    if (role == SINEW_LEG && each->kind != BONE_DIGIT)
        return greater(FLESH_GIVE * of->size, bone_girth(each) - THIN * of->size);
    return each->kind == BONE_DIGIT ? 0 : (role == SINEW_ARM ? -FLESH_GIVE : FLESH_GIVE) * of->size;
}

uint32_t clearance_list(const struct skeleton *of, const solid *solids, const rigid *bound, clearance_pair *out)
{
    uint32_t count = 0;
    for (uint32_t a = 0; a < of->bone_count; a++) {
        for (uint32_t b = 0; v3_least(solids[a].half) > 0 && b < of->bone_count; b++) {
            if (v3_least(solids[b].half) <= 0 || !could_meet(of, a, b))
                continue;
            clearance_pair pair = {(uint16_t)a, (uint16_t)b, 0};
            vec3 point, way;
            /* Solids only stand for the skin, which is clear of itself where it is bound. */
            pair.allowed = greater(overlap_of(of, bound, solids, pair, &point, &way) + FLESH_GIVE * of->size,
                                   greater(give_of(of, a), give_of(of, a) > 0 ? give_of(of, b) : -FAR));
            if (out)
                out[count] = pair;
            count++;
        }
    }
    return count;
}

uint32_t clearance_keep_near(const clearance *of, const solver *in, float margin, clearance_pair *out)
{
    uint32_t count = 0;
    for (uint32_t b = 0; b < in->rig->bone_count; b++) {
        placed_solid own = place_solid(in->rig, in->placed, of->solids, b);
        solver_joint *joint = &in->joints[b];
        const vec3 core[] = {v3_sub(own.centre, own.along), v3_add(own.centre, own.along)};
        joint->come += sqrtf(greater(v3_dot(v3_sub(core[0], joint->core[0]), v3_sub(core[0], joint->core[0])),
                                     v3_dot(v3_sub(core[1], joint->core[1]), v3_sub(core[1], joint->core[1]))));
        joint->core[0] = core[0];
        joint->core[1] = core[1];
    }
    for (uint32_t i = 0; i < of->pair_count; i++) {
        uint32_t a = of->pairs[i].limb_bone, b = of->pairs[i].obstacle;
        float come = in->joints[a].come + in->joints[b].come;
        if ((of->due && come < of->due[i]) || in->joints[a].carrier == in->joints[b].carrier)
            continue;
        const vec3 *first = in->joints[a].core, *second = in->joints[b].core;
        vec3 middle = v3_mix(first[0], first[1], 0.5f), point, way;
        float room = v3_distance(middle, segment_nearest(second[0], second[1], middle)) - v3_most(of->solids[a].half) -
                     greater(of->solids[b].half.x, of->solids[b].half.z) - margin;
        if (room < 0)
            room = -overlap_of(in->rig, in->placed, of->solids, of->pairs[i], &point, &way) - margin;
        if (room < 0)
            out[count++] = of->pairs[i];
        if (of->due)
            of->due[i] = come + room;
    }
    return count;
}

/* A push on a limb that bears the body would move the obstacle along with it, and never end. */
static float freedom_to_yield(const solver *in, uint32_t b)
{
    uint32_t l = in->rig->bones[b].limb;
    if (in->joints[b].carrier == NONE)
        return 0;
    return in->floating == NONE ? 1
           : l == NONE          ? BEARING
                                : mix(BEARING, 1, in->joints[limb_root(&in->rig->limbs[l])].detached);
}

static uint32_t readiness_to_yield(const solver *in, uint32_t b)
{
    uint32_t l = in->rig->bones[b].limb;
    /* A limb's root is as good as the trunk. */
    if (in->joints[b].carrier == NONE || l == NONE || !swings_clear(in->rig, b))
        return in->joints[b].carrier != NONE;
    const struct limb *own = &in->rig->limbs[l];
    /* A nudge at a wing's elbow would fling the whole of it. */
    if (freedom_to_yield(in, b) < 0.5f || limb_has_mode(own, "flight"))
        return own->role == SINEW_LEG ? 2 : 3;
    return own->role == SINEW_LEG ? 4 : own->role == SINEW_ARM ? 5 : 6;
}

/* Toward +X, for a limb that meets a leg: an arm passes outside it, and a leg on its own side. Under the body, a hind
 * leg passes outside a foreleg. A pincer is held before the legs, and passes none. */
static float passing_side(const struct skeleton *of, const struct limb *own, const struct limb *leg)
{
    vec3 hip = of->bones[leg->first].start, foot = of->bones[leg->end].start;
    if (own->role != SINEW_LEG)
        return own->role == SINEW_ARM && !limb_has_mode(own, "pinch") ? own->side : 0;
    if (own->side != leg->side)
        return own->side > leg->side ? 1 : -1;
    return own == leg || fabsf(foot.x - hip.x) > (hip.y - foot.y) / 2 ? 0
           : of->bones[own->first].start.z < hip.z                    ? own->side
                                                                      : -own->side;
}

/* A limb that is pushed straight back from a leg in its path would stay hooked behind it, so it is steered round. */
static vec3 way_round(const solver *in, uint32_t a, uint32_t b, vec3 way)
{
    const struct skeleton *of = in->rig;
    if (of->bones[a].limb == NONE || of->bones[b].limb == NONE)
        return way;
    const struct limb *first = &of->limbs[of->bones[a].limb], *second = &of->limbs[of->bones[b].limb];
    float side = second->role == SINEW_LEG  ? passing_side(of, first, second)
                 : first->role == SINEW_LEG ? -passing_side(of, second, first)
                                            : 0;
    vec3 aside = quat_rotate(in->placed[of->bones[limb_root(second)].parent].turn, v3(side, 0, 0));
    return v3_unit(v3_step(way, aside, WEDGE * smoothstep(-0.7f, -0.1f, v3_dot(way, aside))));
}

float clearance_push(const clearance *of, solver *in, float weight, bool by_mass)
{
    float deepest = 0;
    for (uint32_t i = 0; i < of->pair_count; i++) {
        uint32_t a = of->pairs[i].limb_bone, b = of->pairs[i].obstacle;
        vec3 point, way;
        float depth = overlap_of(in->rig, in->placed, of->solids, of->pairs[i], &point, &way);
        deepest = greater(deepest, depth);
        depth -= of->allowed;
        if (depth <= -in->margin)
            continue;
        way = by_mass ? way : way_round(in, a, b, way);
        uint32_t first = by_mass ? 0 : readiness_to_yield(in, a), second = by_mass ? 0 : readiness_to_yield(in, b);
        float sharers = first == second ? 2.0f : 1.0f;
        float own =
            sharers * weight *
            (by_mass ? (of->solids[a].mass + of->solids[b].mass) / 2 : freedom_to_yield(in, first >= second ? a : b));
        if (first >= second)
            solver_push(in, (solver_contact){a, point, way, depth / sharers, own});
        if (second >= first)
            solver_push(in, (solver_contact){b, point, v3_scale(way, -1), depth / sharers, own});
    }
    return deepest;
}
