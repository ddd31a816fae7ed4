/* No clip changes the skin, the pieces, the maps or another clip; nor does the creature's size change its weights. */
#include "anim/sample.h"
#include "io/asset_io.h"
#include "support/specimen.h"

/* Stout, so that much of its skin needs easing, with spikes across its joints. */
#define STOUT                                                                       \
    "'extends': 'quadruped', 'anatomy': {'fat': 1}, 'budget': {'triangles': 3000}," \
    "'limbs': {'hind': {'girth': 1.7}, 'front': {'girth': 1.7}},"                   \
    "'pieces': {'a': {'on': ['Hips', 'Spine', 'Chest'], 'along': [0, 1], 'toward': [1, 0, -1], 'count': 6}}, "
#define FEW_CLIPS "'run': null, 'trot': null, 'attack': null, 'hit': null"

static const asset *stout(context *ctx, const char *more)
{
    return asset_read(ctx, specimen_build(ctx, STOUT "%s", more).built.glb, NULL);
}

static void require_same_weights(const asset *a, const asset *b)
{
    assert_int_equal(a->meshes.count, b->meshes.count);
    for (uint32_t m = 0; m < a->meshes.count; m++) {
        const asset_mesh *first = &a->meshes.items[m], *second = &b->meshes.items[m];
        assert_int_equal(first->vertex_count, second->vertex_count);
        assert_memory_equal(first->weights, second->weights, first->vertex_count * sizeof *first->weights);
    }
}

static void require_same_look(const asset *a, const asset *b)
{
    require_same_weights(a, b);
    for (uint32_t m = 0; m < a->meshes.count; m++) {
        const asset_mesh *first = &a->meshes.items[m];
        uint32_t moved = 0;
        for (uint32_t v = 0; v < first->vertex_count; v++)
            moved += v3_distance(first->positions[v], b->meshes.items[m].positions[v]) > 0;
        /* A piece's hidden root gives way to a clip that would bare it. */
        assert_in_range(moved, 0, strcmp(first->name, "pieces") ? 0 : first->vertex_count / 20);
    }
    assert_true(a->images.count > 0);
    for (uint32_t i = 0; i < a->images.count; i++)
        assert_true(same_bytes(a->images.items[i].data, b->images.items[i].data));
}

/* A channel that holds the bind pose in this clip may be there for another clip's sake, so poses are compared. */
static void require_same_clip(context *ctx, const asset *a, const asset *b, const char *name)
{
    const asset_clip *first = &a->clips.items[asset_find_clip(a, name)],
                     *second = &b->clips.items[asset_find_clip(b, name)];
    sampled_pose one = sampled_pose_make(ctx, &a->rig), other = sampled_pose_make(ctx, &b->rig);
    assert_near(first->seconds, second->seconds, 0);
    for (uint32_t frame = 0; frame <= clip_steps(first->seconds); frame++) {
        sample_asset(a, first, (float)frame / FRAMES_A_SECOND, &one);
        sample_asset(b, second, (float)frame / FRAMES_A_SECOND, &other);
        for (uint32_t i = 0; i < 16 * a->rig.bone_count; i++)
            assert_near(one.worlds[i], other.worlds[i], 1e-6);
    }
}

static void adding_changing_or_dropping_a_clip_changes_nothing_else(context *ctx)
{
    write_beside(ctx, "curl.jsonc",
                 "'frames': 20, 'contact': 'none', 'keys': {'spine.turn': [[0, 0, 0, 0], [20, 20, 50, 0]],"
                 "'head.turn': [[0, 0, 0, 0], [20, 40, 80, 0]], 'leg.tuck': [[0, 0], [20, 0.9]]}");
    const asset *plain = stout(ctx, "'motion': {'clips': {" FEW_CLIPS "}}");
    const char *const changes[] = {"'curl': 'curl.jsonc'", "'walk': {'stride': 1.3}", "'walk': null"};
    for (uint32_t i = 0; i < COUNT_OF(changes); i++) {
        const asset *changed = stout(ctx, text_format(ctx, "'motion': {'clips': {" FEW_CLIPS ", %s}}", changes[i]));
        assert_int_equal(changed->clips.count, plain->clips.count + 1 - i);
        require_same_look(plain, changed);
        require_same_clip(ctx, plain, changed, "idle");
        require_same_clip(ctx, plain, changed, "death");
    }
}

static void weights_are_the_same_at_any_size(context *ctx)
{
    require_same_weights(stout(ctx, "'length': 0.3, 'motion': {'clips': {" FEW_CLIPS "}}"),
                         stout(ctx, "'length': 7, 'motion': {'clips': {" FEW_CLIPS "}}"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(adding_changing_or_dropping_a_clip_changes_nothing_else),
        TEST(weights_are_the_same_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
