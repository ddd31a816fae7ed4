/* Builds a random creature and walks it up a slope.
 *     sample_slope STEM [SEED [PLAN]] && sinew film STEM.json -o slope.mp4 */
#include "recording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct hill {
    float uphill[3]; /* the way that the creature walks: ahead, or sideways for a crab */
    float foot;      /* how far off it begins */
    float size;      /* of its bumps */
} hill;

static float hill_height(void *user, const float *point)
{
    const hill *of = user;
    float x = point[0] / of->size, z = point[2] / of->size;
    float past = x * of->uphill[0] + z * of->uphill[2] - of->foot / of->size;
    float slope = 0.19f * (past + sqrtf(past * past + 0.02f)); /* rounds into 21 degrees */
    return of->size * (slope + 0.022f * sinf(4.3f * z + 2 * x) * cosf(3.1f * x));
}

/* Rises from 0 to 1 between two times. */
static float ramp(float time, float from, float to)
{
    return fminf(fmaxf((time - from) / (to - from), 0), 1);
}

static int has_legs(const sinew_creature *creature)
{
    for (uint32_t l = 0; l < sinew_creature_count(creature, SINEW_LIMBS); l++)
        if (sinew_creature_limb(creature, l)->role == SINEW_LEG)
            return 1;
    return 0;
}

static int climb(const sinew_result *build, const sinew_creature *creature, const char *stem)
{
    const sinew_clip *walk = sinew_creature_clip(creature, sinew_creature_find(creature, SINEW_CLIPS, "walk"));
    const sinew_clip *run = sinew_creature_clip(creature, sinew_creature_find(creature, SINEW_CLIPS, "run"));
    if (!walk || walk->speed == 0) {
        fputs("error: this creature does not walk; try another seed\n", stderr);
        return 0;
    }
    float size = creature_size(creature), fastest = run ? 0.8f * run->speed : 1.5f * walk->speed;
    hill ground = {{walk->velocity[0] / walk->speed, 0, walk->velocity[2] / walk->speed}, 1.2f * walk->speed, size};
    sinew_pose *pose = sinew_pose_make(creature);
    recording *film = pose ? recording_open(stem, 0, build, creature) : NULL;
    sinew_pose_set_ground(pose, hill_height, &ground);

    for (int frame = 0; film && frame < 12 * RECORDING_RATE; frame++) {
        float time = (float)frame / RECORDING_RATE;
        float speed = walk->speed * ramp(time, 0.5f, 1) + (fastest - walk->speed) * ramp(time, 5, 6);
        speed *= 1 - (has_legs(creature) ? ramp(time, 7.3f, 8.1f)
                                         : ramp(time, 10.2f, 10.8f)); /* only legs turn on the spot */
        sinew_walk step = {.size = sizeof step, .seconds = 1.0f / RECORDING_RATE};
        step.velocity[0] = speed * ground.uphill[0];
        step.velocity[2] = speed * ground.uphill[2];
        step.turn_degrees = 60 * (ramp(time, 8.6f, 8.9f) - ramp(time, 10.3f, 10.6f));
        sinew_pose_walk(pose, &step);

        /* At the top it looks back at where it came from, and gapes. */
        sinew_pose_look(pose, (const float[]){3 * size, size, 0}, ramp(time, 9.8f, 10.8f));
        if (time > 10.8f)
            sinew_pose_set_jaw(pose, fmaxf(sinew_pose_state(pose)->jaw, ramp(time, 10.8f, 11.2f)));
        recording_add(film, pose);
    }
    sinew_pose_free(pose);
    return film && recording_close(film, hill_height, &ground, NULL) &&
           recording_write_shot(stem, 1, "It climbs, hurries, stops and turns round");
}

int main(int count, char **words)
{
    if (count < 2 || count > 4) {
        fputs("usage: sample_slope STEM [SEED [PLAN]]\n", stderr);
        return 2;
    }
    sinew_result *file =
        sinew_random(count > 2 ? (uint32_t)strtoul(words[2], NULL, 10) : 1, count > 3 ? words[3] : NULL, NULL);
    sinew_options options = {.size = sizeof options};
    options.data = sinew_result_output(file, SINEW_OUTPUT_TEXT, &options.data_size);
    sinew_result *build = print_errors(file) ? sinew_build(&options) : NULL;
    sinew_creature *creature = build && print_errors(build) ? sinew_creature_from(build, NULL) : NULL;
    int done = creature && climb(build, creature, words[1]);
    sinew_creature_free(creature);
    sinew_result_free(build);
    sinew_result_free(file);
    return !done;
}
