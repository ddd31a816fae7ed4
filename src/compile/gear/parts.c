/* Lathes and bevelled plates. Both are grids of points, cut into smooth patches at their creases. */
#include "compile/gear/parts.h"

#include "base/random.h"

static const float CREASE = 48 * DEGREE;       /* a sharper corner of an outline is not smoothed */
static const float TILE = 0.32f;               /* metres that a texture covers */
static const float WRAP_TILE = 0.11f;          /* the same, for the few turns of a strap */
static const float EDGE_SHADE = 0.6f;          /* of a ground edge, which is brighter than the forged face */
static const float FACE_SHADE = -0.3f;         /* of that face */
static const float LEAST_FINE_DETAIL = 0.5f;   /* under this, rivets and the like are left out */
static const float FEWEST_SIDES_SHARE = 0.45f; /* of a lathe's sides, at a detail of 0 */
static const float LONGEST_MITRE = 2.2f;       /* bevels, at a sharp corner */
static const float NO_AREA = 1e-10f;           /* square metres */

typedef struct gear_vertex {
    vec3 position, normal;
    vec2 uv;
    float shade;
} gear_vertex;

typedef struct part_mesh {
    context *ctx;
    LIST(gear_vertex) vertices;
    LIST(uint32_t) corners;
} part_mesh;

/* Closed round its columns, of which the last repeats the first. */
typedef struct grid {
    gear_vertex *points;
    uint32_t row_count, column_count;
    bool *hard_rows, *hard_columns;
} grid;

static grid grid_make(context *ctx, uint32_t row_count, uint32_t sides)
{
    return (grid){TEMP(ctx, gear_vertex, (size_t)row_count * (sides + 1)), row_count, sides + 1,
                  TEMP(ctx, bool, row_count), TEMP(ctx, bool, sides + 1)};
}

static gear_vertex *grid_at(const grid *of, uint32_t r, uint32_t c)
{
    return &of->points[(size_t)r * of->column_count + c];
}

static void add_triangle(part_mesh *to, uint32_t a, uint32_t b, uint32_t c)
{
    const gear_vertex *all = to->vertices.items;
    if (v3_length(triangle_normal(all[a].position, all[b].position, all[c].position)) < NO_AREA)
        return;
    *PUSH(to->ctx, to->corners) = a;
    *PUSH(to->ctx, to->corners) = b;
    *PUSH(to->ctx, to->corners) = c;
}

static vec3 way_between(const gear_vertex *from, const gear_vertex *to)
{
    return v3_unit_or(v3_sub(to->position, from->position), v3(0, 0, 0));
}

typedef struct patch_span {
    uint32_t first_row, last_row, first_column, last_column;
} patch_span;

static vec3 normal_in_patch(const grid *of, patch_span in, uint32_t r, uint32_t c)
{
    uint32_t last = of->column_count - 1, below = r - (r > in.first_row), above = r + (r < in.last_row);
    bool wraps = !of->hard_columns[0];
    uint32_t left = c > in.first_column ? c - 1 : !c && wraps ? last - 1 : c;
    uint32_t right = c < in.last_column ? c + 1 : c == last && wraps ? 1 : c;
    const gear_vertex *here = grid_at(of, r, c);
    vec3 up = v3_add(way_between(grid_at(of, below, c), here), way_between(here, grid_at(of, above, c)));
    vec3 round = v3_add(way_between(grid_at(of, r, left), here), way_between(here, grid_at(of, r, right)));
    /* At a point, the ring beside it says which way is round. */
    if (v3_length(round) == 0)
        round = v3_add(way_between(grid_at(of, below, left), grid_at(of, below, right)),
                       way_between(grid_at(of, above, left), grid_at(of, above, right)));
    return v3_unit(v3_cross(round, up));
}

static void add_patch(part_mesh *to, const grid *of, patch_span in)
{
    uint32_t width = in.last_column - in.first_column + 1;
    for (uint32_t r = in.first_row; r <= in.last_row; r++) {
        for (uint32_t c = in.first_column; c <= in.last_column; c++) {
            uint32_t v = to->vertices.count;
            gear_vertex made = *grid_at(of, r, c);
            made.normal = normal_in_patch(of, in, r, c);
            *PUSH(to->ctx, to->vertices) = made;
            if (r == in.first_row || c == in.first_column)
                continue;
            add_triangle(to, v - width - 1, v - width, v);
            add_triangle(to, v - width - 1, v, v - 1);
        }
    }
}

