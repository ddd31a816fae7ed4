/* Writes the keys of a ball tree's legs, arms, tails and feelers. */
#include "base/text.h"
#include "compile/read/ball_tree.h"
#include "compile/read/document.h"

static const float UPRIGHT_CHEST = 0.9f; /* the sine of its slope: arms hang from it, as a centaur's do */
static const float DROOP = 0.8f; /* of the way to the floor: a tail that lay on it would prop the body as that rocks */
static const float FLAT_BELLY = 0.2f;  /* of the trunk's radius: about what the floor cuts off a legless body */
static const float LOWEST_HAND = 0.5f; /* of the arm's length, over the floor: room for its elbow and fingers to bend */
static const float SHORTEST_SAG = 2;   /* trunk radii: a shorter tail is a rump */
static const float MOST_DROOP = 40;    /* degrees, that a stout tail can bend */
static const float RAISED_TAIL = 0.2f; /* of its length: one that ends so far over its root was meant to stand up */
static const float TOES_TAPER = 0.8f;  /* so that the Toes bone is about as deep as the sole */
static const float SHORTEST_DIGIT = 1; /* from the middle of its hand, in that radius: it still shows */
/* On a bone with less room than this, a ball that stands out keeps this share of its radius, or it would touch. */
static const float SWELLING_ROOM = 1.2f, CRAMPED_SWELLING = 0.6f;

typedef struct limb_keys {
    ball_body *body;
    context *ctx;
    const found_limb *found;
    const tree_joint *first;
    float side;
    bone_points joints;
    json keys, flesh;
    ball_bones bones;
    ball_limb *draft;
} limb_keys;

