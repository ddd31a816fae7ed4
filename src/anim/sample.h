/* Sampling keys as a file holds them, and sampling and blending the even frames that they are baked into for a game. */
#ifndef SINEW_ANIM_SAMPLE_H
#define SINEW_ANIM_SAMPLE_H

#include "asset/asset.h"

/* Sets the part of `local` that the channel drives. Before the first key and after the last, that key holds. */
void sample_transform(const asset_channel *channel, float time, transform *local);
/* The whole pose and its matrices, at a time of the clip's keys. A NULL clip gives the bind pose. */
void sample_asset(const asset *of, const asset_clip *clip, float time, sampled_pose *into);
/* These two take the time since the clip's start. The first gives how far a game has moved the creature. */
vec3 sample_travel(const asset_clip *clip, float time);
/* Radians to the left. */
float sample_turn(const asset_clip *clip, float time);
float sample_jaw(const asset_clip *clip, float time);
/* The clip must have rows of them. */
void sample_face(const asset_clip *clip, float time, float values[FACE_VALUES]);
/* The ground that the clip covers, if it is a loop that travels on legs; else 0. */
float sample_gait_length(const struct skeleton *of, const asset_clip *clip);

/* A moment of a baked clip, between two frames. */
typedef struct instant {
    const transform *before, *after;
    uint32_t frame;
    float share, time, jaw;
} instant;

/* A loop goes round, and any other clip holds its ends. */
instant instant_at(const sinew_clip *clip, uint32_t bone_count, float time);
void instant_sample(const instant *at, uint32_t bone_count, struct pose *into);
/* Moves one bone toward the instant. */
void instant_blend(const instant *at, uint32_t bone, float weight, struct pose *into);

#endif