static void add_grid(part_mesh *to, const grid *of)
{
    for (uint32_t r = 1, first_row = 0; r < of->row_count; r++) {
        if (!of->hard_rows[r] && r + 1 < of->row_count)
            continue;
        for (uint32_t c = 1, first_column = 0; c < of->column_count; c++) {
            if (!of->hard_columns[c] && c + 1 < of->column_count)
                continue;
            add_patch(to, of, (patch_span){first_row, r, first_column, c});
            first_column = c;
        }
        first_row = r;
    }
}

static vec3 row_point(const rows *of, uint32_t index)
{
    const row *each = &of->items[index % of->count];
    return v3(0, each->values[1], each->values[0]);
}

static bool is_crease(const rows *of, uint32_t i)
{
    vec3 here = row_point(of, i);
    return of->items[i % of->count].hard ||
           v3_angle(v3_sub(here, row_point(of, i + of->count - 1)), v3_sub(row_point(of, i + 1), here)) > CREASE;
}

static void add_lathe(part_mesh *to, const gear_part_spec *of, gear_finish finish, float detail)
{
    enum { HEIGHT, RADIUS, SHADE, FORWARD, ASIDE };
    uint32_t sides = of->section.count
                         ? of->section.count
                         : greater_count((uint32_t)roundf((float)of->sides * mix(FEWEST_SIDES_SHARE, 1, detail)),
                                         lesser_count(of->sides, 4));
    const grid made = grid_make(to->ctx, of->outline.count, sides);
    dice bumps = dice_for(1, of->from.name);
    for (uint32_t r = 0; r < made.row_count; r++) {
        const float *ring = of->outline.items[r].values;
        made.hard_rows[r] = is_crease(&of->outline, r);
        for (uint32_t c = 0; c <= sides; c++) {
            float round = (float)c / (float)sides, radius = ring[RADIUS];
            const float circle[] = {cosine(2 * PI * round), sine(2 * PI * round), 0};
            const float *way = of->section.count ? of->section.items[c % sides].values : circle;
            radius *= 1 + dice_between(&bumps, -of->rough, of->rough);
            vec3 at = v3(ring[ASIDE] + of->flat * radius * way[1], ring[HEIGHT], ring[FORWARD] + radius * way[0]);
            vec2 uv = finish == GEAR_FINISH_PLANKS
                          ? (vec2){at.x / TILE, at.z / TILE}
                          : (vec2){round, at.y / (finish == GEAR_FINISH_WRAP ? WRAP_TILE : TILE)};
            *grid_at(&made, r, c) =
                (gear_vertex){c < sides ? at : grid_at(&made, r, 0)->position, .uv = uv, ring[SHADE] + way[2]};
            made.hard_columns[c] = of->section.count || of->sides <= 4;
        }
    }
    add_grid(to, &made);
}

/* Twice the area, as seen from +X. */
static float turning(vec3 a, vec3 b, vec3 c)
{
    return triangle_normal(a, b, c).x;
}

static bool is_ear(const gear_vertex *ring, const uint32_t *left, uint32_t count, uint32_t i)
{
    vec3 a = ring[left[(i + count - 1) % count]].position, b = ring[left[i]].position,
         c = ring[left[(i + 1) % count]].position;
    bool empty = turning(a, b, c) > 0;
    for (uint32_t k = 2; empty && k + 1 < count; k++) {
        vec3 other = ring[left[(i + k) % count]].position;
        empty = turning(a, b, other) < 0 || turning(b, c, other) < 0 || turning(c, a, other) < 0;
    }
    return empty;
}

/* Clips ears, the shortest cut first. `ring` runs anticlockwise as seen from +X, and `side` -1 gives the back. */
static void add_face(part_mesh *to, const gear_vertex *ring, uint32_t count, float side)
{
    uint32_t first = to->vertices.count, *left = TEMP(to->ctx, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        left[i] = i;
        *PUSH(to->ctx, to->vertices) =
            (gear_vertex){v3_mul(ring[i].position, v3(side, 1, 1)), v3(side * NO_AREA, 0, 0), ring[i].uv, FACE_SHADE};
    }
    for (uint32_t n = count; n >= 3; n--) {
        uint32_t best = 0;
        float shortest = FAR;
        for (uint32_t i = 0; i < n; i++) {
            float cut = v3_distance(ring[left[(i + n - 1) % n]].position, ring[left[(i + 1) % n]].position);
            if (cut < shortest && is_ear(ring, left, n, i)) {
                shortest = cut;
                best = i;
            }
        }
        const uint32_t ear[] = {first + left[(best + (side > 0 ? n - 1 : 1)) % n], first + left[best],
                                first + left[(best + (side > 0 ? 1 : n - 1)) % n]};
        gear_vertex *all = to->vertices.items;
        vec3 normal = triangle_normal(all[ear[0]].position, all[ear[1]].position, all[ear[2]].position);
        for (uint32_t k = 0; k < 3; k++)
            all[ear[k]].normal = v3_add(all[ear[k]].normal, normal);
        add_triangle(to, ear[0], ear[1], ear[2]);
        for (uint32_t i = best; i + 1 < n; i++)
            left[i] = left[i + 1];
    }
}

