/* How deep the outer part of a limb goes into some other part of the body. */
#include "check/study.h"

#include "base/mesh.h"

enum { MOST_PROBES = 2048, NEIGHBOURS = 4 };
enum { LEAST_JOINTS_APART = 3 }; /* nearer than this, it is a joint's own crease */
/* Of the skin's size: how far a probe stands off the skin, and how far from it the other part is looked for. */
static const float PROBE_LIFT = 0.002f, FURTHEST_SURFACE = 0.06f;
/* Other skin has come to meet a point if it was this many times as far when bound, and this share of the size more. */
static const float BOUND_TIMES = 1.5f, BOUND_GAP = 0.02f;

/* A helper's skin is that of the bone which it lies along. */
static uint32_t owner_of(const study *of, uint32_t vertex)
{
    uint32_t lead = subject_lead(&of->subject, vertex);
    const struct bone *own = &of->subject.asset->rig.bones[lead];
    return own->kind != BONE_HELPER ? lead : own->swing_share == 0 ? own->parent : own->helps;
}

static bool is_outer_limb(const study *of, uint32_t bone)
{
    static const char *const words[] = {"lowerleg", "lowerarm", "forearm", "shin", "foot", "toe", "hand", NULL};
    const struct skeleton *rig = &of->subject.asset->rig;
    if (!rig->limb_count)
        return subject_is_named(&of->subject, bone, words);
    uint32_t limb = rig->bones[bone].limb;
    return limb != NONE && bone != rig->limbs[limb].first && bone != rig->limbs[limb].girdle;
}

static void list_facets_around(context *ctx, study *of)
{
    uint32_t *starts = of->facets_around.starts = NEW(ctx, uint32_t, of->subject.vertex_count + 2);
    of->facets_around.items = NEW(ctx, uint32_t, 3 * (size_t)of->tree.facet_count);
    for (uint32_t i = 0; i < 3 * of->tree.facet_count; i++)
        starts[of->tree.facets[i / 3].corners[i % 3] + 2]++;
    for (uint32_t v = 0; v < of->subject.vertex_count; v++)
        starts[v + 2] += starts[v + 1];
    context_heed_cancel(ctx);
    for (uint32_t i = 0; i < 3 * of->tree.facet_count; i++)
        of->facets_around.items[starts[of->tree.facets[i / 3].corners[i % 3] + 1]++] = i / 3;
}

void clash_prepare(context *ctx, study *of)
{
    bool *is_listed = TEMP(ctx, bool, of->subject.vertex_count);
    uint32_t *outer = TEMP(ctx, uint32_t, of->subject.vertex_count), count = 0;
    /* The tree's order keeps neighbours together, so that their rays can share a walk. */
    for (uint32_t i = 0; i < 3 * of->tree.facet_count; i++) {
        context_heed_cancel_at(ctx, i);
        uint32_t v = of->tree.facets[i / 3].corners[i % 3];
        if (!is_listed[v] && is_outer_limb(of, owner_of(of, v)))
            outer[count++] = v;
        is_listed[v] = true;
    }
    for (uint32_t i = 0; i < count; i += 1 + count / MOST_PROBES)
        *PUSH(ctx, of->limb_skin) = outer[i];
    if (count)
        list_facets_around(ctx, of);
}

static vec3 normal_at(const study *of, const reel *posed, uint32_t lane, uint32_t vertex)
{
    vec3 sum = {0};
    for (uint32_t i = of->facets_around.starts[vertex]; i < of->facets_around.starts[vertex + 1]; i++) {
        const uint32_t *corners = of->tree.facets[of->facets_around.items[i]].corners;
        sum = v3_add(sum, triangle_normal(trail_at(&posed->points[corners[0]], lane),
                                          trail_at(&posed->points[corners[1]], lane),
                                          trail_at(&posed->points[corners[2]], lane)));
    }
    return v3_unit_or(sum, AXIS_Y);
}

static bool are_far_apart(const struct skeleton *rig, uint32_t a, uint32_t b)
{
    for (uint32_t joints = 0; joints < LEAST_JOINTS_APART; joints++) {
        if (a == b)
            return false;
        /* Parents come first, so the later bone is never above the other. */
        uint32_t *later = a > b ? &a : &b;
        *later = rig->bones[*later].parent;
        if (*later == NONE)
            break;
    }
    return true;
}

/* The nearest vertex that has come to meet this one, or NONE. */
static uint32_t nearest_met(const study *of, const reel *posed, uint32_t lane, uint32_t vertex)
{
    vec3 point = trail_at(&posed->points[vertex], lane);
    float nearest = FURTHEST_SURFACE * of->skin_size;
    uint32_t found = NONE;
    for (uint32_t n = 0; n < of->tree.node_count;) {
        const tree_node *node = &of->tree.nodes[n];
        if (trail_box_gap(&posed->tree_boxes[n], lane, point) >= square(nearest)) {
            n = node->after;
            continue;
        }
        for (uint32_t i = 3 * node->first; i < 3 * (node->first + node->count); i++) {
            uint32_t other = of->tree.facets[i / 3].corners[i % 3];
            float away = v3_distance(trail_at(&posed->points[other], lane), point);
            if (away < nearest &&
                v3_distance(of->rest[other], of->rest[vertex]) > BOUND_TIMES * away + BOUND_GAP * of->skin_size) {
                nearest = away;
                found = other;
            }
        }
        n++;
    }
    return found;
}

static void measure_depth(const study *of, const shot *seen, uint32_t lane, uint32_t vertex, peak *deepest)
{
    uint32_t met = nearest_met(of, &seen->reel, lane, vertex);
    if (met == NONE || !are_far_apart(&of->subject.asset->rig, owner_of(of, vertex), owner_of(of, met)))
        return;
    vec3 point = trail_at(&seen->reel.points[vertex], lane);
    float depth = v3_dot(v3_sub(trail_at(&seen->reel.points[met], lane), point), normal_at(of, &seen->reel, lane, met));
    if (depth > 0)
        peak_raise(deepest, (peak){depth, seen->frames[lane], owner_of(of, vertex), owner_of(of, met), point});
}

void clash_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    for (uint32_t first = 0; first < of->limb_skin.count; first += NEIGHBOURS) {
        context_heed_cancel(ctx);
        const uint32_t *vertices = of->limb_skin.items + first;
        uint32_t count = lesser_count(NEIGHBOURS, of->limb_skin.count - first), inside[NEIGHBOURS];
        trail probes[NEIGHBOURS] = {0};
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t lane = 0; lane < REEL_FRAMES; lane++)
                trail_set(&probes[i], lane,
                          v3_step(trail_at(&seen->reel.points[vertices[i]], lane),
                                  normal_at(of, &seen->reel, lane, vertices[i]), PROBE_LIFT * of->skin_size));
        seen->reel.kernels->inside(&seen->reel, probes, count, probes[0].x.at[0] >= 0, inside);
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t lane = 0; lane < REEL_FRAMES; lane++)
                if (inside[i] >> lane & 1)
                    measure_depth(of, seen, lane, vertices[i], &into->peaks[MEASURE_CLASH]);
    }
}
