/* Writes the keys of a ball tree's legs, arms, tails and feelers. */
#include "base/text.h"
#include "compile/read/ball_tree.h"

typedef struct limb_keys {
    ball_body *body;
    context *ctx;
    const found_limb *found;
    const tree_joint *first;
    float side;
    bone_points joints;
    json keys, flesh;
    ball_bones bones;
} limb_keys;

static const tree_joint *listed(const limb_keys *made, joint_list list, uint32_t index)
{
    return &made->body->tree.joints[list.items[index]];
}

/* Every sole is put on the one floor. True if the foot then lies flat. */
static bool level_foot(limb_keys *made)
{
    bone_point *end = &made->joints.items[made->joints.count - 1], *ankle = end - 1;
    end->at.y = made->body->found.floor + SOLE_DEPTH * end->radius;
    ankle->at.y = greater(ankle->at.y, greater(end->at.y, made->body->found.floor + ankle->radius));
    return ankle->at.y - end->at.y < 0.7f * v3_distance(ankle->at, end->at);
}

static const tree_joint *tip_of(const tree_joint *of)
{
    while (of->below.count)
        of = tree_main_child(of);
    return of;
}

/* The way that the top of a foot or the back of a hand faces, so that its digits lie side by side. */
static vec3 back_of_end(const limb_keys *made)
{
    const bone_point *ends = made->joints.items + made->joints.count - 2;
    vec3 aim = v3_unit(v3_sub(ends[1].at, ends[0].at)), widest = {0};
    vec3 usual = made->found->kind == ARMS ? v3(made->side, 1, 0.2f) : v3_step(v3(0, 1, 0.3f), v3_level(aim), 2);
    for (uint32_t i = 0; i < made->found->digits.count; i++) {
        for (uint32_t n = 0; n < i; n++) {
            vec3 spread = v3_across(v3_sub(tip_of(listed(made, made->found->digits, i))->at,
                                           tip_of(listed(made, made->found->digits, n))->at),
                                    aim);
            widest = v3_length(spread) > v3_length(widest) ? spread : widest;
        }
    }
    vec3 back = v3_unit_or(v3_cross(widest, aim), usual);
    return v3_dot(back, usual) < 0 ? v3_scale(back, -1) : back;
}

static const char *bone_name(const limb_keys *made, uint32_t index)
{
    uint32_t count = made->joints.count - 1;
    bool leg = made->found->kind == LEGS;
    if (made->found->kind == TAILS)
        return text_format(made->ctx, "%s%u", made->first->on_axis ? "Tail" : "Joint", index + 1);
    if (index + 1 == count)
        return leg ? "Foot" : "Hand";
    static const char *const long_bones[2][3] = {{"UpperArm", "LowerArm"}, {"UpperLeg", "LowerLeg", "Cannon"}};
    return long_bones[leg][index];
}

static void add_bones(limb_keys *made)
{
    json bones = json_object(made->keys.at);
    affine frame = {v3(made->side < 0 ? -1.0f : 1.0f, 0, 0), v3(0, -1, 0), AXIS_Z};
    for (uint32_t i = 0; i + 1 < made->joints.count; i++) {
        bool is_end = made->found->kind != TAILS && i + 2 == made->joints.count;
        vec3 back = is_end ? back_of_end(made) : AXIS_Y;
        ball_bone laid = ball_add_bone(made->body, &bones, bone_name(made, i), &frame, made->joints.items + i,
                                       made->side, is_end ? &back : NULL);
        *PUSH(made->ctx, made->bones) = laid;
        frame = laid.frame;
    }
    json_add(made->ctx, &made->keys, "bones", bones);
}

