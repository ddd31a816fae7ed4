/* A style rewrites the spec, so that the later stages build a styled creature as they would any other. */
#ifndef SINEW_READ_STYLE_H
#define SINEW_READ_STYLE_H

#include "compile/read/keys.h"

extern const key_table style_keys;

/* For a spec that is read, and whose layers are gathered. It leaves a natural creature and a mesh as they are. */
void style_apply(context *ctx, spec *creature);

/* Its parts. The paint goes first, since flesh that a layer still names must stay. */
void style_paint(spec *creature);
void style_forms(context *ctx, spec *creature);
/* A key that only the style makes idle is no fault of the file, which may be built in other styles too. NULL
 * means all of the record's. */
void style_excuse(const origin *of, const char *key);

#endif
