/* How much of the first colour texture the skinned triangles use. */
#include "check/shape.h"

enum { ATLAS_SIDE = 512, LEAST_SIDE = 16 };
enum { TRIANGLES_A_HEED = 256 }; /* each may cover the whole atlas */

/* The texels whose centres lie from `low` to `high`, as the first and one past the last. */
static void texel_span(float low, float high, uint32_t span[2])
{
    span[0] = ATLAS_SIDE - (uint32_t)(ATLAS_SIDE - clamp(low, 0, ATLAS_SIDE));
    span[1] = (uint32_t)clamp(high + 1, 0, ATLAS_SIDE);
}

static void cover_texels(const vec2 corners[3], uint8_t *used)
{
    uint32_t highest = corners[1].y < corners[0].y, rows[2];
    highest = corners[2].y < corners[highest].y ? 2 : highest;
    uint32_t lower = corners[(highest + 2) % 3].y > corners[(highest + 1) % 3].y;
    vec2 top = corners[highest], middle = corners[(highest + 2 - lower) % 3],
         bottom = corners[(highest + 1 + lower) % 3];
    float whole = (bottom.x - top.x) / greater(bottom.y - top.y, 1e-9f);
    const float slopes[] = {(middle.x - top.x) / greater(middle.y - top.y, 1e-9f),
                            (bottom.x - middle.x) / greater(bottom.y - middle.y, 1e-9f)};
    texel_span(top.y, bottom.y, rows);
    for (uint32_t row = rows[0]; row < rows[1]; row++) {
        float y = (float)row, one = top.x + whole * (y - top.y),
              other = middle.x + slopes[y > middle.y] * (y - middle.y);
        uint32_t columns[2];
        texel_span(lesser(one, other), greater(one, other), columns);
        memset(used + (size_t)row * ATLAS_SIDE + columns[0], 1, greater_count(columns[0], columns[1]) - columns[0]);
    }
}

static void cover_mesh(context *ctx, const asset_mesh *of, uint8_t *used)
{
    for (uint32_t i = 0; i < 3 * of->triangle_count; i += 3) {
        if (i % (3 * TRIANGLES_A_HEED) == 0)
            context_heed_cancel(ctx);
        vec2 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            vec2 uv = of->uvs[of->indices[i + k]];
            corners[k] = (vec2){clamp(uv.x, -64, 64) * ATLAS_SIDE - 0.5f, clamp(uv.y, -64, 64) * ATLAS_SIDE - 0.5f};
        }
        cover_texels(corners, used);
    }
}

static float percent_used(const uint8_t *used)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < ATLAS_SIDE * ATLAS_SIDE; i++)
        count += used[i];
    return 100 * (float)count / (ATLAS_SIDE * ATLAS_SIDE);
}

static void widen_by_one(uint8_t *used)
{
    for (uint32_t stride = 1; stride <= ATLAS_SIDE; stride *= ATLAS_SIDE) {
        for (uint32_t i = 0; i + stride < ATLAS_SIDE * ATLAS_SIDE; i++)
            used[i] |= used[i + stride];
        for (uint32_t i = ATLAS_SIDE * ATLAS_SIDE; i-- > stride;)
            used[i] |= used[i - stride];
    }
}

void coverage_measure(context *ctx, const subject *of, shape_measures *into)
{
    const asset *from = of->asset;
    uint8_t *used = TEMP(ctx, uint8_t, (size_t)ATLAS_SIDE * ATLAS_SIDE);
    uint32_t atlas = NONE;
    for (const asset_mesh *each = from->meshes.items; each < LIST_END(from->meshes); each++) {
        uint32_t picture = each->material == NONE ? NONE : from->materials.items[each->material].colour_image;
        if (!each->skinned || picture == NONE || !each->uvs || (atlas != NONE && picture != atlas))
            continue;
        atlas = picture;
        cover_mesh(ctx, each, used);
    }
    into->atlas_percent = atlas == NONE ? -1 : percent_used(used);
    for (uint32_t i = 0; into->texture_side >= LEAST_SIDE && i < (ATLAS_SIDE - 1) / into->texture_side; i++)
        widen_by_one(used);
    into->filtered_percent = into->texture_side < ATLAS_SIDE ? percent_used(used) : into->atlas_percent;
}
