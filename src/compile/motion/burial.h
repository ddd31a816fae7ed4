/* How far the hands of a solved take are lost in its body, by their solids. */
#ifndef SINEW_MOTION_BURIAL_H
#define SINEW_MOTION_BURIAL_H

#include "compile/motion/character.h"

typedef struct burial {
    float share;            /* of all hands' and forearms' skin, in the worst frame */
    uint32_t arm, obstacle; /* the limb that is deepest then, and the bone that it is in */
} burial;

burial burial_of_take(context *ctx, const character *who, const take *in);

#endif
