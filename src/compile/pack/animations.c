/* Takes as an asset's clips and gaits, keyed frame for frame as the pose function gave them. */
#include "anim/sample.h"
#include "anim/spring.h"
#include "compile/pack/pack.h"

static const float LEAST_JAW_BEND = 1e-6f, JAW_STEPS = 1e4f; /* of the jaw's curve: a key that matters; its precision */
static const float FACE_STEPS = 100;
static const float TURN_STEPS = 1e3f; /* to a degree */

vec3 pack_offset(const packing *of, uint32_t b, vec3 shift)
{
    const bone *each = &of->body->bones[b];
    if (each->parent == NONE)
        return v3_scale(shift, of->scale);
    const bone *parent = &of->body->bones[each->parent];
    return v3_scale(quat_rotate(quat_inverse(bone_rotation(parent)), v3_add(v3_sub(each->start, parent->start), shift)),
                    of->scale);
}

/* A channel that never changes still gets two keys: an engine that finds none keeps the last clip's pose. */
static void add_channel(asset_clip *to, asset_channel keyed, const float *both_ends)
{
    uint32_t width = keyed.path == PATH_ROTATION ? 4 : 3, i = width;
    while (i < width * keyed.key_count && keyed.values[i] == keyed.values[i - width])
        i++;
    if (i == width * keyed.key_count) {
        keyed.key_count = 2;
        keyed.times = both_ends;
    }
    to->channels[to->channel_count++] = keyed;
}

/* The root scales about the origin, but a soft body must spread about its own middle, wherever it lies. */
static vec3 shift_of(const body *of, const pose *frame, uint32_t b)
{
    if (b != HIPS_BONE)
        return b == ROOT_BONE ? frame->travel : v3_sub(frame->offsets[b], of->bind.offsets[b]);
    if (!of->soft)
        return frame->shift;
    rigid placed[MOST_BONES];
    pose_place(of, frame, placed);
    return v3_step(frame->shift, v3_level(spring_point(of, placed, ROOT_BONE)), 1 / squash_scale(frame->squash).x - 1);
}

/* The frames with the keys between them, as one row. */
static take with_betweens(context *ctx, const take *from, float *times)
{
    take keyed = {.seconds = from->seconds, .frames = TEMP(ctx, pose, 2 * (size_t)from->frame_count)};
    for (uint32_t f = 0; f < from->frame_count; f++) {
        times[keyed.frame_count] = f + 1 < from->frame_count ? take_time(from, f) : from->seconds;
        keyed.frames[keyed.frame_count++] = from->frames[f];
        if (!from->betweens || !from->betweens[f].turns)
            continue;
        times[keyed.frame_count] = (take_time(from, f) + take_time(from, f + 1)) / 2;
        keyed.frames[keyed.frame_count++] = from->betweens[f];
    }
    return keyed;
}

void pack_keys(context *ctx, const packing *of, const take *posed, asset_clip *to)
{
    float *both_ends = TEMP(ctx, float, 2 * (size_t)posed->frame_count + 2), *times = both_ends + 2;
    const take keyed = with_betweens(ctx, posed, times), *from = &keyed;
    uint32_t count = from->frame_count;
    both_ends[1] = from->seconds;
    to->channels = TEMP(ctx, asset_channel, 2 * (size_t)of->body->bone_count + 2);
    to->channel_count = 0;
    /* A head that is a file of its own stays on its socket. */
    for (uint32_t b = to->root_motion ? ROOT_BONE : HIPS_BONE; b < of->body->bone_count; b++) {
        if (b > (of->body->bones[HIPS_BONE].kind != BONE_HEAD ? HIPS_BONE : ROOT_BONE) &&
            of->body->bones[b].kind != BONE_FLESH)
            continue;
        vec3 *keys = TEMP(ctx, vec3, count);
        for (uint32_t f = 0; f < count; f++)
            keys[f] = pack_offset(of, b, shift_of(of->body, &from->frames[f], b));
        add_channel(to, (asset_channel){b, PATH_TRANSLATION, KEYS_LINEAR, count, times, &keys->x}, both_ends);
    }
    if (to->root_motion) {
        quat *keys = TEMP(ctx, quat, count);
        for (uint32_t f = 0; f < count; f++)
            keys[f] = quat_mul(quat_about(AXIS_Y, from->frames[f].heading), bone_rotation(&of->body->bones[ROOT_BONE]));
        add_channel(to, (asset_channel){ROOT_BONE, PATH_ROTATION, KEYS_LINEAR, count, times, &keys->x}, both_ends);
    }
    if (of->body->soft) {
        vec3 *keys = TEMP(ctx, vec3, count);
        for (uint32_t f = 0; f < count; f++)
            keys[f] = squash_scale(from->frames[f].squash);
        add_channel(to, (asset_channel){ROOT_BONE, PATH_SCALE, KEYS_LINEAR, count, times, &keys->x}, both_ends);
    }
    for (uint32_t b = HIPS_BONE; b < of->body->bone_count; b++) {
        if (of->body->bones[b].kind == BONE_SOCKET)
            continue;
        quat *keys = TEMP(ctx, quat, count);
        take_local_rotations(of->body, b, from, keys, 1);
        add_channel(to, (asset_channel){b, PATH_ROTATION, KEYS_LINEAR, count, times, &keys->x}, both_ends);
    }
}

