/* Stairs, ladders and ledges: the heights at which the feet stand. */
#include "compile/retarget/footing_parts.h"

static const float SHORTEST_STAND = 0.13f; /* seconds: at the top of a jump a foot is still for a third of this */
static const float FLAT_SOLE = 0.9f;       /* the cosine of its tilt */
static const float LEAST_PUSH = 0.15f;     /* by which the hips move over a foot that bears them on its toes */
static const float RISE_SMOOTHING = 0.25f; /* seconds each way */

/* One foot's frames are counted on past the seam of a loop, each lap being `rise` higher. */
typedef struct stair_search {
    const footfall_search *on;
    uint32_t period;
    float rise;
    bool *still[2], *stood[2];
} stair_search;

static float lap_height(const stair_search *of, uint32_t n)
{
    uint32_t laps = n / of->period;
    return of->rise * (float)laps;
}

/* A foot that is held up in a kick is still too, and so is one in a pose of falling. */
static bool bears(const stair_search *of, uint32_t side, uint32_t start, uint32_t length)
{
    const footfall_search *on = of->on;
    bool alone = false, firm = false;
    vec3 first = {0};
    for (uint32_t n = start; n < start + length; n++) {
        uint32_t f = n % of->period;
        const source_frame *now = &on->motion->frames[f];
        vec3 reach = v3_sub(now->points[POINT_HIPS], now->points[POINT_ANKLE + side]);
        first = n == start ? reach : first;
        firm |=
            quat_rotate(now->turns[TURN_FOOT + side], AXIS_Y).y > FLAT_SOLE || v3_distance(reach, first) > LEAST_PUSH;
        alone |=
            footing_stands(on->who, now) && on->out->heights[side][f] < on->out->heights[1 - side][f] + UNEVEN_FLOOR;
    }
    return alone && firm && (float)length * on->motion->step >= SHORTEST_STAND;
}

static void find_stands(const stair_search *of, uint32_t side, float *levels)
{
    const bool *still = of->still[side];
    bool loop = of->on->motion->loop;
    for (uint32_t f = 0; f < of->period; f++) {
        if (!still[f] || ((f || loop) && still[(f + of->period - 1) % of->period]))
            continue;
        uint32_t length = 0;
        float sum = 0;
        for (; (loop || f + length < of->period) && still[(f + length) % of->period]; length++)
            sum += of->on->out->heights[side][(f + length) % of->period] + lap_height(of, f + length);
        if (!bears(of, side, f, length))
            continue;
        for (uint32_t n = f; n < f + length; n++) {
            of->stood[side][n % of->period] = true;
            levels[n % of->period] = sum / (float)length - lap_height(of, n);
        }
    }
}

/* Between two stands a foot's level goes from the one to the other, and is never above the foot. */
static void bridge_stands(const stair_search *of, uint32_t side, float *levels)
{
    const bool *stood = of->stood[side];
    bool loop = of->on->motion->loop;
    uint32_t known = NONE, end = loop ? 2 * of->period : of->period;
    for (uint32_t n = 0; n <= end; n++) {
        if (n < end ? !stood[n % of->period] : loop)
            continue;
        uint32_t from = known != NONE ? known : n, to = n < end ? n : from;
        for (uint32_t i = known + 1; i < n; i++) {
            uint32_t f = i % of->period;
            float level =
                mix(levels[from % of->period] + lap_height(of, from), levels[to % of->period] + lap_height(of, to),
                    from < to ? smoothstep((float)from, (float)to, (float)i) : 0);
            levels[f] = lesser(level - lap_height(of, i), of->on->out->heights[side][f]);
        }
        known = n;
    }
    levels[of->on->last] = levels[of->on->last % of->period] + lap_height(of, of->on->last);
}

static void follow_levels(const stair_search *of)
{
    const footfall_search *on = of->on;
    footfalls *out = on->out;
    uint32_t reach = (uint32_t)clamp(RISE_SMOOTHING / on->motion->step, 1, FRAMES_A_SECOND);
    float start = lesser(out->levels[LEFT][0], out->levels[RIGHT][0]);
    for (uint32_t f = 0; f <= on->last; f++) {
        uint32_t span = lesser_count(reach, lesser_count(f, on->last - f));
        float sum = 0;
        for (uint32_t near = f - span; near <= f + span; near++)
            sum += lesser(out->levels[LEFT][near], out->levels[RIGHT][near]);
        out->travel[f].y =
            on->motion->loop ? start + of->rise * gesture_share(on->motion, f) : sum / (float)(2 * span + 1);
    }
    out->steady = false;
}

/* The floor goes under the lowest stand, or under a loop's first frame, whose foot may be coming up from lower still.
 */
static void settle_on_lowest(const stair_search *of, float *const *levels, float lowest)
{
    const footfall_search *on = of->on;
    float floor = on->motion->loop ? lesser(levels[LEFT][0], levels[RIGHT][0]) : lowest;
    for (uint32_t f = 0; f <= on->last; f++) {
        figure_move(&on->motion->frames[f], NO_TURN, v3(0, -floor, 0));
        for (uint32_t side = LEFT; side <= RIGHT; side++) {
            float level = levels[side][f] - floor;
            on->out->levels[side][f] = on->motion->loop || level > UNEVEN_FLOOR ? level : 0;
            on->out->heights[side][f] -= levels[side][f];
        }
    }
}

bool footing_find_stairs(context *ctx, const footfall_search *on)
{
    const gesture *motion = on->motion;
    stair_search work = {on, footing_period(on),
                         motion->loop ? figure_rise(motion->frames, motion->frames + on->last) : 0};
    float *levels[2], lowest = FAR, highest = -FAR;
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        work.still[side] = TEMP(ctx, bool, motion->frame_count);
        work.stood[side] = TEMP(ctx, bool, motion->frame_count);
        levels[side] = TEMP(ctx, float, motion->frame_count);
        for (uint32_t f = 0; f <= on->last; f++)
            work.still[side][f] = footing_sole_speed(on, side, f, false) < STILL;
        find_stands(&work, side, levels[side]);
        for (uint32_t f = 0; f < work.period; f++) {
            lowest = work.stood[side][f] ? lesser(lowest, levels[side][f]) : lowest;
            highest = work.stood[side][f] ? greater(highest, levels[side][f]) : highest;
        }
    }
    if (highest - lowest < LEAST_STAIR && work.rise == 0)
        return false;
    for (uint32_t side = LEFT; side <= RIGHT; side++)
        bridge_stands(&work, side, levels[side]);
    settle_on_lowest(&work, levels, lowest);
    follow_levels(&work);
    return true;
}
