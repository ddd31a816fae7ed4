#include "compile/mouth/lining.h"

#include "compile/mouth/mouth.h"

enum { RINGS = 6, TONGUE_SIDES = 6, MOST_TONGUE_RINGS = 16 };
static const float NARROWEST_CREST = 0.17f; /* of a step across and a step back: about 12 degrees at a triangle's tip */
static const float WIDEST_TONGUE =
    0.8f; /* to each side, in the mouth's unit: a wider one is too thin for its six sides */

enum { LEAST_FOR_DETAIL = 2000 };                                /* a budget under this has no gullet and no scallops */
static const float SCALLOP_SHARE = 0.025f;                       /* of the budget, for all mouths together */
static const float SOCKET_SHADE = 0.35f, PAPILLA_SHADE = -0.35f; /* added to a gum's: at a tooth, and between two */

typedef struct ring_shape {
    float reach[2];            /* along the outline: left, right */
    float inset[2], height[2]; /* upper, lower */
    zone zone;
    float shade;
    bool scalloped;
} ring_shape;

float lining_depth(const lining *of, vec3 coordinates)
{
    return -field_probe_point(of->head, mouth_point(of->plan, coordinates)).distance;
}

float lining_jaw_share(const mouth_plan *of, vec3 coordinates, float up)
{
    float cheek = 0.3f * (of->hinge_depth - of->opening_depth) + 0.3f * mouth_unit(of);
    float joined = smoothstep(mouth_style_of(of->spec)->stiff * of->opening_depth, of->opening_depth, coordinates.z);
    return mix(up < 0 ? 1.0f : 0.0f, smoothstep(cheek, -cheek, coordinates.y), square(joined));
}

static bool is_covered(const lining *of, vec3 point)
{
    return lining_depth(of, point) >= 0.55f * lip_thickness(of->plan);
}

/* Draws a point toward the middle of the mouth until there is flesh between it and the outside. */
static vec3 kept_inside(const lining *of, vec3 point)
{
    vec3 middle = v3(0, 0, clamp(point.z, 0.35f * of->plan->hinge_depth, 0.8f * of->plan->hinge_depth));
    for (int tries = 0; tries < 16 && !is_covered(of, point); tries++)
        point = v3_mix(point, middle, 0.07f);
    return point;
}

/* In a flat snout the fold behind the lip is made shallower. Drawn inward, it would pass behind the teeth, which would
 * then be rooted in the lip, and a snarl would bare them. */
static vec3 flattened(const lining *of, vec3 point)
{
    for (int tries = 0; tries < 8 && fabsf(point.y) > of->lower.height && !is_covered(of, point); tries++)
        point.y *= 0.85f;
    return point;
}

static uint32_t add_vertex(lining *to, vec3 coordinates, zone in, float jaw, float shade)
{
    uint32_t v = mesh_add_vertex(&to->cavity.mesh, mouth_point(to->plan, coordinates));
    to->cavity.marks[v] = (skin_mark){NONE, in, to->plan->head, jaw, .shade = shade};
    return v;
}

/* The vertex that an earlier quarter has made at this end of quarter `q`, or NONE. */
static uint32_t shared_end(const ring *of, uint32_t q, uint32_t i, uint32_t steps)
{
    if (i == 0 && q & QUARTER_RIGHT)
        return of->quarters[q ^ QUARTER_RIGHT].vertices[0];
    const arc *upper = &of->quarters[q & QUARTER_RIGHT];
    return i == steps && q & QUARTER_LOWER ? upper->vertices[upper->steps] : NONE;
}

/* The line's own stops, and even ones from its last tooth to the corner. Gives the steps. */
static uint32_t space_stops(const tooth_line *line, uint32_t even_steps, float *shares)
{
    uint32_t count = line ? line->stop_count : 1;
    for (uint32_t i = 0; line && i < count; i++)
        shares[i] = line->stops[i];
    float from = shares[count - 1];
    uint32_t more = greater_count((uint32_t)roundf((1 - from) * (float)even_steps), 1);
    for (uint32_t i = 1; i <= more; i++)
        shares[count - 1 + i] = mix(from, 1, (float)i / (float)more);
    return count - 1 + more;
}

