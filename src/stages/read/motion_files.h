#ifndef SINEW_STAGES_READ_MOTION_FILES_H
#define SINEW_STAGES_READ_MOTION_FILES_H

#include "stages/read/document.h"

/* Applies the --clip requests, then reads the clips, manners and table that the motion block names. */
void motion_files_load(documents *open, const sinew_options *options, motion_spec *motion);

#endif
