/* Times within a creature's clips. */
#ifndef SINEW_FILM_CLIP_H
#define SINEW_FILM_CLIP_H

#include "base/transform.h"
#include "sinew.h"

enum { FRAMES_A_SECOND = 30 };

typedef struct clip_time {
    const sinew_clip *clip; /* NULL for the bind pose */
    float time;             /* from the clip's start; a loop goes round, and any other clip holds its end */
} clip_time;

static inline float clip_seconds(const sinew_clip *clip)
{
    return clip ? clip->seconds : 0;
}

static inline bool clip_loops(const sinew_clip *clip)
{
    return clip && clip->loop && clip->seconds > 0;
}

/* A clip is baked in this many equal steps, and findings count their frames in them. */
static inline float clip_last_frame(const sinew_clip *clip)
{
    return roundf(clip_seconds(clip) * FRAMES_A_SECOND);
}

static inline clip_time clip_frame(const sinew_clip *clip, float frame)
{
    return (clip_time){clip, lesser(frame / greater(clip_last_frame(clip), 1), 1) * clip_seconds(clip)};
}

/* From 0 to the clip's length. A loop's last frame can be asked for, so it goes round only after that. */
static inline float clip_time_within(clip_time at)
{
    float seconds = clip_seconds(at.clip);
    return at.time > seconds && clip_loops(at.clip) ? fmodf(at.time, seconds) : clamp(at.time, 0, seconds);
}

/* How far a game has moved the creature by then, in its own axes. */
static inline vec3 clip_travel(clip_time at)
{
    if (!at.clip || at.clip->seconds <= 0 || !at.clip->travel)
        return v3(0, 0, 0);
    float within = clip_time_within(at), frames = within / at.clip->seconds * (float)(at.clip->frame_count - 1);
    size_t frame = lesser_count((uint32_t)frames, at.clip->frame_count - 2);
    const float *before = at.clip->travel + 3 * frame;
    vec3 in_this_round = v3_mix(v3_load(before), v3_load(before + 3), frames - (float)frame);
    return v3_step(in_this_round, v3_load(at.clip->velocity), clip_loops(at.clip) ? at.time - within : 0);
}

#endif
