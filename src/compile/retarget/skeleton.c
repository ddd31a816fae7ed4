#include "compile/retarget/skeleton.h"

#include "compile/anatomy/anatomy.h"
#include "compile/retarget/sampler.h"

layout skeleton_read(context *ctx, const scene *file, place asked_at)
{
    scratch_mark mark = scratch_begin(ctx);
    const joint_tree tree = sampler_make_tree(ctx, file);
    layout found = layout_find(ctx, &tree, tree_modelled(&tree));
    scratch_rewind(ctx, mark);
    if (!found.spine.count)
        fail(ctx, asked_at, "skeleton.no_creature",
             "the rig of \"%s\" is no creature's: it has no spine of bones that hold the skin, with a head or limbs on "
             "it; to have a rig found from the mesh, use --rerig",
             file->path);
    return found;
}
