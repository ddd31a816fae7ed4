#include "io/fbx_curve.h"

/* Where a time falls among a curve's repetitions. The keys themselves are cycle 0. */
typedef struct cycle {
    double number, start, period;
    fbx_extrapolation_kind kind;
    bool is_backward;
} cycle;

static const fbx_key *last_key(const fbx_curve *curve)
{
    return &curve->keys[curve->key_count - 1];
}

/* The last key at or before `time`, or the first. Times mostly come in order, so the last answer is tried first. */
static uint32_t key_before(fbx_curve *curve, double time)
{
    uint32_t low = 0, high = curve->key_count;
    if (curve->keys[curve->last_found].time <= time) {
        low = curve->last_found;
        high = low + 2 < high && curve->keys[low + 2].time > time ? low + 2 : high;
    }
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (curve->keys[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return curve->last_found = low;
}

static double bezier(double first, double second, double end, double u)
{
    double rest = 1 - u;
    return 3 * rest * u * (rest * first + u * second) + u * u * u * end;
}

/* The parameter at which a Bezier from 0 to 1 with these handles reaches `share`. Handles within [0, 1] make it rise,
 * so Newton's steps can be kept within a bracket. */
static double bezier_parameter(double first, double second, double share)
{
    enum { MOST_TRIES = 40 };
    const double CLOSE_ENOUGH = 1e-7;
    double low = 0, high = 1, u = share;
    for (uint32_t i = 0; i < MOST_TRIES; i++) {
        double miss = bezier(first, second, 1, u) - share, rest = 1 - u;
        if (fabs(miss) < CLOSE_ENOUGH)
            break;
        *(miss < 0 ? &low : &high) = u;
        double rise = 3 * (rest * rest * first + 2 * rest * u * (second - first) + u * u * (1 - second));
        double guess = rise > 0 ? u - miss / rise : low;
        u = guess > low && guess < high ? guess : (low + high) / 2;
    }
    return u;
}

static double interpolate(fbx_curve *curve, double time)
{
    const fbx_key *from = &curve->keys[key_before(curve, time)], *to = from + 1;
    if (from == last_key(curve) || time <= from->time || from->onward == FBX_HOLD)
        return from->value;
    if (from->onward == FBX_HOLD_NEXT)
        return to->value;
    double seconds = to->time - from->time, share = (time - from->time) / seconds;
    double change = (double)to->value - from->value;
    if (from->onward == FBX_LINEAR)
        return from->value + share * change;
    return from->value + bezier(seconds * from->out.weight * from->out.slope,
                                change - seconds * to->in.weight * to->in.slope, change,
                                bezier_parameter(from->out.weight, 1.0 - to->in.weight, share));
}

static double repeats_of(const fbx_extrapolation *side)
{
    return side->kind == FBX_KEEP_SLOPE ? 0 : side->repeats;
}

static cycle cycle_numbered(const fbx_curve *curve, double number)
{
    double period = last_key(curve)->time - curve->keys->time;
    fbx_extrapolation_kind kind = number < 0 ? curve->before.kind : curve->after.kind;
    return (cycle){number, curve->keys->time + number * period, period, kind,
                   kind == FBX_MIRROR && number != 2 * floor(number / 2)};
}

/* Past the last repetition, that one. */
static cycle cycle_at(const fbx_curve *curve, double time)
{
    double first = curve->keys->time, last = last_key(curve)->time;
    double earliest = -repeats_of(&curve->before), latest = repeats_of(&curve->after);
    double number = (time < first || time > last) && last > first ? floor((time - first) / (last - first)) : 0;
    return cycle_numbered(curve, number < earliest ? earliest : number > latest ? latest : number);
}

double fbx_curve_value(fbx_curve *curve, double time)
{
    const fbx_key *first = curve->keys, *last = last_key(curve);
    if (time >= first->time && time <= last->time)
        return interpolate(curve, time);
    if (time < first->time && curve->before.kind == FBX_KEEP_SLOPE)
        return first->value + (time - first->time) * first->out.slope;
    if (time > last->time && curve->after.kind == FBX_KEEP_SLOPE)
        return last->value + (time - last->time) * last->in.slope;
    cycle in = cycle_at(curve, time);
    double value =
        interpolate(curve, in.is_backward ? last->time - (time - in.start) : first->time + (time - in.start));
    return in.kind == FBX_ACCUMULATE ? value + in.number * ((double)last->value - first->value) : value;
}

/* Infinity if the cycle has no key after `time`. */
static double next_key_in(fbx_curve *curve, const cycle *in, double time)
{
    const fbx_key *first = curve->keys, *last = last_key(curve);
    if (time < in->start)
        return in->start;
    if (time >= in->start + in->period)
        return INFINITY;
    if (in->is_backward)
        return in->start + (last->time - curve->keys[key_before(curve, last->time - (time - in->start))].time);
    const fbx_key *before = &curve->keys[key_before(curve, first->time + (time - in->start))];
    return before == last ? INFINITY : before[1].time + in->number * in->period;
}

double fbx_curve_next_key(fbx_curve *curve, double time)
{
    cycle in = cycle_at(curve, time);
    double found = next_key_in(curve, &in, time);
    if (found == INFINITY && in.number < repeats_of(&curve->after)) {
        in = cycle_numbered(curve, in.number + 1);
        found = next_key_in(curve, &in, time);
    }
    return found;
}

double fbx_curve_repeated_keys(const fbx_curve *curve, fbx_span within)
{
    return (cycle_at(curve, within.to).number - cycle_at(curve, within.from).number) * (curve->key_count - 1);
}
