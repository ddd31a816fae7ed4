/* A creature and its separate head, loaded and posed through sinew.h as a game does it. */
#ifndef SINEW_FILM_CHARACTER_H
#define SINEW_FILM_CHARACTER_H

#include "film/clip.h"
#include "film/figure.h"

struct json;
struct recording;

typedef struct character_source {
    sinew_options options;             /* with the body's path */
    const char *head;                  /* a separate head's file; NULL for the one that the body's file lists, if any */
    bool wants_failures;               /* run the checks on a GLB too */
    const struct json **refused_balls; /* if not NULL, receives the outline's balls when the shape is refused */
} character_source;

typedef struct character_part {
    const char *path;
    sinew_creature *creature; /* NULL for no part */
    sinew_pose *pose;
    uint32_t first_submesh, first_vertex; /* in the figure, which has a submesh for each of its meshes */
} character_part;

/* A jaw that only its name marks as one, as in another maker's file. */
typedef struct named_jaw {
    uint32_t bone;
    quat shut, wide;
} named_jaw;

typedef struct character {
    const char *name;
    character_part body, head;
    uint32_t socket;    /* the body's bone that carries `head` */
    uint32_t head_bone; /* the body's own, or NONE */
    bool opens_jaw;
    bool shows_skeleton; /* in its cells */
    LIST(named_jaw) named_jaws;
    figure shape;    /* as last posed */
    bounds standing; /* in the first frame of idle, at the origin */
    float lift;      /* what raises it onto the floor: a lone head hangs about its socket */
    LIST(sinew_finding) failures;
} character;

typedef LIST(character *) character_list;

typedef struct pose_request {
    clip_time now, before;
    float lingering;                  /* the share of `before` that is mixed in */
    const struct recording *recorded; /* NULL, or whose clip `now` is in */
    bool sets_jaw;
    float jaw;       /* 0 shut, 1 wide */
    sinew_face face; /* to add, unless its size is 0 */
    vec3 position;
    float heading; /* degrees to the left */
    bool to_draw;  /* or else only positions are worked out, which are enough to measure it by */
} pose_request;

/* Builds a creature file or reads a GLB, and prints the findings. A failed check does not stop it, and is kept in the
 * character. It joins `owner` at once, so that it is freed even if loading fails. */
character *character_load(context *ctx, const character_source *from, character_list *owner);
void characters_free(const character_list *all);

void character_pose(context *ctx, character *who, const pose_request *how);

/* The first frame of idle, or else the bind pose. */
clip_time character_standing(const character *who);
/* `lift`, but none for a floating creature's clips that are made for the floor. */
float character_lift(const character *who, const sinew_clip *clip);
/* NULL for SINEW_NONE. */
static inline const sinew_clip *character_clip_at(const character *who, uint32_t index)
{
    return sinew_creature_clip(who->body.creature, index);
}
/* Fails at `asked_at` if there is no such clip. */
const sinew_clip *character_clip(context *ctx, const character *who, const char *name, place asked_at);
/* Its clips, the usual ones first and in their usual order, with a death last. */
const sinew_clip **character_clips_in_order(context *ctx, const character *who);
/* The file's name for the clip, or its number. */
const char *character_clip_name(context *ctx, const character *who, const sinew_clip *clip);

static inline uint32_t character_count(const character *who, sinew_list list)
{
    return sinew_creature_count(who->body.creature, list);
}

#endif
