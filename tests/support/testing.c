#include "support/testing.h"

int testing_open(void **state)
{
    testing_case *test = *state;
    context_open(&test->ctx, NULL, 0);
    return 0;
}

static void run_case(context *ctx, void *data)
{
    ((testing_case *)data)->run(ctx);
}

void testing_run(void **state)
{
    testing_case *test = *state;
    const sinew_finding *why = &test->ctx.failure;
    if (!context_try(&test->ctx, run_case, test))
        fail_msg("%s:%u:%u: %s: %s", why->file ? why->file : "", why->line, why->column, why->code, why->message);
}

int testing_close(void **state)
{
    testing_case *test = *state;
    context_close(&test->ctx);
    return 0;
}

sinew_finding require_failure(context *ctx, void (*work)(context *ctx, void *data), void *data, const char *code)
{
    if (context_try(ctx, work, data))
        fail_msg("expected the failure %s, but the work succeeded", code);
    if (!text_equal(ctx->failure.code, code))
        fail_msg("expected the failure %s, but got %s: %s", code, ctx->failure.code, ctx->failure.message);
    ctx->status = SINEW_OK;
    return ctx->failure;
}

void testing_between(double actual, double low, double high, const char *what, const char *file, int line)
{
    if (actual >= low && actual <= high)
        return;
    print_error("%s is %g, outside %g to %g\n", what, actual, low, high);
    _fail(file, line);
}

void testing_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}
