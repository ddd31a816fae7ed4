/* Usage: autorig_probe MODEL [mesh] [turn=PITCH,YAW,ROLL] [scale=S] [clip=NAME] [legs=N]
 * Prints as JSON the skeleton that is found in a model's bare triangles, and the joints of the rig that it came with,
 * both in the model's own axes. autorig.py compares them. A rigged model is in its bind pose, or a third of the way
 * through the clip. */
#include "compile/autorig/autorig.h"
#include "base/file.h"
#include "base/text.h"
#include "io/gltf.h"
#include "io/obj.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct probe {
    char **words; /* the model, and then the options */
    const scene *file;
    affine *worlds; /* of the nodes */
    quat turn;
    float scale;
} probe;

/* What follows the option's name, or NULL. */
static const char *option(const probe *of, const char *name)
{
    for (char **word = of->words + 1; *word; word++)
        if (text_starts_with(*word, name))
            return *word + strlen(name);
    return NULL;
}

static void place_nodes(context *ctx, probe *of)
{
    const scene *file = of->file;
    uint32_t clip = option(of, "clip=") ? scene_find_animation(file, option(of, "clip=")) : NONE;
    const scene_animation *played = clip == NONE ? NULL : &file->animations[clip];
    transform *locals = NEW(ctx, transform, file->node_count);
    of->worlds = NEW(ctx, affine, file->node_count);
    scene_sample(file, played, played ? mix(played->start, played->end, 1.0f / 3) : 0, locals);
    scene_place(file, locals, of->worlds);
    if (played || !file->skin_count || !file->skins->inverse_binds)
        return;
    /* The first joint stays where the nodes have it, unless they tilt it, and the rest are bound about it. */
    const scene_skin *skin = file->skins;
    affine bound = affine_mul(&of->worlds[skin->joints[0]], &skin->inverse_binds[0]);
    if (fabsf(v3_most(v3_mul(v3_unit(bound.y), v3_unit(bound.y))) - 1) > 0.01f)
        bound = NO_AFFINE;
    bool *is_joint = NEW(ctx, bool, file->node_count);
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        affine bind = affine_inverse(&skin->inverse_binds[j]);
        of->worlds[skin->joints[j]] = affine_mul(&bound, &bind);
        is_joint[skin->joints[j]] = true;
    }
    for (const uint32_t *node = file->order; node < file->order + file->node_count; node++)
        if (!is_joint[*node] && file->nodes[*node].parent != NONE) {
            affine local = transform_matrix(&locals[*node]);
            of->worlds[*node] = affine_mul(&of->worlds[file->nodes[*node].parent], &local);
        }
}

static vec3 place_vertex(const probe *of, uint32_t node, const scene_primitive *part, uint32_t vertex)
{
    vec3 at = part->positions[vertex], sum = {0};
    if (of->file->nodes[node].skin == NONE || !part->joints)
        return affine_point(&of->worlds[node], at);
    const scene_skin *skin = &of->file->skins[of->file->nodes[node].skin];
    float total = 0;
    for (uint32_t i = 4 * vertex; i < 4 * vertex + 4; i++) {
        uint32_t joint = part->joints[i];
        float weight = part->weights[i] > 0 ? part->weights[i] : 1e-9f;
        vec3 local = skin->inverse_binds ? affine_point(&skin->inverse_binds[joint], at) : at;
        sum = v3_step(sum, affine_point(&of->worlds[skin->joints[joint]], local), weight);
        total += weight;
    }
    return v3_scale(sum, 1 / total);
}

static mesh gather(context *ctx, const probe *of)
{
    LIST(vec3) positions = {0};
    LIST(uint32_t) corners = {0};
    for (uint32_t node = 0; node < of->file->node_count; node++) {
        const scene_mesh *shown =
            of->file->nodes[node].mesh == NONE ? NULL : &of->file->meshes[of->file->nodes[node].mesh];
        for (uint32_t p = 0; shown && p < shown->primitive_count; p++) {
            const scene_primitive *part = &shown->primitives[p];
            for (uint32_t i = 0; i < part->index_count; i++)
                *PUSH(ctx, corners) = positions.count + part->indices[i];
            for (uint32_t v = 0; v < part->vertex_count; v++)
                *PUSH(ctx, positions) = v3_scale(quat_rotate(of->turn, place_vertex(of, node, part, v)), of->scale);
        }
    }
    return (mesh){positions.items, corners.items, positions.count, corners.count / 3};
}

static void print_point(const char *before, vec3 at)
{
    printf("%s[%.6g, %.6g, %.6g]", before, at.x, at.y, at.z);
}

/* `back` undoes to_front, and then the turn that was asked for. */
static void print_line(const char *before, const probe *of, quat back, joint_line line)
{
    printf("%s[", before);
    for (uint32_t i = 0; i < line.count; i++)
        print_point(i ? ", " : "", v3_scale(quat_rotate(back, line.items[i].at), 1 / of->scale));
    printf("]");
}

