#include "studio/editor.h"

#include "base/embedded.h"
#include "base/file.h"
#include "common/outputs.h"
#include "common/system.h"
#include "io/json_tree.h"
#include "io/json_writer.h"
#include "studio/changes.h"
#include "studio/inherited.h"
#include "studio/saving.h"
#include "studio/system_files.h"

extern const embedded_file embedded_page[];

enum { MOST_WATCHED = 1024, MOST_FINDINGS = 200, LONGEST_EXCERPT = 400 };

typedef struct request_work {
    editor *app;
    const request *asked;
    const json *changes;
    changed_file file;
    sinew_result *result;
    LIST(const char *) read; /* files that a build read */
    uint32_t revision;
    bool saved;
    json_writer out;
} request_work;

static void keep_watching(context *memory, void *data)
{
    const request_work *job = data;
    editor *app = job->app;
    for (uint32_t i = 0; i < job->read.count && app->files.count < MOST_WATCHED; i++) {
        const char *path = job->read.items[i];
        bool known = false;
        for (uint32_t j = 0; j < app->files.count; j++)
            known |= text_equal(app->files.items[j].path, path);
        if (known)
            continue;
        /* A stamp of 0 makes the next look a change, in case the file was written after the build read it. */
        watched_file added = {text_copy(memory, path, strlen(path)), 0};
        *PUSH(memory, app->files) = added;
    }
}

static void look_at_files(context *ctx, void *data)
{
    request_work *job = data;
    editor *app = job->app;
    if (!context_try(&app->memory, keep_watching, job))
        fail_again(ctx, app->memory.status, &app->memory.failure);
    for (uint32_t i = 0; i < app->files.count; i++) {
        uint64_t stamp = system_file_stamp(app->files.items[i].path);
        app->revision += stamp != app->files.items[i].stamp;
        app->files.items[i].stamp = stamp;
    }
    job->revision = app->revision;
}

static reply finish_json(request_work *job, int status)
{
    json_end(&job->out);
    return (reply){status, "application/json", buffer_bytes(&job->out.out)};
}

/* The real path in hexadecimal, since a path need not be UTF-8 and must come back from the page as it went. */
static const char *file_token(context *ctx, const editor *app)
{
    buffer token = {0};
    for (const char *at = app->real_path; *at; at++)
        buffer_format(ctx, &token, "%02x", (uint8_t)*at);
    return buffer_text(&token);
}

static reply tell_state(context *ctx, request_work *job)
{
    *PUSH(ctx, job->read) = job->app->options.path;
    server_alone(ctx, job->asked, look_at_files, job);
    json_put_count(&job->out, "revision", job->revision);
    json_put_text(&job->out, "name", path_name(job->app->options.path));
    json_put_text(&job->out, "path", job->app->real_path);
    json_put_text(&job->out, "file", file_token(ctx, job->app));
    json_put_bool(&job->out, "has_head", job->app->head != NULL);
    return finish_json(job, 200);
}

static void read_other_file(context *ctx, void *data)
{
    output_file *file = data;
    file->content = file_as_utf8(ctx, file_read(ctx, file->path, NOWHERE, 16));
}

/* The line that a finding points at, if it is in the edited file or in another JSON file. */
static const char *excerpt_of(context *ctx, const request_work *job, const sinew_finding *finding)
{
    output_file file = {finding->file, job->file.text};
    if (!finding->line || !file.path)
        return NULL;
    if (!text_equal(file.path, job->app->options.path) &&
        (!strstr(path_name(file.path), ".json") || !context_try(ctx, read_other_file, &file)))
        return NULL;
    const char *line = (const char *)file.content.data;
    for (uint32_t i = 1; line && i < finding->line; i++)
        line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
    size_t length = line ? strcspn(line, "\r\n") : 0;
    return line ? text_copy(ctx, line, length < LONGEST_EXCERPT ? length : LONGEST_EXCERPT) : NULL;
}

