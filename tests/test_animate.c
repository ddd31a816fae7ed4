/* A user's own model: what is kept of it, what it is given, and what is refused. */
#include "io/gltf.h"
#include "io/json_tree.h"
#include "io/model.h"
#include "support/loaded.h"
#include "support/marionette.h"
#include "support/program.h"
#include "support/soup.h"
#include "support/specimen.h"
#include "support/stroll.h"

static const char *const FEW_CLIPS[] = {"motion.set=null", "motion.clips.idle=pant", "motion.clips.walk=walk_on_four"};

/* With an idle and a walk, and then `more`, which ends with NULL. */
static built animate_briefly(context *ctx, bytes file, const char *path, const char *const *more)
{
    LIST(const char *) sets = {0};
    for (uint32_t i = 0; i < COUNT_OF(FEW_CLIPS); i++)
        *PUSH(ctx, sets) = FEW_CLIPS[i];
    for (; more && *more; more++)
        *PUSH(ctx, sets) = *more;
    return built_from(ctx, sinew_animate(&(sinew_options){sizeof(sinew_options), path, file.data, file.size, sets.items,
                                                          sets.count}));
}

#define SETS(...) ((const char *const[]){__VA_ARGS__, NULL})

static built animated(context *ctx, marionette how, const char *const *more)
{
    built made = animate_briefly(ctx, marionette_glb(ctx, how), "beast.glb", more);
    require_status(&made, SINEW_OK);
    return made;
}

static const scene_primitive *primitive_of(const scene *in)
{
    return in->meshes[in->nodes[scene_find_node(in, "Beast")].mesh].primitives;
}

/* As any glTF viewer shows it. A NULL clip is the nodes' own pose. */
static vec3 *points_of(context *ctx, bytes glb, const char *clip, float time)
{
    const scene *in = gltf_read(ctx, glb, NULL, GLTF_EVERYTHING);
    const uint32_t n = scene_find_node(in, "Beast");
    transform *locals = NEW(ctx, transform, in->node_count);
    affine *worlds = NEW(ctx, affine, in->node_count);
    assert_true(!clip || scene_find_animation(in, clip) != NONE);
    scene_sample(in, clip ? &in->animations[scene_find_animation(in, clip)] : NULL, time, locals);
    scene_place(in, locals, worlds);
    const model_part shown = {n, primitive_of(in), in->nodes[n].skin == NONE ? NULL : &in->skins[in->nodes[n].skin],
                              worlds[n]};
    vec3 *points = NEW(ctx, vec3, shown.primitive->vertex_count);
    for (uint32_t v = 0; v < shown.primitive->vertex_count; v++)
        points[v] = model_point(&shown, worlds, v);
    return points;
}

static uint32_t vertex_count(context *ctx)
{
    return primitive_of(gltf_read(ctx, marionette_glb(ctx, (marionette){0}), NULL, GLTF_EVERYTHING))->vertex_count;
}

/* But for a shift of the whole. */
static float shapes_apart(context *ctx, const vec3 *a, const vec3 *b)
{
    float most = 0;
    for (uint32_t v = 0, count = vertex_count(ctx); v < count; v++)
        most = greater(most, v3_distance(v3_sub(a[v], a[0]), v3_sub(b[v], b[0])));
    return most;
}

static const json *manifest_of(context *ctx, const built *of)
{
    return json_parse(ctx, of->manifest, NULL);
}

static uint32_t count_legs(context *ctx, const built *of)
{
    const json *limbs = json_get(manifest_of(ctx, of), "limbs");
    uint32_t legs = 0;
    for (uint32_t i = 0; i < limbs->count; i++)
        legs += text_equal(json_get(&limbs->items[i], "role")->text, "leg");
    return legs;
}

static void require_same_looks(context *ctx, const scene *before, const scene *after)
{
    const scene_primitive *was = primitive_of(before), *is = primitive_of(after);
    assert_int_equal(is->index_count, was->index_count);
    assert_memory_equal(is->indices, was->indices, was->index_count * sizeof *was->indices);
    assert_memory_equal(is->uvs, was->uvs, was->vertex_count * sizeof *was->uvs);
    assert_non_null(json_path(ctx, is->written, "attributes.TEXCOORD_1"));
    assert_true(json_equal(json_get(after->document, "materials"), json_get(before->document, "materials")));
    assert_true(json_equal(after->meshes[0].extras, before->meshes[0].extras));
    assert_true(same_bytes(after->images[0].data, marionette_picture(ctx)));
    assert_string_equal(json_path(ctx, after->document, "asset.copyright")->text, "A maker");
    assert_int_equal(json_get(is->written, "targets")->count, 1);
}

