/* Building creatures through the public interface. What these give lives in the test's context. */
#ifndef SINEW_TESTS_BUILDING_H
#define SINEW_TESTS_BUILDING_H

#include "io/json.h"
#include "support/testing.h"

typedef struct built {
    sinew_status status;
    bytes glb, manifest, text;
    const json *report;
    sinew_finding *findings;
    uint32_t finding_count;
} built;

/* Copies everything out of a result, and frees it. */
built built_from(context *ctx, sinew_result *result);

/* `options.size` is filled in. */
built build_with(context *ctx, sinew_options options);
built build_file(context *ctx, const char *path);
/* The text is taken to be examples/test.jsonc, so that it can extend the examples. */
built build_text(context *ctx, const char *text);

/* The text of a humanoid that builds quickly, with an idle alone. `more_keys` start its second line. */
const char *small_creature(context *ctx, const char *more_keys);

/* The first finding with this code, or NULL. */
const sinew_finding *find_finding(const built *result, const char *code);
/* These fail the test, printing the findings, unless the result is as wanted. */
sinew_finding require_finding(const built *result, const char *code);
void require_status(const built *result, sinew_status wanted);

static inline bool same_bytes(bytes a, bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

#endif
