/* Lays a grid on the skin by rays (Moller and Trumbore, Fast, Minimum Storage Ray/Triangle Intersection, 1997). */
#include "compile/wear/parts.h"

enum { TENSION_ROUNDS = 10 };

typedef struct wear_facet {
    vec3 centre;
    float reach_squared;
    uint32_t triangle;
} wear_facet;

/* The seat's own limb, and the trunk with the roots of the legs. A head bears only its own gear. */
static bool bears(const body *of, const wear_seat *seat, const skin_mark *mark)
{
    if (mark->bone == NONE || mark->zone > ZONE_LIP)
        return false;
    const bone *each = &of->bones[mark->bone];
    if (each->limb == NONE || each->kind == BONE_GIRDLE || each->limb == of->bones[seat->bone].limb)
        return true;
    const limb *own = &of->limbs[each->limb];
    return own->role == SINEW_LEG && mark->bone == own->first;
}

wear_target wear_aim(context *ctx, const outfit *of, const wear_seat *seat, const affine *frame, vec3 half)
{
    wear_target made = {of, seat->bone, .farthest = v3_most(half)};
    const skin *on = of->skin;
    if (!on)
        return made;
    made.facets = TEMP_UNSET(ctx, wear_facet, on->closed_triangles);
    uint8_t *codes = TEMP_UNSET(ctx, uint8_t, on->closed_vertices);
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        vec3 at = affine_local(frame, on->mesh.positions[v]);
        codes[v] =
            (uint8_t)((at.x > half.x) | (at.x < -half.x) << 1 | (at.y > half.y) << 2 | (at.y < -half.y) << 3 |
                      (at.z > half.z) << 4 | (at.z < -half.z) << 5 | !bears(&of->plan->body, seat, &on->marks[v]) << 6);
    }
    for (uint32_t t = 0; t < on->closed_triangles; t++) {
        const uint32_t *corners = mesh_triangle(&on->mesh, t);
        if (codes[corners[0]] & codes[corners[1]] & codes[corners[2]])
            continue;
        const vec3 *at = on->mesh.positions;
        vec3 centre = v3_scale(v3_add(v3_add(at[corners[0]], at[corners[1]]), at[corners[2]]), 1.0f / 3);
        float reach = 0;
        for (uint32_t k = 0; k < 3; k++)
            reach = greater(reach, v3_distance(centre, at[corners[k]]));
        made.facets[made.count++] = (wear_facet){centre, square(1.01f * reach), t};
    }
    return made;
}

wear_hit wear_cast(const wear_target *at, wear_ray ray)
{
    static const float SEAM = 1e-4f; /* so that no ray slips between two triangles */
    wear_hit best = {-1};
    for (uint32_t i = 0; i < at->count; i++) {
        const wear_facet *each = &at->facets[i];
        vec3 apart = v3_sub(each->centre, ray.from);
        if (v3_dot(apart, apart) - square(v3_dot(apart, ray.way)) > each->reach_squared)
            continue;
        const mesh *in = &at->of->skin->mesh;
        const uint32_t *corners = mesh_triangle(in, each->triangle);
        vec3 a = in->positions[corners[0]], ab = v3_sub(in->positions[corners[1]], a),
             ac = v3_sub(in->positions[corners[2]], a), p = v3_cross(ray.way, ac), from = v3_sub(ray.from, a),
             q = v3_cross(from, ab);
        float facing = v3_dot(ab, p);
        if (facing > -1e-20f)
            continue;
        float u = v3_dot(from, p) / facing, v = v3_dot(ray.way, q) / facing, distance = v3_dot(ac, q) / facing;
        if (u >= -SEAM && v >= -SEAM && u + v <= 1 + SEAM && distance > 0 && distance < at->farthest &&
            (best.distance < 0 || (distance > best.distance) == at->outermost))
            best = (wear_hit){distance, each->triangle, {greater(1 - u - v, 0), greater(u, 0), greater(v, 0)}};
    }
    return best;
}

static void add_shares(const weights *from, float share, float *to)
{
    for (uint32_t k = 0; k < 4; k++)
        to[from->bones[k]] += share * from->shares[k];
}

weights wear_weights_at(const outfit *of, wear_hit hit)
{
    float shares[MOST_BONES] = {0};
    for (uint32_t k = 0; k < 3; k++)
        add_shares(&of->bound[mesh_triangle(&of->skin->mesh, hit.triangle)[k]], v3_at(hit.shares, k), shares);
    return weights_from_shares(shares, of->plan->body.bone_count);
}

