#include "compile/plan/contact.h"

enum { MOST_BALLS_A_SHAPE = 6, EXIT_STEPS = 8 };
static const float SLANTING_OUT = 1.5f; /* times its root's depth, that a limb may take to reach the skin */
static const float SLOT_SHARE = 0.006f; /* of the body's size: about what the grid will need */
static const float MARGIN_GIRTHS = 0.6f;
/* An arm that will be raised needs an open armpit, or its skin drags the flank's along. The sine of that angle. */
static const float ARMPIT = 0.4f;
static const float ARMPIT_REACHES = 0.6f; /* from its socket, where that opening starts */
static const float TOUCHING = 0.5f;       /* of a margin */
static const float OVERLAP_COST = 4, FLOOR_COST = 2;
static const float FLAT = 1.6f; /* a shape this many times wider than thick takes balls along its edges too */

float contact_distance(const shape *of, vec3 point)
{
    vec3 local = affine_local(&of->frame, point), radii = of->radii;
    if (of->rounding > 0) {
        vec3 past = v3(fabsf(local.x) - radii.x, fabsf(local.y) - radii.y, fabsf(local.z) - radii.z);
        return v3_most(past) < 0 ? v3_most(past)
                                 : v3_length(v3(greater(past.x, 0), greater(past.y, 0), greater(past.z, 0)));
    }
    float along = of->length > 0 ? clamp(local.y / of->length, 0, 1) : 0;
    local.y -= along * of->length;
    radii = v3_scale(radii, mix(1, of->taper, along));
    vec3 once = v3(local.x / radii.x, local.y / radii.y, local.z / radii.z);
    float out = v3_length(once), slope = v3_length(v3(once.x / radii.x, once.y / radii.y, once.z / radii.z));
    return slope > 0 ? out * (out - 1) / slope : -v3_least(radii);
}

static bool is_carried(const contact_study *of, uint32_t bone_index)
{
    const body *whole = &of->b->out->body;
    return skeleton_descends(whole, bone_index, of->sides[0]->first) ||
           (of->sides[1] && skeleton_descends(whole, bone_index, of->sides[1]->first));
}

static bool is_raised(const limb *of)
{
    return of->role == SINEW_ARM && limb_has_mode(of, "grasp");
}

static bool is_trunk(const bone *of)
{
    return of->limb == NONE || of->kind == BONE_GIRDLE;
}

/* Legs give way only to the trunk and to each other, and necks to no limb; other limbs give way to all. */
static void list_obstacles(contact_study *to)
{
    const plan *of = to->b->out;
    const bone *root = &of->body.bones[to->sides[0]->first];
    bool blocks[MOST_BONES];
    for (uint32_t i = 0; i < of->body.bone_count; i++) {
        const bone *each = &of->body.bones[i];
        blocks[i] = !is_carried(to, i) && (root->kind != BONE_NECK || each->limb == NONE) &&
                    (to->sides[0]->role != SINEW_LEG || each->kind == BONE_SPINE ||
                     (each->limb != NONE && of->body.limbs[each->limb].role == SINEW_LEG));
    }
    blocks[root->parent] &= of->body.bones[root->parent].kind != BONE_GIRDLE;
    to->obstacles.items = TEMP(to->b->ctx, contact_obstacle, of->shapes.all.count);
    for (const shape *each = of->shapes.all.items; each < LIST_END(of->shapes.all); each++) {
        float extent = (each->rounding > 0 ? v3_length(each->radii) : v3_most(each->radii)) * greater(each->taper, 1);
        if (!each->carve && blocks[each->bone])
            to->obstacles.items[to->obstacles.count++] =
                (contact_obstacle){each, v3_mix(each->frame.origin, shape_end(each), 0.5f), extent + each->length / 2};
    }
}

