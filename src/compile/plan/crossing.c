/* Eases apart limbs that cross, or that lie against the flank. The skin is bound as the body is modelled, and where two
 * parts overlap it would be cut through or would drag. The stance then takes back as much of the turn as is clear. */
#include "base/text.h"
#include "compile/plan/contact.h"

enum { MOST_TURNS = 4, SWING_WAYS = 8, STANCE_STEPS = 8, LIP_POINTS = 4, MOST_SLIDES = 12 };
static const float LOW_ON_THIGH = 0.7f;
/* In girths of the thigh: how far past the midline it is too far, the gap that it gets, and the most that it moves. */
static const float FUSED_THIGHS = 0.15f, THIGH_GAP = 0.2f, MOST_WIDENING = 0.7f;
static const float SLIDE = 5 * DEGREE;
static const float FRONT_OF_LIPS = 0.5f; /* of the way to their corners: lips can part if this much is bare */
static const float NECK_REACH = 2;       /* girths, over which necks merge with each other */
/* A fraction of a second's work. Past it, a body is left as it is drawn. */
static const uint64_t MOST_CONTACT_TESTS = 150000000;
static const float ANGLES[] = {5, 10, 16, 24, 34, 48, 66}; /* degrees */
/* Overlaps, in radii of the thinner part. Flesh may dent flesh; at 1 a bone is in it. */
static const float CROSSED = 1.0f, RESTING = 0.15f, MARGIN_KEPT = 0.4f;
static const float FUSED_HEADS = 0.4f; /* faces merge and cannot be thinned, so even a player's are parted sooner */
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
        vec3 degrees = quat_to_degrees(back);
        for (uint32_t side = 0; side < 2 && of->sides[side]; side++)
            plan_add_stance(b->ctx, b->out,
                            text_format(b->ctx, "%s.turn", b->out->body.bones[of->sides[side]->first].name),
                            (row){.values = {degrees.x, degrees.y, degrees.z}, .width = 3});
        return share;
    }
    return 0;
}

static bool is_made_of_balls(const bone_specs *of)
{
    const origin *first = &of->items[0].from;
    return first->usage && !first->usage->by_user && !place_is_built_in(first->at);
}

