/* Eases apart limbs that cross, or that lie against the flank. The skin is bound as the body is modelled, and where two
 * parts overlap it would be cut through or would drag. The stance then takes back as much of the turn as is clear. */
#include "base/text.h"
#include "compile/plan/contact.h"

enum { MOST_TURNS = 4, SWING_WAYS = 8, STANCE_STEPS = 8 };
/* A fraction of a second's work. Past it, a body is left as it is drawn. */
static const uint64_t MOST_CONTACT_TESTS = 150000000;
static const float ANGLES[] = {5, 10, 16, 24, 34, 48, 66}; /* degrees */
/* Overlaps, in radii of the thinner part. Flesh may dent flesh; at 1 a bone is in it. */
static const float CROSSED = 1.0f, RESTING = 0.15f, MARGIN_KEPT = 0.4f;
static const float MOST_PRESSED = 0.3f;
static const float TURN_COST = 6;       /* a radian, against the crowding of one ball that touches */
static const float FOOT_LIFT_COST = 60; /* a leg's length */
static const float STRAIGHTEST = 6 * DEGREE, MOST_BENT = 130 * DEGREE;

typedef struct best_turn {
    joint_turn move;
    float cost;
} best_turn;

static void try_axis(const contact_study *of, uint32_t link, vec3 axis, float most, best_turn *best)
{
    const limb *own = of->sides[0];
    const bone *bones = of->b->out->body.bones;
    for (uint32_t i = 0; i < COUNT_OF(ANGLES) && ANGLES[i] * DEGREE <= most; i++) {
        joint_turn move = {link, quat_about(axis, ANGLES[i] * DEGREE)};
        float cost = TURN_COST * ANGLES[i] * DEGREE;
        if (own->role == SINEW_LEG) {
            vec3 reach = v3_sub(bones[own->end].start, bones[own->first].start);
            cost += FOOT_LIFT_COST * fabsf(quat_rotate(move.turn, reach).y - reach.y) / own->length;
        }
        if (cost >= best->cost || of->b->revisions->contact_tests > MOST_CONTACT_TESTS)
            return;
        cost += contact_measure(of, move).crowding;
        if (cost < best->cost)
            *best = (best_turn){move, cost};
    }
}

static void try_ball_joint(const contact_study *of, uint32_t link, best_turn *best)
{
    const bone *joint = &of->b->out->body.bones[of->sides[0]->first + link];
    /* What is on the midline stays there. */
    bool in_middle = of->sides[0]->side == 0;
    for (uint32_t way = 0; way < 2; way++)
        try_axis(of, link, v3_scale(in_middle ? AXIS_X : AXIS_Y, way ? -1.0f : 1.0f), PI, best);
    /* What lies on the floor stays on it. */
    if (of->sides[0]->hanging_length > 0)
        return;
    vec3 along = v3_unit_or(v3_sub(of->b->out->body.bones[limb_last(of->sides[0])].end, joint->start), joint->frame.y);
    vec3 outward = v3_unit_or(v3_cross(along, AXIS_X), AXIS_Z);
    for (uint32_t way = 0; !in_middle && way < SWING_WAYS; way++)
        try_axis(of, link, quat_rotate(quat_about(along, 2 * PI * (float)way / SWING_WAYS), outward), PI, best);
}

static joint_turn find_turn(const contact_study *of, float crowding)
{
    const limb *own = of->sides[0];
    best_turn best = {{NONE, NO_TURN}, crowding};
    try_ball_joint(of, 0, &best);
    if (own->role == SINEW_TAIL && own->segment_count > 2)
        try_ball_joint(of, own->segment_count / 2, &best);
    /* An elbow keeps its hinge, and the way that it folds. */
    if (own->role == SINEW_ARM && own->segment_count > 1 && !limb_has_mode(own, "grasp")) {
        const bone *elbow = &of->b->out->body.bones[own->first + 1];
        float bent = v3_angle(elbow[-1].frame.y, elbow->frame.y);
        try_axis(of, 1, elbow->hinge, MOST_BENT - bent, &best);
        try_axis(of, 1, v3_scale(elbow->hinge, -1), bent - STRAIGHTEST, &best);
    }
    return best.move;
}

static vec3 degrees_of(quat turn)
{
    vec3 x = quat_rotate(turn, AXIS_X), y = quat_rotate(turn, AXIS_Y), z = quat_rotate(turn, AXIS_Z);
    return v3_scale(v3(arc_tangent(-z.y, v3_length(v3_level(z))), arc_tangent(z.x, z.z), arc_tangent(x.y, y.y)),
                    1 / DEGREE);
}

