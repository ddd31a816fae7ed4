/* Plays clips from glTF, BVH and FBX files on a creature.
 *
 *     file -> survey -> skeleton -> gesture (cut, looped, faced) -> footing -> take
 */
#ifndef SINEW_RETARGET_H
#define SINEW_RETARGET_H

#include "compile/model/clip_request.h"
#include "compile/model/take.h"

enum { MOST_CLIP_FILE_MEBIBYTES = 512 };

/* One take a request; each file is read once. Fails with a "clip." code, or with the file reader's. */
take *retarget_clips(context *ctx, const body *on, const clip_request *requests, uint32_t count);

/* A clip file's clips, and how its skeleton is understood, for people to read. If it is not understood, that is a
 * finding with the status of bad input, and the text lists the clips and joints for writing a map. */
bytes retarget_describe(context *ctx, bytes file, const char *path);

#endif
