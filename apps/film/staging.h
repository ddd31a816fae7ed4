/* A shot worked out: where each creature stands, what it does when, where the camera is, and the room round them. */
#ifndef SINEW_FILM_STAGING_H
#define SINEW_FILM_STAGING_H

#include "film/canvas.h"
#include "film/footing.h"
#include "film/script.h"

enum { FILM_WIDTH = 1280, FILM_HEIGHT = 720 };

typedef struct shot_member {
    const role *part;
    const sinew_clip *clip;
    const recording *recorded; /* NULL, or whose clip that is */
    vec3 start;
    float top; /* the greatest height that it reaches in the shot */
    image label;
    footing under; /* in its clip */
} shot_member;

typedef struct staging {
    const shot *plan;
    shot_member *members; /* one for each of the shot's roles */
    uint32_t frame_count;
    vec3 drift;  /* metres a second at which the camera follows */
    bool chases; /* it also follows the one member through a clip that plays once */
    camera lens; /* these two are as at the start */
    bounds subject;
    figure mannequin; /* empty unless the shot asks for it */
    room set;
} staging;

/* Fails if a role lacks the shot's clip, or the shot asks for a time past its end. */
staging staging_make(context *ctx, font *face, const shot *plan);
pose_request staging_pose(const staging *in, const shot_member *who, float time);
/* How far the camera has followed by then. */
vec3 staging_followed(const staging *in, float time);
/* Where the member's label stands, given its pose. */
vec3 staging_label_anchor(const shot_member *who, const pose_request *how);

/* Walls that enclose `open`, with pillars, and the shot's own blocks. `unit` is 1 for creatures of a usual size. */
room set_build(context *ctx, const shot *plan, bounds open, float unit);

#endif
