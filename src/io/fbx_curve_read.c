/* Unpacks a curve's keys, and works out the tangents that the file leaves to its reader. Autodesk does not publish the
 * rules for automatic tangents; these are the ones that the ufbx project measured. */
#include "io/fbx_curve.h"

enum {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_CONSTANT_NEXT = 0x100,
    KEY_TCB = 0x200,
    KEY_USER = 0x400,
    KEY_FLAT_BESIDE_EQUAL = 0x1000,
    KEY_TIME_INDEPENDENT = 0x2000,
    KEY_NO_OVERSHOOT = 0x4000,
    KEY_WEIGHTED_OUT = 0x1000000,
    KEY_NEXT_WEIGHTED_IN = 0x2000000
};
enum { FIRST_VERSION_WITH_BITS_AS_TEXT = 7200, ATTRIBUTE_NUMBERS = 4 };
static const float PLAIN_WEIGHT = 1.0f / 3, WEIGHT_UNIT = 1e-4f;

/* What a run of keys shares. The numbers are the slope out, the next key's slope in, and both weights packed in the
 * bits of one. An automatic key has biases for slopes, and a TCB key has its tension, continuity and bias. */
typedef struct attribute {
    uint32_t flags;
    float numbers[ATTRIBUTE_NUMBERS];
} attribute;

/* The straight lines from a key to its neighbours. One that is missing lasts 0 seconds. */
typedef struct chords {
    double seconds_in, seconds_out, slope_in, slope_out;
} chords;

static chords chords_at(const fbx_curve *curve, uint32_t k)
{
    const fbx_key *key = &curve->keys[k], *before = key - (k > 0), *after = key + (k + 1 < curve->key_count);
    chords made = {key->time - before->time, after->time - key->time};
    made.slope_in = made.seconds_in > 0 ? ((double)key->value - before->value) / made.seconds_in : 0;
    made.slope_out = made.seconds_out > 0 ? ((double)after->value - key->value) / made.seconds_out : 0;
    return made;
}

static bool is_end(const chords *at)
{
    return at->seconds_in <= 0 || at->seconds_out <= 0;
}

/* Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control", 1984. */
static float tcb_slope(const chords *at, double tension, double continuity, double bias)
{
    double sum = (1 + bias) * (1 + continuity) * at->slope_in + (1 - bias) * (1 - continuity) * at->slope_out;
    return (float)((1 - tension) * (is_end(at) ? sum : sum / 2));
}

/* A bias of 100 turns the tangent onto the chord out, and -100 onto the chord in. Past 500 it also steepens it. */
static double biased_slope(const chords *at, double slope, double bias)
{
    const double FULL_BIAS = 100, STEEPENS_FROM = 5, STEEPENING = 40, NO_GAP = 1e-5;
    double share = fabs(bias) / FULL_BIAS, excess = share > STEEPENS_FROM ? share - STEEPENS_FROM : 0;
    double gap = is_end(at) ? 0 : (bias > 0 ? at->slope_out : at->slope_in) - slope;
    return slope + share * gap + copysign(STEEPENING * excess * excess, fabs(gap) > NO_GAP ? gap : bias);
}

/* So that neither handle passes the value of the key beyond it. */
static double without_overshoot(const chords *at, const fbx_key *key, double slope)
{
    if (slope * at->slope_in <= 0 || slope * at->slope_out <= 0 || key->in.weight <= 0 || key->out.weight <= 0)
        return 0;
    double steepest_in = at->slope_in / key->in.weight, steepest_out = at->slope_out / key->out.weight;
    double steepest = fabs(steepest_in) < fabs(steepest_out) ? steepest_in : steepest_out;
    return fabs(slope) < fabs(steepest) ? slope : steepest;
}

static float automatic_slope(const chords *at, const fbx_key *key, uint32_t flags, double bias)
{
    double seconds = at->seconds_in + at->seconds_out;
    bool beside_equal = (at->seconds_in > 0 && at->slope_in == 0) || (at->seconds_out > 0 && at->slope_out == 0);
    if (seconds <= 0 || (flags & KEY_FLAT_BESIDE_EQUAL && beside_equal))
        return 0;
    /* The slope from neighbour to neighbour, averaged with the parabola's, is the mean of the two chords. */
    double slope = (at->slope_in * at->seconds_in + at->slope_out * at->seconds_out) / seconds;
    if (!(flags & KEY_TIME_INDEPENDENT))
        slope = biased_slope(at, is_end(at) ? slope : (at->slope_in + at->slope_out) / 2, bias);
    return (float)(flags & KEY_NO_OVERSHOOT ? without_overshoot(at, key, slope) : slope);
}

