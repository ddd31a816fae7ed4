/* From each clip's `from` and `to` to the graph. A name that is missing, or that closes a circle, is dropped. */
#include "base/text.h"
#include "runtime/graph.h"
#include "runtime/loading.h"

/* Names are found by searching, so a file of more clips than any game has is not joined. */
enum { MOST_JOINED_CLIPS = 1024 };

static uint32_t mode_named(const sinew_creature *of, const char *name)
{
    for (uint32_t m = 0; !of->floats && m < of->mode_count; m++)
        if (of->modes[m].afloat && text_equal(of->modes[m].name, name))
            return m;
    return NONE;
}

/* The mode in whose water, air or ground a loop is played. */
static uint32_t mode_of_loop(const sinew_creature *of, const creature_clip *loop)
{
    uint32_t swim = mode_named(of, "swim"), flight = mode_named(of, "flight");
    uint32_t mode = flight == NONE || text_starts_with(loop->shown.name, "swim") ? swim : flight;
    return loop->afloat && mode != NONE ? mode : MODE_PLANTED;
}

static void mark_walked(sinew_creature *of, uint32_t clip)
{
    if (clip == NONE)
        return;
    of->clips[clip].walked = true;
    of->clips[clip].once = of->clips[clip].final = false;
}

static void find_walked(sinew_creature *of)
{
    mark_walked(of, of->idle);
    for (const creature_gait *gait = of->gaits; gait < of->gaits + of->gait_count; gait++)
        mark_walked(of, gait->by_speed || gait->by_way ? gait->clip : NONE);
    /* Walking glides only as it sinks, so a game may ask for a glide of its own. */
    for (const creature_mode *mode = of->modes; mode < of->modes + of->mode_count; mode++)
        for (uint32_t s = 0; mode->afloat && s < STROKE_GLIDE; s++)
            mark_walked(of, mode->clips[s]);
}

/* Follows `from` or `to` over any one-shots, and gives the link that leaves the last of them. */
static uint32_t *last_link(sinew_creature *of, uint32_t clip, bool forward)
{
    for (uint32_t i = 0;; i++) {
        uint32_t *link = forward ? &of->clips[clip].shown.to : &of->clips[clip].shown.from;
        if (i + 1 == LONGEST_CHAIN || !graph_plays_once(of, *link))
            return link;
        clip = *link;
    }
}

/* The loop that the chain comes to, or NONE. One that goes on too long is cut. */
static uint32_t end_of_chain(sinew_creature *of, uint32_t clip, bool forward)
{
    uint32_t *link = last_link(of, clip, forward);
    *link = graph_plays_once(of, *link) ? NONE : *link;
    return *link;
}

/* A loop is a node of its own if a one-shot joins it to another loop, unless walking plays it. */
static void find_nodes(sinew_creature *of)
{
    for (creature_clip *each = of->clips; each < of->clips + of->clip_count; each++)
        each->begins = each->ends = each->once ? NONE : mode_of_loop(of, each);
    for (uint32_t c = 0; c < of->clip_count; c++) {
        const uint32_t loops[] = {end_of_chain(of, c, false), end_of_chain(of, c, true)};
        for (uint32_t i = 0; i < 2 && loops[0] != NONE && loops[1] != NONE && loops[0] != loops[1]; i++)
            if (!of->clips[loops[i]].walked)
                of->clips[loops[i]].begins = of->clips[loops[i]].ends = MOST_MODES + loops[i];
    }
}

static void find_edge(sinew_creature *of, uint32_t c)
{
    creature_clip *clip = &of->clips[c];
    uint32_t before = end_of_chain(of, c, false), after = end_of_chain(of, c, true);
    clip->begins = before == NONE ? NONE : of->clips[before].ends;
    clip->ends = after == NONE ? NONE : of->clips[after].begins;
    /* In a file with no graph, a take-off and a landing are known by their travel. */
    uint32_t flight = mode_named(of, "flight");
    if (before != NONE || after != NONE || clip->final || flight == NONE || !clip->afloat ||
        clip->shown.contact == SINEW_CONTACT_NONE)
        return;
    clip->begins = clip->shown.velocity[1] > 0 ? MODE_PLANTED : flight;
    clip->ends = clip->shown.velocity[1] > 0 ? flight : MODE_PLANTED;
}

void load_graph(const loading *work)
{
    sinew_creature *of = work->made;
    for (uint32_t c = 0; c < of->clip_count; c++) {
        const asset_clip *from = &work->from->clips.items[c];
        creature_clip *clip = &of->clips[c];
        clip->once = !from->loop || !from->states_loop;
        clip->final =
            !from->loop && !from->to && (from->contact == SINEW_CONTACT_END || text_mentions(from->name, "death"));
    }
    find_walked(of);
    for (uint32_t c = 0; of->clip_count <= MOST_JOINED_CLIPS && c < of->clip_count; c++) {
        const asset_clip *from = &work->from->clips.items[c];
        context_heed_cancel(work->ctx);
        if (!of->clips[c].once)
            continue;
        of->clips[c].shown.from = from->from ? creature_find_clip(of, from->from) : NONE;
        of->clips[c].shown.to = from->to ? creature_find_clip(of, from->to) : NONE;
    }
    find_nodes(of);
    for (uint32_t c = 0; c < of->clip_count; c++)
        if (of->clips[c].once)
            find_edge(of, c);
}
