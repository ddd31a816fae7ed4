/* Which clips a creature has, once its body is known. */
#ifndef SINEW_API_CLIP_LIST_H
#define SINEW_API_CLIP_LIST_H

#include "compile/model/plan.h"

/* Swaps, chooses, loads and links the creature's clips. Gives the kinds of body that they were chosen by. */
names clip_list_choose(context *ctx, const plan *planned, spec *creature);
/* What a creature file has and what else it could play, as text. */
bytes clip_list_describe(context *ctx, const sinew_options *options);

#endif
