/* Makes legs, arms, tails and feelers of a ball tree's branches. */
#include "base/text.h"
#include "model/body.h"
#include "stages/read/ball_tree.h"

enum { MOST_DIGITS = 8, MOST_TAIL_JOINTS = 13 };

typedef struct branch {
    ball_body *body;
    context *ctx;
    ball_path path, digits;
    limb_role role;
    float side;
    ball_joints joints; /* the last two are the ends of the hand or foot */
    bool flat_foot;
    json keys, flesh;
    ball_bones bones;
} branch;

/* A leg's own way is the one to the floor; any other limb's is the longest. */
static ball *main_way(const ball *from, bool to_floor)
{
    ball *best = NULL;
    float most = -FAR;
    for (uint32_t i = 0; i < from->below.count; i++) {
        ball *next = from->below.items[i];
        bool descends = to_floor && next->lowest < from->lowest + 0.5f * from->size;
        float merit = (ball_span(from, next) + next->size) * (descends ? 100.0f : 1.0f);
        best = merit > most ? next : best;
        most = greater(merit, most);
    }
    return best;
}

/* A hand or a foot is where the limb ends in a spray of short chains. */
static bool ends_in_digits(const ball *of, float length_so_far)
{
    for (uint32_t i = 0; i < of->below.count; i++) {
        const ball *next = of->below.items[i];
        if (ball_span(of, next) > 0.6f * length_so_far || next->size > 0.85f * of->size)
            return false;
    }
    return of->below.count >= 2;
}

static void trace(branch *made, ball *first, bool to_floor)
{
    float length = greater(v3_distance(first->at, first->above->at) - first->above->size, 0);
    for (ball *each = first; each;) {
        *PUSH(made->ctx, made->path) = each;
        bool grounded = each->at.y - 2.5f * each->size < made->body->tree.floor;
        if ((!to_floor || grounded) && ends_in_digits(each, length)) {
            for (uint32_t i = 0; i < each->below.count && made->digits.count < MOST_DIGITS; i++)
                if (ball_span(each, each->below.items[i]) + each->below.items[i]->size > 1.15f * each->size)
                    *PUSH(made->ctx, made->digits) = each->below.items[i];
            return;
        }
        ball *next = main_way(each, to_floor);
        length += next ? v3_distance(each->at, next->at) : 0;
        each = next;
    }
}

/* The limb's first joint is at the trunk's skin or under it, even if its first ball is not. */
static ball_joints joints_of(const branch *made)
{
    const ball *first = made->path.items[0], *trunk = first->above;
    ball_joints all = {0};
    float apart = v3_distance(first->at, trunk->at);
    if (first->on_axis) {
        /* A tail swings from behind the hips, and starts as thick as they leave it. */
        ball_joint root = joint_between(ball_as_joint(trunk), ball_as_joint(first), 0.4f);
        if (apart > 1.25f * trunk->size)
            root.at = v3_mix(trunk->at, first->at, 0.5f * trunk->size / apart);
        root.size = lesser(root.size, lesser(1.5f * first->size, 0.85f * trunk->size));
        *PUSH(made->ctx, all) = root;
    } else if (apart > trunk->size + 0.7f * first->size || made->path.count == 1) {
        vec3 way = v3_unit(v3_sub(first->at, trunk->at));
        /* Legs that drop from one ball must still leave it apart. */
        vec3 root = v3_step(trunk->at, way, lesser(0.6f * trunk->size, 0.4f * apart));
        if (made->role == LIMB_LEG)
            root.x = trunk->at.x + clamp(first->at.x - trunk->at.x, -0.6f * trunk->size, 0.6f * trunk->size);
        *PUSH(made->ctx, all) = (ball_joint){root, lesser(1.2f * first->size, 0.7f * trunk->size), first};
    }
    *PUSH(made->ctx, all) = ball_as_joint(first);
    for (uint32_t i = 1; i < made->path.count; i++)
        *PUSH(made->ctx, all) = ball_as_joint(made->path.items[i]);
    return all;
}

static float length_of(const ball_joint *joints, uint32_t count)
{
    float length = 0;
    for (uint32_t i = 1; i < count; i++)
        length += v3_distance(joints[i - 1].at, joints[i].at);
    return length;
}

