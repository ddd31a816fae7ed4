/* A game written against the header beside it, which calls every function of that release. Never edit either to suit
 * a later one. Run it in this folder. */
#include "sinew.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(claim) ((claim) ? (void)0 : give_up(#claim, __LINE__))

enum { MOST_BONES = 255 };

static const char *subject = "";

static _Noreturn void give_up(const char *claim, int line)
{
    fprintf(stderr, "caller.c:%d: %s: not true: %s\n", line, subject, claim);
    exit(1);
}

static const char *text_of(const sinew_result *result, sinew_output which)
{
    size_t size = 0;
    const char *text = sinew_result_output(result, which, &size);
    for (uint32_t i = 0; sinew_result_status(result) != SINEW_OK && i < sinew_result_finding_count(result); i++)
        fprintf(stderr, "%s\n", sinew_result_finding(result, i)->message);
    REQUIRE(sinew_result_status(result) == SINEW_OK && text && size && !text[size]);
    return text;
}

static void require_text(sinew_result *result, const char *part)
{
    REQUIRE(strstr(text_of(result, SINEW_OUTPUT_TEXT), part));
    sinew_result_free(result);
}

static void describe_and_invent(void)
{
    subject = "texts";
    require_text(sinew_describe_schema(), "\"extends\"");
    require_text(sinew_describe_keys(), "`height`");
    require_text(sinew_starter("bird", NULL), "\"bird\"");
    require_text(sinew_describe_clips(&(sinew_options){.size = sizeof(sinew_options), .path = "built/imp.glb"}),
                 "hail");
    require_text(sinew_check(&(sinew_options){.size = sizeof(sinew_options), .path = "built/hound.glb"}), "walk");

    sinew_result *drawn = sinew_random(3, "quadruped", NULL);
    const char *text = text_of(drawn, SINEW_OUTPUT_TEXT);
    sinew_options options = {.size = sizeof options, .data = text, .data_size = strlen(text), .draft = 1};
    sinew_result *build = sinew_build(&options);
    REQUIRE(strstr(text_of(build, SINEW_OUTPUT_OUTLINE), "\"values\""));
    sinew_result_free(build);
    sinew_result_free(drawn);
}

typedef struct game {
    atomic_int blocks, files, batches, asked;
    float share;
    int gives_up;
} game;

static void *allocate(void *user, size_t bytes)
{
    ((game *)user)->blocks++;
    return malloc(bytes);
}

static void release(void *user, void *memory)
{
    ((game *)user)->blocks--;
    free(memory);
}

static const void *read_from_archive(void *user, const char *path, size_t *size)
{
    static const char family[] = "{\"sinew\": 1, \"extends\": \"blob\", \"height\": 0.5}";
    if (strcmp(path, "kinds/family.jsonc") != 0)
        return NULL;
    ((game *)user)->files++;
    *size = strlen(family);
    return family;
}

static void release_file(void *user, const void *data)
{
    (void)data;
    ((game *)user)->files--;
}

static void run_jobs(void *user, uint32_t count, void (*job)(void *data, uint32_t index), void *data)
{
    ((game *)user)->batches++;
    while (count--)
        job(data, count);
}

static void progress(void *user, const char *stage, float share)
{
    REQUIRE(stage && share >= ((game *)user)->share);
    ((game *)user)->share = share;
}

static int cancelled(void *user)
{
    ((game *)user)->asked++;
    return ((game *)user)->gives_up;
}

static void build_through_hooks(void)
{
    subject = "hooks";
    const char *text = "{\"sinew\": 1, \"extends\": \"kinds/family.jsonc\"}", *sets[] = {"seed=4"};
    game own = {0};
    sinew_host host = {sizeof host,  &own,     allocate, release,  read_from_archive,
                       release_file, run_jobs, progress, cancelled};
    sinew_options options = {.size = sizeof options,
                             .data = text,
                             .data_size = strlen(text),
                             .sets = sets,
                             .set_count = 1,
                             .threads = 2,
                             .triangles = 2000,
                             .texture = 128,
                             .vectors = SINEW_VECTORS_PORTABLE,
                             .host = &host};
    sinew_result *build = sinew_build(&options);
    REQUIRE(strstr(text_of(build, SINEW_OUTPUT_MANIFEST), "\"texture\": 128"));
    REQUIRE(strstr(text_of(build, SINEW_OUTPUT_REPORT), "kinds/family.jsonc"));
    sinew_result_free(build);
    REQUIRE(!own.blocks && !own.files && own.batches && own.asked && own.share == 1);

    own.gives_up = 1;
    build = sinew_build(&options);
    REQUIRE(sinew_result_status(build) == SINEW_CANCELLED);
    sinew_result_free(build);
}

