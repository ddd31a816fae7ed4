/* What the stages have made so far. */
#ifndef SINEW_API_COMPILATION_H
#define SINEW_API_COMPILATION_H

#include "check/expectation.h"
#include "compile/model/gear.h"
#include "compile/pack/pack.h"
#include "io/json.h"

typedef struct compilation {
    spec spec;
    json values; /* the creature file after `extends` and overrides */
    plan *plan;
    gear gear;
    piece_list pieces;
    piece_meshes piece_meshes;
    packing packing;
} compilation;

/* What the checks should hold the GLB to. Builds any heads that are to be tried on it. */
expectation compilation_expectation(context *ctx, const compilation *from);

/* Nobody can edit a built-in file, so a finding in one moves to the user's line that brought it in. */
void compilation_trace_finding(context *ctx, const compilation *from, sinew_finding *finding);

/* JSON for the editor: the values and the shapes, as far as they are known. `failure` is what stopped the build before
 * it had a skin, or NULL. */
bytes compilation_outline(context *ctx, const compilation *from, const sinew_finding *failure);

#endif
