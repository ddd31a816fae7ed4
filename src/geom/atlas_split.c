/* Chooses where to cut a patch that does not lie flat, and keeps the cut short: each vertex on it is stored twice. */
#include "geom/atlas_parts.h"

enum { POWER_STEPS = 12, MOST_STRAIGHTENING_PASSES = 6 };
static const float SCRAP_SHARE = 0.06f; /* of a patch's triangles; a smaller part joins its neighbour */

/* A plane that parts triangles by their centres or by their normals. */
typedef struct divide {
    bool by_normal;
    vec3 mean, axis;
} divide;

static vec3 trait_of(const atlas_face *face, bool by_normal)
{
    return by_normal ? face->smooth_normal : face->centre;
}

/* The direction, square to `beside` (a unit vector or zero), in which a covariance is widest. */
static vec3 widest_axis(const affine *spread, vec3 beside)
{
    vec3 axis = v3_unit(v3(0.61f, 0.53f, 0.59f));
    for (uint32_t step = 0; step < POWER_STEPS; step++)
        axis = v3_unit_or(v3_across(affine_direction(spread, axis), beside), axis);
    return axis;
}

/* The two planes through the mean that are square to a trait's two widest directions. */
static void principal_divides(const atlas_face *faces, const atlas_patch *patch, bool by_normal, divide out[2])
{
    vec3 first = trait_of(&faces[patch->triangles[0]], by_normal);
    affine spread = {0};
    float area = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const atlas_face *face = &faces[patch->triangles[i]];
        vec3 offset = v3_sub(trait_of(face, by_normal), first), weighted = v3_scale(offset, face->area);
        spread.x = v3_step(spread.x, weighted, offset.x);
        spread.y = v3_step(spread.y, weighted, offset.y);
        spread.z = v3_step(spread.z, weighted, offset.z);
        spread.origin = v3_add(spread.origin, weighted);
        area += face->area;
    }
    vec3 mean = v3_scale(spread.origin, 1 / area);
    spread.x = v3_step(spread.x, spread.origin, -mean.x);
    spread.y = v3_step(spread.y, spread.origin, -mean.y);
    spread.z = v3_step(spread.z, spread.origin, -mean.z);
    out[0] = (divide){by_normal, v3_add(first, mean), widest_axis(&spread, v3(0, 0, 0))};
    out[1] = (divide){by_normal, out[0].mean, widest_axis(&spread, out[0].axis)};
}

/* Labels each triangle 0 or 1, and gives how much flatter the halves are than the whole for the cut's length. */
static float label_sides(const atlas_face *faces, const atlas_patch *patch, const divide *by, uint32_t *labels)
{
    vec3 whole = {0}, half = {0};
    for (uint32_t i = 0; i < patch->count; i++) {
        const atlas_face *face = &faces[patch->triangles[i]];
        labels[i] = v3_dot(v3_sub(trait_of(face, by->by_normal), by->mean), by->axis) > 0;
        whole = v3_step(whole, face->normal, face->area);
        half = v3_step(half, face->normal, face->area * (float)labels[i]);
    }
    float cut = 1e-6f;
    for (uint32_t i = 0; i < patch->count; i++)
        for (uint32_t side = 0; side < 3; side++) {
            uint32_t other = patch->across[3 * i + side];
            if (other != NONE && labels[other] > labels[i])
                cut += faces[patch->triangles[i]].sides[side];
        }
    return (v3_length(half) + v3_distance(whole, half) - v3_length(whole)) / cut;
}

static uint32_t *best_labels(context *ctx, const atlas_face *faces, const atlas_patch *patch, bool by_length)
{
    divide choices[4];
    principal_divides(faces, patch, false, choices);
    if (!by_length)
        principal_divides(faces, patch, true, choices + 2);
    uint32_t *best = TEMP(ctx, uint32_t, patch->count), *trial = TEMP(ctx, uint32_t, patch->count);
    float best_gain = label_sides(faces, patch, &choices[0], best);
    for (uint32_t i = 1; !by_length && i < COUNT_OF(choices); i++) {
        float gain = label_sides(faces, patch, &choices[i], trial);
        if (gain > best_gain) {
            uint32_t *beaten = best;
            best = trial;
            trial = beaten;
            best_gain = gain;
        }
    }
    return best;
}

/* Moves each triangle that juts into the other side over to it. */
static void straighten(const atlas_face *faces, const atlas_patch *patch, uint32_t *labels)
{
    bool moved = true;
    for (uint32_t pass = 0; moved && pass < MOST_STRAIGHTENING_PASSES; pass++) {
        moved = false;
        for (uint32_t i = 0; i < patch->count; i++) {
            const float *sides = faces[patch->triangles[i]].sides;
            float pull = 0;
            for (uint32_t side = 0; side < 3; side++) {
                uint32_t other = patch->across[3 * i + side];
                if (other != NONE)
                    pull += labels[other] == labels[i] ? -sides[side] : sides[side];
            }
            if (pull > 0) {
                labels[i] ^= 1;
                moved = true;
            }
        }
    }
}

/* Gives the small connected parts of one side to the other. */
static void absorb_scraps(context *ctx, const atlas_patch *patch, uint32_t *labels, uint32_t label)
{
    bool *seen = TEMP(ctx, bool, patch->count);
    uint32_t *part = TEMP(ctx, uint32_t, patch->count);
    for (uint32_t seed = 0; seed < patch->count; seed++) {
        if (seen[seed] || labels[seed] != label)
            continue;
        uint32_t count = 1;
        part[0] = seed;
        seen[seed] = true;
        for (uint32_t corner = 0; corner < 3 * count; corner++) {
            uint32_t other = patch->across[3 * part[corner / 3] + corner % 3];
            if (other != NONE && !seen[other] && labels[other] == label) {
                seen[other] = true;
                part[count++] = other;
            }
        }
        if ((float)count < SCRAP_SHARE * (float)patch->count)
            for (uint32_t i = 0; i < count; i++)
                labels[part[i]] = !label;
    }
}

static bool is_lopsided(const atlas_patch *patch, const uint32_t *labels)
{
    uint32_t ones = 0;
    for (uint32_t i = 0; i < patch->count; i++)
        ones += labels[i];
    return (float)lesser_count(ones, patch->count - ones) < SCRAP_SHARE * (float)patch->count;
}

atlas_patches atlas_split(context *ctx, const atlas_face *faces, const atlas_patch *patch, bool by_length)
{
    uint32_t *labels = best_labels(ctx, faces, patch, by_length);
    straighten(faces, patch, labels);
    absorb_scraps(ctx, patch, labels, 0);
    absorb_scraps(ctx, patch, labels, 1);
    /* Triangles are numbered in a sweep, so this always makes two fair halves, and the splitting always ends. */
    if (is_lopsided(patch, labels))
        for (uint32_t i = 0; i < patch->count; i++)
            labels[i] = i < patch->count / 2;
    return atlas_patch_divide(ctx, patch, labels);
}