static void a_rigged_model_gets_the_game_set_and_keeps_all_that_it_had(context *ctx)
{
    const bytes file = marionette_glb(ctx, (marionette){0});
    const built made =
        built_from(ctx, sinew_animate(&(sinew_options){sizeof(sinew_options), "beast.glb", file.data, file.size}));
    require_status(&made, SINEW_OK);
    assert_int_equal(json_get(manifest_of(ctx, &made), "clips")->count, 32 + 2);
    assert_int_equal(count_legs(ctx, &made), 4);
    const scene *before = gltf_read(ctx, file, NULL, GLTF_EVERYTHING),
                *after = gltf_read(ctx, made.glb, NULL, GLTF_EVERYTHING);
    require_same_looks(ctx, before, after);
    for (uint32_t j = 0; j < before->skins->joint_count; j++) {
        const scene_node *was = &before->nodes[before->skins->joints[j]], *is = &after->nodes[after->skins->joints[j]];
        assert_string_equal(is->name, was->name);
        assert_string_equal(after->nodes[is->parent].name, before->nodes[was->parent].name);
        assert_memory_equal(&is->local, &was->local, sizeof is->local);
        assert_memory_equal(&after->skins->inverse_binds[j], &before->skins->inverse_binds[j], sizeof(affine));
    }
    assert_memory_equal(primitive_of(after)->weights, primitive_of(before)->weights,
                        sizeof(float[4]) * vertex_count(ctx));
    assert_int_equal(after->nodes[scene_find_node(after, "Beast")].parent, NONE);
    assert_contains(require_finding(&made, "clip.renamed").message, "own_walk");
    assert_near(shapes_apart(ctx, points_of(ctx, made.glb, "own_walk", 0.4f), points_of(ctx, file, "walk", 0.4f)), 0,
                1e-5);
    assert_int_equal(json_get(after->animations[0].written, "channels")->count, 2);
    assert_true(number_at(ctx, after->animations[0].extras, "speed") == 0 &&
                json_get(after->animations[0].extras, "loop")->number);
    assert_string_equal(json_get(after->animations[0].extras, "contact")->text, "always");
    assert_true(json_get(after->animations[1].extras, "pose")->number);
}

static void any_scale_facing_and_up_axis_gives_the_same_creature(context *ctx)
{
    for (uint32_t bare = 0; bare < 2; bare++) {
        const built plain = animated(ctx, (marionette){bare}, NULL),
                    odd = animated(ctx, (marionette){bare, true, 100}, NULL);
        assert_near(shapes_apart(ctx, points_of(ctx, odd.glb, NULL, 0), points_of(ctx, plain.glb, NULL, 0)), 0, 1e-3);
        const bounds box = bounds_of(points_of(ctx, odd.glb, "idle", 0), vertex_count(ctx));
        assert_near(box.low.y, 0, 0.004);
        assert_near(bounds_size(box).z, 1.53, 0.06);
        assert_near(number_at(ctx, manifest_of(ctx, &odd), "clips.walk.speed"),
                    number_at(ctx, manifest_of(ctx, &plain), "clips.walk.speed"), 0.1);
    }
    const built small = animated(ctx, (marionette){0}, SETS("height=0.3"));
    assert_near(bounds_of(points_of(ctx, small.glb, "idle", 0), vertex_count(ctx)).high.y, 0.3, 0.003);
}

static void a_model_that_is_saved_in_a_pose_is_put_in_its_bind_pose_and_its_clips_stay_as_they_were(context *ctx)
{
    const bytes file = marionette_glb(ctx, (marionette){.saved_nodding = true}),
                plain = marionette_glb(ctx, (marionette){0});
    const built made = animate_briefly(ctx, file, "beast.glb", NULL);
    assert_true(shapes_apart(ctx, points_of(ctx, file, NULL, 0), points_of(ctx, plain, NULL, 0)) > 0.05f);
    assert_near(shapes_apart(ctx, points_of(ctx, made.glb, NULL, 0), points_of(ctx, plain, NULL, 0)), 0, 1e-4);
    assert_near(shapes_apart(ctx, points_of(ctx, made.glb, "Rest", 0), points_of(ctx, file, "Rest", 0)), 0, 1e-4);
}