static asset_curve turn_of(context *ctx, const take *from)
{
    float *keys = NEW(ctx, float, 2 * (size_t)from->frame_count);
    bool turns = false;
    for (size_t f = 0; f < from->frame_count; f++) {
        keys[2 * f] = take_time(from, (uint32_t)f);
        keys[2 * f + 1] = roundf(from->frames[f].heading / DEGREE * TURN_STEPS) / TURN_STEPS;
        turns |= from->frames[f].heading != 0;
    }
    return (asset_curve){keys, turns ? from->frame_count : 0};
}

/* Only the rows that straight lines between the others would miss. */
static asset_curve face_of(context *ctx, const take *from)
{
    float *keys = NEW(ctx, float, from->faces ? (1 + FACE_VALUES) * (size_t)from->frame_count : 0);
    asset_curve made = {keys};
    for (uint32_t f = 0; from->faces && f < from->frame_count; f++) {
        const float *now = from->faces + FACE_VALUES * (size_t)f;
        bool bends = !f || f + 1 == from->frame_count;
        for (const float *each = now; !bends && each < now + FACE_VALUES; each++)
            bends = fabsf(each[-FACE_VALUES] + each[FACE_VALUES] - 2 * *each) > LEAST_JAW_BEND;
        if (!bends)
            continue;
        *keys++ = take_time(from, f);
        for (uint32_t v = 0; v < FACE_VALUES; v++)
            *keys++ = roundf(now[v] * FACE_STEPS) / FACE_STEPS + 0.0f;
        made.count++;
    }
    return made;
}

static asset_clip clip_of(context *ctx, const packing *of, const take *from)
{
    float *travel = NEW(ctx, float, 4 * (size_t)from->frame_count),
          *jaw = NEW(ctx, float, 2 * (size_t)from->frame_count);
    asset_clip made = {from->name,
                       0,
                       from->seconds,
                       .loop = from->loop,
                       .contact = from->contact,
                       .states_loop = true,
                       .states_contact = true,
                       .travel.rows = travel,
                       .jaw.rows = jaw,
                       .turn = turn_of(ctx, from),
                       .face = face_of(ctx, from),
                       .from = from->comes_from,
                       .to = from->goes_to,
                       .is_pose = take_holds_still(of->body, from),
                       .event_count = from->events.count};
    made.speed = from->frames[from->frame_count - 1].travel.z * of->scale / from->seconds;
    for (uint32_t f = 0; f < from->frame_count; f++, travel += 4) {
        const pose *at = &from->frames[f];
        travel[0] = take_time(from, f);
        v3_store(travel + 1, v3_scale(at->travel, of->scale));
        made.travel.count = !from->steady && v3_length(at->travel) > 0 ? from->frame_count : made.travel.count;
        /* Only the keys that straight lines between the others would miss. */
        if (f && f + 1 < from->frame_count && fabsf(at[-1].jaw + at[1].jaw - 2 * at->jaw) <= LEAST_JAW_BEND)
            continue;
        *jaw++ = travel[0];
        *jaw++ = roundf(at->jaw * JAW_STEPS) / JAW_STEPS;
        made.jaw.count++;
    }
    made.events = CLONE(ctx, sinew_event, from->events.items, from->events.count);
    for (uint32_t i = 0; i < made.event_count; i++) {
        made.events[i].bone = made.events[i].bone == NONE ? HIPS_BONE : made.events[i].bone;
        made.events[i].reach *= of->scale;
    }
    return made;
}

/* A leap or a clip file has no phases, but says in which frames each foot is to be down. */
static asset_gait gait_of(context *ctx, const body *on, const take *from, uint32_t clip)
{
    if (from->swings)
        return (asset_gait){clip, 1, from->swings};
    uint32_t steps = from->frame_count - 1;
    bool *held = TEMP(ctx, bool, (size_t)on->limb_count *steps);
    for (uint32_t i = 0; i < on->limb_count * steps; i++)
        held[i] = goal_is_planted(&from->frames[i % steps].goals[i / steps]) &&
                  goal_is_planted(&from->frames[i % steps + 1].goals[i / steps]);
    return asset_gait_of_contacts(ctx, on, clip, held, steps);
}

void pack_clips(context *ctx, packing *of)
{
    for (uint32_t t = 0; t < of->take_count; t++) {
        asset_clip clip = clip_of(ctx, of, &of->takes[t]);
        *PUSH(ctx, of->made.clips) = clip;
        if (sample_gait_length(of->body, &clip) > 0) {
            asset_gait gait = gait_of(ctx, of->body, &of->takes[t], t);
            *PUSH(ctx, of->made.gaits) = gait;
        }
    }
}
