/* A creature's own face, and the values that its clips hold for a head that is a file of its own. */
#include "anim/face.h"
#include "runtime/pose.h"

#include <string.h>

static const float EYES_LEAD = 3; /* times as fast as the head, as a game raises the weight of a look */

_Static_assert(sizeof(sinew_face) == sizeof(uint32_t) + FACE_CONTROLS * sizeof(float), "its fields are the controls");

static void load_controls(const sinew_face *from, float controls[FACE_CONTROLS])
{
    memcpy(controls, (const uint8_t *)from + offsetof(sinew_face, look_left), FACE_CONTROLS * sizeof *controls);
}

static void store_values(sinew_face *to, const float values[FACE_VALUES])
{
    memcpy((uint8_t *)to + offsetof(sinew_face, look_left), values, FACE_VALUES * sizeof *values);
}

void posing_blend_face(sinew_pose *pose, uint32_t clip, const instant *at, float weight)
{
    if (!pose->of->wears_face)
        return;
    const float *keys = clip == NONE ? NULL : pose->of->clips[clip].face;
    float values[FACE_CONTROLS];
    load_controls(&pose->face, values);
    for (size_t v = 0, first = FACE_VALUES * (size_t)at->frame; v < FACE_VALUES; v++)
        values[v] = mix(values[v], keys ? mix(keys[first + v], keys[first + FACE_VALUES + v], at->share) : 0, weight);
    store_values(&pose->face, values);
}

void posing_add_face(sinew_pose *pose, const sinew_face *face)
{
    float added[FACE_CONTROLS], values[FACE_CONTROLS];
    load_controls(face, added);
    face_mix_expressions(added);
    face_add(&pose->of->rig, &pose->local, NONE, added);
    load_controls(&pose->face, values);
    for (uint32_t v = 0; v < FACE_VALUES; v++)
        values[v] = face_within_range(v, values[v] + added[v]);
    if (pose->of->wears_face)
        store_values(&pose->face, values);
}

void posing_look_with_eyes(sinew_pose *pose, vec3 point, float weight)
{
    const struct skeleton *rig = &pose->of->rig;
    weight = lesser(EYES_LEAD * weight, 1);
    for (const struct head *each = rig->heads; each < rig->heads + rig->head_count; each++) {
        const rigid *skull = &pose->placed[each->bone];
        vec2 look = face_look_along(each, skull->turn, v3_sub(point, face_viewpoint(rig, pose->placed, each->bone)));
        face_look(rig, &pose->local, each->bone, look, weight);
        if (each == rig->heads && pose->of->wears_face) {
            pose->face.look_left = mix(pose->face.look_left, look.x, weight);
            pose->face.look_up = mix(pose->face.look_up, look.y, weight);
        }
    }
}
