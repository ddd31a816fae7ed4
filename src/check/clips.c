/* Plays every clip 30 times a second, a reel to a job, and adds up what each reel saw. */
#include "check/study.h"

#include "base/jobs.h"

enum { NEW_FRAMES = REEL_FRAMES - 1, MOST_CLIPS = 1024 };

/* Vertices, facets and bones, times frames: about a minute's work. */
#define MOST_WORK 2e10

typedef struct reel_job {
    uint32_t clip, first_frame;
    tally seen;
} reel_job;

typedef struct clip_studies {
    const study *of;
    const played_clip *clips;
    LIST(reel_job) jobs;
} clip_studies;

static played_clip describe(context *ctx, const study *of, uint32_t index)
{
    const asset_clip *own = &of->subject.asset->clips.items[index];
    played_clip clip = {own, own->name, .loops = own->states_loop && own->loop,
                        .contact = own->states_contact ? own->contact : NONE};
    if (!clip.name[0])
        clip.name = text_format(ctx, "animation %u", index);
    if (!(own->seconds * FRAMES_A_SECOND <= MOST_FRAMES + 1))
        fail(ctx, (place){of->subject.asset->path, 0, 0}, "limit.frames",
             "the clip \"%s\" lasts %s s, over the limit of %d s; cut it shorter", clip.name,
             text_number(ctx, own->seconds), MOST_FRAMES / FRAMES_A_SECOND);
    clip.last_frame = clip_steps(own->seconds);
    for (uint32_t c = 0; c < of->expected->clip_count; c++)
        if (text_equal(of->expected->clips[c].name, clip.name))
            clip.expected = &of->expected->clips[c];
    return clip;
}

played_clip *clips_describe(context *ctx, const study *of)
{
    enum { BONE_COST = 40, FRAME_COST = 20000 };
    const asset *from = of->subject.asset;
    if (from->clips.count > MOST_CLIPS)
        fail(ctx, (place){from->path, 0, 0}, "limit.clips", "the file has over %d clips; split it", MOST_CLIPS);
    played_clip *clips = NEW(ctx, played_clip, from->clips.count);
    double frame_cost = (double)FRAME_COST + of->subject.vertex_count;
    for (uint32_t which = 0; which < LAYER_COUNT; which++)
        frame_cost += of->subject.facets[which].count;
    double work = 0;
    for (uint32_t a = 0; a < from->clips.count; a++) {
        clips[a] = describe(ctx, of, a);
        double movers = 2.0 * from->rig.bone_count + from->clips.items[a].channel_count;
        work += (clips[a].last_frame + REEL_FRAMES) * (frame_cost + BONE_COST * movers);
    }
    if (work > MOST_WORK)
        fail(ctx, (place){from->path, 0, 0}, "limit.frames",
             "the clips hold too many frames to check on a mesh of this size; split them between files");
    return clips;
}

/* A baked clip has a key on every frame. Taking the key's own time spares a blend that would change nothing. */
static float key_time(const played_clip *clip, uint32_t frame, float time)
{
    const asset_clip *own = clip->own;
    for (uint32_t c = 0; c < own->channel_count; c++) {
        const asset_channel *channel = &own->channels[c];
        if (channel->key_count == clip->last_frame + 1)
            return fabsf(channel->times[frame] - own->start - time) < 1e-4f ? channel->times[frame] : own->start + time;
    }
    return own->start + time;
}

/* `late` is the share of a frame by which each pose comes after its own. */
static shot take_shot(context *ctx, const study *of, const played_clip *clip, uint32_t first_frame, double late)
{
    const asset *from = of->subject.asset;
    shot seen = {.clip = clip};
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        context_heed_cancel(ctx);
        uint32_t frame = lesser_count(first_frame + lane, clip->last_frame);
        float time = (float)((double)clip->own->seconds * (frame + late) / clip->last_frame);
        seen.frames[lane] = frame;
        seen.travel[lane] = clip->own->root_motion ? v3(0, 0, 0) : sample_travel(clip->own, time);
        seen.turns[lane] = quat_about(AXIS_Y, clip->own->root_motion ? 0 : sample_turn(clip->own, time));
        seen.poses[lane] = sampled_pose_make(ctx, &from->rig);
        sample_asset(from, clip->own, key_time(clip, frame, time), &seen.poses[lane]);
    }
    seen.reel = reel_make(ctx, &of->subject, seen.poses);
    return seen;
}

static tally empty_tally(void)
{
    tally empty = {.box = NO_BOUNDS};
    for (uint32_t m = 0; m < MEASURE_COUNT; m++)
        empty.peaks[m].bone = NONE;
    return empty;
}

static void measure_reel(context *worker, void *data, uint32_t index)
{
    const clip_studies *all = data;
    const study *of = all->of;
    reel_job *mine = &all->jobs.items[index];
    shot seen = take_shot(worker, of, &all->clips[mine->clip], mine->first_frame, 0);
    bones_measure(worker, of, &seen, &mine->seen);
    context_heed_cancel(worker);
    footing_measure(worker, of, &seen, &mine->seen);
    strain_measure(worker, of, &seen, &mine->seen);
    craft_measure(worker, of, &seen, &mine->seen);
    if (of->is_closed && (of->fixture_count || of->hands.count || of->limb_skin.count || of->gear_probes.count)) {
        reel_fit_tree(worker, &seen.reel, &of->tree);
        buried_measure(worker, of, &seen, &mine->seen);
        gear_measure(worker, of, &seen, &mine->seen);
        clash_measure(worker, of, &seen, &mine->seen);
    }
    fixtures_measure(worker, of, &seen, &mine->seen);
    if (!of->is_build) {
        seen = take_shot(worker, of, seen.clip, mine->first_frame, 0.5);
        footing_measure_between(of, &seen, &mine->seen);
    }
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
    for (uint32_t i = 0; i < part->craft_frames.count; i++)
        *PUSH(ctx, whole->craft_frames) = part->craft_frames.items[i];
    for (uint32_t i = 0; i < part->drags.count; i++)
        *PUSH(ctx, whole->drags) = part->drags.items[i];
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
    uint32_t clip_count = of->subject.asset->clips.count;
    clip_studies all = {of, clips};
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
        vec3 way = v3_sub(sample_travel(clips[c].own, clips[c].own->seconds), sample_travel(clips[c].own, 0));
        whole->speed = clips[c].own->seconds > 0 ? v3_length(v3(way.x, 0, way.z)) / clips[c].own->seconds : 0;
        whole->gapped.count = drop_repeats(ctx, of, whole->gapped.items, whole->gapped.count);
        whole->warped.count = drop_repeats(ctx, of, whole->warped.items, whole->warped.count);
        footing_conclude(ctx, of, &clips[c], whole);
        craft_conclude(ctx, of, &clips[c], whole);
        scratch_rewind(ctx, mark);
    }
    return wholes;
}
