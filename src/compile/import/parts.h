/* What the steps of the import share. */
#ifndef SINEW_IMPORT_PARTS_H
#define SINEW_IMPORT_PARTS_H

#include "compile/import/import.h"

static const float SPREAD_ENOUGH = 0.85f; /* the cosine of a wing's angle from straight out */
static const float FIRM = 0.3f;           /* of a vertex's weight: the joint is seen to move it */

/* One side of a line_spec, in space. */
typedef struct placed_line {
    const line_spec *spec;
    float side;
    LIST(vec3) points;    /* one for each bone, and the tip */
    LIST(uint32_t) nodes; /* one for each bone; NONE if the model has no joint for it */
    uint32_t first;       /* its first bone, once there is a body */
} placed_line;
typedef LIST(placed_line) placed_lines;

typedef struct segment {
    vec3 from, to;
} segment;

/* A body in the making. */
typedef struct framework {
    context *ctx;
    const spec *spec;
    own_mesh *mesh;
    body *body;
    placed_lines lines;
    segment cores[MOST_BONES]; /* where each bone lies in its flesh: along itself, but for a head */
} framework;

/* From the file's world to metres, before it is set down on its feet. */
affine placement_of(const mesh *surface, quat turn, float scale, vec3 shift);

void lines_place(framework *in);
/* Bones with no sizes yet. */
void bones_make(framework *in);
/* From the skin that each bone leads; and what follows from those sizes. */
void sizes_measure(framework *in);

/* With a kept rig: which bone each node moves with, and the weights and labels that this gives. */
void riders_bind(framework *in);
/* With a new one: each vertex's label. */
void labels_find(framework *in);

void jaws_fit(context *ctx, const own_mesh *of, const body *on, head *owner, const weights *bound);

/* What turns the modelled pose into an even stand. */
void stance_find_tracks(const framework *in, plan *to);

/* The name and the extras for each of the model's animations. */
asset_clip *own_clips_describe(context *ctx, const own_mesh *of, const spec *creature, float size);

static inline float segment_distance(segment of, vec3 point)
{
    return v3_distance(point, segment_nearest(of.from, of.to, point));
}
static inline bool line_is_limb(const line_spec *of)
{
    return of->is >= LINE_LEG;
}

#endif
