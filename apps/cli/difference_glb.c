#include "anim/sample.h"
#include "cli/comparison.h"
#include "cli/difference.h"
#include "io/gltf.h"
#include "io/image.h"
#include "io/json_tree.h"

static bool same_array(const void *a, const void *b, size_t size)
{
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

static void compare_shapes(comparison *in, const char *name, const scene_primitive *a, const scene_primitive *b)
{
    bounds before = bounds_of(a->positions, a->vertex_count);
    bounds after = bounds_of(b->positions, b->vertex_count);
    float moved = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        moved = greater(moved, greater(fabsf(v3_at(before.low, axis) - v3_at(after.low, axis)),
                                       fabsf(v3_at(before.high, axis) - v3_at(after.high, axis))));
    say(in, "mesh %s: %u triangles, was %u, joined differently; its bounds moved by up to %s mm", name,
        b->index_count / 3, a->index_count / 3, text_number(in->ctx, 1000 * moved));
}

static void compare_primitives(comparison *in, const char *name, const scene_primitive *a, const scene_primitive *b)
{
    size_t count = a->vertex_count;
    if (count != b->vertex_count || a->index_count != b->index_count ||
        !same_array(a->indices, b->indices, a->index_count * sizeof *a->indices)) {
        compare_shapes(in, name, a, b);
        return;
    }
    uint32_t moved_count = 0;
    float moved = 0;
    for (size_t v = 0; v < count; v++) {
        float distance = v3_distance(a->positions[v], b->positions[v]);
        moved_count += distance > 0;
        moved = greater(moved, distance);
    }
    if (moved_count)
        say(in, "mesh %s: %u of %zu vertices moved, by up to %s mm", name, moved_count, count,
            text_number(in->ctx, 1000 * moved));
    const struct {
        const char *name;
        const void *before, *after;
        size_t size;
    } attributes[] = {
        {"normals", a->normals, b->normals, sizeof(vec3)},
        {"tangents", a->tangents, b->tangents, sizeof(float[4])},
        {"UVs", a->uvs, b->uvs, sizeof(vec2)},
        {"colours", a->colours, b->colours, sizeof(float[4])},
        {"joints", a->joints, b->joints, sizeof(uint32_t[4])},
        {"weights", a->weights, b->weights, sizeof(float[4])},
    };
    for (uint32_t i = 0; i < COUNT_OF(attributes); i++) {
        const uint8_t *before = attributes[i].before;
        const uint8_t *after = attributes[i].after;
        size_t size = attributes[i].size;
        uint32_t changed = 0;
        for (size_t v = 0; (before || after) && v < count; v++)
            changed += !before || !after || memcmp(before + v * size, after + v * size, size) != 0;
        if (changed)
            say(in, "mesh %s: the %s of %u of %zu vertices changed", name, attributes[i].name, changed, count);
    }
}

static const scene_mesh *mesh_shown_by(const scene *in, uint32_t node)
{
    return node == NONE || in->nodes[node].mesh == NONE ? NULL : &in->meshes[in->nodes[node].mesh];
}

static void compare_meshes(comparison *in, const scene *before, const scene *after)
{
    for (uint32_t n = 0; n < before->node_count; n++)
        if (mesh_shown_by(before, n) && !mesh_shown_by(after, scene_find_node(after, before->nodes[n].name)))
            say(in, "mesh %s: gone", before->nodes[n].name);
    for (uint32_t n = 0; n < after->node_count; n++) {
        const scene_mesh *now = mesh_shown_by(after, n);
        if (!now)
            continue;
        const char *name = after->nodes[n].name;
        const scene_mesh *was = mesh_shown_by(before, scene_find_node(before, name));
        if (!was)
            say(in, "mesh %s: new", name);
        else if (was->primitive_count != now->primitive_count)
            say(in, "mesh %s: %u primitives, was %u", name, now->primitive_count, was->primitive_count);
        else
            for (uint32_t p = 0; p < now->primitive_count; p++)
                compare_primitives(in, name, &was->primitives[p], &now->primitives[p]);
    }
}

static void compare_pictures(comparison *in, const char *name, bytes before, bytes after)
{
    rgba_image was = image_decode(in->ctx, before, NOWHERE);
    rgba_image now = image_decode(in->ctx, after, NOWHERE);
    if (was.width != now.width || was.height != now.height) {
        say(in, "texture %s: %u by %u, was %u by %u", name, now.width, now.height, was.width, was.height);
        return;
    }
    size_t count = (size_t)now.width * now.height;
    size_t changed = 0;
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t step = 0;
        for (size_t k = 4 * i; k < 4 * i + 4; k++)
            step = greater_count(step, greater_count(was.pixels[k], now.pixels[k]) -
                                           lesser_count(was.pixels[k], now.pixels[k]));
        changed += step > 0;
        most = greater_count(most, step);
    }
    if (changed)
        say(in, "texture %s: %s %% of the texels changed, by up to %u of 255", name,
            text_number(in->ctx, 100.0 * (double)changed / (double)count), most);
    else
        say(in, "texture %s: the same texels, encoded differently", name);
}

