/* A gesture and the ground: where the floor is, how the figure travels over it, and when each foot is planted. */
#ifndef SINEW_RETARGET_FOOTING_H
#define SINEW_RETARGET_FOOTING_H

#include "compile/model/take.h"
#include "compile/retarget/gesture.h"

/* A hand, a knee or an elbow against the floor. */
typedef struct prop_track {
    float *heights; /* of its underside */
    bool *planted;
} prop_track;

/* Each array has an item a frame, in scratch memory. */
typedef struct footfalls {
    float *heights[2]; /* of each sole's lowest point, over its level */
    bool *planted[2];
    vec3 *travel; /* the part of the hips' path that a game should move the creature by */
    sinew_contact contact;
    bool steady;
    float *headings;  /* and turn it by */
    float *levels[2]; /* of the stair under each foot; 0 on the floor */
    prop_track hands[2], elbows[2], knees[2];
    float *lie; /* 0 to 1: how far the trunk rests on the floor */
} footfalls;

/* Also moves the gesture: onto the floor at y = 0, to start at the origin facing +Z, and, if it walks on the spot,
 * along the ground. Each frame is left turned back by its heading. `wanted` is a contact, or NONE to infer it. */
footfalls footing_find(context *ctx, const clip_source *who, gesture *motion, uint32_t wanted);

#endif
