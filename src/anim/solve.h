/* The whole-body solve. Goals pull on points and turns of any bones, each joint is drawn toward a target and held in
 * its range, and one Gauss-Newton step finds the turns that suit them all best. The step takes time in proportion to
 * the number of joints, as it is Featherstone's articulated-body recursion (1983) with costs in place of inertias.
 *
 * A goal's weight is its cost for missing by one unit of length, or by one radian. */
#ifndef SINEW_ANIM_SOLVE_H
#define SINEW_ANIM_SOLVE_H

#include "anim/pose.h"

/* Doubles, as a planted foot's weight is a million times a knee's. */
typedef struct dvec {
    double x, y, z;
} dvec;
typedef struct dmat {
    dvec x, y, z; /* columns */
} dmat;

/* The goals on a bone and all below it, as a quadratic in its small turn and its pivot's small move. */
typedef struct solver_cost {
    dmat turning, coupling, moving;
    dvec torque, force;
} solver_cost;

typedef struct solver_joint {
    bool free;        /* else the solve leaves its turn alone */
    quat axes;        /* in its bone's space: x is the hinge, and y runs along the bone */
    vec3 least, most; /* about those axes from the bind pose, as solver_angles measures */
    vec3 stiffness;   /* the target's weight about each axis; never 0 */
    quat target;      /* as a pose's turn */
    quat keyed;       /* the same: the range is widened to hold it */
    quat last;        /* the same: the turn a moment ago, from which no angle may go further than `fastest` */
    float fastest;    /* or 0 */
    float detached;   /* 0 to 1: how far the goals on it and below it leave the joints above it alone */
    /* The solver's own: */
    uint32_t carrier;                /* the nearest free joint at or above it, or NONE */
    solver_cost goals, cost, handed; /* the last is what its parent took of that */
    bool stale;                      /* something on it or below it has changed since */
    dmat by_parent, by_move;
    dvec alone, turn, move;       /* the first is its turn if its parent stays still */
    vec3 ways[3];                 /* in which its angles change */
    vec3 wanted, lowest, highest; /* changes of those */
    vec3 stop;                    /* the change at which each meets the end of its range; FAR if it does not */
    vec3 last_step;
    vec3 core[2]; /* the ends of its solid, for clearance */
    float come;   /* how far those have moved, in all */
    float load;   /* the force through it in the last step */
} solver_joint;

/* A goal that only pushes. */
typedef struct solver_contact {
    uint32_t bone;
    vec3 point, normal; /* the point is in the world, and goes with the bone */
    float depth;        /* by which it must move along the normal; less than 0 if it has that much room */
    float weight;
    float friction; /* Coulomb's */
    vec3 slip;      /* the way back along the surface, to where it would not have slid */
    /* The solver's own: */
    bool pushes;
    float grip;
} solver_contact;

typedef struct solver {
    const struct skeleton *rig;
    solver_joint *joints; /* for each bone */
    rigid *placed;        /* the same; a step keeps it up to date */
    struct pose *pose;
    uint32_t floating; /* the top free joint if the pose's shift is free too, or NONE. Only goals hold it */
    float range_weight;
    solver_contact *contacts;
    uint32_t most_contacts, contact_count;
    /* The solver's own, from step to step toward one pose: */
    float margin; /* the length within which it must be told of contacts */
    float reach;  /* radians that a joint is trusted to turn */
    uint32_t steps;
} solver;

/* Before each new pose, and after joints have been freed or locked. Drops all goals. */
void solver_begin(solver *of);
/* The point, which is in the world and goes with the bone, should move by `distance` along the unit `direction`. */
void solver_pull(solver *of, uint32_t bone, vec3 point, vec3 direction, float distance, float weight);
/* The same along the floor, and in all three directions. */
void solver_pull_level(solver *of, uint32_t bone, vec3 point, vec3 way, float weight);
void solver_pull_to(solver *of, uint32_t bone, vec3 point, vec3 goal, float weight);
/* Give every contact that is within the margin. When the list is full, the rest wait. */
void solver_push(solver *of, solver_contact contact);
/* The bone's whole turn should be `goal`. */
void solver_aim(solver *of, uint32_t bone, quat goal, float weight);
/* Only that a unit direction, which goes with the bone, should come to be `goal`. */
void solver_align(solver *of, uint32_t bone, vec3 direction, vec3 goal, float weight);
/* Moves the pose toward the goals and drops them. Gives the greatest turn, or shift in the body's sizes. */
float solver_step(solver *of);

/* A turn of the bone from the bind pose, about the joint's axes: four times the tangent of a quarter of the angle,
 * which is close to radians and has no pole short of a whole turn. */
vec3 solver_angles(const solver *of, uint32_t bone, quat turn);
static inline float solver_angle(float radians)
{
    return 4 * sine(radians / 4) / cosine(radians / 4);
}

#endif