static void find_a_mistake(void)
{
    subject = "findings";
    const char *text = "{\"sinew\": 1,\n \"hieght\": 2}";
    sinew_options options = {.size = sizeof options, .path = "typo.jsonc", .data = text, .data_size = strlen(text)};
    sinew_result *build = sinew_build(&options);
    const sinew_finding *last = sinew_result_finding(build, sinew_result_finding_count(build) - 1);
    REQUIRE(sinew_result_status(build) == SINEW_BAD_INPUT && last->severity == SINEW_SEVERITY_ERROR);
    REQUIRE(strcmp(last->file, "typo.jsonc") == 0 && last->line == 2 && last->column == 2);
    REQUIRE(strstr(last->message, "height") && last->code);
    sinew_result_free(build);
}

static void read_arrays(const sinew_creature *creature)
{
    const sinew_mesh *skin = sinew_creature_mesh(creature, sinew_creature_find(creature, SINEW_MESHES, "skin"));
    REQUIRE(skin && skin->triangle_count > 500 && skin->indices[3 * skin->triangle_count - 1] < skin->vertex_count);
    REQUIRE(skin->positions && skin->normals && skin->tangents && skin->uvs && !skin->colours);
    REQUIRE(fabsf(skin->weights[0] + skin->weights[1] + skin->weights[2] + skin->weights[3] - 1) < 1e-3f);
    REQUIRE(skin->bones[0] < sinew_creature_count(creature, SINEW_BONES));
    const sinew_material *material = sinew_creature_material(creature, skin->material);
    REQUIRE(material && material->name && material->colour[3] == 1 && material->emissive_texture == SINEW_NONE);
    const sinew_texture *colour = sinew_creature_texture(creature, material->colour_texture);
    REQUIRE(colour && colour->srgb && colour->pixels[4 * colour->width * colour->height - 1] == 255);
    REQUIRE(!sinew_creature_texture(creature, material->normal_texture)->srgb);
    const sinew_bone *root = sinew_creature_bone(creature, 0);
    REQUIRE(strcmp(root->name, "Root") == 0 && root->parent == SINEW_NONE && root->bind.scale[0] == 1);
}

static float level(void *user, const float *point)
{
    (void)point;
    return *(const float *)user;
}

/* Three seconds at the walk's own speed, on raised ground. */
static void walk(const sinew_creature *creature, uint32_t legs)
{
    float ground = 2;
    const sinew_clip *clip = sinew_creature_clip(creature, sinew_creature_find(creature, SINEW_CLIPS, "walk"));
    REQUIRE(clip && clip->loop && clip->speed > 0 && clip->frames && clip->travel && clip->jaw);
    sinew_pose *pose = sinew_pose_make(creature);
    const sinew_state *state = sinew_pose_state(pose);
    sinew_pose_place(pose, (const float[]){5, ground, 0}, 90);
    sinew_pose_set_ground(pose, level, &ground);
    uint32_t down[MOST_BONES] = {0}, steppers = 0;
    for (int frame = 0; frame < 180; frame++) {
        sinew_pose_walk(pose, &(sinew_walk){sizeof(sinew_walk), 1 / 60.0f, {0, 0, clip->speed}, 0, NULL});
        for (uint32_t limb = 0; limb < sinew_creature_count(creature, SINEW_LIMBS); limb++)
            down[limb] += state->planted[limb];
    }
    for (uint32_t limb = 0; limb < sinew_creature_count(creature, SINEW_LIMBS); limb++)
        steppers += sinew_creature_limb(creature, limb)->role == SINEW_LEG && down[limb] > 60 && down[limb] < 170;
    REQUIRE(steppers == legs);
    REQUIRE(fabsf(state->position[0] - 5 - 3 * clip->speed) < 0.01f && fabsf(state->position[1] - ground) < 0.01f);
    REQUIRE(fabsf(state->heading_degrees - 90) < 0.01f && sinew_creature_clip(creature, state->clip) == clip);
    sinew_pose_free(pose);
}

/* Gives 1 if that bone has turned since `before`, which is then renewed. */
static int has_turned(sinew_pose *pose, uint32_t bone, sinew_transform *before)
{
    float was[4], change = 0;
    memcpy(was, before[bone].rotation, sizeof was);
    REQUIRE(sinew_pose_transforms(pose, before, MOST_BONES) > bone);
    for (int i = 0; i < 4; i++)
        change += fabsf(was[i] - before[bone].rotation[i]);
    return change > 0.01f;
}

