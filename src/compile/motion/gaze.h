/* What eyes do unbidden: they lead the head, hold to what is ahead, glance about and blink. */
#ifndef SINEW_MOTION_GAZE_H
#define SINEW_MOTION_GAZE_H

#include "compile/model/take.h"

typedef struct gaze_request {
    const take *take;
    const head *head;
    const quat *turns; /* the head's over the ground, in each frame */
    bool stares, glances;
} gaze_request;

/* Degrees to the left and up, for each frame. In scratch memory. */
const vec2 *gaze_looks(context *ctx, const gaze_request *of);
/* How far a blink has shut the lids in that frame. */
float gaze_blink(const take *in, uint32_t frame);

#endif
