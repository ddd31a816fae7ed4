#include "compile/retarget/sampler.h"

#include "anim/sample.h"
#include "compile/retarget/bind.h"

enum { MOST_JOINTS = 4096, MOST_CLIPS = 12 };
static const float FARTHEST = 1e12f;

pose_sampler sampler_make(context *ctx, const scene *file)
{
    return (pose_sampler){file, TEMP(ctx, transform, file->node_count), TEMP(ctx, affine, file->node_count)};
}

static joint_pose joint_from(const affine *world)
{
    return (joint_pose){world->origin, transform_from_matrix(world).rotation};
}

static bool is_sane(const affine *m)
{
    return v3_length(m->x) + v3_length(m->y) + v3_length(m->z) + v3_length(m->origin) < FARTHEST;
}

void sampler_place(context *ctx, const pose_sampler *with, const scene_animation *clip, float time, joint_pose *out)
{
    scene_sample(with->file, clip, time, with->locals);
    scene_place(with->file, with->locals, with->worlds);
    for (uint32_t n = 0; n < with->file->node_count; n++) {
        if (!is_sane(&with->worlds[n]))
            fail(ctx, (place){with->file->path, 0, 0}, "clip.not_finite",
                 "the joint \"%s\" is endlessly large or far; mend it where the file was made",
                 with->file->nodes[n].name);
        out[n] = joint_from(&with->worlds[n]);
    }
}

/* How far the joints turn between two times, in all. */
static float change_between(const scene_animation *clip, float from, float to)
{
    float sum = 0;
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        transform before = NO_TRANSFORM, after = NO_TRANSFORM;
        sample_transform(&clip->channels[c], from, &before);
        sample_transform(&clip->channels[c], to, &after);
        sum += quat_angle(before.rotation, after.rotation);
    }
    return sum;
}

/* The channel whose times are most like the file's frames, or NULL. The FBX reader puts it first. */
static const asset_channel *framed_channel(const scene *file, const scene_animation *clip)
{
    const asset_channel *densest = clip->channel_count ? clip->channels : NULL;
    for (uint32_t c = 1; c < clip->channel_count && file->format != FORMAT_FBX; c++)
        if (clip->channels[c].key_count > densest->key_count)
            densest = &clip->channels[c];
    return densest;
}

float sampler_motion_start(const scene *file, const scene_animation *clip)
{
    enum { MOST_HELD_KEYS = 3, KEYS_COMPARED = 4 };
    const asset_channel *framed = framed_channel(file, clip);
    if (!framed || framed->key_count <= MOST_HELD_KEYS + KEYS_COMPARED || framed->times[1] - framed->times[0] > 0.1f)
        return clip->start;
    const float *times = framed->times;
    uint32_t first = 1;
    while (first < MOST_HELD_KEYS && change_between(clip, times[0], times[first]) < DEGREE)
        first++;
    float jump = change_between(clip, times[0], times[first]), usual = 0;
    for (uint32_t k = first; k < first + KEYS_COMPARED; k++)
        usual = greater(usual, change_between(clip, times[k], times[k + 1]));
    /* A clip that snaps out of a stance and later returns to it has no such frame. */
    bool returns = change_between(clip, times[0], clip->end) < jump / 10;
    return jump > 90 * DEGREE && jump > 2.5f * usual && !returns ? times[first] : clip->start;
}

static void refuse_crowd(context *ctx, const scene *file)
{
    uint32_t count = 0;
    for (uint32_t n = 0; n < file->node_count; n++)
        count += !file->nodes[n].is_tip;
    if (count > MOST_JOINTS)
        fail(ctx, (place){file->path, 0, 0}, "limit.joints",
             "the file has %u nodes, and the limit is %d; export one figure's skeleton alone", count, MOST_JOINTS);
}