/* Gives the index of the ankle or wrist, which is added if no ball is at a fitting place. */
static uint32_t find_wrist(const branch *made, ball_joints *all)
{
    uint32_t last = all->count - 1, wrist = last;
    float whole = length_of(all->items, all->count), floor = made->body->tree.floor;
    while (made->role == LIMB_LEG && wrist > 1 &&
           all->items[wrist - 1].at.y - 2.4f * all->items[wrist - 1].size < floor &&
           length_of(all->items + wrist - 1, last - wrist + 2) < 0.4f * whole)
        wrist--;
    if (wrist < last && v3_distance(all->items[wrist].at, all->items[last].at) > 0.8f * all->items[last].size)
        return wrist;
    float wanted = clamp(1.5f * all->items[last].size, 0.14f * whole, 0.28f * whole), gone = 0;
    for (wrist = last - 1; wrist; wrist--) {
        float reach = gone + v3_distance(all->items[wrist].at, all->items[wrist + 1].at);
        if (reach > 0.7f * wanted && reach < 0.3f * whole && wrist > 1)
            return wrist;
        if (reach > wanted)
            break;
        gone = reach;
    }
    ball_joint near = all->items[wrist], far = all->items[wrist + 1];
    ball_joint added =
        joint_between(far, near, clamp((wanted - gone) / (v3_distance(near.at, far.at) + 1e-6f), 0, 0.9f));
    added.size = lesser(added.size, mix(near.size, far.size, 0.4f));
    added.of = far.of;
    joints_insert(made->ctx, all, wrist + 1, added);
    return wrist + 1;
}

static void choose_joints(branch *made)
{
    ball_joints all = joints_of(made);
    if (made->role == LIMB_TAIL) {
        made->joints = joints_simplify(made->ctx, all.items, all.count, MOST_TAIL_JOINTS);
        /* Long bones are halved, so that it can curl. */
        float longest = length_of(all.items, all.count) / 3.5f;
        for (uint32_t i = 1; i < made->joints.count && made->joints.count < MOST_TAIL_JOINTS; i++) {
            ball_joint from = made->joints.items[i - 1], to = made->joints.items[i];
            if (v3_distance(from.at, to.at) > greater(longest, 1.5f * (from.size + to.size)))
                joints_insert(made->ctx, &made->joints, i--, joint_between(from, to, 0.5f));
        }
        return;
    }
    uint32_t wrist = find_wrist(made, &all);
    made->joints = joints_simplify(made->ctx, all.items, wrist + 1, made->role == LIMB_LEG ? 4 : 3);
    if (made->joints.count == 2) {
        ball_joint knee = joint_between(all.items[0], all.items[wrist], 0.5f);
        vec3 line = v3_sub(all.items[wrist].at, all.items[0].at);
        vec3 out = made->role == LIMB_LEG ? v3(0, 1, 1) : v3(0, -0.3f, -1);
        knee.at = v3_step(knee.at, v3_unit(v3_across(out, v3_unit(line))), 0.07f * v3_length(line));
        joints_insert(made->ctx, &made->joints, 1, knee);
    }
    ball_joint end = all.items[all.count - 1], ankle = all.items[wrist];
    if (made->role == LIMB_LEG) {
        /* Every sole is put on the one floor. */
        end.at.y = made->body->tree.floor + SOLE_DEPTH * end.size;
        ankle.at.y = greater(ankle.at.y, greater(end.at.y, made->body->tree.floor + ankle.size));
        made->joints.items[made->joints.count - 1] = ankle;
        made->flat_foot = ankle.at.y - end.at.y < 0.7f * v3_distance(ankle.at, end.at);
    }
    *PUSH(made->ctx, made->joints) = end;
}

static const ball *tip_of(const ball *of)
{
    while (of->below.count)
        of = main_way(of, false);
    return of;
}

/* The way that the top of a foot or the back of a hand faces, so that its digits lie side by side. */
static vec3 back_of_end(const branch *made)
{
    const ball_joint *ends = made->joints.items + made->joints.count - 2;
    vec3 aim = v3_unit(v3_sub(ends[1].at, ends[0].at)), widest = {0};
    vec3 usual = made->role == LIMB_ARM ? v3(made->side, 1, 0.2f) : v3_step(v3(0, 1, 0.3f), v3_level(aim), 2);
    for (uint32_t i = 0; i < made->digits.count; i++) {
        for (uint32_t n = 0; n < i; n++) {
            vec3 spread = v3_across(v3_sub(tip_of(made->digits.items[i])->at, tip_of(made->digits.items[n])->at), aim);
            widest = v3_length(spread) > v3_length(widest) ? spread : widest;
        }
    }
    vec3 back = v3_unit_or(v3_cross(widest, aim), usual);
    return v3_dot(back, usual) < 0 ? v3_scale(back, -1) : back;
}

