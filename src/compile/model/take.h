/* One clip on one body, frame by frame. A source (the clip library, or a clip file) makes it, and the motion stage
 * finishes it. */
#ifndef SINEW_MODEL_TAKE_H
#define SINEW_MODEL_TAKE_H

#include "anim/ik.h"
#include "anim/skin.h"
#include "asset/asset.h"
#include "compile/model/body.h"

static const float LONGEST_REACH = 0.985f; /* of a leg: a knee that locks straight is seen to pop */

enum { PROP_JOINT, PROP_HAND, PROP_COUNT }; /* the first is a knee or an elbow */

/* A part other than a foot that a clip file puts on the floor. */
typedef struct limb_prop {
    float share;  /* 0 to 1: how near in time it is to being planted */
    float height; /* of its lowest skin */
    bool planted;
    vec3 place; /* of its joint, on the spot; the motion stage plans it */
} limb_prop;

/* Where a limb should end up: its goals in the motion stage's solve. */
typedef struct limb_goal {
    vec3 ankle;      /* legs: where the foot bone starts, on the spot */
    quat foot, toes; /* their turns from the modelled pose, in the world; `foot` is a propped hand's too */
    float clearance; /* the height of a foot's lowest skin, and the least of an arm's; a foot at 0 is held still */
    float slack;     /* 0 to 1: how far the limb has dropped to lie on the floor */
    float free;      /* legs, 0 to 1: how far it is off duty, and posed by its turns instead of by this goal */
    float carried;   /* legs, 0 to 1: how far the foot goes with the trunk, and not with the floor */
    float pressed;   /* arms, 0 to 1: how far the body stoops to put the hand on the floor */
    float trailing;  /* legs, 0 to 1: how far the foot turns with its shin, and not as `foot` says */
    float reached;   /* arms, 0 to 1: how far the wrist is held at `ankle`, as for a grasp */
    limb_prop props[PROP_COUNT];
    /* An arm that holds something: */
    vec3 hand, aim;          /* as the channels of these names have them */
    float wielded, released; /* the same, for "wield" and "release" */
    float on_haft;           /* a second hand, 0 to 1: how firmly it is there */
    /* A tail that is modelled on the floor: */
    const float *heights; /* of each of its bones' ends; else NULL */
    uint32_t gripping;    /* the bone whose end is held at `ankle` as it crawls, or 0 */
} limb_goal;

typedef struct take {
    const char *name;
    place at;
    float seconds;
    pose *frames;         /* evenly spaced; a loop's last equals its first, but for travel */
    uint32_t frame_count; /* round(30 x seconds) + 1 */
    bool loop;
    sinew_contact contact;
    bool steady;                      /* travel is even and along +Z, so that a speed describes it */
    bool rippled;                     /* a wave runs down the tail already */
    bool ballistic;                   /* its heights are those of a thrown body's centre of mass */
    bool struck;                      /* it starts at full speed, as from a blow */
    bool pinned;                      /* its first frame is another clip's, and is not solved again */
    bool stepping;                    /* its feet are to step by themselves, as it travels and turns */
    const char *comes_from, *goes_to; /* the clips that it is joined to, or NULL */
    bool unfooted;                    /* it has legs, and lies on none of its feet */
    float keyed_turn;                 /* the fastest that its source turns any bone, in radians a frame */
    float missed;                     /* the most by which the solve missed a contact, as a share of a check's limit */
    uint32_t missed_bone;
    pose *betweens; /* for each frame, a key halfway to the next, where its turns are not NULL; or NULL */
    float *faces;   /* FACE_VALUES for each frame, if the head is a file of its own; else NULL */
    LIST(sinew_event) events;
    const bool *in_stance; /* for each limb, whether a clip file leaves it in its stance; if NULL, the extra ones */
    asset_swing *swings;   /* for each limb, if a gait timed its steps; else NULL */
    const char *source_file, *source_clip, *source_hash; /* NULL unless it came from a clip file */
    float gait_gravity;                                  /* that a run's spring was reckoned for, or 0 */
} take;

/* Every bone and goal as modelled. */
pose pose_make(context *ctx, const body *on);
pose pose_clone(context *ctx, const body *on, const pose *from);
/* The skin's matrices in that pose. */
void pose_skin(const body *on, const pose *from, affine *out);
static inline bool goal_is_planted(const limb_goal *of)
{
    return of->clearance <= 0 && of->free <= 0;
}
/* A point of the pose, over the ground on which the clip began. */
static inline vec3 pose_to_ground(const pose *in, vec3 point)
{
    return v3_add(quat_rotate(quat_about(AXIS_Y, in->heading), point), in->travel);
}
static inline vec3 pose_from_ground(const pose *in, vec3 point)
{
    return quat_rotate(quat_about(AXIS_Y, -in->heading), v3_sub(point, in->travel));
}
limb_goal goal_mix(const limb_goal *a, const limb_goal *b, float share);
void pose_blend(const body *on, const pose *a, const pose *b, float share, pose *to);
/* Its poses come from `in`: the context's kept memory, or its scratch. */
take take_make_in(context *ctx, arena *in, const body *on, const char *name, float seconds);
static inline take take_make(context *ctx, const body *on, const char *name, float seconds)
{
    return take_make_in(ctx, &ctx->kept, on, name, seconds);
}

/* A bone's rotation against its parent in every frame, as glTF keys it: `stride` apart in `out`, each the short way
 * round from the one before. */
void take_local_rotations(const body *on, uint32_t b, const take *of, quat *out, size_t stride);

/* It is a clip file's, is on the floor and is no fall, so any part may come to bear it. */
static inline bool take_is_acted(const take *of)
{
    return of->source_file && of->contact <= SINEW_CONTACT_STEPS;
}
static inline float take_time(const take *of, uint32_t frame)
{
    return of->seconds * (float)frame / (float)(of->frame_count - 1);
}
/* True if it is a pose, in which nothing moves enough to be seen. */
bool take_holds_still(const body *on, const take *in);
/* The most radians that a bone turns from one frame to the next, and that bone if any does. */
float take_fastest_turn(const body *on, const take *in, uint32_t *by);

#endif
