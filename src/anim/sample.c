#include "anim/sample.h"

#include "anim/pose.h"

/* The last key at or before `time`, or the first. Their times stand `stride` floats apart. */
static size_t key_before(const float *times, size_t stride, uint32_t count, float time)
{
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(times[middle * stride] <= time ? &low : &high) = middle;
    }
    return low;
}

static quat turn_of(const float *value)
{
    return quat_unit((quat){value[0], value[1], value[2], value[3]});
}

static void hermite(const float *from, const float *to, size_t width, float t, float span, float *out)
{
    float arrive = t * t * (3 - 2 * t), leave_slope = span * t * square(1 - t), arrive_slope = span * t * t * (t - 1);
    for (size_t i = 0; i < width; i++)
        out[i] = mix(from[i], to[i], arrive) + leave_slope * from[width + i] + arrive_slope * (to - width)[i];
}

void sample_transform(const asset_channel *channel, float time, transform *local)
{
    size_t width = channel->path == PATH_ROTATION ? 4 : 3;
    bool cubic = channel->between == KEYS_CUBIC;
    size_t stride = cubic ? 3 * width : width;
    size_t key = key_before(channel->times, 1, channel->key_count, time);
    const float *value = channel->values + key * stride + (cubic ? width : 0);
    float blended[4] = {0};
    if (key + 1 < channel->key_count && time > channel->times[key] && channel->between != KEYS_STEP) {
        const float *next = value + stride;
        float span = channel->times[key + 1] - channel->times[key], t = (time - channel->times[key]) / span;
        if (cubic) {
            hermite(value, next, width, t, span, blended);
        } else if (channel->path == PATH_ROTATION) {
            local->rotation = quat_slerp(turn_of(value), turn_of(next), t);
            return;
        } else {
            for (size_t i = 0; i < width; i++)
                blended[i] = mix(value[i], next[i], t);
        }
        value = blended;
    }
    if (channel->path == PATH_ROTATION)
        local->rotation = turn_of(value);
    else if (channel->path == PATH_TRANSLATION)
        local->translation = v3(value[0], value[1], value[2]);
    else
        local->scale = v3(value[0], value[1], value[2]);
}

static inline void set_joint(const struct pose *to, uint32_t b, transform value)
{
    to->offsets[b] = value.translation;
    to->turns[b] = value.rotation;
    to->scales[b] = value.scale;
}

void sample_asset(const asset *of, const asset_clip *clip, float time, sampled_pose *into)
{
    size_t count = of->rig.bone_count;
    for (uint32_t b = 0; b < count; b++)
        set_joint(&into->pose, b, pose_transform(&of->rig.bind, b));
    for (uint32_t c = 0; clip && c < clip->channel_count; c++) {
        transform own = pose_transform(&into->pose, clip->channels[c].node);
        sample_transform(&clip->channels[c], time, &own);
        set_joint(&into->pose, clip->channels[c].node, own);
    }
    float *skin = into->worlds + 16 * count;
    pose_matrices(&of->rig, &into->pose, NO_RIGID, v3(0, 0, 0), of->inverse_binds, of->rig.bone_count, into->worlds,
                  skin);
    for (size_t b = 0; b < count; b++)
        into->skin[b] = matrix_load(skin + 16 * b);
}

static void sample_curve(asset_curve of, size_t width, float time, float *values)
{
    size_t key = key_before(of.rows, 1 + width, of.count, time);
    const float *before = of.rows + key * (1 + width), *after = key + 1 < of.count ? before + 1 + width : before;
    float share = time > before[0] && after[0] > before[0] ? (time - before[0]) / (after[0] - before[0]) : 0;
    for (size_t i = 1; i <= width; i++)
        values[i - 1] = mix(before[i], after[i], lesser(share, 1));
}

vec3 sample_travel(const asset_clip *clip, float time)
{
    float way[3] = {0, 0, clip->speed * time};
    if (clip->travel.count)
        sample_curve(clip->travel, 3, time, way);
    return v3_load(way);
}

float sample_turn(const asset_clip *clip, float time)
{
    float degrees = 0;
    if (clip->turn.count)
        sample_curve(clip->turn, 1, time, &degrees);
    return degrees * DEGREE;
}

float sample_jaw(const asset_clip *clip, float time)
{
    float jaw = 0;
    if (clip->jaw.count)
        sample_curve(clip->jaw, 1, time, &jaw);
    return jaw;
}

void sample_face(const asset_clip *clip, float time, float values[FACE_VALUES])
{
    sample_curve(clip->face, FACE_VALUES, time, values);
}

float sample_gait_length(const struct skeleton *of, const asset_clip *clip)
{
    bool steps = clip->loop && clip->contact != SINEW_CONTACT_NONE && skeleton_bears_leg(of, 0);
    return steps ? v3_length(v3_level(sample_travel(clip, clip->seconds))) : 0;
}

instant instant_at(const sinew_clip *clip, uint32_t bone_count, float time)
{
    double through = clip->seconds > 0 ? (double)time / clip->seconds : 0;
    through = clip->loop ? through - floor(through) : through < 0 ? 0 : through > 1 ? 1 : through;
    float frames = (float)through * (float)(clip->frame_count - 1);
    uint32_t frame = lesser_count((uint32_t)greater(frames, 0), clip->frame_count - 2);
    float share = frames - (float)frame;
    const transform *before = (const transform *)(const void *)clip->frames + (size_t)frame * bone_count;
    return (instant){before,
                     before + bone_count,
                     frame,
                     share,
                     (float)through * clip->seconds,
                     mix(clip->jaw[frame], clip->jaw[frame + 1], share)};
}

static inline transform transform_blend(const transform *a, const transform *b, float share)
{
    return (transform){v3_mix(a->translation, b->translation, share), quat_blend(a->rotation, b->rotation, share),
                       v3_mix(a->scale, b->scale, share)};
}

static inline four_floats four_mixed(const float *from, const float *to, float share)
{
    four_floats a = *(const four_floats *)from;
    return a + (*(const four_floats *)to - a) * share;
}

void instant_sample(const instant *at, uint32_t bone_count, struct pose *into)
{
    const transform *restrict before = at->before, *restrict after = at->after;
    quat *restrict turns = into->turns;
    vec3 *restrict offsets = into->offsets, *restrict scales = into->scales;
    float share = at->share;
    /* A crowd spends half of its time here. Each vec3 is mixed four floats at once, with a neighbour that is dropped.
     */
    for (uint32_t b = 0; b < bone_count; b++) {
        const float *from = (const float *)&before[b], *to = (const float *)&after[b];
        four_floats offset = four_mixed(from, to, share), scale = four_mixed(from + 6, to + 6, share);
        offsets[b] = v3(offset[0], offset[1], offset[2]);
        scales[b] = v3(scale[1], scale[2], scale[3]);
        turns[b] = quat_blend(before[b].rotation, after[b].rotation, share);
    }
}

void instant_blend(const instant *at, uint32_t bone, float weight, struct pose *into)
{
    if (weight <= 0)
        return;
    transform own = pose_transform(into, bone), other = transform_blend(&at->before[bone], &at->after[bone], at->share);
    set_joint(into, bone, transform_blend(&own, &other, weight));
}