/* `line` is the row of teeth that the ring is scalloped round, or NULL. */
static uint32_t add_ring_vertex(lining *to, const ring_shape *form, const tooth_line *line, uint32_t q, const arc *on,
                                uint32_t i)
{
    uint32_t lower = q / QUARTER_LOWER;
    bool corner = i == on->steps;
    float along = quarter_side(q) * form->reach[q & QUARTER_RIGHT] * on->shares[i], shade = form->shade;
    float inset = corner ? (form->inset[0] + form->inset[1]) / 2 : form->inset[lower],
          height = corner ? 0 : form->height[lower];
    if (line && i < line->stop_count) {
        inset -= (line->at_tooth[i] ? 0.35f : -0.15f) * line->half_thickness;
        height += line->at_tooth[i] ? scallop_depth(to->plan) : 0;
        shade += line->at_tooth[i] ? SOCKET_SHADE : PAPILLA_SHADE;
    }
    vec3 point = mouth_inset(to->plan, along, inset, quarter_up(q) * height);
    point = kept_inside(to, form->zone == ZONE_GUM ? flattened(to, point) : point);
    float jaw = corner                         ? 0.5f
                : form->zone == ZONE_INNER_LIP ? lining_jaw_share(to->plan, point, quarter_up(q))
                                               : (float)lower;
    return add_vertex(to, point, form->zone, jaw, shade);
}

static ring add_ring(context *ctx, lining *to, const ring_shape *form, uint32_t even_steps)
{
    ring made = {0};
    for (uint32_t q = 0; q < QUARTERS; q++) {
        uint32_t lower = q / QUARTER_LOWER, *vertices = NEW(ctx, uint32_t, MOST_STOPS + even_steps + 1);
        const tooth_line *line = lower ? &to->lower : &to->upper;
        line = form->scalloped && line->stop_count ? line : NULL;
        float *shares = NEW(ctx, float, MOST_STOPS + even_steps + 1);
        uint32_t steps = space_stops(line, even_steps, shares);
        made.quarters[q] = (arc){steps, vertices, shares};
        for (uint32_t i = 0; i <= steps; i++) {
            vertices[i] = shared_end(&made, q, i, steps);
            if (vertices[i] == NONE)
                vertices[i] = add_ring_vertex(to, form, line, q, &made.quarters[q], i);
        }
    }
    return made;
}

/* The arch at the back of the mouth, which stands across it and opens into the gullet. */
static ring add_arch(context *ctx, lining *to, const ring *palate)
{
    enum { STEPS = 2 };
    const mouth_plan *of = to->plan;
    float unit = mouth_unit(of);
    ring made = {0};
    for (uint32_t q = 0; q < QUARTERS; q++) {
        uint32_t *vertices = NEW(ctx, uint32_t, STEPS + 1);
        const arc *outer = &palate->quarters[q];
        vec3 corner = mouth_coordinates(of, to->cavity.mesh.positions[outer->vertices[outer->steps]]);
        made.quarters[q] = (arc){STEPS, vertices};
        for (uint32_t i = 0; i <= STEPS; i++) {
            float angle = PI / 2 * (float)i / STEPS;
            vec3 point = v3(0.75f * corner.x * sine(angle), unit * (0.3f * quarter_up(q) * cosine(angle) - 0.08f),
                            of->hinge_depth + unit * mix(-0.05f, 0.25f, sine(angle)));
            vertices[i] = shared_end(&made, q, i, STEPS);
            if (vertices[i] == NONE)
                vertices[i] = add_vertex(to, kept_inside(to, point), ZONE_THROAT,
                                         0.5f - 0.5f * quarter_up(q) * cosine(angle), 0.7f);
        }
    }
    return made;
}

/* The middle of the step that starts at vertex `i`. */
static float step_middle(arc of, uint32_t i)
{
    return of.shares ? (of.shares[i] + of.shares[i + 1]) / 2 : ((float)i + 0.5f) / (float)of.steps;
}

void lining_stitch(mesh *to, uint32_t quarter, arc outer, arc inner)
{
    bool flipped = quarter_side(quarter) * quarter_up(quarter) < 0;
    for (uint32_t i = 0, j = 0; i < outer.steps || j < inner.steps;) {
        bool outer_next =
            j == inner.steps || (i < outer.steps && step_middle(outer, i) <= step_middle(inner, j) + 1e-5f);
        uint32_t a = outer.vertices[i], b = inner.vertices[j],
                 c = outer_next ? outer.vertices[++i] : inner.vertices[++j];
        mesh_add_triangle(to, a, flipped ? c : b, flipped ? b : c);
    }
}

