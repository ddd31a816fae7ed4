#include "compile/paint/paint.h"

#include "base/transform.h"
#include "compile/paint/bake.h"
#include "compile/paint/clear.h"
#include "compile/paint/decals.h"
#include "compile/paint/palette.h"
#include "compile/paint/traits.h"
#include "geom/adjacency.h"
#include "geom/tangents.h"

static const float FACE_SHARE = 0.22f; /* of the texels, as far as these densities allow: */
static const float LEAST_FACE_DENSITY = 1.4f, MOST_FACE_DENSITY = 4.5f;
static const float MOUTH_DENSITY = 0.5f, MEMBRANE_DENSITY = 0.6f;
static const float DRAFT_PITCH = 0.018f; /* body sizes between a draft's vertices, roughly */

/* No chart spans two of these. Each limb is a further group. */
enum { GROUP_TRUNK, GROUP_FACE, GROUP_SKULL, GROUP_MOUTH, GROUP_MEMBRANE, GROUP_FIRST_LIMB };

static uint32_t group_at(const paint_subject *of, uint32_t vertex)
{
    const skin_mark *mark = &of->skin->marks[vertex];
    if (mark->bone == NONE)
        return mark->zone == ZONE_MEMBRANE ? GROUP_MEMBRANE : GROUP_MOUTH;
    const bone *on = &of->plan->body.bones[mark->bone];
    if (on->kind == BONE_HEAD)
        return v3_dot(v3_sub(of->skin->mesh.positions[vertex], on->start), on->frame.z) > 0 ? GROUP_FACE : GROUP_SKULL;
    return on->limb == NONE || on->kind == BONE_GIRDLE ? GROUP_TRUNK : GROUP_FIRST_LIMB + on->limb;
}

static uint32_t group_of(const paint_subject *of, const uint32_t *corners)
{
    uint32_t lowest = NONE;
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t group = group_at(of, corners[k]);
        if (group == GROUP_MOUTH || group == GROUP_MEMBRANE)
            return group;
        lowest = lesser_count(lowest, group);
    }
    return lowest;
}

atlas paint_unwrap(context *ctx, const paint_subject *of)
{
    const mesh *on = &of->skin->mesh;
    uint32_t side = of->spec->budget.texture, group_count = GROUP_FIRST_LIMB + of->plan->body.limb_count;
    uint32_t *groups = TEMP(ctx, uint32_t, on->triangle_count);
    float *densities = TEMP(ctx, float, group_count);
    for (uint32_t g = 0; g < group_count; g++)
        densities[g] = g == GROUP_MOUTH ? MOUTH_DENSITY : g == GROUP_MEMBRANE ? MEMBRANE_DENSITY : 1;
    float faces = 1e-12f, rest = 0;
    for (uint32_t t = 0; t < on->triangle_count; t++) {
        groups[t] = group_of(of, mesh_triangle(on, t));
        *(groups[t] == GROUP_FACE ? &faces : &rest) += v3_length(mesh_normal(on, t)) * square(densities[groups[t]]);
    }
    densities[GROUP_FACE] =
        clamp(sqrtf(FACE_SHARE / (1 - FACE_SHARE) * rest / faces), LEAST_FACE_DENSITY, MOST_FACE_DENSITY);
    /* Halfway, so that neither of its seams shows a jump in sharpness. */
    densities[GROUP_SKULL] = sqrtf(densities[GROUP_FACE]);
    return atlas_unwrap(ctx, &(atlas_input){on->positions, on->vertex_count, on->corners, on->triangle_count, groups,
                                            densities, side - swatch_width(side), side, chart_padding(side)});
}

/* Some of the skin's triangles, with a vertex of its own wherever the texture has a seam. Vertices come in the order
 * of their first use. */
