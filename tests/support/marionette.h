/* A four-legged beast of tubes with loose eyes, 1.5 m long, saved as other makers save theirs. Its rig lies under a
 * scaled armature, its joints point anywhere, and its forepaws hang from the armature. It has a texture, a morph target
 * and a clip of its own, "walk", in which it nods. */
#ifndef SINEW_TESTS_MARIONETTE_H
#define SINEW_TESTS_MARIONETTE_H

#include "base/maths.h"
#include "support/testing.h"

typedef struct marionette {
    bool bare;
    bool z_up;          /* and facing +X */
    float units;        /* to a metre; 0 is 1 */
    bool saved_nodding; /* the nodes are not in the bind pose */
    uint32_t nan_weights;
    bool has_normal_map;
    const char *picture; /* the name of a file that holds the texture, or NULL */
    bool mid_stride;     /* its left legs are modelled ahead of its right */
    bool strided;        /* its matrices have a stride, which glTF forbids */
    bool has_hub;        /* its forequarters hang from "Hub", which lies near the floor and holds no skin */
    bool kneeless;       /* one joint holds all its legs */
} marionette;

bytes marionette_glb(context *ctx, marionette how);
bytes marionette_obj(context *ctx, marionette how);
bytes marionette_picture(context *ctx);

#endif
