#include "geom/geodesic.h"

typedef struct visit {
    float distance;
    uint32_t vertex;
} visit;

typedef struct heap {
    visit *items;
    uint32_t count;
} heap;

static void heap_add(heap *to, visit next)
{
    uint32_t at = to->count++;
    for (; at && to->items[(at - 1) / 2].distance > next.distance; at = (at - 1) / 2)
        to->items[at] = to->items[(at - 1) / 2];
    to->items[at] = next;
}

static visit heap_take(heap *from)
{
    visit nearest = from->items[0], last = from->items[--from->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < from->count; at = child, child = 2 * at + 1) {
        child += child + 1 < from->count && from->items[child + 1].distance < from->items[child].distance;
        if (from->items[child].distance >= last.distance)
            break;
        from->items[at] = from->items[child];
    }
    from->items[at] = last;
    return nearest;
}

/* `distances` comes in with FAR for every vertex but the sources. Those further than `limit` may stay FAR. */
static void spread(context *ctx, const mesh *of, const adjacency *around, float *distances, float limit)
{
    scratch_mark mark = scratch_begin(ctx);
    heap open = {TEMP_UNSET(ctx, visit, of->vertex_count + 3 * (size_t)of->triangle_count), 0};
    for (uint32_t v = 0; v < of->vertex_count; v++)
        if (distances[v] < FAR)
            heap_add(&open, (visit){distances[v], v});
    while (open.count) {
        visit at = heap_take(&open);
        if (at.distance > distances[at.vertex])
            continue;
        for (uint32_t i = around->starts[at.vertex]; i < around->starts[at.vertex + 1]; i++) {
            uint32_t next = adjacency_neighbour(around, of, i);
            float distance = at.distance + v3_distance(of->positions[at.vertex], of->positions[next]);
            if (distance < distances[next] && distance < limit) {
                distances[next] = distance;
                heap_add(&open, (visit){distance, next});
            }
        }
    }
    scratch_rewind(ctx, mark);
}

float *geodesic_to_border(context *ctx, const mesh *of, const adjacency *around, const bool *inside, float limit)
{
    float *distances = TEMP(ctx, float, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++)
        distances[v] = FAR;
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        for (uint32_t i = around->starts[v]; inside[v] && i < around->starts[v + 1]; i++) {
            uint32_t next = adjacency_neighbour(around, of, i);
            if (inside[next])
                continue;
            float half = v3_distance(of->positions[v], of->positions[next]) / 2;
            distances[v] = lesser(distances[v], half);
            distances[next] = lesser(distances[next], half);
        }
    }
    spread(ctx, of, around, distances, limit);
    return distances;
}
