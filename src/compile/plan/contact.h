/* How near a limb comes to the rest of the body, as it is modelled or as it would be if a joint were turned. The limb
 * is taken as a set of balls, and the rest as its shapes, unblended. */
#ifndef SINEW_PLAN_CONTACT_H
#define SINEW_PLAN_CONTACT_H

#include "compile/plan/builder.h"

typedef struct contact_ball {
    vec3 centre;
    float radius;
    float margin;  /* the gap that it should have */
    uint32_t link; /* how many of the limb's long bones come before its own */
    uint32_t side; /* 0, or 1 on the second of a pair */
    bool on_bone;  /* and not in added flesh */
} contact_ball;

typedef struct contact_obstacle {
    const shape *shape;
    vec3 middle;
    float extent; /* the radius of a ball that holds it */
} contact_obstacle;

typedef struct contact_study {
    builder *b;
    const limb *sides[2]; /* the second is NULL unless it is a pair */
    LIST(contact_ball) balls;
    LIST(contact_obstacle) obstacles;
    float slot; /* the width of the cut that the skin makes between parts */
    bool has_floor;
} contact_study;

/* A turn of one long bone about its start, as for the first side. */
typedef struct joint_turn {
    uint32_t link;
    quat turn;
} joint_turn;

typedef struct contact {
    float crowding; /* 0 if every ball has its margin; about 1 for each that only touches */
    float depth;    /* the deepest overlap, in radii of the thinner of the two */
    float pressed;  /* the share of its long bones that lies against the trunk or a leg */
    uint32_t other; /* the bone that it is deepest in, or else nearest to; NONE if it is near none */
} contact;

/* Below 0 inside; exact only near the shape. */
float contact_distance(const shape *of, vec3 point);
/* In scratch memory. `second` may be NULL, and a neck may stand in for a tail. Flesh near the root is left out, since
 * there it merges: `reach` is as for a part. */
contact_study contact_prepare(builder *b, const limb *first, const limb *second, float reach);
contact contact_measure(const contact_study *of, joint_turn tried);

#endif
