#include "compile/rig/holds.h"

#include "geom/geodesic.h"

enum { SMOOTHING_ROUNDS = 4 };
static const float SMOOTHING = 0.7f; /* of the way to the neighbours' mean; the whole way would oscillate */
/* Half the width of a joint's blend, in girths of its bone. Narrower stretches the skin, and wider looks like
 * rubber. */
static const float JOINT_BLEND = 0.8f, FOLD_OUTSIDE_BLEND = 1.6f, TOES_BLEND = 1.2f, DIGIT_BLEND = 0.9f,
                   HIP_BLEND = 0.7f, SHOULDER_BLEND = 0.62f, NECK_BLEND = 0.6f, FACE_BLEND = 0.7f;
/* The most of that, as a share of the shorter bone, so that it stops short of the next joint. */
static const float MOST_JOINT_BLEND = 0.8f, MOST_FOLD_BLEND = 0.85f, SUPPLE_BLEND = 0.9f;
static const float FOLD_INSIDE = -0.9f;  /* girths from the bone: the crease, where a fold's blend is narrowest */
static const float WIDEST_BRANCH = 2.2f; /* girths from a branch's joint, past which its blend widens no more */
static const float LIMB_GAP = 1.4f;      /* blends over which a hold fades toward another limb's skin */
static const float ANKLE_TILT = 0.15f;   /* how much the foot tilts the ankle's plane, where the shin counts 1 */
static const float HEEL = 1.5f;          /* girths along a foot, past which its own skin is all foot */
/* A collarbone's hold starts just before it, as a share of its length, and fades between these girths of the arm. */
static const float GIRDLE_START = -0.1f, GIRDLE_NEAR = 0.8f, GIRDLE_FAR = 5;
static const float EYE_SOCKET = 1.35f, HORN_BASE = 1.5f; /* radii of the piece: the skin that it is seen to sit in */
static const float RAMP_CURVE = 0.55f;                   /* 0 is a straight line, and 1 is smoothstep */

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
    return mix(t, t * t * (3 - 2 * t), RAMP_CURVE);
}

/* How far past the bone's joint a point lies. An ankle's plane is square to the shin, so that the heel is all foot.
 * A foot that doubles back crosses that plane, so its own skin counts by its distance too. */
static float past_joint(const body *of, uint32_t b, vec3 point, bool is_own)
{
    const bone *own = &of->bones[b];
    bool ankle = own->kind == BONE_END && of->limbs[own->limb].role == SINEW_LEG;
    vec3 from = v3_sub(point, own->start);
    float past = v3_dot(from, v3_unit(v3_step(own[-1].frame.y, own->frame.y, ankle ? ANKLE_TILT : 1)));
    return ankle && is_own ? greater(past, v3_dot(from, own->frame.y) - HEEL * bone_girth(own)) : past;
}

/* The outside of an elbow or a knee must share its stretch widely, while the inside wants a sharp crease. */
static float fold_width(const bone *own, vec3 point)
{
    float outside = v3_dot(v3_sub(point, own->start), v3_cross(own->frame.y, own->hinge)) / bone_girth(own);
    float width = bone_girth(own) * mix(JOINT_BLEND, FOLD_OUTSIDE_BLEND, smoothstep(FOLD_INSIDE, 1, outside));
    return lesser(width, MOST_FOLD_BLEND * lesser(bone_length(own), bone_length(own - 1)));
}

/* Within a chain, a plane through the joint divides the skin. Only skin from the bones near the joint is asked,
 * since a chain may curl back through that plane further on. */
static void hold_in_chain(const hold_table *in, uint32_t b, float *holds)
{
    const body *of = in->body;
    const bone *own = &of->bones[b];
    uint32_t first = b, last = b;
    while (holds_continues(of, first))
        first--;
    while (in->next[last] != NONE)
        last++;
    bool trunk = own->limb == NONE, supple = trunk || of->limbs[own->limb].role == SINEW_TAIL;
    float shorter = lesser(bone_length(own), bone_length(own - 1));
    float width = supple ? SUPPLE_BLEND * shorter : lesser(JOINT_BLEND * bone_girth(own), MOST_JOINT_BLEND * shorter);
    bool folds = !supple && (own->kind == BONE_SEGMENT || own->kind == BONE_DIGIT);
    if (own->kind == BONE_TOES)
        width = TOES_BLEND * own->radius.y;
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
static void hold_of_girdle(const hold_table *in, uint32_t b, float *holds)
{
    const body *of = in->body;
    const bone *own = &of->bones[b];
    float girth = bone_girth(&of->bones[of->limbs[own->limb].first]);
    for (uint32_t v = 0; v < in->closed.vertex_count; v++) {
        const bone *owner = &of->bones[in->owners[v]];
        if (owner->limb != own->limb && owner->kind != BONE_SPINE && owner->kind != BONE_NECK)
            continue;
        vec3 point = in->closed.positions[v];
        float share = segment_share(own->start, own->end, point),
              away = v3_distance(point, v3_mix(own->start, own->end, share));
        holds[v] = smoothstep(GIRDLE_START, 1, share) * smoothstep(GIRDLE_FAR * girth, GIRDLE_NEAR * girth, away);
    }
}

static void smooth_along_surface(context *ctx, const hold_table *in, const bool *pinned, float *holds)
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
            smoothed[n] = whole > 0 ? mix(holds[band[n]], sum / whole, SMOOTHING) : holds[band[n]];
        }
        for (uint32_t n = 0; n < count; n++)
            holds[band[n]] = smoothed[n];
    }
}