/* A forearm or shin with nothing after it is taken to be as long as the bone before it, on the same local axis. */
const scene *sampler_with_tips(context *ctx, const scene *file)
{
    refuse_crowd(ctx, file);
    scene *copy = CLONE(ctx, scene, file, 1);
    bool *has_child = TEMP(ctx, bool, file->node_count);
    copy->nodes = WIDEN(ctx, scene_node, file->nodes, file->node_count, 2 * (size_t)file->node_count);
    for (uint32_t n = 0; n < file->node_count; n++)
        if (file->nodes[n].parent != NONE)
            has_child[file->nodes[n].parent] = true;
    for (uint32_t n = 0; n < file->node_count; n++) {
        joint_name name = has_child[n] ? (joint_name){0} : names_read(file->nodes[n].name);
        if (name.is_aid ||
            (name.word != WORD_FOREARM && name.word != WORD_ELBOW && name.word != WORD_SHIN && name.word != WORD_KNEE))
            continue;
        transform onward = {file->nodes[n].local.translation, NO_TURN, {1, 1, 1}};
        copy->nodes[copy->node_count++] = (scene_node){"", n, onward, NONE, NONE, .is_tip = true};
    }
    scene_sort_nodes(ctx, copy);
    return copy;
}

static const joint_pose *bind_pose(context *ctx, const scene *file)
{
    const affine *worlds = bind_worlds(ctx, file);
    joint_pose *shot = TEMP(ctx, joint_pose, file->node_count);
    for (uint32_t n = 0; worlds && n < file->node_count; n++) {
        if (!is_sane(&worlds[n]))
            return NULL;
        shot[n] = joint_from(&worlds[n]);
    }
    return worlds ? shot : NULL;
}

static const joint_pose *take_pose(context *ctx, const pose_sampler *with, const scene_animation *clip, float time)
{
    joint_pose *shot = TEMP(ctx, joint_pose, with->file->node_count);
    sampler_place(ctx, with, clip, time, shot);
    return shot;
}

bool sampler_looks_at(uint32_t clip, uint32_t clip_count)
{
    return (uint64_t)clip * MOST_CLIPS % clip_count < MOST_CLIPS;
}

static void sample_clips(context *ctx, joint_tree *into, const pose_sampler *with)
{
    const scene *file = with->file;
    uint32_t clips = lesser_count(file->animation_count, MOST_CLIPS);
    transform *first = NULL;
    for (uint32_t c = 0; c < file->animation_count; c++) {
        const scene_animation *clip = &file->animations[c];
        if (!sampler_looks_at(c, file->animation_count))
            continue;
        float start = sampler_motion_start(file, clip);
        uint32_t count = clip->end > start ? MOST_TREE_POSES / clips : clip->channel_count > 0;
        if (start > clip->start && !into->calibration)
            into->calibration = take_pose(ctx, with, clip, clip->start);
        for (uint32_t i = 0; i < count; i++) {
            into->opens_clip[into->pose_count] = i == 0;
            into->poses[into->pose_count++] =
                take_pose(ctx, with, clip, mix(start, clip->end, (float)i / (float)count));
            first = first ? first : CLONE(ctx, transform, with->locals, file->node_count);
            for (uint32_t n = 0; n < file->node_count; n++)
                into->joints[n].turns |= fabsf(quat_dot(first[n].rotation, with->locals[n].rotation)) < 0.99999f;
        }
    }
}

joint_tree sampler_make_tree(context *ctx, const scene *file)
{
    refuse_crowd(ctx, file);
    pose_sampler with = sampler_make(ctx, file);
    joint_tree made = {TEMP(ctx, tree_joint, file->node_count), file->node_count,
                       .saved = take_pose(ctx, &with, NULL, 0)};
    made.bind = bind_pose(ctx, file);
    for (uint32_t n = 0; n < file->node_count; n++) {
        const scene_node *node = &file->nodes[n];
        made.joints[n] = (tree_joint){node->parent, tree_modelled(&made)[n].at, .name = names_read(node->name),
                                      .is_tip = node->is_tip, .is_mesh = node->skin != NONE};
        made.joints[n].name.is_aid |= node->is_tip;
    }
    for (uint32_t s = 0; s < file->skin_count; s++)
        for (uint32_t j = 0; j < file->skins[s].joint_count; j++)
            made.joints[file->skins[s].joints[j]].is_bound = true;
    tree_link(ctx, &made);
    if (file->mesh_count && (made.bind || !file->skin_count))
        bind_sample_skin(ctx, file, &made);
    sample_clips(ctx, &made, &with);
    if (!made.pose_count)
        made.poses[made.pose_count++] = made.saved;
    return made;
}
