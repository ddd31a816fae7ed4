/* Built-in clips are written for no body in particular. One that this body cannot take is played more gently. */
#ifndef SINEW_API_TEMPER_H
#define SINEW_API_TEMPER_H

#include "model/spec.h"

enum { MOST_TEMPERINGS = 4 };

/* Lowers the strength and stride of each clip that failed a check in the findings from `first` on. Gives false, and
 * changes nothing, if none failed or if any failure is one that the file's author must mend. */
bool temper_clips(const context *ctx, uint32_t first, motion_spec *motion);
/* A note for each clip that was tempered. */
void temper_report(context *ctx, const motion_spec *motion);

#endif
