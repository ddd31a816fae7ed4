#include "compile/pieces/lathe.h"

/* From behind the lids to the cornea, as angles from the gaze. */
static const float EYE_RINGS[] = {112 * DEGREE, 66 * DEGREE, 32 * DEGREE};

uint32_t lathe_vertex_count(const piece *of)
{
    return of->profile ? profile_vertex_count(of) : (uint32_t)COUNT_OF(EYE_RINGS) * of->sides + 2;
}
uint32_t lathe_triangle_count(const piece *of)
{
    return of->profile ? profile_triangle_count(of) : 2 * (uint32_t)COUNT_OF(EYE_RINGS) * of->sides;
}

static float side_angle(const piece *of, uint32_t side)
{
    return 2 * PI * ((float)side + (of->sides % 2 ? 0 : 0.5f)) / (float)of->sides;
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
    if (of->profile)
        return profile_points(of, points);
    uint32_t count = 0;
    for (uint32_t ring = 0; ring < COUNT_OF(EYE_RINGS); ring++)
        for (uint32_t side = 0; side < of->sides; side++)
            points[count++] = v3_step(of->base, eye_normal(of, eye_point(of, ring, side)), of->width);
    points[count++] = v3_step(of->base, of->axis, -of->width);
    return count;
}

static uint32_t add_vertex(piece_meshes *to, vec3 position, vec3 normal, vec2 in_swatch)
{
    uint32_t v = mesh_add_vertex(&to->mesh, position);
    to->normals[v] = normal;
    to->swatch_places[v] = in_swatch;
    return v;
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
    if (of->profile) {
        profile_add(to, of);
        return;
    }
    uint32_t first = to->mesh.vertex_count, last = first + (uint32_t)(COUNT_OF(EYE_RINGS) - 1) * of->sides;
    add_eye_rings(to, of);
    uint32_t tip = add_vertex(to, v3_step(of->base, of->axis, of->width), of->axis, (vec2){0.5f, 0.5f});
    uint32_t back = add_vertex(to, v3_step(of->base, of->axis, -of->width), v3_scale(of->axis, -1), (vec2){0.5f, 0.5f});
    for (uint32_t side = 0; side < of->sides; side++) {
        uint32_t next = (side + 1) % of->sides;
        for (uint32_t at = first; at < last; at += of->sides) {
            mesh_add_triangle(&to->mesh, at + side, at + next, at + of->sides + next);
            mesh_add_triangle(&to->mesh, at + side, at + of->sides + next, at + of->sides + side);
        }
        mesh_add_triangle(&to->mesh, last + side, last + next, tip);
        mesh_add_triangle(&to->mesh, first + next, first + side, back);
    }
}
