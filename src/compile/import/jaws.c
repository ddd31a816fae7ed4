/* How far a model's jaws shut and open. Many are made agape, so that their mouths can be reached. */
#include "base/sort.h"
#include "compile/import/parts.h"
#include "compile/model/take.h"

static const float USUAL_GAPE = 34 * DEGREE, LEAST_WIDER = 10 * DEGREE, GAPE_STEP = 4 * DEGREE;
/* An edge by the jaw may grow so many times, but for a share of the skin's area. That is inside the checks' limits. */
static const float CHEEK_STRETCH = 2.6f, FORGIVEN_AREA = 0.0006f;
static const float LIPS_FROM = 0.6f, LIPS_TO = 1.4f; /* jaw lengths from the hinge */
static const float TEETH = 0.06f;                    /* of the vertices there, which may pass the other jaw's */
static const float SURELY = 0.8f;                    /* of a vertex's weight */

static float share_of(const weights *held, uint32_t b)
{
    for (uint32_t k = 0; k < 4; k++)
        if (held->bones[k] == b && held->shares[k] > 0)
            return held->shares[k];
    return 0;
}

/* How far up, about the hinge, one bone's skin comes at the lips; or with a `way` of -1, how far down. FAR if it has
 * none there. */
static float edge_of_lips(context *ctx, const own_mesh *of, const bone *jaw, const weights *bound, uint32_t b,
                          float way)
{
    float *angles = TEMP(ctx, float, of->surface.vertex_count);
    uint32_t count = 0;
    for (uint32_t v = 0; v < of->surface.vertex_count; v++) {
        const vec3 local = affine_local(&jaw->frame, of->surface.positions[v]);
        const float out = sqrtf(square(local.y) + square(local.z)) / bone_length(jaw);
        if (local.y > 0 && out > LIPS_FROM && out < LIPS_TO && share_of(&bound[v], b) > SURELY)
            angles[count++] = way * arc_tangent(local.z, local.y);
    }
    return count ? -way * angles[sort_order(ctx, angles, count)[(uint32_t)(TEETH * (float)count)]] : FAR;
}

static bool bears_turn(context *ctx, const own_mesh *of, const body *on, uint32_t jaw, const weights *bound,
                       float radians)
{
    pose open = pose_make(ctx, on);
    affine matrices[MOST_BONES];
    open.turns[jaw] = quat_about(on->bones[jaw].hinge, radians);
    pose_skin(on, &open, matrices);
    context_heed_cancel(ctx);
    float whole = 0, strained = 0;
    for (uint32_t t = 0; t < of->surface.triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(&of->surface, t);
        const float area = v3_length(mesh_normal(&of->surface, t));
        whole += area;
        if (share_of(&bound[corners[0]], jaw) + share_of(&bound[corners[1]], jaw) + share_of(&bound[corners[2]], jaw) ==
            0)
            continue;
        vec3 moved[3];
        for (uint32_t k = 0; k < 3; k++)
            moved[k] = skin_point(matrices, &bound[corners[k]], of->surface.positions[corners[k]]);
        bool tears = v3_length(triangle_normal(moved[0], moved[1], moved[2])) > CHEEK_STRETCH * area;
        for (uint32_t k = 0; k < 3; k++)
            tears |= v3_distance(moved[k], moved[(k + 1) % 3]) >
                     CHEEK_STRETCH *
                         v3_distance(of->surface.positions[corners[k]], of->surface.positions[corners[(k + 1) % 3]]);
        strained += tears ? area : 0;
    }
    return strained <= FORGIVEN_AREA * whole;
}

void jaws_fit(context *ctx, const own_mesh *of, const body *on, head *owner, const weights *bound)
{
    scratch_mark mark = scratch_begin(ctx);
    const bone *jaw = &on->bones[owner->jaw];
    const float upper = edge_of_lips(ctx, of, jaw, bound, owner->bone, -1),
                lower = edge_of_lips(ctx, of, jaw, bound, owner->jaw, 1);
    float shutting = upper < FAR && lower < FAR && upper - lower > GAPE_STEP ? upper - lower : 0;
    while (shutting > 0 && !bears_turn(ctx, of, on, owner->jaw, bound, -shutting))
        shutting = greater(shutting - GAPE_STEP, 0);
    float opening = greater(USUAL_GAPE - shutting, LEAST_WIDER);
    while (opening > GAPE_STEP && !bears_turn(ctx, of, on, owner->jaw, bound, opening))
        opening -= GAPE_STEP;
    owner->gape = shutting + opening;
    owner->bound_jaw = shutting / owner->gape;
    scratch_rewind(ctx, mark);
}
