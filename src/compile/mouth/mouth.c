/* Parts the lips along the outline and sews the lining to them. */
#include "compile/mouth/mouth.h"

#include "compile/mouth/lining.h"
#include "geom/adjacency.h"

/* The face that covers the teeth: back to this share of the hinge's depth, and down by this many mouth units. */
static const float BY_LIPS_DEPTH = 0.7f, BY_LIPS_DROP = 0.5f;

static const float OVERHANG_REACH = 0.55f; /* mouth units from the plane, over which an overhang fades into the face */
static const float MOST_FLEW = 0.13f;      /* of the way to the hinge: the lips must still be apart in the bind pose */

static const float TUSK_SWELL = 0.9f, TUSK_REACH = 3; /* in its widths */

/* One side of the opening, from the middle of the lips to a corner. */
typedef struct rim_side {
    uint32_t *upper, *lower;
    uint32_t steps;
} rim_side;

typedef struct opening {
    context *ctx;
    const plan *plan;
    const mouth_plan *mouth;
    skin *skin;
    const mesh *shut; /* the mesh before any mouth opened, which `around` describes */
    adjacency around;
} opening;

static vec3 coordinates_of(const opening *at, uint32_t v)
{
    return mouth_coordinates(at->mouth, at->skin->mesh.positions[v]);
}

static _Noreturn void fail_buried(const opening *at)
{
    fail(at->ctx, at->mouth->spec->from.at, "mouth.buried",
         "too little of the mouth is on the head's own skin for lips to part; move the head or the muzzle "
         "out of the body, or raise opening_depth or budget.triangles");
}

static uint32_t find_middle(const opening *at)
{
    uint32_t middle = NONE;
    float nearest = at->mouth->half_width;
    for (uint32_t v = 0; v < at->shut->vertex_count; v++) {
        vec3 point = at->skin->marks[v].zone == ZONE_CHEEK ? coordinates_of(at, v) : v3(FAR, 0, 0);
        float distance = fabsf(point.x) + fabsf(point.y) + 0.3f * fabsf(point.z);
        if (distance < nearest) {
            nearest = distance;
            middle = v;
        }
    }
    if (middle == NONE)
        fail_buried(at);
    return middle;
}

/* The next vertex along the outline; from the middle, the one further to `side`. */
static uint32_t step_along(const opening *at, uint32_t v, uint32_t before, float side)
{
    uint32_t best = NONE;
    for (uint32_t i = at->around.starts[v]; i < at->around.starts[v + 1]; i++) {
        uint32_t next = adjacency_neighbour(&at->around, at->shut, i);
        if (next != before && at->skin->marks[next].zone == ZONE_CHEEK &&
            (best == NONE || side * coordinates_of(at, next).x > side * coordinates_of(at, best).x))
            best = next;
    }
    return best;
}

static rim_side walk_side(const opening *at, uint32_t middle, float side)
{
    uint32_t room = at->shut->vertex_count + 1;
    rim_side made = {TEMP(at->ctx, uint32_t, room), TEMP(at->ctx, uint32_t, room), 0};
    made.upper[0] = middle;
    for (uint32_t v = middle, before = NONE;;) {
        uint32_t next = step_along(at, v, before, side);
        if (next == NONE || next == middle || side * coordinates_of(at, next).x <= -0.2f * at->mouth->half_width)
            break;
        bool past = coordinates_of(at, v).z + coordinates_of(at, next).z > 2 * at->mouth->opening_depth;
        if (past && made.steps >= 2)
            break;
        before = v;
        made.upper[++made.steps] = v = next;
    }
    if (made.steps < 2)
        fail_buried(at);
    return made;
}

static void mark_lip(const opening *at, uint32_t v, float jaw)
{
    skin_mark *mark = &at->skin->marks[v];
    mark->zone = ZONE_LIP;
    mark->head = at->mouth->head;
    mark->jaw = jaw;
}

/* Gives a vertex's triangles under the outline a vertex of their own. They lie anticlockwise from its right to its
 * left. */
static uint32_t part_vertex(const opening *at, uint32_t v, uint32_t to_right, uint32_t to_left)
{
    skin *of = at->skin;
    uint32_t lower = mesh_add_vertex(&of->mesh, of->mesh.positions[v]);
    for (uint32_t next = to_right; next != to_left;) {
        uint32_t corner = adjacency_edge(&at->around, at->shut, v, next);
        of->mesh.corners[corner] = lower;
        next = at->shut->corners[corner_before(corner)];
    }
    vec3 point = coordinates_of(at, v);
    of->marks[lower] = of->marks[v];
    /* Lips that shared the jaw equally would never part, and would be one edge of four triangles. */
    mark_lip(at, v, lesser(lining_jaw_share(at->mouth, v3(point.x, 0, point.z), 1), 0.49f));
    mark_lip(at, lower, 1 - of->marks[v].jaw);
    return lower;
}

