#include "film/puppet.h"

#include "base/text.h"
#include "common/command.h"

#include "codec/image.h"

typedef struct decoding {
    bytes file;
    place at;
    image *result;
} decoding;

static void decode_picture(context *ctx, void *data)
{
    const decoding *job = data;
    rgba_image read = image_decode(ctx, job->file, job->at);
    image made = {read.width, read.height, NEW(ctx, uint8_t, (size_t)3 * read.width * read.height)};
    for (size_t i = 0; i < (size_t)read.width * read.height; i++)
        memcpy(made.pixels + 3 * i, read.pixels + 4 * i, 3);
    *job->result = made;
}

static const image *picture_of(context *ctx, const scene *source, image *pictures, uint32_t index)
{
    if (index == NONE)
        return NULL;
    decoding job = {source->images[index].data, {source->path, 0, 0}, &pictures[index]};
    sinew_status before = ctx->status;
    if (!job.result->width && !context_try(ctx, decode_picture, &job)) {
        if (ctx->status == SINEW_MACHINE_FAILED)
            fail_again(ctx, ctx->status, &ctx->failure);
        ctx->status = before;
        job.result->width = 1; /* so that it is tried once */
        print_finding(
            &(sinew_finding){.severity = SINEW_SEVERITY_WARNING,
                             .file = source->path,
                             .message = text_format(ctx, "image %u is not drawn: %s", index, ctx->failure.message)});
    }
    return job.result->pixels ? job.result : NULL;
}

static finish finish_of(context *ctx, const scene *source, const scene_primitive *primitive, image *pictures)
{
    if (primitive->material == NONE)
        return (finish){.colour = primitive->colours ? v3(1, 1, 1) : v3(0.6f, 0.6f, 0.6f), .roughness = 0.6f};
    const scene_material *from = &source->materials[primitive->material];
    finish made = {.colour = v3(from->base_colour[0], from->base_colour[1], from->base_colour[2]),
                   .emissive = from->emissive,
                   .metallic = from->metallic,
                   .roughness = from->roughness,
                   .normal_scale = from->normal_scale,
                   .occlusion_strength = from->occlusion_strength,
                   .double_sided = from->double_sided,
                   .samplers = {from->colour_sampler, from->normal_sampler, from->metallic_roughness_sampler,
                                from->occlusion_sampler, from->emissive_sampler}};
    const uint32_t images[MAP_KINDS] = {from->colour_image, from->normal_image, from->metallic_roughness_image,
                                        from->occlusion_image, from->emissive_image};
    for (uint32_t kind = 0; primitive->uvs && kind < MAP_KINDS; kind++)
        made.maps[kind] = picture_of(ctx, source, pictures, images[kind]);
    if (images[MAP_EMISSIVE] != NONE && !made.maps[MAP_EMISSIVE])
        made.emissive = v3(0, 0, 0);
    return made;
}

/* Sums each triangle's normal and tangent into its corners, for files that give none. */
static void gather_directions(const scene_primitive *from, vertex *bound)
{
    for (uint32_t i = 0; i + 2 < from->index_count; i += 3) {
        vertex *corners[] = {&bound[from->indices[i]], &bound[from->indices[i + 1]], &bound[from->indices[i + 2]]};
        vec3 first = v3_sub(corners[1]->position, corners[0]->position);
        vec3 second = v3_sub(corners[2]->position, corners[0]->position);
        vec2 a = {corners[1]->uv.x - corners[0]->uv.x, corners[1]->uv.y - corners[0]->uv.y};
        vec2 b = {corners[2]->uv.x - corners[0]->uv.x, corners[2]->uv.y - corners[0]->uv.y};
        float side = copysignf(1, a.x * b.y - a.y * b.x);
        vec3 tangent = v3_scale(v3_step(v3_scale(first, b.y), second, -a.y), side);
        for (uint32_t j = 0; j < 3; j++) {
            corners[j]->normal = v3_add(corners[j]->normal, v3_cross(first, second));
            corners[j]->tangent = v3_add(corners[j]->tangent, tangent);
            corners[j]->handedness = -side; /* glTF's v runs down the picture */
        }
    }
}

static vertex *bind_vertices(context *ctx, const scene_primitive *from)
{
    vertex *bound = NEW(ctx, vertex, from->vertex_count);
    for (size_t i = 0; i < from->vertex_count; i++) {
        const float *colour = from->colours ? &from->colours[4 * i] : NULL;
        bound[i] = (vertex){.position = from->positions[i],
                            .uv = from->uvs ? from->uvs[i] : (vec2){0, 0},
                            .tint = colour ? v3(colour[0], colour[1], colour[2]) : v3(1, 1, 1)};
    }
    if (!from->normals || !from->tangents)
        gather_directions(from, bound);
    for (size_t i = 0; i < from->vertex_count; i++) {
        const float *tangent = from->tangents ? &from->tangents[4 * i] : NULL;
        bound[i].normal = v3_unit(from->normals ? from->normals[i] : bound[i].normal);
        bound[i].tangent =
            tangent ? v3(tangent[0], tangent[1], tangent[2]) : v3_across(bound[i].tangent, bound[i].normal);
        bound[i].handedness = tangent ? tangent[3] : bound[i].handedness;
    }
    return bound;
}

