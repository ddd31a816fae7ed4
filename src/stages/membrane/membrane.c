#include "stages/membrane/membrane.h"

enum { MOST_STEPS = 12 };

/* Each panel is a fan from the wrist: `along` rows of `across` quads. */
typedef struct weave {
    uint32_t along, across;
} weave;

typedef struct loom {
    const body *body;
    skin *skin;
    weights *weights;
} loom;

static float rib_length(const rib *of)
{
    float length = 0;
    for (uint32_t i = 0; i < of->bones.count; i++)
        length += v3_distance(of->points.items[i], of->points.items[i + 1]);
    return length;
}

static weave weave_of(const plan *in, const membrane_plan *of, uint32_t budget)
{
    float steps = 0.16f * sqrtf((float)budget * rib_length(&of->ribs.items[0]) / in->body.size);
    uint32_t along = (uint32_t)clamp(steps, 3, MOST_STEPS);
    return (weave){along, greater_count(along / 3, 1) * 2};
}

uint32_t membrane_triangles(const plan *of, uint32_t budget)
{
    uint32_t count = 0;
    for (uint32_t m = 0; m < of->membranes.count; m++) {
        weave grid = weave_of(of, &of->membranes.items[m], budget);
        count += (of->membranes.items[m].ribs.count - 1) * grid.across * (2 * grid.along - 1);
    }
    return count;
}

/* The point at a share of the rib's length. Its bones are added to `shares`, blended near each joint. */
static vec3 on_rib(const rib *of, float share, float weight, float *shares)
{
    float left = share * rib_length(of), length = 0;
    uint32_t i = 0;
    for (;; left -= length, i++) {
        length = greater(v3_distance(of->points.items[i], of->points.items[i + 1]), 1e-9f);
        if (left <= length || i + 1 == of->bones.count)
            break;
    }
    float within = left / length, before = i ? 0.5f * smoothstep(0.25f, 0, within) : 0;
    float after = i + 1 < of->bones.count ? 0.5f * smoothstep(0.75f, 1, within) : 0;
    shares[of->bones.items[i]] += weight * (1 - before - after);
    shares[of->bones.items[i - (i > 0)]] += weight * before;
    shares[of->bones.items[i + (i + 1 < of->bones.count)]] += weight * after;
    return v3_mix(of->points.items[i], of->points.items[i + 1], within);
}

static uint32_t add_vertex(const loom *on, const membrane_spec *written, const rib *from, float across, float along)
{
    float shares[MOST_BONES] = {0};
    along *= 1 - written->scallop * 4 * across * (1 - across);
    vec3 near = on_rib(from, along * written->reach, 1 - across, shares);
    vec3 far =
        across > 0 ? on_rib(from + 1, along * (from[1].ends_on_body ? 1 : written->reach), across, shares) : near;
    uint32_t v = mesh_add_vertex(&on->skin->mesh, v3_mix(near, far, across));
    on->skin->marks[v] = (skin_mark){NONE, ZONE_MEMBRANE, NONE, 0};
    on->weights[v] = weights_from_shares(shares, on->body->bone_count);
    return v;
}

/* Both sides are wound so that the back of the hand is the front face. */
static void add_triangle(const loom *on, bool flipped, uint32_t a, uint32_t b, uint32_t c)
{
    mesh_add_triangle(&on->skin->mesh, a, flipped ? c : b, flipped ? b : c);
}

static void add_membrane(const loom *on, const membrane_plan *of, weave grid)
{
    bool flipped = on->body->limbs[of->limb].side < 0;
    uint32_t wrist = add_vertex(on, of->spec, of->ribs.items, 0, 0), columns = (of->ribs.count - 1) * grid.across;
    for (uint32_t column = 0; column <= columns; column++) {
        uint32_t panel = lesser_count(column / grid.across, of->ribs.count - 2), first = on->skin->mesh.vertex_count;
        for (uint32_t step = 1; step <= grid.along; step++)
            add_vertex(on, of->spec, &of->ribs.items[panel], (float)(column - panel * grid.across) / (float)grid.across,
                       (float)step / (float)grid.along);
        if (!column)
            continue;
        add_triangle(on, flipped, wrist, first - grid.along, first);
        for (uint32_t v = first; v + 1 < first + grid.along; v++) {
            add_triangle(on, flipped, v - grid.along, v - grid.along + 1, v + 1);
            add_triangle(on, flipped, v - grid.along, v + 1, v);
        }
    }
}

void membrane_add(context *ctx, const plan *of, uint32_t budget, skin *to, const weights **bound)
{
    size_t more = to->membrane_triangles = membrane_triangles(of, budget), vertices = to->mesh.vertex_count,
           corners = 3 * (size_t)to->mesh.triangle_count;
    if (!more)
        return;
    to->mesh.positions = WIDEN(ctx, vec3, to->mesh.positions, vertices, vertices + 2 * more);
    to->mesh.corners = WIDEN(ctx, uint32_t, to->mesh.corners, corners, corners + 3 * more);
    to->marks = WIDEN(ctx, skin_mark, to->marks, vertices, vertices + 2 * more);
    const loom on = {&of->body, to, WIDEN(ctx, weights, *bound, vertices, vertices + 2 * more)};
    for (uint32_t m = 0; m < of->membranes.count; m++)
        add_membrane(&on, &of->membranes.items[m], weave_of(of, &of->membranes.items[m], budget));
    *bound = on.weights;
}
