#include "film/casting.h"

#include "base/file.h"
#include "codec/gltf.h"
#include "common/outputs.h"

enum { MOST_MEBIBYTES = 512 };

typedef struct reading {
    sinew_result *result;
    const char *path, *listed_head;
    bytes glb;
    LIST(sinew_finding) failures;
} reading;

static const char *kept_text(context *ctx, const char *text)
{
    return text ? text_copy(ctx, text, strlen(text)) : NULL;
}

static sinew_finding kept_finding(context *ctx, sinew_finding finding)
{
    const char **texts[] = {&finding.code, &finding.message, &finding.file, &finding.part, &finding.clip};
    for (uint32_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = kept_text(ctx, *texts[i]);
    return finding;
}

static void copy_out(context *ctx, void *data)
{
    reading *from = data;
    bool builds = !from->glb.size;
    for (uint32_t i = 0; i < sinew_result_finding_count(from->result); i++) {
        sinew_finding finding = kept_finding(ctx, *sinew_result_finding(from->result, i));
        if (finding.severity == SINEW_SEVERITY_ERROR && builds)
            fail_again(ctx, sinew_result_status(from->result), &finding);
        if (finding.severity == SINEW_SEVERITY_CHECK)
            *PUSH(ctx, from->failures) = finding;
        if (builds || finding.severity == SINEW_SEVERITY_CHECK)
            print_finding(&finding);
    }
    guard_note_inputs(ctx, from->result);
    from->listed_head = outputs_listed_head(ctx, from->result, from->path);
    bytes made = outputs_content(from->result, SINEW_OUTPUT_GLB);
    if (builds)
        from->glb = (bytes){CLONE(ctx, uint8_t, made.data, made.size), made.size};
}

static const scene *read_scene(context *ctx, const sinew_options *options, bool wants_failures, reading *into)
{
    bool is_built = outputs_is_glb(options->path) || text_ends_with(options->path, ".gltf");
    if (is_built)
        into->glb = file_read(ctx, options->path, (place){options->path, 0, 0}, MOST_MEBIBYTES);
    const scene *found = is_built ? gltf_read(ctx, into->glb, options->path, GLTF_EVERYTHING) : NULL;
    if (is_built && !wants_failures)
        return found;
    into->path = options->path;
    into->result = is_built ? sinew_check(options) : sinew_build(options);
    bool copied = context_try(ctx, copy_out, into);
    sinew_result_free(into->result);
    if (!copied)
        fail_again(ctx, ctx->status, &ctx->failure);
    return found ? found : gltf_read(ctx, into->glb, options->path, GLTF_EVERYTHING);
}

actor *casting_load(context *ctx, const casting *what)
{
    reading body = {0}, head = {0};
    const scene *body_scene = read_scene(ctx, &what->options, what->wants_failures, &body);
    bool has_socket = scene_find_node(body_scene, "HeadSocket") != NONE;
    const char *head_path = what->head || !has_socket ? what->head : body.listed_head;
    sinew_options for_head = what->options;
    for_head.path = head_path;
    for_head.set_count = for_head.clip_count = for_head.triangles = for_head.texture = 0;
    const scene *head_scene = head_path ? read_scene(ctx, &for_head, false, &head) : NULL;
    actor *who = actor_make(ctx, path_stem(ctx, what->options.path), body_scene, head_scene);
    for (uint32_t i = 0; i < body.failures.count; i++)
        *PUSH(ctx, who->failures) = body.failures.items[i];
    return who;
}
