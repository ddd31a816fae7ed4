#include "compile/pieces/thinning.h"

#include "base/sort.h"
#include "compile/pieces/lathe.h"
#include "compile/pieces/pieces.h"
#include "geom/adjacency.h"

enum { COARSE_EYE_SIDES = 6, EYE_SIDES = 8, FEWEST_SIDES = 3, MOST_FACETED_SIDES = 6 };
static const float SIDES_BY_WIDTH = 1.1f; /* times the root of the budget and of the width against the body */
static const float TOOTH_WORTH = 4;       /* against a spike of its size: a mouth is looked at */
static const float TWIN_SLACK = 0.999f;   /* of a worth: pieces as alike as this go or stay together */

static const float LEAST_CLAW = 0.33f; /* its width against the body, times the root of the budget: any less, and the
                                          facets leave no tip of a digit to hold it */
static const float EYE_DEPTH = 0.35f;  /* of its radius, from the facets down to its centre */

static float worth_of(const piece *of)
{
    return !of->profile || of->fixed ? FAR : of->length * of->width * (of->in_gum ? TOOTH_WORTH : 1);
}

uint32_t pieces_allot_in_style(context *ctx, const style_spec *style, piece_list *list, const body *on, uint32_t budget)
{
    if (!style->facets.from.name)
        return pieces_allot(list, on, budget);
    uint32_t count = list->count, triangles = 0;
    list->count = 0;
    for (const piece *each = list->items; each < list->items + count; each++)
        if (each->digit == ROOT_BONE || each->width / on->size * sqrtf((float)budget) >= LEAST_CLAW)
            list->items[list->count++] = *each;
    float *keys = TEMP(ctx, float, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        piece *each = &list->items[i];
        float sides = roundf(SIDES_BY_WIDTH * sqrtf((float)budget * each->width / on->size));
        each->sides = !each->profile ? (uint32_t)(style->coarse ? COARSE_EYE_SIDES : EYE_SIDES)
                                     : (uint32_t)clamp(sides, FEWEST_SIDES, MOST_FACETED_SIDES);
        keys[i] = -worth_of(each);
    }
    const uint32_t *order = sort_order(ctx, keys, list->count);
    float too_small = -1, room = style->facets.piece_share * (float)budget;
    for (uint32_t rank = 0; rank < list->count && too_small < 0; rank++) {
        const piece *each = &list->items[order[rank]];
        /* Eyes are not counted, or a spider would have no fangs. */
        room -= each->profile ? (float)lathe_triangle_count(each) : 0;
        too_small = room < 0 && worth_of(each) < FAR ? worth_of(each) / TWIN_SLACK : -1;
    }
    count = list->count;
    list->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (worth_of(&list->items[i]) <= too_small)
            continue;
        triangles += lathe_triangle_count(&list->items[i]);
        list->items[list->count++] = list->items[i];
    }
    return triangles;
}

void pieces_set_eyes_in_facets(const style_spec *style, const mesh *facets, piece_list *list)
{
    for (piece *eye = list->items; style->coarse && eye < LIST_END(*list); eye++) {
        vec3 front = v3_step(eye->base, eye->axis, EYE_DEPTH * eye->width), set = eye->base;
        float least = eye->width;
        for (uint32_t t = 0; !eye->profile && t < facets->triangle_count; t++) {
            const uint32_t *corners = mesh_triangle(facets, t);
            vec3 a = facets->positions[corners[0]], b = facets->positions[corners[1]],
                 c = facets->positions[corners[2]];
            vec3 shares = triangle_nearest(a, b, c, front), normal = v3_unit_or(triangle_normal(a, b, c), eye->axis);
            vec3 nearest = v3_step(v3_step(v3_scale(a, shares.x), b, shares.y), c, shares.z);
            if (v3_dot(normal, eye->axis) > 0 && v3_distance(nearest, front) < least) {
                least = v3_distance(nearest, front);
                set = v3_step(nearest, v3_unit(v3_add(normal, eye->axis)), -EYE_DEPTH * eye->width);
            }
        }
        eye->base = set;
    }
}

/* A point is inside if the triangles that a ray from it leaves by outnumber those that it enters by. */
static bool is_inside(const mesh *closed, vec3 point)
{
    const vec3 way = {0.13f, -0.95f, 0.28f}; /* along no edge of a symmetric skin */
    int winding = 0;
    for (uint32_t t = 0; t < closed->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(closed, t);
        vec3 a = v3_sub(closed->positions[corners[0]], point), b = v3_sub(closed->positions[corners[1]], point),
             c = v3_sub(closed->positions[corners[2]], point);
        float side = v3_dot(a, v3_cross(b, c)) > 0 ? 1.0f : -1.0f;
        if (side * v3_dot(way, v3_cross(a, b)) > 0 && side * v3_dot(way, v3_cross(b, c)) > 0 &&
            side * v3_dot(way, v3_cross(c, a)) > 0)
            winding += (int)side;
    }
    return winding > 0;
}

void pieces_drop_loose_teeth(const style_spec *style, const mesh *closed, piece_list *list)
{
    if (!style->coarse)
        return;
    uint32_t count = list->count;
    list->count = 0;
    for (const piece *each = list->items; each < list->items + count; each++)
        if (!each->in_gum || is_inside(closed, v3_step(each->base, each->axis, -each->root)))
            list->items[list->count++] = *each;
}
