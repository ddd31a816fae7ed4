/* What the face does in every clip: the clip's own face channels, or else an act of library/faces.jsonc, with blinks
 * and glances. It comes after the solve, and moves nothing that the solve sees. */
#ifndef SINEW_MOTION_EXPRESSION_H
#define SINEW_MOTION_EXPRESSION_H

#include "compile/motion/character.h"

/* It drives `width` of anim/face.h's controls, from `first` on. */
typedef struct face_channel {
    const char *name;
    uint32_t first, width;
} face_channel;

enum { FACE_CHANNELS = 8 };
extern const face_channel face_channels[FACE_CHANNELS];

/* NULL if the name is of no channel of the face. */
const face_channel *expression_channel(const char *name);
/* Marks a face channel that this body has nothing to move with. */
void expression_mark_unused(const character *who, const track_spec *track);
/* `depths` is the order in which the clips were joined. */
void expression_add(context *ctx, const character *who, const uint32_t *depths, take *takes);

#endif
