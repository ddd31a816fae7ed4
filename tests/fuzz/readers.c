#include "fuzz/readers.h"

#include "base/file.h"
#include "base/os_links.h"
#include "base/text.h"
#include "io/image.h"
#include "io/obj.h"
#include "sinew.h"

#include <stdio.h>
#include <stdlib.h>

/* The only file that there is, under any path whose name starts with "input". */
static bytes only_file;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming) */
const char *__wrap_sinew_internal_os_file_size(const char *path, uint64_t *size);
const char *__wrap_sinew_internal_os_file_read(const char *path, void *into, size_t size);
bool __wrap_sinew_internal_os_path_resolve(const char *path, char into[OS_PATH_BYTES]);

const char *__wrap_sinew_internal_os_file_size(const char *path, uint64_t *size)
{
    *size = only_file.size;
    return text_starts_with(path_name(path), "input") ? NULL : "there is no such file";
}

const char *__wrap_sinew_internal_os_file_read(const char *path, void *into, size_t size)
{
    (void)path;
    if (size)
        memcpy(into, only_file.data, size);
    return NULL;
}

/* There is one folder, and no link. */
bool __wrap_sinew_internal_os_path_resolve(const char *path, char into[OS_PATH_BYTES])
{
    return snprintf(into, OS_PATH_BYTES, "%s", text_ends_with(path, "/..") ? "." : path) < OS_PATH_BYTES;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming) */

