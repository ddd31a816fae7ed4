/* Rig and motion on a mesh and a skeleton that no plan or shape made. */
#include "compile/model/strain.h"
#include "compile/motion/motion.h"
#include "compile/read/read.h"
#include "compile/rig/range.h"
#include "compile/rig/rig.h"
#include "support/testing.h"

enum { SIDES = 8, RINGS_A_BONE = 5, ROOM = 2000 };

static uint32_t add_bone(body *to, const char *name, bone_kind kind, uint32_t parent, vec3 start, vec3 end,
                         float radius)
{
    vec3 along = v3_unit(v3_sub(end, start)), out = start.x < 0 ? v3(-1, 0, 0) : AXIS_X;
    bool in_leg = kind == BONE_SEGMENT || kind == BONE_END;
    vec3 front = in_leg ? v3_cross(along, AXIS_X) : AXIS_Z;
    to->bones[to->bone_count] = (bone){.name = name,
                                       .kind = kind,
                                       .parent = parent,
                                       .limb = in_leg ? to->limb_count : NONE,
                                       .mirror = to->bone_count,
                                       .start = start,
                                       .end = end,
                                       .frame = {out, along, front, start},
                                       .radius = {radius, radius},
                                       .end_radius = {radius, radius},
                                       .hinge = AXIS_X,
                                       .helps = NONE};
    return to->bone_count++;
}

static void add_leg(context *ctx, body *to, const char *side, float x)
{
    vec3 hip = v3(x, 0.9f, 0), knee = v3(x, 0.48f, 0.05f), ankle = v3(x, 0.05f, 0), toe = v3(x, 0.05f, 0.2f);
    uint32_t thigh = add_bone(to, text_format(ctx, "%sUpperLeg", side), BONE_SEGMENT, HIPS_BONE, hip, knee, 0.06f);
    add_bone(to, text_format(ctx, "%sLowerLeg", side), BONE_SEGMENT, thigh, knee, ankle, 0.05f);
    add_bone(to, text_format(ctx, "%sFoot", side), BONE_END, thigh + 1, ankle, toe, 0.05f);
    to->limbs[to->limb_count++] = (limb){.name = "leg",
                                         .role = SINEW_LEG,
                                         .side = x < 0 ? -1.0f : 1.0f,
                                         .girdle = NONE,
                                         .first = thigh,
                                         .segment_count = 2,
                                         .end = thigh + 2,
                                         .toes = NONE,
                                         .length = v3_distance(hip, knee) + v3_distance(knee, ankle),
                                         .hang = NO_TURN};
}

static body make_biped(context *ctx)
{
    body made = {NEW(ctx, bone, 9), .limbs = NEW(ctx, limb, 2), .size = 1.5f, .metres = 1};
    add_bone(&made, "Root", BONE_OTHER, NONE, v3(0, 0, 0), v3(0, 0.1f, 0), 0);
    add_bone(&made, "Hips", BONE_SPINE, ROOT_BONE, v3(0, 0.9f, 0), v3(0, 1.2f, 0), 0.15f);
    add_bone(&made, "Spine", BONE_SPINE, HIPS_BONE, v3(0, 1.2f, 0), v3(0, 1.5f, 0), 0.15f);
    add_leg(ctx, &made, "Left", 0.11f);
    add_leg(ctx, &made, "Right", -0.11f);
    made.heads = NEW(ctx, head, 0);
    body_finish(ctx, &made);
    return made;
}

static uint32_t add_vertex(skin *to, vec3 point, uint32_t owner)
{
    to->marks[to->mesh.vertex_count] = (skin_mark){.bone = owner, .head = NONE};
    return mesh_add_vertex(&to->mesh, point);
}

/* One closed tube round a row of bones. Tubes overlap and share no vertex, as the parts of people's meshes do. */
static void add_tube(skin *to, const body *on, uint32_t first, uint32_t count)
{
    uint32_t cap = add_vertex(to, on->bones[first].start, first), rings = count * RINGS_A_BONE,
             last = first + count - 1;
    for (uint32_t r = 0; r < rings; r++) {
        const bone *each = &on->bones[first + r / RINGS_A_BONE];
        vec3 middle = v3_mix(each->start, each->end, ((float)(r % RINGS_A_BONE) + 0.5f) / RINGS_A_BONE);
        for (uint32_t s = 0; s < SIDES; s++) {
            vec3 out = quat_rotate(quat_about(each->frame.y, 2 * PI * (float)s / SIDES), AXIS_X);
            add_vertex(to, v3_step(middle, out, each->radius.x), first + r / RINGS_A_BONE);
        }
    }
    uint32_t tip = add_vertex(to, on->bones[last].end, last);
    for (uint32_t s = 0; s < SIDES; s++) {
        uint32_t a = cap + 1 + s, b = cap + 1 + (s + 1) % SIDES;
        mesh_add_triangle(&to->mesh, cap, b, a);
        for (uint32_t r = 1; r < rings; r++, a += SIDES, b += SIDES) {
            mesh_add_triangle(&to->mesh, a, b, b + SIDES);
            mesh_add_triangle(&to->mesh, a, b + SIDES, a + SIDES);
        }
        mesh_add_triangle(&to->mesh, a, b, tip);
    }
}

