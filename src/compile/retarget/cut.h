/* Which stretch of a clip to play, and whether it loops. */
#ifndef SINEW_RETARGET_CUT_H
#define SINEW_RETARGET_CUT_H

#include "compile/model/clip_request.h"
#include "compile/retarget/gesture.h"

typedef struct cut {
    float from, to; /* in the source's time */
    float seconds;  /* how long it plays */
    bool loop;
    uint32_t contact; /* as asked for, or as the names tell; NONE if the feet must */
} cut;

/* Drops a calibration pose, applies the request's times, and finds one good cycle in a take that must loop.
 * Fails with "clip.times" if the times lie outside the clip, and "limit.clip_length" if too much is left. */
cut cut_choose(context *ctx, const clip_source *who, const scene_animation *clip, const clip_request *request);

#endif
