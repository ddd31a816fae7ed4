/* Asks the retarget stage for the clips that a creature takes from files. */
#ifndef SINEW_API_CLIP_FILES_H
#define SINEW_API_CLIP_FILES_H

#include "compile/model/body.h"
#include "compile/model/spec.h"
#include "compile/model/take.h"

typedef struct clip_files {
    const take *takes; /* one for each clip of the set, filled where the clip names a file */
    const sinew_finding *warnings;
    uint32_t warning_count;
} clip_files;

/* May run as a job, so the readers' warnings are held back. */
clip_files clip_files_read(context *ctx, const motion_spec *motion, const body *on);
/* Reports those warnings. Not for use in jobs. */
void clip_files_warn(context *ctx, const clip_files *read);

#endif
