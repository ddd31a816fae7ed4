#include "api/result.h"

#include "base/file.h"
#include "base/maths.h"
#include "base/os.h"
#include "base/store.h"
#include "io/json_writer.h"

enum { MOST_STRUCT_BYTES = 4096 };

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

/* A struct from an older header is shorter, and one from a newer is fine until it sets a field that we lack. */
static void check_size(context *ctx, const char *name, const void *given, uint32_t size, size_t least, size_t ours)
{
    if (size < least || size > MOST_STRUCT_BYTES)
        fail(ctx, NOWHERE, "options.invalid", "%s.size is %u; set it to sizeof(sinew_%s)", name, size, name);
    for (size_t i = ours; i < size; i++)
        if (((const uint8_t *)given)[i])
            fail(ctx, NOWHERE, "options.newer",
                 "a field of the %s is set that version " SINEW_VERSION " does not have; link a newer Sinew", name);
}

static void check_options(context *ctx, const sinew_options *given, const sinew_options *whole)
{
    const sinew_host *host = whole->host;
    if (given)
        check_size(ctx, "options", given, given->size, offsetof(sinew_options, data), sizeof *given);
    if (host)
        check_size(ctx, "host", host, host->size, offsetof(sinew_host, allocate), sizeof *host);
    if (host && host->size >= offsetof(sinew_host, read_file) && !host->allocate != !host->release)
        fail(ctx, NOWHERE, "options.invalid", "the host has only one of allocate and release; set both or neither");
    if ((uint32_t)whole->vectors > SINEW_VECTORS_AVX2)
        fail(ctx, NOWHERE, "options.invalid", "options.vectors is not a sinew_vectors value; leave it at 0");
}

void result_limit_memory(context *ctx, uint32_t mebibytes)
{
    ctx->most_bytes = mebibytes == NONE || (uint64_t)mebibytes << 20 > SIZE_MAX ? 0 : (size_t)mebibytes << 20;
}

static void confine(context *ctx, const sinew_options *options)
{
    if (options->root && !options->root[0])
        fail(ctx, NOWHERE, "options.invalid", "options.root is empty; name a folder, or leave it NULL");
    if (options->root)
        file_confine(ctx, text_copy(ctx, options->root, strlen(options->root)));
    else if (!ctx->host.read_file && options->path)
        file_confine_beside(ctx, options->path);
    else if (!ctx->host.read_file)
        file_confine(ctx, NULL);
    if (options->path && !options->data)
        file_allow(ctx, options->path);
}

static void do_work(context *ctx, void *data)
{
    call *now = data;
    sinew_options *options = &now->options;
    /* A host that is not sound is not asked. */
    sinew_host host = ctx->host;
    ctx->host.cancelled = NULL;
    check_options(ctx, now->given, options);
    ctx->host = host;
    ctx->vectors = options->vectors;
    result_limit_memory(ctx, options->most_mebibytes);
    if (options->path)
        options->path = now->kept_path = text_copy(ctx, options->path, strlen(options->path));
    options->sets = keep_texts(ctx, options->sets, options->set_count, "sets");
    options->clips = keep_texts(ctx, options->clips, options->clip_count, "clips");
    confine(ctx, options);
    context_heed_cancel(ctx);
    now->work(ctx, options, &now->result->made);
}

static void put_finding(json_writer *to, const sinew_finding *finding)
{
    json_begin_object(to, NULL);
    json_put_text(to, "severity", severity_name(finding->severity));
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

static void put_paths(json_writer *to, const char *key, file_list paths)
{
    json_begin_array(to, key);
    for (uint32_t i = 0; i < paths.count; i++)
        json_put_text(to, NULL, paths.items[i]);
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
    put_paths(&to, "read", file_list_read(ctx));
    put_paths(&to, "named", file_list_named(ctx));
    if (result->made.built.measures)
        json_put_tree(&to, "measures", result->made.built.measures);
    if (result->made.built.estimate > 0)
        json_put_count(&to, "estimated_milliseconds", (uint32_t)lesser(result->made.built.estimate, 1e9f));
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
    sinew_result *result = host_allocate(&ctx.host, sizeof *result);
    if (!result)
        return NULL;
    *result = (sinew_result){.ctx = ctx};
    now.result = result;
    result->stopped = !context_try(&result->ctx, do_work, &now);
    /* The report is owed whatever ended the work. */
    result->ctx.host.cancelled = NULL;
    result->ctx.most_bytes = 0;
    context_trim(&result->ctx);
    if (!context_try(&result->ctx, write_report, &now))
        result->stopped = true;
    return result;
}

const outcome *result_outcome(const sinew_result *result)
{
    return &result->made;
}

const sinew_host *result_host(const sinew_result *result)
{
    return &result->ctx.host;
}

static const char *copy_text(context *ctx, const char *text)
{
    return text ? text_copy(ctx, text, strlen(text)) : NULL;
}

static bytes copy_bytes(context *ctx, bytes from)
{
    return from.data ? (bytes){WIDEN(ctx, uint8_t, from.data, from.size, from.size + 1), from.size} : from;
}

static sinew_finding copy_finding(context *ctx, sinew_finding finding)
{
    finding.code = copy_text(ctx, finding.code);
    finding.message = copy_text(ctx, finding.message);
    finding.file = copy_text(ctx, finding.file);
    finding.part = copy_text(ctx, finding.part);
    finding.clip = copy_text(ctx, finding.clip);
    return finding;
}

/* `data` is the small result, whose outputs still point into the large one. */
static void copy_outputs(context *ctx, void *data)
{
    sinew_result *small = data;
    product *built = &small->made.built;
    *built = (product){.glb = copy_bytes(ctx, built->glb),
                       .manifest = copy_bytes(ctx, built->manifest),
                       .outline = copy_bytes(ctx, built->outline)};
    small->report = copy_bytes(ctx, small->report);
    ctx->findings = CLONE(ctx, sinew_finding, ctx->findings, ctx->finding_count);
    for (uint32_t i = 0; i < ctx->finding_count; i++)
        ctx->findings[i] = copy_finding(ctx, ctx->findings[i]);
}

void result_shrink(sinew_result *result)
{
    if (!result || result->stopped)
        return;
    const context *large = &result->ctx;
    sinew_result small = *result;
    small.ctx = (context){.host = large->host,
                          .status = large->status,
                          .findings = large->findings,
                          .finding_count = large->finding_count};
    if (context_try(&small.ctx, copy_outputs, &small)) {
        context_close(&result->ctx);
        *result = small;
    } else {
        context_close(&small.ctx);
    }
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
    host_release(&host, result);
}
