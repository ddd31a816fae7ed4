/* Where each kind grows, and where nothing may. */
#include "base/text.h"
#include "compile/fur/parts.h"

static const float EYE_NEAR = 1.7f, EYE_CLEAR = 2.8f;      /* radii of the eye, between which fur comes in */
static const float SOLE_NEAR = 0.012f, SOLE_CLEAR = 0.03f; /* body sizes over the floor */
static const float LIP_NEAR = 0.12f, LIP_CLEAR = 0.3f;     /* mouth units from the line of the lips */
static const float EDGE = 12 * DEGREE;                     /* over which `spread` fades */
/* The hairline's height on a skull of radius 1: at the nape, over the ears and on the brow. */
static const float NAPE = -0.7f, TEMPLE = -0.02f, BROW = 0.48f, HAIRLINE_FADE = 0.07f;

/* The bone whose flesh a helper, a jaw or a soft mass moves. */
static uint32_t served_by(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    if (each->kind == BONE_HELPER)
        return each->swing_share > 0 ? each->helps : each->parent;
    return each->kind == BONE_JAW || each->kind == BONE_FLESH ? served_by(of, each->parent) : b;
}

typedef struct spot {
    const fur_subject *of;
    const skin_mark *mark;
    vec3 point, normal;
    const weights *held;
    float on_head, on_neck, on_extremity;
    vec3 in_skull; /* left, up and forward, in its radii; if any of it is on a head */
} spot;

static spot spot_at(const fur_subject *of, const shape *const *skulls, uint32_t v, vec3 normal)
{
    const body *skeleton = &of->plan->body;
    spot made = {of, &of->skin->marks[v], of->skin->mesh.positions[v], normal, &of->weights[v]};
    for (uint32_t k = 0; k < 4 && made.held->shares[k] > 0; k++) {
        uint32_t b = served_by(skeleton, made.held->bones[k]);
        const bone *each = &skeleton->bones[b];
        if (skulls[b]) {
            vec3 from = v3_sub(made.point, skulls[b]->frame.origin), radii = skulls[b]->radii;
            made.in_skull = v3(v3_dot(from, each->frame.x) / radii.x, v3_dot(from, each->frame.y) / radii.y,
                               v3_dot(from, each->frame.z) / radii.z);
            made.on_head += made.held->shares[k];
        }
        made.on_neck += each->kind == BONE_NECK ? made.held->shares[k] : 0;
        bool by_head =
            each->limb != NONE &&
            skeleton->bones[skeleton->bones[limb_root(&skeleton->limbs[each->limb])].parent].kind == BONE_HEAD;
        if (by_head || each->kind == BONE_END || each->kind == BONE_TOES || each->kind == BONE_DIGIT)
            made.on_extremity += made.held->shares[k];
    }
    return made;
}

static float on_limb(const spot *at, const char *name)
{
    const body *of = &at->of->plan->body;
    float share = 0;
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t l = of->bones[served_by(of, at->held->bones[k])].limb;
        share += l != NONE && text_equal(of->limbs[l].name, name) ? at->held->shares[k] : 0;
    }
    return share;
}

static float on_scalp(const spot *at)
{
    vec3 way = v3_unit(at->in_skull);
    float line = way.z < 0 ? mix(TEMPLE, NAPE, smoothstep(-0.15f, -0.7f, way.z))
                           : mix(TEMPLE, BROW, smoothstep(0.3f, 0.75f, way.z));
    return smoothstep(0.1f, 0.5f, at->on_head) * smoothstep(line - HAIRLINE_FADE, line + HAIRLINE_FADE, way.y);
}

/* The sides of the upper lip, near the front. */
static float on_whisker_pad(const spot *at)
{
    const mouth_plan *mouth = mouth_of_head(at->of->plan, at->mark->head);
    if (!mouth)
        return 0;
    vec3 in = v3_scale(mouth_coordinates(mouth, at->point), 1 / mouth_unit(mouth));
    return smoothstep(0.8f, 0.5f, in.y) * smoothstep(0, 0.1f, in.y) * smoothstep(1.2f, 0.8f, in.z) *
           smoothstep(0.35f, 0.6f, fabsf(v3_dot(at->normal, mouth->frame.x)));
}

