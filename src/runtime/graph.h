/* The ways between a creature's clips.
 *
 * A node is somewhere that a creature can stay. The first MOST_MODES are its modes, in which it walks, swims or flies.
 * The rest are loops that it must be led into and out of, as sleep. One-shots are the edges. */
#ifndef SINEW_RUNTIME_GRAPH_H
#define SINEW_RUNTIME_GRAPH_H

#include "runtime/creature.h"

/* One-shots in a row, and edges in a way. More are a circle, or nothing that a player would wait for. */
enum { LONGEST_CHAIN = 8 };

static inline uint32_t graph_node_count(const sinew_creature *of)
{
    return MOST_MODES + of->clip_count;
}
static inline bool graph_is_mode(uint32_t node)
{
    return node < MOST_MODES;
}
/* `clip` may be NONE. */
static inline bool graph_plays_once(const sinew_creature *of, uint32_t clip)
{
    return clip != NONE && of->clips[clip].once;
}
/* A one-shot that leaves the creature somewhere else, as lying down or taking off does. */
static inline bool graph_leads_away(const creature_clip *clip)
{
    return clip->once && clip->ends != NONE && clip->ends != clip->begins;
}
/* One in whose course the creature is in no pose that another starts from: that, or falling and getting up. */
static inline bool graph_is_passage(const sinew_creature *of, const creature_clip *clip)
{
    return graph_leads_away(clip) || graph_plays_once(of, clip->shown.to) || graph_plays_once(of, clip->shown.from);
}
/* One that comes from nowhere starts out of sight, as under the ground. */
static inline bool graph_opens(const creature_clip *clip)
{
    return clip->once && clip->shown.from == NONE && clip->shown.to != NONE;
}

/* The next clip to play on the way from the node `here` to `wanted`, which is `wanted` itself if it can start or if
 * there is no way. `ended` is the one-shot that has just finished, or NONE. `hops` is scratch, one for each node. */
uint32_t graph_next(const sinew_creature *of, uint32_t here, uint32_t ended, uint32_t wanted, uint8_t *hops);

#endif
