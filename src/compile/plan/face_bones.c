/* The bones of a face, and the rules by which they turn. A brow, a lip or a nostril pivots deep in the head, so that
 * its skin slides over the skull. Its bone ends on that skin, and its radii are those of the patch that it moves. */
#include "base/text.h"
#include "compile/plan/builder.h"

static const float LID_OVERLAP = 2 * DEGREE;
/* In the eye's radius: where a brow is, how far it rises, and the half width and height of its skin. */
static const float BROW_HEIGHT = 1.7f, BROW_RISE = 0.55f;
static const vec2 BROW_PATCH = {3, 2.8f};
static const float LARGEST_BROWED_EYE = 0.22f; /* of the head's girth: a brow over a larger eye grows no more */
static const float BROW_TILT = 17 * DEGREE;
static const float UPPER_LIP_RISE = 0.24f, LOWER_LIP_DROP = 0.14f; /* in mouth units */
static const float SMALL_MOUTH_TRAVEL = 0.55f;                  /* of those: any more bares the gums of a flat face */
static const float NOSTRIL_PATCH = 2.8f, NOSTRIL_FLARE = 0.55f; /* in the nostril's radius */

typedef struct rigging {
    builder *b;
    LIST(face_rule) rules;
    bool wanted; /* some part of a face could have had a bone */
} rigging;

static bool has_room(rigging *work, uint32_t count)
{
    work->wanted |= count && work->b->out->body.bone_count + count <= work->b->spec->budget.bones;
    return work->b->spec->rig.face && work->b->out->body.bone_count + count <= work->b->spec->budget.bones;
}

/* `frame` is outward, along the bone and up, at its pivot. A user's own bone keeps a name that this one wants. */
static uint32_t add_bone(rigging *work, const placed_head *on, bone made, float side, affine frame, float length)
{
    builder *b = work->b;
    scope in = {side != 0 && on->scope.side == 0 ? side : on->scope.side, on->scope.prefix};
    const char *within = side == 0 || on->scope.side == 0 ? "" : side * on->scope.side > 0 ? "Outer" : "Inner";
    const char *own = made.name;
    made.name = builder_name(b, in, text_format(b->ctx, "%s%s", within, own));
    for (uint32_t n = 2; skeleton_find_bone(&b->out->body, made.name) != NONE; n++)
        made.name = builder_name(b, in, text_format(b->ctx, "%sFace%u%s", within, n, own));
    made.kind = BONE_FACE;
    made.limb = NONE;
    made.frame = frame;
    made.start = frame.origin;
    made.end = v3_step(frame.origin, frame.y, length);
    made.end_radius = made.radius;
    made.hinge = v3_cross(frame.y, frame.z);
    return builder_add_bone(b, made, b->bone_parts[on->bone]);
}

/* A value of 1 swings the bone's end toward `way`. */
static void add_swing(rigging *work, uint32_t index, face_value value, vec3 way, float radians)
{
    vec3 axis = v3_unit(v3_cross(work->b->out->body.bones[index].frame.y, way));
    *PUSH(work->b->ctx, work->rules) = (face_rule){index, value, v3_scale(axis, radians)};
}

static const placed_head *head_of(const builder *b, const eye_plan *eye)
{
    const placed_head *each = b->heads.items;
    while (each->index != eye->head)
        each++;
    return each;
}

/* How many eyes from this one on are written as one, and so get their bones together. */
static uint32_t twins_from(const plan *in, const eye_plan *first)
{
    return first + 1 < LIST_END(in->eyes) && first[1].spec == first->spec && first[1].head == first->head ? 2 : 1;
}

static const char *name_in_eye(builder *b, const eye_plan *eye, const char *ending)
{
    bool is_first = eye->spec == head_of(b, eye)->spec->eyes.items;
    return text_format(b->ctx, "%s%s", is_first ? "" : builder_capitalised(b, eye->spec->from.name), ending);
}

static uint32_t add_in_eye(rigging *work, const eye_plan *eye, const char *ending, affine frame)
{
    builder *b = work->b;
    const piece *ball = &b->out->pieces.items[eye->piece];
    bone made = {name_in_eye(b, eye, ending), ball->at, .parent = ball->bone, .radius = {ball->width, ball->width}};
    return add_bone(work, head_of(b, eye), made, eye->side, (affine){frame.x, frame.z, frame.y, frame.origin},
                    ball->width);
}

