#include "cli/outputs.h"

#include "base/file.h"
#include "cli/system.h"

bool outputs_is_glb(const char *path)
{
    return text_ends_with(path, ".glb") || text_ends_with(path, ".GLB");
}

output_paths outputs_for(context *ctx, const arguments *given, uint32_t index, const char *target)
{
    if (target && outputs_is_glb(target) && !system_is_folder(target))
        return (output_paths){target, text_format(ctx, "%.*s.manifest.json", (int)(strlen(target) - 4), target)};
    const char *source = given->files.items[index];
    const char *stem = path_stem(ctx, source);
    for (uint32_t i = 0; i < index; i++) {
        const char *earlier = given->files.items[i];
        if (text_starts_with(path_name(earlier), stem) && text_equal(path_stem(ctx, earlier), stem) &&
            system_exists(earlier) && !system_same_file(earlier, source))
            fail(ctx, (place){source, 0, 0}, "usage.same_output",
                 "\"%s\" also makes %s.glb; rename one of them, or give each its own folder", earlier, stem);
    }
    const char *joint = target && !text_ends_with(target, "/") ? "/" : "";
    const char *start = text_format(ctx, "%s%s%s", target ? target : "", joint, stem);
    return (output_paths){text_format(ctx, "%s.glb", start), text_format(ctx, "%s.manifest.json", start)};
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
