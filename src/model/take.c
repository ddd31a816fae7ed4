#include "model/take.h"

const char *const contact_names[] = {"always", "steps", "end", "none", NULL};

static pose pose_make_in(context *ctx, arena *in, const body *on)
{
    pose made = {.turns = arena_take(ctx, in, on->bone_count, sizeof(quat)),
                 .goals = arena_take(ctx, in, on->limb_count, sizeof(limb_goal))};
    for (uint32_t b = 0; b < on->bone_count; b++)
        made.turns[b] = NO_TURN;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *each = &on->limbs[l];
        vec3 ankle = on->bones[each->first + each->segment_count - 1].end;
        made.goals[l] = (limb_goal){.ankle = ankle, .foot = NO_TURN, .toes = NO_TURN};
    }
    return made;
}

pose pose_make(context *ctx, const body *on)
{
    return pose_make_in(ctx, &ctx->kept, on);
}

pose pose_clone(context *ctx, const body *on, const pose *from)
{
    pose copy = *from;
    copy.turns = CLONE(ctx, quat, from->turns, on->bone_count);
    copy.goals = CLONE(ctx, limb_goal, from->goals, on->limb_count);
    return copy;
}

limb_goal goal_mix(const limb_goal *a, const limb_goal *b, float share)
{
    return (limb_goal){v3_mix(a->ankle, b->ankle, share),   quat_slerp(a->foot, b->foot, share),
                       quat_slerp(a->toes, b->toes, share), mix(a->clearance, b->clearance, share),
                       mix(a->slack, b->slack, share),      mix(a->free, b->free, share),
                       mix(a->carried, b->carried, share),  mix(a->pressed, b->pressed, share)};
}

uint32_t take_steps(float seconds)
{
    return (uint32_t)clamp(roundf(seconds * FRAMES_A_SECOND), 1, MOST_FRAMES);
}

take take_make_in(context *ctx, arena *in, const body *on, const char *name, float seconds)
{
    uint32_t steps = take_steps(seconds);
    take made = {.name = name,
                 .seconds = seconds,
                 .frame_count = steps + 1,
                 .frames = arena_take(ctx, in, steps + 1, sizeof(pose))};
    for (uint32_t f = 0; f < made.frame_count; f++)
        made.frames[f] = pose_make_in(ctx, in, on);
    return made;
}
