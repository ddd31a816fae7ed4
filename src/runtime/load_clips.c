/* Animations as evenly spaced frames of every bone, so that sampling needs no search. */
#include "base/text.h"
#include "runtime/loading.h"

enum { RATE = 30, MOST_RATE = 120, MOST_TRANSFORMS = 8000000 };

/* Sinew's own keys become frames as they are, and a file keyed more densely keeps its detail. */
static double count_frames(const scene_animation *from, double seconds)
{
    double keys = 0;
    for (uint32_t c = 0; c < from->channel_count; c++)
        keys = from->channels[c].key_count > keys ? from->channels[c].key_count : keys;
    double least = round(seconds * RATE) + 1, most = ceil(seconds * MOST_RATE) + 1;
    if (json_get(from->extras, "contact") && keys > 2 && keys <= most)
        return keys;
    keys = keys < least ? least : keys > most ? most : keys;
    return keys < 2 ? 2 : keys;
}

static float frame_time(const sinew_clip *of, uint32_t frame)
{
    return frame + 1 == of->frame_count ? of->seconds : of->seconds * (float)frame / (float)(of->frame_count - 1);
}

static const sinew_transform *keep_frames(const loading *work, const scene_animation *from, const sinew_clip *clip)
{
    sinew_creature *made = work->made;
    transform *frames = KEEP(work->ctx, made, transform, (size_t)clip->frame_count * made->bone_count);
    bool root_motion = json_number_or(json_get(from->extras, "root_motion"), 0) != 0;
    for (uint32_t f = 0; f < clip->frame_count; f++) {
        context_heed_cancel(work->ctx);
        transform *frame = memcpy(frames + (size_t)f * made->bone_count, made->binds, made->bone_count * sizeof *frame);
        for (const scene_channel *each = from->channels; each < from->channels + from->channel_count; each++) {
            uint32_t b = work->node_bones[each->node];
            if (b != NONE && !(root_motion && made->parents[b] == NONE))
                scene_sample_channel(each, from->start + frame_time(clip, f), &frame[b]);
        }
    }
    return (const sinew_transform *)(const void *)frames;
}

/* A table whose rows start with their time, as `width` numbers for each frame. */
static float *keep_curve(const loading *work, const json *rows, const sinew_clip *clip, uint32_t width)
{
    float *values = KEEP(work->ctx, work->made, float, (size_t)width * clip->frame_count);
    uint32_t count = extra_count(rows), row = 0;
    for (uint32_t f = 0; count && f < clip->frame_count; f++) {
        context_heed_cancel_at(work->ctx, f);
        float time = frame_time(clip, f);
        while (row + 2 < count && extra_number(json_at(json_at(rows, row + 1), 0)) <= time)
            row++;
        const json *before = json_at(rows, row), *after = json_at(rows, lesser_count(row + 1, count - 1));
        float start = extra_number(json_at(before, 0)), span = extra_number(json_at(after, 0)) - start;
        float share = span > 1e-6f ? clamp((time - start) / span, 0, 1) : 0;
        for (uint32_t i = 0; i < width; i++)
            values[f * width + i] =
                mix(extra_number(json_at(before, i + 1)), extra_number(json_at(after, i + 1)), share);
    }
    return values;
}

static void keep_travel(const loading *work, const json *extras, sinew_clip *to)
{
    float *travel = keep_curve(work, json_get(extras, "travel"), to, 3);
    for (uint32_t f = 0; !json_get(extras, "travel") && f < to->frame_count; f++)
        travel[3 * f + 2] = extra_number(json_get(extras, "speed")) * frame_time(to, f);
    vec3 whole = v3_load(travel + 3 * (size_t)(to->frame_count - 1));
    vec3 velocity = v3_scale(whole, to->seconds > 1e-3f ? 1 / to->seconds : 0);
    v3_store(to->velocity, velocity);
    to->speed = v3_length(velocity);
    to->travel = travel;
}

static void keep_events(const loading *work, const json *list, creature_clip *to)
{
    to->shown.event_count = extra_count(list);
    sinew_event *events = KEEP(work->ctx, work->made, sinew_event, to->shown.event_count);
    for (uint32_t i = 0; i < to->shown.event_count; i++) {
        context_heed_cancel(work->ctx);
        const json *each = json_at(list, i);
        events[i] = (sinew_event){creature_keep_text(work->ctx, work->made, json_text_or(json_get(each, "name"), "")),
                                  extra_number(json_get(each, "time")),
                                  creature_find_bone(work->made, json_text_or(json_get(each, "bone"), NULL))};
    }
    to->events = events;
}

static sinew_contact read_contact(const json *extras)
{
    static const char *const names[] = {"always", "steps", "end", "none"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(json_text_or(json_get(extras, "contact"), NULL), names[i]))
            return (sinew_contact)i;
    return SINEW_CONTACT_STEPS;
}

void load_clips(const loading *work)
{
    sinew_creature *made = work->made;
    double transforms = 0;
    made->clips = KEEP(work->ctx, made, creature_clip, work->from->animation_count);
    for (uint32_t a = 0; a < work->from->animation_count; a++) {
        const scene_animation *from = &work->from->animations[a];
        double seconds = (double)from->end - from->start, frames = count_frames(from, seconds);
        transforms += frames * greater_count(made->bone_count, from->channel_count / 3);
        if (transforms > MOST_TRANSFORMS)
            fail(work->ctx, work->at, "limit.frames",
                 "the clips' frames times the bones come to over %d; export fewer or shorter clips", MOST_TRANSFORMS);
        creature_clip *kept = &made->clips[made->clip_count++];
        sinew_clip *clip = &kept->shown;
        /* Other makers' files do not say whether a clip loops, and all but their deaths are most often cycles. */
        bool dies = !json_get(from->extras, "contact") && text_mentions(from->name, "death");
        *clip = (sinew_clip){.name = creature_keep_text(work->ctx, made, from->name),
                             .seconds = (float)seconds,
                             .loop = json_number_or(json_get(from->extras, "loop"), !dies) != 0,
                             .contact = dies ? SINEW_CONTACT_END : read_contact(from->extras),
                             .frame_count = (uint32_t)frames};
        clip->frames = keep_frames(work, from, clip);
        clip->jaw = keep_curve(work, json_get(from->extras, "jaw"), clip, 1);
        keep_travel(work, from->extras, clip);
        keep_events(work, json_get(from->extras, "events"), kept);
        kept->afloat = clip->contact == SINEW_CONTACT_NONE || fabsf(clip->velocity[1]) > 0.05f * clip->speed;
    }
    made->idle = creature_find_clip(made, "idle");
}
