/* A capsule, a mass and joint limits for each main bone, for hit tests and ragdolls. */
#ifndef SINEW_STAGES_PACK_RAGDOLL_H
#define SINEW_STAGES_PACK_RAGDOLL_H

#include "codec/json_writer.h"
#include "stages/pack/pack.h"

typedef struct ragdoll_part {
    uint32_t bone, parent; /* bones; the parent is the nearest that has a part, or NONE */
    vec3 from, to;         /* the centres of the capsule's caps: metres, in the bone's own space */
    float radius;
    float mass; /* kilograms, at the density of water */
    /* Degrees from the bind pose, in the bone's own axes. A turn is a twist about y, then a swing: x and z are the
     * parts of the swing's axis times its angle. They hold every frame of every clip. */
    vec3 least, most;
} ragdoll_part;

/* Sets `parts` and `part_count`. Needs the scale. */
void ragdoll_fit(context *ctx, packing *of);

/* Writes the member "ragdoll" into an object that is open. */
void ragdoll_put(json_writer *to, const packing *of);

#endif
