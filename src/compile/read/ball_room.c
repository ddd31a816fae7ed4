/* Limbs that touch would share their skin, and tear it as they part. The balls must stay where they were put, so such
 * limbs are made thinner there; those that still cross give way within their own balls. */
#include "base/text.h"
#include "compile/read/ball_tree.h"

enum { SAMPLES_A_BONE = 6, ROUNDS = 12, DIGIT_STEPS = 16 };
/* The air that two limbs need between them, for the skin's grid to see it: shares of the trunk's radius and of theirs.
 */
static const float TRUNK_GAP = 0.1f, LIMB_GAP = 0.12f;
static const float THINNEST = 0.5f;        /* of the drawn radius */
static const float FARTHEST_SHIFT = 0.45f; /* of the drawn radius, so that the ball's centre stays under the skin */
static const float MOST_ROOM = 4;          /* more than any muscle or toe asks for */
static const float WORTH_A_WARNING = 0.85f;
static const float UNDER_SKIN = 0.25f; /* of a limb's radius: where it meets another so deep in the trunk, none shows */
/* A digit is this share of its limb's last radius thick, and a finger curls down by this share of its length. */
static const float DIGIT_GIRTH = 0.5f, FINGER_DROOP = 0.5f;
static const float SHOULDER = 3; /* in an arm's first radius: this near its root, it is meant to join the body */

/* Where a bone comes nearest to something else. */
typedef struct contact {
    float room, along;
    vec3 away;
    const ball_limb *other; /* NULL for the body */
} contact;

static bone_point point_along(const bone_point *ends, float share)
{
    return (bone_point){v3_mix(ends[0].at, ends[1].at, share), mix(ends[0].radius, ends[1].radius, share), ends[1].of};
}

static bone_point nearest_on(const bone_point *ends, vec3 point)
{
    return point_along(ends, segment_share(ends[0].at, ends[1].at, point));
}

static float depth_in_trunk(const ball_body *whole, vec3 point)
{
    float depth = -FAR;
    for (uint32_t i = 0; i < whole->found.neck; i++) {
        bone_point spine = nearest_on(whole->found.points.items + i, point);
        depth = greater(depth, spine.radius - v3_distance(spine.at, point));
    }
    return depth;
}

static void try_limb(const ball_body *whole, bone_point own, float along, const ball_limb *other, bool mirrored,
                     contact *worst)
{
    float middle = whole->tree.joints[other->found->chain.items[0]].above->at.x;
    vec3 point = mirrored ? v3(2 * middle - own.at.x, own.at.y, own.at.z) : own.at;
    for (uint32_t i = 0; i + 1 < other->joints.count; i++) {
        bone_point near = nearest_on(other->joints.items + i, point);
        float radii = own.radius + near.radius;
        float room = (v3_distance(near.at, point) - TRUNK_GAP * whole->girth) / ((1 + LIMB_GAP) * radii);
        if (room >= worst->room ||
            depth_in_trunk(whole, v3_mix(point, near.at, own.radius / radii)) > -UNDER_SKIN * own.radius)
            continue;
        vec3 away = v3_unit(v3_sub(point, near.at));
        *worst = (contact){room, along, mirrored ? v3_mirror(away) : away, other};
    }
}

static void try_limbs(const ball_body *whole, const ball_limb *limb, bone_point own, float along, contact *worst)
{
    for (const ball_limb *other = whole->drafts; other < whole->drafts + whole->found.limbs.count; other++) {
        if (other != limb)
            try_limb(whole, own, along, other, false, worst);
        if (other->found->side == BOTH_SIDES)
            try_limb(whole, own, along, other, true, worst);
    }
}

float ball_clear_share(const ball_body *whole, const ball_limb *limb, vec3 from, vec3 to, float radius)
{
    for (int n = 1; n <= DIGIT_STEPS; n++) {
        contact met = {1};
        try_limbs(whole, limb, (bone_point){v3_mix(from, to, (float)n / DIGIT_STEPS), radius}, 1, &met);
        if (met.other)
            return (float)(n - 1) / DIGIT_STEPS;
    }
    return 1;
}

/* How far toes or fingers could reach before they met another limb, or fingers the floor; in the limb's last radius. */
static float room_ahead(const ball_body *whole, const ball_limb *limb)
{
    const bone_point *end = &limb->joints.items[limb->joints.count - 1];
    bool leg = limb->found->kind == LEGS;
    vec3 way = leg ? limb->heading : v3_unit(v3_sub(end->at, end[-1].at));
    float reach = MOST_ROOM * ball_clear_share(whole, limb, end->at, v3_step(end->at, way, MOST_ROOM * end->radius),
                                               DIGIT_GIRTH * end->radius);
    float height = (end->at.y - whole->found.floor) / end->radius - 1, fall = FINGER_DROOP - way.y;
    return leg || fall <= 0 ? reach : clamp(height / fall, 0, reach);
}

