/* A lid is a lune of a sphere just over the eye, from corner to corner, so it shuts by turning about its corners. The
 * skin is too coarse to do that itself. */
#include "base/sort.h"
#include "compile/face/face.h"
#include "geom/tangents.h"

enum { FINE_SEGMENTS = 6, COARSE_SEGMENTS = 4 };
static const float MOST_SHARE = 0.06f; /* of the budget */
static const float WIDEST_BAND = 36 * DEGREE, LASH_LINE = 14 * DEGREE;
static const float TUCKED = 20 * DEGREE;           /* how far a lid goes on under the skin */
static const float CLEARANCE = 1.02f, RIM = 0.97f; /* radii of the eye: under the middle of a face, and at the rim */
static const float LOWER_INSET = 0.975f;           /* so that the upper lid shuts over the lower */
static const float UPPER_LASHES = 0.04f, LOWER_LASHES = 0.15f; /* how much light the edges keep */
static const float EDGE_ROUNDING = 0.9f;
static const float PAINT_WITHIN = 2.3f; /* radii of the eye: the skin whose colour it takes */
static const float SWATCH_RANK = 0.65f; /* from the darkest, since small triangles crowd in the socket */

typedef struct lid {
    float edge, span; /* radians over the gaze, and from there to its hidden end */
    float way;        /* 1 for the upper, -1 for the lower */
    uint32_t bands;   /* of faces */
    bool is_fine;     /* its first two bands are a rim and a lash line */
} lid;

static lid lid_of(const eye_plan *eye, bool upper, uint32_t segments)
{
    float opening = eye->upper - eye->lower, rise = eye->lower_lid == NONE ? 0 : LOWER_LID_RISE * opening;
    lid made = {upper ? eye->upper : eye->lower, TUCKED + (upper ? opening - rise : rise), upper ? 1.0f : -1.0f,
                .is_fine = segments == FINE_SEGMENTS};
    made.bands = (made.is_fine ? 2 : 0) + (uint32_t)ceilf((made.span - (made.is_fine ? LASH_LINE : 0)) / WIDEST_BAND);
    return made;
}

uint32_t lids_triangles(const plan *of, uint32_t segments)
{
    uint32_t bands = 0;
    for (const eye_plan *each = of->eyes.items; segments && each < LIST_END(of->eyes); each++)
        if (each->upper > each->lower)
            bands += lid_of(each, true, segments).bands + lid_of(each, false, segments).bands;
    return bands * (2 * segments - 2);
}

uint32_t lids_segments(const plan *of, uint32_t budget, uint32_t room)
{
    uint32_t most = lesser_count((uint32_t)(MOST_SHARE * (float)budget), room);
    return lids_triangles(of, FINE_SEGMENTS) <= most     ? FINE_SEGMENTS
           : lids_triangles(of, COARSE_SEGMENTS) <= most ? COARSE_SEGMENTS
                                                         : 0;
}

typedef struct sewing {
    surface *to;
    const surface *skin;
    const uint32_t *swatch; /* the corners of the skin's triangle that lends its paint */
    affine frame;           /* the eye's */
    float radius;
    weights weights;
    uint32_t segments;
    bool flipped; /* the lid's triangles wind against its rows and columns */
} sewing;

static float lightness(const look *painted, const uint32_t *corners)
{
    const surface *on = &painted->surfaces[SURFACE_SKIN];
    if (!on->uvs)
        return v3_dot(on->colours[corners[0]], v3(1, 1, 1));
    vec2 sum = {0, 0};
    for (uint32_t k = 0; k < 3; k++)
        sum = (vec2){sum.x + on->uvs[corners[k]].x, sum.y + on->uvs[corners[k]].y};
    float side = (float)painted->map_side;
    const uint8_t *texel =
        painted->maps[MAP_COLOUR] + 3 * ((size_t)(side * sum.y / 3) * painted->map_side + (size_t)(side * sum.x / 3));
    return (float)(texel[0] + texel[1] + texel[2]);
}

/* Of the skin round an eye, the triangle of middling lightness: neither the socket's shadow nor a pale marking. */
static const uint32_t *find_swatch(context *ctx, const look *painted, const piece *ball)
{
    const mesh *on = &painted->surfaces[SURFACE_SKIN].mesh;
    uint32_t *near = TEMP(ctx, uint32_t, on->triangle_count), count = 0;
    float *lights = TEMP(ctx, float, on->triangle_count);
    for (uint32_t widening = 1; !count; widening *= 2) {
        float reach = (float)widening * PAINT_WITHIN * ball->width;
        for (uint32_t t = 0; t < on->triangle_count; t++) {
            if (v3_distance(on->positions[mesh_triangle(on, t)[0]], ball->base) > reach)
                continue;
            lights[count] = lightness(painted, mesh_triangle(on, t));
            near[count++] = t;
        }
    }
    return mesh_triangle(on, near[sort_order(ctx, lights, count)[(uint32_t)(SWATCH_RANK * (float)count)]]);
}

