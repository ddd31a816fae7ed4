#include "base/sort.h"
#include "compile/retarget/footing_parts.h"

static const float SLOWEST_GAIT = 0.12f, LONGEST_SLIDE = 0.3f, SHORTEST_STRIDE = 0.2f;
static const float LEAST_BOB = 0.01f;
static const float INSTEP =
    0.5f; /* of the ankle's height: how far it is over the floor when the foot lies on its top */

static vec3 sole_point(const clip_source *who, const source_frame *of, uint32_t side, bool heel)
{
    vec3 ball = who->standing.balls[side];
    return v3_add(of->points[POINT_ANKLE + side],
                  quat_rotate(of->turns[TURN_FOOT + side], heel ? v3(0, ball.y, -0.3f * ball.z) : ball));
}

static float sole_height(const clip_source *who, const source_frame *of, uint32_t side)
{
    float instep = of->points[POINT_ANKLE + side].y + INSTEP * who->standing.balls[side].y;
    return lesser(lesser(sole_point(who, of, side, true).y, sole_point(who, of, side, false).y), instep);
}

static float lower_sole(const clip_source *who, const source_frame *of)
{
    return lesser(sole_height(who, of, LEFT), sole_height(who, of, RIGHT));
}

/* The middle of the lowest cluster of heights, which neither leaps nor a stray dip can move. */
static float floor_among(context *ctx, const float *heights, uint32_t count)
{
    const uint32_t *order = sort_order(ctx, heights, count);
    uint32_t low = 0;
    while (low < count && heights[order[low]] <= heights[order[count / 12]] + 2 * TOUCHING)
        low++;
    return heights[order[low * 2 / 5]];
}

/* The height at which the feet spend most time. A clip that kneels or falls may push them well below it. */
static float commonest_height(context *ctx, const float *heights, uint32_t count)
{
    const uint32_t *order = sort_order(ctx, heights, count);
    uint32_t best = 0, most = 0;
    for (uint32_t low = 0, high = 0; low < count && heights[order[low]] < heights[order[0]] + 2 * UNEVEN_FLOOR; low++) {
        while (high < count && heights[order[high]] <= heights[order[low]] + TOUCHING)
            high++;
        best = high - low > most ? (low + high) / 2 : best;
        most = greater_count(most, high - low);
    }
    return heights[order[best]];
}

static float median(context *ctx, const float *values, uint32_t count)
{
    return values[sort_order(ctx, values, count)[count / 2]];
}

/* A pack of clips shares one floor, which tells a clip in the air from one on the ground. */
static float pack_floor(context *ctx, const clip_source *who)
{
    float heights[MOST_TREE_POSES] = {0};
    for (uint32_t p = 0; p < who->tree.pose_count; p++) {
        source_frame each = figure_from_pose(who, who->tree.poses[p]);
        heights[p] = lower_sole(who, &each);
    }
    return median(ctx, heights, who->tree.pose_count);
}

bool footing_stands(const clip_source *who, const source_frame *of)
{
    return figure_uprightness(of) > 0.5f && of->points[POINT_HIPS].y - lower_sole(who, of) > 0.55f;
}

/* Returns false if the figure never stands on it. */
static bool settle_on_floor(context *ctx, const footfall_search *on, uint32_t wanted)
{
    const gesture *motion = on->motion;
    float *heights = TEMP(ctx, float, motion->frame_count);
    uint32_t count = 0;
    for (uint32_t f = 0; f <= on->last; f++)
        if (footing_stands(on->who, &motion->frames[f]))
            heights[count++] = lower_sole(on->who, &motion->frames[f]);
    bool ever_stands = count > 0, grounded = true;
    for (; !ever_stands && count <= on->last; count++)
        heights[count] =
            lesser(lower_sole(on->who, &motion->frames[count]), footing_lowest_prop(&motion->frames[count]));
    float floor = motion->loop ? floor_among(ctx, heights, count) : commonest_height(ctx, heights, count);
    if (on->who->file->animation_count >= 3 && wanted != SINEW_CONTACT_ALWAYS && wanted != SINEW_CONTACT_STEPS) {
        float shared = pack_floor(ctx, on->who);
        /* How thick a lying figure is can only be guessed. */
        grounded = fabsf(floor - shared) < (ever_stands ? 2.0f : 4.0f) * UNEVEN_FLOOR;
        floor = grounded ? floor : lesser(floor, shared);
    }
    for (uint32_t f = 0; f <= on->last; f++) {
        figure_move(&motion->frames[f], NO_TURN, v3(0, -floor, 0));
        for (uint32_t side = LEFT; side <= RIGHT; side++)
            on->out->heights[side][f] = sole_height(on->who, &motion->frames[f], side);
    }
    return grounded;
}

