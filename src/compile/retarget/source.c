#include "compile/retarget/source.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/retarget/sampler.h"
#include "io/bvh.h"
#include "io/fbx.h"
#include "io/gltf.h"

enum { MOST_LISTED = 200, SNIFFED_BYTES = 256 };

typedef struct wants {
    const clip_request *requests;
    uint32_t count;
} wants;

static bool opens_with(const char *head, const char *word)
{
    char start[16] = {0};
    memcpy(start, head, strnlen(head, strlen(word)));
    return names_match(start, word);
}

/* Exporters put the armature's name and a bar before a clip's own. */
static bool is_called(const char *name, const char *wanted)
{
    const char *bar = strrchr(name, '|');
    return names_match(name, wanted) || (bar && names_match(bar + 1, wanted));
}

static bool is_wanted(const void *data, const char *name, uint32_t index, uint32_t count)
{
    const wants *asked = data;
    char number[NUMBER_TEXT_SIZE];
    number_print(number, index, 10);
    for (uint32_t r = 0; r < asked->count; r++) {
        const char *clip = asked->requests[r].clip;
        if (!clip || !*clip || is_called(name, clip) || text_equal(number, clip))
            return true;
    }
    return !asked->count || sampler_looks_at(index, count);
}

scene *source_read(context *ctx, bytes file, const char *path, const clip_request *requests, uint32_t count)
{
    bytes sniffed = file_as_utf8(ctx, (bytes){file.data, file.size < SNIFFED_BYTES ? file.size : SNIFFED_BYTES});
    const char *head = sniffed.size ? text_copy(ctx, (const char *)sniffed.data, sniffed.size) : "";
    const char *extension = path ? strrchr(path_name(path), '.') : NULL;
    place whole = {path, 0, 0};
    head += strspn(head, " \t\r\n");
    if (!file.size)
        fail(ctx, whole, "clip.empty", "the file is empty; copy or export it again");
    if (opens_with(head, "version http"))
        fail(ctx, whole, "clip.format", "this is a Git LFS pointer, not the file itself; run git lfs pull");
    if (opens_with(head, "glTF") || opens_with(head, "{"))
        return gltf_read_some(ctx, file, path, &(gltf_choice){is_wanted, &(wants){requests, count}});
    if (opens_with(head, "HIERARCHY") || (extension && names_match(extension, ".bvh")))
        return bvh_read(ctx, file, path);
    if (opens_with(head, "Kaydara") || opens_with(head, "; FBX") || opens_with(head, "FBXHeader") ||
        (extension && names_match(extension, ".fbx")))
        return fbx_read(ctx, file, path, &(fbx_choice){is_wanted, &(wants){requests, count}});
    fail(ctx, whole, "clip.format", "this is not a glTF, GLB, BVH or FBX file; check the path, or export it as one");
}

const char *source_clip_label(context *ctx, const scene *file, uint32_t clip)
{
    const char *name = file->animations[clip].name;
    return *name ? name : text_format(ctx, "%u", clip);
}

static const char *list_clips(context *ctx, const scene *file)
{
    buffer list = {0};
    for (uint32_t a = 0; a < lesser_count(file->animation_count, MOST_LISTED); a++)
        buffer_format(ctx, &list, "%s%s", a ? ", " : "", source_clip_label(ctx, file, a));
    buffer_add_text(ctx, &list, file->animation_count > MOST_LISTED ? ", ..." : "");
    return buffer_text(&list);
}

/* The clip of exactly that name, or else the only one that is close, or else the one of that number. */
static uint32_t find_clip(context *ctx, const scene *file, const char *wanted)
{
    uint32_t found = scene_find_animation(file, wanted), close = 0;
    if (found != NONE)
        return found;
    for (uint32_t a = 0; a < file->animation_count; a++) {
        if (is_called(file->animations[a].name, wanted)) {
            found = a;
            close++;
        }
    }
    for (uint32_t a = 0; !close && a < file->animation_count; a++)
        if (text_equal(text_format(ctx, "%u", a), wanted))
            return a;
    return close == 1 ? found : NONE;
}

/* Exporters often leave an empty take beside the real one. */
static uint32_t only_clip(const scene *file)
{
    uint32_t found = 0, lasting = 0;
    for (uint32_t a = 0; a < file->animation_count; a++) {
        if (file->animations[a].end > file->animations[a].start) {
            found = a;
            lasting++;
        }
    }
    return lasting == 1 || file->animation_count == 1 ? found : NONE;
}

uint32_t source_choose_clip(context *ctx, const scene *file, const clip_request *request)
{
    if (!file->animation_count)
        fail(ctx, request->at, "clip.none", "\"%s\" holds no clips; export it with its animation", file->path);
    bool named = request->clip && *request->clip;
    uint32_t found = named ? find_clip(ctx, file, request->clip) : only_clip(file);
    if (found == NONE && !named)
        found = find_clip(ctx, file, request->name);
    if (found == NONE && named)
        fail(ctx, request->at, "clip.unknown", "\"%s\" has no clip \"%s\"; use one of: %s", file->path, request->clip,
             list_clips(ctx, file));
    if (found == NONE)
        fail(ctx, request->at, "clip.unknown", "\"%s\" holds %u clips; name one of: %s", file->path,
             file->animation_count, list_clips(ctx, file));
    return found;
}
