#include "support/building.h"

static const char *keep_text(context *ctx, const char *text)
{
    return text ? text_copy(ctx, text, strlen(text)) : NULL;
}

static bytes keep_output(context *ctx, const sinew_result *result, sinew_output which)
{
    size_t size = 0;
    const void *data = sinew_result_output(result, which, &size);
    return (bytes){data ? WIDEN(ctx, uint8_t, data, size, size + 1) : NULL, size};
}

built built_from(context *ctx, sinew_result *result)
{
    built copy = {.status = sinew_result_status(result), .finding_count = sinew_result_finding_count(result)};
    copy.glb = keep_output(ctx, result, SINEW_OUTPUT_GLB);
    copy.manifest = keep_output(ctx, result, SINEW_OUTPUT_MANIFEST);
    copy.text = keep_output(ctx, result, SINEW_OUTPUT_TEXT);
    bytes report_text = keep_output(ctx, result, SINEW_OUTPUT_REPORT);
    copy.findings = NEW(ctx, sinew_finding, copy.finding_count);
    for (uint32_t i = 0; i < copy.finding_count; i++) {
        sinew_finding *finding = &copy.findings[i];
        *finding = *sinew_result_finding(result, i);
        finding->code = keep_text(ctx, finding->code);
        finding->message = keep_text(ctx, finding->message);
        finding->file = keep_text(ctx, finding->file);
        finding->part = keep_text(ctx, finding->part);
        finding->clip = keep_text(ctx, finding->clip);
    }
    sinew_result_free(result);
    copy.report = report_text.size ? json_parse(ctx, report_text, "report") : NULL;
    return copy;
}

built build_with(context *ctx, sinew_options options)
{
    options.size = sizeof options;
    return built_from(ctx, sinew_build(&options));
}

built build_file(context *ctx, const char *path)
{
    return build_with(ctx, (sinew_options){.path = path, .root = "/"});
}

built build_text(context *ctx, const char *text)
{
    return build_with(ctx, (sinew_options){.path = "examples/test.jsonc", .data = text, .data_size = strlen(text)});
}

const char *small_creature(context *ctx, const char *more_keys)
{
    static const char start[] =
        "{\"sinew\": 1, \"extends\": \"humanoid\", \"budget\": {\"triangles\": 2400, \"texture\": 128}, "
        "\"limbs\": {\"arm\": {\"digits\": null}, \"leg\": {\"digits\": null}}, "
        "\"motion\": {\"clips\": {\"walk\": null, \"run\": null, \"attack\": null, \"hit\": null, \"death\": null}},";
    return text_format(ctx, "%s\n%s}", start, more_keys);
}

const sinew_finding *find_finding(const built *result, const char *code)
{
    for (uint32_t i = 0; i < result->finding_count; i++)
        if (text_equal(result->findings[i].code, code))
            return &result->findings[i];
    return NULL;
}

static void show_findings(const built *result)
{
    for (uint32_t i = 0; i < result->finding_count; i++) {
        const sinew_finding *finding = &result->findings[i];
        print_error("%s:%u:%u: %s: %s\n", finding->file ? finding->file : "", finding->line, finding->column,
                    finding->code, finding->message);
    }
}

sinew_finding require_finding(const built *result, const char *code)
{
    const sinew_finding *found = find_finding(result, code);
    if (!found) {
        show_findings(result);
        fail_msg("expected the finding %s", code);
    }
    return *found;
}

void require_status(const built *result, sinew_status wanted)
{
    if (result->status == wanted)
        return;
    show_findings(result);
    fail_msg("expected status %d, but got %d", wanted, result->status);
}