static void a_model_in_mid_stride_stands_with_its_feet_abreast(context *ctx)
{
    const specimen made = specimen_from(ctx, animated(ctx, (marionette){.mid_stride = true}, NULL));
    assert_true(specimen_joint(ctx, &made, "Paw.L", NULL, 0).z - specimen_joint(ctx, &made, "Paw.R", NULL, 0).z >
                0.15f);
    assert_near(specimen_joint(ctx, &made, "Paw.L", "idle", 0).z, specimen_joint(ctx, &made, "Paw.R", "idle", 0).z,
                0.03);
}

static void a_bare_model_is_bound_and_its_triangles_uvs_and_materials_stay(context *ctx)
{
    const marionette how = {.bare = true, .z_up = true, .units = 100};
    const built made = animated(ctx, how, NULL);
    const scene *after = gltf_read(ctx, made.glb, NULL, GLTF_EVERYTHING);
    require_same_looks(ctx, gltf_read(ctx, marionette_glb(ctx, how), NULL, GLTF_EVERYTHING), after);
    assert_int_equal(count_legs(ctx, &made), 4);
    const scene_primitive *is = primitive_of(after);
    const json *swell = json_at(json_get(after->document, "accessors"),
                                (uint32_t)number_at(ctx, json_at(json_get(is->written, "targets"), 0), "POSITION"));
    assert_near(json_at(json_get(swell, "max"), 0)->number, 0.01, 1e-4);
    /* The eyes are loose, and come last on each side. */
    const size_t eye = is->vertex_count - 1;
    assert_string_equal(after->nodes[after->skins->joints[is->joints[4 * eye]]].name, "Head");
    assert_memory_equal(is->weights + 4 * eye, is->weights + 4 * (eye - 20), sizeof(float[4]));
    for (size_t v = 0; v < is->vertex_count; v++) {
        const char *lead = after->nodes[after->skins->joints[is->joints[4 * v]]].name;
        if (is->positions[v].y < 0.4f)
            assert_true(text_starts_with(lead, is->positions[v].x > 0 ? "Left" : "Right") &&
                        !strstr(lead, "Front") == (is->positions[v].z < 0));
    }
}

static void a_new_rig_replaces_the_old_one_and_says_that_its_clips_go(context *ctx)
{
    const built made = animated(ctx, (marionette){0}, SETS("mesh.rig=new"));
    const scene *after = gltf_read(ctx, made.glb, NULL, GLTF_EVERYTHING);
    assert_true(scene_find_node(after, "Haunch.L") == NONE && scene_find_node(after, "LeftUpperLeg") != NONE);
    assert_int_equal(after->animation_count, 2);
    assert_contains(require_finding(&made, "clip.dropped").message, "--clip");
}

static void a_normal_map_gets_tangents_and_an_outside_picture_is_taken_in(context *ctx)
{
    const char *folder = temporary_folder(ctx), *path = path_in(ctx, folder, "beast.glb");
    for (uint32_t bare = 0; bare < 2; bare++) {
        const bytes file =
            marionette_glb(ctx, (marionette){bare, .has_normal_map = true, .picture = bare ? "b%20.png" : "a.png"});
        const built lacking = animate_briefly(ctx, file, path, NULL);
        assert_contains(require_finding(&lacking, "gltf.missing_buffer").message, ".png");
        write_file(ctx, folder, bare ? "b .png" : "a.png", marionette_picture(ctx));
        const scene *after = gltf_read(ctx, animate_briefly(ctx, file, path, NULL).glb, NULL, GLTF_EVERYTHING);
        assert_true(same_bytes(after->images[0].data, marionette_picture(ctx)));
        assert_near(v3_dot(v3_load(primitive_of(after)->tangents + (size_t)4 * 30), primitive_of(after)->normals[30]),
                    0, 1e-3);
    }
    const built outside = animate_briefly(ctx, marionette_glb(ctx, (marionette){.picture = "../a.png"}), path, NULL);
    require_finding(&outside, "gltf.outside");
}

