/* Sockets, and things that are held: measured on the GLB, as a game would find them. */
#include "check/check.h"
#include "io/asset_io.h"
#include "support/card.h"
#include "support/loaded.h"
#include "support/marionette.h"
#include "support/program.h"
#include "support/specimen.h"

#define PERSON "'extends': 'humanoid', 'budget': {'triangles': 5000}, "
#define ONLY(clips) \
    ", 'motion': {'clips': {'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null" clips "}}"
#define STRIKING                                                                                             \
    ", 'motion': {'set': 'game', 'clips': {'idle_2': null, 'walk': null, 'run': null, 'walk_back': null, "   \
    "'strafe_left': null, 'strafe_right': null, 'turn_left': null, 'turn_right': null, 'dodge': null, "      \
    "'jump_start': null, 'jump_air': null, 'jump_land': null, 'roar': null, 'hit': null, 'hit_left': null, " \
    "'hit_right': null, 'hit_back': null, 'stun': null, 'knockdown': null, 'get_up': null, 'eat': null, "    \
    "'sleep': null, 'lie_down': null, 'wake': null, 'spawn': null, 'death': null, 'death_2': null}}"

static asset *asset_of(context *ctx, const specimen *from)
{
    return asset_read(ctx, from->built.glb, "creature.glb");
}

static affine world_of(context *ctx, const specimen *of, const char *bone, const char *clip, uint32_t frame)
{
    return specimen_pose(ctx, of, clip, (float)frame)[specimen_node(of, bone)];
}

/* Of the gear that one socket carries, in that socket's axes. */
static bounds box_on(const asset *of, const char *socket)
{
    size_t b = skeleton_find_bone(&of->rig, socket);
    const affine into = matrix_load(of->inverse_binds + 16 * b);
    bounds box = NO_BOUNDS;
    for (const asset_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++)
        for (uint32_t v = 0; text_equal(each->name, "gear") && v < each->vertex_count; v++)
            if (each->weights[v].bones[0] == b)
                box = bounds_with(box, affine_point(&into, each->positions[v]));
    assert_true(box.low.x < FAR);
    return box;
}

static const asset_material *material_named(const asset *of, const char *ending)
{
    for (const asset_material *each = of->materials.items; each < LIST_END(of->materials); each++)
        if (text_ends_with(each->name, ending))
            return each;
    fail_msg("there is no material %s", ending);
}

static const sinew_event *blow_of(const asset *of, const char *clip)
{
    const asset_clip *own = &of->clips.items[asset_find_clip(of, clip)];
    for (uint32_t i = 0; i < own->event_count; i++)
        if (text_equal(own->events[i].name, "blow"))
            return &own->events[i];
    fail_msg("%s has no blow", clip);
}

/* How far the end of a finger's last bone is from the line of the haft. */
static float off_haft(context *ctx, const specimen *of, const char *bone, const char *clip, uint32_t frame)
{
    const affine socket = world_of(ctx, of, "WeaponSocket", clip, frame), digit = world_of(ctx, of, bone, clip, frame);
    return v3_length(v3_level(affine_local(&socket, v3_step(digit.origin, digit.y, 0.025f))));
}

static void a_socket_is_where_its_file_puts_it(context *ctx)
{
    const specimen made =
        specimen_draft(ctx, PERSON "'sockets': {'Back': {'on': 'Chest', 'offset': [0, 0, -1], 'turn': [0, 0, 90]}, "
                                   "'Spur': {'on': 'LowerLeg', 'along': 1, 'offset': [2, 0, 0]}, 'Feet': 'Root'}");
    const affine back = world_of(ctx, &made, "Back", NULL, 0), chest = world_of(ctx, &made, "Chest", NULL, 0);
    assert_int_equal(made.scene->nodes[specimen_node(&made, "Back")].parent, specimen_node(&made, "Chest"));
    assert_between(chest.origin.z - back.origin.z, 0.08, 0.12);
    assert_near(back.y.x, -1, 0.01);
    vec3 left = specimen_joint(ctx, &made, "LeftSpur", NULL, 0);
    assert_near(v3_distance(v3_mirror(left), specimen_joint(ctx, &made, "RightSpur", NULL, 0)), 0, 1e-4);
    assert_between(left.x - specimen_joint(ctx, &made, "LeftFoot", NULL, 0).x, 0.04, 0.08);
    assert_string_equal(json_text_or(json_path(ctx, made.manifest, "sockets.Feet.parent"), ""), "Root");
    require_refusal(ctx, PERSON "'sockets': {'Back': {'on': ^'Chets'}}", "name.unknown", "Chest");
    require_refusal(ctx, PERSON "'sockets': {^'Head': 'Chest'}", "name.taken", "rename");
    require_refusal(ctx, PERSON "'sockets': {^'Back': {}}", "key.missing", "on");
}

