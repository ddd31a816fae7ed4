#include "api/own_mesh.h"

#include "base/file.h"
#include "compile/autorig/autorig.h"
#include "compile/plan/plan.h"
#include "compile/read/read.h"
#include "compile/retarget/skeleton.h"
#include "compile/rig/rig.h"
#include "io/json_tree.h"

typedef struct reading {
    const sinew_options *options;
    own_model *own;
} reading;

static layout find_layout(context *ctx, const own_mesh *of, const mesh_spec *written, plan_hint hint)
{
    const place whole = {of->model.scene->path, 0, 0};
    if (of->keeps_rig)
        return skeleton_read(ctx, of->model.scene, whole);
    autorig_hints hints = {hint.legs != NONE, hint.legs,
                           hint.upright ? POSTURE_UPRIGHT
                           : hint.level ? POSTURE_LEVEL
                                        : POSTURE_UNSAID,
                           .at = whole};
    if (origin_has(&written->from, "turn")) {
        const quat back = quat_inverse(quat_from_degrees(written->turn));
        hints.up = quat_rotate(back, AXIS_Y);
        hints.front = quat_rotate(back, AXIS_Z);
    }
    return autorig_find(ctx, &of->surface, &hints);
}

static json open_model(context *ctx, void *data, const mesh_spec *written, bool has_skeleton)
{
    const reading *now = data;
    own_model *own = now->own;
    const place at = origin_place(&written->from, "file");
    const plan_hint hint = import_hint(ctx, written);
    const char *path = own->content.data ? now->options->path : path_beside(ctx, at.file, written->file);
    own->mesh = import_open(ctx, own->content.data ? own->content : file_read(ctx, path, at, MOST_MODEL_MEBIBYTES),
                            path, written);
    own->found = json_object(at);
    if (has_skeleton)
        return own->found;
    scratch_mark mark = scratch_begin(ctx);
    own->found = import_describe(ctx, own->mesh, written, (layout[]){find_layout(ctx, own->mesh, written, hint)});
    scratch_rewind(ctx, mark);
    return own->found;
}

void own_mesh_read(context *ctx, const sinew_options *options, own_model *own, spec *creature, json *merged)
{
    read_with_mesh(ctx, options, &(mesh_reader){own->content.data != NULL, open_model, &(reading){options, own}},
                   creature, merged);
}

void own_mesh_plan(context *ctx, const own_model *own, spec *creature, plan *out)
{
    if (own->mesh)
        import_plan(ctx, creature, own->mesh, out);
    else
        plan_fill(ctx, creature, out);
}

weights *own_mesh_bind(context *ctx, own_mesh *of, body *on, bool draft)
{
    weights *bound = of->bound;
    if (!of->keeps_rig) {
        bound = rig_bind(ctx, on, &of->skin);
        bound = draft ? bound : rig_ease(ctx, on, &of->skin, bound);
        import_attach_loose_parts(ctx, of, on, bound);
    }
    import_settle(ctx, of, on, bound);
    return bound;
}