static void add_upper_lid(rigging *work, eye_plan *eye)
{
    affine frame = eye_frame(eye, &work->b->out->pieces.items[eye->piece]);
    eye->upper_lid = add_in_eye(work, eye, "Eyelid", frame);
    add_swing(work, eye->upper_lid, FACE_SHUT, frame.y, eye->lower - eye->upper - LID_OVERLAP);
}

/* The upper lid then has less far to go. */
static void add_lower_lid(rigging *work, eye_plan *eye)
{
    affine frame = eye_frame(eye, &work->b->out->pieces.items[eye->piece]);
    float opening = eye->upper - eye->lower, rise = LOWER_LID_RISE * opening;
    eye->lower_lid = add_in_eye(work, eye, "LowerEyelid", frame);
    for (face_rule *each = work->rules.items; each < LIST_END(work->rules); each++)
        if (each->bone == eye->upper_lid)
            each->turn = v3_scale(each->turn, 1 - rise / (opening + LID_OVERLAP));
    add_swing(work, eye->lower_lid, FACE_SHUT, frame.y, rise);
}

static void add_eye(rigging *work, eye_plan *eye)
{
    const piece *ball = &work->b->out->pieces.items[eye->piece];
    eye->bone = add_in_eye(work, eye, "Eye", eye_frame(&(eye_plan){.side = eye->side}, ball));
    add_swing(work, eye->bone, FACE_LOOK_LEFT, v3_cross(ball->bend, ball->axis), DEGREE);
    add_swing(work, eye->bone, FACE_LOOK_UP, ball->bend, DEGREE);
}

/* A bone from the skull's middle to the skin over a point, with `up` as near to its z as can be. */
static affine frame_toward(const builder *b, const placed_head *on, vec3 point, vec3 up, float side, float *length)
{
    const shape *skull = &b->out->shapes.all.items[on->skull];
    affine made = {.y = v3_unit_or(v3_sub(point, skull->frame.origin), skull->frame.z), .origin = skull->frame.origin};
    made.z = v3_unit_or(v3_across(up, made.y), v3_perpendicular(made.y));
    made.x = v3_scale(v3_cross(made.z, made.y), side < 0 ? -1.0f : 1.0f);
    float step = v3_least(skull->radii) / 8;
    *length =
        clamp(field_exit(b->skin, made.origin, made.y, step), 4 * step, v3_distance(point, made.origin) + 8 * step);
    return made;
}

static void add_brow(rigging *work, eye_plan *eye)
{
    builder *b = work->b;
    const piece *ball = &b->out->pieces.items[eye->piece];
    float unit = lesser(ball->width, LARGEST_BROWED_EYE * bone_girth(&b->out->body.bones[ball->bone])), length;
    vec3 over = v3_step(v3_step(ball->base, ball->bend, BROW_HEIGHT * ball->width), ball->axis, 0.6f * ball->width);
    affine frame = frame_toward(b, head_of(b, eye), over, ball->bend, eye->side, &length);
    bone made = {name_in_eye(b, eye, "Brow"), ball->at, .parent = ball->bone,
                 .radius = {BROW_PATCH.x * unit, BROW_PATCH.y * unit}};
    uint32_t index = add_bone(work, head_of(b, eye), made, eye->side, frame, length);
    add_swing(work, index, FACE_BROW_RAISE, frame.z, BROW_RISE * unit / length / FACE_BONE_SHARE);
    if (eye->side != 0)
        *PUSH(b->ctx, work->rules) =
            (face_rule){index, FACE_BROW_FROWN, v3_scale(v3_cross(frame.x, frame.z), BROW_TILT / FACE_BONE_SHARE)};
}

static bool has_lids(const eye_plan *of)
{
    return of->upper > of->lower;
}

static bool blinks(const eye_plan *of)
{
    return of->upper_lid != NONE;
}

static bool turns(const eye_plan *of)
{
    return of->spec->turns;
}

static bool has_brow(const eye_plan *of)
{
    return has_lids(of) && of->spec->brow > 0;
}

