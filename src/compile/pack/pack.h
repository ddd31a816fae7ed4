/* Turns what the stages made into an asset, in metres and glTF's spaces, and writes it and its manifest. */
#ifndef SINEW_PACK_PACK_H
#define SINEW_PACK_PACK_H

#include "compile/model/overlay.h"
#include "compile/model/plan.h"
#include "compile/model/take.h"
#include "io/model.h"

typedef struct packing {
    const spec *spec;
    const body *body;
    const look *look;
    overlays overlays;
    const take *takes;
    uint32_t take_count;
    const pose *standing; /* the first frame of idle */
    uint32_t piece_count;
    bytes pngs[MAPS];
    LIST(overlay) primitives; /* the look's surfaces by material, from pack_materials */
    uint32_t solid_material;  /* for an overlay that takes the skin's */
    const model_rigging *own; /* NULL unless the creature is a user's model, whose skin alone `look` then has */
    /* Set by pack_prepare: */
    float scale; /* metres to the file's unit */
    vec3 size;   /* metres, as it stands */
    asset made;  /* but for its vertices and keys, which are large and last only while they are written */
} packing;

/* Encodes the maps, if there are any. */
void pack_maps(context *ctx, const look *of, bytes pngs[MAPS]);
/* Finds the scale that gives the file's height or length, and makes the asset. */
void pack_prepare(context *ctx, packing *of);
/* With `root_motion`, each clip's travel goes on Root. */
bytes pack_glb(context *ctx, packing *of, bool root_motion);
/* After the last pack_glb. `clip_bounds` has one for each take. */
bytes pack_manifest(context *ctx, const packing *of, bytes glb, const bounds *clip_bounds);

/* The parts of those, one to a file: */
void pack_materials(context *ctx, packing *of); /* the overlays' come last */
/* The triangles that are seen through, or else the others. */
surface pack_surface_part(context *ctx, const surface *whole, bool clear);
void pack_ragdoll(context *ctx, packing *of);
void pack_clips(context *ctx, packing *of);
/* Gives a clip its keys, in scratch memory. */
void pack_keys(context *ctx, const packing *of, const take *posed, asset_clip *to);
/* A grown mouth is bound a little open, and a model's as it was made. */
static inline float pack_bound_jaw(const packing *of, const head *owner)
{
    return of->own || owner->jaw == NONE ? owner->bound_jaw : head_bound_jaw(owner);
}
/* A bone's place against its parent, in metres. */
vec3 pack_offset(const packing *of, uint32_t b, vec3 shift);

#endif
