/* An animal's motion and the ground: where the floor is, how it travels and turns, and when each foot is planted. */
#ifndef SINEW_RETARGET_ANIMAL_GROUND_H
#define SINEW_RETARGET_ANIMAL_GROUND_H

#include "compile/retarget/animal.h"
#include "sinew.h"

/* Each array has an item a frame, in scratch memory. */
typedef struct animal_ground {
    float **heights; /* for each of the animal's legs, of its paw over the floor; these two are NULL for other limbs */
    bool **planted;
    vec3 *travel;    /* that a game should move the creature by */
    float *headings; /* and turn it by */
    float *lie;      /* 0 to 1: how far the trunk rests on the floor */
    sinew_contact contact;
    bool steady;
} animal_ground;

/* What is known of a clip besides its poses. */
typedef struct animal_cue {
    uint32_t contact; /* or NONE to infer it */
    bool is_capture;  /* it may start anywhere and face any way */
    bool in_pack;     /* the file's other clips show where the floor is */
    bool stays;       /* it is an idle */
} animal_cue;

animal_cue animal_cue_of(const scene *file, const scene_animation *clip, const char *played_as, uint32_t contact);

/* Also moves the motion: to stand on the floor that it rests on, to start where it rests and face +Z, and, if it walks
 * or swims on the spot, along its way. */
animal_ground animal_find_ground(context *ctx, const animal_motion *motion, animal_cue cue);

/* Whether it has fins, or is too short and has too few bones to be a snake. */
bool animal_swims(const animal *of);

#endif