/* Between a frame and the next, of the end of the sole that is lower. */
static vec3 sole_velocity(const footfall_search *on, uint32_t side, uint32_t frame)
{
    const source_frame *now = &on->motion->frames[frame], *next = now + 1;
    vec3 heels[] = {sole_point(on->who, now, side, true), sole_point(on->who, next, side, true)};
    vec3 balls[] = {sole_point(on->who, now, side, false), sole_point(on->who, next, side, false)};
    const vec3 *lower = heels[0].y + heels[1].y < balls[0].y + balls[1].y ? heels : balls;
    return v3_scale(v3_sub(lower[1], lower[0]), 1 / on->motion->step);
}

/* A runner's hips rise and fall, where those of a figure that pedals or hangs do not. */
static bool bobs(const gesture *of)
{
    bounds box = NO_BOUNDS;
    for (const source_frame *each = of->frames; each < of->frames + of->frame_count; each++)
        box = bounds_with(box, each->points[POINT_HIPS]);
    return bounds_size(box).y > LEAST_BOB;
}

/* How fast the floor moves under a figure that walks or crawls on the spot: the speed that most low parts agree on. */
static vec3 treadmill_velocity(context *ctx, const footfall_search *on)
{
    enum { PARTS = 5 }; /* the lower foot, the hands and the knees */
    float *heights = TEMP(ctx, float, on->last);
    float *xs = TEMP(ctx, float, (size_t)PARTS * on->last), *zs = TEMP(ctx, float, (size_t)PARTS * on->last);
    uint32_t *sides = TEMP(ctx, uint32_t, on->last), agreeing = 0;
    uint32_t props = footing_prop_velocities(on, xs, zs), count = props;
    for (uint32_t f = 0; f < on->last; f++) {
        float left = greater(on->out->heights[LEFT][f], on->out->heights[LEFT][f + 1]);
        float right = greater(on->out->heights[RIGHT][f], on->out->heights[RIGHT][f + 1]);
        sides[f] = right < left;
        heights[f] = lesser(left, right);
    }
    const uint32_t *order = sort_order(ctx, heights, on->last);
    for (uint32_t n = 0; n < on->last && (heights[order[n]] < TOUCHING || count <= on->last / 6); n++, count++) {
        vec3 velocity = sole_velocity(on, sides[order[n]], order[n]);
        xs[count] = velocity.x;
        zs[count] = velocity.z;
    }
    if (!props && count < 2 * on->last / 3 && !bobs(on->motion))
        return v3(0, 0, 0);
    vec3 middle = {0}, sum = {0};
    middle.x = median(ctx, xs, count);
    middle.z = median(ctx, zs, count);
    for (uint32_t i = 0; i < count; i++) {
        bool agrees = v3_distance(v3(xs[i], 0, zs[i]), middle) < 0.8f * v3_length(middle);
        sum = agrees ? v3_add(sum, v3(xs[i], 0, zs[i])) : sum;
        agreeing += agrees;
    }
    bool found = v3_length(middle) > SLOWEST_GAIT && (float)agreeing > (on->motion->loop ? 0.5f : 0.75f) * (float)count;
    return found ? v3_scale(sum, 1 / (float)agreeing) : v3(0, 0, 0);
}

/* Feet that move under a figure on its back or its seat take it nowhere. */
static bool reclines(const footfall_search *on)
{
    uint32_t count = 0;
    for (uint32_t f = 0; f <= on->last; f++)
        count += on->out->lie[f] > 0 && quat_rotate(on->motion->frames[f].turns[TURN_SPINE], AXIS_Z).y > -0.7f;
    return 2 * count > on->last;
}

static void step_off_treadmill(context *ctx, const footfall_search *on)
{
    float seconds = on->motion->step * (float)on->last;
    if (v3_length(gesture_travel(on->motion)) > 2 * SLOWEST_GAIT * seconds || reclines(on))
        return;
    vec3 velocity = treadmill_velocity(ctx, on);
    for (uint32_t f = 0; f <= on->last; f++)
        figure_move(&on->motion->frames[f], NO_TURN, v3_scale(velocity, -on->motion->step * (float)f));
}

/* An animator's clip keeps the facing that it was made with, and a captured one is turned to the front. A stride that
 * goes nearly straight ahead, back or to a side is turned to go exactly so. */