static void part_lips(const opening *at, rim_side *left, rim_side *right)
{
    for (uint32_t i = 0; i <= left->steps; i++)
        for (uint32_t j = 1; j <= right->steps; j++)
            if (left->upper[i] == right->upper[j])
                fail_buried(at);
    left->lower[0] = right->lower[0] = part_vertex(at, left->upper[0], right->upper[1], left->upper[1]);
    for (uint32_t i = 1; i < left->steps; i++)
        left->lower[i] = part_vertex(at, left->upper[i], left->upper[i - 1], left->upper[i + 1]);
    for (uint32_t i = 1; i < right->steps; i++)
        right->lower[i] = part_vertex(at, right->upper[i], right->upper[i + 1], right->upper[i - 1]);
    for (rim_side *side = left; side; side = side == left ? right : NULL) {
        side->lower[side->steps] = side->upper[side->steps];
        mark_lip(at, side->upper[side->steps], 0.5f);
    }
}

/* Skin under the plane and in front of the hinge goes with the jaw, and fades into the throat behind it. */
static void mark_jaw(const opening *at)
{
    const mouth_plan *mouth = at->mouth;
    for (uint32_t v = 0; v < at->shut->vertex_count; v++) {
        skin_mark *mark = &at->skin->marks[v];
        uint32_t part_index = at->plan->shapes.all.items[mark->shape].part;
        const mouth_plan *before = mouth_of_head(at->plan, mark->head);
        vec3 point = coordinates_of(at, v);
        if (mark->zone == ZONE_LIP || (before && before->part == part_index))
            continue;
        if (part_index != mouth->part && before &&
            v3_length(point) > v3_distance(at->skin->mesh.positions[v], before->frame.origin))
            continue;
        mark->head = mouth->head;
        mark->by_lips = point.z < BY_LIPS_DEPTH * mouth->hinge_depth && point.y > -BY_LIPS_DROP * mouth_unit(mouth);
        /* Well under the plane the jaw ends sooner, since what lies there is the neck. */
        float back = point.z / mouth->hinge_depth, under = greater(-point.y / mouth_unit(mouth) - 1.2f, 0);
        mark->jaw = lining_jaw_share(mouth, point, point.y) *
                    smoothstep(1.3f, 0.75f, back + 0.6f * under * smoothstep(0.3f, 0.75f, back));
    }
}

static bool is_on_face(const opening *at, const skin_mark *mark)
{
    return mark->head == at->mouth->head && mark->bone != NONE &&
           at->plan->shapes.all.items[mark->shape].part == at->mouth->part;
}

static bool is_lower(const skin_mark *mark, vec3 coordinates)
{
    return mark->zone == ZONE_LIP ? mark->jaw > 0.5f : coordinates.y < 0;
}

/* Out of the mouth, along its plane. */
static vec3 outward_at(const mouth_plan *of, vec3 coordinates)
{
    return v3_unit_or(v3(coordinates.x, 0, lesser(coordinates.z - mouth_unit(of), 0)), v3(0, 0, -1));
}

/* The lip bulges over a tusk's root, which gives it a socket. */
static void swell_round_tusk(const opening *at, const piece *tusk)
{
    vec3 root = mouth_coordinates(at->mouth, v3_step(tusk->base, tusk->axis, -0.6f * tusk->width));
    for (uint32_t v = 0; v < at->skin->mesh.vertex_count; v++) {
        const skin_mark *mark = &at->skin->marks[v];
        vec3 point = coordinates_of(at, v);
        float near = smoothstep(TUSK_REACH * tusk->width, 0.8f * tusk->width, v3_distance(point, root));
        /* Where the lips join, both sides of the outline are one skin, and it may not shear. */
        near *= smoothstep(1, 0.7f, point.z / at->mouth->opening_depth);
        if (near > 0 && is_on_face(at, mark) && is_lower(mark, point) == (tusk->lip < 0))
            at->skin->mesh.positions[v] =
                mouth_point(at->mouth, v3_step(point, outward_at(at->mouth, root), TUSK_SWELL * tusk->width * near));
    }
}

/* Hangs the upper lip down outside the lower: at the sides for flews, and at the tip for a hook. No field could hold
 * that shape, in which one lip passes the other. */
