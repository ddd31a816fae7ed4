#include "compile/autorig/subject.h"

#include "compile/autorig/plinth.h"

static const float FARTHEST = 1e15f; /* so that squares are finite */

static void require_finite(context *ctx, const mesh *triangles, place at)
{
    for (size_t i = 0; i < 3 * (size_t)triangles->triangle_count; i++) {
        vec3 point = triangles->positions[triangles->corners[i]];
        if (!(fabsf(point.x) + fabsf(point.y) + fabsf(point.z) < FARTHEST))
            fail(ctx, at, "mesh.invalid", "some of the model's vertices are at no finite place; export it again");
    }
}

/* It would be bound to the feet. With a plan, the user has said that it is all flesh. */
static void refuse_plinth(context *ctx, const mesh *triangles, const autorig_hints *hints)
{
    bool is_told = v3_length(hints->up) > 0;
    if (!hints->knows_legs && (plinth_is_under(ctx, triangles, is_told ? hints->up : AXIS_Y) ||
                               (!is_told && plinth_is_under(ctx, triangles, AXIS_Z))))
        fail(ctx, hints->at, "mesh.plinth",
             "the model stands on a base or a ground; delete that part, or name a --plan if it is the creature's own "
             "flesh");
}

/* Only the vertices that triangles use, so that a stray point does not set the scale. */
static mesh compacted(context *ctx, const mesh *from)
{
    uint32_t *numbers = TEMP(ctx, uint32_t, from->vertex_count);
    mesh made = {TEMP_UNSET(ctx, vec3, from->vertex_count), TEMP_UNSET(ctx, uint32_t, 3 * (size_t)from->triangle_count),
                 0, from->triangle_count};
    for (size_t i = 0; i < 3 * (size_t)from->triangle_count; i++) {
        uint32_t vertex = from->corners[i];
        if (!numbers[vertex])
            numbers[vertex] = mesh_add_vertex(&made, from->positions[vertex]) + 1;
        made.corners[i] = numbers[vertex] - 1;
    }
    return made;
}

subject subject_make(context *ctx, const mesh *triangles, const autorig_hints *hints)
{
    subject made = {hints ? *hints : (autorig_hints){0}};
    made.hints.up = v3_unit_or(made.hints.up, v3(0, 0, 0));
    made.hints.front = v3_unit_or(v3_across(made.hints.front, made.hints.up), v3(0, 0, 0));
    require_finite(ctx, triangles, made.hints.at);
    refuse_plinth(ctx, triangles, &made.hints);
    mesh *unit = &made.unit;
    *unit = compacted(ctx, triangles);
    bounds box = bounds_of(unit->positions, unit->vertex_count);
    made.middle = bounds_middle(box);
    made.size = greater(v3_most(bounds_size(box)), 1 / FARTHEST);
    for (uint32_t v = 0; v < unit->vertex_count; v++)
        unit->positions[v] = v3_scale(v3_sub(unit->positions[v], made.middle), 1 / made.size);
    float area = 0;
    for (uint32_t t = 0; t < unit->triangle_count; t++)
        area += v3_length(mesh_normal(unit, t));
    if (!(area > 1 / FARTHEST))
        fail(ctx, made.hints.at, "mesh.empty",
             "the model has no surface; export the creature as a mesh of triangles or polygons");
    made.samples = mirror_sample(ctx, unit);
    made.model = *unit;
    made.model.positions = TEMP_UNSET(ctx, vec3, unit->vertex_count);
    return made;
}

void subject_set_frame(subject *of, const affine *frame)
{
    of->frame = *frame;
    for (uint32_t v = 0; v < of->unit.vertex_count; v++)
        of->model.positions[v] = affine_local(frame, of->unit.positions[v]);
}
