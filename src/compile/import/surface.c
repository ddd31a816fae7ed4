/* A model's parts as one surface, and where it stands. */
#include "compile/import/parts.h"

#include <string.h>

static const float WELD_CELL = 2e-6f; /* of its size: a seam's two sides differ by rounding at most */

typedef struct weld_key {
    int32_t cell[3];
    uint16_t nodes[4], thousandths[4];
} weld_key;

typedef struct welder {
    own_mesh *into;
    vec3 corner;
    float per_cell;
    weld_key *keys;
    uint32_t *slots, mask; /* a vertex plus one */
} welder;

/* A seam whose sides are weighted differently stays open, as it will in a game. */
static uint32_t weld(welder *with, vec3 point, weights held)
{
    weld_key key = {0};
    uint64_t hash = 0;
    for (uint32_t k = 0; k < 4; k++) {
        key.nodes[k] = held.bones[k];
        key.thousandths[k] = (uint16_t)(held.shares[k] * 1000 + 0.5f);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        key.cell[axis] = (int32_t)(v3_at(v3_sub(point, with->corner), axis) * with->per_cell + 0.5f);
        hash = (hash ^ (uint64_t)key.cell[axis]) * 0x9e3779b97f4a7c15U;
    }
    uint32_t slot = (uint32_t)((hash + key.nodes[0] + key.thousandths[0]) * 0x9e3779b97f4a7c15U >> 40) & with->mask;
    for (; with->slots[slot]; slot = (slot + 1) & with->mask)
        if (!memcmp(&with->keys[with->slots[slot] - 1], &key, sizeof key))
            return with->slots[slot] - 1;
    uint32_t added = mesh_add_vertex(&with->into->surface, point);
    with->keys[added] = key;
    with->into->on_nodes[added] = held;
    with->slots[slot] = added + 1;
    return added;
}

static void weld_part(context *ctx, welder *with, const model_part *shown, const vec3 *points)
{
    own_mesh *to = with->into;
    const scene_primitive *from = shown->primitive;
    uint32_t *welded = to->welded[shown - to->model.parts.items] = NEW(ctx, uint32_t, from->vertex_count);
    for (uint32_t v = 0; v < from->vertex_count; v++) {
        context_heed_cancel_at(ctx, v);
        const weights held = to->keeps_rig ? model_weights(shown, v) : (weights){0};
        if (to->keeps_rig && held.shares[0] == 0)
            fail(ctx, (place){to->model.scene->path, 0, 0}, "mesh.weights",
                 "too many vertices of \"%s\" have no weights to repair them; paint them, or pass --rerig",
                 to->model.names[shown->node]);
        welded[v] = weld(with, points[v], held);
    }
    for (const uint32_t *corner = from->indices; corner < from->indices + from->index_count; corner += 3) {
        uint32_t a = welded[corner[0]], b = welded[corner[1]], c = welded[corner[2]];
        if (a != b && b != c && c != a)
            mesh_add_triangle(&to->surface, a, b, c);
    }
}

static void weld_parts(context *ctx, own_mesh *of)
{
    const place whole = {of->model.scene->path, 0, 0};
    vec3 **points = TEMP(ctx, vec3 *, of->model.parts.count);
    size_t vertices = 0, corners = 0;
    bounds box = NO_BOUNDS;
    for (uint32_t p = 0; p < of->model.parts.count; p++) {
        const model_part *shown = &of->model.parts.items[p];
        if (of->keeps_rig && !shown->skin)
            continue;
        points[p] = TEMP(ctx, vec3, shown->primitive->vertex_count);
        for (uint32_t v = 0; v < shown->primitive->vertex_count; v++) {
            points[p][v] = model_point(shown, of->model.worlds, v);
            if (!(v3_length(points[p][v]) < 1e12f))
                fail(ctx, whole, "mesh.size",
                     "a vertex of \"%s\" lies too far out; remove it, or apply the model's scale",
                     of->model.names[shown->node]);
            box = bounds_with(box, points[p][v]);
        }
        vertices += shown->primitive->vertex_count;
        corners += shown->primitive->index_count;
    }
    if (!(v3_most(bounds_size(box)) > 1e-9f))
        fail(ctx, whole, "mesh.size", "the model has no size; check the scale of its nodes");
    of->surface = (mesh){NEW(ctx, vec3, vertices), NEW(ctx, uint32_t, corners)};
    of->on_nodes = NEW(ctx, weights, vertices);
    welder with = {of, box.low, 1 / (WELD_CELL * v3_most(bounds_size(box))), TEMP(ctx, weld_key, vertices), .mask = 1};
    while (with.mask < 2 * vertices)
        with.mask = 2 * with.mask + 1;
    with.slots = TEMP(ctx, uint32_t, with.mask + 1);
    for (uint32_t p = 0; p < of->model.parts.count; p++)
        if (points[p])
            weld_part(ctx, &with, &of->model.parts.items[p], points[p]);
    if (!of->surface.triangle_count)
        fail(ctx, whole, "mesh.empty", "none of the model's triangles has any area; export it again");
}

own_mesh *import_open(context *ctx, bytes file, const char *path, const mesh_spec *written)
{
    own_mesh *made = NEW(ctx, own_mesh, 1);
    made->model = model_read(ctx, file, path);
    made->keeps_rig = made->model.is_rigged && written->rig == RIG_KEEP;
    made->welded = NEW(ctx, uint32_t *, made->model.parts.count);
    scratch_mark mark = scratch_begin(ctx);
    weld_parts(ctx, made);
    scratch_rewind(ctx, mark);
    return made;
}

/* Its maker's origin is kept where it lies under the model, since its own clips turn about that. */
affine placement_of(const mesh *surface, quat turn, float scale, vec3 shift)
{
    affine made = transform_matrix(&(transform){{0, 0, 0}, turn, {scale, scale, scale}});
    bounds box = NO_BOUNDS;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        box = bounds_with(box, affine_point(&made, surface->positions[v]));
    bool is_under = box.low.x < 0 && box.high.x > 0 && box.low.z < 0 && box.high.z > 0;
    made.origin = v3_level(v3_step(shift, bounds_middle(box), is_under ? 0 : -1));
    made.origin.y = -box.low.y;
    return made;
}