static void a_stride_that_an_exporter_gave_to_matrices_is_not_passed_on(context *ctx)
{
    const built strided = animated(ctx, (marionette){.strided = true}, NULL);
    const scene *after = gltf_read(ctx, strided.glb, NULL, GLTF_EVERYTHING);
    const json *views = json_get(after->document, "bufferViews");
    for (uint32_t i = 0; i < views->count; i++)
        assert_true(!json_get(&views->items[i], "byteStride") || json_get(&views->items[i], "target"));
    assert_near(shapes_apart(ctx, points_of(ctx, strided.glb, "walk", 0.3f),
                             points_of(ctx, animated(ctx, (marionette){0}, NULL).glb, "walk", 0.3f)),
                0, 1e-6);
}

static void a_sleeping_models_chin_lies_just_clear_of_the_floor(context *ctx)
{
    const bytes glb = animated(ctx, (marionette){0}, SETS("motion.clips.sleep=sleep_curled")).glb;
    const vec3 *standing = points_of(ctx, glb, NULL, 0), *lying = points_of(ctx, glb, "sleep", 0);
    float front = -FAR, chin = FAR;
    for (uint32_t v = 0, count = vertex_count(ctx); v < count; v++)
        front = greater(front, standing[v].z);
    for (uint32_t v = 0, count = vertex_count(ctx); v < count; v++)
        chin = standing[v].z > front - 0.2f ? lesser(chin, lying[v].y) : chin;
    assert_near(chin, 0.02, 0.012);
}

static void a_back_that_grows_from_a_hub_runs_straight_past_it(context *ctx)
{
    const scene *after = gltf_read(ctx, animated(ctx, (marionette){.has_hub = true}, NULL).glb, NULL, GLTF_EVERYTHING);
    const json *hub =
        json_at(json_path(ctx, after->nodes[scene_find_node(after, "Root")].written, "extras.kept_rig"), 3);
    assert_string_equal(json_get(hub, "bone")->text, "Hub");
    assert_near(json_at(json_get(hub, "position"), 1)->number, 0.66, 0.03);
}

static void legs_with_no_knees_are_refused_and_not_taken_for_a_fish(context *ctx)
{
    const bytes file = marionette_glb(ctx, (marionette){.kneeless = true});
    const built refused = animate_briefly(ctx, file, "beast.glb", NULL);
    assert_contains(require_finding(&refused, "limb.bones").message, "--rerig");
    assert_int_equal(count_legs(ctx, (built[]){animate_briefly(ctx, file, "beast.glb", SETS("mesh.rig=new"))}), 4);
}

static void a_few_nan_weights_are_repaired_and_many_are_refused(context *ctx)
{
    const built made = animated(ctx, (marionette){.nan_weights = 5}, NULL);
    assert_contains(require_finding(&made, "gltf.weights").message, "5 vertices");
    const built again =
        built_from(ctx, sinew_check(&(sinew_options){sizeof(sinew_options), NULL, made.glb.data, made.glb.size}));
    require_status(&again, SINEW_OK);
    assert_null(find_finding(&again, "gltf.weights"));
    const bytes ruined = marionette_glb(ctx, (marionette){.nan_weights = 90});
    const built refused = animate_briefly(ctx, ruined, "beast.glb", NULL),
                rigged_anew = animate_briefly(ctx, ruined, "beast.glb", SETS("mesh.rig=new"));
    assert_contains(require_finding(&refused, "mesh.weights").message, "--rerig");
    require_status(&rigged_anew, SINEW_OK);
}