static void gesture(const sinew_creature *imp)
{
    static sinew_transform bones[MOST_BONES];
    static float matrices[MOST_BONES][16];
    uint32_t hail = sinew_creature_find(imp, SINEW_CLIPS, "hail"), count = sinew_creature_count(imp, SINEW_BONES);
    uint32_t arm = sinew_creature_find(imp, SINEW_LIMBS, "LeftHand"),
             head = sinew_creature_find(imp, SINEW_BONES, "Head");
    const sinew_event *event = sinew_creature_event(imp, hail, 0);
    REQUIRE(event && strcmp(event->name, "hail") == 0 &&
            event->bone == sinew_creature_find(imp, SINEW_BONES, "RightHand"));
    REQUIRE(sinew_creature_limb(imp, arm)->role == SINEW_ARM && sinew_creature_limb(imp, arm)->side == 1);

    sinew_pose *pose = sinew_pose_make(imp);
    sinew_pose_sample(pose, sinew_creature_find(imp, SINEW_CLIPS, "idle"), 0.2f);
    sinew_pose_transforms(pose, bones, MOST_BONES);
    sinew_pose_blend(pose, hail, event->time, 1, NULL);
    REQUIRE(has_turned(pose, sinew_creature_find(imp, SINEW_BONES, "RightUpperArm"), bones));
    float short_by = sinew_pose_reach(pose, arm, (const float[]){0.2f, 1, 0.3f}, 0.02f, 1);
    REQUIRE(short_by >= 0 && short_by < 0.02f);
    REQUIRE(has_turned(pose, sinew_creature_find(imp, SINEW_BONES, "LeftLowerArm"), bones));
    sinew_pose_grasp(pose, arm, 0.015f, 1);
    REQUIRE(has_turned(pose, sinew_creature_find(imp, SINEW_BONES, "LeftIndexProximal"), bones));
    sinew_pose_look(pose, (const float[]){3, 1, 1}, 1);
    REQUIRE(has_turned(pose, head, bones));
    sinew_pose_set_jaw(pose, 1);
    REQUIRE(has_turned(pose, sinew_creature_find(imp, SINEW_BONES, "Jaw"), bones) && sinew_pose_state(pose)->jaw == 1);

    float from[3], to[3], point[3];
    REQUIRE(sinew_pose_capsule(pose, head, from, to) == sinew_creature_bone(imp, head)->radius);
    REQUIRE(sinew_creature_bone(imp, head)->mass > 0 && sinew_creature_bone(imp, head)->ragdoll_parent < head);
    REQUIRE(sinew_pose_hit(pose, (const float[]){from[0], 9, from[2]}, from, point) == head && point[1] > from[1]);
    REQUIRE(sinew_pose_bone_matrices(pose, matrices[0], MOST_BONES) == count);
    float raised = matrices[head][13] += 1;
    sinew_pose_set_bone(pose, head, matrices[head]);
    sinew_pose_bone_matrices(pose, matrices[0], MOST_BONES);
    REQUIRE(fabsf(matrices[head][13] - raised) < 1e-3f);
    sinew_pose_sample(pose, SINEW_NONE, 0);
    REQUIRE(sinew_pose_skin_matrices(pose, matrices[0], MOST_BONES) == count && fabsf(matrices[head][0] - 1) < 1e-3f);
    sinew_pose_free(pose);
}

static void fly(const sinew_creature *fowl)
{
    sinew_pose *pose = sinew_pose_make(fowl);
    REQUIRE(sinew_pose_set_mode(pose, SINEW_NONE, "flight", 0.2f) && !sinew_pose_set_mode(pose, SINEW_NONE, "dig", 1));
    for (int frame = 0; frame < 120; frame++)
        sinew_pose_walk(pose, &(sinew_walk){sizeof(sinew_walk), 1 / 60.0f, {0, 1, 3}, 0, NULL});
    REQUIRE(sinew_pose_state(pose)->position[1] > 1.5f);
    REQUIRE(sinew_pose_state(pose)->clip == sinew_creature_find(fowl, SINEW_CLIPS, "fly"));
    sinew_pose_free(pose);
}

/* Each creature as that release built it, and as this one does. */
static void play(const char *name, uint32_t legs, void (*perform)(const sinew_creature *creature))
{
    for (int rebuilt = 0; rebuilt < 2; rebuilt++) {
        static char path[64];
        snprintf(path, sizeof path, rebuilt ? "files/%s.jsonc" : "built/%s.glb", subject = name);
        subject = path;
        sinew_options options = {.size = sizeof options, .path = path};
        sinew_result *build = rebuilt ? sinew_build(&options) : NULL, *findings = NULL;
        REQUIRE(!rebuilt || text_of(build, SINEW_OUTPUT_GLB));
        sinew_creature *creature =
            rebuilt ? sinew_creature_from(build, &findings) : sinew_creature_load(&options, &findings);
        REQUIRE(creature && !sinew_result_finding_count(findings));
        sinew_result_free(findings);
        sinew_result_free(build);
        read_arrays(creature);
        walk(creature, legs);
        if (perform)
            perform(creature);
        sinew_creature_free(creature);
    }
}

int main(void)
{
    describe_and_invent();
    build_through_hooks();
    find_a_mistake();
    play("imp", 2, gesture);
    play("hound", 4, NULL);
    play("fowl", 2, fly);
    play("worm", 0, NULL);
    return 0;
}