static void overhang(const opening *at)
{
    const mouth_plan *mouth = at->mouth;
    const mouth_style *style = mouth_style_of(mouth->spec);
    float unit = mouth_unit(mouth), tip_width = mouth_outline(mouth, mouth_reach(mouth, 1, 0.4f * unit)).x;
    for (uint32_t v = 0; style->tuck > 0 && v < at->skin->mesh.vertex_count; v++) {
        const skin_mark *mark = &at->skin->marks[v];
        if (!is_on_face(at, mark))
            continue;
        vec3 point = coordinates_of(at, v);
        float back = point.z / mouth->opening_depth;
        float near = smoothstep(OVERHANG_REACH * unit, 0, fabsf(point.y)) * smoothstep(0.95f, 0.55f, back);
        if (near <= 0)
            continue;
        vec3 out = outward_at(mouth, point);
        if (is_lower(mark, point)) {
            point = v3_step(point, out, -style->tuck * unit * near);
        } else {
            float tip =
                greater(1 - fabsf(point.x) / greater(tip_width, 0.1f * unit), 0) * smoothstep(0.5f * unit, 0, point.z);
            float drop = near * (lesser(style->flew * unit * smoothstep(0, 0.3f, back),
                                        MOST_FLEW * (mouth->hinge_depth - point.z)) +
                                 lesser(style->hook * unit, MOST_FLEW * 1.5f * mouth->hinge_depth) * tip);
            point = v3_step(v3_step(point, AXIS_Y, -drop), out, 0.3f * drop);
        }
        at->skin->mesh.positions[v] = mouth_point(mouth, point);
    }
}

/* Appends a stretch of the lining's vertices and triangles; gives what is added to its indices. */
static uint32_t append(skin *to, const skin *from, bool tongue)
{
    uint32_t first = tongue ? from->closed_vertices : 0, shift = to->mesh.vertex_count - first;
    for (uint32_t v = first; v < (tongue ? from->mesh.vertex_count : from->closed_vertices); v++)
        to->marks[mesh_add_vertex(&to->mesh, from->mesh.positions[v])] = from->marks[v];
    for (uint32_t t = tongue ? from->closed_triangles : 0;
         t < (tongue ? from->mesh.triangle_count : from->closed_triangles); t++) {
        const uint32_t *corners = mesh_triangle(&from->mesh, t);
        mesh_add_triangle(&to->mesh, corners[0] + shift, corners[1] + shift, corners[2] + shift);
    }
    return shift;
}

static void open_one(const opening *at, const lining *inside)
{
    uint32_t middle = find_middle(at);
    rim_side sides[2] = {walk_side(at, middle, 1), walk_side(at, middle, -1)};
    part_lips(at, &sides[0], &sides[1]);
    mark_jaw(at);
    /* On a coarse blob the chin's facets reach the belly, which the jaw would press through the floor. */
    for (uint32_t v = 0; inside->is_pouch && at->plan->body.soft && v < at->shut->vertex_count; v++)
        if (at->skin->marks[v].zone == ZONE_SKIN)
            at->skin->marks[v].jaw *= smoothstep(0, at->mouth->frame.origin.y / 2, at->shut->positions[v].y);
    overhang(at);
    for (const piece *tusk = inside->tusks.items; tusk < LIST_END(inside->tusks); tusk++)
        swell_round_tusk(at, tusk);
    uint32_t shift = append(at->skin, &inside->cavity, false);
    for (uint32_t q = 0; q < QUARTERS; q++) {
        const rim_side *side = &sides[q & QUARTER_RIGHT];
        uint32_t inner[MOST_STEPS_A_QUARTER + 1];
        const arc *first = &inside->first.quarters[q];
        for (uint32_t i = 0; i <= first->steps; i++)
            inner[i] = first->vertices[i] + shift;
        lining_stitch(&at->skin->mesh, q, (arc){side->steps, q & QUARTER_LOWER ? side->lower : side->upper},
                      (arc){first->steps, inner});
    }
}

skin mouth_open(context *ctx, const plan *of, const linings *insides, const skin *shut)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t outline = 0;
    for (uint32_t v = 0; v < shut->mesh.vertex_count; v++)
        outline += shut->marks[v].zone == ZONE_CHEEK;
    size_t vertices = shut->mesh.vertex_count, triangles = shut->mesh.triangle_count,
           more = (size_t)insides->triangles + 2 * (size_t)outline;
    skin made = *shut;
    made.mesh.positions = WIDEN(ctx, vec3, shut->mesh.positions, vertices, vertices + more);
    made.mesh.corners = WIDEN(ctx, uint32_t, shut->mesh.corners, 3 * triangles, 3 * (triangles + more));
    made.marks = WIDEN(ctx, skin_mark, shut->marks, vertices, vertices + more);
    adjacency around = adjacency_build(ctx, &shut->mesh);
    for (uint32_t i = 0; i < of->mouths.count; i++)
        open_one(&(opening){ctx, of, &of->mouths.items[i], &made, &shut->mesh, around}, &insides->each[i]);
    made.closed_vertices = made.mesh.vertex_count;
    made.closed_triangles = made.mesh.triangle_count;
    for (uint32_t i = 0; i < of->mouths.count; i++)
        append(&made, &insides->each[i].cavity, true);
    scratch_rewind(ctx, mark);
    return made;
}
