/* A model's own clips are kept as they are, and get the extras that a game reads. Each says only what it holds to: one
 * that sinks or slides past a check's limit has no contact. */
#include "anim/sample.h"
#include "anim/skin.h"
#include "base/text.h"
#include "compile/import/parts.h"

/* A little under the checks' limits; lengths are of the body's size. */
static const float SEAM_TURN = 0.45f * DEGREE, NEAR_FLOOR = 0.0023f, NEAR_IN_FALL = 0.009f, SLIDE = 0.0045f;
static const float TOUCHING = 0.003f, STILL_TURN = 1.1f * DEGREE, STILL_SHIFT = 0.006f;
static const float TREADING = 0.015f; /* of its size: a foot that is lower sets the pace */
static const float EVEN_PACE = 0.7f;  /* of all its way, that it goes backward */
static const float MOST_WORK = 2e8f;  /* vertices times frames, past which the rest of the clips go unmeasured */

typedef struct replay {
    context *ctx;
    const own_mesh *of;
    float size;
    const scene_animation *clip;
    transform *locals, *first_locals;
    affine *worlds, *first_worlds, *from_bound;
    vec3 *points, *before;
    float *slid, *stillest; /* for each node */
} replay;

typedef struct floor_record {
    float lowest, highest, last; /* of the lowest point in each frame */
    float slide, backward, either_way, treads;
} floor_record;

static void pose_nodes(const replay *now, uint32_t frame, uint32_t steps)
{
    const model *from = &now->of->model;
    context_heed_cancel(now->ctx);
    memcpy(now->locals, from->saved, from->scene->node_count * sizeof *now->locals);
    for (const asset_channel *each = now->clip->channels; each < now->clip->channels + now->clip->channel_count; each++)
        sample_transform(each, mix(now->clip->start, now->clip->end, (float)frame / (float)steps),
                         &now->locals[each->node]);
    scene_place(from->scene, now->locals, now->worlds);
    for (uint32_t n = 0; n < from->scene->node_count; n++)
        now->worlds[n] = affine_mul(&now->of->placement, &now->worlds[n]);
}

/* The greatest turn and the greatest shift of a joint, since the first frame. */
static vec2 change_since_start(const replay *now)
{
    const scene *from = now->of->model.scene;
    vec2 most = {0};
    for (const scene_skin *each = from->skins; each < from->skins + from->skin_count; each++) {
        for (const uint32_t *n = each->joints; n < each->joints + each->joint_count; n++) {
            most.x = greater(most.x, quat_angle(now->locals[*n].rotation, now->first_locals[*n].rotation));
            most.y = greater(most.y, v3_distance(now->worlds[*n].origin, now->first_worlds[*n].origin) / now->size);
        }
    }
    return most;
}

static void find_loop(const replay *now, uint32_t steps, asset_clip *to)
{
    const size_t nodes = now->of->model.scene->node_count;
    vec2 change = {0};
    to->is_pose = true;
    for (uint32_t f = 0; f <= steps; f++) {
        pose_nodes(now, f, steps);
        if (!f) {
            memcpy(now->first_locals, now->locals, nodes * sizeof *now->locals);
            memcpy(now->first_worlds, now->worlds, nodes * sizeof *now->worlds);
        }
        change = change_since_start(now);
        to->is_pose &= change.x < STILL_TURN && change.y < STILL_SHIFT;
    }
    to->loop = change.x < SEAM_TURN && change.y < NEAR_FLOOR;
}

/* Gives the lowest. */
static float skin_points(replay *now)
{
    const mesh *surface = &now->of->surface;
    vec3 *spare = now->before;
    now->before = now->points;
    now->points = spare;
    float lowest = FAR;
    for (uint32_t n = 0; n < now->of->model.scene->node_count; n++)
        now->worlds[n] = affine_mul(&now->worlds[n], &now->from_bound[n]);
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        now->points[v] = skin_point(now->worlds, &now->of->on_nodes[v], surface->positions[v]);
        lowest = lesser(lowest, now->points[v].y);
    }
    return lowest;
}

/* `carried` is how far a game moves it in the step. Each joint is charged with its stillest vertex on the floor. */
static void add_step(const replay *now, float carried, floor_record *to)
{
    const uint32_t nodes = now->of->model.scene->node_count;
    for (uint32_t n = 0; n < nodes; n++)
        now->stillest[n] = FAR;
    for (uint32_t v = 0; v < now->of->surface.vertex_count; v++) {
        const vec3 way = v3_level(v3_sub(now->points[v], now->before[v]));
        const float height = greater(now->points[v].y, now->before[v].y) / now->size;
        float *stillest = &now->stillest[now->of->on_nodes[v].bones[0]];
        if (height < TOUCHING)
            *stillest = lesser(*stillest, v3_length(v3_step(way, AXIS_Z, carried)));
        if (height > TREADING)
            continue;
        to->backward -= way.z;
        to->either_way += v3_length(way);
        to->treads++;
    }
    for (uint32_t n = 0; n < nodes; n++) {
        now->slid[n] = now->stillest[n] < FAR ? now->slid[n] + now->stillest[n] : 0;
        to->slide = greater(to->slide, now->slid[n] / now->size);
    }
}

