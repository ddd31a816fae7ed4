/* A turn of the whole figure, which is the game's to make. */
#include "compile/retarget/footing_parts.h"

static const float TURN_SMOOTHING = 0.2f; /* seconds each way: the hips' sway in a stride stays with the hips */

/* A figure on its side or upside down faces nowhere, and one on its back only where it will once it has sat up. */
static uint32_t plainness(const footfall_search *on, uint32_t frame)
{
    const source_frame *of = &on->motion->frames[frame];
    float upright = figure_uprightness(of);
    if (fabsf(quat_rotate(of->turns[TURN_SPINE], AXIS_X).y) > 0.6f || upright < -0.5f)
        return 0;
    return upright > 0.5f ? 2 : 1;
}

uint32_t footing_facing_frame(const footfall_search *on)
{
    uint32_t best = 0;
    for (uint32_t f = 1; f <= on->last; f++)
        best = plainness(on, f) > plainness(on, best) ? f : best;
    return best;
}

/* From the facing frame on, and evenly across those that are less plain. Gives the last that is as plain. */
static uint32_t follow_heading(const footfall_search *on, uint32_t first, float *headings)
{
    const source_frame *frames = on->motion->frames;
    uint32_t known = first, wanted = on->motion->loop ? 0 : plainness(on, first);
    for (uint32_t f = first + 1; f <= on->last; f++) {
        headings[f] = headings[known];
        if (plainness(on, f) < wanted)
            continue;
        float turn = angle_wrapped(figure_heading(&frames[f]) - figure_heading(&frames[known]));
        for (uint32_t n = known + 1; n <= f; n++)
            headings[n] += turn * (float)(n - known) / (float)(f - known);
        known = f;
    }
    return known;
}

bool footing_find_turn(context *ctx, const footfall_search *on)
{
    const gesture *motion = on->motion;
    float *headings = TEMP(ctx, float, motion->frame_count);
    uint32_t first = motion->loop ? 0 : footing_facing_frame(on), last = follow_heading(on, first, headings);
    if (figure_turn(&motion->frames[first], &motion->frames[last]) == 0)
        return false;
    uint32_t reach = (uint32_t)clamp(TURN_SMOOTHING / motion->step, 1, FRAMES_A_SECOND);
    for (uint32_t f = 0; f <= on->last; f++) {
        uint32_t span = lesser_count(reach, lesser_count(f, on->last - f));
        for (uint32_t near = f - span; near <= f + span; near++)
            on->out->headings[f] += headings[near] / (float)(2 * span + 1);
    }
    return true;
}

void footing_undo_turn(const footfall_search *on)
{
    for (uint32_t f = 0; f <= on->last; f++) {
        quat back = quat_about(AXIS_Y, -on->out->headings[f]);
        figure_move(&on->motion->frames[f], back, v3_sub(on->out->travel[f], quat_rotate(back, on->out->travel[f])));
    }
}
