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

/* Where a game has taken the creature, from where it began and in the axes that it had there. */
typedef struct course {
    vec3 travel;
    float heading; /* degrees to the left */
} course;

static inline course course_after(course first, course then)
{
    return (course){v3_add(first.travel, quat_rotate(quat_about(AXIS_Y, first.heading * DEGREE), then.travel)),
                    first.heading + then.heading};
}

static inline course clip_course_within(const sinew_clip *clip, float time)
{
    float frames = time / clip->seconds * (float)(clip->frame_count - 1);
    size_t frame = lesser_count((uint32_t)frames, clip->frame_count - 2);
    const float *before = clip->travel + 3 * frame, share = frames - (float)frame;
    return (course){v3_mix(v3_load(before), v3_load(before + 3), share),
                    mix(clip->turn[frame], clip->turn[frame + 1], share)};
}

/* After that many whole plays of the clip. */
static inline course clip_laps(const sinew_clip *clip, uint32_t count)
{
    course lap = {v3_scale(v3_load(clip->velocity), clip->seconds), clip->turn[clip->frame_count - 1]}, gone = {0};
    for (; count; count /= 2, lap = course_after(lap, lap))
        gone = count % 2 ? course_after(gone, lap) : gone;
    return gone;
}

static inline course clip_course(clip_time at)
{
    if (!at.clip || at.clip->seconds <= 0 || !at.clip->travel)
        return (course){0};
    float within = clip_time_within(at), laps = clip_loops(at.clip) ? roundf((at.time - within) / at.clip->seconds) : 0;
    return course_after(clip_laps(at.clip, (uint32_t)clamp(laps, 0, 1e9f)), clip_course_within(at.clip, within));
}

static inline vec3 clip_travel(clip_time at)
{
    return clip_course(at).travel;
}

#endif
