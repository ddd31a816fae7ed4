#include "support/loaded.h"

#include <math.h>
#include <stdlib.h>

static void *count_allocation(void *user, size_t size)
{
    tally *counted = user;
    uint32_t turn = ++counted->asked;
    if (turn >= counted->first_refused && turn <= counted->last_refused)
        return NULL;
    counted->held++;
    return malloc(size);
}

static void count_release(void *user, void *memory)
{
    ((tally *)user)->held--;
    free(memory);
}

tally *tally_make(context *ctx)
{
    tally *made = NEW(ctx, tally, 1);
    made->host =
        (sinew_host){.size = sizeof made->host, .user = made, .allocate = count_allocation, .release = count_release};
    return made;
}

typedef struct example {
    const char *name;
    bytes glb;
} example;

static context shelf;
static LIST(example) examples;

static void clear_shelf(void)
{
    context_close(&shelf);
}

bytes example_glb(const char *name)
{
    for (uint32_t i = 0; i < examples.count; i++)
        if (text_equal(examples.items[i].name, name))
            return examples.items[i].glb;
    if (!examples.count) {
        context_open(&shelf, NULL, 1);
        assert_int_equal(atexit(clear_shelf), 0);
    }
    built made =
        build_with(&shelf, (sinew_options){.path = text_format(&shelf, "examples/%s.jsonc", name), .texture = 256});
    assert_non_null(made.glb.data);
    *PUSH(&shelf, examples) = (example){name, made.glb};
    return made.glb;
}

sinew_creature *load_glb(context *ctx, bytes glb, const tally *counted, built *findings)
{
    sinew_options options = {
        .size = sizeof options, .data = glb.data, .data_size = glb.size, .host = counted ? &counted->host : NULL};
    sinew_result *result = NULL;
    sinew_creature *made = sinew_creature_load(&options, findings ? &result : NULL);
    if (findings)
        *findings = built_from(ctx, result);
    return made;
}

sinew_creature *load_example(context *ctx, const char *name)
{
    built findings;
    sinew_creature *made = load_glb(ctx, example_glb(name), NULL, &findings);
    if (findings.finding_count)
        fail_msg("%s: %s", name, findings.findings[0].message);
    return made;
}

static float ramp(void *user, const float *point)
{
    (void)user;
    return 0.3f * point[2];
}

bool pose_every_way(context *ctx, const sinew_creature *creature, sinew_pose *pose)
{
    static const char *const modes[] = {"planted", "swim", "grasp", "flight"};
    const float point[3] = {0.3f, 1, 1}, away[3] = {-0.3f, 0.2f, -1};
    uint32_t bones = sinew_creature_count(creature, SINEW_BONES);
    float *matrices = NEW(ctx, float, 16 * (size_t)bones), from[3], to[3];
    bool finite = true;
    sinew_pose_set_ground(pose, ramp, NULL);
    for (uint32_t frame = 0; frame < 12; frame++) {
        sinew_pose_place(pose, sinew_pose_state(pose)->position, 5 * (float)frame);
        sinew_pose_set_mode(pose, SINEW_NONE, modes[frame / 3], 0.2f);
        const sinew_clip *asked = sinew_creature_clip(creature, frame);
        sinew_pose_act(pose, &(sinew_action){sizeof(sinew_action), asked ? asked->name : "hit", away, frame % 2, 1});
        sinew_pose_walk(pose, &(sinew_walk){sizeof(sinew_walk), 0.1f, {0.1f, 0.1f, 0.3f * (float)frame}, 30});
        if (frame % 4 == 3)
            sinew_pose_sample(pose, frame / 4, 0.3f);
        sinew_pose_blend(pose, frame % 5, 0.4f, 0.5f, NULL);
        sinew_pose_reach(pose, frame, point, 0.02f, 1);
        sinew_pose_grasp(pose, frame, 0.02f, 1);
        sinew_pose_look(pose, point, 1);
        sinew_pose_set_jaw(pose, 0.5f);
        sinew_pose_add_face(pose, &(sinew_face){sizeof(sinew_face), .shut = 0.5f, .snarl = 1});
        sinew_pose_step_springs(pose, 0.1f);
        if (frame == 5 || frame == 10)
            sinew_pose_start_ragdoll(pose, NULL);
        sinew_pose_push_ragdoll(pose, frame, point, away);
        sinew_pose_step_ragdoll(pose, 0.03f, (float)(frame % 2));
        if (frame == 7 || frame == 11)
            sinew_pose_stop_ragdoll(pose, frame == 7 ? 0.05f : 0);
        sinew_pose_hit(pose, point, away, from);
        sinew_pose_capsule(pose, frame, from, to);
        sinew_pose_bone_matrices(pose, matrices, bones);
        sinew_pose_set_bone(pose, frame, matrices);
        sinew_pose_transforms(pose, (sinew_transform *)(void *)matrices, bones);
        sinew_pose_vertices(pose, 0, from, to, NULL, 1);
        sinew_pose_skin_matrices(pose, matrices, bones);
        for (size_t i = 0; i < 16 * (size_t)bones; i++)
            finite &= isfinite(matrices[i]) != 0;
    }
    return finite;
}
