#include "api/own_mesh.h"
#include "api/result.h"
#include "base/file.h"
#include "compile/invent/layout.h"
#include "compile/read/document.h"
#include "io/json_tree.h"

static const char comment[] =
    "What Sinew found in the model. Correct whatever is wrong, and build it. To see the bones in the mesh:\n"
    "//   sinew sheet THIS_FILE --skeleton -o skeleton.png\n"
    "// Each line of the skeleton runs from its root outward. A pair is written as its left side.\n"
    "// Places are in metres: x to its left, y up from the floor, z forward.";

static void describe(context *ctx, const sinew_options *options, outcome *out)
{
    own_model own = {result_input(ctx, options, MOST_MODEL_MEBIBYTES)};
    spec *creature = NEW(ctx, spec, 1);
    json merged = {0}, keys = json_object(NOWHERE);
    own_mesh_read(ctx, options, &own, creature, &merged);
    own_mesh_plan(ctx, &own, creature, NEW(ctx, plan, 1));
    json_add(ctx, &keys, "sinew", json_number(FORMAT_VERSION));
    keys = document_with(ctx, &keys, "mesh.file", json_text(creature->mesh.file));
    if (own.mesh->model.is_rigged && !own.mesh->keeps_rig)
        keys = document_with(ctx, &keys, "mesh.rig", json_text("new"));
    keys = document_merge(ctx, &keys, &own.found);
    keys = document_with(ctx, &keys, "motion.set", json_text("game"));
    out->text = layout_creature(ctx, comment, &keys);
}

sinew_result *sinew_describe_model(const sinew_options *options)
{
    return result_run(options, describe);
}
