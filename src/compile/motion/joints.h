/* How far each joint of a body goes, and how readily it leaves the turn that a clip gives it. */
#ifndef SINEW_MOTION_JOINTS_H
#define SINEW_MOTION_JOINTS_H

#include "compile/motion/character.h"

/* Which joints a solve may turn, as bits. */
enum { JOINTS_HIPS = 1, JOINTS_BACK = 2, JOINTS_NECKS = 4, JOINTS_LEGS = 8, JOINTS_ARMS = 16, JOINTS_EXTRA = 32 };
enum { JOINTS_ALL = 2 * JOINTS_EXTRA - 1 };

/* In scratch memory. Free hips also float. The caller gives it a pose. */
solver joints_make_solver(context *ctx, const character *who, uint32_t which);

#endif