static void compare_textures(comparison *in, const scene *before, const scene *after)
{
    if (before->image_count != after->image_count)
        say(in, "textures: %u, was %u", after->image_count, before->image_count);
    for (uint32_t i = 0; i < lesser_count(before->image_count, after->image_count); i++) {
        bytes was = before->images[i].data;
        bytes now = after->images[i].data;
        const char *name = after->images[i].name[0] ? after->images[i].name : text_format(in->ctx, "%u", i);
        scratch_mark mark = scratch_begin(in->ctx);
        if (was.size != now.size || !same_array(was.data, now.data, now.size))
            compare_pictures(in, name, was, now);
        scratch_rewind(in->ctx, mark);
    }
    if (!json_equal(json_get(before->document, "materials"), json_get(after->document, "materials")))
        say(in, "materials: changed");
}

/* The most that any bone has turned or moved against its parent. */
typedef struct drift {
    float degrees, metres;
    const char *turned, *moved;
} drift;

static void add_drift(drift *to, const char *name, const transform *before, const transform *after)
{
    quat was = before->rotation;
    quat now = after->rotation;
    bool same_turn = was.x == now.x && was.y == now.y && was.z == now.z && was.w == now.w;
    float degrees = same_turn ? 0 : quat_angle(was, now) / DEGREE;
    float metres = v3_distance(before->translation, after->translation);
    if (degrees > to->degrees)
        *to = (drift){degrees, to->metres, name, to->moved};
    if (metres > to->metres)
        *to = (drift){to->degrees, metres, to->turned, name};
}

static void say_drift(comparison *in, const char *part, drift found)
{
    if (found.turned)
        say(in, "%s: bones turned by up to %s degrees (%s)", part, text_number(in->ctx, found.degrees), found.turned);
    if (found.moved)
        say(in, "%s: bones moved by up to %s mm (%s)", part, text_number(in->ctx, 1000 * found.metres), found.moved);
}

/* Gives, for each node after, the node of that name before, or NONE. */
static const uint32_t *compare_skeletons(comparison *in, const scene *before, const scene *after)
{
    uint32_t *matches = NEW(in->ctx, uint32_t, after->node_count);
    uint32_t kept = 0;
    drift found = {0};
    for (uint32_t n = 0; n < after->node_count; n++) {
        const scene_node *now = &after->nodes[n];
        matches[n] = scene_find_node(before, now->name);
        if (matches[n] == NONE)
            continue;
        kept++;
        add_drift(&found, now->name, &before->nodes[matches[n]].local, &now->local);
        if (!json_equal(before->nodes[matches[n]].extras, now->extras))
            say(in, "skeleton: the extras of %s changed", now->name);
    }
    if (kept != after->node_count || kept != before->node_count)
        say(in, "skeleton: %u nodes are new, and %u are gone", after->node_count - kept,
            before->node_count - lesser_count(kept, before->node_count));
    say_drift(in, "skeleton", found);
    return matches;
}

