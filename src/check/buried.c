/* Hands and forearms inside the body. A quarter of an even sample of their skin comes first, the whole sample if any of
 * that is buried, and all of the skin only in frames where the sample is anywhere near the limit. */
#include "check/study.h"

#include "base/mesh.h"

enum { SAMPLE_SIZE = 128, SAMPLE_ALARM = SAMPLE_SIZE * 18 / 100, NEIGHBOURS = 2, GLANCE = 4 };

static float rest_area(const study *of, const facet *one)
{
    return v3_length(triangle_normal(of->rest[one->corners[0]], of->rest[one->corners[1]], of->rest[one->corners[2]]));
}

void buried_prepare(context *ctx, study *of)
{
    static const char *const words[] = {"hand", "lowerarm", NULL};
    bool *is_hand = TEMP(ctx, bool, of->subject.vertex_count);
    for (uint32_t r = 0; r < of->subject.run_count; r++) {
        const vertex_run *run = &of->subject.runs[r];
        memset(is_hand + run->first, subject_is_named(&of->subject, run->bone, words), run->count);
    }
    double whole = 0;
    of->hands.items = NEW(ctx, facet, of->tree.facet_count);
    for (uint32_t f = 0; f < of->tree.facet_count; f++) {
        context_heed_cancel_at(ctx, f);
        const facet *one = &of->tree.facets[f];
        if (is_hand[one->corners[0]] && is_hand[one->corners[1]] && is_hand[one->corners[2]]) {
            of->hands.items[of->hands.count++] = *one;
            whole += rest_area(of, one);
        }
    }
    /* The tree's order keeps neighbours together, so even steps of area along it spread evenly over the skin. */
    facet_list *sample = &of->hand_sample;
    double passed = 0;
    sample->items = NEW(ctx, facet, SAMPLE_SIZE);
    for (uint32_t f = 0; f < of->hands.count; f++) {
        passed += rest_area(of, &of->hands.items[f]);
        while (sample->count < SAMPLE_SIZE && passed > whole * (sample->count + 0.5) / SAMPLE_SIZE)
            sample->items[sample->count++] = of->hands.items[f];
    }
}

typedef struct burial {
    float whole[REEL_FRAMES], buried[REEL_FRAMES];
    uint32_t vertex[REEL_FRAMES]; /* of some buried facet */
} burial;

/* A point just off the facet's outer side. `areas` receives twice its area in each frame. */
static trail lift_off(const reel *posed, const facet *from, float lift, float *areas)
{
    trail probe;
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        vec3 a = trail_at(&posed->points[from->corners[0]], lane);
        vec3 b = trail_at(&posed->points[from->corners[1]], lane);
        vec3 c = trail_at(&posed->points[from->corners[2]], lane);
        vec3 normal = triangle_normal(a, b, c);
        areas[lane] = greater(v3_length(normal), 1e-30f);
        trail_set(&probe, lane, v3_step(v3_scale(v3_add(a, v3_add(b, c)), 1.0f / 3), normal, lift / areas[lane]));
    }
    return probe;
}

/* A facet is buried if the point off its outer side is inside the skin. */
static burial try_facets(context *ctx, const study *of, const reel *posed, const facet_list *facets, uint32_t stride,
                         bool by_area)
{
    burial found = {0};
    for (uint32_t first = 0; first < facets->count; first += stride * NEIGHBOURS) {
        if (first % RAYS_A_HEED == 0)
            context_heed_cancel(ctx);
        uint32_t count = lesser_count(NEIGHBOURS, facets->count - first), inside[NEIGHBOURS];
        float areas[NEIGHBOURS][REEL_FRAMES];
        trail probes[NEIGHBOURS] = {0};
        for (uint32_t f = 0; f < count; f++)
            probes[f] = lift_off(posed, &facets->items[first + f], study_length(of, 1), areas[f]);
        posed->kernels->inside(posed, probes, count, probes[0].x.at[0] >= 0, inside);
        for (uint32_t f = 0; f < count; f++) {
            for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
                float weight = by_area ? areas[f][lane] : 1;
                found.whole[lane] += weight;
                if (inside[f] >> lane & 1) {
                    found.buried[lane] += weight;
                    found.vertex[lane] = facets->items[first + f].corners[0];
                }
            }
        }
    }
    return found;
}

static float most_buried(const burial *of)
{
    float most = 0;
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++)
        most = greater(most, of->buried[lane]);
    return most;
}

void buried_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    burial found = try_facets(ctx, of, &seen->reel, &of->hand_sample, GLANCE, false);
    if (most_buried(&found) > 0)
        found = try_facets(ctx, of, &seen->reel, &of->hand_sample, 1, false);
    if (most_buried(&found) >= SAMPLE_ALARM)
        found = try_facets(ctx, of, &seen->reel, &of->hands, 1, true);
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        uint32_t vertex = found.vertex[lane];
        if (found.buried[lane] > 0)
            peak_raise(&into->peaks[MEASURE_BURIED],
                       (peak){100 * found.buried[lane] / found.whole[lane], seen->frames[lane],
                              subject_lead(&of->subject, vertex), vertex, trail_at(&seen->reel.points[vertex], lane)});
    }
}
