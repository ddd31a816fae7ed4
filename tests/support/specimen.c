#include "support/specimen.h"

#include "io/gltf.h"
#include "support/program.h"

#include <stdio.h>

enum { SMALLEST_MAP = 64, LONGEST_FOLDER = 1024 };

static const char *shared_folder(context *ctx)
{
    static char folder[LONGEST_FOLDER];
    if (!*folder)
        snprintf(folder, sizeof folder, "%s", temporary_folder(ctx));
    return folder;
}

const char *file_text(context *ctx, const char *members)
{
    char *text = text_format(ctx, "{ 'sinew': 1,\n%s\n}\n", members), *to = text;
    for (const char *from = text; *from; from++)
        if (*from != '^')
            *to++ = (char)(*from == '\'' ? '"' : *from);
    *to = 0;
    return text;
}

const char *write_beside(context *ctx, const char *name, const char *members)
{
    return write_file(ctx, shared_folder(ctx), name, bytes_of(file_text(ctx, members)));
}

built build_members(context *ctx, sinew_options options, const char *members)
{
    options.path = write_beside(ctx, "creature.jsonc", members);
    options.texture = options.texture || options.draft ? options.texture : SMALLEST_MAP;
    return build_with(ctx, options);
}

static sinew_finding require_refusal_at(const built *result, const char *name, const char *members, const char *code,
                                        const char *words)
{
    if (!find_finding(result, code))
        print_error("for: %s\n", members);
    sinew_finding found = require_finding(result, code);
    uint32_t line = 2, column = 1;
    for (const char *at = members; at < strchr(members, '^'); at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    if (!found.file || !text_ends_with(found.file, name) || found.line != line || found.column != column)
        fail_msg("%s is at %s:%u:%u and not at %s:%u:%u: %s", code, found.file ? found.file : "no file", found.line,
                 found.column, name, line, column, found.message);
    assert_contains(found.message, words);
    assert_int_equal(result->status, SINEW_BAD_INPUT);
    assert_int_equal(result->glb.size, 0);
    return found;
}

sinew_finding require_refusal(context *ctx, const char *members, const char *code, const char *words)
{
    built result = build_members(ctx, (sinew_options){0}, members);
    return require_refusal_at(&result, "creature.jsonc", members, code, words);
}

sinew_finding require_refusal_in(context *ctx, const char *creature, const char *name, const char *members,
                                 const char *code, const char *words)
{
    write_beside(ctx, name, members);
    built result = build_members(ctx, (sinew_options){0}, creature);
    return require_refusal_at(&result, name, members, code, words);
}

static uint32_t hash_of(vec3 point)
{
    uint32_t bits[3];
    memcpy(bits, (float[]){point.x + 0.0f, point.y + 0.0f, point.z + 0.0f}, sizeof bits);
    uint32_t mixed = bits[0] * 73856093U ^ bits[1] * 19349663U ^ bits[2] * 83492791U;
    return mixed ^ mixed >> 15;
}

static shell weld(context *ctx, const scene *from, const char *name)
{
    uint32_t node = scene_find_node(from, name);
    if (node == NONE)
        return (shell){0};
    const scene_primitive *split = from->meshes[from->nodes[node].mesh].primitives;
    size_t count = split->vertex_count, slots = 2 * count + 1;
    shell made = {{NEW(ctx, vec3, count), NEW(ctx, uint32_t, split->index_count), 0, split->index_count / 3},
                  NEW(ctx, uint32_t, 4 * count),
                  NEW(ctx, float, 4 * count),
                  split};
    uint32_t *table = NEW(ctx, uint32_t, slots), *joined = NEW(ctx, uint32_t, count);
    for (size_t v = 0; v < count; v++) {
        size_t slot = hash_of(split->positions[v]) % slots;
        while (table[slot] && v3_distance(made.mesh.positions[table[slot] - 1], split->positions[v]) > 0)
            slot = (slot + 1) % slots;
        if (!table[slot]) {
            size_t added = mesh_add_vertex(&made.mesh, split->positions[v]);
            memcpy(made.joints + 4 * added, split->joints + 4 * v, 4 * sizeof(uint32_t));
            memcpy(made.shares + 4 * added, split->weights + 4 * v, 4 * sizeof(float));
            table[slot] = made.mesh.vertex_count;
        }
        joined[v] = table[slot] - 1;
    }
    for (uint32_t c = 0; c < split->index_count; c++)
        made.mesh.corners[c] = joined[split->indices[c]];
    return made;
}

specimen specimen_from(context *ctx, built result)
{
    if (result.status != SINEW_CHECK_FAILED)
        require_status(&result, SINEW_OK);
    specimen made = {result, gltf_read(ctx, result.glb, NULL, GLTF_EVERYTHING),
                     json_parse(ctx, result.manifest, "manifest")};
    made.skin = weld(ctx, made.scene, "skin");
    made.pieces = weld(ctx, made.scene, "pieces");
    made.tongue = weld(ctx, made.scene, "tongue");
    return made;
}

specimen specimen_draft(context *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *members = text_format_list(ctx, format, arguments);
    va_end(arguments);
    return specimen_from(ctx, build_members(ctx, (sinew_options){.draft = true}, members));
}

specimen specimen_build(context *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *members = text_format_list(ctx, format, arguments);
    va_end(arguments);
    return specimen_from(ctx, build_members(ctx, (sinew_options){0}, members));
}

uint32_t specimen_node(const specimen *of, const char *name)
{
    uint32_t node = scene_find_node(of->scene, name);
    if (node == NONE)
        fail_msg("there is no node %s", name);
    return node;
}

const scene_animation *specimen_clip(const specimen *of, const char *name)
{
    uint32_t index = scene_find_animation(of->scene, name);
    if (index == NONE)
        fail_msg("there is no clip %s", name);
    return &of->scene->animations[index];
}

uint32_t specimen_last_frame(const specimen *of, const char *clip)
{
    return (uint32_t)roundf(30 * specimen_clip(of, clip)->end);
}

static transform *sample(context *ctx, const specimen *of, const char *clip, float frame)
{
    transform *locals = NEW(ctx, transform, of->scene->node_count);
    scene_sample(of->scene, clip ? specimen_clip(of, clip) : NULL, frame / 30, locals);
    return locals;
}

affine *specimen_pose(context *ctx, const specimen *of, const char *clip, float frame)
{
    affine *worlds = NEW(ctx, affine, of->scene->node_count);
    scene_place(of->scene, sample(ctx, of, clip, frame), worlds);
    return worlds;
}

vec3 specimen_joint(context *ctx, const specimen *of, const char *bone, const char *clip, float frame)
{
    return specimen_pose(ctx, of, clip, frame)[specimen_node(of, bone)].origin;
}

quat specimen_turn(context *ctx, const specimen *of, const char *bone, const char *clip, float frame)
{
    return sample(ctx, of, clip, frame)[specimen_node(of, bone)].rotation;
}

mesh specimen_deform(context *ctx, const specimen *of, const shell *part, const affine *pose)
{
    affine *matrices = NEW(ctx, affine, of->scene->skins->joint_count);
    scene_skin_matrices(of->scene->skins, pose, matrices);
    mesh posed = part->mesh;
    posed.positions = NEW(ctx, vec3, posed.vertex_count);
    for (uint32_t i = 0; i < 4 * posed.vertex_count; i++)
        posed.positions[i / 4] =
            v3_step(posed.positions[i / 4], affine_point(&matrices[part->joints[i]], part->mesh.positions[i / 4]),
                    part->shares[i]);
    return posed;
}

const char *specimen_bone_of(const specimen *of, const shell *part, uint32_t vertex, uint32_t nth)
{
    return of->scene->nodes[of->scene->skins->joints[part->joints[4 * vertex + nth]]].name;
}

float specimen_share(const specimen *of, const shell *part, uint32_t vertex, const char *word)
{
    float share = 0;
    for (uint32_t k = 0; k < 4; k++)
        share += strstr(specimen_bone_of(of, part, vertex, k), word) ? part->shares[4 * vertex + k] : 0;
    return share;
}

const json *json_path(context *ctx, const json *root, const char *path)
{
    size_t length = strcspn(path, ".");
    const json *member = json_get(root, text_copy(ctx, path, length));
    return path[length] ? json_path(ctx, member, path + length + 1) : member;
}

double number_at(context *ctx, const json *root, const char *path)
{
    const json *value = json_path(ctx, root, path);
    if (!value || value->type != JSON_NUMBER)
        fail_msg("there is no number at %s", path);
    return value->number;
}

void scene_skin_matrices(const scene_skin *skin, const affine *worlds, affine *matrices)
{
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        const affine *world = &worlds[skin->joints[j]];
        matrices[j] = skin->inverse_binds ? affine_mul(world, &skin->inverse_binds[j]) : *world;
    }
}
