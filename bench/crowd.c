/* Times a crowd: each creature samples a clip and makes its skin matrices. crowd.py runs it.
 *     bench_crowd FILE.glb CLIP CREATURES FRAMES */
#include "sinew.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct crowd {
    sinew_pose **poses;
    float *matrices;
    uint32_t count, bones, clip;
    const sinew_clip *facts;
} crowd;

static double now(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static float hills(void *user, const float *point)
{
    (void)user;
    return 0.2f * point[2] + 0.01f * point[0] * point[0];
}

static double sample_frame(const crowd *all, uint32_t frame)
{
    double started = now();
    for (size_t i = 0; i < all->count; i++) {
        double time = (double)all->facts->seconds * (double)i / all->count + (frame + 1) / 60.0;
        sinew_pose_sample(all->poses[i], all->clip, (float)time);
        sinew_pose_skin_matrices(all->poses[i], all->matrices + 16 * i * all->bones, all->bones);
    }
    return now() - started;
}

static double walk_frame(const crowd *all)
{
    double started = now();
    for (size_t i = 0; i < all->count; i++) {
        float speed = all->facts->speed * (0.5f + (float)i / (float)all->count);
        sinew_pose_set_ground(all->poses[i], hills, NULL);
        sinew_pose_walk(all->poses[i], &(sinew_walk){sizeof(sinew_walk), 1 / 60.0f, {0, 0, speed}, 10});
        sinew_pose_skin_matrices(all->poses[i], all->matrices + 16 * i * all->bones, all->bones);
    }
    return now() - started;
}

static void measure(const crowd *all, uint32_t frames)
{
    for (uint32_t f = 0; f < frames; f++)
        printf("%s%.9f", f ? ", " : "{\"seconds\": [", sample_frame(all, f));
    for (size_t i = 0; i < (size_t)16 * all->bones * all->count; i++)
        printf("%s%.6f", i ? "," : "],\n\"matrices\": [", all->matrices[i]);
    for (uint32_t f = 0; f < frames; f++)
        printf("%s%.9f", f ? ", " : "],\n\"walking\": [", walk_frame(all));
    puts("]}");
}

int main(int count, char **words)
{
    if (count != 5)
        return 2;
    sinew_creature *creature = sinew_creature_load(&(sinew_options){sizeof(sinew_options), words[1]}, NULL);
    crowd all = {.count = (uint32_t)strtoul(words[3], NULL, 10), .bones = sinew_creature_count(creature, SINEW_BONES)};
    all.clip = sinew_creature_find(creature, SINEW_CLIPS, words[2]);
    all.facts = sinew_creature_clip(creature, all.clip);
    all.poses = calloc(all.count + 1, sizeof(sinew_pose *));
    all.matrices = calloc((size_t)all.count * all.bones + 1, 16 * sizeof(float));
    int ready = all.facts && all.poses && all.matrices;
    for (uint32_t i = 0; ready && i < all.count; i++) {
        all.poses[i] = sinew_pose_make(creature);
        ready = all.poses[i] != NULL;
    }
    if (ready)
        measure(&all, (uint32_t)strtoul(words[4], NULL, 10));
    else
        fprintf(stderr, "error: cannot play %s of %s\n", words[2], words[1]);
    for (uint32_t i = 0; all.poses && i < all.count; i++)
        sinew_pose_free(all.poses[i]);
    free(all.poses);
    free(all.matrices);
    sinew_creature_free(creature);
    return !ready;
}
