#include "base/file.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "cli/depfile.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/system.h"
#include "codec/json_writer.h"

#include <stdio.h>

/* Files are built a wave at a time, and then written and reported in order by the main thread, which can hold
 * interrupts back only while it runs alone. */
enum { FILES_A_THREAD = 8 };

typedef struct batch {
    const arguments *given;
    progress_bar bar;
    const char *depfile; /* or NULL */
    bool depfile_is_source;
    buffer rules;
} batch;

typedef struct one_build {
    batch *all;
    progress_share share;
    sinew_host host;
    sinew_finding refusal; /* why it is not to be built */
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

static void choose_outputs(context *ctx, void *data)
{
    one_build *build = data;
    build->paths = outputs_for(ctx, build->all->given, build->index, flag_text(build->all->given, "-o", NULL));
    refuse_to_replace_a_clip_file(ctx, build);
}

static void build_one(context *worker, void *data, uint32_t index)
{
    (void)worker;
    one_build *build = (one_build *)data + index;
    if (!build->refusal.code)
        build->result = sinew_build(&build->options);
    progress_file_done(&build->share);
}

/* The files that the build read. If the depfile is one, no other build's rule may go there either. */
static const json *sources_for_depfile(context *ctx, const one_build *build)
{
    const json *sources = json_get(outputs_tree(ctx, build->result, SINEW_OUTPUT_REPORT), "read");
    for (uint32_t i = 0; json_at(sources, i); i++) {
        build->all->depfile_is_source |= depfile_would_replace(build->all->depfile, json_at(sources, i)->text);
        depfile_refuse_to_replace(ctx, build->all->depfile, json_at(sources, i)->text);
    }
    return sources;
}

static void write_outputs(context *ctx, void *data)
{
    one_build *build = data;
    if (build->refusal.code)
        fail_again(ctx, build->status, &build->refusal);
    build->status = print_findings(build->result);
    const char *depfile = build->all->depfile;
    const json *sources = depfile ? sources_for_depfile(ctx, build) : NULL;
    if (build->status > SINEW_CHECK_FAILED)
        return;
    if (build->status == SINEW_CHECK_FAILED && !flag_given(build->all->given, "--force")) {
        print_finding(&(sinew_finding){.severity = SINEW_SEVERITY_NOTE,
                                       .file = build->paths.glb,
                                       .message = "not written, because a check failed; --force writes it anyway"});
        return;
    }
    const output_file files[] = {{build->paths.glb, outputs_content(build->result, SINEW_OUTPUT_GLB), true},
                                 {build->paths.manifest, outputs_content(build->result, SINEW_OUTPUT_MANIFEST), true}};
    const char *rule = depfile ? depfile_rule(ctx, depfile, build->paths.glb, sources) : "";
    system_write_files(ctx, files, COUNT_OF(files));
    buffer_add_text(ctx, &build->all->rules, rule);
    build->written = true;
    if (!flag_given(build->all->given, "--json"))
        print_line(ctx, "wrote %s (%zu KiB)", build->paths.glb, (files[0].content.size + 1023) / 1024);
}

/* The library's report, with what only the command knows: the final status, and what was written. */
static void print_report(context *ctx, void *data)
{
    const one_build *build = data;
    const json *inner = outputs_tree(ctx, build->result, SINEW_OUTPUT_REPORT);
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
    if (!target || !*path_name(target) || system_is_folder(target))
        return;
    if (!outputs_is_glb(target))
        fail(ctx, NOWHERE, "usage.output", "-o \"%s\" is neither a GLB nor a folder; end it with .glb or with /",
             target);
    if (given->files.count > 1)
        fail(ctx, NOWHERE, "usage.output", "%u files cannot all become \"%s\"; give -o a folder, such as out/",
             given->files.count, target);
}

static void prepare(context *ctx, batch *all, uint32_t index, uint32_t threads, one_build *build)
{
    *build = (one_build){.all = all, .index = index, .share = {&all->bar}};
    build->options = build_options(ctx, all->given, all->given->files.items[index]);
    build->options.threads = threads;
    build->host = (sinew_host){.size = sizeof build->host, .user = &build->share, .progress = progress_heard};
    build->options.host = &build->host;
    if (context_try(ctx, choose_outputs, build))
        return;
    build->refusal = ctx->failure;
    build->status = ctx->status;
    ctx->status = SINEW_OK;
}

static sinew_status finish(context *ctx, one_build *build)
{
    sinew_status stopped = attempt(ctx, write_outputs, build);
    if (stopped != SINEW_OK)
        build->trouble = ctx->failure.message;
    build->status = graver(build->status, stopped);
    stopped = flag_given(build->all->given, "--json") ? attempt(ctx, print_report, build) : SINEW_OK;
    sinew_result_free(build->result);
    return graver(stopped, build->status);
}

static sinew_status run(context *ctx, const arguments *given)
{
    check_target(ctx, given);
    batch all = {given, .depfile = flag_text(given, "--depfile", NULL)};
    for (uint32_t i = 0; all.depfile && i < given->files.count; i++)
        depfile_refuse_to_replace(ctx, all.depfile, given->files.items[i]);
    uint32_t asked = build_options(ctx, given, NULL).threads, total = given->files.count;
    ctx->threads = asked ? lesser_count(asked, MOST_THREADS) : ctx->threads;
    progress_begin(&all.bar, total);
    uint32_t wave_size = lesser_count(ctx->threads * FILES_A_THREAD, total);
    one_build *wave = NEW(ctx, one_build, wave_size);
    sinew_status gravest = SINEW_OK;
    for (uint32_t first = 0; first < total; first += wave_size) {
        uint32_t count = lesser_count(wave_size, total - first);
        for (uint32_t i = 0; i < count; i++)
            prepare(ctx, &all, first + i, (ctx->threads + count - 1) / count, &wave[i]);
        jobs_run(ctx, count, build_one, wave);
        progress_wipe(&all.bar);
        for (uint32_t i = 0; i < count; i++)
            gravest = graver(gravest, finish(ctx, &wave[i]));
    }
    if (all.rules.size && !all.depfile_is_source)
        system_write_files(ctx, &(output_file){all.depfile, buffer_bytes(&all.rules)}, 1);
    return gravest;
}

static const flag flags[] = {
    {"-o", "OUT.glb | DIR/", "where to write (default: NAME.glb in the current folder)"},
    {"--force", NULL, "write the output even though a check failed; the exit status is still 1"},
    {"--depfile", "OUT.d", "also write which files each GLB was made from, for Make or Ninja"},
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
