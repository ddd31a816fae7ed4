#include "compile/invent/invent.h"

#include "api/result.h"

/* The plan's name travels as the path, and the seed as the data. */
static void write_starter(context *ctx, const sinew_options *options, outcome *out)
{
    out->text = invent_starter(ctx, options->path);
}

static void write_random(context *ctx, const sinew_options *options, outcome *out)
{
    out->text = invent_random(ctx, *(const uint32_t *)options->data, options->path);
}

sinew_result *sinew_starter(const char *plan, const sinew_host *host)
{
    return result_run(&(sinew_options){.size = sizeof(sinew_options), .path = plan, .host = host}, write_starter);
}

sinew_result *sinew_random(uint32_t seed, const char *plan, const sinew_host *host)
{
    return result_run(
        &(sinew_options){
            .size = sizeof(sinew_options), .path = plan, .host = host, .data = &seed, .data_size = sizeof seed},
        write_random);
}
