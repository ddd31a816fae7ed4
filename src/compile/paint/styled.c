#include "compile/paint/styled.h"

#include "base/text.h"
#include "compile/paint/bake.h"
#include "compile/paint/facets.h"
#include "geom/adjacency.h"

enum { SMOOTHING_ROUNDS = 3 };
static const float SMOOTHING = 0.6f; /* of the way to the neighbours' mean */

/* In iris radii: */
static const vec2 CATCHLIGHT = {-0.36f, -0.38f}, ECHO = {0.38f, 0.36f};
static const float ECHO_SIZE = 0.4f, RIM = 0.9f;
static const vec3 INK = {0.006f, 0.005f, 0.008f};
static const float EYE_ROUGHNESS = 0.35f; /* duller than a real eye, so that lamps do not fight the painted glint */

void styled_smooth_masks(context *ctx, const paint_subject *of, const palette *paints, traits *all)
{
    /* A lip's wet edge would smear a toon's mouth, and stain the whole of a large facet. */
    for (uint32_t v = 0; of->spec->style != STYLE_NATURAL && v < of->skin->closed_vertices; v++)
        all[v].mouth.wet *= of->skin->marks[v].zone == ZONE_LIP ? 0 : 1;
    if (of->spec->style != STYLE_TOON)
        return;
    scratch_mark mark = scratch_begin(ctx);
    const mesh closed = {of->skin->mesh.positions, of->skin->mesh.corners, of->skin->closed_vertices,
                         of->skin->closed_triangles};
    adjacency around = adjacency_build(ctx, &closed);
    float *before = TEMP(ctx, float, closed.vertex_count),
          *nearness = TEMP(ctx, float, 3 * (size_t)closed.triangle_count);
    for (uint32_t v = 0; v < closed.vertex_count; v++)
        for (uint32_t i = around.starts[v]; i < around.starts[v + 1]; i++)
            nearness[i] =
                1 /
                (v3_distance(closed.positions[v], closed.positions[adjacency_neighbour(&around, &closed, i)]) + 1e-9f);
    for (uint32_t step = 0; step < SMOOTHING_ROUNDS * paints->coat_count; step++) {
        uint32_t c = step / SMOOTHING_ROUNDS;
        for (uint32_t v = 0; v < closed.vertex_count; v++)
            before[v] = all[v].masks[c];
        for (uint32_t v = 0; v < closed.vertex_count; v++) {
            float sum = 0, whole = 1e-20f;
            for (uint32_t i = around.starts[v]; i < around.starts[v + 1]; i++) {
                sum += nearness[i] * before[adjacency_neighbour(&around, &closed, i)];
                whole += nearness[i];
            }
            all[v].masks[c] = mix(before[v], sum / whole, SMOOTHING);
        }
    }
    scratch_rewind(ctx, mark);
}

static float within(vec2 at, vec2 centre, float radius, float blur)
{
    return smoothstep(radius + blur, radius - blur, sqrtf(square(at.x - centre.x) + square(at.y - centre.y)));
}

/* Flat rings of colour, with the iris lit from below as a drawn eye's is. `at` is in iris radii, with y downward. */
static vec3 drawn_eye(const material_spec *of, float catchlight, vec2 at, float blur)
{
    const vec2 middle = {0, 0};
    vec3 iris = v3_scale(of->colour, mix(0.55f, 1.25f, smoothstep(-0.7f, 0.7f, at.y)));
    vec3 colour = v3_mix(of->root_colour, v3_scale(of->colour, 0.12f), within(at, middle, 1, blur));
    colour = v3_mix(colour, iris, within(at, middle, RIM, blur));
    colour = v3_mix(colour, INK, within(at, middle, of->pupil.x, blur));
    if (catchlight == 0)
        return colour;
    return v3_mix(colour, v3(1, 1, 1),
                  greater(within(at, CATCHLIGHT, catchlight, blur), within(at, ECHO, ECHO_SIZE * catchlight, blur)));
}

static uint8_t srgb_byte(float linear)
{
    linear = clamp(linear, 0, 1);
    return (uint8_t)(255 * (linear < 0.0031308f ? 12.92f * linear : 1.055f * power(linear, 1 / 2.4f) - 0.055f) + 0.5f);
}

static void draw_eye(const spec *creature, uint32_t material, look *into)
{
    const material_spec *of = &creature->materials.items[material];
    float side = (float)into->map_side;
    vec2 low = swatch_uv(into->map_side, material, creature->materials.count, true, (vec2){0, 0}),
         high = swatch_uv(into->map_side, material, creature->materials.count, true, (vec2){1, 1});
    vec2 middle = {side * (low.x + high.x) / 2, side * (low.y + high.y) / 2},
         half = {side * (high.x - low.x) / 2, side * (high.y - low.y) / 2};
    /* The swatch's margin already has the white. */
    for (uint32_t y = (uint32_t)(side * low.y); y < (uint32_t)(side * high.y); y++) {
        for (uint32_t x = (uint32_t)(side * low.x); x < (uint32_t)(side * high.x); x++) {
            vec2 at = {((float)x + 0.5f - middle.x) / (half.x * of->iris),
                       ((float)y + 0.5f - middle.y) / (half.y * of->iris)};
            vec3 colour = drawn_eye(of, creature->styling.eyes.catchlight, at, 0.8f / (half.x * of->iris));
            size_t texel = 3 * ((size_t)y * into->map_side + x);
            for (uint32_t k = 0; k < 3; k++)
                into->maps[MAP_COLOUR][texel + k] = srgb_byte(v3_at(colour, k));
            into->maps[MAP_OCCLUSION_ROUGHNESS_METAL][texel + 1] = (uint8_t)(255 * EYE_ROUGHNESS);
        }
    }
}

void styled_skin(context *ctx, const paint_subject *of, look *painted)
{
    if (of->spec->style == STYLE_NATURAL)
        return;
    for (uint32_t material = 0; painted->map_side && material < of->spec->materials.count; material++) {
        bool of_eye = false;
        for (const piece *each = of->pieces->items; each < LIST_END(*of->pieces); each++)
            of_eye |= !each->profile && each->material == material;
        if (of_eye)
            draw_eye(of->spec, material, painted);
    }
    if (of->spec->styling.facets.from.name)
        facets_of_skin(ctx, painted);
}

void styled_pieces(context *ctx, const paint_subject *of, look *painted)
{
    if (of->spec->styling.facets.from.name)
        facets_of_pieces(ctx, of, &painted->surfaces[SURFACE_PIECES]);
}

void styled_overlays(context *ctx, const spec *creature, overlays *all)
{
    for (overlay *each = all->meshes.items; creature->styling.facets.from.name && each < LIST_END(all->meshes); each++)
        if (!text_equal(each->node, "fur"))
            facets_of_surface(ctx, &each->surface);
}
