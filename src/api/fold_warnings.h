/* One tight hip is the cause of a warning in a dozen of a set's clips, and is told once. */
#ifndef SINEW_API_FOLD_WARNINGS_H
#define SINEW_API_FOLD_WARNINGS_H

#include "compile/model/spec.h"

/* Of the findings from `first` on, keeps the worst warning of each code for the clips that the set chose, and names
 * the other clips in it. */
void fold_warnings(context *ctx, const motion_spec *motion, uint32_t first);

#endif