static void a_welded_head_keeps_the_weapon_socket_if_the_budget_has_room(context *ctx)
{
    const specimen roomy = specimen_draft(ctx, "'extends': 'humanoid'");
    assert_int_equal(roomy.scene->nodes[specimen_node(&roomy, "WeaponSocket")].parent,
                     specimen_node(&roomy, "RightHand"));
    const specimen tight =
        specimen_draft(ctx, "'extends': 'humanoid', 'budget': {'bones': %u}", roomy.scene->skins->joint_count - 1);
    assert_int_equal(scene_find_node(tight.scene, "WeaponSocket"), NONE);
}

static void a_model_takes_sockets_by_its_own_joints_names(context *ctx)
{
    const char *path = write_file(ctx, temporary_folder(ctx), "beast.glb", marionette_glb(ctx, (marionette){0}));
    const specimen made = specimen_from(
        ctx, build_members(ctx, (sinew_options){.root = "/"},
                           text_format(ctx,
                                       "'mesh': '%s', 'sockets': {'Saddle': {'on': 'Loin'}}, "
                                       "'holds': 'axe', 'motion': {'set': null, 'clips': {'idle': 'pant'}}",
                                       path)));
    assert_int_equal(made.scene->nodes[specimen_node(&made, "Saddle")].parent, specimen_node(&made, "Loin"));
    assert_contains(require_finding(&made.built, "key.no_effect").message, "WeaponSocket");
}

static void each_built_in_fits_the_hand_and_the_budget(context *ctx)
{
    static const char *const things[] = {"sword", "greatsword", "axe", "greataxe", "club", "spear", "staff", "shield"};
    for (uint32_t i = 0; i < COUNT_OF(things); i++) {
        const specimen made =
            specimen_draft(ctx, "'extends': 'humanoid', 'budget': {'triangles': 3000}, 'holds': '%s'", things[i]);
        const asset *read = asset_of(ctx, &made);
        uint32_t triangles = 0, backward = 0;
        for (const asset_mesh *each = read->meshes.items; each < LIST_END(read->meshes); each++) {
            const mesh own = {(vec3 *)each->positions, (uint32_t *)each->indices};
            triangles += each->triangle_count;
            for (uint32_t t = 0; text_equal(each->name, "gear") && t < each->triangle_count; t++)
                backward += v3_dot(mesh_normal(&own, t), each->normals[*mesh_triangle(&own, t)]) <= 0;
        }
        assert_between(triangles, 2000, 3000);
        assert_int_equal(backward, 0);
        assert_between(bounds_size(box_on(read, "WeaponSocket")).y, 0.5, 2.1);
    }
}

static void a_thing_grows_with_the_body_and_takes_its_own_colours(context *ctx)
{
    const specimen small = specimen_draft(ctx, PERSON "'height': 1, 'holds': 'sword'");
    const specimen large = specimen_draft(
        ctx,
        PERSON "'height': 2, 'holds': {'right': {'use': 'sword', 'scale': 1.5, 'colours': {'steel': [0.3, 0, 0]}}}");
    assert_near(box_on(asset_of(ctx, &large), "WeaponSocket").high.y /
                    box_on(asset_of(ctx, &small), "WeaponSocket").high.y,
                3, 0.01);
    const asset_material *steel = material_named(asset_of(ctx, &large), "gear_steel");
    assert_true(steel->metallic > 0.5f && steel->base_colour[0] > 0.3f && steel->base_colour[1] == 0);
}

