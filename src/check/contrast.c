/* Whether the skin stands out from a level's walls. Colours are compared in Oklab (Ottosson, 2020), where equal
 * distances look about equally different, and gloss counts a little as a fourth axis. */
#include "check/shape.h"

#include "base/sort.h"
#include "io/image.h"

enum { SKIN_PATCHES = 256, WALL_GRID = 16 };

/* The whole range of roughness counts for a quarter of the range from black to white. */
#define GLOSS_WEIGHT 0.25f

typedef struct patch {
    vec3 colour, lab;
    float roughness;
} patch;

typedef LIST(patch) patch_list;

static patch patch_of(vec3 colour, float roughness)
{
    vec3 cones = v3(power(v3_dot(colour, v3(0.41222147f, 0.53633254f, 0.05144599f)), 1.0f / 3),
                    power(v3_dot(colour, v3(0.21190350f, 0.68069955f, 0.10739696f)), 1.0f / 3),
                    power(v3_dot(colour, v3(0.08830246f, 0.28171884f, 0.62997870f)), 1.0f / 3));
    vec3 lab = v3(v3_dot(cones, v3(0.21045426f, 0.79361779f, -0.00407205f)),
                  v3_dot(cones, v3(1.97799850f, -2.42859221f, 0.45059371f)),
                  v3_dot(cones, v3(0.02590404f, 0.78277177f, -0.80867577f)));
    return (patch){colour, lab, roughness};
}

static float linear_from(uint8_t encoded)
{
    float value = (float)encoded / 255;
    return value <= 0.04045f ? value / 12.92f : power((value + 0.055f) / 1.055f, 2.4f);
}

static const uint8_t *texel_at(const rgba_image *in, vec2 uv)
{
    size_t column = lesser_count((uint32_t)(fraction(uv.x) * (float)in->width), in->width - 1);
    size_t row = lesser_count((uint32_t)(fraction(uv.y) * (float)in->height), in->height - 1);
    return in->pixels + 4 * (row * in->width + column);
}

static vec3 colour_at(const rgba_image *in, vec2 uv)
{
    const uint8_t *texel = texel_at(in, uv);
    return v3(linear_from(texel[0]), linear_from(texel[1]), linear_from(texel[2]));
}

/* From a few metres off a wall's fine grain blurs, so each cell of a coarse grid gives one mean colour. */
static void add_picture(context *ctx, const expected_walls *walls, patch_list *to)
{
    enum { TAPS = 4, SIDE = WALL_GRID * TAPS };
    scratch_mark mark = scratch_begin(ctx);
    rgba_image picture = image_decode(ctx, walls->picture, walls->at);
    vec3 sums[WALL_GRID * WALL_GRID] = {0};
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            vec3 *sum = &sums[row / TAPS * WALL_GRID + column / TAPS];
            vec2 uv = {((float)column + 0.5f) / SIDE, ((float)row + 0.5f) / SIDE};
            *sum = v3_step(*sum, colour_at(&picture, uv), 1.0f / (TAPS * TAPS));
        }
    }
    scratch_rewind(ctx, mark);
    for (uint32_t i = 0; i < COUNT_OF(sums); i++)
        *PUSH(ctx, *to) = patch_of(sums[i], walls->roughness);
}

/* Decodes each image once. NULL for NONE. */
static const rgba_image *image_of(context *ctx, const asset *in, rgba_image *decoded, uint32_t index)
{
    if (index == NONE || !in->images.items[index].data.size)
        return NULL;
    rgba_image *one = &decoded[index];
    if (!one->pixels) {
        scratch_mark mark = scratch_begin(ctx);
        *one = image_decode(ctx, in->images.items[index].data, NOWHERE);
        one->pixels = CLONE(ctx, uint8_t, one->pixels, (size_t)4 * one->width * one->height);
        scratch_rewind(ctx, mark);
    }
    return one;
}

