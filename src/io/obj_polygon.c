/* Cuts polygons into triangles by clipping ears. */
#include "base/mesh.h"
#include "io/obj_parts.h"

typedef struct outline {
    vec2 *points; /* in its own plane, anticlockwise */
    uint32_t *after, *before;
    uint64_t spent;
} outline;

static float turn_of(vec2 a, vec2 b, vec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool coincide(vec2 a, vec2 b)
{
    return a.x == b.x && a.y == b.y;
}

static float turn_at(const outline *of, uint32_t corner)
{
    return turn_of(of->points[of->before[corner]], of->points[corner], of->points[of->after[corner]]);
}

static bool is_ear(outline *of, uint32_t corner)
{
    uint32_t before = of->before[corner], after = of->after[corner];
    vec2 a = of->points[before], b = of->points[corner], c = of->points[after];
    of->spent++;
    if (turn_of(a, b, c) <= 0)
        return false;
    for (uint32_t other = of->after[after]; other != before; other = of->after[other]) {
        vec2 p = of->points[other];
        of->spent++;
        /* An outline that is bridged to a hole passes through some points twice. */
        if (turn_of(a, b, p) >= 0 && turn_of(b, c, p) >= 0 && turn_of(c, a, p) >= 0 && !coincide(p, a) &&
            !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

static outline flatten(context *ctx, const vec3 *points, uint32_t count)
{
    outline made = {TEMP(ctx, vec2, count), TEMP(ctx, uint32_t, count), TEMP(ctx, uint32_t, count)};
    float size = greater(v3_most(bounds_size(bounds_of(points, count))), 1 / FAR);
    vec3 normal = {0}, last = {0};
    for (uint32_t i = 1; i < count; i++) {
        vec3 next = v3_scale(v3_sub(points[i], points[0]), 1 / size);
        normal = v3_add(normal, v3_cross(last, next));
        last = next;
    }
    normal = v3_unit(normal);
    vec3 x = v3_perpendicular(normal), y = v3_cross(normal, x);
    for (uint32_t i = 0; i < count; i++) {
        vec3 from = v3_scale(v3_sub(points[i], points[0]), 1 / size);
        made.points[i] = (vec2){v3_dot(from, x), v3_dot(from, y)};
        made.after[i] = (i + 1) % count;
        made.before[i] = (i + count - 1) % count;
    }
    return made;
}

bool obj_cut_polygon(context *ctx, const vec3 *points, uint32_t count, uint32_t *triangles, uint64_t *effort)
{
    scratch_mark mark = scratch_begin(ctx);
    outline left = flatten(ctx, points, count);
    bool convex = true;
    for (uint32_t i = 0; i < count; i++)
        convex &= turn_at(&left, i) > 0;
    /* Starting at the second corner cuts a convex polygon into the fan that other programs show. */
    for (uint32_t corner = 1; count > 2 && left.spent <= *effort; count--, triangles += 3) {
        /* An outline that crosses itself may have no ear, and then any corner will do. */
        for (uint32_t tried = 0; !convex && count > 3 && tried < count && !is_ear(&left, corner); tried++)
            corner = left.after[corner];
        uint32_t before = left.before[corner], after = left.after[corner];
        triangles[0] = before;
        triangles[1] = corner;
        triangles[2] = after;
        left.after[before] = after;
        left.before[after] = before;
        corner = after;
        context_heed_cancel_at(ctx, count);
    }
    scratch_rewind(ctx, mark);
    if (left.spent > *effort)
        return false;
    *effort -= left.spent;
    return true;
}
