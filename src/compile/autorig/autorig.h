/* Finds the skeleton of a bare mesh. */
#ifndef SINEW_AUTORIG_AUTORIG_H
#define SINEW_AUTORIG_AUTORIG_H

#include "base/mesh.h"
#include "compile/anatomy/layout.h"

typedef enum trunk_posture { POSTURE_UNSAID, POSTURE_UPRIGHT, POSTURE_LEVEL } trunk_posture;

/* Zeroed, it says nothing. */
typedef struct autorig_hints {
    bool knows_legs;
    uint32_t legs; /* on both sides together */
    trunk_posture posture;
    vec3 up, front; /* in the mesh's axes; either may be zero */
    place at;       /* for errors */
} autorig_hints;

/* `triangles` are the whole model, in any number of parts, at any scale and in any axes; `hints` may be NULL. The
 * layout's places are the mesh's own turned by `to_front` about its origin, and are neither moved nor scaled. It always
 * has a spine and a head. Fails with a "mesh." code if the model is no creature. */
layout autorig_find(context *ctx, const mesh *triangles, const autorig_hints *hints);

#endif