static patch skin_patch(context *ctx, const asset *in, rgba_image *decoded, const asset_mesh *of, size_t vertex)
{
    vec3 colour = v3(1, 1, 1);
    if (of->colours)
        colour = v3(of->colours[4 * vertex], of->colours[4 * vertex + 1], of->colours[4 * vertex + 2]);
    if (of->material == NONE)
        return patch_of(colour, 1);
    const asset_material *material = &in->materials.items[of->material];
    const rgba_image *colours = of->uvs ? image_of(ctx, in, decoded, material->colour_image) : NULL;
    const rgba_image *finish = of->uvs ? image_of(ctx, in, decoded, material->metallic_roughness_image) : NULL;
    colour = v3_mul(colour, v3(material->base_colour[0], material->base_colour[1], material->base_colour[2]));
    return patch_of(colours ? v3_mul(colour, colour_at(colours, of->uvs[vertex])) : colour,
                    material->roughness * (finish ? (float)texel_at(finish, of->uvs[vertex])[1] / 255 : 1));
}

static float triangle_area(const asset_mesh *of, uint32_t first)
{
    vec3 corner = of->positions[of->indices[first]];
    return v3_length(v3_cross(v3_sub(of->positions[of->indices[first + 1]], corner),
                              v3_sub(of->positions[of->indices[first + 2]], corner)));
}

/* Takes a patch each time another `step` of area has been passed, and gives the whole area. */
static double walk_skin(context *ctx, const subject *of, double step, patch_list *to)
{
    const asset *from = of->asset;
    rgba_image *decoded = TEMP(ctx, rgba_image, from->images.count);
    double passed = 0;
    for (const asset_mesh *each = from->meshes.items; each < LIST_END(from->meshes); each++) {
        for (uint32_t i = 0, end = subject_layer_of(of, each) == LAYER_SKIN ? 3 * each->triangle_count : 0; i < end;
             i += 3) {
            context_heed_cancel_at(ctx, i);
            passed += triangle_area(each, i);
            while (to && to->count < SKIN_PATCHES && passed >= step * to->count)
                *PUSH(ctx, *to) = skin_patch(ctx, from, decoded, each, each->indices[i]);
        }
    }
    return passed;
}

/* The wall at the given rank of likeness to this patch of skin, the most alike being 0. */
static contrast against_walls(context *ctx, const patch *skin, const patch_list *walls, uint32_t rank)
{
    scratch_mark mark = scratch_begin(ctx);
    float *differences = TEMP(ctx, float, walls->count);
    for (uint32_t w = 0; w < walls->count; w++)
        differences[w] = 100 * sqrtf(square(v3_distance(skin->lab, walls->items[w].lab)) +
                                     square(GLOSS_WEIGHT * (skin->roughness - walls->items[w].roughness)));
    uint32_t chosen = sort_order(ctx, differences, walls->count)[rank];
    contrast found = {differences[chosen], skin->colour, walls->items[chosen].colour};
    scratch_rewind(ctx, mark);
    return found;
}

contrast contrast_measure(context *ctx, const study *of)
{
    const expected_walls *walls = &of->expected->walls;
    patch_list skin = {0};
    patch_list listed = {0};
    patch_list pictured = {0};
    walk_skin(ctx, &of->subject, walk_skin(ctx, &of->subject, 0, NULL) / SKIN_PATCHES, &skin);
    for (uint32_t i = 0; i < walls->colour_count; i++)
        *PUSH(ctx, listed) = patch_of(walls->colours[i], walls->roughness);
    if (walls->picture.size)
        add_picture(ctx, walls, &pictured);

    /* Every listed colour counts, but of a picture only colours that cover a quarter of it. */
    contrast *each = TEMP(ctx, contrast, skin.count);
    float *differences = TEMP(ctx, float, skin.count);
    for (uint32_t s = 0; s < skin.count; s++) {
        contrast none = {.difference = FAR};
        contrast by_list = listed.count ? against_walls(ctx, &skin.items[s], &listed, 0) : none;
        contrast by_picture = pictured.count ? against_walls(ctx, &skin.items[s], &pictured, pictured.count / 4) : none;
        each[s] = by_list.difference < by_picture.difference ? by_list : by_picture;
        differences[s] = each[s].difference;
    }
    return each[sort_order(ctx, differences, skin.count)[skin.count / 2]];
}
