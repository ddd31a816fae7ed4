/* The libFuzzer entry. The environment variable SINEW_READER names the reader; tests/long/fuzz.sh runs each. */
#include "fuzz/readers.h"

#include "base/text.h"

#include <stdlib.h>

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const fuzzed_reader *reader = fuzzed_readers;
    while (reader->name && !text_equal(reader->name, getenv("SINEW_READER")))
        reader++;
    if (!reader->name)
        abort();
    reader->feed((bytes){data, size});
    return 0;
}
/* NOLINTEND(readability-identifier-naming) */
