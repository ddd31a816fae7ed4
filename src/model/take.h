/* One clip on one body, frame by frame. A source (the clip library, or a clip file) makes it, and the motion stage
 * finishes it. */
#ifndef SINEW_MODEL_TAKE_H
#define SINEW_MODEL_TAKE_H

#include "model/body.h"

enum { FRAMES_A_SECOND = 30, MOST_FRAMES = 18000 };
static const float LONGEST_REACH = 0.985f; /* of a leg: a knee that locks straight is seen to pop */

typedef enum contact { CONTACT_ALWAYS, CONTACT_STEPS, CONTACT_END, CONTACT_NONE } contact;

/* Where a limb should end up. The motion stage bends a leg to reach this, keeping the plane of its knee. */
typedef struct limb_goal {
    vec3 ankle;      /* legs: where the foot bone starts, on the spot */
    quat foot, toes; /* legs: their turns from the modelled pose, in the world */
    float clearance; /* the height of a foot's lowest skin, and the least of an arm's; a foot at 0 is held still */
    float slack;     /* 0 to 1: how far the limb has dropped to lie on the floor */
    float free;      /* legs, 0 to 1: how far it is off duty, and posed by its turns instead of by this goal */
    float carried;   /* legs, 0 to 1: how far the foot goes with the trunk, and not with the floor */
    float pressed;   /* arms, 0 to 1: how far the body stoops to put the hand on the floor */
} limb_goal;

typedef struct pose {
    vec3 shift; /* of the hips, from where they are modelled */
    /* For each bone, its turn from the modelled pose, written in the world's axes as modelled:
     * a bone's whole turn is its parent's whole turn times this. */
    quat *turns;
    limb_goal *goals; /* for each limb */
    float jaw;        /* 0 shut to 1 wide open */
    float lie;        /* 0 to 1: how far the trunk has come down to rest on the floor */
    vec3 travel;      /* how far a game has moved the creature by this frame */
} pose;

typedef struct event {
    float time;
    const char *name;
    uint32_t bone; /* or NONE */
} event;

typedef struct take {
    const char *name;
    place at;
    float seconds;
    pose *frames;         /* evenly spaced; a loop's last equals its first, but for travel */
    uint32_t frame_count; /* round(30 x seconds) + 1 */
    bool loop;
    contact contact;
    bool steady;  /* travel is even and along +Z, so that a speed describes it */
    bool rippled; /* a wave runs down the tail already */
    LIST(event) events;
    const char *source_file, *source_clip, *source_hash; /* NULL unless it came from a clip file */
} take;

/* Every bone and goal as modelled. */
pose pose_make(context *ctx, const body *on);
pose pose_clone(context *ctx, const body *on, const pose *from);
limb_goal goal_mix(const limb_goal *a, const limb_goal *b, float share);
/* The steps between a clip's frames. Posing and checking share this, so that half a frame rounds one way. */
uint32_t take_steps(float seconds);
/* Its poses come from `in`: the context's kept memory, or its scratch. */
take take_make_in(context *ctx, arena *in, const body *on, const char *name, float seconds);
static inline take take_make(context *ctx, const body *on, const char *name, float seconds)
{
    return take_make_in(ctx, &ctx->kept, on, name, seconds);
}

static inline float take_time(const take *of, uint32_t frame)
{
    return of->seconds * (float)frame / (float)(of->frame_count - 1);
}

/* As glTF extras and creature files spell them; ends with NULL. */
extern const char *const contact_names[];

#endif
