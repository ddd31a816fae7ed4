#include "anim/solve.h"

/* Pushes that come and go could do so for ever, so after the first few tries they only come. */
enum { MOST_TRIES = 9, FREE_TRIES = 3 };
enum { BOLD_STEPS = 3 };
static const float SHORTEST_STEP = 0.015f;
static const float LONGEST_STEP = 0.5f; /* radians: past this, the straight-line model of a turn is no guide */
static const float MARGIN = 0.004f, MARGIN_A_RADIAN = 0.12f; /* of the body's size; a long step may overshoot */
static const float TOUCHING = 0.0005f; /* of the body's size: a contact this near is first taken to push */
static const float AT_STOP = 0.004f;   /* radians: the same for the end of a range */
static const float CREEP = 2e-5f;      /* of the body's size: a contact that slips less in one step sticks */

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

static void drop_goals(solver *of)
{
    for (uint32_t b = 0; b < of->rig->bone_count; b++)
        if (of->joints[b].free)
            of->joints[b].goals = (solver_cost){0};
    of->contact_count = 0;
}

void solver_begin(solver *of)
{
    for (uint32_t b = 0; b < of->rig->bone_count; b++) {
        of->joints[b].carrier = of->joints[b].free ? b : carrier_above(of, b);
        of->joints[b].last_step = v3(0, 0, 0);
    }
    of->margin = MARGIN * of->rig->size;
    of->reach = LONGEST_STEP;
    of->steps = 0;
    drop_goals(of);
}

static inline void add_pull(solver_cost *to, vec3 lever, vec3 direction, float distance, float weight)
{
    dvec along = d_from(direction), about = d_cross(d_from(lever), along);
    dvec force = d_scale(along, weight), torque = d_scale(about, weight);
    m_add_outer(&to->turning, torque, about);
    m_add_outer(&to->coupling, torque, along);
    m_add_outer(&to->moving, force, along);
    to->torque = d_step(to->torque, torque, distance);
    to->force = d_step(to->force, force, distance);
}

void solver_pull(solver *of, uint32_t bone, vec3 point, vec3 direction, float distance, float weight)
{
    uint32_t b = of->joints[bone].carrier;
    if (b != NONE)
        add_pull(&of->joints[b].goals, v3_sub(point, of->placed[b].at), direction, distance, weight);
}

static float grip_of(const solver *of, const solver_contact *each, float depth, vec3 slip)
{
    /* A spring whose force at that slip is the most that friction can give. */
    return each->weight * clamp(each->friction * depth / (v3_length(slip) + CREEP * of->rig->size), 0, 1);
}

void solver_push(solver *of, solver_contact contact)
{
    contact.bone = of->joints[contact.bone].carrier;
    contact.pushes = contact.depth > -TOUCHING * of->rig->size;
    contact.grip = grip_of(of, &contact, greater(contact.depth, CREEP * of->rig->size), contact.slip);
    if (contact.bone != NONE && of->contact_count < of->most_contacts)
        of->contacts[of->contact_count++] = contact;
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
    solver_cost *to = &of->joints[of->joints[bone].carrier].goals;
    to->turning.x.x += weight;
    to->turning.y.y += weight;
    to->turning.z.z += weight;
    to->torque = d_step(to->torque, d_from(angles_of(quat_mul(goal, quat_inverse(of->placed[bone].turn)))), weight);
}

