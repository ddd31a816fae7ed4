#include "api/result.h"

#include "base/file.h"
#include "base/os.h"
#include "codec/json_writer.h"

#include <stdlib.h>

struct sinew_result {
    context ctx;
    bool stopped; /* ctx.failure is then the last finding */
    outcome made;
    bytes report;
};

typedef struct call {
    sinew_result *result;
    const sinew_options *given;
    sinew_options options;
    const char *kept_path;
    result_work work;
    double started;
} call;

static const sinew_finding no_memory = {.code = "machine.memory", .message = "out of memory; free some and try again"};

static const char *const *keep_texts(context *ctx, const char *const *texts, uint32_t count, const char *field)
{
    const char **kept = NEW(ctx, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!texts || !texts[i])
            fail(ctx, NOWHERE, "options.invalid", "options.%s[%u] is NULL; give as many as the count says", field, i);
        kept[i] = text_copy(ctx, texts[i], strlen(texts[i]));
    }
    return kept;
}

static void check_options(context *ctx, const sinew_options *given, const sinew_options *whole)
{
    if (given && given->size < offsetof(sinew_options, data))
        fail(ctx, NOWHERE, "options.invalid", "options.size is %u; set it to sizeof(sinew_options)", given->size);
    for (size_t i = sizeof *given; given && i < given->size; i++)
        if (((const uint8_t *)given)[i])
            fail(ctx, NOWHERE, "options.newer",
                 "the options set a field that version " SINEW_VERSION " does not have; link a newer Sinew");
    if ((uint32_t)whole->vectors > SINEW_VECTORS_AVX2)
        fail(ctx, NOWHERE, "options.invalid", "options.vectors is not a sinew_vectors value; leave it at 0");
}

static void do_work(context *ctx, void *data)
{
    call *now = data;
    sinew_options *options = &now->options;
    check_options(ctx, now->given, options);
    ctx->vectors = options->vectors;
    if (options->path)
        options->path = now->kept_path = text_copy(ctx, options->path, strlen(options->path));
    options->sets = keep_texts(ctx, options->sets, options->set_count, "sets");
    options->clips = keep_texts(ctx, options->clips, options->clip_count, "clips");
    now->work(ctx, options, &now->result->made);
}

static void put_finding(json_writer *to, const sinew_finding *finding)
{
    static const char *const severities[] = {"error", "check", "warning", "note"};
    json_begin_object(to, NULL);
    json_put_text(to, "severity", severities[finding->severity]);
    json_put_text(to, "code", finding->code);
    json_put_text(to, "message", finding->message);
    if (finding->file)
        json_put_text(to, "file", finding->file);
    if (finding->line) {
        json_put_count(to, "line", finding->line);
        json_put_count(to, "column", finding->column);
    }
    if (finding->part)
        json_put_text(to, "part", finding->part);
    if (finding->clip) {
        json_put_text(to, "clip", finding->clip);
        json_put_count(to, "frame", finding->frame);
    }
    if (finding->measured != 0 || finding->limit != 0) {
        json_put_number(to, "measured", finding->measured);
        json_put_number(to, "limit", finding->limit);
    }
    if (finding->has_position)
        json_put_numbers(to, "position", finding->position, 3);
    json_end(to);
}

static void write_report(context *ctx, void *data)
{
    const call *now = data;
    sinew_result *result = now->result;
    json_writer to = {.ctx = ctx};
    json_begin_object(&to, NULL);
    json_put_text(&to, "file", now->kept_path);
    json_put_count(&to, "status", ctx->status);
    json_begin_array(&to, "findings");
    for (uint32_t i = 0; i < sinew_result_finding_count(result); i++)
        put_finding(&to, sinew_result_finding(result, i));
    json_end(&to);
    if (result->made.built.measures)
        json_put_tree(&to, "measures", result->made.built.measures);
    json_begin_object(&to, "seconds");
    for (uint32_t i = 0; i < result->made.built.stages.count; i++)
        json_put_number(&to, result->made.built.stages.items[i].name, result->made.built.stages.items[i].seconds);
    json_put_number(&to, "total", os_seconds() - now->started);
    json_end(&to);
    json_end(&to);
    result->report = buffer_bytes(&to.out);
}

sinew_result *result_run(const sinew_options *given, result_work work)
{
    call now = {.given = given, .work = work, .started = os_seconds()};
    if (given)
        memcpy(&now.options, given, given->size < sizeof *given ? given->size : sizeof *given);
    now.options.size = sizeof now.options;

    context ctx;
    context_open(&ctx, now.options.host, now.options.threads);
    sinew_result *result =
        ctx.host.allocate ? ctx.host.allocate(ctx.host.user, sizeof *result) : malloc(sizeof *result);
    if (!result)
        return NULL;
    *result = (sinew_result){.ctx = ctx};
    now.result = result;
    result->stopped = !context_try(&result->ctx, do_work, &now);
    context_trim(&result->ctx);
    if (!context_try(&result->ctx, write_report, &now))
        result->stopped = true;
    return result;
}

bytes result_input(context *ctx, const sinew_options *options, uint32_t most_mebibytes)
{
    if (!options->data && !options->path)
        fail(ctx, NOWHERE, "options.no_input", "there is no input; set options.path or options.data");
    if (!options->data)
        return file_read(ctx, options->path, NOWHERE, most_mebibytes);
    if (options->data_size > (uint64_t)most_mebibytes << 20)
        fail(ctx, (place){options->path, 0, 0}, "limit.file_size",
             "the input is over the limit of %u MiB; check that it is the right one", most_mebibytes);
    return (bytes){WIDEN(ctx, uint8_t, options->data, options->data_size, options->data_size + 1), options->data_size};
}

sinew_status sinew_result_status(const sinew_result *result)
{
    return result ? result->ctx.status : SINEW_MACHINE_FAILED;
}

const void *sinew_result_output(const sinew_result *result, sinew_output which, size_t *size)
{
    bytes output = {0};
    if (result && which == SINEW_OUTPUT_REPORT)
        output = result->report;
    else if (result && which == SINEW_OUTPUT_OUTLINE)
        output = result->made.built.outline;
    else if (!result || result->stopped)
        output = (bytes){0};
    else if (which == SINEW_OUTPUT_GLB)
        output = result->made.built.glb;
    else if (which == SINEW_OUTPUT_MANIFEST)
        output = result->made.built.manifest;
    else if (which == SINEW_OUTPUT_TEXT)
        output = result->made.text;
    if (size)
        *size = output.size;
    return output.data;
}

uint32_t sinew_result_finding_count(const sinew_result *result)
{
    return result ? result->ctx.finding_count + result->stopped : 1;
}

const sinew_finding *sinew_result_finding(const sinew_result *result, uint32_t index)
{
    if (index >= sinew_result_finding_count(result))
        return NULL;
    if (!result)
        return &no_memory;
    return index < result->ctx.finding_count ? &result->ctx.findings[index] : &result->ctx.failure;
}

void sinew_result_free(sinew_result *result)
{
    if (!result)
        return;
    sinew_host host = result->ctx.host;
    context_close(&result->ctx);
    if (host.release)
        host.release(host.user, result);
    else
        free(result);
}
