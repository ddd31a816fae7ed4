#include "compile/paint/clear.h"

#include "compile/paint/bake.h"

static const float NEARLY_OPAQUE = 0.98f;
/* How far a piece is still drawn under the skin, in its lengths, and an eye past its equator, in its radii. */
static const float ROOT_SHOWN = 0.05f, EYE_SHOWN = 0.1f;

static float opacity_in_map(const look *painted, const surface *of, const uint32_t *corners, const float shares[3])
{
    float x = 0, y = 0, side = (float)painted->map_side;
    for (uint32_t k = 0; k < 3; k++) {
        x += shares[k] * of->uvs[corners[k]].x * side;
        y += shares[k] * of->uvs[corners[k]].y * side;
    }
    size_t column = (size_t)clamp(x, 0, side - 1), line = (size_t)clamp(y, 0, side - 1);
    return (float)painted->opacity[3 * (line * painted->map_side + column)] / UINT8_MAX;
}

static bool is_clear(const look *painted, const surface *of, const uint32_t *corners)
{
    static const float taps[][3] = {{0.34f, 0.33f, 0.33f}, {0.8f, 0.1f, 0.1f},   {0.1f, 0.8f, 0.1f},
                                    {0.1f, 0.1f, 0.8f},    {0.1f, 0.45f, 0.45f}, {0.45f, 0.1f, 0.45f},
                                    {0.45f, 0.45f, 0.1f}};
    float least = 1;
    for (uint32_t i = 0; i < (of->uvs ? COUNT_OF(taps) : 3); i++)
        least = lesser(least, of->uvs ? opacity_in_map(painted, of, corners, taps[i]) : of->alphas[corners[i]]);
    return least < NEARLY_OPAQUE;
}

static void mark_clear(context *ctx, surface *to, uint32_t triangle)
{
    to->clear = to->clear ? to->clear : NEW(ctx, bool, to->mesh.triangle_count);
    to->clear[triangle] = true;
}

void clear_find_in_skin(context *ctx, const look *painted, surface *to)
{
    for (uint32_t t = 0; t < to->mesh.triangle_count; t++)
        if (is_clear(painted, to, mesh_triangle(&to->mesh, t)))
            mark_clear(ctx, to, t);
}

/* A half where the piece goes into the skin, and straight through there, so that it can be blended between vertices. */
static float root_alpha(const piece_meshes *from, const piece *of, uint32_t v)
{
    float out = of->profile ? swatch_height(from->swatch_places[v].y) + ROOT_SHOWN
                            : v3_dot(from->normals[v], of->axis) + EYE_SHOWN;
    return clamp(0.5f + 0.45f * out, 0, 1);
}

void clear_find_in_pieces(context *ctx, const paint_subject *of, bool skin_is_clear, surface *to)
{
    const piece_meshes *from = of->piece_meshes;
    const material_spec *materials = of->spec->materials.items;
    for (uint32_t i = 0; i < from->run_count; i++) {
        const piece_run *run = &from->runs[i];
        for (uint32_t t = 0; materials[of->pieces->items[i].material].translucency > CLOUDY && t < run->triangle_count;
             t++)
            mark_clear(ctx, to, run->first_triangle + t);
    }
    bool is_draft = !to->uvs;
    if (!skin_is_clear && !(is_draft && to->clear))
        return;
    to->alphas = NEW(ctx, float, to->mesh.vertex_count);
    to->colours = is_draft ? to->colours : NEW(ctx, vec3, to->mesh.vertex_count);
    for (uint32_t i = 0; i < from->run_count; i++) {
        const piece *each = &of->pieces->items[i];
        float opacity = opacity_at(materials[each->material].translucency);
        for (uint32_t v = from->runs[i].first_vertex; v < from->runs[i].first_vertex + from->runs[i].vertex_count;
             v++) {
            to->alphas[v] = opacity == 1 ? root_alpha(from, each, v) : is_draft ? opacity : 1;
            to->colours[v] = is_draft ? to->colours[v] : v3(1, 1, 1);
        }
    }
}