static void the_library_poses_a_kept_rig_as_its_file_does_and_walks_and_fells_it(context *ctx)
{
    const built made = animated(ctx, (marionette){.z_up = true, .units = 100}, NULL);
    built findings;
    sinew_creature *creature = load_glb(ctx, made.glb, NULL, &findings);
    assert_int_equal(findings.finding_count, 0);
    assert_int_not_equal(sinew_creature_find(creature, SINEW_BONES, "Paw.L"), SINEW_NONE);
    stroll *with = stroll_begin(ctx, creature, v3(0.1f, 0, 0.15f), 0);
    const uint32_t count = vertex_count(ctx);
    vec3 *posed = NEW(ctx, vec3, count);
    for (uint32_t own = 0; own < 2; own++) {
        const char *clip = own ? "own_walk" : "walk";
        sinew_pose *pose = sinew_pose_make(creature);
        sinew_pose_sample(pose, sinew_creature_find(creature, SINEW_CLIPS, clip), 0.4f);
        sinew_pose_vertices(pose, 0, &posed->x, NULL, NULL, count);
        sinew_pose_free(pose);
        assert_near(shapes_apart(ctx, posed, points_of(ctx, made.glb, clip, 0.4f)), 0, 1e-3);
    }
    stroll_go(with, stroll_velocity(with, "walk", 1), 10, 0.5f, 4);
    assert_true(with->worst.steps >= 8);
    assert_between(with->worst.slide, 0, 0.05);
    assert_between(with->worst.sink, 0, 0.04);
    assert_true(sinew_pose_start_ragdoll(with->pose, (const float[]){1, 0, 0}));
    for (uint32_t frame = 0; frame < 240; frame++)
        sinew_pose_step_ragdoll(with->pose, 1 / 60.0f, 0);
    const vec3 skull = stroll_bone(with, "Skull").origin;
    assert_between(skull.y - stroll_ground(with, &skull.x), 0, 0.35);
    assert_true(pose_every_way(ctx, creature, with->pose));
    sinew_pose_free(with->pose);
    sinew_creature_free(creature);
}

static bytes with_replaced(context *ctx, bytes file, const char *from, const char *to)
{
    uint8_t *copy = CLONE(ctx, uint8_t, file.data, file.size);
    size_t at = 0;
    while (at + strlen(from) < file.size && memcmp(copy + at, from, strlen(from)) != 0)
        at++;
    assert_true(at + strlen(from) < file.size && strlen(to) == strlen(from));
    memcpy(copy + at, to, strlen(from));
    return (bytes){copy, file.size};
}

static void a_kept_rig_that_is_not_as_its_extras_list_it_only_plays_its_clips(context *ctx)
{
    built findings;
    const bytes glb =
        with_replaced(ctx, animated(ctx, (marionette){0}, NULL).glb, "\"name\":\"Gaskin.L\"", "\"name\":\"Gaskin.X\"");
    sinew_creature *creature = load_glb(ctx, glb, NULL, &findings);
    require_finding(&findings, "creature.extras");
    assert_int_equal(sinew_creature_count(creature, SINEW_LIMBS), 0);
    assert_int_equal(sinew_creature_count(creature, SINEW_CLIPS), 4);
    sinew_creature_free(creature);
}

static void root_motion_a_manner_and_a_clip_file_all_apply(context *ctx)
{
    const specimen moving = specimen_from(ctx, animated(ctx, (marionette){0}, SETS("motion.root_motion=true")));
    const float last = (float)specimen_last_frame(&moving, "walk");
    assert_near(specimen_joint(ctx, &moving, "Paw.L", "walk", last).z -
                    specimen_joint(ctx, &moving, "Paw.L", "walk", 0).z,
                number_at(ctx, moving.manifest, "clips.walk.speed") * last / 30, 0.01);
    const built prowling = animated(ctx, (marionette){0}, SETS("motion.manner=hulk"));
    assert_true(number_at(ctx, manifest_of(ctx, &prowling), "clips.walk.seconds") > last / 30);
    const char *folder = temporary_folder(ctx), *pack = write_file(ctx, folder, "wolf.glb", example_glb("wolf"));
    const char *path = write_file(ctx, folder, "beast.glb", marionette_glb(ctx, (marionette){0}));
    const built trotting = built_from(
        ctx, sinew_animate(&(sinew_options){sizeof(sinew_options), path, .sets = FEW_CLIPS, COUNT_OF(FEW_CLIPS),
                                            (const char *[]){text_format(ctx, "trot=%s#trot", pack)}, 1}));
    require_status(&trotting, SINEW_OK);
    assert_between(number_at(ctx, manifest_of(ctx, &trotting), "clips.trot.speed"), 1, 5);
}

