#include "runtime/graph.h"

#include <string.h>

enum { UNREACHED = 255 };

static bool is_edge(const creature_clip *clip)
{
    return graph_leads_away(clip) && clip->begins != NONE;
}

/* Searches outward from the goal, one hop at a time. Gives NONE if there is no way. */
static uint32_t first_edge(const sinew_creature *of, uint32_t here, uint32_t goal, uint8_t *hops)
{
    memset(hops, UNREACHED, graph_node_count(of));
    hops[goal] = 0;
    for (uint32_t hop = 0; hop < LONGEST_CHAIN; hop++)
        for (uint32_t c = 0; c < of->clip_count; c++) {
            const creature_clip *each = &of->clips[c];
            if (!is_edge(each) || graph_plays_once(of, each->shown.from) || hops[each->ends] != hop ||
                hops[each->begins] != UNREACHED)
                continue;
            if (each->begins == here)
                return c;
            hops[each->begins] = (uint8_t)(hop + 1);
        }
    return NONE;
}

uint32_t graph_next(const sinew_creature *of, uint32_t here, uint32_t ended, uint32_t wanted, uint8_t *hops)
{
    /* A one-shot that starts where another ends needs that one first. */
    for (uint32_t i = 0; i < LONGEST_CHAIN && graph_plays_once(of, of->clips[wanted].shown.from); i++) {
        if (of->clips[wanted].shown.from == ended)
            return wanted;
        wanted = of->clips[wanted].shown.from;
    }
    if (ended != NONE && graph_plays_once(of, of->clips[ended].shown.to))
        return of->clips[ended].shown.to;
    uint32_t goal = of->clips[wanted].begins;
    uint32_t edge = goal == NONE || goal == here ? NONE : first_edge(of, here, goal, hops);
    return edge == NONE ? wanted : edge;
}
