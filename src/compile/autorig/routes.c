/* Dijkstra's search through the flesh. */
#include "compile/autorig/flesh.h"

typedef struct heap {
    uint32_t *cells, *places; /* a cell's place is NONE while it is not in the heap */
    const float *costs;
    uint32_t count;
} heap;

static void put(const heap *in, uint32_t place_in_heap, uint32_t cell)
{
    in->cells[place_in_heap] = cell;
    in->places[cell] = place_in_heap;
}

static void lift(heap *in, uint32_t cell)
{
    uint32_t at = in->places[cell] == NONE ? in->count++ : in->places[cell];
    for (; at && in->costs[in->cells[(at - 1) / 2]] > in->costs[cell]; at = (at - 1) / 2)
        put(in, at, in->cells[(at - 1) / 2]);
    put(in, at, cell);
}

static uint32_t take_cheapest(heap *in)
{
    uint32_t cheapest = in->cells[0], last = in->cells[--in->count], at = 0;
    for (uint32_t child = 1; child < in->count; at = child, child = 2 * at + 1) {
        child += child + 1 < in->count && in->costs[in->cells[child + 1]] < in->costs[in->cells[child]];
        if (in->costs[in->cells[child]] >= in->costs[last])
            break;
        put(in, at, in->cells[child]);
    }
    put(in, at, last);
    return cheapest;
}

routes routes_open(context *ctx, const flesh *in)
{
    routes made = {TEMP_UNSET(ctx, float, in->count), TEMP_UNSET(ctx, uint32_t, in->count),
                   TEMP(ctx, uint32_t, in->count)};
    for (uint32_t i = 0; i < in->count; i++) {
        made.cost[i] = FAR;
        made.from[i] = NONE;
    }
    return made;
}

void routes_spread(context *ctx, const flesh *in, const float *tolls, routes *ways)
{
    scratch_mark mark = scratch_begin(ctx);
    heap open = {TEMP_UNSET(ctx, uint32_t, in->count), TEMP_UNSET(ctx, uint32_t, in->count), ways->cost};
    for (uint32_t cell = 0; cell < in->count; cell++) {
        open.places[cell] = NONE;
        if (ways->cost[cell] < FAR)
            lift(&open, cell);
    }
    for (uint32_t done = 0; open.count; done++) {
        uint32_t cell = ways->order[done] = take_cheapest(&open);
        for (uint32_t step = 0; step < COUNT_OF(in->steps.offsets); step++) {
            uint32_t next = flesh_neighbour(in, cell, step);
            if (next == NONE)
                continue;
            float cost = ways->cost[cell] + in->steps.lengths[step] * (tolls ? (tolls[cell] + tolls[next]) / 2 : 1);
            if (cost < ways->cost[next]) {
                ways->cost[next] = cost;
                ways->from[next] = cell;
                lift(&open, next);
            }
        }
        context_heed_cancel_at(ctx, done);
    }
    scratch_rewind(ctx, mark);
}
