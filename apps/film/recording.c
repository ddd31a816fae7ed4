#include "film/recording.h"

#include "base/file.h"
#include "film/actor.h"

enum { MOST_MEBIBYTES = 64, NUMBERS_A_BONE = 7 };

static const json *require_list(context *ctx, const json *object, const char *key, uint32_t least)
{
    const json *list = json_get(object, key);
    if (!list || list->type != JSON_ARRAY || list->count < least)
        fail(ctx, (list ? list : object)->at, "recording.list", "\"%s\" must be a list of at least %u; write it so",
             key, least);
    return list;
}

static float require_number(context *ctx, const json *value, const json *within)
{
    if (!value || value->type != JSON_NUMBER || fabs(value->number) > 1e6)
        fail(ctx, (value ? value : within)->at, "recording.number",
             "a number is missing or too large; write one within a million of 0");
    return (float)value->number;
}

static void require_row(context *ctx, const json *row, uint32_t count)
{
    if (row->type != JSON_ARRAY || row->count != count)
        fail(ctx, row->at, "recording.row", "this row is not a list of %u numbers; write it so", count);
}

static void read_frames(context *ctx, const json *frames, recording *into)
{
    for (uint32_t f = 0; f < frames->count; f++)
        require_row(ctx, &frames->items[f], NUMBERS_A_BONE * into->bones->count);
    into->frame_count = frames->count;
    into->times = NEW(ctx, float, frames->count);
    into->translations = NEW(ctx, vec3, (size_t)frames->count * into->bones->count);
    into->rotations = NEW(ctx, quat, (size_t)frames->count * into->bones->count);
    for (uint32_t f = 0; f < frames->count; f++) {
        into->times[f] = (float)f / FRAMES_A_SECOND;
        for (size_t b = 0; b < into->bones->count; b++) {
            float n[NUMBERS_A_BONE];
            for (size_t i = 0; i < NUMBERS_A_BONE; i++)
                n[i] = require_number(ctx, &frames->items[f].items[NUMBERS_A_BONE * b + i], frames);
            into->translations[b * frames->count + f] = v3(n[0], n[1], n[2]);
            into->rotations[b * frames->count + f] = (quat){n[3], n[4], n[5], n[6]};
        }
    }
}

static terrain read_ground(context *ctx, const json *entry)
{
    const json *corner = require_list(ctx, entry, "corner", 2), *rows = require_list(ctx, entry, "heights", 2);
    terrain made = {.width = greater_count(rows->items[0].count, 2), .depth = rows->count};
    made.corner.x = require_number(ctx, json_at(corner, 0), corner);
    made.corner.y = require_number(ctx, json_at(corner, 1), corner);
    made.cell = require_number(ctx, json_get(entry, "cell"), entry);
    if (made.cell < 1e-6f)
        fail(ctx, json_get(entry, "cell")->at, "recording.number", "the ground's cell has no size; give one above 0");
    for (uint32_t z = 0; z < made.depth; z++)
        require_row(ctx, &rows->items[z], made.width);
    float *heights = NEW(ctx, float, (size_t)made.width *made.depth);
    for (uint32_t z = 0; z < made.depth; z++)
        for (uint32_t x = 0; x < made.width; x++)
            heights[z * made.width + x] = require_number(ctx, &rows->items[z].items[x], rows);
    made.heights = heights;
    return made;
}

const recording *recording_read(context *ctx, const char *path, place asked_at)
{
    const json *file = json_parse(ctx, file_as_utf8(ctx, file_read(ctx, path, asked_at, MOST_MEBIBYTES)), path);
    recording *made = NEW(ctx, recording, 1);
    made->bones = require_list(ctx, file, "bones", 1);
    read_frames(ctx, require_list(ctx, file, "frames", 2), made);
    if (json_get(file, "ground"))
        made->land = read_ground(ctx, json_get(file, "ground"));
    made->land.has_water = json_get(file, "water") != NULL;
    if (made->land.has_water)
        made->land.water = require_number(ctx, json_get(file, "water"), file);
    return made;
}

const scene_animation *recording_clip(context *ctx, const recording *from, const scene *body)
{
    scene_animation *made = NEW(ctx, scene_animation, 1);
    *made = (scene_animation){.name = "recording", .channels = NEW(ctx, scene_channel, 2 * (size_t)from->bones->count)};
    for (size_t b = 0; b < from->bones->count; b++) {
        const json *name = &from->bones->items[b];
        uint32_t node = scene_find_node(body, json_text_or(name, NULL));
        if (node == NONE)
            fail(ctx, name->at, "recording.bone", "%s has no bone \"%s\"; show the creature that was recorded",
                 body->path, json_text_or(name, ""));
        scene_channel keyed = {node,        PATH_TRANSLATION,
                               KEYS_LINEAR, from->frame_count,
                               from->times, &from->translations[b * from->frame_count].x};
        made->channels[made->channel_count++] = keyed;
        keyed.path = PATH_ROTATION;
        keyed.values = &from->rotations[b * from->frame_count].x;
        made->channels[made->channel_count++] = keyed;
    }
    scene_find_span(made);
    return made;
}

vec3 recording_followed(const recording *from, float time)
{
    enum { REACH = 14 };
    float last = (float)(from->frame_count - 1), whole = 0;
    float frame = time * FRAMES_A_SECOND;
    frame -= frame > last + 0.5f ? floorf(frame / last) * last : 0;
    vec3 sum = v3(0, 0, 0);
    for (int i = 1 - REACH; i < REACH; i++) {
        float weight = smoothstep(REACH, 0, fabsf((float)i));
        sum = v3_step(sum, from->translations[(uint32_t)clamp(roundf(frame) + (float)i, 0, last)], weight);
        whole += weight;
    }
    return v3_scale(sum, 1 / whole);
}

float recording_needed_rise(const recording *from, vec3 eye, float margin)
{
    enum { STEPS = 8 };
    const terrain *land = &from->land;
    float rise = 0;
    for (uint32_t f = 0; land->heights && f < from->frame_count; f++) {
        vec3 followed = recording_followed(from, from->times[f]);
        for (uint32_t step = STEPS / 2; step <= STEPS; step++) {
            float share = (float)step / STEPS;
            vec3 at = v3_step(followed, eye, share);
            uint32_t x = (uint32_t)clamp(roundf((at.x - land->corner.x) / land->cell), 0, (float)(land->width - 1));
            uint32_t z = (uint32_t)clamp(roundf((at.z - land->corner.y) / land->cell), 0, (float)(land->depth - 1));
            rise = greater(rise, (land->heights[z * land->width + x] - at.y) / share + margin);
        }
    }
    return rise;
}
