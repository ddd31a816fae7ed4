/* tests/data/fuzz/READER holds the fuzzers' seeds, and each input that once crashed or hung a reader. */
#include "fuzz/readers.h"
#include "support/testing.h"

#include <glob.h>
#include <stdio.h>

/* The library's own file reading is wrapped in this program. */
static bytes load(context *ctx, const char *path)
{
    enum { MOST_BYTES = 1 << 16 };
    uint8_t *data = TEMP(ctx, uint8_t, MOST_BYTES);
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot read %s", path);
    size_t size = fread(data, 1, MOST_BYTES, file);
    assert_int_equal(fclose(file), 0);
    assert_true(size < MOST_BYTES);
    return (bytes){data, size};
}

static void every_seed_is_read_and_every_kept_case_ends_in_order(context *ctx)
{
    size_t case_count = 0;
    for (const fuzzed_reader *reader = fuzzed_readers; reader->name; reader++) {
        glob_t found;
        if (glob(text_format(ctx, "tests/data/fuzz/%s/*", reader->name), 0, NULL, &found) != 0)
            continue;
        case_count += found.gl_pathc;
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *path = found.gl_pathv[i];
            sinew_status status = reader->feed(load(ctx, path));
            if (status > (strstr(path, "/seed") ? SINEW_CHECK_FAILED : SINEW_BAD_INPUT))
                fail_msg("%s gave the status %d", path, status);
        }
        globfree(&found);
    }
    assert_true(case_count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_seed_is_read_and_every_kept_case_ends_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
