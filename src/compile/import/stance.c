/* A model is bound as it was made, which may be in mid stride, or with its head turned. The stance evens that out. */
#include "base/text.h"
#include "compile/import/parts.h"

static const float EASY_ELBOW = 20 * DEGREE; /* as grown bodies are modelled, which clips are written for */
static const float ASKEW = 0.17f;            /* the sine of a bone's way to the side, past which it is turned back */
static const float LEVEL_ENOUGH = 0.5f;      /* the cosine of its slope: a steeper one has no heading */
static const float UNDER_BODY = 0.25f;       /* of its hip's height, that a foot stands ahead, behind or aside */
static const float UNEVEN = 0.01f;           /* of a leg's length */
/* In an upright figure's leg lengths, how far out from its hip a foot stands. */
static const float EASY_SPREAD = 0.05f, STANDING_LEG = 0.8f;
/* A tail is held out if its span is this much of its length, straight back. It hangs if it is thinner than this of the
 * trunk, and so many times longer than its own girth. */
static const float HELD_OUT = 0.93f, THIN_TAIL = 0.55f, LONG_TAIL = 5;
/* It then slopes by this much, of which this share is at its root, and drops by no more than this of its height. */
static const float DROOP = 48 * DEGREE, DROOP_AT_ROOT = 0.6f, CLEAR_OF_FLOOR = 0.55f;
static const float REARED = 48 * DEGREE;
static const float MOST_CURL = 150 * DEGREE, CURL_STEP = 5 * DEGREE;

static void add_track(const framework *in, plan *to, const char *channel, vec3 values, uint32_t width)
{
    plan_add_stance(in->ctx, to, channel, (row){.values = {values.x, values.y, values.z}, .width = width});
}

static const char *channel_of(const framework *in, const limb *of, const char *control)
{
    return text_format(in->ctx, "%s%s.%s", of->side > 0 ? "left_" : of->side < 0 ? "right_" : "", of->name, control);
}

static void even_arm(const framework *in, const limb *arm, plan *to)
{
    const bone *upper = &in->body->bones[arm->first];
    if (arm->segment_count == 2 && limb_has_mode(arm, "grasp") && !limb_is_extra(arm))
        add_track(in, to, channel_of(in, arm, "bend"),
                  v3((EASY_ELBOW - v3_angle(upper->frame.y, upper[1].frame.y)) / DEGREE, 0, 0), 1);
}

static void even_leg(const framework *in, const limb *leg, uint32_t legs, plan *to)
{
    const bone *bones = in->body->bones, *foot = &bones[leg->end];
    const vec3 hip = bones[leg->first].start, own = foot->start;
    vec3 wanted =
        leg->side == 0 ? own : v3_mix(own, foot->mirror == leg->end ? own : v3_mirror(bones[foot->mirror].start), 0.5f);
    if (legs == 2 && hip.y - own.y > STANDING_LEG * leg->length)
        wanted.x = leg->side * lesser(fabsf(wanted.x), greater(fabsf(hip.x), bone_girth(&bones[leg->first + 1])) +
                                                           EASY_SPREAD * leg->length);
    /* A beast that is modelled at full stretch has no stride left. */
    const float drop = hip.y - foot->end.y, ahead = foot->end.z + wanted.z - own.z - hip.z;
    if (legs == 4 && fabsf(own.x - hip.x) < UNDER_BODY * drop)
        wanted.z += clamp(ahead, -UNDER_BODY * drop, UNDER_BODY * drop) - ahead;
    wanted.y = own.y;
    vec3 place_by = v3_scale(v3_sub(wanted, own), 1 / leg->length);
    if (v3_length(place_by) > UNEVEN)
        add_track(in, to, channel_of(in, leg, "place"), leg->side < 0 ? v3_mirror(place_by) : place_by, 3);
}

/* How far the tail is under the floor, once it is curled up by that much in all. */
static float depth_of_tail(const body *of, const limb *tail, float curl)
{
    vec3 at = of->bones[tail->first].start;
    float depth = -FAR;
    for (uint32_t i = 0; i < tail->segment_count; i++) {
        const bone *each = &of->bones[tail->first + i];
        at = v3_add(at, quat_rotate(quat_about(AXIS_X, curl * (float)(i + 1) / (float)tail->segment_count),
                                    v3_sub(each->end, each->start)));
        depth = greater(depth, each->end_radius.y - at.y);
    }
    return depth;
}

