/* Moves the bones that no clip has: by the creature's table where it has one, and by default elsewhere. */
#ifndef SINEW_MOTION_MORE_H
#define SINEW_MOTION_MORE_H

#include "compile/motion/character.h"

typedef struct more_rule {
    uint32_t bone;
    float side;
    uint32_t leader; /* or NONE */
    float share, delay;
    const more_bone_spec *written; /* NULL for a default */
} more_rule;

/* Leaders come before their followers. */
typedef LIST(more_rule) more_rules;

/* Fails on an unknown bone or clip, on a bone that clips move, and on followers in a circle. */
more_rules more_bind(context *ctx, const character *who);
/* `stand` is the creature with no clip. No bone outside the rules is changed. */
void more_apply(context *ctx, const character *who, const more_rules *rules, const clip_choice *choice,
                const pose *stand, take *to);
/* The track for the written clip that a choice plays, or else for its name in the set; NULL if there is neither. */
const track_spec *more_track(const track_specs *tracks, const clip_choice *choice);

#endif
