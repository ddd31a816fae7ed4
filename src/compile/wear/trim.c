/* Turns a sheet into a solid thing: its face and edges, and its rim, studs and buckle. */
#include "base/text.h"
#include "compile/wear/parts.h"

static const float GAP = 0.02f;         /* radii off the skin, for what bends between two vertices */
static const float EDGE_SHADE = -0.45f; /* where it turns under */
static const float WORN_SHADE = 0.35f;  /* where metal stands proud, and is rubbed bright */
static const float UNDER_SHADE = -0.5f; /* of a lame's near edge, under the plate before it */
static const float WIDEST_STITCHED = 1; /* radii; on a wider band the stitches would be a giant's */
static const float LEAST_FOR_STUDS = 0.45f, LEAST_FOR_EDGES = 0.1f; /* of detail */

wear_mesh *wear_mesh_of(context *ctx, outfit *in, const wear_material_spec *material)
{
    for (wear_mesh *each = in->meshes.items; each < LIST_END(in->meshes); each++) {
        const wear_material_spec *old = &each->material;
        if (v3_distance(old->colour, material->colour) == 0 && v3_distance(old->thread, material->thread) == 0 &&
            old->metallic == material->metallic && old->roughness == material->roughness &&
            old->finish == material->finish)
            return each;
    }
    wear_mesh *made = PUSH(ctx, in->meshes);
    *made = (wear_mesh){*material};
    return made;
}

static void add_triangle(context *ctx, wear_mesh *to, const uint32_t corners[3], bool flipped)
{
    const wear_vertex *at = to->vertices.items;
    float longest = 0, shortest = FAR;
    for (uint32_t k = 0; k < 3; k++) {
        float side = v3_distance(at[corners[k]].point, at[corners[corner_after(k)]].point);
        longest = greater(longest, side);
        shortest = lesser(shortest, side);
    }
    /* At a pole. */
    if (shortest <= 1e-3f * longest)
        return;
    for (uint32_t k = 0; k < 3; k++)
        *PUSH(ctx, to->corners) = corners[flipped ? 2 - k : k];
}

void wear_add_grid(context *ctx, wear_mesh *to, const wear_vertex *vertices, uint32_t columns, uint32_t row_count)
{
    uint32_t first = to->vertices.count;
    float facing = 0;
    for (uint32_t i = 0; i < columns * row_count; i++) {
        const wear_vertex *own = &vertices[i];
        *PUSH(ctx, to->vertices) = *own;
        if (i % columns + 1 < columns && i / columns + 1 < row_count)
            facing +=
                v3_dot(v3_add(own->normal, own[columns + 1].normal),
                       v3_cross(v3_sub(own[columns + 1].point, own->point), v3_sub(own[columns].point, own[1].point)));
    }
    for (uint32_t i = 0; i + columns < columns * row_count; i++) {
        uint32_t a = first + i, b = a + 1, c = a + columns + 1, d = a + columns;
        if (i % columns + 1 == columns)
            continue;
        /* The two halves mirror each other. */
        bool left = 2 * (i % columns) + 1 < columns;
        add_triangle(ctx, to, (uint32_t[]){a, b, left ? c : d}, facing < 0);
        add_triangle(ctx, to, (uint32_t[]){left ? a : b, c, d}, facing < 0);
    }
}

void wear_note_cover(context *ctx, outfit *to, const wear_sheet *sheet)
{
    for (uint32_t r = 0; to->skin && r + 1 < sheet->rows; r++) {
        for (uint32_t c = 0; c + 1 < sheet->columns; c++) {
            const wear_vertex *own = &sheet->vertices[r * sheet->columns + c], *far = own + sheet->columns + 1;
            *PUSH(ctx, to->covered) =
                (gear_ball){v3_mix(own->point, far->point, 0.5f), v3_distance(own->point, far->point) / 2};
        }
    }
}

typedef struct solid_sheet {
    outfit *outfit;
    const wear_item *item;
    wear_sheet *sheet;
    float unit, depth, thickness;
    float width; /* from its near edge to its far one, in the middle */
    bool has_pole;
} solid_sheet;

/* A point of a moulding's section: how far past the edge and over the face, how it faces, and its shade. */
typedef struct section_point {
    vec2 at, facing;
    float shade;
} section_point;

static wear_vertex moved(wear_vertex from, vec3 outward, section_point by)
{
    from.point = v3_step(v3_step(from.point, outward, by.at.x), from.normal, by.at.y);
    from.normal = v3_unit(v3_step(v3_scale(outward, by.facing.x), from.normal, by.facing.y));
    from.shade = by.shade;
    return from;
}