static rows wound_anticlockwise(context *ctx, const rows *outline)
{
    rows made = {TEMP(ctx, row, outline->count), outline->count};
    float area = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        area += turning(v3(0, 0, 0), row_point(outline, i), row_point(outline, i + 1));
    for (uint32_t i = 0; i < outline->count; i++)
        made.items[i] = outline->items[area > 0 ? i : outline->count - 1 - i];
    return made;
}

/* A bevel that is wider than the plate is thick comes to an edge. */
static void add_plate(part_mesh *to, const gear_part_spec *of)
{
    enum { THICKNESS = 2, BEVEL };
    enum { BACK, BACK_RIM, FRONT_RIM, FRONT, RINGS };
    const rows outline = wound_anticlockwise(to->ctx, &of->outline);
    const grid made = grid_make(to->ctx, RINGS, outline.count);
    for (uint32_t c = 0; c <= outline.count; c++) {
        const float *own = outline.items[c % outline.count].values;
        vec3 here = row_point(&outline, c);
        vec3 before = v3_cross(AXIS_X, v3_unit(v3_sub(here, row_point(&outline, c + outline.count - 1)))),
             inward = v3_unit(v3_add(before, v3_cross(AXIS_X, v3_unit(v3_sub(row_point(&outline, c + 1), here)))));
        vec3 inner = v3_step(here, inward, own[BEVEL] / greater(v3_dot(inward, before), 1 / LONGEST_MITRE));
        float rim = greater(own[THICKNESS] - own[BEVEL], 0), shade = rim > 0 ? EDGE_SHADE / 3 : EDGE_SHADE;
        const vec3 points[RINGS] = {v3_step(inner, AXIS_X, -own[THICKNESS]), v3_step(here, AXIS_X, -rim),
                                    v3_step(here, AXIS_X, rim), v3_step(inner, AXIS_X, own[THICKNESS])};
        for (uint32_t r = 0; r < RINGS; r++) {
            *grid_at(&made, r, c) = (gear_vertex){points[r], .uv = {points[r].y / TILE, points[r].z / TILE}, shade};
            made.hard_rows[r] = true;
        }
        made.hard_columns[c] = is_crease(&outline, c);
    }
    add_grid(to, &made);
    add_face(to, grid_at(&made, FRONT, 0), outline.count, 1);
    add_face(to, grid_at(&made, FRONT, 0), outline.count, -1);
}

static void require_rows(context *ctx, const gear_part_spec *of)
{
    bool plate = of->shape == GEAR_PLATE;
    if (of->outline.count < (plate ? 3U : 2U) || (of->section.count && of->section.count < 3))
        fail(ctx, origin_place(&of->from, of->section.count ? "section" : "outline"), "gear.outline",
             "\"%s\" has too few rows; write at least two for a lathe, and three for a plate or a section",
             of->from.name);
    for (const row *each = of->outline.items; each < LIST_END(of->outline); each++)
        if (each->width < (plate ? 3U : 2U) || each->values[plate ? 2 : 1] < 0 || (plate && each->values[3] < 0))
            fail(ctx, each->at, "gear.outline", "this row of \"%s\" is short, or has a size under 0; write %s",
                 of->from.name, plate ? "[z, y, half thickness, bevel]" : "[y, radius]");
    usage_mark_keys(&of->from, plate ? "section sides flat rough" : "", USAGE_IGNORED,
                    "that is only for a lathe; remove it");
}

