#include "anim/ragdoll.h"

enum { MOST_ROUNDS = 10 };
static const float SETTLED = 0.01f;        /* radians: a round that turns no joint further has found the pose */
static const float PRESSED = 0.002f;       /* of the body's size: a contact that is no deeper is met */
static const float NEAR = 0.03f;           /* the same: more than a step's rounds move a bone */
static const float GROUND_HARDNESS = 2;    /* times the whole body's inertia, so that it stops in a step or two */
static const float FLESH_HARDNESS = 8;     /* times the mean of the two parts' */
static const float RANGE_HARDNESS = 0.02f; /* times the whole body's, at a lever of its size */
static const float FRICTION = 0.9f;        /* of hide on earth */
static const float RECOVERY = 0.15f;       /* of the speed of a fall through half its size */
static const float DAMPING = 0.3f;         /* of a joint's critical damping */
static const float VISCOSITY = 5;          /* the tone for which a limp joint is damped */
/* Of the whole body's: a toe or a tail's tip has tendons too, and is not flicked about. */
static const float LEAST_MOMENT = 3e-4f, LEAST_INERTIA = 1e-4f;
static const float FASTEST = 20;             /* radians a second, past which tendons take the strain */
static const float HINGE_TONE = 60;          /* of the ligaments that keep a knee in its plane */
static const float HINGE_PLAY = 15 * DEGREE; /* a joint whose range is narrower than this about an axis is a hinge */

/* About an axis across it, which steadies a thin bone's twist too. */
static float spread_of(const solid *of)
{
    return square(of->half.y) / 3 + (square(of->half.x) + square(of->half.z)) / 8;
}

void ragdoll_begin(ragdoll *of, const struct pose *earlier, const rigid *earlier_placed)
{
    const solver *in = of->solver;
    of->mass = 0;
    of->last_shift = earlier->shift;
    for (uint32_t b = 0; b < in->rig->bone_count; b++) {
        const solid *flesh = &of->flesh.solids[b];
        of->bones[b] = (ragdoll_bone){of->bones[b].tone,           in->pose->turns[b], .last = in->placed[b],
                                      .before = earlier_placed[b], earlier->turns[b],  in->pose->turns[b]};
        of->mass += flesh->mass;
        vec3 centre = posed_point(in->rig, in->placed, b, flesh->centre);
        for (uint32_t above = b; above != NONE; above = in->rig->bones[above].parent) {
            float lever = sqrtf(square(v3_distance(centre, in->placed[above].at)) + spread_of(flesh));
            of->bones[above].mass += flesh->mass;
            of->bones[above].moment += flesh->mass * lever;
            of->bones[above].inertia += flesh->mass * square(lever);
        }
    }
}

/* `from`, turned on by as much as it takes from `earlier` to `later`. */
static quat turned_on(quat from, quat earlier, quat later)
{
    return quat_unit(quat_mul(quat_mul(later, quat_inverse(earlier)), from));
}

/* A muscle and a damper are two springs, to the animation's turn and to where the joint would be if it kept pace with
 * that. The pose is carried on at its present speed, as a first guess. */
static void tense(ragdoll *of, uint32_t b)
{
    ragdoll_bone *own = &of->bones[b];
    solver_joint *joint = &of->solver->joints[b];
    quat now = of->solver->pose->turns[b];
    float weight = of->gravity * greater(own->moment, LEAST_MOMENT * of->mass * of->solver->rig->size);
    float pull = own->tone * weight,
          damper = 2 * DAMPING *
                   sqrtf((own->tone + VISCOSITY) * weight *
                         greater(own->inertia, LEAST_INERTIA * of->mass * square(of->solver->rig->size))) /
                   of->step;
    joint->target = quat_blend(turned_on(now, own->last_muscle, own->muscle), own->muscle, pull / (pull + damper));
    joint->keyed = own->muscle;
    joint->last = now;
    joint->fastest = FASTEST * of->step;
    vec3 play = v3_sub(joint->most, joint->least);
    joint->stiffness = v3(pull + damper, pull + damper + (play.y < HINGE_PLAY ? HINGE_TONE * weight : 0),
                          pull + damper + (play.z < HINGE_PLAY ? HINGE_TONE * weight : 0));
    of->solver->pose->turns[b] = turned_on(now, own->last_turn, now);
    own->last_turn = now;
    own->last_muscle = own->muscle;
}

