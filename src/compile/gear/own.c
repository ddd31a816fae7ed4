/* A user's model as a thing to hold: its meshes and materials as they are, and where it is gripped. */
#include "base/file.h"
#include "base/text.h"
#include "compile/gear/parts.h"
#include "geom/tangents.h"
#include "io/model.h"

enum { MOST_GEAR_MEBIBYTES = 64, MOST_GEAR_MESHES = 64 };
/* Shares of its length from one end. An origin between these was put at the grip; others are at a foot or a middle. */
static const float NEAREST_GRIP = 0.04f, FURTHEST_GRIP = 0.45f;
static const float ON_THE_HAFT = 0.04f; /* of its length: how far outside its box a grip may be */
static const float SHIELD_GAP = 0.06f;  /* metres from the grip to a shield's back */

static vec3 *normals_of_triangles(context *ctx, const mesh *of)
{
    vec3 *normals = NEW(ctx, vec3, of->vertex_count);
    for (uint32_t i = 0; i < 3 * of->triangle_count; i++)
        normals[of->corners[i]] = v3_add(normals[of->corners[i]], mesh_normal(of, i / 3));
    for (uint32_t v = 0; v < of->vertex_count; v++)
        normals[v] = v3_unit(normals[v]);
    return normals;
}

static void add_tangents(context *ctx, const model_part *from, surface *to)
{
    const mesh *of = &to->mesh;
    const float *given = from->primitive->tangents;
    to->mirrored = NEW(ctx, bool, of->vertex_count);
    to->tangents =
        tangents_compute(ctx, of->positions, to->normals, to->uvs, of->vertex_count, of->corners, of->triangle_count);
    const fold_split folds = tangents_split_folds(ctx, of->positions, to->normals, to->uvs, of->vertex_count,
                                                  of->corners, of->triangle_count);
    for (size_t v = 0; v < of->vertex_count; v++) {
        to->mirrored[v] = given ? given[4 * v + 3] < 0 : folds.mirrored[v];
        if (given)
            to->tangents[v] = v3_unit_or(
                v3_across(affine_direction(&from->to_world, v3_load(given + 4 * v)), to->normals[v]), to->tangents[v]);
    }
}

static surface surface_of_part(context *ctx, const model *whole, const model_part *from)
{
    const scene_primitive *own = from->primitive;
    uint32_t count = own->vertex_count;
    surface made = {
        {NEW(ctx, vec3, count), CLONE(ctx, uint32_t, own->indices, own->index_count), count, own->index_count / 3},
        .uvs = own->uvs ? CLONE(ctx, vec2, own->uvs, count) : NULL,
        .colours = own->colours ? NEW(ctx, vec3, count) : NULL};
    for (size_t v = 0; v < count; v++)
        made.mesh.positions[v] = model_point(from, whole->worlds, v);
    made.normals = normals_of_triangles(ctx, &made.mesh);
    const affine back = affine_inverse(&from->to_world);
    for (size_t v = 0; v < count; v++) {
        /* By the transpose of the inverse, as a node may be stretched. */
        vec3 normal = own->normals ? own->normals[v] : v3(0, 0, 0);
        made.normals[v] =
            v3_unit_or(v3(v3_dot(back.x, normal), v3_dot(back.y, normal), v3_dot(back.z, normal)), made.normals[v]);
        if (own->colours)
            made.colours[v] = v3_load(own->colours + 4 * v);
    }
    if (own->uvs && own->material != NONE && whole->scene->materials[own->material].normal_image != NONE)
        add_tangents(ctx, from, &made);
    return made;
}

/* `kept` has, for each of the file's images, its index here plus one. */
static uint32_t keep_image(context *ctx, const scene *from, uint32_t index, uint32_t *kept, overlays *to)
{
    if (index == NONE || kept[index])
        return index == NONE ? NONE : kept[index] - 1;
    bytes data = from->images[index].data;
    bool png = data.size > 4 && !memcmp(data.data, "\x89PNG", 4),
         jpeg = data.size > 3 && !memcmp(data.data, "\xff\xd8\xff", 3);
    if (!png && !jpeg)
        fail(ctx, (place){from->path, 0, 0}, "gear.texture", "texture %u is %s; export a GLB with PNG or JPEG textures",
             index, data.size ? "neither a PNG nor a JPEG" : "a file of its own");
    *PUSH(ctx, to->images) = (asset_image){text_format(ctx, "gear_%s_%u", path_stem(ctx, from->path), index),
                                           png ? "image/png" : "image/jpeg", data};
    kept[index] = to->images.count;
    return kept[index] - 1;
}

