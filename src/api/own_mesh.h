/* The stages of a creature that is a user's own model, up to its motion. */
#ifndef SINEW_API_OWN_MESH_H
#define SINEW_API_OWN_MESH_H

#include "compile/import/import.h"

typedef struct own_model {
    bytes content;  /* if the call's input is the model itself; else empty */
    own_mesh *mesh; /* NULL if the creature is grown */
    json found;     /* the keys that were found for it */
} own_model;

/* read_creature, which also opens any model that the file names, and finds its skeleton unless the file has one. */
void own_mesh_read(context *ctx, const sinew_options *options, own_model *own, spec *creature, json *merged);
/* Its body and stance, or a grown one's whole plan. */
void own_mesh_plan(context *ctx, const own_model *own, spec *creature, plan *out);
/* Its final weights. */
weights *own_mesh_bind(context *ctx, own_mesh *of, body *on, bool draft);

#endif
