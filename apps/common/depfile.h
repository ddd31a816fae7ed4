/* Dependency files, in the part of Make's syntax that Ninja reads too. */
#ifndef SINEW_COMMON_DEPFILE_H
#define SINEW_COMMON_DEPFILE_H

#include "io/json.h"

/* True if the text is rules as depfile_rule writes them, and nothing else. */
bool depfile_is_ours(const char *text);

/* The rule for one target. `sources` is a list of paths. Fails if Make cannot read one. For one that only Ninja cannot
 * read, this makes a link beside the depfile, and the rule names that. */
const char *depfile_rule(context *ctx, const char *depfile, const char *target, const json *sources);

#endif
