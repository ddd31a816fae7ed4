/* A glTF's materials, with their samplers, texture transforms and images. */
#include "base/text.h"
#include "io/gltf_data.h"

enum { NEAREST = 9728, NEAREST_MIPMAP_NEAREST = 9984, NEAREST_MIPMAP_LINEAR = 9986 };
enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

/* A material as it is read. The first of its maps sets the mapping. */
typedef struct material_reading {
    const gltf_file *file;
    uint32_t index;
    gltf_mapping *mapping;
    const char *first_map;
} material_reading;

static sinew_wrap wrap_of(const json *value)
{
    double code = json_number_or(value, 0);
    return code == CLAMP_TO_EDGE ? SINEW_WRAP_CLAMP : code == MIRRORED_REPEAT ? SINEW_WRAP_MIRROR : SINEW_WRAP_REPEAT;
}

static bool is_nearest(const json *filter)
{
    double code = json_number_or(filter, 0);
    return code == NEAREST || code == NEAREST_MIPMAP_NEAREST || code == NEAREST_MIPMAP_LINEAR;
}

static asset_sampler read_sampler(const gltf_file *file, const json *texture)
{
    const json *entry = gltf_item(file, "samplers", gltf_index(file, json_get(texture, "sampler"), "samplers"));
    return (asset_sampler){wrap_of(json_get(entry, "wrapS")), wrap_of(json_get(entry, "wrapT")),
                           is_nearest(json_get(entry, "magFilter")), is_nearest(json_get(entry, "minFilter"))};
}

/* KHR_texture_transform scales, then turns anticlockwise with v running down, then moves. */
static gltf_mapping read_mapping(const gltf_file *file, const json *use)
{
    const json *change = json_get(json_get(use, "extensions"), "KHR_texture_transform");
    double set = json_number_or(json_get(change, "texCoord"), json_number_or(json_get(use, "texCoord"), 0));
    double radians = json_number_or(json_get(change, "rotation"), 0);
    if (!(set >= 0 && set < NONE && fabs(radians) < 1e6))
        gltf_fail(file, use, "gltf.invalid", "a texture's texCoord or rotation is out of range; export the file again");
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    gltf_numbers(file, change, "offset", 2, offset);
    gltf_numbers(file, change, "scale", 2, scale);
    vec2 turn = radians == 0 ? (vec2){1, 0} : (vec2){cosine((float)radians), sine((float)radians)};
    return (gltf_mapping){(uint32_t)set, v3(turn.x * scale[0], turn.y * scale[1], offset[0]),
                          v3(-turn.y * scale[0], turn.x * scale[1], offset[1])};
}

/* Gives the image. A mesh has one set of UVs here, so a map that needs another is left out and not drawn askew. */
static uint32_t read_map(material_reading *of, const json *holder, const char *key, asset_sampler *sampler)
{
    const gltf_file *file = of->file;
    const json *use = json_get(holder, key);
    const json *texture = gltf_item(file, "textures", gltf_index(file, json_get(use, "index"), "textures"));
    uint32_t source = gltf_index(file, json_get(texture, "source"), "images");
    if (source == NONE)
        return NONE;
    gltf_mapping mapping = read_mapping(file, use);
    if (!of->first_map) {
        of->first_map = key;
        *of->mapping = mapping;
    }
    if (gltf_same_mapping(&mapping, of->mapping)) {
        *sampler = read_sampler(file, texture);
        return source;
    }
    report(file->ctx, SINEW_SEVERITY_WARNING, (place){file->path, 0, 0}, "gltf.texture_uvs",
           "the %s of material %u is left out, as its UVs are not those of its %s; bake them to one set", key,
           of->index, of->first_map);
    return NONE;
}

static float factor_of(const json *object, const char *key)
{
    double factor = json_number_or(json_get(object, key), 1);
    return fabs(factor) < FAR ? (float)factor : 1;
}