static surface split_surface(context *ctx, const paint_subject *of, const vec3 *normals, const atlas *unwrapped,
                             uint32_t first, uint32_t count)
{
    const mesh *whole = &of->skin->mesh;
    uint32_t *from = TEMP(ctx, uint32_t, 3 * (size_t)count), *latest = TEMP(ctx, uint32_t, whole->vertex_count),
             *earlier = TEMP(ctx, uint32_t, 3 * (size_t)count);
    vec2 *texels = TEMP(ctx, vec2, 3 * (size_t)count);
    surface made = {{.corners = NEW(ctx, uint32_t, 3 * (size_t)count), .triangle_count = count}};
    for (uint32_t c = 0; c < 3 * count; c++) {
        uint32_t v = whole->corners[3 * first + c], twin = latest[v];
        vec2 texel = unwrapped ? unwrapped->corner_texels[3 * first + c] : (vec2){0, 0};
        while (twin && (texels[twin - 1].x != texel.x || texels[twin - 1].y != texel.y))
            twin = earlier[twin - 1];
        if (!twin) {
            earlier[made.mesh.vertex_count] = latest[v];
            texels[made.mesh.vertex_count] = texel;
            from[made.mesh.vertex_count] = v;
            twin = latest[v] = ++made.mesh.vertex_count;
        }
        made.mesh.corners[c] = twin - 1;
    }
    uint32_t vertices = made.mesh.vertex_count;
    made.mesh.positions = NEW(ctx, vec3, vertices);
    made.normals = NEW(ctx, vec3, vertices);
    made.origins = CLONE(ctx, uint32_t, from, vertices);
    made.uvs = unwrapped ? NEW(ctx, vec2, vertices) : NULL;
    for (uint32_t v = 0; v < vertices; v++) {
        made.mesh.positions[v] = whole->positions[from[v]];
        made.normals[v] = normals[from[v]];
        if (made.uvs)
            made.uvs[v] =
                (vec2){texels[v].x / (float)of->spec->budget.texture, texels[v].y / (float)of->spec->budget.texture};
    }
    if (made.uvs)
        made.tangents =
            tangents_compute(ctx, made.mesh.positions, made.normals, made.uvs, vertices, made.mesh.corners, count);
    return made;
}

/* A piece's UVs run across its swatch and back, so half of it shows the swatch mirrored. */
static surface with_folded_tangents(context *ctx, const surface *whole)
{
    const mesh *from = &whole->mesh;
    fold_split split = tangents_split_folds(ctx, from->positions, whole->normals, whole->uvs, from->vertex_count,
                                            from->corners, from->triangle_count);
    uint32_t count = split.vertex_count;
    surface made = {{NEW(ctx, vec3, count), split.corners, count, from->triangle_count},
                    .normals = NEW(ctx, vec3, count),
                    .weights = NEW(ctx, weights, count),
                    .uvs = NEW(ctx, vec2, count),
                    .mirrored = split.mirrored,
                    .colours = whole->colours ? NEW(ctx, vec3, count) : NULL,
                    .alphas = whole->alphas ? NEW(ctx, float, count) : NULL,
                    .clear = whole->clear};
    for (uint32_t v = 0; v < count; v++) {
        made.mesh.positions[v] = from->positions[split.origins[v]];
        made.normals[v] = whole->normals[split.origins[v]];
        made.weights[v] = whole->weights[split.origins[v]];
        made.uvs[v] = whole->uvs[split.origins[v]];
        if (made.colours)
            made.colours[v] = whole->colours[split.origins[v]];
        if (made.alphas)
            made.alphas[v] = whole->alphas[split.origins[v]];
    }
    made.tangents =
        tangents_compute(ctx, made.mesh.positions, made.normals, made.uvs, count, split.corners, from->triangle_count);
    return made;
}

static surface surface_of_pieces(context *ctx, const paint_subject *of, const look *painted)
{
    bool textured = painted->map_side != 0;
    const piece_meshes *from = of->piece_meshes;
    uint32_t count = from->mesh.vertex_count;
    surface made = {from->mesh,
                    NULL,
                    from->normals,
                    NEW(ctx, weights, count),
                    .uvs = textured ? NEW(ctx, vec2, count) : NULL,
                    .colours = textured ? NULL : NEW(ctx, vec3, count)};
    for (uint32_t i = 0; i < from->run_count; i++) {
        const piece *each = &of->pieces->items[i];
        for (uint32_t v = from->runs[i].first_vertex; v < from->runs[i].first_vertex + from->runs[i].vertex_count;
             v++) {
            made.weights[v] = from->runs[i].weights;
            if (textured)
                made.uvs[v] = swatch_uv(of->spec->budget.texture, each->material, of->spec->materials.count,
                                        !each->profile, from->swatch_places[v]);
            else
                made.colours[v] =
                    swatch_colour(&of->spec->materials.items[each->material], !each->profile, from->swatch_places[v]);
        }
    }
    clear_find_in_pieces(ctx, of, painted->surfaces[SURFACE_SKIN].clear != NULL, &made);
    return textured ? with_folded_tangents(ctx, &made) : made;
}

