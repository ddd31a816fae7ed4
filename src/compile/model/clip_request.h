/* What a creature file asks of a clip file. */
#ifndef SINEW_MODEL_CLIP_REQUEST_H
#define SINEW_MODEL_CLIP_REQUEST_H

#include "base/context.h"

/* Corrects how a skeleton is understood: `role` is a bone name of the contract, such as "LeftUpperArm". */
typedef struct joint_hint {
    const char *role, *joint;
    place at;
} joint_hint;

typedef struct clip_request {
    const char *name; /* the clip's name in the creature */
    place at;
    const char *path;
    const char *clip; /* NULL: the file's only clip */
    float from, to;   /* seconds in the source; a `to` of 0 means its end */
    float seconds;    /* the length wanted; 0 keeps the source's */
    uint32_t loop;    /* 0, 1, or NONE to infer it */
    uint32_t contact; /* a `contact`, or NONE to infer it */
    const joint_hint *hints;
    uint32_t hint_count;
} clip_request;

#endif