typedef struct clip_pair {
    const scene *before, *after;
    const scene_animation *was, *now;
    const uint32_t *matches;
} clip_pair;

/* Only what the clip keys is compared, so that a changed skeleton is not told again for every clip. */
static drift clip_drift(context *ctx, const clip_pair *pair)
{
    scratch_mark mark = scratch_begin(ctx);
    transform *was = TEMP(ctx, transform, pair->before->node_count);
    transform *now = TEMP(ctx, transform, pair->after->node_count);
    const asset_channel *longest = NULL;
    for (uint32_t c = 0; c < pair->now->channel_count; c++)
        if (!longest || pair->now->channels[c].key_count > longest->key_count)
            longest = &pair->now->channels[c];
    drift found = {0};
    for (uint32_t key = 0; longest && key < longest->key_count; key++) {
        for (uint32_t c = 0; c < pair->was->channel_count; c++)
            sample_transform(&pair->was->channels[c], longest->times[key], &was[pair->was->channels[c].node]);
        for (uint32_t c = 0; c < pair->now->channel_count; c++)
            sample_transform(&pair->now->channels[c], longest->times[key], &now[pair->now->channels[c].node]);
        for (uint32_t n = 0; n < pair->after->node_count; n++)
            if (pair->matches[n] != NONE)
                add_drift(&found, pair->after->nodes[n].name, &was[pair->matches[n]], &now[n]);
    }
    scratch_rewind(ctx, mark);
    return found;
}

static void compare_clip(comparison *in, const clip_pair *pair)
{
    const char *part = text_format(in->ctx, "clip %s", pair->now->name);
    if (pair->was->end != pair->now->end)
        say(in, "%s: lasts %s s, was %s s", part, text_number(in->ctx, pair->now->end),
            text_number(in->ctx, pair->was->end));
    if (pair->was->channel_count != pair->now->channel_count)
        say(in, "%s: %u channels, was %u", part, pair->now->channel_count, pair->was->channel_count);
    say_drift(in, part, clip_drift(in->ctx, pair));
    if (!json_equal(pair->was->extras, pair->now->extras))
        say(in, "%s: its extras changed", part);
}

static void compare_clips(comparison *in, const scene *before, const scene *after, const uint32_t *matches)
{
    for (uint32_t a = 0; a < before->animation_count; a++)
        if (scene_find_animation(after, before->animations[a].name) == NONE)
            say(in, "clip %s: gone", before->animations[a].name);
    for (uint32_t a = 0; a < after->animation_count; a++) {
        uint32_t was = scene_find_animation(before, after->animations[a].name);
        if (was == NONE)
            say(in, "clip %s: new", after->animations[a].name);
        else
            compare_clip(in, &(clip_pair){before, after, &before->animations[was], &after->animations[a], matches});
    }
}

static void compare_glbs(context *ctx, void *data)
{
    comparison *in = data;
    const scene *before = gltf_read(ctx, in->before, NULL, GLTF_EVERYTHING);
    const scene *after = gltf_read(ctx, in->after, NULL, GLTF_EVERYTHING);
    compare_meshes(in, before, after);
    compare_textures(in, before, after);
    compare_clips(in, before, after, compare_skeletons(in, before, after));
    if (!json_equal(json_get(before->document, "asset"), json_get(after->document, "asset")))
        say(in, "asset: written by %s",
            json_text_or(json_get(json_get(before->document, "asset"), "generator"), "an unknown program"));
}

void difference_print_glb(context *ctx, bytes before, bytes after)
{
    print_difference(ctx, compare_glbs, before, after);
}
