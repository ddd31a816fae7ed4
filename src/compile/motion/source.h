/* The first steps of posing: a clip as its source has it, in the creature's stance and manner. */
#ifndef SINEW_MOTION_SOURCE_H
#define SINEW_MOTION_SOURCE_H

#include "compile/motion/character.h"

/* How long a written clip lasts on this body. */
float source_seconds(const character *who, const clip_choice *choice, const clip_spec *clip);
static inline bool source_stands_on_others(const clip_spec *clip)
{
    return clip->between.count || clip->over;
}
/* Strength changes how far things move, but not whether the body ends up on the floor. */
bool source_strength_scales(const body *of, uint32_t control, bool falls);
/* The poses come from `in`, which is scratch for a take that is only blended into another. */
take source_play(context *ctx, arena *in, const character *who, const clip_choice *choice, const clip_spec *clip,
                 float seconds);
/* A file's take, with the manner on top and the extra limbs in their stance. */
take source_restyle(context *ctx, const character *who, const clip_choice *choice, const take *from_file);
/* The creature with no clip at all: what a follower measures its leader's turn from. */
pose source_stand(context *ctx, const character *who, const clip_choice *choice);

#endif
