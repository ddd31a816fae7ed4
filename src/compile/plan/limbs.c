/* The one generic limb: an optional girdle, long bones, an end, toes and digits. */
#include "base/text.h"
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

enum { MOST_TRIMS = 3 };
static const float TELLING_BEND = 0.03f; /* the sine of a bend that was meant */
static const float MITTEN_BLEND = 1.2f;  /* digit radii: enough to fill the gaps between fingers */
static const float TRIMMED = 0.7f;       /* of a claw's length each time, so that at least a third is left */

static void sort_bones(builder *b, limb *made, bone_run run, const limb_spec *written)
{
    const bone *bones = b->out->body.bones;
    uint32_t at = run.first, end = run.first + run.count;
    if (at < end && bones[at].kind == BONE_GIRDLE)
        made->girdle = at++;
    for (made->first = at; at < end && bones[at].kind == BONE_SEGMENT; at++) {
        made->segment_count++;
        made->length += bone_length(&bones[at]);
    }
    if (at < end && bones[at].kind == BONE_END)
        made->end = at++;
    if (at < end && bones[at].kind == BONE_TOES && made->end != NONE)
        made->toes = at++;
    place where = place_is_built_in(origin_place(&written->from, "bones")) ? written->from.at
                                                                           : origin_place(&written->from, "bones");
    if (!written->bones.count)
        fail(b->ctx, where, "limb.bones",
             "\"%s\" has no bones; write them, make it \"like\" another limb, or name a limb file in its \"extends\"",
             written->from.name);
    if (at < end || !made->segment_count)
        fail(b->ctx, where, "limb.bones",
             "the bones of \"%s\" are out of order; write an optional Shoulder, one or more long bones, then Hand or "
             "Foot, then an optional Toes (\"after\" puts a new bone in its place)",
             written->from.name);
    const char *ending = made->role == SINEW_LEG ? "Foot" : "Hand";
    if (made->role != SINEW_TAIL && (made->end == NONE || !text_ends_with(bones[made->end].name, ending)))
        fail(b->ctx, where, "limb.bones",
             "\"%s\" has no bone named %s, which its role needs; add one, or change its role", written->from.name,
             ending);
    if (made->role == SINEW_LEG && made->segment_count < 2)
        fail(b->ctx, where, "limb.bones",
             "the leg \"%s\" has no knee, so it cannot step; give it two or more long bones", written->from.name);
}

static const char *digit_bone_name(builder *b, const placed_limb *owner, const digit_spec *digit, uint32_t index)
{
    static const char *const joints[] = {"Proximal", "Intermediate", "Distal"};
    return builder_name(b, owner->scope,
                        text_format(b->ctx, "%s%s", digit->from.name, joints[index && digit->bones == 2 ? 2 : index]));
}

