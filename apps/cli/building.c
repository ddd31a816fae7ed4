#include "cli/building.h"

#include "base/file.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "cli/progress.h"
#include "common/depfile.h"
#include "common/outputs.h"
#include "common/system.h"
#include "io/json_writer.h"

#include <stdio.h>

/* Files are built a wave at a time, and then written and reported in order by the main thread, which can hold
 * interrupts back only while it runs alone. */
enum { FILES_A_THREAD = 8 };

typedef struct one_build {
    struct batch *all;
    progress_share share;
    sinew_host host;
    sinew_finding refusal; /* why it is not to be built */
    sinew_options options;
    sinew_result *result;
    output_paths paths;
    sinew_status status;
    bool written;
    const char *trouble; /* what went wrong outside the library */
} one_build;

typedef struct batch {
    const arguments *given;
    builder_call *call;
    progress_bar bar;
    guard guard;
    one_build *builds;
    const char *depfile; /* or NULL */
    buffer rules;
    sinew_status gravest;
} batch;

static void choose_outputs(context *ctx, void *data)
{
    one_build *build = data;
    build->paths =
        outputs_claim(ctx, &build->all->guard, build->options.path, flag_text(build->all->given, "-o", NULL));
}

static void build_one(context *worker, void *data, uint32_t index)
{
    (void)worker;
    one_build *build = (one_build *)data + index;
    if (!build->refusal.code)
        build->result = build->all->call(&build->options);
    progress_file_done(&build->share);
}

static void write_outputs(context *ctx, void *data)
{
    one_build *build = data;
    if (build->refusal.code)
        fail_again(ctx, build->status, &build->refusal);
    build->status = print_findings(build->result);
    const char *depfile = build->all->depfile;
    if (build->status > SINEW_CHECK_FAILED)
        return;
    guard_check(ctx, &build->all->guard, build->paths.glb, OUTPUT_GLB);
    guard_check(ctx, &build->all->guard, build->paths.manifest, OUTPUT_MANIFEST);
    if (build->status == SINEW_CHECK_FAILED && !flag_given(build->all->given, "--force")) {
        print_finding(&(sinew_finding){.severity = SINEW_SEVERITY_NOTE,
                                       .file = build->paths.glb,
                                       .message = "not written, because a check failed; --force writes it anyway"});
        return;
    }
    /* The GLB goes last. After a kill between the two, Make still sees it as out of date. */
    bool draft = build->options.draft;
    bytes glb = outputs_content(build->result, SINEW_OUTPUT_GLB);
    const output_file files[] = {{build->paths.manifest, outputs_content(build->result, SINEW_OUTPUT_MANIFEST), draft},
                                 {build->paths.glb, glb, draft}};
    const json *sources = depfile ? json_get(outputs_tree(ctx, build->result, SINEW_OUTPUT_REPORT), "read") : NULL;
    const char *rule = depfile ? depfile_rule(ctx, depfile, build->paths.glb, sources) : "";
    system_write_files(ctx, files, COUNT_OF(files));
    buffer_add_text(ctx, &build->all->rules, rule);
    build->written = true;
    if (!flag_given(build->all->given, "--json"))
        print_line(ctx, "wrote %s (%zu KiB)", build->paths.glb, (glb.size + 1023) / 1024);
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

static void prepare(context *ctx, batch *all, const char *path, one_build *build)
{
    *build = (one_build){.all = all, .share = {&all->bar}, .options = build_options(ctx, all->given, path)};
    build->host = (sinew_host){.size = sizeof build->host, .user = &build->share, .progress = progress_heard};
    build->options.host = &build->host;
    file_note_named(ctx, path);
    if (context_try(ctx, choose_outputs, build))
        return;
    build->refusal = ctx->failure;
    build->status = ctx->status;
    ctx->status = SINEW_OK;
}

static void end_after_first_stage(void *has_ended, const char *stage, float share)
{
    (void)stage, (void)share;
    *(bool *)has_ended = true;
}

static int first_stage_has_ended(void *has_ended)
{
    return *(bool *)has_ended;
}

/* Reads a file and no more, to learn which others it names before any is replaced. */
static void survey(context *ctx, one_build *build)
{
    sinew_host host = {sizeof host, &(bool){false}, .progress = end_after_first_stage,
                       .cancelled = first_stage_has_ended};
    sinew_options options = build->options;
    options.host = &host;
    options.threads = 1;
    build->result = build->all->call(&options);
    guard_note_inputs(ctx, build->result);
    sinew_result_free(build->result);
    build->result = NULL;
}

static sinew_status finish(context *ctx, one_build *build)
{
    sinew_status stopped = attempt(ctx, write_outputs, build);
    if (stopped != SINEW_OK)
        build->trouble = ctx->failure.message;
    build->status = graver(build->status, stopped);
    stopped = flag_given(build->all->given, "--json") ? attempt(ctx, print_report, build) : SINEW_OK;
    sinew_result_free(build->result);
    build->result = NULL;
    return graver(stopped, build->status);
}

static void build_wave(context *ctx, batch *all, one_build *wave, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        wave[i].options.threads = (ctx->threads + count - 1) / count;
    jobs_run(ctx, count, build_one, wave);
    progress_wipe(&all->bar);
    for (uint32_t i = 0; i < count; i++)
        guard_note_inputs(ctx, wave[i].result);
    if (all->depfile)
        guard_check(ctx, &all->guard, all->depfile, OUTPUT_DEPFILE);
    for (uint32_t i = 0; i < count; i++)
        all->gravest = graver(all->gravest, finish(ctx, &wave[i]));
}

static void build_all(context *ctx, void *data)
{
    batch *all = data;
    uint32_t total = all->given->files.count, wave_size = ctx->threads * FILES_A_THREAD;
    for (uint32_t i = 0; i < total; i++)
        prepare(ctx, all, all->given->files.items[i], &all->builds[i]);
    if (all->depfile)
        guard_claim(ctx, &all->guard, all->depfile, "--depfile");
    for (uint32_t i = 0; i < total; i++)
        if (i >= wave_size || all->builds[i].refusal.code)
            survey(ctx, &all->builds[i]);
    progress_begin(&all->bar, total);
    for (uint32_t first = 0; first < total; first += wave_size)
        build_wave(ctx, all, all->builds + first, lesser_count(wave_size, total - first));
    if (all->rules.size)
        system_write_files(ctx, &(output_file){all->depfile, buffer_bytes(&all->rules), all->builds->options.draft}, 1);
}

sinew_status building_run(context *ctx, const arguments *given, builder_call *call)
{
    check_target(ctx, given);
    batch all = {given, call, .guard.forced = flag_given(given, "--force"),
                 .builds = NEW(ctx, one_build, given->files.count), .depfile = flag_text(given, "--depfile", NULL)};
    uint32_t asked = build_options(ctx, given, NULL).threads;
    ctx->threads = asked ? lesser_count(asked, MOST_THREADS) : ctx->threads;
    sinew_status stopped = attempt(ctx, build_all, &all);
    for (uint32_t i = 0; i < given->files.count; i++)
        sinew_result_free(all.builds[i].result);
    return graver(stopped, all.gravest);
}

arguments building_with_mesh_flags(context *ctx, const arguments *given)
{
    arguments made = *given;
    if (flag_given(given, "--plan"))
        *PUSH(ctx, made.flags) =
            (given_flag){"--set", text_format(ctx, "mesh.plan=%s", flag_text(given, "--plan", NULL))};
    if (flag_given(given, "--rerig"))
        *PUSH(ctx, made.flags) = (given_flag){"--set", "mesh.rig=new"};
    return made;
}
