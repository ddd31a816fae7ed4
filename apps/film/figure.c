#include "film/figure.h"

static shading shading_of(const sinew_creature *creature, const sinew_mesh *mesh)
{
    float grey = mesh->colours ? 1 : 0.6f; /* for a mesh with no material */
    const sinew_material *from = sinew_creature_material(creature, mesh->material);
    if (!from)
        return (shading){{.colour = {grey, grey, grey, 1}, .roughness = 0.6f}};
    shading made = {*from};
    const uint32_t textures[MAP_KINDS] = {from->colour_texture, from->normal_texture, from->roughness_texture,
                                          from->occlusion_texture, from->emissive_texture};
    for (uint32_t kind = 0; mesh->uvs && kind < MAP_KINDS; kind++)
        made.maps[kind] = sinew_creature_texture(creature, textures[kind]);
    if (from->emissive_texture != SINEW_NONE && !mesh->uvs)
        v3_store(made.material.emissive, v3(0, 0, 0));
    return made;
}

void figure_add_creature(context *ctx, figure *to, const sinew_creature *creature)
{
    for (uint32_t m = 0; m < sinew_creature_count(creature, SINEW_MESHES); m++) {
        const sinew_mesh *mesh = sinew_creature_mesh(creature, m);
        *PUSH(ctx, to->submeshes) = (submesh){to->indices.count, 3 * mesh->triangle_count, shading_of(creature, mesh)};
        for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
            *PUSH(ctx, to->indices) = to->vertices.count + mesh->indices[i];
        for (size_t i = 0; i < mesh->vertex_count; i++)
            *PUSH(ctx, to->vertices) =
                (vertex){.uv = mesh->uvs ? (vec2){mesh->uvs[2 * i], mesh->uvs[2 * i + 1]} : (vec2){0},
                         .tint = mesh->colours ? v3_load(mesh->colours + 4 * i) : v3(1, 1, 1),
                         .alpha = mesh->colours ? mesh->colours[4 * i + 3] : 1};
    }
}

void figure_derive_directions(figure *of, const submesh *run, vertex *vertices, uint32_t count, bool normals,
                              bool tangents)
{
    for (uint32_t i = run->first; i < run->first + run->count; i += 3) {
        const uint32_t *indices = of->indices.items + i;
        vertex *all = of->vertices.items, *corners[] = {&all[indices[0]], &all[indices[1]], &all[indices[2]]};
        vec3 first = v3_sub(corners[1]->position, corners[0]->position);
        vec3 second = v3_sub(corners[2]->position, corners[0]->position);
        vec2 a = {corners[1]->uv.x - corners[0]->uv.x, corners[1]->uv.y - corners[0]->uv.y};
        vec2 b = {corners[2]->uv.x - corners[0]->uv.x, corners[2]->uv.y - corners[0]->uv.y};
        float side = copysignf(1, a.x * b.y - a.y * b.x);
        vec3 tangent = v3_scale(v3_step(v3_scale(first, b.y), second, -a.y), side);
        for (uint32_t j = 0; normals && j < 3; j++)
            corners[j]->normal = v3_add(corners[j]->normal, v3_cross(first, second));
        for (uint32_t j = 0; tangents && j < 3; j++) {
            corners[j]->tangent = v3_add(corners[j]->tangent, tangent);
            corners[j]->handedness = -side; /* glTF's v runs down the picture */
        }
    }
    for (vertex *each = vertices; each < vertices + count; each++) {
        each->normal = v3_unit(each->normal);
        each->tangent = tangents ? v3_unit(v3_across(each->tangent, each->normal)) : each->tangent;
    }
}
