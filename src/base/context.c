#include "base/context.h"

#include "base/os.h"
#include "base/store.h"
#include "base/text.h"

#include <stdarg.h>
#include <string.h>

void context_open(context *ctx, const sinew_host *host, uint32_t threads)
{
    *ctx = (context){.threads = threads ? threads : os_core_count()};
    if (ctx->threads > MOST_THREADS)
        ctx->threads = MOST_THREADS;
    if (host)
        memcpy(&ctx->host, host, host->size < sizeof *host ? host->size : sizeof *host);
    if (!ctx->host.allocate || !ctx->host.release) {
        ctx->host.allocate = NULL;
        ctx->host.release = NULL;
    }
}

void context_trim(context *ctx)
{
    scratch_rewind(ctx, (scratch_mark){0});
    store_trim(ctx);
}

void context_close(context *ctx)
{
    ctx->kept = ctx->scratch = (arena){0};
    ctx->workers = NULL;
    store_close(ctx);
}

bool context_try(context *ctx, void (*work)(context *ctx, void *data), void *data)
{
    jmp_buf escape;
    jmp_buf *const outer = ctx->escape;
    ctx->escape = &escape;
    if (setjmp(escape)) {
        ctx->escape = outer;
        return false;
    }
    work(ctx, data);
    ctx->escape = outer;
    return true;
}

void fail_again(context *ctx, sinew_status status, const sinew_finding *failure)
{
    ctx->status = status;
    ctx->failure = *failure;
    longjmp(*ctx->escape, 1);
}

static sinew_finding finding_at(sinew_severity severity, place where, const char *code, const char *message)
{
    return (sinew_finding){.severity = severity,
                           .code = code,
                           .message = message,
                           .file = where.file,
                           .line = where.line,
                           .column = where.column};
}

void context_heed_cancel(context *ctx)
{
    if (!ctx->host.cancelled || !ctx->host.cancelled(ctx->host.user))
        return;
    sinew_finding failure = finding_at(SINEW_SEVERITY_ERROR, NOWHERE, "host.cancelled", "the host cancelled the call");
    fail_again(ctx, SINEW_CANCELLED, &failure);
}

void fail(context *ctx, place where, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sinew_finding failure = finding_at(SINEW_SEVERITY_ERROR, where, code, text_format_list(ctx, format, arguments));
    va_end(arguments);
    fail_again(ctx, SINEW_BAD_INPUT, &failure);
}

void fail_machine(context *ctx, place where, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sinew_finding failure = finding_at(SINEW_SEVERITY_ERROR, where, code, text_format_list(ctx, format, arguments));
    va_end(arguments);
    fail_again(ctx, SINEW_MACHINE_FAILED, &failure);
}

sinew_finding *report(context *ctx, sinew_severity severity, place where, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sinew_finding finding = finding_at(severity, where, code, text_format_list(ctx, format, arguments));
    va_end(arguments);
    ctx->findings = list_reserve(ctx, ctx->findings, ctx->finding_count, &ctx->finding_capacity, sizeof finding);
    ctx->findings[ctx->finding_count] = finding;
    if (severity == SINEW_SEVERITY_CHECK && ctx->status == SINEW_OK)
        ctx->status = SINEW_CHECK_FAILED;
    return &ctx->findings[ctx->finding_count++];
}

const char *severity_name(sinew_severity severity)
{
    static const char *const names[] = {"error", "check", "warning", "note"};
    return names[severity];
}