static json make_digit(const limb_keys *made, const tree_joint *first)
{
    context *ctx = made->ctx;
    const ball_bone *palm = &made->bones.items[made->bones.count - 1];
    const tree_joint *tip = tip_of(first);
    vec3 centre = v3_step(palm->frame.origin, palm->frame.y, palm->length), end = tip->at;
    if (made->found->kind == LEGS)
        end.y = greater(end.y, made->body->found.floor + tip->radius);
    vec3 start = v3_step(centre, v3_unit(v3_sub(first == tip ? end : first->at, centre)), 0.55f * palm->end_radius);
    vec3 root = affine_local(&palm->frame, start), way = v3_sub(affine_local(&palm->frame, end), root);
    float along = clamp(root.y / palm->length, -1, 2), unit = mix(palm->radius, palm->end_radius, clamp(along, 0, 1));
    uint32_t bones = made->found->kind == LEGS ? 0 : v3_length(way) > 3 * first->radius ? 2 : 1;
    float curl = arc_tangent(-way.z, v3_length(v3_across(way, AXIS_Z))) / DEGREE / (bones == 2 ? 1.5f : 1);
    json keys = json_object(ball_of(made->body, first)->from.at);
    json_add(ctx, &keys, "along", json_number(along));
    json_add(ctx, &keys, "across", json_number(clamp(root.x / unit, -3, 3)));
    json_add(ctx, &keys, "drop", json_number(clamp(-root.z / unit, -3, 3)));
    json_add(ctx, &keys, "length", json_number(clamp(v3_length(way) / palm->length, 0.06f, 30)));
    json_add(ctx, &keys, "radius", json_number(clamp(first->radius / palm->end_radius, 0.03f, 3)));
    json_add(ctx, &keys, "taper", json_number(clamp(first == tip ? 0.9f : tip->radius / first->radius, 0.06f, 3)));
    json_add(ctx, &keys, "splay", json_number(clamp(arc_tangent(way.x, way.y) / DEGREE, -180, 180)));
    json_add(ctx, &keys, "curl", json_number(clamp(curl, -90, 90)));
    json_add(ctx, &keys, "bones", json_number(bones));
    for (const tree_joint *each = first; each; each = tree_main_child(each))
        ball_of(made->body, each)->used = true;
    return keys;
}

static void add_digits(limb_keys *made)
{
    json digits = json_object(made->keys.at);
    for (uint32_t i = 0; i < made->found->digits.count; i++)
        json_add(made->ctx, &digits,
                 text_format(made->ctx, "%s%u", made->found->kind == LEGS ? "Toe" : "Finger", i + 1),
                 make_digit(made, listed(made, made->found->digits, i)));
    if (digits.count)
        json_add(made->ctx, &made->keys, "digits", digits);
}

/* Clips start from arms that hang. One that would then meet the floor, or that reaches forward, is held as it was
 * modelled. */
static void keep_arm_up(const limb_keys *made, const char *name)
{
    const bone_point *joints = made->joints.items;
    vec3 upper = made->bones.items[0].frame.y, lower = made->bones.items[1].frame.y;
    float length = points_length(joints, made->joints.count);
    if (made->body->upright && joints[0].at.y - made->body->found.floor > 1.25f * length && upper.z < 0.6f)
        return;
    upper = made->side < 0 ? v3_mirror(upper) : upper;
    lower = made->side < 0 ? v3_mirror(lower) : lower;
    float forward = arc_tangent(upper.z, -upper.y), out = arc_tangent(upper.x, v3_length(v3_across(upper, AXIS_X)));
    quat lifted = quat_mul(quat_about(AXIS_X, -forward), quat_about(AXIS_Z, out));
    vec3 fold = quat_rotate(quat_inverse(lifted), v3_across(lower, upper));
    float twist = v3_length(fold) > 0.03f ? arc_tangent(fold.x, fold.z) : 0;
    json raise = json_vector(made->ctx, v3_scale(v3(forward, out, twist), 1 / DEGREE));
    raise.at = made->keys.at;
    json_add(made->ctx, &made->body->stance, text_format(made->ctx, "%s.raise", name), raise);
}

