/* Fur is placed by the same masks as layers are. */
#include "compile/paint/masks.h"
#include "geom/adjacency.h"

_Static_assert((int)MOST_FURS <= (int)MOST_LAYERS, "each has a coat of the palette");

float *paint_fur_masks(context *ctx, const paint_subject *of)
{
    const fur_specs *furs = &of->spec->fur;
    uint32_t count = of->skin->closed_vertices;
    float *made = NEW(ctx, float, (size_t)furs->count *count);
    scratch_mark mark = scratch_begin(ctx);
    layer_spec *layers = TEMP(ctx, layer_spec, furs->count);
    palette *paints = TEMP(ctx, palette, 1);
    for (const fur_spec *each = furs->items; each < LIST_END(*furs); each++) {
        layer_spec *layer = &layers[paints->coat_count];
        *layer = (layer_spec){each->from, .where = each->where, .except = each->except, .parts = each->parts,
                              .limb = each->limb};
        paints->coats[paints->coat_count++].layer = layer;
    }
    vec3 *normals = TEMP(ctx, vec3, of->skin->mesh.vertex_count);
    mesh_vertex_normals(&of->skin->mesh, normals);
    const masking *work = masks_prepare(ctx, of, paints, lie_courses(ctx, &of->plan->body), normals);
    for (uint32_t v = 0; v < count; v++) {
        context_heed_cancel_at(ctx, v);
        traits found = {0};
        masks_of_vertex(work, v, &found);
        for (uint32_t i = 0; i < furs->count; i++)
            made[(size_t)i * count + v] = found.masks[i];
    }
    scratch_rewind(ctx, mark);
    return made;
}