static sinew_alpha alpha_mode_of(const json *material)
{
    const char *mode = json_text_or(json_get(material, "alphaMode"), "");
    return text_equal(mode, "MASK")    ? SINEW_ALPHA_MASK
           : text_equal(mode, "BLEND") ? SINEW_ALPHA_BLEND
                                       : SINEW_ALPHA_OPAQUE;
}

static asset_material read_material(material_reading *of)
{
    const json *entry = gltf_item(of->file, "materials", of->index), *surface = json_get(entry, "pbrMetallicRoughness");
    asset_material made = {.name = json_text_or(json_get(entry, "name"), ""),
                           .base_colour = {1, 1, 1, 1},
                           .metallic = factor_of(surface, "metallicFactor"),
                           .roughness = factor_of(surface, "roughnessFactor"),
                           .normal_scale = factor_of(json_get(entry, "normalTexture"), "scale"),
                           .occlusion_strength = factor_of(json_get(entry, "occlusionTexture"), "strength"),
                           .double_sided = json_number_or(json_get(entry, "doubleSided"), 0) != 0,
                           .alpha_mode = alpha_mode_of(entry),
                           .alpha_cutoff = json_get(entry, "alphaCutoff") ? factor_of(entry, "alphaCutoff") : 0.5f};
    float glow[3] = {0};
    gltf_numbers(of->file, surface, "baseColorFactor", 4, made.base_colour);
    gltf_numbers(of->file, entry, "emissiveFactor", 3, glow);
    made.colour_image = read_map(of, surface, "baseColorTexture", &made.colour_sampler);
    made.normal_image = read_map(of, entry, "normalTexture", &made.normal_sampler);
    made.metallic_roughness_image = read_map(of, surface, "metallicRoughnessTexture", &made.metallic_roughness_sampler);
    made.emissive_image = read_map(of, entry, "emissiveTexture", &made.emissive_sampler);
    made.occlusion_image = read_map(of, entry, "occlusionTexture", &made.occlusion_sampler);
    /* Without the map that masks them, these factors would make the whole surface glow, or turn it to metal. */
    if (made.emissive_image != NONE || !json_get(entry, "emissiveTexture"))
        made.emissive = v3(glow[0], glow[1], glow[2]);
    if (made.metallic_roughness_image == NONE && json_get(surface, "metallicRoughnessTexture"))
        made.metallic = 0;
    return made;
}

static asset_image read_image(gltf_file *file, const json *entry)
{
    asset_image made = {.name = json_text_or(json_get(entry, "name"), ""),
                        .mime_type = json_text_or(json_get(entry, "mimeType"), "")};
    uint32_t view = gltf_index(file, json_get(entry, "bufferView"), "bufferViews");
    const json *uri = json_get(entry, "uri");
    if (view != NONE)
        made.data = gltf_view(file, view);
    else if (text_starts_with(json_text_or(uri, ""), "data:"))
        made.data = gltf_embedded(file, uri);
    return made;
}

const gltf_mapping *gltf_read_materials(gltf_file *file, scene *into)
{
    into->material_count = gltf_count(file, file->root, "materials");
    into->materials = NEW(file->ctx, asset_material, into->material_count);
    gltf_mapping *mappings = NEW(file->ctx, gltf_mapping, into->material_count);
    for (uint32_t m = 0; m < into->material_count; m++) {
        context_heed_cancel(file->ctx);
        mappings[m] = GLTF_PLAIN_MAPPING;
        into->materials[m] = read_material(&(material_reading){file, m, &mappings[m]});
    }
    into->image_count = gltf_count(file, file->root, "images");
    into->images = NEW(file->ctx, asset_image, into->image_count);
    for (uint32_t i = 0; i < into->image_count; i++) {
        gltf_heed_cancel(file, i);
        into->images[i] = read_image(file, gltf_item(file, "images", i));
    }
    return mappings;
}
