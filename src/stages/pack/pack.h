/* Writes a creature as a GLB, and its manifest. */
#ifndef SINEW_STAGES_PACK_PACK_H
#define SINEW_STAGES_PACK_PACK_H

#include "model/look.h"
#include "model/plan.h"
#include "model/take.h"

typedef struct packing {
    const spec *spec;
    const body *body;
    const look *look;
    const take *takes;
    uint32_t take_count;
    const pose *standing; /* the first frame of idle */
    uint32_t piece_count;
    bytes pngs[MAPS];
    /* Set by pack_prepare: */
    float scale; /* metres to the file's unit */
    vec3 size;   /* metres, as it stands */
    struct ragdoll_part *parts;
    uint32_t part_count;
} packing;

/* Finds the scale that gives the file's height or length, fits the ragdoll. */
void pack_prepare(context *ctx, packing *of);
/* Encodes the maps, if there are any. */
void pack_maps(context *ctx, const look *of, bytes pngs[MAPS]);

/* With `root_motion`, each clip's travel goes on Root. */
bytes pack_glb(context *ctx, const packing *of, bool root_motion);

/* `clip_bounds` has one for each take. */
bytes pack_manifest(context *ctx, const packing *of, bytes glb, const bounds *clip_bounds);

#endif
