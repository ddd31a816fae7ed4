#include "runtime/pose.h"

#include <string.h>

typedef struct carving {
    uint8_t *memory; /* NULL while only measuring */
    size_t used;
} carving;

static void *carve(carving *from, size_t count, size_t size)
{
    void *part = from->memory ? from->memory + from->used : NULL;
    from->used += (count * size + 15) / 16 * 16;
    return part;
}

static sinew_pose lay_out(const sinew_creature *of, carving *from)
{
    sinew_pose made = {.of = of, .carriage = NO_RIGID};
    carve(from, 1, sizeof made);
    made.locals = carve(from, of->bone_count, sizeof *made.locals);
    made.matrices = carve(from, of->bone_count, 2 * 16 * sizeof *made.matrices);
    made.placed = carve(from, of->bone_count, sizeof *made.placed);
    made.heights = carve(from, of->bone_count, sizeof *made.heights);
    made.planted = carve(from, of->limb_count + 1, sizeof *made.planted);
    made.walk.gait_shares = carve(from, of->gait_count, sizeof *made.walk.gait_shares);
    made.walk.feet = carve(from, of->leg_count, sizeof *made.walk.feet);
    made.walk.modes = carve(from, of->limb_count + 1, sizeof *made.walk.modes);
    return made;
}

size_t posing_size(const sinew_creature *of)
{
    carving measure = {0};
    lay_out(of, &measure);
    return measure.used;
}

sinew_pose *posing_make(const sinew_creature *of, void *memory)
{
    sinew_pose *pose = memset(memory, 0, posing_size(of));
    *pose = lay_out(of, &(carving){memory});
    pose->shown.planted = pose->planted;
    for (uint32_t l = 0; l <= of->limb_count; l++)
        pose->walk.modes[l].shares[MODE_PLANTED] = 1;
    if (of->gait_count)
        pose->walk.gait_shares[0] = 1;
    posing_sample(pose, NONE, 0);
    return pose;
}

void posing_place_bones(sinew_pose *pose, rigid outer)
{
    for (uint32_t b = 0; b < pose->of->bone_count; b++) {
        uint32_t parent = pose->of->parents[b];
        pose->placed[b] = rigid_child(parent == NONE ? outer : pose->placed[parent], &pose->locals[b]);
    }
}

void posing_place_limb(sinew_pose *pose, const creature_limb *limb)
{
    for (const uint32_t *b = limb->bones; b < limb->bones + limb->bone_count; b++)
        pose->placed[*b] = rigid_child(pose->placed[pose->of->parents[*b]], &pose->locals[*b]);
}

rigid posing_bone_place(const sinew_pose *pose, uint32_t bone)
{
    rigid whole = NO_RIGID;
    for (uint32_t b = bone; b != NONE; b = pose->of->parents[b]) {
        rigid own = {pose->locals[b].rotation, pose->locals[b].translation};
        whole = (rigid){quat_mul(own.turn, whole.turn), rigid_point(own, whole.at)};
    }
    return (rigid){quat_mul(pose->carriage.turn, whole.turn), rigid_point(pose->carriage, whole.at)};
}

void posing_aim(sinew_pose *pose, uint32_t bone, quat whole)
{
    pose->locals[bone].rotation = quat_unit(quat_mul(quat_inverse(pose->placed[pose->of->parents[bone]].turn), whole));
    pose->placed[bone].turn = whole;
    pose->helpers_stale = true;
}
