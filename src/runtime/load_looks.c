/* Meshes, materials and decoded textures. */
#include "io/image.h"
#include "runtime/loading.h"

#include <string.h>

enum { MOST_TEXELS = 4 * 4096 * 4096, MAPS_A_MATERIAL = 5, NOT_READ = NONE - 1 };

static const float *keep_floats(const loading *work, const void *from, size_t count)
{
    return from ? load_copy(work, from, count * sizeof(float)) : NULL;
}

static sinew_mesh keep_mesh(const loading *work, const asset_mesh *from)
{
    size_t count = from->vertex_count;
    uint16_t *bones = KEEP(work->ctx, work->made, uint16_t, 4 * count);
    float *weights = KEEP(work->ctx, work->made, float, 4 * count);
    for (size_t v = 0; v < count; v++) {
        context_heed_cancel_at(work->ctx, v);
        const float *shares = from->weights[v].shares;
        float whole = shares[0] + shares[1] + shares[2] + shares[3];
        memcpy(bones + 4 * v, from->weights[v].bones, sizeof from->weights[v].bones);
        for (size_t k = 0; k < 4; k++)
            weights[4 * v + k] = whole > 0 ? shares[k] / whole : (float)!k;
    }
    return (sinew_mesh){.name = creature_keep_text(work->ctx, work->made, from->name),
                        .vertex_count = from->vertex_count,
                        .triangle_count = from->triangle_count,
                        .positions = keep_floats(work, from->positions, 3 * count),
                        .normals = keep_floats(work, from->normals, 3 * count),
                        .tangents = keep_floats(work, from->tangents, 4 * count),
                        .uvs = keep_floats(work, from->uvs, 2 * count),
                        .colours = keep_floats(work, from->colours, 4 * count),
                        .bones = bones,
                        .weights = weights,
                        .indices = KEEP_COPY(work, from->indices, 3 * (size_t)from->triangle_count),
                        .material = from->material};
}

typedef struct decoding {
    const loading *work;
    uint32_t *textures; /* for each image, its latest */
    uint32_t *earlier;  /* for each texture, the one before it of the same image, or NOT_READ */
    size_t texels;
    bytes file;
    rgba_image decoded;
} decoding;

static void decode(context *ctx, void *data)
{
    decoding *now = data;
    now->decoded = image_decode(ctx, now->file, now->work->at);
}

/* A picture that cannot be read costs the creature only that texture. */
static bool try_to_decode(decoding *now, uint32_t index)
{
    context *ctx = now->work->ctx;
    sinew_status before = ctx->status;
    now->file = now->work->from->images.items[index].data;
    if (context_try(ctx, decode, now))
        return true;
    if (ctx->status != SINEW_BAD_INPUT)
        fail_again(ctx, ctx->status, &ctx->failure);
    ctx->status = before;
    report(ctx, SINEW_SEVERITY_WARNING, now->work->at, "creature.texture",
           "image %u is left out, as it is not a sound PNG or JPEG inside the file; export it as one", index);
    return false;
}

static const uint8_t *keep_pixels(decoding *now)
{
    const loading *work = now->work;
    size_t texels = (size_t)now->decoded.width * now->decoded.height;
    now->texels += texels;
    if (now->texels > MOST_TEXELS)
        fail(work->ctx, work->at, "limit.texels", "the textures hold over %d texels; make them smaller", MOST_TEXELS);
    return load_copy(work, now->decoded.pixels, 4 * texels);
}

static bool is_sampled_so(const sinew_texture *texture, asset_sampler sampler, bool srgb)
{
    return texture->srgb == srgb && asset_same_sampler(sampler, (asset_sampler){texture->wrap_u, texture->wrap_v,
                                                                                texture->nearest_magnified != 0,
                                                                                texture->nearest_minified != 0});
}