static void add_to_eyes(rigging *work, bool (*needs)(const eye_plan *), void (*add)(rigging *, eye_plan *))
{
    plan *in = work->b->out;
    for (eye_plan *each = in->eyes.items; each < LIST_END(in->eyes); each += twins_from(in, each)) {
        uint32_t count = twins_from(in, each);
        bool fits = needs(each) && has_room(work, count);
        for (uint32_t i = 0; fits && i < count; i++)
            add(work, each + i);
    }
}

static void add_lip(rigging *work, const placed_head *on, const mouth_plan *mouth, bool upper)
{
    builder *b = work->b;
    float way = upper ? 1.0f : -1.0f, unit = mouth_unit(mouth);
    float travel = (upper ? UPPER_LIP_RISE : LOWER_LIP_DROP) * mix(SMALL_MOUTH_TRAVEL, 1, mouth_sweep(mouth));
    affine frame = {mouth->frame.x, mouth->frame.z, mouth->frame.y, mouth_point(mouth, v3(0, 0, mouth->hinge_depth))};
    bone made = {upper ? "UpperLip" : "LowerLip", mouth->spec->from.at,
                 .parent = upper ? on->bone : b->out->body.heads[on->index].jaw, .radius = {mouth->half_width, unit}};
    add_swing(work, add_bone(work, on, made, 0, frame, mouth->hinge_depth), upper ? FACE_UPPER_LIP : FACE_LOWER_LIP,
              v3_scale(frame.z, way), travel * unit / mouth->hinge_depth / FACE_BONE_SHARE);
}

/* A lip is drawn back to bare teeth. */
static void add_lips(rigging *work, const placed_head *on)
{
    const mouth_plan *mouth = mouth_of_head(work->b->out, on->index);
    if (mouth && mouth->spec->upper_teeth.from.name && has_room(work, 1))
        add_lip(work, on, mouth, true);
    if (mouth && mouth->spec->lower_teeth.from.name && has_room(work, 1))
        add_lip(work, on, mouth, false);
}

static void add_nostrils(rigging *work, const placed_head *on)
{
    builder *b = work->b;
    const bone *skull = &b->out->body.bones[on->bone];
    const shape *found[2];
    uint32_t count = 0;
    for (const shape *each = b->out->shapes.all.items; each < LIST_END(b->out->shapes.all) && count < 2; each++)
        if (each->bone == on->bone && each->carve && text_equal(each->name, "nostril"))
            found[count++] = each;
    if (count < 2 || !has_room(work, 2))
        return;
    for (uint32_t i = 0; i < 2; i++) {
        float radius = v3_dot(found[i]->radii, v3(1, 1, 1)) / 3, side = i ? -1.0f : 1.0f;
        vec3 out = v3_unit_or(v3_sub(found[i]->frame.origin, found[!i]->frame.origin), on_side(skull->frame.x, side));
        vec3 ahead = v3_unit(v3_across(skull->frame.z, out));
        float length = 3 * NOSTRIL_PATCH * radius;
        affine frame = {out, ahead, v3_unit(v3_across(v3_across(skull->frame.y, out), ahead)),
                        v3_step(v3_step(found[i]->frame.origin, out, radius), ahead, -length)};
        bone made = {"Nostril", found[i]->at, .parent = on->bone,
                     .radius = {NOSTRIL_PATCH * radius, NOSTRIL_PATCH * radius}};
        add_swing(work, add_bone(work, on, made, side, frame, length), FACE_NOSTRILS, v3_step(out, frame.z, 0.6f),
                  NOSTRIL_FLARE * radius / length / FACE_BONE_SHARE);
    }
}

void face_add_bones(builder *b)
{
    rigging work = {b};
    /* In the order in which a player would miss them. */
    add_to_eyes(&work, has_lids, add_upper_lid);
    add_to_eyes(&work, turns, add_eye);
    add_to_eyes(&work, blinks, add_lower_lid);
    add_to_eyes(&work, has_brow, add_brow);
    for (const placed_head *each = b->heads.items; each < LIST_END(b->heads); each++)
        add_lips(&work, each);
    for (const placed_head *each = b->heads.items; each < LIST_END(b->heads); each++)
        add_nostrils(&work, each);
    b->out->body.face_rules = work.rules.items;
    b->out->body.face_rule_count = work.rules.count;
    if (!work.wanted)
        usage_mark_keys(&b->spec->rig.from, "face", USAGE_UNNEEDED,
                        "there is no face to move, or budget.bones leaves it no room; remove it");
}
