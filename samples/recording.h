/* Stands in for a game's renderer: writes each frame's pose to files that `sinew film STEM.json` plays. */
#ifndef SINEW_SAMPLES_RECORDING_H
#define SINEW_SAMPLES_RECORDING_H

#include "sinew.h"

enum { RECORDING_RATE = 30 }; /* frames a second */

typedef struct recording recording;

/* Prints a result's errors, and gives whether it holds none. */
int print_errors(const sinew_result *result);
/* The creature's greatest dimension, in metres. */
float creature_size(const sinew_creature *creature);

/* Writes STEM.glb and STEM.json, and starts STEM.poses.json. NULL if it cannot. */
recording *recording_open(const char *stem, const sinew_result *build, const sinew_creature *creature,
                          const char *caption);
void recording_add(recording *to, sinew_pose *pose);
/* Adds the ground round the creature's path, and `water` as a height unless it is NULL. Gives 0 if a write failed. */
int recording_close(recording *which, sinew_ground ground, void *user, const float *water);

#endif