static void join_rings(lining *to, const ring *outer, const ring *inner)
{
    for (uint32_t q = 0; q < QUARTERS; q++)
        lining_stitch(&to->cavity.mesh, q, outer->quarters[q], inner->quarters[q]);
}

static void add_cavity(context *ctx, lining *to, uint32_t steps, bool gullet)
{
    const mouth_plan *of = to->plan;
    float lip = lip_thickness(of), gum = to->lower.height, unit = mouth_unit(of);
    float left = mouth_reach(of, 1, of->opening_depth), right = mouth_reach(of, -1, of->opening_depth);
    tooth_line upper = to->upper, lower = to->lower;
    /* A gum with no teeth is thin, and round a wide mouth with few steps its crest would be a row of slivers. */
    float crest = NARROWEST_CREST * (of->half_width + of->hinge_depth) / (float)steps;
    float behind_upper = upper.inset + upper.breadth +
                         greater(upper.half_thickness, crest - 0.6f * upper.half_thickness - 0.3f * lip),
          behind_lower = lower.inset + lower.breadth +
                         greater(lower.half_thickness, crest - 0.6f * lower.half_thickness - 0.3f * lip);
    float edge = mouth_style_of(of->spec)->edge * lip, shade = mouth_style_of(of->spec)->gum_shade;
    const ring_shape forms[] = {{{left, right}, {edge, lip}, {0.35f * lip, 0.35f * lip}, ZONE_INNER_LIP, shade + 0.1f},
                                {{mix(left, 1, 0.7f), mix(right, 1, 0.7f)},
                                 {1.1f * lip, 1.2f * lip},
                                 {upper.height + lip, gum + 1.3f * lip},
                                 ZONE_GUM,
                                 mix(shade, 1, 0.4f)},
                                {{1, 1},
                                 {upper.inset - 0.6f * upper.half_thickness, lower.inset - 0.6f * lower.half_thickness},
                                 {upper.height, gum},
                                 ZONE_GUM,
                                 shade,
                                 true},
                                {{1, 1},
                                 {behind_upper + 0.3f * lip, behind_lower + 0.3f * lip},
                                 {mix(upper.height, gum, 0.5f) + 0.15f * lip, gum + 0.15f * lip},
                                 ZONE_GUM,
                                 0.5f * shade},
                                {{1, 1},
                                 {mix(behind_upper, unit, 0.42f), mix(behind_lower, unit, 0.42f)},
                                 {gum + 0.24f * unit, gum + 0.2f * unit},
                                 ZONE_THROAT,
                                 0.45f}};
    ring outer = to->first = add_ring(ctx, to, &forms[0], steps);
    for (uint32_t r = 1; r < COUNT_OF(forms) + gullet; r++) {
        ring inner = r < COUNT_OF(forms) ? add_ring(ctx, to, &forms[r], r + 1 < COUNT_OF(forms) ? steps : 2)
                                         : add_arch(ctx, to, &outer);
        join_rings(to, &outer, &inner);
        outer = inner;
    }
    vec3 end = gullet ? v3(0, -0.25f * unit, of->hinge_depth + 0.7f * unit) : v3(0, 0, of->hinge_depth + 0.35f * unit);
    uint32_t throat = add_vertex(to, kept_inside(to, end), ZONE_THROAT, 0.5f, 1);
    for (uint32_t q = 0; q < QUARTERS; q++)
        lining_stitch(&to->cavity.mesh, q, outer.quarters[q], (arc){0, &throat});
}

/* For a few facets: one ring, far enough in that no triangle is a sliver, and then the throat. */
static void add_pouch(context *ctx, lining *to)
{
    const mouth_plan *of = to->plan;
    float unit = mouth_unit(of), reach = mouth_reach(of, 1, of->opening_depth);
    const ring_shape form = {
        {reach, reach}, {0.45f * unit, 0.45f * unit}, {0.14f * unit, 0.14f * unit}, ZONE_GUM, 0.3f};
    to->first = add_ring(ctx, to, &form, 2);
    to->is_pouch = true;
    uint32_t throat = add_vertex(to, kept_inside(to, v3(0, 0, of->hinge_depth)), ZONE_THROAT, 0.5f, 1);
    for (uint32_t q = 0; q < QUARTERS; q++)
        lining_stitch(&to->cavity.mesh, q, to->first.quarters[q], (arc){0, &throat});
}

