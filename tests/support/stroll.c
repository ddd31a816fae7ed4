#include "support/stroll.h"

#include "support/testing.h"

static vec3 three(const float *numbers)
{
    return v3(numbers[0], numbers[1], numbers[2]);
}

static affine matrix_at(const float *matrices, size_t bone)
{
    const float *m = matrices + 16 * bone;
    return (affine){three(m), three(m + 4), three(m + 8), three(m + 12)};
}

float stroll_ground(void *user, const float *point)
{
    const stroll *with = user;
    float x = point[0] / with->unit, z = point[2] / with->unit;
    return v3_dot(with->slope, three(point)) + with->bumps * with->unit * sine(1.3f * z + 0.7f * x) * cosine(1.1f * x);
}

static float height_of(stroll *with, vec3 point)
{
    return (point.y - stroll_ground(with, (const float[]){point.x, point.y, point.z})) / with->unit;
}

static uint32_t foot_of(const sinew_creature *creature, uint32_t bone)
{
    for (; bone != NONE; bone = sinew_creature_bone(creature, bone)->parent)
        for (uint32_t l = 0; sinew_creature_limb(creature, l); l++)
            if (sinew_creature_limb(creature, l)->role == SINEW_LEG &&
                sinew_creature_limb(creature, l)->last_bone == bone)
                return l;
    return NONE;
}

static float leg_length(const sinew_creature *creature)
{
    float shortest = FAR;
    for (uint32_t l = 0; sinew_creature_limb(creature, l); l++) {
        const sinew_limb *limb = sinew_creature_limb(creature, l);
        float length = 0;
        for (uint32_t b = limb->last_bone; b != limb->first_bone; b = sinew_creature_bone(creature, b)->parent)
            length += v3_length(three(sinew_creature_bone(creature, b)->bind.translation));
        shortest = limb->role == SINEW_LEG ? lesser(shortest, length) : shortest;
    }
    const sinew_mesh *skin = sinew_creature_mesh(creature, 0);
    return shortest < FAR ? shortest
                          : v3_most(bounds_size(bounds_of((const vec3 *)skin->positions, skin->vertex_count))) / 4;
}

stroll *stroll_begin(context *ctx, const sinew_creature *creature, vec3 slope, float bumps)
{
    const sinew_mesh *skin = sinew_creature_mesh(creature, 0);
    stroll *made = NEW(ctx, stroll, 1);
    *made = (stroll){creature, sinew_pose_make(creature), leg_length(creature), 60, slope, bumps};
    made->worst.fewest_down = NONE;
    made->vertex_count = skin->vertex_count;
    made->feet = NEW(ctx, uint32_t, skin->vertex_count);
    made->skin = NEW(ctx, vec3, skin->vertex_count);
    made->before = NEW(ctx, vec3, skin->vertex_count);
    made->matrices = NEW(ctx, float, 16 * (size_t)sinew_creature_count(creature, SINEW_BONES));
    made->slid = NEW(ctx, float, sinew_creature_count(creature, SINEW_LIMBS));
    made->was_down = NEW(ctx, uint8_t, sinew_creature_count(creature, SINEW_LIMBS));
    for (size_t v = 0; v < skin->vertex_count; v++)
        made->feet[v] = foot_of(creature, skin->bones[4 * v]);
    if (v3_length(slope) > 0 || bumps > 0)
        sinew_pose_set_ground(made->pose, stroll_ground, made);
    return made;
}

static float moved(const stroll *with, uint32_t v)
{
    return v3_length(v3_across(v3_sub(with->skin[v], with->before[v]), AXIS_Y)) / with->unit;
}

