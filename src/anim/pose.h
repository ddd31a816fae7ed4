/* From a pose's turns to places in the world, and back. Nothing in src/anim allocates.
 *
 * `placed` has one item for each bone: where its pivot is, and its whole turn. It knows nothing of scale. */
#ifndef SINEW_ANIM_POSE_H
#define SINEW_ANIM_POSE_H

#include "asset/skeleton.h"

typedef float four_floats __attribute__((vector_size(16), aligned(4), may_alias));

/* With the roots carried by `outer`. */
void pose_place_in(const struct skeleton *of, const struct pose *from, rigid outer, rigid *placed);
static inline void pose_place(const struct skeleton *of, const struct pose *from, rigid *placed)
{
    pose_place_in(of, from, NO_RIGID, placed);
}
/* The same for one limb's bones, when only they have changed. */
void pose_place_limb(const struct skeleton *of, const struct pose *from, uint32_t limb, rigid *placed);
/* The same for the bones that come after that one, of which none is a root. */
void pose_place_after(const struct skeleton *of, const struct pose *from, uint32_t bone, rigid *placed);
/* Sets a bone's own turn so that its whole turn becomes `whole`. Its children in `placed` go stale. */
void pose_aim(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t bone, quat whole);

static inline rigid pose_joint(const struct pose *from, uint32_t b)
{
    return (rigid){from->turns[b], from->offsets[b]};
}
static inline transform pose_transform(const struct pose *from, uint32_t b)
{
    return (transform){from->offsets[b], from->turns[b], from->scales[b]};
}
/* Where a point of the bone's space goes. */
static inline vec3 posed_point(const struct skeleton *of, const rigid *placed, uint32_t b, vec3 point)
{
    return rigid_point(placed[b], v3_sub(point, of->bones[b].start));
}
static inline vec3 posed_tip(const struct skeleton *of, const rigid *placed, uint32_t b)
{
    return posed_point(of, placed, b, of->bones[b].end);
}

/* Turns each helper bone by its share: one limb's, or with NONE all of them. */
void pose_turn_helpers(const struct skeleton *of, struct pose *to, uint32_t only_limb);
/* The jaw's own turn for a jaw value. The bake, the bind pose and the run time all come through here. */
quat pose_jaw_turn(const struct skeleton *of, const struct head *head, float jaw);
void pose_set_jaws(const struct skeleton *of, struct pose *to, float jaw);

/* Sixteen floats for each of the first `count` bones, scale included: from its own axes to the world in `worlds`,
 * and through its inverse bind matrix in `skin`, unless that is NULL. `far` is added to the latter's last, so that a
 * long way out a bone is rounded once and not once for each of its ancestors; without `skin`, it is added to the
 * former's. */
void pose_matrices(const struct skeleton *of, const struct pose *from, rigid outer, vec3 far,
                   const float *inverse_binds, uint32_t count, float *worlds, float *skin);

#endif
