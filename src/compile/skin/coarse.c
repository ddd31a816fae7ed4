/* By error alone a thin limb would shrink to a blade, and sockets and lips would take what the body needs. */
#include "compile/skin/coarse.h"

#include "geom/adjacency.h"
#include "geom/tidy.h"

/* Edges get shorter by this power of how much thinner a part is than a usual trunk, whose girth is in body sizes. */
static const float THIN_POWER = 0.45f, TRUNK_GIRTH = 0.075f;
static const float MOST_DETAIL = 3.2f, MOST_HEAD_DETAIL = 2;
static const float HEAD = 1.45f, LIPS = 2.2f, FEATURES = 1.45f; /* factors on the head's, but the lips' is whole */
static const float BY_EYE = 2;                                  /* its radii */
static const float FINGERS = 2;    /* times its own, the girth that a digit counts for: it may merge with the next */
static const float FEATURE = 3;    /* the detail that a nose asks for, and more than a skull does */
static const float SLIVER = 0.18f; /* the sine of its least angle: a little over 10 degrees */
static const float MOST_SLIVERS = 0.012f; /* of the triangles, which leaves some of the 2 % for the mouth */
static const float SLIVER_WEIGHT = 5;     /* makes edges about a third shorter */
static const float LIP_WEIGHT = 12;       /* and these about half as long */
enum { LIP_STEPS = 3 }; /* edges on each side of a mouth: two for lips that part, and one for the cheek */

static bool holds_membrane(const plan *of, const bone *digit)
{
    for (const membrane_plan *each = of->membranes.items; each < LIST_END(of->membranes); each++)
        if (each->limb == digit->limb)
            return true;
    return false;
}

static float girth_at(const plan *of, const shape *owner, vec3 point)
{
    const bone *on = &of->body.bones[owner->bone];
    if (on->kind == BONE_DIGIT)
        return bone_girth(on) * (holds_membrane(of, on) ? 1 : FINGERS);
    if (on->kind != BONE_SEGMENT && on->kind != BONE_END)
        return bone_girth(on);
    return mix(bone_girth(on), (on->end_radius.x + on->end_radius.y) / 2, segment_share(on->start, on->end, point));
}

float coarse_detail(const plan *of, const shape *owner, vec3 point, float lips)
{
    float detail = power(TRUNK_GIRTH * of->body.size / girth_at(of, owner, point), THIN_POWER);
    if (of->body.bones[owner->bone].kind != BONE_HEAD)
        return greater(lesser(lips, LIPS), clamp(detail, 1, MOST_DETAIL));
    bool is_feature = owner->detail >= FEATURE;
    for (const eye_plan *each = of->eyes.items; each < LIST_END(of->eyes); each++) {
        const piece *ball = &of->pieces.items[each->piece];
        is_feature |= v3_distance(point, ball->base) < BY_EYE * ball->width;
    }
    return greater(lesser(lips, LIPS), clamp(detail, 1, MOST_HEAD_DETAIL) * HEAD * (is_feature ? FEATURES : 1));
}

static bool is_sliver(const mesh *of, uint32_t t)
{
    const uint32_t *corners = mesh_triangle(of, t);
    return least_angle_sine(of->positions[corners[0]], of->positions[corners[1]], of->positions[corners[2]]) < SLIVER;
}

bool coarse_weigh_slivers(context *ctx, const mesh *made, const mesh *fine, float *stiffness)
{
    uint32_t count = 0;
    for (uint32_t t = 0; t < made->triangle_count; t++)
        count += is_sliver(made, t);
    if ((float)count <= MOST_SLIVERS * (float)made->triangle_count)
        return false;
    bool *near = TEMP(ctx, bool, fine->vertex_count);
    for (uint32_t t = 0; t < made->triangle_count; t++) {
        if (!is_sliver(made, t))
            continue;
        context_heed_cancel(ctx);
        const uint32_t *corners = mesh_triangle(made, t);
        vec3 a = made->positions[corners[0]], b = made->positions[corners[1]], c = made->positions[corners[2]];
        vec3 middle = v3_scale(v3_add(a, v3_add(b, c)), 1.0f / 3);
        float reach = greater(v3_distance(a, b), v3_distance(a, c)) / 2;
        for (uint32_t v = 0; v < fine->vertex_count; v++)
            near[v] |= v3_distance(fine->positions[v], middle) < reach;
    }
    for (uint32_t v = 0; v < fine->vertex_count; v++)
        stiffness[v] *= near[v] ? SLIVER_WEIGHT : 1;
    return true;
}

static bool is_on_outline(const mouth_plan *mouth, const lined_mesh *of, uint32_t v)
{
    return of->lines[v] & LINE_CUT &&
           v3_distance(of->mesh.positions[v], mouth->frame.origin) < mouth->hinge_depth + 2 * mouth->half_width;
}

bool coarse_weigh_lips(const plan *of, const lined_mesh *made, const lined_mesh *fine, float *stiffness)
{
    bool any = false;
    for (const mouth_plan *mouth = of->mouths.items; mouth < LIST_END(of->mouths); mouth++) {
        bool halved = of->shapes.symmetric && mouth->frame.origin.x < of->finest_cell;
        uint32_t count = 0;
        for (uint32_t v = 0; v < made->mesh.vertex_count; v++)
            count += is_on_outline(mouth, made, v);
        if (!count || count > (halved ? LIP_STEPS : 2 * LIP_STEPS))
            continue;
        any = true;
        for (uint32_t v = 0; v < fine->mesh.vertex_count; v++)
            stiffness[v] *= is_on_outline(mouth, fine, v) ? LIP_WEIGHT : 1;
    }
    return any;
}

float coarse_eye_reach(const mesh *made, const piece *eye)
{
    float reach = eye->width;
    for (uint32_t t = 0; t < made->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(made, t);
        vec3 a = made->positions[corners[0]], b = made->positions[corners[1]], c = made->positions[corners[2]];
        vec3 shares = triangle_nearest(a, b, c, eye->base);
        if (v3_distance(v3_step(v3_step(v3_scale(a, shares.x), b, shares.y), c, shares.z), eye->base) < eye->width)
            for (uint32_t k = 0; k < 3; k++)
                reach = greater(reach, v3_distance(made->positions[corners[k]], eye->base));
    }
    return reach;
}
