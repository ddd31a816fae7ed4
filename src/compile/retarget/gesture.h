/* A motion freed from its skeleton: +Y is up, and lengths are in legs. */
#ifndef SINEW_RETARGET_GESTURE_H
#define SINEW_RETARGET_GESTURE_H

#include "compile/retarget/animal.h"
#include "compile/retarget/stance.h"

enum { SPINE_TURNS = 5 };
static const float LEAST_STAIR = 0.14f; /* the floor of a capture may be uneven by nearly as much */

/* Add LEFT or RIGHT to those that come in pairs. */
enum {
    TURN_SPINE, /* whole turns from rest, evenly spaced from the hips to the chest */
    TURN_CHEST = TURN_SPINE + SPINE_TURNS - 1,
    TURN_NECK,
    TURN_HEAD,
    TURN_GIRDLE,
    TURN_FOOT = TURN_GIRDLE + 2,
    TURN_LEG = TURN_FOOT + 2, /* frames, with +Y along the limb and +X along its hinge */
    TURN_UPPER_ARM = TURN_LEG + 2,
    TURN_FOREARM = TURN_UPPER_ARM + 2,
    TURN_WRIST = TURN_FOREARM + 2, /* from rest, in the forearm's frame: the only one that is not in the world */
    TURN_COUNT = TURN_WRIST + 2
};
enum {
    POINT_HIPS, /* between the thighs' roots */
    POINT_CHEST,
    POINT_THIGH,
    POINT_KNEE = POINT_THIGH + 2,
    POINT_ANKLE = POINT_KNEE + 2,
    POINT_WRIST = POINT_ANKLE + 2,
    POINT_SHOULDER = POINT_WRIST + 2,
    POINT_ELBOW = POINT_SHOULDER + 2,
    POINT_COUNT = POINT_ELBOW + 2
};
enum { VALUE_JAW, VALUE_GRIP, VALUE_THUMB = VALUE_GRIP + 2, VALUE_COUNT = VALUE_THUMB + 2 }; /* radians */

typedef struct source_frame {
    quat turns[TURN_COUNT];
    vec3 points[POINT_COUNT];
    float values[VALUE_COUNT];
} source_frame;

typedef struct gesture {
    source_frame *frames; /* in scratch memory; at least two */
    uint32_t frame_count;
    float step; /* the source's seconds from one frame to the next */
    bool loop;
} gesture;

/* A clip file, understood. */
typedef struct clip_source {
    const scene *file; /* with tips */
    joint_tree tree;
    const animal *parts; /* or NULL, for a person whose shape shows little */
    bool is_animal;      /* or else these two describe a person */
    anatomy rig;
    stance standing;
} clip_source;

source_frame figure_from_pose(const clip_source *who, const joint_pose *shot);
/* Only its points and its heading. */
source_frame figure_of_animal(const animal *who, const joint_pose *joints);
/* The angle about +Y from +Z to where the figure faces. */
float figure_heading(const source_frame *of);
/* How far to the left the whole figure has turned between two poses, the short way round. It is 0 for a slight turn,
 * and for a change of stance, which the head or the feet do not follow. */
float figure_turn(const source_frame *from, const source_frame *to);
/* How far the whole figure has risen; 0 if it is by less than a stair, or if it has only stretched or crouched. */
float figure_rise(const source_frame *from, const source_frame *to);
/* 1 for a trunk that stands, 0 for one that lies, and -1 for one that is upside down. */
static inline float figure_uprightness(const source_frame *of)
{
    return v3_unit(v3_sub(of->points[POINT_CHEST], of->points[POINT_HIPS])).y;
}
/* Turns it about the origin, then moves it. */
void figure_move(source_frame *which, quat turn, vec3 shift);
/* How unlike two poses are wherever they stand and face: the root mean square distance between their points. */
float figure_difference(const source_frame *a, const source_frame *b);

gesture gesture_sample(context *ctx, const clip_source *who, const scene_animation *clip, float from, float to,
                       uint32_t frame_count);
/* Spreads the difference between the last frame and the first over the whole, leaving its travel, turn and rise. */
void gesture_close(gesture *loop);
/* From the first frame's hips to the last's, along the ground. */
vec3 gesture_travel(const gesture *of);

static inline float gesture_share(const gesture *of, uint32_t frame)
{
    return (float)frame / (float)(of->frame_count - 1);
}

#endif
