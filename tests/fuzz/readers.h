/* Feeds arbitrary bytes to a reader, for libFuzzer and for the test that replays what it found.
 * Link with the --wrap flags in cmake/features/checks.cmake: no path in the input then reaches the disk. */
#ifndef SINEW_TESTS_FUZZ_READERS_H
#define SINEW_TESTS_FUZZ_READERS_H

#include "base/context.h"

typedef struct fuzzed_reader {
    const char *name;
    sinew_status (*feed)(bytes input);
} fuzzed_reader;

/* Ends with a NULL name. */
extern const fuzzed_reader fuzzed_readers[];

#endif