static skin make_tubes(context *ctx, const body *on)
{
    skin made = {{NEW(ctx, vec3, ROOM), NEW(ctx, uint32_t, 6 * (size_t)ROOM)}, NEW(ctx, skin_mark, ROOM)};
    add_tube(&made, on, HIPS_BONE, 2);
    for (uint32_t l = 0; l < on->limb_count; l++)
        add_tube(&made, on, on->limbs[l].first, 3);
    made.closed_vertices = made.mesh.vertex_count;
    made.closed_triangles = made.mesh.triangle_count;
    return made;
}

static void each_tube_is_bound_to_its_own_bones_and_blends_at_the_knee(context *ctx)
{
    body biped = make_biped(ctx);
    skin tubes = make_tubes(ctx, &biped);
    const weights *bound = rig_bind(ctx, &biped, &tubes);
    uint32_t blended = 0;
    for (uint32_t v = 0; v < tubes.mesh.vertex_count; v++) {
        const weights *each = &bound[v];
        assert_near(each->shares[0] + each->shares[1] + each->shares[2] + each->shares[3], 1, 1e-5);
        for (uint32_t k = 0; k < 4 && each->shares[k] > 0; k++)
            assert_int_equal(biped.bones[each->bones[k]].limb, biped.bones[tubes.marks[v].bone].limb);
        blended += fabsf(tubes.mesh.positions[v].y - 0.48f) < 0.06f && each->shares[1] > 0.05f;
    }
    assert_true(blended >= SIDES);
}

static void a_mesh_of_tubes_walks_on_the_floor_with_each_foot_in_turn(context *ctx)
{
    static const char text[] = "{\"sinew\": 1, \"motion\": {\"clips\": {\"walk\": {}}}}";
    spec clips = {0};
    read_creature(ctx, &(sinew_options){.data = text, .data_size = sizeof text - 1}, &clips, &(json){0});
    body biped = make_biped(ctx);
    skin tubes = make_tubes(ctx, &biped);
    motion_subject subject = {&clips.motion, &biped, &tubes,
                              rig_ease(ctx, &biped, &tubes, rig_bind(ctx, &biped, &tubes))};
    take *takes = motion_make_takes(ctx, &subject, NULL);
    const clip_choice *chosen = FIND(clips.motion.clips, "walk");
    const take *walk = &takes[chosen - clips.motion.clips.items];
    assert_between(walk->frames[walk->frame_count - 1].travel.z, 0.5, 2);
    float highest[2] = {0};
    for (uint32_t f = 0; f < walk->frame_count; f++) {
        affine matrices[MOST_BONES];
        pose_skin(&biped, &walk->frames[f], matrices);
        float soles[2] = {FAR, FAR};
        for (uint32_t v = 0; v < tubes.mesh.vertex_count; v++) {
            float *sole = &soles[tubes.mesh.positions[v].x < 0];
            *sole = lesser(*sole, skin_point(matrices, &subject.weights[v], tubes.mesh.positions[v]).y);
        }
        assert_near(lesser(soles[0], soles[1]), 0, 0.005);
        for (uint32_t side = 0; side < 2; side++)
            highest[side] = greater(highest[side], soles[side]);
    }
    assert_between(highest[0], 0.02, 0.3);
    assert_near(highest[1], highest[0], 0.01);
}

/* Each vertex wholly on its own bone, so that the one band of triangles at a joint takes all of its bend. */
static weights *bind_rigidly(context *ctx, const skin *on)
{
    weights *made = NEW(ctx, weights, on->mesh.vertex_count);
    for (uint32_t v = 0; v < on->mesh.vertex_count; v++)
        made[v] = weights_of_bone(on->marks[v].bone);
    return made;
}

