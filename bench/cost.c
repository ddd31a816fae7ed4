/* Builds one file on one thread with no limits, and times it and the longest stretch in which no cancel was asked for.
 * costs.py runs it.
 *     bench_cost FILE */
#include "sinew.h"

#include <stdio.h>
#include <time.h>

typedef struct watch {
    clock_t last, longest;
} watch;

static int time_ask(void *user)
{
    watch *of = user;
    clock_t now = clock();
    of->longest = now - of->last > of->longest ? now - of->last : of->longest;
    of->last = now;
    return 0;
}

int main(int count, char **words)
{
    watch asks = {0};
    sinew_host host = {.size = sizeof host, .user = &asks, .cancelled = time_ask};
    sinew_options options = {.size = sizeof options,
                             .path = count > 1 ? words[1] : NULL,
                             .threads = 1,
                             .host = &host,
                             .most_milliseconds = SINEW_NONE,
                             .most_mebibytes = SINEW_NONE};
    sinew_result *build = sinew_build(&options);
    const char *report = sinew_result_output(build, SINEW_OUTPUT_REPORT, NULL);
    printf("{\"seconds\": %g, \"longest\": %g, \"report\": %s}\n", (double)clock() / CLOCKS_PER_SEC,
           (double)asks.longest / CLOCKS_PER_SEC, report ? report : "null");
    sinew_result_free(build);
    return 0;
}
