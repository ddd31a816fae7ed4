/* Meshes, materials and decoded textures. */
#include "codec/image.h"
#include "runtime/loading.h"

#include <string.h>

enum { MOST_VERTICES = 4000000, MOST_MESHES = 4096, MOST_TEXELS = 4 * 4096 * 4096, NOT_READ = NONE - 1 };
enum { MAPS_A_MATERIAL = 5 };

static const void *keep_numbers(const loading *work, const void *from, size_t count)
{
    uint32_t *kept = from ? KEEP(work->ctx, work->made, uint32_t, count) : NULL;
    enum { NUMBERS_AT_ONCE = 1 << 16 };
    for (size_t done = 0; from && done < count; done += NUMBERS_AT_ONCE) {
        context_heed_cancel(work->ctx);
        memcpy(kept + done, (const uint32_t *)from + done,
               4 * (count - done < NUMBERS_AT_ONCE ? count - done : NUMBERS_AT_ONCE));
    }
    return kept;
}

static void keep_weights(const loading *work, uint32_t node, const scene_primitive *from, sinew_mesh *to)
{
    uint32_t skin = from->joints ? work->from->nodes[node].skin : NONE;
    uint16_t *bones = KEEP(work->ctx, work->made, uint16_t, 4 * (size_t)from->vertex_count);
    float *weights = KEEP(work->ctx, work->made, float, 4 * (size_t)from->vertex_count);
    for (size_t first = 0; first < 4 * (size_t)from->vertex_count; first += 4) {
        context_heed_cancel_at(work->ctx, first);
        float whole = 0;
        for (size_t i = first; i < first + 4; i++) {
            bones[i] = (uint16_t)(skin == NONE ? work->carried_bones[node] : work->skin_bones[skin][from->joints[i]]);
            weights[i] = skin == NONE ? 0 : clamp(from->weights[i], 0, 1e6f);
            whole += weights[i];
        }
        for (size_t i = first; i < first + 4; i++)
            weights[i] = whole > 0 ? weights[i] / whole : (float)(i == first);
    }
    to->bones = bones;
    to->weights = weights;
}

static sinew_mesh keep_mesh(const loading *work, uint32_t node, const scene_primitive *from)
{
    size_t count = from->vertex_count;
    sinew_mesh made = {.vertex_count = from->vertex_count, .triangle_count = from->index_count / 3};
    made.name = creature_keep_text(work->ctx, work->made, work->from->nodes[node].name);
    made.positions = keep_numbers(work, from->positions, 3 * count);
    made.normals = keep_numbers(work, from->normals, 3 * count);
    made.tangents = keep_numbers(work, from->tangents, 4 * count);
    made.uvs = keep_numbers(work, from->uvs, 2 * count);
    made.colours = keep_numbers(work, from->colours, 4 * count);
    made.indices = keep_numbers(work, from->indices, from->index_count);
    made.material = from->material;
    keep_weights(work, node, from, &made);
    return made;
}

static void load_meshes(const loading *work)
{
    const scene *from = work->from;
    LIST(sinew_mesh) meshes = {0};
    uint64_t vertices = 0;
    for (uint32_t n = 0; n < from->node_count; n++) {
        const scene_mesh *shown = from->nodes[n].mesh == NONE ? NULL : &from->meshes[from->nodes[n].mesh];
        for (uint32_t p = 0; shown && p < shown->primitive_count; p++) {
            vertices += greater_count(shown->primitives[p].vertex_count, shown->primitives[p].index_count / 6);
            if (vertices > MOST_VERTICES || meshes.count == MOST_MESHES)
                fail(work->ctx, work->at, "limit.vertices", "the file shows over %d vertices or %d meshes; simplify it",
                     MOST_VERTICES, MOST_MESHES);
            sinew_mesh one = keep_mesh(work, n, &shown->primitives[p]);
            *PUSH(work->ctx, meshes) = one;
        }
    }
    work->made->meshes = KEEP(work->ctx, work->made, sinew_mesh, meshes.count);
    for (uint32_t m = 0; m < meshes.count; m++)
        work->made->meshes[work->made->mesh_count++] = meshes.items[m];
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
    now->file = now->work->from->images[index].data;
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
    return keep_numbers(work, now->decoded.pixels, texels);
}

static bool is_sampled_so(const sinew_texture *texture, scene_sampler sampler, bool srgb)
{
    return texture->srgb == srgb && scene_same_sampler(sampler, (scene_sampler){texture->wrap_u, texture->wrap_v,
                                                                                texture->nearest_magnified != 0,
                                                                                texture->nearest_minified != 0});
}

/* An image is decoded once, and has a texture for each way in which it is sampled. */
static uint32_t texture_of(decoding *now, uint32_t index, scene_sampler sampler, bool srgb)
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
        one.name = creature_keep_text(now->work->ctx, made, now->work->from->images[index].name);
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

static sinew_material keep_material(decoding *now, const scene_material *from)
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
    const scene *from = work->from;
    sinew_creature *made = work->made;
    load_meshes(work);
    decoding now = {work, NEW(work->ctx, uint32_t, from->image_count)};
    size_t most_textures = (size_t)MAPS_A_MATERIAL * from->material_count;
    now.earlier = NEW(work->ctx, uint32_t, most_textures);
    for (uint32_t i = 0; i < from->image_count; i++)
        now.textures[i] = NOT_READ;
    made->textures = KEEP(work->ctx, made, sinew_texture, most_textures);
    made->materials = KEEP(work->ctx, made, sinew_material, from->material_count);
    for (uint32_t m = 0; m < from->material_count; m++)
        made->materials[made->material_count++] = keep_material(&now, &from->materials[m]);
}
