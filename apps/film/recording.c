#include "film/recording.h"

#include "base/file.h"

#include <string.h>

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
        require_row(ctx, &frames->items[f], NUMBERS_A_BONE * into->names->count);
    into->clip = (sinew_clip){"recording", (float)(frames->count - 1) / FRAMES_A_SECOND, .loop = true,
                              .frame_count = frames->count};
    sinew_transform *to = into->frames = NEW(ctx, sinew_transform, (size_t)frames->count * into->names->count);
    for (const json *row = frames->items; row < LIST_END(*frames); row++)
        for (size_t first = 0; first < row->count; first += NUMBERS_A_BONE, to++)
            for (size_t i = 0; i < NUMBERS_A_BONE; i++)
                *(i < 3 ? &to->translation[i] : &to->rotation[i - 3]) =
                    require_number(ctx, &row->items[first + i], frames);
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

recording *recording_read(context *ctx, const char *path, place asked_at)
{
    const json *file = json_parse(ctx, file_as_utf8(ctx, file_read(ctx, path, asked_at, MOST_MEBIBYTES)), path);
    recording *made = NEW(ctx, recording, 1);
    made->names = require_list(ctx, file, "bones", 1);
    read_frames(ctx, require_list(ctx, file, "frames", 2), made);
    if (json_get(file, "ground"))
        made->land = read_ground(ctx, json_get(file, "ground"));
    made->land.has_water = json_get(file, "water") != NULL;
    if (made->land.has_water)
        made->land.water = require_number(ctx, json_get(file, "water"), file);
    return made;
}

void recording_bind(context *ctx, recording *which, const character_part *body)
{
    size_t count = which->names->count;
    which->bones = NEW(ctx, uint32_t, count);
    for (size_t b = 0; b < count; b++) {
        const json *name = &which->names->items[b];
        which->bones[b] = sinew_creature_find(body->creature, SINEW_BONES, json_text_or(name, NULL));
        const sinew_bone *bone = sinew_creature_bone(body->creature, which->bones[b]);
        if (!bone)
            fail(ctx, name->at, "recording.bone", "%s has no bone \"%s\"; show the creature that was recorded",
                 body->path, json_text_or(name, ""));
        for (size_t f = 0; f < which->clip.frame_count; f++)
            memcpy(which->frames[f * count + b].scale, bone->bind.scale, sizeof bone->bind.scale);
    }
}

void recording_apply(const recording *from, float time, sinew_pose *pose)
{
    size_t frame = lesser_count((uint32_t)roundf(time * FRAMES_A_SECOND), from->clip.frame_count - 1);
    for (size_t b = 0; b < from->names->count; b++)
        sinew_pose_set_transform(pose, from->bones[b], &from->frames[frame * from->names->count + b]);
}

vec3 recording_followed(const recording *from, float time)
{
    enum { REACH = 14 };
    float last = (float)(from->clip.frame_count - 1), whole = 0;
    float frame = time * FRAMES_A_SECOND;
    frame -= frame > last + 0.5f ? floorf(frame / last) * last : 0;
    vec3 sum = v3(0, 0, 0);
    for (int i = 1 - REACH; i < REACH; i++) {
        float weight = smoothstep(REACH, 0, fabsf((float)i));
        size_t near = (size_t)clamp(roundf(frame) + (float)i, 0, last);
        sum = v3_step(sum, v3_load(from->frames[near * from->names->count].translation), weight);
        whole += weight;
    }
    return v3_scale(sum, 1 / whole);
}

float recording_needed_rise(const recording *from, vec3 eye, float margin)
{
    enum { STEPS = 8 };
    const terrain *land = &from->land;
    float rise = 0;
    for (uint32_t f = 0; land->heights && f < from->clip.frame_count; f++) {
        vec3 followed = recording_followed(from, (float)f / FRAMES_A_SECOND);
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