/* A hard box, or flesh that a layer makes glossy, such as a shell or a bill. */
static bool is_bare(const spot *at)
{
    static const float GLOSSY = 0.55f;
    const skin_spec *paint = &at->of->spec->skin;
    const char *name = at->of->plan->shapes.all.items[at->mark->shape].name;
    for (const layer_spec *each = paint->layers.items; each < LIST_END(paint->layers); each++)
        for (uint32_t i = 0; i < each->parts.count && each->roughness < GLOSSY; i++)
            if (text_equal(each->parts.items[i], name) && origin_has(&each->from, "roughness"))
                return true;
    return at->mark->hard && at->of->plan->shapes.all.items[at->mark->shape].rounding > 0;
}

static float home_of_kind(const fur_spec *fur, const spot *at)
{
    float behind_face = at->on_head * smoothstep(0.4f, 0, at->in_skull.z);
    if (fur->kind == FUR_WHISKERS)
        return on_whisker_pad(at);
    if (fur->kind == FUR_HAIR)
        return on_scalp(at);
    if (fur->kind == FUR_MANE)
        return is_bare(at) ? 0 : smoothstep(0.15f, 0.5f, (fur->of_head ? 0 : at->on_neck) + behind_face);
    if (fur->of_head || fur->where == REGION_FACE)
        return at->on_head;
    if (fur->kind == FUR_PLATES)
        return 1 - at->on_head;
    if (is_bare(at))
        return 0;
    return greater(1 - at->on_head - (fur->where == REGION_TIPS ? 0 : at->on_extremity), 0) + behind_face;
}

static float clear_of_eyes(const spot *at)
{
    float clear = 1;
    const skin *on = at->of->skin;
    for (const piece_anchor *each = on->anchors.items; each < LIST_END(on->anchors); each++)
        if (each->is_eye)
            clear = lesser(clear, smoothstep(EYE_NEAR, EYE_CLEAR, v3_distance(each->base, at->point) / each->radius));
    return clear;
}

static float clear_of_lips(const spot *at)
{
    const mouth_plan *mouth = mouth_of_head(at->of->plan, at->mark->head);
    if (!mouth)
        return 1;
    vec3 in = mouth_coordinates(mouth, at->point);
    float behind = greater(in.z - mouth->opening_depth, 0);
    return smoothstep(LIP_NEAR, LIP_CLEAR, sqrtf(square(in.y) + square(behind)) / mouth_unit(mouth));
}

static float clearance(const spot *at)
{
    const spec *creature = at->of->spec;
    bool stands = creature->spine.count && !creature->motion.floats;
    return at->mark->zone != ZONE_SKIN
               ? 0
               : clear_of_eyes(at) * clear_of_lips(at) *
                     (stands ? smoothstep(SOLE_NEAR, SOLE_CLEAR, at->point.y / at->of->plan->body.size) : 1);
}

static float facing(const fur_spec *fur, const spot *at)
{
    if (v3_length(fur->toward) == 0)
        return 1;
    float angle = v3_angle(at->point.x < 0 ? v3_mirror(at->normal) : at->normal, v3_unit(fur->toward));
    return smoothstep(fur->spread * DEGREE + EDGE, fur->spread * DEGREE - EDGE, angle);
}

void fur_place(context *ctx, fur_subject *of, float *masks)
{
    of->masks = masks;
    const body *skeleton = &of->plan->body;
    const shape *skulls[MOST_BONES] = {0};
    for (uint32_t h = 0; h < skeleton->head_count; h++)
        skulls[skeleton->heads[h].bone] = plan_skull(of->plan, skeleton->heads[h].bone);
    scratch_mark mark = scratch_begin(ctx);
    vec3 *normals = TEMP(ctx, vec3, of->skin->mesh.vertex_count);
    mesh_vertex_normals(&of->skin->mesh, normals);
    for (uint32_t v = 0; v < of->skin->closed_vertices; v++) {
        context_heed_cancel_at(ctx, v);
        const spot at = spot_at(of, skulls, v, normals[v]);
        float clear = clearance(&at);
        for (uint32_t i = 0; i < of->spec->fur.count; i++) {
            const fur_spec *each = &of->spec->fur.items[i];
            float *mask = &of->masks[(size_t)i * of->skin->closed_vertices + v];
            *mask *= clear;
            if (*mask > 0)
                *mask *= facing(each, &at) * (each->limb            ? on_limb(&at, each->limb)
                                              : fur_is_placed(each) ? 1
                                                                    : home_of_kind(each, &at));
        }
    }
    scratch_rewind(ctx, mark);
}
