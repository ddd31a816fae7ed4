/* Turns the bones of a face by its values. The bake and the run time both come through here. */
#ifndef SINEW_ANIM_FACE_H
#define SINEW_ANIM_FACE_H

#include "asset/skeleton.h"

/* Mixes of the values. In a row of FACE_CONTROLS numbers they follow them. */
enum { FACE_SNARL = FACE_VALUES, FACE_PAIN, FACE_FEAR, FACE_CONTROLS };

/* Adds the mixes to the values before them. */
void face_mix_expressions(float controls[FACE_CONTROLS]);
float face_within_range(face_value which, float value);
/* Adds to what the face of that head's bone shows already, as far as each value goes. NONE means every head. */
void face_add(const struct skeleton *of, struct pose *to, uint32_t head_bone, const float values[FACE_VALUES]);
/* The middle of a head's eyes, or its joint if none of them turns. */
vec3 face_viewpoint(const struct skeleton *of, const rigid *placed, uint32_t head_bone);
/* The degrees to the left and up by which the eyes of a head with that turn must look, to see along `way`. */
vec2 face_look_along(const struct head *head, quat turn, vec3 way);
/* Turns a head's eyes toward those degrees. */
void face_look(const struct skeleton *of, struct pose *to, uint32_t head_bone, vec2 look, float weight);

#endif
