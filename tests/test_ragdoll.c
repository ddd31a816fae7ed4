/* Capsules, masses and joint limits, held against the GLB that they describe. */
#include "anim/sample.h"
#include "geom/capsule.h"
#include "io/gltf.h"
#include "support/building.h"
#include "support/surfaces.h"

typedef struct doll {
    const scene *file;
    mesh skin;
    const json *parts;
    capsule *capsules; /* in the world */
    float size;
} doll;

static vec3 point_of(const json *part, const char *key)
{
    const json *list = json_get(part, key);
    return v3((float)json_at(list, 0)->number, (float)json_at(list, 1)->number, (float)json_at(list, 2)->number);
}

static uint32_t node_of(const doll *of, const json *part)
{
    return scene_find_node(of->file, json_get(part, "bone")->text);
}

static doll doll_of(context *ctx, const char *path)
{
    built made = build_with(ctx, (sinew_options){.path = path, .texture = 64});
    doll out = {gltf_read(ctx, made.glb, path, GLTF_EVERYTHING)};
    const scene *file = out.file;
    const scene_primitive *skin = file->meshes[file->nodes[scene_find_node(file, "skin")].mesh].primitives;
    out.skin = (mesh){(vec3 *)skin->positions, (uint32_t *)skin->indices, skin->vertex_count, skin->index_count / 3};
    out.size = v3_most(bounds_size(bounds_of(skin->positions, skin->vertex_count)));
    out.parts = json_get(json_parse(ctx, made.manifest, NULL), "ragdoll");
    assert_int_equal(json_get(file->nodes[scene_find_node(file, "Root")].extras, "ragdoll")->count, out.parts->count);
    transform *locals = NEW(ctx, transform, file->node_count);
    affine *worlds = NEW(ctx, affine, file->node_count);
    scene_sample(file, NULL, 0, locals);
    scene_place(file, locals, worlds);
    out.capsules = NEW(ctx, capsule, out.parts->count);
    for (uint32_t p = 0; p < out.parts->count; p++) {
        const json *part = &out.parts->items[p];
        const affine *world = &worlds[node_of(&out, part)];
        out.capsules[p] = (capsule){affine_point(world, point_of(part, "from")),
                                    affine_point(world, point_of(part, "to")), (float)json_get(part, "radius")->number};
    }
    return out;
}

static float distance_to(const capsule *of, vec3 point)
{
    return v3_distance(point, v3_mix(of->from, of->to, segment_share(of->from, of->to, point))) - of->radius;
}

static void require_capsules_near_the_skin(const doll *of)
{
    double area = 0, off = 0;
    for (uint32_t t = 0; t < of->skin.triangle_count; t++) {
        float nearest = FAR, weight = v3_length(mesh_normal(&of->skin, t));
        for (uint32_t p = 0; p < of->parts->count; p++)
            nearest = lesser(nearest, distance_to(&of->capsules[p], of->skin.positions[*mesh_triangle(&of->skin, t)]));
        area += weight;
        off += weight * fabsf(nearest);
    }
    assert_between(off / area / of->size, 0, 0.02);
}

static void require_limits_hold_the_clips(const doll *of, const json *part)
{
    uint32_t node = node_of(of, part);
    vec3 least = point_of(part, "least_degrees"), most = point_of(part, "most_degrees");
    for (const scene_animation *clip = of->file->animations; clip < of->file->animations + of->file->animation_count;
         clip++) {
        for (const asset_channel *keys = clip->channels; keys < clip->channels + clip->channel_count; keys++) {
            for (uint32_t k = 0; keys->node == node && keys->path == PATH_ROTATION && k < keys->key_count; k++) {
                transform local = of->file->nodes[node].local;
                quat bound = local.rotation;
                sample_transform(keys, keys->times[k], &local);
                quat turn = quat_mul(quat_inverse(bound), local.rotation), twist = quat_twist(turn, AXIS_Y);
                vec3 swing = quat_to_vector(quat_mul(turn, quat_inverse(twist)));
                assert_between(swing.x / DEGREE, least.x - 0.2, most.x + 0.2);
                assert_between(quat_to_vector(twist).y / DEGREE, least.y - 0.2, most.y + 0.2);
                assert_between(swing.z / DEGREE, least.z - 0.2, most.z + 0.2);
            }
        }
    }
}

static void the_ragdoll_fits_the_skin_weighs_what_it_holds_and_allows_every_clip(context *ctx)
{
    const char *const paths[] = {"examples/monster.jsonc", "examples/wolf.jsonc", "examples/spider.jsonc",
                                 "examples/serpent.jsonc"};
    for (uint32_t i = 0; i < COUNT_OF(paths); i++) {
        doll each = doll_of(ctx, paths[i]);
        require_capsules_near_the_skin(&each);
        double mass = 0;
        for (uint32_t p = 0; p < each.parts->count; p++) {
            const json *part = &each.parts->items[p];
            assert_true(json_get(part, "mass")->number > 0 && each.capsules[p].radius > 0);
            mass += json_get(part, "mass")->number;
            assert_true((json_get(part, "parent") != NULL) == (p > 0));
            if (p > 0)
                require_limits_hold_the_clips(&each, part);
        }
        assert_near(mass / (1000 * surface_volume(&each.skin)), 1, 0.03);
    }
}

static const json *part_named(const json *parts, const char *name)
{
    for (uint32_t p = 0; p < parts->count; p++)
        if (text_equal(json_get(&parts->items[p], "bone")->text, name))
            return &parts->items[p];
    fail_msg("no part for %s", name);
}

static void a_person_weighs_as_one_and_a_knee_is_a_hinge(context *ctx)
{
    const json *parts = doll_of(ctx, "examples/human.jsonc").parts, *knee = part_named(parts, "LeftLowerLeg");
    assert_between(json_get(part_named(parts, "LeftUpperLeg"), "mass")->number, 4, 12);
    assert_between(json_get(part_named(parts, "LeftHand"), "mass")->number, 0.2, 0.8);
    assert_between(json_get(part_named(parts, "Head"), "mass")->number, 2.5, 7);
    assert_between(point_of(knee, "least_degrees").x, -25, 0);
    assert_between(point_of(knee, "most_degrees").x, 110, 160);
    assert_between(point_of(knee, "most_degrees").z, 0, 15);
}

static void a_capsule_is_found_from_points_on_it(context *ctx)
{
    enum { COUNT = 200 };
    vec3 *points = NEW(ctx, vec3, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        float along = 6 * ((float)i + 0.5f) / COUNT - 3, round = sqrtf(1 - square(greater(fabsf(along) - 2, 0)));
        points[i] = v3(along, 5 + round * sine(2.4f * (float)i), round * cosine(2.4f * (float)i));
    }
    capsule fit = capsule_fit(points, COUNT);
    assert_near(fit.radius, 1, 0.05);
    assert_between(v3_distance(fit.from, v3(-2, 5, 0)), 0, 0.15);
    assert_between(v3_distance(fit.to, v3(2, 5, 0)), 0, 0.15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_ragdoll_fits_the_skin_weighs_what_it_holds_and_allows_every_clip),
        TEST(a_person_weighs_as_one_and_a_knee_is_a_hinge),
        TEST(a_capsule_is_found_from_points_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
