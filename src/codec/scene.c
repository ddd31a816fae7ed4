#include "codec/scene.h"

#include "base/text.h"

affine transform_matrix(const transform *of)
{
    affine matrix = affine_from(of->rotation, of->translation);
    matrix.x = v3_scale(matrix.x, of->scale.x);
    matrix.y = v3_scale(matrix.y, of->scale.y);
    matrix.z = v3_scale(matrix.z, of->scale.z);
    return matrix;
}

transform transform_from_matrix(const affine *matrix)
{
    float handed = v3_dot(v3_cross(matrix->x, matrix->y), matrix->z) < 0 ? -1.0f : 1.0f;
    vec3 y = v3_unit(matrix->y);
    vec3 x = v3_unit_or(v3_across(v3_scale(matrix->x, handed), y), v3_perpendicular(y));
    return (transform){matrix->origin, quat_unit(quat_from_axes(x, y, v3_cross(x, y))),
                       v3(handed * v3_length(matrix->x), v3_length(matrix->y), v3_length(matrix->z))};
}

uint32_t scene_sort_nodes(context *ctx, scene *of)
{
    enum { UNSEEN, CLIMBING, PLACED };
    of->order = NEW(ctx, uint32_t, of->node_count);
    scratch_mark mark = scratch_begin(ctx);
    uint8_t *state = TEMP(ctx, uint8_t, of->node_count);
    uint32_t *climbed = TEMP(ctx, uint32_t, of->node_count), placed = 0, looped = NONE;
    for (uint32_t n = 0; n < of->node_count && looped == NONE; n++) {
        uint32_t depth = 0, at = n;
        for (; at != NONE && state[at] == UNSEEN; at = of->nodes[at].parent) {
            state[at] = CLIMBING;
            climbed[depth++] = at;
        }
        if (at != NONE && state[at] == CLIMBING)
            looped = at;
        while (depth--) {
            state[climbed[depth]] = PLACED;
            of->order[placed++] = climbed[depth];
        }
    }
    scratch_rewind(ctx, mark);
    return looped;
}

void scene_find_span(scene_animation *of)
{
    of->start = of->channel_count ? FAR : 0;
    of->end = of->channel_count ? -FAR : 0;
    for (uint32_t c = 0; c < of->channel_count; c++) {
        const scene_channel *each = &of->channels[c];
        of->start = lesser(of->start, each->times[0]);
        of->end = greater(of->end, each->times[each->key_count - 1]);
    }
}

uint32_t scene_find_node(const scene *in, const char *name)
{
    for (uint32_t n = 0; n < in->node_count; n++)
        if (text_equal(in->nodes[n].name, name))
            return n;
    return NONE;
}

uint32_t scene_find_animation(const scene *in, const char *name)
{
    for (uint32_t a = 0; a < in->animation_count; a++)
        if (text_equal(in->animations[a].name, name))
            return a;
    return NONE;
}

/* The last key at or before `time`, or the first. */
static uint32_t key_before(const scene_channel *channel, float time)
{
    uint32_t low = 0, high = channel->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= time)
            low = middle;
        else
            high = middle;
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

void scene_sample_channel(const scene_channel *channel, float time, transform *local)
{
    size_t width = channel->path == PATH_ROTATION ? 4 : 3;
    bool cubic = channel->between == KEYS_CUBIC;
    size_t stride = cubic ? 3 * width : width;
    uint32_t key = key_before(channel, time);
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

void scene_sample(const scene *in, const scene_animation *animation, float time, transform *locals)
{
    for (uint32_t n = 0; n < in->node_count; n++)
        locals[n] = in->nodes[n].local;
    for (uint32_t c = 0; animation && c < animation->channel_count; c++)
        scene_sample_channel(&animation->channels[c], time, &locals[animation->channels[c].node]);
}

void scene_place(const scene *in, const transform *locals, affine *worlds)
{
    for (uint32_t i = 0; i < in->node_count; i++) {
        uint32_t n = in->order[i], parent = in->nodes[n].parent;
        affine own = transform_matrix(&locals[n]);
        worlds[n] = parent == NONE ? own : affine_mul(&worlds[parent], &own);
    }
}

void scene_skin_matrices(const scene_skin *skin, const affine *worlds, affine *matrices)
{
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        const affine *world = &worlds[skin->joints[j]];
        matrices[j] = skin->inverse_binds ? affine_mul(world, &skin->inverse_binds[j]) : *world;
    }
}