static const char *bone_name(const branch *made, uint32_t index)
{
    uint32_t count = made->joints.count - 1;
    bool leg = made->role == LIMB_LEG;
    if (made->role == LIMB_TAIL)
        return text_format(made->ctx, "%s%u", made->path.items[0]->on_axis ? "Tail" : "Joint", index + 1);
    if (index + 1 == count)
        return leg ? "Foot" : "Hand";
    static const char *const long_bones[2][3] = {{"UpperArm", "LowerArm"}, {"UpperLeg", "LowerLeg", "Cannon"}};
    return long_bones[leg][index];
}

static void add_bones(branch *made)
{
    json bones = json_object(made->keys.at);
    affine frame = {v3(made->side < 0 ? -1.0f : 1.0f, 0, 0), v3(0, -1, 0), AXIS_Z};
    for (uint32_t i = 0; i + 1 < made->joints.count; i++) {
        bool is_end = made->role != LIMB_TAIL && i + 2 == made->joints.count;
        vec3 back = is_end ? back_of_end(made) : AXIS_Y;
        ball_bone laid = ball_add_bone(made->ctx, &bones, bone_name(made, i), &frame, made->joints.items + i,
                                       made->side, is_end ? &back : NULL);
        *PUSH(made->ctx, made->bones) = laid;
        frame = laid.frame;
    }
    json_add(made->ctx, &made->keys, "bones", bones);
}

static json make_digit(const branch *made, ball *first)
{
    context *ctx = made->ctx;
    const ball_bone *palm = &made->bones.items[made->bones.count - 1];
    const ball *tip = tip_of(first);
    vec3 centre = v3_step(palm->frame.origin, palm->frame.y, palm->length), end = tip->at;
    if (made->role == LIMB_LEG)
        end.y = greater(end.y, made->body->tree.floor + tip->size);
    vec3 start = v3_step(centre, v3_unit(v3_sub(first == tip ? end : first->at, centre)), 0.55f * palm->end_radius);
    vec3 root = affine_local(&palm->frame, start), way = v3_sub(affine_local(&palm->frame, end), root);
    float along = clamp(root.y / palm->length, -1, 2), unit = mix(palm->radius, palm->end_radius, clamp(along, 0, 1));
    uint32_t bones = made->role == LIMB_LEG ? 0 : v3_length(way) > 3 * first->size ? 2 : 1;
    float curl = arc_tangent(-way.z, v3_length(v3_across(way, AXIS_Z))) / DEGREE / (bones == 2 ? 1.5f : 1);
    json keys = json_object(first->from.at);
    json_add(ctx, &keys, "along", json_number(along));
    json_add(ctx, &keys, "across", json_number(clamp(root.x / unit, -3, 3)));
    json_add(ctx, &keys, "drop", json_number(clamp(-root.z / unit, -3, 3)));
    json_add(ctx, &keys, "length", json_number(clamp(v3_length(way) / palm->length, 0.06f, 30)));
    json_add(ctx, &keys, "radius", json_number(clamp(first->size / palm->end_radius, 0.03f, 3)));
    json_add(ctx, &keys, "taper", json_number(clamp(first == tip ? 0.9f : tip->size / first->size, 0.06f, 3)));
    json_add(ctx, &keys, "splay", json_number(clamp(arc_tangent(way.x, way.y) / DEGREE, -180, 180)));
    json_add(ctx, &keys, "curl", json_number(clamp(curl, -90, 90)));
    json_add(ctx, &keys, "bones", json_number(bones));
    for (ball *each = first; each; each = main_way(each, false))
        each->used = true;
    return keys;
}

static void add_digits(branch *made)
{
    json digits = json_object(made->keys.at);
    for (uint32_t i = 0; i < made->digits.count; i++)
        json_add(made->ctx, &digits, text_format(made->ctx, "%s%u", made->role == LIMB_LEG ? "Toe" : "Finger", i + 1),
                 make_digit(made, made->digits.items[i]));
    if (digits.count)
        json_add(made->ctx, &made->keys, "digits", digits);
}

/* Clips start from arms that hang. One that would then meet the floor, or that reaches forward, is held as it was
 * modelled. */
