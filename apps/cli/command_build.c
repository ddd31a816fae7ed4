#include "cli/outputs.h"
#include "cli/system.h"
#include "codec/json_writer.h"

#include <stdio.h>

typedef struct one_build {
    const arguments *given;
    uint32_t index;
    sinew_options options;
    sinew_result *result;
    output_paths paths;
    sinew_status status;
    bool written;
    const char *trouble; /* what went wrong outside the library */
} one_build;

static void refuse_to_replace_a_clip_file(context *ctx, const one_build *build)
{
    for (uint32_t i = 0; i < build->options.clip_count; i++) {
        const char *path = strchr(build->options.clips[i], '=');
        if (!path)
            continue;
        const char *mark = strrchr(++path, '#');
        if (system_same_file(path, build->paths.glb) ||
            (mark && system_same_file(text_copy(ctx, path, (size_t)(mark - path)), build->paths.glb)))
            fail(ctx, (place){build->paths.glb, 0, 0}, "usage.same_output",
                 "the output would replace the file that --clip reads; choose another with -o");
    }
}

static void build_and_write(context *ctx, void *data)
{
    one_build *build = data;
    build->paths = outputs_for(ctx, build->given, build->index, flag_text(build->given, "-o", NULL));
    refuse_to_replace_a_clip_file(ctx, build);
    build->result = sinew_build(&build->options);
    build->status = print_findings(build->result);
    if (build->status > SINEW_CHECK_FAILED)
        return;
    if (build->status == SINEW_CHECK_FAILED && !flag_given(build->given, "--force")) {
        print_finding(&(sinew_finding){.severity = SINEW_NOTE,
                                       .file = build->paths.glb,
                                       .message = "not written, because a check failed; --force writes it anyway"});
        return;
    }
    const output_file files[] = {{build->paths.glb, outputs_content(build->result, SINEW_OUTPUT_GLB)},
                                 {build->paths.manifest, outputs_content(build->result, SINEW_OUTPUT_MANIFEST)}};
    system_write_files(ctx, files, COUNT_OF(files));
    build->written = true;
    if (!flag_given(build->given, "--json"))
        print_line(ctx, "wrote %s (%zu KiB)", build->paths.glb, (files[0].content.size + 1023) / 1024);
}

/* The library's report, with what only the command knows: the final status, and what was written. */
static void print_report(context *ctx, void *data)
{
    const one_build *build = data;
    bytes text = outputs_content(build->result, SINEW_OUTPUT_REPORT);
    const json *inner = text.size ? json_parse(ctx, text, NULL) : NULL;
    json_writer to = {.ctx = ctx};
    json_begin_object(&to, NULL);
    json_put_text(&to, "file", build->options.path);
    json_put_count(&to, "status", build->status);
    if (build->trouble)
        json_put_text(&to, "error", build->trouble);
    json_begin_array(&to, "written");
    if (build->written) {
        json_put_text(&to, NULL, build->paths.glb);
        json_put_text(&to, NULL, build->paths.manifest);
    }
    json_end(&to);
    for (uint32_t i = 0; inner && i < inner->count; i++)
        if (!text_equal(inner->items[i].key, "file") && !text_equal(inner->items[i].key, "status"))
            json_put_tree(&to, inner->items[i].key, &inner->items[i]);
    json_end(&to);
    (void)puts(buffer_text(&to.out));
}

static void check_target(context *ctx, const arguments *given)
{
    const char *target = flag_text(given, "-o", NULL);
    if (!target || text_ends_with(target, "/") || system_is_folder(target))
        return;
    if (!outputs_is_glb(target))
        fail(ctx, NOWHERE, "usage.output", "-o \"%s\" is neither a GLB nor a folder; end it with .glb or with /",
             target);
    if (given->files.count > 1)
        fail(ctx, NOWHERE, "usage.output", "%u files cannot all become \"%s\"; give -o a folder, such as out/",
             given->files.count, target);
}

static sinew_status run(context *ctx, const arguments *given)
{
    check_target(ctx, given);
    sinew_status gravest = SINEW_OK;
    for (uint32_t i = 0; i < given->files.count; i++) {
        one_build build = {.given = given, .index = i, .options = build_options(ctx, given, given->files.items[i])};
        sinew_status stopped = attempt(ctx, build_and_write, &build);
        if (stopped != SINEW_OK)
            build.trouble = ctx->failure.message;
        build.status = graver(build.status, stopped);
        if (flag_given(given, "--json"))
            gravest = graver(gravest, attempt(ctx, print_report, &build));
        sinew_result_free(build.result);
        gravest = graver(gravest, build.status);
    }
    return gravest;
}

static const flag flags[] = {
    {"-o", "OUT.glb | DIR/", "where to write (default: NAME.glb in the current folder)"},
    {"--force", NULL, "write the output even though a check failed; the exit status is still 1"},
    {"--json", NULL, "print the report, with seconds by stage, as one line of JSON a file"},
    {NULL},
};

const command command_build = {
    .name = "build",
    .usage = "FILE... [-o OUT.glb | -o DIR/]",
    .summary = "Compile creature files into NAME.glb and NAME.manifest.json",
    .least_files = 1,
    .most_files = NONE,
    .builds = true,
    .flags = flags,
    .run = run,
};
