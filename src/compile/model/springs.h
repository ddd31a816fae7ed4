/* Which bones of a body follow through, and how. */
#ifndef SINEW_MODEL_SPRINGS_H
#define SINEW_MODEL_SPRINGS_H

#include "anim/spring.h"
#include "compile/model/body.h"

/* Fills `out`, which has room for one for each bone, and gives how many. Reaches are in the body's own lengths. */
uint32_t body_springs(const body *of, spring *out);

#endif
