/* From a pose's turns to places in the world, and back. */
#ifndef SINEW_POSE_KINEMATICS_H
#define SINEW_POSE_KINEMATICS_H

#include "model/take.h"

/* Where a pose puts each bone: its whole turn from the modelled pose, and its start. */
typedef struct posed {
    quat turns[MOST_BONES];
    vec3 starts[MOST_BONES];
} posed;

void kinematics_place(const body *on, const pose *from, posed *out);
/* The same for one limb's bones, when only they have changed. */
void kinematics_place_limb(const body *on, const pose *from, uint32_t limb_index, posed *out);

/* Where a modelled point goes if it is fixed to the bone. */
static inline vec3 posed_point(const body *on, const posed *at, uint32_t bone_index, vec3 point)
{
    return v3_add(at->starts[bone_index],
                  quat_rotate(at->turns[bone_index], v3_sub(point, on->bones[bone_index].start)));
}

/* Sets a bone's own turn so that its whole turn becomes `whole`. Its children in `at` go stale. */
void kinematics_aim(const body *on, pose *to, posed *at, uint32_t bone_index, quat whole);

/* Bends and swings a limb by the least that brings its last long bone's end to `target`, or as near as it can. */
void kinematics_reach(const body *on, pose *to, posed *at, uint32_t limb_index, vec3 target);

/* How far the limb reaches with its joints as straight as they go. */
float kinematics_longest_span(const body *on, uint32_t limb_index);

/* Turns each helper bone by its share: one limb's, or with NONE all of them. */
void kinematics_turn_helpers(const body *on, pose *to, uint32_t only_limb);

/* The jaw's own turn for a jaw value. The bake, the bind pose and the checks all come through here. */
quat kinematics_jaw_turn(const body *on, const head *of, float jaw);

/* A bone's rotation against its parent, as glTF keys it. */
quat kinematics_local_rotation(const body *on, uint32_t bone_index, const pose *in);
/* The same for every frame of a take, `stride` apart in `out`, each the short way round from the one before. */
void kinematics_local_rotations(const body *on, uint32_t bone_index, const take *of, quat *out, size_t stride);

#endif
