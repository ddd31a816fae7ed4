/* Decides whether a changed text may replace the creature file. */
#ifndef SINEW_VIEW_SAVING_H
#define SINEW_VIEW_SAVING_H

#include "studio/changes.h"

/* Builds the changed text in full, and fails with "edit.unbuildable" unless that gives a GLB. The command's overrides
 * are never saved, so they count only for a file that does not build without them as it stands. */
void saving_require_build(context *ctx, const sinew_options *options, const changed_file *file);

#endif
