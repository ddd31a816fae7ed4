/* Plays every clip 30 times a second, a reel to a job, and adds up what each reel saw. */
#include "stages/check/study.h"

#include "base/jobs.h"
#include "codec/json.h"
#include "model/take.h"

enum { NEW_FRAMES = REEL_FRAMES - 1, MOST_CLIPS = 1024 };

/* Vertices, facets and bones, times frames: about a minute's work. */
#define MOST_WORK 2e10

typedef struct reel_job {
    uint32_t clip, first_frame;
    tally seen;
} reel_job;

typedef struct screening {
    const study *of;
    const played_clip *clips;
    LIST(reel_job) jobs;
} screening;

static float tame(double value)
{
    return value > -SUBJECT_FARTHEST && value < SUBJECT_FARTHEST ? (float)value : 0;
}

static bool is_true(const json *value)
{
    return value && (value->type == JSON_BOOL || value->type == JSON_NUMBER) && value->number != 0;
}

static void read_extras(context *ctx, const json *extras, played_clip *into)
{
    into->says_loop = json_get(extras, "loop") != NULL;
    into->loops = is_true(json_get(extras, "loop"));
    into->has_root_motion = is_true(json_get(extras, "root_motion"));
    into->contact = NONE;
    for (uint32_t i = 0; contact_names[i]; i++)
        if (text_equal(json_text_or(json_get(extras, "contact"), NULL), contact_names[i]))
            into->contact = i;
    into->speed = tame(json_number_or(json_get(extras, "speed"), 0));
    const json *travel = json_get(extras, "travel");
    for (uint32_t i = 0; json_at(travel, i); i++) {
        float key[4];
        for (uint32_t k = 0; k < 4; k++)
            key[k] = tame(json_number_or(json_at(json_at(travel, i), k), 0));
        *PUSH(ctx, into->travel) = (travel_key){key[0], v3(key[1], key[2], key[3])};
    }
}

static played_clip describe(context *ctx, const study *of, uint32_t index)
{
    const scene_animation *animation = &of->subject.scene->animations[index];
    played_clip clip = {animation, animation->name, .seconds = greater(animation->end - animation->start, 0)};
    if (!clip.name[0])
        clip.name = text_format(ctx, "animation %u", index);
    if (!(clip.seconds * FRAMES_A_SECOND <= MOST_FRAMES + 1))
        fail(ctx, (place){of->subject.scene->path, 0, 0}, "limit.frames",
             "the clip \"%s\" lasts %s s, over the limit of %d s; cut it shorter", clip.name,
             text_number(ctx, clip.seconds), MOST_FRAMES / FRAMES_A_SECOND);
    clip.last_frame = take_steps(clip.seconds);
    read_extras(ctx, animation->extras, &clip);
    for (uint32_t c = 0; c < of->expected->clip_count; c++)
        if (text_equal(of->expected->clips[c].name, clip.name))
            clip.expected = &of->expected->clips[c];
    return clip;
}

played_clip *clips_describe(context *ctx, const study *of)
{
    enum { NODE_COST = 40, FRAME_COST = 20000 };
    const scene *from = of->subject.scene;
    if (from->animation_count > MOST_CLIPS)
        fail(ctx, (place){from->path, 0, 0}, "limit.clips", "the file has over %d clips; split it", MOST_CLIPS);
    played_clip *clips = NEW(ctx, played_clip, from->animation_count);
    double frame_cost = (double)FRAME_COST + of->subject.vertex_count;
    for (uint32_t which = 0; which < LAYER_COUNT; which++)
        frame_cost += of->subject.facets[which].count;
    double work = 0;
    for (uint32_t a = 0; a < from->animation_count; a++) {
        clips[a] = describe(ctx, of, a);
        double movers = (double)from->node_count + of->subject.bind_count + from->animations[a].channel_count;
        work += (clips[a].last_frame + REEL_FRAMES) * (frame_cost + NODE_COST * movers);
    }
    if (work > MOST_WORK)
        fail(ctx, (place){from->path, 0, 0}, "limit.frames",
             "the clips hold too many frames to check on a mesh of this size; split them between files");
    return clips;
}

/* How far a game has moved the creature by this time. */
static vec3 travel_at(const played_clip *clip, float time)
{
    const travel_key *keys = clip->travel.items;
    if (!clip->travel.count)
        return v3(0, 0, clip->speed * time);
    uint32_t low = 0;
    uint32_t high = clip->travel.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(keys[middle].time <= time ? &low : &high) = middle;
    }
    if (high == clip->travel.count || time <= keys[low].time)
        return keys[low].shift;
    return v3_mix(keys[low].shift, keys[high].shift, (time - keys[low].time) / (keys[high].time - keys[low].time));
}

/* A baked clip has a key on every frame. Taking the key's own time spares a blend that would change nothing. */
static float key_time(const played_clip *clip, uint32_t frame, float time)
{
    const scene_animation *animation = clip->animation;
    for (uint32_t c = 0; c < animation->channel_count; c++) {
        const scene_channel *channel = &animation->channels[c];
        if (channel->key_count == clip->last_frame + 1)
            return fabsf(channel->times[frame] - animation->start - time) < 1e-4f ? channel->times[frame]
                                                                                  : animation->start + time;
    }
    return animation->start + time;
}

