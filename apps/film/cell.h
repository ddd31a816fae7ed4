/* One picture of a contact sheet: a pose, a camera that fits it, and a label. */
#ifndef SINEW_FILM_CELL_H
#define SINEW_FILM_CELL_H

#include "film/canvas.h"
#include "film/footing.h"
#include "film/renderer.h"

typedef struct cell {
    pose_request pose;
    float yaw, pitch; /* degrees, as camera_facing takes them */
    bool face, triangles;
    const char *label, *note;     /* at the top and at the foot; either may be NULL */
    const sinew_finding *failure; /* ringed at its place */
    camera lens;                  /* these two are set by cells_aim */
    bounds subject;
    footing under;
} cell;

/* The creature at that time in a clip. It stays in the middle, and the floor slides under it. */
pose_request cell_pose(clip_time at);

/* Gives all the cells one scale and one camera for each angle, such that each shows the whole of its pose. */
void cells_aim(context *ctx, character *who, cell *cells, uint32_t count, float aspect);

void cell_draw(context *ctx, renderer *with, font *face, character *who, const cell *what, const image *into);

#endif
