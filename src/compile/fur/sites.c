/* Spreads cards evenly over their skin, by dart throwing (Cook, Stochastic Sampling in Computer Graphics, 1986). */
#include "compile/fur/parts.h"

enum { DARTS_A_CARD = 10 };
static const float SPACING = 0.7f;       /* of a square grid's pitch: darts fill a surface at about 0.8 */
static const float LEAST_MASK = 0.4f;    /* under which nothing grows, so that no tuft stands alone */
static const float SHORTEST_EDGE = 0.6f; /* of its length, where the mask ends */
/* A coat shortens with the girth of what it is on, and skin that would have less than this share is left to paint. */
static const float GIRTH_POWER = 0.55f, SHORTEST_COAT = 0.46f, HEAD_COAT = 0.55f;
/* Toward a face, fur is no longer than this share of its way to the nearest eye, down to a share of its length. */
static const float COAT_SLOPE = 0.6f, MANE_SLOPE = 0.9f, SHORTEST_BY_FACE = 0.36f;
static const float FACE_REACH = 2.2f; /* trunk radii from an eye, past which even the longest fur is whole */

static float size_by_face(const pelt *on, float reach, uint32_t v)
{
    float away = reach;
    for (const piece_anchor *eye = on->of->skin->anchors.items; eye < LIST_END(on->of->skin->anchors); eye++)
        if (eye->is_eye)
            away = lesser(away, v3_distance(eye->base, on->closed.positions[v]));
    return greater(away / reach, SHORTEST_BY_FACE);
}

static float size_on_bone(const body *of, uint32_t b, float trunk)
{
    const bone *each = &of->bones[b];
    if (each->kind == BONE_HELPER)
        return size_on_bone(of, each->helps, trunk);
    if (each->kind == BONE_JAW || each->kind == BONE_FLESH || each->kind == BONE_GIRDLE)
        return size_on_bone(of, each->parent, trunk);
    float girth = (bone_girth(each) + (each->end_radius.x + each->end_radius.y) / 2) / 2,
          size = lesser(power(girth / trunk, GIRTH_POWER), 1);
    if (each->limb != NONE && of->limbs[each->limb].role == SINEW_TAIL)
        return greater(size, (1 + SHORTEST_COAT) / 2);
    return each->kind == BONE_HEAD ? HEAD_COAT : size;
}

static float area_of(const pelt *on, const crop *of, uint32_t t)
{
    const uint32_t *corners = mesh_triangle(&on->closed, t);
    float sum = 0;
    for (uint32_t k = 0; k < 3; k++)
        sum += of->sizes[corners[k]] > 0 ? 1 / of->sizes[corners[k]] : 0;
    return sum > 0 ? sum * v3_length(mesh_normal(&on->closed, t)) / 6 : 0;
}

void sites_measure(context *ctx, const pelt *on, crop *of)
{
    const body *skeleton = &on->of->plan->body;
    fur_kind kind = (fur_kind)of->spec->kind;
    bool is_coat = !fur_is_placed(of->spec) && !of->spec->of_head && (kind == FUR_COAT || kind == FUR_FEATHERS);
    float on_bones[MOST_BONES], trunk = plan_trunk_radius(on->of->plan);
    for (uint32_t b = 0; b < skeleton->bone_count; b++)
        on_bones[b] = is_coat ? size_on_bone(skeleton, b, trunk) : 1;
    float reach = lesser(of->length / (kind == FUR_MANE ? MANE_SLOPE : COAT_SLOPE), FACE_REACH * trunk);
    of->sizes = TEMP(ctx, float, on->closed.vertex_count);
    for (uint32_t v = 0; v < on->closed.vertex_count; v++) {
        float size = 0;
        for (uint32_t k = 0; k < 4 && of->mask[v] >= LEAST_MASK; k++)
            size += on->of->weights[v].shares[k] * on_bones[on->of->weights[v].bones[k]];
        of->sizes[v] = size < SHORTEST_COAT ? 0 : size * mix(SHORTEST_EDGE, 1, smoothstep(LEAST_MASK, 1, of->mask[v]));
        if (of->sizes[v] > 0 && (kind == FUR_COAT || kind == FUR_MANE))
            of->sizes[v] = lesser(of->sizes[v], size_by_face(on, reach, v));
    }
    for (uint32_t t = 0; t < on->closed.triangle_count; t++)
        of->area += area_of(on, of, t);
}

/* The sites taken, in a hashed grid whose cells are twice the widest spacing. */
typedef struct board {
    follicle *sites;
    uint32_t *heads, *nexts; /* each a site plus one */
    uint32_t mask, count;
    float cell;
} board;

static uint32_t *slot_of(const board *in, vec3 point)
{
    uint32_t hash = (uint32_t)(int64_t)floorf(point.x / in->cell) * 73856093U ^
                    (uint32_t)(int64_t)floorf(point.y / in->cell) * 19349663U ^
                    (uint32_t)(int64_t)floorf(point.z / in->cell) * 83492791U;
    return &in->heads[hash & in->mask];
}

/* The far side of a thin limb is no neighbour. */
static bool is_crowded(const board *in, const follicle *at, float spacing)
{
    for (uint32_t k = 0; k < 8; k++) {
        vec3 corner = v3(k & 1 ? 1.0f : -1.0f, k & 2 ? 1.0f : -1.0f, k & 4 ? 1.0f : -1.0f);
        for (uint32_t i = *slot_of(in, v3_step(at->point, corner, in->cell / 2)); i; i = in->nexts[i - 1]) {
            vec3 apart = v3_sub(in->sites[i - 1].point, at->point);
            if (v3_dot(apart, apart) < square(spacing) && v3_dot(in->sites[i - 1].normal, at->normal) > 0)
                return true;
        }
    }
    return false;
}

static follicle throw_dart(const pelt *on, const float *areas_to, dice *luck)
{
    uint32_t low = 0, high = on->closed.triangle_count - 1;
    float aim = dice_between(luck, 0, areas_to[high]);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (areas_to[middle] > aim)
            high = middle;
        else
            low = middle + 1;
    }
    float out = sqrtf(dice_between(luck, 0, 1));
    float across = dice_between(luck, 0, 1);
    return pelt_at(on, low, v3(1 - out, out * (1 - across), out * across));
}

follicle *sites_scatter(context *ctx, const pelt *on, crop *of, dice *luck)
{
    float *areas_to = TEMP(ctx, float, on->closed.triangle_count), sum = 0;
    for (uint32_t t = 0; t < on->closed.triangle_count; t++)
        areas_to[t] = sum += area_of(on, of, t);
    float spacing = SPACING * sqrtf(of->area / (float)of->count);
    board taken = {TEMP(ctx, follicle, of->count), .nexts = TEMP(ctx, uint32_t, of->count), .mask = 1,
                   .cell = 2 * spacing};
    while (taken.mask < 2 * of->count)
        taken.mask = 2 * taken.mask + 1;
    taken.heads = TEMP(ctx, uint32_t, taken.mask + 1);
    for (uint32_t n = 0; n < DARTS_A_CARD * of->count && taken.count < of->count; n++) {
        context_heed_cancel_at(ctx, n);
        follicle at = throw_dart(on, areas_to, luck);
        float size = pelt_value(on, &at, of->sizes);
        if (size < SHORTEST_COAT * SHORTEST_EDGE || is_crowded(&taken, &at, spacing * sqrtf(size)))
            continue;
        uint32_t *slot = slot_of(&taken, at.point);
        taken.nexts[taken.count] = *slot;
        taken.sites[taken.count] = at;
        *slot = ++taken.count;
    }
    of->count = taken.count;
    return taken.sites;
}