static void the_short_form_can_be_added_to(context *ctx)
{
    const char *set = "holds.left=shield";
    const specimen made = specimen_from(
        ctx, build_members(ctx, (sinew_options){.sets = &set, .set_count = 1, .draft = 1}, PERSON "'holds': 'axe'"));
    assert_between(box_on(asset_of(ctx, &made), "WeaponSocket").high.y, 0.5, 0.7);
    assert_between(box_on(asset_of(ctx, &made), "LeftWeaponSocket").high.y, 0.25, 0.35);
}

static void what_cannot_be_held_is_refused_or_warned_of(context *ctx)
{
    require_refusal(ctx, "'extends': 'quadruped', 'holds': {^'right': 'axe'}", "gear.no_hand", "grasp");
    require_refusal(ctx, PERSON "'holds': ^'sowrd'", "name.unknown", "sword");
    require_refusal(ctx, PERSON "'holds': {'right': {'use': 'axe', 'hands': ^2}}", "gear.hands", "greataxe");
    require_refusal(ctx, PERSON "'holds': {'left': 'shield', 'right': {'use': 'club', 'hands': ^2}}", "gear.hands",
                    "full");
    require_refusal_in(ctx, PERSON "'holds': 'bar.jsonc'", "bar.jsonc",
                       "'parts': {'bar': {'outline': [[0, 0.01], ^[1]]}}", "gear.outline", "radius");
    const specimen mitten = specimen_draft(ctx, PERSON "'limbs': {'arm': {'digits': null}}, 'holds': 'axe'");
    require_finding(&mitten.built, "gear.no_fingers");
    const specimen bare = specimen_draft(ctx, PERSON "'motion': {'clips': {'attack': 'slash'}}");
    assert_contains(require_finding(&bare.built, "clip.kin").message, "does not hold");
}

static void add_box(context *ctx, buffer *to, vec3 low, vec3 high)
{
    for (int i = 0; i < 8; i++)
        buffer_format(ctx, to, "v %d %d %d\n", (int)(i & 1 ? high : low).x, (int)(i & 2 ? high : low).y,
                      (int)(i & 4 ? high : low).z);
    buffer_add_text(ctx, to,
                    "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n");
}

static specimen holding(context *ctx, const char *name, bytes model, const char *keys)
{
    const char *path = write_file(ctx, temporary_folder(ctx), name, model);
    return specimen_from(ctx,
                         build_members(ctx, (sinew_options){.root = "/", .draft = 1},
                                       text_format(ctx, PERSON "'holds': {'right': {'file': '%s', %s}}", path, keys)));
}

static void a_model_is_turned_and_scaled_into_the_hand(context *ctx)
{
    /* In millimetres: a haft along -X with its grip at the origin, and a head that stands out along +Y. */
    buffer hammer = {0};
    add_box(ctx, &hammer, v3(-800, -20, -20), v3(200, 20, 20));
    add_box(ctx, &hammer, v3(-800, -50, -40), v3(-700, 250, 40));
    const specimen axe = specimen_draft(ctx, PERSON "'holds': 'axe'");
    float length = bounds_size(box_on(asset_of(ctx, &axe), "WeaponSocket")).y;
    const specimen found = holding(ctx, "hammer.obj", buffer_bytes(&hammer), "'use': 'axe'");
    bounds box = box_on(asset_of(ctx, &found), "WeaponSocket");
    assert_near(box.high.y / length, 0.8, 0.01);
    assert_near(box.high.z / length, 0.25, 0.01);
    const specimen told = holding(ctx, "hammer.obj", buffer_bytes(&hammer),
                                  "'use': 'axe', 'grip': [-400, 0, 0], 'axis': [1, 0, 0], 'edge': [0, -1, 0]");
    box = box_on(asset_of(ctx, &told), "WeaponSocket");
    assert_near(box.high.y / length, 0.6, 0.01);
    assert_near(box.low.z / length, -0.25, 0.01);
}

