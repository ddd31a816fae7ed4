#include "compile/pieces/profile.h"

enum { TINE_RINGS = 2, MOST_COIL_RINGS = 15 };
static const float COIL_STEP = 28 * DEGREE, TWIST_STEP = 50 * DEGREE; /* the most between two rings of a coil */
static const float CHIP_FACE = 0.9f;       /* the height of a chipped tip, in its own radius */
static const vec3 TINE_WAY = {0, 1, 0.8f}; /* up and forward, however the beam bends */
static const float SHARP = 0.8f;           /* a tooth whose last ring is narrower than this has an edge */
static const float TINE_HEIGHTS[] = {0.3f, 0.68f}, TINE_RADII[] = {0.72f, 0.48f}; /* against the beam at its fork */

/* The heights of a beam's rings. The root's ring stands in for the first, which would lie in the skin anyway. */
typedef struct beam {
    float heights[MOST_RINGS], tip;
    uint32_t rings;
    uint32_t forks[MOST_TINES], tines; /* each tine grows from between a ring and the next */
} beam;

static float radius_at(const profile_spec *of, float height)
{
    const row *point = of->outline.items + 1;
    while (point + 1 < LIST_END(of->outline) && point->values[0] < height)
        point++;
    const float *from = point[-1].values, *to = point->values;
    return mix(from[1], to[1], clamp((height - from[0]) / (to[0] - from[0]), 0, 1));
}

static float tine_share(const tines_spec *of, uint32_t nth)
{
    return of->count > 1 ? (float)nth / (float)(of->count - 1) : 0.5f;
}

/* Puts a ring before and after each tine, and keeps those of the plain beam that are clear of them. */
static beam with_forks(const profile_spec *profile, const beam *plain)
{
    const tines_spec *tines = &profile->tines;
    float low = lesser(tines->along.x, tines->along.y), span = fabsf(tines->along.y - tines->along.x);
    /* Tines need room between them, even if they are all asked for at one place. */
    span = greater(span, 0.06f * (float)(tines->count - 1));
    low = lesser(low, 0.9f - span);
    beam made = {.tip = 1, .rings = 1, .tines = tines->count};
    uint32_t next = 1;
    for (uint32_t n = 0; n <= made.tines; n++) {
        float at = n < made.tines ? low + span * tine_share(tines, n) : 2;
        float half = clamp(1.1f * profile->width * radius_at(profile, at), 0.01f,
                           made.tines > 1 ? lesser(0.4f * span / (float)(made.tines - 1), 0.06f) : 0.06f);
        for (; next < plain->rings && plain->heights[next] < at - 2 * half; next++)
            if (plain->heights[next] > made.heights[made.rings - 1] + (n ? 0.06f : 0))
                made.heights[made.rings++] = plain->heights[next];
        if (n == made.tines)
            break;
        made.forks[n] = made.rings;
        made.heights[made.rings++] = at - half;
        made.heights[made.rings++] = at + half;
    }
    return made;
}

/* The counts follow from the profile and the curve, which seating leaves alone. */
static beam beam_of(const piece *of)
{
    const profile_spec *profile = of->profile;
    beam made = {.tip = 1, .rings = profile->outline.count - 1};
    for (uint32_t r = 0; r < made.rings; r++)
        made.heights[r] = profile->outline.items[r].values[0];
    float turns =
        greater(profile->spiral != 0 ? fabsf(of->curve) / COIL_STEP : 0, fabsf(profile->twist) * DEGREE / TWIST_STEP);
    if (turns > (float)made.rings) {
        made.rings = (uint32_t)lesser(ceilf(turns), MOST_COIL_RINGS);
        for (uint32_t r = 0; r < made.rings; r++)
            made.heights[r] = (float)r / (float)made.rings;
    }
    if (profile->tines.from.name && profile->tines.count)
        return with_forks(profile, &made);
    /* A chip moves the last ring up to the break, and so takes no more triangles. */
    if (of->chip > 0) {
        float *last = &made.heights[made.rings - 1], broken = 1 - of->chip;
        if (made.rings > 1)
            *last = greater(broken, (last[-1] + *last) / 2);
        made.tip = made.rings > 1 ? lesser(*last + CHIP_FACE * profile->width * radius_at(profile, *last), 1) : broken;
    }
    return made;
}

/* How many of the beam's quads a tine takes the place of. */
static uint32_t fork_quads(const piece *of)
{
    return of->sides >= 6 ? 2 : 1;
}

uint32_t profile_vertex_count(const piece *of)
{
    beam along = beam_of(of);
    return along.rings * of->sides + 1 + along.tines * (TINE_RINGS * (2 * fork_quads(of) + 2) + 1);
}

uint32_t profile_triangle_count(const piece *of)
{
    beam along = beam_of(of);
    return (2 * along.rings - 1) * of->sides +
           along.tines * ((2 * TINE_RINGS + 1) * (2 * fork_quads(of) + 2) - 2 * fork_quads(of));
}

