/* Where each foot falls in each clip that travels, and which clip each mode plays. */
#include "base/text.h"
#include "runtime/loading.h"
#include "runtime/steps.h"

enum { MOST_GAITS = 32 };
static const float SHORTEST_STANCE = 0.7f; /* of its own; a sprinter is down for about that share of a jogger's */

static vec3 lurch_at(const sinew_clip *clip, uint32_t frame)
{
    return v3_step(v3_load(clip->travel + 3 * (size_t)frame), v3_load(clip->velocity),
                   -clip->seconds * (float)frame / (float)(clip->frame_count - 1));
}

/* Each leg's foot in each frame, on a creature that travels steadily. */
static const foot_key *trace_feet(const loading *work, sinew_pose *pose, const sinew_clip *clip)
{
    const sinew_creature *of = work->made;
    foot_key *keys = KEEP(work->ctx, work->made, foot_key, (size_t)of->leg_count * clip->frame_count);
    for (uint32_t f = 0; f < clip->frame_count; f++) {
        context_heed_cancel(work->ctx);
        const transform *frame = creature_frame(of, clip, f);
        instant_sample(&(instant){frame, frame}, of->rig.bone_count, &pose->local);
        posing_place_bones(pose, (rigid){NO_TURN, lurch_at(clip, f)});
        for (size_t i = 0; i < of->leg_count; i++) {
            const creature_leg *leg = &of->legs[i];
            vec3 sole[MOST_SOLE_POINTS];
            leg_sole(pose, leg, sole);
            keys[i * clip->frame_count + f] = (foot_key){
                pose->placed[leg->chain.end], leg_clearance(leg, sole, pose->placed[leg->chain.end], &LEVEL_FLOOR)};
        }
    }
    return keys;
}

/* For a leg that no clip steps: neighbours, and the two sides, take turns. */
static footfall plain_footfall(const sinew_creature *of, uint32_t index, uint32_t strides)
{
    const creature_leg *leg = &of->legs[index];
    uint32_t turn = leg->chain.side < 0;
    for (uint32_t i = 0; i < of->leg_count; i++) {
        const creature_leg *other = &of->legs[i];
        turn += other->chain.side == leg->chain.side && other->standing.at.z < leg->standing.at.z;
    }
    return (footfall){0.5f * (float)(turn % 2) / (float)strides, 0.4f / (float)strides, leg->standing.at,
                      .borne = 0.6f};
}

static float lurch_in_strides(const sinew_clip *clip, const creature_gait *gait, float through)
{
    uint32_t frame = (uint32_t)(fraction(through) * (float)(clip->frame_count - 1) + 0.5f);
    return v3_dot(lurch_at(clip, frame), gait->way) / (gait->speed * gait->seconds);
}

static void measure_stance(const sinew_creature *of, const creature_gait *gait, footfall *fall)
{
    const sinew_clip *clip = &of->clips[gait->clip].shown;
    float strides = (float)gait->strides, stride = gait->speed * gait->seconds;
    float duty = 1 - clamp(fall->swing * strides, 0.05f, 0.95f);
    fall->swing = (1 - duty) / strides;
    float lands = fall->lift + fall->swing, at_lift = lurch_in_strides(clip, gait, fall->lift);
    fall->lurch = lurch_in_strides(clip, gait, lands + duty / strides / 2);
    fall->borne = clamp(duty + at_lift - lurch_in_strides(clip, gait, lands), 0.05f, 1);
    fall->middle = v3_step(footfall_key(of, gait, fall, lands).foot.at, gait->way, -stride * (duty / 2 + fall->lurch));
    fall->trails =
        v3_dot(v3_sub(fall->middle, footfall_key(of, gait, fall, fall->lift).foot.at), gait->way) + stride * at_lift;
}

static void find_footfalls(const loading *work, sinew_pose *pose, creature_gait *gait)
{
    const sinew_creature *of = work->made;
    const sinew_clip *clip = &of->clips[gait->clip].shown;
    const foot_key *keys = trace_feet(work, pose, clip);
    const asset_gait *stated = NULL;
    for (uint32_t g = 0; g < work->from->gaits.count; g++)
        stated = work->from->gaits.items[g].clip == gait->clip ? &work->from->gaits.items[g] : stated;
    gait->strides = stated ? stated->strides : 1;
    gait->seconds /= (float)gait->strides;
    for (uint32_t i = 0; i < of->leg_count; i++) {
        asset_swing step = stated ? stated->swings[of->legs[i].limb] : (asset_swing){0};
        if (step.swing > 0) {
            gait->falls[i] = (footfall){step.lift, step.swing, .keys = keys + (size_t)i * clip->frame_count};
            measure_stance(of, gait, &gait->falls[i]);
        } else {
            gait->falls[i] = plain_footfall(of, i, gait->strides);
        }
    }
    /* A walk keeps a foot down, and a leap's flight is in its clip. */
    float duty = 1 - gait->falls[0].swing * (float)gait->strides;
    gait->least_stance = gait->lurches ? 1 : duty > 0.5f ? greater(0.5f / duty, SHORTEST_STANCE) : SHORTEST_STANCE;
    gait->offset = (gait->falls[0].lift + gait->falls[0].swing / 2) * (float)gait->strides + 0.5f;
}