static float distance_to_trunk(const contact_study *of, vec3 point)
{
    const bone *bones = of->b->out->body.bones;
    /* A neck does not grow out of another neck. */
    bool is_neck = bones[of->sides[0]->first].kind == BONE_NECK;
    float least = FAR;
    for (const contact_obstacle *each = of->obstacles.items; each < LIST_END(of->obstacles); each++)
        if (is_neck ? bones[each->shape->bone].kind == BONE_SPINE : is_trunk(&bones[each->shape->bone]))
            least = lesser(least, contact_distance(each->shape, point));
    return least;
}

/* How far from its root a limb is still coming out of the body. A tail may start deep in the rump, but an arm that is
 * still in the flank at its elbow lies against it. */
static float merged_length(const contact_study *of, const limb *own, float reach)
{
    const plan *whole = of->b->out;
    const bone *root = &whole->body.bones[own->first];
    float girth = bone_girth(root);
    float merged = greater((is_raised(own) ? ARMPIT_REACHES : MERGED_REACHES) * reach,
                           girth - SLANTING_OUT * distance_to_trunk(of, root->start));
    uint32_t steps = EXIT_STEPS * (own->role == SINEW_TAIL ? own->segment_count : !is_raised(own));
    for (uint32_t n = 0; n <= steps && steps; n++) {
        const bone *on = root + lesser_count(n, steps - 1) / EXIT_STEPS;
        vec3 point = v3_mix(on->start, on->end, (float)n / EXIT_STEPS - (float)(on - root));
        if (distance_to_trunk(of, point) > (own->role == SINEW_TAIL ? girth : 0))
            break;
        merged = greater(merged, v3_distance(point, root->start) + girth);
    }
    return merged;
}

static uint32_t link_of(const body *whole, const limb *own, uint32_t bone_index)
{
    while (bone_index >= own->first + own->segment_count)
        bone_index = whole->bones[bone_index].parent;
    return bone_index - own->first;
}

static void add_ball(contact_study *to, contact_ball made, float merged)
{
    const limb *own = to->sides[made.side];
    const bone *root = &to->b->out->body.bones[own->first];
    float out = v3_distance(made.centre, root->start);
    if (out - made.radius < merged)
        return;
    made.margin = to->slot + MARGIN_GIRTHS * lesser(bone_girth(root), 2 * made.radius);
    if (is_raised(own))
        made.margin = greater(made.margin, ARMPIT * lesser(out, own->length));
    to->balls.items[to->balls.count++] = made;
}

static void fill_shape(contact_study *to, const shape *of, contact_ball like, float merged)
{
    float least = v3_least(of->radii), ends = of->radii.y - least, span = of->length + 2 * ends;
    uint32_t count = (uint32_t)clamp(ceilf(span / least) + 1, 1, MOST_BALLS_A_SHAPE);
    vec3 wide = of->radii.x > of->radii.z ? of->frame.x : of->frame.z;
    for (uint32_t n = 0; n < count; n++) {
        float share = count > 1 ? (float)n / (float)(count - 1) : 0.5f, along = share * span - ends;
        float past_end = greater(-along, along - of->length);
        float size = mix(1, of->taper, share) * sqrtf(1 - square(greater(past_end, 0) / of->radii.y));
        float thick = size * lesser(of->radii.x, of->radii.z), broad = size * greater(of->radii.x, of->radii.z);
        vec3 centre = v3_step(of->frame.origin, of->frame.y, along);
        like.radius = lesser(thick, least * greater(of->taper, 1));
        for (int edge = broad > FLAT * thick ? -1 : 0; edge <= (broad > FLAT * thick); edge++) {
            like.centre = v3_step(centre, wide, (float)edge * (broad - thick));
            add_ball(to, like, merged);
        }
    }
}

