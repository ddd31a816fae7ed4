#include "compile/skin/strays.h"

#include "geom/adjacency.h"

static const float LARGEST_STRAY = 0.01f; /* of the skin's vertices */

/* True if the field joins the two parts there, as it does only near the sockets by which their ways divide. */
static bool may_merge(const shapes *of, uint32_t a, uint32_t b, vec3 point)
{
    while (a != b) {
        uint32_t *later = a > b ? &a : &b, other = a > b ? b : a;
        const part *own = &of->parts.items[*later];
        bool divides = own->parent == other || own->parent == of->parts.items[other].parent;
        if (divides && v3_distance(point, own->socket) > MERGED_REACHES * own->reach)
            return false;
        *later = own->parent;
    }
    return true;
}

/* For each vertex, its patch: the skin that it is joined to by edges that cross no slot. */
static const uint32_t *find_patches(context *ctx, const shapes *of, const mesh *on, const uint32_t *owners)
{
    mesh edges = {on->positions, TEMP_UNSET(ctx, uint32_t, 9 * (size_t)on->triangle_count), on->vertex_count};
    for (uint32_t c = 0; c < 3 * on->triangle_count; c++) {
        uint32_t a = on->corners[c], b = on->corners[corner_after(c)];
        if (may_merge(of, of->all.items[owners[a]].part, of->all.items[owners[b]].part, on->positions[a]))
            mesh_add_triangle(&edges, a, b, b);
    }
    return mesh_parts(ctx, &edges);
}

/* A whole limb may be a patch by itself, if it leaves the body far from its socket. Then it is the largest of its
 * parts, and is large or borders on its parent. */
static bool *find_strays(context *ctx, const shapes *of, const mesh *on, const uint32_t *owners)
{
    const uint32_t *patches = find_patches(ctx, of, on, owners);
    uint32_t *sizes = TEMP(ctx, uint32_t, on->vertex_count), *largest = TEMP(ctx, uint32_t, of->parts.count);
    bool *strays = TEMP(ctx, bool, on->vertex_count), *rooted = TEMP(ctx, bool, on->vertex_count);
    for (uint32_t v = 0; v < on->vertex_count; v++)
        sizes[patches[v]]++;
    for (uint32_t c = 0; c < 3 * on->triangle_count; c++) {
        uint32_t v = on->corners[c], next = on->corners[corner_after(c)], own = of->all.items[owners[v]].part;
        largest[own] = greater_count(largest[own], sizes[patches[v]]);
        rooted[patches[v]] |=
            (patches[next] != patches[v] && of->parts.items[own].parent == of->all.items[owners[next]].part) ||
            (float)sizes[patches[v]] > LARGEST_STRAY * (float)on->vertex_count;
    }
    for (uint32_t v = 0; v < on->vertex_count; v++)
        rooted[patches[v]] &= sizes[patches[v]] == largest[of->all.items[owners[v]].part];
    for (uint32_t v = 0; v < on->vertex_count; v++)
        strays[v] = !rooted[patches[v]];
    return strays;
}

void strays_adopt(context *ctx, const shapes *of, const mesh *on, uint32_t *owners)
{
    scratch_mark mark = scratch_begin(ctx);
    bool *strays = find_strays(ctx, of, on, owners);
    for (bool adopted = true; adopted;) {
        adopted = false;
        context_heed_cancel(ctx);
        for (uint32_t c = 0; c < 3 * on->triangle_count; c++) {
            uint32_t v = on->corners[c], next = on->corners[corner_after(c)];
            if (!strays[v] || strays[next])
                continue;
            owners[v] = owners[next];
            strays[v] = false;
            adopted = true;
        }
    }
    scratch_rewind(ctx, mark);
}