static void the_checks_hold_a_model_to_its_own_limits(context *ctx)
{
    /* With the bones under it left out of the skeleton, the skin round the elbow goes two ways. */
    const built torn = animate_briefly(
        ctx, marionette_glb(ctx, (marionette){0}), "beast.glb",
        SETS("skeleton.front.bones=[\"Arm.L\", \"Forearm.L\", \"Paw.R\"]",
             "skeleton.front.right_bones=[\"Arm.R\", \"Forearm.R\", \"Paw.L\"]", "motion.clips.walk=null",
             "motion.clips.rip={\"frames\": 10, \"contact\": \"none\", \"hold\": {\"front.free\": 1}}"));
    require_status(&torn, SINEW_CHECK_FAILED);
    assert_near(require_finding(&torn, "skin.stretch").limit, 5, 0);
    assert_null(find_finding(&torn, "skin.parts"));
}

static void new_from_writes_the_file_that_animate_builds_and_a_joint_is_one_number(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    const circumstances there = {folder};
    const bytes obj = marionette_obj(ctx, (marionette){.z_up = true, .units = 100});
    const char *model_path = write_file(ctx, folder, "art/my \"beast\".obj", obj);
    require_exit((ran[]){RUN_UNDER(ctx, there, "animate", "art/my \"beast\".obj", "-o", "a.glb", "--threads", "1")}, 0);
    require_exit((ran[]){RUN_UNDER(ctx, there, "new", "creatures/beast.jsonc", "--from", "art/my \"beast\".obj")}, 0);
    require_exit((ran[]){RUN_UNDER(ctx, there, "build", "creatures/beast.jsonc", "-o", "b.glb")}, 0);
    assert_true(
        same_bytes(read_file(ctx, path_in(ctx, folder, "a.glb")), read_file(ctx, path_in(ctx, folder, "b.glb"))));
    assert_true(same_bytes(read_file(ctx, model_path), obj));
    const char *path = path_in(ctx, folder, "creatures/beast.jsonc");
    const bytes text = read_file(ctx, path);
    assert_between(text.size, 400, 2500);
    const json *knee = json_at(json_path(ctx, json_parse(ctx, text, NULL), "skeleton.hind.joints"), 1);
    const char *moved =
        text_format(ctx, "%.*s[0.12, 0.33, -0.25]%s", (int)knee->start, text.data, text.data + knee->end);
    const specimen mended = specimen_from(
        ctx, build_with(ctx, (sinew_options){.path = path, moved, strlen(moved), .draft = true, .root = folder}));
    assert_near(v3_distance(specimen_joint(ctx, &mended, "RightLowerLeg", NULL, 0), v3(-0.12f, 0.33f, -0.25f)), 0,
                0.002);
    assert_contains(RUN_UNDER(ctx, there, "clips", "creatures/beast.jsonc").out, "gallop");
}

static void a_foot_that_is_placed_beside_its_flesh_still_holds_it(context *ctx)
{
    const built made = animated(
        ctx, (marionette){.bare = true},
        SETS("skeleton={\"spine\": {\"is\": \"spine\", \"joints\": [[0, 0.66, -0.36], [0, 0.66, 0], [0, 0.7, 0.36]]},"
             "\"hind\": {\"is\": \"leg\", \"joints\": [[0.11, 0.62, -0.3], [0.12, 0.4, -0.22], [0.19, 0.19, -0.34], "
             "[0.19, 0.02, -0.3]]},"
             "\"front\": {\"is\": \"leg\", \"joints\": [[0.11, 0.6, 0.24], [0.12, 0.38, 0.17], [0.12, 0.14, 0.22], "
             "[0.12, 0.02, 0.25]]}}"));
    const scene *after = gltf_read(ctx, made.glb, NULL, GLTF_EVERYTHING);
    const scene_primitive *skin = primitive_of(after);
    uint32_t held = 0;
    for (size_t v = 0; v < skin->vertex_count; v++)
        held += after->skins->joints[skin->joints[4 * v]] == scene_find_node(after, "LeftFoot");
    assert_between(held, 15, 100);
}

