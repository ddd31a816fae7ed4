#include "api/compilation.h"
#include "io/json_writer.h"

static void put_shape(json_writer *to, const compilation *from, const shape *each)
{
    const affine *m = &each->frame;
    json_begin_object(to, NULL);
    json_put_text(to, "name", each->name);
    json_put_text(to, "bone", from->plan->body.bones[each->bone].name);
    json_put_point(to, "centre", v3_scale(m->origin, from->packing.scale));
    json_put_numbers(to, "axes", (float[]){m->x.x, m->x.y, m->x.z, m->y.x, m->y.y, m->y.z, m->z.x, m->z.y, m->z.z}, 9);
    json_put_point(to, "radii", v3_scale(each->radii, from->packing.scale));
    json_put_number(to, "length", each->length * from->packing.scale);
    json_put_number(to, "taper", each->taper);
    json_put_bool(to, "box", each->rounding > 0);
    json_put_bool(to, "carves", each->carve);
    json_end(to);
}

bytes compilation_outline(context *ctx, const compilation *from)
{
    json_writer to = {.ctx = ctx};
    json_begin_object(&to, NULL);
    json_put_tree(&to, "values", &from->values);
    json_begin_array(&to, "balls");
    for (uint32_t i = 0; from->packing.scale > 0 && i < from->plan->shapes.all.count; i++)
        put_shape(&to, from, &from->plan->shapes.all.items[i]);
    json_end(&to);
    json_end(&to);
    return buffer_bytes(&to.out);
}