static bool is_gait(const sinew_creature *of, const creature_clip *clip)
{
    return clip->shown.loop && clip->shown.seconds > 0.05f && clip->afloat == of->floats &&
           v3_length(v3_level(v3_load(clip->shown.velocity))) > 1e-3f * of->rig.size;
}

static void add_gait(const loading *work, sinew_pose *pose, uint32_t c, bool by_speed)
{
    sinew_creature *of = work->made;
    const sinew_clip *clip = &of->clips[c].shown;
    vec3 velocity = v3_level(v3_load(clip->velocity));
    creature_gait *gait = &of->gaits[of->gait_count++];
    *gait = (creature_gait){c,
                            1,
                            clip->seconds,
                            v3_length(velocity),
                            v3_unit(velocity),
                            .by_speed = by_speed,
                            .least_stance = 1,
                            .slowest = 1,
                            .longest = FAR};
    gait->falls = KEEP(work->ctx, of, footfall, of->leg_count);
    for (uint32_t f = 0; f < clip->frame_count; f++)
        gait->lurches |= v3_length(lurch_at(clip, f)) > 0.01f * gait->speed * gait->seconds;
    if (of->leg_count)
        find_footfalls(work, pose, gait);
}

/* A draft has no clips and another maker's have no speeds, but both can still be walked about. */
static void add_plain_gait(context *ctx, sinew_creature *of)
{
    creature_gait *gait = &of->gaits[of->gait_count++];
    float seconds = 1.2f * sqrtf(of->leg_length);
    *gait = (creature_gait){NONE,
                            1,
                            seconds,
                            0.7f * of->leg_length / seconds,
                            AXIS_Z,
                            .by_speed = true,
                            .least_stance = 1,
                            .slowest = 1,
                            .longest = FAR};
    gait->falls = KEEP(ctx, of, footfall, of->leg_count);
    for (uint32_t i = 0; i < of->leg_count; i++)
        gait->falls[i] = plain_footfall(of, i, 1);
    uint32_t walk = of->rigged ? NONE : creature_find_clip(of, "walk");
    if (walk != NONE && of->clips[walk].shown.seconds > 0.05f) {
        gait->clip = walk;
        gait->seconds = of->clips[walk].shown.seconds;
        gait->speed = 0.7f * of->rig.size / gait->seconds;
    }
}

static void join_gaits(creature_gait *slower, creature_gait *faster)
{
    float grows = faster->speed * faster->seconds / (slower->speed * slower->seconds);
    if (!slower->by_speed || !faster->by_speed || faster->speed <= slower->speed || grows <= 1)
        return;
    slower->longest = sqrtf(grows);
    faster->shortest = 1 / sqrtf(grows);
    faster->shortening = lesser(logarithm(grows) / logarithm(faster->speed / slower->speed), 1);
    faster->slowest = sqrtf(slower->speed / faster->speed / GAIT_IN_HAND);
}

/* A crawler backs along its own track, by playing its gait in reverse. */
static void mark_other_ways(sinew_creature *of)
{
    static const char *const names[] = {"walk_back", "strafe_left", "strafe_right", "swim_back"};
    for (creature_gait *gait = of->gaits; !of->crawls && gait < of->gaits + of->gait_count; gait++)
        for (uint32_t i = 0; i < COUNT_OF(names); i++)
            gait->by_way |= !gait->by_speed && text_equal(of->clips[gait->clip].shown.name, names[i]);
}

