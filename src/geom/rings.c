#include "geom/rings.h"

#include "geom/adjacency.h"

#include <string.h>

/* `followers` is room for a number for each vertex, and one more. Gives the ring's length. */
static uint32_t order_ring(const mesh *from, const adjacency *around, uint32_t v, uint32_t *followers, uint32_t *ring)
{
    const uint32_t first = around->starts[v], end = around->starts[v + 1], outside = from->vertex_count;
    uint32_t unpaired = 0, at = outside;
    for (uint32_t i = first; i < end; i++) {
        at = from->corners[corner_after(around->corners[i])];
        followers[at] = from->corners[corner_before(around->corners[i])];
        unpaired ^= at ^ followers[at];
    }
    /* Every neighbour starts one triangle and ends another, but for the two ends of an open fan. */
    for (uint32_t i = first; unpaired && i < end; i++) {
        uint32_t start = adjacency_neighbour(around, from, i);
        bool is_followed = false;
        for (uint32_t k = first; k < end; k++)
            is_followed |= followers[adjacency_neighbour(around, from, k)] == start;
        at = is_followed ? at : start;
    }
    uint32_t count = end - first;
    for (uint32_t i = 0; i < count; i++, at = followers[at])
        ring[i] = at;
    if (unpaired) {
        ring[count++] = at;
        ring[count++] = outside;
    }
    return count;
}

rings rings_of_mesh(context *ctx, const mesh *from)
{
    uint32_t vertices = from->vertex_count, room = 0;
    rings made = {NULL, TEMP(ctx, uint32_t, vertices), TEMP(ctx, uint32_t, vertices), vertices};
    for (uint32_t c = 0; c < 3 * from->triangle_count; c++)
        made.counts[from->corners[c]]++;
    for (uint32_t v = 0; v < vertices; v++) {
        made.starts[v] = room;
        room += (made.counts[v] + 2 + RING_ROW - 1) / RING_ROW * RING_ROW;
    }
    made.pool = memset(TEMP_UNSET(ctx, uint32_t, room), 0xff, room * sizeof *made.pool);
    scratch_mark mark = scratch_begin(ctx);
    adjacency around = adjacency_build(ctx, from);
    uint32_t *followers = TEMP(ctx, uint32_t, vertices + 1);
    for (uint32_t v = 0; v < vertices; v++) {
        context_heed_cancel_at(ctx, v);
        made.counts[v] = order_ring(from, &around, v, followers, ring_of(&made, v));
    }
    scratch_rewind(ctx, mark);
    return made;
}

void rings_to_triangles(const rings *from, mesh *to)
{
    to->triangle_count = 0;
    for (uint32_t v = 0; v < from->outside; v++) {
        const uint32_t *ring = ring_of(from, v);
        for (uint32_t i = 0; i < from->counts[v]; i++) {
            uint32_t next = ring[i], last = ring[i + 1 < from->counts[v] ? i + 1 : 0];
            if (v < lesser_count(next, last) && greater_count(next, last) < from->outside)
                mesh_add_triangle(to, v, next, last);
        }
    }
}
