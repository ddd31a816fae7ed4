/* What a body's pieces give it to fight with. */
#ifndef SINEW_PLAN_WEAPONS_H
#define SINEW_PLAN_WEAPONS_H

#include "compile/model/plan.h"

/* "horns" and "claws", as library/kin.jsonc has them. */
names weapons_of(context *ctx, const plan *of);

#endif