static float unpack_weight(const attribute *of, uint32_t flag, uint32_t shift)
{
    uint32_t packed;
    memcpy(&packed, &of->numbers[2], sizeof packed);
    return of->flags & flag ? lesser((float)(packed >> shift & 0xffff) * WEIGHT_UNIT, 1) : PLAIN_WEIGHT;
}

/* The key's tangent in is as the key before left it. Gives that of the next key. */
static fbx_tangent shape_key(fbx_curve *curve, uint32_t k, const attribute *given)
{
    fbx_key *key = &curve->keys[k];
    const chords at = chords_at(curve, k);
    if (given->flags & KEY_CONSTANT) {
        key->onward = given->flags & KEY_CONSTANT_NEXT ? FBX_HOLD_NEXT : FBX_HOLD;
        return key->out = (fbx_tangent){0, PLAIN_WEIGHT};
    }
    if (!(given->flags & KEY_CUBIC)) {
        key->onward = FBX_LINEAR;
        return key->out = (fbx_tangent){(float)at.slope_out, PLAIN_WEIGHT};
    }
    key->onward = FBX_CUBIC;
    if (given->flags & KEY_TCB) {
        key->in.slope = tcb_slope(&at, given->numbers[0], -given->numbers[1], given->numbers[2]);
        key->out = (fbx_tangent){tcb_slope(&at, given->numbers[0], given->numbers[1], given->numbers[2]), PLAIN_WEIGHT};
        return (fbx_tangent){0, PLAIN_WEIGHT};
    }
    key->out = (fbx_tangent){given->numbers[0], unpack_weight(given, KEY_WEIGHTED_OUT, 0)};
    if (!(given->flags & KEY_USER)) {
        bool follows_cubic = k > 0 && key[-1].onward == FBX_CUBIC;
        key->in.slope = automatic_slope(&at, key, given->flags, follows_cubic ? -key->in.slope : 0);
        key->out.slope = automatic_slope(&at, key, given->flags, key->out.slope);
    }
    return (fbx_tangent){given->numbers[1], unpack_weight(given, KEY_NEXT_WEIGHTED_IN, 16)};
}

static uint32_t low_bits(double number)
{
    return fbx_is_finite(number) ? (uint32_t)(int64_t)number : 0;
}

static attribute read_attribute(const fbx_file *file, double flags, const double *numbers)
{
    attribute read = {low_bits(flags)};
    for (uint32_t i = 0; i < ATTRIBUTE_NUMBERS; i++) {
        /* A few writers keep to decimals where Autodesk's write each float's bits as an integer. */
        bool is_bits = !file->is_binary && file->version >= FIRST_VERSION_WITH_BITS_AS_TEXT;
        if (is_bits && numbers[i] == floor(numbers[i]))
            memcpy(&read.numbers[i], &(uint32_t){low_bits(numbers[i])}, sizeof(float));
        else
            read.numbers[i] = fbx_is_finite(numbers[i]) ? (float)numbers[i] : NAN;
    }
    return read;
}

/* Keys that no run covers are as the last run's, or else linear. */
static void shape_keys(fbx_file *file, const fbx_record *record, fbx_curve *curve)
{
    const fbx_record *flags_record = fbx_child(file, record, "KeyAttrFlags");
    uint32_t run_count = fbx_array_length(file, flags_record), run = 0;
    const double *flags = fbx_array(file, flags_record, run_count);
    const double *numbers = fbx_array(file, fbx_child(file, record, "KeyAttrDataFloat"), ATTRIBUTE_NUMBERS * run_count);
    const double *lengths = fbx_array(file, fbx_child(file, record, "KeyAttrRefCount"), run_count);
    attribute shared = {0};
    fbx_tangent arriving = {0, PLAIN_WEIGHT};
    uint64_t covered = 0;
    for (uint32_t k = 0; k < curve->key_count; k++) {
        for (; covered <= k && run < run_count; covered += low_bits(lengths[run++]))
            shared = read_attribute(file, flags[run], numbers + (size_t)ATTRIBUTE_NUMBERS * run);
        fbx_spend(file, 1);
        curve->keys[k].in = arriving;
        arriving = shape_key(curve, k, &shared);
    }
}