static void a_take_s_strain_is_measured_in_each_frame_and_laid_to_the_joint_that_causes_it(context *ctx)
{
    enum { SPINE = HIPS_BONE + 1, PULLED_FRAME = 35 };
    body biped = make_biped(ctx);
    skin tubes = make_tubes(ctx, &biped);
    take pulled = take_make(ctx, &biped, "pulled", 1.3f);
    /* The band at the waist is 6 cm long, and this draws it out to 18. The knee bends too little to tear. */
    pose *frame = &pulled.frames[PULLED_FRAME];
    frame->offsets = CLONE(ctx, vec3, frame->offsets, biped.bone_count);
    frame->offsets[SPINE].y += 0.12f;
    frame->turns[biped.limbs[0].first + 1] = pulled.frames[3].turns[biped.limbs[0].first + 1] =
        quat_about(AXIS_X, 0.5f);
    float whole = 0, band = SIDES * 0.06f * 2 * 0.15f * sine(PI / SIDES);
    for (uint32_t t = 0; t < tubes.mesh.triangle_count; t++)
        whole += v3_length(mesh_normal(&tubes.mesh, t)) / 2;
    take_strain strain = strain_of_take(
        ctx, (strain_subject[]){strain_subject_make(ctx, &biped, &tubes, bind_rigidly(ctx, &tubes))}, &pulled);
    assert_int_equal(strain.worst_frame, PULLED_FRAME);
    const frame_strain *worst = &strain.frames[PULLED_FRAME];
    assert_near(worst->skin.stretch, 3, 0.011);
    assert_near(worst->skin.sheet, 100 * band / whole, 0.001);
    assert_near(worst->load, worst->skin.sheet / 0.5, 0.001);
    assert_near(worst->membrane.stretch, 1, 0);
    for (uint32_t b = 0; b < biped.bone_count; b++)
        assert_near(strain.blame[b], b == SPINE ? worst->skin.sheet : 0, 0.001);
    assert_near(strain.frames[0].skin.stretch, 1, 0);
    assert_between(strain.frames[3].skin.stretch, 1.2, 1.5);
    assert_near(strain.frames[3].skin.sheet, 0, 0);
    /* The same triangles, as a membrane. */
    tubes.membrane_triangles = tubes.closed_triangles;
    tubes.closed_triangles = 0;
    strain = strain_of_take(
        ctx, (strain_subject[]){strain_subject_make(ctx, &biped, &tubes, bind_rigidly(ctx, &tubes))}, &pulled);
    assert_near(strain.frames[PULLED_FRAME].membrane.stretch, 3, 0.011);
    assert_near(strain.frames[PULLED_FRAME].skin.sheet, 0, 0);
}

static void the_range_of_motion_takes_each_leg_through_a_sprint_and_easing_readies_the_skin_for_it(context *ctx)
{
    body biped = make_biped(ctx);
    const take range = range_of_motion(ctx, &biped);
    for (const limb *leg = biped.limbs; leg < biped.limbs + biped.limb_count; leg++) {
        float forward = 0, behind = 0, folded = 0;
        for (const pose *each = range.frames; each < range.frames + range.frame_count; each++) {
            vec3 thigh = biped.bones[leg->first].frame.y, swung = quat_rotate(each->turns[leg->first], thigh);
            forward = greater(forward, arc_tangent(swung.z, -swung.y));
            behind = lesser(behind, arc_tangent(swung.z, -swung.y));
            folded = greater(
                folded, v3_angle(thigh, quat_rotate(each->turns[leg->first + 1], biped.bones[leg->first + 1].frame.y)));
        }
        assert_between(forward / DEGREE, 90, 120);
        assert_between(behind / DEGREE, -55, -35);
        assert_near(folded / DEGREE, 130, 1);
    }
    skin tubes = make_tubes(ctx, &biped);
    const weights *rigid_weights = bind_rigidly(ctx, &tubes);
    take_strain before =
        strain_of_take(ctx, (strain_subject[]){strain_subject_make(ctx, &biped, &tubes, rigid_weights)}, &range);
    take_strain after = strain_of_take(
        ctx, (strain_subject[]){strain_subject_make(ctx, &biped, &tubes, rig_ease(ctx, &biped, &tubes, rigid_weights))},
        &range);
    assert_true(before.frames[before.worst_frame].load > 1);
    assert_true(after.frames[after.worst_frame].load < 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_tube_is_bound_to_its_own_bones_and_blends_at_the_knee),
        TEST(a_mesh_of_tubes_walks_on_the_floor_with_each_foot_in_turn),
        TEST(a_take_s_strain_is_measured_in_each_frame_and_laid_to_the_joint_that_causes_it),
        TEST(the_range_of_motion_takes_each_leg_through_a_sprint_and_easing_readies_the_skin_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
