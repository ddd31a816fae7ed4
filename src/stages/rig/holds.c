#include "stages/rig/holds.h"

#include "geom/geodesic.h"

enum { SMOOTHING_ROUNDS = 4 };

bool holds_continues(const body *of, uint32_t b)
{
    const bone *own = &of->bones[b];
    if (own->parent == NONE || own->parent + 1 != b)
        return false;
    const bone *parent = own - 1;
    if (own->kind == BONE_SPINE || own->kind == BONE_NECK || own->kind == BONE_DIGIT)
        return parent->kind == own->kind;
    return own->limb == parent->limb && parent->kind != BONE_GIRDLE &&
           (own->kind == BONE_SEGMENT || own->kind == BONE_END || own->kind == BONE_TOES);
}

/* Gentler than smoothstep, whose steep middle would stretch the skin half as much again. */
static float ramp(float x)
{
    float t = clamp(0.5f + 0.5f * x, 0, 1);
    return mix(t, t * t * (3 - 2 * t), 0.55f);
}

/* How far past the bone's joint a point lies. An ankle's plane is square to the shin, so that the heel is all foot.
 * A foot that doubles back crosses that plane, so its own skin counts by its distance too. */
static float past_joint(const body *of, uint32_t b, vec3 point, bool is_own)
{
    const bone *own = &of->bones[b];
    bool ankle = own->kind == BONE_END && of->limbs[own->limb].role == LIMB_LEG;
    vec3 from = v3_sub(point, own->start);
    float past = v3_dot(from, v3_unit(v3_step(own[-1].frame.y, own->frame.y, ankle ? 0.15f : 1)));
    return ankle && is_own ? greater(past, v3_dot(from, own->frame.y) - 1.5f * bone_girth(own)) : past;
}

/* The outside of an elbow or a knee must share its stretch widely, while the inside wants a sharp crease. */
static float fold_width(const bone *own, vec3 point)
{
    float outside = v3_dot(v3_sub(point, own->start), v3_cross(own->frame.y, own->hinge)) / bone_girth(own);
    float width = bone_girth(own) * mix(0.8f, 1.6f, smoothstep(-0.9f, 1, outside));
    return lesser(width, 0.85f * lesser(bone_length(own), bone_length(own - 1)));
}

/* Within a chain, a plane through the joint divides the skin. Only skin from the bones near the joint is asked,
 * since a chain may curl back through that plane further on. */
static void hold_in_chain(const binding *in, uint32_t b, float *holds)
{
    const body *of = &in->plan->body;
    const bone *own = &of->bones[b];
    uint32_t first = b, last = b;
    while (holds_continues(of, first))
        first--;
    while (in->next[last] != NONE)
        last++;
    bool trunk = own->limb == NONE, supple = trunk || of->limbs[own->limb].role == LIMB_TAIL;
    float shorter = lesser(bone_length(own), bone_length(own - 1));
    float width = supple ? 0.9f * shorter : lesser(0.8f * bone_girth(own), 0.8f * shorter);
    bool folds = !supple && (own->kind == BONE_SEGMENT || own->kind == BONE_DIGIT);
    if (own->kind == BONE_TOES)
        width = 1.2f * own->radius.y;
    uint32_t on_chain[MOST_BONES], near = trunk ? 3 : 1;
    for (uint32_t i = 0; i < of->bone_count; i++)
        on_chain[i] = i >= first && i <= last ? i : i > first ? on_chain[of->bones[i].parent] : NONE;
    for (uint32_t v = 0; v < in->closed.vertex_count; v++) {
        uint32_t on = on_chain[in->owners[v]];
        /* A digit's later bones only divide up what its first one holds, the palm's share included. */
        if (own->kind == BONE_DIGIT && on == NONE)
            on = first;
        vec3 point = in->closed.positions[v];
        /* A toe that points backward is still a toe. */
        if (own->kind == BONE_TOES && on == b)
            point = v3_step(own->start, own->frame.y, v3_distance(point, own->start));
        if (on != NONE && on + near >= b)
            holds[v] =
                on >= b + near ? 1 : ramp(past_joint(of, b, point, on == b) / (folds ? fold_width(own, point) : width));
    }
}

