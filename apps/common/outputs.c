#include "common/outputs.h"

#include "base/file.h"
#include "common/system.h"

bool outputs_is_glb(const char *path)
{
    return text_ends_with(path, ".glb") || text_ends_with(path, ".GLB");
}

output_paths outputs_claim(context *ctx, guard *all, const char *source, const char *target)
{
    const char *start;
    bool is_named = target && outputs_is_glb(target) && !system_is_folder(target);
    if (is_named)
        start = text_copy(ctx, target, strlen(target) - strlen(".glb"));
    else
        start = text_format(ctx, "%s%s%s", target ? target : "", target && !text_ends_with(target, "/") ? "/" : "",
                            path_stem(ctx, source));
    output_paths paths = {is_named ? target : text_format(ctx, "%s.glb", start),
                          text_format(ctx, "%s.manifest.json", start)};
    if (system_exists(source)) {
        guard_claim(ctx, all, paths.glb, source);
        guard_claim(ctx, all, paths.manifest, source);
    }
    return paths;
}

bytes outputs_content(const sinew_result *result, sinew_output which)
{
    bytes content = {0};
    content.data = sinew_result_output(result, which, &content.size);
    return content;
}

const json *outputs_tree(context *ctx, const sinew_result *result, sinew_output which)
{
    bytes text = outputs_content(result, which);
    return text.size ? json_parse(ctx, text, NULL) : NULL;
}

const char *outputs_listed_head(context *ctx, const sinew_result *build, const char *path)
{
    const json *values = json_get(outputs_tree(ctx, build, SINEW_OUTPUT_OUTLINE), "values");
    const json *heads = json_get(json_get(values, "checks"), "heads");
    const char *name = json_text_or(json_at(heads, 0), json_text_or(heads, NULL));
    const char *head = name ? path_beside(ctx, path, name) : NULL;
    return head && system_exists(head) ? head : NULL;
}
