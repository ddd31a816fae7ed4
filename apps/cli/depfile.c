#include "cli/depfile.h"

#include "base/text.h"
#include "cli/system.h"

/* Make and Ninja share no way to escape these, and after a semicolon Make would run the rest of the name. */
static bool can_be_spelled(const char *path)
{
    for (const char *at = path; *at; at++)
        if ((uint8_t)*at < ' ' || strchr(";=|%", *at) || (*at == '\\' && (!at[1] || strchr(" #:", at[1]))))
            return false;
    return true;
}

bool depfile_would_replace(const char *depfile, const char *path)
{
    return text_equal(path, depfile) || system_same_file(path, depfile);
}

void depfile_refuse_to_replace(context *ctx, const char *depfile, const char *path)
{
    if (depfile_would_replace(depfile, path))
        fail(ctx, (place){path, 0, 0}, "usage.same_output", "the depfile would replace this file; choose another name");
}

static void add_path(context *ctx, buffer *to, const char *depfile, const char *path)
{
    if (!can_be_spelled(path))
        fail(ctx, (place){path, 0, 0}, "usage.depfile",
             "Make cannot read a path with ; = | %% or a control character in it; rename it, or leave out --depfile");
    depfile_refuse_to_replace(ctx, depfile, path);
    for (const char *at = path; *at; at++) {
        bool drive = at == path + 1 && (at[1] == '/' || at[1] == '\\');
        if (*at == ' ' || *at == '#' || (*at == ':' && !drive))
            buffer_add_text(ctx, to, "\\");
        if (*at == '$')
            buffer_add_text(ctx, to, "$");
        buffer_add(ctx, to, at, 1);
    }
}

const char *depfile_rule(context *ctx, const char *depfile, const char *target, const json *sources)
{
    buffer rule = {0};
    add_path(ctx, &rule, depfile, target);
    buffer_add_text(ctx, &rule, ":");
    for (uint32_t i = 0; json_at(sources, i); i++) {
        buffer_add_text(ctx, &rule, " ");
        add_path(ctx, &rule, depfile, json_at(sources, i)->text);
    }
    buffer_add_text(ctx, &rule, "\n");
    /* An empty rule for each, so that Make goes on when a file that is no longer used has been deleted. */
    for (uint32_t i = 0; json_at(sources, i); i++) {
        add_path(ctx, &rule, depfile, json_at(sources, i)->text);
        buffer_add_text(ctx, &rule, ":\n");
    }
    return buffer_text(&rule);
}