static float heading_to_undo(const footfall_search *on, bool turns)
{
    const gesture *motion = on->motion;
    const source_frame *facing = &motion->frames[footing_facing_frame(on)];
    float first = figure_heading(facing), heading = first;
    for (uint32_t f = 0; motion->loop && !turns && f < on->last; f++)
        heading += angle_wrapped(figure_heading(&motion->frames[f]) - first) / (float)on->last;
    vec3 start = v3_level(motion->frames[0].points[POINT_HIPS]), travel = gesture_travel(motion);
    /* One that only lies there faces nowhere, and must still meet the clips that lie down and get up. */
    bool lies = figure_uprightness(facing) <= 0.5f && v3_length(travel) < SHORTEST_STRIDE;
    if (on->who->file->format != FORMAT_BVH && (lies || (fabsf(heading) < 75 * DEGREE && v3_length(start) < 0.6f)))
        heading = 0;
    float astray = angle_wrapped(arc_tangent(travel.x, travel.z) - heading);
    astray -= PI / 2 * roundf(astray / (PI / 2));
    bool strides = motion->loop && !turns && v3_length(travel) > SLOWEST_GAIT * motion->step * (float)on->last;
    return strides && fabsf(astray) < 30 * DEGREE ? heading + astray : heading;
}

static void follow_hips(const footfall_search *on)
{
    const gesture *motion = on->motion;
    uint32_t reach = (uint32_t)clamp(0.25f / motion->step, 1, FRAMES_A_SECOND);
    for (uint32_t f = 0; f <= on->last; f++) {
        uint32_t span = lesser_count(reach, lesser_count(f, on->last - f));
        vec3 sum = {0};
        for (uint32_t near = f - span; near <= f + span; near++)
            sum = v3_add(sum, v3_sub(motion->frames[near].points[POINT_HIPS], motion->frames[0].points[POINT_HIPS]));
        on->out->travel[f] = v3_level(v3_scale(sum, 1 / (float)(2 * span + 1)));
    }
}

/* A lean or a fall plays on the spot; what goes farther is the game's to move. */
static void find_travel(const footfall_search *on, bool falls, bool turns)
{
    const gesture *motion = on->motion;
    vec3 whole = gesture_travel(motion);
    float farthest = 0;
    for (uint32_t f = 0; f <= on->last; f++) {
        vec3 moved = v3_sub(motion->frames[f].points[POINT_HIPS], motion->frames[0].points[POINT_HIPS]);
        farthest = greater(farthest, v3_length(v3_level(moved)));
        on->out->travel[f] = motion->loop ? v3_scale(whole, gesture_share(motion, f)) : v3(0, 0, 0);
    }
    bool leaves = falls ? farthest > 2.5f : farthest > 1 || v3_length(whole) > 0.5f;
    if (turns ? motion->loop || leaves || v3_length(whole) > TOUCHING : !motion->loop && leaves)
        follow_hips(on);
    on->out->steady = !turns && (motion->loop ? fabsf(whole.x) < 1e-3f && whole.z > -1e-3f : !leaves);
    for (uint32_t f = 0; on->out->steady && f <= on->last; f++)
        on->out->travel[f] = v3(0, 0, greater(on->out->travel[f].z, 0));
}

/* A loop that all but stays put is made to. */
static void stop_drift(const footfall_search *on)
{
    vec3 drift = gesture_travel(on->motion);
    if (on->motion->loop &&
        v3_length(drift) <= greater(SHORTEST_STRIDE, SLOWEST_GAIT * on->motion->step * (float)on->last))
        for (uint32_t f = 0; f <= on->last; f++)
            figure_move(&on->motion->frames[f], NO_TURN, v3_scale(drift, -gesture_share(on->motion, f)));
}

static void face_front(const footfall_search *on, bool falls, bool turns)
{
    gesture *motion = on->motion;
    quat turn = quat_about(AXIS_Y, -heading_to_undo(on, turns));
    for (uint32_t f = 0; f <= on->last; f++)
        figure_move(&motion->frames[f], turn, v3(0, 0, 0));
    find_travel(on, falls, turns);
    vec3 centre = {0};
    uint32_t counted = motion->loop && !turns ? on->last : 1;
    for (uint32_t f = 0; f < counted; f++)
        centre = v3_step(centre, v3_sub(motion->frames[f].points[POINT_HIPS], on->out->travel[f]), 1 / (float)counted);
    for (uint32_t f = 0; f <= on->last; f++)
        figure_move(&motion->frames[f], NO_TURN, v3_scale(v3_level(centre), -1));
}

float footing_sole_speed(const footfall_search *on, uint32_t side, uint32_t frame, bool level)
{
    vec3 in = sole_velocity(on, side, footing_step_into(on, frame)),
         out = sole_velocity(on, side, footing_step_from(on, frame));
    return level ? lesser(v3_length(v3_level(in)), v3_length(v3_level(out))) : lesser(v3_length(in), v3_length(out));
}

