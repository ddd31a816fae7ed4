#ifndef SINEW_GEOM_CAPSULE_H
#define SINEW_GEOM_CAPSULE_H

#include "base/maths.h"

typedef struct capsule {
    vec3 from, to; /* the centres of its caps */
    float radius;
} capsule;

/* The capsule along x, y or z whose surface lies nearest to the points, which should be spread evenly over a
 * surface. Where the surface is an open tube, the caps' centres lie at its mouths. y wins a near tie. */
capsule capsule_fit(const vec3 *points, uint32_t count);

#endif
