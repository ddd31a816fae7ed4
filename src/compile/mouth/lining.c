#include "compile/mouth/lining.h"

#include "compile/mouth/mouth.h"

enum { RINGS = 5, TONGUE_SIDES = 6, MOST_TONGUE_RINGS = 16 };
static const float NARROWEST_CREST = 0.17f; /* of a step across and a step back: about 12 degrees at a triangle's tip */
static const float WIDEST_TONGUE =
    0.8f; /* to each side, in the mouth's unit: a wider one is too thin for its six sides */

typedef struct ring_shape {
    float reach[2];            /* along the outline: left, right */
    float inset[2], height[2]; /* upper, lower */
    zone zone;
} ring_shape;

float lining_depth(const lining *of, vec3 coordinates)
{
    return -field_probe_point(of->head, mouth_point(of->plan, coordinates)).distance;
}

float lining_jaw_share(const mouth_plan *of, vec3 coordinates, float up)
{
    float cheek = 0.3f * (of->hinge_depth - of->opening_depth) + 0.3f * mouth_unit(of);
    float joined = smoothstep(0.3f * of->opening_depth, of->opening_depth, coordinates.z);
    return mix(up < 0 ? 1.0f : 0.0f, smoothstep(cheek, -cheek, coordinates.y), square(joined));
}

/* Draws a point toward the middle of the mouth until there is flesh between it and the outside. */
static vec3 kept_inside(const lining *of, vec3 point)
{
    vec3 middle = v3(0, 0, clamp(point.z, 0.35f * of->plan->hinge_depth, 0.8f * of->plan->hinge_depth));
    for (int tries = 0; tries < 16 && lining_depth(of, point) < 0.55f * lip_thickness(of->plan); tries++)
        point = v3_mix(point, middle, 0.07f);
    return point;
}

static uint32_t add_vertex(lining *to, vec3 coordinates, zone in, float jaw)
{
    uint32_t v = mesh_add_vertex(&to->cavity.mesh, mouth_point(to->plan, coordinates));
    to->cavity.marks[v] = (skin_mark){NONE, in, to->plan->head, jaw};
    return v;
}

static ring add_ring(lining *to, const ring_shape *form, uint32_t steps)
{
    ring made = {steps};
    for (uint32_t q = 0; q < QUARTERS; q++) {
        uint32_t lower = q / QUARTER_LOWER;
        for (uint32_t i = 0; i <= steps; i++) {
            bool corner = i == steps;
            if ((i == 0 && q & QUARTER_RIGHT) || (corner && lower)) {
                made.vertices[q][i] = made.vertices[corner ? q ^ QUARTER_LOWER : q ^ QUARTER_RIGHT][i];
                continue;
            }
            float along = quarter_side(q) * form->reach[q & QUARTER_RIGHT] * (float)i / (float)steps;
            float inset = corner ? (form->inset[0] + form->inset[1]) / 2 : form->inset[lower];
            vec3 point =
                kept_inside(to, mouth_inset(to->plan, along, inset, corner ? 0 : quarter_up(q) * form->height[lower]));
            float jaw = corner                         ? 0.5f
                        : form->zone == ZONE_INNER_LIP ? lining_jaw_share(to->plan, point, quarter_up(q))
                                                       : (float)lower;
            made.vertices[q][i] = add_vertex(to, point, form->zone, jaw);
        }
    }
    return made;
}

void lining_stitch(mesh *to, uint32_t quarter, const uint32_t *outer, uint32_t outer_steps, const uint32_t *inner,
                   uint32_t inner_steps)
{
    bool flipped = quarter_side(quarter) * quarter_up(quarter) < 0;
    for (uint32_t i = 0, j = 0; i < outer_steps || j < inner_steps;) {
        bool outer_next =
            j == inner_steps || (i < outer_steps && (2 * i + 1) * inner_steps <= (2 * j + 1) * outer_steps);
        uint32_t a = outer[i], b = inner[j], c = outer_next ? outer[++i] : inner[++j];
        mesh_add_triangle(to, a, flipped ? c : b, flipped ? b : c);
    }
}

static void add_cavity(lining *to, uint32_t steps)
{
    const mouth_plan *of = to->plan;
    float lip = lip_thickness(of), gum = to->gum_height, unit = mouth_unit(of);
    float left = mouth_reach(of, 1, of->opening_depth), right = mouth_reach(of, -1, of->opening_depth);
    tooth_line upper = to->upper, lower = to->lower;
    /* A gum with no teeth is thin, and round a wide mouth with few steps its crest would be a row of slivers. */
    float crest = NARROWEST_CREST * (of->half_width + of->hinge_depth) / (float)steps;
    float behind_upper = upper.inset + greater(upper.half_thickness, crest - 0.6f * upper.half_thickness - 0.3f * lip),
          behind_lower = lower.inset + greater(lower.half_thickness, crest - 0.6f * lower.half_thickness - 0.3f * lip);
    const ring_shape forms[RINGS] = {
        {{left, right}, {lip, lip}, {0.35f * lip, 0.35f * lip}, ZONE_INNER_LIP},
        {{mix(left, 1, 0.7f), mix(right, 1, 0.7f)}, {1.1f * lip, 1.2f * lip}, {gum + lip, gum + 1.3f * lip}, ZONE_GUM},
        {{1, 1},
         {upper.inset - 0.6f * upper.half_thickness, lower.inset - 0.6f * lower.half_thickness},
         {gum, gum},
         ZONE_GUM},
        {{1, 1},
         {behind_upper + 0.3f * lip, behind_lower + 0.3f * lip},
         {gum + 0.15f * lip, gum + 0.15f * lip},
         ZONE_GUM},
        {{1, 1},
         {mix(behind_upper, unit, 0.42f), mix(behind_lower, unit, 0.42f)},
         {gum + 0.24f * unit, gum + 0.15f * unit},
         ZONE_THROAT}};
    ring outer = to->first = add_ring(to, &forms[0], steps);
    for (uint32_t r = 1; r < RINGS; r++) {
        ring inner = add_ring(to, &forms[r], r + 1 < RINGS ? steps : 2);
        for (uint32_t q = 0; q < QUARTERS; q++)
            lining_stitch(&to->cavity.mesh, q, outer.vertices[q], outer.steps, inner.vertices[q], inner.steps);
        outer = inner;
    }
    uint32_t throat = add_vertex(to, kept_inside(to, v3(0, 0, of->hinge_depth + 0.35f * unit)), ZONE_THROAT, 0.5f);
    for (uint32_t q = 0; q < QUARTERS; q++)
        lining_stitch(&to->cavity.mesh, q, outer.vertices[q], outer.steps, &throat, 0);
}

