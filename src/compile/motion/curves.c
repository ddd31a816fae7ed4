#include "compile/motion/curves.h"

#include "base/text.h"

typedef struct knot {
    float frame;
    vec3 value;
    bool hard, exists;
} knot;

static vec3 values_from(const row *of, uint32_t first)
{
    return v3(of->values[first], of->values[first + 1], of->values[first + 2]);
}

static void check_width(context *ctx, const track_spec *track, const row *each, uint32_t timing, uint32_t width)
{
    static const char *const timings[] = {"", "a frame and then ", "cycles, a phase and then "};
    if (each->width <= timing || each->width > timing + width)
        fail(ctx, each->at, "clip.row", "this row of \"%s\" has %u numbers; write %s%s", track->from.name, each->width,
             timings[timing], width == 1 ? "one value" : text_format(ctx, "up to %u values", width));
}

void curves_check_hold(context *ctx, const track_spec *track, uint32_t width)
{
    if (track->rows.count != 1)
        fail(ctx, track->from.at, "clip.row", "\"%s\" holds several rows; write one, or move them to keys",
             track->from.name);
    check_width(ctx, track, track->rows.items, 0, width);
}

void curves_check_keys(context *ctx, const track_spec *track, uint32_t width, float last_frame)
{
    for (uint32_t i = 0; i < track->rows.count; i++) {
        const row *each = &track->rows.items[i];
        check_width(ctx, track, each, 1, width);
        if (i && each->values[0] <= each[-1].values[0])
            fail(ctx, each->at, "clip.key_order",
                 "the key at frame %s comes after the one at frame %s; put the keys in order, one to a frame",
                 text_number(ctx, each->values[0]), text_number(ctx, each[-1].values[0]));
        if (each->values[0] < 0 || each->values[0] > last_frame + 0.001f)
            fail(ctx, each->at, "clip.key_range", "the key at frame %s is %s of the clip; use frames 0 to %s",
                 text_number(ctx, each->values[0]), each->values[0] < 0 ? "before the start" : "past the end",
                 text_number(ctx, last_frame));
    }
}

void curves_check_loop(context *ctx, const track_spec *track, float period)
{
    const row *first = track->rows.items, *last = track->rows.count ? first + track->rows.count - 1 : NULL;
    if (last && last->values[0] >= first->values[0] + period &&
        v3_distance(values_from(first, 1), values_from(last, 1)) > 0)
        report(
            ctx, SINEW_SEVERITY_WARNING, last->at, "clip.loop_key",
            "a loop ends on its first key, so this last key of \"%s\" is not played; give it the first key's values, "
            "or move it to an earlier frame",
            track->from.name);
}

void curves_check_waves(context *ctx, const track_spec *track, uint32_t width)
{
    for (uint32_t i = 0; i < track->rows.count; i++) {
        const row *each = &track->rows.items[i];
        check_width(ctx, track, each, 2, width);
        if (each->values[0] < 1 || each->values[0] != floorf(each->values[0]))
            fail(ctx, each->at, "clip.wave",
                 "a wave of %s cycles would jump at the seam of a loop; use a whole number from 1",
                 text_number(ctx, each->values[0]));
    }
}

vec3 curves_hold(const track_spec *track)
{
    return values_from(track->rows.items, 0);
}

static knot knot_at(const rows *keys, int count, int index, float period)
{
    if (count < 1 || (period <= 0 && (index < 0 || index >= count)))
        return (knot){0};
    int laps = (index + 2 * count) / count - 2;
    const row *key = &keys->items[index - laps * count];
    return (knot){key->values[0] + (float)laps * period, values_from(key, 1), key->hard, true};
}

/* The harmonic mean of the two slopes (Fritsch and Butland, 1984), and level at a turning point. */
static float slope_between(float in, float out)
{
    return in * out > 0 ? 2 * in * out / (in + out) : 0;
}

static vec3 slope_at(knot before, knot at, knot after)
{
    if (!before.exists || !after.exists || at.hard)
        return v3(0, 0, 0);
    vec3 in = v3_scale(v3_sub(at.value, before.value), 1 / (at.frame - before.frame));
    vec3 out = v3_scale(v3_sub(after.value, at.value), 1 / (after.frame - at.frame));
    return v3(slope_between(in.x, out.x), slope_between(in.y, out.y), slope_between(in.z, out.z));
}

vec3 curves_keys(const track_spec *track, float frame, float period)
{
    const rows *keys = &track->rows;
    int count = (int)keys->count, low = -1;
    if (period > 0) {
        frame -= floorf(frame / period) * period;
        count -= count > 1 && keys->items[count - 1].values[0] >= keys->items[0].values[0] + period;
    }
    for (int high = count; high - low > 1;) {
        int middle = (low + high) / 2;
        *(keys->items[middle].values[0] <= frame ? &low : &high) = middle;
    }
    knot from = knot_at(keys, count, low, period), to = knot_at(keys, count, low + 1, period);
    if (!from.exists || !to.exists)
        return from.exists ? from.value : to.value;
    float span = to.frame - from.frame, t = (frame - from.frame) / span;
    vec3 rise = v3_sub(to.value, from.value),
         leave = v3_scale(slope_at(knot_at(keys, count, low - 1, period), from, to), span);
    if (from.hard && !knot_at(keys, count, low - 1, period).exists)
        leave = rise;
    /* Toward a hard key the curve is a parabola, as a fall is; between two it is a straight line. */
    leave = from.hard && to.hard ? rise : leave;
    vec3 arrive = to.hard ? v3_sub(v3_scale(rise, 2), leave)
                          : v3_scale(slope_at(from, to, knot_at(keys, count, low + 2, period)), span);
    return v3_step(v3_step(v3_step(from.value, rise, t * t * (3 - 2 * t)), leave, t * square(1 - t)), arrive,
                   t * t * (t - 1));
}

vec3 curves_waves(const track_spec *track, float progress)
{
    vec3 sum = {0};
    for (uint32_t i = 0; i < track->rows.count; i++) {
        const row *wave = &track->rows.items[i];
        sum = v3_step(sum, values_from(wave, 2), cosine(2 * PI * (wave->values[0] * progress - wave->values[1])));
    }
    return sum;
}