static void add_digit(builder *b, const placed_limb *owner, const limb *on, const digit_spec *digit)
{
    const limb_spec *written = owner->spec;
    uint32_t palm = limb_last(on), parent = on->toes != NONE ? on->toes : palm;
    mount base = builder_mount(b, (bone_run){palm, 1, false}, digit->along, on->side);
    affine frame = b->out->body.bones[parent].frame;
    frame.origin = mount_point(&base, v3(digit->across, 0, -digit->drop));
    frame = affine_turned(
        &frame, quat_mul(quat_about(AXIS_Z, -digit->splay * DEGREE), quat_about(AXIS_Y, digit->roll * DEGREE)));
    float radius = digit->radius * written->digit_girth * b->out->body.bones[palm].end_radius.x;
    uint32_t joints = digit->bones ? digit->bones : 1;
    float length = digit->length * written->digit_length * bone_length(&b->out->body.bones[palm]) / (float)joints;
    length *= written->membrane.feathers && digit->roll == 0 ? FEATHERED_DIGIT : 1;
    part apart = {.parent = owner->part, .socket = frame.origin, .reach = 2.6f * radius, .blend = 0.5f * radius};
    if (b->spec->styling.mittens && digit_joins_mitten(written, digit)) {
        apart.reach += 2 * length * (float)joints;
        apart.blend = MITTEN_BLEND * radius;
    }
    uint32_t own_part = builder_add_part(b, apart, digit->from.at);
    for (uint32_t n = 0; n < joints; n++) {
        frame = affine_turned(&frame, quat_about(AXIS_X, -digit->curl * DEGREE));
        float near = radius * mix(1, digit->taper, (float)n / (float)joints),
              far = radius * mix(1, digit->taper, (float)(n + 1) / (float)joints);
        /* A toe lies on the floor, and is never cut away by it. */
        float lowest = b->out->shapes.parts.items[owner->part].sole + SOLE_DEPTH * far;
        frame.origin.y = greater(frame.origin.y, lowest);
        if (frame.origin.y + frame.y.y * length < lowest) {
            float fall = (lowest - frame.origin.y) / length;
            frame =
                frame_aimed(&frame, v3_step(v3_scale(v3_unit_or(v3_level(frame.y), AXIS_Z), sqrtf(1 - square(fall))),
                                            AXIS_Y, fall));
        }
        vec3 end = v3_step(frame.origin, frame.y, length);
        if (digit->bones)
            parent = builder_add_bone(b,
                                      (bone){.name = digit_bone_name(b, owner, digit, n),
                                             .at = digit->from.at,
                                             .kind = BONE_DIGIT,
                                             .parent = parent,
                                             .limb = b->out->body.bones[palm].limb,
                                             .start = frame.origin,
                                             .end = end,
                                             .frame = frame,
                                             .hinge = v3_cross(frame.z, frame.y),
                                             .radius = {near, near},
                                             .end_radius = {far, far}},
                                      own_part);
        /* Each bone starts a little thicker than the last one ended, which gives it a knuckle. */
        builder_add_shape(b, (shape){.frame = frame,
                                     .radii = v3(near, near, near),
                                     .length = length,
                                     .taper = far / near * (n + 1 < joints ? 0.88f : 1),
                                     .blend = 0.2f * near,
                                     .part = own_part,
                                     .bone = parent,
                                     .detail = 1.3f,
                                     .name = digit->from.name,
                                     .at = digit->from.at});
        frame.origin = end;
    }
    if (written->claws.from.name)
        *PUSH(b->ctx, b->claws) =
            (claw_site){&written->claws, b->out->shapes.all.count - 1, builder_name(b, owner->scope, digit->from.name)};
}

static void flatten_sole(builder *b, const placed_limb *owner, const limb *leg)
{
    const bone *foot = &b->out->body.bones[leg->end];
    vec3 ball = foot->end;
    float thickness = lesser(foot->end_radius.x, foot->end_radius.y);
    part *whole = &b->out->shapes.parts.items[owner->part];
    whole->sole = ball.y - (owner->spec->foot == FOOT_HOOF ? 0.1f : SOLE_DEPTH) * thickness;
    whole->sole_blend = 0.3f * thickness;
    if (owner->spec->foot != FOOT_FLAT)
        return;
    float heel_radius = 0.95f * bone_girth(foot);
    vec3 forward = v3_unit_or(v3_level(foot->frame.y), AXIS_Z),
         heel = v3_step(foot->start, forward, -0.45f * heel_radius);
    heel.y = whole->sole + 0.7f * heel_radius;
    shape pad = builder_capsule(heel, v3(ball.x, whole->sole + 0.6f * thickness, ball.z), heel_radius, thickness);
    pad.blend = 0.85f * heel_radius;
    pad.part = owner->part;
    pad.bone = leg->end;
    pad.name = foot->name;
    pad.at = foot->at;
    builder_add_shape(b, pad);
}

static void choose_modes(builder *b, const limb_spec *written, limb *made)
{
    static const char *const usual[] = {[SINEW_ARM] = "grasp", [SINEW_LEG] = "planted"};
    bool listed = origin_has(&written->from, "modes");
    made->modes = listed ? written->modes.items : &usual[made->role == SINEW_LEG ? SINEW_LEG : SINEW_ARM];
    made->mode_count = listed ? written->modes.count : made->role != SINEW_TAIL;
    if (limb_has_mode(made, "planted") != (made->role == SINEW_LEG))
        fail(b->ctx, origin_place(&written->from, "modes"), "limb.modes",
             made->role == SINEW_LEG ? "the leg \"%s\" bears weight; add \"planted\" to its modes, or make its role arm"
                                     : "only a leg can be planted; make the role of \"%s\" leg, or take the mode out",
             written->from.name);
}