static void add_part(part_mesh *to, const gear_part_spec *of, gear_finish finish, float detail)
{
    part_mesh one = {to->ctx};
    if (of->shape == GEAR_PLATE)
        add_plate(&one, of);
    else
        add_lathe(&one, of, finish, detail);
    for (uint32_t n = 0; n < of->count; n++) {
        quat round = quat_about(v3_unit(of->about), 2 * PI * (float)n / (float)of->count);
        const affine by =
            affine_from(quat_mul(round, quat_from_degrees(of->turn)), v3_add(of->centre, quat_rotate(round, of->at)));
        for (uint32_t i = 0; i < one.corners.count; i++)
            *PUSH(to->ctx, to->corners) = to->vertices.count + one.corners.items[i];
        for (const gear_vertex *each = one.vertices.items; each < LIST_END(one.vertices); each++)
            *PUSH(to->ctx, to->vertices) = (gear_vertex){
                affine_point(&by, each->position), v3_unit(affine_direction(&by, each->normal)), each->uv, each->shade};
    }
}

/* Leaves out the vertices that no triangle has. */
static surface surface_of(const part_mesh *from)
{
    uint32_t most = from->vertices.count, *kept = TEMP(from->ctx, uint32_t, most);
    surface made = {{NEW(from->ctx, vec3, most), from->corners.items, 0, from->corners.count / 3},
                    .normals = NEW(from->ctx, vec3, most),
                    .uvs = NEW(from->ctx, vec2, most),
                    .colours = NEW(from->ctx, vec3, most)};
    for (uint32_t *corner = made.mesh.corners; corner < LIST_END(from->corners); corner++) {
        const gear_vertex *own = &from->vertices.items[*corner];
        if (!kept[*corner]) {
            uint32_t v = mesh_add_vertex(&made.mesh, own->position);
            float shade = clamp(GEAR_PLAIN_SHADE * (1 + own->shade), 0, 1);
            made.normals[v] = own->normal;
            made.uvs[v] = own->uv;
            made.colours[v] = v3(shade, shade, shade);
            kept[*corner] = v + 1;
        }
        *corner = kept[*corner] - 1;
    }
    return made;
}

overlays gear_parts_make(context *ctx, const gear_spec *of, float detail)
{
    overlays made = {0};
    scratch_mark mark = scratch_begin(ctx);
    part_mesh *meshes = TEMP(ctx, part_mesh, of->materials.count);
    for (const gear_part_spec *each = of->parts.items; each < LIST_END(of->parts); each++) {
        context_heed_cancel(ctx);
        const gear_material_spec *material =
            REQUIRE(ctx, of->materials, each->material, origin_place(&each->from, "material"), "material");
        part_mesh *own = &meshes[material - of->materials.items];
        own->ctx = ctx;
        require_rows(ctx, each);
        if (!each->fine || detail >= LEAST_FINE_DETAIL)
            add_part(own, each, (gear_finish)material->finish, detail);
    }
    for (uint32_t m = 0; m < of->materials.count; m++)
        if (meshes[m].corners.count)
            *PUSH(ctx, made.meshes) = (overlay){GEAR_NODE, surface_of(&meshes[m]), m};
    if (!made.meshes.count)
        fail(ctx, origin_place(&of->from, "parts"), "gear.outline",
             "\"%s\" has no triangles; give it a part with some size, and that is not fine", of->from.name);
    scratch_rewind(ctx, mark);
    return made;
}

bounds gear_bounds(const overlays *of)
{
    bounds box = NO_BOUNDS;
    for (const overlay *each = of->meshes.items; each < LIST_END(of->meshes); each++)
        for (uint32_t v = 0; v < each->surface.mesh.vertex_count; v++)
            box = bounds_with(box, each->surface.mesh.positions[v]);
    return box;
}

void gear_move(const affine *by, overlays *all)
{
    bool mirrors = v3_dot(v3_cross(v3_unit(by->x), v3_unit(by->y)), by->z) < 0;
    for (overlay *each = all->meshes.items; each < LIST_END(all->meshes); each++) {
        surface *own = &each->surface;
        for (uint32_t v = 0; v < own->mesh.vertex_count; v++) {
            own->mesh.positions[v] = affine_point(by, own->mesh.positions[v]);
            own->normals[v] = v3_unit(affine_direction(by, own->normals[v]));
            if (own->tangents) {
                own->tangents[v] = v3_unit(affine_direction(by, own->tangents[v]));
                own->mirrored[v] = own->mirrored[v] != mirrors;
            }
        }
        for (size_t i = 0; mirrors && i < 3 * (size_t)own->mesh.triangle_count; i += 3) {
            uint32_t first = own->mesh.corners[i];
            own->mesh.corners[i] = own->mesh.corners[i + 1];
            own->mesh.corners[i + 1] = first;
        }
    }
}
