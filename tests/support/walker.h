/* An example on a stroll, and what its feet are held to. Lengths are in leg lengths. */
#ifndef SINEW_TESTS_WALKER_H
#define SINEW_TESTS_WALKER_H

#include "support/loaded.h"
#include "support/stroll.h"

static const vec3 STILL = {0, 0, 0}, LEVEL = {0, 0, 0};
static const float MOST_SLIDE = 0.02f, MOST_HOVER = 0.02f, MOST_SINK = 0.04f;

static inline stroll *begin(context *ctx, const char *example, vec3 slope, float bumps)
{
    return stroll_begin(ctx, load_example(ctx, example), slope, bumps);
}

static inline void end(const stroll *done)
{
    sinew_pose_free(done->pose);
    sinew_creature_free((sinew_creature *)done->creature);
}

static inline void require_sure_feet(const stroll *walked, const char *example, const char *doing)
{
    const stroll_figures *worst = &walked->worst;
    if (!(worst->slide <= MOST_SLIDE && worst->hover <= MOST_HOVER && worst->sink <= MOST_SINK))
        fail_msg("%s, %s: slides %.3f, hovers %.3f and sinks %.3f", example, doing, worst->slide, worst->hover,
                 worst->sink);
}

static inline void walk_frames(sinew_pose *pose, uint32_t frames, float rate, vec3 velocity, float turn_degrees)
{
    for (uint32_t frame = 0; frame < frames; frame++)
        sinew_pose_walk(
            pose, &(sinew_walk){sizeof(sinew_walk), 1 / rate, {velocity.x, velocity.y, velocity.z}, turn_degrees});
}

#endif