static overlays overlays_of_model(context *ctx, const model *whole)
{
    const scene *from = whole->scene;
    overlays made = {0};
    uint32_t *images = TEMP(ctx, uint32_t, from->image_count),
             *materials = TEMP(ctx, uint32_t, 2 * ((size_t)from->material_count + 1));
    for (const model_part *each = whole->parts.items; each < LIST_END(whole->parts); each++) {
        context_heed_cancel(ctx);
        /* A mesh with no UVs may not have a material with maps. */
        uint32_t m = lesser_count(each->primitive->material, from->material_count),
                 *kept = &materials[2 * m + !each->primitive->uvs];
        if (!*kept) {
            asset_material own = m < from->material_count ? from->materials[m] : overlay_material("", 0.7f);
            uint32_t *const maps[] = {&own.colour_image, &own.metallic_roughness_image, &own.normal_image,
                                      &own.occlusion_image, &own.emissive_image};
            for (uint32_t i = 0; i < COUNT_OF(maps); i++)
                *maps[i] = each->primitive->uvs ? keep_image(ctx, from, *maps[i], images, &made) : NONE;
            own.name = text_format(ctx, "gear_%s_%s", path_stem(ctx, from->path),
                                   *own.name ? own.name : text_format(ctx, "%u", m));
            *PUSH(ctx, made.materials) = own;
            *kept = made.materials.count;
        }
        *PUSH(ctx, made.meshes) = (overlay){GEAR_NODE, surface_of_part(ctx, whole, each), *kept - 1};
    }
    return made;
}

/* The least and the most that the model reaches that way. */
static vec2 span_along(const overlays *of, vec3 way)
{
    vec2 span = {FAR, -FAR};
    for (const overlay *each = of->meshes.items; each < LIST_END(of->meshes); each++) {
        for (uint32_t v = 0; v < each->surface.mesh.vertex_count; v++) {
            float along = v3_dot(each->surface.mesh.positions[v], way);
            span = (vec2){lesser(span.x, along), greater(span.y, along)};
        }
    }
    return span;
}

/* Of the file's axes, as made square to `beside`, the one along which it is longest; with `sign` -1, shortest. */
static vec3 side_of_box(const overlays *of, vec3 beside, float sign)
{
    const vec3 axes[] = {AXIS_Y, AXIS_Z, AXIS_X};
    vec3 best = AXIS_Y;
    float most = -FAR;
    for (uint32_t i = 0; i < COUNT_OF(axes); i++) {
        vec3 way = v3_across(axes[i], beside);
        vec2 span = span_along(of, v3_unit(way));
        /* Of two that are about alike, the first. */
        float length = sign * (span.y - span.x) * (1 - sign * 0.05f * (float)i);
        if (v3_length(way) > 0.5f && length > most) {
            most = length;
            best = v3_unit(way);
        }
    }
    return best;
}

/* The box of where the model's edges cross a plane. */
static bounds slice_of(const overlays *of, vec3 axis, float along)
{
    bounds box = NO_BOUNDS;
    for (const overlay *each = of->meshes.items; each < LIST_END(of->meshes); each++) {
        const mesh *own = &each->surface.mesh;
        for (uint32_t i = 0; i < 3 * own->triangle_count; i++) {
            vec3 a = own->positions[own->corners[i]], b = own->positions[own->corners[corner_after(i)]];
            float from = v3_dot(a, axis) - along, to = v3_dot(b, axis) - along;
            if ((from < 0) != (to < 0))
                box = bounds_with(box, v3_mix(a, b, from / (from - to)));
        }
    }
    return box;
}

static vec3 written_way(context *ctx, const held_spec *of, const char *key, vec3 way)
{
    if (v3_length(way) < 1e-3f)
        fail(ctx, origin_place(&of->from, key), "value.range",
             "%s points nowhere, or along the axis; write a direction such as [0, 0, 1]", key);
    return v3_unit(way);
}

static bool is_near_box(bounds box, vec3 point, float room)
{
    return v3_distance(bounds_size(bounds_with(box, point)), bounds_size(box)) <= room;
}

