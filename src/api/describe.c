#include "compile/read/describe.h"
#include "api/result.h"

#include <string.h>

static void give_text(outcome *out, const char *text)
{
    out->text = (bytes){(const uint8_t *)text, strlen(text)};
}

static void write_schema(context *ctx, const sinew_options *options, outcome *out)
{
    (void)options;
    give_text(out, keys_schema(ctx));
}

static void write_reference(context *ctx, const sinew_options *options, outcome *out)
{
    (void)options;
    give_text(out, keys_reference(ctx));
}

sinew_result *sinew_describe_schema(void)
{
    return result_run(NULL, write_schema);
}

sinew_result *sinew_describe_keys(void)
{
    return result_run(NULL, write_reference);
}
