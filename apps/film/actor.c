#include "film/actor.h"

#include "base/text.h"
#include "codec/json.h"

static const float USUAL_GAPE = 25 * DEGREE; /* for a jaw that no clip opens */

static void mix_in(context *ctx, const puppet *body, moment before, float share)
{
    scratch_mark mark = scratch_begin(ctx);
    transform *other = TEMP(ctx, transform, body->source->node_count);
    clip_sample(body->source, before, other);
    for (uint32_t i = 0; i < body->source->node_count; i++) {
        transform *own = &body->locals[i];
        *own =
            (transform){v3_mix(own->translation, other[i].translation, share),
                        quat_slerp(own->rotation, other[i].rotation, share), v3_mix(own->scale, other[i].scale, share)};
    }
    scratch_rewind(ctx, mark);
}

static const scene_animation *find_clip(const scene *in, const char *name)
{
    uint32_t index = scene_find_animation(in, name);
    return index == NONE ? NULL : &in->animations[index];
}

static moment jaw_moment(const scene *head, float jaw)
{
    const scene_animation *clip = find_clip(head, "jaw_open");
    return (moment){clip, clamp(jaw, 0, 1) * clip_seconds(clip)};
}

void actor_pose(context *ctx, actor *who, const stance *how)
{
    clip_sample(who->body.source, how->now, who->body.locals);
    if (how->lingering > 0)
        mix_in(ctx, &who->body, how->before, how->lingering);
    for (uint32_t i = 0; how->sets_jaw && i < who->jaws.count; i++) {
        const jaw_range *jaw = &who->jaws.items[i];
        who->body.locals[jaw->node].rotation = quat_slerp(jaw->shut, jaw->wide, how->jaw);
    }
    affine outer = affine_from(quat_about(AXIS_Y, how->heading * DEGREE), v3_step(how->position, AXIS_Y, who->lift));
    puppet_place(ctx, &who->body, &outer, &who->shape);
    if (!who->head.source)
        return;
    float jaw = how->sets_jaw ? how->jaw : mix(clip_jaw(how->now), clip_jaw(how->before), how->lingering);
    clip_sample(who->head.source, jaw_moment(who->head.source, jaw), who->head.locals);
    puppet_place(ctx, &who->head, &who->body.worlds[who->socket], &who->shape);
}

/* A turn about the creature's +X lowers the chin. */
static void widen_range(jaw_range *range, vec2 *openings, quat rest, vec3 hinge, quat turned)
{
    float opening = v3_dot(quat_to_vector(quat_mul(quat_inverse(rest), turned)), hinge);
    if (opening < openings->x) {
        openings->x = opening;
        range->shut = turned;
    }
    if (opening > openings->y) {
        openings->y = opening;
        range->wide = turned;
    }
}

static jaw_range measure_jaw(const puppet *body, uint32_t node)
{
    const scene *from = body->source;
    quat rest = from->nodes[node].local.rotation;
    const affine *world = &body->worlds[node];
    vec3 hinge = v3_unit(v3(world->x.x, world->y.x, world->z.x));
    jaw_range range = {node, rest, rest};
    vec2 openings = {0, 0};
    for (const scene_animation *clip = from->animations; clip < from->animations + from->animation_count; clip++)
        for (const scene_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++)
            for (uint32_t key = 0; channel->node == node && channel->path == PATH_ROTATION && key < channel->key_count;
                 key++) {
                transform local = NO_TRANSFORM;
                scene_sample_channel(channel, channel->times[key], &local);
                widen_range(&range, &openings, rest, hinge, local.rotation);
            }
    if (openings.y - openings.x < 5 * DEGREE)
        range.wide = quat_mul(range.shut, quat_about(hinge, USUAL_GAPE));
    return range;
}

/* Sinew's own files say, in the extras of Root, how far each jaw opens about its +X and how open it was bound. */
static void read_jaws(context *ctx, actor *who)
{
    const scene *body = who->body.source;
    uint32_t root = scene_find_node(body, "Root");
    const json *jaws = root == NONE ? NULL : json_get(body->nodes[root].extras, "jaws");
    for (uint32_t i = 0; json_at(jaws, i); i++) {
        const json *jaw = json_at(jaws, i);
        uint32_t node = scene_find_node(body, json_text_or(json_get(jaw, "bone"), "Jaw"));
        float gape = clamp((float)json_number_or(json_get(jaw, "gape_degrees"), 0), 0, 170) * DEGREE;
        float bound_at = clamp((float)json_number_or(json_get(jaw, "bound_at"), 0), 0, 1);
        if (node == NONE)
            continue;
        quat shut = quat_mul(body->nodes[node].local.rotation, quat_about(AXIS_X, -bound_at * gape));
        *PUSH(ctx, who->jaws) = (jaw_range){node, shut, quat_mul(shut, quat_about(AXIS_X, gape))};
    }
}

