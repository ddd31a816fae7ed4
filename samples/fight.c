/* Builds two random creatures and lets them fight. The game decides only where to go and what to ask for; the fades,
 * the way from one clip to the next, the travel and the timing of each blow are the library's. sample_fight STEM [SEED
 * SEED] && sinew film STEM.json -o fight.mp4 */
#include "recording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FIGHT = 90, VICTORY = 5 };    /* seconds */
enum { FELLING_WOUND = 2, FATAL_WOUND = 3 }; /* the others only make it flinch */

static const float SECONDS = 1.0f / RECORDING_RATE, DEGREE = 0.0174533f;
static const float HEIGHT = 2, LENGTH = 2.7f; /* metres, of an upright body and a long one, for a fair fight */
static const float TOUCHING = 0.12f, WARY = 0.5f, FAR_OFF = 1.5f; /* metres between their bodies */
static const float FACING = 15, SIDE_ON = 60; /* degrees: near enough to strike; so far round that it steps round */
static const float STEERING = 3, ACCELERATION = 4; /* of its bearing, a second; metres a second squared */
static const float BRISK = 1.4f;                   /* times a gait's own speed */
static const float BITE = 0.8f;                    /* the share of a blow's reach at which it is thrown, to land well */
static const uint32_t USUAL_SEEDS[2] = {17, 24};

typedef struct fighter {
    sinew_result *build;
    sinew_creature *creature;
    sinew_pose *pose;
    const sinew_state *now;
    recording *film;
    float velocity[3];
    float front; /* how far ahead of where it stands its body reaches */
    int wounds, attacks;
    int has_turn;   /* to attack; they take it in turns */
    int has_struck; /* with the attack that is playing */
} fighter;

static const sinew_clip *clip_named(const fighter *who, const char *name)
{
    return sinew_creature_clip(who->creature, sinew_creature_find(who->creature, SINEW_CLIPS, name));
}

static int is_playing(const fighter *who, const char *name)
{
    return who->now->action != SINEW_NONE && who->now->action == sinew_creature_find(who->creature, SINEW_CLIPS, name);
}

static void ask(const fighter *who, sinew_action action)
{
    action.size = sizeof action;
    sinew_pose_act(who->pose, &action);
}

/* NULL if the clip has none. */
static const sinew_event *blow_of(const fighter *who, const char *name)
{
    uint32_t clip = sinew_creature_find(who->creature, SINEW_CLIPS, name);
    const sinew_event *each = NULL;
    for (uint32_t i = 0; (each = sinew_creature_event(who->creature, clip, i)) && each->reach == 0;)
        i++;
    return each;
}

/* Over the ground, from a point to the nearest flesh. */
static float distance_to(const fighter *who, const float *point)
{
    float least = INFINITY, ends[2][3];
    for (uint32_t b = 0; b < sinew_creature_count(who->creature, SINEW_BONES); b++) {
        float radius = sinew_pose_capsule(who->pose, b, ends[0], ends[1]);
        for (int i = 0; radius > 0 && i < 2; i++)
            least = fminf(least, hypotf(ends[i][0] - point[0], ends[i][2] - point[2]) - radius);
    }
    return least;
}

static float gap_between(const fighter *me, const fighter *foe)
{
    float least = INFINITY, ends[2][3];
    for (uint32_t b = 0; b < sinew_creature_count(me->creature, SINEW_BONES); b++) {
        float radius = sinew_pose_capsule(me->pose, b, ends[0], ends[1]);
        least = radius > 0 ? fminf(least, distance_to(foe, ends[1]) - radius) : least;
    }
    return least;
}

/* Degrees to the left. */
static float bearing_to(const fighter *me, const fighter *foe)
{
    float way = atan2f(foe->now->position[0] - me->now->position[0], foe->now->position[2] - me->now->position[2]);
    return remainderf(way / DEGREE - me->now->heading_degrees, 360);
}

