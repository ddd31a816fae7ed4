#include "stages/paint/paint.h"

#include "geom/adjacency.h"
#include "geom/tangents.h"
#include "stages/paint/bake.h"
#include "stages/paint/traits.h"

static const float FACE_DENSITY = 1.7f, MOUTH_DENSITY = 0.5f, MEMBRANE_DENSITY = 0.6f;

/* Charts follow the trunk, each head and each limb; the insides of mouths and the membranes are two more groups. */
static uint32_t group_of(const paint_subject *of, const uint32_t *corners, uint32_t mouth_group)
{
    const body *skeleton = &of->plan->body;
    uint32_t lowest = NONE;
    for (uint32_t k = 0; k < 3; k++) {
        const skin_mark *mark = &of->skin->marks[corners[k]];
        if (mark->shape == NONE)
            return mouth_group + (mark->zone == ZONE_MEMBRANE);
        const shape *owner = &of->plan->shapes.all.items[mark->shape];
        const bone *on = &skeleton->bones[owner->bone];
        lowest = lesser_count(lowest, on->kind == BONE_HEAD                         ? 1
                                      : on->limb == NONE || on->kind == BONE_GIRDLE ? 0
                                                                                    : 2 + on->limb);
    }
    return lowest;
}

atlas paint_unwrap(context *ctx, const paint_subject *of)
{
    const mesh *on = &of->skin->mesh;
    uint32_t side = of->spec->budget.texture, mouth_group = 2 + of->plan->body.limb_count;
    uint32_t *groups = TEMP(ctx, uint32_t, on->triangle_count);
    float *densities = TEMP(ctx, float, mouth_group + 2);
    densities[mouth_group + 1] = MEMBRANE_DENSITY;
    for (uint32_t g = 0; g <= mouth_group; g++)
        densities[g] = g == 1 ? FACE_DENSITY : g == mouth_group ? MOUTH_DENSITY : 1;
    for (uint32_t t = 0; t < on->triangle_count; t++)
        groups[t] = group_of(of, mesh_triangle(on, t), mouth_group);
    return atlas_unwrap(ctx, &(atlas_input){on->positions, on->vertex_count, on->corners, on->triangle_count, groups,
                                            densities, side - swatch_width(side), side, chart_padding(side)});
}

/* Some of the skin's triangles, with a vertex of its own wherever the texture has a seam. Vertices come in the order
 * of their first use. `origins` receives the skin's vertex for each. */
static surface split_surface(context *ctx, const paint_subject *of, const vec3 *normals, const atlas *unwrapped,
                             uint32_t first, uint32_t count, uint32_t **origins)
{
    const mesh *whole = &of->skin->mesh;
    uint32_t *from = *origins = TEMP(ctx, uint32_t, 3 * (size_t)count),
             *latest = TEMP(ctx, uint32_t, whole->vertex_count), *earlier = TEMP(ctx, uint32_t, 3 * (size_t)count);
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
    made.weights = NEW(ctx, weights, vertices);
    made.uvs = unwrapped ? NEW(ctx, vec2, vertices) : NULL;
    for (uint32_t v = 0; v < vertices; v++) {
        made.mesh.positions[v] = whole->positions[from[v]];
        made.normals[v] = normals[from[v]];
        made.weights[v] = of->weights[from[v]];
        if (made.uvs)
            made.uvs[v] =
                (vec2){texels[v].x / (float)of->spec->budget.texture, texels[v].y / (float)of->spec->budget.texture};
    }
    if (made.uvs)
        made.tangents =
            tangents_compute(ctx, made.mesh.positions, made.normals, made.uvs, vertices, made.mesh.corners, count);
    return made;
}

static surface surface_of_pieces(context *ctx, const paint_subject *of, bool textured)
{
    const piece_meshes *from = of->piece_meshes;
    uint32_t count = from->mesh.vertex_count;
    surface made = {from->mesh, from->normals, NEW(ctx, weights, count), .uvs = textured ? NEW(ctx, vec2, count) : NULL,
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
    if (textured)
        made.tangents = tangents_compute(ctx, made.mesh.positions, made.normals, made.uvs, count, made.mesh.corners,
                                         made.mesh.triangle_count);
    return made;
}

static void colour_vertices(context *ctx, const bakery *work, const bake_source *source, surface *to)
{
    uint32_t width = TRAIT_MASKS + work->paints->coat_count;
    shade_batch *batch = TEMP(ctx, shade_batch, 1);
    /* Fine patterns would only speckle the vertices, so those coats are left out. */
    for (uint32_t c = 0; c < work->paints->coat_count; c++)
        batch->active |= (uint32_t)(work->paints->coats[c].pattern <= PATTERN_MOTTLING ||
                                    work->paints->coats[c].pattern == PATTERN_STRIPES)
                         << c;
    to->colours = NEW(ctx, vec3, to->mesh.vertex_count);
    for (uint32_t first = 0; first < to->mesh.vertex_count; first += FIELD_BATCH) {
        batch->field.count = lesser_count(FIELD_BATCH, to->mesh.vertex_count - first);
        for (uint32_t i = 0; i < batch->field.count; i++) {
            for (uint32_t k = 0; k < 3; k++)
                batch->field.position[k][i] = v3_at(to->mesh.positions[first + i], k);
            for (uint32_t t = 0; t < width; t++)
                batch->traits[t][i] = work->traits[(size_t)source->origins[first + i] * width + t];
        }
        CHOOSE_KERNEL(ctx, shade_points)(work->paints, batch);
        for (uint32_t i = 0; i < batch->field.count; i++)
            to->colours[first + i] = v3(batch->colour[0][i], batch->colour[1][i], batch->colour[2][i]);
    }
}

look paint_creature(context *ctx, const paint_subject *of, const atlas *unwrapped)
{
    scratch_mark mark = scratch_begin(ctx);
    const skin *on = of->skin;
    vec3 *normals = TEMP(ctx, vec3, on->mesh.vertex_count);
    mesh_vertex_normals(&on->mesh, normals);
    look made = {.map_side = unwrapped ? of->spec->budget.texture : 0, .roughness = of->spec->skin.roughness};
    made.surfaces[SURFACE_PIECES] = surface_of_pieces(ctx, of, unwrapped != NULL);
    palette paints = traits_palette(of);
    bakery work = {&paints, of->field, traits_find(ctx, of, normals), .into = &made};
    const uint32_t kinds[] = {SURFACE_SKIN, SURFACE_TONGUE, SURFACE_MEMBRANE};
    const uint32_t firsts[] = {0, on->closed_triangles, on->mesh.triangle_count - on->membrane_triangles,
                               on->mesh.triangle_count};
    for (uint32_t i = 0; i < COUNT_OF(kinds); i++) {
        uint32_t *origins;
        surface *each = &made.surfaces[kinds[i]];
        *each = split_surface(ctx, of, normals, unwrapped, firsts[i], firsts[i + 1] - firsts[i], &origins);
        work.sources[i] = (bake_source){each, origins};
        if (!unwrapped)
            colour_vertices(ctx, &work, &work.sources[i], each);
    }
    if (unwrapped) {
        for (uint32_t map = 0; map < MAPS; map++)
            made.maps[map] = NEW(ctx, uint8_t, 3 * (size_t)made.map_side * made.map_side);
        bake_skin(ctx, &work);
        swatch_paint(&made, of->spec->materials.items, of->spec->materials.count);
    }
    scratch_rewind(ctx, mark);
    return made;
}
