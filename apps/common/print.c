/* Everything printed here may hold names from users' files, which must not steer the terminal. */
#include "common/command.h"

#include <stdio.h>

static void put_span(FILE *to, const char *text, const char *end)
{
    while (text < end) {
        size_t size = text_character_size(text, end);
        uint8_t first = (uint8_t)text[0];
        bool upper_control = size == 2 && first == 0xc2 && (uint8_t)text[1] < 0xa0;
        if (!size || first < ' ' || first == 0x7f || upper_control) {
            (void)fprintf(to, "\\x%02x", first);
            size = 1;
        } else {
            (void)fwrite(text, 1, size, to);
        }
        text += size;
    }
}

/* A message quotes the user's words, which may run to megabytes. Its cause is at the start and its mend at the end. */
static void put_plain(FILE *to, const char *text)
{
    enum { LONGEST = 16000, KEPT_AT_EACH_END = 500 };
    const char *end = text + strlen(text);
    if (end - text > LONGEST) {
        put_span(to, text, text + KEPT_AT_EACH_END);
        (void)fputs(" [...] ", to);
        text = end - KEPT_AT_EACH_END;
    }
    put_span(to, text, end);
}

void print_finding(const sinew_finding *finding)
{
    (void)fflush(stdout);
    put_plain(stderr, finding->file ? finding->file : "sinew");
    if (finding->file && finding->line)
        (void)fprintf(stderr, ":%u:%u", finding->line, finding->column);
    if (finding->severity == SINEW_SEVERITY_CHECK)
        (void)fprintf(stderr, ": error: check %s: ", finding->code);
    else if (finding->severity == SINEW_SEVERITY_ERROR)
        (void)fputs(": error: ", stderr);
    else
        (void)fputs(finding->severity == SINEW_SEVERITY_WARNING ? ": warning: " : ": note: ", stderr);
    put_plain(stderr, finding->message);
    (void)fputc('\n', stderr);
    (void)fflush(stderr);
}

sinew_status print_findings(const sinew_result *result)
{
    for (uint32_t i = 0; i < sinew_result_finding_count(result); i++)
        print_finding(sinew_result_finding(result, i));
    return sinew_result_status(result);
}

void print_output(const sinew_result *result, sinew_output which)
{
    size_t size = 0;
    const char *text = sinew_result_output(result, which, &size);
    if (!size)
        return;
    (void)fwrite(text, 1, size, stdout);
    if (text[size - 1] != '\n')
        (void)fputc('\n', stdout);
}

void print_line(context *ctx, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *line = text_format_list(ctx, format, values);
    va_end(values);
    put_plain(stdout, line);
    (void)fputc('\n', stdout);
}

sinew_status print_and_free(sinew_result *result)
{
    print_output(result, SINEW_OUTPUT_TEXT);
    sinew_status status = print_findings(result);
    sinew_result_free(result);
    return status;
}

sinew_status attempt(context *ctx, void (*work)(context *ctx, void *data), void *data)
{
    if (context_try(ctx, work, data))
        return SINEW_OK;
    print_finding(&ctx->failure);
    sinew_status status = ctx->status;
    ctx->status = SINEW_OK;
    return status;
}