void solver_align(solver *of, uint32_t bone, vec3 direction, vec3 goal, float weight)
{
    solver_aim(of, bone, quat_mul(quat_between(direction, goal), of->placed[bone].turn), weight);
    if (of->joints[bone].carrier != NONE)
        m_add_outer(&of->joints[of->joints[bone].carrier].goals.turning, d_scale(d_from(direction), -weight),
                    d_from(direction));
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

static inline vec3 v3_from(dvec v)
{
    return v3((float)v.x, (float)v.y, (float)v.z);
}

static float stop_at(float change, float lowest, float highest, float slack, float otherwise)
{
    return change < lowest + slack ? lowest : change > highest - slack ? highest : otherwise;
}

static bool find_stops(solver_joint *of, vec3 change, float slack, bool releases)
{
    vec3 before = of->stop, kept = releases ? v3(FAR, FAR, FAR) : before;
    of->stop = v3(stop_at(change.x, of->lowest.x, of->highest.x, slack, kept.x),
                  stop_at(change.y, of->lowest.y, of->highest.y, slack, kept.y),
                  stop_at(change.z, of->lowest.z, of->highest.z, slack, kept.z));
    return before.x != of->stop.x || before.y != of->stop.y || before.z != of->stop.z;
}

static vec3 within(vec3 change, float most)
{
    return v3(clamp(change.x, -most, most), clamp(change.y, -most, most), clamp(change.z, -most, most));
}

/* A joint's angles change about the axes of half its turn. */
static void measure_joint(const solver *of, uint32_t b)
{
    solver_joint *joint = &of->joints[b];
    quat own = about_axes(of, b, of->pose->turns[b]), half_back = quat_unit((quat){-own.x, -own.y, -own.z, own.w + 1});
    affine axes = affine_from(quat_mul(quat_mul(of->placed[b].turn, joint->axes), half_back), v3(0, 0, 0));
    vec3 angles = angles_of(own), target = solver_angles(of, b, joint->target);
    bounds range = bounds_with((bounds){joint->least, joint->most}, solver_angles(of, b, joint->keyed));
    /* A straight knee could never find the way to bend. */
    range.low.x = joint->least.x > 0 ? joint->least.x : range.low.x;
    if (joint->fastest > 0) {
        vec3 last = solver_angles(of, b, joint->last);
        range = (bounds){v3_add(last, within(v3_sub(range.low, last), joint->fastest)),
                         v3_add(last, within(v3_sub(range.high, last), joint->fastest))};
    }
    vec3 low = v3_sub(range.low, angles), high = v3_sub(range.high, angles);
    joint->ways[0] = v3_scale(axes.x, 2 / (1 + own.w));
    joint->ways[1] = v3_scale(axes.y, 2 / (1 + own.w));
    joint->ways[2] = v3_scale(axes.z, 2 / (1 + own.w));
    joint->wanted = v3_sub(target, angles);
    joint->lowest = within(low, of->reach);
    joint->highest = within(high, of->reach);
    (void)find_stops(joint, v3(0, 0, 0), AT_STOP, true);
    /* A bone under load resists turning, which the straight-line model would miss and overshoot by. */
    double taut = joint->load * bone_length(&of->rig->bones[b]);
    joint->goals.turning = m_step(joint->goals.turning, (dmat){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, taut);
}

static dmat joint_cost(const solver *of, const solver_joint *joint, dvec *torque)
{
    dmat stiffness = {0};
    for (uint32_t i = 0; i < 3; i++) {
        dvec way = d_from(joint->ways[i]);
        float weight = v3_at(joint->stiffness, i), stop = v3_at(joint->stop, i);
        m_add_outer(&stiffness, d_scale(way, stop < FAR ? weight + of->range_weight : weight), way);
        *torque = d_step(*torque, way, weight * v3_at(joint->wanted, i) + (stop < FAR ? of->range_weight * stop : 0));
    }
    return stiffness;
}

static bool is_unloaded(const solver_cost *of)
{
    return of->moving.x.x + of->moving.y.y + of->moving.z.z + of->turning.x.x + of->turning.y.y == 0;
}

/* Works out the joint's best turn for any motion of its parent, and the cost that is left for that parent. */
static void eliminate(solver *of, uint32_t b)
{
    solver_joint *joint = &of->joints[b];
    const solver_cost *own = &joint->cost;
    dvec own_torque = {0};
    /* A joint with no goal on it or below it goes to its target, and is nothing to its parent. */
    if (is_unloaded(own) && b != of->floating) {
        joint->turn = joint->move = (dvec){0};
        for (uint32_t i = 0; i < 3; i++)
            joint->turn = d_step(joint->turn, d_from(joint->ways[i]),
                                 clamp(v3_at(joint->wanted, i), v3_at(joint->lowest, i), v3_at(joint->highest, i)) /
                                     v3_dot(joint->ways[i], joint->ways[i]));
        joint->by_parent = (dmat){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        joint->by_move = (dmat){0};
        return;
    }
    dmat stiffness = b == of->floating ? (dmat){0} : joint_cost(of, joint, &own_torque);
    dmat yielding = m_inverse(m_step(own->turning, stiffness, 1)), back = m_flip(own->coupling);
    joint->turn = m_apply(&yielding, d_step(own->torque, own_torque, 1));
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
    dvec lever = d_from(v3_sub(of->placed[b].at, of->placed[above].at));
    dmat coupling = m_mul(stiffness, joint->by_move), shifted = m_step(coupling, m_cross(lever, moving), 1);
    dmat levered = m_step(m_cross(lever, m_flip(coupling)), m_flip(m_cross(lever, m_flip(shifted))), 1);
    dvec torque = d_step(d_step(m_apply(&stiffness, joint->turn), d_cross(lever, force), 1), own_torque, -1);
    joint->handed =
        (solver_cost){m_step(m_mul(own->turning, joint->by_parent), levered, 1), shifted, moving, torque, force};
}

static void hand_on(const solver_joint *from, solver_cost *to)
{
    double share = 1 - from->detached;
    const solver_cost *own = &from->handed;
    *to = (solver_cost){m_step(to->turning, own->turning, share), m_step(to->coupling, own->coupling, share),
                        m_step(to->moving, own->moving, share), d_step(to->torque, own->torque, share),
                        d_step(to->force, own->force, share)};
}

/* Gives the joint's own part of its bone's turn. */
static vec3 own_turn(const solver *of, uint32_t b)
{
    uint32_t above = carrier_above(of, b);
    return v3_from(above == NONE ? of->joints[b].turn : d_step(of->joints[b].turn, of->joints[above].turn, -1));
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
}

static void add_contact(solver *of, const solver_contact *each)
{
    solver_cost *to = &of->joints[each->bone].cost;
    vec3 lever = v3_sub(each->point, of->placed[each->bone].at);
    add_pull(to, lever, each->normal, each->depth, each->weight);
    if (each->grip <= 0)
        return;
    vec3 first = v3_perpendicular(each->normal), second = v3_cross(each->normal, first);
    add_pull(to, lever, first, v3_dot(each->slip, first), each->grip);
    add_pull(to, lever, second, v3_dot(each->slip, second), each->grip);
}

/* Only the joints between the root and what has changed need be worked out again. */
static void eliminate_stale(solver *of)
{
    uint32_t count = of->rig->bone_count;
    for (uint32_t b = count; b-- > 0;) {
        solver_joint *joint = &of->joints[b];
        if (!joint->free || !joint->stale)
            continue;
        joint->cost = joint->goals;
        if (carrier_above(of, b) != NONE)
            of->joints[carrier_above(of, b)].stale = true;
    }
    for (uint32_t i = 0; i < of->contact_count; i++)
        if (of->contacts[i].pushes && of->joints[of->contacts[i].bone].stale)
            add_contact(of, &of->contacts[i]);
    for (uint32_t b = count; b-- > 0;) {
        solver_joint *joint = &of->joints[b];
        if (!joint->free)
            continue;
        if (joint->stale) {
            eliminate(of, b);
            joint->alone = joint->turn;
        }
        joint->turn = joint->alone;
        joint->stale = false;
        uint32_t above = carrier_above(of, b);
        if (above != NONE && of->joints[above].stale && !is_unloaded(&joint->cost))
            hand_on(joint, &of->joints[above].cost);
    }
}

/* Solves for the contacts and stops that are taken to push. True if the answer shows that others do. */
static bool try_step(solver *of, uint32_t tries)
{
    bool releases = tries < FREE_TRIES;
    uint32_t count = of->rig->bone_count;
    bool differs = false;
    eliminate_stale(of);
    for (uint32_t b = 0; b < count; b++) {
        solver_joint *joint = &of->joints[b];
        if (!joint->free)
            continue;
        substitute(of, b);
        vec3 own = own_turn(of, b);
        joint->stale =
            b != of->floating &&
            find_stops(joint, v3(v3_dot(own, joint->ways[0]), v3_dot(own, joint->ways[1]), v3_dot(own, joint->ways[2])),
                       0, releases);
        differs |= joint->stale;
    }
    for (uint32_t i = 0; i < of->contact_count; i++) {
        solver_contact *each = &of->contacts[i];
        solver_joint *joint = &of->joints[each->bone];
        vec3 moved = v3_add(v3_from(joint->move),
                            v3_cross(v3_from(joint->turn), v3_sub(each->point, of->placed[each->bone].at)));
        float depth = each->depth - v3_dot(moved, each->normal);
        bool pushes = depth > 0 || (each->pushes && !releases);
        differs |= each->pushes != pushes || (!tries && each->pushes && each->friction > 0);
        joint->stale |= each->pushes != pushes || (each->pushes && each->friction > 0);
        each->grip =
            each->pushes ? grip_of(of, each, depth, v3_across(v3_sub(each->slip, moved), each->normal)) : each->grip;
        each->pushes = pushes;
    }
    return differs;
}

float solver_step(solver *of)
{
    uint32_t count = of->rig->bone_count;
    for (uint32_t b = 0; b < count; b++) {
        of->joints[b].stale = true;
        if (of->joints[b].free && b != of->floating)
            measure_joint(of, b);
    }
    for (uint32_t tries = 0; try_step(of, tries) && tries + 1 < MOST_TRIES;)
        tries++;
    float most = 0, onward = 0, whole = 0;
    for (uint32_t b = 0; b < count; b++) {
        solver_joint *joint = &of->joints[b];
        if (!joint->free)
            continue;
        dmat back = m_flip(joint->cost.coupling);
        dvec force = d_step(d_step(joint->cost.force, m_apply(&joint->cost.moving, joint->move), -1),
                            m_apply(&back, joint->turn), -1);
        joint->load = v3_length(v3_from(force));
        vec3 own = own_turn(of, b);
        most = greater(most, v3_length(own));
        onward += v3_dot(own, joint->last_step);
        whole += v3_dot(own, own);
        joint->last_step = own;
    }
    /* A step that undoes the last one would go to and fro for ever. */
    if (onward < -0.5f * whole)
        of->reach = lesser(of->reach, most) / 2.5f;
    /* Nor does a limb that buckles ever settle, unless its steps shorten. */
    of->reach = greater(of->reach * (++of->steps > BOLD_STEPS ? 0.7f : 1), SHORTEST_STEP);
    of->margin = (MARGIN + MARGIN_A_RADIAN * lesser(most, LONGEST_STEP)) * of->rig->size;
    float share = lesser(1.5f * LONGEST_STEP / greater(most, 1e-9f), 1);
    for (uint32_t b = 0; b < count; b++) {
        if (!of->joints[b].free)
            continue;
        vec3 half = quat_rotate(quat_inverse(of->placed[b].turn), v3_scale(own_turn(of, b), share / 2));
        of->pose->turns[b] = quat_unit(quat_mul(of->pose->turns[b], (quat){half.x, half.y, half.z, 1}));
    }
    if (of->floating != NONE) {
        vec3 shift = v3_from(of->joints[of->floating].move);
        of->pose->shift = v3_step(of->pose->shift, shift, share);
        most = greater(most, v3_length(shift) / of->rig->size);
    }
    pose_place(of->rig, of->pose, of->placed);
    drop_goals(of);
    return most;
}