static void print_layout(const probe *of, const layout *found)
{
    static const char *const KINDS[] = {"leg", "arm", "wing", "tail", "fin"}, *const SIDES[] = {"left", "right",
                                                                                                "middle"};
    quat back = quat_inverse(quat_mul(found->to_front, of->turn));
    printf(",\n\"sureness\": %.2f", found->sureness);
    print_point(", \"up\": ", quat_rotate(back, AXIS_Y));
    print_point(", \"front\": ", quat_rotate(back, AXIS_Z));
    print_line(",\n\"spine\": ", of, back, found->spine);
    printf(",\n\"heads\": [");
    for (uint32_t i = 0; i < found->heads.count; i++) {
        print_line(i ? ", {\"neck\": " : "{\"neck\": ", of, back, found->heads.items[i].neck);
        print_line(", \"skull\": ", of, back, found->heads.items[i].skull);
        print_line(", \"jaw\": ", of, back, found->heads.items[i].jaw);
        printf("}");
    }
    printf("],\n\"limbs\": [");
    for (uint32_t i = 0; i < found->limbs.count; i++) {
        const layout_limb *limb = &found->limbs.items[i];
        printf("%s\n{\"kind\": \"%s\", \"side\": \"%s\", \"girdle\": %d, \"toes\": %d, \"pinches\": %d", i ? "," : "",
               KINDS[limb->kind], SIDES[limb->side], limb->has_girdle, limb->has_toes, limb->pinches);
        print_line(", \"line\": ", of, back, limb->line);
        printf(", \"digits\": [");
        for (uint32_t d = 0; d < limb->digits.count; d++)
            print_line(d ? ", " : "", of, back, limb->digits.items[d]);
        printf("]}");
    }
    printf("]");
}

static void print_model(const probe *of, const mesh *triangles)
{
    quat back = quat_inverse(of->turn);
    bounds box = NO_BOUNDS;
    for (uint32_t v = 0; v < triangles->vertex_count; v++)
        box = bounds_with(box, quat_rotate(back, triangles->positions[v]));
    printf("\"triangles\": %u, \"size\": %.6g,\n\"joints\": {", triangles->triangle_count,
           v3_most(bounds_size(box)) / of->scale);
    for (uint32_t node = 0; node < of->file->node_count; node++) {
        const char *name = of->file->nodes[node].name;
        if (*name && !strpbrk(name, "\"\\"))
            printf("%s\"%s\"", node ? ", " : "", name);
        else
            printf("%s\"%u\"", node ? ", " : "", node);
        print_point(": ", of->worlds[node].origin);
    }
    printf("},\n\"corners\": [");
    for (uint32_t i = 0; option(of, "mesh") && i < 3 * triangles->triangle_count; i++)
        print_point(i ? "," : "",
                    v3_scale(quat_rotate(back, triangles->positions[triangles->corners[i]]), 1 / of->scale));
    printf("]");
}

static void run(context *ctx, void *data)
{
    probe *of = data;
    const char *path = of->words[0];
    bytes whole = file_read(ctx, path, NOWHERE, 1024);
    of->file = text_ends_with(path, ".obj") ? obj_read(ctx, whole, path) : gltf_read(ctx, whole, path, GLTF_EVERYTHING);
    float degrees[3] = {0};
    char *next = (char *)option(of, "turn=");
    for (uint32_t i = 0; next && i < 3; i++)
        degrees[i] = strtof(next + (i > 0 && *next), &next);
    of->turn = quat_from_degrees(v3(degrees[0], degrees[1], degrees[2]));
    of->scale = option(of, "scale=") ? strtof(option(of, "scale="), NULL) : 1;
    place_nodes(ctx, of);
    mesh triangles = gather(ctx, of);
    print_model(of, &triangles);
    autorig_hints hints = {.knows_legs = option(of, "legs=") != NULL};
    hints.legs = hints.knows_legs ? (uint32_t)strtoul(option(of, "legs="), NULL, 10) : 0;
    clock_t start = clock();
    layout found = autorig_find(ctx, &triangles, &hints);
    printf(",\n\"seconds\": %.3f", (double)(clock() - start) / CLOCKS_PER_SEC);
    print_layout(of, &found);
}

int main(int count, char **words)
{
    if (count < 2)
        return 2;
    context ctx;
    context_open(&ctx, NULL, 1);
    printf("{");
    if (!context_try(&ctx, run, &(probe){words + 1})) {
        printf(",\n\"error\": \"%s\"", ctx.failure.code);
        fprintf(stderr, "%s\n", ctx.failure.message);
    }
    printf("}\n");
    context_close(&ctx);
    return 0;
}
