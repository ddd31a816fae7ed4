#include "io/glb_writer.h"

enum { GL_NEAREST = 9728, GL_LINEAR = 9729, GL_NEAREST_MIPMAP_NEAREST = 9984, GL_LINEAR_MIPMAP_LINEAR = 9987 };

typedef struct glb_texture {
    uint32_t image;
    asset_sampler sampler;
} glb_texture;
typedef LIST(glb_texture) glb_textures;

/* `factor_key` names a number that goes with the map, or is NULL. */
static void put_map(json_writer *to, glb_textures *all, const char *key, glb_texture map, const char *factor_key,
                    float factor)
{
    if (map.image == NONE)
        return;
    uint32_t index = 0;
    while (index < all->count &&
           (all->items[index].image != map.image || !asset_same_sampler(all->items[index].sampler, map.sampler)))
        index++;
    if (index == all->count)
        *PUSH(to->ctx, *all) = map;
    json_begin_object(to, key);
    json_put_count(to, "index", index);
    if (factor_key && factor != 1)
        json_put_number(to, factor_key, factor);
    json_end(to);
}

static void put_material(json_writer *to, glb_textures *all, const asset_material *of)
{
    json_begin_object(to, NULL);
    json_put_text(to, "name", of->name);
    json_put_bool(to, "doubleSided", of->double_sided);
    if (of->alpha_mode != SINEW_ALPHA_OPAQUE)
        json_put_text(to, "alphaMode", of->alpha_mode == SINEW_ALPHA_MASK ? "MASK" : "BLEND");
    if (of->alpha_mode == SINEW_ALPHA_MASK)
        json_put_number(to, "alphaCutoff", of->alpha_cutoff);
    json_begin_object(to, "pbrMetallicRoughness");
    json_put_numbers(to, "baseColorFactor", of->base_colour, 4);
    json_put_number(to, "metallicFactor", of->metallic);
    json_put_number(to, "roughnessFactor", of->roughness);
    put_map(to, all, "baseColorTexture", (glb_texture){of->colour_image, of->colour_sampler}, NULL, 1);
    put_map(to, all, "metallicRoughnessTexture",
            (glb_texture){of->metallic_roughness_image, of->metallic_roughness_sampler}, NULL, 1);
    json_end(to);
    put_map(to, all, "normalTexture", (glb_texture){of->normal_image, of->normal_sampler}, "scale", of->normal_scale);
    put_map(to, all, "occlusionTexture", (glb_texture){of->occlusion_image, of->occlusion_sampler}, "strength",
            of->occlusion_strength);
    put_map(to, all, "emissiveTexture", (glb_texture){of->emissive_image, of->emissive_sampler}, NULL, 1);
    if (v3_most(of->emissive) > 0)
        json_put_point(to, "emissiveFactor", of->emissive);
    json_end(to);
}

/* Each texture has the sampler of its own index. */
static void put_textures(json_writer *to, const glb_textures *all)
{
    static const uint32_t wraps[] = {
        [SINEW_WRAP_REPEAT] = 10497, [SINEW_WRAP_CLAMP] = 33071, [SINEW_WRAP_MIRROR] = 33648};
    json_begin_array(to, "textures");
    for (uint32_t t = 0; t < all->count; t++) {
        json_begin_object(to, NULL);
        json_put_count(to, "source", all->items[t].image);
        json_put_count(to, "sampler", t);
        json_end(to);
    }
    json_end(to);
    json_begin_array(to, "samplers");
    for (const glb_texture *each = all->items; each < LIST_END(*all); each++) {
        json_begin_object(to, NULL);
        json_put_count(to, "wrapS", wraps[each->sampler.wrap_u]);
        json_put_count(to, "wrapT", wraps[each->sampler.wrap_v]);
        json_put_count(to, "magFilter", each->sampler.nearest_magnified ? GL_NEAREST : GL_LINEAR);
        json_put_count(to, "minFilter",
                       each->sampler.nearest_minified ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
        json_end(to);
    }
    json_end(to);
}

void glb_put_materials(glb_writer *to, const asset *of)
{
    json_writer *text = &to->json;
    glb_textures textures = {0};
    if (!of->materials.count)
        return;
    json_begin_array(text, "materials");
    for (uint32_t m = 0; m < of->materials.count; m++)
        put_material(text, &textures, &of->materials.items[m]);
    json_end(text);
    if (!textures.count)
        return;
    put_textures(text, &textures);
    json_begin_array(text, "images");
    for (const asset_image *each = of->images.items; each < LIST_END(of->images); each++) {
        json_begin_object(text, NULL);
        json_put_text(text, "name", each->name);
        json_put_text(text, "mimeType", each->mime_type);
        json_put_count(text, "bufferView", glb_add_view(to, each->data));
        json_end(text);
    }
    json_end(text);
}