/* An image is decoded once, and has a texture for each way in which it is sampled. */
static uint32_t texture_of(decoding *now, uint32_t index, asset_sampler sampler, bool srgb)
{
    sinew_creature *made = now->work->made;
    if (index == NONE)
        return NONE;
    uint32_t latest = now->textures[index];
    scratch_mark mark = scratch_begin(now->work->ctx);
    if (latest == NONE || (latest == NOT_READ && !try_to_decode(now, index))) {
        scratch_rewind(now->work->ctx, mark);
        return now->textures[index] = NONE;
    }
    for (uint32_t t = latest; t != NOT_READ; t = now->earlier[t])
        if (is_sampled_so(&made->textures[t], sampler, srgb))
            return t;
    sinew_texture one = {.width = now->decoded.width, .height = now->decoded.height};
    if (latest == NOT_READ) {
        one.name = creature_keep_text(now->work->ctx, made, now->work->from->images.items[index].name);
        one.pixels = keep_pixels(now);
        scratch_rewind(now->work->ctx, mark);
    } else {
        one = made->textures[latest];
    }
    one.srgb = srgb;
    one.wrap_u = sampler.wrap_u;
    one.wrap_v = sampler.wrap_v;
    one.nearest_magnified = sampler.nearest_magnified;
    one.nearest_minified = sampler.nearest_minified;
    made->textures[made->texture_count] = one;
    now->earlier[made->texture_count] = latest;
    return now->textures[index] = made->texture_count++;
}

static sinew_material keep_material(decoding *now, const asset_material *from)
{
    context_heed_cancel(now->work->ctx);
    sinew_material made = {.name = creature_keep_text(now->work->ctx, now->work->made, from->name),
                           .roughness = from->roughness,
                           .metallic = from->metallic,
                           .normal_scale = from->normal_scale,
                           .occlusion_strength = from->occlusion_strength,
                           .double_sided = from->double_sided,
                           .alpha_mode = from->alpha_mode,
                           .alpha_cutoff = from->alpha_cutoff};
    memcpy(made.colour, from->base_colour, sizeof made.colour);
    v3_store(made.emissive, from->emissive);
    made.colour_texture = texture_of(now, from->colour_image, from->colour_sampler, true);
    made.normal_texture = texture_of(now, from->normal_image, from->normal_sampler, false);
    made.roughness_texture = texture_of(now, from->metallic_roughness_image, from->metallic_roughness_sampler, false);
    made.occlusion_texture = texture_of(now, from->occlusion_image, from->occlusion_sampler, false);
    made.emissive_texture = texture_of(now, from->emissive_image, from->emissive_sampler, true);
    /* Without the map that masks them, these factors would make the whole surface glow, or turn it to metal. */
    if (from->emissive_image != NONE && made.emissive_texture == NONE)
        memset(made.emissive, 0, sizeof made.emissive);
    if (from->metallic_roughness_image != NONE && made.roughness_texture == NONE)
        made.metallic = 0;
    return made;
}

void load_looks(const loading *work)
{
    const asset *from = work->from;
    sinew_creature *made = work->made;
    made->meshes = KEEP(work->ctx, made, sinew_mesh, from->meshes.count);
    for (uint32_t m = 0; m < from->meshes.count; m++)
        made->meshes[made->mesh_count++] = keep_mesh(work, &from->meshes.items[m]);
    decoding now = {work, NEW(work->ctx, uint32_t, from->images.count)};
    size_t most_textures = (size_t)MAPS_A_MATERIAL * from->materials.count;
    now.earlier = NEW(work->ctx, uint32_t, most_textures);
    for (uint32_t i = 0; i < from->images.count; i++)
        now.textures[i] = NOT_READ;
    made->textures = KEEP(work->ctx, made, sinew_texture, most_textures);
    made->materials = KEEP(work->ctx, made, sinew_material, from->materials.count);
    for (uint32_t m = 0; m < from->materials.count; m++)
        made->materials[made->material_count++] = keep_material(&now, &from->materials.items[m]);
}
