/* How thick each bone is, from the skin that it leads. */
#include "compile/import/parts.h"

static const float THINNEST = 0.004f;    /* of the body's size */
static const float NO_SKIN = 0.7f;       /* of its parent's radius, for a bone that leads none */
static const float FLATTEST = 2.5f;      /* a wing or a fin is wider than this by its membrane, which is no flesh */
static const float SOLE_HEIGHT = 0.012f; /* of the body's size */
static const float TALL = 0.5f;          /* trunk lengths, to the top of a leg */
static const float ON_FLOOR = 1.6f;      /* radii over the floor, at which a tail lies on it */

/* Of the two halves of a bone, weighted by area. */
typedef struct reach {
    vec2 aside[2];
    float area[2], top;
} reach;

static void survey(const framework *in, reach *reaches)
{
    const skin *on = &in->mesh->skin;
    for (uint32_t t = 0; t < on->mesh.triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(&on->mesh, t);
        float area = v3_length(mesh_normal(&on->mesh, t));
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t b = on->marks[corners[k]].bone;
            const bone *own = &in->body->bones[b];
            const vec3 point = on->mesh.positions[corners[k]];
            const bool is_head = own->kind == BONE_HEAD;
            const vec3 local = affine_local(&own->frame, point),
                       centre = is_head ? v3_scale(v3_sub(in->cores[b].to, own->start), 1.0f / 3) : v3(0, 0, 0);
            const uint32_t half = !is_head && local.y > bone_length(own) / 2;
            reaches[b].aside[half].x += area * fabsf(local.x - centre.x);
            reaches[b].aside[half].y += area * fabsf(local.z - centre.z);
            reaches[b].area[half] += area;
            reaches[b].top += is_head ? area * local.y : 0;
        }
    }
}

/* Round an ellipse, the mean distance from an axis is 2 / pi of the radius. */
static vec2 radius_of(const framework *in, const bone *own, const reach *seen, uint32_t half)
{
    half = seen->area[half] > 0 ? half : !half;
    if (!(seen->area[half] > 0))
        return (vec2){greater(NO_SKIN * in->body->bones[own->parent].end_radius.x, THINNEST * in->body->size),
                      greater(NO_SKIN * in->body->bones[own->parent].end_radius.y, THINNEST * in->body->size)};
    float x = greater(PI / 2 * seen->aside[half].x / seen->area[half], THINNEST * in->body->size),
          z = greater(PI / 2 * seen->aside[half].y / seen->area[half], THINNEST * in->body->size);
    return (vec2){lesser(x, FLATTEST * z), lesser(z, FLATTEST * x)};
}

/* The motion takes a sole to lie under the end of its foot by that end's radius. */
static void measure_sole(const framework *in, limb *leg)
{
    const own_mesh *of = in->mesh;
    bone *foot = &in->body->bones[leg->end];
    float sole = foot->end.y;
    for (uint32_t v = 0; v < of->surface.vertex_count; v++)
        if (in->body->bones[of->skin.marks[v].bone].limb == foot->limb)
            sole = lesser(sole, of->surface.positions[v].y);
    foot->end_radius.x = foot->end_radius.y = greater((foot->end.y - sole) / SOLE_DEPTH, THINNEST * in->body->size);
    for (uint32_t v = 0; of->bound && v < of->surface.vertex_count; v++)
        for (uint32_t k = 0; of->surface.positions[v].y < sole + SOLE_HEIGHT * in->body->size && k < 4; k++)
            if (of->bound[v].shares[k] > FIRM && of->bound[v].bones[k] + 1U == leg->end)
                leg->treading = 1;
}

static void find_hanging_length(const body *of, limb *tail)
{
    float passed = 0;
    for (const bone *each = of->bones + tail->first; each < of->bones + tail->first + tail->segment_count; each++) {
        passed += bone_length(each);
        if (each->end.y < ON_FLOOR * bone_girth(each)) {
            tail->hanging_length = passed;
            return;
        }
    }
}

void sizes_measure(framework *in)
{
    body *of = in->body;
    reach *reaches = TEMP(in->ctx, reach, of->bone_count);
    survey(in, reaches);
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        bone *own = &of->bones[b];
        own->radius = radius_of(in, own, &reaches[b], 0);
        own->end_radius = radius_of(in, own, &reaches[b], 1);
        /* A head's bone points up, to its crown. */
        if (own->kind == BONE_HEAD)
            own->end = v3_step(own->start, AXIS_Y,
                               greater(2 * reaches[b].top / (reaches[b].area[0] + 1 / FAR), bone_girth(own)));
    }
    float trunk = 0;
    for (const bone *each = of->bones + HIPS_BONE; each < of->bones + of->bone_count && each->kind == BONE_SPINE;
         each++)
        trunk += bone_length(each);
    bool has_legs = false;
    for (limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
        has_legs |= each->role == SINEW_LEG;
        if (each->role == SINEW_LEG)
            measure_sole(in, each);
        each->stands_tall = each->role == SINEW_LEG && of->bones[each->first].start.y > TALL * trunk;
    }
    for (limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        if (each->role == SINEW_TAIL && (has_legs || (each->side != 0 && !in->spec->motion.floats)))
            find_hanging_length(of, each);
}
