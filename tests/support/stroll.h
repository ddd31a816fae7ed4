/* Walks a creature through the public interface, and measures its skinned feet as a player would see them. */
#ifndef SINEW_TESTS_STROLL_H
#define SINEW_TESTS_STROLL_H

#include "base/context.h"
#include "base/maths.h"
#include "sinew.h"

/* Lengths are in leg lengths, or for a body with no legs in quarters of its size. */
typedef struct stroll_figures {
    float slide; /* the furthest that a foot slid in one stance */
    float hover; /* the highest that a planted foot was over the ground */
    float sink;  /* the deepest that any skin was in it */
    float jerk;  /* the most that the hips' motion changed from one frame to the next */
    float creep; /* how far the skin that touches the ground moved, against how far the creature did */
    uint32_t steps, fewest_down;
} stroll_figures;

typedef struct stroll {
    const sinew_creature *creature;
    sinew_pose *pose;
    float unit, rate; /* metres; frames a second */
    vec3 slope;       /* the ground's rise along x and z */
    float bumps;      /* their height, in units */
    vec3 velocity;    /* as last walked */
    stroll_figures worst;
    uint32_t frames, vertex_count;
    uint32_t *feet; /* for each vertex, its limb if it is of a foot */
    vec3 *skin, *before, hips[2];
    float *matrices, *slid, crept, went;
    uint8_t *was_down;
} stroll;

/* The caller frees `pose`. */
stroll *stroll_begin(context *ctx, const sinew_creature *creature, vec3 slope, float bumps);
float stroll_ground(void *user, const float *point);
/* Reaches that velocity evenly over `easing` seconds, and goes on until `seconds` have passed. */
void stroll_go(stroll *with, vec3 velocity, float turn_degrees, float easing, float seconds);
/* Skins the pose as it is, and adds it to the figures. */
void stroll_measure(stroll *with);
/* The clip's own velocity times `share`; zero if there is no such clip. */
vec3 stroll_velocity(const stroll *with, const char *clip, float share);
/* In the world. Fails the test if there is no such bone. */
affine stroll_bone(stroll *with, const char *name);

#endif
