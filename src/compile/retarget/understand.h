/* Works out what body a clip file moves. */
#ifndef SINEW_RETARGET_UNDERSTAND_H
#define SINEW_RETARGET_UNDERSTAND_H

#include "compile/model/clip_request.h"
#include "compile/retarget/gesture.h"

/* How the creature that is to play a clip stands. It settles a doubt: a person may crawl all through a capture, and a
 * dog's may be rigged as a person. */
typedef enum posture { POSTURE_ANY, POSTURE_UPRIGHT, POSTURE_LEVEL, POSTURE_ON_FOURS } posture;

/* `file` holds the motion of `content`, whose meshes are read too unless it is plainly a person's. */
clip_source source_open(context *ctx, const scene *file, bytes content);
/* Finds its body, as corrected by a request's map. Fails at the request with "clip.skeleton", saying what is missing,
 * or with "clip.map" for a hint that is wrong. */
void source_understand(context *ctx, clip_source *who, const clip_request *request, posture player);

#endif