static void add_part(context *ctx, puppet *to, uint32_t node, const scene_primitive *from, image *pictures,
                     figure *into)
{
    enum { MOST_VERTICES = 4000000, MOST_INDICES = 6 * MOST_VERTICES };
    if ((uint64_t)into->vertices.count + from->vertex_count > MOST_VERTICES ||
        (uint64_t)into->indices.count + from->index_count > MOST_INDICES)
        fail(ctx, (place){to->source->path, 0, 0}, "look.size", "too large to draw; simplify it to under %u vertices",
             MOST_VERTICES);
    puppet_part part = {from, node, into->vertices.count, bind_vertices(ctx, from)};
    patch run = {into->indices.count, from->index_count, finish_of(ctx, to->source, from, pictures)};
    *PUSH(ctx, to->parts) = part;
    *PUSH(ctx, into->patches) = run;
    for (uint32_t i = 0; i < from->vertex_count; i++)
        *PUSH(ctx, into->vertices) = part.bound[i];
    for (uint32_t i = 0; i < from->index_count; i++)
        *PUSH(ctx, into->indices) = part.first + from->indices[i];
}

puppet puppet_make(context *ctx, const scene *source, figure *into)
{
    puppet made = {.source = source};
    made.locals = NEW(ctx, transform, source->node_count);
    made.worlds = NEW(ctx, affine, source->node_count);
    image *pictures = NEW(ctx, image, source->image_count);
    for (uint32_t node = 0; node < source->node_count; node++) {
        const scene_mesh *mesh = source->nodes[node].mesh == NONE ? NULL : &source->meshes[source->nodes[node].mesh];
        for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++)
            if (mesh->primitives[i].index_count)
                add_part(ctx, &made, node, &mesh->primitives[i], pictures, into);
    }
    if (!made.parts.count)
        fail(ctx, (place){source->path, 0, 0}, "look.empty", "has no triangles to draw; export it with its mesh");
    return made;
}

static const scene_skin *skin_of(const puppet *of, const puppet_part *part)
{
    uint32_t skin = of->source->nodes[part->node].skin;
    return skin != NONE && part->source->joints ? &of->source->skins[skin] : NULL;
}

static affine blend_joints(const affine *matrices, const uint32_t *joints, const float *weights)
{
    affine sum = {0};
    float total = weights[0] + weights[1] + weights[2] + weights[3];
    if (!(total > 0))
        return matrices[joints[0]];
    for (uint32_t i = 0; i < 4; i++) {
        if (weights[i] == 0)
            continue;
        const affine *m = &matrices[joints[i]];
        float share = weights[i] / total;
        sum = (affine){v3_step(sum.x, m->x, share), v3_step(sum.y, m->y, share), v3_step(sum.z, m->z, share),
                       v3_step(sum.origin, m->origin, share)};
    }
    return sum;
}

void puppet_place(context *ctx, const puppet *of, const affine *outer, figure *into)
{
    scratch_mark mark = scratch_begin(ctx);
    scene_place(of->source, of->locals, of->worlds);
    for (uint32_t i = 0; i < of->source->node_count; i++)
        of->worlds[i] = affine_mul(outer, &of->worlds[i]);
    for (const puppet_part *part = of->parts.items; part < of->parts.items + of->parts.count; part++) {
        const scene_skin *skin = skin_of(of, part);
        affine *matrices = TEMP(ctx, affine, skin ? skin->joint_count : 1);
        if (skin)
            scene_skin_matrices(skin, of->worlds, matrices);
        for (size_t i = 0; i < part->source->vertex_count; i++) {
            affine m = skin ? blend_joints(matrices, &part->source->joints[4 * i], &part->source->weights[4 * i])
                            : of->worlds[part->node];
            vertex *to = &into->vertices.items[part->first + i];
            to->position = affine_point(&m, part->bound[i].position);
            to->normal = v3_unit(affine_direction(&m, part->bound[i].normal));
            to->tangent = v3_unit(affine_direction(&m, part->bound[i].tangent));
        }
    }
    scratch_rewind(ctx, mark);
}

uint32_t puppet_leading_node(const puppet *of, const puppet_part *part, uint32_t index)
{
    const scene_skin *skin = skin_of(of, part);
    if (!skin)
        return part->node;
    size_t first = (size_t)4 * index, best = first;
    for (size_t i = first + 1; i < first + 4; i++)
        best = part->source->weights[i] > part->source->weights[best] ? i : best;
    return skin->joints[part->source->joints[best]];
}
