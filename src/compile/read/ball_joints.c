/* Gives a drawn limb an animal's joints. Those that the player did not draw go where they serve; a drawn one moves only
 * within its ball, and only if the limb would else have no plane to bend in. */
#include "compile/read/ball_tree.h"

/* A knee was drawn bent if it stands this share of the leg's length off the line from hip to foot. */
static const float DRAWN_BEND = 0.03f;
/* Sines of the least bend in a knee and in an elbow: a solver cannot tell which way a straighter one folds. */
static const float LEAST_KNEE = 0.34f, LEAST_ELBOW = 0.2f;
/* How far a joint may move to get that bend: a drawn one in its ball's radii, and an added one in its bone's length. */
static const float DRAWN_PLAY = 0.35f, ADDED_PLAY = 0.25f;
enum { BEND_STEPS = 16 };
/* A last ball with this many of its radii of air under it is an ankle, and the foot is added below. */
static const float HANGING_FOOT = 0.6f;
/* A flat foot's ankle is this many foot radii up, and this share of the sole lies behind the drawn ball. */
static const float ANKLE_HEIGHT = 1.35f, HEEL_SHARE = 0.4f;
static const float STEEPEST_FLAT = 0.7f; /* the sine of a foot's slope, as the plan stage takes it */
/* Tangents by which a foot leans under an added hock, which is this many of its radii over it at least. */
static const float MOST_LEAN = 0.55f, MOST_SIDE_LEAN = 0.3f, LOWEST_HOCK = 0.7f;
/* Tangents by which toes turn out, under the body and sprawled. */
static const float TOES_OUT = 0.1f, SPRAWLED_TOES_OUT = 0.7f;

static bool is_drawn(bone_point joint)
{
    return v3_distance(joint.at, joint.of->at) < 1e-3f * joint.radius;
}

/* The sine of the bend at the second joint, which is positive if that stands out toward `way`. */
static float bend_toward(const bone_point *joints, vec3 way)
{
    vec3 upper = v3_unit(v3_sub(joints[1].at, joints[0].at)), lower = v3_unit(v3_sub(joints[2].at, joints[1].at));
    vec3 out = v3_unit(v3_across(way, upper));
    return v3_dot(upper, lower) < 0 ? 1 : -v3_dot(lower, out);
}

static void bend_at_least(bone_point *joints, vec3 way, float least)
{
    float upper = v3_distance(joints[0].at, joints[1].at);
    float play = is_drawn(joints[1]) ? DRAWN_PLAY * joints[1].radius : ADDED_PLAY * upper;
    vec3 out = v3_unit(v3_across(way, v3_unit(v3_sub(joints[2].at, joints[0].at))));
    for (int n = 0; n < BEND_STEPS && bend_toward(joints, way) < least; n++)
        joints[1].at = v3_step(joints[1].at, out, play / BEND_STEPS);
}

/* How far the second joint stands off the line from the first to `end`, as a share of that line. */
static vec3 drawn_bend(const bone_point *joints, bone_point end)
{
    vec3 line = v3_sub(end.at, joints[0].at);
    return v3_scale(v3_across(v3_sub(joints[1].at, joints[0].at), v3_unit(line)),
                    1 / greater(v3_length(line), end.radius));
}

/* In the front half of a body with more than one row of legs. */
static bool is_foreleg(const ball_body *whole, const found_limb *leg)
{
    float rear = FAR, front = -FAR;
    for (const found_limb *each = whole->found.limbs.items; each < LIST_END(whole->found.limbs); each++) {
        rear = each->kind == LEGS ? lesser(rear, each->points.items[0].at.z) : rear;
        front = each->kind == LEGS ? greater(front, each->points.items[0].at.z) : front;
    }
    return leg->points.items[0].at.z > (rear + front) / 2 + 0.25f * whole->girth;
}

/* A sprawled knee points as drawn, or up. Under the body it points fore or aft, since a knee that a shaky hand put a
 * little to the side must still swing along the stride. */
static vec3 choose_knee_way(const ball_limb *leg, bool sprawls, bool fore)
{
    vec3 bend = drawn_bend(leg->joints.items, leg->joints.items[leg->joints.count - 1]);
    if (sprawls)
        return v3_length(bend) > DRAWN_BEND ? v3_unit(bend) : v3_unit(v3(leg->side, 1, 0));
    return v3(0, 0, (fabsf(bend.z) > DRAWN_BEND ? bend.z > 0 : !fore) ? 1.0f : -1.0f);
}

/* A heel, a sole and the ball of a foot, with the drawn ball in the instep. */
static void lay_foot_flat(ball_limb *leg, float floor, float sole, bool knee_forward)
{
    bone_point *end = &leg->joints.items[leg->joints.count - 1], *ankle = end - 1;
    float length = sole * end->radius;
    ankle->at = v3_step(end->at, leg->heading, knee_forward ? -HEEL_SHARE * length : 0);
    ankle->at.y = floor + ANKLE_HEIGHT * end->radius;
    ankle->radius = end->radius;
    end->at = v3_step(ankle->at, leg->heading, length);
}

