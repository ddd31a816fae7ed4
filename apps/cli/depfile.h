/* Dependency files, in the part of Make's syntax that Ninja reads too. */
#ifndef SINEW_CLI_DEPFILE_H
#define SINEW_CLI_DEPFILE_H

#include "codec/json.h"

bool depfile_would_replace(const char *depfile, const char *path);
/* Fails if it would. */
void depfile_refuse_to_replace(context *ctx, const char *depfile, const char *path);

/* The rule for one target. `sources` is a list of paths. Fails if one cannot be spelled, or is the depfile itself. */
const char *depfile_rule(context *ctx, const char *depfile, const char *target, const json *sources);

#endif