typedef enum edge { EDGE_NEAR, EDGE_FAR, EDGE_FIRST, EDGE_LAST } edge;

static void add_moulding(context *ctx, const solid_sheet *of, edge which, const wear_material_spec *material,
                         const section_point *section, uint32_t points)
{
    const wear_sheet *sheet = of->sheet;
    bool is_row = which <= EDGE_FAR;
    uint32_t count = is_row ? sheet->columns : sheet->rows;
    wear_vertex *made = TEMP(ctx, wear_vertex, (size_t)count * points);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t r = is_row ? (which == EDGE_FAR) * (sheet->rows - 1) : i,
                 c = is_row ? i : (which == EDGE_LAST) * (sheet->columns - 1), own = r * sheet->columns + c,
                 step = is_row ? sheet->columns : 1,
                 inner = which == EDGE_FAR || which == EDGE_LAST ? own - step : own + step;
        const wear_vertex *at = &sheet->vertices[own];
        /* At a pole the sides meet, so there they face as they do a row further down. */
        uint32_t further = of->has_pole && !r ? sheet->columns : 0;
        vec3 outward = v3_unit(v3_across(
            v3_sub(sheet->vertices[own + further].point, sheet->vertices[inner + further].point), at->normal));
        for (uint32_t k = 0; k < points; k++)
            made[k * count + i] = moved(*at, outward, section[k]);
    }
    wear_add_grid(ctx, wear_mesh_of(ctx, of->outfit, material), made, count, points);
}

static void add_edges(context *ctx, const solid_sheet *of)
{
    const wear_part_spec *design = of->item->design;
    bool metal = of->item->material.finish == WEAR_METAL;
    /* Leather's edge runs down to the skin, and a plate's only turns in. */
    float rim = design->rim * of->unit, depth = of->thickness + (metal ? GAP : design->lift + 2 * GAP) * of->depth;
    const section_point cut[] = {{{0, 0}, {0.8f, 0.6f}, metal ? WORN_SHADE : 0},
                                 {{0.3f * of->thickness, -depth}, {1, -0.1f}, EDGE_SHADE}},
                        rolled[] = {{{-rim, 0}, {-0.75f, 0.65f}, EDGE_SHADE},
                                    {{-0.3f * rim, 0.42f * rim}, {0.1f, 1}, WORN_SHADE},
                                    {{0.25f * rim, -of->thickness}, {1, -0.2f}, -0.1f}};
    if (rim > 0)
        add_moulding(ctx, of, EDGE_FAR, &of->item->trim, rolled, COUNT_OF(rolled));
    if (of->outfit->detail < LEAST_FOR_EDGES)
        return;
    if (rim == 0)
        add_moulding(ctx, of, EDGE_FAR, &of->item->material, cut, COUNT_OF(cut));
    /* A rimmed plate's near edge is under another. */
    if (!of->has_pole && rim == 0)
        add_moulding(ctx, of, EDGE_NEAR, &of->item->material, cut, COUNT_OF(cut));
    for (uint32_t side = EDGE_FIRST; !of->sheet->closed && side <= EDGE_LAST; side++)
        add_moulding(ctx, of, (edge)side, &of->item->material, cut, COUNT_OF(cut));
}

/* Sweeps a section round an outline that lies in the plane of `at`. */
static void add_ring(context *ctx, wear_mesh *to, const wear_vertex *at, vec3 across, const vec2 *outline,
                     uint32_t sides, const section_point *section, uint32_t points)
{
    wear_vertex *made = TEMP(ctx, wear_vertex, (size_t)(sides + 1) * points);
    vec3 up = v3_cross(at->normal, across);
    for (uint32_t i = 0; i <= sides; i++) {
        vec2 corner = outline[i < sides ? i : 0];
        vec3 out = v3_step(v3_scale(across, corner.x), up, corner.y);
        wear_vertex own = *at;
        own.point = v3_add(own.point, out);
        own.uv = (vec2){0.5f + 0.1f * v3_dot(v3_unit(out), across), 0.5f + 0.1f * v3_dot(v3_unit(out), up)};
        for (uint32_t k = 0; k < points; k++)
            made[k * (sides + 1) + i] = moved(own, v3_unit(out), section[k]);
    }
    wear_add_grid(ctx, to, made, sides + 1, points);
}

