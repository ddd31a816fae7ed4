/* Takes a creature that swims and walks from water to land.
 *     sample_shore STEM examples/tiktaalik.jsonc && sinew film STEM.json -o shore.mp4 */
#include "recording.h"

#include <math.h>
#include <stdio.h>

static const float WATER = 0;

/* A bed that shelves up along +Z to a beach. `user` is the creature's size. */
static float shore_height(void *user, const float *point)
{
    float size = *(const float *)user, x = point[0] / size, z = point[2] / size;
    float ripples = 0.006f * sinf(7 * z + 2 * sinf(3 * x));
    return size * (0.24f * tanhf(1.25f * (z - 1.5f)) - 0.1f + 0.02f * sinf(1.7f * x) + ripples);
}

static float approach(float value, float goal, float most)
{
    return value + fminf(fmaxf(goal - value, -most), most);
}

static int come_ashore(const sinew_result *build, const sinew_creature *creature, const char *stem)
{
    const sinew_clip *swim = sinew_creature_clip(creature, sinew_creature_find(creature, SINEW_CLIPS, "swim"));
    const sinew_clip *walk = sinew_creature_clip(creature, sinew_creature_find(creature, SINEW_CLIPS, "walk"));
    if (!swim || !walk) {
        fputs("error: this creature does not both swim and walk; try examples/tiktaalik.jsonc\n", stderr);
        return 0;
    }
    float size = creature_size(creature), speed = swim->speed, seconds = 1.0f / RECORDING_RATE;
    sinew_pose *pose = sinew_pose_make(creature);
    recording *film = pose ? recording_open(stem, 0, build, creature) : NULL;
    sinew_pose_place(pose, (const float[]){0, WATER - 0.24f * size, 0}, -25);
    sinew_pose_set_ground(pose, shore_height, &size);
    sinew_pose_set_mode(pose, SINEW_NONE, "swim", 0);

    float rested = 0;
    for (int frame = 0; film && frame < 30 * RECORDING_RATE && rested < 2.5f; frame++) {
        const sinew_state *now = sinew_pose_state(pose);
        float depth = WATER - shore_height(&size, now->position);
        int swims = depth > 0.15f * size, arrived = depth < -0.04f * size;
        if (!swims)
            sinew_pose_set_mode(pose, SINEW_NONE, "planted", 1.1f);
        speed = approach(speed, swims ? swim->speed : arrived ? 0 : 1.5f * walk->speed, 0.6f * swim->speed * seconds);

        sinew_walk step = {.size = sizeof step, .seconds = seconds, .velocity = {0, 0, speed}};
        step.velocity[1] = 0.3f * (WATER - 0.15f * size - now->position[1]); /* it rises to just under the surface */
        step.turn_degrees = -0.8f * now->heading_degrees;
        sinew_pose_walk(pose, &step);

        /* Ashore, it looks about and gapes. */
        rested += arrived ? seconds : 0;
        sinew_pose_look(pose, (const float[]){size, 0.5f * size, now->position[2] + 1.5f * size}, rested);
        sinew_pose_set_jaw(pose, fmaxf(now->jaw, -sinf(2.5f * rested)));
        recording_add(film, pose);
    }
    sinew_pose_free(pose);
    return film && recording_close(film, shore_height, &size, &WATER) &&
           recording_write_shot(stem, 1, "From water to land");
}

int main(int count, char **words)
{
    if (count != 3) {
        fputs("usage: sample_shore STEM CREATURE.jsonc\n", stderr);
        return 2;
    }
    sinew_result *build = sinew_build(&(sinew_options){.size = sizeof(sinew_options), .path = words[2]});
    sinew_creature *creature = print_errors(build) ? sinew_creature_from(build, NULL) : NULL;
    int done = creature && come_ashore(build, creature, words[1]);
    sinew_creature_free(creature);
    sinew_result_free(build);
    return !done;
}
