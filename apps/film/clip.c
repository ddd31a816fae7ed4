#include "film/clip.h"

#include "base/text.h"
#include "codec/json.h"

bool name_mentions(const char *name, const char *word)
{
    for (; *name; name++) {
        size_t same = 0;
        while (word[same] && (name[same] | 0x20) == word[same])
            same++;
        if (!word[same])
            return true;
    }
    return false;
}

bool clip_ends_fallen(const scene_animation *clip)
{
    const char *contact = json_text_or(json_get(clip->extras, "contact"), NULL);
    return contact ? text_equal(contact, "end") : name_mentions(clip->name, "death");
}

bool clip_loops(const scene_animation *clip)
{
    const json *loop = clip ? json_get(clip->extras, "loop") : NULL;
    if (loop)
        return loop->number != 0 && clip_seconds(clip) > 0;
    /* Other makers' files do not say, and their clips are most often cycles. */
    return clip_seconds(clip) > 0 && !clip_ends_fallen(clip);
}

bool clip_leaves_floor(const scene_animation *clip)
{
    return clip && text_equal(json_text_or(json_get(clip->extras, "contact"), ""), "none");
}

static float time_within(moment at)
{
    float seconds = clip_seconds(at.clip);
    if (at.time > seconds && clip_loops(at.clip))
        return at.time - floorf(at.time / seconds) * seconds;
    return clamp(at.time, 0, seconds);
}

/* A column of a table whose rows start with their time. */
static float read_curve(const json *rows, float time, uint32_t column)
{
    float value = 0, earlier = 0;
    for (uint32_t i = 0; json_at(rows, i); i++) {
        float at = (float)json_number_or(json_at(json_at(rows, i), 0), 0);
        float next = (float)json_number_or(json_at(json_at(rows, i), column), 0);
        if (at > time)
            return i ? mix(value, next, (time - earlier) / (at - earlier)) : next;
        value = next;
        earlier = at;
    }
    return value;
}

static vec3 read_travel(const json *rows, float time)
{
    return v3(read_curve(rows, time, 1), read_curve(rows, time, 2), read_curve(rows, time, 3));
}

vec3 clip_travel(moment at)
{
    if (!at.clip)
        return v3(0, 0, 0);
    const json *rows = json_get(at.clip->extras, "travel");
    float seconds = clip_seconds(at.clip), within = time_within(at),
          skipped = clip_loops(at.clip) ? at.time - within : 0;
    if (!rows)
        return v3(0, 0, (float)json_number_or(json_get(at.clip->extras, "speed"), 0) * (within + skipped));
    return v3_step(read_travel(rows, within), read_travel(rows, seconds), skipped > 0 ? skipped / seconds : 0);
}

void clip_sample(const scene *from, moment at, transform *locals)
{
    scene_sample(from, at.clip, at.clip ? at.clip->start + time_within(at) : 0, locals);
}

float clip_jaw(moment at)
{
    return at.clip ? read_curve(json_get(at.clip->extras, "jaw"), time_within(at), 1) : 0;
}
