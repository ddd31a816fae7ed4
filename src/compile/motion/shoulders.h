/* Shares a raised arm with its collarbone, and keeps its twist within what the skin can take. */
#ifndef SINEW_MOTION_SHOULDERS_H
#define SINEW_MOTION_SHOULDERS_H

#include "compile/motion/character.h"

/* `share` is 1 where the source leaves the shoulders alone, and less where it moves them itself.
 * `twists` has one for each limb, carried from frame to frame so that a twist past a half turn keeps its side. It
 * starts as zeros. */
void shoulders_share(const character *who, float share, float *twists, pose *to);

#endif