static bool needs_easing(const body *of, const bone_specs *written, const limb *own, contact found)
{
    if (of->bones[own->first].kind == BONE_NECK && found.other != NONE && of->bones[found.other].kind != BONE_SPINE)
        return found.depth > FUSED_HEADS;
    /* A player's balls stay put, and their limbs are thinned instead, unless a bone is in another limb. */
    if (is_made_of_balls(written))
        return found.depth > CROSSED;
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

static void tell_of_easing(builder *b, const limb *own, contact before, float radians, const char *outcome)
{
    builder_note_revision(
        b, own->at, "limb.eased",
        text_format(b->ctx, "\"%s\" %s %s, so it is bound turned by %s degrees%s; model it clear, with aim or turn",
                    own->name, before.depth > CROSSED ? "runs into" : "lies against",
                    name_of_other(b, own, before.other), text_number(b->ctx, roundf(radians / DEGREE)), outcome));
}

static void turn_limb(const contact_study *of, joint_turn move)
{
    for (uint32_t side = 0; side < 2 && of->sides[side]; side++)
        carry_bone(of->b, of->sides[side]->first + move.link, side ? quat_mirror(move.turn) : move.turn, v3(0, 0, 0));
}

/* Gives true if it turned the limb. Only a leg needs `revised`. */
static bool ease_limb(builder *b, const bone_specs *written, const limb *first, const limb *second, float reach,
                      limb_revision *revised)
{
    scratch_mark mark = scratch_begin(b->ctx);
    contact_study study = contact_prepare(b, first, second, reach);
    const limb *own = study.sides[0];
    const contact before = contact_measure(&study, (joint_turn){0, NO_TURN});
    quat at_root = NO_TURN;
    float further = 0, crowding = before.crowding;
    for (uint32_t turns = 0; needs_easing(&b->out->body, written, own, before) && turns < MOST_TURNS; turns++) {
        joint_turn move = find_turn(&study, crowding);
        if (move.link == NONE)
            break;
        turn_limb(&study, move);
        at_root = move.link ? at_root : quat_mul(move.turn, at_root);
        further += move.link ? quat_angle(move.turn, NO_TURN) : 0;
        scratch_rewind(b->ctx, mark);
        study = contact_prepare(b, first, second, reach);
        crowding = contact_measure(&study, (joint_turn){0, NO_TURN}).crowding;
    }
    bool turned = crowding < before.crowding;
    if (turned) {
        const char *outcome = ", and stands so";
        if (revised && own->role == SINEW_LEG) {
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

/* Thighs may touch at the top, but a pair that is one mass down to the knees cannot stride. Their hips move apart. */
static bool part_thighs(builder *b, const placed_limb *of)
{
    const limb *own = &b->out->body.limbs[of->limb];
    const bone *thigh = &b->out->body.bones[own->first];
    float girth = bone_girth(thigh);
    vec3 low = v3_mix(thigh->start, thigh->end, LOW_ON_THIGH);
    scratch_mark mark = scratch_begin(b->ctx);
    const field *flesh = field_compile_in_scratch(b->ctx, &b->out->shapes, of->part, 0);
    float inner = low.x - field_exit(flesh, low, v3(-1, 0, 0), girth / 4);
    scratch_rewind(b->ctx, mark);
    if (inner > -FUSED_THIGHS * girth)
        return false;
    float wider = builder_revision(b, of->spec)->widening = lesser(THIGH_GAP * girth - inner, MOST_WIDENING * girth);
    builder_note_revision(b, own->at, "limb.eased",
                          text_format(b->ctx,
                                      "the thighs of \"%s\" run into each other, so each is moved out by %s m; slim "
                                      "them, or raise the first number of offset",
                                      own->name, text_number(b->ctx, ceilf(1000 * wider) / 1000)));
    return true;
}

bool crossing_ease(builder *b, bool legs)
{
    bool any = false;
    /* What a file adds to its plan comes last in the list, and gives way first. */
    for (uint32_t end = b->limbs.count; end > 0 && b->revisions->contact_tests <= MOST_CONTACT_TESTS;) {
        const placed_limb *last = &b->limbs.items[--end];
        bool paired = end > 0 && last[-1].spec == last->spec;
        end -= paired;
        const limb *own = &b->out->body.limbs[last->limb];
        if (legs && paired && own->role == SINEW_LEG && !is_made_of_balls(&last->spec->bones) &&
            part_thighs(b, last - 1))
            any = true;
        if ((own->role == SINEW_LEG) == legs)
            any |= ease_limb(b, &last->spec->bones, own - paired, paired ? own : NULL,
                             b->out->shapes.parts.items[last->part].reach, builder_revision(b, last->spec));
    }
    return any;
}

/* A head's own neck, as if it were a tail; it has no bones if the head has none. */
static limb neck_of(const builder *b, const placed_head *of)
{
    limb made = {of->spec->from.name, of->spec->from.at, SINEW_TAIL,  of->scope.side,
                 .girdle = NONE,      .end = NONE,       .toes = NONE};
    for (const bone_spec *each = of->spec->neck.items; each < LIST_END(of->spec->neck); each++)
        made.segment_count += each->split;
    made.first = of->bone - made.segment_count;
    for (uint32_t i = made.first; i < of->bone; i++)
        made.length += bone_length(&b->out->body.bones[i]);
    return made;
}

void crossing_ease_necks(builder *b)
{
    for (uint32_t end = b->heads.count;
         end > 1 && b->spec->spine.count && b->revisions->contact_tests <= MOST_CONTACT_TESTS;) {
        const placed_head *last = &b->heads.items[--end];
        bool paired = last[-1].spec == last->spec;
        end -= paired;
        const limb first = neck_of(b, last - paired), second = neck_of(b, last);
        if (first.segment_count && !b->revisions->sunken_heads[last->index])
            ease_limb(b, &last->spec->neck, &first, paired ? &second : NULL,
                      NECK_REACH * bone_girth(&b->out->body.bones[first.first]), NULL);
    }
}

static bool covers_lips(const builder *b, const limb *own, const mouth_plan *mouth, float gap)
{
    float reach = lesser(mouth_reach(mouth, 1, mouth->opening_depth), mouth_reach(mouth, -1, mouth->opening_depth));
    for (const shape *each = b->out->shapes.all.items; each < LIST_END(b->out->shapes.all); each++) {
        if (each->carve || !skeleton_descends(&b->out->body, each->bone, limb_root(own)))
            continue;
        for (int n = -LIP_POINTS; n <= LIP_POINTS; n++) {
            vec3 lip = mouth_point(mouth, mouth_inset(mouth, FRONT_OF_LIPS * reach * (float)n / LIP_POINTS, 0, 0));
            if (contact_distance(each, lip) < gap)
                return true;
        }
    }
    return false;
}

/* Lips are cut only in the head's own skin, so a limb that grows through them slides up or down round the skull. */
static void clear_lips(builder *b, const placed_limb *placed, const placed_head *on, const mouth_plan *mouth)
{
    const limb *own = &b->out->body.limbs[placed->limb];
    const bone *root = &b->out->body.bones[limb_root(own)];
    vec3 centre = b->out->shapes.all.items[on->skull].frame.origin;
    quat step = quat_about(mouth->frame.x, mouth_coordinates(mouth, root->end).y > 0 ? -SLIDE : SLIDE);
    uint32_t steps = 0;
    for (; steps < MOST_SLIDES && covers_lips(b, own, mouth, steps ? bone_girth(root) : 0); steps++) {
        vec3 from_centre = v3_sub(root->start, centre);
        carry_bone(b, limb_root(own), step, v3_sub(quat_rotate(step, from_centre), from_centre));
    }
    if (steps && (own->side >= 0 || placed->spec->side == SIDES_RIGHT))
        builder_note_revision(
            b, own->at, "limb.eased",
            text_format(b->ctx,
                        "\"%s\" grows through the lips of %s, so it is moved %s degrees round the skull; "
                        "give it another offset",
                        own->name, b->out->body.bones[on->bone].name,
                        text_number(b->ctx, roundf((float)steps * SLIDE / DEGREE))));
}

void crossing_clear_lips(builder *b)
{
    for (const placed_head *on = b->heads.items; on < LIST_END(b->heads); on++) {
        const mouth_plan *mouth = mouth_of_head(b->out, on->index);
        for (const placed_limb *each = b->limbs.items; mouth && each < LIST_END(b->limbs); each++) {
            const limb *own = &b->out->body.limbs[each->limb];
            if (own->role != SINEW_LEG && b->out->body.bones[limb_root(own)].parent == on->bone)
                clear_lips(b, each, on, mouth);
        }
    }
}
