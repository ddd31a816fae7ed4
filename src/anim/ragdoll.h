/* Physics on the whole-body solve. Each fixed step is an implicit one: every bone's goal is to be where its momentum
 * and gravity would take it, at a weight of its mass (Martin et al. 2011). So joints never part, and no contact is too
 * hard for it. Muscles draw the joints toward an animation. */
#ifndef SINEW_ANIM_RAGDOLL_H
#define SINEW_ANIM_RAGDOLL_H

#include "anim/clearance.h"

typedef struct ragdoll_bone {
    float tone;  /* set by the caller: a muscle's torque at one radian, against that of the flesh's weight held level */
    quat muscle; /* the same: the turn that it pulls toward. The floating joint has none */
    float slipperiness; /* the same: the share of friction that it lacks */
    /* The ragdoll's own: */
    float mass, moment, inertia; /* of all that hangs from the joint, about it */
    rigid last, before;          /* as it was placed one and two steps ago */
    quat last_turn, last_muscle;
} ragdoll_bone;

typedef struct ragdoll {
    solver *solver; /* its joints' axes, ranges and freedom are the caller's; their targets and stiffness are not */
    clearance flesh;
    clearance_pair *near; /* room for all of flesh's pairs */
    ragdoll_bone *bones;
    float gravity; /* lengths a second squared, which muscles are measured against */
    float falling; /* the share of gravity that acts */
    float step;    /* seconds */
    /* Called in each round of a step, to add the world's contacts and any goals of the caller's. */
    void (*touch)(struct ragdoll *doll, void *data);
    void *data;
    /* The ragdoll's own: */
    float mass, deepest;
    bool borne; /* it met the world in this step */
    vec3 last_shift;
} ragdoll;

/* Takes over the solver's pose, moving as it did from `earlier`, one step before. Both have placed their bones. */
void ragdoll_begin(ragdoll *of, const struct pose *earlier, const rigid *earlier_placed);
/* One step. The caller may first move the joints that are not free. Gives the furthest that a bone moved. */
float ragdoll_step(ragdoll *of);
/* For `touch`: the point, which goes with the bone, is `depth` inside something whose surface faces `normal`. Give
 * those within the solver's margin too. */
void ragdoll_contact(ragdoll *of, uint32_t bone, vec3 point, vec3 normal, float depth);

#endif
