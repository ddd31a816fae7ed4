#include "codec/fbx.h"

#ifndef SINEW_ASSIMP_LIBRARY

scene *fbx_read(context *ctx, bytes file, const char *path)
{
    (void)file;
    fail_machine(
        ctx, (place){path, 0, 0}, "machine.assimp",
        "this build cannot read FBX; build it with libassimp-dev installed, or export the clip as glTF or BVH");
}

#else

#include "base/os_links.h"
#include "base/text.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

enum { MOST_NODES = 20000, HEADER_BYTES = 27, WIDE_VERSION = 7500, DEEPEST = 64 };

typedef struct assimp {
    __typeof__(aiCreatePropertyStore) *open_options;
    __typeof__(aiSetImportPropertyInteger) *set_option;
    __typeof__(aiReleasePropertyStore) *close_options;
    __typeof__(aiImportFileFromMemoryWithProperties) *import;
    __typeof__(aiReleaseImport) *release;
} assimp;

typedef struct copying {
    const struct aiScene *from;
    scene *to;
    LIST(const struct aiNode *) sources; /* for each node */
} copying;

static assimp load_assimp(context *ctx, const char *path)
{
    void *library = os_library_open(SINEW_ASSIMP_LIBRARY);
    assimp found = {0};
#define FIND(name) (__typeof__(name) *)os_library_function(library, #name)
    if (library)
        found = (assimp){FIND(aiCreatePropertyStore), FIND(aiSetImportPropertyInteger), FIND(aiReleasePropertyStore),
                         FIND(aiImportFileFromMemoryWithProperties), FIND(aiReleaseImport)};
    if (!found.open_options || !found.set_option || !found.close_options || !found.import || !found.release)
        fail_machine(ctx, (place){path, 0, 0}, "machine.assimp",
                     "reading FBX needs %s; install Assimp, or export the clip as glTF or BVH", SINEW_ASSIMP_LIBRARY);
    return found;
}

static uint64_t read_whole(const uint8_t *at, size_t size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | at[size];
    return value;
}

/* Each top record of a binary FBX gives the offset of the next, and an empty one ends the list. */
static bool records_are_whole(bytes file)
{
    if (file.size < HEADER_BYTES)
        return false;
    size_t field = read_whole(file.data + HEADER_BYTES - 4, 4) >= WIDE_VERSION ? 8 : 4;
    for (uint64_t at = HEADER_BYTES; at + 3 * field < file.size;) {
        uint64_t next = read_whole(file.data + at, field);
        if (next <= at || next > file.size)
            return next == 0;
        at = next;
    }
    return false;
}

/* Assimp's text parser recurses on braces, and may take a file that is cut off for an empty one. */
static bool braces_are_whole(bytes file)
{
    int depth = 0;
    uint8_t until = 0; /* what ends the comment or text that we are in */
    for (size_t i = 0; i < file.size && depth >= 0 && depth < DEEPEST; i++) {
        uint8_t c = file.data[i];
        if (until)
            until = c == until ? 0 : until;
        else if (c == '"' || c == ';')
            until = c == ';' ? '\n' : c;
        else
            depth += (c == '{') - (c == '}');
    }
    return depth == 0;
}

static void require_finite(context *ctx, const copying *job, const float *numbers, size_t count, const char *owner)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(numbers[i]) <= 1e15f))
            fail(ctx, (place){job->to->path, 0, 0}, "fbx.not_finite",
                 "a value of \"%s\" is NaN or infinite; mend it where the file was made", owner);
}

static const char *copy_name(context *ctx, const struct aiString *name)
{
    buffer text = {0};
    const char *end = name->data + strnlen(name->data, sizeof name->data);
    for (const char *at = name->data; at < end;)
        at += buffer_add_utf8_or_latin1(ctx, &text, at, end);
    return text.size ? buffer_text(&text) : "";
}

static affine copy_matrix(context *ctx, const copying *job, const struct aiMatrix4x4 *m, const char *owner)
{
    float numbers[] = {m->a1, m->b1, m->c1, m->a2, m->b2, m->c2, m->a3, m->b3, m->c3, m->a4, m->b4, m->c4};
    require_finite(ctx, job, numbers, COUNT_OF(numbers), owner);
    affine matrix;
    memcpy(&matrix, numbers, sizeof matrix);
    return matrix;
}