static void measure_foot(stroll *with, uint32_t limb, bool down)
{
    float lowest = FAR, slip = FAR;
    for (uint32_t v = 0; down && v < with->vertex_count; v++)
        if (with->feet[v] == limb)
            lowest = lesser(lowest, height_of(with, with->skin[v]));
    /* A foot that rolls has a still point among those that touch. */
    for (uint32_t v = 0; down && with->was_down[limb] && v < with->vertex_count; v++)
        if (with->feet[v] == limb && height_of(with, with->skin[v]) < lowest + 0.015f)
            slip = lesser(slip, moved(with, v));
    with->slid[limb] = slip < FAR ? with->slid[limb] + slip : 0;
    with->worst.slide = greater(with->worst.slide, with->slid[limb]);
    with->worst.hover = greater(with->worst.hover, down ? lowest : 0);
    with->worst.steps += down && !with->was_down[limb] && with->frames;
    with->was_down[limb] = down;
}

static void skin_pose(stroll *with)
{
    const sinew_mesh *skin = sinew_creature_mesh(with->creature, 0);
    vec3 *older = with->before;
    with->before = with->skin;
    with->skin = older;
    sinew_pose_skin_matrices(with->pose, with->matrices, NONE);
    for (size_t v = 0; v < skin->vertex_count; v++) {
        with->skin[v] = v3(0, 0, 0);
        for (size_t i = 4 * v; i < 4 * v + 4 && skin->weights[i] > 0; i++) {
            affine matrix = matrix_at(with->matrices, skin->bones[i]);
            with->skin[v] =
                v3_step(with->skin[v], affine_point(&matrix, three(skin->positions + 3 * v)), skin->weights[i]);
        }
    }
}

void stroll_measure(stroll *with)
{
    skin_pose(with);
    float crept = 0, touching = 0;
    for (uint32_t v = 0; v < with->vertex_count; v += with->feet[v] == NONE ? 3 : 1) {
        float height = height_of(with, with->skin[v]);
        with->worst.sink = height > -with->worst.sink ? with->worst.sink : isfinite(height) ? -height : FAR;
        crept += with->frames && height < 0.01f ? moved(with, v) : 0;
        touching += (float)(height < 0.01f);
    }
    with->crept += crept / greater(touching, 1);
    with->went += v3_length(with->velocity) / with->rate / with->unit;
    with->worst.creep = with->crept / greater(with->went, 1e-3f);
    uint32_t down = 0;
    for (uint32_t l = 0; sinew_creature_limb(with->creature, l); l++) {
        down += sinew_pose_state(with->pose)->planted[l];
        measure_foot(with, l, sinew_pose_state(with->pose)->planted[l]);
    }
    with->worst.fewest_down = lesser_count(with->worst.fewest_down, down);
    vec3 hips = v3_sub(stroll_bone(with, sinew_creature_bone(with->creature, 1)->name).origin,
                       three(sinew_pose_state(with->pose)->position));
    if (with->frames++ > 1)
        with->worst.jerk =
            greater(with->worst.jerk, v3_length(v3_step(v3_add(hips, with->hips[0]), with->hips[1], -2)) / with->unit);
    with->hips[0] = with->hips[1];
    with->hips[1] = hips;
}

void stroll_go(stroll *with, vec3 velocity, float turn_degrees, float easing, float seconds)
{
    vec3 from = with->velocity;
    for (uint32_t frame = 1; (float)frame < seconds * with->rate + 0.5f; frame++) {
        float time = (float)frame / with->rate;
        vec3 now = with->velocity = v3_mix(from, velocity, time < easing ? time / easing : 1);
        sinew_pose_walk(with->pose,
                        &(sinew_walk){sizeof(sinew_walk), 1 / with->rate, {now.x, now.y, now.z}, turn_degrees});
        stroll_measure(with);
    }
}

vec3 stroll_velocity(const stroll *with, const char *clip, float share)
{
    const sinew_clip *found =
        sinew_creature_clip(with->creature, sinew_creature_find(with->creature, SINEW_CLIPS, clip));
    return found ? v3_scale(three(found->velocity), share) : v3(0, 0, 0);
}

affine stroll_bone(stroll *with, const char *name)
{
    uint32_t bone = sinew_creature_find(with->creature, SINEW_BONES, name);
    sinew_pose_bone_matrices(with->pose, with->matrices, NONE);
    if (bone == NONE)
        fail_msg("there is no bone %s", name);
    return matrix_at(with->matrices, bone);
}
