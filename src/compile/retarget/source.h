/* Opening a clip file, and choosing a clip in it. */
#ifndef SINEW_RETARGET_SOURCE_H
#define SINEW_RETARGET_SOURCE_H

#include "compile/model/clip_request.h"
#include "io/scene.h"

/* Tells the format from the first bytes, and failing that from the extension. Given requests, it may leave out the
 * keys of clips that neither they nor the tree's poses need. */
scene *source_read(context *ctx, bytes file, const char *path, const clip_request *requests, uint32_t count);
/* Its name, or its number from 0 if it has none. */
const char *source_clip_label(context *ctx, const scene *file, uint32_t clip);
/* Fails, listing the file's clips, unless the request picks out one. */
uint32_t source_choose_clip(context *ctx, const scene *file, const clip_request *request);

#endif