static void put_finding(context *ctx, request_work *job, const sinew_finding *finding)
{
    json_writer *to = &job->out;
    json_begin_object(to, NULL);
    json_put_text(to, "severity", severity_name(finding->severity));
    json_put_text(to, "code", finding->code);
    json_put_text(to, "message", finding->message);
    json_put_text(to, "file", finding->file ? path_name(finding->file) : NULL);
    json_put_count(to, "line", finding->line);
    json_put_count(to, "column", finding->column);
    json_put_text(to, "excerpt", finding->severity == SINEW_SEVERITY_ERROR ? excerpt_of(ctx, job, finding) : NULL);
    json_put_text(to, "clip", finding->clip);
    json_put_count(to, "frame", finding->frame);
    if (finding->has_position)
        json_put_numbers(to, "position", finding->position, 3);
    json_end(to);
    if (finding->severity == SINEW_SEVERITY_ERROR && finding->file)
        *PUSH(ctx, job->read) = finding->file;
}

static void put_outline(context *ctx, request_work *job)
{
    const json *outline = outputs_tree(ctx, job->result, SINEW_OUTPUT_OUTLINE);
    const json *files = json_get(outputs_tree(ctx, job->result, SINEW_OUTPUT_REPORT), "read");
    for (uint32_t i = 0; json_at(files, i); i++)
        *PUSH(ctx, job->read) = json_text_or(json_at(files, i), "");
    if (outline)
        json_put_tree(&job->out, "outline", outline);
}

static void put_file(request_work *job)
{
    if (job->file.own)
        json_put_tree(&job->out, "own", job->file.own);
}

/* The length of the JSON in four bytes, the lowest first; the JSON; and the GLB if there is one. */
static reply pack_build(context *ctx, request_work *job, const sinew_finding *failure)
{
    json_begin_array(&job->out, "findings");
    if (failure)
        put_finding(ctx, job, failure);
    for (uint32_t i = 0; !failure && i < sinew_result_finding_count(job->result) && i < MOST_FINDINGS; i++)
        put_finding(ctx, job, sinew_result_finding(job->result, i));
    json_end(&job->out);
    put_file(job);
    put_outline(ctx, job);
    server_alone(ctx, job->asked, look_at_files, job);
    bytes facts = finish_json(job, 200).content, glb = outputs_content(job->result, SINEW_OUTPUT_GLB);
    const uint8_t length[] = {(uint8_t)facts.size, (uint8_t)(facts.size >> 8), (uint8_t)(facts.size >> 16),
                              (uint8_t)(facts.size >> 24)};
    buffer whole = {0};
    buffer_reserve(ctx, &whole, sizeof length + facts.size + glb.size);
    buffer_add(ctx, &whole, length, sizeof length);
    buffer_add(ctx, &whole, facts.data, facts.size);
    if (glb.size && sinew_result_status(job->result) <= SINEW_CHECK_FAILED)
        buffer_add(ctx, &whole, glb.data, glb.size);
    return (reply){200, "application/octet-stream", buffer_bytes(&whole)};
}

static const json *read_body(context *ctx, request_work *job)
{
    const json *body = json_parse(ctx, job->asked->body, "request");
    job->changes = json_get(body, "changes");
    changes_validate(ctx, job->changes);
    /* A page outlives its server, and the next one on the port may have another file. */
    if (!text_equal(json_text_or(json_get(body, "file"), NULL), file_token(ctx, job->app)))
        fail(ctx, NOWHERE, "edit.other_file",
             "sinew view now serves another file, %s; start it on this page's file again", job->app->real_path);
    return body;
}

static void apply_changes(context *ctx, void *data)
{
    request_work *job = data;
    changes_apply(ctx, job->app->options.path, job->changes, &job->file);
}

static reply build(context *ctx, request_work *job)
{
    const json *draft = json_get(read_body(ctx, job), "draft");
    bool is_draft = draft && draft->number != 0;
    if (!context_try(ctx, apply_changes, job)) {
        sinew_finding failure = ctx->failure;
        return pack_build(ctx, job, &failure);
    }
    sinew_options options = job->app->options;
    options.data = job->file.text.data;
    options.data_size = job->file.text.size;
    options.draft |= is_draft;
    const json *inherited =
        is_draft ? NULL : inherited_values(ctx, options, json_parse(ctx, job->file.text, options.path));
    if (inherited)
        json_put_tree(&job->out, "inherited", inherited);
    job->result = sinew_build(&options);
    return pack_build(ctx, job, NULL);
}