/* A flat loaf that rises out of the floor at the back, and lies behind the lower teeth. */
static void add_tongue(lining *to)
{
    const mouth_plan *of = to->plan;
    mesh *m = &to->cavity.mesh;
    float unit = mouth_unit(of), size = of->spec->tongue,
          inset = to->lower.inset + to->lower.half_thickness + 0.3f * lip_thickness(of);
    float back = 1.02f * of->hinge_depth, tip = mix(back, lesser(inset, 0.7f * back), lesser(0.55f + 0.4f * size, 1));
    float thickness = 0.085f * unit * sqrtf(size), level = -to->gum_height - 0.2f * thickness;
    uint32_t root = add_vertex(to, kept_inside(to, v3(0, level - 0.2f * unit, back + 0.1f * unit)), ZONE_TONGUE, 1),
             first = m->vertex_count;
    /* A long tongue has more rings, or its triangles would be slivers. */
    uint32_t rings = (uint32_t)clamp(ceilf((back - tip) / (3.6f * thickness)), 4, MOST_TONGUE_RINGS);
    for (uint32_t r = 0; r < rings; r++) {
        float place_along = (float)r / ((float)rings - 0.5f);
        float width =
            mix(0.7f, 1, smoothstep(0, 0.3f, place_along)) * mix(1, 0.55f, smoothstep(0.45f, 0.95f, place_along));
        float depth = mix(back, tip, place_along),
              room = lesser(mouth_inset(of, mouth_reach(of, 1, depth), inset, 0).x, WIDEST_TONGUE * unit);
        for (uint32_t i = 0; i < TONGUE_SIDES; i++) {
            float angle = 2 * PI * (float)i / TONGUE_SIDES, groove = i == 0 ? 0.45f : 1;
            float height =
                level - (r ? 0 : 0.12f * unit) + thickness * greater(width, 0.7f) * groove * cosine(angle) * 1.6f;
            add_vertex(to, kept_inside(to, v3(0.92f * lesser(size, 1.1f) * width * room * sine(angle), height, depth)),
                       ZONE_TONGUE, 1);
        }
    }
    uint32_t point = add_vertex(to, v3(0, level, tip), ZONE_TONGUE, 1), last = first + (rings - 1) * TONGUE_SIDES;
    for (uint32_t i = 0; i < TONGUE_SIDES; i++) {
        uint32_t next = (i + 1) % TONGUE_SIDES;
        mesh_add_triangle(m, root, first + i, first + next);
        mesh_add_triangle(m, point, last + next, last + i);
        for (uint32_t at = first; at < last; at += TONGUE_SIDES) {
            mesh_add_triangle(m, at + i, at + TONGUE_SIDES + next, at + next);
            mesh_add_triangle(m, at + i, at + TONGUE_SIDES + i, at + TONGUE_SIDES + next);
        }
    }
}

linings mouth_furnish(context *ctx, const spec *creature, const plan *of, uint32_t budget, piece_list *pieces)
{
    enum { MOST_VERTICES = RINGS * QUARTERS * MOST_STEPS_A_QUARTER + MOST_TONGUE_RINGS * TONGUE_SIDES + 3 };
    linings made = {NEW(ctx, lining, of->mouths.count)};
    for (uint32_t i = 0; i < of->mouths.count; i++) {
        lining *each = &made.each[i];
        const mouth_plan *mouth = each->plan = &of->mouths.items[i];
        each->head = field_compile(ctx, &of->shapes, mouth->part, 0);
        each->cavity = (skin){{NEW(ctx, vec3, MOST_VERTICES), NEW(ctx, uint32_t, 6 * (size_t)MOST_VERTICES)},
                              NEW(ctx, skin_mark, MOST_VERTICES)};
        teeth_add(ctx, creature, &of->body, each, pieces);
        float share_of_body = (mouth->half_width + mouth->hinge_depth) / of->body.size;
        add_cavity(each, (uint32_t)clamp(0.16f * sqrtf((float)budget * share_of_body), 4, MOST_STEPS_A_QUARTER));
        each->cavity.closed_vertices = each->cavity.mesh.vertex_count;
        each->cavity.closed_triangles = each->cavity.mesh.triangle_count;
        if (mouth->spec->tongue > 0)
            add_tongue(each);
        made.triangles += each->cavity.mesh.triangle_count + QUARTERS * each->first.steps;
    }
    return made;
}