/* Each vertex is shaded as a triangle of its own, with no creases. */
static void colour_vertices(context *ctx, const bake_job *work, surface *to)
{
    shade_batch *batch = TEMP(ctx, shade_batch, 1);
    batch->field.count = 1;
    batch->pitch = DRAFT_PITCH * work->paints->size;
    to->colours = NEW(ctx, vec3, to->mesh.vertex_count);
    to->alphas = work->paints->is_clear ? NEW(ctx, float, to->mesh.vertex_count) : NULL;
    for (uint32_t v = 0; v < to->mesh.vertex_count; v++) {
        batch->traits[0] = batch->traits[1] = batch->traits[2] = &work->traits[to->origins[v]];
        batch->positions[0] = batch->positions[1] = batch->positions[2] = to->mesh.positions[v];
        CHOOSE_KERNEL(ctx, shade_points)(work->paints, batch);
        /* A vertex cannot glow, so it is brighter by what the whole skin does not give off. */
        float colour[3];
        for (uint32_t k = 0; k < 3; k++) {
            float glow =
                work->paints->glows ? batch->finish[FINISH_GLOW + k][0] - work->paints->finish[FINISH_GLOW + k] : 0;
            colour[k] = lesser(batch->colour[k][0] + greater(glow, 0), 1);
        }
        to->colours[v] = v3_load(colour);
        if (to->alphas)
            to->alphas[v] = batch->opacity[0];
    }
}

/* Only those that the skin or some piece needs. */
static void make_maps(context *ctx, const paint_subject *of, const palette *paints, look *to)
{
    bool glows = paints->glows, is_clear = paints->is_clear;
    to->has_metal = paints->has_metal;
    for (const piece *each = of->pieces->items; each < LIST_END(*of->pieces); each++) {
        const material_spec *material = &of->spec->materials.items[each->material];
        to->has_metal |= material->metallic > 0;
        glows |= v3_most(material->emissive) > 0 || material->translucency > 0;
        is_clear |= material->translucency > CLOUDY;
    }
    size_t size = 3 * (size_t)to->map_side * to->map_side;
    for (uint32_t map = 0; map < MAPS; map++)
        to->maps[map] = map != MAP_EMISSIVE || glows ? NEW(ctx, uint8_t, size) : NULL;
    to->opacity = is_clear ? memset(NEW(ctx, uint8_t, size), UINT8_MAX, size) : NULL;
}

look paint_skin(context *ctx, const paint_subject *of, const atlas *unwrapped)
{
    scratch_mark mark = scratch_begin(ctx);
    const skin *on = of->skin;
    vec3 *normals = TEMP(ctx, vec3, on->mesh.vertex_count);
    mesh_vertex_normals(&on->mesh, normals);
    look made = {.map_side = unwrapped ? of->spec->budget.texture : 0,
                 .roughness = of->spec->skin.roughness,
                 .metallic = of->spec->skin.metallic,
                 .emissive = of->spec->skin.emissive};
    palette paints = palette_mix(ctx, of->spec, of->plan->body.size);
    decals_find(ctx, of->plan, &paints);
    bake_job work = {&paints, of->field, traits_find(ctx, of, &paints, normals), .into = &made};
    palette_find_finishes(&paints, work.traits, on->mesh.vertex_count);
    const uint32_t kinds[] = {SURFACE_SKIN, SURFACE_TONGUE, SURFACE_MEMBRANE};
    const uint32_t firsts[] = {0, on->closed_triangles, on->mesh.triangle_count - on->membrane_triangles,
                               on->mesh.triangle_count};
    for (uint32_t i = 0; i < COUNT_OF(kinds); i++) {
        surface *each = &made.surfaces[kinds[i]];
        *each = split_surface(ctx, of, normals, unwrapped, firsts[i], firsts[i + 1] - firsts[i]);
        work.sources[i] = each;
        if (!unwrapped)
            colour_vertices(ctx, &work, each);
    }
    if (unwrapped) {
        make_maps(ctx, of, &paints, &made);
        bake_skin(ctx, &work);
        swatch_paint(ctx, &made, of->spec, of->pieces);
    }
    for (uint32_t i = 0; paints.is_clear && i < COUNT_OF(kinds); i++)
        clear_find_in_skin(ctx, &made, &made.surfaces[kinds[i]]);
    scratch_rewind(ctx, mark);
    return made;
}

void paint_finish(context *ctx, const paint_subject *of, look *painted)
{
    for (surface *each = painted->surfaces; each < painted->surfaces + SURFACES; each++) {
        if (each == &painted->surfaces[SURFACE_PIECES])
            continue;
        each->weights = NEW(ctx, weights, each->mesh.vertex_count);
        for (uint32_t v = 0; v < each->mesh.vertex_count; v++)
            each->weights[v] = of->weights[each->origins[v]];
    }
    painted->surfaces[SURFACE_PIECES] = surface_of_pieces(ctx, of, painted);
}