/* Gives the share of `eased` that the stance takes back. */
static float stand_as_drawn(const contact_study *of, quat eased)
{
    builder *b = of->b;
    for (uint32_t step = STANCE_STEPS; step > 0; step--) {
        float share = (float)step / STANCE_STEPS;
        quat back = quat_share(quat_inverse(eased), share);
        /* Short of where it was drawn, it may as well keep a gap. */
        if (contact_measure(of, (joint_turn){0, back}).depth > (step == STANCE_STEPS ? RESTING : -MARGIN_KEPT))
            continue;
        vec3 degrees = degrees_of(back);
        for (uint32_t side = 0; side < 2 && of->sides[side]; side++)
            builder_add_stance(b, text_format(b->ctx, "%s.turn", b->out->body.bones[of->sides[side]->first].name),
                               (row){.values = {degrees.x, degrees.y, degrees.z}, .width = 3});
        return share;
    }
    return 0;
}

static bool needs_easing(const limb *own, contact found)
{
    return found.depth > CROSSED || (own->role == SINEW_ARM && found.pressed > MOST_PRESSED);
}

static const char *name_of_other(builder *b, const limb *own, uint32_t bone_index)
{
    const bone *other = &b->out->body.bones[bone_index];
    if (other->limb == NONE || other->kind == BONE_GIRDLE)
        return other->name;
    const char *name = b->out->body.limbs[other->limb].name;
    return name == own->name ? "its twin" : text_format(b->ctx, "\"%s\"", name);
}

static void tell_of_easing(builder *b, const placed_limb *of, contact before, float radians, const char *outcome)
{
    const limb *own = &b->out->body.limbs[of->limb];
    builder_note_revision(
        b, of->spec->from.at, "limb.eased",
        text_format(b->ctx, "\"%s\" %s %s, so it is bound turned by %s degrees%s; model it clear, with aim or turn",
                    own->name, before.depth > CROSSED ? "runs into" : "lies against",
                    name_of_other(b, own, before.other), text_number(b->ctx, roundf(radians / DEGREE)), outcome));
}

static void turn_limb(const contact_study *of, joint_turn move)
{
    for (uint32_t side = 0; side < 2 && of->sides[side]; side++)
        carry_bone(of->b, of->sides[side]->first + move.link, side ? quat_mirror(move.turn) : move.turn, v3(0, 0, 0));
}

/* Gives true if it turned the limb. */
static bool ease_limb(builder *b, const placed_limb *first, const placed_limb *second)
{
    scratch_mark mark = scratch_begin(b->ctx);
    contact_study study = contact_prepare(b, first, second);
    const limb *own = study.sides[0];
    const contact before = contact_measure(&study, (joint_turn){0, NO_TURN});
    quat at_root = NO_TURN;
    float further = 0, crowding = before.crowding;
    for (uint32_t turns = 0; needs_easing(own, before) && turns < MOST_TURNS; turns++) {
        joint_turn move = find_turn(&study, crowding);
        if (move.link == NONE)
            break;
        turn_limb(&study, move);
        at_root = move.link ? at_root : quat_mul(move.turn, at_root);
        further += move.link ? quat_angle(move.turn, NO_TURN) : 0;
        scratch_rewind(b->ctx, mark);
        study = contact_prepare(b, first, second);
        crowding = contact_measure(&study, (joint_turn){0, NO_TURN}).crowding;
    }
    bool turned = crowding < before.crowding;
    if (turned) {
        const char *outcome = ", and stands so";
        if (own->role == SINEW_LEG) {
            limb_revision *revised = builder_revision(b, first->spec);
            revised->swing = quat_mul(own->side < 0 ? quat_mirror(at_root) : at_root, revised->swing);
        } else if (own->role == SINEW_ARM && limb_has_mode(own, "grasp")) {
            outcome = ", and hangs at rest as before";
        } else if (quat_angle(at_root, NO_TURN) > DEGREE && stand_as_drawn(&study, at_root) == 1 && further == 0) {
            outcome = ", and the stance turns it back";
        }
        tell_of_easing(b, first, before, quat_angle(at_root, NO_TURN) + further, outcome);
    }
    scratch_rewind(b->ctx, mark);
    return turned;
}

bool crossing_ease(builder *b, bool legs)
{
    bool any = false;
    /* What a file adds to its plan comes last in the list, and gives way first. */
    for (uint32_t end = b->limbs.count; end > 0 && b->revisions->contact_tests <= MOST_CONTACT_TESTS;) {
        const placed_limb *last = &b->limbs.items[--end];
        bool paired = end > 0 && last[-1].spec == last->spec;
        end -= paired;
        if ((b->out->body.limbs[last->limb].role == SINEW_LEG) == legs)
            any |= ease_limb(b, paired ? last - 1 : last, paired ? last : NULL);
    }
    return any;
}
