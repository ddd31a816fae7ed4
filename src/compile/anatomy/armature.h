/* The bones of a body as they lie in its flesh, whatever hangs from what in its rig. Controls, helpers and the root are
 * gone, a foot on an IK control is at the end of its shin, and every bone has an end. */
#ifndef SINEW_ANATOMY_ARMATURE_H
#define SINEW_ANATOMY_ARMATURE_H

#include "compile/anatomy/tree.h"

/* The skin that one of the rig's joints holds. */
typedef struct flesh {
    skin_sample *samples;
    uint32_t count;
    float area;
    vec3 centre;
} flesh;

/* All of it is in scratch memory. */
typedef struct armature {
    joint_tree points; /* the bones' ends. The first is the root, and parents come before their children */
    uint32_t *movers;  /* for each point, the rig's joint that carries the bone between it and its parent */
    uint32_t *joints;  /* for each point, the rig's joint that is there; NONE at a tip */
    const joint_tree *rig;
    flesh *flesh; /* for each of the rig's joints */
    bool has_skin;
    float size;
} armature;

/* `pose` is the one in which the rig's skin is bound, if it has a skin. The result may have no points. */
armature armature_make(context *ctx, const joint_tree *rig, const joint_pose *pose);
/* Turns its points and its flesh about the origin, and then moves them. */
void armature_move(armature *which, quat turn, vec3 shift);

/* For each of the rig's joints, the skin of those whose `holders` name it. */
flesh *flesh_gather(context *ctx, const joint_tree *rig, const uint32_t *holders);
/* The distance to the nearest vertex, judged from a few; FAR if it has none. */
float flesh_distance(const flesh *of, vec3 from);
/* Where a bone that starts at `from` and holds this skin ends. `onward` is the way that the bone before it runs. */
vec3 flesh_tip(const flesh *of, vec3 from, vec3 onward);

/* A bone that the rig's parents do not give: from the joint `mover`, which carries it, to the joint `end`. */
typedef struct armature_tie {
    uint32_t mover, end;
} armature_tie;
typedef LIST(armature_tie) armature_ties;

/* Ties the separate trees of a forest to the one under `main` and to each other, where a joint of one lies in the flesh
 * of another. Trees that touch nothing stay apart. */
armature_ties armature_tie_up(context *ctx, const joint_tree *forest, const flesh *held, uint32_t main, float size);

static inline vec3 armature_at(const armature *of, uint32_t point)
{
    return of->points.joints[point].at;
}
/* Of the bone between two neighbouring points. */
static inline uint32_t armature_mover(const armature *of, uint32_t a, uint32_t b)
{
    return of->movers[of->points.joints[a].parent == b ? a : b];
}

#endif
