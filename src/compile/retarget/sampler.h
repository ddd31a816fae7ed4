/* Poses a clip file's nodes, and makes a tree of joints of them. */
#ifndef SINEW_RETARGET_SAMPLER_H
#define SINEW_RETARGET_SAMPLER_H

#include "compile/anatomy/tree.h"
#include "io/scene.h"

typedef struct pose_sampler {
    const scene *file;
    transform *locals;
    affine *worlds;
} pose_sampler;

pose_sampler sampler_make(context *ctx, const scene *file);
void sampler_place(context *ctx, const pose_sampler *with, const scene_animation *clip, float time, joint_pose *out);

/* A copy, with tips added to limbs that stop short of a hand or foot. Fails if it has too many nodes. */
const scene *sampler_with_tips(context *ctx, const scene *file);
/* A joint for each node, with poses from all of the clips. */
joint_tree sampler_make_tree(context *ctx, const scene *file);
/* Whether that looks at this one of a file's clips. */
bool sampler_looks_at(uint32_t clip, uint32_t clip_count);

/* When the motion starts: after the first key if that is only a pose for calibration. */
float sampler_motion_start(const scene *file, const scene_animation *clip);

#endif