weights wear_blend(const outfit *of, const weights *a, const weights *b, float share)
{
    if (!of->skin || share <= 0 || share >= 1)
        return share >= 1 ? *b : *a;
    float shares[MOST_BONES] = {0};
    add_shares(a, 1 - share, shares);
    add_shares(b, share, shares);
    return weights_from_shares(shares, of->plan->body.bone_count);
}

/* Twice as fine as a sheet, to find the skin that bulges between its vertices. */
typedef struct survey {
    uint32_t columns, rows;
    bool closed;
    wear_ray *rays;
    wear_hit *hits;
} survey;

/* A ray that found no skin takes the mean of those that did beside it, spreading outward. */
static bool fill_misses(context *ctx, const survey *in)
{
    uint32_t count = in->columns * in->rows;
    wear_hit *before = TEMP(ctx, wear_hit, count);
    for (bool spread = true; spread;) {
        spread = false;
        for (uint32_t i = 0; i < count; i++)
            before[i] = in->hits[i];
        for (uint32_t i = 0; i < count; i++) {
            uint32_t c = i % in->columns, found = 0;
            const uint32_t beside[] = {c ? i - 1 : NONE, c + 1 < in->columns ? i + 1 : NONE, i - in->columns,
                                       i + in->columns};
            float sum = 0;
            for (uint32_t k = 0; k < 4 && before[i].distance < 0; k++) {
                if (beside[k] >= count || before[beside[k]].distance < 0)
                    continue;
                sum += before[beside[k]].distance;
                in->hits[i] = before[beside[k]];
                in->hits[i].distance = sum / (float)++found;
                spread = true;
            }
        }
    }
    return in->hits[0].distance >= 0;
}

static vec3 surveyed(const survey *in, uint32_t i)
{
    return v3_step(in->rays[i].from, in->rays[i].way, in->hits[i].distance);
}

/* Draws a ray's end out to the line between two others, if it lies under that. */
static void bridge(const survey *in, uint32_t i, uint32_t a, uint32_t b)
{
    const wear_ray *ray = &in->rays[i];
    vec3 from = surveyed(in, a), along = v3_sub(surveyed(in, b), from), aside = v3_across(along, ray->way);
    float share = v3_dot(v3_sub(ray->from, from), aside) / greater(v3_dot(aside, aside), 1e-20f);
    if (share > 0 && share < 1)
        in->hits[i].distance =
            greater(in->hits[i].distance, v3_dot(v3_sub(v3_step(from, along, share), ray->from), ray->way));
}

static void pull_taut(const survey *in)
{
    uint32_t last = in->columns - 1;
    for (uint32_t n = 0; n < TENSION_ROUNDS * in->rows; n++) {
        uint32_t r = n % in->rows, first = r * in->columns;
        for (uint32_t c = 0; c <= last; c++) {
            if (in->closed || (c && c < last))
                bridge(in, first + c, first + (c ? c : last) - 1, first + (c < last ? c : 0) + 1);
            if (r && r + 1 < in->rows && n < 2 * in->rows)
                bridge(in, first + c, first + c - in->columns, first + c + in->columns);
        }
    }
}

/* Raises the vertices round each bulge until the flat between them clears it. */
static void clear_bulges(const survey *in, wear_sheet *to)
{
    for (uint32_t i = 0; i < in->columns * in->rows; i++) {
        uint32_t c = i % in->columns, r = i / in->columns, corners[4];
        vec3 middle = {0};
        for (uint32_t k = 0; k < 4; k++) {
            corners[k] = (r + k / 2) / 2 * 2 * in->columns + (c + k % 2) / 2 * 2;
            middle = v3_step(middle, surveyed(in, corners[k]), 0.25f);
        }
        float bulge = v3_dot(v3_sub(surveyed(in, i), middle), in->rays[i].way);
        for (uint32_t k = 0; k < 4; k++) {
            float *distance = &to->distances[(r + k / 2) / 2 * to->columns + (c + k % 2) / 2];
            *distance = greater(*distance, in->hits[corners[k]].distance + bulge);
        }
    }
    for (uint32_t r = 0; to->closed && r < to->rows; r++) {
        float *first = &to->distances[(size_t)r * to->columns], *last = first + to->columns - 1;
        *first = *last = greater(*first, *last);
    }
}

