/* Patches: finding each triangle's neighbours, and dividing a patch into connected parts. */
#include "geom/atlas_parts.h"

static bool has_repeated_vertex(const uint32_t *corners, uint32_t triangle)
{
    const uint32_t *own = corners + (size_t)3 * triangle;
    return own[0] == own[1] || own[1] == own[2] || own[2] == own[0];
}

atlas_patch atlas_patch_of(context *ctx, const atlas_input *input)
{
    const uint32_t *corners = input->corners;
    uint32_t corner_count = 3 * input->triangle_count;
    uint32_t *triangles = TEMP(ctx, uint32_t, input->triangle_count), *across = TEMP(ctx, uint32_t, corner_count);
    scratch_mark mark = scratch_begin(ctx);
    /* For each vertex, a list of the edges that leave it and have no partner yet. Links are corners plus one. */
    uint32_t *waiting = TEMP(ctx, uint32_t, input->vertex_count), *later = TEMP(ctx, uint32_t, corner_count);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        triangles[corner / 3] = corner / 3;
        across[corner] = NONE;
        if (has_repeated_vertex(corners, corner / 3))
            continue;
        uint32_t from = corners[corner], *link = &waiting[corners[atlas_next_corner(corner)]];
        while (*link && corners[atlas_next_corner(*link - 1)] != from)
            link = &later[*link - 1];
        if (*link) {
            across[corner] = (*link - 1) / 3;
            across[*link - 1] = corner / 3;
            *link = later[*link - 1];
        } else {
            later[corner] = waiting[from];
            waiting[from] = corner + 1;
        }
    }
    scratch_rewind(ctx, mark);
    return (atlas_patch){input->triangle_count, input->vertex_count, triangles, corners, across};
}

typedef struct divider {
    const atlas_patch *whole;
    const uint32_t *labels;
    uint32_t *sweeps;                    /* for each triangle: the last sweep that reached it */
    uint32_t *order, *places;            /* the last sweep's triangles, and each one's place in it */
    uint32_t *vertex_sweeps, *vertex_of; /* for each vertex: the last sweep that numbered it, and the number */
    uint32_t sweep;
} divider;

/* Goes breadth first over the seed's part, and gives its size. */
static uint32_t sweep_from(divider *work, uint32_t seed)
{
    uint32_t sweep = ++work->sweep, count = 1, label = work->labels[seed];
    work->order[0] = seed;
    work->sweeps[seed] = sweep;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = work->order[i];
        work->places[triangle] = i;
        for (uint32_t side = 0; side < 3; side++) {
            uint32_t other = work->whole->across[3 * triangle + side];
            if (other == NONE || work->sweeps[other] == sweep || work->labels[other] != label)
                continue;
            work->sweeps[other] = sweep;
            work->order[count++] = other;
        }
    }
    return count;
}

static atlas_patch part_from_sweep(context *ctx, divider *work, uint32_t count)
{
    uint32_t *triangles = TEMP(ctx, uint32_t, count), vertex_count = 0;
    uint32_t *corners = TEMP(ctx, uint32_t, (size_t)3 * count), *across = TEMP(ctx, uint32_t, (size_t)3 * count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = work->order[i];
        triangles[i] = work->whole->triangles[triangle];
        for (uint32_t side = 0; side < 3; side++) {
            uint32_t vertex = work->whole->corners[3 * triangle + side];
            uint32_t other = work->whole->across[3 * triangle + side];
            if (work->vertex_sweeps[vertex] != work->sweep || count == 1) {
                work->vertex_sweeps[vertex] = work->sweep;
                work->vertex_of[vertex] = vertex_count++;
            }
            corners[3 * i + side] = work->vertex_of[vertex];
            across[3 * i + side] = other != NONE && work->sweeps[other] == work->sweep ? work->places[other] : NONE;
        }
    }
    return (atlas_patch){count, vertex_count, triangles, corners, across};
}

atlas_patches atlas_patch_divide(context *ctx, const atlas_patch *whole, const uint32_t *labels)
{
    divider work = {.whole = whole, .labels = labels};
    work.sweeps = TEMP(ctx, uint32_t, whole->count);
    work.order = TEMP(ctx, uint32_t, whole->count);
    work.places = TEMP(ctx, uint32_t, whole->count);
    work.vertex_sweeps = TEMP(ctx, uint32_t, whole->vertex_count);
    work.vertex_of = TEMP(ctx, uint32_t, whole->vertex_count);
    uint32_t *ends = TEMP(ctx, uint32_t, whole->count), count = 0;
    for (uint32_t triangle = 0; triangle < whole->count; triangle++)
        if (!work.sweeps[triangle])
            ends[count++] = work.order[sweep_from(&work, triangle) - 1];
    atlas_patch *parts = TEMP(ctx, atlas_patch, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = part_from_sweep(ctx, &work, sweep_from(&work, ends[i]));
    return (atlas_patches){parts, count};
}