contact_study contact_prepare(builder *b, const limb *first, const limb *second, float reach)
{
    const plan *of = b->out;
    contact_study made = {b, {first, second}, .slot = SLOT_SHARE * of->body.size, .has_floor = builder_stands(b)};
    list_obstacles(&made);
    made.balls.items =
        TEMP(b->ctx, contact_ball, 3 * (size_t)MOST_BALLS_A_SHAPE * (of->shapes.all.count - made.obstacles.count));
    for (uint32_t side = 0; side < 2 && made.sides[side]; side++) {
        const limb *own = made.sides[side];
        float merged = merged_length(&made, own, reach);
        for (const shape *each = of->shapes.all.items; each < LIST_END(of->shapes.all); each++) {
            if (each->carve || !skeleton_descends(&of->body, each->bone, own->first))
                continue;
            const bone *on = &of->body.bones[each->bone];
            fill_shape(&made, each,
                       (contact_ball){.link = link_of(&of->body, own, each->bone),
                                      .side = side,
                                      .on_bone = each->name == on->name && on->kind == BONE_SEGMENT},
                       on->kind == BONE_HEAD ? -FAR : merged);
        }
    }
    return made;
}

typedef struct nearest {
    float gap, thinner;
    uint32_t bone;
} nearest;

static nearest find_nearest(const contact_study *of, const contact_ball *ball, vec3 centre)
{
    const bone *bones = of->b->out->body.bones;
    const limb *own = of->sides[ball->side];
    /* A thigh lies in the belly, and against its fellow, as a matter of course. */
    bool is_thigh = own->role == SINEW_LEG && ball->link == 0;
    nearest found = {ball->margin, ball->radius, NONE};
    if (of->sides[1] && !is_thigh && 2 * (own->side * centre.x - ball->radius) < found.gap)
        found = (nearest){2 * (own->side * centre.x - ball->radius), ball->radius, of->sides[!ball->side]->first};
    for (const contact_obstacle *each = of->obstacles.items; each < LIST_END(of->obstacles); each++) {
        vec3 between = v3_sub(centre, each->middle);
        if (v3_dot(between, between) > square(each->extent + ball->radius + greater(found.gap, 0)) ||
            (is_thigh && is_trunk(&bones[each->shape->bone])))
            continue;
        float gap = contact_distance(each->shape, centre) - ball->radius;
        if (gap < found.gap)
            found = (nearest){gap, lesser(ball->radius, v3_least(each->shape->radii)), each->shape->bone};
    }
    return found;
}

contact contact_measure(const contact_study *of, joint_turn tried)
{
    const body *whole = &of->b->out->body;
    contact found = {.depth = -FAR, .other = NONE};
    uint32_t on_bones = 0;
    context_heed_cancel(of->b->ctx);
    of->b->revisions->contact_tests += (uint64_t)of->balls.count * of->obstacles.count;
    for (const contact_ball *ball = of->balls.items; ball < LIST_END(of->balls); ball++) {
        const limb *own = of->sides[ball->side];
        vec3 pivot = whole->bones[own->first + tried.link].start, centre = ball->centre;
        if (ball->link >= tried.link)
            centre =
                v3_add(pivot, quat_rotate(ball->side ? quat_mirror(tried.turn) : tried.turn, v3_sub(centre, pivot)));
        nearest near = find_nearest(of, ball, centre);
        on_bones += ball->on_bone;
        found.crowding +=
            square(1 - greater(near.gap, 0) / ball->margin) + OVERLAP_COST * greater(-near.gap, 0) / ball->margin;
        if (of->has_floor && own->role != SINEW_LEG)
            found.crowding +=
                FLOOR_COST * OVERLAP_COST * greater(lesser(ball->centre.y, ball->radius) - centre.y, 0) / ball->radius;
        if (near.bone == NONE)
            continue;
        const bone *other = &whole->bones[near.bone];
        if (ball->on_bone && near.gap < TOUCHING * ball->margin &&
            (is_trunk(other) || whole->limbs[other->limb].role == SINEW_LEG))
            found.pressed++;
        if (-near.gap / greater(near.thinner, of->slot) > found.depth) {
            found.depth = -near.gap / greater(near.thinner, of->slot);
            found.other = near.bone;
        }
    }
    found.pressed /= (float)greater_count(on_bones, 1);
    return found;
}
