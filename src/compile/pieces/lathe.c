#include "compile/pieces/lathe.h"

/* From behind the lids to the cornea, as angles from the gaze. */
static const float EYE_RINGS[] = {112 * DEGREE, 66 * DEGREE, 32 * DEGREE};

/* The root's ring stands in for the outline's first, which would lie in the skin anyway. */
static uint32_t ring_count(const piece *of)
{
    return of->profile ? of->profile->outline.count - 1 : COUNT_OF(EYE_RINGS);
}

uint32_t lathe_vertex_count(const piece *of)
{
    return ring_count(of) * of->sides + (of->profile ? 1 : 2);
}
uint32_t lathe_triangle_count(const piece *of)
{
    return (2 * ring_count(of) - (of->profile ? 1 : 0)) * of->sides;
}

static float side_angle(const piece *of, uint32_t side)
{
    return 2 * PI * ((float)side + (of->sides % 2 ? 0 : 0.5f)) / (float)of->sides;
}

static vec3 ring_point(const piece *of, float height, float radius, uint32_t side, vec3 *outward)
{
    float angle = side_angle(of, side), bent = of->curve * greater(height, 0);
    vec3 across = v3_cross(of->axis, of->bend),
         inward = v3_step(v3_scale(of->bend, cosine(bent)), of->axis, -sine(bent));
    *outward = v3_unit(v3_step(v3_scale(inward, cosine(angle)), across, of->profile->flat * sine(angle)));
    return v3_step(v3_step(piece_spine(of, height), inward, radius * of->profile->flat * cosine(angle)), across,
                   radius * sine(angle));
}

static vec3 profile_point(const piece *of, uint32_t ring, uint32_t side, vec3 *outward)
{
    const float *outline = of->profile->outline.items[ring].values;
    return ring_point(of, ring ? outline[0] : -of->root / of->length,
                      of->width * outline[1] * (ring ? 1 : 1 - of->pinch), side, outward);
}

/* On a ball of radius 1: left, up and along the gaze. */
static vec3 eye_point(const piece *of, uint32_t ring, uint32_t side)
{
    float angle = side_angle(of, side), out = sine(EYE_RINGS[ring]);
    return v3(-out * sine(angle), out * cosine(angle), cosine(EYE_RINGS[ring]));
}

static vec3 eye_normal(const piece *of, vec3 point)
{
    return v3_step(v3_step(v3_scale(of->axis, point.z), v3_cross(of->bend, of->axis), point.x), of->bend, point.y);
}

uint32_t lathe_points(const piece *of, vec3 points[MOST_LATHE_POINTS])
{
    uint32_t count = 0;
    vec3 outward;
    for (uint32_t ring = 0; ring < ring_count(of); ring++)
        for (uint32_t side = 0; side < of->sides; side++)
            points[count++] = of->profile ? profile_point(of, ring, side, &outward)
                                          : v3_step(of->base, eye_normal(of, eye_point(of, ring, side)), of->width);
    points[count++] = of->profile ? piece_spine(of, 1) : v3_step(of->base, of->axis, -of->width);
    return count;
}

static uint32_t add_vertex(piece_meshes *to, vec3 position, vec3 normal, vec2 in_swatch)
{
    uint32_t v = mesh_add_vertex(&to->mesh, position);
    to->normals[v] = normal;
    to->swatch_places[v] = in_swatch;
    return v;
}

/* Teeth in a gum are shaded as one row that faces the lips. Facet by facet they would look like broken glass. */
static vec3 shading_normal(const piece *of, vec3 normal, float share)
{
    return v3_unit(of->in_gum ? v3_step(normal, of->bend, -share) : normal);
}

static vec3 add_profile_rings(piece_meshes *to, const piece *of)
{
    const row *outline = of->profile->outline.items;
    for (uint32_t r = 0; r < ring_count(of); r++) {
        const row *before = &outline[r ? r - 1 : 0], *after = &outline[r + 1];
        float height = r ? outline[r].values[0] : -of->root / of->length;
        float narrowing =
            (before->values[1] - after->values[1]) * of->width / ((after->values[0] - before->values[0]) * of->length);
        vec3 along = v3_step(v3_scale(of->axis, cosine(of->curve * outline[r].values[0])), of->bend,
                             sine(of->curve * outline[r].values[0]));
        for (uint32_t side = 0; side < of->sides; side++) {
            vec3 outward, point = profile_point(of, r, side, &outward);
            /* Across the swatch and back again, so that the ring needs no seam. */
            vec2 in_swatch = {fabsf(2 * (float)side / (float)of->sides - 1), 0.75f - 0.75f * greater(height, -0.33f)};
            add_vertex(to, point, shading_normal(of, v3_step(outward, along, narrowing), 0.45f), in_swatch);
        }
    }
    return shading_normal(of, v3_step(v3_scale(of->axis, cosine(of->curve)), of->bend, sine(of->curve)), 1.5f);
}

static void add_eye_rings(piece_meshes *to, const piece *of)
{
    for (uint32_t r = 0; r < COUNT_OF(EYE_RINGS); r++) {
        for (uint32_t side = 0; side < of->sides; side++) {
            vec3 point = eye_point(of, r, side), normal = eye_normal(of, point);
            float spread = r ? 0.5f : 0.5f / sine(EYE_RINGS[r]);
            add_vertex(to, v3_step(of->base, normal, of->width), normal,
                       (vec2){0.5f + spread * point.x, 0.5f - spread * point.y});
        }
    }
}

void lathe_add(piece_meshes *to, const piece *of)
{
    uint32_t first = to->mesh.vertex_count, last = first + (ring_count(of) - 1) * of->sides, tip, back = NONE;
    if (of->profile) {
        vec3 pointing = add_profile_rings(to, of);
        tip = add_vertex(to, piece_spine(of, 1), pointing, (vec2){0.5f, 0});
    } else {
        add_eye_rings(to, of);
        tip = add_vertex(to, v3_step(of->base, of->axis, of->width), of->axis, (vec2){0.5f, 0.5f});
        back = add_vertex(to, v3_step(of->base, of->axis, -of->width), v3_scale(of->axis, -1), (vec2){0.5f, 0.5f});
    }
    for (uint32_t side = 0; side < of->sides; side++) {
        uint32_t next = (side + 1) % of->sides;
        for (uint32_t at = first; at < last; at += of->sides) {
            mesh_add_triangle(&to->mesh, at + side, at + next, at + of->sides + next);
            mesh_add_triangle(&to->mesh, at + side, at + of->sides + next, at + of->sides + side);
        }
        mesh_add_triangle(&to->mesh, last + side, last + next, tip);
        if (back != NONE)
            mesh_add_triangle(&to->mesh, first + next, first + side, back);
    }
}
