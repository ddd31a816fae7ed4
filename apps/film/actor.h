/* A creature that can be posed by its clips, with its separate head if it has one. */
#ifndef SINEW_FILM_ACTOR_H
#define SINEW_FILM_ACTOR_H

#include "film/clip.h"
#include "film/puppet.h"

typedef struct jaw_range {
    uint32_t node;
    quat shut, wide;
} jaw_range;

typedef struct actor {
    const char *name;
    puppet body, head;
    uint32_t socket;    /* the body's node that carries `head` */
    uint32_t face_node; /* the body's head bone, or NONE */
    LIST(jaw_range) jaws;
    figure shape;    /* as last posed */
    bounds standing; /* in the first frame of idle, at the origin */
    float lift;      /* what raises it onto the floor: a lone head hangs about its socket */
    LIST(sinew_finding) failures;
} actor;

typedef struct stance {
    moment now, before;
    float lingering; /* the share of `before` that is mixed in */
    bool sets_jaw;
    float jaw; /* 0 shut, 1 wide */
    vec3 position;
    float heading; /* degrees about +Y */
} stance;

/* `head` may be NULL. Fails if there is a head but no socket for it. */
actor *actor_make(context *ctx, const char *name, const scene *body, const scene *head);
void actor_pose(context *ctx, actor *who, const stance *how);

/* The first frame of idle, or else the bind pose. */
moment actor_standing(const actor *who);
/* Fails at `asked_at` if there is no such clip. */
const scene_animation *actor_clip(context *ctx, const actor *who, const char *name, place asked_at);
/* Its clips, the usual ones first and in their usual order, with a death last. */
const scene_animation **actor_clips_in_order(context *ctx, const actor *who);
/* The file's name for the clip, or its number. */
const char *actor_clip_name(context *ctx, const actor *who, const scene_animation *clip);
/* Appends the points of the head as last posed, or of the top of the body if it has none; gives how many. `into` has
 * room for every vertex. */
uint32_t actor_face_points(context *ctx, const actor *who, vec3 *into);

#endif
