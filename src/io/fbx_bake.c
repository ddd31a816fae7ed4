/* Each node is sampled at the keys of its curves, on both sides of a jump, and in between until straight lines and
 * shortest arcs follow it closely. */
#include "io/fbx_bake.h"

/* Keys this close are frames that an exporter baked. Euler angles that wrap from one to the next would spin the node
 * round, so frames are joined by the shortest arc where the curves stray that far from it. */
static const double SLOWEST_USUAL_RATE = 20, FRAME_SLACK = 1.01;
static const float WRAPPED_STRAY = 5 * DEGREE;
/* A file with more keys is a capture or a pack of baked clips. Sampling between its frames would cost seconds. */
enum { MOST_KEYS_FOR_SUBFRAMES = 500000 };
/* Seconds. Keys within an instant are one, and a jump is placed that far from its key so that rounding cannot miss
 * it. */
static const double INSTANT = 1e-5, SHORTEST_STEP = 3e-3;
/* How closely samples follow the curves: in radians, as a share of the way between two keys, and no closer than floats
 * can. A chain of several joints then stays within 0.1 degrees and 0.1 %. */
static const float TURN_TOLERANCE = 0.02f * DEGREE, WAY_TOLERANCE = 2e-4f, ROUNDING = 2e-6f;
/* Where a cubic strays most from its chord: an arch in the middle, and an S to either side. */
static const double PROBES[] = {0.5, 0.2113, 0.7887};
enum { PROBE_COUNT = 3, MIDDLE_PROBE = 0, SAMPLES_A_BLOCK = 256 };

typedef struct sample {
    double time;
    transform local;
} sample;

typedef struct sample_block {
    float times[SAMPLES_A_BLOCK];
    transform locals[SAMPLES_A_BLOCK];
    bool is_key[SAMPLES_A_BLOCK];
    struct sample_block *next;
} sample_block;

typedef struct baking {
    fbx_file *file;
    fbx_span span;
    double origin, longest_frame;
    fbx_baker *baker;
    /* For one node: */
    fbx_local node;
    sample_block *first, *last;
    uint32_t count, key_count;
    float translation_tolerance, scale_tolerance; /* between the present two keys */
} baking;

void fbx_bake_require_room(const fbx_baker *baker, double more)
{
    if (baker->sample_count + more > FBX_MOST_SAMPLES)
        fail(baker->tree->file->ctx, (place){baker->tree->file->path, 0, 0}, "limit.fbx_keys",
             "the takes need over %d poses, counting each node's; export fewer or shorter takes", FBX_MOST_SAMPLES);
}

static void keep(baking *job, double time, const transform *local)
{
    uint32_t slot = job->count++ % SAMPLES_A_BLOCK;
    fbx_bake_require_room(job->baker, 1);
    job->baker->sample_count++;
    if (!slot) {
        sample_block *block = TEMP_UNSET(job->file->ctx, sample_block, 1);
        *(job->count > 1 ? &job->last->next : &job->first) = block;
        job->last = block;
    }
    job->last->times[slot] = (float)(time - job->origin);
    job->last->locals[slot] = *local;
    job->last->is_key[slot] = false;
}

static void keep_key(baking *job, const sample *key)
{
    keep(job, key->time, &key->local);
    job->last->is_key[(job->count - 1) % SAMPLES_A_BLOCK] = true;
    job->key_count++;
}

static sample sample_at(const baking *job, double time)
{
    return (sample){time, fbx_local_at(&job->node, time)};
}

static bool is_near(vec3 a, vec3 b, float tolerance)
{
    return v3_distance(a, b) <= tolerance + ROUNDING * v3_length(a);
}

/* In radians, and exact for small angles. */
static float turn_between(quat a, quat b)
{
    quat apart = quat_mul(quat_inverse(a), b);
    return 2 * v3_length(v3(apart.x, apart.y, apart.z));
}

static void set_tolerances(baking *job, const sample *from, const sample *to, const sample *probes)
{
    float way = v3_distance(from->local.translation, to->local.translation), least = FAR;
    for (uint32_t p = 0; p < PROBE_COUNT; p++) {
        vec3 scale = probes[p].local.scale;
        way = greater(way, v3_distance(from->local.translation, probes[p].local.translation));
        least = lesser(least, v3_most(v3(fabsf(scale.x), fabsf(scale.y), fabsf(scale.z))));
    }
    job->translation_tolerance = WAY_TOLERANCE * way;
    job->scale_tolerance = WAY_TOLERANCE * least;
}