static float speed_of(const fighter *who, const char *gait, const char *or_else)
{
    const sinew_clip *clip = clip_named(who, gait) ? clip_named(who, gait) : clip_named(who, or_else);
    return clip ? clip->speed : 0;
}

/* How much clear ground there would be between them, if it turned to face the other. */
static float room_for(const fighter *who, const fighter *other)
{
    return distance_to(other, who->now->position) - who->front;
}

/* Gives the speed at which to close in. Its first attack is made in passing, on the upper body. */
static float press_attack(fighter *me, const fighter *foe, float gap)
{
    static const char *const attacks[] = {"attack", "attack_2", "attack_3"};
    const char *name = attacks[me->attacks % 3];
    const sinew_event *blow = blow_of(me, name);
    float speed = gap > FAR_OFF ? 0.8f * speed_of(me, "run", "swim_fast") : BRISK * speed_of(me, "walk", "swim");
    int in_reach = gap < TOUCHING || (blow && distance_to(foe, me->now->position) < BITE * blow->reach);
    if (in_reach && fabsf(bearing_to(me, foe)) < FACING) {
        ask(me, (sinew_action){.name = name, .upper = !me->attacks && !me->wounds});
        me->attacks++;
        me->has_struck = 0;
    }
    return gap < TOUCHING ? 0 : speed;
}

/* Chooses an action, or else where to walk. */
static sinew_walk decide(fighter *me, const fighter *foe)
{
    sinew_walk step = {.size = sizeof step, .seconds = SECONDS};
    float bearing = bearing_to(me, foe), gap = gap_between(me, foe);
    int foe_is_down = is_playing(foe, "knockdown") || is_playing(foe, "get_up");
    if (foe->now->dead)
        return step;
    if (me->now->action != SINEW_NONE || me->now->waiting != SINEW_NONE) {
        step.velocity[2] = me->has_turn && gap > WARY ? me->velocity[2] : 0;
        return step;
    }
    if (fabsf(bearing) > SIDE_ON) {
        const char *turn = bearing > 0 ? "turn_left" : "turn_right";
        ask(me, (sinew_action){.name = room_for(me, foe) > 0 ? turn : "roar"});
        return step;
    }
    step.turn_degrees = STEERING * bearing;
    if (me->has_turn && !foe_is_down)
        step.velocity[2] = press_attack(me, foe, gap);
    else if (room_for(foe, me) < (foe_is_down ? WARY : TOUCHING))
        step.velocity[2] = -BRISK * speed_of(me, "walk_back", "swim_back");
    return step;
}

static void take_blow(fighter *me, fighter *foe)
{
    me->wounds++;
    const char *name = me->wounds >= FATAL_WOUND                                    ? "death"
                       : me->wounds == FELLING_WOUND && clip_named(me, "knockdown") ? "knockdown"
                                                                                    : "hit";
    ask(me, (sinew_action){.name = name, .from = foe->now->position, .urgent = 1});
    if (me->now->dead)
        ask(foe, (sinew_action){.name = "roar"});
}

static void fight_a_frame(fighter *me, fighter *foe)
{
    sinew_walk step = decide(me, foe);
    float most = ACCELERATION * SECONDS;
    for (int axis = 0; axis < 3; axis++)
        step.velocity[axis] = me->velocity[axis] += fminf(fmaxf(step.velocity[axis] - me->velocity[axis], -most), most);
    sinew_pose_walk(me->pose, &step);
    sinew_pose_step_springs(me->pose, SECONDS);

    /* A blow can land while it is dangerous, and is spent whether or not it did. */
    const sinew_event *blow = me->now->blow;
    if (!blow || me->has_struck)
        return;
    int lands = gap_between(me, foe) < 0 ||
                (me->now->action_time >= blow->time && distance_to(foe, me->now->position) < blow->reach + TOUCHING);
    if (lands)
        take_blow(foe, me);
    if (lands || me->now->action_time >= blow->end) {
        me->has_struck = foe->has_turn = 1;
        me->has_turn = 0;
    }
}

