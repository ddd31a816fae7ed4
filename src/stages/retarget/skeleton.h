/* Which of a clip file's joints is which. */
#ifndef SINEW_RETARGET_SKELETON_H
#define SINEW_RETARGET_SKELETON_H

#include "model/clip_request.h"
#include "stages/retarget/axes.h"
#include "stages/retarget/limbs.h"

enum { MOST_SPINE_JOINTS = 16, MOST_FINGER_JOINTS = 24 };

typedef enum found_by { FOUND_BY_NAME, FOUND_BY_SHAPE, FOUND_BY_MAP } found_by;

typedef struct skeleton {
    chain_pair limbs[LIMB_KINDS];
    found_by ways[LIMB_KINDS];
    uint32_t spine[MOST_SPINE_JOINTS], spine_count; /* from the hips to the chest, which bears the arms */
    uint32_t neck, head, jaw, girdles[2], toes[2];  /* each may be NONE */
    uint32_t fingers[2][MOST_FINGER_JOINTS], finger_count[2];
    float leg_length;
    /* A level trunk is a four-legged beast's or a bird's. Its ARMS are its forelegs, or else its wings, and each leg's
     * chain is its root, its hock and its paw. */
    bool is_level, has_forelegs;
    chain_pair wings; /* or NO_PAIR */
    quat to_front;    /* stands a level body's modelled pose up, facing +Z */
} skeleton;

/* Fails at `asked_at` with "clip.skeleton", saying what is missing, or with "clip.map" for a hint that is wrong. */
skeleton skeleton_understand(context *ctx, const survey *of, const joint_hint *hints, uint32_t hint_count,
                             place asked_at);

/* The roles that a hint may name, and the joint that has each. */
enum { ROLE_COUNT = 21 };
extern const char *const skeleton_roles[ROLE_COUNT];
uint32_t *skeleton_role(skeleton *of, uint32_t role);
/* Only the joints that the hints name; every other role is NONE. */
skeleton skeleton_from_hints(context *ctx, const survey *of, const joint_hint *hints, uint32_t count);

static inline uint32_t skeleton_chest(const skeleton *of)
{
    return of->spine[of->spine_count - 1];
}
/* The point between the two thighs' or upper arms' roots. */
static inline vec3 skeleton_middle(const skeleton *of, const joint_pose *shot, limb_kind kind)
{
    return pose_between(shot, of->limbs[kind].sides[LEFT].upper, of->limbs[kind].sides[RIGHT].upper);
}
static inline vec3 skeleton_leftward(const skeleton *of, const joint_pose *shot, limb_kind kind)
{
    return v3_unit_or(pose_span(shot, of->limbs[kind].sides[RIGHT].upper, of->limbs[kind].sides[LEFT].upper), AXIS_X);
}
static inline vec3 skeleton_up_the_legs(const skeleton *of, const joint_pose *shot)
{
    return v3_sub(skeleton_middle(of, shot, LEGS),
                  pose_between(shot, of->limbs[LEGS].sides[LEFT].end, of->limbs[LEGS].sides[RIGHT].end));
}
/* From between the thighs to between the shoulders. */
static inline vec3 skeleton_trunk(const skeleton *of, const joint_pose *shot)
{
    return v3_sub(skeleton_middle(of, shot, ARMS), skeleton_middle(of, shot, LEGS));
}

#endif