static fbx_extrapolation read_extrapolation(fbx_file *file, const fbx_object *curve, const char *name)
{
    const fbx_record *record = fbx_child(file, curve->record, name);
    fbx_value type = fbx_value_at(file, fbx_child(file, record, "Type"), 0);
    fbx_value repeats = fbx_value_at(file, fbx_child(file, record, "Repetition"), 0);
    uint64_t letter = type.text.size == 1 ? type.text.data[0] : type.whole;
    bool is_counted = repeats.kind == FBX_NUMBER && repeats.number >= 0;
    bool cycles = letter == FBX_REPEAT || letter == FBX_MIRROR || letter == FBX_ACCUMULATE;
    if (letter == FBX_KEEP_SLOPE)
        return (fbx_extrapolation){FBX_KEEP_SLOPE, INFINITY};
    if (!cycles || (is_counted && repeats.number < 1))
        return (fbx_extrapolation){FBX_CONSTANT, 0};
    return (fbx_extrapolation){(fbx_extrapolation_kind)letter, is_counted ? floor(repeats.number) : INFINITY};
}

uint32_t fbx_curve_key_count(fbx_file *file, const fbx_object *curve)
{
    return curve ? fbx_array_length(file, fbx_child(file, curve->record, "KeyTime")) : 0;
}

static const double *read_ticks(fbx_file *file, const fbx_object *curve, uint32_t count)
{
    const fbx_record *record = fbx_child(file, curve->record, "KeyTime");
    const double *ticks = fbx_array(file, record, count);
    for (uint32_t k = 0; k < count; k++)
        if (!fbx_is_finite(ticks[k]) || (k && floor(ticks[k]) < floor(ticks[k - 1])))
            fbx_fail_damaged(file, record->name.data, "a curve's keys are not in order of time");
    return ticks;
}

static void widen(fbx_span *span, double from, double to)
{
    span->from = from < span->from ? from : span->from;
    span->to = to > span->to ? to : span->to;
}

void fbx_curve_widen(const fbx_objects *in, const fbx_object *curve, fbx_span *keyed, fbx_span *moving)
{
    scratch_mark mark = scratch_begin(in->file->ctx);
    uint32_t count = fbx_curve_key_count(in->file, curve);
    const double *ticks = read_ticks(in->file, curve, count);
    double first = floor(ticks[0]) / in->ticks_a_second, last = floor(ticks[count - 1]) / in->ticks_a_second;
    widen(keyed, first, last);
    widen(moving, first, last);
    if (last > first)
        widen(moving, first - (last - first) * read_extrapolation(in->file, curve, "Pre-Extrapolation").repeats,
              last + (last - first) * read_extrapolation(in->file, curve, "Post-Extrapolation").repeats);
    scratch_rewind(in->file->ctx, mark);
}

fbx_curve *fbx_curve_read(const fbx_objects *in, const fbx_object *curve, const char *owner)
{
    fbx_file *file = in->file;
    uint32_t count = fbx_curve_key_count(file, curve);
    if (!count)
        return NULL;
    fbx_curve *read = TEMP(file->ctx, fbx_curve, 1);
    *read = (fbx_curve){TEMP_UNSET(file->ctx, fbx_key, count), count};
    scratch_mark mark = scratch_begin(file->ctx);
    const double *ticks = read_ticks(file, curve, count);
    const double *values = fbx_array(file, fbx_child(file, curve->record, "KeyValueFloat"), count);
    for (uint32_t k = 0; k < count; k++) {
        if (!fbx_is_finite(values[k]))
            fbx_fail_not_finite(file, owner);
        read->keys[k] = (fbx_key){floor(ticks[k]) / in->ticks_a_second, (float)values[k]};
    }
    shape_keys(file, curve->record, read);
    scratch_rewind(file->ctx, mark);
    read->before = read->after = (fbx_extrapolation){FBX_CONSTANT, 0};
    if (read->keys[count - 1].time > read->keys[0].time) {
        read->before = read_extrapolation(file, curve, "Pre-Extrapolation");
        read->after = read_extrapolation(file, curve, "Post-Extrapolation");
    }
    read->may_jump = read->before.kind == FBX_REPEAT || read->after.kind == FBX_REPEAT;
    for (const fbx_key *key = read->keys; key + 1 < read->keys + count; key++)
        read->may_jump |= (key->onward >= FBX_HOLD || key->time == key[1].time) && key->value != key[1].value;
    return read;
}