static int fight(fighter both[2], const char *stem)
{
    /* One is caught feeding, side on. */
    sinew_pose_place(both[0].pose, (const float[]){0, 0, -1.6f * LENGTH}, 0);
    sinew_pose_place(both[1].pose, (const float[]){0, 0, 0}, 90);
    ask(&both[1], (sinew_action){.name = "eat"});
    both[0].has_turn = 1;
    for (int i = 0; i < 2; i++)
        sinew_pose_walk(both[i].pose, &(sinew_walk){.size = sizeof(sinew_walk), .seconds = 1});

    uint32_t shown[2] = {SINEW_NONE, SINEW_NONE};
    for (int frame = 0, won = 0; frame < LONGEST_FIGHT * RECORDING_RATE && won < VICTORY * RECORDING_RATE; frame++) {
        for (int i = 0; i < 2; i++) {
            fight_a_frame(&both[i], &both[1 - i]);
            recording_add(both[i].film, both[i].pose);
            const sinew_clip *action = sinew_creature_clip(both[i].creature, both[i].now->action);
            if (action && both[i].now->action != shown[i])
                printf("%5.1f s  %s: %s\n", (double)frame / RECORDING_RATE, i ? "second" : "first", action->name);
            shown[i] = both[i].now->action;
        }
        won += both[0].now->dead || both[1].now->dead;
    }
    return recording_write_shot(stem, 2, "Two random creatures fight");
}

static int enlist(fighter *who, uint32_t seed, const char *stem, int number)
{
    sinew_result *file = sinew_random(seed, NULL, NULL);
    char size[64];
    sinew_options options = {.size = sizeof options,
                             .sets = (const char *[]){"motion.set=game", size},
                             .set_count = 2,
                             .most_milliseconds = SINEW_FILE_MILLISECONDS};
    options.data = sinew_result_output(file, SINEW_OUTPUT_TEXT, &options.data_size);
    /* A random creature's file gives its height if it stands upright, and else its length. */
    int stands = options.data && strstr(options.data, "\n  \"height\"");
    snprintf(size, sizeof size, "%s=%g", stands ? "height" : "length", stands ? HEIGHT : LENGTH);
    who->build = print_errors(file) ? sinew_build(&options) : NULL;
    sinew_result_free(file);
    who->creature = who->build && print_errors(who->build) ? sinew_creature_from(who->build, NULL) : NULL;
    who->pose = sinew_pose_make(who->creature);
    who->now = sinew_pose_state(who->pose);
    sinew_pose_walk(who->pose, &(sinew_walk){.size = sizeof(sinew_walk)});
    for (uint32_t b = 0; who->pose && b < sinew_creature_count(who->creature, SINEW_BONES); b++) {
        float from[3], to[3], radius = sinew_pose_capsule(who->pose, b, from, to);
        who->front = radius > 0 ? fmaxf(who->front, to[2] + radius) : who->front;
    }
    who->film = who->pose ? recording_open(stem, number, who->build, who->creature) : NULL;
    return who->film != NULL;
}

int main(int count, char **words)
{
    if (count != 2 && count != 4) {
        fputs("usage: sample_fight STEM [SEED SEED]\n", stderr);
        return 2;
    }
    fighter both[2] = {{0}};
    int done = 1;
    for (int i = 0; done && i < 2; i++)
        done = enlist(&both[i], count == 4 ? (uint32_t)strtoul(words[2 + i], NULL, 10) : USUAL_SEEDS[i], words[1], i);
    done = done && fight(both, words[1]);
    for (int i = 0; i < 2; i++) {
        done &= both[i].film && recording_close(both[i].film, NULL, NULL, NULL);
        sinew_pose_free(both[i].pose);
        sinew_creature_free(both[i].creature);
        sinew_result_free(both[i].build);
    }
    return !done;
}