static void find_face(context *ctx, actor *who)
{
    const scene *body = who->body.source;
    who->face_node = scene_find_node(body, "Head");
    read_jaws(ctx, who);
    bool jaws_are_known = who->jaws.count > 0;
    for (uint32_t i = 0; i < body->node_count; i++) {
        const scene_node *node = &body->nodes[body->order[i]];
        if (node->mesh == NONE && who->face_node == NONE && name_mentions(node->name, "head"))
            who->face_node = body->order[i];
        if (!jaws_are_known && node->mesh == NONE && name_mentions(node->name, "jaw") &&
            (node->parent == NONE || !name_mentions(body->nodes[node->parent].name, "jaw"))) {
            jaw_range range = measure_jaw(&who->body, body->order[i]);
            *PUSH(ctx, who->jaws) = range;
        }
    }
}

actor *actor_make(context *ctx, const char *name, const scene *body, const scene *head)
{
    actor *who = NEW(ctx, actor, 1);
    who->name = name;
    who->body = puppet_make(ctx, body, &who->shape);
    who->socket = scene_find_node(body, "HeadSocket");
    if (head && who->socket == NONE)
        fail(ctx, (place){body->path, 0, 0}, "look.socket",
             "has no HeadSocket to carry %s; leave the head out, or give a body with a socket", head->path);
    if (head)
        who->head = puppet_make(ctx, head, &who->shape);
    actor_pose(ctx, who, &(stance){0});
    find_face(ctx, who);
    actor_pose(ctx, who, &(stance){.now = actor_standing(who)});
    who->standing = figure_bounds(&who->shape, NO_BOUNDS);
    float size = v3_most(bounds_size(who->standing));
    if (!(size > 1e-5f && v3_length(who->standing.low) + size < 1e6f))
        fail(ctx, (place){body->path, 0, 0}, "look.size", "is too small or too large to draw; export it in metres");
    if (who->standing.low.y < -0.03f * size)
        who->lift = 0.1f * size - who->standing.low.y;
    who->standing.low.y += who->lift;
    who->standing.high.y += who->lift;
    return who;
}

moment actor_standing(const actor *who)
{
    const scene_animation *idle = find_clip(who->body.source, "idle");
    return (moment){idle ? idle : find_clip(who->body.source, "Idle"), 0};
}

const char *actor_clip_name(context *ctx, const actor *who, const scene_animation *clip)
{
    return clip->name[0] ? clip->name : text_format(ctx, "clip%u", (uint32_t)(clip - who->body.source->animations) + 1);
}

const scene_animation *actor_clip(context *ctx, const actor *who, const char *name, place asked_at)
{
    const scene *body = who->body.source;
    const char **names = NEW(ctx, const char *, body->animation_count);
    for (uint32_t i = 0; i < body->animation_count; i++) {
        names[i] = actor_clip_name(ctx, who, &body->animations[i]);
        if (text_equal(names[i], name))
            return &body->animations[i];
    }
    fail(ctx, asked_at, "look.clip", "%s has no clip \"%s\"; %s", who->name, name,
         body->animation_count ? text_suggest(ctx, name, names, body->animation_count) : "it has no clips at all");
}

static uint32_t clip_rank(const scene_animation *clip)
{
    static const char *const order[] = {"idle", "walk", "run", "swim", "fly", "attack", "grasp", NULL, "hit", "death"};
    uint32_t rank = 0;
    for (uint32_t i = 0; i < COUNT_OF(order); i++) {
        if (text_equal(order[i], clip->name))
            return i;
        rank = order[i] ? rank : i;
    }
    return rank;
}

const scene_animation **actor_clips_in_order(context *ctx, const actor *who)
{
    const scene *body = who->body.source;
    const scene_animation **clips = NEW(ctx, const scene_animation *, body->animation_count);
    for (uint32_t rank = 0, count = 0; count < body->animation_count; rank++)
        for (uint32_t i = 0; i < body->animation_count; i++)
            if (clip_rank(&body->animations[i]) == rank)
                clips[count++] = &body->animations[i];
    return clips;
}

static uint32_t head_bone_points(context *ctx, const actor *who, vec3 *into)
{
    const scene *body = who->body.source;
    bool *in_head = TEMP(ctx, bool, body->node_count);
    for (uint32_t i = 0; i < body->node_count; i++) {
        uint32_t node = body->order[i], parent = body->nodes[node].parent;
        in_head[node] = node == who->face_node || (parent != NONE && in_head[parent]);
    }
    uint32_t count = 0;
    for (const puppet_part *part = who->body.parts.items; part < who->body.parts.items + who->body.parts.count; part++)
        for (uint32_t i = 0; i < part->source->vertex_count; i++)
            if (in_head[puppet_leading_node(&who->body, part, i)])
                into[count++] = who->shape.vertices.items[part->first + i].position;
    return count;
}

uint32_t actor_face_points(context *ctx, const actor *who, vec3 *into)
{
    enum { FEWEST_POINTS = 12 };
    uint32_t count = who->head.source ? 0 : head_bone_points(ctx, who, into);
    if (count >= FEWEST_POINTS)
        return count;
    bounds box = figure_bounds(&who->shape, NO_BOUNDS);
    float lowest = who->head.source ? -FAR : mix(box.low.y, box.high.y, 0.75f);
    count = 0;
    for (uint32_t i = who->head.source ? who->head.parts.items[0].first : 0; i < who->shape.vertices.count; i++)
        if (who->shape.vertices.items[i].position.y >= lowest)
            into[count++] = who->shape.vertices.items[i].position;
    return count;
}