static floor_record play_on_floor(replay *now, uint32_t steps, float carried)
{
    floor_record seen = {FAR, -FAR};
    memset(now->slid, 0, now->of->model.scene->node_count * sizeof *now->slid);
    for (uint32_t f = 0; f <= steps; f++) {
        pose_nodes(now, f, steps);
        seen.last = skin_points(now) / now->size;
        seen.lowest = lesser(seen.lowest, seen.last);
        seen.highest = greater(seen.highest, seen.last);
        if (f)
            add_step(now, carried, &seen);
    }
    return seen;
}

static void find_contact(replay *now, uint32_t steps, asset_clip *to)
{
    floor_record seen = play_on_floor(now, steps, 0);
    if (to->loop && seen.backward > EVEN_PACE * seen.either_way &&
        seen.slide + seen.either_way / seen.treads > SLIDE * now->size / (float)steps) {
        to->speed = seen.backward / seen.treads * (float)steps / to->seconds;
        seen = play_on_floor(now, steps, seen.backward / seen.treads);
    }
    if (!to->loop && (text_mentions(to->name, "death") || text_mentions(to->name, "die")))
        to->contact = seen.lowest > -NEAR_IN_FALL && seen.last < NEAR_IN_FALL ? SINEW_CONTACT_END : SINEW_CONTACT_NONE;
    else if (fabsf(seen.lowest) < NEAR_FLOOR && seen.slide < SLIDE)
        to->contact = seen.highest < NEAR_FLOOR ? SINEW_CONTACT_ALWAYS : SINEW_CONTACT_STEPS;
}

typedef struct clip_names {
    const motion_spec *added;
    const scene *from;
    const asset_clip *own;
    uint32_t count;
} clip_names;

static bool names_a_clip(const void *data, const char *name)
{
    const clip_names *in = data;
    for (uint32_t a = 0; a < in->count; a++)
        if (text_equal(in->own[a].name, name))
            return true;
    uint32_t written = scene_find_animation(in->from, name);
    return FIND(in->added->clips, name) || (written != NONE && written > in->count);
}

static const char *name_for_clip(context *ctx, const clip_names *in)
{
    const char *written = in->from->animations[in->count].name;
    if (*written && !FIND(in->added->clips, written) && scene_find_animation(in->from, written) == in->count)
        return written;
    const char *name = name_made_unique(ctx, *written ? text_format(ctx, "own_%s", written) : "own", names_a_clip, in);
    if (*written)
        report(ctx, SINEW_SEVERITY_NOTE, (place){in->from->path, 0, 0}, "clip.renamed",
               "its own clip \"%s\" is kept as \"%s\", since another has that name", written, name);
    return name;
}

asset_clip *own_clips_describe(context *ctx, const own_mesh *of, const spec *creature, float size)
{
    const scene *from = of->model.scene;
    const uint32_t nodes = from->node_count, vertices = of->surface.vertex_count;
    asset_clip *clips = NEW(ctx, asset_clip, from->animation_count);
    scratch_mark mark = scratch_begin(ctx);
    replay now = {ctx,
                  of,
                  size,
                  NULL,
                  TEMP(ctx, transform, nodes),
                  TEMP(ctx, transform, nodes),
                  TEMP(ctx, affine, nodes),
                  TEMP(ctx, affine, nodes),
                  TEMP(ctx, affine, nodes),
                  TEMP(ctx, vec3, vertices),
                  TEMP(ctx, vec3, vertices),
                  TEMP(ctx, float, nodes),
                  TEMP(ctx, float, nodes)};
    for (uint32_t n = 0; n < nodes; n++)
        now.from_bound[n] = affine_inverse((affine[]){affine_mul(&of->placement, &of->model.worlds[n])});
    float work = 0;
    for (uint32_t a = 0; a < from->animation_count; a++) {
        now.clip = &from->animations[a];
        const uint32_t steps = clip_steps(now.clip->end - now.clip->start);
        clips[a] = (asset_clip){name_for_clip(ctx, &(clip_names){&creature->motion, from, clips, a}),
                                .seconds = now.clip->end - now.clip->start,
                                .contact = SINEW_CONTACT_NONE,
                                .states_loop = true,
                                .states_contact = true,
                                .is_own = true};
        work += (float)steps * (float)(vertices + 10 * nodes);
        if (work > MOST_WORK)
            continue;
        find_loop(&now, steps, &clips[a]);
        find_contact(&now, steps, &clips[a]);
    }
    scratch_rewind(ctx, mark);
    return clips;
}
