#include "compile/model/take.h"

static const float STILL_TURN = DEGREE, STILL_SHIFT = 0.005f; /* the second of the body's size: less is a pose */

static pose pose_make_in(context *ctx, arena *in, const body *on)
{
    pose made = {.turns = arena_take(ctx, in, on->bone_count, sizeof(quat)),
                 .offsets = on->bind.offsets,
                 .scales = on->bind.scales,
                 .goals = arena_take(ctx, in, on->limb_count, sizeof(limb_goal))};
    for (uint32_t b = 0; b < on->bone_count; b++)
        made.turns[b] = NO_TURN;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *each = &on->limbs[l];
        vec3 ankle = on->bones[each->first + each->segment_count - 1].end;
        made.goals[l] = (limb_goal){.ankle = ankle, .foot = NO_TURN, .toes = NO_TURN};
    }
    return made;
}

pose pose_make(context *ctx, const body *on)
{
    return pose_make_in(ctx, &ctx->kept, on);
}

pose pose_clone(context *ctx, const body *on, const pose *from)
{
    pose copy = *from;
    copy.turns = CLONE(ctx, quat, from->turns, on->bone_count);
    copy.goals = CLONE(ctx, limb_goal, from->goals, on->limb_count);
    return copy;
}

void pose_skin(const body *on, const pose *from, affine *out)
{
    rigid placed[MOST_BONES];
    pose_place(on, from, placed);
    skin_matrices(on, placed, NONE, out);
}

limb_goal goal_mix(const limb_goal *a, const limb_goal *b, float share)
{
    return (limb_goal){v3_mix(a->ankle, b->ankle, share),    quat_slerp(a->foot, b->foot, share),
                       quat_slerp(a->toes, b->toes, share),  mix(a->clearance, b->clearance, share),
                       mix(a->slack, b->slack, share),       mix(a->free, b->free, share),
                       mix(a->carried, b->carried, share),   mix(a->pressed, b->pressed, share),
                       mix(a->trailing, b->trailing, share), .on_haft = mix(a->on_haft, b->on_haft, share)};
}

void pose_blend(const body *on, const pose *a, const pose *b, float share, pose *to)
{
    for (uint32_t i = 0; i < on->bone_count; i++)
        to->turns[i] = quat_blend(a->turns[i], b->turns[i], share);
    for (uint32_t l = 0; l < on->limb_count; l++)
        to->goals[l] = goal_mix(&a->goals[l], &b->goals[l], share);
    to->shift = v3_mix(a->shift, b->shift, share);
    to->travel = v3_mix(a->travel, b->travel, share);
    to->pressed_in = a->pressed_in || b->pressed_in;
    to->heading = mix(a->heading, b->heading, share);
    to->bow = mix(a->bow, b->bow, share);
    to->sunk = mix(a->sunk, b->sunk, share);
    to->jaw = mix(a->jaw, b->jaw, share);
    to->lie = mix(a->lie, b->lie, share);
    to->squash = mix(a->squash, b->squash, share);
    to->hop = mix(a->hop, b->hop, share);
}

bool take_holds_still(const body *on, const take *in)
{
    const pose *first = in->frames;
    for (const pose *frame = first; frame < first + in->frame_count; frame++) {
        bool moved = v3_distance(frame->shift, first->shift) + v3_length(frame->travel) > STILL_SHIFT * on->size;
        for (uint32_t b = 0; !moved && b < on->bone_count; b++)
            moved = quat_angle(frame->turns[b], first->turns[b]) > STILL_TURN;
        if (moved || frame->heading != 0)
            return false;
    }
    return true;
}

float take_fastest_turn(const body *on, const take *in, uint32_t *by)
{
    float least = 1;
    for (const pose *frame = in->frames + 1; frame < in->frames + in->frame_count; frame++) {
        for (uint32_t b = HIPS_BONE; b < on->bone_count; b++) {
            float alike = fabsf(quat_dot(frame->turns[b], frame[-1].turns[b]));
            *by = alike < least ? b : *by;
            least = lesser(least, alike);
        }
    }
    return 2 * arc_cosine(least);
}

take take_make_in(context *ctx, arena *in, const body *on, const char *name, float seconds)
{
    uint32_t steps = clip_steps(seconds);
    take made = {.name = name,
                 .seconds = seconds,
                 .frame_count = steps + 1,
                 .frames = arena_take(ctx, in, steps + 1, sizeof(pose))};
    for (uint32_t f = 0; f < made.frame_count; f++)
        made.frames[f] = pose_make_in(ctx, in, on);
    return made;
}

void take_local_rotations(const body *on, uint32_t b, const take *of, quat *out, size_t stride)
{
    const bone *own = &on->bones[b];
    quat rest = bone_rotation(own),
         from_parent = own->parent == NONE ? NO_TURN : quat_inverse(bone_rotation(&on->bones[own->parent]));
    for (uint32_t f = 0; f < of->frame_count; f++) {
        quat local = quat_unit(quat_mul(from_parent, quat_mul(of->frames[f].turns[b], rest)));
        out[f * stride] = f && quat_dot(local, out[(f - 1) * stride]) < 0 ? quat_scale(local, -1) : local;
    }
}