static reply build_head(context *ctx, request_work *job)
{
    const char *path = job->app->head;
    if (!path)
        return reply_with_words(404, "No head was given; start sinew view with --head FILE.");
    *PUSH(ctx, job->read) = path;
    if (outputs_is_glb(path)) {
        server_alone(ctx, job->asked, look_at_files, job);
        buffer whole = {0};
        bytes glb = file_read(ctx, path, NOWHERE, 512);
        buffer_add(ctx, &whole, "\2\0\0\0{}", 6);
        buffer_add(ctx, &whole, glb.data, glb.size);
        return (reply){200, "application/octet-stream", buffer_bytes(&whole)};
    }
    /* The overrides are the body's. */
    sinew_options options = job->app->options;
    options.path = path;
    options.set_count = options.clip_count = options.triangles = options.texture = options.draft = 0;
    job->result = sinew_build(&options);
    return pack_build(ctx, job, NULL);
}

static void write_changes(context *ctx, void *data)
{
    request_work *job = data;
    job->saved = system_rewrite(ctx, job->app->options.path, job->file.on_disk, changes_encode(ctx, &job->file));
}

static reply save(context *ctx, request_work *job)
{
    const char *path = job->app->options.path;
    read_body(ctx, job);
    if (!context_try(ctx, apply_changes, job))
        fail(ctx, NOWHERE, "edit.file", "%s cannot be read as it now stands (%s); mend it, then save again",
             path_name(path), ctx->failure.message);
    const json *changed = json_parse(ctx, job->file.text, path);
    job->saved = !job->file.overtaken;
    if (job->saved && !json_equal(changed, job->file.own)) {
        saving_require_build(ctx, &job->app->options, &job->file);
        server_alone(ctx, job->asked, write_changes, job);
    }
    job->file.own = job->saved ? changed : job->file.own;
    json_put_bool(&job->out, "saved", job->saved);
    put_file(job);
    return finish_json(job, job->saved ? 200 : 409);
}

static reply tell_schema(context *ctx, request_work *job)
{
    job->result = sinew_describe_schema();
    bytes text = outputs_content(job->result, SINEW_OUTPUT_TEXT);
    return (reply){text.size ? 200 : 500, "application/json", {CLONE(ctx, uint8_t, text.data, text.size), text.size}};
}

static reply send_page(const char *path)
{
    const char *name = text_equal(path, "/") ? "index.html" : path + (path[0] == '/');
    const embedded_file *file = embedded_find(embedded_page, name);
    if (!file)
        return reply_with_words(404, "The editor has no such page.");
    const char *type = text_ends_with(name, ".js")    ? "text/javascript; charset=utf-8"
                       : text_ends_with(name, ".css") ? "text/css; charset=utf-8"
                                                      : "text/html; charset=utf-8";
    return (reply){200, type, file->content};
}

typedef struct route {
    const char *path;
    bool is_post;
    reply (*run)(context *ctx, request_work *job);
} route;

typedef struct routing {
    const route *chosen;
    request_work job;
    reply answer;
} routing;

static void run_route(context *ctx, void *data)
{
    routing *call = data;
    json_begin_object(&call->job.out, NULL);
    call->answer = call->chosen->run(ctx, &call->job);
}

reply editor_answer(context *ctx, void *user, const request *asked)
{
    static const route routes[] = {{"/api/state", false, tell_state},
                                   {"/api/schema", false, tell_schema},
                                   {"/api/head", false, build_head},
                                   {"/api/build", true, build},
                                   {"/api/save", true, save}};
    routing call = {.job = {user, asked, .out.ctx = ctx}};
    for (uint32_t i = 0; i < COUNT_OF(routes); i++)
        if (text_equal(routes[i].path, asked->path) && routes[i].is_post == asked->is_post)
            call.chosen = &routes[i];
    if (!call.chosen)
        return send_page(asked->is_post ? "" : asked->path);
    bool done = context_try(ctx, run_route, &call);
    sinew_result_free(call.job.result);
    if (!done)
        fail_again(ctx, ctx->status, &ctx->failure);
    return call.answer;
}
