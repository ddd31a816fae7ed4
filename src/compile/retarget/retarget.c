#include "compile/retarget/retarget.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/retarget/animal_fit.h"
#include "compile/retarget/cut.h"
#include "compile/retarget/fit.h"
#include "compile/retarget/source.h"
#include "compile/retarget/understand.h"
#include "io/sha256.h"

static const float LEVEL_TRUNK = 25 * DEGREE, UPRIGHT_TRUNK = 60 * DEGREE; /* between them it can play either kind */
static const char striking_words[] = "attack punch kick slash chop stab strike swing jab slice melee bite maul butt";

static uint32_t count_legs(const body *on)
{
    uint32_t count = 0;
    for (uint32_t l = 0; l < on->limb_count; l++)
        count += on->limbs[l].role == SINEW_LEG;
    return count;
}

static float trunk_rise(const body *on)
{
    vec3 top = on->bones[HIPS_BONE].end;
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++)
        top = on->bones[b].kind == BONE_SPINE ? on->bones[b].end : top;
    return PI / 2 - v3_angle(v3_sub(top, on->bones[HIPS_BONE].start), AXIS_Y);
}

static posture posture_of(const body *on)
{
    return count_legs(on) > 2               ? POSTURE_ON_FOURS
           : trunk_rise(on) < LEVEL_TRUNK   ? POSTURE_LEVEL
           : trunk_rise(on) > UPRIGHT_TRUNK ? POSTURE_UPRIGHT
                                            : POSTURE_ANY;
}

/* Two legs and wings for arms, however steeply either stands. */
static bool both_birds(const body *on, const animal *source)
{
    bool flies = false;
    for (const limb *each = on->limbs; each < on->limbs + on->limb_count; each++)
        flies |= each->role == SINEW_ARM && !limb_is_extra(each) && limb_has_mode(each, "flight");
    return flies && source->leg_count == 2 && animal_count(source, WINGS, LEFT);
}

static void require_like_bodies(context *ctx, const body *on, const clip_source *who, const clip_request *request)
{
    bool has_legs = !who->is_animal || who->parts->leg_count;
    if (has_legs && !count_legs(on))
        fail(ctx, request->at, "clip.body",
             "\"%s\" moves a figure with legs, and this creature has none; give it legs, or use a library clip",
             request->path);
    if (!has_legs && count_legs(on))
        fail(ctx, request->at, "clip.body",
             "\"%s\" moves a body with no legs, and this creature has some; use the clip of a body with legs, or if "
             "this one has them, name them in the clip's \"map\"",
             request->path);
    if (who->is_animal && posture_of(on) == POSTURE_UPRIGHT && !both_birds(on, who->parts))
        fail(ctx, request->at, "clip.body",
             "\"%s\" moves a four-legged, winged or other level body, and this creature stands upright; use an upright "
             "figure's clip",
             request->path);
    if (!who->is_animal && trunk_rise(on) < LEVEL_TRUNK)
        fail(ctx, request->at, "clip.body",
             "\"%s\" moves an upright figure, and this creature's trunk is level; use a four-legged or winged body's "
             "clip",
             request->path);
}

static bool has_tail_or_fingers(const animal *of)
{
    const animal_limb *arm = animal_nth(of, ARMS, LEFT, 0);
    return of->leg_count == 2 && (animal_nth(of, TAILS, NO_SIDE, 0) || (arm && arm->digit_count > 2));
}

static void play_person(context *ctx, const clip_source *who, const scene_animation *clip, cut chosen, bool strikes,
                        fitting job)
{
    take *made = job.out;
    gesture motion = gesture_sample(ctx, who, clip, chosen.from, chosen.to, made->frame_count);
    if (chosen.loop)
        gesture_close(&motion);
    footfalls ground = footing_find(ctx, who, &motion, chosen.contact);
    made->contact = ground.contact;
    made->steady = ground.steady;
    job.motion = &motion;
    job.ground = &ground;
    job.ankle_up = -(who->standing.balls[LEFT].y + who->standing.balls[RIGHT].y) / 2;
    fit_range(&motion, &ground);
    fit_trunk_and_arms(&job);
    if (who->parts && has_tail_or_fingers(who->parts)) {
        const animal_motion parts = animal_sample(ctx, who->parts, who->file, clip, (vec2){chosen.from, chosen.to},
                                                  made->frame_count, chosen.loop);
        animal_fit_tails(&(animal_fitting){job.on, who->parts, &parts, NULL, made});
        animal_fit_fingers(&(animal_fitting){job.on, who->parts, &parts, NULL, made});
    }
    fit_hips(&job);
    fit_legs(ctx, &job);
    fit_events(ctx, &job, strikes);
}

/* Ten frames at 24 a second are twelve and a half of ours, but a hair less as a float. A reader that rounded that down
 * would play none of the frames that were solved. */
static float off_half_frame(float seconds)
{
    double frames = (double)seconds * FRAMES_A_SECOND, half = clip_steps(seconds) - 0.5;
    return frames < half ? (float)((half + 1e-3) / FRAMES_A_SECOND) : seconds;
}

static take retarget(context *ctx, const body *on, const clip_source *who, const clip_request *request)
{
    const scene *file = who->file;
    const scene_animation *clip = &file->animations[source_choose_clip(ctx, file, request)];
    cut chosen = cut_choose(ctx, who, clip, request);
    take made = take_make(ctx, on, request->name, off_half_frame(chosen.seconds));
    made.at = request->at;
    made.loop = chosen.loop;
    made.source_file = path_name(request->path);
    made.source_clip = clip->name;
    bool strikes = names_mention(request->name, striking_words) || names_mention(clip->name, striking_words);
    if (!who->is_animal) {
        play_person(ctx, who, clip, chosen, strikes, (fitting){on, .out = &made});
        return made;
    }
    const animal_motion motion =
        animal_sample(ctx, who->parts, file, clip, (vec2){chosen.from, chosen.to}, made.frame_count, chosen.loop);
    const animal_ground ground =
        animal_find_ground(ctx, &motion, animal_cue_of(file, clip, request->name, chosen.contact));
    animal_fit(ctx, &(animal_fitting){on, who->parts, &motion, &ground, &made}, strikes);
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
    clip_source who = source_open(ctx, source_read(ctx, content, requests->path, sharing, sharing_count), content);
    for (uint32_t r = 0; r < count; r++) {
        const clip_request *request = &requests[r];
        if (!text_equal(request->path, requests->path))
            continue;
        scratch_mark mark = scratch_begin(ctx);
        source_understand(ctx, &who, request, posture_of(on));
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
