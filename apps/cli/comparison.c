#include "cli/comparison.h"

#include "common/command.h"

void say(comparison *in, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *line = text_format_list(in->ctx, format, values);
    va_end(values);
    print_line(in->ctx, "  %s", line);
    in->line_count++;
}

void print_difference(context *ctx, void (*compare)(context *ctx, void *data), bytes before, bytes after)
{
    comparison in = {ctx, before, after};
    if (!context_try(ctx, compare, &in)) {
        if (ctx->status != SINEW_BAD_INPUT)
            fail_again(ctx, ctx->status, &ctx->failure);
        ctx->status = SINEW_OK;
        say(&in, "the old file cannot be read: %s", ctx->failure.message);
    }
    size_t same = 0;
    while (same < before.size && same < after.size && before.data[same] == after.data[same])
        same++;
    if (!in.line_count)
        say(&in, "layout: %zu bytes, was %zu, and the first that differs is at %zu", after.size, before.size, same);
}