static void add_round(context *ctx, wear_mesh *to, const wear_vertex *at, float radius, uint32_t sides,
                      const section_point *section, uint32_t points)
{
    vec2 *outline = TEMP(ctx, vec2, sides);
    for (uint32_t i = 0; i < sides; i++) {
        float angle = 2 * PI * (float)i / (float)sides;
        outline[i] = (vec2){radius * cosine(angle), radius * sine(angle)};
    }
    add_ring(ctx, to, at, v3_perpendicular(at->normal), outline, sides, section, points);
}

void wear_add_collar(context *ctx, outfit *to, const wear_item *item, const wear_vertex *at, float radius)
{
    const section_point section[] = {{{-0.35f * radius, 0.2f * radius}, {-0.4f, 0.9f}, EDGE_SHADE},
                                     {{0.05f * radius, 0.35f * radius}, {0.6f, 0.8f}, WORN_SHADE},
                                     {{0.25f * radius, -0.4f * radius}, {1, 0.1f}, -0.2f}};
    add_round(ctx, wear_mesh_of(ctx, to, &item->trim), at, radius, wear_count(to, 5, 9), section, COUNT_OF(section));
}

static void add_studs(context *ctx, const solid_sheet *of)
{
    const wear_part_spec *design = of->item->design;
    float radius = design->stud_size * of->unit * (design->form == WEAR_BAND ? sqrtf(of->item->worn->size) : 1);
    const section_point section[] = {{{0, -0.1f * radius}, {0.85f, 0.5f}, -0.25f},
                                     {{-radius, 0.7f * radius * of->depth / of->unit}, {0, 1}, 2 * WORN_SHADE}};
    for (uint32_t i = 0; of->outfit->detail >= LEAST_FOR_STUDS && i < design->studs; i++) {
        float u = ((float)i + 0.5f) / (float)design->studs;
        if (design->buckle > 0 && fabsf(u - 0.5f) * (float)design->studs < 1)
            continue;
        const wear_vertex at = wear_sample(of->outfit, of->sheet, (vec2){u, design->stud_row});
        add_round(ctx, wear_mesh_of(ctx, of->outfit, &of->item->trim), &at, radius, wear_count(of->outfit, 3, 6),
                  section, COUNT_OF(section));
    }
}

static void add_buckle(context *ctx, const solid_sheet *of)
{
    static const vec2 frame[] = {{0.9f, -0.6f}, {0.9f, 0.6f},   {0.55f, 1},   {-0.55f, 1},
                                 {-0.9f, 0.6f}, {-0.9f, -0.6f}, {-0.55f, -1}, {0.55f, -1}};
    float half = of->item->design->buckle * of->width / 2, bar = 0.36f * half;
    wear_vertex at = wear_sample(of->outfit, of->sheet, (vec2){0.5f, 0.5f});
    vec3 across = v3_sub(wear_sample(of->outfit, of->sheet, (vec2){0.51f, 0.5f}).point,
                         wear_sample(of->outfit, of->sheet, (vec2){0.49f, 0.5f}).point);
    across = v3_unit(v3_across(across, at.normal));
    const section_point section[] = {{{-bar, -0.4f * bar}, {-0.8f, 0.6f}, EDGE_SHADE},
                                     {{-0.5f * bar, 0.6f * bar}, {0, 1}, 2 * WORN_SHADE},
                                     {{0.15f * bar, -0.7f * bar}, {0.9f, 0.4f}, -0.2f}};
    vec2 outline[COUNT_OF(frame)];
    for (uint32_t i = 0; i < COUNT_OF(frame); i++)
        outline[i] = (vec2){half * frame[i].x, half * frame[i].y};
    wear_mesh *to = wear_mesh_of(ctx, of->outfit, &of->item->trim);
    add_ring(ctx, to, &at, across, outline, COUNT_OF(frame), section, COUNT_OF(section));
    /* The prong. */
    wear_vertex prong[6];
    for (uint32_t i = 0; i < COUNT_OF(prong); i++) {
        float side = (float)(i % 3) - 1, far = i < 3 ? 0 : 1;
        prong[i] = moved(at, v3_cross(at.normal, across),
                         (section_point){{0.4f * bar * side, bar * (0.55f * far + 0.3f - 0.4f * fabsf(side))},
                                         {side, 0.7f},
                                         WORN_SHADE * (1 - 2 * fabsf(side))});
        prong[i].point = v3_step(prong[i].point, across, half * mix(0.45f, -0.8f, far));
    }
    wear_add_grid(ctx, to, prong, 3, 2);
}

