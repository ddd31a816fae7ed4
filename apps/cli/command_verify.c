#include "base/file.h"
#include "cli/difference.h"
#include "common/outputs.h"
#include "common/system.h"

enum { MOST_MEBIBYTES = 1024 };

/* In rising order of gravity. */
typedef enum likeness { LIKENESS_SAME, LIKENESS_DIFFERS, LIKENESS_MISSING, LIKENESS_UNKNOWN, LIKENESS_COUNT } likeness;

typedef struct one_verify {
    guard *outputs;
    const char *against;
    output_paths paths;
    sinew_options options;
    sinew_result *result;
    likeness found;
} one_verify;

static likeness compare_file(context *ctx, const char *path, bytes rebuilt,
                             void (*print_difference)(context *ctx, bytes before, bytes after))
{
    if (!system_exists(path)) {
        print_line(ctx, "%s: missing", path);
        return LIKENESS_MISSING;
    }
    bytes kept = file_read(ctx, path, NOWHERE, MOST_MEBIBYTES);
    if (kept.size == rebuilt.size && memcmp(kept.data, rebuilt.data, kept.size) == 0)
        return LIKENESS_SAME;
    print_line(ctx, "%s: differs", path);
    print_difference(ctx, kept, rebuilt);
    return LIKENESS_DIFFERS;
}

static void choose_outputs(context *ctx, void *data)
{
    one_verify *one = data;
    one->paths = outputs_claim(ctx, one->outputs, one->options.path, one->against);
}

/* A failed check still gives the bytes, and only the bytes are in question here. */
static void rebuild_and_compare(context *ctx, void *data)
{
    one_verify *one = data;
    output_paths paths = one->paths;
    one->result = sinew_build(&one->options);
    if (sinew_result_status(one->result) > SINEW_CHECK_FAILED) {
        uint32_t last = sinew_result_finding_count(one->result) - 1;
        fail_again(ctx, sinew_result_status(one->result), sinew_result_finding(one->result, last));
    }
    likeness glb = compare_file(ctx, paths.glb, outputs_content(one->result, SINEW_OUTPUT_GLB), difference_print_glb);
    likeness manifest = compare_file(ctx, paths.manifest, outputs_content(one->result, SINEW_OUTPUT_MANIFEST),
                                     difference_print_manifest);
    one->found = glb > manifest ? glb : manifest;
}

static sinew_status run(context *ctx, const arguments *given)
{
    const char *against = flag_text(given, "--against", NULL);
    if (!against)
        fail(ctx, NOWHERE, "usage.against", "there is nothing to compare with; add --against DIR");
    if (!system_is_folder(against))
        fail(ctx, NOWHERE, "usage.against", "\"%s\" is not a folder; give --against the one that holds the GLBs",
             against);
    uint32_t counts[LIKENESS_COUNT] = {0};
    sinew_status gravest = SINEW_OK;
    guard outputs = {0};
    for (uint32_t i = 0; i < given->files.count; i++) {
        one_verify one = {&outputs, against, .options = build_options(ctx, given, given->files.items[i]),
                          .found = LIKENESS_UNKNOWN};
        sinew_status refused = attempt(ctx, choose_outputs, &one);
        context own; /* so that a long batch holds one creature's textures at a time */
        context_open(&own, NULL, 1);
        gravest = graver(gravest, refused ? refused : attempt(&own, rebuild_and_compare, &one));
        context_close(&own);
        sinew_result_free(one.result);
        counts[one.found]++;
    }
    print_line(ctx, "%u file%s: %u differ, %u missing%s", given->files.count, given->files.count == 1 ? "" : "s",
               counts[LIKENESS_DIFFERS], counts[LIKENESS_MISSING],
               counts[LIKENESS_UNKNOWN] ? text_format(ctx, ", %u not compared", counts[LIKENESS_UNKNOWN]) : "");
    return graver(gravest, counts[LIKENESS_SAME] == given->files.count ? SINEW_OK : SINEW_CHECK_FAILED);
}

static const flag flags[] = {
    {"--against", "DIR", "the folder that holds each NAME.glb and NAME.manifest.json"},
    {NULL},
};

const command command_verify = {
    .name = "verify",
    .usage = "FILE... --against DIR",
    .summary = "Rebuild creature files and compare byte for byte, writing nothing",
    .least_files = 1,
    .most_files = NONE,
    .builds = true,
    .flags = flags,
    .run = run,
};