/* A grooved loaf that rises out of the floor at the back, humps, and lies behind the lower teeth. */
static void add_tongue(lining *to)
{
    const mouth_plan *of = to->plan;
    static const float shades[TONGUE_SIDES] = {-0.15f, -1.1f, 0.1f, 0.6f, 0.1f, -1.1f}; /* from the groove round */
    mesh *m = &to->cavity.mesh;
    float unit = mouth_unit(of), size = of->spec->tongue,
          inset = to->lower.inset + to->lower.breadth + to->lower.half_thickness + 0.3f * lip_thickness(of);
    float back = 1.02f * of->hinge_depth, tip = mix(back, lesser(inset, 0.7f * back), lesser(0.55f + 0.4f * size, 1));
    float thickness = 0.1f * unit * sqrtf(size), level = -to->lower.height + 0.2f * thickness;
    uint32_t root =
                 add_vertex(to, kept_inside(to, v3(0, level - 0.26f * unit, back + 0.1f * unit)), ZONE_TONGUE, 1, 0.5f),
             first = m->vertex_count;
    /* A long tongue has more rings, or its triangles would be slivers. */
    uint32_t rings = (uint32_t)clamp(ceilf((back - tip) / (3.2f * thickness)), 4, MOST_TONGUE_RINGS);
    for (uint32_t r = 0; r < rings; r++) {
        float place_along = (float)r / ((float)rings - 0.5f);
        float width =
            mix(0.45f, 1, smoothstep(0, 0.5f, place_along)) * mix(1, 0.55f, smoothstep(0.55f, 0.95f, place_along));
        float hump = 0.07f * unit * sine(PI * place_along);
        float depth = mix(back, tip, place_along),
              room = lesser(mouth_inset(of, mouth_reach(of, 1, depth), inset, 0).x, WIDEST_TONGUE * unit);
        for (uint32_t i = 0; i < TONGUE_SIDES; i++) {
            float angle = 2 * PI * (float)i / TONGUE_SIDES, groove = i == 0 ? 0.45f : 1;
            float height =
                level + (r ? hump : -0.12f * unit) + thickness * greater(width, 0.7f) * groove * cosine(angle) * 1.6f;
            add_vertex(to, kept_inside(to, v3(0.85f * lesser(size, 1.1f) * width * room * sine(angle), height, depth)),
                       ZONE_TONGUE, 1, shades[i]);
        }
    }
    uint32_t point = add_vertex(to, v3(0, level, tip), ZONE_TONGUE, 1, -0.7f),
             last = first + (rings - 1) * TONGUE_SIDES;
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
    enum {
        MOST_VERTICES = QUARTERS * (RINGS * MOST_STEPS_A_QUARTER + MOST_STOPS) + MOST_TONGUE_RINGS * TONGUE_SIDES + 3
    };
    linings made = {NEW(ctx, lining, of->mouths.count)};
    for (uint32_t i = 0; i < of->mouths.count; i++) {
        lining *each = &made.each[i];
        const mouth_plan *mouth = each->plan = &of->mouths.items[i];
        each->head = field_compile(ctx, &of->shapes, mouth->part, 0);
        each->cavity = (skin){{NEW(ctx, vec3, MOST_VERTICES), NEW(ctx, uint32_t, 6 * (size_t)MOST_VERTICES)},
                              NEW(ctx, skin_mark, MOST_VERTICES)};
        bool detailed = budget >= LEAST_FOR_DETAIL * of->mouths.count;
        uint32_t spare = detailed ? (uint32_t)(SCALLOP_SHARE * (float)budget) / of->mouths.count : 0;
        teeth_add(ctx, creature, &of->body, each, spare, pieces);
        float share_of_body = (mouth->half_width + mouth->hinge_depth) / of->body.size;
        if (creature->styling.coarse)
            add_pouch(ctx, each);
        else
            add_cavity(ctx, each,
                       (uint32_t)clamp(0.16f * sqrtf((float)budget * share_of_body), 4, MOST_STEPS_A_QUARTER),
                       detailed);
        each->cavity.closed_vertices = each->cavity.mesh.vertex_count;
        each->cavity.closed_triangles = each->cavity.mesh.triangle_count;
        if (mouth->spec->tongue > 0)
            add_tongue(each);
        made.triangles += each->cavity.mesh.triangle_count + QUARTERS * each->first.quarters[0].steps;
    }
    return made;
}