static void small_legs_that_are_parts_of_their_own_are_not_taken_for_trinkets(context *ctx)
{
    mesh egg = soup_open(ctx);
    soup_capsule(&egg, v3(0, 0.5f, 0), 0.35f, v3(0, 1.6f, 0), 0.3f);
    for (int side = -1; side <= 1; side += 2)
        soup_capsule(&egg, v3(0.12f * (float)side, 0.2f, 0), 0.03f, v3(0.12f * (float)side, 0.03f, 0), 0.03f);
    buffer text = {0};
    for (const vec3 *at = egg.positions; at < egg.positions + egg.vertex_count; at++)
        buffer_format(ctx, &text, "v %g %g %g\n", (double)at->x, (double)at->y, (double)at->z);
    for (const uint32_t *corner = egg.corners; corner < mesh_triangle(&egg, egg.triangle_count); corner += 3)
        buffer_format(ctx, &text, "f %u %u %u\n", corner[0] + 1, corner[1] + 1, corner[2] + 1);
    static const char creature[] =
        "{\"sinew\": 1, \"mesh\": \"egg.obj\", \"skeleton\": {"
        "\"spine\": {\"is\": \"spine\", \"joints\": [[0, 0.4, 0], [0, 1, 0], [0, 1.7, 0]]}, \"leg\": {\"is\": \"leg\","
        "\"joints\": [[0.12, 0.25, 0], [0.12, 0.14, 0.01], [0.12, 0.06, 0], [0.12, 0.01, 0.01]]}}}";
    const char *folder = temporary_folder(ctx);
    write_file(ctx, folder, "egg.obj", buffer_bytes(&text));
    const built made = build_with(
        ctx, (sinew_options){.path = path_in(ctx, folder, "egg.jsonc"), creature, sizeof creature - 1, .draft = true});
    const scene *after = gltf_read(ctx, made.glb, NULL, GLTF_EVERYTHING);
    const scene_primitive *skin = after->meshes->primitives;
    uint32_t lowest = 0;
    for (uint32_t v = 0; v < skin->vertex_count; v++)
        lowest = skin->positions[v].y < skin->positions[lowest].y ? v : lowest;
    assert_contains(after->nodes[after->skins->joints[skin->joints[4 * (size_t)lowest]]].name, "Foot");
}

static void no_flag_lets_the_output_replace_the_model(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    const bytes file = marionette_glb(ctx, (marionette){0});
    write_file(ctx, folder, "beast.glb", file);
    write_file(ctx, folder, "beast.jsonc", bytes_of("{\"sinew\": 1, \"mesh\": \"beast.glb\"}"));
    require_exit((ran[]){RUN_UNDER(ctx, (circumstances){folder}, "animate", "beast.glb", "--draft", "--force")}, 2);
    require_exit((ran[]){RUN_UNDER(ctx, (circumstances){folder}, "build", "beast.jsonc", "--draft", "--force")}, 2);
    assert_true(same_bytes(read_file(ctx, path_in(ctx, folder, "beast.glb")), file));
}

