/* How a GLB's clip plays: by its extras if Sinew made it, and else by its name. */
#ifndef SINEW_FILM_CLIP_H
#define SINEW_FILM_CLIP_H

#include "codec/scene.h"

enum { FRAMES_A_SECOND = 30 };

typedef struct moment {
    const scene_animation *clip; /* NULL for the bind pose */
    float time;                  /* from the clip's start; a loop goes round, and any other clip holds its end */
} moment;

static inline float clip_seconds(const scene_animation *clip)
{
    return clip ? clip->end - clip->start : 0;
}
/* A clip is baked in this many equal steps, and findings count their frames in them. */
static inline float clip_last_frame(const scene_animation *clip)
{
    return roundf(clip_seconds(clip) * FRAMES_A_SECOND);
}
static inline moment clip_frame(const scene_animation *clip, float frame)
{
    return (moment){clip, lesser(frame / greater(clip_last_frame(clip), 1), 1) * clip_seconds(clip)};
}
bool clip_loops(const scene_animation *clip);
/* True for a clip in water, in the air or under the ground, which may go below y = 0. */
bool clip_leaves_floor(const scene_animation *clip);
/* True for a death, which is not played twice or got up from. */
bool clip_ends_fallen(const scene_animation *clip);
/* How far a game has moved the creature by then, in its own axes. */
vec3 clip_travel(moment at);
/* 0 shut, 1 wide. */
float clip_jaw(moment at);
/* Each node's own transform by then. */
void clip_sample(const scene *from, moment at, transform *locals);

/* Whether `name` holds the lower-case `word`, in any case. */
bool name_mentions(const char *name, const char *word);

#endif
