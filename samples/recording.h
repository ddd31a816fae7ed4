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

/* Writes STEM.json, which shows the creatures numbered from 0 to `count` - 1 together. Gives 0 if it cannot. */
int recording_write_shot(const char *stem, int count, const char *caption);
/* Writes STEM.NUMBER.glb, and starts STEM.NUMBER.poses.json. NULL if it cannot. */
recording *recording_open(const char *stem, int number, const sinew_result *build, const sinew_creature *creature);
void recording_add(recording *to, sinew_pose *pose);
/* Adds the ground round the creature's path, and `water` as a height, unless they are NULL. Gives 0 if a write failed.
 */
int recording_close(recording *which, sinew_ground ground, void *user, const float *water);

#endif