/* The first of a role on each side takes the plain names, which clips and games know. */
static const char *name_limb(limb_keys *made)
{
    static const char *const kinds[] = {[ARMS] = "arm", [LEGS] = "leg", [TAILS] = "feeler"};
    if (made->first->on_axis)
        return "tail";
    joint_side sides = made->first->side;
    uint32_t *counts = made->body->counts[made->found->kind];
    uint32_t nth = 1 + (sides == BOTH_SIDES ? greater_count(counts[0], counts[1]) : counts[sides == RIGHT]);
    counts[0] = sides == RIGHT ? counts[0] : nth;
    counts[1] = sides == RIGHT || sides == BOTH_SIDES ? nth : counts[1];
    const char *kind = kinds[made->found->kind], *side = sides == LEFT ? "l" : sides == RIGHT ? "r" : "";
    bool plain = nth == 1 && made->found->kind != TAILS;
    json_add(made->ctx, &made->keys, "name",
             json_text(plain ? "" : text_format(made->ctx, "%c%s%u", kind[0] - 'a' + 'A', kind + 1, nth)));
    return text_format(made->ctx, "%s%u%s", kind, nth, side);
}

static void add_leavings(limb_keys *made)
{
    for (uint32_t i = 0; i < made->found->chain.count; i++) {
        const tree_joint *each = listed(made, made->found->chain, i);
        /* The foot's own ball was moved to meet the floor. */
        if (made->found->kind != LEGS || each->at.y - 1.5f * each->radius > made->body->found.floor)
            ball_add_swelling(made->body, &made->flesh, &made->bones, each, made->side != 0);
        ball_of(made->body, each)->used = true;
    }
    for (uint32_t i = 0; i < made->found->chain.count; i++) {
        const tree_joint *each = listed(made, made->found->chain, i);
        for (uint32_t n = 0; n < each->below.count; n++)
            if (i + 1 == made->found->chain.count || each->below.items[n] != listed(made, made->found->chain, i + 1))
                ball_add_lumps(made->body, &made->flesh, ball_nearest_bone(&made->bones, each->at),
                               each->below.items[n], made->side != 0);
    }
}

void ball_add_limb(ball_body *whole, const ball_bone *on, const found_limb *found)
{
    static const char *const roles[] = {[ARMS] = "arm", [LEGS] = "leg", [TAILS] = "tail"};
    static const char *const sides[] = {
        [LEFT] = "left", [RIGHT] = "right", [NO_SIDE] = "middle", [BOTH_SIDES] = "both"};
    context *ctx = whole->ctx;
    const tree_joint *first = &whole->tree.joints[found->chain.items[0]];
    limb_keys *made = &(limb_keys){whole, ctx, found, first, .joints = found->points};
    made->joints.items = CLONE(ctx, bone_point, found->points.items, found->points.count);
    made->side = first->side == NO_SIDE ? 0.0f : first->side == RIGHT ? -1.0f : 1.0f;
    made->keys = made->flesh = json_object(ball_of(made->body, first)->from.at);
    const char *name = name_limb(made);
    json_add(ctx, &made->keys, "role", json_text(roles[made->found->kind]));
    ball_put_place(ctx, &made->keys, on, made->joints.items[0].at, made->side);
    json_add(ctx, &made->keys, "side", json_text(sides[first->side]));
    if (made->found->kind == LEGS)
        json_add(ctx, &made->keys, "foot", json_text(level_foot(made) ? "flat" : "toes"));
    add_bones(made);
    add_digits(made);
    add_leavings(made);
    if (made->found->kind == ARMS)
        keep_arm_up(made, name);
    if (made->flesh.count)
        json_add(ctx, &made->keys, "flesh", made->flesh);
    json_add(ctx, &made->body->limbs, name, made->keys);
    made->body->legs += made->found->kind == LEGS ? 1 + (first->side == BOTH_SIDES) : 0;
    made->body->arms += made->found->kind == ARMS ? 1 + (first->side == BOTH_SIDES) : 0;
}
