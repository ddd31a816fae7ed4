/* The one guard before every output: none replaces an input, another output, or a file that Sinew did not make.
 * Files are compared by identity, so neither links nor spellings get round it. The inputs are all that the context has
 * read or noted, so call guard_check only once they are known. */
#ifndef SINEW_COMMON_GUARD_H
#define SINEW_COMMON_GUARD_H

#include "base/context.h"

typedef struct guarded_file {
    const char *path, *identity;
    const char *maker, *maker_identity; /* for an output, the file or the flag that it comes from */
} guarded_file;

/* Starts zeroed, but for `forced`. */
typedef struct guard {
    bool forced; /* another maker's file may be replaced, if it is no input */
    LIST(guarded_file) inputs, outputs;
    uint32_t reads_seen, names_seen;
} guard;

typedef enum output_kind { OUTPUT_GLB, OUTPUT_MANIFEST, OUTPUT_DEPFILE, OUTPUT_PICTURE } output_kind;

/* Notes on the context every file that a call of the library read, or that its input names. */
void guard_note_inputs(context *ctx, const sinew_result *result);
/* Fails if another output is that file. Claim them all before writing any. */
void guard_claim(context *ctx, guard *all, const char *path, const char *maker);
/* Fails if writing there would lose something. A picture or a film bears no mark of its maker, and replaces any. */
void guard_check(context *ctx, guard *all, const char *path, output_kind kind);

#endif