static void what_is_no_creature_or_no_model_is_refused_with_what_to_try(context *ctx)
{
    static const struct {
        const char *path, *text, *code;
    } cases[] = {{"card.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n", "mesh."},
                 {"dot.obj", "v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n", "mesh.size"},
                 {"clips.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{}]}", "mesh.empty"},
                 {"beast.fbx", "Kaydara FBX Binary", "mesh.format"},
                 {"beast.glb", "version https://git-lfs.github.com/spec/v1", "mesh.format"},
                 {"beast.jsonc", "{\"sinew\": 1}", "mesh.format"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const built refused = animate_briefly(ctx, bytes_of(cases[i].text), cases[i].path, NULL);
        require_status(&refused, SINEW_BAD_INPUT);
        assert_true(text_starts_with(refused.findings[refused.finding_count - 1].code, cases[i].code));
        assert_contains(refused.findings[refused.finding_count - 1].message, "; ");
    }
    buffer crowd = {0};
    buffer_add_text(ctx, &crowd, "v 0 0 0\nv 1 0 0\nv 1 1 0\n");
    for (uint32_t t = 0; t <= MOST_MODEL_TRIANGLES; t++)
        buffer_add_text(ctx, &crowd, "f 1 2 3\n");
    const built large = animate_briefly(ctx, buffer_bytes(&crowd), "crowd.obj", NULL);
    assert_contains(require_finding(&large, "limit.triangles").message, "decimate");
}

#define KEPT "'mesh': 'beast.glb', 'skeleton': {'spine': {'is': 'spine', 'bones': ['Rump', 'Loin']}, "
#define BARE                                                                                                         \
    "'mesh': {'file': 'beast.glb', 'rig': 'new'}, 'skeleton': {'spine': {'is': 'spine', 'joints': [[0, 0.6, -0.3], " \
    "[0, 0.6, 0.3]]}, "

static void a_wrong_skeleton_is_refused_at_its_place(context *ctx)
{
    const char *beside = write_beside(ctx, "other.jsonc", "");
    write_file(ctx, text_copy(ctx, beside, (size_t)(strrchr(beside, '/') - beside)), "beast.glb",
               marionette_glb(ctx, (marionette){0}));
    require_refusal(ctx, "'extends': 'quadruped', 'mesh': ^'beast.glb'", "key.conflict", "plan");
    require_refusal(ctx, "'mesh': {'file': 'beast.glb', 'plan': ^'quadroped'}", "name.unknown", "quadruped");
    require_refusal(ctx, KEPT "'head': {'is': 'head', 'bones': ^'Skul'}}", "name.unknown", "\"Skull\"");
    require_refusal(ctx, KEPT "'head': {'is': 'head', 'bones': ^'Loin'}}", "name.taken", "twice");
    require_refusal(ctx, KEPT "^'leg': {'is': 'leg', 'bones': ['Haunch.L', 'Gaskin.L']}}", "key.missing",
                    "right_bones");
    require_refusal(ctx, KEPT "^'leg': {'is': 'leg', 'side': 'left', 'bones': 'Haunch.L'}}", "limb.bones", "knee");
    require_refusal(ctx, KEPT "^'jaw': {'is': 'jaw', 'bones': 'Skull'}}", "head.missing", "follows no head");
    require_refusal(ctx, KEPT "^'neck': {'is': 'neck', 'bones': 'Nape'}}", "head.missing", "leads to no head");
    require_refusal(ctx, KEPT "^'toe': {'is': 'digit', 'bones': 'Paw.L'}}", "limb.bones", "follows no limb");
    require_refusal(ctx, KEPT "'tail': {'is': 'tail', 'on': ^'Rmp', 'bones': 'Brush1'}}", "name.unknown", "\"Rump\"");
    require_refusal(ctx, BARE "'tail': {'is': 'tail', 'joints': [[0, 1, 0], ^[0, 1]]}}", "value.type", "[x, y, z]");
    require_refusal(ctx, BARE "^'tail': {'is': 'tail', 'joints': [[0, 1, 0], [0, 1, 0]]}}", "value.range", "no length");
    require_refusal(ctx, "'mesh': 'beast.glb', 'skeleton': {^'head': {'is': 'head', 'bones': 'Skull'}}", "body.empty",
                    "spine");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_rigged_model_gets_the_game_set_and_keeps_all_that_it_had),
        TEST(any_scale_facing_and_up_axis_gives_the_same_creature),
        TEST(a_model_that_is_saved_in_a_pose_is_put_in_its_bind_pose_and_its_clips_stay_as_they_were),
        TEST(a_model_in_mid_stride_stands_with_its_feet_abreast),
        TEST(a_bare_model_is_bound_and_its_triangles_uvs_and_materials_stay),
        TEST(a_new_rig_replaces_the_old_one_and_says_that_its_clips_go),
        TEST(a_normal_map_gets_tangents_and_an_outside_picture_is_taken_in),
        TEST(a_stride_that_an_exporter_gave_to_matrices_is_not_passed_on),
        TEST(a_sleeping_models_chin_lies_just_clear_of_the_floor),
        TEST(a_back_that_grows_from_a_hub_runs_straight_past_it),
        TEST(legs_with_no_knees_are_refused_and_not_taken_for_a_fish),
        TEST(a_few_nan_weights_are_repaired_and_many_are_refused),
        TEST(the_library_poses_a_kept_rig_as_its_file_does_and_walks_and_fells_it),
        TEST(a_kept_rig_that_is_not_as_its_extras_list_it_only_plays_its_clips),
        TEST(root_motion_a_manner_and_a_clip_file_all_apply),
        TEST(the_checks_hold_a_model_to_its_own_limits),
        TEST(new_from_writes_the_file_that_animate_builds_and_a_joint_is_one_number),
        TEST(a_foot_that_is_placed_beside_its_flesh_still_holds_it),
        TEST(small_legs_that_are_parts_of_their_own_are_not_taken_for_trinkets),
        TEST(no_flag_lets_the_output_replace_the_model),
        TEST(what_is_no_creature_or_no_model_is_refused_with_what_to_try),
        TEST(a_wrong_skeleton_is_refused_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