/* `at` runs from 0 to 1 between the corners, and from the edge to the hidden end. */
static uint32_t add_vertex(const sewing *work, vec3 way, float radius, vec2 at, float light)
{
    surface *to = work->to;
    uint32_t v = mesh_add_vertex(&to->mesh, affine_point(&work->frame, v3_scale(way, radius * work->radius)));
    const uint32_t *from = work->swatch;
    vec3 shares = v3(0.1f + 0.5f * at.x, 0.1f + 0.25f * at.y, 0.8f - 0.5f * at.x - 0.25f * at.y);
    if (work->flipped) /* its UVs must wind as the skin's do, or its tangents would be of the other hand */
        shares = v3(shares.y, shares.x, shares.z);
    to->normals[v] = affine_direction(&work->frame, way);
    to->weights[v] = work->weights;
    to->colours[v] = v3_scale(work->skin->colours ? work->skin->colours[from[0]] : v3(1, 1, 1), light);
    for (uint32_t k = 0; to->uvs && k < 3; k++) {
        to->uvs[v].x += v3_at(shares, k) * work->skin->uvs[from[k]].x;
        to->uvs[v].y += v3_at(shares, k) * work->skin->uvs[from[k]].y;
    }
    return v;
}

static void add_triangle(const sewing *work, uint32_t a, uint32_t b, uint32_t c)
{
    mesh_add_triangle(&work->to->mesh, a, work->flipped ? c : b, work->flipped ? b : c);
}

static float angle_of_band(const lid *of, uint32_t band)
{
    if (!of->is_fine)
        return of->edge + of->way * of->span * (float)band / (float)of->bands;
    return of->edge + (band < 2 ? 0 : of->way * mix(LASH_LINE, of->span, (float)(band - 2) / (float)(of->bands - 2)));
}

static void add_lid(sewing *work, lid of)
{
    work->flipped = (of.way > 0) != (v3_dot(v3_cross(work->frame.x, work->frame.y), work->frame.z) > 0);
    uint32_t columns = work->segments - 1;
    float radius = CLEARANCE / cosine(WIDEST_BAND / 2) / cosine(PI / 2 / (float)work->segments) *
                   (of.way > 0 ? 1 : LOWER_INSET),
          lashes = of.way > 0 ? UPPER_LASHES : LOWER_LASHES;
    uint32_t inner = add_vertex(work, v3(-1, 0, 0), radius, (vec2){0, 0.5f}, LOWER_LASHES);
    uint32_t outer = add_vertex(work, AXIS_X, radius, (vec2){1, 0.5f}, LOWER_LASHES), first = outer + 1;
    for (uint32_t band = 0; band <= of.bands; band++) {
        float angle = angle_of_band(&of, band);
        for (uint32_t column = 1; column <= columns; column++) {
            float across = (float)column / (float)work->segments, round = sine(PI * across);
            uint32_t v = add_vertex(work, v3(-cosine(PI * across), round * sine(angle), round * cosine(angle)),
                                    band < of.is_fine ? RIM : radius, (vec2){across, (float)band / (float)of.bands},
                                    band <= of.is_fine ? lashes : 1);
            /* A rounded edge shades the seam of a shut eye. */
            vec3 to_seam = affine_direction(&work->frame, v3(0, -of.way * cosine(angle), of.way * sine(angle)));
            work->to->normals[v] =
                v3_unit(v3_step(work->to->normals[v], to_seam, band <= of.is_fine ? EDGE_ROUNDING : 0));
        }
    }
    for (uint32_t band = 0, at = first; band < of.bands; band++, at += columns) {
        add_triangle(work, inner, at, at + columns);
        for (uint32_t v = at; v + 1 < at + columns; v++) {
            add_triangle(work, v, v + 1, v + 1 + columns);
            add_triangle(work, v, v + 1 + columns, v + columns);
        }
        add_triangle(work, at + columns - 1, outer, at + 2 * columns - 1);
    }
}

void lids_add(context *ctx, const plan *of, uint32_t segments, const look *painted, const piece_meshes *pieces,
              overlays *to)
{
    size_t triangles = lids_triangles(of, segments), room = 2 * triangles;
    if (!triangles)
        return;
    surface made = {{NEW(ctx, vec3, room), NEW(ctx, uint32_t, 3 * triangles)},
                    .normals = NEW(ctx, vec3, room),
                    .weights = NEW(ctx, weights, room),
                    .uvs = painted->map_side ? NEW(ctx, vec2, room) : NULL,
                    .colours = NEW(ctx, vec3, room)};
    for (const eye_plan *each = of->eyes.items; each < LIST_END(of->eyes); each++) {
        context_heed_cancel(ctx);
        if (each->upper <= each->lower)
            continue;
        scratch_mark mark = scratch_begin(ctx);
        const piece *ball = &of->pieces.items[each->piece];
        sewing work = {&made,
                       &painted->surfaces[SURFACE_SKIN],
                       find_swatch(ctx, painted, ball),
                       eye_frame(each, ball),
                       ball->width,
                       .segments = segments};
        work.weights = face_weights_in_eye(of, each, pieces, each->upper_lid);
        add_lid(&work, lid_of(each, true, segments));
        work.weights = face_weights_in_eye(of, each, pieces, each->lower_lid);
        add_lid(&work, lid_of(each, false, segments));
        scratch_rewind(ctx, mark);
    }
    if (made.uvs)
        made.tangents = tangents_compute(ctx, made.mesh.positions, made.normals, made.uvs, made.mesh.vertex_count,
                                         made.mesh.corners, made.mesh.triangle_count);
    *PUSH(ctx, to->meshes) = (overlay){"eyelids", made, NONE};
}
