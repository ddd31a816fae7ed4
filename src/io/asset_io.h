/* An asset to glTF and back. Only these files know the extras. */
#ifndef SINEW_IO_ASSET_IO_H
#define SINEW_IO_ASSET_IO_H

#include "asset/asset.h"
#include "io/json_writer.h"

/* Of the extras and the manifest. Keys are added under the same number, so that older games still pose a new GLB. */
enum { ASSET_FORMAT = 1 };

/* Any glTF or GLB; gltf_read says what `path` is for and how it fails. The asset may point into `file`. Extras that are
 * missing, unsound or of a newer format leave one that is not `rigged`. */
asset *asset_read(context *ctx, bytes file, const char *path);
/* Guesses what a rigged file of release 0.1.0 does not state, from its skin and clips. Any other is left as it is. */
void asset_migrate(context *ctx, asset *of);
bytes asset_write(context *ctx, const asset *of);

/* The extras of the root, which may be NULL, once the clips are read; and those of a clip, once its channels are.
 * `is_viewed` says that the asset is kept_rig_view's. */
void extras_read_rig(context *ctx, const json *extras, bool is_viewed, asset *into);
void extras_read_clip(context *ctx, const json *extras, const struct skeleton *rig, asset_clip *into);
/* These write members into an object that is open: the extras, or the manifest. */
void extras_write_rig(json_writer *to, const asset *of);
void extras_write_clip(json_writer *to, const struct skeleton *rig, const asset_clip *clip);

#endif