/* Once an arm is out of its shoulder, it must clear the flank and the heads, which do not give way. */
static void try_body(const ball_body *whole, const ball_limb *arm, bone_point own, float along, contact *worst)
{
    bone_point root = arm->joints.items[0];
    float outside = -depth_in_trunk(whole, own.at);
    for (const found_head *each = whole->found.heads.items; each < LIST_END(whole->found.heads); each++) {
        const tree_joint *skull = &whole->tree.joints[each->skull];
        outside = lesser(outside, v3_distance(own.at, skull->at) - skull->radius);
    }
    float room = (outside - TRUNK_GAP * whole->girth) / ((1 + LIMB_GAP) * own.radius);
    if (room < worst->room && outside > 0 && v3_distance(own.at, root.at) > SHOULDER * root.radius / arm->thinning[0])
        *worst = (contact){room, along};
}

static contact find_contact(const ball_body *whole, const ball_limb *limb, uint32_t bone)
{
    contact worst = {MOST_ROOM};
    for (uint32_t n = 0; n <= SAMPLES_A_BONE; n++) {
        float along = (float)n / SAMPLES_A_BONE;
        bone_point own = point_along(limb->joints.items + bone, along);
        try_limbs(whole, limb, own, along, &worst);
        if (limb->found->kind == ARMS)
            try_body(whole, limb, own, along, &worst);
    }
    return worst;
}

/* Each round closes part of the overlap, so that both limbs give way alike. */
static void give_way(ball_limb *limb, uint32_t joint, contact met, float share)
{
    bone_point *at = &limb->joints.items[joint];
    float drawn = at->radius / limb->thinning[joint], overlap = lesser(1 - met.room, 0.5f) * share;
    float wanted = limb->thinning[joint] * (1 - overlap / 2);
    limb->thinning[joint] = greater(wanted, THINNEST);
    at->radius = drawn * limb->thinning[joint];
    if (wanted < THINNEST && joint)
        at->at = v3_step(at->at, met.away, lesser(overlap, FARTHEST_SHIFT / ROUNDS) * drawn);
}

static void warn_of_thinning(const ball_body *whole, const ball_limb *limb, const ball_limb *other)
{
    float least = 1;
    for (uint32_t i = 0; i < limb->joints.count; i++)
        least = lesser(least, limb->thinning[i]);
    if (least > WORTH_A_WARNING)
        return;
    const origin *own = &whole->balls[limb->found->chain.items[0]].from;
    const char *met = !other          ? "the body"
                      : other == limb ? "its twin"
                                      : text_format(whole->ctx, "the one from \"%s\"",
                                                    whole->balls[other->found->chain.items[0]].from.name);
    report(whole->ctx, SINEW_SEVERITY_WARNING, own->at, "balls.thinned",
           "the limb from \"%s\" touches %s, so it is thinned there to %d %% of its balls' size; move them apart to "
           "keep it as drawn",
           own->name, met, (int)(100 * least));
}

void ball_make_room(ball_body *whole)
{
    context *ctx = whole->ctx;
    uint32_t count = whole->found.limbs.count;
    const ball_limb **first_met = NEW(ctx, const ball_limb *, count);
    for (ball_limb *limb = whole->drafts; limb < whole->drafts + count; limb++) {
        limb->room = NEW(ctx, float, limb->joints.count);
        limb->thinning = NEW(ctx, float, limb->joints.count);
        for (uint32_t i = 0; i < limb->joints.count; i++)
            limb->thinning[i] = 1;
    }
    bool touching = true;
    for (int round = 0; touching && round < ROUNDS; round++) {
        touching = false;
        for (uint32_t l = 0; l < count; l++) {
            ball_limb *limb = &whole->drafts[l];
            context_heed_cancel(ctx);
            for (uint32_t i = 0; i + 1 < limb->joints.count; i++) {
                contact met = find_contact(whole, limb, i);
                limb->room[i] = met.room;
                if (met.room >= 1 || limb->found->side == NO_SIDE)
                    continue;
                touching = true;
                first_met[l] = first_met[l] ? first_met[l] : met.other;
                give_way(limb, i, met, lesser(2 - 2 * met.along, 1));
                give_way(limb, i + 1, met, lesser(2 * met.along, 1));
            }
        }
    }
    for (uint32_t l = 0; l < count; l++) {
        ball_limb *limb = &whole->drafts[l];
        ball_outfit_tell(&limb->outfit, "ahead", room_ahead(whole, limb));
        warn_of_thinning(whole, limb, first_met[l]);
    }
}
