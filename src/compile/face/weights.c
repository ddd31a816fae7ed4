#include "compile/face/face.h"

#include <string.h>

static const float HILL_TOP = 0.3f; /* of a patch's radius, within which it moves whole */
/* In the eye's radius over its centre: a brow's hold fades out down the upper lid. */
static const float BROW_FOOT = 0.35f, BROW_WHOLE = 1.45f;
/* In mouth units from the parting, and in the depth of the opening. */
static const float LIP_WHOLE = 0.15f, UPPER_LIP_FOOT = 1.1f, LOWER_LIP_FOOT = 0.8f, CORNER_FROM = 0.45f,
                   CORNER_TO = 1.15f;
static const float LIP_MIDDLE = 0.7f;               /* of the lift that a snarl has over the canines */
static const float HORN_BASE = 1.3f, HORN_FREE = 3; /* radii of a piece, round which skin holds still */

static float hill(const bone *of, vec3 point)
{
    vec3 from = v3_sub(point, of->end);
    return smoothstep(1, HILL_TOP,
                      v3_length(v3(v3_dot(from, of->frame.x) / of->radius.x, v3_dot(from, of->frame.y) / of->radius.x,
                                   v3_dot(from, of->frame.z) / of->radius.y)));
}

static float brow_hold(const plan *in, const bone *of, vec3 point)
{
    float hold = hill(of, point);
    for (const eye_plan *each = in->eyes.items; hold > 0 && each < LIST_END(in->eyes); each++) {
        const piece *ball = &in->pieces.items[each->piece];
        vec3 from = v3_scale(v3_sub(point, ball->base), 1 / ball->width);
        hold *= greater(smoothstep(BROW_FOOT, BROW_WHOLE, v3_dot(from, ball->bend)),
                        smoothstep(BROW_WHOLE, 2 * BROW_WHOLE, v3_length(from)));
    }
    return hold;
}

static float lip_hold(const plan *in, const bone *of, bool upper, const skin_mark *mark, vec3 point)
{
    const mouth_plan *mouth = mouth_of_head(in, mark->head);
    if (!mouth || of->parent != (upper ? in->body.heads[mark->head].bone : in->body.heads[mark->head].jaw))
        return 0;
    vec3 at = mouth_coordinates(mouth, point);
    float middle = mix(1, LIP_MIDDLE, mouth_sweep(mouth)); /* a small mouth arches, or it would open as a box */
    float across = upper ? mix(middle, 1, smoothstep(0, 0.5f, fabsf(at.x) / mouth->half_width)) : 1;
    return across * smoothstep(CORNER_TO, CORNER_FROM, at.z / mouth->opening_depth) *
           smoothstep(upper ? UPPER_LIP_FOOT : LOWER_LIP_FOOT, LIP_WHOLE, fabsf(at.y) / mouth_unit(mouth));
}

static float hold_of(const plan *in, const face_rule *rule, const skin_mark *mark, vec3 point)
{
    const bone *own = &in->body.bones[rule->bone];
    if (rule->value == FACE_UPPER_LIP || rule->value == FACE_LOWER_LIP)
        return mark->zone <= ZONE_INNER_LIP ? lip_hold(in, own, rule->value == FACE_UPPER_LIP, mark, point) : 0;
    if (mark->zone != ZONE_SKIN)
        return 0;
    return rule->value == FACE_BROW_RAISE ? brow_hold(in, own, point)
           : rule->value == FACE_NOSTRILS ? hill(own, point)
                                          : 0;
}

/* A horn, a tusk or an eye goes with the skull. A tooth's root is in the gum, which no face bone holds. */
static float freedom(const piece_list *pieces, bool of_brow, vec3 point)
{
    float least = 1;
    for (const piece *each = pieces->items; each < LIST_END(*pieces); each++)
        if (!each->in_gum && (each->profile || !of_brow))
            least = lesser(least, smoothstep(HORN_BASE, HORN_FREE, v3_distance(each->base, point) / each->width));
    return least;
}

static weights weigh_vertex(const plan *in, const piece_list *pieces, const skin_mark *mark, vec3 point, weights bound)
{
    const body *of = &in->body;
    float taken[MOST_BONES], shares[MOST_BONES];
    bool any = false;
    for (const face_rule *each = of->face_rules; each < skeleton_face_end(of); each++) {
        float hold = hold_of(in, each, mark, point);
        if (hold <= 0)
            continue;
        if (!any) {
            memset(taken, 0, sizeof taken);
            memset(shares, 0, sizeof shares);
        }
        any = true;
        shares[each->bone] = hold * freedom(pieces, each->value == FACE_BROW_RAISE, point);
        taken[of->bones[each->bone].parent] += shares[each->bone];
    }
    if (!any)
        return bound;
    float had[MOST_BONES] = {0};
    for (uint32_t k = 0; k < 4; k++)
        had[bound.bones[k]] += bound.shares[k];
    for (uint32_t b = 0; b < of->bone_count; b++) {
        uint32_t from = of->bones[b].kind == BONE_FACE ? of->bones[b].parent : b;
        float given = FACE_BONE_SHARE * had[from] / greater(taken[from], 1);
        shares[b] = from == b ? had[b] - given * taken[b] : given * shares[b];
    }
    return weights_from_shares(shares, of->bone_count);
}

const weights *face_weigh(context *ctx, const plan *of, const piece_list *pieces, const skin *on, const weights *bound)
{
    if (!of->body.face_rule_count)
        return bound;
    weights *made = CLONE(ctx, weights, bound, on->mesh.vertex_count);
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        context_heed_cancel_at(ctx, v);
        bool on_head = false;
        for (uint32_t k = 0; k < 4; k++)
            on_head |= of->body.bones[bound[v].bones[k]].kind == BONE_HEAD ||
                       of->body.bones[bound[v].bones[k]].kind == BONE_JAW;
        if (on_head)
            made[v] = weigh_vertex(of, pieces, &on->marks[v], on->mesh.positions[v], bound[v]);
    }
    return made;
}

weights face_weights_in_eye(const plan *of, const eye_plan *eye, const piece_meshes *pieces, uint32_t carrier)
{
    weights made = pieces->runs[eye->piece].weights;
    uint32_t skull = of->body.heads[eye->head].bone;
    for (uint32_t k = 0; k < 4 && made.shares[k] > 0; k++)
        if (made.bones[k] == skull || made.bones[k] == eye->bone)
            made.bones[k] = (uint16_t)(carrier == NONE ? skull : carrier);
    return made;
}

void face_weigh_eyes(const plan *of, piece_meshes *pieces)
{
    for (const eye_plan *each = of->eyes.items; each < LIST_END(of->eyes); each++)
        pieces->runs[each->piece].weights = face_weights_in_eye(of, each, pieces, each->bone);
}