static void add_limb(builder *b, const limb_spec *written, scope in, uint32_t rank)
{
    body *to = &b->out->body;
    bone_run seat = builder_find(b, (scope){in.side, "", HIPS_BONE, 1}, written->on, written->from.at);
    if (!seat.count)
        fail(b->ctx, written->from.at, "name.unknown",
             "the limb \"%s\" grows on \"%s\", and there is no such bone; give limbs.%s.on another, or write null for "
             "the limb",
             written->from.name, written->on, written->from.name);
    mount socket = builder_mount(b, seat, written->along, in.side);
    /* A head that is a file of its own takes its ears with it. */
    if (socket.bone == ROOT_BONE ||
        (b->spec->motion.jaw == JAW_HEAD && b->spec->spine.count && socket.bone == skeleton_find_bone(to, "Head")))
        return;
    for (uint32_t i = 0; i < b->heads.count; i++)
        in.scale *= b->heads.items[i].bone == socket.bone ? b->heads.items[i].scope.scale : 1;
    /* Legs and wings keep their length, or the creature would limp. */
    bool bears = written->role == SINEW_LEG || written->membrane.from.name;
    float skew = physique_skew(b->spec, written->from.name, in.side, 1);
    in.scale *= 1 + (bears ? 0 : written->role == SINEW_TAIL ? 0.2f : 0.08f) * skew;
    uint32_t index = to->limb_count++;
    limb *made = &to->limbs[index];
    *made = (limb){.name = written->from.name,
                   .at = written->from.at,
                   .role = (sinew_role)written->role,
                   .side = in.side,
                   .rank = rank,
                   .girdle = NONE,
                   .end = NONE,
                   .toes = NONE};
    choose_modes(b, written, made);
    placed_limb owner = {written, in, builder_add_part(b, (part){.parent = socket.part}, written->from.at)};
    quat turn = quat_from_degrees(written->turn);
    /* The socket keeps to the skin of a fat or a gaunt body. */
    socket.units.x *= to->bones[socket.bone].kind == BONE_SPINE ? physique_girth(&b->spec->anatomy, BONE_SPINE, 0) : 1;
    affine hanging = {on_side(quat_rotate(turn, AXIS_X), in.side), on_side(quat_rotate(turn, v3(0, -1, 0)), in.side),
                      on_side(quat_rotate(turn, AXIS_Z), in.side), mount_point(&socket, written->offset)};
    bone_run run = chain_add(b, &(chain_request){&written->bones, in, hanging, socket.bone, owner.part, index,
                                                 written->girth * (1 + 0.12f * skew), written->turn});
    sort_bones(b, made, run, written);
    body_find_hinges(to, made, TELLING_BEND);
    if (made->role == SINEW_LEG && builder_revision(b, written)->tucked)
        reach_tuck(b, &owner, made);
    else if (made->role == SINEW_LEG)
        reach_revise_bones(b, &owner, made);
    if (made->girdle != NONE)
        b->bone_parts[made->girdle] = socket.part;
    const bone *first = &to->bones[made->first];
    /* A limb that starts deep in the body must still merge with it where it comes out. */
    float buried =
        made->girdle == NONE ? greater(v3_most(socket.units) - v3_distance(first->start, socket.frame.origin), 0) : 0;
    part *own = &b->out->shapes.parts.items[owner.part];
    own->socket = first->start;
    own->reach = 3.2f * bone_girth(first) + 1.5f * buried;
    own->blend = written->blend * bone_girth(first);
    chain_flesh(b, run, written->membrane.to.from.name != NULL);
    if (made->role == SINEW_LEG)
        flatten_sole(b, &owner, made);
    owner.limb = index;
    owner.first_digit_part = b->out->shapes.parts.count;
    for (uint32_t i = 0; i < written->digits.count; i++)
        add_digit(b, &owner, made, &written->digits.items[i]);
    owner.scope.home = made->first;
    *PUSH(b->ctx, b->limbs) = owner;
}

static side_choice sides_of(const limb_spec *written)
{
    if (origin_has(&written->from, "side"))
        return (side_choice)written->side;
    return written->role != SINEW_TAIL || written->offset.x != 0 ? SIDES_BOTH : SIDES_MIDDLE;
}

/* A second tail or pair of ears goes by its key, as a second pair of arms does. */
static bool takes_a_name_in_use(builder *b, const limb_spec *written)
{
    for (const bone_spec *each = written->bones.items; each < LIST_END(written->bones); each++) {
        for (int side = -1; side <= 1; side++) {
            const char *name = builder_name(b, (scope){(float)side, ""}, each->from.name);
            bool is_own_side =
                (sides_of(written) == SIDES_MIDDLE) == !side && sides_include(sides_of(written), (float)side);
            for (uint32_t i = 0; is_own_side && i < b->out->body.bone_count; i++)
                if (text_equal(b->run_names[i], name))
                    return true;
        }
    }
    return false;
}

