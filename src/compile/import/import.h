/* Makes a body of a user's own model, in the place of the stages that grow one:
 *
 *     model -> surface -> (a layout -> a creature file) -> lines -> body -> weights -> motion -> the model again
 */
#ifndef SINEW_IMPORT_IMPORT_H
#define SINEW_IMPORT_IMPORT_H

#include "compile/anatomy/layout.h"
#include "compile/model/plan.h"
#include "compile/model/skin.h"
#include "io/json.h"
#include "io/model.h"

typedef struct own_mesh {
    model model;
    bool keeps_rig;
    mesh surface;      /* all of its parts, welded; in the file's world until import_plan places it */
    uint32_t **welded; /* for each part, the surface's vertex for each of its own; NULL for a prop on a kept rig */
    weights *on_nodes; /* with a kept rig, for each vertex of the surface */
    /* From import_plan: */
    affine placement;
    uint32_t *bone_nodes, *rides; /* as in model_rigging */
    skin skin;
    weights *bound; /* with a kept rig */
} own_mesh;

own_mesh *import_open(context *ctx, bytes file, const char *path, const mesh_spec *written);

/* What a plan's name says of a body. */
typedef struct plan_hint {
    uint32_t legs; /* or NONE */
    bool upright, level;
} plan_hint;

/* Fails, listing the plans, if there is none of that name. */
plan_hint import_hint(context *ctx, const mesh_spec *written);
/* The keys of a creature file that say what was found. */
json import_describe(context *ctx, const own_mesh *of, const mesh_spec *written, const layout *found);

/* Gives the plan a body and a stance, and the mesh a skin with labels. */
void import_plan(context *ctx, const spec *creature, own_mesh *of, plan *out);
/* For a new rig, after the weights are eased: loose parts go with the flesh under them. */
void import_attach_loose_parts(context *ctx, const own_mesh *of, const body *on, weights *bound);
/* Tells the skin which of it is membrane, and opens each jaw as far as these weights bear. */
void import_settle(context *ctx, own_mesh *of, body *on, const weights *bound);

/* Once the clips are made: gives each bone its node's name, and says how the model goes with them all. The placement
 * is in the body's own lengths. */
model_rigging import_finish(context *ctx, const own_mesh *of, const spec *creature, body *on, const weights *bound,
                            const pose *standing);

#endif