static void copy_nodes(context *ctx, copying *job)
{
    LIST(uint32_t) parents = {0};
    *PUSH(ctx, job->sources) = job->from->mRootNode;
    *PUSH(ctx, parents) = NONE;
    for (uint32_t n = 0; n < job->sources.count; n++) {
        const struct aiNode *node = job->sources.items[n];
        for (uint32_t c = 0; c < node->mNumChildren; c++) {
            *PUSH(ctx, job->sources) = node->mChildren[c];
            *PUSH(ctx, parents) = n;
        }
        if (job->sources.count > MOST_NODES)
            fail(ctx, (place){job->to->path, 0, 0}, "limit.nodes",
                 "the file has over %d nodes; export the skeleton alone", MOST_NODES);
    }
    job->to->node_count = job->sources.count;
    job->to->nodes = NEW(ctx, scene_node, job->sources.count);
    for (uint32_t n = 0; n < job->sources.count; n++) {
        const char *name = copy_name(ctx, &job->sources.items[n]->mName);
        affine matrix = copy_matrix(ctx, job, &job->sources.items[n]->mTransformation, name);
        job->to->nodes[n] = (scene_node){name, parents.items[n], transform_from_matrix(&matrix), NONE, NONE};
    }
    scene_sort_nodes(ctx, job->to);
}

/* A bone's matrix starts from its mesh's space, which `to_mesh` reaches from the world. */
static void add_bones(context *ctx, const copying *job, const struct aiMesh *mesh, const affine *to_mesh, bool *bound)
{
    scene_skin *skin = job->to->skins;
    for (uint32_t b = 0; b < mesh->mNumBones; b++) {
        const char *name = copy_name(ctx, &mesh->mBones[b]->mName);
        uint32_t node = scene_find_node(job->to, name);
        if (node == NONE || bound[node])
            continue;
        affine to_bone = copy_matrix(ctx, job, &mesh->mBones[b]->mOffsetMatrix, name);
        bound[node] = true;
        skin->joints[skin->joint_count] = node;
        skin->inverse_binds[skin->joint_count++] = affine_mul(&to_bone, to_mesh);
    }
}

static void copy_skin(context *ctx, const copying *job)
{
    scene *to = job->to;
    transform *locals = NEW(ctx, transform, to->node_count);
    affine *worlds = NEW(ctx, affine, to->node_count);
    bool *bound = NEW(ctx, bool, to->node_count);
    scene_sample(to, NULL, 0, locals);
    scene_place(to, locals, worlds);
    to->skins = NEW(ctx, scene_skin, 1);
    to->skins->joints = NEW(ctx, uint32_t, to->node_count);
    to->skins->inverse_binds = NEW(ctx, affine, to->node_count);
    for (uint32_t n = 0; n < to->node_count; n++) {
        affine to_mesh = affine_inverse(&worlds[n]);
        for (uint32_t m = 0; m < job->sources.items[n]->mNumMeshes; m++)
            add_bones(ctx, job, job->from->mMeshes[job->sources.items[n]->mMeshes[m]], &to_mesh, bound);
    }
    to->skin_count = to->skins->joint_count > 0;
}

static scene_channel copy_keys(context *ctx, const copying *job, const struct aiNodeAnim *from, scene_channel channel,
                               double ticks)
{
    size_t width = channel.path == PATH_ROTATION ? 4 : 3;
    float *times = NEW(ctx, float, channel.key_count), *values = NEW(ctx, float, width *channel.key_count);
    for (uint32_t k = 0; k < channel.key_count; k++) {
        double time;
        if (channel.path == PATH_ROTATION) {
            const struct aiQuatKey *key = &from->mRotationKeys[k];
            memcpy(values + width * k, &(quat){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w},
                   sizeof(quat));
            time = key->mTime;
        } else {
            const struct aiVectorKey *key = &(channel.path == PATH_SCALE ? from->mScalingKeys : from->mPositionKeys)[k];
            memcpy(values + width * k, &(vec3){key->mValue.x, key->mValue.y, key->mValue.z}, sizeof(vec3));
            time = key->mTime;
        }
        times[k] = k ? greater(times[k - 1], (float)(time / ticks)) : (float)(time / ticks);
    }
    require_finite(ctx, job, times, channel.key_count, job->to->nodes[channel.node].name);
    require_finite(ctx, job, values, width * channel.key_count, job->to->nodes[channel.node].name);
    channel.times = times;
    channel.values = values;
    return channel;
}