static const tree_joint *listed(const limb_keys *made, joint_list list, uint32_t index)
{
    return &made->body->tree.joints[list.items[index]];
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
    vec3 usual = made->found->kind == ARMS ? v3(made->side, 1, 0.2f) : v3_add(AXIS_Y, made->draft->heading);
    for (uint32_t i = 0; i < made->found->digits.count; i++) {
        for (uint32_t n = 0; n < i; n++) {
            vec3 spread = v3_across(v3_sub(tip_of(listed(made, made->found->digits, i))->at,
                                           tip_of(listed(made, made->found->digits, n))->at),
                                    aim);
            widest = v3_length(spread) > v3_length(widest) ? spread : widest;
        }
    }
    if (made->found->kind == LEGS && ball_outfit_ask(&made->draft->outfit, "flat") != 0)
        return AXIS_Y;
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
    static const char *const long_bones[2][3] = {{"UpperArm", "LowerArm", "Wrist"}, {"UpperLeg", "LowerLeg", "Cannon"}};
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
    if (made->found->kind == ARMS) {
        json palm = {.type = JSON_ARRAY, .at = bones.at};
        float radius = made->joints.items[made->joints.count - 1].radius;
        json_add(made->ctx, &palm, NULL, json_number(radius * ball_outfit_ask(&made->draft->outfit, "palm_width")));
        json_add(made->ctx, &palm, NULL, json_number(radius * ball_outfit_ask(&made->draft->outfit, "palm_depth")));
        bones = document_with(made->ctx, &bones, "Hand.end_radius", palm);
    }
    float toes = ball_outfit_ask(&made->draft->outfit, "toes");
    if (toes > 0) {
        bone_point end = made->joints.items[made->joints.count - 1];
        bone_point tip = {v3_step(end.at, made->draft->heading, toes * end.radius), TOES_TAPER * end.radius, end.of};
        ball_add_bone(made->body, &bones, "Toes", &frame, (bone_point[]){end, tip}, made->side, NULL);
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
    /* It is thinned with its limb, and stops short of another. */
    float radius = first->radius * made->draft->thinning[made->joints.count - 1];
    float clear = ball_clear_share(made->body, made->draft, centre, end, radius / 2);
    end = v3_mix(centre, end,
                 lesser(greater(clear, SHORTEST_DIGIT * palm->end_radius / (v3_distance(centre, end) + 1e-6f)), 1));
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
    json_add(ctx, &keys, "radius", json_number(clamp(radius / palm->end_radius, 0.03f, 3)));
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
 * modelled; but one that was drawn raised comes down to about level, as no animal stands with its hands up. */
static void keep_arm_up(const limb_keys *made, const ball_bone *on, const char *name)
{
    const bone_point *joints = made->joints.items;
    vec3 upper = made->bones.items[0].frame.y, lower = made->bones.items[1].frame.y;
    float length = points_length(joints, made->joints.count);
    bool upright = made->body->upright || on->frame.y.y > UPRIGHT_CHEST;
    if (upright && joints[0].at.y - made->body->found.floor > 1.25f * length && upper.z < 0.6f)
        return;
    ball_outfit_tell(&made->draft->outfit, "held", 1);
    upper = made->side < 0 ? v3_mirror(upper) : upper;
    lower = made->side < 0 ? v3_mirror(lower) : lower;
    float raised = lesser(upper.y, v3_unit(v3_sub(joints[made->joints.count - 1].at, joints[0].at)).y);
    raised -= greater(LOWEST_HAND - (joints[0].at.y - made->body->found.floor) / length, 0);
    vec3 lowering = v3_unit_or(v3_cross(AXIS_Y, upper), v3(0, 0, -1));
    quat lowered = quat_about(lowering, greater(PI / 2 - arc_cosine(raised), 0));
    upper = quat_rotate(lowered, upper);
    lower = quat_rotate(lowered, lower);
    float forward = arc_tangent(upper.z, -upper.y), out = arc_tangent(upper.x, v3_length(v3_across(upper, AXIS_X)));
    quat lifted = quat_mul(quat_about(AXIS_X, -forward), quat_about(AXIS_Z, out));
    vec3 fold = quat_rotate(quat_inverse(lifted), v3_across(lower, upper));
    float twist = v3_length(fold) > 0.03f ? arc_tangent(fold.x, fold.z) : 0;
    json raise = json_vector(made->ctx, v3_scale(v3(forward, out, twist), 1 / DEGREE));
    raise.at = made->keys.at;
    json_add(made->ctx, &made->body->stance, text_format(made->ctx, "%s.raise", name), raise);
}

/* With no legs to hold it up, a tail that was drawn level sags. Bent evenly, its tip drops by half its whole turn.
 */
static void let_tail_sag(const limb_keys *made, const char *name)
{
    const bone_point *root = made->joints.items, *tip = root + made->joints.count - 1;
    float length = points_length(root, made->joints.count), bones = (float)made->bones.count;
    float degrees = MOST_DROOP;
    for (uint32_t n = 1; n < made->joints.count; n++) {
        float gap = root[n].at.y - FLAT_BELLY * made->body->girth - root[n].radius - made->body->found.floor;
        float fall = PI / 2 - arc_cosine(clamp(DROOP * gap / points_length(root, n + 1), 0, 1));
        degrees = lesser(degrees, fall / DEGREE * 2 * bones / (float)(n + 1));
    }
    if (ball_outfit_ask(&made->body->outfit, "legs") > 0 || tip->at.y > root->at.y + RAISED_TAIL * length ||
        length < SHORTEST_SAG * made->body->girth)
        return;
    json turn = json_vector(made->ctx, v3(-degrees, 0, 0));
    turn.at = made->keys.at;
    json_add(made->ctx, &made->body->stance, text_format(made->ctx, "%s.turn", name), turn);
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
        tree_joint *each = &made->body->tree.joints[made->found->chain.items[i]];
        size_t on = (size_t)(ball_nearest_bone(&made->bones, each->at) - made->bones.items);
        each->radius *= lesser(made->draft->thinning[on], made->draft->thinning[on + 1]);
        each->radius *= made->draft->room[on] < SWELLING_ROOM ? CRAMPED_SWELLING : 1;
        /* A foot stands for the balls that are on the floor. */
        if (made->found->kind != LEGS ||
            (i + 1 < made->found->chain.count && each->at.y - 1.5f * each->radius > made->body->found.floor))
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

/* Tells the recipe how long a bone is in its radii, and how far it could thicken. */
static void tell_bone(const limb_keys *made, const char *name, uint32_t index)
{
    const ball_bone *laid = &made->bones.items[index];
    ball_outfit_tell(&made->draft->outfit, name, 2 * laid->length / (laid->radius + laid->end_radius));
    ball_outfit_tell(&made->draft->outfit, text_format(made->ctx, "%s_room", name), made->draft->room[index]);
}

static json dress_limb(const limb_keys *made, const char *name)
{
    static const char *const recipes[] = {[ARMS] = "arm", [LEGS] = "leg", [TAILS] = "tail"};
    drawing *outfit = &made->draft->outfit;
    const ball_bone *last = &made->bones.items[made->bones.count - 1];
    tell_bone(made, "upper", 0);
    tell_bone(made, "lower", lesser_count(1, made->bones.count - 1));
    tell_bone(made, "end", made->bones.count - 1);
    ball_outfit_tell(outfit, "root", made->bones.items[0].radius);
    ball_outfit_tell(outfit, "tip", last->end_radius);
    ball_outfit_tell(outfit, "palm", last->length / last->end_radius);
    float digit = 0;
    for (uint32_t i = 0; i < made->found->digits.count; i++)
        digit = greater(digit, tree_span(listed(made, made->found->digits, i)));
    ball_outfit_tell(outfit, "longest_digit", digit / points_length(made->joints.items, made->joints.count));
    ball_outfit_tell(outfit, "club", last->end_radius > last->radius);
    recipe_set(outfit, "up", json_vector(made->ctx, v3(last->frame.x.y, 0, last->frame.z.y)));
    recipe_set(outfit, "last_bone", json_text(last->name));
    json drawn = ball_outfit_draw(outfit, recipes[made->found->kind]);
    if (ball_outfit_ask(outfit, "fold") != 0)
        json_add(made->ctx, &made->body->stance, text_format(made->ctx, "%s.bend", name),
                 json_number(ball_outfit_ask(outfit, "fold")));
    return ball_outfit_wear(made->ctx, drawn, &made->keys);
}

void ball_add_limb(ball_body *whole, const ball_bone *on, ball_limb *draft)
{
    static const char *const roles[] = {[ARMS] = "arm", [LEGS] = "leg", [TAILS] = "tail"};
    static const char *const sides[] = {
        [LEFT] = "left", [RIGHT] = "right", [NO_SIDE] = "middle", [BOTH_SIDES] = "both"};
    context *ctx = whole->ctx;
    const found_limb *found = draft->found;
    const tree_joint *first = &whole->tree.joints[found->chain.items[0]];
    limb_keys *made = &(limb_keys){whole, ctx, found, first, draft->side, draft->joints, .draft = draft};
    made->keys = made->flesh = json_object(ball_of(made->body, first)->from.at);
    const char *name = name_limb(made);
    json_add(ctx, &made->keys, "role", json_text(roles[made->found->kind]));
    ball_put_place(ctx, &made->keys, on, made->joints.items[0].at, made->side);
    json_add(ctx, &made->keys, "side", json_text(sides[first->side]));
    if (made->found->kind == LEGS)
        json_add(ctx, &made->keys, "foot", json_text(ball_outfit_ask(&draft->outfit, "flat") != 0 ? "flat" : "toes"));
    add_bones(made);
    add_digits(made);
    add_leavings(made);
    if (made->found->kind == ARMS)
        keep_arm_up(made, on, name);
    if (first->on_axis)
        let_tail_sag(made, name);
    if (made->flesh.count)
        json_add(ctx, &made->keys, "flesh", made->flesh);
    json_add(ctx, &made->body->limbs, name, dress_limb(made, name));
}
