#include "base/file.h"

#include "base/os.h"
#include "base/os_links.h"
#include "base/text.h"

#include <string.h>

typedef struct file_box {
    const char *root; /* NULL if it holds nothing */
    file_list allowed;
} file_box;

void file_confine(context *ctx, const char *root)
{
    ctx->box = text_equal(root, "/") ? NULL : CLONE(ctx, file_box, &(file_box){root}, 1);
}

void file_confine_beside(context *ctx, const char *path)
{
    /* We take a backslash for a slash and the system may not, so a name such as ..\x must not widen the folder. */
    const char *real = path_resolved(ctx, text_format(ctx, "%s-/..", path));
    bool agree = real && file_is_within(ctx, real, path_beside(ctx, path, "-"));
    file_confine(ctx, agree ? path_folder(ctx, path) : real);
}

void file_allow(context *ctx, const char *path)
{
    if (ctx->box)
        *PUSH(ctx, ctx->box->allowed) = path;
}

/* Both are without "." and inner "..". */
static bool is_spelled_within(const char *folder, const char *path)
{
    bool here = text_equal(folder, ".");
    size_t length = here ? 0 : strlen(folder) - text_ends_with(folder, "/");
    if (here ? path[0] == '/' || strchr(path, ':') : strncmp(folder, path, length) != 0 || path[length] != '/')
        return false;
    const char *rest = path + length + !here;
    return !text_equal(rest, "..") && !text_starts_with(rest, "../");
}

bool file_is_within(context *ctx, const char *folder, const char *path)
{
    /* A host's files have no links. On Windows, even to ask after //server/file is to log in there. */
    bool by_spelling = is_spelled_within(path_beside(ctx, NULL, folder), path_beside(ctx, NULL, path));
    if (ctx->host.read_file || (!by_spelling && strspn(path, "/\\") > 1))
        return by_spelling;
    const char *outer = path_resolved(ctx, folder), *inner = path_resolved(ctx, path);
    return outer && inner && is_spelled_within(outer, inner);
}

/* The message is the same whatever is or is not there. */
static void require_in_box(context *ctx, const char *path, place asked_at)
{
    const file_box *box = ctx->box;
    for (uint32_t i = 0; i < box->allowed.count; i++)
        if (text_equal(box->allowed.items[i], path))
            return;
    if (!box->root)
        fail(ctx, asked_at, "file.outside",
             "\"%s\" is a file, and text given with no path may read none; use a built-in name, or have the host set "
             "options.root",
             path);
    if (!file_is_within(ctx, box->root, path))
        fail(ctx, asked_at, "file.outside",
             "\"%s\" lies outside \"%s\", the folder that may be read; move it there, or have the host widen "
             "options.root",
             path, box->root);
}

typedef struct loan {
    bytes lent;
    uint8_t *copy;
} loan;

static void copy_loan(context *ctx, void *data)
{
    loan *from = data;
    from->copy = WIDEN(ctx, uint8_t, from->lent.data, from->lent.size, from->lent.size + 1);
}

static const char *read_from_host(context *ctx, const char *path, uint64_t most, bytes *content)
{
    loan file = {0};
    file.lent.data = ctx->host.read_file(ctx->host.user, path, &file.lent.size);
    if (!file.lent.data)
        return "the host has no such file";
    bool copied = file.lent.size > most || context_try(ctx, copy_loan, &file);
    if (ctx->host.release_file)
        ctx->host.release_file(ctx->host.user, file.lent.data);
    if (!copied)
        fail_again(ctx, ctx->status, &ctx->failure);
    *content = (bytes){file.copy, file.lent.size};
    return NULL;
}

static const char *read_from_disk(context *ctx, const char *path, uint64_t most, bytes *content)
{
    uint64_t size = 0;
    const char *problem = os_file_size(path, &size);
    content->size = size > most ? most + 1 : size;
    if (problem || size > most)
        return problem;
    uint8_t *data = NEW(ctx, uint8_t, size + 1);
    content->data = data;
    return os_file_read(path, data, size);
}

const char *file_try_read(context *ctx, const char *path, place asked_at, uint32_t most_mebibytes, bytes *content)
{
    uint64_t most = (uint64_t)most_mebibytes << 20;
    const char *kept = text_copy(ctx, path, strlen(path));
    *PUSH(ctx, ctx->files_read) = kept;
    *content = (bytes){0};
    const char *problem = (ctx->host.read_file ? read_from_host : read_from_disk)(ctx, path, most, content);
    if (!problem && content->size > most)
        fail(ctx, asked_at, "limit.file_size", "\"%s\" is over the limit of %u MiB; check that it is the right file",
             path, most_mebibytes);
    return problem;
}