static scene_animation copy_animation(context *ctx, const copying *job, const struct aiAnimation *from)
{
    scene_animation made = {.name = copy_name(ctx, &from->mName),
                            .channels = NEW(ctx, scene_channel, 3 * (size_t)from->mNumChannels)};
    double ticks = from->mTicksPerSecond > 0 ? from->mTicksPerSecond : 30;
    for (uint32_t c = 0; c < from->mNumChannels; c++) {
        const struct aiNodeAnim *keys = from->mChannels[c];
        const char *name = copy_name(ctx, &keys->mNodeName);
        uint32_t node = scene_find_node(job->to, name);
        if (node == NONE && strstr(name, "$AssimpFbx$"))
            fail(ctx, (place){job->to->path, 0, 0}, "fbx.pivots",
                 "\"%s\" moves about a pivot that cannot be read; bake the animation, or export it as glTF", name);
        uint32_t counts[] = {keys->mNumPositionKeys, keys->mNumRotationKeys, keys->mNumScalingKeys};
        for (uint32_t path = 0; node != NONE && path < 3; path++) {
            scene_channel channel = {node, (channel_path)path, KEYS_LINEAR, counts[path]};
            if (counts[path])
                made.channels[made.channel_count++] = copy_keys(ctx, job, keys, channel, ticks);
        }
    }
    scene_find_span(&made);
    return made;
}

static void copy_scene(context *ctx, void *data)
{
    copying *job = data;
    if (!job->from || !job->from->mRootNode || !job->from->mRootNode->mNumChildren)
        fail(ctx, (place){job->to->path, 0, 0}, "fbx.unreadable",
             "this FBX is damaged, empty or older than FBX 2011; export it again, or as glTF");
    copy_nodes(ctx, job);
    copy_skin(ctx, job);
    job->to->animation_count = job->from->mNumAnimations;
    job->to->animations = NEW(ctx, scene_animation, job->to->animation_count);
    for (uint32_t a = 0; a < job->to->animation_count; a++)
        job->to->animations[a] = copy_animation(ctx, job, job->from->mAnimations[a]);
}

scene *fbx_read(context *ctx, bytes file, const char *path)
{
    /* With pivots kept as nodes of their own, rigs with pre-rotations land metres off. */
    static const char *const unwanted[] = {"IMPORT_FBX_PRESERVE_PIVOTS", "IMPORT_FBX_READ_MATERIALS",
                                           "IMPORT_FBX_READ_TEXTURES",   "IMPORT_FBX_READ_CAMERAS",
                                           "IMPORT_FBX_READ_LIGHTS",     "AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES"};
    bool binary = file.size >= 7 && memcmp(file.data, "Kaydara", 7) == 0;
    if (!file.size || file.size > UINT32_MAX || !(binary ? records_are_whole(file) : braces_are_whole(file)))
        fail(ctx, (place){path, 0, 0}, "fbx.cut_off",
             "the file is cut off or damaged, at %zu bytes; copy or export it again", file.size);
    assimp library = load_assimp(ctx, path);
    copying job = {.to = NEW(ctx, scene, 1)};
    *job.to = (scene){.path = path, .format = FORMAT_FBX};
    struct aiPropertyStore *options = library.open_options();
    for (uint32_t i = 0; i < COUNT_OF(unwanted); i++)
        library.set_option(options, unwanted[i], 0);
    job.from = library.import((const char *)file.data, (unsigned)file.size, 0, "fbx", options);
    library.close_options(options);
    bool copied = context_try(ctx, copy_scene, &job);
    library.release(job.from);
    if (!copied)
        fail_again(ctx, ctx->status, &ctx->failure);
    return job.to;
}

#endif