/* The hock goes part of the way up to the knee, and stands out against it as in a Z. */
static void place_hock(ball_limb *leg, vec3 knee_way)
{
    bone_point *end = &leg->joints.items[leg->joints.count - 1], *hock = end - 1, knee = hock[-1];
    float share = ball_outfit_ask(&leg->outfit, "hock");
    vec3 crook = v3_scale(knee_way, -ball_outfit_ask(&leg->outfit, "crook") * v3_distance(knee.at, end->at));
    vec3 foot = v3_step(v3_level(crook), v3_sub(knee.at, end->at), share);
    /* It stands nearly upright, so a leg that slants out to the side arches down onto it. */
    foot.y = greater(foot.y, LOWEST_HOCK * end->radius);
    foot.x = clamp(foot.x, -MOST_SIDE_LEAN * foot.y, MOST_SIDE_LEAN * foot.y);
    foot.z = clamp(foot.z, -MOST_LEAN * foot.y, MOST_LEAN * foot.y);
    hock->at = v3_add(end->at, foot);
    hock->radius = mix(end->radius, knee.radius, share);
}

static void shape_leg(ball_body *whole, ball_limb *leg)
{
    drawing *outfit = &leg->outfit;
    float floor = whole->found.floor;
    bone_point *end = &leg->joints.items[leg->joints.count - 1], *ankle = end - 1;
    bool sprawls = ball_leg_sprawl(leg->found) > 1, fore = is_foreleg(whole, leg->found);
    vec3 way = choose_knee_way(leg, sprawls, fore);
    leg->heading = v3_unit(v3(leg->side * (sprawls ? SPRAWLED_TOES_OUT : TOES_OUT), 0, 1));
    if (!is_drawn(*ankle) && end->at.y - (1 + HANGING_FOOT) * end->radius > floor) {
        *ankle = *end;
        end->at = v3_step(end->at, leg->heading, end->radius / 2);
    }
    /* Bones must not stray from balls that lie between the knee and the foot. */
    const tree_joint *before = end->of->above;
    bool is_free =
        !is_drawn(*ankle) && (before->on_axis || before == ankle[-1].of || before == leg->joints.items[0].of);
    ball_outfit_tell(outfit, "sprawled", sprawls);
    ball_outfit_tell(outfit, "fore", fore);
    ball_outfit_tell(outfit, "knee", sprawls ? 0 : way.z);
    ball_outfit_draw(outfit, "footing");
    float sole = is_free ? ball_outfit_ask(outfit, "sole") : 0;
    if (sole > 0)
        lay_foot_flat(leg, floor, sole, way.z > 0);
    else if (is_free)
        place_hock(leg, way);
    ankle->radius *= is_drawn(*ankle) ? 1 : ball_outfit_ask(outfit, "ankle_girth");
    end->radius *= ball_outfit_ask(outfit, "foot_girth");
    bend_at_least(leg->joints.items, way, LEAST_KNEE);
}

static void shape_arm(ball_limb *arm)
{
    bone_point *joints = arm->joints.items;
    vec3 bend = drawn_bend(joints, joints[2]), line = v3_unit(v3_sub(joints[2].at, joints[0].at));
    vec3 way = v3_length(bend) > DRAWN_BEND ? v3_unit(bend) : v3_unit(v3_across(v3(0, -0.5f, -1), line));
    ball_outfit_draw(&arm->outfit, "wrist");
    bone_point *wrist = &joints[arm->joints.count - 2];
    wrist->radius *= is_drawn(*wrist) ? 1 : ball_outfit_ask(&arm->outfit, "wrist_girth");
    if (bend_toward(joints, way) < LEAST_ELBOW)
        joints[2].at = v3_step(joints[2].at, way, -DRAWN_PLAY * joints[2].radius);
    bend_at_least(joints, way, LEAST_ELBOW);
    ball_outfit_tell(&arm->outfit, "elbow", bend_toward(joints, way));
}

ball_limb ball_shape_limb(ball_body *whole, const found_limb *found)
{
    static const char *const kinds[] = {[ARMS] = "arm", [LEGS] = "leg", [TAILS] = "tail"};
    float side = found->side == NO_SIDE ? 0.0f : found->side == RIGHT ? -1.0f : 1.0f;
    ball_limb made = {found, side, found->points, .outfit = ball_outfit_part(whole, kinds[found->kind])};
    made.joints.items = CLONE(whole->ctx, bone_point, found->points.items, found->points.count);
    ball_outfit_tell(&made.outfit, "slender", ball_limb_slenderness(found));
    ball_outfit_tell(&made.outfit, "digits", (float)found->digits.count);
    ball_outfit_tell(&made.outfit, "held", 0);
    ball_outfit_tell(&made.outfit, "tip", made.joints.items[made.joints.count - 1].radius);
    ball_outfit_tell(&made.outfit, "on_axis", whole->tree.joints[found->chain.items[0]].on_axis);
    if (found->kind == LEGS)
        shape_leg(whole, &made);
    if (found->kind == ARMS)
        shape_arm(&made);
    return made;
}

void ball_level_foot(const ball_body *whole, ball_limb *leg)
{
    bone_point *end = &leg->joints.items[leg->joints.count - 1], *ankle = end - 1;
    end->at.y = whole->found.floor + SOLE_DEPTH * end->radius;
    ankle->at.y = greater(ankle->at.y, greater(end->at.y, whole->found.floor + ankle->radius));
    ball_outfit_tell(&leg->outfit, "flat", ankle->at.y - end->at.y < STEEPEST_FLAT * v3_distance(ankle->at, end->at));
}
