#include "common/depfile.h"

#include "base/file.h"
#include "common/command.h"
#include "common/system.h"
#include "io/sha256.h"

/* Ninja 1.11 ends a path at any of these, and has no way to escape them. */
#define NINJA_BREAKS "\"&'*<>?^`"

/* Make and Ninja share no way to escape these, and after a semicolon Make would run the rest of the name. */
static bool can_be_spelled(const char *path)
{
    for (const char *at = path; *at; at++)
        if ((uint8_t)*at < ' ' || strchr(";=|%", *at) || (*at == '\\' && (!at[1] || strchr(" #:", at[1]))))
            return false;
    return true;
}

/* Ninja reads no comment in which to sign it, so it is known by its shape. */
bool depfile_is_ours(const char *text)
{
    bool starts = true, is_rule = true;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1, starts = false) {
        const char *colon = text;
        while (colon < end && (colon[0] != ':' || colon[1] != ' ' || colon == text || colon[-1] == '\\'))
            colon++;
        is_rule = colon < end;
        if (is_rule ? colon - text < 4 || (strncmp(colon - 4, ".glb", 4) != 0 && strncmp(colon - 4, ".GLB", 4) != 0)
                    : starts || end[-1] != ':')
            return false;
    }
    return !*text && !is_rule;
}

static void add_path(context *ctx, buffer *to, const char *path)
{
    if (!can_be_spelled(path))
        fail(ctx, (place){path, 0, 0}, "usage.depfile",
             "Make cannot read a path with ; = | %% or a control character in it; rename it, or leave out --depfile");
    for (const char *at = path; *at; at++) {
        bool drive = at == path + 1 && (at[1] == '/' || at[1] == '\\');
        if (*at == ' ' || *at == '#' || (*at == ':' && !drive))
            buffer_add_text(ctx, to, "\\");
        if (*at == '$')
            buffer_add_text(ctx, to, "$");
        buffer_add(ctx, to, at, 1);
    }
}

static void warn_of_ninja(context *ctx, const char *path, const char *mend)
{
    print_finding(&(sinew_finding){
        .severity = SINEW_SEVERITY_WARNING,
        .file = path,
        .message = text_format(ctx, "an older Ninja cannot read the %c in this path, and builds again every time; %s",
                               *strpbrk(path, NINJA_BREAKS), mend)});
}

/* Make and Ninja both take a link's time from its file. */
static const char *plain_name(context *ctx, const char *depfile, const char *source)
{
    if (!strpbrk(source, NINJA_BREAKS) || !can_be_spelled(source))
        return source;
    const char *folder = path_resolved(ctx, path_folder(ctx, source));
    const char *whole = text_format(ctx, "%s/%s", folder ? folder : "", path_name(source));
    const char *link =
        path_beside(ctx, depfile, text_format(ctx, ".sinew-link-%.16s", sha256_text(ctx, bytes_of(whole))));
    if (folder && !strpbrk(link, NINJA_BREAKS) && system_link(ctx, link, whole))
        return link;
    warn_of_ninja(ctx, source, "rename it");
    return source;
}

const char *depfile_rule(context *ctx, const char *depfile, const char *target, const json *sources)
{
    buffer rule = {0}, empty_rules = {0};
    add_path(ctx, &rule, target);
    if (strpbrk(target, NINJA_BREAKS))
        warn_of_ninja(ctx, target, "rename it, or give Ninja's rule `deps = gcc`");
    buffer_add_text(ctx, &rule, ":");
    for (uint32_t i = 0; json_at(sources, i); i++) {
        const char *source = plain_name(ctx, depfile, json_at(sources, i)->text);
        buffer_add_text(ctx, &rule, " ");
        add_path(ctx, &rule, source);
        /* So that Make goes on when a file that is no longer used has been deleted. */
        add_path(ctx, &empty_rules, source);
        buffer_add_text(ctx, &empty_rules, ":\n");
    }
    return text_format(ctx, "%s\n%s", buffer_text(&rule), buffer_text(&empty_rules));
}
