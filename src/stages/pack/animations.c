#include "stages/pack/animations.h"

#include "pose/kinematics.h"
#include "stages/pack/facts.h"

typedef struct keyed {
    uint32_t bone, times, values;
    const char *path;
} keyed;

typedef struct clip_writer {
    glb_writer *to;
    const take *clip;
    uint32_t every_frame, both_ends; /* accessors of times */
    LIST(keyed) tracks;
} clip_writer;

vec3 animations_local_place(const packing *of, uint32_t b, vec3 shift)
{
    const bone *each = &of->body->bones[b];
    if (each->parent == NONE)
        return v3_scale(shift, of->scale);
    const bone *parent = &of->body->bones[each->parent];
    return v3_scale(quat_rotate(quat_inverse(bone_rotation(parent)), v3_add(v3_sub(each->start, parent->start), shift)),
                    of->scale);
}

/* A track that never changes still gets two keys: an engine that finds none keeps the last clip's pose. */
static void add_track(clip_writer *work, uint32_t b, const char *path, const float *values, uint32_t width)
{
    bool changes = false;
    for (uint32_t i = width; i < width * work->clip->frame_count && !changes; i++)
        changes = values[i] != values[i - width];
    if (!changes && work->both_ends == NONE)
        work->both_ends = glb_add_accessor(
            work->to, (glb_array){CLONE(work->to->json.ctx, float, ((float[]){0, work->clip->seconds}), 2), 2, 1,
                                  GLB_FLOAT, GLB_ANY, true});
    uint32_t accessor =
        glb_add_accessor(work->to, (glb_array){values, changes ? work->clip->frame_count : 2, width, GLB_FLOAT});
    *PUSH(work->to->json.ctx, work->tracks) = (keyed){b, changes ? work->every_frame : work->both_ends, accessor, path};
}

static void add_rotations(clip_writer *work, const body *of, uint32_t b)
{
    quat *keys = TEMP(work->to->json.ctx, quat, work->clip->frame_count);
    kinematics_local_rotations(of, b, work->clip, keys, 1);
    add_track(work, b, "rotation", &keys->x, 4);
}

static void add_places(clip_writer *work, const packing *of, uint32_t b)
{
    vec3 *keys = TEMP(work->to->json.ctx, vec3, work->clip->frame_count);
    for (uint32_t f = 0; f < work->clip->frame_count; f++)
        keys[f] =
            animations_local_place(of, b, b == ROOT_BONE ? work->clip->frames[f].travel : work->clip->frames[f].shift);
    add_track(work, b, "translation", &keys->x, 3);
}

static void put_tracks(json_writer *to, const clip_writer *work)
{
    json_begin_array(to, "samplers");
    for (uint32_t i = 0; i < work->tracks.count; i++) {
        json_begin_object(to, NULL);
        json_put_count(to, "input", work->tracks.items[i].times);
        json_put_count(to, "output", work->tracks.items[i].values);
        json_end(to);
    }
    json_end(to);
    json_begin_array(to, "channels");
    for (uint32_t i = 0; i < work->tracks.count; i++) {
        json_begin_object(to, NULL);
        json_put_count(to, "sampler", i);
        json_begin_object(to, "target");
        json_put_count(to, "node", work->tracks.items[i].bone);
        json_put_text(to, "path", work->tracks.items[i].path);
        json_end(to);
        json_end(to);
    }
    json_end(to);
}

static void put_clip(glb_writer *to, const packing *of, const take *clip, bool root_motion)
{
    float *times = TEMP(to->json.ctx, float, clip->frame_count);
    for (uint32_t f = 0; f < clip->frame_count; f++)
        times[f] = f + 1 < clip->frame_count ? take_time(clip, f) : clip->seconds;
    clip_writer work = {to, clip,
                        glb_add_accessor(to, (glb_array){times, clip->frame_count, 1, GLB_FLOAT, GLB_ANY, true}), NONE};
    bool is_head_file = !of->spec->spine.count;
    if (root_motion)
        add_places(&work, of, ROOT_BONE);
    if (!is_head_file)
        add_places(&work, of, HIPS_BONE);
    for (uint32_t b = HIPS_BONE; b < of->body->bone_count; b++)
        if (of->body->bones[b].kind != BONE_SOCKET)
            add_rotations(&work, of->body, b);
    json_begin_object(&to->json, NULL);
    json_put_text(&to->json, "name", clip->name);
    put_tracks(&to->json, &work);
    json_begin_object(&to->json, "extras");
    facts_of_clip(&to->json, of, clip, root_motion);
    json_end(&to->json);
    json_end(&to->json);
}

void animations_put(glb_writer *to, const packing *of, bool root_motion)
{
    if (!of->take_count)
        return;
    json_begin_array(&to->json, "animations");
    for (uint32_t t = 0; t < of->take_count; t++)
        put_clip(to, of, &of->takes[t], root_motion);
    json_end(&to->json);
}
