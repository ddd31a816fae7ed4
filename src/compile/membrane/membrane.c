#include "compile/membrane/sheet.h"

#include <string.h>

enum { MOST_STEPS = 12, SAIL_COLUMNS = 3 /* more than it has rows */ };

static const float NARROWEST = 14 * DEGREE;
static const float BELLY = 0.13f; /* of a wing's panel's width: how far its middle billows */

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
    return (uint32_t)clamp(0.11f * sqrtf((float)budget * rib_length(&of->ribs.items[0]) / in->body.size), 3,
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
        if (each->spec->feathers) {
            count += feathers_triangles(each);
            continue;
        }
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

uint32_t sheet_add_vertex(const loom *on, vec3 point, const float *shares, bool tied)
{
    uint32_t v = mesh_add_vertex(&on->skin->mesh, point);
    on->skin->marks[v] = (skin_mark){NONE, ZONE_MEMBRANE, NONE, .tied = tied};
    on->weights[v] = weights_from_shares(shares, on->body->bone_count);
    return v;
}

static float scalloped(const membrane_spec *written, float across, float along)
{
    return along * (1 - written->scallop * 4 * across * (1 - across));
}

static vec3 between_digits(const membrane_spec *written, const rib *from, float across, float along, float *shares)
{
    along = scalloped(written, across, along) * written->reach;
    vec3 near = on_rib(from, along, 1 - across, shares),
         far = across > 0 ? on_rib(from + 1, along, across, shares) : near;
    return v3_mix(near, far, across);
}

/* A Coons patch: the last digit and the flank are its sides, the arm its front edge, and a straight line its back. */
static vec3 in_sail(const membrane_plan *of, float across, float along, float *shares)
{
    const rib *digit = &of->ribs.items[of->ribs.count - 1];
    along = scalloped(of->spec, across, along);
    vec3 sides = v3_mix(on_rib(digit, along * of->spec->reach, (1 - across) * along, shares),
                        on_rib(&of->flank, along, across * along, shares), across);
    /* The sail lies on the outside of the elbow, so further back it must share the bend more widely. */
    float spread = 1.2f * along * lesser(across, 1 - across);
    for (int i = -2; i <= 2; i++)
        on_rib(&of->arm, clamp(across + (float)i * lesser(spread, 0.25f), 0, 1), (1 - along) / 5, shares);
    vec3 bow =
        v3_sub(on_rib(&of->arm, across, 0, shares), v3_mix(digit->points.items[0], of->flank.points.items[0], across));
    return v3_step(sides, bow, 1 - along);
}

vec3 sheet_point(const membrane_plan *of, uint32_t panel, float across, float along, float *shares)
{
    return panel + 1 == of->ribs.count ? in_sail(of, across, along, shares)
                                       : between_digits(of->spec, &of->ribs.items[panel], across, along, shares);
}

/* A wing's skin is slack, and billows toward the back of the hand. */
static vec3 belly_at(const loom *on, const membrane_plan *of, uint32_t panel, float across, float along)
{
    if (!of->arm.points.count)
        return v3(0, 0, 0);
    float unused[MOST_BONES] = {0};
    vec3 chord = v3_sub(sheet_point(of, panel, 1, along, unused), sheet_point(of, panel, 0, along, unused)),
         way = v3_sub(sheet_point(of, panel, 0.5f, 1, unused), sheet_point(of, panel, 0.5f, 0, unused));
    vec3 back = v3_unit_or(v3_cross(way, chord), v3(0, 0, 0));
    float width = lesser(v3_length(chord), v3_length(way)), slack = along * (2.4f - 1.8f * along);
    return v3_scale(back,
                    (on->body->limbs[of->limb].side < 0 ? -BELLY : BELLY) * width * slack * 4 * across * (1 - across));
}

static uint32_t add_in_panel(const loom *on, const membrane_plan *of, uint32_t panel, float across, float along)
{
    float shares[MOST_BONES] = {0};
    vec3 point = v3_add(sheet_point(of, panel, across, along, shares), belly_at(on, of, panel, across, along));
    return sheet_add_vertex(on, point, shares, across == 0 || across == 1 || along == 0);
}

/* Both sides are wound so that the back of the hand is the front face. */
static void add_triangle(const loom *on, const membrane_plan *of, uint32_t a, uint32_t b, uint32_t c)
{
    bool flipped = on->body->limbs[of->limb].side < 0;
    mesh_add_triangle(&on->skin->mesh, a, flipped ? c : b, flipped ? b : c);
}

static float sharpest_angle(const vec3 *points, uint32_t a, uint32_t b, uint32_t c)
{
    float at_a = v3_angle(v3_sub(points[b], points[a]), v3_sub(points[c], points[a])),
          at_b = v3_angle(v3_sub(points[a], points[b]), v3_sub(points[c], points[b]));
    return lesser(lesser(at_a, at_b), PI - at_a - at_b);
}

/* Each square is cut along the diagonal that leaves the fuller triangles. */
static void sew_columns(const loom *on, const membrane_plan *of, const uint32_t *before, const uint32_t *next,
                        uint32_t row_count)
{
    const vec3 *points = on->skin->mesh.positions;
    for (uint32_t i = 0; i < row_count; i++) {
        uint32_t a = before[i], b = before[i + 1], c = next[i + 1], d = next[i];
        if (a == d) {
            add_triangle(on, of, a, b, c);
            continue;
        }
        bool from_a = lesser(sharpest_angle(points, a, b, c), sharpest_angle(points, a, c, d)) >=
                      lesser(sharpest_angle(points, a, b, d), sharpest_angle(points, b, c, d));
        add_triangle(on, of, a, b, from_a ? c : d);
        add_triangle(on, of, from_a ? a : b, c, d);
    }
}

/* Across a panel, two thirds of the way out. */
static float panel_width(const membrane_plan *of, uint32_t panel)
{
    const rib *near = &of->ribs.items[panel], *far = panel + 1 < of->ribs.count ? near + 1 : &of->flank;
    return 0.67f * v3_distance(near->points.items[near->bones.count], far->points.items[far->bones.count]);
}

static void mark_place(const loom *on, const membrane_plan *of, uint32_t v, uint32_t panel, vec2 within)
{
    float aside = within.x > 0 ? within.x * panel_width(of, panel) : 0;
    for (uint32_t i = 0; i < panel; i++)
        aside += panel_width(of, i);
    on->skin->marks[v].in_membrane = (vec2){1 + (float)panel + within.x, within.y};
    on->skin->marks[v].from_wrist = (vec2){aside, within.y * rib_length(of->ribs.items)};
}

/* The ribs part only at the knuckles, so a row close to the wrist would be all slivers. */
static float row_place(uint32_t index, uint32_t row_count)
{
    return index ? mix(0.18f, 1, (float)index / (float)row_count) : 0;
}

static void add_membrane(const loom *on, const membrane_plan *of, uint32_t row_count)
{
    uint32_t before[MOST_STEPS + 1], next[MOST_STEPS + 1];
    for (uint32_t i = 0; i <= row_count; i++) {
        before[i] = next[i] = add_in_panel(on, of, 0, 0, row_place(i, row_count));
        mark_place(on, of, next[i], 0, (vec2){0, row_place(i, row_count)});
    }
    for (uint32_t panel = 0; panel < of->ribs.count; panel++) {
        const rib *from = &of->ribs.items[panel];
        bool sail = panel + 1 == of->ribs.count;
        uint32_t columns = !sail ? columns_of(from, row_count) : of->arm.points.count ? row_count + SAIL_COLUMNS : 0;
        for (uint32_t column = 1; column <= columns; column++) {
            for (uint32_t i = !sail; i <= row_count; i++) {
                float across = (float)column / (float)columns, along = row_place(i, row_count);
                next[i] = add_in_panel(on, of, panel, across, along);
                mark_place(on, of, next[i], panel, (vec2){across, along});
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
    for (uint32_t m = 0; m < of->membranes.count; m++) {
        const membrane_plan *each = &of->membranes.items[m];
        if (each->spec->feathers)
            feathers_add(&on, each);
        else
            add_membrane(&on, each, rows_of(of, each, budget));
    }
    *bound = on.weights;
}
