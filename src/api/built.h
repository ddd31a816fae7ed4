/* What the stages have made so far. */
#ifndef SINEW_API_BUILT_H
#define SINEW_API_BUILT_H

#include "codec/json.h"
#include "model/expectation.h"
#include "stages/pack/pack.h"

typedef struct built {
    spec spec;
    json values; /* the creature file after `extends` and overrides */
    const plan *plan;
    piece_list pieces;
    piece_meshes piece_meshes;
    packing packing;
} built;

/* What the checks should hold the GLB to. Builds any heads that are to be tried on it. */
expectation built_expectation(context *ctx, const built *from);

/* Nobody can edit a built-in file, so a finding in one moves to the user's line that brought it in. */
void built_trace_finding(context *ctx, const built *from, sinew_finding *finding);

/* The values and the shapes, as far as they are known. */
bytes built_outline(context *ctx, const built *from);

#endif