/* A pointed tooth has a vertex at each side, which is its cutting edge. Others have a face to the front. */
static float side_angle(const piece *of, float side)
{
    const rows *outline = &of->profile->outline;
    bool edged = of->in_gum && (outline->count == 2 || outline->items[outline->count - 2].values[1] < SHARP);
    return 2 * PI * (side + (of->sides % 2 || (edged && of->sides % 4 == 0) ? 0 : 0.5f)) / (float)of->sides;
}

static vec3 heading_at(const piece *of, float height)
{
    return v3_step(v3_scale(of->axis, cosine(of->curve * height)), of->bend, sine(of->curve * height));
}

static vec3 ring_point(const piece *of, float height, uint32_t side, vec3 *outward)
{
    float angle = side_angle(of, (float)side), bent = of->curve * height, flat = of->profile->flat;
    float radius = of->width * radius_at(of->profile, height) * (height > 0 ? 1 : 1 - of->pinch);
    vec3 across = v3_cross(of->axis, of->bend),
         inward = v3_step(v3_scale(of->bend, cosine(bent)), of->axis, -sine(bent));
    if (of->profile->twist != 0) {
        float twist = of->hand * of->profile->twist * DEGREE * height;
        vec3 turned = v3_step(v3_scale(inward, cosine(twist)), across, sine(twist));
        across = v3_step(v3_scale(across, cosine(twist)), inward, -sine(twist));
        inward = turned;
    }
    *outward = v3_unit(v3_step(v3_scale(inward, cosine(angle)), across, flat * sine(angle)));
    vec3 middle = piece_spine(of, height > 0 ? height : -of->root / of->length);
    return v3_step(v3_step(middle, inward, radius * flat * cosine(angle)), across, radius * sine(angle));
}

/* A break is never square, so a chipped tip stands to one side. */
static vec3 tip_point(const piece *of, const beam *along)
{
    float aside = 0.7f * of->grain * of->width * radius_at(of->profile, along->tip);
    return v3_step(piece_spine(of, along->tip), v3_cross(of->axis, of->bend), aside);
}

uint32_t profile_points(const piece *of, vec3 *points)
{
    beam along = beam_of(of);
    uint32_t count = 0;
    vec3 outward;
    for (uint32_t r = 0; r < along.rings; r++)
        for (uint32_t side = 0; side < of->sides; side++)
            points[count++] = ring_point(of, along.heights[r], side, &outward);
    points[count++] = tip_point(of, &along);
    return count;
}

/* Across the swatch and back again, so that a ring needs no seam. A stain draws the root's colour further up. */
static uint32_t add_vertex(piece_meshes *to, const piece *of, vec3 position, vec3 normal, float round, float height)
{
    uint32_t v = mesh_add_vertex(&to->mesh, position);
    float across = fabsf(2 * round - 1), stained = height > 0 ? height * (1 - 0.6f * of->stain) : height;
    to->normals[v] = normal;
    to->swatch_places[v] = (vec2){mix(greater(0.5f * of->grain, 0), lesser(1 + 0.5f * of->grain, 1), across),
                                  0.75f - 0.75f * greater(stained, -0.33f)};
    return v;
}

/* Teeth in a gum are shaded as one row that faces the lips, and a little upward. Facet by facet they would look like
 * broken glass, and the upper ones would face the floor and be dull. */
static vec3 shading_normal(const piece *of, vec3 normal, float share)
{
    if (!of->in_gum)
        return v3_unit(normal);
    normal = v3_step(normal, of->bend, -share);
    return v3_unit(v3(normal.x, greater(normal.y, 0.2f * normal.y) + 0.15f, normal.z));
}

static void add_rings(piece_meshes *to, const piece *of, const beam *along)
{
    for (uint32_t r = 0; r < along->rings; r++) {
        float height = along->heights[r], before = along->heights[r ? r - 1 : 0],
              after = r + 1 < along->rings ? along->heights[r + 1] : 1;
        float narrowing = (radius_at(of->profile, before) - radius_at(of->profile, after)) * of->width /
                          ((after - before) * of->length);
        for (uint32_t side = 0; side < of->sides; side++) {
            vec3 outward, point = ring_point(of, height, side, &outward);
            add_vertex(to, of, point, shading_normal(of, v3_step(outward, heading_at(of, height), narrowing), 0.45f),
                       (float)side / (float)of->sides, r ? height : -of->root / of->length);
        }
    }
}

static void add_quad(mesh *to, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    mesh_add_triangle(to, a, b, c);
    mesh_add_triangle(to, a, c, d);
}

