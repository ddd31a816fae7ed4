/* What a creature holds and wears, as the gear stage makes it and the motion stage moves it. */
#ifndef SINEW_MODEL_GEAR_H
#define SINEW_MODEL_GEAR_H

#include "compile/model/overlay.h"
#include "compile/model/spec_gear.h"

#define GEAR_NODE "gear"

enum { MOST_GEAR_BALLS = 56, GEAR_BALLS_A_GROUP = 4 };

typedef struct gear_ball {
    vec3 centre;
    float radius;
} gear_ball;

/* A hand on a haft. Its frame's origin is the middle of the grip, y runs along the haft and z is the edge. */
typedef struct gear_grip {
    uint32_t limb; /* or NONE */
    affine frame;
    float radius;
} gear_grip;

/* A thing in the hand, where it is as the body is modelled. */
typedef struct gear_held {
    const gear_spec *spec;
    uint32_t socket; /* the bone that carries it */
    gear_grip first, second;
    float second_along;     /* from the first grip to the second */
    LIST(gear_ball) balls;  /* which cover it */
    LIST(gear_ball) groups; /* each holds the next few of those */
} gear_held;

typedef struct gear {
    /* Every vertex of these meshes is solid: motion keeps it out of the floor, whichever bones it is bound to. */
    overlays looks;
    LIST(gear_held) held; /* the right hand's first */
} gear;

static inline bool gear_is_flat(const gear_held *thing)
{
    return thing->spec->kind == GEAR_SWORD || thing->spec->kind == GEAR_AXE || thing->spec->kind == GEAR_SHIELD;
}

uint32_t gear_triangles(const gear *of);
/* Puts the gear's meshes, materials and images after those that are there. */
void gear_add_to(context *ctx, const gear *of, overlays *to);

#endif
