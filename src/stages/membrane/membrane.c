#include "stages/membrane/membrane.h"

#include <string.h>

enum { MOST_STEPS = 12, SAIL_COLUMNS = 2 /* more than it has rows */ };

static const float NARROWEST = 14 * DEGREE;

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

/* Between two digits a panel is a fan from the wrist. Every panel has this many rows. */
static uint32_t rows_of(const plan *in, const membrane_plan *of, uint32_t budget)
{
    return (uint32_t)clamp(0.14f * sqrtf((float)budget * rib_length(&of->ribs.items[0]) / in->body.size), 3,
                           MOST_STEPS);
}

/* As many as the angle between the panel's ribs has room for. */
static uint32_t columns_of(const rib *from, uint32_t row_count)
{
    vec3 wrist = from->points.items[0], near = from->points.items[from->bones.count],
         far = from[1].points.items[from[1].bones.count];
    return (uint32_t)clamp(v3_angle(v3_sub(near, wrist), v3_sub(far, wrist)) / NARROWEST, 1, (float)row_count);
}

uint32_t membrane_triangles(const plan *of, uint32_t budget)
{
    uint32_t count = 0;
    for (uint32_t m = 0; m < of->membranes.count; m++) {
        const membrane_plan *each = &of->membranes.items[m];
        uint32_t row_count = rows_of(of, each, budget);
        for (uint32_t panel = 0; panel + 1 < each->ribs.count; panel++)
            count += columns_of(&each->ribs.items[panel], row_count) * (2 * row_count - 1);
        count += each->arm.points.count ? (row_count + SAIL_COLUMNS) * 2 * row_count : 0;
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

static uint32_t add_vertex(const loom *on, vec3 point, const float *shares, bool tied)
{
    uint32_t v = mesh_add_vertex(&on->skin->mesh, point);
    on->skin->marks[v] = (skin_mark){NONE, ZONE_MEMBRANE, NONE, 0, tied};
    on->weights[v] = weights_from_shares(shares, on->body->bone_count);
    return v;
}

static float scalloped(const membrane_spec *written, float across, float along)
{
    return along * (1 - written->scallop * 4 * across * (1 - across));
}

static uint32_t add_between_digits(const loom *on, const membrane_spec *written, const rib *from, float across,
                                   float along)
{
    float shares[MOST_BONES] = {0};
    along = scalloped(written, across, along) * written->reach;
    vec3 near = on_rib(from, along, 1 - across, shares),
         far = across > 0 ? on_rib(from + 1, along, across, shares) : near;
    return add_vertex(on, v3_mix(near, far, across), shares, across == 0 || across == 1);
}

/* A Coons patch: the last digit and the flank are its sides, the arm its front edge, and a straight line its back. */
static uint32_t add_in_sail(const loom *on, const membrane_plan *of, float across, float along)
{
    const rib *digit = &of->ribs.items[of->ribs.count - 1];
    float shares[MOST_BONES] = {0};
    along = scalloped(of->spec, across, along);
    vec3 sides = v3_mix(on_rib(digit, along * of->spec->reach, (1 - across) * along, shares),
                        on_rib(&of->flank, along, across * along, shares), across);
    /* The sail lies on the outside of the elbow, so further back it must share the bend more widely. */
    float spread = 1.2f * along * lesser(across, 1 - across);
    for (int i = -2; i <= 2; i++)
        on_rib(&of->arm, clamp(across + (float)i * lesser(spread, 0.25f), 0, 1), (1 - along) / 5, shares);
    vec3 bow =
        v3_sub(on_rib(&of->arm, across, 0, shares), v3_mix(digit->points.items[0], of->flank.points.items[0], across));
    return add_vertex(on, v3_step(sides, bow, 1 - along), shares, along == 0 || across == 1);
}

/* Both sides are wound so that the back of the hand is the front face. */
static void add_triangle(const loom *on, const membrane_plan *of, uint32_t a, uint32_t b, uint32_t c)
{
    bool flipped = on->body->limbs[of->limb].side < 0;
    mesh_add_triangle(&on->skin->mesh, a, flipped ? c : b, flipped ? b : c);
}

static void sew_columns(const loom *on, const membrane_plan *of, const uint32_t *before, const uint32_t *next,
                        uint32_t row_count)
{
    for (uint32_t i = 0; i < row_count; i++) {
        add_triangle(on, of, before[i], before[i + 1], next[i + 1]);
        if (before[i] != next[i])
            add_triangle(on, of, before[i], next[i + 1], next[i]);
    }
}

static void add_membrane(const loom *on, const membrane_plan *of, uint32_t row_count)
{
    uint32_t before[MOST_STEPS + 1], next[MOST_STEPS + 1];
    for (uint32_t i = 0; i <= row_count; i++)
        before[i] = next[i] = add_between_digits(on, of->spec, of->ribs.items, 0, (float)i / (float)row_count);
    for (uint32_t panel = 0; panel < of->ribs.count; panel++) {
        const rib *from = &of->ribs.items[panel];
        bool sail = panel + 1 == of->ribs.count;
        uint32_t columns = !sail ? columns_of(from, row_count) : of->arm.points.count ? row_count + SAIL_COLUMNS : 0;
        for (uint32_t column = 1; column <= columns; column++) {
            for (uint32_t i = !sail; i <= row_count; i++) {
                float across = (float)column / (float)columns, along = (float)i / (float)row_count;
                next[i] =
                    sail ? add_in_sail(on, of, across, along) : add_between_digits(on, of->spec, from, across, along);
            }
            sew_columns(on, of, before, next, row_count);
            memcpy(before, next, sizeof before);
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
        add_membrane(&on, &of->membranes.items[m], rows_of(of, &of->membranes.items[m], budget));
    *bound = on.weights;
}