static void keep_arm_up(const branch *made, const char *name)
{
    const ball_joint *joints = made->joints.items;
    vec3 upper = made->bones.items[0].frame.y, lower = made->bones.items[1].frame.y;
    float length = length_of(joints, made->joints.count);
    if (made->body->upright && joints[0].at.y - made->body->tree.floor > 1.25f * length && upper.z < 0.6f)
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
static const char *name_limb(branch *made)
{
    static const char *const kinds[] = {[LIMB_ARM] = "arm", [LIMB_LEG] = "leg", [LIMB_TAIL] = "feeler"};
    if (made->path.items[0]->on_axis)
        return "tail";
    ball_sides sides = made->path.items[0]->sides;
    uint32_t *counts = made->body->counts[made->role];
    uint32_t nth = 1 + (sides == BALL_BOTH ? greater_count(counts[0], counts[1]) : counts[sides == BALL_RIGHT]);
    counts[0] = sides == BALL_RIGHT ? counts[0] : nth;
    counts[1] = sides == BALL_RIGHT || sides == BALL_BOTH ? nth : counts[1];
    const char *kind = kinds[made->role], *side = sides == BALL_LEFT ? "l" : sides == BALL_RIGHT ? "r" : "";
    bool plain = nth == 1 && made->role != LIMB_TAIL;
    json_add(made->ctx, &made->keys, "name",
             json_text(plain ? "" : text_format(made->ctx, "%c%s%u", kind[0] - 'a' + 'A', kind + 1, nth)));
    return text_format(made->ctx, "%s%u%s", kind, nth, side);
}

static void add_leavings(branch *made)
{
    for (uint32_t i = 0; i < made->path.count; i++) {
        ball *each = made->path.items[i];
        /* The foot's own ball was moved to meet the floor. */
        if (made->role != LIMB_LEG || each->at.y - 1.5f * each->size > made->body->tree.floor)
            ball_add_swelling(made->ctx, &made->flesh, &made->bones, each, made->side != 0);
        each->used = true;
    }
    for (uint32_t i = 0; i < made->path.count; i++) {
        const ball *each = made->path.items[i];
        for (uint32_t n = 0; n < each->below.count; n++)
            if (i + 1 == made->path.count || each->below.items[n] != made->path.items[i + 1])
                ball_add_lumps(made->ctx, &made->flesh, ball_nearest_bone(&made->bones, each->at), each->below.items[n],
                               made->side != 0);
    }
}

static void add_limb(branch *made, const ball_bone *on)
{
    static const char *const roles[] = {[LIMB_ARM] = "arm", [LIMB_LEG] = "leg", [LIMB_TAIL] = "tail"};
    static const char *const sides[BALL_TWIN + 1] = {"middle", "both", "left", "right"};
    context *ctx = made->ctx;
    const ball *first = made->path.items[0];
    made->side = first->sides == BALL_MIDDLE ? 0.0f : first->sides == BALL_RIGHT ? -1.0f : 1.0f;
    made->keys = made->flesh = json_object(first->from.at);
    choose_joints(made);
    const char *name = name_limb(made);
    json_add(ctx, &made->keys, "role", json_text(roles[made->role]));
    ball_put_place(ctx, &made->keys, on, made->joints.items[0].at, made->side);
    json_add(ctx, &made->keys, "side", json_text(sides[first->sides]));
    if (made->role == LIMB_LEG)
        json_add(ctx, &made->keys, "foot", json_text(made->flat_foot ? "flat" : "toes"));
    add_bones(made);
    add_digits(made);
    add_leavings(made);
    if (made->role == LIMB_ARM)
        keep_arm_up(made, name);
    if (made->flesh.count)
        json_add(ctx, &made->keys, "flesh", made->flesh);
    json_add(ctx, &made->body->limbs, name, made->keys);
    made->body->legs += made->role == LIMB_LEG ? 1 + (first->sides == BALL_BOTH) : 0;
    made->body->arms += made->role == LIMB_ARM ? 1 + (first->sides == BALL_BOTH) : 0;
}

/* With no hand to tell by, what is on the midline or comes to a point is no arm. */
static bool trails(const branch *made)
{
    const ball *first = made->path.items[0], *last = made->path.items[made->path.count - 1];
    return !made->digits.count && (first->sides == BALL_MIDDLE || last->size < 0.4f * first->size);
}

void ball_add_branch(ball_body *whole, const ball_bone *on, ball *first)
{
    branch made = {whole, whole->tree.ctx};
    if (!ball_is_limb(&whole->tree, first)) {
        ball_add_lumps(made.ctx, &whole->flesh, on, first, false);
        return;
    }
    bool leg = ball_is_leg(&whole->tree, first);
    trace(&made, first, leg);
    made.role = leg ? LIMB_LEG : trails(&made) ? LIMB_TAIL : LIMB_ARM;
    add_limb(&made, on);
}

void ball_add_tail(ball_body *whole, uint32_t hips)
{
    branch made = {whole, whole->tree.ctx, .role = LIMB_TAIL};
    for (uint32_t i = hips + 1; i < whole->tree.axis.count; i++)
        *PUSH(made.ctx, made.path) = whole->tree.axis.items[i];
    if (made.path.count)
        add_limb(&made, &whole->trunk.items[0]);
}