void footing_drop_short_runs(const footfall_search *on, bool *flags, bool value, uint32_t shortest)
{
    uint32_t period = footing_period(on);
    for (uint32_t f = on->motion->loop ? 0 : 1; f < period; f++) {
        uint32_t length = 0;
        if (flags[(f + period - 1) % period] == value)
            continue;
        while (length < shortest && flags[(f + length) % period] == value)
            length++;
        for (uint32_t i = 0; length < shortest && (on->motion->loop || f + length < period) && i < length; i++)
            flags[(f + i) % period] = !value;
    }
    flags[on->last] = flags[on->last % period];
}

/* A foot that creeps on and on would be held far from where it belongs, so it takes a small step instead. */
static void break_long_slides(const footfall_search *on, uint32_t side)
{
    enum { STEP_FRAMES = 5 };
    bool *planted = on->out->planted[side];
    vec3 slid = {0};
    uint32_t held = 0;
    for (uint32_t f = 0; f + STEP_FRAMES + 1 < on->last; f++) {
        bool stays = planted[f] && planted[f + 1];
        slid = stays ? v3_step(slid, v3_level(sole_velocity(on, side, f)), on->motion->step) : v3(0, 0, 0);
        held = stays ? held + 1 : 0;
        if (v3_length(slid) > LONGEST_SLIDE && held > 2 * FRAMES_A_SECOND / 3 && on->out->planted[1 - side][f + 1])
            for (uint32_t i = 1; i <= STEP_FRAMES; i++)
                planted[f + i] = false;
    }
}

/* A foot is not yet down, or no longer, while it moves above one that is. */
static bool is_passing(const footfall_search *on, uint32_t side, uint32_t frame)
{
    const footfalls *out = on->out;
    return out->planted[1 - side][frame] &&
           out->heights[side][frame] > greater(out->heights[1 - side][frame], 0) + 0.015f &&
           footing_sole_speed(on, side, frame, false) > STILL;
}

/* Of a foot that is still. That of a lying figure rests on its heel or its side, whose thickness is not known. */
static float highest_rest(const footfall_search *on, uint32_t frame)
{
    return UNEVEN_FLOOR * (1 + on->out->lie[frame] / 2);
}

static float pace_of(const footfall_search *on)
{
    return on->motion->loop ? v3_length(gesture_travel(on->motion)) / (on->motion->step * (float)on->last) : 0;
}

static void find_contacts(const footfall_search *on)
{
    float pace = pace_of(on);
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        const float *heights = on->out->heights[side];
        float lowest = FAR;
        for (uint32_t f = 0; f <= on->last; f++)
            lowest = lesser(lowest, heights[f]);
        /* In a stride each foot must land, though one may have been captured or keyed a little high. */
        float touching = TOUCHING + (pace > 0 ? clamp(lowest, 0, UNEVEN_FLOOR) : 0);
        for (uint32_t f = 0; f <= on->last; f++)
            on->out->planted[side][f] =
                (heights[f] < touching && footing_sole_speed(on, side, f, true) < SCUFFING + 0.4f * pace) ||
                (heights[f] < highest_rest(on, f) && footing_sole_speed(on, side, f, false) < STILL / 2);
    }
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        bool *planted = on->out->planted[side];
        for (uint32_t f = 0; f <= on->last; f++)
            planted[f] &= !is_passing(on, side, f);
        footing_drop_short_runs(on, planted, false, 3);
        for (uint32_t f = 0; f <= on->last; f++)
            planted[f] &= on->out->heights[side][f] < highest_rest(on, f) + TOUCHING;
        footing_drop_short_runs(on, planted, true, pace > 1.5f ? 0 : 2);
    }
    break_long_slides(on, LEFT);
    break_long_slides(on, RIGHT);
}

static bool kneels_at(const footfalls *of, uint32_t frame)
{
    return of->knees[LEFT].planted[frame] || of->knees[RIGHT].planted[frame];
}

/* Where no foot is planted but the figure is plainly not in the air, the likelier foot bears it. */
static bool bear_weight(const footfall_search *on, bool always)
{
    footfalls *out = on->out;
    bool borne = true;
    for (uint32_t f = 0; f <= on->last; f++) {
        if (out->planted[LEFT][f] || out->planted[RIGHT][f] || footing_is_propped(out, f))
            continue;
        float doubts[2];
        for (uint32_t side = LEFT; side <= RIGHT; side++)
            doubts[side] = greater(out->heights[side][f], 0) + 0.02f * footing_sole_speed(on, side, f, true);
        uint32_t side = doubts[RIGHT] < doubts[LEFT];
        bool lies = always && out->lie[f] > 0;
        out->lie[f] = lies ? 1 : out->lie[f];
        out->planted[side][f] = !lies && (always || (doubts[side] < 1.5f * TOUCHING && !kneels_at(out, f)));
        borne &= lies || out->planted[side][f];
    }
    return borne;
}