static void stiffen(const solid_sheet *of)
{
    wear_sheet *sheet = of->sheet;
    weights mean = sheet->vertices[0].weights;
    for (uint32_t i = 1; i < sheet->columns * sheet->rows; i++)
        mean = wear_blend(of->outfit, &mean, &sheet->vertices[i].weights, 1 / (float)(i + 1));
    for (uint32_t i = 0; i < sheet->columns * sheet->rows; i++)
        sheet->vertices[i].weights =
            wear_blend(of->outfit, &sheet->vertices[i].weights, &mean, of->item->design->stiffness);
}

/* From the skin to the outer face. */
static void raise_face(const solid_sheet *of)
{
    const wear_part_spec *design = of->item->design;
    wear_sheet *sheet = of->sheet;
    bool metal = of->item->material.finish == WEAR_METAL;
    for (wear_vertex *each = sheet->vertices; each < sheet->vertices + (size_t)sheet->columns * sheet->rows; each++) {
        vec2 at = each->uv;
        float keel = square(wear_middleness(at.x)), peak = of->has_pole ? square(square(1 - at.y)) : 0,
              flare = design->flare * (design->flare > 0 ? square(at.y) : -square(1 - at.y)),
              height = GAP + design->lift + flare + design->ridge * keel + design->crown * peak;
        each->point =
            v3_step(each->point, each->normal, height * of->depth + of->thickness * (float)(1 + of->item->seat.layer));
        each->shade = !metal                             ? 0
                      : design->rim > 0 && !of->has_pole ? UNDER_SHADE * (1 - at.y)
                      : design->ridge > 0                ? WORN_SHADE * (2 * keel - 0.5f)
                                                         : 0;
    }
    wear_find_normals(sheet);
}

/* A tile of leather runs along the band and is as wide as it; metal's lies flat. */
static void lay_texture(const solid_sheet *of)
{
    wear_sheet *sheet = of->sheet;
    const wear_vertex *middle = sheet->vertices + (size_t)(sheet->rows / 2) * sheet->columns;
    float round = 0;
    for (uint32_t c = 1; c < sheet->columns; c++)
        round += v3_distance(middle[c].point, middle[c - 1].point);
    bool lengthwise = !sheet->closed && round < of->width / 2,
         stitched = (lengthwise ? round : of->width) < WIDEST_STITCHED * of->unit * of->item->worn->size;
    float tiles = greater(roundf(round / greater(of->width, 1e-9f)), 1), gone = 0;
    for (uint32_t c = 0; c < sheet->columns; c++) {
        gone += c ? v3_distance(middle[c].point, middle[c - 1].point) / greater(round, 1e-9f) : 0;
        for (uint32_t r = 0; r < sheet->rows; r++) {
            vec2 *uv = &sheet->vertices[r * sheet->columns + c].uv;
            if (of->has_pole && sheet->closed)
                *uv = (vec2){uv->y * cosine(2 * PI * uv->x), uv->y * sine(2 * PI * uv->x)};
            else if (lengthwise)
                *uv = (vec2){uv->y * lesser(of->width / greater(round, 1e-9f), 64), gone};
            else
                *uv = (vec2){tiles * gone, stitched ? uv->y : mix(PLAIN_LEATHER, 1 - PLAIN_LEATHER, uv->y)};
        }
    }
}

void wear_add_solid(context *ctx, outfit *to, const wear_item *item, wear_sheet *sheet)
{
    const wear_part_spec *design = item->design;
    solid_sheet own = {to,
                       item,
                       sheet,
                       item->seat.radius,
                       item->seat.depth,
                       design->thickness * item->seat.depth,
                       .has_pole = design->form == WEAR_SHELL && design->span.x == 0};
    for (uint32_t r = 1, c = sheet->columns / 2; r < sheet->rows; r++)
        own.width += v3_distance(sheet->vertices[r * sheet->columns + c].point,
                                 sheet->vertices[(r - 1) * sheet->columns + c].point);
    if (design->form == WEAR_BAND && design->stiffness > 0)
        stiffen(&own);
    wear_note_cover(ctx, to, sheet);
    raise_face(&own);
    lay_texture(&own);
    wear_add_grid(ctx, wear_mesh_of(ctx, to, &item->material), sheet->vertices, sheet->columns, sheet->rows);
    add_edges(ctx, &own);
    add_studs(ctx, &own);
    if (design->buckle > 0)
        add_buckle(ctx, &own);
}
