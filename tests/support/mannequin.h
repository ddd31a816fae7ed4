/* A bare skeleton to play clips on, without the stages that plan one. */
#ifndef SINEW_TESTS_MANNEQUIN_H
#define SINEW_TESTS_MANNEQUIN_H

#include "compile/model/body.h"

/* Zero is a person's. */
typedef struct physique {
    float legs; /* a factor on their length */
    uint32_t spine_bones, limb_bones;
    bool extra_arms;
} physique;

/* Its limbs are the left arm, the left leg, the right arm and the right leg, then any extra arms. */
body mannequin(context *ctx, physique shape);

enum { LEFT_ARM, LEFT_LEG, RIGHT_ARM, RIGHT_LEG };

#endif