/* A collarbone has little skin of its own, and takes the shoulder's by nearness. */
static void hold_of_girdle(const binding *in, uint32_t b, float *holds)
{
    const body *of = &in->plan->body;
    const bone *own = &of->bones[b];
    float girth = bone_girth(&of->bones[of->limbs[own->limb].first]);
    for (uint32_t v = 0; v < in->closed.vertex_count; v++) {
        const bone *owner = &of->bones[in->owners[v]];
        if (owner->limb != own->limb && owner->kind != BONE_SPINE && owner->kind != BONE_NECK)
            continue;
        vec3 point = in->closed.positions[v];
        float share = segment_share(own->start, own->end, point),
              away = v3_distance(point, v3_mix(own->start, own->end, share));
        holds[v] = smoothstep(-0.1f, 1, share) * smoothstep(5 * girth, 0.8f * girth, away);
    }
}

static void smooth_along_surface(context *ctx, const binding *in, const bool *pinned, float *holds)
{
    uint32_t *band = TEMP(ctx, uint32_t, in->closed.vertex_count), count = 0;
    for (uint32_t v = 0; v < in->closed.vertex_count; v++)
        if (holds[v] > 0 && holds[v] < 1 && !pinned[v])
            band[count++] = v;
    float *smoothed = TEMP(ctx, float, count);
    for (uint32_t round = 0; round < SMOOTHING_ROUNDS; round++) {
        for (uint32_t n = 0; n < count; n++) {
            float sum = 0, whole = 0;
            for (uint32_t i = in->around.starts[band[n]]; i < in->around.starts[band[n] + 1]; i++) {
                uint32_t next = adjacency_neighbour(&in->around, &in->closed, i);
                float nearness = 1 / (v3_distance(in->closed.positions[next], in->closed.positions[band[n]]) + 1e-12f);
                sum += nearness * holds[next];
                whole += nearness;
            }
            smoothed[n] = mix(holds[band[n]], sum / whole, 0.7f);
        }
        for (uint32_t n = 0; n < count; n++)
            holds[band[n]] = smoothed[n];
    }
}

/* Lips, gums and the face round them must move with the skull alone, or the teeth would not follow. */
static bool is_face(const binding *in, uint32_t b, uint32_t v)
{
    const skin_mark *mark = &in->skin->marks[v];
    if (mark->mouth == NONE || !body_descends(&in->plan->body, in->owners[v], b))
        return false;
    const mouth_plan *mouth = &in->plan->mouths.items[mark->mouth];
    vec3 at = mouth_coordinates(mouth, in->closed.positions[v]);
    return mark->zone != ZONE_SKIN || (at.z < 0.7f * mouth->hinge_depth && at.y > -0.5f * mouth_unit(mouth));
}

/* An eye turns with the skull, so neither the neck nor a limb that grows near it may pull its socket. */
static bool is_by_eye(const binding *in, uint32_t v)
{
    const body *of = &in->plan->body;
    if (of->bones[in->owners[v]].kind != BONE_HEAD)
        return false;
    for (uint32_t i = 0; i < in->plan->pieces.count; i++) {
        const piece *each = &in->plan->pieces.items[i];
        if (!each->profile && v3_distance(each->base, in->closed.positions[v]) < 1.35f * each->width)
            return true;
    }
    return false;
}

/* Nor may an ear pull the skull from under a horn. */
static bool is_by_horn(const binding *in, uint32_t v)
{
    for (uint32_t i = 0; in->plan->body.bones[in->owners[v]].kind == BONE_HEAD && i < in->plan->pieces.count; i++) {
        const piece *each = &in->plan->pieces.items[i];
        if (each->profile && v3_distance(each->base, in->closed.positions[v]) < 1.5f * each->width)
            return true;
    }
    return false;
}

