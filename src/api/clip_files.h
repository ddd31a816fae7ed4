/* Asks the retarget stage for the clips that a creature takes from files. */
#ifndef SINEW_API_CLIP_FILES_H
#define SINEW_API_CLIP_FILES_H

#include "model/body.h"
#include "model/spec.h"
#include "model/take.h"

/* A take for each clip of the set, filled where the clip names a file. */
take *clip_files_read(context *ctx, const motion_spec *motion, const body *on);

#endif
