/* The checks: a packed GLB, read back and measured in every frame of every clip. */
#ifndef SINEW_CHECK_H
#define SINEW_CHECK_H

#include "check/expectation.h"
#include "io/json.h"

typedef struct check_result {
    const json *measures; /* for the report */
    bytes table;          /* the same, for people */
    bounds standing;      /* of skin and pieces, in the first frame of idle */
    bounds *clip_bounds;  /* for each of the GLB's animations: of all that it shows in any frame, on the spot */
    uint32_t clip_count;
    bool
        *torn; /* for each expected piece, whether some clip bares its root or warps it; NULL if that failed no check */
} check_result;

/* Reports each fault as a finding and goes on. Fails only if the GLB cannot be read or a waiver names nothing.
 * With no expectation, runs what applies to any skinned GLB and notes what it could not check. */
check_result check_glb(context *ctx, bytes glb, const expectation *expected);
/* The same for a glTF file from anywhere, which `path` names in findings. */
check_result check_file(context *ctx, bytes file, const char *path);

#endif
