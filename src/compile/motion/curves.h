/* Values over time, from keys and from waves. */
#ifndef SINEW_MOTION_CURVES_H
#define SINEW_MOTION_CURVES_H

#include "compile/model/spec.h"

/* These fail at the row that is wrong. `width` is the most values that a row may have after its timing. */
void curves_check_hold(context *ctx, const track_spec *track, uint32_t width);
void curves_check_keys(context *ctx, const track_spec *track, uint32_t width, float last_frame);
/* Warns of a last key that the seam of a loop hides. */
void curves_check_loop(context *ctx, const track_spec *track, float period);
void curves_check_waves(context *ctx, const track_spec *track, uint32_t width);

vec3 curves_hold(const track_spec *track);
/* A smooth curve that never overshoots a key. With a `period` over 0 the last key runs into the first. */
vec3 curves_keys(const track_spec *track, float frame, float period);
/* `progress` runs from 0 to 1 over the clip. At phase 0 a wave starts at its peak. */
vec3 curves_waves(const track_spec *track, float progress);

#endif
