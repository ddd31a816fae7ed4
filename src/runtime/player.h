/* Actions: clips that a game asks for by name, played over or in place of the walk. */
#ifndef SINEW_RUNTIME_PLAYER_H
#define SINEW_RUNTIME_PLAYER_H

#include "runtime/graph.h"
#include "runtime/pose.h"

/* player.c */
/* Drops every action at once. */
void player_stop(sinew_pose *pose);
/* As posing_walk, but plays any action too. */
void player_walk(sinew_pose *pose, float seconds, vec3 velocity, float turn_degrees, uint32_t gait);
/* The node that the creature is at, or will be at once the one-shot that is playing has ended. */
uint32_t player_node(const sinew_pose *pose);
/* Fades to a clip at that time. */
void player_start(sinew_pose *pose, action what, float time);

/* The clip of the leading track, or NULL while the walk leads. */
static inline const creature_clip *player_clip(const sinew_pose *pose)
{
    return pose->play.leader == WALK_TRACK ? NULL : &pose->of->clips[pose->play.tracks[pose->play.leader].clip];
}
/* The walk is in water or air, or on its way there. */
static inline bool player_walks_afloat(const sinew_pose *pose)
{
    return pose->of->floats || pose->of->modes[pose->walk.modes[pose->of->rig.limb_count].wanted].afloat;
}
/* A clip that is played once stops just short of its end, where a loop would start again. */
static inline float player_sample_time(const creature_clip *clip, float time)
{
    return clip->once && clip->shown.loop ? lesser(time, nextafterf(clip->shown.seconds, 0)) : time;
}

/* player_choice.c. `from` may be NULL. Fills in the action's clip and gives it, or gives NONE and changes nothing. */
uint32_t player_ask(sinew_pose *pose, const char *name, const vec3 *from, action how);

/* player_travel.c */
/* What the clips of one call do to the creature's place. */
typedef struct root_motion {
    bool any;   /* some clip had the whole body */
    vec3 moved; /* level, in the world */
    double turned_degrees;
    float altitude; /* where they leave it */
    bool borne;     /* water or air holds it there */
} root_motion;

/* The share of its own pace at which the clip plays: a fall from higher than the clip's own takes longer. */
float travel_tempo(const sinew_pose *pose, const creature_clip *clip, float time, float altitude);
/* Adds the clip's travel and turn between two times, which took `seconds`. A loop may pass its end. */
void travel_add(sinew_pose *pose, const creature_clip *clip, float from, float until, float seconds, root_motion *to);
/* Moves the creature by all that, and walks it by as much of the game's velocity and turn as the clips leave room for.
 * `walking` is the share of the pose that no clip has wholly. */
void travel_apply(sinew_pose *pose, const root_motion *by, float walking, const sinew_walk *asked, uint32_t gait);
/* True while a clip that belongs on the ground has the creature over it. */
bool travel_is_falling(const sinew_pose *pose, const creature_clip *clip, float altitude);
/* The height from which a one-shot comes down to the ground, or 0. */
float travel_descent(const sinew_creature *of, const creature_clip *clip);

/* upper_body.c */
/* False if the clip needs the legs, the hips or the ground. */
bool upper_body_can_play(const sinew_pose *pose, const creature_clip *clip);
void upper_body_blend(sinew_pose *pose, uint32_t clip, float time, float weight);

#endif