static float blend_width(const body *of, const bone *own)
{
    if (own->kind != BONE_SEGMENT)
        return own->kind == BONE_DIGIT ? 0.9f : 0.6f;
    return of->limbs[own->limb].role == LIMB_LEG ? 0.7f : 0.62f;
}

/* Where a chain branches off, the hold follows the distance along the skin from the line where their shapes meet.
 * Skin further from the joint travels further as it turns, so there the blend is wider. */
static void hold_of_branch(context *ctx, const binding *in, uint32_t b, float *holds)
{
    const body *of = &in->plan->body;
    const bone *own = &of->bones[b];
    uint32_t count = in->closed.vertex_count;
    bool *inside = TEMP(ctx, bool, count), *foreign = TEMP(ctx, bool, count), *face = TEMP(ctx, bool, count),
         under[MOST_BONES], apart[MOST_BONES];
    for (uint32_t i = 0; i < of->bone_count; i++) {
        const bone *other = &of->bones[i];
        bool own_trunk = other->kind == BONE_SPINE || other->kind == BONE_GIRDLE ||
                         (other->kind == BONE_NECK && own->kind != BONE_NECK);
        under[i] = body_descends(of, i, b);
        apart[i] = !under[i] && !own_trunk && !body_descends(of, b, i) &&
                   !(other->limb == own->limb && other->kind != BONE_DIGIT && own->limb != NONE);
    }
    bool on_head = of->bones[own->parent].kind == BONE_HEAD;
    for (uint32_t v = 0; v < count; v++) {
        inside[v] = under[in->owners[v]];
        foreign[v] = apart[in->owners[v]] || (on_head && (is_by_eye(in, v) || is_by_horn(in, v)));
        face[v] = own->kind == BONE_HEAD && (is_face(in, b, v) || (inside[v] && is_by_eye(in, v)));
    }
    float girth = bone_girth(own), share = blend_width(of, own), most = 2.2f * girth, apart_by = 1.4f * share * girth;
    const float *to_border = geodesic_to_border(ctx, &in->closed, &in->around, inside, share * most);
    const float *to_foreign = geodesic_to_border(ctx, &in->closed, &in->around, foreign, apart_by);
    const float *to_face =
        own->kind == BONE_HEAD ? geodesic_to_border(ctx, &in->closed, &in->around, face, girth) : NULL;
    for (uint32_t v = 0; v < count; v++) {
        float width = share * clamp(v3_distance(in->closed.positions[v], own->start), girth, most);
        holds[v] = foreign[v] ? 0
                              : ramp((inside[v] ? to_border[v] : -to_border[v]) / width) *
                                    ramp(2 * to_foreign[v] / apart_by - 1);
        if (to_face && !foreign[v])
            holds[v] = face[v] ? 1 : mix(holds[v], 1, ramp(1 - 2 * to_face[v] / (0.7f * girth)));
    }
    smooth_along_surface(ctx, in, face, holds);
}

void holds_find(context *ctx, const binding *in, uint32_t b)
{
    const body *of = &in->plan->body;
    float *holds = in->holds + (size_t)b * in->closed.vertex_count;
    bone_kind kind = of->bones[b].kind;
    if (b == ROOT_BONE || kind == BONE_JAW || kind == BONE_TONGUE || kind == BONE_HELPER || kind == BONE_SOCKET)
        return;
    if (b == HIPS_BONE)
        for (uint32_t v = 0; v < in->closed.vertex_count; v++)
            holds[v] = 1;
    else if (kind == BONE_GIRDLE)
        hold_of_girdle(in, b, holds);
    else if (holds_continues(of, b))
        hold_in_chain(in, b, holds);
    else
        hold_of_branch(ctx, in, b, holds);
}
