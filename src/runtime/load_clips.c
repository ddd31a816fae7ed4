/* Clips as evenly spaced frames of every bone, so that sampling needs no search. */
#include "runtime/loading.h"

#include <string.h>

enum { MOST_FRAMES_A_SECOND = 120, MOST_TRANSFORMS = 8000000, MOST_LOADED_BONES = 2048, MOST_MESHES = 4096 };
static const float CLIMBING = 0.05f; /* of its speed, for a clip that leaves the ground */

/* How many even frames it takes to have one on every key, when some keys lie halfway between the others. */
static double frames_on_keys(const asset_channel *of)
{
    float shortest = FAR;
    double frames = 1;
    for (uint32_t k = 1; k < of->key_count; k++)
        shortest = lesser(shortest, of->times[k] - of->times[k - 1]);
    for (uint32_t k = 1; k < of->key_count; k++)
        frames += of->times[k] - of->times[k - 1] > 1.5f * shortest ? 2 : 1;
    return frames;
}

/* Sinew's own keys become frames as they are, and a file keyed more densely keeps its detail. */
static double count_frames(const asset_clip *from)
{
    const asset_channel *densest = &(asset_channel){0};
    for (uint32_t c = 0; c < from->channel_count; c++)
        densest = from->channels[c].key_count > densest->key_count ? &from->channels[c] : densest;
    double keys = from->states_contact ? frames_on_keys(densest) : densest->key_count, seconds = from->seconds;
    double least = round(seconds * FRAMES_A_SECOND) + 1, most = ceil(seconds * MOST_FRAMES_A_SECOND) + 1;
    if (from->states_contact && keys > 2 && keys <= most)
        return keys;
    keys = keys < least ? least : keys > most ? most : keys;
    return keys < 2 ? 2 : keys;
}

void load_refuse_large(const loading *work)
{
    const asset *from = work->from;
    double transforms = 0;
    for (uint32_t c = 0; c < from->clips.count; c++)
        transforms += count_frames(&from->clips.items[c]) *
                      greater_count(from->rig.bone_count, from->clips.items[c].channel_count / 3);
    if (!from->rig.bone_count)
        fail(work->ctx, work->at, "creature.empty", "the file has no bones and no meshes; export it with its skin");
    if (from->rig.bone_count > MOST_LOADED_BONES)
        fail(work->ctx, work->at, "limit.bones", "the file has over %d bones; export one creature alone",
             MOST_LOADED_BONES);
    if (from->meshes.count > MOST_MESHES)
        fail(work->ctx, work->at, "limit.vertices", "the file shows over %d meshes; simplify it", MOST_MESHES);
    if (!(transforms <= MOST_TRANSFORMS))
        fail(work->ctx, work->at, "limit.frames",
             "the clips' frames times the bones come to over %d; export fewer or shorter clips", MOST_TRANSFORMS);
}

static void bake_frames(const loading *work, const asset_clip *from, sinew_clip *to)
{
    sinew_creature *made = work->made;
    size_t bones = made->rig.bone_count;
    transform *frames = KEEP(work->ctx, made, transform, to->frame_count * bones);
    float *jaw = KEEP(work->ctx, made, float, to->frame_count),
          *travel = KEEP(work->ctx, made, float, 3 * (size_t)to->frame_count),
          *turn = KEEP(work->ctx, made, float, to->frame_count);
    for (size_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(work->ctx);
        float time = f + 1 == to->frame_count ? to->seconds : to->seconds * (float)f / (float)(to->frame_count - 1);
        transform *frame = memcpy(frames + f * bones, made->bind_clip.frames, bones * sizeof *frame);
        for (const asset_channel *each = from->channels; each < from->channels + from->channel_count; each++)
            if (!from->root_motion || made->bones[each->node].parent != NONE || each->path == PATH_SCALE)
                sample_transform(each, from->start + time, &frame[each->node]);
        jaw[f] = sample_jaw(from, time);
        v3_store(travel + 3 * f, sample_travel(from, time));
        turn[f] = sample_turn(from, time) / DEGREE;
    }
    to->frames = (const sinew_transform *)(const void *)frames;
    to->jaw = jaw;
    to->travel = travel;
    to->turn = turn;
}

static const float *bake_face(const loading *work, const asset_clip *from, const sinew_clip *of)
{
    if (!from->face.count)
        return NULL;
    float *values = KEEP(work->ctx, work->made, float, FACE_VALUES *(size_t)of->frame_count);
    for (size_t f = 0; f < of->frame_count; f++)
        sample_face(from, of->seconds * (float)f / (float)(of->frame_count - 1), values + FACE_VALUES * f);
    work->made->wears_face = true;
    return values;
}

static bool is_afloat(const sinew_creature *of, const char *name)
{
    uint32_t clip = creature_find_clip(of, name);
    return clip != NONE && of->clips[clip].afloat;
}

/* One that lives in the air and can land is a walker that starts in flight. */
static uint32_t find_idle(const sinew_creature *of)
{
    uint32_t perch = creature_find_clip(of, "perch");
    bool has_wings = false;
    for (uint32_t l = 0; l < of->rig.limb_count; l++)
        has_wings |= limb_has_mode(&of->rig.limbs[l], "flight");
    bool perches =
        has_wings && perch != NONE && !of->clips[perch].afloat && is_afloat(of, "idle") && is_afloat(of, "fly");
    return perches ? perch : creature_find_clip(of, "idle");
}

void load_clips(const loading *work)
{
    sinew_creature *made = work->made;
    made->clips = KEEP(work->ctx, made, creature_clip, work->from->clips.count);
    for (; made->clip_count < work->from->clips.count; made->clip_count++) {
        const asset_clip *from = &work->from->clips.items[made->clip_count];
        vec3 way = v3_sub(sample_travel(from, from->seconds), sample_travel(from, 0));
        vec3 velocity = v3_scale(way, from->seconds > 1e-3f ? 1 / from->seconds : 0);
        sinew_clip clip = {.name = creature_keep_text(work->ctx, made, from->name),
                           .seconds = from->seconds,
                           .loop = from->loop,
                           .contact = from->contact,
                           .speed = v3_length(velocity),
                           .frame_count = (uint32_t)count_frames(from),
                           .event_count = from->event_count,
                           .from = NONE,
                           .to = NONE,
                           .pose = from->is_pose};
        v3_store(clip.velocity, velocity);
        bake_frames(work, from, &clip);
        sinew_event *events = KEEP_COPY(work, from->events, from->event_count);
        for (uint32_t i = 0; i < from->event_count; i++)
            events[i].name = creature_keep_text(work->ctx, made, events[i].name);
        made->clips[made->clip_count] =
            (creature_clip){clip, events, bake_face(work, from, &clip),
                            clip.contact == SINEW_CONTACT_NONE || fabsf(velocity.y) > CLIMBING * clip.speed};
    }
    made->idle = find_idle(made);
}