static sample probe(const baking *job, const sample *from, const sample *to, uint32_t index)
{
    return sample_at(job, from->time + PROBES[index] * (to->time - from->time));
}

static float stray_from_arc(const sample *from, const sample *to, const sample *probed, uint32_t index)
{
    return turn_between(quat_slerp(from->local.rotation, to->local.rotation, (float)PROBES[index]),
                        probed->local.rotation);
}

static bool lies_between(const baking *job, const sample *from, const sample *to, const sample *probed, uint32_t index)
{
    const transform *a = &from->local, *b = &to->local;
    float share = (float)PROBES[index];
    return is_near(v3_mix(a->translation, b->translation, share), probed->local.translation,
                   job->translation_tolerance) &&
           is_near(v3_mix(a->scale, b->scale, share), probed->local.scale, job->scale_tolerance) &&
           stray_from_arc(from, to, probed, index) <= TURN_TOLERANCE;
}

static void refine(baking *job, const sample *from, const sample *to);

static void split(baking *job, const sample *from, const sample *middle, const sample *to)
{
    refine(job, from, middle);
    keep(job, middle->time, &middle->local);
    refine(job, middle, to);
}

/* Keeps the samples that are needed between two. */
static void refine(baking *job, const sample *from, const sample *to)
{
    if (to->time - from->time <= SHORTEST_STEP)
        return;
    const sample middle = probe(job, from, to, MIDDLE_PROBE);
    for (uint32_t p = 0; p < PROBE_COUNT; p++) {
        sample probed = p == MIDDLE_PROBE ? middle : probe(job, from, to, p);
        if (!lies_between(job, from, to, &probed, p)) {
            split(job, from, &middle, to);
            return;
        }
    }
}

static void refine_between_keys(baking *job, const sample *from, const sample *to)
{
    bool are_frames = to->time - from->time <= job->longest_frame, is_straight = true;
    if (to->time - from->time <= SHORTEST_STEP || (are_frames && job->baker->key_count > MOST_KEYS_FOR_SUBFRAMES))
        return;
    sample probes[PROBE_COUNT];
    for (uint32_t p = 0; p < PROBE_COUNT; p++) {
        probes[p] = probe(job, from, to, p);
        if (are_frames && stray_from_arc(from, to, &probes[p], p) > WRAPPED_STRAY)
            return;
    }
    set_tolerances(job, from, to, probes);
    for (uint32_t p = 0; p < PROBE_COUNT; p++)
        is_straight = is_straight && lies_between(job, from, to, &probes[p], p);
    if (!is_straight)
        split(job, from, &probes[MIDDLE_PROBE], to);
}

static double next_key(const baking *job, double time)
{
    double next = job->span.to;
    for (fbx_curve *curve = job->node.curves.first; curve; curve = curve->next) {
        double found = fbx_curve_next_key(curve, time + 2 * INSTANT);
        next = found < next && found > time ? found : next;
    }
    fbx_spend(job->file, job->node.curves.count / 4);
    return next > job->span.to - 2 * INSTANT ? job->span.to : next;
}

static bool jumps_between(const baking *job, double from, double to)
{
    const double SMOOTH_RATIO = 4; /* a jump is far larger than the change over the next instant */
    for (fbx_curve *curve = job->node.curves.first; curve; curve = curve->next) {
        if (!curve->may_jump)
            continue;
        fbx_spend(job->file, 3);
        double beside = fbx_curve_value(curve, to);
        if (fabs(beside - fbx_curve_value(curve, from)) >
            SMOOTH_RATIO * fabs(fbx_curve_value(curve, 2 * to - from) - beside))
            return true;
    }
    return false;
}

/* Keeps what follows the key `from`, up to and with the key `to`. */
static void bake_between(baking *job, const sample *from, const sample *to)
{
    sample start = *from, end = *to;
    bool has_room = to->time - from->time > 2 * INSTANT;
    if (has_room && jumps_between(job, from->time, from->time + INSTANT)) {
        start = sample_at(job, from->time + INSTANT);
        keep(job, start.time, &from->local);
        keep(job, start.time, &start.local);
    }
    if (has_room && jumps_between(job, to->time, to->time - INSTANT))
        end = sample_at(job, to->time - INSTANT);
    refine_between_keys(job, &start, &end);
    if (end.time < to->time) {
        keep(job, end.time, &end.local);
        keep(job, end.time, &to->local);
    }
    keep_key(job, to);
}

static const float *part_of(const transform *local, channel_path path)
{
    return path == PATH_TRANSLATION ? &local->translation.x
           : path == PATH_ROTATION  ? &local->rotation.x
                                    : &local->scale.x;
}