/* Stands in for a machine with little memory, on which running out must be an orderly failure. */
static void *allocate_within(void *user, size_t size)
{
    size_t *left = user;
    if (size > *left)
        return NULL;
    *left -= size;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

/* Whatever the input, a refusal must say why, and a result must have its report. */
static sinew_status call(sinew_result *(*entry)(const sinew_options *), sinew_options options, bytes input)
{
    size_t left = (size_t)512 << 20;
    sinew_host host = {sizeof host, &left, allocate_within, release};
    only_file = input;
    options.size = sizeof options;
    options.threads = 1;
    options.host = &host;
    sinew_result *result = entry(&options);
    sinew_status status = sinew_result_status(result);
    uint32_t count = sinew_result_finding_count(result);
    if (status != SINEW_OK && (!count || !sinew_result_finding(result, count - 1)->message[0]))
        abort();
    if (status != SINEW_MACHINE_FAILED && !sinew_result_output(result, SINEW_OUTPUT_REPORT, NULL))
        abort();
    sinew_result_free(result);
    return status;
}

static sinew_result *load_and_pose(const sinew_options *options)
{
    const float point[3] = {1, 1, 1};
    float matrices[16 * 8];
    sinew_result *findings = NULL;
    sinew_creature *creature = sinew_creature_load(options, &findings);
    sinew_pose *pose = sinew_pose_make(creature);
    for (uint32_t i = 0; i < 4; i++) {
        sinew_pose_walk(pose, &(sinew_walk){sizeof(sinew_walk), 0.2f, {0, 0, 1}, 30});
        sinew_pose_blend(pose, i, 0.1f, 0.5f, NULL);
        sinew_pose_reach(pose, i, point, 0.02f, 1);
        sinew_pose_grasp(pose, i, 0.02f, 1);
        sinew_pose_look(pose, point, 1);
        sinew_pose_skin_matrices(pose, matrices, 8);
    }
    sinew_pose_free(pose);
    sinew_creature_free(creature);
    return findings;
}

static sinew_status feed_gltf(bytes input)
{
    sinew_options options = {.path = "input.gltf"};
    call(sinew_describe_clips, options, input);
    call(load_and_pose, options, input);
    return call(sinew_check, options, input);
}

static sinew_status feed_bvh(bytes input)
{
    return call(sinew_describe_clips, (sinew_options){.path = "input.bvh"}, input);
}

static sinew_status feed_fbx(bytes input)
{
    return call(sinew_describe_clips, (sinew_options){.path = "input.fbx"}, input);
}

static void decode_image(context *ctx, void *file)
{
    rgba_image read = image_decode(ctx, *(const bytes *)file, NOWHERE);
    CLONE(ctx, uint8_t, read.pixels, (size_t)4 * read.width * read.height);
}

static sinew_status feed_image(bytes input)
{
    context ctx;
    context_open(&ctx, NULL, 1);
    ctx.most_bytes = (size_t)8 << 20; /* large pictures find nothing more, and are slow */
    context_try(&ctx, decode_image, &input);
    sinew_status status = ctx.status;
    context_close(&ctx);
    return status;
}

/* It may name itself as its MTL file, and as a texture. */
static void read_obj(context *ctx, void *file)
{
    const scene *read = obj_read(ctx, *(const bytes *)file, "input.obj");
    for (const scene_mesh *each = read->meshes; each < read->meshes + read->mesh_count; each++)
        for (const scene_primitive *part = each->primitives; part < each->primitives + each->primitive_count; part++)
            for (uint32_t i = 0; i < part->index_count; i++)
                if (part->indices[i] >= part->vertex_count || !isfinite(part->positions[part->indices[i]].x) ||
                    (part->normals && !(v3_length(part->normals[part->indices[i]]) > 0.9f)))
                    abort();
}

static sinew_status feed_obj(bytes input)
{
    context ctx;
    context_open(&ctx, NULL, 1);
    only_file = input;
    context_try(&ctx, read_obj, &input);
    sinew_status status = ctx.status;
    context_close(&ctx);
    return status;
}

/* No body fits this budget, so the build stops once the files are read and the body is planned. */
enum { TOO_FEW_TRIANGLES = 100 };

static sinew_status feed_creature(bytes input)
{
    return call(sinew_build, (sinew_options){.path = "input.jsonc", .triangles = TOO_FEW_TRIANGLES}, input);
}

static sinew_status build_around(const char *text, bytes input)
{
    return call(sinew_build, (sinew_options){.path = "creature.jsonc", .data = text, .data_size = strlen(text)}, input);
}

/* As a clip, a manner and a `more` table, on a creature with no body: the build stops once they are read. */
static sinew_status feed_clip(bytes input)
{
    build_around("{\"sinew\": 1, \"motion\": {\"manner\": \"input.jsonc\"}}", input);
    build_around("{\"sinew\": 1, \"motion\": {\"more\": \"input.jsonc\"}}", input);
    return build_around("{\"sinew\": 1, \"motion\": {\"clips\": {\"own\": \"input.jsonc\"}}}", input);
}

/* These two go through every stage, and so run far fewer cases. */
static sinew_status feed_motion(bytes input)
{
    return build_around("{\"sinew\": 1, \"extends\": \"humanoid\", \"budget\": {\"triangles\": 2000, \"texture\": 64},"
                        "\"motion\": {\"clips\": {\"own\": \"input.jsonc\", \"idle\": {\"frames\": 2}, \"walk\": null,"
                        "\"run\": null, \"attack\": null, \"hit\": null, \"death\": null}}}",
                        input);
}

static sinew_status feed_build(bytes input)
{
    return call(sinew_build, (sinew_options){.path = "input.jsonc", .triangles = 3000, .texture = 64}, input);
}

static sinew_status feed_model(bytes input)
{
    static const char *const sets[] = {"motion.set=null", "motion.clips.idle={\"use\": \"pant\", \"frames\": 2}"};
    return call(sinew_animate, (sinew_options){.path = "input.obj", .sets = sets, .set_count = COUNT_OF(sets)}, input);
}

const fuzzed_reader fuzzed_readers[] = {{"gltf", feed_gltf},
                                        {"bvh", feed_bvh},
                                        {"fbx", feed_fbx},
                                        {"creature", feed_creature},
                                        {"clip", feed_clip},
                                        {"motion", feed_motion},
                                        {"build", feed_build},
                                        {"image", feed_image},
                                        {"obj", feed_obj},
                                        {"model", feed_model},
                                        {NULL}};
