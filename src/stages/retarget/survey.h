/* A spread of poses from all of a file's clips. A skeleton is understood from how it moves, since the pose that it
 * was saved in may be anything. */
#ifndef SINEW_RETARGET_SURVEY_H
#define SINEW_RETARGET_SURVEY_H

#include "codec/scene.h"
#include "stages/retarget/names.h"

enum { MOST_SURVEYED = 96 };

/* A node in the file's world. A whole pose is an array of these, one a node. */
typedef struct joint_pose {
    vec3 at;
    quat turn;
} joint_pose;

typedef struct poser {
    const scene *file;
    transform *locals;
    affine *worlds;
} poser;

typedef struct surveyed_joint {
    joint_name name;
    uint32_t parent, depth, child_count;
    bool is_bound; /* a skin uses it */
    bool turns;    /* against its parent, in some clip */
} surveyed_joint;

typedef struct survey {
    const scene *file; /* a copy, with tips added to limbs that stop short of a hand or foot */
    surveyed_joint *joints;
    uint32_t joint_count;
    const joint_pose *poses[MOST_SURVEYED];
    bool opens_clip[MOST_SURVEYED];
    uint32_t pose_count;
    const joint_pose *saved;       /* the nodes' own pose */
    const joint_pose *bind;        /* or NULL; its world may be turned and scaled against the others' */
    const joint_pose *calibration; /* a lone pose put before a capture, or NULL */
} survey;

survey survey_make(context *ctx, const scene *file);

/* Whether a survey looks at this one of a file's clips. */
bool survey_samples(uint32_t clip, uint32_t clip_count);

poser poser_make(context *ctx, const scene *file);
void poser_place(context *ctx, const poser *with, const scene_animation *clip, float time, joint_pose *out);

/* When the motion starts: after the first key if that is only a pose for calibration. */
float survey_motion_start(const scene *file, const scene_animation *clip);

/* The mean distance between two joints, and by how much it varies. `spread` may be NULL. */
float survey_distance(const survey *of, uint32_t a, uint32_t b, float *spread);
/* True also when they are the same. */
bool survey_descends(const survey *of, uint32_t lower, uint32_t upper);
/* The nearest ancestor that both share, or NONE. */
uint32_t survey_fork(const survey *of, uint32_t a, uint32_t b);

static inline const joint_pose *survey_modelled(const survey *of)
{
    return of->bind ? of->bind : of->saved;
}
static inline vec3 pose_span(const joint_pose *shot, uint32_t from, uint32_t to)
{
    return v3_sub(shot[to].at, shot[from].at);
}
static inline vec3 pose_between(const joint_pose *shot, uint32_t a, uint32_t b)
{
    return v3_mix(shot[a].at, shot[b].at, 0.5f);
}
/* A direction of the world in a joint's own axes. */
static inline vec3 pose_local(const joint_pose *shot, uint32_t joint, vec3 direction)
{
    return quat_rotate(quat_inverse(shot[joint].turn), direction);
}

#endif