static shot take_shot(context *ctx, const study *of, const played_clip *clip, uint32_t first_frame)
{
    const scene *from = of->subject.scene;
    size_t nodes = from->node_count;
    shot seen = {.clip = clip};
    seen.locals = TEMP(ctx, transform, nodes * REEL_FRAMES);
    seen.worlds = TEMP(ctx, affine, nodes * REEL_FRAMES);
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        context_heed_cancel(ctx);
        uint32_t frame = lesser_count(first_frame + lane, clip->last_frame);
        float time = (float)((double)clip->seconds * frame / clip->last_frame);
        seen.frames[lane] = frame;
        seen.travel[lane] = clip->has_root_motion ? v3(0, 0, 0) : travel_at(clip, time);
        scene_sample(from, clip->animation, key_time(clip, frame, time), seen.locals + lane * nodes);
        scene_place(from, seen.locals + lane * nodes, seen.worlds + lane * nodes);
    }
    seen.reel = reel_make(ctx, &of->subject, seen.worlds);
    return seen;
}

static tally empty_tally(void)
{
    tally empty = {.box = NO_BOUNDS};
    for (uint32_t m = 0; m < MEASURE_COUNT; m++)
        empty.peaks[m].node = NONE;
    return empty;
}

static void measure_reel(context *worker, void *data, uint32_t index)
{
    const screening *all = data;
    const study *of = all->of;
    reel_job *mine = &all->jobs.items[index];
    shot seen = take_shot(worker, of, &all->clips[mine->clip], mine->first_frame);
    bones_measure(worker, of, &seen, &mine->seen);
    context_heed_cancel(worker);
    footing_measure(worker, of, &seen, &mine->seen);
    strain_measure(worker, of, &seen, &mine->seen);
    if (of->is_closed && (of->fixture_count || of->hands.count)) {
        reel_fit_tree(worker, &seen.reel, &of->tree);
        buried_measure(worker, of, &seen, &mine->seen);
    }
    fixtures_measure(worker, of, &seen, &mine->seen);
}

static void add_tally(context *ctx, tally *whole, const tally *part)
{
    for (uint32_t m = 0; m < MEASURE_COUNT; m++)
        peak_raise(&whole->peaks[m], part->peaks[m]);
    whole->box = bounds_with(bounds_with(whole->box, part->box.low), part->box.high);
    whole->end_height = part->end_height;
    for (uint32_t i = 0; i < part->footfalls.count; i++)
        *PUSH(ctx, whole->footfalls) = part->footfalls.items[i];
    for (uint32_t i = 0; i < part->gapped.count; i++)
        *PUSH(ctx, whole->gapped) = part->gapped.items[i];
    for (uint32_t i = 0; i < part->warped.count; i++)
        *PUSH(ctx, whole->warped) = part->warped.items[i];
}

/* Leaves each piece once, and gives how many that is. */
static uint32_t drop_repeats(context *ctx, const study *of, uint32_t *pieces, uint32_t count)
{
    bool *is_listed = TEMP(ctx, bool, of->piece_count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t piece = pieces[i];
        if (!is_listed[piece])
            pieces[kept++] = piece;
        is_listed[piece] = true;
    }
    return kept;
}

tally *clips_measure(context *ctx, const study *of, const played_clip *clips)
{
    uint32_t clip_count = of->subject.scene->animation_count;
    screening all = {of, clips};
    tally *wholes = NEW(ctx, tally, clip_count);
    for (uint32_t c = 0; c < clip_count; c++) {
        wholes[c] = empty_tally();
        for (uint32_t frame = 0; frame < clips[c].last_frame; frame += NEW_FRAMES)
            *PUSH(ctx, all.jobs) = (reel_job){c, frame, empty_tally()};
    }
    jobs_run(ctx, all.jobs.count, measure_reel, &all);
    for (uint32_t j = 0; j < all.jobs.count; j++)
        add_tally(ctx, &wholes[all.jobs.items[j].clip], &all.jobs.items[j].seen);
    for (uint32_t c = 0; c < clip_count; c++) {
        scratch_mark mark = scratch_begin(ctx);
        context_heed_cancel(ctx);
        tally *whole = &wholes[c];
        vec3 way = v3_sub(travel_at(&clips[c], clips[c].seconds), travel_at(&clips[c], 0));
        whole->speed = clips[c].seconds > 0 ? v3_length(v3(way.x, 0, way.z)) / clips[c].seconds : 0;
        whole->gapped.count = drop_repeats(ctx, of, whole->gapped.items, whole->gapped.count);
        whole->warped.count = drop_repeats(ctx, of, whole->warped.items, whole->warped.count);
        footing_conclude(ctx, of, &clips[c], whole);
        scratch_rewind(ctx, mark);
    }
    return wholes;
}