/* Riggers model a thin tail straight out, though it hangs. A flier's may be modelled hanging below its feet. */
static void carry_tail(const framework *in, limb *tail, plan *to)
{
    const body *of = in->body;
    const bone *root = &of->bones[tail->first], *seat = &of->bones[root->parent];
    /* Its first bone may hold some of the rump. */
    const float girth = lesser(bone_girth(root), bone_girth(root + (tail->segment_count > 2)));
    const vec3 span = v3_scale(v3_sub(of->bones[limb_last(tail)].end, root->start), 1 / tail->length);
    if (depth_of_tail(of, tail, 0) > bone_girth(root)) {
        float curl = 0;
        while (curl < MOST_CURL && depth_of_tail(of, tail, curl) > -bone_girth(root))
            curl += CURL_STEP;
        add_track(in, to, channel_of(in, tail, "turn"), v3(curl / DEGREE, 0, 0), 3);
        tail->hanging_length = 0;
    } else if (span.z < -HELD_OUT && girth < THIN_TAIL * bone_girth(seat) && tail->length > LONG_TAIL * girth) {
        float droop = lesser(DROOP, PI / 2 - arc_cosine(CLEAR_OF_FLOOR * root->start.y / tail->length)) +
                      arc_tangent(span.y, -span.z);
        add_track(in, to, text_format(in->ctx, "%s.turn", root->name), v3(-DROOP_AT_ROOT * droop / DEGREE, 0, 0), 3);
        add_track(in, to, channel_of(in, tail, "turn"), v3(-2 * (1 - DROOP_AT_ROOT) * droop / DEGREE, 0, 0), 3);
    }
}

/* Clips beat a wing that lies straight out to the side, with its chord running back. */
static void find_spread(const framework *in, limb *wing)
{
    const skin *on = &in->mesh->skin;
    const bone *root = &in->body->bones[wing->first];
    const vec3 span = v3_unit(v3_sub(in->body->bones[limb_last(wing)].end, root->start)), out = v3(wing->side, 0, 0);
    if (wing->side == 0 || v3_dot(span, out) > SPREAD_ENOUGH)
        return;
    const quat swing = quat_between(span, out);
    float yy = 0, yz = 0, zz = 0;
    for (uint32_t v = 0; v < on->mesh.vertex_count; v++) {
        const vec3 at = quat_rotate(swing, v3_sub(on->mesh.positions[v], root->start));
        const float counts = (float)(in->body->bones[on->marks[v].bone].limb == root->limb);
        yy += counts * at.y * at.y;
        yz += counts * at.y * at.z;
        zz += counts * at.z * at.z;
    }
    wing->spread = quat_to_vector(quat_mul(quat_about(AXIS_X, arc_tangent(2 * yz, zz - yy) / 2), swing));
}

/* A serpent is modelled flat, and carries its head up. */
static void raise_neck(const framework *in, plan *to)
{
    const bone *bones = in->body->bones;
    uint32_t skull = in->body->heads[0].bone, first = skull;
    while (bones[bones[first].parent].kind == BONE_NECK)
        first = bones[first].parent;
    const vec3 span = v3_sub(bones[skull].start, bones[first].start);
    const float lift = (REARED - arc_tangent(span.y, v3_length(v3_level(span)))) / DEGREE;
    /* Up over the first half of the neck, and level again over the rest and the head. */
    const uint32_t rising = (skull - first + 1) / 2, levelling = skull + 1 - first - rising;
    for (uint32_t b = first; rising && lift > 0 && b <= skull; b++)
        add_track(in, to, text_format(in->ctx, "%s.turn", bones[b].name),
                  v3(b - first < rising ? -lift / (float)rising : lift / (float)levelling, 0, 0), 3);
}

/* Turns about the upright are the same in any order, so each bone's is the difference of two headings. */
static void straighten_axis(const framework *in, plan *to)
{
    const body *of = in->body;
    float yaws[MOST_BONES] = {0};
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const bone *own = &of->bones[b];
        const limb *tail = own->kind == BONE_SEGMENT ? &of->limbs[own->limb] : NULL;
        const bool in_tail = tail && tail->role == SINEW_TAIL && tail->side == 0 &&
                             of->bones[of->bones[tail->first].parent].kind == BONE_SPINE;
        const vec3 along = v3_unit(v3_sub(in->cores[b].to, in->cores[b].from));
        yaws[b] = yaws[own->parent];
        bool on_axis = in_tail || own->kind == BONE_SPINE ||
                       ((own->kind == BONE_NECK || own->kind == BONE_HEAD) && of->head_count == 1);
        if (!on_axis || v3_length(v3_level(along)) < LEVEL_ENOUGH || (fabsf(along.x) < ASKEW && yaws[b] == 0))
            continue;
        yaws[b] += angle_wrapped((in_tail ? PI : 0) - arc_tangent(along.x, along.z) - yaws[b]);
        add_track(in, to, text_format(in->ctx, "%s.turn", own->name), v3(0, (yaws[b] - yaws[own->parent]) / DEGREE, 0),
                  3);
    }
}

void stance_find_tracks(const framework *in, plan *to)
{
    const body *of = in->body;
    uint32_t legs = 0;
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        legs += each->role == SINEW_LEG;
    for (limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
        if (each->role == SINEW_LEG)
            even_leg(in, each, legs, to);
        else if (limb_has_mode(each, "flight"))
            find_spread(in, each);
        else if (each->role == SINEW_ARM)
            even_arm(in, each, to);
        else if (legs && each->side == 0 && of->bones[of->bones[each->first].parent].kind == BONE_SPINE)
            carry_tail(in, each, to);
    }
    straighten_axis(in, to);
    if (!legs && of->head_count && FIND(in->spec->motion.stance, "ripple"))
        raise_neck(in, to);
}
