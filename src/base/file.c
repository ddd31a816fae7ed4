#include "base/file.h"

#include "base/os.h"
#include "base/text.h"

#include <string.h>

bytes file_read(context *ctx, const char *path, place asked_at, uint32_t most_mebibytes)
{
    uint64_t size = 0;
    uint8_t *data = NULL;
    const char *problem = os_file_size(path, &size);
    if (!asked_at.file)
        asked_at.file = path;
    if (!problem && size > (uint64_t)most_mebibytes << 20)
        fail(ctx, asked_at, "limit.file_size", "\"%s\" is over the limit of %u MiB; check that it is the right file",
             path, most_mebibytes);
    if (!problem) {
        data = NEW(ctx, uint8_t, size + 1);
        problem = os_file_read(path, data, size);
    }
    if (problem)
        fail(ctx, asked_at, "file.unreadable", "cannot read \"%s\": %s; check the path", path, problem);
    return (bytes){data, size};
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
