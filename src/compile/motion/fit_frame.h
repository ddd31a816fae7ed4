/* The whole-body solve of one frame of a take, for the passes of fit.c. */
#ifndef SINEW_MOTION_FIT_FRAME_H
#define SINEW_MOTION_FIT_FRAME_H

#include "compile/motion/contacts.h"
#include "compile/motion/joints.h"

typedef struct miss {
    float fault; /* as a share of what a check allows */
    uint32_t bone;
} miss;

typedef struct fitting {
    const character *who;
    take *take;
    solver solver;
    contacts floor;
    clearance flesh;
    clearance_pair *near;
    pose *wanted;
    vec3 *changes; /* for each bone and then each frame, smoothed; Root's are the shift's */
    bool *due;     /* for each frame, whether the next pass must solve it */
    miss *misses;  /* for each frame, its worst contact */
    /* In the last pass, what the frame before had to add to its rough answer, which this one will need too: */
    bool carries_on;
    quat added[MOST_BONES];
    vec3 added_shift;
} fitting;

typedef struct outcome {
    bool strayed; /* to another answer than its last, so the next frame had better start from this one */
    bool unmet;   /* a planted foot has moved */
} outcome;

static inline vec3 *changes_of(const fitting *work, uint32_t b)
{
    return work->changes + (size_t)b * work->take->frame_count;
}

/* Frees the joints named by `which`. */
fitting fit_begin(context *ctx, const character *who, uint32_t which, take *to);
/* The take's poses, as they now are, become the targets. */
void fit_take_targets(context *ctx, fitting *work);
/* In place of solving a frame that is right as it is, before the next is solved. */
void fit_pass_by(fitting *work, uint32_t f);
/* `before` may be NONE. A `slack` over 1 stops so many times sooner. */
outcome fit_frame(fitting *work, uint32_t f, uint32_t before, bool anew, float slack);

#endif
