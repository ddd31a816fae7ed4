#include "io/scene.h"

#include "anim/sample.h"
#include "base/text.h"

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
        const asset_channel *each = &of->channels[c];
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

void scene_sample(const scene *in, const scene_animation *animation, float time, transform *locals)
{
    for (uint32_t n = 0; n < in->node_count; n++)
        locals[n] = in->nodes[n].local;
    for (uint32_t c = 0; animation && c < animation->channel_count; c++)
        sample_transform(&animation->channels[c], time, &locals[animation->channels[c].node]);
}

void scene_place(const scene *in, const transform *locals, affine *worlds)
{
    for (uint32_t i = 0; i < in->node_count; i++) {
        uint32_t n = in->order[i], parent = in->nodes[n].parent;
        affine own = transform_matrix(&locals[n]);
        worlds[n] = parent == NONE ? own : affine_mul(&worlds[parent], &own);
    }
}
