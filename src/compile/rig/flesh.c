/* Gives each soft mass a smooth hill of weight, taken from the bones that it lies on. */
#include "compile/rig/rig.h"

/* In the mass's radii from the top of its bulge. Its equator is at 1.41, and the far side of the body past 2. */
static const float HILL_TOP = 0.35f, HILL_FOOT = 1.75f;
static const float MOST_SHARE = 0.9f; /* of a vertex, so that the mass still bends a little with the spine */
/* Teeth, eyes and horns go with the skull, so skin holds still round them: within these radii of a piece, and from
 * there, the mouth or the floor that it may lie on, it comes free over these radii of the mass. */
static const float PIECE_SOCKET = 1.5f, COMING_FREE = 0.8f;

static float hill(const bone *mass, vec3 point)
{
    vec3 from = v3_sub(point, mass->end);
    return smoothstep(
        HILL_FOOT, HILL_TOP,
        v3_length(v3(v3_dot(from, mass->frame.x) / mass->radius.x, v3_dot(from, mass->frame.y) / bone_length(mass),
                     v3_dot(from, mass->frame.z) / mass->radius.y)));
}

static float distance_to_fixed(const skin *on, const uint32_t *of_mouth, uint32_t count, vec3 point)
{
    float nearest = point.y;
    for (uint32_t i = 0; i < count; i++)
        nearest = lesser(nearest, v3_distance(on->mesh.positions[of_mouth[i]], point));
    for (const piece_anchor *each = on->anchors.items; each < LIST_END(on->anchors); each++)
        if (each->is_eye || each->bone != NONE)
            nearest = lesser(nearest, v3_distance(each->base, point) - PIECE_SOCKET * each->radius);
    return nearest;
}

/* A belly is longer than one bone of the spine, so it takes from the next each way too. */
static bool lies_on(const body *of, const bone *mass, uint32_t b)
{
    const bone *carrier = &of->bones[mass->parent];
    return b == mass->parent ||
           (of->bones[b].kind == carrier->kind && (of->bones[b].parent == mass->parent || carrier->parent == b));
}

static void weigh_mass(const body *of, uint32_t mass, float share, weights *bound)
{
    float shares[MOST_BONES] = {0}, under = 0;
    for (uint32_t k = 0; k < 4; k++)
        under += lies_on(of, &of->bones[mass], bound->bones[k]) ? bound->shares[k] : 0;
    /* Where a limb has a say, the joint keeps its four weights. */
    share *= MOST_SHARE * under;
    for (uint32_t k = 0; k < 4; k++)
        shares[bound->bones[k]] += bound->shares[k] * (lies_on(of, &of->bones[mass], bound->bones[k]) ? 1 - share : 1);
    shares[mass] = share * under;
    if (shares[mass] > 0)
        *bound = weights_from_shares(shares, of->bone_count);
}

void rig_weigh_flesh(context *ctx, const body *of, const skin *on, weights *bound)
{
    uint32_t *of_mouth = TEMP(ctx, uint32_t, on->closed_vertices), count = 0;
    for (uint32_t v = 0; v < on->closed_vertices; v++)
        if (on->marks[v].zone != ZONE_SKIN)
            of_mouth[count++] = v;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        const bone *mass = &of->bones[b];
        float radius = lesser(bone_length(mass), lesser(mass->radius.x, mass->radius.y));
        for (uint32_t v = 0; mass->kind == BONE_FLESH && !mass->is_hair && v < on->closed_vertices; v++) {
            context_heed_cancel_at(ctx, v);
            vec3 point = on->mesh.positions[v];
            float share = hill(mass, point);
            if (share > 0)
                weigh_mass(of, b,
                           share * smoothstep(0, COMING_FREE * radius, distance_to_fixed(on, of_mouth, count, point)),
                           &bound[v]);
        }
    }
}