static bool ends_fallen(const footfall_search *on)
{
    const source_frame *first = on->motion->frames, *last = first + on->last;
    bool on_all_fours = footing_lie(last) <= 0 && last->points[POINT_HIPS].y > 0.4f;
    return !on->motion->loop && !on_all_fours && figure_uprightness(last) < 0.5f &&
           last->points[POINT_CHEST].y < 0.5f * first->points[POINT_CHEST].y;
}

static footfalls footing_make(context *ctx, const gesture *motion)
{
    footfalls made = {.travel = TEMP(ctx, vec3, motion->frame_count)};
    made.headings = TEMP(ctx, float, motion->frame_count);
    made.lie = TEMP(ctx, float, motion->frame_count);
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        prop_track *const props[] = {&made.hands[side], &made.elbows[side], &made.knees[side]};
        for (uint32_t p = 0; p < COUNT_OF(props); p++) {
            props[p]->heights = TEMP(ctx, float, motion->frame_count);
            props[p]->planted = TEMP(ctx, bool, motion->frame_count);
        }
        made.levels[side] = TEMP(ctx, float, motion->frame_count);
        made.heights[side] = TEMP(ctx, float, motion->frame_count);
        made.planted[side] = TEMP(ctx, bool, motion->frame_count);
    }
    return made;
}

/* Plants whatever bears the figure, and says how it then touches the floor. */
static sinew_contact plant(const footfall_search *on, uint32_t wanted)
{
    const footfalls *out = on->out;
    find_contacts(on);
    if (wanted != SINEW_CONTACT_END)
        footing_plant_props(on, pace_of(on));
    if (wanted == SINEW_CONTACT_END)
        return SINEW_CONTACT_END;
    if (bear_weight(on, wanted == SINEW_CONTACT_ALWAYS))
        return SINEW_CONTACT_ALWAYS;
    for (uint32_t f = 0; f <= on->last; f++)
        if (out->planted[LEFT][f] || out->planted[RIGHT][f] || footing_is_propped(out, f))
            return SINEW_CONTACT_STEPS;
    /* A figure that nothing is seen to bear, and that is down on the floor, is thicker than it was taken for. */
    return (out->lie[0] > 0 || kneels_at(out, 0)) && bear_weight(on, true) ? SINEW_CONTACT_ALWAYS : SINEW_CONTACT_NONE;
}

/* A loop that goes down is under the floor by its end, and one that goes up leaves it from its first frame. */
static sinew_contact contact_on_stairs(const footfall_search *on)
{
    footfalls *out = on->out;
    if (!on->motion->loop)
        return SINEW_CONTACT_STEPS;
    bool *lower = out->planted[out->levels[RIGHT][0] < out->levels[LEFT][0]];
    lower[0] = lower[on->last] = true;
    return out->travel[on->last].y < out->travel[0].y ? SINEW_CONTACT_NONE : SINEW_CONTACT_STEPS;
}

footfalls footing_find(context *ctx, const clip_source *who, gesture *motion, uint32_t wanted)
{
    footfalls made = footing_make(ctx, motion);
    footfall_search on = {who, motion, &made, motion->frame_count - 1};
    bool grounded = settle_on_floor(ctx, &on, wanted) && wanted != SINEW_CONTACT_NONE;
    bool falls = wanted == SINEW_CONTACT_END || (wanted == NONE && ends_fallen(&on));
    bool turns = !falls && footing_find_turn(ctx, &on);
    if (grounded && !falls)
        footing_measure_props(&on);
    if (grounded && !falls && !turns)
        step_off_treadmill(ctx, &on);
    if (!turns)
        stop_drift(&on);
    face_front(&on, falls, turns);
    bool climbs = !falls && (wanted == NONE || wanted == SINEW_CONTACT_STEPS) && footing_find_stairs(ctx, &on);
    if (climbs)
        footing_measure_props(&on);
    made.contact = grounded || climbs ? plant(&on, falls ? SINEW_CONTACT_END : wanted) : SINEW_CONTACT_NONE;
    made.contact = climbs ? contact_on_stairs(&on) : falls ? SINEW_CONTACT_END : made.contact;
    made.contact = wanted == NONE ? made.contact : (sinew_contact)wanted;
    if (turns)
        footing_undo_turn(&on);
    return made;
}
