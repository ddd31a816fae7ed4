/* Poses that a game wrote down frame by frame, and the ground that they stood on. */
#ifndef SINEW_FILM_RECORDING_H
#define SINEW_FILM_RECORDING_H

#include "codec/json.h"
#include "codec/scene.h"
#include "film/renderer.h"

typedef struct recording {
    const json *bones;
    uint32_t frame_count;
    float *times;
    vec3 *translations; /* these two hold each bone's frames in a row */
    quat *rotations;
    terrain land; /* with no heights if the file gives none */
} recording;

/* These two fail with a "recording." code. */
const recording *recording_read(context *ctx, const char *path, place asked_at);
const scene_animation *recording_clip(context *ctx, const recording *from, const scene *body);

/* Where a camera that follows the first bone smoothly has gone by then. */
vec3 recording_followed(const recording *from, float time);

/* How far an eye that follows it must rise, for the ground never to hide the first bone. */
float recording_needed_rise(const recording *from, vec3 eye, float margin);

#endif
