#include "studio/saving.h"

#include <stdio.h>

enum { LONGEST_ERROR = 1000 };

/* Gives false, and the error's message, if the text gives no GLB. */
static bool builds(sinew_options options, bytes text, char error[LONGEST_ERROR])
{
    options.data = text.data;
    options.data_size = text.size;
    options.draft = false;
    sinew_result *result = sinew_build(&options);
    bool built = sinew_result_status(result) <= SINEW_CHECK_FAILED;
    for (uint32_t i = 0; i < sinew_result_finding_count(result); i++)
        if (sinew_result_finding(result, i)->severity == SINEW_SEVERITY_ERROR)
            (void)snprintf(error, LONGEST_ERROR, "%s", sinew_result_finding(result, i)->message);
    sinew_result_free(result);
    return built;
}

void saving_require_build(context *ctx, const sinew_options *options, const changed_file *file)
{
    char error[LONGEST_ERROR] = "", earlier[LONGEST_ERROR];
    sinew_options plain = *options;
    plain.set_count = plain.clip_count = plain.triangles = plain.texture = 0;
    if (builds(plain, file->text, error))
        return;
    bool has_overrides = options->set_count || options->clip_count || options->triangles || options->texture;
    if (has_overrides && !builds(plain, file->on_disk, earlier) && builds(*options, file->text, error))
        return;
    fail(ctx, NOWHERE, "edit.unbuildable", "with these changes the file would not build: %s", error);
}
