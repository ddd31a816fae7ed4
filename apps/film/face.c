#include "film/face.h"

#include "base/text.h"

/* A jaw that no clip opens by the first is shown open by the second. */
static const float LEAST_GAPE = 5 * DEGREE, USUAL_GAPE = 25 * DEGREE;
/* Where a face is taken to start, as a share of the height, in a body with no head bone. */
static const float NECK_HEIGHT = 0.75f;
enum { FEWEST_HEAD_VERTICES = 12 }; /* fewer are a stray weight, and no head */

static quat rotation_of(const sinew_transform *local)
{
    return (quat){local->rotation[0], local->rotation[1], local->rotation[2], local->rotation[3]};
}

/* From the least to the most that any clip turns it about the creature's +X, which lowers the chin. */
static named_jaw measure_jaw(const character *who, uint32_t bone, const float *world)
{
    quat rest = rotation_of(&sinew_creature_bone(who->body.creature, bone)->bind);
    vec3 hinge = v3_unit(v3(world[0], world[4], world[8]));
    named_jaw jaw = {bone, rest, rest};
    float least = 0, most = 0;
    for (uint32_t c = 0; c < character_count(who, SINEW_CLIPS); c++) {
        const sinew_clip *clip = sinew_creature_clip(who->body.creature, c);
        for (size_t frame = 0; frame < clip->frame_count; frame++) {
            quat turned = rotation_of(&clip->frames[frame * character_count(who, SINEW_BONES) + bone]);
            float opening = v3_dot(quat_to_vector(quat_mul(quat_inverse(rest), turned)), hinge);
            jaw.shut = opening < least ? turned : jaw.shut;
            jaw.wide = opening > most ? turned : jaw.wide;
            least = lesser(least, opening);
            most = greater(most, opening);
        }
    }
    if (most - least < LEAST_GAPE)
        jaw.wide = quat_mul(jaw.shut, quat_about(hinge, USUAL_GAPE));
    return jaw;
}

static bool library_opens_jaw(context *ctx, sinew_pose *pose, size_t bone_count)
{
    sinew_transform *locals = TEMP(ctx, sinew_transform, 2 * bone_count);
    for (uint32_t wide = 0; wide < 2; wide++) {
        sinew_pose_set_jaw(pose, (float)wide);
        sinew_pose_transforms(pose, locals + wide * bone_count, (uint32_t)bone_count);
    }
    return memcmp((const void *)locals, (const void *)(locals + bone_count), bone_count * sizeof *locals) != 0;
}

void face_find(context *ctx, character *who)
{
    const sinew_creature *body = who->body.creature;
    uint32_t count = character_count(who, SINEW_BONES);
    float *worlds = TEMP(ctx, float, (size_t)16 * count);
    sinew_pose_bone_matrices(who->body.pose, worlds, count);
    bool jaws_are_known = library_opens_jaw(ctx, who->body.pose, count);
    who->head_bone = sinew_creature_find(body, SINEW_BONES, "Head");
    for (uint32_t b = 0; b < count; b++) {
        const sinew_bone *bone = sinew_creature_bone(body, b), *parent = sinew_creature_bone(body, bone->parent);
        if (sinew_creature_find(body, SINEW_MESHES, bone->name) != NONE)
            continue;
        if (who->head_bone == NONE && text_mentions(bone->name, "head"))
            who->head_bone = b;
        if (!jaws_are_known && text_mentions(bone->name, "jaw") && !(parent && text_mentions(parent->name, "jaw")))
            *PUSH(ctx, who->named_jaws) = measure_jaw(who, b, worlds + (size_t)16 * b);
    }
    who->opens_jaw = jaws_are_known || who->named_jaws.count || who->head.creature;
}

static uint32_t head_bone_points(context *ctx, const character *who, vec3 *into)
{
    bool *in_head = TEMP(ctx, bool, character_count(who, SINEW_BONES));
    for (uint32_t b = 0; b < character_count(who, SINEW_BONES); b++) {
        uint32_t parent = sinew_creature_bone(who->body.creature, b)->parent;
        in_head[b] = b == who->head_bone || (parent != NONE && in_head[parent]);
    }
    uint32_t count = 0;
    const vertex *posed = who->shape.vertices.items;
    for (uint32_t m = 0; m < character_count(who, SINEW_MESHES); m++) {
        const sinew_mesh *mesh = sinew_creature_mesh(who->body.creature, m);
        for (size_t first = 0; first < (size_t)4 * mesh->vertex_count; first += 4, posed++) {
            size_t heaviest = first;
            for (size_t i = first + 1; i < first + 4; i++)
                heaviest = mesh->weights[i] > mesh->weights[heaviest] ? i : heaviest;
            if (in_head[mesh->bones[heaviest]])
                into[count++] = posed->position;
        }
    }
    return count;
}

uint32_t face_points(context *ctx, const character *who, vec3 *into)
{
    uint32_t count = who->head.creature ? 0 : head_bone_points(ctx, who, into);
    if (count >= FEWEST_HEAD_VERTICES)
        return count;
    bounds box = figure_bounds(&who->shape, NO_BOUNDS);
    float lowest = who->head.creature ? -FAR : mix(box.low.y, box.high.y, NECK_HEIGHT);
    count = 0;
    for (uint32_t i = who->head.first_vertex; i < who->shape.vertices.count; i++)
        if (who->shape.vertices.items[i].position.y >= lowest)
            into[count++] = who->shape.vertices.items[i].position;
    return count;
}
