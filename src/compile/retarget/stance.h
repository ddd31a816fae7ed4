/* How a skeleton stands: which way is up, and each joint's rotation when the figure is at ease. */
#ifndef SINEW_RETARGET_STANCE_H
#define SINEW_RETARGET_STANCE_H

#include "compile/anatomy/anatomy.h"
#include "compile/anatomy/axes.h"

typedef enum rest_source { REST_BIND, REST_FIRST_FRAME, REST_SAVED, REST_MOTION } rest_source;

/* An elbow's or knee's axis, in the axes of the joint above it. A positive turn bends it. */
typedef struct hinge {
    uint32_t joint;
    vec3 axis;
} hinge;

typedef struct stance {
    rest_source source;
    quat upright; /* turns the file's world so that +Y is up and the rest pose faces +Z */
    /* For each joint, its rotation when the figure stands at ease facing +Z. For a hand it is against the forearm's
     * frame instead, and for a finger against its parent, so that T, A and hanging arms all give the same. */
    quat *rests;
    hinge hinges[ARMS + 1][2];
    vec3 balls[2]; /* from each ankle to the sole under the ball of the foot, at rest, in leg lengths */
} stance;

stance stance_find(context *ctx, const joint_tree *of, const anatomy *rig, bool is_capture);

/* Whether a pose could be a rest pose: upright, straight-legged and the same on both sides. False for NULL. */
bool stance_stands(const anatomy *rig, const joint_pose *shot);

/* The axis that a limb bends about in this pose, which stays steady as the limb straightens. */
vec3 stance_hinge(const stance *of, const anatomy *rig, const joint_pose *shot, limb_kind kind, uint32_t side);

#endif