bytes file_read(context *ctx, const char *path, place asked_at, uint32_t most_mebibytes)
{
    bytes content;
    if (!asked_at.file)
        asked_at.file = path;
    if (ctx->box)
        require_in_box(ctx, path, asked_at);
    const char *problem = file_try_read(ctx, path, asked_at, most_mebibytes, &content);
    if (problem)
        fail(ctx, asked_at, "file.unreadable", "cannot read \"%s\": %s; check the path", path, problem);
    return content;
}

void file_note_named(context *ctx, const char *path)
{
    const char *kept = text_copy(ctx, path, strlen(path));
    *PUSH(ctx, ctx->files_named) = kept;
}

/* Keeps the list in order, so that it does not depend on which thread read what. */
static void gather_files(context *ctx, const context *from, bool named, file_list *to)
{
    const file_list *own = named ? &from->files_named : &from->files_read;
    for (uint32_t i = 0; i < own->count; i++) {
        const char *path = own->items[i];
        uint32_t at = 0;
        while (at < to->count && strcmp(to->items[at], path) < 0)
            at++;
        if (at < to->count && text_equal(to->items[at], path))
            continue;
        *PUSH(ctx, *to) = path;
        for (uint32_t later = to->count - 1; later > at; later--)
            to->items[later] = to->items[later - 1];
        to->items[at] = path;
    }
    for (uint32_t i = 0; from->workers && i < from->threads; i++)
        gather_files(ctx, &from->workers[i], named, to);
}

file_list file_list_read(context *ctx)
{
    file_list all = {0};
    gather_files(ctx, ctx, false, &all);
    return all;
}

file_list file_list_named(context *ctx)
{
    file_list all = {0};
    gather_files(ctx, ctx, true, &all);
    return all;
}

static bytes from_utf16(context *ctx, bytes text, size_t high)
{
    buffer out = {0};
    for (size_t i = 0; i + 1 < text.size; i += 2) {
        uint32_t unit = (uint32_t)text.data[i + high] << 8 | text.data[i + 1 - high];
        if (unit >> 10 == 0x36 && i + 3 < text.size && text.data[i + 2 + high] >> 2 == 0x37) {
            i += 2;
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (text.data[i + high] & 3U) << 8 | text.data[i + 1 - high]);
        }
        if (i || unit != 0xfeff)
            buffer_add_character(ctx, &out, unit);
    }
    return buffer_bytes(&out);
}

bytes file_as_utf8(context *ctx, bytes text)
{
    const uint8_t *start = text.data;
    if (text.size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0)
        return (bytes){start + 3, text.size - 3};
    if (text.size >= 2 && ((start[0] == 0xff && start[1] == 0xfe) || (start[0] && !start[1])))
        return from_utf16(ctx, text, 1);
    if (text.size >= 2 && ((start[0] == 0xfe && start[1] == 0xff) || (!start[0] && start[1])))
        return from_utf16(ctx, text, 0);
    return text;
}

const char *path_name(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

const char *path_folder(context *ctx, const char *path)
{
    return path_beside(ctx, path, ".");
}

const char *path_resolved(context *ctx, const char *path)
{
    char whole[OS_PATH_BYTES];
    return os_path_resolve(path, whole) ? text_copy(ctx, whole, strlen(whole)) : NULL;
}

const char *path_stem(context *ctx, const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return text_copy(ctx, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

const char *path_beside(context *ctx, const char *from, const char *relative)
{
    bool absolute = relative[0] == '/' || relative[0] == '\\' || (relative[0] && relative[1] == ':');
    int folder = absolute || !from ? 0 : (int)(path_name(from) - from);
    char *path = text_format(ctx, "%.*s%s", folder, from ? from : "", relative);
    size_t root = strspn(path, "/\\"), length = root, climbable = 0;
    memset(path, '/', root);
    for (const char *step = path + root; *step; step += strspn(step, "/\\")) {
        size_t size = strcspn(step, "/\\");
        bool up = size == 2 && step[0] == '.' && step[1] == '.';
        if (up && climbable) {
            climbable--;
            while (length > root && path[--length] != '/') {
            }
        } else if (size != 1 || step[0] != '.') {
            if (length > root)
                path[length++] = '/';
            memmove(path + length, step, size);
            length += size;
            climbable += !up;
        }
        step += size;
    }
    path[length] = 0;
    return length ? path : ".";
}

const char *path_from_folder(context *ctx, const char *folder, const char *path)
{
    const char *from = path_resolved(ctx, folder), *to = path_resolved(ctx, path_folder(ctx, path));
    if (!from || !to)
        return path;
    from = text_format(ctx, "%s%s", from, text_ends_with(from, "/") ? "" : "/");
    to = text_format(ctx, "%s%s%s", to, text_ends_with(to, "/") ? "" : "/", path_name(path));
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    buffer made = {0};
    for (const char *at = from + shared; shared && *at; at++)
        buffer_add_text(ctx, &made, *at == '/' ? "../" : "");
    buffer_add_text(ctx, &made, to + shared);
    return buffer_text(&made);
}
