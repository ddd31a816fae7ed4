#include "runtime/pose.h"

#include "anim/skin.h"
#include "runtime/player.h"

#include <string.h>

enum { CONTACTS_A_BONE = 8, SPARE_CONTACTS = 96 }; /* a lump has few bones, and lies on much of each */

typedef struct carving {
    uint8_t *memory; /* NULL while only measuring */
    size_t used, cleared;
} carving;

static void *carve(carving *from, size_t count, size_t size)
{
    void *part = from->memory ? from->memory + from->used : NULL;
    from->used += (count * size + 15) / 16 * 16;
    return part;
}

static struct pose carve_pose(carving *from, uint32_t bones)
{
    struct pose made = {carve(from, bones, sizeof *made.turns)};
    made.offsets = carve(from, bones, sizeof *made.offsets);
    made.scales = carve(from, bones, sizeof *made.scales);
    return made;
}

static void lay_out_solver(const sinew_creature *of, carving *from, sinew_pose *to)
{
    uint32_t bones = of->rig.bone_count;
    to->reaching = carve(from, of->rig.limb_count, sizeof *to->reaching);
    to->as_played = carve(from, bones, sizeof *to->as_played);
    to->bends = carve(from, bones, sizeof *to->bends);
    to->near = carve(from, of->flesh.pair_count, sizeof *to->near);
    to->solver = (solver){&of->rig, .most_contacts = CONTACTS_A_BONE * bones + SPARE_CONTACTS};
    to->solver.joints = carve(from, bones, sizeof *to->solver.joints);
    to->solver.contacts = carve(from, to->solver.most_contacts, sizeof *to->solver.contacts);
    to->doll.now = carve_pose(from, bones);
    to->doll.played = carve_pose(from, bones);
    to->doll.body.bones = carve(from, bones, sizeof *to->doll.body.bones);
    to->doll.patches = carve(from, bones, sizeof *to->doll.patches);
    to->doll.slack = carve(from, bones, sizeof *to->doll.slack);
}

static sinew_pose lay_out(const sinew_creature *of, carving *from)
{
    sinew_pose made = {.of = of, .carriage = NO_RIGID};
    carve(from, 1, sizeof made);
    made.local = carve_pose(from, of->rig.bone_count);
    made.matrices = carve(from, of->rig.bone_count, 2 * 16 * sizeof *made.matrices);
    made.placed = carve(from, of->rig.bone_count, sizeof *made.placed);
    made.heights = carve(from, of->rig.bone_count, sizeof *made.heights);
    made.planted = carve(from, of->rig.limb_count + 1, sizeof *made.planted);
    made.springs = carve(from, of->spring_count, sizeof *made.springs);
    made.walk.gait_shares = carve(from, of->gait_count, sizeof *made.walk.gait_shares);
    made.walk.feet = carve(from, of->leg_count, sizeof *made.walk.feet);
    made.walk.modes = carve(from, of->rig.limb_count + 1, sizeof *made.walk.modes);
    made.walk.strokes = carve(from, of->mode_count, sizeof *made.walk.strokes);
    from->cleared = from->used;
    made.play.hops = carve(from, graph_node_count(of), sizeof *made.play.hops);
    if (of->flesh.solids)
        lay_out_solver(of, from, &made);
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
    carving from = {memory};
    sinew_pose made = lay_out(of, &from), *pose = memset(memory, 0, from.cleared);
    *pose = made;
    pose->walk.stance = 1;
    pose->shown.planted = pose->planted;
    pose->shown.face = &pose->face;
    pose->face.size = sizeof pose->face;
    for (uint32_t l = 0; l <= of->rig.limb_count; l++) {
        pose->walk.modes[l].wanted = of->first_mode;
        pose->walk.modes[l].shares[of->first_mode] = 1;
    }
    for (uint32_t m = 0; m < of->mode_count; m++)
        pose->walk.strokes[m].shares[STROKE_USUAL] = 1;
    modes_rewind(pose, creature_find_clip(of, "idle"));
    player_stop(pose);
    if (of->gait_count)
        pose->walk.gait_shares[0] = 1;
    posing_sample(pose, NONE, 0);
    return pose;
}

rigid posing_bone_place(const sinew_pose *pose, uint32_t bone)
{
    rigid whole = NO_RIGID;
    for (uint32_t b = bone; b != NONE; b = pose->of->bones[b].parent)
        whole = rigid_mul(pose_joint(&pose->local, b), whole);
    return rigid_mul(pose->carriage, whole);
}

void posing_matrices(sinew_pose *pose, bool skin, float *out, uint32_t count)
{
    pose_matrices(&pose->of->rig, &pose->local, pose->carriage, pose->origin, pose->of->inverse_binds, count,
                  skin ? pose->matrices : out, skin ? out : NULL);
}

void posing_vertices(sinew_pose *pose, const sinew_mesh *bound, float *positions, float *normals, float *tangents,
                     uint32_t count)
{
    size_t bones = pose->of->rig.bone_count;
    affine *skin = (affine *)(void *)pose->matrices;
    posing_matrices(pose, true, pose->matrices + 16 * bones, pose->of->rig.bone_count);
    for (size_t b = 0; b < bones; b++)
        skin[b] = matrix_load(pose->matrices + 16 * (bones + b));
    for (size_t v = 0; v < count; v++) {
        struct weights held;
        memcpy(held.bones, bound->bones + 4 * v, sizeof held.bones);
        memcpy(held.shares, bound->weights + 4 * v, sizeof held.shares);
        affine own = skin_blend(skin, &held);
        if (positions)
            v3_store(positions + 3 * v, affine_point(&own, v3_load(bound->positions + 3 * v)));
        if (normals && bound->normals)
            v3_store(normals + 3 * v, v3_unit(affine_direction(&own, v3_load(bound->normals + 3 * v))));
        if (tangents && bound->tangents) {
            v3_store(tangents + 4 * v, v3_unit(affine_direction(&own, v3_load(bound->tangents + 4 * v))));
            tangents[4 * v + 3] = bound->tangents[4 * v + 3];
        }
    }
}
