/* Keeps a calf out of its thigh, and a forearm out of its biceps. */
#ifndef SINEW_RIG_CREASES_H
#define SINEW_RIG_CREASES_H

#include "compile/rig/holds.h"

/* For a bone's row, once it is filled. It changes only an elbow's or a knee's. */
void creases_yield(const hold_table *in, uint32_t b);

#endif