/* Lips, gums and the face round them must move with the skull alone, or the teeth would not follow. */
static bool is_face(const hold_table *in, uint32_t b, uint32_t v)
{
    const skin_mark *mark = &in->skin->marks[v];
    return mark->head != NONE && (mark->zone != ZONE_SKIN || mark->by_lips) &&
           skeleton_descends(in->body, in->owners[v], b);
}

/* An eye turns with the skull, so neither the neck nor a limb that grows near it may pull its socket. Nor may an ear
 * pull the skull from under a horn. */
static bool is_by_piece(const hold_table *in, uint32_t v, bool eyes_only)
{
    for (uint32_t i = 0; in->body->bones[in->owners[v]].kind == BONE_HEAD && i < in->skin->anchors.count; i++) {
        const piece_anchor *each = &in->skin->anchors.items[i];
        float reach = (each->is_eye ? EYE_SOCKET : HORN_BASE) * each->radius;
        if ((each->is_eye || !eyes_only) && v3_distance(each->base, in->closed.positions[v]) < reach)
            return true;
    }
    return false;
}

static float blend_width(const body *of, const bone *own)
{
    if (own->kind != BONE_SEGMENT)
        return own->kind == BONE_DIGIT ? DIGIT_BLEND : NECK_BLEND;
    return of->limbs[own->limb].role == SINEW_LEG ? HIP_BLEND : SHOULDER_BLEND;
}

/* Where a chain branches off, the hold follows the distance along the skin from the line where their labels meet.
 * Skin further from the joint travels further as it turns, so there the blend is wider. */
static void hold_of_branch(context *ctx, const hold_table *in, uint32_t b, float *holds)
{
    const body *of = in->body;
    const bone *own = &of->bones[b];
    uint32_t count = in->closed.vertex_count;
    bool *inside = TEMP(ctx, bool, count), *foreign = TEMP(ctx, bool, count), *face = TEMP(ctx, bool, count),
         under[MOST_BONES], apart[MOST_BONES];
    for (uint32_t i = 0; i < of->bone_count; i++) {
        const bone *other = &of->bones[i];
        bool own_trunk = other->kind == BONE_SPINE || other->kind == BONE_GIRDLE ||
                         (other->kind == BONE_NECK && own->kind != BONE_NECK);
        under[i] = skeleton_descends(of, i, b);
        apart[i] = !under[i] && !own_trunk && !skeleton_descends(of, b, i) &&
                   !(other->limb == own->limb && other->kind != BONE_DIGIT && own->limb != NONE);
    }
    bool on_head = of->bones[own->parent].kind == BONE_HEAD;
    for (uint32_t v = 0; v < count; v++) {
        inside[v] = under[in->owners[v]];
        foreign[v] = apart[in->owners[v]] || (on_head && is_by_piece(in, v, false));
        face[v] = own->kind == BONE_HEAD && (is_face(in, b, v) || (inside[v] && is_by_piece(in, v, true)));
    }
    float girth = bone_girth(own), share = blend_width(of, own), most = WIDEST_BRANCH * girth,
          apart_by = LIMB_GAP * share * girth;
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
            holds[v] = face[v] ? 1 : mix(holds[v], 1, ramp(1 - 2 * to_face[v] / (FACE_BLEND * girth)));
    }
    smooth_along_surface(ctx, in, face, holds);
}

void holds_find(context *ctx, const hold_table *in, uint32_t b)
{
    const body *of = in->body;
    float *holds = in->holds + (size_t)b * in->closed.vertex_count;
    bone_kind kind = of->bones[b].kind;
    if (b == ROOT_BONE || kind == BONE_JAW || kind == BONE_TONGUE || kind == BONE_HELPER || kind == BONE_SOCKET ||
        kind == BONE_FLESH || kind == BONE_FACE)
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
