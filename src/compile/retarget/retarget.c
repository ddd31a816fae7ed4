#include "compile/retarget/retarget.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/retarget/cut.h"
#include "compile/retarget/fit.h"
#include "compile/retarget/roles.h"
#include "compile/retarget/source.h"
#include "io/sha256.h"

static const char striking_words[] = "attack punch kick slash chop stab strike swing jab slice melee bite maul";

static void require_like_bodies(context *ctx, const body *on, const clip_source *who, const clip_request *request)
{
    bool has_legs = false;
    vec3 top = on->bones[HIPS_BONE].end;
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++)
        top = on->bones[b].kind == BONE_SPINE ? on->bones[b].end : top;
    float rise = PI / 2 - v3_angle(v3_sub(top, on->bones[HIPS_BONE].start), AXIS_Y);
    for (uint32_t l = 0; l < on->limb_count; l++)
        has_legs |= on->limbs[l].role == SINEW_LEG;
    if (!has_legs)
        fail(ctx, request->at, "clip.body",
             "\"%s\" moves a figure with legs, and this creature has none; give it legs, or use a library clip",
             request->path);
    if (who->rig.is_level && rise > 60 * DEGREE)
        fail(ctx, request->at, "clip.body",
             "\"%s\" moves a four-legged or winged body, and this creature stands upright; use a two-legged figure's "
             "clip",
             request->path);
    if (!who->rig.is_level && rise < 25 * DEGREE)
        fail(ctx, request->at, "clip.body",
             "\"%s\" moves an upright figure, and this creature's trunk is level; use a four-legged or winged body's "
             "clip",
             request->path);
}

static take retarget(context *ctx, const body *on, const clip_source *who, const clip_request *request)
{
    const scene *file = who->file;
    const scene_animation *clip = &file->animations[source_choose_clip(ctx, file, request)];
    cut chosen = cut_choose(ctx, who, clip, request);
    take made = take_make(ctx, on, request->name, chosen.seconds);
    gesture motion = gesture_sample(ctx, who, clip, chosen.from, chosen.to, made.frame_count);
    if (chosen.loop)
        gesture_close(&motion);

    footfalls ground = footing_find(ctx, who, &motion, chosen.contact);
    gesture fore_motion = who->rig.has_forelegs ? gesture_of_forelegs(ctx, &motion) : motion;
    footfalls fore_ground =
        who->rig.has_forelegs ? footing_of_forelegs(ctx, who, &fore_motion, &ground, chosen.contact) : ground;
    made.at = request->at;
    made.loop = chosen.loop;
    made.contact = ground.contact;
    made.steady = ground.steady;
    made.source_file = path_name(request->path);
    made.source_clip = clip->name;
    fitting job = {on, &motion, &ground, &made};
    job.ankle_up = -(who->standing.balls[LEFT].y + who->standing.balls[RIGHT].y) / 2;
    fitting fore = {on, &fore_motion, &fore_ground, &made, .reaches = who->standing.reaches[ARMS]};
    job.fore = who->rig.has_forelegs ? &fore : NULL;
    job.has_wings = anatomy_limb(&who->rig, WINGS, LEFT) != NULL;
    job.reaches = who->rig.is_level ? who->standing.reaches[LEGS] : NULL;
    if (!who->rig.is_level)
        fit_range(&motion, &ground);
    fit_trunk_and_arms(&job);
    fit_hips(&job);
    fit_legs(ctx, &job);
    fit_events(ctx, &job, names_mention(request->name, striking_words) || names_mention(clip->name, striking_words));
    return made;
}

/* Serves every request that names the same file as the first. */
static void retarget_file(context *ctx, const body *on, const clip_request *requests, uint32_t count, take *takes)
{
    bytes content = file_read(ctx, requests->path, requests->at, MOST_CLIP_FILE_MEBIBYTES);
    const char *hash = sha256_text(ctx, content);
    clip_request *sharing = TEMP(ctx, clip_request, count);
    uint32_t sharing_count = 0;
    for (uint32_t r = 0; r < count; r++)
        if (text_equal(requests[r].path, requests->path))
            sharing[sharing_count++] = requests[r];
    clip_source who = {sampler_with_tips(ctx, source_read(ctx, content, requests->path, sharing, sharing_count))};
    who.tree = sampler_make_tree(ctx, who.file);
    for (uint32_t r = 0; r < count; r++) {
        const clip_request *request = &requests[r];
        if (!text_equal(request->path, requests->path))
            continue;
        scratch_mark mark = scratch_begin(ctx);
        roles_assign(ctx, &who, request->hints, request->hint_count, request->at);
        require_like_bodies(ctx, on, &who, request);
        takes[r] = retarget(ctx, on, &who, request);
        takes[r].source_hash = hash;
        scratch_rewind(ctx, mark);
    }
}

take *retarget_clips(context *ctx, const body *on, const clip_request *requests, uint32_t count)
{
    take *takes = NEW(ctx, take, count);
    for (uint32_t r = 0; r < count; r++) {
        scratch_mark mark = scratch_begin(ctx);
        if (!takes[r].frames)
            retarget_file(ctx, on, requests + r, count - r, takes + r);
        scratch_rewind(ctx, mark);
    }
    return takes;
}
