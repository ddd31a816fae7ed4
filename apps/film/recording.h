/* Poses that a game wrote down frame by frame, and the ground that they stood on. */
#ifndef SINEW_FILM_RECORDING_H
#define SINEW_FILM_RECORDING_H

#include "film/character.h"
#include "film/renderer.h"
#include "io/json.h"

typedef struct recording {
    const json *names;
    uint32_t *bones;         /* the creature's, for each name, once it is bound */
    sinew_transform *frames; /* for each frame, one for each name */
    sinew_clip clip;         /* only its name and length: a loop that does not travel */
    terrain land;            /* with no heights if the file gives none */
} recording;

/* These two fail with a "recording." code. */
recording *recording_read(context *ctx, const char *path, place asked_at);
void recording_bind(context *ctx, recording *which, const character_part *body);

/* Sets the recorded bones as they are in the frame nearest that time. */
void recording_apply(const recording *from, float time, sinew_pose *pose);

/* Where a camera that follows the first bone smoothly has gone by then. */
vec3 recording_followed(const recording *from, float time);

/* How far an eye that follows it must rise, for the ground never to hide the first bone. */
float recording_needed_rise(const recording *from, vec3 eye, float margin);

#endif