/* The grip as a frame in the model's own space. */
static affine find_haft(context *ctx, const held_spec *of, const overlays *shown, bounds like)
{
    const origin *from = &of->from;
    vec3 axis = origin_has(from, "axis") ? written_way(ctx, of, "axis", of->axis) : side_of_box(shown, v3(0, 0, 0), 1);
    vec3 at = origin_has(from, "grip") ? of->grip : v3(0, 0, 0);
    vec2 span = span_along(shown, axis);
    float length = span.y - span.x, share = (v3_dot(at, axis) - span.x) / length, from_end = lesser(share, 1 - share);
    bool meant = is_near_box(gear_bounds(shown), at, ON_THE_HAFT * length),
         found = origin_has(from, "grip") || (meant && from_end > NEAREST_GRIP && from_end < FURTHEST_GRIP);
    if (!origin_has(from, "axis") && meant && share > 1 - FURTHEST_GRIP) {
        axis = v3_scale(axis, -1);
        span = (vec2){-span.y, -span.x};
    }
    if (!found) {
        float along = mix(span.x, span.y, -like.low.y / bounds_size(like).y);
        bounds haft = slice_of(shown, axis, along);
        vec3 middle = bounds_middle(haft.low.x < FAR ? haft : gear_bounds(shown));
        at = v3_step(v3_across(middle, axis), axis, along);
    }
    vec3 edge = origin_has(from, "edge") ? written_way(ctx, of, "edge", v3_across(v3_unit_or(of->edge, axis), axis))
                                         : side_of_box(shown, axis, 1);
    span = span_along(shown, edge);
    if (!origin_has(from, "edge") && (span.x + span.y) / 2 - v3_dot(at, edge) < -0.05f * (span.y - span.x))
        edge = v3_scale(edge, -1);
    return (affine){v3_cross(axis, edge), axis, edge, at};
}

/* A shield's frame has its front along x. Its rim is behind its middle. */
static affine find_handle(context *ctx, const held_spec *of, const overlays *shown, bounds like)
{
    const origin *from = &of->from;
    vec3 up = origin_has(from, "axis") ? written_way(ctx, of, "axis", of->axis) : side_of_box(shown, v3(0, 0, 0), 1);
    vec3 front = origin_has(from, "edge") ? written_way(ctx, of, "edge", v3_across(v3_unit_or(of->edge, up), up))
                                          : side_of_box(shown, up, -1);
    vec3 middle = bounds_middle(gear_bounds(shown));
    vec2 height = span_along(shown, up), depth = span_along(shown, front);
    bounds rim = slice_of(shown, up, mix(height.x, height.y, 0.98f));
    if (!origin_has(from, "edge") && v3_dot(v3_sub(bounds_middle(rim), middle), front) > 0.1f * (depth.y - depth.x))
        front = v3_scale(front, -1);
    float unit = (height.y - height.x) / bounds_size(like).y;
    vec3 back = v3_step(v3_across(middle, front), front, span_along(shown, front).x - SHIELD_GAP * unit);
    vec3 forward = v3_cross(front, up);
    return (affine){front, up, forward,
                    origin_has(from, "grip") ? of->grip : v3_step(back, forward, -bounds_middle(like).z * unit)};
}

overlays gear_own_read(context *ctx, const held_spec *of, bounds like, uint32_t most_triangles)
{
    const place at = origin_place(&of->from, origin_has(&of->from, "file") ? "file" : "use");
    const model whole = model_read(ctx, file_read(ctx, of->file, at, MOST_GEAR_MEBIBYTES), of->file);
    uint32_t triangles = 0;
    for (const model_part *each = whole.parts.items; each < LIST_END(whole.parts); each++)
        triangles += each->primitive->index_count / 3;
    if (whole.parts.count > MOST_GEAR_MESHES)
        fail(ctx, at, "limit.count", "this model has %u meshes, and the most for a thing to hold is %d; join them",
             whole.parts.count, MOST_GEAR_MESHES);
    if (triangles > most_triangles)
        fail(ctx, at, "gear.triangles",
             "this model has %u triangles, which is over half of the budget; simplify it, or write \"budget\": "
             "{\"triangles\": %u} or more",
             triangles, 2 * triangles);
    scratch_mark mark = scratch_begin(ctx);
    overlays made = overlays_of_model(ctx, &whole);
    const bounds box = gear_bounds(&made);
    float size = v3_most(bounds_size(box));
    if (!(size > 1e-6f && v3_length(box.low) + v3_length(box.high) < 1e9f))
        fail(ctx, at, "gear.size", "this model has no size, or lies too far from its origin; export it again");
    if (origin_has(&of->from, "grip") && !is_near_box(box, of->grip, size / 4))
        fail(ctx, origin_place(&of->from, "grip"), "gear.grip",
             "the grip is far outside the model, which runs from [%s, %s, %s] to [%s, %s, %s]; write a point on its "
             "haft",
             text_number(ctx, box.low.x), text_number(ctx, box.low.y), text_number(ctx, box.low.z),
             text_number(ctx, box.high.x), text_number(ctx, box.high.y), text_number(ctx, box.high.z));
    const affine frame = (of->source->kind == GEAR_SHIELD ? find_handle : find_haft)(ctx, of, &made, like);
    vec2 span = span_along(&made, frame.y);
    float unit = greater(span.y - span.x, size / 2) / bounds_size(like).y;
    const affine from_gear = {v3_scale(frame.x, unit), v3_scale(frame.y, unit), v3_scale(frame.z, unit), frame.origin};
    gear_move((affine[]){affine_inverse(&from_gear)}, &made);
    scratch_rewind(ctx, mark);
    return made;
}
