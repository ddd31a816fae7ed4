/* Where an FBX file's properties put its nodes. Each file is read as text and in every binary form. */
#include "io/fbx_nodes.h"
#include "support/fbx_files.h"

#define TURNED(degrees) P("Lcl Rotation", degrees)
#define MOVED(to) P("Lcl Translation", to)
#define SCALED(by) P("Lcl Scaling", by)

static affine world_of(context *ctx, const char *definitions, const char *properties)
{
    fbx_draft file = {ctx, .definitions = definitions};
    draft_bone(&file, "bone", 0, properties);
    return world_at(ctx, read_in_every_form(ctx, draft_text(&file)), "bone", 0);
}

static vec3 turned_by(vec3 point, vec3 degrees, const char *order)
{
    const vec3 axes[] = {AXIS_X, AXIS_Y, AXIS_Z};
    for (; *order; order++)
        point = quat_rotate(quat_about(axes[*order - 'X'], v3_at(degrees, *order - 'X') * DEGREE), point);
    return point;
}

static void each_rotation_order_turns_about_its_first_axis_first(context *ctx)
{
    const char *const orders[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX", "XYZ"};
    for (uint32_t i = 0; i < COUNT_OF(orders); i++) {
        affine world = world_of(ctx, NULL, text_format(ctx, TURNED("20,50,-110") P("RotationOrder", "%u"), i));
        vec3 wanted = turned_by(v3(1, 2, 3), v3(20, 50, -110), orders[i]);
        assert_at(affine_point(&world, v3(1, 2, 3)), wanted.x, wanted.y, wanted.z);
    }
}

static void a_turn_goes_to_euler_angles_and_back_in_any_order_even_in_gimbal_lock(context *ctx)
{
    (void)ctx;
    const uint8_t orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    const vec3 angles[] = {{20, 50, -110}, {90, 90, 90}, {-90, -90, -90}, {170, -20, 140}};
    for (uint32_t o = 0; o < COUNT_OF(orders); o++) {
        for (uint32_t a = 0; a < COUNT_OF(angles); a++) {
            quat turn = fbx_euler_to_quat(angles[a], orders[o]);
            assert_near(fabsf(quat_dot(turn, fbx_euler_to_quat(fbx_quat_to_euler(turn, orders[o]), orders[o]))), 1,
                        1e-6);
        }
    }
}

static void pivots_offsets_and_pre_and_post_rotations_apply_in_autodesks_order(context *ctx)
{
    affine world =
        world_of(ctx, NULL,
                 MOVED("1,2,3") TURNED("10,20,30") SCALED("2,3,4") P("RotationOrder", "5") P("PreRotation", "40,50,60")
                     P("PostRotation", "15,-25,35") P("RotationOffset", "0.5,0,-1") P("RotationPivot", "0,1.5,1")
                         P("ScalingOffset", "-1,0.25,0") P("ScalingPivot", "1,1,-2"));
    vec3 point = v3_add(v3_mul(v3_sub(v3(3, 1, 2), v3(1, 1, -2)), v3(2, 3, 4)), v3(1, 1, -2));
    point = v3_sub(v3_add(point, v3(-1, 0.25f, 0)), v3(0, 1.5f, 1));
    point =
        turned_by(turned_by(turned_by(point, v3(-15, 25, -35), "ZYX"), v3(10, 20, 30), "ZYX"), v3(40, 50, 60), "XYZ");
    point = v3_add(v3_add(v3_add(point, v3(0, 1.5f, 1)), v3(0.5f, 0, -1)), v3(1, 2, 3));
    assert_at(affine_point(&world, v3(3, 1, 2)), point.x, point.y, point.z);
}

static void the_order_and_pre_rotation_count_only_while_rotation_is_active(context *ctx)
{
    const char *const switches[] = {P("RotationActive", "0"), P("RotationSpaceForLimitOnly", "1")};
    for (uint32_t i = 0; i < COUNT_OF(switches); i++) {
        const char *properties = TURNED("90,90,0") P("RotationOrder", "5") P("PreRotation", "0,0,45");
        assert_at(world_of(ctx, NULL, text_format(ctx, "%s%s", properties, switches[i])).y, 1, 0, 0);
    }
}

static void a_template_gives_what_a_node_leaves_out(context *ctx)
{
    const char *definitions =
        "ObjectType: \"Model\" {\nPropertyTemplate: \"FbxNode\" {\nProperties70: {\n" MOVED("7,0,0")
            P("RotationActive", "0") "}\n}\n}\n";
    affine world = world_of(ctx, definitions, P("PreRotation", "0,0,90"));
    assert_at(affine_point(&world, AXIS_X), 8, 0, 0);
    world = world_of(ctx, definitions, MOVED("0,0,1") P("RotationActive", "1") P("PreRotation", "0,0,90"));
    assert_at(affine_point(&world, AXIS_X), 0, 1, 1);
}

/* The child is turned a quarter about Z, and stands at 1 along the parent's X. */
static void require_inherited(context *ctx, uint32_t type, vec3 scale, bool is_keyed, vec3 wanted)
{
    fbx_draft file = {ctx};
    uint32_t parent = draft_bone(&file, "parent", 0,
                                 is_keyed ? NULL : text_format(ctx, SCALED("%g,%g,%g"), scale.x, scale.y, scale.z));
    uint32_t child = draft_bone(&file, "child", parent,
                                text_format(ctx, MOVED("1,0,0") TURNED("0,0,90") P("InheritType", "%u"), type));
    draft_bone(&file, "tip", child, MOVED("1,0,0") P("InheritType", "0"));
    uint32_t node = draft_curve_node(&file, draft_layer(&file, draft_stack(&file, "grow", 0, 2), NULL), parent,
                                     "Lcl Scaling", NULL);
    for (uint32_t axis = 0; is_keyed && axis < 3; axis++)
        draft_curve(&file, node, text_format(ctx, "d|%c", "XYZ"[axis]), KEYS({0, 1}, {2, 2 * v3_at(scale, axis) - 1}),
                    NULL);
    const scene *read = read_in_every_form(ctx, draft_text(&file));
    affine world = world_at(ctx, read, "child", 1);
    assert_at(world.origin, scale.x, 0, 0);
    assert_at(world.x, 0, wanted.x, 0);
    assert_at(world.y, -wanted.y, 0, 0);
    assert_at(world.z, 0, 0, wanted.z);
    assert_at(world_at(ctx, read, "tip", 1).origin, scale.x, wanted.x, 0);
    if (scale.x == scale.y)
        assert_int_equal(read->node_count, 4);
}

static void each_inherit_type_takes_its_parents_scale_in_its_own_way(context *ctx)
{
    for (uint32_t is_keyed = 0; is_keyed < 2; is_keyed++) {
        require_inherited(ctx, 0, v3(2, 3, 4), is_keyed, v3(2, 3, 4));
        require_inherited(ctx, 1, v3(2, 3, 4), is_keyed, v3(3, 2, 4));
        require_inherited(ctx, 2, v3(2, 3, 4), is_keyed, v3(1, 1, 1));
        require_inherited(ctx, 0, v3(2, 2, 2), is_keyed, v3(2, 2, 2));
        require_inherited(ctx, 2, v3(2, 2, 2), is_keyed, v3(1, 1, 1));
    }
    require_inherited(ctx, 2, v3(0, 0, 0), false, v3(1, 1, 1));
}

static void nodes_are_numbered_from_the_root_level_by_level_and_none_is_lost(context *ctx)
{
    fbx_draft file = {ctx};
    uint32_t hips = draft_bone(&file, "rig:Hips", 0, NULL), knee = draft_bone(&file, "G\xe9nou", 0, NULL);
    draft_link(&file, knee, hips, NULL);
    draft_link(&file, draft_bone(&file, "loose", NONE, NULL), hips, "LookAtProperty");
    const scene *read = read_in_every_form(ctx, draft_text(&file));
    const char *const names[] = {"RootNode", "rig:Hips", "loose", "Génou"};
    const uint32_t parents[] = {NONE, 0, 0, 1};
    assert_int_equal(read->node_count, COUNT_OF(names));
    for (uint32_t n = 0; n < COUNT_OF(names); n++) {
        assert_string_equal(read->nodes[n].name, names[n]);
        assert_int_equal(read->nodes[n].parent, parents[n]);
    }
}

static const char *matrix_at(context *ctx, const char *name, int x)
{
    return text_format(ctx, "%s: *16 {\na: 0,1,0,0,-1,0,0,0,0,0,1,0,%d,0,0,1\n}\n", name, x);
}

static void add_cluster(fbx_draft *file, uint32_t skin, uint32_t bone, int x)
{
    draft_link(file, bone,
               draft_object(file, "Deformer", "", "Cluster", NULL, matrix_at(file->ctx, "TransformLink", x), skin),
               NULL);
}

static void add_pose(fbx_draft *file, const char *type, uint32_t first, int first_x, uint32_t second, int second_x)
{
    context *ctx = file->ctx;
    draft_object(file, "Pose", "", type, NULL,
                 text_format(ctx, "PoseNode: {\nNode: %u\n%s}\nPoseNode: {\nNode: %u\n%s}\n", first,
                             matrix_at(ctx, "Matrix", first_x), second, matrix_at(ctx, "Matrix", second_x)),
                 NONE);
}

static void the_bind_pose_is_the_largest_skins_with_what_agrees_with_it(context *ctx)
{
    fbx_draft file = {ctx};
    uint32_t bones[6], prop = draft_object(&file, "Deformer", "", "Skin", NULL, NULL, NONE);
    uint32_t body = draft_object(&file, "Deformer", "", "Skin", NULL, NULL, NONE);
    for (uint32_t b = 0; b < COUNT_OF(bones); b++)
        bones[b] = draft_bone(&file, text_format(ctx, "%u", b), 0, NULL);
    add_cluster(&file, prop, bones[0], 50);
    add_cluster(&file, body, bones[0], 1);
    add_cluster(&file, body, bones[1], 2);
    add_pose(&file, "BindPose", bones[1], 70, bones[4], 80);
    add_pose(&file, "RestPose", bones[1], 2, bones[5], 90);
    add_pose(&file, "BindPose", bones[1], 2, bones[2], 3);
    add_pose(&file, "BindPose", draft_object(&file, "Model", "mesh", "Mesh", NULL, NULL, 0), 9, bones[3], 4);
    const scene *read = read_in_every_form(ctx, draft_text(&file));
    assert_int_equal(read->skin_count, 1);
    assert_int_equal(read->skins->joint_count, 4);
    for (uint32_t j = 0; j < 4; j++) {
        assert_int_equal(read->skins->joints[j], j + 1);
        assert_at(affine_point(&read->skins->inverse_binds[j], v3((float)j + 1, 1, 0)), 1, 0, 0);
    }
}

static void a_left_handed_file_is_mirrored_and_no_other_axes_or_units_change_anything(context *ctx)
{
    const char *const settings[] = {P("UpAxis", "2") P("FrontAxis", "1") P("FrontAxisSign", "-1")
                                        P("UnitScaleFactor", "2.54"),
                                    P("CoordAxisSign", "-1")};
    for (uint32_t i = 0; i < COUNT_OF(settings); i++) {
        fbx_draft file = {ctx, .settings = settings[i]};
        uint32_t arm = draft_bone(&file, "arm", 0, MOVED("5,0,0") TURNED("0,0,90"));
        draft_bone(&file, "hand", arm, MOVED("1,2,3"));
        add_cluster(&file, draft_object(&file, "Deformer", "", "Skin", NULL, NULL, NONE), arm, 5);
        const scene *read = read_in_every_form(ctx, draft_text(&file));
        vec3 hand = world_at(ctx, read, "hand", 0).origin;
        assert_at(hand, i ? -3 : 3, 1, 3);
        assert_at(affine_point(read->skins->inverse_binds, hand), i ? -1 : 1, 2, 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_rotation_order_turns_about_its_first_axis_first),
        TEST(a_turn_goes_to_euler_angles_and_back_in_any_order_even_in_gimbal_lock),
        TEST(pivots_offsets_and_pre_and_post_rotations_apply_in_autodesks_order),
        TEST(the_order_and_pre_rotation_count_only_while_rotation_is_active),
        TEST(a_template_gives_what_a_node_leaves_out),
        TEST(each_inherit_type_takes_its_parents_scale_in_its_own_way),
        TEST(nodes_are_numbered_from_the_root_level_by_level_and_none_is_lost),
        TEST(the_bind_pose_is_the_largest_skins_with_what_agrees_with_it),
        TEST(a_left_handed_file_is_mirrored_and_no_other_axes_or_units_change_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