/* The first of the sides that a tine grows from. It is found as for the left, so that a pair mirrors exactly. */
static uint32_t fork_side(const piece *of, float height)
{
    vec3 across = v3_cross(of->axis, of->bend), inward = v3_cross(across, heading_at(of, height));
    float wanted = arc_tangent(of->hand * v3_dot(TINE_WAY, across), v3_dot(TINE_WAY, inward)) +
                   (of->profile->tines.turn - of->profile->twist * height) * DEGREE,
          step = 2 * PI / (float)of->sides;
    float first = floorf((wanted - side_angle(of, 0)) / step - 0.5f * (float)fork_quads(of) + 0.501f);
    if (of->hand < 0)
        first = -first - (float)fork_quads(of) - roundf(2 * side_angle(of, 0) / step);
    int sides = (int)of->sides;
    return (uint32_t)(((int)first % sides + sides) % sides);
}

/* Draws a tine out of the hole that was left in the beam, so that the two are one surface. */
static void add_tine(piece_meshes *to, const piece *of, const beam *along, uint32_t first, uint32_t nth)
{
    const tines_spec *tines = &of->profile->tines;
    uint32_t fork = along->forks[nth], quads = fork_quads(of), count = 2 * quads + 2, loop[6];
    float height = (along->heights[fork] + along->heights[fork + 1]) / 2;
    vec3 middle = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t side = fork_side(of, height) + (i <= quads ? i : count - 1 - i);
        loop[i] = first + (fork + (i > quads)) * of->sides + side % of->sides;
        middle = v3_step(middle, to->mesh.positions[loop[i]], 1 / (float)count);
    }
    vec3 ahead = heading_at(of, height),
         out = v3_unit_or(v3_across(v3_sub(middle, piece_spine(of, height)), ahead), of->bend);
    /* The tines fan a little to each side by turns, or the antler would be flat. */
    out = v3_unit(v3_step(out, v3_cross(ahead, out), of->hand * (nth % 2 ? 0.3f : -0.3f)));
    piece tine = {.base = middle,
                  .axis = v3_step(v3_scale(ahead, cosine(tines->angle * DEGREE)), out, sine(tines->angle * DEGREE)),
                  .length = of->length * mix(tines->length.x, tines->length.y, tine_share(tines, nth)) *
                            (1 - (nth % 2 ? of->chip : 0.3f * of->stain)),
                  .curve = tines->curve * DEGREE};
    tine.bend = v3_unit(v3_across(ahead, tine.axis));
    vec3 across = v3_cross(tine.axis, tine.bend);
    for (uint32_t r = 0; r < TINE_RINGS; r++) {
        uint32_t start = to->mesh.vertex_count;
        vec3 inward = v3_cross(across, heading_at(&tine, TINE_HEIGHTS[r]));
        for (uint32_t i = 0; i < count; i++) {
            /* The loop starts on the side of the beam's root, which is the outside of the tine's bend. */
            float angle = PI + 2 * PI * ((float)i - 0.5f * (float)quads) / (float)count;
            vec3 normal = v3_step(v3_scale(inward, cosine(angle)), across, sine(angle));
            add_vertex(to, of,
                       v3_step(piece_spine(&tine, TINE_HEIGHTS[r]), normal,
                               TINE_RADII[r] * of->width * radius_at(of->profile, height)),
                       normal, (float)i / (float)count, mix(height, 1, TINE_HEIGHTS[r]));
        }
        for (uint32_t i = 0; i < count; i++)
            add_quad(&to->mesh, loop[i], loop[(i + 1) % count], start + (i + 1) % count, start + i);
        for (uint32_t i = 0; i < count; i++)
            loop[i] = start + i;
    }
    uint32_t tip = add_vertex(to, of, piece_spine(&tine, 1), heading_at(&tine, 1), 0.25f, 1);
    for (uint32_t i = 0; i < count; i++)
        mesh_add_triangle(&to->mesh, loop[i], loop[(i + 1) % count], tip);
}

static bool is_in_fork(const piece *of, const beam *along, uint32_t ring, uint32_t side)
{
    for (uint32_t n = 0; n < along->tines; n++)
        if (along->forks[n] == ring)
            return (side + of->sides - fork_side(of, (along->heights[ring] + along->heights[ring + 1]) / 2)) %
                       of->sides <
                   fork_quads(of);
    return false;
}

void profile_add(piece_meshes *to, const piece *of)
{
    beam along = beam_of(of);
    uint32_t first = to->mesh.vertex_count, last = first + (along.rings - 1) * of->sides;
    add_rings(to, of, &along);
    uint32_t tip =
        add_vertex(to, of, tip_point(of, &along), shading_normal(of, heading_at(of, 1), 1.5f), 0.25f, along.tip);
    for (uint32_t side = 0; side < of->sides; side++) {
        uint32_t next = (side + 1) % of->sides;
        for (uint32_t r = 0, at = first; at < last; r++, at += of->sides)
            if (!is_in_fork(of, &along, r, side))
                add_quad(&to->mesh, at + side, at + next, at + of->sides + next, at + of->sides + side);
        mesh_add_triangle(&to->mesh, last + side, last + next, tip);
    }
    for (uint32_t n = 0; n < along.tines; n++)
        add_tine(to, of, &along, first, n);
}
