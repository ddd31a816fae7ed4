#include "anim/solve.h"

static const float LONGEST_STEP = 0.5f; /* radians: past this, the straight-line model of a turn is no guide */

static inline dvec d_from(vec3 v)
{
    return (dvec){v.x, v.y, v.z};
}
static inline dvec d_step(dvec a, dvec b, double by)
{
    return (dvec){a.x + b.x * by, a.y + b.y * by, a.z + b.z * by};
}
static inline double d_dot(dvec a, dvec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline dvec d_cross(dvec a, dvec b)
{
    return (dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline dvec d_scale(dvec a, double by)
{
    return (dvec){a.x * by, a.y * by, a.z * by};
}
static inline dvec m_apply(const dmat *m, dvec v)
{
    return d_step(d_step(d_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}
static inline dmat m_step(dmat a, dmat b, double by)
{
    return (dmat){d_step(a.x, b.x, by), d_step(a.y, b.y, by), d_step(a.z, b.z, by)};
}
static inline dmat m_flip(dmat m)
{
    return (dmat){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
static inline dmat m_mul(dmat a, dmat b)
{
    return (dmat){m_apply(&a, b.x), m_apply(&a, b.y), m_apply(&a, b.z)};
}
static inline dmat m_cross(dvec v, dmat m)
{
    return (dmat){d_cross(v, m.x), d_cross(v, m.y), d_cross(v, m.z)};
}
static inline void m_add_outer(dmat *to, dvec a, dvec b)
{
    *to = (dmat){d_step(to->x, a, b.x), d_step(to->y, a, b.y), d_step(to->z, a, b.z)};
}
static inline dmat m_inverse(dmat m)
{
    dvec first = d_cross(m.y, m.z);
    double per = 1 / d_dot(m.x, first);
    return m_flip((dmat){d_scale(first, per), d_scale(d_cross(m.z, m.x), per), d_scale(d_cross(m.x, m.y), per)});
}

static uint32_t carrier_above(const solver *of, uint32_t b)
{
    return of->rig->bones[b].parent == NONE ? NONE : of->joints[of->rig->bones[b].parent].carrier;
}

void solver_begin(solver *of)
{
    for (uint32_t b = 0; b < of->rig->bone_count; b++) {
        of->joints[b].carrier = of->joints[b].free ? b : carrier_above(of, b);
        of->joints[b].cost = (solver_cost){0};
    }
}

void solver_pull(solver *of, uint32_t bone, vec3 point, vec3 direction, float distance, float weight)
{
    uint32_t b = of->joints[bone].carrier;
    if (b == NONE)
        return;
    solver_cost *to = &of->joints[b].cost;
    dvec along = d_from(direction), about = d_cross(d_from(v3_sub(point, of->placed[b].at)), along);
    dvec force = d_scale(along, weight), torque = d_scale(about, weight);
    m_add_outer(&to->turning, torque, about);
    m_add_outer(&to->coupling, torque, along);
    m_add_outer(&to->moving, force, along);
    to->torque = d_step(to->torque, torque, distance);
    to->force = d_step(to->force, force, distance);
}

void solver_pull_level(solver *of, uint32_t bone, vec3 point, vec3 way, float weight)
{
    solver_pull(of, bone, point, AXIS_X, way.x, weight);
    solver_pull(of, bone, point, AXIS_Z, way.z, weight);
}

void solver_pull_to(solver *of, uint32_t bone, vec3 point, vec3 goal, float weight)
{
    solver_pull_level(of, bone, point, v3_sub(goal, point), weight);
    solver_pull(of, bone, point, AXIS_Y, goal.y - point.y, weight);
}

static quat short_way(quat q)
{
    return q.w < 0 ? quat_scale(q, -1) : q;
}

/* Modified Rodrigues parameters, times four. */
static vec3 angles_of(quat q)
{
    q = short_way(q);
    return v3_scale(v3(q.x, q.y, q.z), 4 / (1 + q.w));
}

void solver_aim(solver *of, uint32_t bone, quat goal, float weight)
{
    if (of->joints[bone].carrier == NONE)
        return;
    solver_cost *to = &of->joints[of->joints[bone].carrier].cost;
    to->turning.x.x += weight;
    to->turning.y.y += weight;
    to->turning.z.z += weight;
    to->torque = d_step(to->torque, d_from(angles_of(quat_mul(goal, quat_inverse(of->placed[bone].turn)))), weight);
}

static quat about_axes(const solver *of, uint32_t b, quat turn)
{
    quat axes = of->joints[b].axes;
    return short_way(quat_mul(quat_inverse(quat_mul(of->rig->bind.turns[b], axes)), quat_mul(turn, axes)));
}

vec3 solver_angles(const solver *of, uint32_t bone, quat turn)
{
    return angles_of(about_axes(of, bone, turn));
}

/* The joint's own cost, for its target and its range. Its angles change about the axes of half its turn. */
static dmat joint_cost(const solver *of, uint32_t b, dvec *torque)
{
    const solver_joint *joint = &of->joints[b];
    quat own = about_axes(of, b, of->pose->turns[b]), half_back = quat_unit((quat){-own.x, -own.y, -own.z, own.w + 1});
    affine axes = affine_from(quat_mul(quat_mul(of->placed[b].turn, joint->axes), half_back), v3(0, 0, 0));
    vec3 angles = angles_of(own), target = solver_angles(of, b, joint->target);
    dmat stiffness = {0};
    for (uint32_t i = 0; i < 3; i++) {
        dvec axis = d_scale(d_from(i == 0 ? axes.x : i == 1 ? axes.y : axes.z), 2 / (1 + own.w));
        float now = v3_at(angles, i), wanted = v3_at(target, i), weight = v3_at(joint->stiffness, i);
        float back =
            clamp(now, lesser(v3_at(joint->least, i), wanted), greater(v3_at(joint->most, i), wanted)) - now;
        m_add_outer(&stiffness, d_scale(axis, back != 0 ? weight + of->range_weight : weight), axis);
        *torque = d_step(*torque, axis, weight * (wanted - now) + of->range_weight * back);
    }
    return stiffness;
}

/* Works out the joint's best turn for any motion of its parent, and hands the cost that is left to the parent. */
static void eliminate(solver *of, uint32_t b)
{
    solver_joint *joint = &of->joints[b];
    const solver_cost *own = &joint->cost;
    dvec spring = {0};
    dmat stiffness = b == of->floating ? (dmat){0} : joint_cost(of, b, &spring);
    dmat yielding = m_inverse(m_step(own->turning, stiffness, 1)), back = m_flip(own->coupling);
    joint->turn = m_apply(&yielding, d_step(own->torque, spring, 1));
    joint->by_parent = m_mul(yielding, stiffness);
    joint->by_move = m_mul(yielding, own->coupling);
    uint32_t above = carrier_above(of, b);
    joint->move = (dvec){0};
    if (above == NONE && b != of->floating)
        return;
    dmat moving = m_step(own->moving, m_mul(back, joint->by_move), -1);
    dvec force = d_step(own->force, m_apply(&back, joint->turn), -1);
    if (above == NONE) {
        moving = m_inverse(moving);
        joint->move = m_apply(&moving, force);
        return;
    }
    solver_cost *to = &of->joints[above].cost;
    dvec lever = d_from(v3_sub(of->placed[b].at, of->placed[above].at));
    dmat coupling = m_mul(stiffness, joint->by_move), shifted = m_step(coupling, m_cross(lever, moving), 1);
    dmat levered = m_step(m_cross(lever, m_flip(coupling)), m_flip(m_cross(lever, m_flip(shifted))), 1);
    to->turning = m_step(to->turning, m_step(m_mul(own->turning, joint->by_parent), levered, 1), 1);
    to->coupling = m_step(to->coupling, shifted, 1);
    to->moving = m_step(to->moving, moving, 1);
    to->torque = d_step(d_step(to->torque, m_apply(&stiffness, joint->turn), 1),
                        d_step(d_cross(lever, force), spring, -1), 1);
    to->force = d_step(to->force, force, 1);
}

/* Gives the joint's own part of its bone's turn. */
static vec3 own_turn(const solver *of, uint32_t b)
{
    uint32_t above = carrier_above(of, b);
    dvec own = above == NONE ? of->joints[b].turn : d_step(of->joints[b].turn, of->joints[above].turn, -1);
    return v3((float)own.x, (float)own.y, (float)own.z);
}

static void substitute(solver *of, uint32_t b)
{
    solver_joint *joint = &of->joints[b];
    uint32_t above = carrier_above(of, b);
    if (above != NONE) {
        const solver_joint *parent = &of->joints[above];
        joint->move =
            d_step(parent->move, d_cross(parent->turn, d_from(v3_sub(of->placed[b].at, of->placed[above].at))), 1);
        joint->turn = d_step(joint->turn, m_apply(&joint->by_parent, parent->turn), 1);
    }
    joint->turn = d_step(joint->turn, m_apply(&joint->by_move, joint->move), -1);
    joint->cost = (solver_cost){0};
}

float solver_step(solver *of)
{
    uint32_t count = of->rig->bone_count;
    for (uint32_t b = count; b-- > 0;)
        if (of->joints[b].free)
            eliminate(of, b);
    float most = 0;
    for (uint32_t b = 0; b < count; b++) {
        if (!of->joints[b].free)
            continue;
        substitute(of, b);
        most = greater(most, v3_length(own_turn(of, b)));
    }
    float share = most > LONGEST_STEP ? LONGEST_STEP / most : 1;
    for (uint32_t b = 0; b < count; b++) {
        if (!of->joints[b].free)
            continue;
        vec3 half = quat_rotate(quat_inverse(of->placed[b].turn), v3_scale(own_turn(of, b), share / 2));
        of->pose->turns[b] = quat_unit(quat_mul(of->pose->turns[b], (quat){half.x, half.y, half.z, 1}));
    }
    if (of->floating != NONE) {
        dvec move = of->joints[of->floating].move;
        vec3 shift = v3((float)move.x, (float)move.y, (float)move.z);
        of->pose->shift = v3_step(of->pose->shift, shift, share);
        most = greater(most, v3_length(shift) / of->rig->size);
    }
    pose_place(of->rig, of->pose, of->placed);
    return most;
}
