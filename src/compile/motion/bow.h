/* Lowers a head toward the floor, by as much as its own neck needs. The solve then finds the touch. */
#ifndef SINEW_MOTION_BOW_H
#define SINEW_MOTION_BOW_H

#include "compile/motion/character.h"

/* `placed` is the pose, and is kept so. The head of a body that lies is laid level, and any other points down to feed.
 */
void bow_necks(const body *of, rigid *placed, pose *to);

#endif