/* A part that never changes gets a single key. */
static asset_channel make_channel(const baking *job, uint32_t node, channel_path path, const float *times)
{
    size_t width = path == PATH_ROTATION ? 4 : 3, size = width * sizeof(float);
    const float *first = part_of(job->first->locals, path);
    const sample_block *block = job->first;
    bool changes = false;
    for (uint32_t k = 0; k < job->count && !changes; k++) {
        block = k && k % SAMPLES_A_BLOCK == 0 ? block->next : block;
        changes = memcmp(part_of(&block->locals[k % SAMPLES_A_BLOCK], path), first, size) != 0;
    }
    uint32_t count = changes ? job->count : 1;
    float *values = NEW(job->file->ctx, float, width *count);
    block = job->first;
    for (uint32_t k = 0; k < count; k++) {
        if (k && k % SAMPLES_A_BLOCK == 0) {
            block = block->next;
            fbx_spend(job->file, SAMPLES_A_BLOCK / 4);
        }
        memcpy(values + width * k, part_of(&block->locals[k % SAMPLES_A_BLOCK], path), size);
    }
    return (asset_channel){node, path, KEYS_LINEAR, count, times, values};
}

/* Of all the samples, or of those at the file's own keys. */
static const float *make_times(const baking *job, bool keys_only)
{
    float *times = NEW(job->file->ctx, float, keys_only ? job->key_count : job->count), *next = times;
    const sample_block *block = job->first;
    for (uint32_t k = 0; k < job->count; k++) {
        block = k && k % SAMPLES_A_BLOCK == 0 ? block->next : block;
        if (!keys_only || block->is_key[k % SAMPLES_A_BLOCK])
            *next++ = block->times[k % SAMPLES_A_BLOCK];
    }
    return times;
}

static void bake_node(baking *job, uint32_t node, scene_animation *into)
{
    for (const fbx_curve *curve = job->node.curves.first; curve; curve = curve->next)
        fbx_bake_require_room(job->baker, fbx_curve_repeated_keys(curve, job->span));
    job->count = job->key_count = 0;
    sample key = sample_at(job, job->span.from);
    keep_key(job, &key);
    while (key.time < job->span.to) {
        sample next = sample_at(job, next_key(job, key.time));
        bake_between(job, &key, &next);
        key = next;
    }
    const float *times = make_times(job, false);
    if (job->key_count > into->channels->key_count)
        *into->channels = (asset_channel){0,
                                          PATH_TRANSLATION,
                                          KEYS_LINEAR,
                                          job->key_count,
                                          make_times(job, true),
                                          NEW(job->file->ctx, float, 3 * (size_t)job->key_count)};
    for (channel_path path = PATH_TRANSLATION; path <= PATH_SCALE; path++)
        into->channels[into->channel_count++] = make_channel(job, node, path, times);
}

static double longest_frame(const fbx_objects *objects)
{
    enum { CUSTOM_TIME_MODE = 14 };
    double rate =
        fbx_setting(objects, "TimeMode", 0) == CUSTOM_TIME_MODE ? fbx_setting(objects, "CustomFrameRate", 0) : 0;
    return FRAME_SLACK / (rate >= 1 && rate < SLOWEST_USUAL_RATE ? rate : SLOWEST_USUAL_RATE);
}

void fbx_bake(fbx_baker *baker, const fbx_stack *stack, scene_animation *into)
{
    const fbx_tree *tree = baker->tree;
    context *ctx = tree->file->ctx;
    baking job = {tree->file, .longest_frame = longest_frame(tree->objects), .baker = baker};
    job.span = fbx_stack_span(tree, stack, &job.origin);
    into->channels = TEMP_UNSET(ctx, asset_channel, 1 + 6 * (size_t)tree->count);
    into->channels[into->channel_count++] = (asset_channel){0};
    for (uint32_t n = 0; n < tree->count; n++) {
        const uint32_t scene_nodes[] = {n, tree->nodes[n].unscaler};
        for (uint32_t i = 0; i < COUNT_OF(scene_nodes) && scene_nodes[i] != NONE; i++) {
            scratch_mark mark = scratch_begin(ctx);
            job.node = fbx_local_read(tree, stack, n, i > 0);
            if (job.node.is_driven)
                bake_node(&job, scene_nodes[i], into);
            scratch_rewind(ctx, mark);
        }
    }
    into->channels = CLONE(ctx, asset_channel, into->channels, into->channel_count);
    into->start = (float)(job.span.from - job.origin);
    into->end = (float)(job.span.to - job.origin);
}
