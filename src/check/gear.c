/* How deep gear goes into the body. A haft has few vertices, so points are taken along its edges too. */
#include "check/study.h"

#include "base/mesh.h"

enum { MOST_PROBES = 1024, NEIGHBOURS = 4, MOST_STEPS = 128 };
static const float PROBE_SPACING = 0.02f; /* of the creature's size */
static const float FIST = 0.9f;           /* hand lengths round the knuckles, within which a haft is meant to be */

static bool is_apart(const study *of, const vec3 *points, vec3 point)
{
    for (uint32_t i = of->gear_probes.count; i-- > 0;)
        if (v3_distance(points[i], point) < PROBE_SPACING * of->size)
            return false;
    return true;
}

void gear_prepare(context *ctx, study *of)
{
    const facet_list *facets = &of->subject.facets[LAYER_GEAR];
    vec3 *points = facets->count ? TEMP(ctx, vec3, MOST_PROBES) : NULL;
    /* A fine mesh is thinned evenly, so that all of it is tried. */
    for (uint32_t i = 0; i < 3 * facets->count; i += 1 + 3 * (facets->count / (8 * MOST_PROBES))) {
        context_heed_cancel(ctx);
        uint32_t a = facets->items[i / 3].corners[i % 3], b = facets->items[i / 3].corners[corner_after(i % 3)];
        const bound_vertex *from = &of->subject.vertices[a], *to = &of->subject.vertices[b];
        /* What is worn lies on the skin, and a limb may rest on it or fold over it. */
        if (of->subject.asset->rig.bones[from->weights.bones[0]].kind != BONE_SOCKET)
            continue;
        bool rigid_edge = from->weights.bones[0] == to->weights.bones[0] && from->weights.shares[0] >= 1 &&
                          to->weights.shares[0] >= 1;
        float length = rigid_edge ? v3_distance(of->rest[a], of->rest[b]) : 0;
        uint32_t steps = (uint32_t)clamp(length / (PROBE_SPACING * of->size), 1, MOST_STEPS);
        for (uint32_t k = 0; k < steps && of->gear_probes.count < MOST_PROBES; k++) {
            float share = (float)k / (float)steps;
            vec3 point = v3_mix(of->rest[a], of->rest[b], share);
            if (!is_apart(of, points, point))
                continue;
            points[of->gear_probes.count] = point;
            *PUSH(ctx, of->gear_probes) =
                (bound_vertex){v3_mix(from->position, to->position, share), LAYER_GEAR, from->weights};
        }
    }
}

static bool is_in_a_fist(const study *of, const shot *seen, uint32_t lane, vec3 point)
{
    const struct skeleton *rig = &of->subject.asset->rig;
    for (const struct limb *each = rig->limbs; each < rig->limbs + rig->limb_count; each++) {
        if (!each->has_palm)
            continue;
        const struct bone *hand = &rig->bones[each->end];
        const affine world = matrix_load(seen->poses[lane].worlds + 16 * (size_t)each->end);
        if (v3_distance(affine_point(&world, hand->end), point) < FIST * greater(hand->end.y, 3 * hand->end_radius.x))
            return true;
    }
    return false;
}

void gear_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    peak *deepest = &into->peaks[MEASURE_GEAR];
    for (uint32_t first = 0; first < of->gear_probes.count; first += NEIGHBOURS) {
        context_heed_cancel(ctx);
        const bound_vertex *own = of->gear_probes.items + first;
        uint32_t count = lesser_count(NEIGHBOURS, of->gear_probes.count - first), inside[NEIGHBOURS];
        trail probes[NEIGHBOURS] = {0};
        seen->reel.kernels->skin(seen->reel.matrices, own, count, probes);
        seen->reel.kernels->inside(&seen->reel, probes, count, probes[0].x.at[0] >= 0, inside);
        for (uint32_t i = 0; i < count * REEL_FRAMES; i++) {
            uint32_t n = i / REEL_FRAMES, lane = i % REEL_FRAMES;
            vec3 point = trail_at(&probes[n], lane);
            if (!(inside[n] >> lane & 1) || is_in_a_fist(of, seen, lane, point))
                continue;
            float depth = reel_distance(&seen->reel, lane, point, deepest->value * of->size / 100);
            peak_raise(deepest,
                       (peak){100 * depth / of->size, seen->frames[lane], own[n].weights.bones[0], NONE, point});
        }
    }
}
