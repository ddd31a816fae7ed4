/* The tree of balls that runs down the middle of the flesh. */
#ifndef SINEW_AUTORIG_THINNING_H
#define SINEW_AUTORIG_THINNING_H

#include "compile/autorig/flesh.h"

enum { MOST_TIPS = 160, MOST_FILLERS = 40 }; /* a filler is a way to thick flesh that has no tip */

typedef struct medial_ball {
    vec3 at;
    float radius;
    uint32_t parent; /* earlier in the list; NONE for the first, which is the deepest on the mirror plane */
    float clear;     /* at a tip, for how long a way it stands clear of all that reaches further; elsewhere 0 */
    float volume;    /* of the cells that it owns */
    float detail;    /* how many of the model's vertices lie on those */
} medial_ball;

typedef struct medial_tree {
    LIST(medial_ball) balls;
    uint32_t *owners; /* for each cell, the ball whose surface is nearest through the flesh */
} medial_tree;

medial_tree thin_flesh(context *ctx, const flesh *body, const mesh *model);

#endif