/* From a bone's centre of mass to where its momentum and gravity would take that. */
static vec3 way_to_coast(const ragdoll *of, uint32_t b, vec3 *centre)
{
    const ragdoll_bone *own = &of->bones[b];
    vec3 local = v3_sub(of->flesh.solids[b].centre, of->solver->rig->bones[b].start);
    vec3 coasting = v3_mix(rigid_point(own->before, local), rigid_point(own->last, local), 2);
    coasting.y -= of->falling * of->gravity * square(of->step);
    *centre = rigid_point(of->solver->placed[b], local);
    return v3_sub(coasting, *centre);
}

/* Limbs that are jammed together push a little unevenly, and would lift the body if nothing were under it. */
static void fall_freely(ragdoll *of)
{
    solver *in = of->solver;
    vec3 centre;
    for (uint32_t b = 0; b < in->rig->bone_count; b++)
        in->pose->shift.y += way_to_coast(of, b, &centre).y * of->flesh.solids[b].mass / of->mass;
    pose_place(in->rig, in->pose, in->placed);
}

static void keep_momentum(ragdoll *of, uint32_t b)
{
    solver *in = of->solver;
    const solid *flesh = &of->flesh.solids[b];
    const ragdoll_bone *own = &of->bones[b];
    vec3 centre, way = way_to_coast(of, b, &centre);
    float weight = flesh->mass / square(of->step);
    solver_pull_to(in, b, centre, v3_add(centre, way), weight);
    solver_aim(in, b, turned_on(own->last.turn, own->before.turn, own->last.turn), weight * spread_of(flesh));
}

void ragdoll_contact(ragdoll *of, uint32_t bone, vec3 point, vec3 normal, float depth)
{
    solver *in = of->solver;
    vec3 back = v3_sub(rigid_point(of->bones[bone].last, rigid_local(in->placed[bone], point)), point);
    /* What was inside already is eased out, or it would be shot out. */
    depth = lesser(depth, greater(v3_dot(back, normal), 0) + RECOVERY * sqrtf(of->gravity * in->rig->size) * of->step);
    solver_push(in, (solver_contact){bone, point, normal, depth, GROUND_HARDNESS * of->mass / square(of->step),
                                     FRICTION * (1 - of->bones[bone].slipperiness), v3_across(back, normal)});
    of->deepest = greater(of->deepest, depth);
    of->borne |= depth > -PRESSED * in->rig->size;
}

float ragdoll_step(ragdoll *of)
{
    solver *in = of->solver;
    const struct skeleton *rig = in->rig;
    for (uint32_t b = 0; b < rig->bone_count; b++)
        if (in->joints[b].free)
            tense(of, b);
    vec3 shift = in->pose->shift;
    in->pose->shift = in->floating == NONE ? shift : v3_mix(of->last_shift, shift, 2);
    of->last_shift = shift;
    in->range_weight = RANGE_HARDNESS * of->mass * square(rig->size / of->step);
    pose_place(rig, in->pose, in->placed);
    clearance near = {of->flesh.solids, of->near, clearance_keep_near(&of->flesh, in, NEAR * rig->size, of->near)};
    float turned = FAR;
    of->borne = false;
    for (uint32_t round = 0;; round++) {
        of->deepest = 0;
        if (of->touch)
            of->touch(of, of->data);
        if (round == MOST_ROUNDS || (turned < SETTLED && of->deepest < PRESSED * rig->size))
            break;
        (void)clearance_push(&near, in, FLESH_HARDNESS / square(of->step), true);
        for (uint32_t b = 0; b < rig->bone_count; b++)
            if (of->flesh.solids[b].mass > 0 && in->joints[b].carrier != NONE)
                keep_momentum(of, b);
        turned = solver_step(in);
    }
    solver_begin(in);
    if (in->floating != NONE && !of->borne && of->falling >= 1)
        fall_freely(of);
    float moved = 0;
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        moved = greater(moved, v3_distance(of->bones[b].last.at, in->placed[b].at));
        of->bones[b].before = of->bones[b].last;
        of->bones[b].last = in->placed[b];
    }
    return moved;
}