static void a_model_keeps_its_materials_and_textures(context *ctx)
{
    const bytes picture = marionette_picture(ctx);
    const specimen made = holding(
        ctx, "board.gltf",
        card_gltf(ctx, (card){.material = "'name': 'oak', 'normalTexture': {'index': 0}, 'pbrMetallicRoughness': "
                                          "{'roughnessFactor': 0.25, 'baseColorTexture': {'index': 0}}",
                              .more = "'textures': [{'source': 0}]",
                              .picture = picture}),
        "'use': 'shield'");
    const asset *read = asset_of(ctx, &made);
    const asset_material *oak = material_named(read, "board_oak");
    assert_true(oak->roughness == 0.25f && oak->normal_image == oak->colour_image);
    assert_true(same_bytes(read->images.items[oak->colour_image].data, picture));
    assert_non_null(read->meshes.items[read->meshes.count - 1].tangents);
    assert_near(bounds_size(box_on(read, "WeaponSocket")).x, 0, 1e-4);
}

static void a_bad_model_is_refused(context *ctx)
{
    buffer bar = {0}, heap = {0};
    add_box(ctx, &bar, v3(-2, -10, -2), v3(2, 50, 2));
    for (uint32_t i = 0; i < 250; i++)
        add_box(ctx, &heap, v3(-2, -10, -2), v3(2, 50, 2));
    const struct {
        bytes model;
        const char *keys, *code;
    } cases[] = {{buffer_bytes(&heap), "", "gear.triangles"},
                 {buffer_bytes(&bar), "'grip': [0, 500, 0]", "gear.grip"},
                 {buffer_bytes(&bar), "'edge': [0, 1, 0]", "value.range"},
                 {bytes_of("v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n"), "", "gear.size"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = write_file(ctx, temporary_folder(ctx), "bad.obj", cases[i].model);
        const built result =
            build_members(ctx, (sinew_options){.root = "/", .draft = 1},
                          text_format(ctx, PERSON "'holds': {'right': {'file': '%s', %s}}", path, cases[i].keys));
        require_status(&result, SINEW_BAD_INPUT);
        require_finding(&result, cases[i].code);
    }
}

/* At the blow the tip is fast, and for an edge it moves the way that the edge faces, or along the blade. */
static void require_blow(context *ctx, const specimen *of, const char *clip, const char *socket, bool edged)
{
    const asset *read = asset_of(ctx, of);
    const sinew_event *blow = blow_of(read, clip);
    if (!text_equal(read->rig.bones[blow->bone].name, socket)) {
        assert_contains(read->rig.bones[blow->bone].name, "WeaponSocket");
        return;
    }
    uint32_t frame = (uint32_t)roundf(blow->time * FRAMES_A_SECOND);
    const affine before = world_of(ctx, of, socket, clip, frame - 1), now = world_of(ctx, of, socket, clip, frame);
    const vec3 tip = {0, box_on(read, socket).high.y, 0},
               way = v3_sub(affine_point(&now, tip), affine_point(&before, tip));
    assert_between(v3_length(way) * FRAMES_A_SECOND, 3.5, 60);
    assert_between(blow->reach - v3_length(v3_level(affine_point(&now, tip))), 0, 0.8);
    if (edged)
        assert_between(fabsf(v3_dot(v3_unit(way), now.x)), 0, 0.5);
}

static void each_weapon_has_three_blows_of_its_own_that_lead_with_the_edge(context *ctx)
{
    static const char *const attacks[] = {"attack", "attack_2", "attack_3"};
    static const struct {
        const char *holds, *socket;
        bool edged;
    } cases[] = {{"'sword'", "WeaponSocket", true},
                 {"{'left': 'axe'}", "LeftWeaponSocket", true},
                 {"'greataxe'", "WeaponSocket", true},
                 {"'spear'", "WeaponSocket"},
                 {"{'right': 'club', 'left': 'shield'}", "WeaponSocket"},
                 {"'staff'", "WeaponSocket"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const specimen made = specimen_build(ctx, PERSON "'holds': %s" STRIKING, cases[i].holds);
        require_status(&made.built, SINEW_OK);
        vec3 wound[COUNT_OF(attacks)];
        for (uint32_t n = 0; n < COUNT_OF(attacks); n++) {
            require_blow(ctx, &made, attacks[n], cases[i].socket, cases[i].edged);
            const affine socket = world_of(ctx, &made, cases[i].socket, attacks[n], 13);
            wound[n] = v3_step(socket.origin, socket.y, 0.6f);
        }
        for (uint32_t n = 0; n < COUNT_OF(attacks); n++)
            assert_between(v3_distance(wound[n], wound[(n + 1) % COUNT_OF(attacks)]), 0.25, 4);
    }
}

static void through_the_whole_set_both_hands_hold_on_and_nothing_is_pierced(context *ctx)
{
    static const char *const held_on[] = {"idle", "walk", "run", "turn_left", "hit", "attack", "attack_2", "attack_3"};
    const specimen made = specimen_build(ctx, PERSON "'holds': 'greataxe', 'motion': {'set': 'game'}");
    require_status(&made.built, SINEW_OK);
    assert_null(find_finding(&made.built, "gear.buried"));
    for (uint32_t a = 0; a < made.scene->animation_count; a++) {
        const char *clip = made.scene->animations[a].name;
        uint32_t frame = specimen_last_frame(&made, clip) / 2;
        assert_between(off_haft(ctx, &made, "RightMiddleDistal", clip, frame), 0.01, 0.035);
        assert_between(off_haft(ctx, &made, "RightThumbDistal", clip, frame), 0.01, 0.05);
    }
    for (uint32_t c = 0; c < COUNT_OF(held_on); c++)
        for (uint32_t f = 0; f <= specimen_last_frame(&made, held_on[c]); f++)
            assert_between(off_haft(ctx, &made, "LeftMiddleDistal", held_on[c], f), 0.005, 0.04);
    assert_between(off_haft(ctx, &made, "LeftMiddleDistal", "roar", 30), 0.3, 2);
    assert_between(off_haft(ctx, &made, "LeftMiddleDistal", "death", specimen_last_frame(&made, "death")), 0.3, 2);
    /* It lies flat beside the dead, and is under the ground with the unborn. */
    assert_between(fabsf(world_of(ctx, &made, "WeaponSocket", "death", specimen_last_frame(&made, "death")).x.y), 0.85,
                   1.01);
    const affine buried = world_of(ctx, &made, "WeaponSocket", "spawn", 0);
    assert_true(v3_step(buried.origin, buried.y, box_on(asset_of(ctx, &made), "WeaponSocket").high.y).y < 0);
}

/* Checks a GLB in whose idle the gear has been moved so far. */
static bool fails_when_moved(context *ctx, const specimen *of, vec3 by, const char *code)
{
    asset *read = asset_of(ctx, of);
    const affine bound = world_of(ctx, of, "WeaponSocket", NULL, 0),
                 posed = world_of(ctx, of, "WeaponSocket", "idle", 0);
    by = affine_direction(&bound, affine_local(&posed, v3_add(posed.origin, by)));
    for (asset_mesh *each = read->meshes.items; each < LIST_END(read->meshes); each++) {
        vec3 *moved = CLONE(ctx, vec3, each->positions, each->vertex_count);
        for (uint32_t v = 0; text_equal(each->name, "gear") && v < each->vertex_count; v++)
            moved[v] = v3_add(moved[v], by);
        each->positions = moved;
    }
    uint32_t earlier = ctx->finding_count;
    (void)check_file(ctx, asset_write(ctx, read), "moved.glb");
    bool failed = false;
    for (const sinew_finding *each = ctx->findings + earlier; each < ctx->findings + ctx->finding_count; each++)
        failed |= each->severity == SINEW_SEVERITY_CHECK && text_equal(each->code, code) &&
                  strstr(each->message, "the gear on WeaponSocket");
    return failed;
}

static void gear_in_the_floor_or_the_body_fails_its_check(context *ctx)
{
    const specimen made = specimen_build(ctx, PERSON "'holds': 'staff'" ONLY(""));
    vec3 to_trunk = v3_level(
        v3_sub(specimen_joint(ctx, &made, "Chest", "idle", 0), specimen_joint(ctx, &made, "WeaponSocket", "idle", 0)));
    assert_false(fails_when_moved(ctx, &made, v3(0, 0, 0), "floor.sink"));
    assert_false(fails_when_moved(ctx, &made, v3(0, 0, 0), "gear.buried"));
    assert_true(fails_when_moved(ctx, &made, v3(0, -0.6f, 0), "floor.sink"));
    assert_true(fails_when_moved(ctx, &made, to_trunk, "gear.buried"));
}

static void keys_that_would_bury_a_blade_are_solved_clear(context *ctx)
{
    const specimen made = specimen_build(
        ctx, PERSON "'holds': 'greatsword'" ONLY(
                 ", 'plant': {'frames': 30, 'hold': {'left_arm.release': 1, 'right_arm.wield': 1}, 'keys': {"
                 "'hips.shift': [[0, 0, 0, 0], [15, 0, -0.4, 0]], 'right_arm.hand': [[0, 0.6, -0.9, 0.3]],"
                 "'right_arm.aim': [[0, 60, 0, 0], [15, 150, 0, 0]]}},"
                 "'shoulder': {'frames': 30, 'hold': {'left_arm.release': 1, 'right_arm.wield': 1}, 'keys': {"
                 "'right_arm.hand': [[0, 0.3, -0.6, 0.7]], 'right_arm.aim': [[0, 20, 0, 0], [25, -45, 0, -22]]}}"));
    require_status(&made.built, SINEW_OK);
    assert_null(find_finding(&made.built, "gear.buried"));
    assert_between(world_of(ctx, &made, "WeaponSocket", "plant", 30).y.y, -0.8, -0.1);
}

static void a_live_ragdoll_comes_to_rest_with_its_spear_on_the_ground(context *ctx)
{
    const specimen made =
        specimen_build(ctx, PERSON "'holds': {'right': 'spear', 'left': 'shield'}" ONLY(", 'step': 'walk'"));
    sinew_creature *creature = load_glb(ctx, made.built.glb, NULL, NULL);
    sinew_pose *pose = sinew_pose_make(creature);
    assert_true(pose_every_way(ctx, creature, pose));
    sinew_pose_free(pose);
    pose = sinew_pose_make(creature);
    sinew_pose_sample(pose, 0, 0);
    assert_true(sinew_pose_start_ragdoll(pose, (float[]){0, 0, -1}));
    for (uint32_t step = 0; step < 300 && sinew_pose_state(pose)->ragdoll != SINEW_RAGDOLL_AT_REST; step++)
        sinew_pose_step_ragdoll(pose, 0.04f, 0);
    assert_int_equal(sinew_pose_state(pose)->ragdoll, SINEW_RAGDOLL_AT_REST);
    for (uint32_t m = 0; sinew_creature_mesh(creature, m); m++) {
        uint32_t count = sinew_creature_mesh(creature, m)->vertex_count;
        vec3 *points = TEMP(ctx, vec3, count);
        sinew_pose_vertices(pose, m, &points->x, NULL, NULL, count);
        assert_between(bounds_of(points, count).low.y, -0.03, 0.7);
        if (text_equal(sinew_creature_mesh(creature, m)->name, "skin"))
            assert_between(bounds_of(points, count).high.y, 0.1, 0.7);
    }
    sinew_pose_free(pose);
    sinew_creature_free(creature);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_socket_is_where_its_file_puts_it),
        TEST(a_welded_head_keeps_the_weapon_socket_if_the_budget_has_room),
        TEST(a_model_takes_sockets_by_its_own_joints_names),
        TEST(each_built_in_fits_the_hand_and_the_budget),
        TEST(a_thing_grows_with_the_body_and_takes_its_own_colours),
        TEST(the_short_form_can_be_added_to),
        TEST(what_cannot_be_held_is_refused_or_warned_of),
        TEST(a_model_is_turned_and_scaled_into_the_hand),
        TEST(a_model_keeps_its_materials_and_textures),
        TEST(a_bad_model_is_refused),
        TEST(each_weapon_has_three_blows_of_its_own_that_lead_with_the_edge),
        TEST(through_the_whole_set_both_hands_hold_on_and_nothing_is_pierced),
        TEST(gear_in_the_floor_or_the_body_fails_its_check),
        TEST(keys_that_would_bury_a_blade_are_solved_clear),
        TEST(a_live_ragdoll_comes_to_rest_with_its_spear_on_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
