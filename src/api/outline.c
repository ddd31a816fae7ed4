#include "api/compilation.h"
#include "base/text.h"
#include "io/json_writer.h"

static bool is_place_of(place at, const sinew_finding *finding)
{
    return at.file && text_equal(at.file, finding->file) && at.line == finding->line && at.column == finding->column;
}

static bool is_quoted_in(const char *name, const sinew_finding *finding)
{
    for (const char *at = strstr(finding->message, name); *name && at; at = strstr(at + 1, name))
        if (at > finding->message && at[-1] == '"' && at[strlen(name)] == '"')
            return true;
    return false;
}

/* A refusal points at, or names, a shape or its limb. One of a face's is the muzzle's or the skull's. */
static bool is_at_fault(const body *of, const shape *each, const sinew_finding *refusal)
{
    const bone *on = &of->bones[each->bone];
    if (text_starts_with(refusal->code, "mouth."))
        return on->kind == BONE_HEAD && text_equal(each->name, "muzzle");
    if (text_starts_with(refusal->code, "eye."))
        return on->kind == BONE_HEAD && each->carve && each->relief == 0;
    if (is_place_of(each->at, refusal) || is_quoted_in(each->name, refusal))
        return true;
    return on->limb != NONE && text_starts_with(refusal->code, "limb.") &&
           (is_place_of(of->limbs[on->limb].at, refusal) || is_quoted_in(of->limbs[on->limb].name, refusal));
}

static void put_shape(json_writer *to, const compilation *from, const shape *each, float scale,
                      const sinew_finding *refusal)
{
    const affine *m = &each->frame;
    json_begin_object(to, NULL);
    json_put_text(to, "name", each->name);
    json_put_text(to, "bone", from->plan->body.bones[each->bone].name);
    json_put_point(to, "centre", v3_scale(m->origin, scale));
    json_put_numbers(to, "axes", (float[]){m->x.x, m->x.y, m->x.z, m->y.x, m->y.y, m->y.z, m->z.x, m->z.y, m->z.z}, 9);
    json_put_point(to, "radii", v3_scale(each->radii, scale));
    json_put_number(to, "length", each->length * scale);
    json_put_number(to, "taper", each->taper);
    json_put_bool(to, "box", each->rounding > 0);
    json_put_bool(to, "carves", each->carve);
    if (refusal && is_at_fault(&from->plan->body, each, refusal))
        json_put_bool(to, "at_fault", true);
    json_end(to);
}

bytes compilation_outline(context *ctx, const compilation *from, const sinew_finding *failure)
{
    /* A fault in a clip or a limit on work says nothing of the shape. */
    bool refused = failure && from->plan && from->plan->shapes.all.count && !text_starts_with(failure->code, "clip.") &&
                   !text_starts_with(failure->code, "limit.");
    float scale = !refused ? from->packing.scale : from->plan->body.metres > 0 ? from->plan->body.metres : 1;
    json_writer to = {.ctx = ctx};
    json_begin_object(&to, NULL);
    json_put_tree(&to, "values", &from->values);
    if (refused)
        json_put_bool(&to, "refused", true);
    json_begin_array(&to, "balls");
    for (uint32_t i = 0; from->plan && scale > 0 && i < from->plan->shapes.all.count; i++)
        put_shape(&to, from, &from->plan->shapes.all.items[i], scale, refused ? failure : NULL);
    json_end(&to);
    json_end(&to);
    return buffer_bytes(&to.out);
}