static void find_gaits(const loading *work, sinew_pose *pose)
{
    context *ctx = work->ctx;
    sinew_creature *of = work->made;
    static const char *const on_ground[] = {"walk", "trot", "run", NULL};
    static const char *const in_water[] = {"swim", "swim_fast", "trot", "run", NULL};
    static const char *const in_air[] = {"fly", NULL};
    const char *const *usual = !of->floats ? on_ground : creature_find_clip(of, "swim") != NONE ? in_water : in_air;
    of->gaits = KEEP(ctx, of, creature_gait, lesser_count(of->clip_count, MOST_GAITS) + 1);
    bool *added = TEMP(ctx, bool, of->clip_count);
    for (; *usual; usual++) {
        uint32_t c = creature_find_clip(of, *usual);
        if (c != NONE && is_gait(of, &of->clips[c])) {
            add_gait(work, pose, c, true);
            added[c] = true;
        }
    }
    for (uint32_t c = 0; c < of->clip_count && of->gait_count < MOST_GAITS; c++)
        if (!added[c] && is_gait(of, &of->clips[c]))
            add_gait(work, pose, c, !of->gait_count);
    for (uint32_t g = 1; g < of->gait_count; g++)
        join_gaits(&of->gaits[g - 1], &of->gaits[g]);
    of->crawls = of->hips != NONE && !of->leg_count && !of->floats && of->gait_count && !of->gaits[0].lurches;
    mark_other_ways(of);
    if (!of->gait_count)
        add_plain_gait(ctx, of);
}

/* The moment at which the clip is least like its start. */
static float fullest_moment(context *ctx, const sinew_creature *of, const sinew_clip *clip)
{
    float most = 0, moment = 0;
    for (uint32_t f = 0; f < clip->frame_count; f++) {
        context_heed_cancel(ctx);
        float unlike = 0;
        for (uint32_t b = 0; b < of->rig.bone_count; b++)
            unlike +=
                1 - fabsf(quat_dot(creature_frame(of, clip, 0)[b].rotation, creature_frame(of, clip, f)[b].rotation));
        if (unlike > most) {
            most = unlike;
            moment = clip->seconds * (float)f / (float)(clip->frame_count - 1);
        }
    }
    return moment;
}

static uint32_t find_stroke(const sinew_creature *of, const char *name)
{
    uint32_t c = creature_find_clip(of, name);
    return c != NONE && of->clips[c].afloat && of->clips[c].shown.loop ? c : NONE;
}

static void find_strokes(const sinew_creature *of, creature_mode *mode)
{
    if (text_equal(mode->name, "swim")) {
        mode->clips[STROKE_FAST] = find_stroke(of, "swim_fast");
        mode->clips[STROKE_BACK] = find_stroke(of, "swim_back");
    } else if (text_equal(mode->name, "flight")) {
        uint32_t idle = find_stroke(of, "idle");
        mode->clips[STROKE_STILL] = idle != NONE ? idle : find_stroke(of, "hover");
        mode->clips[STROKE_GLIDE] = find_stroke(of, "glide");
    }
}

static void add_mode(context *ctx, sinew_creature *of, const char *name)
{
    for (uint32_t m = 0; m < of->mode_count; m++)
        if (text_equal(of->modes[m].name, name))
            return;
    if (of->mode_count == MOST_MODES)
        return;
    bool flies = text_equal(name, "flight");
    uint32_t clip = creature_find_clip(of, flies ? "fly" : name);
    creature_mode made = {name, {clip, NONE, NONE, NONE, NONE}, .slowest = flies ? 1 : 0.4f};
    if (clip != NONE) {
        made.afloat = of->clips[clip].afloat;
        made.held = fullest_moment(ctx, of, &of->clips[clip].shown);
    }
    if (made.afloat)
        find_strokes(of, &made);
    if (flies && of->idle != creature_find_clip(of, "idle"))
        of->first_mode = of->mode_count;
    of->modes[of->mode_count++] = made;
}

static void find_modes(context *ctx, sinew_creature *of)
{
    add_mode(ctx, of, "planted");
    /* A serpent swims with no limb to do it. */
    if (creature_find_clip(of, "swim") != NONE)
        add_mode(ctx, of, "swim");
    for (const sinew_limb *each = of->limbs; each < of->limbs + of->rig.limb_count; each++)
        for (uint32_t i = 0; i < each->mode_count; i++)
            add_mode(ctx, of, each->modes[i]);
}

void measure_gaits(const loading *work)
{
    context *ctx = work->ctx;
    sinew_creature *of = work->made;
    scratch_mark mark = scratch_begin(ctx);
    of->floats = of->idle != NONE && of->clips[of->idle].shown.contact == SINEW_CONTACT_NONE;
    if (of->floats)
        of->leg_count = 0;
    find_gaits(work, posing_make(of, TEMP(ctx, uint8_t, posing_size(of))));
    find_modes(ctx, of);
    scratch_rewind(ctx, mark);
}
