#include "film/character.h"

#include "base/text.h"
#include "film/recording.h"

static uint32_t clip_index(const character *who, const sinew_clip *clip)
{
    for (uint32_t c = 0; c < character_count(who, SINEW_CLIPS); c++)
        if (sinew_creature_clip(who->body.creature, c) == clip)
            return c;
    return SINEW_NONE;
}

/* The library would take the very end of a loop for its start. */
static float time_to_sample(clip_time at)
{
    return clip_loops(at.clip) ? lesser(clip_time_within(at), nextafterf(at.clip->seconds, 0)) : at.time;
}

static void set_jaw(context *ctx, const character *who, float opening)
{
    sinew_pose_set_jaw(who->body.pose, opening);
    sinew_transform *locals = TEMP(ctx, sinew_transform, character_count(who, SINEW_BONES));
    sinew_pose_transforms(who->body.pose, locals, character_count(who, SINEW_BONES));
    for (uint32_t i = 0; i < who->named_jaws.count; i++) {
        const named_jaw *jaw = &who->named_jaws.items[i];
        quat turn = quat_slerp(jaw->shut, jaw->wide, opening);
        memcpy(locals[jaw->bone].rotation, &turn, sizeof turn);
        sinew_pose_set_transform(who->body.pose, jaw->bone, &locals[jaw->bone]);
    }
}

static void copy_vertices(context *ctx, const character_part *part, bool to_draw, figure *into)
{
    vertex *to = into->vertices.items + part->first_vertex;
    for (uint32_t m = 0; m < sinew_creature_count(part->creature, SINEW_MESHES); m++) {
        const sinew_mesh *mesh = sinew_creature_mesh(part->creature, m);
        const submesh *run = &into->submeshes.items[part->first_submesh + m];
        size_t count = mesh->vertex_count;
        bool needs_tangents = to_draw && run->shading.maps[MAP_NORMAL];
        float *positions = TEMP_UNSET(ctx, float, 3 * count);
        float *normals = to_draw && mesh->normals ? TEMP_UNSET(ctx, float, 3 * count) : NULL;
        float *tangents = needs_tangents && mesh->tangents ? TEMP_UNSET(ctx, float, 4 * count) : NULL;
        sinew_pose_vertices(part->pose, m, positions, normals, tangents, mesh->vertex_count);
        for (size_t i = 0; i < count; i++) {
            to[i].position = v3_load(positions + 3 * i);
            to[i].normal = normals ? v3_load(normals + 3 * i) : v3(0, 0, 0);
            to[i].tangent = tangents ? v3_load(tangents + 4 * i) : v3(0, 0, 0);
            to[i].handedness = tangents ? tangents[4 * i + 3] : 1;
        }
        if ((to_draw && !normals) || (needs_tangents && !tangents))
            figure_derive_directions(into, run, to, mesh->vertex_count, !normals, !tangents);
        to += count;
    }
}

static void pose_head(context *ctx, character *who, bool to_draw)
{
    uint32_t opening = sinew_creature_find(who->head.creature, SINEW_CLIPS, "jaw_open");
    const sinew_clip *clip = sinew_creature_clip(who->head.creature, opening);
    float jaw = clamp(sinew_pose_state(who->body.pose)->jaw, 0, 1);
    sinew_pose_sample(who->head.pose, opening, time_to_sample((clip_time){clip, jaw * clip_seconds(clip)}));
    sinew_pose_add_face(who->head.pose, sinew_pose_state(who->body.pose)->face);
    float *worlds = TEMP(ctx, float, (size_t)16 * (who->socket + 1));
    sinew_pose_bone_matrices(who->body.pose, worlds, who->socket + 1);
    affine socket = matrix_load(worlds + (size_t)16 * who->socket);
    copy_vertices(ctx, &who->head, to_draw, &who->shape);
    for (uint32_t i = who->head.first_vertex; i < who->shape.vertices.count; i++) {
        vertex *each = &who->shape.vertices.items[i];
        each->position = affine_point(&socket, each->position);
        each->normal = v3_unit(affine_direction(&socket, each->normal));
        each->tangent = v3_unit(affine_direction(&socket, each->tangent));
    }
}

