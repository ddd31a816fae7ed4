/* How far a take pulls the skin, as the checks skin.sheet and skin.stretch will measure it. */
#ifndef SINEW_MODEL_STRAIN_H
#define SINEW_MODEL_STRAIN_H

#include "compile/model/skin.h"
#include "compile/model/take.h"

/* Past these, idle and walk fail and other clips warn. */
static const float STRAIN_SHEET_LIMIT = 0.5f, STRAIN_STRETCH_LIMIT = 2.5f;
/* Past these, any clip fails. */
static const float STRAIN_BOLD_SHEET_LIMIT = 1.5f, STRAIN_BOLD_STRETCH_LIMIT = 3.5f;
/* The same for a user's own mesh, whose maker's clips go as far. */
static const float STRAIN_OWN_SHEET_LIMIT = 3, STRAIN_OWN_STRETCH_LIMIT = 5;

typedef struct tissue_strain {
    float sheet;   /* per cent of the tissue's area that is pulled past twice its length */
    float stretch; /* the greatest, the worst thousandth of the area aside; at least 1, and at most 0.01 too high */
} tissue_strain;

typedef struct frame_strain {
    tissue_strain skin, membrane;
    float load; /* the greatest of those four figures as a share of its limit above */
} frame_strain;

typedef struct take_strain {
    frame_strain *frames;
    uint32_t worst_frame; /* by load */
    /* For each bone, the part of the worst frame's two sheets that its joint's turn causes, in per cent. A helper's
     * part goes to the bone that it helps. */
    float *blame;
} take_strain;

/* The triangles of the skin, or of the membranes, that can stretch. */
typedef struct tissue_triangles {
    uint32_t *items, count;
    float area; /* of the whole tissue, doubled as a normal's length is */
} tissue_triangles;

typedef struct strain_subject {
    const body *body;
    const mesh *mesh;
    const weights *weights;
    tissue_triangles tissues[2];
} strain_subject;

/* In scratch memory. */
strain_subject strain_subject_make(context *ctx, const body *of, const skin *on, const weights *bound);
/* The take's helper bones must have been turned. Frames are measured 32 at a time, so one costs as much as 32. Runs on
 * the calling thread, and gives its lists in scratch memory. */
take_strain strain_of_take(context *ctx, const strain_subject *on, const take *played);

#endif
