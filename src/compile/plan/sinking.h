/* How far shapes reach under the floor, and how far they may. */
#ifndef SINEW_PLAN_SINKING_H
#define SINEW_PLAN_SINKING_H

#include "compile/plan/builder.h"

/* The share of its height by which flesh that rests on the floor is pressed flat, as a sole is. */
#define PRESSED_SHARE ((1 - SOLE_DEPTH) / 2)

/* A shape is swept between two ends. */
typedef struct shape_cap {
    vec3 centre;
    float half_height;
} shape_cap;

/* The floor as one part meets it: the sole that cuts the part flat, or else the ground, which cuts nothing. */
typedef struct floor_plane {
    float height, blend;
    bool cuts;
} floor_plane;

shape_cap shape_cap_of(const shape *of, uint32_t which);
floor_plane floor_under(const shapes *all, uint32_t part_index);

/* How far the cap must rise for no more than this share of its height to be under the floor. */
static inline float cap_depth(shape_cap of, floor_plane floor, float share)
{
    return floor.height - (of.centre.y - (1 - 2 * share) * of.half_height);
}
/* The greater of that for a shape's two caps. */
float shape_depth(const shape *of, floor_plane floor, float share);

/* True if a shape of a limb, a neck or a head would lose more to the floor than a belly does. A chain that
 * goes on from the belly shares its flat, as far down as its own middle. */
bool shape_is_sunk(const shape *of, floor_plane floor, bool goes_on_from_belly);

/* The shapes from `first_flesh` on are flesh, and those before it are the bones' own. */
void sinking_lift_flesh(builder *b, uint32_t first_flesh);
void sinking_tell_of_bones(builder *b, uint32_t first_flesh);
void sinking_tell_lifted(builder *b, const char *name, place at, float by);

#endif