void character_pose(context *ctx, character *who, const pose_request *how)
{
    scratch_mark mark = scratch_begin(ctx);
    sinew_pose *pose = who->body.pose;
    float lift = how->recorded ? 0 : character_lift(who, how->now.clip);
    sinew_pose_place(pose, (const float[]){how->position.x, how->position.y + lift, how->position.z}, how->heading);
    sinew_pose_sample(pose, clip_index(who, how->now.clip), time_to_sample(how->now));
    sinew_pose_blend(pose, clip_index(who, how->before.clip), time_to_sample(how->before), how->lingering, NULL);
    if (how->recorded)
        recording_apply(how->recorded, clip_time_within(how->now), pose);
    if (how->sets_jaw)
        set_jaw(ctx, who, how->jaw);
    sinew_pose_add_face(pose, &how->face);
    copy_vertices(ctx, &who->body, how->to_draw, &who->shape);
    if (who->head.creature)
        pose_head(ctx, who, how->to_draw);
    scratch_rewind(ctx, mark);
}

clip_time character_standing(const character *who)
{
    const sinew_creature *body = who->body.creature;
    uint32_t idle = sinew_creature_find(body, SINEW_CLIPS, "idle");
    return (clip_time){sinew_creature_clip(body, idle != NONE ? idle : sinew_creature_find(body, SINEW_CLIPS, "Idle"))};
}

float character_lift(const character *who, const sinew_clip *clip)
{
    const sinew_clip *idle = character_standing(who).clip;
    bool has_landed = clip && clip->contact != SINEW_CONTACT_NONE && idle && idle->contact == SINEW_CONTACT_NONE;
    return has_landed ? 0 : who->lift;
}

const char *character_clip_name(context *ctx, const character *who, const sinew_clip *clip)
{
    return clip->name[0] ? clip->name : text_format(ctx, "clip%u", clip_index(who, clip) + 1);
}

const sinew_clip *character_clip(context *ctx, const character *who, const char *name, place asked_at)
{
    uint32_t count = character_count(who, SINEW_CLIPS);
    const char **names = NEW(ctx, const char *, count);
    for (uint32_t c = 0; c < count; c++) {
        const sinew_clip *clip = sinew_creature_clip(who->body.creature, c);
        names[c] = character_clip_name(ctx, who, clip);
        if (text_equal(names[c], name))
            return clip;
    }
    fail(ctx, asked_at, "look.clip", "%s has no clip \"%s\"; %s", who->name, name,
         count ? text_suggest(ctx, name, names, count) : "it has no clips at all");
}

static uint32_t clip_rank(const sinew_clip *clip)
{
    /* Each takes the clips whose names start with it, and NULL all others. */
    static const char *const order[] = {"idle",  "perch",  "walk", "trot",     "run",       "strafe", "turn",
                                        "dodge", "jump",   "swim", "take_off", "fly",       "hover",  "glide",
                                        "land",  "attack", "cast", "roar",     "grasp",     NULL,     "lie_down",
                                        "sleep", "wake",   "hit",  "stun",     "knockdown", "get_up", "death"};
    uint32_t rank = 0;
    for (uint32_t i = 0; i < COUNT_OF(order); i++) {
        if (order[i] && text_starts_with(clip->name, order[i]))
            return i;
        rank = order[i] ? rank : i;
    }
    return rank;
}

const sinew_clip **character_clips_in_order(context *ctx, const character *who)
{
    uint32_t count = character_count(who, SINEW_CLIPS);
    const sinew_clip **clips = NEW(ctx, const sinew_clip *, count);
    for (uint32_t rank = 0, listed = 0; listed < count; rank++)
        for (uint32_t c = 0; c < count; c++)
            if (clip_rank(sinew_creature_clip(who->body.creature, c)) == rank)
                clips[listed++] = sinew_creature_clip(who->body.creature, c);
    return clips;
}
