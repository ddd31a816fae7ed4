/* Goals that keep limbs out of each other and out of the body. */
#ifndef SINEW_ANIM_CLEARANCE_H
#define SINEW_ANIM_CLEARANCE_H

#include "anim/solve.h"

/* The flesh round a bone, in that bone's space: a capsule whose section is an ellipse. */
typedef struct solid {
    vec3 centre;
    quat axes;  /* y runs along it */
    vec3 half;  /* of its width, length and depth; 0 if the bone has no flesh */
    float mass; /* in any one unit */
} solid;

typedef struct placed_solid {
    vec3 centre, along; /* along reaches the end of its straight part */
    quat axes;
    vec3 radii;
} placed_solid;

typedef struct clearance_pair {
    uint16_t limb_bone, obstacle;
    float allowed; /* how far they may overlap */
} clearance_pair;

typedef struct clearance {
    const solid *solids; /* for each bone */
    const clearance_pair *pairs;
    uint32_t pair_count;
    float *due;    /* for each pair, zeroed at first: how far its two solids may have come before it is tried again */
    float allowed; /* an overlap that pushes nothing */
} clearance;

placed_solid clearance_place(const struct skeleton *of, const rigid *placed, const solid *own, uint32_t b);
/* Less than 0 outside it; -FAR, with no `way` out, if it is surely further off than `near`. */
float clearance_point_depth(const placed_solid *in, vec3 point, float near, vec3 *way);
/* Lists the bones that could meet, unless `out` is NULL, and gives their number. `bound` is the bind pose, placed. */
uint32_t clearance_list(const struct skeleton *of, const solid *solids, const rigid *bound, clearance_pair *out);
/* How much deeper than is allowed the two overlap; less than 0 if they have room. */
float clearance_depth(const struct skeleton *of, const rigid *placed, const solid *solids, clearance_pair pair);
/* Copies the pairs that are within `margin` of each other, and gives their number. */
uint32_t clearance_keep_near(const clearance *of, const solver *in, float margin, clearance_pair *out);
/* Adds a goal for each pair that overlaps, and gives the deepest overlap. A tail gives way to an arm, that to a leg,
 * and that to the trunk; or with `by_mass` both are pushed, and the weight is for each unit of their mean mass. */
float clearance_push(const clearance *of, solver *in, float weight, bool by_mass);

#endif
