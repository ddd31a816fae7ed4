/* cmocka, and a context for each test. Tests run in the root of the checkout. */
#ifndef SINEW_TESTS_TESTING_H
#define SINEW_TESTS_TESTING_H

#include "base/text.h"

#include <cmocka.h>

/* cmocka's macro would hide the library's function; tests use fail_msg. */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), __builtin_trap())

/* A test, `void name(context *ctx)`, run in a fresh context. An unexpected failure fails it. */
#define TEST(function)                                                       \
    {                                                                        \
#function, testing_run, testing_open, testing_close, &(testing_case) \
        {                                                                    \
            function                                                         \
        }                                                                    \
    }

typedef struct testing_case {
    void (*run)(context *ctx);
    context ctx;
} testing_case;

int testing_open(void **state);
void testing_run(void **state);
int testing_close(void **state);

/* Runs work that must stop with the given code, and gives the failure. */
sinew_finding require_failure(context *ctx, void (*work)(context *ctx, void *data), void *data, const char *code);

#define assert_near(actual, wanted, within) \
    testing_between(actual, (wanted) - (within), (wanted) + (within), #actual, __FILE__, __LINE__)
#define assert_between(actual, low, high) testing_between(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) testing_contains(text, part, __FILE__, __LINE__)

void testing_between(double actual, double low, double high, const char *what, const char *file, int line);
void testing_contains(const char *text, const char *part, const char *file, int line);

#endif
