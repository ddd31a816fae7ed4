#include "studio/inherited.h"

#include "common/outputs.h"
#include "io/json_writer.h"

static void copy_member(json_writer *to, const json *from, const char *key)
{
    if (json_get(from, key))
        json_put_tree(to, key, json_get(from, key));
}

static bytes bases_of(context *ctx, const json *own)
{
    json_writer to = {.ctx = ctx};
    json_begin_object(&to, NULL);
    copy_member(&to, own, "sinew");
    copy_member(&to, own, "extends");
    copy_member(&to, own, "balls");
    const json *limbs = json_get(own, "limbs");
    json_begin_object(&to, "limbs");
    for (uint32_t i = 0; limbs && limbs->type == JSON_OBJECT && i < limbs->count; i++) {
        if (!json_get(&limbs->items[i], "extends"))
            continue;
        json_begin_object(&to, limbs->items[i].key);
        copy_member(&to, &limbs->items[i], "extends");
        json_end(&to);
    }
    json_end(&to);
    /* Files are merged before their values are read, so a wrong one ends the build as soon as it has what is wanted. */
    json_put_text(&to, "seed", "none");
    json_end(&to);
    return buffer_bytes(&to.out);
}

typedef struct merging {
    sinew_result *result;
    const json *values;
} merging;

static void read_values(context *ctx, void *data)
{
    merging *job = data;
    job->values = json_get(outputs_tree(ctx, job->result, SINEW_OUTPUT_OUTLINE), "values");
}

const json *inherited_values(context *ctx, sinew_options options, const json *own)
{
    bytes text = bases_of(ctx, own);
    options.data = text.data;
    options.data_size = text.size;
    options.set_count = 0;
    options.threads = 1;
    merging job = {sinew_build(&options)};
    bool done = context_try(ctx, read_values, &job);
    sinew_result_free(job.result);
    return done && job.values && job.values->type == JSON_OBJECT ? job.values : NULL;
}