void limbs_add(builder *b)
{
    uint32_t ranks[SINEW_TAIL + 1][2] = {{0}};
    b->out->body.limbs = NEW(b->ctx, limb, 2 * (size_t)b->spec->limbs.count);
    for (uint32_t i = 0; i < b->spec->limbs.count; i++) {
        const limb_spec *written = &b->spec->limbs.items[i];
        if (written->on)
            builder_find(b, (scope){1, "", HIPS_BONE, 1}, written->on, origin_place(&written->from, "on"));
        side_choice sides = sides_of(written);
        /* A leg that is tucked up is the last of the arms. */
        bool tucked = builder_revision(b, written)->tucked;
        uint32_t *left = &ranks[written->role][0], *right = &ranks[written->role][1];
        uint32_t rank = sides == SIDES_LEFT ? *left : sides == SIDES_RIGHT ? *right : greater_count(*left, *right);
        *left = sides == SIDES_RIGHT ? *left : rank + 1;
        *right = sides == SIDES_LEFT ? *right : rank + 1;
        bool plain_names = written->role == SINEW_TAIL ? !written->like : rank == 0;
        plain_names = plain_names && !takes_a_name_in_use(b, written);
        rank += tucked ? b->spec->limbs.count : 0;
        scope in = {.prefix = written->name ? written->name
                              : plain_names ? ""
                                            : builder_capitalised(b, written->from.name),
                    .scale = written->scale};
        in.side = sides == SIDES_MIDDLE ? 0.0f : 1.0f;
        if (sides_include(sides, 1))
            add_limb(b, written, in, rank);
        in.side = -1;
        if (sides_include(sides, -1))
            add_limb(b, written, in, rank);
    }
}

static bool pierces_other_limb(const builder *b, const piece *claw)
{
    const bone *bones = b->out->body.bones;
    for (int n = 0; n <= 2; n++) {
        field_sample at = field_probe_point(b->skin, piece_spine(claw, (float)n / 2));
        if (at.distance < 0 && at.owner != NONE &&
            bones[b->out->shapes.all.items[at.owner].bone].limb != bones[claw->digit].limb)
            return true;
    }
    return false;
}

/* One that is bound with its point in another limb would seem rooted there. False if even a stub of it would be. */
static bool trim_claw(const builder *b, piece *claw)
{
    for (uint32_t trims = 0; pierces_other_limb(b, claw); trims++) {
        if (trims == MOST_TRIMS)
            return false;
        claw->length *= TRIMMED;
    }
    return true;
}

void limbs_add_claws(builder *b)
{
    for (uint32_t i = 0; i < b->claws.count; i++) {
        const claw_site *site = &b->claws.items[i];
        const shape *tip = &b->out->shapes.all.items[site->shape];
        float radius = tip->radii.x * tip->taper;
        piece claw = piece_of_profile(b->ctx, b->spec, site->spec->profile, origin_place(&site->spec->from, "profile"));
        claw.name = text_format(b->ctx, "%s claw", site->name);
        claw.bend = v3_scale(tip->frame.z, -1);
        claw.axis = v3_unit(v3_step(tip->frame.y, tip->frame.z, 0.25f));
        claw.bend = v3_unit(v3_across(claw.bend, claw.axis));
        claw.length = (site->spec->length + 0.4f) * radius;
        claw.width = site->spec->width * radius;
        claw.root = 1.3f * radius;
        claw.pinch = 1 - lesser(0.25f / site->spec->width, 1);
        claw.digit = tip->bone;
        /* Its root is the middle of the digit, and on a toe it tips up until it ends on the floor and not in it. */
        vec3 anchor = v3_step(shape_end(tip), tip->frame.y, -0.7f * radius);
        float sole = b->out->shapes.parts.items[b->out->shapes.parts.items[tip->part].parent].sole;
        anchor.y = greater(anchor.y, sole + 0.6f * radius);
        for (int tries = 0; tries < 30; tries++) {
            claw.base = v3_step(anchor, claw.axis, claw.root);
            if (lesser(piece_spine(&claw, 1).y, piece_spine(&claw, 0.45f).y - 0.7f * claw.width * claw.profile->flat) >=
                sole)
                break;
            claw.axis = v3_unit(v3_step(claw.axis, AXIS_Y, 0.04f));
            claw.bend = v3_unit(v3_across(claw.bend, claw.axis));
        }
        if (trim_claw(b, &claw))
            builder_add_piece(b, claw);
    }
}