wear_sheet wear_stretch(context *ctx, const wear_target *at, wear_sheet size, wear_chart chart, const void *data,
                        float fallback)
{
    context_heed_cancel(ctx);
    wear_sheet made = size;
    survey fine = {2 * size.columns - 1, 2 * size.rows - 1, size.closed};
    uint32_t count = size.columns * size.rows, fine_count = fine.columns * fine.rows;
    fine.rays = TEMP(ctx, wear_ray, fine_count);
    fine.hits = TEMP(ctx, wear_hit, fine_count);
    for (uint32_t i = 0; i < fine_count; i++) {
        uint32_t c = i % fine.columns, r = i / fine.columns;
        fine.rays[i] =
            size.closed && c + 1 == fine.columns
                ? fine.rays[i - c]
                : chart(data, (vec2){(float)c / (float)(fine.columns - 1), (float)r / (float)(fine.rows - 1)});
        fine.hits[i] = wear_cast(at, fine.rays[i]);
    }
    bool found = fill_misses(ctx, &fine);
    for (uint32_t i = 0; !found && i < fine_count; i++)
        fine.hits[i].distance = fallback;
    if (found)
        pull_taut(&fine);
    made.rays = TEMP(ctx, wear_ray, count);
    made.distances = TEMP(ctx, float, count);
    made.vertices = TEMP(ctx, wear_vertex, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t c = i % size.columns, r = i / size.columns, own = 2 * (r * fine.columns + c);
        made.rays[i] = fine.rays[own];
        made.vertices[i].uv = (vec2){(float)c / (float)(size.columns - 1), (float)r / (float)(size.rows - 1)};
        made.vertices[i].weights = size.closed && c + 1 == size.columns ? made.vertices[i - c].weights
                                   : found                              ? wear_weights_at(at->of, fine.hits[own])
                                                                        : weights_of_bone(at->bone);
    }
    clear_bulges(&fine, &made);
    return made;
}

void wear_find_normals(wear_sheet *sheet)
{
    uint32_t last = sheet->columns - 1;
    for (uint32_t i = 0; i < sheet->columns * sheet->rows; i++) {
        uint32_t c = i % sheet->columns, r = i / sheet->columns;
        const wear_vertex *own = &sheet->vertices[i], *before = c ? own - 1 : own + (sheet->closed ? last - 1 : 0),
                          *after = c < last ? own + 1 : own - (sheet->closed ? last - 1 : 0),
                          *above = r ? own - sheet->columns : own,
                          *below = r + 1 < sheet->rows ? own + sheet->columns : own;
        vec3 across = v3_sub(after->point, before->point), down = v3_sub(below->point, above->point),
             way = sheet->rays[i].way;
        /* At a pole, all of a row is one point. */
        vec3 normal = v3_length(across) < 0.01f * v3_length(down) ? way : v3_unit_or(v3_cross(across, down), way);
        sheet->vertices[i].normal = v3_scale(normal, v3_dot(normal, way) < 0 ? -1.0f : 1.0f);
    }
}

void wear_settle(wear_sheet *sheet)
{
    for (uint32_t i = 0; i < sheet->columns * sheet->rows; i++)
        sheet->vertices[i].point = v3_step(sheet->rays[i].from, sheet->rays[i].way, sheet->distances[i]);
    wear_find_normals(sheet);
}

static wear_vertex between(const outfit *of, const wear_vertex *a, const wear_vertex *b, float share)
{
    return (wear_vertex){v3_mix(a->point, b->point, share),
                         v3_unit(v3_mix(a->normal, b->normal, share)),
                         {mix(a->uv.x, b->uv.x, share), mix(a->uv.y, b->uv.y, share)},
                         mix(a->shade, b->shade, share),
                         wear_blend(of, &a->weights, &b->weights, share)};
}

wear_vertex wear_sample(const outfit *of, const wear_sheet *sheet, vec2 at)
{
    float x = clamp(at.x, 0, 1) * (float)(sheet->columns - 1), y = clamp(at.y, 0, 1) * (float)(sheet->rows - 1);
    uint32_t c = lesser_count((uint32_t)x, sheet->columns - 2), r = lesser_count((uint32_t)y, sheet->rows - 2);
    const wear_vertex *first = &sheet->vertices[r * sheet->columns + c], *next = first + sheet->columns;
    const wear_vertex upper = between(of, first, first + 1, x - (float)c),
                      lower = between(of, next, next + 1, x - (float)c);
    return between(of, &upper, &lower, y - (float)r);
}
